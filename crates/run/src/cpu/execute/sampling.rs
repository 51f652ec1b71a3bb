//! Texture filtering, by the formulas of Vulkan's "Image Operations" chapter, without anisotropy.
//!
//! Each stage is done for a whole chunk, with the lanes that come to one level and filter taken together.

use std::array::from_fn;

use shadewright_eval::whole_to_i64;
use shadewright_spirv::Dim;

use super::chunk::{LANES, Mask, set_bits, sets};
use super::texture::Request;
use super::{Batch, cube};
use crate::cpu::objects::Level;
use crate::cpu::program::TextureOp;
use crate::cpu::program::texture::{COORDINATE, EXTRA, GRADIENTS, LOD, MIN_LOD, OFFSET};
use crate::{AddressMode, Border, Compare, Filter, Sampler, Texel};

/// One for each lane.
type Each<T> = [T; LANES];

/// The offset of a texel in the border. It stays negative whatever other axes add to it.
const BORDER: i64 = i64::MIN / 4;

/// `None` is the border.
#[inline(always)]
fn wrap(mode: AddressMode, index: i64, size: i64) -> Option<i64> {
    let mirror = |index: i64| if index >= 0 { index } else { -1 - index };
    Some(match mode {
        _ if (0..size).contains(&index) => index,
        AddressMode::Repeat => index.rem_euclid(size),
        AddressMode::MirroredRepeat => size - 1 - mirror(index.rem_euclid(2 * size) - size),
        AddressMode::ClampToEdge => index.clamp(0, size - 1),
        AddressMode::ClampToBorder => return None,
        AddressMode::MirrorClampToEdge => mirror(index).min(size - 1),
    })
}

/// The block of two texels along each axis that a point lies in.
struct Footprint {
    /// Along each axis, the index of the first texel, and how far beyond it the point is.
    first: [Each<i64>; 3],
    fractions: [Each<f64>; 3],
    /// Along each axis, what the two texels add to an offset. Not for a cube.
    distances: [[Each<i64>; 2]; 3],
}

pub struct Sampling<'a> {
    request: &'a Request<'a>,
    sampler: Sampler,
    /// How many axes are filtered along.
    axes: usize,
    is_cube: bool,
    /// Counted from the base level, like all levels here.
    last_level: u32,
}

