//! Decides which values are written where they are used, and which are computed into a name.
//!
//! One walk goes backwards through a function, so that all uses of a value have been seen when it is reached. A value
//! that is written at its use is evaluated there, and so are its operands: they inherit that place. It may move there
//! only if it crosses nothing that could change it. So a derivative never moves into a branch, nor a load past a store.

use rustc_hash::FxHashMap;
use shadewright_ir::{Block, BlockId, Effect, Function, Id, Kind, Marks, Module, Qualifiers, Table, UseCounts};
use shadewright_source::limits::translate::POINTER_DEPTH;
use shadewright_spirv::{BuiltIn, Op, ShaderDebugInfo, StorageClass};

use crate::short_circuit::{self, Laziness};
use crate::{Refusal, Syntax};

/// How deeply an expression may nest. More is hard to read, and compilers have limits of their own.
const MOST_DEPTH: u8 = 16;
/// An access chain, or a value that is as cheap to read as a name, may nest a little further.
const MOST_CHEAP_DEPTH: u8 = 2 * MOST_DEPTH;

/// Where a value would be evaluated if it had no name.
#[derive(Clone, Copy, Default)]
struct Demand {
    /// How many times.
    count: u32,
    /// In which block; `NONE` if in several.
    block: BlockId,
    /// The position of the latest statement among them.
    position: u32,
    depth: u8,
    /// Inside an operand that may not be evaluated at all.
    is_conditional: bool,
    /// For a user that is not `precise`.
    is_loose: bool,
}

/// The positions of the next instructions of the block that order what comes before them.
#[derive(Clone, Copy)]
struct Barriers {
    /// One that may write memory that is not a variable of this function.
    shared_write: u32,
    /// One that reads or writes such memory, or that invocations run together.
    shared_access: u32,
    /// One that writes anything.
    any_write: u32,
}

/// Where a variable of the function is written.
#[derive(Clone, Copy, Default)]
struct Writes {
    count: u32,
    /// The one block that writes it; `NONE` if there are several.
    block: BlockId,
    /// The position of the last write there.
    last: u32,
}

pub struct Placer {
    syntax: Syntax,
    pub is_named: Table<bool>,
    /// Whether an instruction is a statement: one with a name, or one that is there for its effect.
    pub is_statement: Table<bool>,
    demands: Table<Demand>,
    writes: Table<Writes>,
    /// By variable, in the block in hand: the position of its next write, and of its next access; zero if there is none.
    next_write: Table<u32>,
    next_access: Table<u32>,
    /// Whether a global variable never changes while the shader runs.
    is_constant: Table<bool>,
    /// The greatest effect that each function has outside its own variables and those that it is given.
    callees: FxHashMap<Id, Effect>,
    laziness: Table<Laziness>,
    counts: UseCounts,
}

/// Whether no variable can hold the value, so that it must be written out at each use.
fn is_unnameable(module: &Module, id: Id) -> bool {
    let ty = module[id].ty;
    match module[ty].op {
        Op::TypePointer | Op::TypeUntypedPointerKHR => {
            module.chain(id).is_some() || module.storage_class(id) != Some(StorageClass::PhysicalStorageBuffer)
        }
        Op::TypeTensorARM => true,
        Op::TypeArray => module.is_handle(module.innermost_element(ty)),
        _ => module.is_handle(ty),
    }
}

fn is_local(module: &Module, root: Id) -> bool {
    module[root].op == Op::Variable && !module.is_global_variable(root)
}

