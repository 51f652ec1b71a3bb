//! Image steps: reading, writing and measuring. Each invocation is served on its own.

use shadewright_spirv::Dim;

use super::Batch;
use super::memory::Use;
use super::sampling::{Lookup, Sampling};
use crate::cpu::program::texture::{COORDINATE, COUNT, EXTRA, GRADIENTS, IMAGE, LOD, MIN_LOD, OFFSET, SAMPLER};
use crate::cpu::program::{Step, Texture, TextureOp};
use crate::{Fault, Image, Texel};

/// The largest texel: four doubles.
const MOST_BYTES: usize = 32;

/// The offset of a texel's sample in a level of an image, if it is there.
fn locate(image: &Image, level: u32, position: [i64; 3], sample: u32) -> Option<u64> {
    let size = image.level_size(level).map(i64::from);
    let is_inside =
        level < image.levels && sample < image.samples && (0..3).all(|axis| (0..size[axis]).contains(&position[axis]));
    is_inside.then(|| {
        let texel = ((position[2] * size[1] + position[1]) * size[0] + position[0]) as u64;
        image.level_start(level) + (texel * u64::from(image.samples) + u64::from(sample)) * image.format.size() as u64
    })
}

impl Batch<'_> {
    pub(super) fn texture(&mut self, step: &Step, texture: Texture) {
        for lane in self.lanes.active().collect::<Vec<_>>() {
            let inputs: [u32; COUNT] = std::array::from_fn(|index| self.lanes.get(step.inputs[index], lane));
            let object = self.plan.objects.get(inputs[IMAGE]);
            let results = match object.image {
                Some(image) => self.image_operation(step, lane, texture, &image, &inputs),
                None => {
                    self.report(Fault::OutOfBounds, step, lane, |_| {
                        "uses an image beyond its array of descriptors".into()
                    });
                    [0; 5]
                }
            };
            step.outputs.iter().zip(results).for_each(|(&row, word)| self.lanes.set(row, lane, word));
        }
    }

    fn image_operation(
        &mut self,
        step: &Step,
        lane: usize,
        texture: Texture,
        image: &Image,
        inputs: &[u32; COUNT],
    ) -> [u32; 5] {
        let object = self.plan.objects.get(inputs[IMAGE]);
        let is_integer = image.format.is_integer();
        let to_word = |value: f64| {
            if is_integer && texture.op != TextureOp::Lod { value as i64 as u32 } else { (value as f32).to_bits() }
        };
        let level = object.base_level.saturating_add(inputs[LOD]);
        let texel = match texture.op {
            TextureOp::Size => {
                let [width, height, depth] = image.level_size(level);
                let depth = if texture.dim == Dim::Cube { depth / 6 } else { depth };
                return [width, height, depth, image.levels - object.base_level, image.samples];
            }
            TextureOp::Sample | TextureOp::Gather | TextureOp::Lod => self.sample(step, lane, texture, image, inputs),
            TextureOp::Read | TextureOp::Write | TextureOp::Address => {
                let at =
                    |axis: usize| i64::from(inputs[COORDINATE + axis] as i32) + i64::from(inputs[OFFSET + axis] as i32);
                let position = if texture.dim == Dim::Dim1D { [at(0), 0, at(1)] } else { [at(0), at(1), at(2)] };
                let offset = locate(image, level, position, inputs[EXTRA]);
                if offset.is_none() {
                    let (verb, [width, height, depth]) =
                        (if texture.op == TextureOp::Read { "reads" } else { "writes" }, image.level_size(level));
                    self.report(Fault::OutOfBounds, step, lane, |_| {
                        format!("{verb} {} at {position:?}, but it is {width} x {height} x {depth}", object.name)
                    });
                }
                match (texture.op, offset) {
                    (TextureOp::Address, _) => return [offset.map_or(u32::MAX, |offset| offset as u32); 5],
                    (TextureOp::Read, Some(offset)) => self.read_texel(step, lane, inputs[IMAGE], image, offset),
                    (_, Some(offset)) => {
                        let value = |word: u32| match (is_integer, texture.is_signed) {
                            (true, true) => f64::from(word as i32),
                            (true, false) => f64::from(word),
                            (false, _) => f32::from_bits(word).into(),
                        };
                        self.write_texel(
                            step,
                            lane,
                            (inputs[IMAGE], offset),
                            image,
                            [0, 1, 2, 3].map(|channel| value(inputs[GRADIENTS + channel])),
                        );
                        [0.0; 4]
                    }
                    (_, None) => [0.0; 4],
                }
            }
        };
        let [red, green, blue, alpha] = texel.map(to_word);
        [red, green, blue, alpha, 0]
    }

    fn read_texel(&mut self, step: &Step, lane: usize, object: u32, image: &Image, offset: u64) -> Texel {
        let (size, mut bytes) = (image.format.size(), [0; MOST_BYTES]);
        if let Some(place) = self.touch(step, lane, (object, offset), size, Use::Read) {
            bytes
                .iter_mut()
                .take(size)
                .enumerate()
                .for_each(|(at, byte)| *byte = self.memory.read(place.plus(at), 1) as u8);
        }
        image.format.decode(&bytes)
    }

    fn write_texel(&mut self, step: &Step, lane: usize, at: (u32, u64), image: &Image, texel: Texel) {
        let (size, mut bytes) = (image.format.size(), [0; MOST_BYTES]);
        image.format.encode(texel, &mut bytes);
        if let Some(place) = self.touch(step, lane, at, size, Use::Write) {
            bytes
                .iter()
                .take(size)
                .enumerate()
                .for_each(|(at, &byte)| self.memory.write(place.plus(at), 1, byte.into()));
        }
    }

    fn sample(&mut self, step: &Step, lane: usize, texture: Texture, image: &Image, inputs: &[u32; COUNT]) -> Texel {
        let objects = self.plan.objects;
        let float = |index: usize| f64::from(f32::from_bits(inputs[index]));
        let floats = |first: usize| [0, 1, 2].map(|axis| float(first + axis));
        let lookup = Lookup {
            coordinate: [0, 1, 2, 3].map(|axis| float(COORDINATE + axis)),
            gradients: texture.has_gradients.then(|| [floats(GRADIENTS), floats(GRADIENTS + 3)]),
            lod: float(LOD),
            min_lod: float(MIN_LOD),
            offset: [0, 1, 2].map(|axis| (inputs[OFFSET + axis] as i32).into()),
            reference: texture.has_reference.then(|| float(EXTRA)),
        };
        let fetch = |level, position| {
            locate(image, level, position, 0)
                .map_or([0.0; 4], |offset| self.read_texel(step, lane, inputs[IMAGE], image, offset))
        };
        let mut sampling = Sampling {
            texture,
            image,
            base_level: objects.get(inputs[IMAGE]).base_level,
            sampler: &objects.get(inputs[SAMPLER]).sampler.for_format(image.format),
            lookup,
            fetch,
        };
        match texture.op {
            TextureOp::Gather => sampling.gather(if texture.has_reference { 0 } else { inputs[EXTRA] as usize % 4 }),
            TextureOp::Lod => sampling.query_lod(),
            _ => sampling.sample(),
        }
    }
}
