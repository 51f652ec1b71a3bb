//! Built-in functions, other than those of textures and subgroups.

use shadewright_builder::Words;
use shadewright_eval::{Operation, Scalar};
use shadewright_spirv::{Capability, GlslStd450, MemorySemantics, Scope, StorageClass};

use super::*;
use crate::builtins::formula::{self, Call, Machine};
use crate::builtins::{Builtin, Lowering, Overload, Properties};

impl Machine for Emitter<'_> {
    type Value = Id;

    fn apply(&mut self, operation: impl Into<Operation>, result: Type, operands: &[Id]) -> Id {
        let ty = self.ty(result);
        match operation.into() {
            Operation::Core(op) => self.b.op(op, ty, operands),
            Operation::Glsl(instruction) if self.b.specializing => {
                self.specialised_extreme(instruction, result, operands)
            }
            Operation::Glsl(instruction) => self.b.glsl(instruction, ty, operands),
            _ => unreachable!("second results come in a structure"),
        }
    }

    fn number(&mut self, ty: Type, value: f64) -> Id {
        self.filled(ty, ty.format().of_f64(value).0)
    }

    fn component(&mut self, vector: Id, _: Type, index: u32) -> Id {
        self.b.extract(vector, index)
    }

    fn vector(&mut self, ty: Type, components: &[Id]) -> Id {
        self.composite(ty, components)
    }
}

impl Emitter<'_> {
    /// The id is meaningless for a function without a result.
    pub(super) fn builtin_call(&mut self, call: ExprId, overload: &Overload, arguments: &[ExprId], result: Type) -> Id {
        let module = self.module;
        match overload.lowering {
            Lowering::Same | Lowering::Instruction(_) | Lowering::Formula => {
                let values = self.values(arguments);
                let is_known = |&argument: &ExprId| module.info(argument).constant.is_some();
                let range_is_proper = !self.b.specializing && arguments.iter().rev().take(2).all(is_known);
                let (first, last) = (module.ty(arguments[0]), module.ty(arguments[arguments.len() - 1]));
                formula::expand(self, &Call { overload, arguments: &values, first, last, result, range_is_proper })
            }
            Lowering::Texture => self.texture_call(overload, arguments, result),
            Lowering::Atomic(choices) => self.atomic(choices, arguments, result),
            Lowering::Subgroup(choices, scan) => {
                self.subgroup(overload.builtin, result.pick(choices), scan, arguments, result)
            }
            Lowering::Special if overload.is(Properties::MATRIX) => {
                self.subgroup_matrix_call(call, overload.builtin, arguments, result)
            }
            Lowering::Special => self.special(overload.builtin, arguments, result),
        }
    }

    /// `min` or `max` among specialisation constants, which have no extended instructions.
    fn specialised_extreme(&mut self, instruction: GlslStd450, ty: Type, operands: &[Id]) -> Id {
        let comparison = match instruction {
            GlslStd450::SMin => Op::SLessThan,
            GlslStd450::UMin => Op::ULessThan,
            GlslStd450::SMax => Op::SGreaterThan,
            _ => Op::UGreaterThan,
        };
        let takes_first = self.op(comparison, Type::BOOL, operands);
        self.op(Op::Select, ty, &[takes_first, operands[0], operands[1]])
    }

    #[inline(never)]
    fn special(&mut self, builtin: Builtin, arguments: &[ExprId], result: Type) -> Id {
        match builtin {
            Builtin::Bitcast => {
                let value = self.value(arguments[0]);
                return if self.module.ty(arguments[0]) == result {
                    value
                } else {
                    self.op(Op::Bitcast, result, &[value])
                };
            }
            Builtin::ArrayLength => {
                let view = self.view(arguments[0]);
                return self.length(&view, self.module.store_type(arguments[0]));
            }
            Builtin::BufferLength => return self.view(arguments[0]).raw.expect("a buffer is raw memory").size,
            Builtin::WorkgroupUniformLoad => {
                let view = self.view(arguments[0]);
                self.workgroup_barrier();
                let value = match self.types.kind(self.module.store_type(arguments[0])) {
                    Kind::Atomic(_) => {
                        let operands = self.atomic_operands(&view);
                        self.op(Op::AtomicLoad, result, &operands)
                    }
                    _ => self.load(&view, result),
                };
                self.workgroup_barrier();
                return value;
            }
            Builtin::StorageBarrier => self.barrier(MemorySemantics::UniformMemory),
            Builtin::TextureBarrier => self.barrier(MemorySemantics::ImageMemory),
            Builtin::WorkgroupBarrier => self.workgroup_barrier(),
            _ => unreachable!("`{builtin}` gives a pointer, which is a view"),
        }
        0
    }

    pub(super) fn workgroup_barrier(&mut self) {
        self.barrier(MemorySemantics::WorkgroupMemory);
    }

    fn barrier(&mut self, memory: MemorySemantics) {
        let mut semantics = memory | MemorySemantics::AcquireRelease;
        if self.uses_vulkan_memory_model() {
            semantics |= MemorySemantics::MakeAvailable | MemorySemantics::MakeVisible;
        }
        let (scope, semantics) = (self.b.scope(Scope::Workgroup), self.b.uint(semantics.0));
        self.b.effect(Op::ControlBarrier, &[scope, scope, semantics]);
    }

    /// The pointer, the scope and the semantics, which are relaxed.
    fn atomic_operands(&mut self, view: &View) -> Words {
        let scope = match view.place.storage_class() {
            Some(StorageClass::Workgroup) => Scope::Workgroup,
            _ if self.uses_vulkan_memory_model() => Scope::QueueFamily,
            _ => Scope::Device,
        };
        Words::from_slice(&[self.b.address(&view.place), self.b.scope(scope), self.b.uint(0)])
    }

    #[inline(never)]
    fn atomic(&mut self, choices: [Op; 3], arguments: &[ExprId], result: Type) -> Id {
        let Kind::Atomic(ty) = self.types.kind(self.module.store_type(arguments[0])) else { unreachable!("checked") };
        let (view, values) = (self.view(arguments[0]), self.values(&arguments[1..]));
        let (op, mut operands) = (ty.pick(choices), self.atomic_operands(&view));
        match (op, &values[..]) {
            (Op::AtomicLoad, _) => return self.op(op, ty, &operands),
            (Op::AtomicStore, &[value]) => {
                self.unless_discarded(|it| it.b.effect(op, &[&operands[..], &[value]].concat()))
            }
            (_, &[halves]) if ty.is_vector() => {
                let wide = self.b.scalar(Scalar::U64);
                self.b.require(Capability::Int64Atomics);
                operands.push(self.b.op(Op::Bitcast, wide, &[halves]));
                self.unless_discarded(|it| _ = it.b.op(op, wide, &operands));
            }
            (_, &[comparand, value]) => {
                operands.extend([operands[2], value, comparand]);
                // A discarded invocation claims success, so that a retry loop ends.
                let old = self.zero_if_discarded(ty, |it| it.op(op, ty, &operands));
                let mut exchanged = self.op(Op::IEqual, Type::BOOL, &[old, comparand]);
                if self.guards_writes {
                    let is_discarded = self.is_discarded();
                    exchanged = self.op(Op::LogicalOr, Type::BOOL, &[exchanged, is_discarded]);
                }
                return self.composite(result, &[old, exchanged]);
            }
            _ => {
                operands.extend(values);
                return self.zero_if_discarded(ty, |it| it.op(op, ty, &operands));
            }
        }
        0
    }
}
