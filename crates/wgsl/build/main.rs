//! Turns `tables/functions.txt`, whose head explains its notation, into the arrays that `src/builtins` includes.

use std::fmt::Write;

const TABLE: &str = include_str!("../tables/functions.txt");
/// The names of parameters that tell a texture function what an argument is for. Each is a variant of `Role`.
const ROLES: [&str; 11] = [
    "coords",
    "array_index",
    "level",
    "sample_index",
    "bias",
    "depth_ref",
    "ddx",
    "ddy",
    "offset",
    "component",
    "value",
];

fn camel_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// The `Element` for a scalar's name.
fn element(name: &str) -> String {
    match name {
        "T" | "int" | "exponent" => camel_case(name),
        _ => format!("Is(Type::{})", name.to_uppercase()),
    }
}

/// A texture type's bit in a set of `TextureKind`s. A variant cannot start with a digit, so `2d` is `D2`.
fn texture_kind(name: &str) -> String {
    let kind = camel_case(name.trim_start_matches("texture_"));
    match kind.strip_prefix(|c: char| c.is_ascii_digit()) {
        Some(rest) => format!("1 << K::D{}{} as u32", &kind[..1], &rest[1..]),
        None => format!("1 << K::{kind} as u32"),
    }
}

/// The `Pattern` for a type.
fn pattern(text: &str) -> String {
    let (head, inner) = text.strip_suffix('>').and_then(|text| text.split_once('<')).unwrap_or((text, ""));
    match head {
        "" => "Nothing".to_owned(),
        "sampler" | "sampler_comparison" => format!("Sampler {{ comparison: {} }}", head != "sampler"),
        "ptr" => pattern(&inner["atomic<".len()..inner.len() - 1]).replace("Basic", "Atomic"),
        "vec2" | "vec3" | "vec4" => format!("Basic(Form::Components({}), {})", &head[3..], element(inner)),
        "vecN" | "matNxN" | "matCxR" | "matRxC" | "coords" | "size" => {
            format!("Basic(Form::{}, {})", camel_case(head), element(inner))
        }
        _ if head.starts_with("__") => camel_case(&head[2..]),
        _ if head.starts_with("tex") => {
            let (prefix, suffixes) = head.trim_end_matches('}').split_once('{').unwrap_or((head, ""));
            let kinds: Vec<_> = suffixes.split(',').map(|suffix| texture_kind(&format!("{prefix}{suffix}"))).collect();
            let texel = if inner.is_empty() { "None".to_owned() } else { format!("Some({})", element(inner)) };
            format!("Texture({}, {texel})", kinds.join(" | "))
        }
        _ => match head.strip_suffix('*') {
            Some(scalar) => format!("Basic(Form::Any, {})", element(scalar)),
            None => format!("Basic(Form::Components(1), {})", element(head)),
        },
    }
}

/// The `Role` and the `Pattern` for `name: type`.
fn parameter(text: &str) -> String {
    let (name, ty) = text.split_once(": ").expect("a parameter is `name: type`");
    let role = if ROLES.contains(&name) { camel_case(name) } else { "Other".to_owned() };
    format!("(Role::{role}, {})", pattern(ty))
}

/// The `Lowering` for the last column.
fn lowering(text: &str) -> String {
    let words: Vec<_> = text.split(' ').collect();
    let by_type = |names: &[&str], spell: fn(&str) -> String| {
        let names: Vec<_> = (0..3).map(|at| spell(names.get(at).unwrap_or(&names[0]))).collect();
        format!("[{}]", names.join(", "))
    };
    let op = |name: &str| format!("Op::{}", &name[2..]);
    let operation = |name: &str| match name.strip_prefix("Op") {
        Some(name) => format!("Core(Op::{name})"),
        None => format!("Glsl(GlslStd450::{name})"),
    };
    let scan = |name| format!("Subgroup({}, Some(GroupOperation::{name}))", by_type(&words[1..], op));
    match words[0] {
        "same" | "formula" | "texture" | "special" => camel_case(text),
        "atomic" => format!("Atomic({})", by_type(&words[1..], op)),
        "subgroup" => format!("Subgroup({}, None)", by_type(&words[1..], op)),
        "reduce" => scan("Reduce"),
        "inclusive" => scan("InclusiveScan"),
        "exclusive" => scan("ExclusiveScan"),
        _ => format!("Instruction({})", by_type(&words, operation)),
    }
}

/// A row's function name, and the code of its `Overload`.
fn row(line: &str) -> (&str, String) {
    let [signature, family, properties, lowered] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
        panic!("a row has four columns: {line}");
    };
    let name = &signature[..signature.find(['(', '<']).expect("a signature has parameters")];
    let (parameters, result) = signature.split_once('(').and_then(|(_, rest)| rest.split_once(')')).unwrap();
    let result = result.trim_start_matches(" -> ");
    let mut flags: Vec<_> = properties.split_whitespace().map(|flag| format!("P::{}", flag.to_uppercase())).collect();
    if result.is_empty() {
        flags.push("P::DISCARDABLE".to_owned());
    }
    let (parameters, result) = if properties.contains("custom") {
        (Vec::new(), pattern(""))
    } else {
        (parameters.split(", ").filter(|text| !text.is_empty()).map(parameter).collect(), pattern(result))
    };
    let family = match family {
        "" => "ANY".to_owned(),
        "concrete" => "CONCRETE_NUMBER".to_owned(),
        other => other.to_uppercase(),
    };
    let (builtin, parameters, flags) = (camel_case(name), parameters.join(", "), flags.join(", "));
    let lowered = lowering(lowered);
    (name, format!("row(B::{builtin}, &[{parameters}], {result}, family::{family}, &[{flags}], Lowering::{lowered})"))
}

/// The enumeration of the functions, their overloads, and where each function's start.
fn generate() -> String {
    let rows: Vec<_> = TABLE.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(row).collect();
    let mut firsts: Vec<_> = rows.iter().enumerate().map(|(at, (name, _))| (*name, at)).collect();
    firsts.dedup_by_key(|(name, _)| *name);
    let mut out = String::from(
        "use shadewright_eval::Operation::{Core, Glsl};\n\
         use shadewright_spirv::{GlslStd450, GroupOperation, Op};\n\n\
         use super::{Element::*, Form, Lowering, Overload, Pattern::*, Properties as P, Role, row};\n\
         use crate::types::{TextureKind as K, Type, family};\n\
         use Builtin as B;\n\n\
         crate::words::words! {\n    Builtin {\n",
    );
    for (name, _) in &firsts {
        writeln!(out, "        {} = {name:?},", camel_case(name)).unwrap();
    }
    let starts: Vec<_> = firsts.iter().map(|&(_, at)| at).chain([rows.len()]).collect();
    writeln!(out, "    }}\n}}\n\n/// Where each function's overloads start.").unwrap();
    writeln!(out, "pub(super) static STARTS: [u16; {}] = {starts:?};\n", starts.len()).unwrap();
    writeln!(out, "pub(super) static OVERLOADS: [Overload; {}] = [", rows.len()).unwrap();
    for (_, code) in &rows {
        writeln!(out, "    {code},").unwrap();
    }
    out + "];\n"
}

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=tables");
    let folder = std::env::var_os("OUT_DIR").expect("Cargo sets it");
    std::fs::write(std::path::Path::new(&folder).join("functions.rs"), generate())
}
