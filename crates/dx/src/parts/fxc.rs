//! FXC's RDEF, and the header of its SHDR or SHEX. These are only read.

use super::*;
use crate::field::{self, Field, Kind, Names, field, word};
use crate::reader::number;
use crate::value::Map;

const INPUT_TYPES: Names = Names(
    "CBuffer TBuffer Texture Sampler UAVTyped Structured UAVStructured ByteAddress UAVByteAddress UAVAppendStructured
     UAVConsumeStructured UAVStructuredWithCounter RTAccelerationStructure UAVFeedbackTexture",
);
const DIMENSIONS: Names = Names(
    "Unknown Buffer Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray Texture3D
     TextureCube TextureCubeArray BufferEx",
);

/// The last field came with shader model 5.1.
const BINDING: [Field; 6] = [
    field("Name", 0, 4, Kind::Name),
    field("Type", 4, 4, Kind::Enum(INPUT_TYPES)),
    field("Dimension", 12, 4, Kind::Enum(DIMENSIONS)),
    word("Register", 20),
    word("Count", 24),
    word("Space", 32),
];
const VARIABLE: [Field; 3] = [field("Name", 0, 4, Kind::Name), word("Offset", 4), word("Size", 8)];

/// The shader's kind, and its model's major and minor version. A DXIL program starts the same way.
pub(crate) fn version_token(reader: &Reader) -> Result<[u32; 3]> {
    let token = reader.number("the version")? as u32;
    Ok([token >> 16, token >> 4 & 15, token & 15])
}

/// The compiler's name, the bindings, and the variables of the constant buffers.
pub(crate) fn resource_definitions(reader: &Reader) -> Result<Map<'static>> {
    let header = reader.take(28, "the header of the resource definitions")?;
    let (model, name_at) = ((header[17], header[16]), |offset| reader.text_at(offset));
    let (fields, size) = if model >= (5, 1) { (&BINDING[..], 40) } else { (&BINDING[..5], 32) };
    let bindings = reader.seek(number(header, 12)).records(number(header, 8), size, 0, "the list of bindings")?;
    let bindings =
        bindings.map(|record| field::read_named(fields, record, &name_at).map(Value::Map)).collect::<Result<_>>()?;
    let mut variables = Vec::new();
    for buffer in reader.seek(number(header, 4)).records(number(header, 0), 24, 0, "the list of constant buffers")? {
        let size = if model >= (5, 0) { 40 } else { 24 };
        for record in reader.seek(number(buffer, 8)).records(number(buffer, 4), size, 0, "a list of variables")? {
            let mut map = vec![("Buffer", Value::Text(name_at(number(buffer, 0))?))];
            map.extend(field::read_named(&VARIABLE, record, &name_at)?);
            variables.push(Value::Map(map));
        }
    }
    let creator = Value::Text(name_at(number(header, 24))?);
    Ok(vec![("Compiler", creator), ("Resources", Value::List(bindings)), ("Constants", Value::List(variables))])
}
