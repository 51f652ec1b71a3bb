//! The rules of built-in functions that their signatures do not state.

use shadewright_eval::Scalar;
use shadewright_source::Span;
use shadewright_spirv::{Class, ImageFormat, Op, Version};

use super::Checker;
use super::calls::Arguments;
use crate::messages;
use crate::options::Stage;
use crate::program::{NodeId, NodeKind};
use crate::qualifiers::{Flags, Key, Precision, Storage};
use crate::tables::{Feature, Instruction, Mode, Operand, Overload, OverloadId, Pattern, Resource, Role, Special};
use crate::types::{Contents, Image, ImageClass, Type};

/// A call of a built-in function, once its arguments are converted.
pub struct Call<'a> {
    pub row: &'static Overload,
    pub op: Op,
    pub arguments: &'a [NodeId],
    pub span: Span,
}

/// Whether a call on an image has the precision of all its operands, as in glslang, rather than the image's alone.
fn weighs_all_operands(op: Op, first: Type) -> bool {
    matches!(first, Type::Image(image) if image.shape.is_attachment() || op.class() == Class::Image)
}

impl Checker<'_, '_> {
    pub(super) fn call_built_in(
        &mut self,
        overload: OverloadId,
        mut arguments: Arguments,
        types: &[Type],
        result: Type,
        span: Span,
    ) -> NodeId {
        let row = overload.row();
        let mut is_pure = !arguments.is_empty();
        for (index, argument) in arguments.iter_mut().enumerate() {
            let (parameter, at) = (row.parameter(index), self.program.nodes[*argument].span);
            if matches!(parameter.pattern, Pattern::Role(role) if role.is_half_in(row)) {
                let is_wide = self.types().scalar_of(self.ty(*argument)) == Some(Scalar::F32);
                self.forbid(is_wide, at, messages::wide_beside_half_coordinates);
            }
            match parameter.mode {
                Mode::In | Mode::Const => {
                    self.unchecked_read(*argument);
                    *argument = self.convert(*argument, types[index]);
                }
                mode => self.pass_by_address(*argument, mode != Mode::Ref, at),
            }
            is_pure &= matches!(parameter.mode, Mode::In | Mode::Const);
            if parameter.mode == Mode::Const && self.program.nodes[*argument].value.is_none() {
                self.report(messages::argument_not_constant(self.blame_call(span), index + 1));
            }
            if let Pattern::Numeric(..) = parameter.pattern {
                self.require_arithmetic(types[index], at);
            }
        }
        let scalar = match types.first() {
            Some(&Type::Image(image)) => Some(image.texel),
            first => first.and_then(|&ty| self.types().scalar_of(ty)),
        };
        let op = if let Instruction::Core(op) = row.instruction(scalar) { op } else { Op::ExtInst };
        if row.special != Special::None || op != Op::ExtInst {
            self.check_built_in(&Call { row, op, arguments: &arguments, span: self.blame_call(span) });
        }
        let kind = NodeKind::BuiltIn(overload, self.program.node_lists.add(arguments.iter().copied()));
        let node = if is_pure { self.operation(kind, result, span, &arguments) } else { self.node(kind, result, span) };
        let first = arguments.first().map(|&first| self.program.nodes[first]);
        self.program.nodes[node].precision = match first {
            _ if row.precision != Precision::None && self.dialect.is_es() => row.precision,
            _ if row.precision != Precision::None || row.special == Special::Query => Precision::None,
            Some(first) if result == Type::INT && matches!(first.ty, Type::Image(_)) => Precision::None,
            Some(first) if weighs_all_operands(op, first.ty) => self.program.nodes[node].precision,
            Some(first) if !is_pure || matches!(first.ty, Type::Image(_)) => first.precision,
            _ => self.program.nodes[node].precision,
        };
        node
    }

    fn check_built_in(&mut self, call: &Call) {
        let &Call { row, op, arguments, span } = call;
        let image = arguments
            .first()
            .and_then(|&first| if let Type::Image(image) = self.ty(first) { Some(image) } else { None });
        if let Some(image) = image {
            self.check_image_call(call, image);
        }
        if self.dialect.stage != Stage::Fragment {
            self.check_derivative(call);
        }
        match row.special {
            Special::Atomic => self.check_atomic(call, image),
            Special::Subgroup => self.check_subgroup(call),
            Special::Interpolate => self.check_interpolant(arguments[0], span),
            Special::PatchBarrier => self.check_placement(span),
            Special::SaturatedConvert => self.check_saturated_convert(call),
            _ => self.check_cooperative(call),
        }
        if matches!(op, Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT) {
            self.check_interlock(op, span);
        }
        if matches!(op, Op::EmitStreamVertex | Op::EndStreamPrimitive) {
            self.program.layout.set(Key::Stream, 1);
        }
        self.check_semantics(call);
        self.check_payload_locations(call);
    }

