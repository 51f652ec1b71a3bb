//! Gives each `%name` a number, in order of first appearance.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_spirv::{Id, IdMap};

use super::key::{Key, Recent};
use super::lexer::{Lexer, is_name};
use crate::number;

pub struct Ids<'a> {
    recent: Recent<Id>,
    named: FxHashMap<&'a [u8], Id>,
    /// Many names are plain numbers, which need no hashing.
    numbered: IdMap<Id>,
    /// The numeric ids of the text, if they keep their values.
    preserved: FxHashSet<Id>,
    last: Id,
}

impl<'a> Ids<'a> {
    pub fn new(text: &'a str, expected_count: usize, preserve_numbers: bool) -> Self {
        let mut preserved = FxHashSet::default();
        let mut lexer = Lexer::new(text);
        while preserve_numbers && !lexer.is_done() {
            preserved.extend(lexer.advance().bytes.strip_prefix(b"%").and_then(preserved_value));
        }
        let named = FxHashMap::with_capacity_and_hasher(expected_count / 7, Default::default());
        Ids { recent: Recent::new(0), named, numbered: IdMap::with_dense_ids(expected_count), preserved, last: 0 }
    }

    /// One more than the highest id so far.
    pub fn bound(&self) -> Id {
        self.preserved.iter().copied().fold(self.last, Id::max) + 1
    }

    /// Of what follows a `%`. `None` if that has anything but letters, digits and underscores.
    #[inline(always)]
    pub fn get(&mut self, name: &'a [u8], key: Key) -> Option<Id> {
        if let Some(number) = key.number(name.len()) {
            let id = self.numbered.get(number);
            return Some(if id != 0 { id } else { self.add_number(number) });
        }
        self.recent.get(key).copied().or_else(|| self.get_named(name, key))
    }

    #[inline(always)]
    fn add_number(&mut self, number: u32) -> Id {
        let id = if self.preserved.is_empty() { fresh(&mut self.last, &self.preserved) } else { number };
        self.numbered.set(number, id);
        id
    }

    #[inline(never)]
    fn get_named(&mut self, name: &'a [u8], key: Key) -> Option<Id> {
        let id = match self.named.entry(name) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(_) if !is_name(name) => return None,
            Entry::Vacant(new) => {
                let preserved = if self.preserved.is_empty() { None } else { preserved_value(name) };
                *new.insert(preserved.unwrap_or_else(|| fresh(&mut self.last, &self.preserved)))
            }
        };
        self.recent.set(key, id);
        Some(id)
    }
}

#[inline(always)]
fn fresh(last: &mut Id, preserved: &FxHashSet<Id>) -> Id {
    *last += 1;
    while !preserved.is_empty() && preserved.contains(last) {
        *last += 1;
    }
    *last
}

fn preserved_value(name: &[u8]) -> Option<Id> {
    let [b'0'..=b'9', ..] = name else { return None };
    number::parse(name, number::UINT).map(|value| value as Id).filter(|&id| id != Id::MAX)
}