impl Placer {
    pub fn new(module: &Module, syntax: Syntax) -> Placer {
        let (mut is_constant, variables) = (Table::default(), module.global_variables());
        let is_read_only = |it: &shadewright_ir::GlobalVariable| it.decorations.has(Qualifiers::NON_WRITABLE);
        let has_one_view = variables.iter().filter(|it| it.kind == Kind::StorageBuffer).all(is_read_only);
        for variable in &variables {
            let never_changes = match variable.kind {
                Kind::Input => {
                    !matches!(variable.decorations.built_in, Some(BuiltIn::HelperInvocation | BuiltIn::RayTmaxKHR))
                }
                Kind::StorageBuffer => has_one_view,
                _ => variable.is_resource(),
            };
            is_constant.set(variable.id, never_changes && !variable.decorations.has(Qualifiers::VOLATILE));
        }
        let (is_named, is_statement, demands, writes, next_write, next_access, callees, laziness, counts) =
            Default::default();
        let mut placer = Placer {
            syntax,
            is_named,
            is_statement,
            demands,
            writes,
            next_write,
            next_access,
            is_constant,
            callees,
            laziness,
            counts,
        };
        placer.is_named.reserve(module);
        placer.is_statement.reserve(module);
        placer.demands.reserve(module);
        placer.writes.reserve(module);
        placer.next_write.reserve(module);
        placer.next_access.reserve(module);
        placer
    }

    /// The function's callees must have been placed.
    pub fn place(
        &mut self,
        module: &mut Module,
        function: &mut Function,
        aliases: &mut Table<Id>,
    ) -> Result<(), Refusal> {
        short_circuit::join(module, function, &self.syntax, &mut self.laziness, &mut self.counts);
        self.find_writes(module, function);
        let mut greatest = Effect::Pure;
        for (id, block) in function.numbered_blocks().rev() {
            if let Some(&parameter) = block.parameters.iter().find(|&&parameter| is_unnameable(module, parameter)) {
                return Err(Refusal::at(module, parameter, "a choice between pointers or resources"));
            }
            block.parameters.iter().for_each(|&parameter| self.is_named.set(parameter, true));
            greatest = greatest.max(self.place_block(module, id, block)?);
        }
        self.callees.insert(function.id, greatest);
        self.find_aliases(module, function, aliases);
        Ok(())
    }

    /// The roots of the pointers that `id` may write through.
    fn written(module: &Module, id: Id) -> impl Iterator<Item = Id> {
        let count = match module[id].op {
            Op::Store => 1,
            Op::Load | Op::AccessChain => 0,
            _ if module.effect(id) == Effect::Impure => usize::MAX,
            _ => 0,
        };
        let is_writable = |used| module.storage_class(used).is_some_and(|class| class != StorageClass::UniformConstant);
        module.uses(id).take(count).filter(move |&used| is_writable(used)).map(|used| module.root(used))
    }

    fn find_writes(&mut self, module: &Module, function: &Function) {
        for (block_id, block) in function.numbered_blocks() {
            for (position, &id) in (1..).zip(&block.body).filter(|&(_, &id)| !module.only_computes(id)) {
                for root in Placer::written(module, id) {
                    let Writes { count, block, .. } = self.writes.get(root);
                    let block = if count == 0 || block == block_id { block_id } else { BlockId::NONE };
                    self.writes.set(root, Writes { count: count + 1, block, last: position });
                }
            }
        }
    }

    /// A variable that starts as the only copy of a parameter needs no declaration, if the parameter can do its work.
    fn find_aliases(&mut self, module: &mut Module, function: &Function, aliases: &mut Table<Id>) {
        for &store in &function[BlockId::ENTRY].body {
            if module[store].op != Op::Store {
                return;
            }
            let (variable, value) = (module.argument(store, 0), module.argument(store, 1));
            let is_copy = is_local(module, variable)
                && module[value].op == Op::FunctionParameter
                && self.demands.get(value).count == 1;
            if !is_copy || aliases.get(variable).is_some() {
                return;
            }
            // A compiler may give the source's name only to the copy.
            if !module.has_name(value)
                && let Some(name) = module.name(variable).map(|name| name.into_owned())
            {
                module.set_name(value, &name);
            }
            if self.syntax.has_mutable_parameters || self.writes.get(variable).count == 1 {
                aliases.set(variable, value);
                self.is_statement.set(store, false);
            }
        }
    }

