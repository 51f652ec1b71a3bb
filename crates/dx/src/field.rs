//! Records of fixed layout. A table of [`Field`]s is the one description of a record, for its bytes and its YAML.

use crate::Result;
use crate::value::{Map, Value};
use crate::yaml::input::{Keys, Node};

/// An enumeration, as names with spaces between them. Each is one more than the last, unless it says `Name=N`.
#[derive(Clone, Copy)]
pub(crate) struct Names(pub &'static str);

impl Names {
    pub fn iter(self) -> impl Iterator<Item = (&'static str, u32)> {
        self.0.split_ascii_whitespace().scan(0, |next, word| {
            let (name, value) =
                word.split_once('=').map_or((word, *next), |(name, value)| (name, value.parse().expect("a number")));
            *next = value + 1;
            Some((name, value))
        })
    }

    pub fn name(self, value: u32) -> Option<&'static str> {
        self.iter().find(|&(_, known)| known == value).map(|(name, _)| name)
    }

    /// A value that is newer than this crate is shown as its number.
    pub fn show(self, value: u32) -> Value<'static> {
        self.name(value).map_or(Value::Number(value.into()), Value::Word)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Number,
    Hex,
    /// All ones is -1, for "unbounded".
    Count,
    Float,
    Bool,
    Enum(Names),
    /// Each name is the number of a bit, and a key of its own.
    AllFlags(Names),
    /// The same, but a key is there only if it is true.
    SetFlags(Names),
    /// The same as `AllFlags`, under the field's key.
    NestedFlags(Names),
    /// One number for each byte.
    Numbers,
    /// The offset of a name, which the part's own code looks up and lays out.
    Name,
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    key: &'static str,
    kind: Kind,
    first_bit: usize,
    bits: usize,
    /// The bits to use when YAML leaves it out.
    default: Option<u64>,
}

/// A field of `size` bytes at `offset`.
pub(crate) const fn field(key: &'static str, offset: usize, size: usize, kind: Kind) -> Field {
    Field { key, kind, first_bit: 8 * offset, bits: 8 * size, default: None }
}

/// A 32-bit number.
pub(crate) const fn word(key: &'static str, offset: usize) -> Field {
    field(key, offset, 4, Kind::Number)
}

/// An 8-bit number.
pub(crate) const fn byte(key: &'static str, offset: usize) -> Field {
    field(key, offset, 1, Kind::Number)
}

impl Field {
    /// Narrows it to some of its bits.
    pub const fn bits(self, first: usize, count: usize) -> Self {
        Self { first_bit: self.first_bit + first, bits: count, ..self }
    }

    pub const fn or(self, default: u64) -> Self {
        Self { default: Some(default), ..self }
    }

    fn bytes(&self) -> std::ops::Range<usize> {
        self.first_bit / 8..(self.first_bit + self.bits).div_ceil(8)
    }

    fn largest(&self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    pub fn get(&self, record: &[u8]) -> u64 {
        record[self.bytes()].iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)) >> (self.first_bit % 8)
            & self.largest()
    }

    /// The field's bits must still be zero.
    pub fn set(&self, record: &mut [u8], value: u64) {
        let bytes = (value << (self.first_bit % 8)).to_le_bytes();
        record[self.bytes()].iter_mut().zip(bytes).for_each(|(byte, bits)| *byte |= bits);
    }

    fn parse(&self, node: Node, names: &mut dyn FnMut(&str) -> usize) -> Result<u64> {
        match self.kind {
            Kind::Count if node.text()? == "-1" => Ok(self.largest()),
            Kind::Float => node.float().map(|value| value.to_bits().into()),
            Kind::Bool => node.boolean().map(u64::from),
            Kind::Enum(known) => node.enumerant(known, self.largest()),
            Kind::Name => Ok(names(node.text()?) as u64),
            Kind::NestedFlags(known) => node.with_keys(|keys| flags(keys, known, true)),
            Kind::Numbers => {
                Ok(node.padded_bytes(self.bits / 8)?.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)))
            }
            _ => node.number(self.largest()),
        }
    }
}

fn flags(keys: &mut Keys, names: Names, are_required: bool) -> Result<u64> {
    names.iter().try_fold(0, |bits, (key, bit)| {
        let node = if are_required { Some(keys.required(key)?) } else { keys.optional(key) };
        Ok(bits | u64::from(node.map_or(Ok(false), Node::boolean)?) << bit)
    })
}

/// The values of a record's fields. The record must be long enough for them all.
pub(crate) fn read(fields: &[Field], record: &[u8]) -> Map<'static> {
    read_named(fields, record, &|_| Ok(String::new())).expect("only names can fail")
}

/// The same for a record with names, which `name_at` looks up.
pub(crate) fn read_named(
    fields: &[Field],
    record: &[u8],
    name_at: &dyn Fn(usize) -> Result<String>,
) -> Result<Map<'static>> {
    let mut map = Map::with_capacity(fields.len());
    for field in fields {
        let bits = field.get(record);
        let each = |names: Names| names.iter().map(move |(key, bit)| (key, Value::Bool(bits >> bit & 1 != 0)));
        let value = match field.kind {
            Kind::Count if bits == field.largest() => Value::Number(-1),
            Kind::Number | Kind::Count => Value::Number(bits as i64),
            Kind::Hex => Value::Hex(bits as u32),
            Kind::Float => Value::Float(f32::from_bits(bits as u32)),
            Kind::Bool => Value::Bool(bits != 0),
            Kind::Enum(names) => names.show(bits as u32),
            Kind::Name => Value::Text(name_at(bits as usize)?),
            Kind::Numbers => Value::Row(record[field.bytes()].iter().map(|&byte| Value::Number(byte.into())).collect()),
            Kind::NestedFlags(names) => Value::Map(each(names).collect()),
            Kind::AllFlags(names) | Kind::SetFlags(names) => {
                let shows_all = matches!(field.kind, Kind::AllFlags(_));
                map.extend(each(names).filter(|(_, value)| shows_all || matches!(value, Value::Bool(true))));
                continue;
            }
        };
        map.push((field.key, value));
    }
    Ok(map)
}

/// Fills in a record of zeros from YAML.
pub(crate) fn write(fields: &[Field], keys: &mut Keys, record: &mut [u8]) -> Result<()> {
    write_named(fields, keys, record, &mut |_| 0)
}

/// The same for a record with names, whose offsets `names` gives.
pub(crate) fn write_named(
    fields: &[Field],
    keys: &mut Keys,
    record: &mut [u8],
    names: &mut dyn FnMut(&str) -> usize,
) -> Result<()> {
    for field in fields {
        let bits = match (field.kind, field.default) {
            (Kind::AllFlags(known), _) => flags(keys, known, true)?,
            (Kind::SetFlags(known), _) => flags(keys, known, false)?,
            (_, Some(default)) => keys.optional(field.key).map_or(Ok(default), |node| field.parse(node, names))?,
            (_, None) => field.parse(keys.required(field.key)?, names)?,
        };
        field.set(record, bits);
    }
    Ok(())
}

/// Appends a record of `size` bytes, made from a YAML mapping of just these fields.
pub(crate) fn append(fields: &[Field], node: Node, size: usize, out: &mut Vec<u8>) -> Result<()> {
    let start = out.len();
    out.resize(start + size, 0);
    node.with_keys(|keys| write(fields, keys, &mut out[start..]))
}
