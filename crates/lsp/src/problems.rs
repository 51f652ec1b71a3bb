//! A document's errors and warnings, with the edits that may put them right.

use serde::Serialize;
use shadewright::source::{Diagnostic, Fix, Sources, Span};

use crate::{Edit, Location, Project, Range, Workspace};

/// A diagnostic, placed in the document that was asked about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// Where it is. For a fault in an included or imported file, that is the directive or the name that leads there.
    pub range: Range,
    /// `error`, `warning` or `info`.
    pub severity: &'static str,
    /// The name that `shadewright explain` takes.
    pub code: &'static str,
    /// What is wrong; then notes and advice, a line each.
    pub message: String,
    /// Other places that explain it.
    pub related: Vec<(Location, String)>,
    /// Changes, any one of which may put it right.
    pub fixes: Vec<QuickFix>,
}

/// A change that an editor can offer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct QuickFix {
    /// What a menu calls it.
    pub title: String,
    /// The change.
    pub edit: Edit,
}

impl<P: Project> Workspace<P> {
    /// What the compiler and the lints have to say of an open document.
    pub fn problems(&self, path: &str) -> Vec<Problem> {
        let Some(shader) = self.shader(path) else { return Vec::new() };
        let (sources, is_root) = (&shader.output.sources, shader.request.inputs[0].name == path);
        let fault = shader.settings.fault.as_ref().map(|fault| Diagnostic::warning("manifest", fault));
        let mut problems = Vec::new();
        for problem in fault.iter().chain(&shader.output.diagnostics).filter_map(|it| place(it, sources, path, is_root))
        {
            // A file that is included twice has its faults twice.
            if !problems.contains(&problem) {
                problems.push(problem);
            }
        }
        problems
    }
}

fn place(diagnostic: &Diagnostic, sources: &Sources, path: &str, is_root: bool) -> Option<Problem> {
    let is_here = |span: &Span| sources[sources.file_at(span.start)].name == path;
    let own = diagnostic.span().filter(is_here);
    let span = own.or_else(|| diagnostic.secondary.iter().map(|label| label.span).rfind(is_here));
    // A warning about another file is for when that file is open.
    let is_elsewhere = own.is_none() && diagnostic.primary.is_some();
    if is_elsewhere && !diagnostic.is_error() || span.is_none() && !is_root {
        return None;
    }
    let mut related = Vec::new();
    let mut message = diagnostic.message.clone();
    if let Some(primary) = diagnostic.primary.as_ref().filter(|_| is_elsewhere) {
        let (file, line) = sources.physical_line_of(primary.span.start);
        message = format!("{}:{line}: {message}", file.rsplit('/').next().unwrap_or(file));
        related.push((Location::of(sources, primary.span), diagnostic.message.clone()));
    }
    let label = diagnostic.primary.iter().map(|label| &label.message).filter(|text| !text.is_empty());
    label.chain(&diagnostic.notes).chain(&diagnostic.help).for_each(|line| message.extend(["\n", line]));
    related.extend(diagnostic.secondary.iter().map(|label| (Location::of(sources, label.span), label.message.clone())));
    related.retain(|(location, _)| location.path != shadewright::source::COMMAND_LINE);
    Some(Problem {
        range: span.map(|span| Location::of(sources, span).range).unwrap_or_default(),
        severity: diagnostic.severity.name(),
        code: diagnostic.code,
        message,
        related,
        fixes: own.map_or(Vec::new(), |span| fixes(diagnostic, span, sources)),
    })
}

fn fixes(diagnostic: &Diagnostic, span: Span, sources: &Sources) -> Vec<QuickFix> {
    let (file, line) = (&sources[sources.file_at(span.start)], sources.line_around(span.start));
    let ending = if file.text.contains("\r\n") { "\r\n" } else { "\n" };
    let insertion = |at: u32, text| Edit { location: Location::of(sources, Span::new(at, at)), text };
    let offered = diagnostic.fixes.iter().map(|fix| match fix {
        Fix::Replace(span, text) => QuickFix {
            title: format!("{} `{text}`", if span.start == span.end { "Add" } else { "Write" }),
            edit: Edit { location: Location::of(sources, *span), text: text.clone() },
        },
        Fix::AddDirective(directive) => {
            let after = header_length(&file.text).map(|length| sources.line_around(file.start + length as u32).end);
            let at = after.filter(|&after| after <= line.start).unwrap_or(file.start);
            QuickFix { title: format!("Add `{directive}`"), edit: insertion(at, format!("{directive}{ending}")) }
        }
    });
    let is_lint = !diagnostic.is_error() && shadewright::source::lints::NAMES.contains(&diagnostic.code);
    // A line of its own would break a `#define` that goes on over this one.
    let is_continued = sources.text(Span::new(file.start, line.start)).trim_end().ends_with('\\');
    let allowing = (is_lint && !is_continued).then(|| {
        let text = sources.text(line);
        let indent = &text[..text.len() - text.trim_start_matches([' ', '\t']).len()];
        let comment = format!("{indent}// shadewright: allow({}){ending}", diagnostic.code);
        QuickFix { title: format!("Allow `{}` here", diagnostic.code), edit: insertion(line.start, comment) }
    });
    offered.filter(|fix| fix.edit.location.path != shadewright::source::COMMAND_LINE).chain(allowing).collect()
}

/// The offset of the end of what must come before a directive: GLSL's `#version`, or WESL's last import.
fn header_length(text: &str) -> Option<usize> {
    use shadewright_format::{Syntax, tokens::tokens};
    let tokens = tokens(text, Syntax::Wgsl);
    let version = tokens.iter().find(|token| token.text.starts_with('#') && token.text.contains("version"));
    let import = || tokens[tokens.iter().rposition(|token| token.text == "import")?..].iter().find(|it| it.text == ";");
    version.or_else(import).map(|token| token.start)
}
