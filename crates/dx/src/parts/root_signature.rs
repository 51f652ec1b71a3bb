//! RTS0. The versions 1, 2 and 3 are Direct3D's 1.0, 1.1 and 1.2.

use super::names::*;
use super::*;
use crate::field::{self, Field, Kind, field, word};
use crate::reader::{number, push_number, set_number};
use crate::value::Map;
use crate::yaml::input::Keys;

const HEADER_SIZE: usize = 24;
const PARAMETER_SIZE: usize = 12;
const TABLE: usize = 0;
const CONSTANTS: usize = 1;

const FLAGS: [Field; 1] = [field("Flags", 20, 4, Kind::SetFlags(ROOT_FLAGS))];
const PARAMETER: [Field; 2] = [
    field("ParameterType", 0, 4, Kind::Enum(PARAMETER_TYPES)),
    field("ShaderVisibility", 4, 4, Kind::Enum(VISIBILITIES)),
];
const ROOT_CONSTANTS: [Field; 3] = [word("Num32BitValues", 8), word("RegisterSpace", 4), word("ShaderRegister", 0)];
const DESCRIPTOR: [Field; 3] =
    [word("RegisterSpace", 4), word("ShaderRegister", 0), field("Flags", 8, 4, Kind::SetFlags(DESCRIPTOR_FLAGS))];

const fn range(offset_at: usize, flags_at: usize) -> [Field; 6] {
    [
        field("RangeType", 0, 4, Kind::Enum(RESOURCE_CLASSES)),
        field("NumDescriptors", 4, 4, Kind::Count),
        word("BaseShaderRegister", 8),
        word("RegisterSpace", 12),
        word("OffsetInDescriptorsFromTableStart", offset_at),
        field("Flags", flags_at, 4, Kind::SetFlags(RANGE_FLAGS)),
    ]
}

const SAMPLER: [Field; 14] = [
    field("Filter", 0, 4, Kind::Enum(FILTERS)).or(0x55),
    field("AddressU", 4, 4, Kind::Enum(ADDRESS_MODES)).or(1),
    field("AddressV", 8, 4, Kind::Enum(ADDRESS_MODES)).or(1),
    field("AddressW", 12, 4, Kind::Enum(ADDRESS_MODES)).or(1),
    field("MipLODBias", 16, 4, Kind::Float).or(0),
    word("MaxAnisotropy", 20).or(16),
    field("ComparisonFunc", 24, 4, Kind::Enum(COMPARISONS)).or(4),
    field("BorderColor", 28, 4, Kind::Enum(BORDER_COLORS)).or(2),
    field("MinLOD", 32, 4, Kind::Float).or(0),
    field("MaxLOD", 36, 4, Kind::Float).or(f32::MAX.to_bits() as u64),
    word("ShaderRegister", 40),
    word("RegisterSpace", 44),
    field("ShaderVisibility", 48, 4, Kind::Enum(VISIBILITIES)),
    field("Flags", 52, 4, Kind::SetFlags(SAMPLER_FLAGS)),
];

/// A record of words, whose last word holds flags that an older version does not store.
#[derive(Clone, Copy)]
struct Layout {
    fields: &'static [Field],
    has_last: bool,
}

impl Layout {
    fn of_range(version: usize) -> Self {
        Self {
            fields: if version == 1 { &const { range(16, 20) } } else { &const { range(20, 16) } },
            has_last: version > 1,
        }
    }

    fn of_sampler(version: usize) -> Self {
        Self { fields: &SAMPLER, has_last: version > 2 }
    }

    /// The key and the layout of a parameter that is not a table.
    fn of_parameter(kind: usize, version: usize) -> (&'static str, Self) {
        match kind {
            CONSTANTS => ("Constants", Self { fields: &ROOT_CONSTANTS, has_last: true }),
            _ => ("Descriptor", Self { fields: &DESCRIPTOR, has_last: version > 1 }),
        }
    }

    fn stored(self) -> &'static [Field] {
        &self.fields[..self.fields.len() - usize::from(!self.has_last)]
    }

    fn read(self, reader: &Reader, count: usize, what: &str) -> Result<Vec<Value<'static>>> {
        let records = reader.records(count, 4 * self.stored().len(), 0, what)?;
        Ok(records.map(|record| Value::Map(field::read(self.stored(), record))).collect())
    }

    /// LLVM drops flags that the version has no room for; that is an error only in our own dialect.
    fn write(self, node: Node, dialect: Dialect, out: &mut Vec<u8>) -> Result<()> {
        let (start, fields) = (out.len(), if dialect == Dialect::Llvm { self.fields } else { self.stored() });
        field::append(fields, node, 4 * fields.len(), out)?;
        out.truncate(start + 4 * self.stored().len());
        Ok(())
    }
}

