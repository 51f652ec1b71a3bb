//! Texture and image functions. A row's parameters have roles, which say what each argument becomes.

use shadewright_builder::Words;
use shadewright_eval::Scalar;
use shadewright_spirv::{Capability, Decoration, Id, ImageFormat, ImageOperands, Op, Version};

use super::Emitter;
use super::built_ins::Call;
use crate::options::Stage;
use crate::program::{NodeId, NodeKind};
use crate::qualifiers::{Flags, Key};
use crate::tables::{Extension, Pattern, Role, Special};
use crate::types::{Image, Type};

/// The instruction that samples. There is no sparse form of a projective one.
fn sampling(is_sparse: bool, is_projective: bool, compares_depth: bool, has_level: bool) -> Op {
    let [implicit, explicit] = match (is_sparse, is_projective, compares_depth) {
        (false, false, false) => [Op::ImageSampleImplicitLod, Op::ImageSampleExplicitLod],
        (false, false, true) => [Op::ImageSampleDrefImplicitLod, Op::ImageSampleDrefExplicitLod],
        (false, true, false) => [Op::ImageSampleProjImplicitLod, Op::ImageSampleProjExplicitLod],
        (false, true, true) => [Op::ImageSampleProjDrefImplicitLod, Op::ImageSampleProjDrefExplicitLod],
        (true, _, false) => [Op::ImageSparseSampleImplicitLod, Op::ImageSparseSampleExplicitLod],
        (true, _, true) => [Op::ImageSparseSampleDrefImplicitLod, Op::ImageSparseSampleDrefExplicitLod],
    };
    if has_level { explicit } else { implicit }
}

/// The values that a combined sampler is yet to be made of.
pub struct SamplerParts {
    ty: Id,
    texture: Id,
    /// `None` where the texture serves as it is.
    sampler: Option<Id>,
    non_uniform: bool,
}

impl Call<'_> {
    fn role(&self, role: Role) -> Option<Id> {
        self.values.get(self.row.position(role)?).copied()
    }
}

