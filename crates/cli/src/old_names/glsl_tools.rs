//! What the command lines of glslang and glslc share.

use shadewright::glsl::{self, BindingShift, ResourceKind, Stage};
use shadewright::source::Sources;
use shadewright_build::with_real_names;

use crate::flags::Flags;

pub const NO_HLSL: &str = "it is for HLSL, which DXC and Slang compile";

/// The name and the value in what follows `-D`: `NAME`, which is defined as nothing, or `NAME=VALUE`.
pub fn definition(text: &str) -> (&str, &str) {
    text.split_once('=').unwrap_or((text, ""))
}

pub fn number(flags: &mut Flags) -> anyhow::Result<u32> {
    let value = flags.value()?;
    value.parse().map_err(|_| flags.invalid(&value))
}

/// Reads `[STAGE] NUMBER`.
pub fn binding_shift(flags: &mut Flags, kind: ResourceKind) -> anyhow::Result<BindingShift> {
    Ok(BindingShift { kind, stage: flags.optional(Stage::from_name), set: None, by: number(flags)? })
}

/// A Make rule: `target`, which is escaped already, depends on every file that was read.
pub fn make_rule(target: &str, sources: &Sources, escape: fn(&str) -> String) -> Vec<u8> {
    let mut seen = std::collections::HashSet::new();
    let files = sources.files().filter(|(_, file)| file.name != glsl::PREAMBLE && seen.insert(&file.name));
    let names: Vec<_> = files.map(|(_, file)| escape(&file.name)).collect();
    with_real_names(&format!("{target}: {}\n", names.join(" ")))
}
