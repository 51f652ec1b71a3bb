//! Texture filtering, by the formulas of Vulkan's "Image Operations" chapter, without anisotropy.

use std::array::from_fn;

use shadewright_spirv::Dim;

use super::texels::Level;
use crate::cpu::program::Texture;
use crate::{AddressMode, Border, Compare, Filter, Image, Sampler, Texel};

pub struct Lookup {
    pub coordinate: [f64; 4],
    /// Along x and along y. With them, `lod` is a bias.
    pub gradients: Option<[[f64; 3]; 2]>,
    pub lod: f64,
    pub min_lod: f64,
    pub offset: [i64; 3],
    pub reference: Option<f64>,
}

pub struct Sampling<'a, F> {
    pub texture: Texture,
    pub image: &'a Image,
    pub base_level: u32,
    pub sampler: &'a Sampler,
    pub lookup: Lookup,
    /// Reads the texel at an offset.
    pub fetch: F,
}

/// For each face of a cube, the signed axes (counted from one) that its s and t run along.
const FACES: [[i8; 2]; 6] = [[-3, -2], [3, -2], [1, 3], [1, -3], [1, -2], [-1, -2]];

fn face_of(direction: [f64; 3]) -> usize {
    let axis = (0..3).max_by(|&a, &b| direction[a].abs().total_cmp(&direction[b].abs())).unwrap_or(0);
    2 * axis + usize::from(direction[axis] < 0.0)
}

/// Where `direction` meets the plane of a face, from 0 to 1 across it.
fn project(direction: [f64; 3], face: usize) -> [f64; 3] {
    let [s, t] = FACES[face].map(|axis| direction[axis.unsigned_abs() as usize - 1] * f64::from(axis.signum()));
    [s, t, 0.0].map(|across| 0.5 * across / direction[face / 2].abs() + 0.5)
}

fn unproject([s, t]: [f64; 2], face: usize) -> [f64; 3] {
    let mut direction = [if face.is_multiple_of(2) { 1.0 } else { -1.0 }; 3];
    FACES[face].iter().zip([s, t]).for_each(|(axis, along)| {
        direction[axis.unsigned_abs() as usize - 1] = (2.0 * along - 1.0) * f64::from(axis.signum())
    });
    direction
}

/// Unlike `f64::floor`, it is a few instructions on every processor.
#[inline]
fn floor(value: f64) -> i64 {
    let whole = value as i64;
    whole - i64::from(whole as f64 > value)
}

/// `None` is the border.
#[inline]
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

