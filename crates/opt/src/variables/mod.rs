//! Getting values out of variables.

mod copies;
mod private;
mod promote;
mod split;
mod unread;

pub use copies::propagate_copies;
pub use private::localize;
pub use promote::promote;
use shadewright_ir::{Block, Effect, Id, Marks, Module};
use shadewright_spirv::{MemoryAccess, Op};
pub use split::split;
pub use unread::remove_unread;

use crate::facts::is_chain;

/// The literal indices that lead from a composite to a member.
pub type Path = smallvec::SmallVec<[u32; 4]>;

/// What an instruction does with the pointer that is its first operand. Any other use of a pointer lets it escape.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Chain,
    Load,
    Store,
    /// A debug instruction, which does nothing with any of its operands.
    Debug,
    Other,
}

impl Access {
    /// The pointer that `id`, which is such an access, goes through or describes.
    #[inline]
    fn pointer(self, module: &Module, id: Id) -> Id {
        if self == Access::Debug { module.debug_subject(id) } else { module.argument(id, 0) }
    }
}

#[inline(always)]
fn access(module: &Module, id: Id) -> Access {
    let is_plain = || !module.memory_access(id).contains(MemoryAccess::Volatile);
    match module[id].op {
        Op::Load if is_plain() => Access::Load,
        Op::Store if is_plain() => Access::Store,
        Op::ExtInst if module.effect(id) == Effect::Debug => Access::Debug,
        op if is_chain(op) => Access::Chain,
        _ => Access::Other,
    }
}

/// The instructions of a block that may have a pointer among their operands.
#[inline(always)]
fn pointer_users<'a>(module: &'a Module, block: &'a Block) -> impl Iterator<Item = Id> + 'a {
    block.body.iter().copied().filter(|&id| !module.only_computes(id))
}

/// Calls `escape` for each operand of `id` that would escape if it were a pointer.
#[inline]
fn escaping(module: &Module, id: Id, access: Access, mut escape: impl FnMut(Id)) {
    match access {
        Access::Store => escape(module.argument(id, 1)),
        Access::Other => module.uses(id).for_each(|used| escape(module.resolve(used))),
        _ => {}
    }
}

/// The same, for the way that a block ends.
fn escaping_at_exit(module: &Module, block: &Block, mut escape: impl FnMut(Id)) {
    for edge in &block.edges {
        edge.arguments.iter().for_each(|&argument| escape(module.resolve(argument)));
    }
    if block.exit.is_some() {
        module.uses(block.exit).for_each(|used| escape(module.resolve(used)));
    }
}

fn is_ordinary(module: &Module, variable: Id) -> bool {
    module[variable].op == Op::Variable && !module[variable].marks.contains(Marks::SHARED)
}
