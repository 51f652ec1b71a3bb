//! Atomic operations, scopes and memory semantics.

use shadewright_builder::{Operator, Words};
use shadewright_eval::Scalar;
use shadewright_spirv::{Capability, Decoration, Id, MemorySemantics, Op, Scope, StorageClass};

use super::Emitter;
use super::built_ins::Call;
use crate::qualifiers::Flags;
use crate::tables::{Instruction, Mode, Role};
use crate::types::Type;

impl Emitter<'_> {
    /// The scope of an operation that names none.
    pub(super) fn widest_scope(&mut self) -> Id {
        self.builder.scope(if self.has_vulkan_memory_model() { Scope::QueueFamily } else { Scope::Device })
    }

    pub(super) fn scope(&mut self, argument: Id) -> Id {
        self.builder.constant_bits(argument).map_or(argument, |scope| self.builder.scope(Scope(scope as u32)))
    }

    pub(super) fn semantics(&mut self, storage: Id, order: Id) -> Id {
        match self.builder.constant_bits(storage).zip(self.builder.constant_bits(order)) {
            Some((storage, order)) => self.builder.uint((storage | order) as u32),
            None => self.builder.spec_op(Op::BitwiseOr, self.builder.type_of(storage), &[storage, order]),
        }
    }

    pub(super) fn atomic(&mut self, call: &Call) -> Id {
        let (target, op) = (call.target(0), call.op());
        let of_mode = |mode| {
            call.values
                .iter()
                .enumerate()
                .filter(move |&(position, _)| call.row.parameter(position).mode == mode)
                .map(|(_, &value)| value)
        };
        let address_count =
            1 + [Role::IP, Role::Sample].iter().filter(|&&role| call.row.position(role).is_some()).count();
        let is_image = matches!(target.ty, Type::Image(_));
        let (data, constants): (Words, Words) = (
            of_mode(Mode::In).skip(if is_image { address_count } else { 0 }).collect(),
            of_mode(Mode::Const).collect(),
        );
        let ty = data.first().map(|&value| self.builder.type_of(value)).unwrap_or_else(|| self.ty(call.result));
        let pointer = if is_image { self.texel_pointer(call, ty) } else { self.address(target) };
        self.require_atomic(op, ty, target.ty);
        let is_volatile = target.flags.contains(Flags::VOLATILE) && self.has_vulkan_memory_model();
        let relaxed = self.builder.uint(if is_volatile { MemorySemantics::Volatile.0 } else { 0 });
        let mut operands = Words::from_slice(&[pointer]);
        operands.push(constants.first().map(|&scope| self.scope(scope)).unwrap_or_else(|| self.widest_scope()));
        for index in 0..1 + usize::from(op == Op::AtomicCompareExchange) {
            operands.push(constants.get(1 + 2 * index..3 + 2 * index).map_or(relaxed, |pair| {
                let stated = self.semantics(pair[0], pair[1]);
                if is_volatile { self.semantics(stated, relaxed) } else { stated }
            }));
        }
        // GLSL has the value to compare with first, and SPIR-V last.
        operands.extend(data.into_iter().rev());
        let step = match op {
            Op::AtomicIIncrement => Some(1),
            Op::AtomicIDecrement => Some(u32::MAX),
            _ => None,
        };
        // Vulkan's counters are buffer members, which are added to.
        let step = step.filter(|_| self.program.dialect.is_vulkan()).map(|step| self.builder.uint(step));
        operands.extend(step);
        let old = self.instruction(call, Instruction::Core(step.map_or(op, |_| Op::AtomicIAdd)), &operands);
        if op == Op::AtomicIDecrement {
            let one = self.builder.uint(1);
            return self.builder.binary(Operator::Subtract, old, one);
        }
        old
    }

    fn texel_pointer(&mut self, call: &Call, texel: Id) -> Id {
        let (target, sample) = (
            call.target(0),
            call.row.position(Role::Sample).map_or_else(|| self.builder.uint(0), |position| call.values[position]),
        );
        let image = self.address(target);
        let pointer = if self.builder.opcode(self.builder.type_of(image)) == Op::TypeUntypedPointerKHR {
            let ty = self.builder.ty(Op::TypeUntypedPointerKHR, &[StorageClass::Image.0]);
            self.builder.op(Op::UntypedImageTexelPointerEXT, ty, &[target.place.ty(), image, call.values[1], sample])
        } else {
            let ty = self.builder.pointer(StorageClass::Image, texel);
            self.builder.op(Op::ImageTexelPointer, ty, &[image, call.values[1], sample])
        };
        if target.place.non_uniform {
            self.builder.mark(pointer, Decoration::NonUniform);
        }
        pointer
    }

    fn require_atomic(&mut self, op: Op, ty: Id, target: Type) {
        use Capability as C;
        let capability = match (op, self.builder.scalar_of(ty)) {
            _ if self.builder.opcode(ty) == Op::TypeVector => C::AtomicFloat16VectorNV,
            (_, Some(Scalar::I64 | Scalar::U64)) => C::Int64Atomics,
            (Op::AtomicFAddEXT, Some(Scalar::F16)) => C::AtomicFloat16AddEXT,
            (Op::AtomicFAddEXT, Some(Scalar::F32)) => C::AtomicFloat32AddEXT,
            (Op::AtomicFAddEXT, _) => C::AtomicFloat64AddEXT,
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, Some(Scalar::F16)) => C::AtomicFloat16MinMaxEXT,
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, Some(Scalar::F32)) => C::AtomicFloat32MinMaxEXT,
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _) => C::AtomicFloat64MinMaxEXT,
            (Op::AtomicLoad | Op::AtomicIIncrement | Op::AtomicIDecrement, _) => return,
            _ if target == Type::AtomicUint && !self.program.dialect.is_vulkan() => C::AtomicStorageOps,
            _ => return,
        };
        self.builder.require(capability);
    }
}