    #[inline]
    fn demand(&mut self, id: Id, new: Demand) {
        let old = self.demands.entry(id);
        if old.count == 0 {
            return *old = new;
        }
        *old = Demand {
            count: old.count.saturating_add(new.count),
            block: if old.block == new.block { new.block } else { BlockId::NONE },
            position: old.position.max(new.position),
            depth: old.depth.max(new.depth),
            is_conditional: old.is_conditional | new.is_conditional,
            is_loose: old.is_loose | new.is_loose,
        };
    }

    /// The effect of `id`, with what is known of its callee or of its memory.
    fn effect(&self, module: &Module, id: Id) -> Effect {
        match (module[id].op, module.effect(id)) {
            (Op::FunctionCall, _) if Placer::written(module, id).next().is_none() => {
                self.callees.get(&module.argument(id, 0)).copied().unwrap_or(Effect::Impure)
            }
            (Op::Load, Effect::Read) if self.is_constant.get(module.root(module.argument(id, 0))) => Effect::Pure,
            (Op::ExtInst, Effect::Impure)
                if module.debug_instruction(id).is_some_and(|it: ShaderDebugInfo| it.row().is_some()) =>
            {
                Effect::Debug
            }
            (_, effect) => effect,
        }
    }

    /// Gives the greatest effect that the block has outside the function.
    fn place_block(&mut self, module: &Module, block_id: BlockId, block: &Block) -> Result<Effect, Refusal> {
        let end = block.body.len() as u32 + 1;
        let at =
            |position| Demand { count: 1, block: block_id, position, depth: 0, is_conditional: false, is_loose: true };
        module.uses(block.exit).for_each(|used| self.demand(used, at(end)));
        block
            .arguments()
            .for_each(|used| self.demand(used, Demand { is_conditional: block.edges.len() > 1, ..at(end) }));
        let ends_invocation =
            block.edges.is_empty() && !block.returns(module) && module[block.exit].op != Op::Unreachable;
        let mut greatest = if ends_invocation { Effect::Impure } else { Effect::Pure };
        let mut barriers = Barriers { shared_write: end, shared_access: end, any_write: end };
        self.next_write.clear();
        self.next_access.clear();

        for (position, &id) in (1..end).zip(&block.body).rev() {
            let (effect, demand) = (self.effect(module, id), self.demands.get(id));
            if effect == Effect::Debug || effect != Effect::Impure && demand.count == 0 {
                continue;
            }
            let is_inline = demand.count > 0 && self.can_inline(module, id, effect, demand, at(position), barriers);
            if is_inline && usize::from(demand.depth) > POINTER_DEPTH.most {
                return Err(Refusal::at(module, id, "so long a chain of pointers"));
            }
            if !is_inline {
                let needs_name =
                    demand.count > 0 || module[id].op == Op::Load || (self.syntax.is_statement)(module, id);
                self.is_statement.set(id, true);
                self.is_named.set(id, needs_name);
            }
            self.demand_operands(
                module,
                id,
                if is_inline { Demand { depth: demand.depth + 1, ..demand } } else { at(position) },
            );
            if effect != Effect::Pure {
                greatest = greatest.max(self.note_access(module, id, effect, position, &mut barriers));
            }
        }
        Ok(greatest)
    }

