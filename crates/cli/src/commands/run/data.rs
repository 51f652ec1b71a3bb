//! The files that buffers and images come from and go to. A file is read as what it is, or refused by name.

use std::path::Path;

use anyhow::{Context, Result, bail};
use shadewright::run::{Array, FileFormat, Resource, Shader, Slot};

use crate::files;

/// What a file holds.
enum Contents {
    Json(serde_json::Value),
    Array(Array),
    Bytes(Vec<u8>),
}

fn format_of(path: &Path) -> Option<FileFormat> {
    FileFormat::of_suffix(path.extension()?.to_str()?)
}

/// Whether bytes are text that starts as JSON for a buffer does. Numbers in binary almost always hold control bytes.
fn looks_like_json(bytes: &[u8]) -> bool {
    let is_text = |text: &str| !text.contains(|it: char| it.is_control() && !it.is_ascii_whitespace());
    let is_bracketed = |text: &str| text.starts_with(['[', '{']) && text.ends_with([']', '}']);
    str::from_utf8(bytes).is_ok_and(|text| is_bracketed(text.trim_start_matches('\u{feff}').trim()) && is_text(text))
}

/// The suffix decides. Where that says nothing, as for a pipe, the contents do.
fn read(path: &Path) -> Result<Contents> {
    let (bytes, suffix) = (files::read(path)?, files::well_known_suffix(path));
    let understand = || {
        Ok(match (format_of(path).or(FileFormat::of_contents(&bytes).filter(|_| suffix.is_none())), suffix) {
            _ if files::has_suffix(path, "bin") => None,
            (Some(format), _) => Some(Contents::Array(format.read(&bytes)?)),
            (None, None | Some("json")) if suffix.is_some() || looks_like_json(&bytes) => {
                Some(Contents::Json(serde_json::from_str(&shadewright::source::decode(&bytes))?))
            }
            (None, Some(suffix)) => {
                bail!(".{suffix} files cannot be read: give JSON, .npy, .png, .jpg or .exr, or for plain bytes .bin")
            }
            (None, None) => None,
        })
    };
    Ok(understand().with_context(|| path.display().to_string())?.unwrap_or(Contents::Bytes(bytes)))
}

/// Whether an argument is a JSON number. A file that is called so comes first.
fn is_number(data: &str) -> bool {
    data.parse::<serde_json::Number>().is_ok() && !Path::new(data).exists()
}

/// The bytes of the buffer at `slot`, or of the push constants, from `zeros:BYTES`, JSON or a file.
pub fn buffer(shader: &Shader, slot: Option<Slot>, data: &str) -> Result<Vec<u8>> {
    let contents = match data.strip_prefix("zeros:") {
        Some(size) => Contents::Bytes(Resource::zeros(size.parse().context("expected a number of bytes")?)?.bytes),
        None if data.starts_with(['[', '{']) || is_number(data) => Contents::Json(serde_json::from_str(data)?),
        None => read(data.as_ref())?,
    };
    Ok(match contents {
        Contents::Json(value) => shader.bytes_from_json(slot, &value)?,
        Contents::Array(array) => shader.bytes_from_array(slot, &array)?,
        Contents::Bytes(bytes) => bytes,
    })
}

pub fn picture(path: &Path) -> Result<Array> {
    match read(path)? {
        Contents::Array(array) => Ok(array),
        _ => bail!("'{}' is not a PNG, JPEG, EXR or .npy file", path.display()),
    }
}

/// How a result is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Json,
    Array(FileFormat),
    Bytes,
}

impl Form {
    /// The form that the suffix of `path` stands for, or `usual` if it stands for none.
    pub fn of(path: &Path, usual: Form) -> Result<Form> {
        match (format_of(path), files::well_known_suffix(path)) {
            (Some(FileFormat::Jpeg), _) => {
                bail!("'{}': JPEG would lose data; choose .png, .exr or .npy", path.display())
            }
            (Some(format), _) => Ok(Form::Array(format)),
            (None, Some("json")) => Ok(Form::Json),
            (None, Some(suffix)) => {
                bail!("'{}': .{suffix} files cannot be written; choose .json, .npy, .png, .exr or .bin", path.display())
            }
            (None, None) => Ok(if files::has_suffix(path, "bin") { Form::Bytes } else { usual }),
        }
    }

    /// The contents of a file for a resource. A fragment shader's picture has no slot.
    pub fn encode(self, shader: &Shader, slot: Option<Slot>, resource: &Resource) -> Result<Vec<u8>> {
        Ok(match (self, resource.image) {
            (Form::Bytes, _) => resource.bytes.clone(),
            (Form::Json, Some(_)) => bail!("an image cannot be written as JSON; choose .npy, .png or .exr"),
            (Form::Json, None) => format!("{}\n", shader.bytes_to_json(slot, &resource.bytes)?).into(),
            (Form::Array(npy @ FileFormat::Npy), None) => npy.write(&shader.bytes_to_array(slot, &resource.bytes)?)?,
            (Form::Array(format), _) => format.write(&format.array_of(resource)?)?,
        })
    }
}