    /// For a call outside a fragment shader.
    fn check_derivative(&mut self, &Call { row, op, span, .. }: &Call) {
        if row.position(Role::Bias).is_some() || op == Op::ImageQueryLod {
            self.expect_feature(Feature::ComputeDerivatives, span);
        } else if op.class() == Class::Derivative && self.require(Feature::ComputeDerivatives, span) {
            let is_grouped = self.program.layout.has(Key::Derivatives)
                || self.dialect.is_on(crate::tables::Extension::NV_compute_shader_derivatives);
            self.forbid(!is_grouped, span, messages::derivative_without_group);
        }
    }

    fn check_interpolant(&mut self, argument: NodeId, span: Span) {
        let root = self.program.root_variable(argument);
        let is_input = root.is_some_and(|id| self.program.variables[id].qualifiers.storage == Storage::In);
        let is_allowed = match self.program.nodes[argument].kind {
            NodeKind::Swizzle(..) => self.dialect.at_least(440, u16::MAX),
            NodeKind::Member(..) => !self.dialect.is_es(),
            _ => true,
        };
        self.forbid(!is_input || !is_allowed, span, messages::bad_interpolant);
    }

    fn check_saturated_convert(&mut self, call: &Call) {
        let [to, from] = [0, 1].map(|index| self.ty(call.arguments[index]));
        let is_small = |ty| matches!(self.types().scalar_of(ty), Some(Scalar::E4M3 | Scalar::E5M2));
        let narrows = is_small(to) && !is_small(from);
        let is_alike = match [to, from].iter().all(|&ty| self.types().is_cooperative_matrix(ty)) {
            true => self.matrix_conversion(from, to).is_ok(),
            false => {
                self.types().scalar_of(from).is_some()
                    && self.program.types.with_scalar(from, Scalar::F32)
                        == self.program.types.with_scalar(to, Scalar::F32)
            }
        };
        self.forbid(!narrows || !is_alike, call.span, messages::bad_saturated_conversion);
    }

    /// Ray tracing functions name a variable by its location.
    fn check_payload_locations(&mut self, &Call { row, arguments, span, .. }: &Call) {
        for &operand in row.operands() {
            let (index, storages) = match operand {
                Operand::Payload(index) => (index, [Storage::RayPayload, Storage::RayPayloadIn]),
                Operand::Callable(index) => (index, [Storage::CallableData, Storage::CallableDataIn]),
                Operand::Attributes(index) => (index, [Storage::HitObjectAttributeNV, Storage::HitObjectAttributeEXT]),
                _ => continue,
            };
            let location = self.program.integer(arguments[usize::from(index)]);
            if location.is_none_or(|location| self.program.variable_at(storages, location).is_none()) {
                self.report(messages::no_variable_at_location(span, storages[0].name()));
            }
        }
    }

    fn check_image_call(&mut self, &Call { row, op, arguments, span }: &Call, image: Image) {
        self.require_if(
            image.class == ImageClass::Texture
                && (image.shape.dim() != shadewright_spirv::Dim::Buffer || row.special == Special::Query),
            Feature::SamplerlessTexture,
            span,
        );
        for (parameter, &argument) in row.parameters().iter().zip(arguments) {
            let node = self.program.nodes[argument];
            let values: Vec<i64> = match parameter.pattern {
                Pattern::Role(Role::Offset | Role::Comp) => self
                    .program
                    .value(argument)
                    .filter(|_| node.is_constant())
                    .unwrap_or_default()
                    .iter()
                    .map(|&bits| Scalar::I32.to_i64(bits))
                    .collect(),
                _ => Vec::new(),
            };
            let range = self.resource(Resource::MinProgramTexelOffset)..=self.resource(Resource::MaxProgramTexelOffset);
            let is_wrong = match parameter.pattern {
                Pattern::Role(Role::Offset) => {
                    self.require_if(node.value.is_none(), Feature::VariableOffset, span);
                    values.iter().any(|value| !range.contains(value))
                }
                Pattern::Role(Role::GatherOffset) => {
                    self.require_if(node.value.is_none(), Feature::VariableGatherOffset, span);
                    false
                }
                Pattern::Role(Role::Offsets) => {
                    node.value.is_none() && !self.dialect.is_on(crate::tables::Extension::NV_gpu_shader5)
                }
                Pattern::Role(Role::Comp) => node.value.is_none() || values.iter().any(|value| !(0..4).contains(value)),
                _ => false,
            };
            self.forbid(is_wrong, span, messages::bad_offset_or_component);
        }
        let is_plain_offset =
            row.special == Special::Sample && row.position(Role::Offset).is_some() && row.position(Role::DP).is_none();
        self.require_if(
            is_plain_offset && image.shape == crate::types::ImageShape::D2ArrayShadow,
            Feature::ArrayShadowOffset,
            span,
        );
        let flags = self.access_flags(arguments[0]);
        let (reads, writes) = match row.special {
            Special::Atomic => (op != Op::AtomicStore, op != Op::AtomicLoad),
            special => (special == Special::Read, special == Special::Write),
        };
        self.forbid_any(
            span,
            &[
                (reads && flags.contains(Flags::WRITE_ONLY), messages::image_is_write_only),
                (writes && flags.contains(Flags::READ_ONLY), messages::image_is_read_only),
            ],
        );
    }

