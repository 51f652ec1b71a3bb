//! Reading and writing one texel.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::Batch;
use super::memory::Use;
use crate::cpu::objects::Object;
use crate::cpu::program::Step;
use crate::format::decode_rgba8;
use crate::{Image, Texel};

/// The largest texel: four doubles.
const MOST_BYTES: usize = 32;
const CACHE_BITS: u32 = 10;

/// An image that some invocations of a step use.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub step: &'a Step,
    pub number: u32,
    pub object: &'a Object,
    pub image: &'a Image,
    /// Whether nothing writes it.
    is_fixed: bool,
    /// If so, and if it is of the most common format, its texels. Those are quicker to decode than to look up.
    rgba8: &'a [AtomicU32],
}

/// Texels of images that nothing writes, by object and offset. Neighbours read the same ones, and decoding is slow.
#[derive(Default)]
pub struct Cache {
    /// Each texel with its key.
    entries: Vec<(u64, Texel)>,
}

impl Cache {
    #[inline(always)]
    fn entry(&mut self, key: u64) -> &mut (u64, Texel) {
        if self.entries.is_empty() {
            self.entries.resize(1 << CACHE_BITS, (0, [0.0; 4]));
        }
        &mut self.entries[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS)) as usize]
    }
}

impl<'a> Batch<'a> {
    pub(super) fn source<'b>(&self, step: &'b Step, number: u32) -> Option<Source<'b>>
    where
        'a: 'b,
    {
        let (object, words) = (self.plan.objects.get(number), self.memory.fixed_words(number));
        let image = object.image.as_ref()?;
        let rgba8 = words.filter(|_| image.format.is_rgba8()).unwrap_or_default();
        Some(Source { step, number, object, image, is_fixed: words.is_some(), rgba8 })
    }

    #[inline(always)]
    pub(super) fn read_texel(&mut self, source: &Source, lane: usize, offset: u64) -> Texel {
        match source.rgba8.get(offset as usize / 4) {
            Some(word) => decode_rgba8(word.load(Relaxed).to_le_bytes()),
            None => self.look_up_texel(source, lane, offset),
        }
    }

    fn look_up_texel(&mut self, source: &Source, lane: usize, offset: u64) -> Texel {
        let (key, format) = (u64::from(source.number) << 32 | offset, &source.image.format);
        if source.is_fixed
            && let &mut (cached, texel) = self.texels.entry(key)
            && cached == key
        {
            return texel;
        }
        let (size, mut bytes) = (format.size(), [0; MOST_BYTES]);
        let Some(place) = self.touch(source.step, lane, (source.number, offset), size, Use::Read) else {
            return format.decode(&bytes);
        };
        if size.is_multiple_of(4) {
            let words = bytes[..size].as_chunks_mut().0.iter_mut().enumerate();
            words.for_each(|(index, word)| *word = self.memory.read(place.plus(4 * index), 4).to_le_bytes());
        } else {
            (0..size).for_each(|index| bytes[index] = self.memory.read(place.plus(index), 1) as u8);
        }
        let texel = format.decode(&bytes);
        if source.is_fixed {
            *self.texels.entry(key) = (key, texel);
        }
        texel
    }

    #[inline(always)]
    pub(super) fn write_texel(&mut self, source: &Source, lane: usize, offset: u64, texel: Texel) {
        let (size, mut bytes) = (source.image.format.size(), [0; MOST_BYTES]);
        source.image.format.encode(texel, &mut bytes);
        let Some(place) = self.touch(source.step, lane, (source.number, offset), size, Use::Write) else { return };
        if size.is_multiple_of(4) {
            let words = bytes[..size].as_chunks().0.iter().enumerate();
            words.for_each(|(index, &word)| self.memory.write(place.plus(4 * index), 4, u32::from_le_bytes(word)));
        } else {
            (0..size).for_each(|index| self.memory.write(place.plus(index), 1, bytes[index].into()));
        }
    }
}
