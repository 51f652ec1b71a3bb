//! The container: a header, a table of offsets, and named parts.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use shadewright_source::limits::dx as limits;

use crate::digest::{self, DigestStatus, Kind};
use crate::error::ensure;
use crate::reader::{Reader, number, push_number};
use crate::{Error, Result, parts};

pub(crate) const MAGIC: &[u8; 4] = b"DXBC";
/// The header is the magic, the digest, two halves of a version, the size of the file and the number of parts.
pub(crate) const DIGEST: Range<usize> = 4..20;
const VERSION_AT: usize = 20;
pub(crate) const FILE_SIZE_AT: usize = 24;
const PART_COUNT_AT: usize = 28;
pub(crate) const HEADER_SIZE: usize = 32;
pub(crate) const PART_HEADER_SIZE: usize = 8;

/// A part's four-character code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PartName(pub [u8; 4]);

impl PartName {
    /// The four bytes.
    pub const fn code(&self) -> &[u8; 4] {
        let PartName(code) = self;
        code
    }

    /// Each byte as the character of its number, which `from_str` reads back.
    pub(crate) fn characters(self) -> String {
        String::from_iter(self.code().map(char::from))
    }
}

impl fmt::Display for PartName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.code().escape_ascii().fmt(f)
    }
}

impl std::str::FromStr for PartName {
    type Err = Error;

    /// Each character stands for the byte of its number.
    fn from_str(text: &str) -> Result<Self> {
        let bytes: Option<Vec<u8>> = text.chars().take(5).map(|c| u8::try_from(c).ok()).collect();
        let name = bytes.and_then(|bytes| bytes.try_into().ok()).map(Self);
        name.ok_or_else(|| Error::new(format!("'{text:.40}' is not a part's name, which has four characters")))
    }
}

/// One named part of a container, such as the program or a signature.
#[derive(Clone, Debug)]
pub struct Part<'a> {
    /// What kind of part it is.
    pub name: PartName,
    /// Where its header was in the file that it came from.
    pub offset: usize,
    /// Its bytes, without the name and the size that come before them in a file.
    pub data: Cow<'a, [u8]>,
}

impl Part<'_> {
    fn is_whole_words(&self) -> bool {
        self.data.len().is_multiple_of(4)
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader::new(&self.data, Some(self.name), self.offset + PART_HEADER_SIZE)
    }

    /// The bitcode alone of a part that holds a program, and all of any other. It is an error if that is nothing.
    pub fn contents(&self) -> Result<&[u8]> {
        let contents =
            if parts::program::holds_program(self) { parts::program::bitcode(&self.reader())? } else { &self.data };
        ensure!(!contents.is_empty(), "part {} is empty", self.name);
        Ok(contents)
    }
}

/// A container's parts. Those that this crate does not know are kept byte for byte.
#[derive(Clone, Debug)]
pub struct Container<'a> {
    /// The major and the minor version of the format.
    pub version: [u16; 2],
    /// The parts, in the file's order. Remove from this list to strip a container.
    pub parts: Vec<Part<'a>>,
    /// The file that it was read from; empty for a new container.
    pub(crate) file: &'a [u8],
}

impl Default for Container<'_> {
    fn default() -> Self {
        Self { version: [1, 0], parts: Vec::new(), file: &[] }
    }
}

/// Says what a file that is not a container looks like instead.
#[cold]
fn not_a_container(file: &[u8]) -> Error {
    let formats: [(&[u8], &str); 9] = [
        (b"\x7fELF", "an ELF file"),
        (b"MZ", "a Windows executable"),
        (b"\xcf\xfa\xed\xfe", "a Mach-O file"),
        (b"\0asm", "a WebAssembly module"),
        (b"!<arch>", "an archive"),
        (b"BC\xc0\xde", "bare bitcode"),
        (b"\x03\x02\x23\x07", "a SPIR-V module"),
        (b"Microsoft C/C++ MSF", "a PDB file"),
        (b"--- !", "YAML"),
    ];
    let seen = formats.iter().find(|(magic, _)| file.starts_with(magic)).map(|(_, name)| format!("; this is {name}"));
    let seen = seen.unwrap_or_else(|| if file.is_empty() { "; this file is empty" } else { "" }.to_owned());
    Error::new(format!("container header, offset 0: a DirectX container starts with 'DXBC'{seen}"))
}

