//! Reading inputs and writing outputs. `-` is a standard stream. An output is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    if is_standard_stream(path) {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
        return Ok(bytes);
    }
    fs::read(path).with_context(|| format!("cannot open input file: '{}'", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(shadewright::source::decode(&read(path)?).into_owned())
}

/// Writes to standard output. Unlike `print!`, it does not panic on a closed pipe.
pub fn print(contents: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(contents.as_ref()).and_then(|()| stdout.flush()).context("cannot write to standard output")
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    if is_standard_stream(path) {
        return print(contents);
    }
    replace(path, contents.as_ref()).with_context(|| format!("cannot write '{}'", path.display()))
}

/// Refuses to write a compiler's output over its source.
pub fn spare(source: &Path, output: &Path) -> Result<()> {
    let is_same = source.file_name() == output.file_name()
        && !is_standard_stream(source)
        && fs::canonicalize(source).is_ok_and(|source| fs::canonicalize(output).is_ok_and(|output| source == output));
    ensure!(!is_same, "the output would replace the source '{}'", source.display());
    Ok(())
}

/// Writes a module in this machine's byte order.
pub fn write_words(path: &Path, words: &[u32]) -> Result<()> {
    write(path, bytemuck::cast_slice::<u32, u8>(words))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let earlier = fs::symlink_metadata(path).ok();
    match &earlier {
        // A link stays a link.
        Some(link) if link.is_symlink() && path.is_file() => return replace(&fs::canonicalize(path)?, contents),
        // Devices and pipes cannot be replaced, and hold nothing that could be damaged.
        Some(other) if !other.is_file() => return fs::write(path, contents),
        _ => {}
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut partial = tempfile::Builder::new().prefix(".shadewright").make_in(folder, |path| File::create_new(path))?;
    partial.write_all(contents)?;
    if let Some(earlier) = earlier {
        partial.as_file().set_permissions(earlier.permissions())?;
    }
    partial.persist(path)?;
    Ok(())
}
