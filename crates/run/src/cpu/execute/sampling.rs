//! Texture filtering, by the formulas of Vulkan's "Image Operations" chapter, without anisotropy.

use shadewright_spirv::Dim;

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
    /// Reads the texel at a position in a level.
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

/// `None` is the border.
fn wrap(mode: AddressMode, index: i64, size: i64) -> Option<i64> {
    let mirror = |index: i64| if index >= 0 { index } else { -1 - index };
    Some(match mode {
        AddressMode::Repeat => index.rem_euclid(size),
        AddressMode::MirroredRepeat => size - 1 - mirror(index.rem_euclid(2 * size) - size),
        AddressMode::ClampToEdge => index.clamp(0, size - 1),
        AddressMode::ClampToBorder => return (0..size).contains(&index).then_some(index),
        AddressMode::MirrorClampToEdge => mirror(index).min(size - 1),
    })
}

impl<F: FnMut(u32, [i64; 3]) -> Texel> Sampling<'_, F> {
    /// How many axes are filtered along.
    fn axes(&self) -> usize {
        match self.texture.dim {
            Dim::Dim1D => 1,
            Dim::Dim3D => 3,
            _ => 2,
        }
    }

    fn direction(&self) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.lookup.coordinate[axis])
    }

    /// The point that is `step` away from the coordinate, in texels of a level.
    fn point(&self, level: u32, step: [f64; 3]) -> [f64; 3] {
        let (size, moved) =
            (self.image.level_size(level), [0, 1, 2].map(|axis| self.lookup.coordinate[axis] + step[axis]));
        let point = if self.texture.dim == Dim::Cube { project(moved, face_of(self.direction())) } else { moved };
        [0, 1, 2].map(|axis| if self.sampler.normalized { point[axis] * f64::from(size[axis]) } else { point[axis] })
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
        let origin = self.point(self.base_level, [0.0; 3]);
        let reach = |step| {
            self.point(self.base_level, step)
                .iter()
                .zip(origin)
                .take(self.axes())
                .map(|(to, from)| (to - from).powi(2))
                .sum::<f64>()
        };
        self.lookup.lod + self.lookup.gradients.map_or(0.0, |[x, y]| libm::log2(reach(x).max(reach(y))) / 2.0)
    }

    /// The level of detail after the sampler's clamps, and the level or blend of levels that it comes to.
    fn levels(&self) -> (f64, f64) {
        let lod = self.lod().min(self.sampler.max_lod.into()).max(self.lookup.min_lod.max(self.sampler.min_lod.into()));
        let level = lod.clamp(0.0, (self.image.levels - self.base_level - 1).into());
        (lod, if self.sampler.mipmap == Filter::Nearest { (level + 0.5).ceil() - 1.0 } else { level })
    }

    /// A texel after wrapping and any depth comparison.
    fn texel(&mut self, level: u32, index: [i64; 3]) -> Texel {
        let size = self.image.level_size(level).map(i64::from);
        let position = if self.texture.dim == Dim::Cube {
            // A texel beyond an edge is on the next face.
            let direction =
                unproject([0, 1].map(|axis| (index[axis] as f64 + 0.5) / size[0] as f64), face_of(self.direction()));
            let face = face_of(direction);
            let [s, t, _] =
                project(direction, face).map(|along| ((along * size[0] as f64) as i64).clamp(0, size[0] - 1));
            Some([s, t, self.layer() + face as i64])
        } else {
            let mut position = [0, 0, self.layer()];
            (0..self.axes())
                .try_for_each(|axis| {
                    wrap(self.sampler.address_modes[axis], index[axis], size[axis]).map(|index| position[axis] = index)
                })
                .map(|()| position)
        };
        let texel = match (position, self.sampler.border) {
            (Some(position), _) => (self.fetch)(level, position),
            (None, Border::TransparentBlack) => [0.0; 4],
            (None, Border::OpaqueBlack) => [0.0, 0.0, 0.0, 1.0],
            (None, Border::OpaqueWhite) => [1.0; 4],
        };
        let passes =
            |reference: f64| self.sampler.compare.unwrap_or(Compare::Never).holds(reference, texel[0] as f32 as f64);
        self.lookup.reference.map_or(texel, |reference| [u8::from(passes(reference)).into(), 0.0, 0.0, 1.0])
    }

    /// The first texel of a footprint, and how far into it the point is along each axis.
    fn footprint(&self, level: u32, filter: Filter) -> ([i64; 3], [f64; 3]) {
        let point = self
            .point(level, [0.0; 3])
            .map(|along| (along - if filter == Filter::Linear { 0.5 } else { 0.0 }).clamp(-1e12, 1e12));
        (
            [0, 1, 2].map(|axis| point[axis].floor() as i64 + self.lookup.offset[axis]),
            point.map(|along| along - along.floor()),
        )
    }

    fn filter(&mut self, level: u32, filter: Filter) -> Texel {
        let (first, fractions) = self.footprint(level, filter);
        let (axes, mut sum) = (if filter == Filter::Linear { self.axes() } else { 0 }, [0.0; 4]);
        for corner in 0..1 << axes {
            let weight: f64 = (0..axes)
                .map(|axis| if corner >> axis & 1 == 1 { fractions[axis] } else { 1.0 - fractions[axis] })
                .product();
            let texel = self.texel(level, [0, 1, 2].map(|axis| first[axis] + (corner >> axis & 1)));
            sum.iter_mut().zip(texel).filter(|_| weight != 0.0).for_each(|(sum, value)| *sum += weight * value);
        }
        sum
    }

    pub fn sample(&mut self) -> Texel {
        let (lod, level) = self.levels();
        let filter = if lod <= 0.0 { self.sampler.magnify } else { self.sampler.minify };
        let (finer, blend) = (self.base_level + level as u32, level.fract());
        let fine = self.filter(finer, filter);
        let coarse = if blend > 0.0 { self.filter(finer + 1, filter) } else { return fine };
        [0, 1, 2, 3].map(|channel| fine[channel] * (1.0 - blend) + coarse[channel] * blend)
    }

    pub fn gather(&mut self, component: usize) -> Texel {
        let ([x, y, _], _) = self.footprint(self.base_level, Filter::Linear);
        [[x, y + 1], [x + 1, y + 1], [x + 1, y], [x, y]].map(|[x, y]| self.texel(self.base_level, [x, y, 0])[component])
    }

    pub fn query_lod(&self) -> Texel {
        [self.levels().1, self.lod(), 0.0, 0.0]
    }
}
