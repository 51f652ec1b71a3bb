//! The warnings about code that compiles but is probably not what was meant, and the ways to allow them.

use rustc_hash::FxHashMap;

use crate::{Diagnostic, Sources, Span};

/// The code of each lint.
pub const NAMES: [&str; 7] = [
    "constant-comparison",
    "divergent-derivative",
    "missing-return",
    "unreachable-code",
    "unset-variable",
    "unused-function",
    "unused-variable",
];

/// A name, if it is a lint's. The error is a sentence for the user.
pub fn checked_name(name: &str) -> Result<String, String> {
    match NAMES.contains(&name) {
        true => Ok(name.to_owned()),
        false => Err(format!("`{name}` is not a lint; the lints are {}", NAMES.join(", "))),
    }
}

/// A variable that nothing names, or, if it `is_written`, that nothing reads.
pub fn unused_variable(span: Span, name: &str, is_written: bool) -> Diagnostic {
    let fault = if is_written { "is assigned to, but never read" } else { "is never used" };
    Diagnostic::warning("unused-variable", format!("`{name}` {fault}"))
        .at(span)
        .help("remove it, or start its name with `_`")
}

/// A function that nothing calls.
pub fn unused_function(span: Span, name: &str) -> Diagnostic {
    Diagnostic::warning("unused-function", format!("`{name}` is never called")).at(span)
}

/// Statements after `cause`, which control never leaves at its end.
pub fn unreachable_code(span: Span, cause: Span) -> Diagnostic {
    Diagnostic::warning("unreachable-code", "this code is never reached")
        .at(span)
        .secondary(cause, "control never gets past this")
}

/// A comparison of an unsigned number with 0 whose `result` is known.
pub fn unsigned_comparison(span: Span, result: bool) -> Diagnostic {
    constant_comparison(span, result).note("an unsigned number is never below 0")
}

/// A comparison of an integer or a boolean with itself.
pub fn self_comparison(span: Span, result: bool) -> Diagnostic {
    constant_comparison(span, result).note("both sides are the same")
}

fn constant_comparison(span: Span, result: bool) -> Diagnostic {
    Diagnostic::warning("constant-comparison", format!("this comparison is always {result}")).at(span)
}

/// Drops the lints that `allowed` names, and those that a comment allows.
///
/// `shadewright: allow(NAME, ...)` holds for its own line, or for the next if it has a line to itself.
/// `shadewright: allow-file(NAME, ...)` holds for its file.
pub fn drop_allowed(diagnostics: &mut Vec<Diagnostic>, sources: &Sources, allowed: &[String]) {
    let mut in_files = FxHashMap::default();
    diagnostics.retain(|diagnostic| {
        let (code, Some(span)) = (diagnostic.code, diagnostic.span()) else { return true };
        if diagnostic.is_error() || !NAMES.contains(&code) {
            return true;
        }
        let (id, line) = (sources.file_at(span.start), sources.line_around(span.start));
        let above = (line.start > sources[id].start).then(|| sources.text(sources.line_around(line.start - 1)));
        let above = above.filter(|text| ["//", "/*"].iter().any(|mark| text.trim_start().starts_with(mark)));
        let in_file: &Vec<_> = in_files.entry(id).or_insert_with(|| listed(&sources[id].text, "allow-file(").collect());
        let mut in_lines = above.into_iter().chain([sources.text(line)]).flat_map(|text| listed(text, "allow("));
        !(allowed.iter().any(|name| name == code) || in_file.contains(&code) || in_lines.any(|name| name == code))
    });
}

/// The names in each `shadewright: OPENING...)` of a text.
fn listed<'a>(text: &'a str, opening: &'a str) -> impl Iterator<Item = &'a str> {
    let lists = text.split("shadewright:").skip(1).filter_map(move |rest| rest.trim_start().strip_prefix(opening));
    lists.filter_map(|rest| rest.split_once(')')).flat_map(|(list, _)| list.split(',').map(str::trim))
}
