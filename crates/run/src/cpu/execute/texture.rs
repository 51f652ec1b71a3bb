//! Image steps: reading, writing and measuring. The lanes of a chunk that have one image and sampler are served together.

use std::array::from_fn;

use shadewright_spirv::Dim;

use super::Batch;
use super::chunk::{Chunk, LANES, Mask, set_bits, sets, vectorised};
use super::sampling::Sampling;
use super::texels::Source;
use crate::cpu::program::texture::{COORDINATE, COUNT, EXTRA, GRADIENTS, IMAGE, LOD, OFFSET, SAMPLER};
use crate::cpu::program::{Step, Texture, TextureOp};
use crate::{Fault, Texel};

/// What some lanes of a chunk ask of one image.
pub struct Request<'a> {
    pub texture: Texture,
    pub source: Source<'a>,
    pub inputs: &'a [Chunk; COUNT],
    /// The chunk's first lane in the batch.
    pub first_lane: usize,
    pub mask: Mask,
}

impl Request<'_> {
    #[inline(always)]
    pub fn float(&self, input: usize, lane: usize) -> f64 {
        f32::from_bits(self.inputs[input][lane]).into()
    }

    #[inline(always)]
    pub fn integer(&self, input: usize, lane: usize) -> i64 {
        (self.inputs[input][lane] as i32).into()
    }

    /// The level that a whole number names.
    #[inline(always)]
    fn level(&self, lane: usize) -> u32 {
        self.source.object.base_level.saturating_add(self.inputs[LOD][lane])
    }

    fn sizes(&self, lane: usize) -> [u32; 5] {
        let Source { image, object, .. } = self.source;
        let [width, height, depth] = image.level_size(self.level(lane));
        let depth = if self.texture.dim == Dim::Cube { depth / 6 } else { depth };
        [width, height, depth, image.levels - object.base_level, image.samples]
    }

    /// The texel that a lane writes.
    #[inline(always)]
    fn written(&self, lane: usize) -> Texel {
        match (self.source.image.format.is_integer(), self.texture.is_signed) {
            (true, true) => from_fn(|channel| self.integer(GRADIENTS + channel, lane) as f64),
            (true, false) => from_fn(|channel| self.inputs[GRADIENTS + channel][lane].into()),
            (false, _) => from_fn(|channel| self.float(GRADIENTS + channel, lane)),
        }
    }
}

impl Batch<'_> {
    pub(super) fn texture(&mut self, step: &Step, texture: Texture) {
        let mut inputs = [[0; LANES]; COUNT];
        for chunk in 0..self.plan.chunks {
            let Some(active) = Some(self.lanes.masks()[chunk]).filter(|&mask| mask != 0) else { continue };
            inputs.iter_mut().zip(&step.inputs).for_each(|(input, &row)| *input = self.lanes.row(row)[chunk].get());
            let (mut outputs, first_lane) = ([[0; LANES]; 5], chunk * LANES);
            for (first, mask) in sets(active, [&inputs[IMAGE], &inputs[SAMPLER]]) {
                let Some(source) = self.source(step, inputs[IMAGE][first]) else {
                    let message = |_: &Self| "uses an image beyond its array of descriptors".into();
                    self.report(Fault::OutOfBounds, step, first_lane + first, message);
                    continue;
                };
                let request = Request { texture, source, inputs: &inputs, first_lane, mask };
                vectorised(
                    #[inline(always)]
                    || self.serve(&request, inputs[SAMPLER][first], &mut outputs),
                );
            }
            step.outputs.iter().zip(&outputs).for_each(|(&row, &output)| self.lanes.row(row)[chunk].set(output));
        }
    }

    #[inline(always)]
    fn serve(&mut self, request: &Request, sampler: u32, outputs: &mut [Chunk; 5]) {
        let Request { texture, ref source, first_lane, mask, .. } = *request;
        let mut texels = [[0.0; 4]; LANES];
        match texture.op {
            TextureOp::Size => {
                for lane in set_bits(mask) {
                    outputs.iter_mut().zip(request.sizes(lane)).for_each(|(output, size)| output[lane] = size);
                }
                return;
            }
            TextureOp::Address => {
                for lane in set_bits(mask) {
                    outputs[0][lane] = self.locate(request, lane).map_or(u32::MAX, |offset| offset as u32);
                }
                return;
            }
            TextureOp::Write => {
                for lane in set_bits(mask) {
                    let Some(offset) = self.locate(request, lane) else { continue };
                    self.write_texel(source, first_lane + lane, offset, request.written(lane));
                }
                return;
            }
            TextureOp::Read => {
                for lane in set_bits(mask) {
                    let Some(offset) = self.locate(request, lane) else { continue };
                    texels[lane] = self.read_texel(source, first_lane + lane, offset);
                }
            }
            TextureOp::Sample | TextureOp::Gather | TextureOp::Lod => {
                let sampler = self.plan.objects.get(sampler).sampler.for_format(source.image.format);
                Sampling::new(request, sampler).run(self, &mut texels);
            }
        }
        let is_integer = source.image.format.is_integer() && texture.op != TextureOp::Lod;
        for lane in set_bits(mask) {
            for (output, &value) in outputs.iter_mut().zip(&texels[lane]) {
                output[lane] = if is_integer { value as i64 as u32 } else { (value as f32).to_bits() };
            }
        }
    }

    /// The offset of the sample that a lane names by whole numbers. If there is none, that is reported.
    #[inline(always)]
    fn locate(&mut self, request: &Request, lane: usize) -> Option<u64> {
        let Source { step, object, image, .. } = request.source;
        let at = |axis: usize| request.integer(COORDINATE + axis, lane) + request.integer(OFFSET + axis, lane);
        let position = if request.texture.dim == Dim::Dim1D { [at(0), 0, at(1)] } else { [at(0), at(1), at(2)] };
        let (level, sample) = (request.level(lane), request.inputs[EXTRA][lane]);
        let texel = object.level(level).locate(position).filter(|_| sample < image.samples);
        if texel.is_none() {
            self.report(Fault::OutOfBounds, step, request.first_lane + lane, move |_| {
                let verb = if request.texture.op == TextureOp::Read { "reads" } else { "writes" };
                let [width, height, depth] = image.level_size(level);
                format!("{verb} {} at {position:?}, but it is {width} x {height} x {depth}", object.name)
            });
        }
        Some(texel? + u64::from(sample) * image.format.size() as u64)
    }
}
