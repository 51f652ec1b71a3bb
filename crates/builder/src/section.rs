//! Runs of instructions.

use hashbrown::HashTable;
use shadewright_spirv::{Op, pack_string};

/// Appends an instruction whose operands are `head`, then `tail`.
#[inline(always)]
pub(crate) fn push<const N: usize>(words: &mut Vec<u32>, op: Op, head: [u32; N], tail: &[u32]) {
    let mut short = [op.word(1 + N + tail.len()); 8];
    short[1..=N].copy_from_slice(&head);
    // The usual lengths get code of their own, with one check for room and no call to `memcpy`.
    match *tail {
        [a] => {
            short[N + 1] = a;
            words.extend_from_slice(&short[..N + 2]);
        }
        [a, b] => {
            (short[N + 1], short[N + 2]) = (a, b);
            words.extend_from_slice(&short[..N + 3]);
        }
        [] => words.extend_from_slice(&short[..=N]),
        _ => {
            words.extend_from_slice(&short[..=N]);
            words.extend_from_slice(tail);
        }
    }
}

/// Appends an instruction with a string among its operands, and returns its length.
pub(crate) fn push_with_text(words: &mut Vec<u32>, op: Op, head: &[u32], text: &str, tail: &[u32]) -> usize {
    let start = words.len();
    words.push(0);
    words.extend_from_slice(head);
    pack_string(text, words);
    words.extend_from_slice(tail);
    words[start] = op.word(words.len() - start);
    words.len() - start
}

/// A section in which an instruction can be found by its operands.
pub(crate) struct Interned {
    /// Starts with an `OpNop`, which stands for "no instruction" and is not written.
    pub words: Vec<u32>,
    table: HashTable<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    at: u32,
    hash: u32,
    /// What tells instructions with the same operands apart, such as an array's stride.
    salt: u64,
}

/// An instruction's identity. Its result id, which lies between `head` and `tail`, is not part of it.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    pub op: Op,
    pub head: Option<u32>,
    pub tail: &'a [u32],
    salt: u64,
    hash: u32,
}

impl<'a> Key<'a> {
    #[inline(always)]
    pub fn new(op: Op, head: Option<u32>, tail: &'a [u32], salt: u64) -> Self {
        let mix = |hash: u64, word: u32| (hash.rotate_left(26) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let start = mix(salt ^ u64::from(op.0), head.unwrap_or(0));
        Self { op, head, tail, salt, hash: (tail.iter().fold(start, |hash, &word| mix(hash, word)) >> 32) as u32 }
    }
}

/// The table takes its bucket from the low bits and its tag from the high ones.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Interned {
    pub fn with_capacity(instructions: usize) -> Self {
        let mut words = Vec::with_capacity(16 * instructions);
        words.push(Op::Nop.word(1));
        Self { words, table: HashTable::with_capacity(instructions) }
    }

    pub fn contents(&self) -> &[u32] {
        &self.words[1..]
    }

    #[inline]
    pub fn operands_at(&self, at: u32) -> &[u32] {
        &self.words[at as usize + 1..at as usize + (self.words[at as usize] >> 16) as usize]
    }

    /// The result id of the instruction with this key.
    #[inline(always)]
    pub fn find(&self, key: Key) -> Option<u32> {
        let result_at = 1 + usize::from(key.head.is_some());
        let first = key.op.word(result_at + 1 + key.tail.len());
        let hash = key.hash;
        let found = self.table.find(
            widen(hash),
            #[inline(always)]
            |entry| {
                let words = &self.words[entry.at as usize..];
                (entry.hash, entry.salt, words[0]) == (hash, key.salt, first)
                    && key.head.is_none_or(|head| words[1] == head)
                    && words[result_at + 1..].iter().zip(key.tail).all(|(a, b)| a == b)
            },
        );
        found.map(|entry| self.words[entry.at as usize + result_at])
    }

    /// Appends an instruction that cannot be found again, and returns where it starts.
    #[inline(always)]
    pub fn append(&mut self, key: Key, result: u32) -> u32 {
        let at = self.words.len() as u32;
        match key.head {
            Some(head) => push(&mut self.words, key.op, [head, result], key.tail),
            None => push(&mut self.words, key.op, [result], key.tail),
        }
        at
    }

    #[inline(always)]
    pub fn insert(&mut self, key: Key, result: u32) -> u32 {
        let entry = Entry { at: self.append(key, result), hash: key.hash, salt: key.salt };
        self.table.insert_unique(widen(entry.hash), entry, |entry| widen(entry.hash));
        entry.at
    }

    /// Appends an instruction that has no result, unless it is there already. Returns whether it was new.
    pub fn add(&mut self, op: Op, target: u32, rest: &[u32]) -> bool {
        let key = Key::new(op, None, rest, u64::from(target) << 16);
        let is_new = self.find(key).is_none();
        if is_new {
            self.insert(key, target);
        }
        is_new
    }
}
