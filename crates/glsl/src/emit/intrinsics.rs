//! `GL_EXT_spirv_intrinsics`.

use shadewright_builder::Words;
use shadewright_spirv::{Capability, Decoration, ExecutionMode, Id, Op, pack_string};

use super::Emitter;
use super::decorations::Target;
use crate::program::{Function, NodeId, NodeKind};
use crate::qualifiers::{Flags, Intrinsic};
use crate::syntax::SpirvQualifier;
use crate::types::{SpirvOperand, SpirvTypeId, Type};

impl Emitter<'_> {
    pub(super) fn intrinsic_requirements(&mut self) {
        if self.program.spirv_capabilities.contains(&Capability::PhysicalStorageBufferAddresses.0) {
            self.builder.addressing_model = shadewright_spirv::AddressingModel::PhysicalStorageBuffer64;
        }
        self.program.spirv_extensions.iter().for_each(|&name| self.builder.require_extension(self.text(name)));
        self.program.spirv_capabilities.iter().for_each(|&number| self.builder.require(Capability(number)));
    }

    pub(super) fn intrinsic_modes(&mut self, function: Id) {
        for mode in &self.program.spirv_modes {
            let (op, operands) = (
                if mode.kind == SpirvQualifier::ExecutionModeId { Op::ExecutionModeId } else { Op::ExecutionMode },
                self.intrinsic_operands(mode),
            );
            self.builder.execution_mode_with(op, function, ExecutionMode(mode.number), &operands);
        }
    }

    pub(super) fn intrinsic_decoration(&mut self, Target(id, member): Target, intrinsic: &Intrinsic) {
        let ops = match intrinsic.kind {
            SpirvQualifier::Decorate => [Op::Decorate, Op::MemberDecorate],
            SpirvQualifier::DecorateId => [Op::DecorateId, Op::MemberDecorateIdEXT],
            SpirvQualifier::DecorateString => [Op::DecorateString, Op::MemberDecorateString],
            _ => return,
        };
        let operands = self.intrinsic_operands(intrinsic);
        self.builder.annotate(ops[usize::from(member.is_some())], id, member, Decoration(intrinsic.number), &operands);
    }

    fn intrinsic_operands(&mut self, intrinsic: &Intrinsic) -> Vec<u32> {
        let mut words = Vec::new();
        for &node in &intrinsic.operands {
            if !matches!(intrinsic.kind, SpirvQualifier::DecorateId | SpirvQualifier::ExecutionModeId) {
                self.literal(node, &mut words);
            } else if self.program.nodes[node].value.is_some() {
                words.push(self.value(node));
            } else {
                let target = self.place(node);
                words.push(target.place.base());
            }
        }
        words
    }

    fn literal(&self, node: NodeId, words: &mut Vec<u32>) {
        match (self.program.nodes[node].kind, self.program.value(node).unwrap_or_default()) {
            (NodeKind::String(text), _) => pack_string(self.text(text), words),
            (_, scalars) => words.extend(scalars.iter().map(|&bits| bits as u32)),
        }
    }

    pub(super) fn intrinsic_type(&mut self, id: SpirvTypeId) -> Id {
        let definition = &self.types.spirv[id];
        let operand = |&operand: &SpirvOperand| match operand {
            SpirvOperand::Literal(word) => word,
            SpirvOperand::Type(ty) => self.ty(ty),
            SpirvOperand::Constant(node) => self.value(node),
        };
        let operands: Words = definition.operands.iter().map(operand).collect();
        self.builder.ty(Op(definition.opcode as u16), &operands)
    }

    pub(super) fn intrinsic_call(&mut self, function: &Function, instruction: &Intrinsic, arguments: &[NodeId]) -> Id {
        let mut operands = Vec::new();
        for (parameter, &argument) in function.parameters.iter().map(|&id| &self.program.variables[id]).zip(arguments) {
            if parameter.qualifiers.flags.contains(Flags::LITERAL) {
                self.literal(argument, &mut operands);
            } else if parameter.qualifiers.flags.contains(Flags::BY_REFERENCE) {
                let target = self.place(argument);
                operands.push(self.address(&target));
            } else {
                operands.push(self.value(argument));
            }
        }
        let (ty, op) = (self.ty(function.result), Op(instruction.number as u16));
        match instruction.set {
            Some(set) => self.builder.extended(self.text(set), instruction.number, ty, &operands),
            None if function.result != Type::Void => self.builder.op(op, ty, &operands),
            None => {
                if op.is_terminator() {
                    self.builder.terminate(op, &operands)
                } else {
                    self.builder.effect(op, &operands)
                }
                0
            }
        }
    }
}
