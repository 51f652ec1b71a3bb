//! Gives each `%name` a number, in order of first appearance.

use hashbrown::HashTable;
use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_spirv::{Id, IdMap};

use super::lexer::{Key, Lexer, Token, is_name};
use crate::number;

pub struct Ids<'a> {
    short: HashTable<(Key, Id)>,
    long: FxHashMap<&'a [u8], Id>,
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
            preserved.extend(preserved_value(lexer.advance()));
        }
        let (short, numbered) = (HashTable::with_capacity(expected_count / 6), IdMap::with_dense_ids(expected_count));
        Ids { short, long: FxHashMap::default(), numbered, preserved, last: 0 }
    }

    /// One more than the highest id so far.
    pub fn bound(&self) -> Id {
        self.preserved.iter().copied().fold(self.last, Id::max) + 1
    }

    /// Of a word that starts with `%`. `None` if the name has anything but letters, digits and underscores.
    #[inline(always)]
    pub fn get(&mut self, token: Token<'a>, key: Key) -> Option<Id> {
        if let Some(number) = plain_number(key, token.bytes.len() - 1) {
            let id = self.numbered.get(number);
            return Some(if id != 0 { id } else { self.add_number(number) });
        }
        match self.short.find(key.hash(), |known| known.0 == key) {
            Some(known) => Some(known.1),
            None => self.get_long_or_new(token, key),
        }
    }

    #[inline(always)]
    fn add_number(&mut self, number: u32) -> Id {
        let id = if self.preserved.is_empty() { self.fresh() } else { number };
        self.numbered.set(number, id);
        id
    }

    #[inline(never)]
    fn get_long_or_new(&mut self, token: Token<'a>, key: Key) -> Option<Id> {
        let (name, is_long) = (&token.bytes[1..], key == Key::NONE);
        if is_long && let Some(&id) = self.long.get(name) {
            return Some(id);
        }
        if is_long && !is_name(name) {
            return None;
        }
        let preserved = if self.preserved.is_empty() { None } else { preserved_value(token) };
        let id = preserved.unwrap_or_else(|| self.fresh());
        if is_long {
            self.long.insert(name, id);
        } else {
            self.short.insert_unique(key.hash(), (key, id), |known| known.0.hash());
        }
        Some(id)
    }

    #[inline]
    fn fresh(&mut self) -> Id {
        self.last += 1;
        while !self.preserved.is_empty() && self.preserved.contains(&self.last) {
            self.last += 1;
        }
        self.last
    }
}

/// The value of up to eight decimal digits without a leading zero, all at once.
#[inline(always)]
fn plain_number(key: Key, length: usize) -> Option<u32> {
    let head = u128::from_le_bytes(key.0) as u64;
    let splat = |byte: u8| u64::from_le_bytes([byte; 8]);
    if !matches!(head as u8, b'1'..=b'9') || length > 8 {
        return None;
    }
    let digits = (head ^ splat(b'0')) << (64 - 8 * length);
    if (digits | digits.wrapping_add(splat(0x76))) & splat(0x80) != 0 {
        return None;
    }
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32)
}

fn preserved_value(token: Token) -> Option<Id> {
    let [b'%', b'0'..=b'9', ..] = token.bytes else { return None };
    number::parse(&token.bytes[1..], number::UINT).map(|value| value as Id).filter(|&id| id != Id::MAX)
}
