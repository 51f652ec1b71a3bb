//! Calls of built-in functions: the lowerings that rows spell out, and the few special ones that fit nowhere else.

use shadewright_builder::{Member, Operator, Words};
use shadewright_eval::Scalar;
use shadewright_spirv::{Capability, Decoration, ExecutionMode, GlslStd450, Id, Op, Scope, pack_string};

use super::places::Target;
use super::{Emitter, Slot};
use crate::messages;
use crate::program::{Node, NodeId, NodeKind, Traits};
use crate::qualifiers::{Key, Storage};
use crate::tables::{Instruction, Mode, Operand, Overload, Special};
use crate::types::Type;

/// A call whose arguments have been evaluated, in order.
pub struct Call<'a> {
    pub row: &'static Overload,
    pub instruction: Instruction,
    pub nodes: &'a [NodeId],
    /// For an argument that is passed by address, 0.
    pub values: Words,
    /// The arguments that are passed by address, with their positions.
    pub targets: Vec<(usize, Target)>,
    pub result: Type,
}

impl Call<'_> {
    pub fn op(&self) -> Op {
        if let Instruction::Core(op) = self.instruction { op } else { Op::ExtInst }
    }

    pub fn target(&self, position: usize) -> &Target {
        &self.targets.iter().find(|target| target.0 == position).expect("the row passes it by address").1
    }
}

