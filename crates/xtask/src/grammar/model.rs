//! The grammar files, read into one shape: every opcode list and enumeration is a table of rows.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

/// File stem, Rust name, and the prefix that keeps the set's operand kinds apart from other sets'.
const EXTENDED_SETS: [(&str, &str, &str); 17] = [
    ("glsl.std.450", "GlslStd450", ""),
    ("opencl.std.100", "OpenClStd", ""),
    ("debuginfo", "DebugInfo", ""),
    ("opencl.debuginfo.100", "OpenClDebugInfo", "OpenCl"),
    ("nonsemantic.shader.debuginfo", "ShaderDebugInfo", "Shader"),
    ("nonsemantic.graph.debuginfo", "GraphDebugInfo", ""),
    ("nonsemantic.debugprintf", "DebugPrintf", ""),
    ("nonsemantic.debugbreak", "DebugBreak", ""),
    ("nonsemantic.clspvreflection", "ClspvReflection", ""),
    ("nonsemantic.vkspreflection", "VkspReflection", ""),
    ("spv-amd-gcn-shader", "AmdGcnShader", ""),
    ("spv-amd-shader-ballot", "AmdShaderBallot", ""),
    ("spv-amd-shader-explicit-vertex-parameter", "AmdExplicitVertexParameter", ""),
    ("spv-amd-shader-trinary-minmax", "AmdTrinaryMinMax", ""),
    ("tosa.001000.1", "Tosa", ""),
    ("arm.motion-engine.100", "ArmMotionEngine", ""),
    ("arm.experimental-ml-operations", "ArmExperimentalMl", ""),
];

/// Extensions that add no token, and so appear nowhere in the grammar.
const TOKENLESS_EXTENSIONS: [&str; 6] = [
    "SPV_KHR_non_semantic_info",
    "SPV_AMD_gpu_shader_half_float",
    "SPV_AMD_gpu_shader_int16",
    "SPV_VALIDATOR_ignore_type_decl_unique",
    "SPV_EXT_relaxed_printf_string_address_space",
    "SPV_AMD_gpu_shader_half_float_fetch",
];

pub struct Operand {
    pub kind: String,
    pub quantifier: &'static str,
    pub name: String,
}

#[derive(Default)]
pub struct Row {
    pub value: u32,
    /// The main name, then its aliases.
    pub names: Vec<String>,
    pub class: String,
    pub operands: Vec<Operand>,
    pub capabilities: Vec<String>,
    pub extensions: Vec<String>,
    pub first_version: Option<String>,
    pub last_version: Option<String>,
}

pub struct Table {
    pub name: String,
    /// The grammar's category of an operand kind, or `Op`, `Extension` or `ExtInst`.
    pub category: String,
    pub rows: Vec<Row>,
}

pub struct Grammar {
    /// Operand kinds, then `Op`, `Extension` and the extended sets.
    pub tables: Vec<Table>,
    pub kind_count: usize,
    /// Vendor and tool, by generator number.
    pub generators: Vec<(String, String)>,
}

fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn texts(value: &Value, key: &str) -> Vec<String> {
    list(value, key).iter().map(text).collect()
}

fn number(value: &Value) -> Result<u32> {
    Ok(match value.as_str() {
        Some(digits) => digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| u32::from_str_radix(hex, 16))?,
        None => value.as_u64().context("a value is missing")?.try_into()?,
    })
}

/// Extensions file their types and constants under any class, so for those the name decides.
fn class(instruction: &Value) -> String {
    let (name, class) = (text(&instruction["opname"]), text(&instruction["class"]));
    if name.starts_with("OpType") {
        "TypeDeclaration".to_owned()
    } else if name.starts_with("OpConstant") || name.starts_with("OpSpecConstant") {
        "ConstantCreation".to_owned()
    } else {
        class.replace("_and_", "").replace(['-', '_'], "").replace("@exclude", "Other")
    }
}

/// One grammar file, with the prefix for the operand kinds that it declares.
struct File {
    json: Value,
    prefix: &'static str,
}

