//! Interned names: equal text gives an equal, dense id, so what is known of a name lives in arrays.

use std::hash::Hasher;
use std::ops::Index;

use rustc_hash::FxHasher;

use crate::{Idx, define_id};

define_id! {
    /// Names are numbered in the order in which they were first interned.
    pub struct Name;
}

/// A short name's bytes, padded with 0xFF, which UTF-8 never has; or 0xFF and then a long name's hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Key(u128);

/// The longest name that is its own key.
const SHORT: usize = 16;

/// What follows a name of each length in its key.
const PADDING: [u128; SHORT + 1] = {
    let (mut padding, mut length) = ([0; _], 0);
    while length < SHORT {
        padding[length] = u128::MAX << (8 * length);
        length += 1;
    }
    padding
};

impl Key {
    #[inline]
    fn of(text: &[u8]) -> Self {
        let length = text.len();
        // Two loads that may overlap, so that no length needs a loop.
        let bytes = if length > SHORT {
            let mut hasher = FxHasher::default();
            hasher.write(text);
            return Self(u128::from(hasher.finish()) << 8 | 0xFF);
        } else if let (Some(&first), Some(&last)) = (text.first_chunk(), text.last_chunk()) {
            u128::from(u64::from_le_bytes(first)) | u128::from(u64::from_le_bytes(last)) << (8 * (length - 8))
        } else if let (Some(&first), Some(&last)) = (text.first_chunk(), text.last_chunk()) {
            (u64::from(u32::from_le_bytes(first)) | u64::from(u32::from_le_bytes(last)) << (8 * (length - 4))).into()
        } else {
            text.iter().rfold(0, |bytes, &byte| bytes << 8 | u32::from(byte)).into()
        };
        Self(bytes | PADDING[length])
    }

    #[inline(always)]
    fn hash(self) -> usize {
        let product = u128::from(self.0 as u64 ^ 0x243F_6A88_85A3_08D3)
            * u128::from((self.0 >> 64) as u64 ^ 0x9E37_79B9_7F4A_7C15);
        (product as u64 ^ (product >> 64) as u64) as usize
    }
}

/// Gives each distinct text a [`Name`]. Index it with a name for the text.
///
/// A name of up to 16 bytes is its own key, so looking one up compares two numbers and reads no text.
#[derive(Clone, Debug)]
pub struct Interner {
    text: String,
    ends: Vec<u32>,
    keys: Vec<Key>,
    /// Open addressing: a power of two long, and at most a third full, so that most names are in their first slot.
    slots: Vec<Option<Name>>,
}

impl Default for Interner {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl Interner {
    /// An interner with room for about this many names.
    pub fn with_capacity(names: usize) -> Self {
        let (text, slots) = (String::with_capacity(12 * names), vec![None; (3 * names).next_power_of_two()]);
        Self { text, ends: Vec::with_capacity(names), keys: Vec::with_capacity(names), slots }
    }

    /// The name for `text`, which is new if the text is.
    #[inline(always)]
    pub fn intern(&mut self, text: &str) -> Name {
        let key = Key::of(text.as_bytes());
        self.find(key, |name| text.len() <= SHORT || &self[name] == text).unwrap_or_else(|| self.insert(key, text))
    }

    /// The name for `text`, if it has been interned.
    pub fn get(&self, text: &str) -> Option<Name> {
        self.find(Key::of(text.as_bytes()), |name| &self[name] == text)
    }

    /// The name that the first `length` bytes of `window` spell, if it fits in the window and is known.
    #[inline(always)]
    pub fn get_prefix(&self, window: &[u8; 16], length: usize) -> Option<Name> {
        self.find(Key(u128::from_le_bytes(*window) | PADDING.get(length)?), |_| true)
    }

    #[inline(always)]
    fn find(&self, key: Key, is_same: impl Fn(Name) -> bool) -> Option<Name> {
        let mut slot = key.hash();
        loop {
            let name = self.slots[slot & (self.slots.len() - 1)]?;
            if self.keys[name.index()] == key && is_same(name) {
                return Some(name);
            }
            slot = slot.wrapping_add(1);
        }
    }

    #[inline]
    fn insert(&mut self, key: Key, text: &str) -> Name {
        let name = Name::at(self.ends.len());
        self.text.push_str(text);
        self.ends.push(self.text.len() as u32);
        self.keys.push(key);
        if 3 * self.keys.len() > self.slots.len() {
            self.grow();
        } else {
            self.place(name);
        }
        name
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![None; 4 * self.slots.len()];
        (0..self.keys.len()).for_each(|index| self.place(Name::at(index)));
    }

    #[inline]
    fn place(&mut self, name: Name) {
        let mask = self.slots.len() - 1;
        let mut slot = self.keys[name.index()].hash() & mask;
        while self.slots[slot].is_some() {
            slot = (slot + 1) & mask;
        }
        self.slots[slot] = Some(name);
    }

    /// The number of names, which is also the index that the next one will get.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether nothing has been interned.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }
}

impl Index<Name> for Interner {
    type Output = str;

    #[inline]
    fn index(&self, name: Name) -> &str {
        let start = name.index().checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[name.index()] as usize]
    }
}