    fn check_atomic(&mut self, &Call { op, arguments, span, .. }: &Call, image: Option<Image>) {
        let target = arguments[0];
        let root = self.program.root_variable(target).map(|id| &self.program.variables[id].qualifiers);
        let (storage, format) =
            (root.map(|it| it.storage), root.and_then(|it| it.layout.get(Key::Format)).map(ImageFormat));
        let ty = match image {
            Some(image) if self.ty(arguments[arguments.len() - 1]).as_scalar().is_some() => {
                let is_atomic = |format| {
                    matches!(
                        format,
                        ImageFormat::R32i
                            | ImageFormat::R32ui
                            | ImageFormat::R32f
                            | ImageFormat::R64i
                            | ImageFormat::R64ui
                    )
                };
                let needs_format = !image.texel.is_float()
                    || self.dialect.is_es()
                    || self.dialect.makes_spirv() && storage == Some(Storage::Uniform);
                self.forbid(
                    op == Op::Nop || needs_format && !format.is_some_and(is_atomic),
                    span,
                    messages::atomic_image_format,
                );
                Type::scalar(image.texel)
            }
            Some(_) => return,
            None if self.ty(target) == Type::AtomicUint => return,
            None => {
                let is_memory = matches!(storage, Some(Storage::Buffer | Storage::Shared | Storage::TaskPayload))
                    || matches!(self.program.nodes[self.program.root(target)].kind, NodeKind::Dereference(_));
                if !self.forbid(!is_memory, span, messages::atomic_outside_memory) && op != Op::AtomicLoad {
                    self.write(target, span);
                }
                self.ty(target)
            }
        };
        let is_basic = matches!(op, Op::AtomicFAddEXT | Op::AtomicExchange | Op::AtomicLoad | Op::AtomicStore);
        match ty.as_scalar() {
            Some(Scalar::I64 | Scalar::U64) => self.require_if(
                image.is_none() && !self.dialect.is_on(crate::tables::Extension::KHR_memory_scope_semantics),
                Feature::Atomic64,
                span,
            ),
            Some(Scalar::F32) if image.is_some() && op == Op::AtomicExchange => {}
            Some(scalar) if scalar.is_float() => self.require_if(
                true,
                if is_basic && scalar != Scalar::F16 { Feature::AtomicFloat } else { Feature::AtomicFloat2 },
                span,
            ),
            _ => {}
        }
    }

    fn check_subgroup(&mut self, &Call { row, op, arguments, span }: &Call) {
        let version = if self.dialect.makes_spirv() { self.session.options.spirv_version } else { Version::LATEST };
        self.forbid(version < Version::V1_3, span, messages::subgroups_target);
        let Some(&first) = arguments.first() else { return };
        let contents = self.types().contents(self.ty(first));
        self.require_if(contents.contains(Contents::INT8), Feature::SubgroupInt8, span);
        self.require_if(contents.contains(Contents::INT16), Feature::SubgroupInt16, span);
        self.require_if(contents.contains(Contents::INTEGER | Contents::WIDE), Feature::SubgroupInt64, span);
        self.require_if(contents.contains(Contents::HALF), Feature::SubgroupHalf, span);
        let last = arguments[arguments.len() - 1];
        let cluster = self.program.integer(last).filter(|_| row.parameter(arguments.len() - 1).mode == Mode::Const);
        let is_broadcast = matches!(op, Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast);
        self.forbid_any(
            span,
            &[
                (cluster.is_some_and(|size| !size.cast_unsigned().is_power_of_two()), messages::bad_cluster_size),
                (
                    is_broadcast
                        && self.session.options.spirv_version < Version::V1_5
                        && self.program.nodes[last].value.is_none(),
                    messages::broadcast_not_constant,
                ),
            ],
        );
    }
}
