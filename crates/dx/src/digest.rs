//! The digest that Direct3D checks: MD5 of everything after it, with a last block of Microsoft's own.
//!
//! It is the "retail hash" of hlsl-specs, proposal INF-0004.

use crate::container::{DIGEST, FILE_SIZE_AT};
use crate::error::ensure;
use crate::reader::{number, set_number};
use crate::{Container, Error, Result};

const MD5_START: [u32; 4] = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];

/// What a container's digest says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DigestStatus {
    Valid,
    /// All zeros, as a compiler leaves it without validation.
    Unsigned,
    /// The reserved value that recent runtimes accept without checking.
    Bypass,
    /// The reserved value for preview shader models.
    PreviewBypass,
    Wrong,
}

impl std::fmt::Display for DigestStatus {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Valid => "valid",
            Self::Unsigned => "not signed",
            Self::Bypass => "the BYPASS value",
            Self::PreviewBypass => "the PREVIEW_BYPASS value",
            Self::Wrong => "wrong",
        })
    }
}

fn compute(file: &[u8]) -> [u8; 16] {
    let (data, mut state) = (&file[DIGEST.end..], MD5_START);
    let (blocks, rest) = data.as_chunks();
    md5::block_api::compress(&mut state, blocks);
    // The last block starts and ends with the length. What is left over goes between them if it fits, else before.
    let (mut tail, fits) = ([[0; 64]; 2], rest.len() < 56);
    let (padded, start) = (tail.as_flattened_mut(), if fits { 68 } else { 0 });
    padded[start..start + rest.len()].copy_from_slice(rest);
    padded[start + rest.len()] = 0x80;
    set_number(padded, 64, data.len() << 3);
    set_number(padded, 124, data.len() << 1 | 1);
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
        digest if digest == compute(file) => DigestStatus::Valid,
        _ => DigestStatus::Wrong,
    }
}

pub(crate) fn stamp(file: &mut [u8]) {
    let digest = compute(file);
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
    check_whole(file).map(|()| stamp(file))
}

/// What [`sign`] would make of the first bytes of a container, for a caller that need not copy the rest.
pub fn signed_start(file: &[u8]) -> Result<Vec<u8>> {
    check_whole(file).map(|()| [&file[..DIGEST.start], &compute(file)].concat())
}

/// Checks that a container is sound and that its digest is the right one.
pub fn verify(file: &[u8]) -> Result<()> {
    check_whole(file)?;
    let fault = match status(file) {
        DigestStatus::Valid => return Ok(()),
        DigestStatus::Unsigned => "the container is not signed".to_owned(),
        DigestStatus::Wrong => "the digest does not match the contents".to_owned(),
        reserved => format!("the digest is {reserved}, which vouches for nothing"),
    };
    Err(Error::new(format!("container header, offset 4: {fault}")))
}
