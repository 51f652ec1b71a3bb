//! Paths as the text that a compiler knows files by, and back, without losing a byte.
//!
//! The front ends name files with `str`, but a folder on Unix may be named with any bytes. A byte that is not UTF-8 is
//! spelt as a mark and two hexadecimal digits, so an include beside such a file can still be found.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt::Write;
use std::path::Path;

/// One of the code points that Unicode keeps for a program's private use, and that no file name has.
const MARK: char = '\u{fdd0}';

/// A path as text. Whatever in this crate opens a file takes that text for the path.
pub fn name_of(path: &(impl AsRef<OsStr> + ?Sized)) -> Cow<'_, str> {
    let path = path.as_ref();
    if path.to_str().is_some() || cfg!(not(unix)) {
        return path.to_string_lossy();
    }
    let mut name = String::new();
    for chunk in path.as_encoded_bytes().utf8_chunks() {
        name += chunk.valid();
        for byte in chunk.invalid() {
            _ = write!(name, "{MARK}{byte:02X}");
        }
    }
    name.into()
}

/// Text that holds results of [`name_of`], such as a Make rule, with the paths' own bytes put back.
pub fn with_real_names(text: &str) -> Vec<u8> {
    let mut pieces = text.split(MARK);
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.split_at_checked(2).and_then(|(digits, rest)| Some((u8::from_str_radix(digits, 16).ok()?, rest))) {
            Some((byte, rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend(format!("{MARK}{piece}").bytes()),
        }
    }
    bytes
}

/// Undoes [`name_of`]. Any other path stays as it is.
pub(crate) fn real_path(path: &Path) -> Cow<'_, Path> {
    #[cfg(unix)]
    if let Some(name) = path.to_str().filter(|name| name.contains(MARK)) {
        use std::os::unix::ffi::OsStringExt;
        return Cow::Owned(std::ffi::OsString::from_vec(with_real_names(name)).into());
    }
    path.into()
}

/// Whether a path ends in a dot and `suffix`, in any letter case.
pub fn has_suffix(path: impl AsRef<Path>, suffix: &str) -> bool {
    path.as_ref().extension().is_some_and(|own| own.eq_ignore_ascii_case(suffix))
}