impl<F: FnMut(u64) -> Texel> Sampling<'_, F> {
    /// How many axes are filtered along.
    fn axes(&self) -> usize {
        match self.texture.dim {
            Dim::Dim1D => 1,
            Dim::Dim3D => 3,
            _ => 2,
        }
    }

    fn direction(&self) -> [f64; 3] {
        from_fn(|axis| self.lookup.coordinate[axis])
    }

    /// The point that is `step` away from the coordinate, in texels of a level.
    fn point(&self, level: u32, step: [f64; 3]) -> [f64; 3] {
        let (size, moved) = (self.image.level_size(level), from_fn(|axis| self.lookup.coordinate[axis] + step[axis]));
        let point = if self.texture.dim == Dim::Cube { project(moved, face_of(self.direction())) } else { moved };
        from_fn(|axis| if self.sampler.normalized { point[axis] * f64::from(size[axis]) } else { point[axis] })
    }

    fn layer(&self) -> i64 {
        let (is_cube, layers) = (self.texture.dim == Dim::Cube, i64::from(self.image.size[2]));
        let given = if self.texture.is_array {
            self.lookup.coordinate[self.axes() + usize::from(is_cube)].round_ties_even() as i64
        } else {
            0
        };
        if is_cube { 6 * given.clamp(0, layers / 6 - 1) } else { given.clamp(0, layers - 1) }
    }

    /// The level of detail, before any clamp.
    fn lod(&self) -> f64 {
        let Some([x, y]) = self.lookup.gradients else { return self.lookup.lod };
        let origin = self.point(self.base_level, [0.0; 3]);
        let reach = |step| {
            self.point(self.base_level, step)
                .iter()
                .zip(origin)
                .take(self.axes())
                .map(|(to, from)| (to - from).powi(2))
                .sum::<f64>()
        };
        self.lookup.lod + libm::log2(reach(x).max(reach(y))) / 2.0
    }

    /// The level of detail after the sampler's clamps, and the level or blend of levels that it comes to.
    fn levels(&self) -> (f64, f64) {
        let lod = self.lod().min(self.sampler.max_lod.into()).max(self.lookup.min_lod.max(self.sampler.min_lod.into()));
        let level = lod.clamp(0.0, (self.image.levels - self.base_level - 1).into());
        (lod, if self.sampler.mipmap == Filter::Nearest { (-1 - floor(-0.5 - level)) as f64 } else { level })
    }

    /// A texel beyond an edge of a cube is on the next face.
    fn on_cube(&self, side: i64, index: [i64; 3]) -> [i64; 3] {
        let direction = unproject(from_fn(|axis| (index[axis] as f64 + 0.5) / side as f64), face_of(self.direction()));
        let face = face_of(direction);
        let [s, t, _] = project(direction, face).map(|along| ((along * side as f64) as i64).clamp(0, side - 1));
        [s, t, self.layer() + face as i64]
    }

    /// `None` is the border.
    #[inline]
    fn position(&self, level: &Level, index: [i64; 3]) -> Option<[i64; 3]> {
        let wrapped = |axis: usize| wrap(self.sampler.address_modes[axis], index[axis], level.size[axis]);
        Some(match self.texture.dim {
            Dim::Cube => self.on_cube(level.size[0], index),
            Dim::Dim1D => [wrapped(0)?, 0, self.layer()],
            Dim::Dim3D => [wrapped(0)?, wrapped(1)?, wrapped(2)?],
            _ => [wrapped(0)?, wrapped(1)?, self.layer()],
        })
    }

    /// A texel after wrapping and any depth comparison.
    #[inline(always)]
    fn texel(&mut self, level: &Level, index: [i64; 3]) -> Texel {
        let texel = match (self.position(level, index), self.sampler.border) {
            (Some(position), _) => level.locate(position).map_or([0.0; 4], &mut self.fetch),
            (None, Border::TransparentBlack) => [0.0; 4],
            (None, Border::OpaqueBlack) => [0.0, 0.0, 0.0, 1.0],
            (None, Border::OpaqueWhite) => [1.0; 4],
        };
        let passes =
            |reference: f64| self.sampler.compare.unwrap_or(Compare::Never).holds(reference, texel[0] as f32 as f64);
        self.lookup.reference.map_or(texel, |reference| [u8::from(passes(reference)).into(), 0.0, 0.0, 1.0])
    }

    /// The first texel of a footprint, and how far into it the point is along each axis.
    #[inline]
    fn footprint(&self, level: u32, filter: Filter) -> ([i64; 3], [f64; 3]) {
        let (centre, back) = (self.point(level, [0.0; 3]), if filter == Filter::Linear { 0.5 } else { 0.0 });
        let point: [f64; 3] = from_fn(|axis| (centre[axis] - back).clamp(-1e12, 1e12));
        let first: [i64; 3] = from_fn(|axis| floor(point[axis]));
        (from_fn(|axis| first[axis] + self.lookup.offset[axis]), from_fn(|axis| point[axis] - first[axis] as f64))
    }

    fn filter(&mut self, level: u32, filter: Filter) -> Texel {
        let ((first, fractions), level) = (self.footprint(level, filter), Level::of(self.image, level));
        let (axes, mut sum) = (if filter == Filter::Linear { self.axes() } else { 0 }, [0.0; 4]);
        for corner in 0..1 << axes {
            let share = |axis: usize| if corner >> axis & 1 == 1 { fractions[axis] } else { 1.0 - fractions[axis] };
            let weight: f64 = (0..axes).map(share).product();
            if weight != 0.0 {
                let texel = self.texel(&level, from_fn(|axis| first[axis] + (corner >> axis & 1)));
                sum = from_fn(|channel| sum[channel] + weight * texel[channel]);
            }
        }
        sum
    }

    pub fn sample(&mut self) -> Texel {
        let (lod, level) = self.levels();
        let filter = if lod <= 0.0 { self.sampler.magnify } else { self.sampler.minify };
        let (finer, blend) = (self.base_level + level as u32, level - floor(level) as f64);
        let fine = self.filter(finer, filter);
        let coarse = if blend > 0.0 { self.filter(finer + 1, filter) } else { return fine };
        [0, 1, 2, 3].map(|channel| fine[channel] * (1.0 - blend) + coarse[channel] * blend)
    }

    pub fn gather(&mut self, component: usize) -> Texel {
        let ([x, y, _], _) = self.footprint(self.base_level, Filter::Linear);
        let level = Level::of(self.image, self.base_level);
        [[x, y + 1], [x + 1, y + 1], [x + 1, y], [x, y]].map(|[x, y]| self.texel(&level, [x, y, 0])[component])
    }

    pub fn query_lod(&self) -> Texel {
        [self.levels().1, self.lod(), 0.0, 0.0]
    }
}
