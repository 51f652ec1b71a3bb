//! Gives each `%name` a number, in order of first appearance.

use hashbrown::HashTable;
use rustc_hash::FxHashSet;
use shadewright_spirv::{Id, IdMap};

use super::lexer::Lexer;
use super::word::Word;
use crate::number;

/// A name, by where it first stands in the text. Being small saves more page faults than a slice would save time.
struct Named {
    start: u32,
    length: u32,
    id: Id,
}

pub struct Ids<'a> {
    text: &'a [u8],
    named: HashTable<Named>,
    /// Many names are plain numbers, which need no hashing.
    numbered: IdMap<Id>,
    /// The numeric ids of the text, if they keep their values.
    preserved: FxHashSet<Id>,
    last: Id,
}

impl<'a> Ids<'a> {
    pub fn new(text: &'a str, preserve_numbers: bool) -> Self {
        let mut preserved = FxHashSet::default();
        let mut lexer = Lexer::new(text);
        while preserve_numbers && !lexer.is_done() {
            preserved.extend(lexer.advance().bytes.strip_prefix(b"%").and_then(preserved_value));
        }
        // The estimates only affect speed.
        let (named, numbered) = (HashTable::with_capacity(text.len() / 160), IdMap::growing_to(text.len() / 16));
        Ids { text: text.as_bytes(), named, numbered, preserved, last: 0 }
    }

    /// One more than the highest id so far.
    pub fn bound(&self) -> Id {
        self.preserved.iter().copied().fold(self.last, Id::max) + 1
    }

    /// Of what follows a `%` in the text. `None` if that has anything but letters, digits and underscores.
    #[inline(always)]
    pub fn get(&mut self, name: Word<'a>) -> Option<Id> {
        if let Some(number) = name.number() {
            let id = self.numbered.get(number);
            return Some(if id != 0 { id } else { self.add_number(number) });
        }
        let hash = name.hash();
        match self.named.find(hash, |known| name.is(known.length as usize, &self.text[known.start as usize..])) {
            Some(known) => Some(known.id),
            None => name.is_name().then(|| self.add_name(name.bytes, hash)),
        }
    }

    #[inline(always)]
    fn add_number(&mut self, number: u32) -> Id {
        let id = if self.preserved.is_empty() { self.fresh() } else { number };
        self.numbered.set(number, id);
        id
    }

    #[inline(never)]
    fn add_name(&mut self, name: &'a [u8], hash: u64) -> Id {
        let preserved = if self.preserved.is_empty() { None } else { preserved_value(name) };
        let id = preserved.unwrap_or_else(|| self.fresh());
        let start = self.text.element_offset(&name[0]).expect("the name is part of the text") as u32;
        let rehash = |known: &Named| Word::of(&self.text[known.start as usize..][..known.length as usize]).hash();
        self.named.insert_unique(hash, Named { start, length: name.len() as u32, id }, rehash);
        id
    }

    #[inline(always)]
    fn fresh(&mut self) -> Id {
        self.last += 1;
        while !self.preserved.is_empty() && self.preserved.contains(&self.last) {
            self.last += 1;
        }
        self.last
    }
}

fn preserved_value(name: &[u8]) -> Option<Id> {
    let [b'0'..=b'9', ..] = name else { return None };
    number::parse(name, number::UINT).map(|value| value as Id).filter(|&id| id != Id::MAX)
}
