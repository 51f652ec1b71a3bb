//! The parts whose formats are known.

pub(crate) mod fxc;
mod names;
mod pipeline_state;
pub(crate) mod program;
mod root_signature;
pub(crate) mod runtime_data;
pub(crate) mod signature;
mod small;

pub(crate) use self::names::SHADER_KINDS;
use crate::reader::Reader;
use crate::value::Value;
use crate::yaml::Dialect;
use crate::yaml::input::Node;
use crate::{Container, Error, Part, PartName, Result};

/// What a part needs to know of the others.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    /// The `ShaderKind` of the DXIL part.
    pub shader_kind: Option<u8>,
}

impl Context {
    pub fn of(container: &Container) -> Self {
        Self { shader_kind: container.find(b"DXIL").and_then(|part| part.data.get(2).copied()) }
    }
}

/// A kind of part that has a YAML form.
pub(crate) struct Format {
    names: &'static [&'static [u8; 4]],
    pub key: &'static str,
    /// `None` if there is nothing to say, or the part is of a version that is not known.
    read: for<'a> fn(&Reader<'a>, Context) -> Result<Option<Value<'a>>>,
    pub write: fn(Node, Dialect) -> Result<Vec<u8>>,
}

pub(crate) const FORMATS: [Format; 7] = [
    Format { names: &[b"DXIL", b"ILDB", b"STAT"], key: "Program", read: program::read, write: program::write },
    Format { names: &[b"SFI0"], key: "Flags", read: small::read_features, write: small::write_features },
    Format { names: &[b"HASH"], key: "Hash", read: small::read_hash, write: small::write_hash },
    Format { names: &[b"PSV0"], key: "PSVInfo", read: pipeline_state::read, write: pipeline_state::write },
    Format { names: &[b"ISG1", b"OSG1", b"PSG1"], key: "Signature", read: signature::read, write: signature::write },
    Format { names: &[b"RTS0"], key: "RootSignature", read: root_signature::read, write: root_signature::write },
    Format { names: &[b"ILDN"], key: "DebugName", read: small::read_debug_name, write: small::write_debug_name },
];

impl Format {
    pub fn of(name: PartName) -> Option<&'static Self> {
        FORMATS.iter().find(|format| format.names.contains(&name.code()))
    }
}

/// A part's fields, if its format is known.
pub(crate) fn describe<'a>(part: &'a Part, context: Context) -> Result<Option<(&'static Format, Value<'a>)>> {
    let format = Format::of(part.name).filter(|_| part.name.code() != b"STAT" || program::holds_program(part));
    let Some(format) = format else { return Ok(None) };
    Ok((format.read)(&part.reader(), context)?.map(|value| (format, value)))
}

/// Checks the parts that Direct3D reads. Debug information and reflection can be broken and still be removed.
pub(crate) fn check(container: &Container) -> Result<()> {
    let (context, mut seen) = (Context::of(container), Vec::new());
    let is_needed = |name: PartName| Format::of(name).is_some() && !matches!(name.code(), b"ILDB" | b"ILDN" | b"STAT");
    for part in container.parts.iter().filter(|part| is_needed(part.name)) {
        if seen.contains(&part.name) {
            return Err(Error::new(format!(
                "part {}, offset {}: a container can have only one such part",
                part.name, part.offset
            )));
        }
        seen.push(part.name);
        describe(part, context)?;
    }
    Ok(())
}
