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
    start: u32,
    end: u32,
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

    #[inline]
    pub fn intern(&mut self, text: &str) -> Name {
        self.get(text).unwrap_or_else(|| self.insert(text))
    }

    #[inline]
    pub fn get(&self, text: &str) -> Option<Name> {
        let found = self.table.find(hash(text.as_bytes()), |entry| entry.bytes(&self.text) == text.as_bytes());
        found.map(|entry| entry.name)
    }

    fn insert(&mut self, text: &str) -> Name {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        let entry = Entry { start, end: self.text.len() as u32, name: Name::at(self.ends.len()) };
        self.ends.push(entry.end);
        self.table.insert_unique(hash(text.as_bytes()), entry, |entry| hash(entry.bytes(&self.text)));
        entry.name
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }
}

impl Entry {
    #[inline]
    fn bytes<'a>(&self, text: &'a str) -> &'a [u8] {
        &text.as_bytes()[self.start as usize..self.end as usize]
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

#[inline]
fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(bytes);
    hasher.finish()
}
