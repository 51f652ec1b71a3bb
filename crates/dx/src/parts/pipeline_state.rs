//! PSV0: runtime information, whose size gives its version; resources; and from version 1 on, signature elements
//! and masks of which outputs depend on which inputs.

use rustc_hash::FxHashMap;

use super::names::*;
use super::*;
use crate::field::{self, Field, Kind, Names, byte, field, word};
use crate::reader::{number, push_number};
use crate::value::Map;
use crate::yaml::input::Keys;

const INFO_SIZES: [usize; 4] = [24, 36, 48, 52];
const STAGE_AT: usize = 24;
const ELEMENT_COUNTS_AT: usize = 28;
const ELEMENT_LISTS: [&str; 3] = ["SigInputElements", "SigOutputElements", "SigPatchOrPrimElements"];
const ELEMENT_SIZE: usize = 16;
const HULL: u8 = 3;
const DOMAIN: u8 = 4;

const USES_VIEW_ID: Field = byte("UsesViewID", 25);
const PATCH_VECTORS: Field = byte("SigPatchConstOrPrimVectors", 26);
const INPUT_VECTORS: Field = byte("SigInputVectors", 31);
const OUTPUT_VECTORS: Field = field("SigOutputVectors", 32, 4, Kind::Numbers);

const fn half(key: &'static str, offset: usize) -> Field {
    field(key, offset, 2, Kind::Number)
}

/// The fields of a stage's own, in version 0 and in version 1.
#[rustfmt::skip]
fn stage_fields(stage: u8) -> [&'static [Field]; 2] {
    match SHADER_KINDS.name(stage.into()).unwrap_or_default() {
        "Pixel" => const { [&[byte("DepthOutput", 0), byte("SampleFrequency", 1)], &[]] },
        "Vertex" => const { [&[byte("OutputPositionPresent", 0)], &[]] },
        "Geometry" => const { [
            &[word("InputPrimitive", 0), word("OutputTopology", 4), word("OutputStreamMask", 8), byte("OutputPositionPresent", 12)],
            &[half("MaxVertexCount", 26)],
        ] },
        "Hull" => const { [
            &[word("InputControlPointCount", 0), word("OutputControlPointCount", 4), word("TessellatorDomain", 8),
              word("TessellatorOutputPrimitive", 12)],
            &[PATCH_VECTORS],
        ] },
        "Domain" => const { [
            &[word("InputControlPointCount", 0), byte("OutputPositionPresent", 4), word("TessellatorDomain", 8)],
            &[PATCH_VECTORS],
        ] },
        "Mesh" => const { [
            &[word("GroupSharedBytesUsed", 0), word("GroupSharedBytesDependentOnViewID", 4), word("PayloadSizeInBytes", 8),
              half("MaxOutputVertices", 12), half("MaxOutputPrimitives", 14)],
            &[byte("SigPrimVectors", 26), byte("MeshOutputTopology", 27)],
        ] },
        "Amplification" => const { [&[word("PayloadSizeInBytes", 0)], &[]] },
        _ => [&[], &[]],
    }
}

fn info_fields(stage: u8, version: usize) -> Vec<Field> {
    let [own, own_since_1] = stage_fields(stage);
    let by_version: [(usize, &[Field]); 7] = [
        (0, own),
        (0, &[word("MinimumWaveLaneCount", 16), word("MaximumWaveLaneCount", 20)]),
        (1, &[USES_VIEW_ID]),
        (1, own_since_1),
        (1, &[INPUT_VECTORS, OUTPUT_VECTORS]),
        (2, &[word("NumThreadsX", 36), word("NumThreadsY", 40), word("NumThreadsZ", 44)]),
        (3, &[field("EntryName", 48, 4, Kind::Name)]),
    ];
    by_version.iter().filter(|(since, _)| *since <= version).flat_map(|(_, fields)| fields.iter().copied()).collect()
}

/// Every field is a word, and the last two came with version 2.
fn resource_fields(version: usize) -> &'static [Field] {
    const RESOURCE: [Field; 6] = [
        field("Type", 0, 4, Kind::Enum(RESOURCE_TYPES)),
        word("Space", 4),
        word("LowerBound", 8),
        word("UpperBound", 12),
        field("Kind", 16, 4, Kind::Enum(RESOURCE_KINDS)),
        field("Flags", 20, 4, Kind::NestedFlags(Names("UsedByAtomic64"))),
    ];
    &RESOURCE[..if version < 2 { 4 } else { 6 }]
}

const ELEMENT_NAME: [Field; 1] = [field("Name", 0, 4, Kind::Name)];
const FIRST_INDEX: Field = word("Indices", 4);
const ROWS: Field = byte("Rows", 8);
const ELEMENT: [Field; 9] = [
    byte("StartRow", 9),
    byte("Cols", 10).bits(0, 4),
    byte("StartCol", 10).bits(4, 2),
    field("Allocated", 10, 1, Kind::Bool).bits(6, 1),
    field("Kind", 11, 1, Kind::Enum(SEMANTICS)),
    field("ComponentType", 12, 1, Kind::Enum(COMPONENT_TYPES)),
    field("Interpolation", 13, 1, Kind::Enum(INTERPOLATIONS)),
    field("DynamicMask", 14, 1, Kind::Hex).bits(0, 4),
    byte("Stream", 14).bits(4, 2),
];

