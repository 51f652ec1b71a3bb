//! Expands a `families.txt` into functions that list each family's members by name.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};

use super::constants::constant_name;
use super::model::Grammar;

/// Whether `name` fits `pattern`, in which `*` stands for any text.
fn fits(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*') {
        None => pattern == name,
        Some((start, rest)) => {
            name.strip_prefix(start).is_some_and(|tail| (0..=tail.len()).any(|at| fits(rest, &tail[at..])))
        }
    }
}

/// Those of `names` that the items select, in the grammar's order.
fn members<'a>(names: &'a [String], items: &str) -> Result<Vec<&'a String>> {
    let position = |name: &str| names.iter().position(|it| it == name).with_context(|| format!("there is no {name}"));
    let mut is_member = vec![false; names.len()];
    for item in items.split_whitespace() {
        let (pattern, is_wanted) = item.strip_prefix('!').map_or((item, true), |rest| (rest, false));
        let selected: Vec<_> = match pattern.split_once("..") {
            Some((first, "")) => (position(first)?..names.len()).collect(),
            Some((first, last)) => (position(first)?..=position(last)?).collect(),
            None => (0..names.len()).filter(|&at| fits(pattern, &names[at])).collect(),
        };
        ensure!(!selected.is_empty(), "nothing fits {pattern}");
        selected.into_iter().for_each(|at| is_member[at] = is_wanted);
    }
    Ok(names.iter().zip(is_member).filter_map(|(name, is_member)| is_member.then_some(name)).collect())
}

/// `spirv` is the path by which the generated file reaches the `spirv` crate.
pub fn render(grammar: &Grammar, table: &str, spirv: &str) -> Result<String> {
    let mut out = String::new();
    for paragraph in table.split("\n\n").filter(|paragraph| !paragraph.starts_with('#')) {
        let (about, row): (Vec<_>, Vec<_>) = paragraph.lines().partition(|line| line.starts_with("///"));
        let row = row.join(" ");
        let parts = row.split_once('(').and_then(|(function, rest)| Some((function, rest.split_once("):")?)));
        let (function, (kind, items)) = parts.with_context(|| format!("expected `name(Kind): members`: {row}"))?;
        let table = grammar.table(kind);
        let names: Vec<_> = table.rows.iter().map(|row| constant_name(table, &row.names[0])).collect();
        let members = members(&names, items).with_context(|| format!("in {function}"))?;
        writeln!(
            out,
            "{}\n#[inline]\npub(crate) const fn {function}(value: {spirv}::{kind}) -> bool {{",
            about.join("\n")
        )?;
        writeln!(out, "    use {spirv}::{kind} as K;\n    matches!(\n        value,")?;
        members.iter().try_for_each(|member| writeln!(out, "        | K::{member}"))?;
        writeln!(out, "    )\n}}\n")?;
    }
    Ok(out.trim_end().to_owned() + "\n")
}
