//! Interned names: equal text gives an equal, dense id, so what is known of a name lives in arrays.

use std::hash::Hasher;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use crate::{Idx, define_id};

define_id! {
    /// Names are numbered in the order in which they were first interned.
    pub struct Name;
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// See [`key`].
    key: u64,
    length: u32,
    name: Name,
}

#[derive(Clone, Debug, Default)]
pub struct Interner {
    text: String,
    ends: Vec<u32>,
    table: HashTable<Entry>,
}

impl Interner {
    pub fn with_capacity(names: usize) -> Self {
        let text = String::with_capacity(12 * names);
        Self { text, ends: Vec::with_capacity(names), table: HashTable::with_capacity(names) }
    }

    #[inline(always)]
    pub fn intern(&mut self, text: &str) -> Name {
        self.get(text).unwrap_or_else(|| self.insert(text))
    }

    #[inline(always)]
    pub fn get(&self, text: &str) -> Option<Name> {
        let (key, length) = (key(text.as_bytes()), text.len() as u32);
        let is_same = |entry: &Entry| {
            entry.key == key && entry.length == length && (text.len() <= 8 || self.spells(entry.name, text))
        };
        self.table.find(hash(key), is_same).map(|entry| entry.name)
    }

    #[inline(never)]
    fn spells(&self, name: Name, text: &str) -> bool {
        &self[name] == text
    }

    #[inline(never)]
    fn insert(&mut self, text: &str) -> Name {
        let entry = Entry { key: key(text.as_bytes()), length: text.len() as u32, name: Name::at(self.ends.len()) };
        self.text.push_str(text);
        self.ends.push(self.text.len() as u32);
        self.table.insert_unique(hash(entry.key), entry, |entry| hash(entry.key));
        entry.name
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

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

/// Up to eight bytes are their own key, given their length, so most names are found without comparing text.
#[inline(always)]
fn key(bytes: &[u8]) -> u64 {
    match (bytes.first_chunk(), bytes.last_chunk()) {
        _ if bytes.len() > 8 => {
            let mut hasher = FxHasher::default();
            hasher.write(bytes);
            hasher.finish()
        }
        (Some(&first), Some(&last)) => u64::from(u32::from_le_bytes(first)) << 32 | u64::from(u32::from_le_bytes(last)),
        _ if bytes.is_empty() => 0,
        _ => u32::from_le_bytes([bytes[0], bytes[bytes.len() / 2], bytes[bytes.len() - 1], 0]).into(),
    }
}

#[inline(always)]
fn hash(key: u64) -> u64 {
    let product = u128::from(key) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}