/// The tables of masks, in order. Each has a length in words: one length, or one for each of four streams.
fn mask_tables(info: &[u8]) -> Vec<(&'static str, Vec<usize>)> {
    let words = |vectors: usize| vectors.div_ceil(8);
    let [patch, inputs] = [PATCH_VECTORS, INPUT_VECTORS].map(|field| field.get(info) as usize);
    let outputs = (OUTPUT_VECTORS.get(info) as u32).to_le_bytes().map(|vectors| words(vectors.into()));
    let (stage, uses_view_id) = (info[STAGE_AT], USES_VIEW_ID.get(info) != 0);
    let tables = [
        (uses_view_id, "OutputVectorMasks", outputs.to_vec()),
        (uses_view_id && stage == HULL, "PatchOrPrimMasks", vec![words(patch)]),
        (true, "InputOutputMap", outputs.map(|output| output * inputs * 4).to_vec()),
        (stage == HULL, "InputPatchMap", vec![words(patch) * inputs * 4]),
        (stage == DOMAIN, "PatchOutputMap", vec![outputs[0] * patch * 4]),
    ];
    tables.into_iter().filter(|(exists, ..)| *exists).map(|(_, key, lengths)| (key, lengths)).collect()
}

pub(super) fn read<'a>(reader: &Reader<'a>, context: Context) -> Result<Option<Value<'a>>> {
    let size = reader.number("the size of the runtime information")?;
    let info = reader.take(size, "the runtime information")?;
    let version = INFO_SIZES.iter().rposition(|&known| known <= size);
    let version =
        version.ok_or_else(|| reader.fault(0, format!("{size} bytes are too few for the runtime information")))?;
    // Version 0 does not say its stage, without which it cannot be understood.
    let Some(stage) = (if version == 0 { context.shader_kind } else { Some(info[STAGE_AT]) }) else { return Ok(None) };

    let (fields, count) = (resource_fields(version), reader.number("the number of resources")?);
    let stride = if count == 0 { 4 * resource_fields(2).len() } else { reader.number("the size of a resource")? };
    let read_resource = |record: &[u8]| Value::Map(field::read(fields, &[record, &[0; 8]].concat()));
    let resources = reader.records(count, stride, 16, "the list of resources")?.map(read_resource).collect();

    let names_size = if version == 0 { 0 } else { reader.number("the size of the names")? };
    let names_at = reader.position();
    reader.take(names_size, "the table of names")?;
    let name_at = |offset: usize| match offset {
        0 if names_size == 0 => Ok(String::new()),
        _ if offset >= names_size => {
            Err(reader.fault(names_at, format!("a name starts at {offset}, outside this table")))
        }
        _ => reader.text_at(names_at + offset),
    };
    let mut map: Map = vec![("Version", version.into()), ("ShaderStage", usize::from(stage).into())];
    map.extend(field::read_named(&info_fields(stage, version), info, &name_at)?);
    map.extend([("ResourceStride", stride.into()), ("Resources", Value::List(resources))]);
    if version > 0 {
        map.extend(read_elements(reader, info, &name_at)?);
        map.extend(read_masks(reader, info)?);
    }
    Ok(Some(Value::Map(map)))
}

fn read_elements(reader: &Reader, info: &[u8], name_at: &dyn Fn(usize) -> Result<String>) -> Result<Map<'static>> {
    let (count, at) = (reader.number("the number of indices")?, reader.position());
    let indices: Vec<_> =
        reader.records(count, 4, 4, "the table of indices")?.map(|index| Value::from(number(index, 0))).collect();
    let counts = &info[ELEMENT_COUNTS_AT..][..3];
    let size = if counts == [0; 3] { ELEMENT_SIZE } else { reader.number("the size of an element")? };
    let read_element = |record: &[u8]| {
        let own =
            indices.get(FIRST_INDEX.get(record) as usize..).and_then(|rest| rest.get(..ROWS.get(record) as usize));
        let own = own.ok_or_else(|| reader.fault(at, "an element's indices lie outside this table"))?;
        let mut map = field::read_named(&ELEMENT_NAME, record, name_at)?;
        map.push(("Indices", Value::Row(own.to_vec())));
        map.extend(field::read(&ELEMENT, record));
        Ok(Value::Map(map))
    };
    let read_list = |(key, &count): (&'static str, &u8)| {
        let records = reader.records(count.into(), size, ELEMENT_SIZE, "a list of elements")?;
        Ok((key, Value::List(records.map(read_element).collect::<Result<_>>()?)))
    };
    ELEMENT_LISTS.into_iter().zip(counts).map(read_list).collect()
}

