//! Between the protocol's addresses and the workspace's paths.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use shadewright::source::normal_path;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// An address that is no file's, such as that of an unsaved document, stands for itself.
pub fn to_path(uri: &str) -> String {
    let Some(rest) = uri.strip_prefix("file://") else { return uri.to_owned() };
    let rest = percent_decode_str(rest).decode_utf8_lossy();
    match rest.as_bytes() {
        [b'/', drive, b':', ..] if cfg!(windows) => {
            normal_path(&format!("{}{}", drive.to_ascii_lowercase() as char, &rest[2..]))
        }
        [b'/', ..] => normal_path(&rest),
        _ => normal_path(&rest.strip_prefix("localhost").map_or_else(|| format!("//{rest}"), str::to_owned)),
    }
}

pub fn from_path(path: &str) -> String {
    let start = if path.starts_with("//") {
        "file:"
    } else if path.starts_with('/') {
        "file://"
    } else {
        "file:///"
    };
    format!("{start}{}", utf8_percent_encode(path, ESCAPED))
}
