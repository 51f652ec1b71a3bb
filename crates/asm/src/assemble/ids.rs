//! Gives each `%name` a number, in order of first appearance.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_spirv::{Id, IdMap};

use super::lexer::Lexer;
use crate::{IS_NAME_BYTE, number};

pub struct Ids<'a> {
    named: FxHashMap<&'a [u8], Id>,
    /// Most names are plain numbers, which need no hashing. 0 for one that has not appeared.
    numbered: IdMap<Id>,
    /// The numeric ids of the text, if they keep their values.
    preserved: FxHashSet<Id>,
    /// The id that was given out last, preserved ones aside.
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
        let named = FxHashMap::with_capacity_and_hasher(text.len() / 160, Default::default());
        Ids { named, numbered: IdMap::growing_to(text.len() / 16), preserved, last: 0 }
    }

    /// One more than the highest id so far.
    pub fn bound(&self) -> Id {
        self.preserved.iter().copied().fold(self.last, Id::max) + 1
    }

    /// The id for what follows a `%`. `None` if that has anything but letters, digits and underscores.
    #[inline(always)]
    pub fn get(&mut self, name: &'a [u8]) -> Option<Id> {
        let Some(number) = number::plain_decimal(name) else {
            return self.named.get(name).copied().or_else(|| self.add_name(name));
        };
        let mut id = self.numbered.get(number);
        if id == 0 {
            id = self.fresh(name);
            self.numbered.set(number, id);
        }
        Some(id)
    }

    #[inline(never)]
    fn add_name(&mut self, name: &'a [u8]) -> Option<Id> {
        if name.is_empty() || !name.iter().all(|&byte| IS_NAME_BYTE[usize::from(byte)]) {
            return None;
        }
        let id = self.fresh(name);
        self.named.insert(name, id);
        Some(id)
    }

    /// The id for a name that is new: its own value if that is preserved, or else the lowest that is free.
    #[inline]
    fn fresh(&mut self, name: &[u8]) -> Id {
        if !self.preserved.is_empty()
            && let Some(id) = preserved_value(name)
        {
            return id;
        }
        self.last += 1;
        while self.preserved.contains(&self.last) {
            self.last += 1;
        }
        self.last
    }
}

fn preserved_value(name: &[u8]) -> Option<Id> {
    let [b'0'..=b'9', ..] = name else { return None };
    number::parse(name, number::UINT).map(|value| value as Id).filter(|&id| id != Id::MAX)
}
