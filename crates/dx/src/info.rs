//! A summary of a container, for people and for programs.

use std::fmt::{self};

use crate::parts::{self, Context, SHADER_KINDS, fxc, runtime_data, signature};
use crate::tables::section;
use crate::value::{Map, Value, hex_digits, object};
use crate::{Container, Result, digest};

/// The parts, stage, shader model, signatures, resources and root signature. It displays as tables.
pub struct Info<'a> {
    facts: Map<'a>,
}

const SIGNATURES: [(&str, &[&[u8; 4]]); 3] = [
    ("Inputs", &[b"ISG1", b"ISGN"]),
    ("Outputs", &[b"OSG1", b"OSG5", b"OSGN"]),
    ("PatchConstants", &[b"PSG1", b"PCSG"]),
];

impl Container<'_> {
    /// A summary of the container. Fails if a part that it draws on is damaged.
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
        Ok(Info { facts: map })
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
    /// The same facts as JSON, under the same names.
    pub fn to_json(&self) -> serde_json::Value {
        object(&self.facts)
    }
}

impl fmt::Display for Info<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        section(&self.facts, 0, f)
    }
}
