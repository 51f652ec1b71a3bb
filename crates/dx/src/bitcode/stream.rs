//! LLVM's bitstream: nested blocks of records, each a code and a list of numbers.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use shadewright_source::limits::dx as limits;

use super::codes::block::BLOCKINFO;
use crate::{Error, Result};

const MAGIC: &[u8; 4] = b"BC\xC0\xDE";
/// The record of `BLOCKINFO` that says which kind of block the abbreviations after it are for.
const SET_BLOCK_ID: u64 = 1;

/// The abbreviations that every block has. Those that it defines come after them.
const END_BLOCK: usize = 0;
const ENTER_SUBBLOCK: usize = 1;
const DEFINE_ABBREV: usize = 2;
const UNABBREV_RECORD: usize = 3;
const FIRST_DEFINED: usize = 4;

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
    /// Its elements have the encoding that follows.
    Array,
    Char6,
    Blob,
}

type Abbreviation = Rc<[Encoding]>;

struct StoredRecord {
    /// The code, then the operands.
    numbers: Range<u32>,
    offset: u32,
}

#[derive(Default)]
struct StoredBlock {
    id: u64,
    records: Vec<StoredRecord>,
    blocks: Vec<StoredBlock>,
}

pub(super) struct Stream {
    numbers: Vec<u64>,
    root: StoredBlock,
}

#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    numbers: &'a [u64],
    stored: &'a StoredBlock,
}

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub code: u64,
    pub operands: &'a [u64],
    offset: u32,
}

#[cold]
fn fault(offset: usize, message: impl std::fmt::Display) -> Error {
    Error::new(format!("bitcode offset {offset}: {message}"))
}

impl<'a> Block<'a> {
    pub fn records(self) -> impl Iterator<Item = Record<'a>> {
        self.stored.records.iter().map(move |record| {
            let numbers = &self.numbers[record.numbers.start as usize..record.numbers.end as usize];
            Record { code: numbers[0], operands: &numbers[1..], offset: record.offset }
        })
    }

    /// The blocks of one kind that are directly inside this one.
    pub fn blocks(self, id: u64) -> impl Iterator<Item = Block<'a>> {
        self.stored.blocks.iter().filter(move |block| block.id == id).map(move |stored| Block { stored, ..self })
    }

    /// The records of all of [`Self::blocks`].
    pub fn records_in(self, id: u64) -> impl Iterator<Item = Record<'a>> {
        self.blocks(id).flat_map(Block::records)
    }
}

impl<'a> Record<'a> {
    #[cold]
    pub fn fault(self, message: impl std::fmt::Display) -> Error {
        fault(self.offset as usize, message)
    }

    /// The first `N` operands, and the rest.
    pub fn split<const N: usize>(self) -> Result<([u64; N], &'a [u64])> {
        let split = self.operands.split_first_chunk().map(|(first, rest)| (*first, rest));
        split.ok_or_else(|| self.too_short())
    }

    #[cold]
    pub fn too_short(self) -> Error {
        self.fault(format!("a record with code {} has too few operands", self.code))
    }

    /// An operand that older writers leave out; 0 if it is not there.
    pub fn optional(self, index: usize) -> u64 {
        self.operands.get(index).copied().unwrap_or(0)
    }

    /// One of a list of words, by its number.
    pub fn choose(self, words: &'static str, index: u64, what: &str) -> Result<&'static str> {
        words.split(' ').nth(index as usize).ok_or_else(|| self.fault(format!("{index} is not {what}")))
    }
}

impl Stream {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        if !bytes.starts_with(MAGIC) {
            return Err(fault(0, "this is neither LLVM bitcode nor a DirectX container"));
        }
        let numbers = Vec::with_capacity(bytes.len().min(1 << 20));
        let mut decoder =
            Decoder { bytes, position: 32, end: 8 * bytes.len(), numbers, inherited: FxHashMap::default() };
        let mut root = StoredBlock::default();
        // A part may be padded with zeros.
        while bytes[decoder.position / 8..].iter().any(|&byte| byte != 0) {
            if decoder.fixed(2)? as usize != ENTER_SUBBLOCK {
                return Err(decoder.fault("expected a block"));
            }
            root.blocks.push(decoder.block(1)?);
        }
        Ok(Self { numbers: decoder.numbers, root })
    }

    pub fn root(&self) -> Block<'_> {
        Block { numbers: &self.numbers, stored: &self.root }
    }
}

struct Decoder<'a> {
    bytes: &'a [u8],
    /// In bits, like `end`, which is that of the current block.
    position: usize,
    end: usize,
    numbers: Vec<u64>,
    /// The abbreviations that every block of a kind starts with.
    inherited: FxHashMap<u64, Rc<Vec<Abbreviation>>>,
}

