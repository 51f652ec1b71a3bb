//! Maps the library's options to the WGSL front end's.

use shadewright_source::{Diagnostic, FileId, Sources};

use crate::CompileOptions;

/// `file` is the first of `sources`, so it starts at position 0.
pub(crate) fn compile(
    _: &Sources,
    _: FileId,
    _: &CompileOptions,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<u32>> {
    diagnostics.push(Diagnostic::error("not-built", "this build has no WGSL support"));
    None
}
