//! Image steps: reading, writing and measuring. Each invocation is served on its own.

use std::array::from_fn;

use shadewright_spirv::Dim;

use super::Batch;
use super::lanes::{Chunk, LANES, set_bits};
use super::sampling::{Lookup, Sampling};
use super::texels::Level;
use crate::cpu::program::texture::{COORDINATE, COUNT, EXTRA, GRADIENTS, IMAGE, LOD, MIN_LOD, OFFSET, SAMPLER};
use crate::cpu::program::{Step, Texture, TextureOp};
use crate::{Fault, Image, Texel};

impl Batch<'_> {
    pub(super) fn texture(&mut self, step: &Step, texture: Texture) {
        for chunk in 0..self.plan.chunks {
            let Some(mask) = Some(self.lanes.masks()[chunk]).filter(|&mask| mask != 0) else { continue };
            let rows: [Chunk; COUNT] = from_fn(|index| self.lanes.row(step.inputs[index])[chunk].get());
            for place in set_bits(mask) {
                let (lane, inputs) = (chunk * LANES + place, from_fn(|index| rows[index][place]));
                let results = self.image_operation(step, lane, texture, &inputs);
                step.outputs.iter().zip(results).for_each(|(&row, word)| self.lanes.set(row, lane, word));
            }
        }
    }

    fn image_operation(&mut self, step: &Step, lane: usize, texture: Texture, inputs: &[u32; COUNT]) -> [u32; 5] {
        let object = self.plan.objects.get(inputs[IMAGE]);
        let Some(image) = &object.image else {
            self.report(Fault::OutOfBounds, step, lane, |_| "uses an image beyond its array of descriptors".into());
            return [0; 5];
        };
        let (level, is_integer) = (object.base_level.saturating_add(inputs[LOD]), image.format.is_integer());
        let mut locate = || Some((inputs[IMAGE], self.locate(step, lane, texture, image, level, inputs)?));
        let texel = match texture.op {
            TextureOp::Size => {
                let [width, height, depth] = image.level_size(level);
                let depth = if texture.dim == Dim::Cube { depth / 6 } else { depth };
                return [width, height, depth, image.levels - object.base_level, image.samples];
            }
            TextureOp::Address => return [locate().map_or(u32::MAX, |at| at.1 as u32); 5],
            TextureOp::Read => locate().map_or([0.0; 4], |at| self.read_texel(step, lane, at, &image.format)),
            TextureOp::Write => {
                let value = |channel: usize| match (inputs[GRADIENTS + channel], is_integer) {
                    (word, true) if texture.is_signed => f64::from(word as i32),
                    (word, true) => f64::from(word),
                    (word, false) => f32::from_bits(word).into(),
                };
                if let Some(at) = locate() {
                    self.write_texel(step, lane, at, &image.format, from_fn(value));
                }
                return [0; 5];
            }
            TextureOp::Sample | TextureOp::Gather | TextureOp::Lod => self.sample(step, lane, texture, image, inputs),
        };
        let word = |value: f64| {
            if is_integer && texture.op != TextureOp::Lod { value as i64 as u32 } else { (value as f32).to_bits() }
        };
        [word(texel[0]), word(texel[1]), word(texel[2]), word(texel[3]), 0]
    }

    /// The offset of the sample that a step names by whole numbers. If there is none, that is reported.
    fn locate(
        &mut self,
        step: &Step,
        lane: usize,
        texture: Texture,
        image: &Image,
        level: u32,
        inputs: &[u32; COUNT],
    ) -> Option<u64> {
        let at = |axis: usize| i64::from(inputs[COORDINATE + axis] as i32) + i64::from(inputs[OFFSET + axis] as i32);
        let position = if texture.dim == Dim::Dim1D { [at(0), 0, at(1)] } else { [at(0), at(1), at(2)] };
        let texel = Level::of(image, level).locate(position).filter(|_| inputs[EXTRA] < image.samples);
        if texel.is_none() {
            self.report(Fault::OutOfBounds, step, lane, |this| {
                let verb = if texture.op == TextureOp::Read { "reads" } else { "writes" };
                let (name, [width, height, depth]) =
                    (&this.plan.objects.get(inputs[IMAGE]).name, image.level_size(level));
                format!("{verb} {name} at {position:?}, but it is {width} x {height} x {depth}")
            });
        }
        Some(texel? + u64::from(inputs[EXTRA]) * image.format.size() as u64)
    }

    fn sample(&mut self, step: &Step, lane: usize, texture: Texture, image: &Image, inputs: &[u32; COUNT]) -> Texel {
        let objects = self.plan.objects;
        let float = |index: usize| f64::from(f32::from_bits(inputs[index]));
        let floats = |first: usize| from_fn(|axis| float(first + axis));
        let lookup = Lookup {
            coordinate: from_fn(|axis| float(COORDINATE + axis)),
            gradients: texture.has_gradients.then(|| [floats(GRADIENTS), floats(GRADIENTS + 3)]),
            lod: float(LOD),
            min_lod: float(MIN_LOD),
            offset: from_fn(|axis| (inputs[OFFSET + axis] as i32).into()),
            reference: texture.has_reference.then(|| float(EXTRA)),
        };
        let fetch = |offset| self.read_texel(step, lane, (inputs[IMAGE], offset), &image.format);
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
