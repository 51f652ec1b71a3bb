//! Reading inputs and writing outputs. `-` is a standard stream. An output is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::ops::Deref;
use std::path::Path;

use anyhow::{Context, Result, bail};
use shadewright_build::Replacement;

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

/// As [`read`], but a large file is mapped, since copying it to fresh pages can cost more than the job itself.
pub fn map(path: &Path) -> Result<Box<dyn Deref<Target = [u8]>>> {
    const SMALLEST_MAPPED: u64 = 16 << 10;
    if !is_standard_stream(path) && fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() >= SMALLEST_MAPPED) {
        // SAFETY: like compilers and linkers, we rely on an input not being edited while it is in use.
        // Our own outputs replace a file, and leave its old contents alone.
        #[allow(unsafe_code)]
        if let Ok(map) = File::open(path).and_then(|file| unsafe { memmap2::MmapOptions::new().populate().map(&file) })
        {
            return Ok(Box::new(map));
        }
    }
    Ok(Box::new(read(path)?))
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(shadewright::source::decode(&read(path)?).into_owned())
}

/// Writes to standard output. Unlike `print!`, it does not panic on a closed pipe.
pub fn print(contents: impl AsRef<[u8]>) -> Result<()> {
    write(Path::new("-"), contents)
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, &mut |write| write(contents.as_ref()), Replacement::finish)
}

/// Takes the next piece of an output.
pub type WritePiece<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// Writes what `produce` makes of `source`. If that fails, a file is left as it was.
pub fn write_in_pieces(source: &Path, path: &Path, produce: &mut dyn FnMut(WritePiece) -> Result<()>) -> Result<()> {
    replace(path, produce, if is_same(source, path) { Replacement::finish } else { Replacement::finish_lazily })
}

/// Writes what a compiler made of `sources`, unless that would replace one of them.
pub fn write_compiled(sources: &[impl AsRef<Path>], path: &Path, contents: &[u8]) -> Result<()> {
    if let Some(source) = sources.iter().map(AsRef::as_ref).find(|source| is_same(source, path)) {
        bail!("the output would replace the source '{}'", source.display());
    }
    replace(path, &mut |write| write(contents), Replacement::finish_lazily)
}

fn replace(
    path: &Path,
    produce: &mut dyn FnMut(WritePiece) -> Result<()>,
    finish: fn(Replacement) -> io::Result<()>,
) -> Result<()> {
    if is_standard_stream(path) {
        let (mut stdout, failed) = (io::stdout().lock(), "cannot write to standard output");
        produce(&mut |piece| stdout.write_all(piece).context(failed))?;
        return stdout.flush().context(failed);
    }
    let failed = || format!("cannot write '{}'", path.display());
    let mut fill = |mut file: &File| produce(&mut |piece| file.write_all(piece).with_context(failed));
    let deferral = crate::interrupts::defer();
    let Some(replacement) = Replacement::of(path).with_context(failed)? else {
        drop(deferral);
        return fill(&File::create(path).with_context(failed)?);
    };
    fill(replacement.file())?;
    finish(replacement).with_context(failed)
}

fn is_same(source: &Path, output: &Path) -> bool {
    source.file_name() == output.file_name()
        && !is_standard_stream(source)
        && fs::canonicalize(source).is_ok_and(|source| fs::canonicalize(output).is_ok_and(|output| source == output))
}

/// Writes a module that was made of `source`, in this machine's byte order.
pub fn write_words(source: &Path, path: &Path, words: &[u32]) -> Result<()> {
    write_in_pieces(source, path, &mut |write| write(bytemuck::cast_slice(words)))
}
