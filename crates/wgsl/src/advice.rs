//! Adds to finished diagnostics what helps to act on them: the nearest overloads, and habits of other languages.
//!
//! Standing in for Tint, we give none of it.

use rustc_hash::FxHashMap;
use shadewright_source::advice::{add_nearest_overloads, advise_on_habit};
use shadewright_source::{Diagnostic, Fix, Sources, Span};

use crate::builtins::{Overload, Properties};
use crate::module::Module;
use crate::resolve::Symbol;
use crate::syntax::ExprKind;
use crate::types::Type;

const HABITS: &str = include_str!("../tables/habits.txt");

/// Advice that the text alone can give.
#[cold]
pub(crate) fn advise(diagnostics: &mut [Diagnostic], sources: &Sources) {
    for diagnostic in diagnostics.iter_mut().filter(|it| it.is_error()) {
        let Some(span) = diagnostic.span() else { continue };
        let (line, word) = (sources.line_around(span.start), sources.text(span));
        let before = sources.text(Span::new(line.start, span.start));
        match diagnostic.code {
            "unknown-name" if before.ends_with('@') && matches!(word, "if" | "elif" | "else") => {
                diagnostic.help =
                    Some("this is WESL, so end the file's name with .wesl, or pass `--language wesl`".into());
                diagnostic.fixes.clear();
            }
            "syntax" if diagnostic.message.starts_with("expected `;`") && before.trim().is_empty() => {
                let file = &sources[sources.file_at(span.start)];
                let code = sources.text(Span::new(file.start, span.start)).trim_end();
                let end = file.start + code.len() as u32;
                if !code.rsplit('\n').next().is_some_and(|last| last.contains("//")) {
                    diagnostic.add_secondary(Span::new(end, end), "add `;` here");
                    diagnostic.fixes.push(Fix::Replace(Span::new(end, end), ";".to_owned()));
                }
            }
            "syntax" if diagnostic.message.starts_with("expected `{`") && is_in_control_header(before) => {
                diagnostic.help = Some("a body needs braces, even if it is one statement".to_owned());
            }
            "syntax" | "unknown-name" | "reserved-word" => advise_on_habit(diagnostic, sources, HABITS),
            _ => {}
        }
    }
}

fn is_in_control_header(line: &str) -> bool {
    shadewright_source::words(line).any(|(_, word)| matches!(word, "if" | "else" | "for" | "while"))
}

/// Advice that needs the types of expressions.
#[cold]
pub(crate) fn advise_with_types(module: &mut Module, diagnostics: &mut [Diagnostic]) {
    let tree = module.tree;
    let at: FxHashMap<_, _> = tree.exprs.values().iter().map(|expr| (expr.span, expr.kind)).collect();
    for diagnostic in diagnostics {
        match (diagnostic.code, diagnostic.span().and_then(|span| at.get(&span))) {
            ("overload", Some(&ExprKind::Call(callee, arguments))) => {
                let Symbol::Builtin(builtin) = module.symbol(callee) else { continue };
                if Overload::at(builtin.overloads().start).is(Properties::CUSTOM) {
                    continue;
                }
                let types: Vec<_> = tree[arguments].iter().map(|&it| module.ty(it)).collect();
                let shown: Vec<_> =
                    tree[arguments].iter().map(|&it| (tree[it].span, module.show(module.ty(it)))).collect();
                let rows = builtin.overloads().map(Overload::at).zip(builtin.spellings());
                let misses = rows.map(|(row, text)| row.near_miss(&text, &types, &mut module.types, tree)).collect();
                diagnostic.notes.clear();
                add_nearest_overloads(diagnostic, &shown, misses);
            }
            ("type", Some(_))
                if diagnostic.message.contains("`atomic<") && diagnostic.message.contains("assignment") =>
            {
                diagnostic.help = Some("write `atomicStore(&target, value)`".to_owned());
            }
            ("operator", Some(&ExprKind::Binary(_, left, right))) => {
                let (from, to) = (module.ty(right), module.ty(left));
                let is_concrete = |ty: Type| ty.is_scalar_or_vector() && !module.types.is_abstract(ty);
                if is_concrete(from) && is_concrete(to) && from.scalar() != to.scalar() && diagnostic.help.is_none() {
                    let wanted = module.show(from.with_scalar(to.scalar()));
                    diagnostic.help =
                        Some(format!("no number is converted for you, so write `{wanted}(...)` or the like"));
                }
            }
            _ => {}
        }
    }
}
