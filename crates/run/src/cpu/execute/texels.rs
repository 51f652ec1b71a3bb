//! Where an image's texels are, and reading and writing one.

use super::Batch;
use super::memory::Use;
use crate::cpu::objects::Backing;
use crate::cpu::program::Step;
use crate::{Format, Image, Texel};

/// The largest texel: four doubles.
const MOST_BYTES: usize = 32;
const CACHE_BITS: u32 = 10;

/// One level of an image.
#[derive(Clone, Copy)]
pub struct Level {
    /// Zero if there is no such level.
    pub size: [i64; 3],
    start: u64,
    /// The bytes from one texel to the next.
    stride: u64,
}

impl Level {
    #[inline]
    pub fn of(image: &Image, level: u32) -> Level {
        let size = if level < image.levels { image.level_size(level).map(i64::from) } else { [0; 3] };
        Level { size, start: image.level_start(level), stride: u64::from(image.samples) * image.format.size() as u64 }
    }

    /// The offset of a texel's first sample, if it is there.
    #[inline]
    pub fn locate(&self, position: [i64; 3]) -> Option<u64> {
        let ([x, y, z], [width, height, _]) = (position, self.size);
        let is_inside = (0..3).all(|axis| (0..self.size[axis]).contains(&position[axis]));
        is_inside.then(|| self.start + ((z * height + y) * width + x) as u64 * self.stride)
    }
}

/// Texels of images that nothing writes, by object and offset. Neighbours read the same ones, and decoding is slow.
#[derive(Default)]
pub struct Cache(Vec<(u64, Texel)>);

impl Cache {
    #[inline]
    fn entry(&mut self, key: u64) -> &mut (u64, Texel) {
        if self.0.is_empty() {
            self.0.resize(1 << CACHE_BITS, (0, [0.0; 4]));
        }
        &mut self.0[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS)) as usize]
    }
}

impl Batch<'_> {
    #[inline]
    pub(super) fn read_texel(&mut self, step: &Step, lane: usize, at: (u32, u64), format: &Format) -> Texel {
        let key = u64::from(at.0) << 32 | at.1;
        match *self.texels.entry(key) {
            (cached, texel) if cached == key => texel,
            _ => self.decode_texel(step, lane, at, format, key),
        }
    }

    fn decode_texel(&mut self, step: &Step, lane: usize, at: (u32, u64), format: &Format, key: u64) -> Texel {
        let (size, mut bytes) = (format.size(), [0; MOST_BYTES]);
        let Some(place) = self.touch(step, lane, at, size, Use::Read) else { return format.decode(&bytes) };
        if size.is_multiple_of(4) {
            let words = bytes[..size].as_chunks_mut().0.iter_mut().enumerate();
            words.for_each(|(index, word)| *word = self.memory.read(place.plus(4 * index), 4).to_le_bytes());
        } else {
            (0..size).for_each(|index| bytes[index] = self.memory.read(place.plus(index), 1) as u8);
        }
        let texel = format.decode(&bytes);
        if matches!(self.plan.objects.get(at.0).backing, Backing::Store { store, .. } if !self.plan.writes(store)) {
            *self.texels.entry(key) = (key, texel);
        }
        texel
    }

    pub(super) fn write_texel(&mut self, step: &Step, lane: usize, at: (u32, u64), format: &Format, texel: Texel) {
        let (size, mut bytes) = (format.size(), [0; MOST_BYTES]);
        format.encode(texel, &mut bytes);
        if let Some(place) = self.touch(step, lane, at, size, Use::Write) {
            (0..size).for_each(|index| self.memory.write(place.plus(index), 1, bytes[index].into()));
        }
    }
}
