//! DXIL, ILDB and DXC's STAT: a program header, then bitcode.

use shadewright_source::limits::dx as limits;

use super::*;
use crate::field::{self, Field, Kind, byte, field};
use crate::reader::{number, set_number};

const HEADER_SIZE: usize = 24;
/// The bitcode's offset counts from its own header, which starts here with the magic.
const BITCODE_HEADER: usize = 8;
const MAGIC: &[u8; 4] = b"DXIL";

const MODEL: [Field; 3] =
    [byte("MajorVersion", 0).bits(4, 4), byte("MinorVersion", 0).bits(0, 4), field("ShaderKind", 2, 2, Kind::Number)];
const DXIL_VERSION: [Field; 2] = [byte("DXILMajorVersion", 13), byte("DXILMinorVersion", 12)];

/// FXC's STAT is a list of counts instead.
pub(crate) fn holds_program(part: &Part) -> bool {
    match part.name.code() {
        b"DXIL" | b"ILDB" => true,
        b"STAT" => part.data.get(BITCODE_HEADER..).is_some_and(|rest| rest.starts_with(MAGIC)),
        _ => false,
    }
}

pub(crate) fn bitcode<'a>(reader: &Reader<'a>) -> Result<&'a [u8]> {
    let header = reader.seek(0).take(HEADER_SIZE, "the program header")?;
    reader.seek(BITCODE_HEADER.saturating_add(number(header, 16))).take(number(header, 20), "the bitcode")
}

pub(super) fn read<'a>(reader: &Reader<'a>, _: Context) -> Result<Option<Value<'a>>> {
    let (header, bitcode) = (reader.take(HEADER_SIZE, "the program header")?, bitcode(reader)?);
    let mut map = field::read(&MODEL, header);
    map.push(("Size", number(header, 4).into()));
    map.extend(field::read(&DXIL_VERSION, header));
    map.extend([("DXILSize", bitcode.len().into()), ("DXIL", Value::Bytes(bitcode))]);
    Ok(Some(Value::Map(map)))
}

pub(super) fn write(node: Node, dialect: Dialect) -> Result<Vec<u8>> {
    node.with_keys(|keys| {
        let mut out = vec![0; HEADER_SIZE];
        field::write(&MODEL, keys, &mut out)?;
        field::write(&DXIL_VERSION, keys, &mut out)?;
        let bitcode = keys.optional("DXIL").map_or(Ok(Vec::new()), Node::bytes)?;
        let offset = keys.size("DXILOffset")?.unwrap_or(HEADER_SIZE - BITCODE_HEADER);
        let bitcode_size = keys.size("DXILSize")?.unwrap_or(bitcode.len());
        // The format counts words here, and LLVM's default counts bytes.
        let unit = if dialect == Dialect::Llvm { 1 } else { 4 };
        let size = keys.size("Size")?.unwrap_or((HEADER_SIZE + bitcode_size).div_ceil(unit));
        out[BITCODE_HEADER..][..4].copy_from_slice(MAGIC);
        [(4, size), (16, offset), (20, bitcode_size)]
            .into_iter()
            .for_each(|(at, value)| set_number(&mut out, at, value));
        limits::CONTAINER_BYTES.check(offset)?;
        out.resize((BITCODE_HEADER + offset).max(HEADER_SIZE), 0);
        out.extend(bitcode);
        Ok(out)
    })
}
