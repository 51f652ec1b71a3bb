//! Every input is read here and every output is written here, so that one guard sees them all.
//!
//! `-` is a standard stream. What is promised of outputs is in [`shadewright_build::write`].

use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use shadewright_build::{Files, Guard};
pub use shadewright_build::{Output, has_suffix, name_of};

use crate::heap::{self, Work};
use crate::interrupts;

static GUARD: Guard = Guard::new();

/// The path of the file that standard input comes from, if it does.
const STANDARD_INPUT: &str = "/dev/stdin";

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_for(Work::Little, path)
}

/// Reads the input of a job, and makes room on the heap for the work on it.
pub fn read_for(work: Work, path: &Path) -> Result<Vec<u8>> {
    if is_standard_stream(path) {
        GUARD.protect(STANDARD_INPUT.as_ref());
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
        return Ok(bytes);
    }
    let bytes = GUARD.read_announced(path, |size| heap::prepare(work, size));
    bytes.with_context(|| format!("cannot open input file: '{}'", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(shadewright::source::decode(&read(path)?).into_owned())
}

/// Where `#include` gets its files from.
pub fn includes() -> Files<'static> {
    Files::new(Path::new(""), &GUARD)
}

/// Writes all of a command's outputs, or none.
pub fn write_all(outputs: Vec<Output>) -> Result<()> {
    match shadewright_build::write(outputs, &GUARD, interrupts::defer) {
        // The cause stays an error of its own, so that a closed pipe can be recognised.
        Err(shadewright_build::Error::Write(path, cause)) => Err(cause).context(match is_standard_stream(&path) {
            true => "cannot write to standard output".to_owned(),
            false => format!("cannot write '{}'", path.display()),
        }),
        other => Ok(other?),
    }
}

/// Writes a command's only output.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    write_all(vec![Output::new(path, contents.as_ref())])
}

/// Writes to standard output. Unlike `print!`, it does not panic on a closed pipe.
pub fn print(contents: impl AsRef<[u8]>) -> Result<()> {
    if contents.as_ref().is_empty() { Ok(()) } else { write(Path::new("-"), contents) }
}

/// The edited form of a module or a container, which may replace one of the `inputs` that it was made from.
pub fn edited<'a>(inputs: &[impl AsRef<Path>], path: &Path, contents: &'a [u8]) -> Output<'a> {
    let file_of = |input| if is_standard_stream(input) { Path::new(STANDARD_INPUT) } else { input };
    Output::new(path, contents).editing(&inputs.iter().map(AsRef::as_ref).map(file_of).collect::<Vec<_>>())
}

/// Writes the text that `produce` makes, a piece at a time. If that fails, a file is left as it was.
pub fn write_in_pieces(
    path: &Path,
    has_colors: bool,
    produce: impl FnOnce(&mut dyn Write) -> Result<io::Result<()>> + Send,
) -> Result<()> {
    let mut fault = None;
    let output = Output::in_pieces(path, |out| {
        produce(out).unwrap_or_else(|error| {
            fault = Some(error);
            Err(io::ErrorKind::Other.into())
        })
    });
    let written = write_all(vec![output.colored(has_colors)]);
    fault.map_or(written, Err)
}

pub fn make_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).with_context(|| format!("cannot make '{}'", path.display()))
}

/// Suffixes that tell other programs what is in a file.
const WELL_KNOWN_SUFFIXES: &str = "spv spvasm glsl wgsl wesl hlsl metal msl metallib dxil dxbc dxo cso bc ll json yaml yml h hpp \
                                   rs png jpg jpeg exr hdr bmp gif tga tif tiff webp ppm pfm dds ktx ktx2 npy npz csv";

/// The suffix of `path`, if it promises a format.
pub fn well_known_suffix(path: &Path) -> Option<&'static str> {
    WELL_KNOWN_SUFFIXES.split(' ').find(|suffix| has_suffix(path, suffix))
}

/// Refuses to put `contents`, whose own suffixes are `fitting`, under a name that promises another format.
///
/// The old tools' names do not ask, since those tools write wherever they are told to.
pub fn check_suffix(path: &Path, contents: &str, fitting: &[&str]) -> Result<()> {
    match well_known_suffix(path) {
        Some(suffix) if !fitting.contains(&suffix) => {
            bail!("'{}' would hold {contents}, which is not what .{suffix} stands for", path.display())
        }
        _ => Ok(()),
    }
}

/// [`check_suffix`] for a SPIR-V module.
pub fn check_module_suffix(path: &Path) -> Result<()> {
    check_suffix(path, "a SPIR-V module", &["spv"])
}
