//! The digest that Direct3D checks: MD5 of everything after it, with a last block of Microsoft's own.
//!
//! hlsl-specs, proposal INF-0004, has two kinds: the "retail hash", and a "debug hash" that only the debug layer accepts.

use crate::container::{DIGEST, FILE_SIZE_AT};
use crate::error::ensure;
use crate::reader::{number, set_number};
use crate::{Container, Error, Result};

const MD5_START: [u32; 4] = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];

/// What a container's digest says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DigestStatus {
    /// The retail hash of the contents.
    Valid,
    /// The debug hash of the contents, which Direct3D accepts only under its debug layer.
    ValidForDebugging,
    /// All zeros, as a compiler leaves it without validation.
    Unsigned,
    /// The reserved value that recent runtimes accept without checking.
    Bypass,
    /// The reserved value for preview shader models.
    PreviewBypass,
    /// Anything else: the container has changed since it was signed.
    Wrong,
}

impl std::fmt::Display for DigestStatus {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Valid => "valid",
            Self::ValidForDebugging => "valid for the debug layer",
            Self::Unsigned => "not signed",
            Self::Bypass => "the BYPASS value",
            Self::PreviewBypass => "the PREVIEW_BYPASS value",
            Self::Wrong => "wrong",
        })
    }
}

/// The two digests differ only in how the last block spells the length.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Retail,
    Debug,
}

fn compute(file: &[u8], kind: Kind) -> [u8; 16] {
    let (data, mut state) = (&file[DIGEST.end..], MD5_START);
    let (blocks, rest) = data.as_chunks();
    md5::block_api::compress(&mut state, blocks);
    // The last block starts and ends with the length. What is left over goes between them if it fits, else before.
    let (mut tail, fits) = ([[0; 64]; 2], rest.len() < 56);
    let (padded, start) = (tail.as_flattened_mut(), if fits { 68 } else { 0 });
    padded[start..start + rest.len()].copy_from_slice(rest);
    padded[start + rest.len()] = 0x80;
    let (first, last) = match kind {
        Kind::Retail => (data.len() << 3, data.len() << 1 | 1),
        Kind::Debug => (data.len() << 4 | 0xf, data.len() << 2 | 0x1000_0000),
    };
    set_number(padded, 64, first);
    set_number(padded, 124, last);
    md5::block_api::compress(&mut state, &tail[usize::from(fits)..]);
    std::array::from_fn(|at| state[at / 4].to_le_bytes()[at % 4])
}

/// The digest in a file's header; zeros if there is no file.
pub(crate) fn stored(file: &[u8]) -> [u8; 16] {
    file.get(DIGEST).and_then(|digest| digest.try_into().ok()).unwrap_or_default()
}

pub(crate) fn status(file: &[u8]) -> DigestStatus {
    match stored(file) {
        digest if digest == [0; 16] => DigestStatus::Unsigned,
        digest if digest == [1; 16] => DigestStatus::Bypass,
        digest if digest == [2; 16] => DigestStatus::PreviewBypass,
        digest if digest == compute(file, Kind::Retail) => DigestStatus::Valid,
        digest if digest == compute(file, Kind::Debug) => DigestStatus::ValidForDebugging,
        _ => DigestStatus::Wrong,
    }
}

pub(crate) fn stamp(file: &mut [u8], kind: Kind) {
    let digest = compute(file, kind);
    file[DIGEST].copy_from_slice(&digest);
}

/// Direct3D refuses a container that is not sound, or not as long as it says, whatever its digest.
fn check_whole(file: &[u8]) -> Result<()> {
    Container::parse(file)?;
    let (claimed, length) = (number(file, FILE_SIZE_AT), file.len());
    ensure!(
        claimed == length,
        "container header, offset {FILE_SIZE_AT}: it gives the size as {claimed}, but the file has {length} bytes"
    );
    Ok(())
}

/// Writes a container's digest, and changes nothing else. The shader itself is not validated.
pub fn sign(file: &mut [u8]) -> Result<()> {
    check_whole(file).map(|()| stamp(file, Kind::Retail))
}

/// Checks that a container is sound and that its digest is the right one.
pub fn verify(file: &[u8]) -> Result<()> {
    check_whole(file)?;
    let fault = match status(file) {
        DigestStatus::Valid => return Ok(()),
        DigestStatus::Unsigned => "the container is not signed".to_owned(),
        DigestStatus::ValidForDebugging => {
            "the digest is the debug hash, which only the debug layer accepts".to_owned()
        }
        DigestStatus::Wrong => "the digest does not match the contents".to_owned(),
        reserved => format!("the digest is {reserved}, which vouches for nothing"),
    };
    Err(Error::new(format!("container header, offset 4: {fault}")))
}