    fn can_inline(
        &self,
        module: &Module,
        id: Id,
        effect: Effect,
        demand: Demand,
        own: Demand,
        barriers: Barriers,
    ) -> bool {
        let laziness = self.laziness.get(id);
        if is_unnameable(module, id) || laziness == Laziness::Guarded {
            return true;
        }
        let (op, marks) = (module[id].op, module[id].marks);
        let is_near = demand.block == own.block;
        let is_single = is_near && demand.count == 1 && demand.depth < MOST_DEPTH;
        let is_asked_for = op == Op::CopyObject || marks.contains(Marks::NO_CONTRACTION) && demand.is_loose;
        if is_asked_for || module.has_name(id) || (self.syntax.is_statement)(module, id) {
            return false;
        }
        // Whether nothing at `barrier` comes between the instruction and its use.
        let passes = |barrier: u32| is_near && (barrier == 0 || barrier >= demand.position);
        let is_cheap = demand.depth < MOST_CHEAP_DEPTH
            && match op {
                Op::CompositeExtract => demand.count <= 2,
                Op::Load => module.chain(module.argument(id, 0)).is_none(),
                _ => false,
            };
        match (effect, op) {
            _ if laziness == Laziness::Operator => is_single && passes(barriers.any_write),
            (Effect::Pure, _) => is_single || is_cheap,
            (Effect::Read, Op::Load) => {
                let root = module.root(module.argument(id, 0));
                let writes = self.writes.get(root);
                let is_settled = writes.count == 0 || writes.block == own.block && writes.last < own.position;
                match is_local(module, root) {
                    true => (is_single || is_cheap) && (is_settled || passes(self.next_write.get(root))),
                    false => (is_single || is_cheap) && passes(barriers.shared_write),
                }
            }
            (Effect::Read, _) => is_single && passes(barriers.any_write),
            (Effect::Convergent, _) => is_single && !demand.is_conditional && passes(barriers.shared_write),
            _ => {
                let is_alone = Placer::written(module, id).all(|root| passes(self.next_access.get(root)));
                is_single && !demand.is_conditional && passes(barriers.shared_access) && is_alone
            }
        }
    }

    fn demand_operands(&mut self, module: &Module, id: Id, demand: Demand) {
        let (op, operands) = (module[id].op, module.arguments_from(id, 0));
        let demand = Demand { is_loose: !module[id].marks.contains(Marks::NO_CONTRACTION), ..demand };
        match (op, operands) {
            (Op::CompositeConstruct, &[first, ref rest @ ..])
                if crate::print::is_splat(module, module[id].ty, first, rest) =>
            {
                self.demand(first, demand)
            }
            // A source is written once for each run of components that come from it.
            (Op::VectorShuffle, _) => {
                crate::print::runs(module, id).for_each(|(source, _)| self.demand(source, demand))
            }
            (Op::Select | Op::LogicalAnd | Op::LogicalOr, &[first, ref rest @ ..]) => {
                self.demand(first, demand);
                rest.iter().for_each(|&used| self.demand(used, Demand { is_conditional: true, ..demand }));
            }
            _ => module.uses(id).for_each(|used| self.demand(used, demand)),
        }
    }

    /// Notes what `id` reads and writes, for the instructions before it. Gives its effect outside the function.
    fn note_access(
        &mut self,
        module: &Module,
        id: Id,
        effect: Effect,
        position: u32,
        barriers: &mut Barriers,
    ) -> Effect {
        let op = module[id].op;
        let accessed = matches!(op, Op::Load | Op::Store).then(|| module.root(module.argument(id, 0)));
        let is_shared = !accessed.is_some_and(|root| is_local(module, root));
        match accessed {
            Some(root) if op == Op::Load || module.storage_class(module.argument(id, 1)).is_none() => {
                self.next_access.set(root, position)
            }
            _ => {
                let pointers = module.uses(id).filter(|&used| module.storage_class(used).is_some());
                pointers.for_each(|pointer| self.next_access.set(module.root(pointer), position));
            }
        }
        if effect == Effect::Impure {
            Placer::written(module, id).for_each(|root| self.next_write.set(root, position));
            barriers.any_write = position;
            barriers.shared_write = if is_shared { position } else { barriers.shared_write };
        }
        barriers.shared_access = if is_shared { position } else { barriers.shared_access };
        if is_shared { effect } else { Effect::Pure }
    }
}
