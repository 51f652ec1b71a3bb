//! Fields as text for people: a line for each value, and a table for each list.

use std::fmt::{self, Write};

use crate::value::{Map, Value, hex_digits, json};

/// A value on one line. A file's own text is escaped, so that it cannot steer a terminal.
fn cell(value: &Value) -> String {
    match value {
        Value::Word(word) => (*word).to_owned(),
        Value::Text(text) => text.escape_debug().to_string(),
        Value::Float(value) => format!("{value:?}"),
        Value::Bytes(bytes) => hex_digits(bytes),
        Value::Row(items) => items.iter().map(cell).collect::<Vec<_>>().join(", "),
        Value::List(items) => items.iter().map(|item| format!("({})", cell(item))).collect::<Vec<_>>().join(" "),
        Value::Map(map) => {
            let shown = map.iter().filter_map(|(key, value)| match value {
                Value::Bool(is_set) => is_set.then(|| (*key).to_owned()),
                _ => Some(format!("{key}={}", cell(value))),
            });
            shown.collect::<Vec<_>>().join(" ")
        }
        other => json(other).to_string(),
    }
}

/// Rows that are maps, with a column for each key that any of them has.
fn table(rows: &[Value], indent: usize, out: &mut impl Write) -> fmt::Result {
    let mut columns: Vec<&str> = Vec::new();
    for (key, _) in rows.iter().flat_map(|row| if let Value::Map(map) = row { &map[..] } else { &[] }) {
        columns.extend((!columns.contains(key)).then_some(key));
    }
    let header = columns.iter().map(|&key| key.to_owned()).collect();
    let cells = rows.iter().map(|row| columns.iter().map(|key| row.get(key).map(cell).unwrap_or_default()).collect());
    let lines: Vec<Vec<String>> = [header].into_iter().chain(cells).collect();
    // One long name should not widen every row.
    let width = |column: usize| lines.iter().map(|line| line[column].len().min(60)).max().unwrap_or(0);
    let widths: Vec<_> = (0..columns.len()).map(width).collect();
    lines.iter().try_for_each(|line| {
        let padded: Vec<_> = line.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        writeln!(out, "{:indent$}{}", "", padded.join("  ").trim_end())
    })
}

pub(crate) fn section(map: &Map, indent: usize, out: &mut impl Write) -> fmt::Result {
    let is_block = |value: &Value| matches!(value, Value::List(_) | Value::Map(_));
    let width = map.iter().filter(|(_, value)| !is_block(value)).map(|(key, _)| key.len()).max().unwrap_or(0);
    for (key, value) in map.iter().filter(|(_, value)| !is_block(value)) {
        writeln!(out, "{:indent$}{key:width$}  {}", "", cell(value))?;
    }
    map.iter().try_for_each(|(key, value)| match value {
        Value::List(rows) if !rows.is_empty() => {
            writeln!(out, "\n{:indent$}{key}", "").and_then(|()| table(rows, indent + 2, out))
        }
        Value::Map(inner) => writeln!(out, "\n{:indent$}{key}", "").and_then(|()| section(inner, indent + 2, out)),
        _ => Ok(()),
    })
}
