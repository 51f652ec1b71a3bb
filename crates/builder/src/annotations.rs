//! Decorations. Asking for one twice gives it once.

use shadewright_spirv::{BuiltIn, Decoration, Id, Op, OperandKind, Version};

use crate::{Builder, Traits, Words};

impl Builder {
    /// Decorates `target`. The grammar decides whether the operands are literals, ids or strings.
    pub fn decorate(&mut self, target: Id, decoration: Decoration, operands: &[u32]) {
        let op = match first_operand(decoration) {
            Some(OperandKind::LiteralString) if decoration != Decoration::LinkageAttributes => Op::DecorateString,
            Some(kind) if kind.is_id() => Op::DecorateId,
            _ => Op::Decorate,
        };
        self.annotate(op, target, None, decoration, operands);
    }

    /// Like [`Self::decorate`], for the member of a structure type with this index.
    pub fn decorate_member(&mut self, structure: Id, member: u32, decoration: Decoration, operands: &[u32]) {
        let op = match first_operand(decoration) {
            Some(OperandKind::LiteralString) => Op::MemberDecorateString,
            Some(kind) if kind.is_id() => Op::MemberDecorateIdEXT,
            _ => Op::MemberDecorate,
        };
        self.annotate(op, structure, Some(member), decoration, operands);
    }

    /// Decorates with the given instruction, for decorations that the grammar may not know.
    pub fn annotate(&mut self, op: Op, target: Id, member: Option<u32>, decoration: Decoration, operands: &[u32]) {
        let operands = self.fitting(4, operands);
        let words: Words = member.into_iter().chain([decoration.0]).chain(operands.iter().copied()).collect();
        if !self.annotations.add(op, target, &words) {
            return;
        }
        // From SPIR-V 1.4 on the string instructions are core; the rest need what the grammar says.
        if op != Op::Decorate && (self.version < Version::V1_4 || op == Op::MemberDecorateIdEXT) {
            self.require_op(op);
        }
        self.require_row(decoration.row());
        match (decoration, operands) {
            (Decoration::BuiltIn, &[built_in]) => {
                // `gl_PerVertex` declares these whether or not they are used, and only their use needs a capability.
                let is_dormant = matches!(BuiltIn(built_in), BuiltIn::ClipDistance | BuiltIn::CullDistance);
                self.require_row(BuiltIn(built_in).row().filter(|_| member.is_none() || !is_dormant));
            }
            (Decoration::NonUniform, _) => self.ids[target as usize].traits |= Traits::NON_UNIFORM,
            (Decoration::BufferBlock, _) => self.ids[target as usize].traits |= Traits::BUFFER_BLOCK,
            (Decoration::Block, _) => self.ids[target as usize].traits |= Traits::BLOCK,
            _ => {}
        }
    }

    /// Decorates the result of code. Constants are shared and dropped code has no results, so both are left alone.
    pub fn mark(&mut self, result: Id, decoration: Decoration) {
        if self.is_reachable() && !self.specializing && self.opcode(result) == Op::Nop {
            self.decorate(result, decoration, &[]);
        }
    }

    /// Whether a value has been decorated `NonUniform`, so that what it indexes must be too.
    #[inline]
    pub fn is_non_uniform(&self, id: Id) -> bool {
        self.traits(id).contains(Traits::NON_UNIFORM)
    }
}

fn first_operand(decoration: Decoration) -> Option<OperandKind> {
    Some(decoration.row()?.operands().first()?.kind)
}
