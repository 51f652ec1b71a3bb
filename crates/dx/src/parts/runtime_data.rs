//! RDAT, which lists a library's functions, resources and subobjects. It is only read.

use super::names::*;
use super::*;
use crate::field::{self, Field, Kind, Names, field, word};
use crate::reader::number;
use crate::value::Map;

const VERSION: usize = 0x10;
const STRINGS: usize = 1;

const SUBOBJECT_KINDS: Names = Names(
    "StateObjectConfig GlobalRootSignature LocalRootSignature SubobjectToExportsAssociation=8 RaytracingShaderConfig
     RaytracingPipelineConfig HitGroup RaytracingPipelineConfig1",
);

/// Each table's type, its key, the least size of a record, and the fields that are shown.
const TABLES: [(usize, &str, usize, &[Field]); 3] = [
    (
        4,
        "Functions",
        28,
        &[
            field("Name", 4, 4, Kind::Name),
            field("Stage", 16, 4, Kind::Enum(SHADER_KINDS)),
            word("PayloadSize", 20),
            word("AttributeSize", 24),
            field("MangledName", 0, 4, Kind::Name),
        ],
    ),
    (
        3,
        "Resources",
        28,
        &[
            field("Name", 24, 4, Kind::Name),
            field("Class", 0, 4, Kind::Enum(RESOURCE_CLASSES)),
            field("Kind", 4, 4, Kind::Enum(RESOURCE_KINDS)),
            word("Space", 12),
            word("LowerBound", 16),
            word("UpperBound", 20),
        ],
    ),
    (6, "Subobjects", 8, &[field("Name", 4, 4, Kind::Name), field("Kind", 0, 4, Kind::Enum(SUBOBJECT_KINDS))]),
];

pub(crate) fn tables(reader: &Reader) -> Result<Map<'static>> {
    if reader.number("the version")? != VERSION {
        return Ok(Map::new());
    }
    let count = reader.number("the number of tables")?;
    let mut starts = Vec::new();
    for entry in reader.records(count, 4, 4, "the list of tables")? {
        let header = reader.seek(number(entry, 0)).take(8, "a table's header")?;
        starts.push((number(header, 0), reader.position()));
    }
    let start_of = |wanted: usize| starts.iter().find(|&&(kind, _)| kind == wanted).map(|&(_, start)| start);
    let strings = start_of(STRINGS).unwrap_or(reader.len());
    let name_at = |offset: usize| reader.text_at(strings.saturating_add(offset));
    let mut map = Map::new();
    for (kind, key, least, fields) in TABLES {
        let Some(start) = start_of(kind) else { continue };
        let header = reader.seek(start).take(8, "a table's header")?;
        let records = reader.records(number(header, 0), number(header, 4), least, "a table")?;
        let rows = records.map(|record| field::read_named(fields, record, &name_at).map(Value::Map));
        map.push((key, Value::List(rows.collect::<Result<_>>()?)));
    }
    Ok(map)
}
