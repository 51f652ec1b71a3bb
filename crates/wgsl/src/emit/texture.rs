//! Texture functions (section 17.7).

use shadewright_builder::Words;
use shadewright_eval::Scalar;
use shadewright_spirv::{Capability, Decoration, GlslStd450, ImageOperands};

use super::*;
use crate::builtins::formula::{Machine, clamp};
use crate::builtins::{Builtin, Overload, Role};
use crate::types::{Dimension, TexelFormat, Texture};

/// The evaluated arguments of one call.
struct Operands {
    texture: Texture,
    image: Id,
    sampler: Id,
    by_role: [Option<Id>; Role::Other as usize],
}

impl Operands {
    fn get(&self, role: Role) -> Option<Id> {
        self.by_role[role as usize]
    }

    fn has_levels(&self) -> bool {
        !self.texture.kind.is_storage() && !self.texture.kind.is_multisampled()
    }

    /// How many components a size has, the layer count included.
    fn extents(&self) -> u32 {
        self.texture.kind.dimension().extents() + u32::from(self.texture.kind.is_arrayed())
    }
}

/// Appends the mask and the operands that are given, which must be in the order of their bits.
fn push_image_operands(words: &mut Words, mut mask: ImageOperands, given: &[(ImageOperands, Option<Id>)]) {
    let present = || given.iter().filter_map(|&(bit, value)| Some((bit, value?)));
    present().for_each(|(bit, _)| mask |= bit);
    if mask != ImageOperands::NONE {
        words.push(mask.0);
        words.extend(present().map(|(_, value)| value));
    }
}

