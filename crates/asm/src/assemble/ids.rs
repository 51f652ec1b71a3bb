//! Gives each `%name` a number, in order of first appearance.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use shadewright_spirv::{Id, IdMap};

use super::lexer::{Lexer, Token, splat};
use crate::number;

pub struct Ids<'a> {
    text: &'a [u8],
    /// A short name is its own key, with its length in the last byte, so finding it compares no strings.
    short: FxHashMap<(u64, u64), Id>,
    long: FxHashMap<&'a [u8], Id>,
    /// Most names are plain numbers, which need no hashing.
    numbered: IdMap<Id>,
    /// The numeric ids of the text, if they keep their values.
    preserved: FxHashSet<Id>,
    last: Id,
    pub bound: Id,
}

/// The value of up to eight decimal digits without a leading zero, all at once.
#[inline]
fn plain_number(head: u64, length: usize) -> Option<u32> {
    if !(1..=8).contains(&length) || head as u8 == b'0' {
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
    number::parse(&token.text()[1..], number::UINT).map(|value| value as Id).filter(|&id| id != Id::MAX)
}

impl<'a> Ids<'a> {
    pub fn new(text: &'a str, expected_count: usize, preserve_numbers: bool) -> Self {
        let mut preserved = FxHashSet::default();
        let mut lexer = Lexer::new(text);
        while preserve_numbers && !lexer.is_done() {
            preserved.extend(preserved_value(lexer.advance()));
        }
        let (short, numbered) = (
            FxHashMap::with_capacity_and_hasher(expected_count / 10, FxBuildHasher),
            IdMap::with_dense_ids(expected_count),
        );
        Ids { text: text.as_bytes(), short, long: FxHashMap::default(), numbered, preserved, last: 0, bound: 1 }
    }

    /// Of a word that starts with `%`. `None` if the name has anything but letters, digits and underscores.
    #[inline(always)]
    pub fn get(&mut self, token: Token) -> Option<Id> {
        if !self.preserved.is_empty()
            && let Some(id) = preserved_value(token)
        {
            self.bound = self.bound.max(id + 1);
            return Some(id);
        }
        let (start, length) = (token.start + 1, token.bytes.len() - 1);
        let window = match self.text[start..].first_chunk() {
            Some(&chunk) => u128::from_le_bytes(chunk),
            None => self.text[start..].iter().rev().fold(0, |window, &byte| window << 8 | u128::from(byte)),
        };
        let Some(number) = plain_number(window as u64, length) else {
            return self.get_named(&self.text[start..start + length], window);
        };
        Some(match self.numbered.get(number) {
            0 => {
                let id = self.fresh();
                self.numbered.set(number, id);
                id
            }
            id => id,
        })
    }

    #[inline(always)]
    fn get_named(&mut self, name: &'a [u8], window: u128) -> Option<Id> {
        let short = (name.len() < 16).then(|| window & !(u128::MAX << (8 * name.len())) | (name.len() as u128) << 120);
        let known = match short {
            Some(key) => self.short.get(&(key as u64, (key >> 64) as u64)),
            None => self.long.get(name),
        };
        known.copied().or_else(|| self.add_named(name, short))
    }

    #[inline(never)]
    fn add_named(&mut self, name: &'a [u8], short: Option<u128>) -> Option<Id> {
        if name.is_empty() || !name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            return None;
        }
        let id = self.fresh();
        match short {
            Some(key) => self.short.insert((key as u64, (key >> 64) as u64), id),
            None => self.long.insert(name, id),
        };
        Some(id)
    }

    #[inline]
    fn fresh(&mut self) -> Id {
        self.last += 1;
        while !self.preserved.is_empty() && self.preserved.contains(&self.last) {
            self.last += 1;
        }
        self.bound = self.bound.max(self.last + 1);
        self.last
    }
}
