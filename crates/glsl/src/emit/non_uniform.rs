//! `nonuniformEXT`: which indices may differ between invocations.
//!
//! What is computed from a non-uniform value is non-uniform. Only an index makes anything of that, so the question is
//! asked there, of the whole expression.

use shadewright_spirv::{Decoration, Id, Op};

use super::Emitter;
use crate::program::{NodeId, NodeKind};
use crate::qualifiers::Flags;
use crate::tables::Special;
use crate::types::Type;

impl Emitter<'_> {
    /// `value`, which is that of the index `node`; or a marked copy, if the index is non-uniform and it does not say so.
    #[cold]
    pub(super) fn marked_index(&mut self, node: NodeId, value: Id) -> Id {
        if self.builder.is_non_uniform(value) || self.builder.is_any_constant(value) || !self.is_non_uniform(node) {
            return value;
        }
        let copy = self.builder.op(Op::CopyObject, self.builder.type_of(value), &[value]);
        self.builder.mark(copy, Decoration::NonUniform);
        copy
    }

    fn is_non_uniform(&self, expression: NodeId) -> bool {
        let (program, mut open) = (self.program, vec![expression]);
        while let Some(node) = open.pop().map(|id| &program.nodes[id]) {
            let flags = match node.kind {
                NodeKind::NonUniform(_) => return true,
                NodeKind::Variable(id) => program.variables[id].qualifiers.flags,
                NodeKind::Call(id, _) => program.functions[id].qualifiers.flags,
                NodeKind::Member(base, index) if let Type::Struct(id) = program.nodes[base].ty => {
                    self.types.structs[id].members[index as usize].qualifiers.flags
                }
                _ => Flags::empty(),
            };
            match node.kind {
                _ if flags.contains(Flags::NON_UNIFORM) => return true,
                // A function's result says for itself, and a subgroup operation is how a shader makes a value uniform.
                NodeKind::Call(..) => {}
                NodeKind::BuiltIn(it, _) if matches!(it.row().special, Special::Subgroup | Special::ByComponent) => {}
                kind => open.extend(program.operands(kind)),
            }
        }
        false
    }
}
