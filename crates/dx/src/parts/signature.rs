//! Input, output and patch signatures: ISG1, OSG1 and PSG1, and FXC's older forms of them.

use rustc_hash::FxHashMap;

use super::names::*;
use super::*;
use crate::field::{self, Field, Kind, byte, field, word};
use crate::reader::{number, push_number};

const HEADER_SIZE: usize = 8;
const ELEMENT_SIZE: usize = 32;
const STREAM: Field = word("Stream", 0);
const NAME: Field = field("Name", 4, 4, Kind::Name);
const REGISTER: Field = word("Register", 20);
const ELEMENT: [Field; 9] = [
    STREAM,
    NAME,
    word("Index", 8),
    field("SystemValue", 12, 4, Kind::Enum(SYSTEM_VALUES)),
    field("CompType", 16, 4, Kind::Enum(COMPONENT_TYPES)),
    REGISTER,
    byte("Mask", 24),
    byte("ExclusiveMask", 25),
    field("MinPrecision", 28, 4, Kind::Enum(MIN_PRECISIONS)),
];

/// The elements of a signature part of any age. The older ones lack the precision, and the oldest the stream too.
pub(crate) fn elements(reader: &Reader, name: PartName) -> Result<Vec<Value<'static>>> {
    let stored = match name.code() {
        b"ISGN" | b"OSGN" | b"PCSG" => 4..28,
        b"OSG5" => 0..28,
        _ => 0..ELEMENT_SIZE,
    };
    let header = reader.take(HEADER_SIZE, "the signature's header")?;
    let records = reader.seek(number(header, 4)).records(number(header, 0), stored.len(), 0, "the list of elements")?;
    let read = |record: &[u8]| {
        let mut whole = [0; ELEMENT_SIZE];
        whole[stored.clone()].copy_from_slice(record);
        let name_at = |offset| if offset == 0 { Ok(String::new()) } else { reader.text_at(offset) };
        field::read_named(&ELEMENT, &whole, &name_at).map(Value::Map)
    };
    records.map(read).collect()
}

pub(super) fn read<'a>(reader: &Reader<'a>, _: Context) -> Result<Option<Value<'a>>> {
    Ok(Some(Value::Map(vec![("Parameters", Value::List(elements(reader, PartName(*b"ISG1"))?))])))
}

pub(super) fn write(node: Node, dialect: Dialect) -> Result<Vec<u8>> {
    let parameters = node.with_keys(|keys| keys.required("Parameters")?.items())?;
    let names_start = HEADER_SIZE + ELEMENT_SIZE * parameters.len();
    let (mut names, mut offsets) = (Vec::new(), FxHashMap::default());
    let mut offset_of = |name: &str| {
        *offsets.entry(name.to_owned()).or_insert_with(|| {
            names.extend(name.bytes().chain([0]));
            names_start + names.len() - name.len() - 1
        })
    };
    let mut records = vec![[0; ELEMENT_SIZE]; parameters.len()];
    for (parameter, record) in parameters.iter().zip(&mut records) {
        parameter.with_keys(|keys| field::write_named(&ELEMENT, keys, record, &mut offset_of))?;
    }
    if dialect == Dialect::Llvm {
        records.sort_by_key(|record| [STREAM, REGISTER, NAME].map(|field| field.get(record)));
    }
    let mut out = Vec::new();
    [parameters.len(), HEADER_SIZE].into_iter().for_each(|value| push_number(&mut out, value));
    out.extend(records.as_flattened().iter().chain(&names));
    Ok(out)
}
