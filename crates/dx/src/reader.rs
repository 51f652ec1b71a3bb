//! Bounds-checked reading of a container's bytes, with errors that name the part and the offset in the file.

use std::cell::Cell;

use shadewright_source::limits::dx as limits;

use crate::{Error, PartName, Result};

pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    /// `None` for the container's own header and table.
    part: Option<PartName>,
    /// Where `bytes` starts in the file.
    base: usize,
    position: Cell<usize>,
    /// How many bytes have been read in all. Offsets can make that far more than there are.
    consumed: Cell<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], part: Option<PartName>, base: usize) -> Self {
        Self { bytes, part, base, position: Cell::new(0), consumed: Cell::new(0) }
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn position(&self) -> usize {
        self.position.get()
    }

    pub fn seek(&self, position: usize) -> &Self {
        self.position.set(position);
        self
    }

    #[cold]
    pub fn fault(&self, at: usize, message: impl std::fmt::Display) -> Error {
        let offset = self.base.saturating_add(at);
        Error::new(match self.part {
            Some(part) => format!("part {part}, offset {offset}: {message}"),
            None => format!("container header, offset {offset}: {message}"),
        })
    }

    /// The next `length` bytes, which hold `what`.
    pub fn take(&self, length: usize, what: &str) -> Result<&'a [u8]> {
        let (at, whole) = (self.position(), if self.part.is_some() { "part" } else { "file" });
        let Some(bytes) = self.bytes.get(at..).and_then(|rest| rest.get(..length)) else {
            let end = self.base + self.len();
            return Err(self.fault(at, format!("{what} ({length} bytes) runs past the end of the {whole}, at {end}")));
        };
        self.position.set(at + length);
        self.consumed.set(self.consumed.get() + length);
        limits::SHARED_ITEMS.check(self.consumed.get().saturating_sub(self.len()))?;
        Ok(bytes)
    }

    /// The next 32-bit count, size or offset.
    pub fn number(&self, what: &str) -> Result<usize> {
        self.take(4, what).map(|bytes| number(bytes, 0))
    }

    /// The next `count` records of `size` bytes each, where `size` is at least `least`.
    pub fn records(
        &self,
        count: usize,
        size: usize,
        least: usize,
        what: &str,
    ) -> Result<std::slice::ChunksExact<'a, u8>> {
        if count > 0 && size < least {
            return Err(self.fault(self.position(), format!("the items of {what} have {size} bytes, and need {least}")));
        }
        let bytes = if count == 0 { &[] } else { self.take(count.saturating_mul(size), what)? };
        Ok(bytes.chunks_exact(size.max(1)))
    }

    /// The text that starts at an offset and ends with a NUL, or with the part. The position stays where it is.
    pub fn text_at(&self, offset: usize) -> Result<String> {
        let (position, rest) = (self.position(), self.bytes.get(offset..).unwrap_or_default());
        let length = rest.iter().position(|&byte| byte == 0).unwrap_or(rest.len());
        let text = String::from_utf8_lossy(self.seek(offset).take(length, "a name")?).into_owned();
        self.seek(position);
        Ok(text)
    }
}

/// The 32-bit number at an offset that is known to be in bounds.
pub(crate) fn number(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(*bytes[at..].first_chunk().expect("the record's size was checked")) as usize
}

pub(crate) fn push_number(out: &mut Vec<u8>, number: usize) {
    out.extend((number as u32).to_le_bytes());
}

pub(crate) fn set_number(out: &mut [u8], at: usize, number: usize) {
    out[at..at + 4].copy_from_slice(&(number as u32).to_le_bytes());
}