impl Emitter<'_> {
    #[inline(never)]
    pub(super) fn texture_call(&mut self, overload: &Overload, arguments: &[ExprId], result: Type) -> Id {
        let texture = self.module.texture(arguments).expect("checked");
        let mut it = Operands { texture, image: 0, sampler: 0, by_role: Default::default() };
        for (role, argument) in self.module.roles(overload, arguments) {
            let value = self.value(argument);
            match role {
                Role::Other if it.image == 0 => it.image = value,
                Role::Other => it.sampler = value,
                _ => it.by_role[role as usize] = Some(value),
            }
        }
        match overload.builtin {
            Builtin::TextureDimensions => {
                let level = self.level(&it);
                let size = self.size_at(&it, level);
                if texture.kind.is_arrayed() { self.b.shuffle(size, &[0, 1]) } else { size }
            }
            Builtin::TextureNumLayers => {
                let size = self.size_at(&it, None);
                self.b.extract(size, 2)
            }
            Builtin::TextureNumLevels => self.query(Op::ImageQueryLevels, Type::U32, &[it.image]),
            Builtin::TextureNumSamples => self.query(Op::ImageQuerySamples, Type::U32, &[it.image]),
            Builtin::TextureLoad => self.texture_load(&it, result),
            Builtin::TextureStore => {
                self.texture_store(&it);
                0
            }
            builtin => self.sample(builtin, &it, result),
        }
    }

    fn query(&mut self, op: Op, ty: Type, operands: &[Id]) -> Id {
        self.b.require(Capability::ImageQuery);
        self.op(op, ty, operands)
    }

    fn size_at(&mut self, it: &Operands, level: Option<Id>) -> Id {
        let ty = Type::U32.vector(it.extents());
        if !it.has_levels() {
            return self.query(Op::ImageQuerySize, ty, &[it.image]);
        }
        let level = level.unwrap_or_else(|| self.b.uint(0));
        self.query(Op::ImageQuerySizeLod, ty, &[it.image, level])
    }

    /// The greatest of `u32`s below `limit` that is at most `value`.
    fn below(&mut self, value: Id, limit: Id, ty: Type) -> Id {
        let one = self.filled(ty, 1);
        let last = self.op(Op::ISub, ty, &[limit, one]);
        self.apply(GlslStd450::UMin, ty, &[value, last])
    }

    /// A level or a sample index, clamped to what a query says there is.
    fn clamped(&mut self, value: Option<Id>, query: Op, image: Id) -> Option<Id> {
        let value = value?;
        if !self.options.robustness || self.b.constant_bits(value) == Some(0) {
            return Some(value);
        }
        let count = self.query(query, Type::U32, &[image]);
        Some(self.below(value, count, Type::U32))
    }

    fn level(&mut self, it: &Operands) -> Option<Id> {
        self.clamped(it.get(Role::Level), Op::ImageQueryLevels, it.image)
    }

    /// The coordinates, with the array index as one more.
    fn coordinates(&mut self, it: &Operands) -> Id {
        let coordinates = it.get(Role::Coords).expect("every access has coordinates");
        let Some(layer) = it.get(Role::ArrayIndex) else { return coordinates };
        let scalar = self.b.component_type(coordinates);
        let (ty, layer) =
            (self.b.vector(scalar, it.texture.kind.dimension().coordinates() + 1), self.b.convert(layer, scalar));
        self.b.composite(ty, &[coordinates, layer])
    }

    fn texel_coordinates(&mut self, it: &Operands, level: Option<Id>) -> Id {
        let coordinates = self.coordinates(it);
        if !self.options.robustness {
            return coordinates;
        }
        let size = self.size_at(it, level);
        self.below(coordinates, size, Type::U32.vector(it.extents()))
    }

    /// What every access to a storage texture says of itself.
    fn texel_access(&mut self, texture: Texture, without_format: Capability) -> ImageOperands {
        if texture.format == Some(TexelFormat::Bgra8Unorm) {
            self.b.require(without_format);
        }
        let is_shared = texture.access == Access::ReadWrite && self.uses_vulkan_memory_model();
        if is_shared { ImageOperands::NonPrivateTexel } else { ImageOperands::NONE }
    }

    fn texture_load(&mut self, it: &Operands, result: Type) -> Id {
        let level = self.level(it).or_else(|| it.has_levels().then(|| self.b.uint(0)));
        let sample = self.clamped(it.get(Role::SampleIndex), Op::ImageQuerySamples, it.image);
        let mut words = Words::from_slice(&[it.image, self.texel_coordinates(it, level)]);
        let mask = self.texel_access(it.texture, Capability::StorageImageReadWithoutFormat);
        push_image_operands(&mut words, mask, &[(ImageOperands::Lod, level), (ImageOperands::Sample, sample)]);
        self.texel(if it.texture.kind.is_storage() { Op::ImageRead } else { Op::ImageFetch }, &words, result)
    }

    /// An instruction that gives four channels, of which a depth texture uses the first.
    fn texel(&mut self, op: Op, words: &[u32], result: Type) -> Id {
        let texel = self.op(op, result.vector(4), words);
        if result.is_scalar() { self.b.extract(texel, 0) } else { texel }
    }

    fn texture_store(&mut self, it: &Operands) {
        // Vulkan drops a write outside an image, but promises nothing of a texel buffer.
        let is_buffer = it.texture.kind.dimension() == Dimension::Buffer;
        let coordinates = if is_buffer { self.texel_coordinates(it, None) } else { self.coordinates(it) };
        let mut words = Words::from_slice(&[it.image, coordinates, it.get(Role::Value).expect("a store has a value")]);
        let mask = self.texel_access(it.texture, Capability::StorageImageWriteWithoutFormat);
        push_image_operands(&mut words, mask, &[]);
        self.unless_discarded(|emitter| emitter.b.effect(Op::ImageWrite, &words));
    }

    fn sample(&mut self, builtin: Builtin, it: &Operands, result: Type) -> Id {
        let mut coordinates = self.coordinates(it);
        let mut level = it.get(Role::Level).map(|level| self.b.convert(level, Scalar::F32));
        if matches!(builtin, Builtin::TextureSampleCompareLevel | Builtin::TextureSampleBaseClampToEdge) {
            level = Some(self.b.float(0.0));
        }
        if builtin == Builtin::TextureSampleBaseClampToEdge {
            coordinates = self.away_from_edges(it, coordinates);
        }
        let bias = it.get(Role::Bias).map(|bias| clamp(self, Type::F32, bias, -16.0, 15.99));
        let ty = self.b.ty(Op::TypeSampledImage, &[self.b.type_of(it.image)]);
        let sampled = self.b.op(Op::SampledImage, ty, &[it.image, it.sampler]);
        if self.b.is_non_uniform(it.image) || self.b.is_non_uniform(it.sampler) {
            self.b.mark(sampled, Decoration::NonUniform);
        }
        let mut words = Words::from_slice(&[sampled, coordinates]);
        words.extend(it.get(Role::DepthRef));
        if builtin == Builtin::TextureGather {
            words.push(it.get(Role::Component).unwrap_or_else(|| self.b.uint(0)));
        }
        let optional = [
            (ImageOperands::Bias, bias),
            (ImageOperands::Lod, level),
            (ImageOperands::Grad, it.get(Role::Ddx)),
            (ImageOperands::Grad, it.get(Role::Ddy)),
            (ImageOperands::ConstOffset, it.get(Role::Offset)),
        ];
        push_image_operands(&mut words, ImageOperands::NONE, &optional);
        match builtin {
            Builtin::TextureGather => self.op(Op::ImageGather, result, &words),
            Builtin::TextureGatherCompare => self.op(Op::ImageDrefGather, result, &words),
            Builtin::TextureSampleCompare => self.op(Op::ImageSampleDrefImplicitLod, result, &words),
            Builtin::TextureSampleCompareLevel => self.op(Op::ImageSampleDrefExplicitLod, result, &words),
            Builtin::TextureSample | Builtin::TextureSampleBias => {
                self.texel(Op::ImageSampleImplicitLod, &words, result)
            }
            _ => self.texel(Op::ImageSampleExplicitLod, &words, result),
        }
    }

    /// Clamps coordinates to half a texel inside the edges.
    fn away_from_edges(&mut self, it: &Operands, coordinates: Id) -> Id {
        let (ty, size) = (Type::F32.vector(2), self.size_at(it, None));
        let ratio = [self.number(ty, 0.5), self.b.convert(size, Scalar::F32)];
        let (low, one) = (self.op(Op::FDiv, ty, &ratio), self.number(ty, 1.0));
        let high = self.op(Op::FSub, ty, &[one, low]);
        self.apply(GlslStd450::FClamp, ty, &[coordinates, low, high])
    }
}
