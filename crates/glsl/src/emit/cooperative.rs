//! Cooperative matrices and vectors, and tensors.

use shadewright_builder::Words;
use shadewright_eval::Scalar;
use shadewright_spirv::{Capability, Id, MemoryAccess, Op, TensorAddressingOperands};

use super::Emitter;
use super::built_ins::Call;
use super::places::Target;
use crate::tables::{Extension, Instruction, Special};
use crate::types::Type;

impl Emitter<'_> {
    pub(super) fn cooperative_call(&mut self, call: &Call) -> Id {
        let (values, op) = (&call.values, call.op());
        let mut operands = match call.row.special {
            Special::MatrixMemory | Special::MatrixTensor => return self.matrix_memory(call),
            Special::Tensor => return self.tensor(call),
            Special::MatrixMulAdd => {
                let stated =
                    values.get(3).and_then(|&operands| self.builder.constant_bits(operands)).unwrap_or(0) as u32;
                let mask =
                    stated | self.signs(&[0, 1, 2, 2].map(|position| self.program.nodes[call.nodes[position]].ty));
                let operands: Words = values[..3].iter().copied().chain(Some(mask).filter(|&mask| mask != 0)).collect();
                return self.instruction(call, Instruction::Core(Op::CooperativeMatrixMulAddKHR), &operands);
            }
            Special::MatrixReduce => {
                Words::from_slice(&[values[1], self.builder.constant_bits(values[2]).unwrap_or(0) as u32, values[3]])
            }
            _ => self.operands(call),
        };
        match call.row.special {
            Special::VectorMemory => self.memory_operands(call.target(1), op.has_result(), &mut operands),
            Special::VectorMultiply => {
                let mask =
                    self.signs(&[Type::Void, self.program.nodes[call.nodes[1]].ty, Type::Void, call.target(0).ty]);
                operands.extend(Some(mask).filter(|&mask| mask != 0));
            }
            _ => {}
        }
        self.instruction(call, call.instruction, &operands)
    }

    /// The bits of `CooperativeMatrixOperands` that say which of A, B, C and the result are signed.
    fn signs(&self, types: &[Type; 4]) -> u32 {
        let is_signed =
            |&ty: &Type| self.types.scalar_of(ty).is_some_and(|scalar| scalar.is_integer() && scalar.is_signed());
        types.iter().zip(0..).map(|(ty, bit)| u32::from(is_signed(ty)) << bit).sum()
    }

    fn memory_operands(&mut self, target: &Target, is_load: bool, operands: &mut Words) {
        let direction = if is_load { MemoryAccess::MakePointerVisible } else { MemoryAccess::MakePointerAvailable };
        self.builder.memory_operands(&self.accessed(target), direction, operands);
    }

    fn matrix_memory(&mut self, call: &Call) -> Id {
        let (mut buffer, op, is_load) = (call.target(1).clone(), call.op(), call.op().has_result());
        let whole = buffer.clone();
        self.index(&mut buffer, call.values[2]);
        let mut operands = Words::from_slice(&[self.address(&buffer)]);
        if call.row.special == Special::MatrixMemory {
            operands.extend(self.operands(call));
            self.memory_operands(&whole, is_load, &mut operands);
            if call
                .values
                .get(4)
                .and_then(|&layout| self.builder.constant_bits(layout))
                .is_some_and(|layout| layout > 1)
            {
                self.builder.require(Capability::CooperativeMatrixLayoutsARM);
            }
        } else {
            operands.extend([if is_load { self.load(call.target(0)) } else { call.values[0] }, call.values[3]]);
            self.memory_operands(&whole, is_load, &mut operands);
            operands.resize(operands.len().max(4), MemoryAccess::NONE.0);
            self.tensor_addressing(call, &mut operands);
        }
        if !is_load {
            return self.instruction(call, call.instruction, &operands);
        }
        let ty = self.ty(call.target(0).ty);
        let matrix = self.builder.op(op, ty, &operands);
        self.store(call.target(0), matrix);
        matrix
    }

    fn tensor_addressing(&mut self, call: &Call, operands: &mut Words) {
        let has_view = call.nodes.get(4).is_some_and(|&view| self.program.nodes[view].ty != Type::Function);
        let bits = [
            TensorAddressingOperands::TensorView,
            TensorAddressingOperands::DecodeFunc,
            TensorAddressingOperands::DecodeVectorFunc,
        ];
        let bits = &bits[usize::from(!has_view)..][..call.values.len() - 4];
        bits.iter().for_each(|bit| self.builder.require_row(bit.row()));
        operands.push(bits.iter().map(|bit| bit.0).sum());
        operands.extend_from_slice(&call.values[4..]);
    }

    /// Converts a cooperative matrix's components, its use, or both.
    pub(super) fn convert_matrix(&mut self, value: Id, to: Id) -> Id {
        let (from_scalar, scalar) =
            (self.builder.component_type(value), self.builder.scalar_of(to).unwrap_or(Scalar::F32));
        let converted = if from_scalar == scalar { value } else { self.builder.convert(value, scalar) };
        if self.builder.type_of(converted) == to {
            return converted;
        }
        let is_nv = self.program.dialect.is_on(Extension::NV_cooperative_matrix2);
        self.builder.require(if is_nv {
            Capability::CooperativeMatrixConversionsNV
        } else {
            Capability::CooperativeMatrixConversionsEXT
        });
        self.builder.op(Op::CooperativeMatrixConvertUseEXT, to, &[converted])
    }

    fn tensor(&mut self, call: &Call) -> Id {
        let is_read = call.op().has_result();
        let mut operands = Words::from_slice(&call.values[..3 - usize::from(is_read)]);
        if let Some(mask) = call.values.get(3).and_then(|&mask| self.builder.constant_bits(mask)) {
            operands.push(mask as u32);
            operands.extend(call.values.get(4).copied().filter(|_| mask & 2 != 0));
        }
        if !is_read {
            return self.instruction(call, call.instruction, &operands);
        }
        let ty = self.ty(call.target(2).ty);
        let value = self.builder.op(call.op(), ty, &operands);
        self.store(call.target(2), value);
        value
    }
}