impl Emitter<'_> {
    /// Evaluates the arguments of `sampler2D(texture, sampler)`, if that is what `node` is, with or without `nonuniformEXT`.
    #[inline]
    pub(super) fn sampler_parts(&mut self, node: NodeId) -> Option<SamplerParts> {
        matches!(self.program.nodes[node].ty, Type::Image(_)).then(|| self.constructed_sampler(node, false)).flatten()
    }

    fn constructed_sampler(&mut self, node: NodeId, non_uniform: bool) -> Option<SamplerParts> {
        let (ty, arguments) = match self.program.nodes[node].kind {
            NodeKind::NonUniform(inner) => return self.constructed_sampler(inner, true),
            NodeKind::Construct(arguments) => {
                (self.ty(self.program.nodes[node].ty), &self.program.node_lists[arguments])
            }
            _ => return None,
        };
        let needs_sampler = !self.options.combine_samplers && self.builder.opcode(ty) != Op::TypeImage;
        let mut load = |argument: NodeId| match self.program.nodes[argument].kind {
            NodeKind::Index(..) if non_uniform && !self.program.dialect.is_on(Extension::QCOM_image_processing) => {
                let mut target = self.place(argument);
                self.builder.make_non_uniform(&mut target.place);
                self.load(&target)
            }
            _ => self.value(argument),
        };
        Some(SamplerParts {
            ty,
            texture: load(arguments[0]),
            sampler: needs_sampler.then(|| load(arguments[1])),
            non_uniform,
        })
    }

    pub(super) fn combine(&mut self, SamplerParts { ty, texture, sampler, non_uniform }: SamplerParts) -> Id {
        let combined = sampler.map_or(texture, |sampler| self.builder.op(Op::SampledImage, ty, &[texture, sampler]));
        if non_uniform {
            self.builder.mark(combined, Decoration::NonUniform);
        }
        self.follow(combined, &[texture, sampler.unwrap_or(texture)])
    }

    /// Marks `result` as non-uniform if what it came from is.
    fn follow(&mut self, result: Id, sources: &[Id]) -> Id {
        if sources.iter().any(|&source| self.builder.is_non_uniform(source)) {
            self.builder.mark(result, Decoration::NonUniform);
        }
        result
    }

    fn bare_image(&mut self, value: Id) -> Id {
        let ty = self.builder.type_of(value);
        if self.builder.opcode(ty) != Op::TypeSampledImage {
            return value;
        }
        let image = self.builder.op(Op::Image, self.builder.part_type(ty, 0), &[value]);
        self.follow(image, &[value])
    }

    pub(super) fn image_call(&mut self, call: &Call) -> Id {
        let Type::Image(image) = self.program.nodes[call.nodes[0]].ty else { unreachable!("the row takes an image") };
        let mut operands = call.values.clone();
        match call.row.special {
            Special::Query | Special::FragmentFetch => {
                if call.op() != Op::ImageQueryLod {
                    operands[0] = self.bare_image(operands[0]);
                }
                if image.shape.is_attachment() {
                    operands.insert(1, self.origin());
                }
                self.builder.require(if call.row.special == Special::Query {
                    Capability::ImageQuery
                } else {
                    Capability::FragmentMaskAMD
                });
                self.instruction(call, call.instruction, &operands)
            }
            Special::ImageProcessing => self.image_processing(call),
            _ => self.texel_access(call, image),
        }
    }

    pub(super) fn has_derivatives(&self) -> bool {
        self.program.dialect.stage == Stage::Fragment || self.program.layout.has(Key::Derivatives)
    }

    pub(super) fn has_image_processing(&self) -> bool {
        use crate::tables::Extension::{QCOM_image_processing, QCOM_image_processing2};
        self.program.dialect.is_on(QCOM_image_processing) || self.program.dialect.is_on(QCOM_image_processing2)
    }

    /// Image processing decorates the pointer that a texture was loaded through.
    pub(super) fn load_for_processing(&mut self, node: NodeId) -> Id {
        let target = self.place(node);
        let pointer = self.address(&target);
        self.element_pointers.insert(node, pointer);
        let place = self.builder.place(pointer);
        let value = self.builder.load(&place);
        if target.place.non_uniform {
            self.builder.mark(value, Decoration::NonUniform);
        }
        value
    }

    /// An attachment is read at the fragment's own position.
    fn origin(&mut self) -> Id {
        let ty = self.builder.vector(Scalar::I32, 2);
        self.builder.filled(ty, 0)
    }

    fn texel_access(&mut self, call: &Call, image: Image) -> Id {
        let special = call.row.special;
        let handle = match special {
            Special::Read | Special::Write => self.storage_image(call, image),
            Special::Fetch => self.bare_image(call.values[0]),
            _ => call.values[0],
        };
        let (coordinate, depth, is_projective) = self.coordinates(call, image);
        let mut operands = Words::from_slice(&[handle, coordinate]);
        let output = call.targets.iter().find(|(position, _)| *position > 0).map(|(_, target)| target);
        let (extras, is_explicit) = self.image_operands(call, image);
        let by_sparseness = |ops: [Op; 2]| ops[usize::from(output.is_some())];
        let op = match special {
            Special::Sample => sampling(output.is_some(), is_projective, depth.is_some(), is_explicit),
            Special::Gather if call.op() != Op::Nop => call.op(),
            Special::Gather if depth.is_some() => by_sparseness([Op::ImageDrefGather, Op::ImageSparseDrefGather]),
            Special::Gather => by_sparseness([Op::ImageGather, Op::ImageSparseGather]),
            Special::Fetch => by_sparseness([Op::ImageFetch, Op::ImageSparseFetch]),
            Special::Read => by_sparseness([Op::ImageRead, Op::ImageSparseRead]),
            Special::Write => Op::ImageWrite,
            _ => Op::ImageSampleFootprintNV,
        };
        operands.extend(depth);
        match special {
            Special::Gather if depth.is_none() => {
                operands.push(call.role(Role::Comp).unwrap_or_else(|| self.builder.int(0)))
            }
            Special::Write => operands.extend(call.role(Role::Gvec4)),
            Special::Footprint => operands.extend_from_slice(&call.values[call.targets[0].0 - 2..][..2]),
            _ => {}
        }
        if op == Op::ImageGatherQCOM {
            operands.extend(self.operands(call));
        }
        operands.extend(extras);
        let Some(output) = output else {
            return self.instruction(call, crate::tables::Instruction::Core(op), &operands);
        };
        // The first member of the result is the function's; the rest go to the `out` parameter.
        let texel = match output.ty {
            Type::Numeric(shape) => Type::vector(image.texel, shape.rows),
            footprint => footprint,
        };
        let (first, texel) = (self.ty(call.result), self.ty(texel));
        let rest = if special == Special::Footprint {
            Words::from_slice(self.builder.type_operands(texel))
        } else {
            Words::from_slice(&[texel])
        };
        let ty = self.builder.tuple(&[&[first], &rest[..]].concat());
        let all = self.builder.op(op, ty, &operands);
        let parts = self.builder.components(all);
        let value = if special == Special::Footprint { self.builder.composite(texel, &parts[1..]) } else { parts[1] };
        self.store_converted(output, value);
        parts[0]
    }

    fn storage_image(&mut self, call: &Call, image: Image) -> Id {
        let handle = self.load(call.target(0));
        let has_format = self.builder.type_operands(self.builder.type_of(handle))[6] != ImageFormat::Unknown.0;
        if !has_format && !image.shape.is_attachment() {
            let is_read = call.row.special == Special::Read;
            self.builder.require(if is_read {
                Capability::StorageImageReadWithoutFormat
            } else {
                Capability::StorageImageWriteWithoutFormat
            });
        }
        handle
    }

    /// The coordinate, the depth to compare with, and whether the coordinate ends in a divisor.
    fn coordinates(&mut self, call: &Call, image: Image) -> (Id, Option<Id>, bool) {
        let (Some(Pattern::Role(role)), false) =
            (call.row.parameters().get(1).map(|it| it.pattern), image.shape.is_attachment())
        else {
            return (self.origin(), None, false);
        };
        let (mut coordinate, rank, is_projective) =
            (call.values[1], image.shape.rank(), matches!(role, Role::ProjP | Role::ProjP4 | Role::HalfProjP));
        let size = self.builder.part_count(self.builder.type_of(coordinate)).unwrap_or(1);
        let is_packed = image.shape.is_shadow() && role != Role::Coordinate;
        let depth = call
            .role(Role::Compare)
            .or_else(|| is_packed.then(|| self.builder.extract(coordinate, if is_projective { 2 } else { size - 1 })));
        if is_projective && size > u32::from(rank) + 1 {
            let kept: smallvec::SmallVec<[u8; 4]> = (0..rank).chain([size as u8 - 1]).collect();
            coordinate = self.builder.shuffle(coordinate, &kept);
        }
        (coordinate, depth, is_projective)
    }

    /// The mask and its operands, if any; and whether they give the level of detail.
    fn image_operands(&mut self, call: &Call, image: Image) -> (Words, bool) {
        let mut gradient =
            call.row.position(Role::DP).map(|position| [call.values[position], call.values[position + 1]]);
        let mut needs_lod = call.row.special == Special::Sample && !self.has_derivatives() && gradient.is_none();
        if needs_lod && image.shape.dim() == shadewright_spirv::Dim::Rect {
            // A rectangle has no levels to name, but takes gradients.
            let ty = self.builder.vector(Scalar::F32, 2);
            (gradient, needs_lod) = (Some([self.builder.filled(ty, 0); 2]), false);
        }
        let lod =
            call.role(Role::Lod).or(call.role(Role::Level)).or_else(|| needs_lod.then(|| self.builder.float(0.0)));
        let offset = call.role(Role::Offset).or(call.role(Role::GatherOffset));
        let flags = call
            .targets
            .first()
            .filter(|(position, _)| *position == 0)
            .map_or(Flags::empty(), |(_, image)| image.flags);
        let coherence = self.coherence(flags).map(|scope| self.builder.scope(scope));
        let is_fixed = |value: &Id| self.builder.is_any_constant(*value);
        let (is_write, is_modelled) = (call.row.special == Special::Write, self.has_vulkan_memory_model());
        let is_integer = image.texel.is_integer()
            && self.builder.version() >= Version::V1_4
            && call.row.special != Special::Footprint;
        let present = |is_set: bool| is_set.then_some(0);
        let parts = [
            (ImageOperands::Bias, call.role(Role::Bias).filter(|_| lod.is_none() && gradient.is_none())),
            (ImageOperands::Lod, lod),
            (ImageOperands::Grad, gradient.map(|it| it[0])),
            (ImageOperands::Grad, gradient.map(|it| it[1])),
            (ImageOperands::ConstOffset, offset.filter(is_fixed)),
            (ImageOperands::Offset, offset.filter(|it| !is_fixed(it))),
            (ImageOperands::ConstOffsets, call.role(Role::Offsets).filter(is_fixed)),
            (ImageOperands::Sample, call.role(Role::Sample)),
            (ImageOperands::MinLod, call.role(Role::Clamp).filter(|_| lod.is_none())),
            (if is_write { ImageOperands::MakeTexelAvailable } else { ImageOperands::MakeTexelVisible }, coherence),
            (
                ImageOperands::NonPrivateTexel,
                present(coherence.is_some() || is_modelled && flags.contains(Flags::NON_PRIVATE)),
            ),
            (ImageOperands::VolatileTexel, present(is_modelled && flags.contains(Flags::VOLATILE))),
            (
                if image.texel.is_signed() { ImageOperands::SignExtend } else { ImageOperands::ZeroExtend },
                present(is_integer),
            ),
            (
                ImageOperands::Nontemporal,
                present(flags.contains(Flags::NONTEMPORAL) && self.builder.version() >= Version::V1_6),
            ),
            (ImageOperands::Offsets, call.role(Role::Offsets).filter(|it| !is_fixed(it))),
        ];
        let mut words = Words::from_slice(&[0]);
        for (bit, operand) in parts.into_iter().filter_map(|(bit, operand)| Some((bit, operand?))) {
            self.builder.require_row(bit.row());
            words[0] |= bit.0;
            words.extend(Some(operand).filter(|&id| id != 0));
        }
        words.retain(|word| *word != 0);
        (words, lod.is_some() || gradient.is_some())
    }

    /// Qualcomm's filters, whose textures and samplers must be decorated for them.
    fn image_processing(&mut self, call: &Call) -> Id {
        let is_window = matches!(call.op(), Op::ImageBlockMatchWindowSADQCOM | Op::ImageBlockMatchWindowSSDQCOM);
        let (positions, decoration) = if call.op() == Op::ImageSampleWeightedQCOM {
            (&[2][..], Decoration::WeightTextureQCOM)
        } else {
            (&[0, 2][..], Decoration::BlockMatchTextureQCOM)
        };
        for mut node in positions.iter().map(|&position| call.nodes[position]) {
            while let NodeKind::NonUniform(inner) = self.program.nodes[node].kind {
                node = inner;
            }
            let parts = if let NodeKind::Construct(parts) = self.program.nodes[node].kind {
                &self.program.node_lists[parts]
            } else {
                &[node, node][..]
            };
            for (&part, decoration) in
                parts.iter().zip([decoration, Decoration::BlockMatchSamplerQCOM]).take(1 + usize::from(is_window))
            {
                let root = self.program.root_variable(part).map(|id| &self.program.variables[id]);
                if root.is_some_and(|it| it.qualifiers.storage == crate::qualifiers::Storage::Local) {
                    self.unsupported("image processing on a function's parameter");
                } else if let Some(&pointer) = self.element_pointers.get(&part) {
                    self.builder.decorate(pointer, decoration, &[]);
                } else if let Some(super::Slot::Pointer(variable)) =
                    self.program.root_variable(part).map(|id| self.slot(id))
                {
                    self.builder.decorate(variable, decoration, &[]);
                }
            }
        }
        self.plain(call)
    }
}
