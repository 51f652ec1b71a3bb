//! A summary of a container, for people and for programs.

use std::fmt::{self, Write};

use crate::parts::{self, Context, SHADER_KINDS, fxc, runtime_data, signature};
use crate::value::{Map, Value, hex_digits};
use crate::{Container, Result, digest};

/// The parts, stage, shader model, signatures, resources and root signature. It displays as tables.
pub struct Info<'a>(Map<'a>);

const SIGNATURES: [(&str, &[&[u8; 4]]); 3] = [
    ("Inputs", &[b"ISG1", b"ISGN"]),
    ("Outputs", &[b"OSG1", b"OSG5", b"OSGN"]),
    ("PatchConstants", &[b"PSG1", b"PCSG"]),
];

impl Container<'_> {
    pub fn info(&self) -> Result<Info<'_>> {
        let first = |names: &[&[u8; 4]]| names.iter().find_map(|name| self.find(name));
        let fields = |name: &[u8; 4]| -> Result<Option<Value>> {
            let described = self.find(name).map(|part| parts::describe(part, Context::of(self))).transpose()?;
            Ok(described.flatten().map(|(_, value)| value))
        };
        let mut map: Map = vec![
            ("Digest", Value::Text(hex_digits(&digest::stored(self.file)))),
            ("DigestStatus", Value::Text(self.digest_status().to_string())),
        ];
        if let Some(program) = first(&[b"DXIL", b"ILDB", b"SHEX", b"SHDR"]) {
            let [kind, major, minor] = fxc::version_token(&program.reader())?;
            map.extend([("Stage", SHADER_KINDS.show(kind)), ("ShaderModel", Value::Text(format!("{major}.{minor}")))]);
        }
        let (state, mut lists) = (fields(b"PSV0")?, Map::new());
        let of_state = |key| state.as_ref().and_then(|state| state.get(key)).cloned();
        map.extend(of_state("EntryName").map(|name| ("EntryPoint", name)));
        let threads: Vec<_> = ["NumThreadsX", "NumThreadsY", "NumThreadsZ"].into_iter().filter_map(of_state).collect();
        map.extend(matches!(threads[..], [Value::Number(1..), ..]).then_some(("Threads", Value::Row(threads))));
        map.extend(fields(b"HASH")?.and_then(|hash| hash.get("Digest").cloned()).map(|hash| ("ShaderHash", hash)));
        map.extend(fields(b"ILDN")?.and_then(|name| name.get("DebugName").cloned()).map(|name| ("DebugName", name)));
        map.extend(fields(b"SFI0")?.map(|flags| ("Features", set_flags(&flags))));

        let row = |part: &crate::Part| {
            Value::Map(vec![
                ("Name", Value::Text(part.name.to_string())),
                ("Offset", part.offset.into()),
                ("Size", part.data.len().into()),
            ])
        };
        lists.push(("Parts", Value::List(self.parts.iter().map(row).collect())));
        for (key, names) in SIGNATURES {
            if let Some(part) = first(names) {
                lists.push((key, Value::List(signature::elements(&part.reader(), part.name)?)));
            }
        }
        match (self.find(b"RDEF"), self.find(b"RDAT")) {
            (Some(part), _) => lists.extend(fxc::resource_definitions(&part.reader())?),
            (_, Some(part)) => lists.extend(runtime_data::tables(&part.reader())?),
            _ => lists.extend(of_state("Resources").map(|resources| ("Resources", resources))),
        }
        lists.extend(fields(b"RTS0")?.map(|root| ("RootSignature", root)));
        map.extend(lists);
        Ok(Info(map))
    }
}

/// The keys that are true.
fn set_flags(flags: &Value) -> Value<'static> {
    let Value::Map(flags) = flags else { return Value::Row(Vec::new()) };
    Value::Row(
        flags
            .iter()
            .filter(|(_, value)| matches!(value, Value::Bool(true)))
            .map(|&(key, _)| Value::Word(key))
            .collect(),
    )
}

impl Info<'_> {
    pub fn to_json(&self) -> serde_json::Value {
        object(&self.0)
    }
}

fn object(map: &Map) -> serde_json::Value {
    map.iter().map(|(key, value)| (*key, json(value))).collect()
}

fn json(value: &Value) -> serde_json::Value {
    match value {
        Value::Bool(value) => (*value).into(),
        Value::Number(value) => (*value).into(),
        Value::Hex(value) => (*value).into(),
        Value::Float(value) => (*value).into(),
        Value::Word(word) => (*word).into(),
        Value::Text(text) => text.as_str().into(),
        Value::Bytes(bytes) | Value::Data(bytes) => hex_digits(bytes).into(),
        Value::Row(items) | Value::List(items) => items.iter().map(json).collect(),
        Value::Map(map) => object(map),
        Value::Remark(value) => json(value),
    }
}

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

fn section(map: &Map, indent: usize, out: &mut impl Write) -> fmt::Result {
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

impl fmt::Display for Info<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        section(&self.0, 0, f)
    }
}