impl File {
    fn load(path: &Path, prefix: &'static str) -> Result<File> {
        let contents = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(File { json: serde_json::from_str(&contents)?, prefix })
    }

    fn kind_name(&self, kind: &Value) -> String {
        let is_local = list(&self.json, "operand_kinds").iter().any(|local| local["kind"] == *kind);
        format!("{}{}", if is_local { self.prefix } else { "" }, text(kind))
    }

    fn operand(&self, operand: &Value) -> Operand {
        let quantifier = match operand["quantifier"].as_str() {
            Some("?") => "Optional",
            Some("*") => "Any",
            _ => "One",
        };
        let name = text(&operand["name"]);
        let name = name.split([',', '\n']).next().unwrap_or_default().replace(['\'', '~'], "");
        Operand { kind: self.kind_name(&operand["kind"]), quantifier, name }
    }

    fn rows(&self, items: &[Value], [name, value, operands]: [&str; 3]) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        for item in items {
            rows.push(Row {
                value: number(&item[value])?,
                names: [vec![text(&item[name])], texts(item, "aliases")].concat(),
                class: class(item),
                operands: list(item, operands).iter().map(|operand| self.operand(operand)).collect(),
                capabilities: texts(item, "capabilities"),
                extensions: texts(item, "extensions"),
                first_version: Some(item["version"].as_str().unwrap_or("1.0").to_owned()).filter(|v| v != "None"),
                last_version: item["lastVersion"].as_str().map(str::to_owned),
            });
        }
        rows.sort_by_key(|row| row.value);
        Ok(rows)
    }

    fn instructions(&self, name: &str, category: &str) -> Result<Table> {
        let rows = self.rows(list(&self.json, "instructions"), ["opname", "opcode", "operands"])?;
        Ok(Table { name: name.to_owned(), category: category.to_owned(), rows })
    }

    fn kinds(&self) -> Result<Vec<Table>> {
        let table = |kind: &Value| {
            let rows = self.rows(list(kind, "enumerants"), ["enumerant", "value", "parameters"])?;
            Ok(Table { name: self.kind_name(&kind["kind"]), category: text(&kind["category"]), rows })
        };
        list(&self.json, "operand_kinds").iter().map(table).collect()
    }
}

fn generators(registry: &str) -> Vec<(String, String)> {
    let attribute = |line: &str, name: &str| {
        let rest = line.split_once(&format!(" {name}=\"")).map_or("", |(_, rest)| rest);
        rest.split('"').next().unwrap_or_default().to_owned()
    };
    let entries = registry.lines().filter(|line| line.trim_start().starts_with("<id value="));
    entries.map(|line| (attribute(line, "vendor"), attribute(line, "tool"))).collect()
}

impl Grammar {
    pub fn load(directory: &Path) -> Result<Grammar> {
        let core = File::load(&directory.join("spirv.core.grammar.json"), "")?;
        let mut tables = core.kinds()?;
        let mut sets = Vec::new();
        for (stem, name, prefix) in EXTENDED_SETS {
            let file = File::load(&directory.join(format!("extinst.{stem}.grammar.json")), prefix)?;
            tables.extend(file.kinds()?);
            sets.push(file.instructions(name, "ExtInst")?);
        }
        let kind_count = tables.len();
        tables.push(core.instructions("Op", "Op")?);

        let rows = tables.iter().chain(&sets).flat_map(|table| &table.rows);
        let mut names: BTreeSet<String> = rows.flat_map(|row| row.extensions.clone()).collect();
        names.extend(TOKENLESS_EXTENSIONS.map(str::to_owned));
        let rows = (0..).zip(names).map(|(value, name)| Row { value, names: vec![name], ..Row::default() }).collect();
        tables.push(Table { name: "Extension".to_owned(), category: "Extension".to_owned(), rows });
        tables.extend(sets);
        Ok(Grammar { tables, kind_count, generators: generators(&fs::read_to_string(directory.join("spir-v.xml"))?) })
    }

    pub fn table(&self, name: &str) -> &Table {
        self.tables.iter().find(|table| table.name == name).expect("the grammar declares the kinds that it uses")
    }
}