impl Decoder<'_> {
    #[cold]
    fn fault(&self, message: &str) -> Error {
        fault(self.position / 8, message)
    }

    /// At most 32 bits.
    #[inline]
    fn fixed(&mut self, width: u32) -> Result<u64> {
        if width as usize > self.end - self.position {
            return Err(self.fault("the bitcode ends in the middle of a block"));
        }
        let rest = &self.bytes[self.position / 8..];
        let window =
            rest.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0)));
        let value = u64::from_le_bytes(window) >> (self.position % 8) & ((1 << width) - 1);
        self.position += width as usize;
        Ok(value)
    }

    /// Chunks of `width` bits, of which the highest says that more follow.
    #[inline]
    fn variable(&mut self, width: u32) -> Result<u64> {
        let (more, mut value) = (1 << (width - 1), 0);
        for shift in (0..64).step_by(width as usize - 1) {
            let chunk = self.fixed(width)?;
            value |= (chunk & (more - 1)) << shift;
            if chunk & more == 0 {
                return Ok(value);
            }
        }
        Err(self.fault("a number has more than 64 bits"))
    }

    fn align(&mut self) -> Result<()> {
        self.fixed((self.position.next_multiple_of(32) - self.position) as u32).map(drop)
    }

    /// The length of a list, which cannot be more than the bits that are left.
    fn length(&mut self, width: u32) -> Result<usize> {
        let length = self.variable(width)?;
        if length <= (self.end - self.position) as u64 {
            Ok(length as usize)
        } else {
            Err(self.fault("a list is longer than its block"))
        }
    }

    fn block(&mut self, depth: usize) -> Result<StoredBlock> {
        limits::BITCODE_DEPTH.check(depth)?;
        let (id, width) = (self.variable(8)?, self.variable(4)?);
        self.align()?;
        let bits = 32 * self.fixed(32)?;
        if !(2..=32).contains(&width) {
            return Err(self.fault("a block's codes have an impossible width"));
        }
        if bits > (self.end - self.position) as u64 {
            return Err(self.fault(&format!("a block of {} bytes is cut short, at {}", bits / 8, self.end / 8)));
        }
        let enclosing_end = std::mem::replace(&mut self.end, self.position + bits as usize);
        let (inherited, mut own) = (self.inherited.get(&id).cloned().unwrap_or_default(), Vec::new());
        let (mut block, mut described) = (StoredBlock { id, ..StoredBlock::default() }, None);
        loop {
            let (offset, start) = ((self.position / 8) as u32, self.numbers.len());
            let code = self.fixed(width as u32)? as usize;
            match code {
                END_BLOCK => break,
                ENTER_SUBBLOCK => block.blocks.push(self.block(depth + 1)?),
                DEFINE_ABBREV => match (self.abbreviation()?, described) {
                    (abbreviation, Some(id)) => Rc::make_mut(self.inherited.entry(id).or_default()).push(abbreviation),
                    (abbreviation, None) => own.push(abbreviation),
                },
                UNABBREV_RECORD => self.plain_record()?,
                _ => {
                    let index = code - FIRST_DEFINED;
                    let found = inherited.get(index).or_else(|| own.get(index - inherited.len()));
                    let abbreviation = found.ok_or_else(|| self.fault("a record uses an unknown abbreviation"))?;
                    self.abbreviated_record(abbreviation)?;
                }
            }
            match self.numbers[start..] {
                _ if code < UNABBREV_RECORD => {}
                [SET_BLOCK_ID, target] if id == BLOCKINFO => described = Some(target),
                _ => block.records.push(StoredRecord { numbers: start as u32..self.numbers.len() as u32, offset }),
            }
        }
        (self.position, self.end) = (self.end, enclosing_end);
        Ok(block)
    }

    fn abbreviation(&mut self) -> Result<Abbreviation> {
        let count = self.length(5)?;
        let encodings = (0..count).map(|_| self.encoding()).collect::<Result<Abbreviation>>()?;
        let is_scalar = |encoding: &Encoding| !matches!(encoding, Encoding::Array | Encoding::Blob);
        let scalars = match &encodings[..] {
            [scalars @ .., Encoding::Array, element] if is_scalar(element) => scalars,
            [scalars @ .., Encoding::Blob] | scalars => scalars,
        };
        if !scalars.is_empty() && scalars.iter().all(is_scalar) {
            Ok(encodings)
        } else {
            Err(self.fault("an abbreviation is malformed"))
        }
    }

    fn encoding(&mut self) -> Result<Encoding> {
        if self.fixed(1)? == 1 {
            return self.variable(8).map(Encoding::Literal);
        }
        let kind = self.fixed(3)?;
        match (kind, if kind <= 2 { self.variable(5)? } else { 0 }) {
            (1 | 2, 0) => Ok(Encoding::Literal(0)),
            (1, width @ 1..=32) => Ok(Encoding::Fixed(width as u32)),
            (2, width @ 2..=32) => Ok(Encoding::Variable(width as u32)),
            (3, _) => Ok(Encoding::Array),
            (4, _) => Ok(Encoding::Char6),
            (5, _) => Ok(Encoding::Blob),
            _ => Err(self.fault("an abbreviation has an unknown encoding")),
        }
    }

    #[inline]
    fn scalar(&mut self, encoding: Encoding) -> Result<()> {
        let number = match encoding {
            Encoding::Literal(number) => number,
            Encoding::Fixed(width) => self.fixed(width)?,
            Encoding::Variable(width) => self.variable(width)?,
            _ => CHAR6[self.fixed(6)? as usize].into(),
        };
        self.numbers.push(number);
        Ok(())
    }

    fn scalars(&mut self, count: usize, encoding: Encoding) -> Result<()> {
        limits::BITCODE_OPERANDS.check(self.numbers.len() + count)?;
        (0..count).try_for_each(|_| self.scalar(encoding))
    }

    fn plain_record(&mut self) -> Result<()> {
        self.scalar(Encoding::Variable(6))?;
        let count = self.length(6)?;
        self.scalars(count, Encoding::Variable(6))
    }

    fn abbreviated_record(&mut self, encodings: &[Encoding]) -> Result<()> {
        for (at, &encoding) in encodings.iter().enumerate() {
            match encoding {
                Encoding::Array => return self.length(6).and_then(|count| self.scalars(count, encodings[at + 1])),
                Encoding::Blob => {
                    let count = self.length(6)?;
                    self.align()?;
                    self.scalars(count, Encoding::Fixed(8))?;
                    self.align()?;
                }
                scalar => self.scalar(scalar)?,
            }
        }
        limits::BITCODE_OPERANDS.check(self.numbers.len()).map_err(Error::from)
    }
}
