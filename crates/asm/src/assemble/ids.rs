//! Gives each `%name` a number, in order of first appearance.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_spirv::{Id, IdMap};

use super::lexer::Lexer;
use crate::number;

pub struct Ids<'a> {
    named: FxHashMap<&'a str, Id>,
    /// Most names are plain numbers, which need no hashing.
    numbered: IdMap<Id>,
    /// The numeric ids of the text, if they keep their values.
    preserved: FxHashSet<Id>,
    last: Id,
    pub bound: Id,
}

/// The value of a decimal number without leading zeros.
#[inline]
fn plain_number(name: &[u8]) -> Option<u32> {
    let [b'1'..=b'9', ..] = name else { return None };
    let digit = |value: u32, byte: &u8| byte.is_ascii_digit().then(|| value * 10 + u32::from(byte - b'0'));
    if name.len() > 9 { None } else { name.iter().try_fold(0, digit) }
}

fn preserved_value(name: &str) -> Option<Id> {
    number::parse(name, number::UINT).map(|value| value as Id).filter(|&id| id != Id::MAX)
}

impl<'a> Ids<'a> {
    pub fn new(text: &'a str, expected_count: usize, preserve_numbers: bool) -> Self {
        let mut preserved = FxHashSet::default();
        let mut lexer = Lexer::new(text);
        while preserve_numbers && !lexer.current.text.is_empty() {
            preserved.extend(lexer.advance().text.strip_prefix('%').and_then(preserved_value));
        }
        let named = FxHashMap::with_capacity_and_hasher(expected_count / 8, Default::default());
        Ids { named, numbered: IdMap::with_dense_ids(expected_count), preserved, last: 0, bound: 1 }
    }

    /// `None` if the name has anything but letters, digits and underscores.
    #[inline]
    pub fn get(&mut self, name: &'a str) -> Option<Id> {
        if !self.preserved.is_empty()
            && name.starts_with(|c: char| c.is_ascii_digit())
            && let Some(id) = preserved_value(name)
        {
            self.bound = self.bound.max(id + 1);
            return Some(id);
        }
        let slot = match plain_number(name.as_bytes()) {
            Some(number) => self.numbered.get_mut(number),
            None => self.named.entry(name).or_default(),
        };
        if *slot == 0 {
            if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
                return None;
            }
            self.last += 1;
            while self.preserved.contains(&self.last) {
                self.last += 1;
            }
            *slot = self.last;
            self.bound = self.bound.max(self.last + 1);
        }
        Some(*slot)
    }
}