impl<'a> Sampling<'a> {
    #[inline(always)]
    pub fn new(request: &'a Request, sampler: Sampler) -> Sampling<'a> {
        let axes = match request.texture.dim {
            Dim::Dim1D => 1,
            Dim::Dim3D => 3,
            _ => 2,
        };
        let last_level = request.source.image.levels - request.source.object.base_level - 1;
        Sampling { request, sampler, axes, is_cube: request.texture.dim == Dim::Cube, last_level }
    }

    /// Gives the request's lanes their results. `texels` must be zero.
    #[inline(always)]
    pub fn run(&self, batch: &mut Batch, texels: &mut Each<Texel>) {
        let (request, mask) = (self.request, self.request.mask);
        match request.texture.op {
            TextureOp::Gather => {
                let (level, footprint) = (self.level(0), self.footprint(self.level(0), Filter::Linear));
                for (channel, corner) in [2, 3, 1, 0].into_iter().enumerate() {
                    let offsets = self.offsets(level, &footprint, corner, mask);
                    for lane in set_bits(mask) {
                        let component = if request.texture.has_reference { 0 } else { request.inputs[EXTRA][lane] % 4 };
                        texels[lane][channel] = self.texel(batch, lane, offsets[lane])[component as usize];
                    }
                }
            }
            TextureOp::Lod => set_bits(mask).for_each(|lane| {
                let (_, level, ..) = self.levels(lane);
                texels[lane] = [level, self.lod(lane), 0.0, 0.0];
            }),
            _ => self.sample(batch, texels),
        }
    }

    #[inline(always)]
    fn sample(&self, batch: &mut Batch, texels: &mut Each<Texel>) {
        let (Sampler { magnify, minify, .. }, mask) = (self.sampler, self.request.mask);
        let (mut finer, mut minifies, mut blends) = ([0; LANES], [0; LANES], [0.0; LANES]);
        if self.last_level > 0 || magnify != minify {
            for lane in set_bits(mask) {
                let (lod, level) = self.levels(lane);
                (finer[lane], minifies[lane], blends[lane]) = (level as u32, (lod > 0.0).into(), level - level.floor());
            }
        }
        for (first, set) in sets(mask, [&finer, &minifies]) {
            let filter = if minifies[first] == 0 { magnify } else { minify };
            self.filter(batch, finer[first], filter, set, texels);
            if blends == [0.0; LANES] {
                continue;
            }
            let blending = set_bits(set).filter(|&lane| blends[lane] > 0.0).fold(0, |all, lane| all | 1 << lane);
            if blending != 0 {
                let mut coarse = [[0.0; 4]; LANES];
                self.filter(batch, finer[first] + 1, filter, blending, &mut coarse);
                for lane in set_bits(blending) {
                    let (fine, blend) = (texels[lane], blends[lane]);
                    texels[lane] = from_fn(|channel| fine[channel] * (1.0 - blend) + coarse[lane][channel] * blend);
                }
            }
        }
    }

    /// Adds up the texels around each lane's point.
    #[inline(always)]
    fn filter(&self, batch: &mut Batch, level: u32, filter: Filter, mask: Mask, sums: &mut Each<Texel>) {
        let (level, axes) = (self.level(level), if filter == Filter::Linear { self.axes } else { 0 });
        let footprint = self.footprint(level, filter);
        for corner in 0..1 << axes {
            let (offsets, mut weights) = (self.offsets(level, &footprint, corner, mask), [1.0; LANES]);
            for (axis, fractions) in footprint.fractions[..axes].iter().enumerate() {
                let is_far = corner >> axis & 1 == 1;
                for (weight, &fraction) in weights.iter_mut().zip(fractions) {
                    *weight *= if is_far { fraction } else { 1.0 - fraction };
                }
            }
            for lane in set_bits(mask) {
                if weights[lane] != 0.0 {
                    let texel = self.texel(batch, lane, offsets[lane]);
                    sums[lane] = from_fn(|channel| sums[lane][channel] + weights[lane] * texel[channel]);
                }
            }
        }
    }

    /// A texel, after any depth comparison.
    #[inline(always)]
    fn texel(&self, batch: &mut Batch, lane: usize, offset: i64) -> Texel {
        let request = self.request;
        let texel = match (u64::try_from(offset), self.sampler.border) {
            (Ok(offset), _) => batch.read_texel(&request.source, request.first_lane + lane, offset),
            (_, Border::TransparentBlack) => [0.0; 4],
            (_, Border::OpaqueBlack) => [0.0, 0.0, 0.0, 1.0],
            (_, Border::OpaqueWhite) => [1.0; 4],
        };
        if !request.texture.has_reference {
            return texel;
        }
        let passes =
            self.sampler.compare.unwrap_or(Compare::Never).holds(request.float(EXTRA, lane), texel[0] as f32 as f64);
        [u8::from(passes).into(), 0.0, 0.0, 1.0]
    }

    #[inline(always)]
    fn footprint(&self, level: &Level, filter: Filter) -> Footprint {
        let mut footprint =
            Footprint { first: [[0; LANES]; 3], fractions: [[0.0; LANES]; 3], distances: [[[0; LANES]; 2]; 3] };
        let (back, sides) = if filter == Filter::Linear { (0.5, 2) } else { (0.0, 1) };
        for axis in 0..self.axes {
            let along: Each<f64> = match self.is_cube {
                true => from_fn(|lane| self.on_face(lane, [0.0; 3])[axis]),
                false => from_fn(|lane| self.request.float(COORDINATE + axis, lane)),
            };
            let (scale, first) = (self.scale(level, axis), &mut footprint.first[axis]);
            for lane in 0..LANES {
                let point = (along[lane] * scale - back).clamp(-1e12, 1e12);
                first[lane] = whole_to_i64(point.floor()) + self.request.integer(OFFSET + axis, lane);
                footprint.fractions[axis][lane] = point - point.floor();
            }
            let (mode, size, stride) = (self.sampler.address_modes[axis], level.size[axis], level.strides[axis] as i64);
            for (side, distances) in footprint.distances[axis][..sides].iter_mut().enumerate() {
                for (distance, first) in distances.iter_mut().zip(&*first) {
                    *distance = wrap(mode, first + side as i64, size).map_or(BORDER, |index| index * stride);
                }
            }
        }
        footprint
    }

    /// Where one corner of each footprint is. `corner` has a bit for each axis.
    #[inline(always)]
    fn offsets(&self, level: &Level, footprint: &Footprint, corner: usize, mask: Mask) -> Each<i64> {
        let mut offsets = [level.start as i64; LANES];
        if self.is_cube {
            for lane in set_bits(mask) {
                let index = from_fn(|axis| footprint.first[axis][lane] + (corner >> axis & 1) as i64);
                let [s, t, face] = cube::fold_over(index, cube::face_of(self.direction(lane)), level.size[0]);
                offsets[lane] = level.locate([s, t, self.layer(level, lane) + face]).map_or(BORDER, |it| it as i64);
            }
            return offsets;
        } else if self.request.texture.is_array {
            set_bits(mask).for_each(|lane| offsets[lane] += self.layer(level, lane) * level.strides[2] as i64);
        }
        for (axis, sides) in footprint.distances[..self.axes].iter().enumerate() {
            offsets = from_fn(|lane| offsets[lane] + sides[corner >> axis & 1][lane]);
        }
        offsets
    }

    #[inline(always)]
    fn level(&self, level: u32) -> &Level {
        self.request.source.object.level(self.request.source.object.base_level + level)
    }

    /// What turns a coordinate into texels.
    #[inline(always)]
    fn scale(&self, level: &Level, axis: usize) -> f64 {
        if self.sampler.normalized { level.size[axis] as f64 } else { 1.0 }
    }

    #[inline(always)]
    fn direction(&self, lane: usize) -> [f64; 3] {
        from_fn(|axis| self.request.float(COORDINATE + axis, lane))
    }

    /// The point that is `step` away from the coordinate; for a cube, on the coordinate's face.
    #[inline(always)]
    fn on_face(&self, lane: usize, step: [f64; 3]) -> [f64; 3] {
        let direction = self.direction(lane);
        let moved = from_fn(|axis| direction[axis] + step[axis]);
        if self.is_cube { cube::project(moved, cube::face_of(direction)) } else { moved }
    }

    /// The layer, or the first of a cube's six.
    fn layer(&self, level: &Level, lane: usize) -> i64 {
        if !self.request.texture.is_array || self.axes == 3 {
            return 0;
        }
        let (axis, faces) = if self.is_cube { (3, 6) } else { (self.axes, 1) };
        faces
            * (self.request.float(COORDINATE + axis, lane).round_ties_even() as i64)
                .min(level.size[2] / faces - 1)
                .max(0)
    }

    /// The level of detail, before any clamp.
    #[inline(always)]
    fn lod(&self, lane: usize) -> f64 {
        let (request, base) = (self.request, self.level(0));
        if !request.texture.has_gradients {
            return request.float(LOD, lane);
        }
        let (origin, mut reaches) = (self.on_face(lane, [0.0; 3]), [0.0; 2]);
        for (first, reach) in [GRADIENTS, GRADIENTS + 3].into_iter().zip(&mut reaches) {
            let moved = self.on_face(lane, from_fn(|axis| request.float(first + axis, lane)));
            for axis in 0..self.axes.min(3) {
                *reach += (moved[axis] * self.scale(base, axis) - origin[axis] * self.scale(base, axis)).powi(2);
            }
        }
        request.float(LOD, lane) + libm::log2(f64::max(reaches[0], reaches[1])) / 2.0
    }

    /// The level of detail after the sampler's clamps, and the level or blend of levels that it comes to.
    #[inline(always)]
    fn levels(&self, lane: usize) -> (f64, f64) {
        let least = self.request.float(MIN_LOD, lane).max(self.sampler.min_lod.into());
        let lod = self.lod(lane).min(self.sampler.max_lod.into()).max(least);
        let level = lod.clamp(0.0, self.last_level.into());
        (lod, if self.sampler.mipmap == Filter::Nearest { (level + 0.5).ceil() - 1.0 } else { level })
    }
}