impl<'a> Container<'a> {
    /// Reads a file, and checks every part that has a known format. Parts need not be aligned.
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        if !file.starts_with(MAGIC) {
            return Err(not_a_container(file));
        }
        let reader = Reader::new(file, None, 0);
        let header = reader.take(HEADER_SIZE, "the header")?;
        let offsets = reader.records(number(header, PART_COUNT_AT), 4, 4, "the table of parts")?;
        let (mut parts, mut end) = (Vec::with_capacity(offsets.len()), reader.position());
        for (index, offset) in offsets.map(|entry| number(entry, 0)).enumerate() {
            if offset < end {
                let message =
                    format!("part {index} starts at {offset}, inside what comes before it, which ends at {end}");
                return Err(reader.fault(HEADER_SIZE + 4 * index, message));
            }
            let header = reader.seek(offset).take(PART_HEADER_SIZE, &format!("the header of part {index}"))?;
            let (name, size) = (PartName(*header.first_chunk().expect("eight bytes")), number(header, 4));
            let Some(data) = file[reader.position()..].get(..size) else {
                let length = file.len();
                return Err(Error::new(format!(
                    "part {name}, offset {offset}: its {size} bytes run past the end of the file, at {length}"
                )));
            };
            parts.push(Part { name, offset, data: data.into() });
            end = reader.position() + size;
        }
        let version = [VERSION_AT, VERSION_AT + 2].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        let container = Self { version, parts, file };
        parts::check(&container)?;
        Ok(container)
    }

    /// What the digest of the file that this was read from says.
    pub fn digest_status(&self) -> DigestStatus {
        digest::status(self.file)
    }

    pub(crate) fn find(&self, name: &[u8; 4]) -> Option<&Part<'a>> {
        self.parts.iter().find(|part| part.name.code() == name)
    }

    /// The first part with a name.
    pub fn part(&self, name: PartName) -> Result<&Part<'a>> {
        self.find(name.code()).ok_or_else(|| {
            let names: Vec<_> = self.parts.iter().take(24).map(|part| part.name.to_string()).collect();
            Error::new(format!("there is no part {name}; the parts are [{}]", names.join(", ")))
        })
    }

    /// A container with the same header, and one of the parts.
    pub fn only(&self, name: PartName) -> Result<Self> {
        Ok(Self { parts: vec![self.part(name)?.clone()], ..*self })
    }

    /// Adds a part, which must be new and, if its format is known, sound.
    ///
    /// It goes last, unless that place belongs to private data, as it does in DXC, or to a part whose size is not a
    /// multiple of four. It is an error if a part would then lose its alignment.
    pub fn add(&mut self, name: PartName, data: impl Into<Cow<'a, [u8]>>) -> Result<()> {
        ensure!(self.find(name.code()).is_none(), "there is a part {name} already");
        let part = Part { name, offset: 0, data: data.into() };
        let stays_last = |last: &Part| last.name.code() == b"PRIV" || !last.is_whole_words();
        let goes_before = part.is_whole_words() && self.parts.last().is_some_and(stays_last);
        self.edit(|parts| parts.insert(parts.len() - usize::from(goes_before), part))
    }

    /// Gives a part other contents, in the same place. It is an error if a later part would lose its alignment.
    pub fn replace(&mut self, name: PartName, data: impl Into<Cow<'a, [u8]>>) -> Result<()> {
        self.part(name)?;
        let at = self.parts.iter().position(|part| part.name == name).expect("found above");
        self.edit(|parts| parts[at].data = data.into())
    }

    /// Changes the parts, unless the container would be the worse for it.
    fn edit(&mut self, change: impl FnOnce(&mut Vec<Part<'a>>)) -> Result<()> {
        let mut edited = self.clone();
        change(&mut edited.parts);
        parts::check(&edited)?;
        // Older versions of DXC left parts unaligned themselves.
        if let (None, Some(part)) = (self.misaligning_part(), edited.misaligning_part()) {
            let (name, size) = (part.name, part.data.len());
            return Err(Error::new(format!(
                "part {name} has {size} bytes, which would leave the next part unaligned; pad it to a multiple of 4"
            )));
        }
        *self = edited;
        Ok(())
    }

    /// DXC allows no gaps between parts, so only the last may end in the middle of a word.
    fn misaligning_part(&self) -> Option<&Part<'a>> {
        let (_, before_last) = self.parts.split_last()?;
        before_last.iter().find(|part| !part.is_whole_words())
    }

    /// The file, with no gaps. If the original's digest was right, this gets a new one of the same kind; any other
    /// digest is kept.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        match self.digest_status() {
            DigestStatus::Valid => self.write_signed(Kind::Retail),
            DigestStatus::ValidForDebugging => self.write_signed(Kind::Debug),
            _ => self.write(),
        }
    }

    /// The file, with no gaps, and signed.
    pub fn to_signed_bytes(&self) -> Result<Vec<u8>> {
        self.write_signed(Kind::Retail)
    }

    fn write_signed(&self, kind: Kind) -> Result<Vec<u8>> {
        let mut file = self.write()?;
        digest::stamp(&mut file, kind);
        Ok(file)
    }

    fn write(&self) -> Result<Vec<u8>> {
        let (mut offsets, mut size) = (Vec::new(), HEADER_SIZE + 4 * self.parts.len());
        for part in &self.parts {
            offsets.push(size);
            size += PART_HEADER_SIZE + part.data.len();
        }
        limits::CONTAINER_BYTES.check(size)?;
        let mut file = header(&digest::stored(self.file), self.version, size, &offsets);
        for part in &self.parts {
            file.extend(part.name.code());
            push_number(&mut file, part.data.len());
            file.extend_from_slice(&part.data);
        }
        Ok(file)
    }
}

/// Everything before the first part.
pub(crate) fn header(digest: &[u8], version: [u16; 2], size: usize, offsets: &[usize]) -> Vec<u8> {
    let mut file = [MAGIC, digest, &version[0].to_le_bytes(), &version[1].to_le_bytes()].concat();
    [size, offsets.len()].iter().chain(offsets).for_each(|&number| push_number(&mut file, number));
    file
}