fn read_masks(reader: &Reader, info: &[u8]) -> Result<Map<'static>> {
    let read_row = |&length: &usize| {
        let words = reader.records(length, 4, 4, "a table of masks")?;
        Ok(Value::Row(words.map(|word| Value::Hex(number(word, 0) as u32)).collect()))
    };
    let read_table = |(key, lengths): (&'static str, Vec<usize>)| match &lengths[..] {
        [only] => Ok((key, read_row(only)?)),
        streams => Ok((key, Value::List(streams.iter().map(read_row).collect::<Result<_>>()?))),
    };
    mask_tables(info).into_iter().map(read_table).collect()
}

/// Names after a NUL. DXC keeps them in order; LLVM sorts them by their ends, so that one can share another's.
fn name_table(mut names: Vec<&str>, dialect: Dialect) -> (Vec<u8>, FxHashMap<&str, usize>) {
    let (mut table, mut offsets, mut previous) = (vec![0], FxHashMap::default(), "");
    if dialect == Dialect::Llvm {
        names.sort_by(|a, b| b.bytes().rev().cmp(a.bytes().rev()));
    } else {
        offsets.insert("", 0);
    }
    for name in names {
        offsets.entry(name).or_insert_with(|| {
            if dialect != Dialect::Llvm || !previous.ends_with(name) {
                table.extend(name.bytes().chain([0]));
                previous = name;
            }
            table.len() - name.len() - 1
        });
    }
    table.resize(table.len().next_multiple_of(4), 0);
    (table, offsets)
}

pub(super) fn write(node: Node, dialect: Dialect) -> Result<Vec<u8>> {
    node.with_keys(|keys| {
        let version = keys.required("Version")?.number(INFO_SIZES.len() as u64 - 1)? as usize;
        let stage = keys.required("ShaderStage")?.number(u8::MAX.into())? as u8;
        let lists = ELEMENT_LISTS.iter().filter(|_| version > 0).map(|key| keys.required(key)?.at_most(u8::MAX.into()));
        let lists = lists.collect::<Result<Vec<_>>>()?;
        let names = lists.iter().flatten().filter_map(|element| element.get("Name")).chain(node.get("EntryName"));
        let (name_bytes, offsets) = name_table(names.map(Node::text).collect::<Result<_>>()?, dialect);
        let offset_of = &mut |name: &str| offsets[name];

        let mut info = vec![0; INFO_SIZES[version]];
        field::write_named(&info_fields(stage, version), keys, &mut info, offset_of)?;
        if version > 0 {
            info[STAGE_AT] = stage;
            info[ELEMENT_COUNTS_AT..].iter_mut().zip(&lists).for_each(|(count, list)| *count = list.len() as u8);
        }
        let mut out = Vec::new();
        push_number(&mut out, info.len());
        out.extend(&info);
        write_resources(keys, resource_fields(version), &mut out)?;
        if version > 0 {
            push_number(&mut out, name_bytes.len());
            out.extend(name_bytes);
            write_elements(&lists.concat(), offset_of, &mut out)?;
            write_masks(keys, &info, &mut out)?;
        }
        Ok(out)
    })
}

fn write_resources(keys: &mut Keys, fields: &[Field], out: &mut Vec<u8>) -> Result<()> {
    // The version decides the stride.
    keys.required("ResourceStride")?.size()?;
    let resources = keys.required("Resources")?.items()?;
    push_number(out, resources.len());
    if !resources.is_empty() {
        push_number(out, 4 * fields.len());
    }
    resources.into_iter().try_for_each(|resource| field::append(fields, resource, 4 * fields.len(), out))
}

fn write_elements(elements: &[Node], offset_of: &mut dyn FnMut(&str) -> usize, out: &mut Vec<u8>) -> Result<()> {
    let (mut indices, mut records) = (Vec::new(), vec![[0; ELEMENT_SIZE]; elements.len()]);
    for (element, record) in elements.iter().zip(&mut records) {
        element.with_keys(|keys| {
            let own = keys
                .required("Indices")?
                .at_most(u8::MAX.into())?
                .into_iter()
                .map(Node::size)
                .collect::<Result<Vec<_>>>()?;
            let first = (0..=indices.len()).find(|&at| indices[at..].starts_with(&own)).unwrap_or_else(|| {
                indices.extend(&own);
                indices.len() - own.len()
            });
            FIRST_INDEX.set(record, first as u64);
            ROWS.set(record, own.len() as u64);
            field::write_named(&ELEMENT_NAME, keys, record, offset_of)?;
            field::write(&ELEMENT, keys, record)
        })?;
    }
    let element_size = (!records.is_empty()).then_some(ELEMENT_SIZE);
    [indices.len()].into_iter().chain(indices).chain(element_size).for_each(|value| push_number(out, value));
    out.extend(records.as_flattened());
    Ok(())
}

fn write_masks(keys: &mut Keys, info: &[u8], out: &mut Vec<u8>) -> Result<()> {
    for (key, lengths) in mask_tables(info) {
        let table = keys.required(key)?;
        for row in if lengths.len() == 1 { vec![table] } else { table.at_most(lengths.len())? } {
            row.items()?.into_iter().try_for_each(|word| word.size().map(|word| push_number(out, word)))?;
        }
    }
    Ok(())
}
