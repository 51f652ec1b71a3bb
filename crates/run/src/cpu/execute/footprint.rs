//! Which words each thread has used, to tell afterwards whether their timing may have mattered.

use super::memory::Use;

/// For each word of a store, a bit for each [`Use`] that one thread has made of it. Empty if it is not kept.
pub struct Footprint {
    bits: Vec<[u64; 3]>,
}

impl Footprint {
    pub fn new(words: usize) -> Footprint {
        Footprint { bits: vec![[0; 3]; words.div_ceil(64)] }
    }

    #[inline]
    pub fn is_kept(&self) -> bool {
        !self.bits.is_empty()
    }

    #[inline]
    pub fn note(&mut self, word: usize, usage: Use) {
        if let Some(bits) = self.bits.get_mut(word / 64) {
            bits[usage as usize] |= 1 << (word % 64);
        }
    }

    /// Adds another thread's. False if the order of the two threads may have mattered.
    pub fn absorb(&mut self, other: &Footprint) -> bool {
        let clash = |[read, write, atomic]: [u64; 3], [_, other_write, other_atomic]: [u64; 3]| {
            (read | write | atomic) & other_write | (read | write) & other_atomic
        };
        self.bits.iter_mut().zip(&other.bits).all(|(mine, &theirs)| {
            let is_clear = clash(*mine, theirs) | clash(theirs, *mine) == 0;
            mine.iter_mut().zip(theirs).for_each(|(mine, theirs)| *mine |= theirs);
            is_clear
        })
    }
}
