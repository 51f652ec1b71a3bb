//! The parts that are a single record: feature flags (SFI0), the shader's hash (HASH) and its PDB file's name (ILDN).

use super::names::FEATURES;
use super::*;
use crate::field::{self, Field, Kind, field};

const FEATURE_FLAGS: [Field; 1] = [field("Flags", 0, 8, Kind::AllFlags(FEATURES))];
const HASH_FLAGS: [Field; 1] = [field("IncludesSource", 0, 4, Kind::Bool).bits(0, 1)];
const DIGEST_SIZE: usize = 16;
const NAME_FLAGS: [Field; 1] = [field("Flags", 0, 2, Kind::Number).or(0)];
const NAME_LENGTH: Field = field("NameLength", 2, 2, Kind::Number);

pub(super) fn read_features<'a>(reader: &Reader<'a>, _: Context) -> Result<Option<Value<'a>>> {
    let flags = reader.take(8, "the feature flags")?;
    Ok((flags != [0; 8]).then(|| Value::Map(field::read(&FEATURE_FLAGS, flags))))
}

pub(super) fn write_features(node: Node, _: Dialect) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    field::append(&FEATURE_FLAGS, node, 8, &mut out).map(|()| out)
}

pub(super) fn read_hash<'a>(reader: &Reader<'a>, _: Context) -> Result<Option<Value<'a>>> {
    let hash = reader.take(4 + DIGEST_SIZE, "the shader's hash")?;
    let mut map = field::read(&HASH_FLAGS, hash);
    map.push(("Digest", Value::Bytes(&hash[4..])));
    Ok(hash.iter().any(|&byte| byte != 0).then_some(Value::Map(map)))
}

pub(super) fn write_hash(node: Node, _: Dialect) -> Result<Vec<u8>> {
    node.with_keys(|keys| {
        let mut out = vec![0; 4];
        field::write(&HASH_FLAGS, keys, &mut out)?;
        out.extend(keys.required("Digest")?.padded_bytes(DIGEST_SIZE)?);
        Ok(out)
    })
}

pub(super) fn read_debug_name<'a>(reader: &Reader<'a>, _: Context) -> Result<Option<Value<'a>>> {
    let header = reader.take(4, "the debug name's header")?;
    let name = reader.take(NAME_LENGTH.get(header) as usize, "the debug name")?;
    let mut map = field::read(&NAME_FLAGS, header);
    map.push(("DebugName", Value::Text(String::from_utf8_lossy(name).into_owned())));
    Ok(Some(Value::Map(map)))
}

pub(super) fn write_debug_name(node: Node, _: Dialect) -> Result<Vec<u8>> {
    node.with_keys(|keys| {
        let (mut out, name) = (vec![0; 4], keys.required("DebugName")?);
        field::write(&NAME_FLAGS, keys, &mut out)?;
        let length = u16::try_from(name.text()?.len()).map_err(|_| name.fault("this name is too long"))?;
        NAME_LENGTH.set(&mut out, length.into());
        out.extend(name.text()?.bytes().chain([0]));
        Ok(out)
    })
}