pub(super) fn read<'a>(reader: &Reader<'a>, _: Context) -> Result<Option<Value<'a>>> {
    let header = reader.take(HEADER_SIZE, "the root signature's header")?;
    let keys = ["Version", "NumRootParameters", "RootParametersOffset", "NumStaticSamplers", "StaticSamplersOffset"];
    let numbers = [0, 4, 8, 12, 16].map(|at| number(header, at));
    let [version @ 1..=3, parameter_count, parameters_at, sampler_count, samplers_at] = numbers else {
        return Ok(None);
    };
    let mut map: Map = keys.into_iter().zip(numbers.map(Value::from)).collect();
    let parameters =
        reader.seek(parameters_at).records(parameter_count, PARAMETER_SIZE, 0, "the list of parameters")?;
    map.push((
        "Parameters",
        Value::List(parameters.map(|record| read_parameter(reader, record, version)).collect::<Result<_>>()?),
    ));
    if sampler_count > 0 {
        let samplers =
            Layout::of_sampler(version).read(reader.seek(samplers_at), sampler_count, "the list of samplers")?;
        map.push(("Samplers", Value::List(samplers)));
    }
    map.extend(field::read(&FLAGS, header));
    Ok(Some(Value::Map(map)))
}

fn read_parameter(reader: &Reader, record: &[u8], version: usize) -> Result<Value<'static>> {
    let (mut map, kind, at) = (field::read(&PARAMETER, record), number(record, 0), number(record, 8));
    if PARAMETER_TYPES.name(kind as u32).is_none() {
        return Err(reader.fault(at, format!("a root parameter has the unknown type {kind}")));
    }
    if kind == TABLE {
        let (count, ranges_at) = (reader.seek(at).number("a descriptor table")?, reader.number("a descriptor table")?);
        let ranges = Layout::of_range(version).read(reader.seek(ranges_at), count, "the list of ranges")?;
        let table =
            vec![("NumRanges", count.into()), ("RangesOffset", ranges_at.into()), ("Ranges", Value::List(ranges))];
        map.push(("Table", Value::Map(table)));
    } else {
        let (key, layout) = Layout::of_parameter(kind, version);
        map.push((key, layout.read(reader.seek(at), 1, "a root parameter")?.remove(0)));
    }
    Ok(Value::Map(map))
}

/// Counts and offsets follow from the lists, so the ones in the YAML only have to be numbers.
fn derived(keys: &mut Keys, count: &'static str, offset: &'static str) -> Result<()> {
    keys.required(count)?.size()?;
    keys.size(offset).map(drop)
}

pub(super) fn write(node: Node, dialect: Dialect) -> Result<Vec<u8>> {
    node.with_keys(|keys| {
        let version = keys.required("Version")?.size()?;
        derived(keys, "NumRootParameters", "RootParametersOffset")?;
        derived(keys, "NumStaticSamplers", "StaticSamplersOffset")?;
        let parameters = keys.required("Parameters")?.items()?;
        let samplers = keys.optional("Samplers").map_or(Ok(Vec::new()), Node::items)?;
        let mut out = vec![0; HEADER_SIZE + PARAMETER_SIZE * parameters.len()];
        field::write(&FLAGS, keys, &mut out)?;
        for (index, parameter) in parameters.iter().enumerate() {
            parameter.with_keys(|keys| {
                write_parameter(keys, HEADER_SIZE + PARAMETER_SIZE * index, version, dialect, &mut out)
            })?;
        }
        for (index, value) in
            [version, parameters.len(), HEADER_SIZE, samplers.len(), out.len()].into_iter().enumerate()
        {
            set_number(&mut out, 4 * index, value);
        }
        samplers.into_iter().try_for_each(|sampler| Layout::of_sampler(version).write(sampler, dialect, &mut out))?;
        Ok(out)
    })
}

/// Fills in the parameter's entry at `at`, and appends its details.
fn write_parameter(keys: &mut Keys, at: usize, version: usize, dialect: Dialect, out: &mut Vec<u8>) -> Result<()> {
    let start = out.len();
    field::write(&PARAMETER, keys, &mut out[at..])?;
    set_number(out, at + 8, start);
    if number(out, at) != TABLE {
        let (key, layout) = Layout::of_parameter(number(out, at), version);
        return layout.write(keys.required(key)?, dialect, out);
    }
    let ranges = keys.required("Table")?.with_keys(|keys| {
        derived(keys, "NumRanges", "RangesOffset")?;
        keys.required("Ranges")?.items()
    })?;
    [ranges.len(), start + 8].into_iter().for_each(|value| push_number(out, value));
    ranges.into_iter().try_for_each(|range| Layout::of_range(version).write(range, dialect, out))
}
