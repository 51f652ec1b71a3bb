//! Gives each `%name` a number, in order of first appearance.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashSet};
use shadewright_spirv::{Id, IdMap};

use super::lexer::{Lexer, Token, splat};
use crate::number;

/// A name's first eight bytes, where it is in the text, and its id.
#[derive(Clone, Copy)]
struct Named {
    head: u64,
    start: u32,
    length: u32,
    id: Id,
}

pub struct Ids<'a> {
    text: &'a [u8],
    named: HashTable<Named>,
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

#[inline]
fn hash(text: &[u8], name: &Named) -> u64 {
    let tail = text[..(name.start + name.length) as usize].last_chunk().filter(|_| name.length > 8);
    let middle =
        if name.length > 16 { FxBuildHasher.hash_one(&text[name.start as usize..][..name.length as usize]) } else { 0 };
    FxBuildHasher.hash_one((name.head, tail.map_or(0, |&tail| u64::from_le_bytes(tail)) ^ middle))
}

impl<'a> Ids<'a> {
    pub fn new(text: &'a str, expected_count: usize, preserve_numbers: bool) -> Self {
        let mut preserved = FxHashSet::default();
        let mut lexer = Lexer::new(text);
        while preserve_numbers && !lexer.is_done() {
            preserved.extend(preserved_value(lexer.advance()));
        }
        let (named, numbered) = (HashTable::with_capacity(expected_count / 10), IdMap::with_dense_ids(expected_count));
        Ids { text: text.as_bytes(), named, numbered, preserved, last: 0, bound: 1 }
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
        let head = match self.text[start..].first_chunk() {
            Some(&chunk) => u64::from_le_bytes(chunk),
            None => self.text[start..].iter().rev().fold(0, |head, &byte| head << 8 | u64::from(byte)),
        };
        let Some(number) = plain_number(head, length) else {
            let head = head & u64::MAX.unbounded_shr(64 - 8 * length.min(8) as u32);
            return self.get_named(Named { head, start: start as u32, length: length as u32, id: 0 });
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

    fn get_named(&mut self, name: Named) -> Option<Id> {
        let text = self.text;
        let bytes = |it: &Named| &text[it.start as usize..][..it.length as usize];
        let is_same = |it: &Named| {
            it.head == name.head && it.length == name.length && (name.length <= 8 || bytes(it) == bytes(&name))
        };
        if let Some(known) = self.named.find(hash(text, &name), is_same) {
            return Some(known.id);
        }
        if name.length == 0 || !bytes(&name).iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            return None;
        }
        let id = self.fresh();
        self.named.insert_unique(hash(text, &name), Named { id, ..name }, |it| hash(text, it));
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
