//! Expands each entry of a manifest into one job for each permutation.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use shadewright::Language;
use shadewright::source::limits::spirv::PERMUTATIONS;
use toml::{Table, Value};

use crate::has_suffix;
use crate::manifest::Entry;
use crate::patterns::{Finder, Source};
use crate::text::identifiers;

/// One permutation of one shader.
#[derive(Debug)]
pub struct Job {
    pub name: String,
    pub source: String,
    pub entry: Arc<Entry>,
    pub defines: Vec<(String, String)>,
}

/// One value of an axis: what it is called, and what it defines.
struct Choice {
    label: String,
    defines: Table,
}

pub fn label(value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(format!("{number:?}")),
        Value::Boolean(is_set) => Ok(u8::from(*is_set).to_string()),
        _ => Err(format!("a value must be a string, a number or a boolean, not {}", value.type_str())),
    }
}

fn choices(axis: &str, values: &Value) -> Result<Vec<Choice>, String> {
    let listed = |value: &Value| {
        Ok(Choice { label: label(value)?, defines: Table::from_iter([(axis.to_owned(), value.clone())]) })
    };
    let labelled = |(label, defines): (&String, &Value)| match defines {
        Value::Table(defines) => Ok(Choice { label: label.clone(), defines: defines.clone() }),
        _ => Err(format!("`{axis}.{label}` must be a table of defines")),
    };
    match values {
        Value::Array(values) if !values.is_empty() => values.iter().map(listed).collect(),
        Value::Table(values) if !values.is_empty() => values.iter().map(labelled).collect(),
        _ => Err(format!("the axis `{axis}` must be a list of values or a table of labels, and not empty")),
    }
}

/// Fills `{AXIS}` and `{source}` in the entry's name; by default the name is the source's, and then the labels.
fn name(entry: &Entry, file: &str, chosen: &[(&str, &Choice)]) -> Result<String, String> {
    let names_language = ["glsl", "wgsl", "wesl"].iter().any(|suffix| has_suffix(file, suffix));
    let stem = file.rsplit_once('.').filter(|_| names_language).map_or(file, |(stem, _)| stem);
    let name = match &entry.name {
        Some(pattern) => chosen
            .iter()
            .fold(pattern.clone(), |name, (axis, choice)| name.replace(&format!("{{{axis}}}"), &choice.label))
            .replace("{source}", stem),
        None => chosen.iter().fold(stem.to_owned(), |name, (_, choice)| format!("{name}_{}", choice.label)),
    };
    let is_plain = |part: &str| {
        !matches!(part, "" | "." | "..") && !part.contains(['{', '}', '\\', ':']) && !part.contains(char::is_control)
    };
    if name.split('/').all(is_plain) {
        Ok(name)
    } else {
        Err(format!("`{name}` is not a relative file name, or has a `{{...}}` that is not an axis"))
    }
}

/// The position and the label of each axis that an `exclude` rule names.
fn exclusion(rule: &Table, axes: &[(&str, Vec<Choice>)]) -> Result<Vec<(usize, String)>, String> {
    let resolve = |(axis, value): (&String, &Value)| {
        let label = label(value)?;
        let index = axes.iter().position(|(name, choices)| name == axis && choices.iter().any(|it| it.label == label));
        Ok((index.ok_or_else(|| format!("`exclude` has a value of `{axis}` that the matrix lacks"))?, label))
    };
    rule.iter().map(resolve).collect()
}

/// The entry's own defines, and over them those of the choices.
fn defines(entry: &Entry, source: &str, chosen: &[(&str, &Choice)]) -> Result<Vec<(String, String)>, String> {
    let all: Table =
        entry.defines.clone().into_iter().chain(chosen.iter().flat_map(|(_, choice)| choice.defines.clone())).collect();
    // To a preprocessor, false is a macro that is not defined.
    let keeps_false = Language::from_file_name(source) == Language::Wgsl;
    let set = all.iter().filter(|(_, value)| keeps_false || value.as_bool() != Some(false));
    // To WESL, 0 is a constant, and its feature is on.
    let text = |value: &Value| match value.as_bool().filter(|_| has_suffix(source, "wesl")) {
        Some(is_on) => Ok(is_on.to_string()),
        None => label(value),
    };
    set.map(|(name, value)| Ok((name.clone(), text(value)?))).collect()
}

fn permutations(
    entry: &Arc<Entry>,
    Source { path: source, matched }: &Source,
    jobs: &mut Vec<Job>,
) -> Result<(), String> {
    let axes = entry
        .matrix
        .iter()
        .map(|(axis, values)| Ok((axis.as_str(), choices(axis, values)?)))
        .collect::<Result<Vec<_>, String>>()?;
    let count = axes.iter().fold(1usize, |count, (_, choices)| count.saturating_mul(choices.len()));
    PERMUTATIONS.check(count.saturating_add(jobs.len())).map_err(|error| error.message.clone())?;
    let exclusions = entry.exclude.iter().map(|rule| exclusion(rule, &axes)).collect::<Result<Vec<_>, _>>()?;
    for mut number in 0..count {
        // The last axis changes fastest.
        let mut chosen = Vec::new();
        for (axis, choices) in axes.iter().rev() {
            chosen.insert(0, (*axis, &choices[number % choices.len()]));
            number /= choices.len();
        }
        let is_chosen =
            |(index, label): &(usize, String)| matches!(chosen[*index], (_, choice) if choice.label == *label);
        if exclusions.iter().any(|rule| rule.iter().all(is_chosen)) {
            continue;
        }
        let (defines, name) = (defines(entry, source, &chosen)?, name(entry, matched, &chosen)?);
        jobs.push(Job { name, source: source.to_owned(), entry: entry.clone(), defines });
    }
    Ok(())
}

/// A path that may have been written on Windows.
fn portable(path: &str) -> Result<String, String> {
    if path.contains(char::is_control) {
        return Err(format!("TOML reads a backslash in {path:?} as an escape: write `/` instead"));
    }
    Ok(path.replace('\\', "/"))
}

/// The jobs of a manifest's entries, in order. No two have names that would be one file or one identifier.
pub fn expand(entries: impl Iterator<Item = Entry>, finder: &mut Finder) -> Result<Vec<Job>, String> {
    let mut jobs = Vec::new();
    for (number, entry) in (1..).zip(entries) {
        let source = entry.source.as_ref().ok_or_else(|| format!("shader {number} has no `source`"))?;
        let in_shader = |problem| format!("shader {number} ({}): {problem}", source.escape_debug());
        let source = portable(source).map_err(in_shader)?;
        let include = entry.include.iter().map(|it| portable(it)).collect::<Result<_, _>>().map_err(in_shader)?;
        let entry = Arc::new(Entry { include, ..entry });
        (finder.find(&source))
            .and_then(|files| files.iter().try_for_each(|file| permutations(&entry, file, &mut jobs)))
            .map_err(|problem| format!("shader {number} ({source}): {problem}"))?;
    }
    // Names must stay apart as identifiers, and on file systems that ignore case.
    let mut seen = FxHashMap::default();
    for (job, identifier) in jobs.iter().zip(identifiers(jobs.iter().map(|job| job.name.as_str()))) {
        if let Some(other) = seen.insert(identifier.to_uppercase(), &job.name) {
            return Err(format!(
                "the names `{other}` and `{}` collide: give each shader a `name` that has every axis, as in \"a_{{AXIS}}\"",
                job.name
            ));
        }
    }
    Ok(jobs)
}