impl Emitter<'_> {
    pub(super) fn built_in_call(&mut self, node: &Node, row: &'static Overload, nodes: &[NodeId]) -> Id {
        let scalar = nodes.first().and_then(|&first| match self.program.nodes[first].ty {
            Type::Image(image) => Some(image.texel),
            other => self.types.scalar_of(other),
        });
        let mut call = Call {
            row,
            instruction: row.instruction(scalar),
            nodes,
            values: Words::new(),
            targets: Vec::new(),
            result: node.ty,
        };
        // A sampled image must be made in the block that uses it, and a later argument may branch.
        let mut uncombined = Vec::new();
        for (position, &argument) in nodes.iter().enumerate() {
            // An image that is read or written is kept as a place, for its qualifiers.
            let is_image = position == 0 && matches!(row.special, Special::Atomic | Special::Read | Special::Write);
            if is_image || !matches!(row.parameter(position).mode, Mode::In | Mode::Const) {
                call.targets.push((position, self.place(argument)));
                call.values.push(0);
            } else if row.special == Special::Abort && position == 0 {
                call.values.push(0);
            } else if let Some(parts) = self.sampler_parts(argument) {
                uncombined.push((position, parts));
                call.values.push(0);
            } else {
                call.values.push(self.value(argument));
            }
        }
        uncombined.into_iter().for_each(|(position, parts)| call.values[position] = self.combine(parts));
        row.capabilities().iter().for_each(|&capability| self.builder.require(capability));
        self.builder.span = node.span;
        self.check_modes(&call);
        let value = self.lower(&call);
        if node.traits.contains(Traits::PRECISE)
            && matches!(
                call.instruction,
                Instruction::Core(Op::Dot | Op::FMul | Op::FMod | Op::OuterProduct)
                    | Instruction::Glsl(GlslStd450::Fma)
            )
        {
            self.builder.mark(value, Decoration::NoContraction);
        }
        if let Some(position) = row.stores_to {
            self.store(call.target(position.into()), value);
        }
        value
    }

    /// Only now is it known that the entry point reaches this call, and which modes it has.
    fn check_modes(&mut self, call: &Call) {
        let layout = &self.program.layout;
        let is_over = |(&count, key)| {
            self.program.integer(count).zip(layout.get(key)).is_some_and(|(count, most)| count > most.into())
        };
        let message: messages::Message = match call.op() {
            Op::SetMeshOutputsEXT if call.nodes.iter().zip([Key::Vertices, Key::Primitives]).any(is_over) => {
                messages::too_many_mesh_outputs
            }
            Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT
                if self.program.dialect.stage != crate::Stage::Compute =>
            {
                messages::split_barrier_outside_compute
            }
            op if layout.get(Key::Mode) == Some(ExecutionMode::MaximallyReconvergesKHR.0) && op.repacks() => {
                messages::regroups_invocations
            }
            _ => return,
        };
        self.is_beyond_vulkan = true;
        if !self.options.beyond_vulkan {
            self.builder.fail(message(self.builder.span));
        }
    }

    fn lower(&mut self, call: &Call) -> Id {
        if call.op() == Op::ImageQueryLod && !self.has_derivatives() {
            self.unsupported("a level of detail without a `derivative_group` layout");
        }
        if call.op() == Op::EmitVertex || call.op() == Op::EmitStreamVertex {
            // Shaders count on outputs that keep their values, so the position is put back.
            self.invert_y();
            self.plain(call);
            self.invert_y();
            return 0;
        }
        if call.op().class() == shadewright_spirv::Class::Derivative && !self.has_derivatives() {
            let ty = self.ty(call.result);
            return self.builder.null(ty);
        }
        match call.row.special {
            Special::None | Special::Subgroup | Special::TrinaryMinMax | Special::Gcn | Special::AmdBallot => {
                self.plain(call)
            }
            Special::Query
            | Special::Sample
            | Special::Fetch
            | Special::Gather
            | Special::Read
            | Special::Write
            | Special::FragmentFetch
            | Special::Footprint
            | Special::ImageProcessing => self.image_call(call),
            Special::Atomic => self.atomic(call),
            Special::MatrixMemory
            | Special::MatrixMulAdd
            | Special::MatrixReduce
            | Special::MatrixTensor
            | Special::VectorMemory
            | Special::VectorMultiply
            | Special::Tensor => self.cooperative_call(call),
            Special::MatrixTranspose => {
                self.builder.require(Capability::CooperativeMatrixConversionsEXT);
                let matrix = self.plain(call);
                self.builder.decorate(matrix, Decoration::CooperativeMatrixTransposeEXT, &[]);
                matrix
            }
            Special::Pair => self.pair(call),
            Special::Widened => self.widened(call),
            Special::Interpolate => self.interpolate(call),
            Special::Dot => self.integer_dot(call),
            Special::Abort => self.abort(call),
            Special::ByColumn => self.builder.binary(Operator::Multiply, call.values[0], call.values[1]),
            Special::ByComponent => self.by_component(call),
            Special::Ballot64 => {
                let ty = self.builder.vector(Scalar::U32, 4);
                let mask = self.builder.op(Op::SubgroupBallotKHR, ty, &call.values);
                self.low_64_bits(mask)
            }
            Special::SaturatedConvert => {
                let value = self.convert(call.values[1], call.target(0).ty);
                self.builder.mark(value, Decoration::SaturatedToLargestFloat8NormalConversionEXT);
                self.store(call.target(0), value);
                value
            }
            Special::Printf => {
                let void = self.builder.void();
                self.builder.extended("NonSemantic.DebugPrintf", 1, void, &call.values)
            }
            Special::EmitMeshTasks => {
                let payload = self
                    .program
                    .globals
                    .iter()
                    .find(|&&id| self.program.variables[id].qualifiers.storage == Storage::TaskPayload);
                let operands: Words =
                    call.values.iter().copied().chain(payload.map(|&id| self.pointer_to(id))).collect();
                self.builder.terminate(Op::EmitMeshTasksEXT, &operands);
                0
            }
            Special::PatchBarrier => {
                let operands = if self.has_vulkan_memory_model() {
                    [Scope::Workgroup.0, Scope::Workgroup.0, 0x1008]
                } else {
                    [Scope::Workgroup.0, Scope::Invocation.0, 0]
                };
                let operands = operands.map(|operand| self.builder.uint(operand));
                self.instruction(call, Instruction::Core(Op::ControlBarrier), &operands)
            }
            Special::NoSpirv => {
                self.unsupported("this function");
                let ty = self.ty(call.result);
                self.builder.null(ty)
            }
        }
    }

    pub(super) fn plain(&mut self, call: &Call) -> Id {
        let operands = self.operands(call);
        self.instruction(call, call.instruction, &operands)
    }

    /// Emits a call's instruction. Its result has the type of the call, or of the argument that receives it.
    pub(super) fn instruction(&mut self, call: &Call, instruction: Instruction, operands: &[u32]) -> Id {
        let ty = self.ty(call.row.stores_to.map_or(call.result, |position| call.target(position.into()).ty));
        self.typed_instruction(call, instruction, ty, operands)
    }

    pub(super) fn typed_instruction(&mut self, call: &Call, instruction: Instruction, ty: Id, operands: &[u32]) -> Id {
        match instruction {
            Instruction::Core(op) if op.has_result() => self.builder.op(op, ty, operands),
            Instruction::Core(op) => {
                self.builder.effect(op, operands);
                0
            }
            Instruction::Glsl(GlslStd450::FMin) if self.options.nan_clamp => {
                self.builder.glsl(GlslStd450::NMin, ty, operands)
            }
            Instruction::Glsl(GlslStd450::FMax) if self.options.nan_clamp => {
                self.builder.glsl(GlslStd450::NMax, ty, operands)
            }
            Instruction::Glsl(GlslStd450::FClamp) if self.options.nan_clamp => {
                self.builder.glsl(GlslStd450::NClamp, ty, operands)
            }
            Instruction::Glsl(instruction) => self.builder.glsl(instruction, ty, operands),
            Instruction::Vendor(number) => {
                let set = match call.row.special {
                    Special::TrinaryMinMax => "SPV_AMD_shader_trinary_minmax",
                    Special::Gcn => "SPV_AMD_gcn_shader",
                    Special::AmdBallot => "SPV_AMD_shader_ballot",
                    _ => "SPV_AMD_shader_explicit_vertex_parameter",
                };
                self.builder.extended(set, number, ty, operands)
            }
        }
    }

    /// An argument's value, or its address.
    pub(super) fn argument(&mut self, call: &Call, position: usize) -> Id {
        if call.values[position] == 0 { self.address(call.target(position)) } else { call.values[position] }
    }

    pub(super) fn operands(&mut self, call: &Call) -> Words {
        let mut words = Words::new();
        let value = |position: u8| call.values[usize::from(position)];
        for &operand in call.row.operands() {
            let word = match operand {
                Operand::Argument(position) => self.argument(call, position.into()),
                Operand::Rest(first) => {
                    words.extend((first.into()..call.values.len()).map(|position| self.argument(call, position)));
                    continue;
                }
                Operand::Splat(position) => {
                    let ty = self.ty(call.result);
                    self.builder.splat(ty, value(position))
                }
                Operand::Uint(position) => self.builder.convert(value(position), Scalar::I32),
                Operand::Constant(number) => self.builder.uint(number),
                Operand::Literal(word) => word,
                Operand::DeviceScope => self.widest_scope(),
                Operand::Scope(position) => self.scope(value(position)),
                Operand::Semantics(storage, order) => self.semantics(value(storage), value(order)),
                Operand::Payload(position) => {
                    self.ray_variable([Storage::RayPayload, Storage::RayPayloadIn], value(position))
                }
                Operand::Callable(position) => {
                    self.ray_variable([Storage::CallableData, Storage::CallableDataIn], value(position))
                }
                Operand::Attributes(position) => {
                    self.ray_variable([Storage::HitObjectAttributeNV, Storage::HitObjectAttributeEXT], value(position))
                }
            };
            words.push(word);
        }
        words
    }

    fn ray_variable(&mut self, storages: [Storage; 2], location: Id) -> Id {
        let location = self
            .builder
            .constant_bits(location)
            .and_then(|location| self.program.variable_at(storages, location as i64));
        self.pointer_to(location.expect("the checker found it"))
    }

    fn pointer_to(&mut self, variable: crate::program::VariableId) -> Id {
        let Slot::Pointer(pointer) = self.slot(variable) else { unreachable!("it is in memory") };
        self.builder.touch(pointer);
        pointer
    }

    fn by_component(&mut self, call: &Call) -> Id {
        let components = self.builder.components(call.values[0]);
        let each = |&component: &Id| {
            self.builder.op(call.op(), self.builder.type_of(component), &[&[component], &call.values[1..]].concat())
        };
        match components.iter().map(each).collect::<Words>()[..] {
            [only] if call.result.as_scalar().is_some() => only,
            ref results => self.compose(call.result, results),
        }
    }

    /// An instruction that yields two values. The last goes to the first `out` parameter; the other is the result.
    fn pair(&mut self, call: &Call) -> Id {
        let (first, output) = (self.builder.type_of(call.values[0]), &call.targets[0].1);
        let second = match call.instruction {
            Instruction::Glsl(GlslStd450::FrexpStruct) => self.builder.with_scalar(first, Scalar::I32),
            _ => first,
        };
        let (ty, operands) = (self.builder.tuple(&[first, second]), self.operands(call));
        let both = self.typed_instruction(call, call.instruction, ty, &operands);
        let [result, extra] = [0, 1].map(|index| self.builder.extract(both, index));
        self.store_converted(output, extra);
        call.targets.get(1).into_iter().for_each(|(_, low)| self.store_converted(low, result));
        result
    }

    fn interpolate(&mut self, call: &Call) -> Id {
        let (input, mut operands) = (call.target(0), call.values.clone());
        if self.types.contains(input.ty, crate::types::Contents::DOUBLE) {
            // SPIR-V cannot interpolate a `double`. It is `flat`, and so the same everywhere.
            return self.load(input);
        }
        operands[0] = self.address(input);
        if call.instruction == Instruction::Glsl(GlslStd450::InterpolateAtOffset) {
            operands[1] = self.builder.convert(operands[1], Scalar::F32);
        }
        if self.types.contains(input.ty, crate::types::Contents::HALF) {
            self.builder.require_extension("SPV_AMD_gpu_shader_half_float");
        }
        let whole = self.typed_instruction(call, call.instruction, input.place.ty(), &operands);
        if input.place.swizzle().is_empty() { whole } else { self.builder.shuffle(whole, input.place.swizzle()) }
    }

    fn integer_dot(&mut self, call: &Call) -> Id {
        let is_four_bytes = matches!(self.program.nodes[call.nodes[0]].ty, Type::Numeric(shape) if shape.rows == 4 && shape.scalar.width() == 8);
        self.builder.require(if is_four_bytes {
            Capability::DotProductInput4x8Bit
        } else {
            Capability::DotProductInputAll
        });
        self.plain(call)
    }

    /// The message is a structure: the format string, then the values.
    fn abort(&mut self, call: &Call) -> Id {
        let mut data = Vec::new();
        let text = call.nodes.first().and_then(|&it| {
            if let NodeKind::String(text) = self.program.nodes[it].kind { Some(self.text(text)) } else { None }
        });
        pack_string(text.unwrap_or(""), &mut data);
        let (byte, length) = (self.builder.scalar(Scalar::I8), self.builder.uint(4 * data.len() as u32));
        let [plain, placed] = [None, Some(1)].map(|stride| self.builder.array(byte, Some(length), stride));
        [plain, placed].into_iter().for_each(|ty| self.builder.decorate(ty, Decoration::UTFEncodedKHR, &[]));
        let mut values = Words::from_slice(&[self.builder.global_op(Op::ConstantDataKHR, plain, &data)]);
        let (mut members, mut end) =
            (vec![Member { ty: placed, offset: Some(0), matrix: None }], 4 * data.len() as u64);
        for (&node, &value) in call.nodes.iter().zip(&call.values).skip(1) {
            let extent = crate::memory::captured(self.types, self.program.nodes[node].ty);
            let offset = shadewright_builder::layout::align(end, extent.alignment);
            members.push(Member { ty: self.builder.type_of(value), offset: Some(offset as u32), matrix: None });
            values.push(value);
            end = offset + extent.size;
        }
        let types: Words = values.iter().map(|&value| self.builder.type_of(value)).collect();
        let (layout, ty) = (self.builder.structure(u64::MAX, &members).0, self.builder.tuple(&types));
        let message = self.builder.op(Op::CompositeConstruct, ty, &values);
        self.builder.terminate(Op::AbortKHR, &[layout, message]);
        0
    }
}
