//! `shadewright format`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use shadewright::source::{Diagnostic, Sources, Span, decode};
use shadewright::{Compilation, Language};
use shadewright_format::{Style, Syntax, format};

use crate::report::{self, MessageFormat};
use crate::source_options::{Dialect, is_module};
use crate::{Outcome, files, parallel, status};

const EXAMPLES: &str = "\
Examples:
  shadewright format shaders/*.frag shaders/*.wgsl
  shadewright format --check shaders/*
  shadewright format --language wgsl - < scene.wgsl";

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The sources to rewrite, or - to read standard input and write standard output
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Change nothing, and fail if a file is not formatted
    #[arg(long)]
    check: bool,
    /// The language [default: WGSL for a name that ends in .wgsl or .wesl, otherwise GLSL]
    #[arg(long, value_enum)]
    language: Option<Dialect>,
    /// The name that tells standard input's language and .editorconfig
    #[arg(long, value_name = "FILE")]
    stdin_name: Option<PathBuf>,
    /// How to print diagnostics
    #[arg(long, value_enum, default_value_t, value_name = "FORMAT")]
    message_format: MessageFormat,
}

pub fn run(args: Args) -> Outcome {
    let reports = parallel::map(&args.inputs, |input| report::of_file(&args.rewrite(input), args.message_format));
    Ok(status(report::print_all(reports)))
}

impl Args {
    /// Each file stands alone: one that has a fault stays as it is, and does not hold back the others.
    fn rewrite(&self, input: &Path) -> Result<Compilation> {
        let (bytes, is_stream) = (files::read(input)?, files::is_standard_stream(input));
        let path = if is_stream { self.stdin_name.as_deref().unwrap_or("<stdin>".as_ref()) } else { input };
        let other_kind = files::well_known_suffix(path).filter(|it| !["glsl", "wgsl", "wesl", "h"].contains(it));
        if is_module(path, &bytes) || other_kind.is_some() && self.language.is_none() {
            bail!("'{}' is not GLSL or WGSL", path.display());
        }
        let (name, style) = (files::name_of(path), Style::for_file(path).map_err(|fault| anyhow!(fault))?);
        let mut sources = Sources::default();
        let file = sources.add(&*name, &*decode(&bytes))?;
        let is_glsl = self.language.map_or(Language::from_file_name(&name), Dialect::language) == Language::Glsl;
        let result = formatted(&bytes, &sources[file].text, if is_glsl { Syntax::Glsl } else { Syntax::Wgsl }, &style);
        let diagnostics = match result {
            Err(error) => vec![error],
            Ok(new) if self.check => {
                Vec::from_iter((new != bytes).then(|| unformatted(&sources[file].text, &decode(&new))))
            }
            Ok(new) => {
                if is_stream || new != bytes {
                    files::write_all(vec![files::edited(&[input], input, &new)])?;
                }
                Vec::new()
            }
        };
        Ok(Compilation { diagnostics, sources, ..Compilation::default() })
    }
}

/// The new contents of a file whose `bytes` decode to `text`. Its byte-order mark stays.
fn formatted(bytes: &[u8], text: &str, syntax: Syntax, style: &Style) -> Result<Vec<u8>, Diagnostic> {
    let mark = if bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
    if bytes[mark.len()..] != *text.as_bytes() {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0) as u32;
        let error = Diagnostic::error("format", "this file is not UTF-8, so writing it again could change its text");
        return Err(error.at(Span::new(at, at)).help("save it as UTF-8"));
    }
    Ok([mark, &format(text, syntax, style)?].concat().into_bytes())
}

fn unformatted(old: &str, new: &str) -> Diagnostic {
    let at = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count()) as u32;
    Diagnostic::error("format", "this file is not formatted").primary(Span::new(at, at), "the first difference")
}
