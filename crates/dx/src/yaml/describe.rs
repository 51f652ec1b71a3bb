//! From a container to its YAML.

use super::assemble::contents;
use super::document::Document;
use super::{Dialect, output};
use crate::container::{DIGEST, FILE_SIZE_AT, HEADER_SIZE, PART_HEADER_SIZE};
use crate::parts::{self, Context};
use crate::reader::number;
use crate::value::{Map, Value};
use crate::{Container, Part, PartName, Result};

/// A container's YAML.
pub struct Description {
    /// The YAML document.
    pub text: String,
    /// The parts whose contents the text leaves out, and which will come back as zeros.
    pub lost: Vec<PartName>,
}

fn is_zero(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

/// Describes the container in a file.
pub fn to_yaml(file: &[u8], dialect: Dialect) -> Result<Description> {
    let container = Container::parse(file)?;
    let (context, mut end) = (Context::of(&container), HEADER_SIZE + 4 * container.parts.len());
    let (mut described, mut lost) = (Vec::new(), Vec::new());
    for part in &container.parts {
        let mut map: Map = vec![("Name", Value::Text(part.name.characters())), ("Size", part.data.len().into())];
        if dialect == Dialect::Lossless {
            let gap = &file[end..part.offset];
            map.extend((!is_zero(gap)).then_some(("Gap", Value::Data(gap))));
            map.extend(exact_contents(part, context));
        } else {
            let is_known_to_llvm = !matches!(part.name.code(), b"STAT" | b"ILDB" | b"ILDN");
            let fields = if is_known_to_llvm { parts::describe(part, context)? } else { None };
            lost.extend((fields.is_none() && !is_zero(&part.data)).then_some(part.name));
            map.extend(fields.map(|(format, value)| (format.key, value)));
        }
        described.push(Value::Map(map));
        end = part.offset + PART_HEADER_SIZE + part.data.len();
    }
    let version = ["Major", "Minor"].into_iter().zip(container.version.map(|number| Value::Number(number.into())));
    let header = vec![
        ("Hash", Value::Bytes(&file[DIGEST])),
        ("Version", Value::Map(version.collect())),
        ("FileSize", number(file, FILE_SIZE_AT).into()),
        ("PartCount", container.parts.len().into()),
        ("PartOffsets", Value::Row(container.parts.iter().map(|part| part.offset.into()).collect())),
    ];
    let mut map = vec![("Header", Value::Map(header)), ("Parts", Value::List(described))];
    map.extend((dialect == Dialect::Lossless && end < file.len()).then_some(("Trailer", Value::Data(&file[end..]))));
    Ok(Description { text: output::document(&map, dialect), lost })
}

/// A part's fields if they give back its bytes. If not, the bytes, with the fields as a remark.
fn exact_contents<'a>(part: &'a Part, context: Context) -> Map<'a> {
    let data = (!is_zero(&part.data)).then_some(("Data", Value::Data(&part.data)));
    let Ok(Some((format, value))) = parts::describe(part, context) else { return Map::from_iter(data) };
    let mut map = vec![(format.key, value)];
    let text = output::document(&map, Dialect::Lossless);
    let rebuilt = Document::parse(&text, 1)
        .and_then(|document| document.root().with_keys(|keys| contents(keys, part.name, Dialect::Lossless)));
    if rebuilt.is_ok_and(|bytes| part.data.strip_prefix(&bytes[..]).is_some_and(is_zero)) {
        return map;
    }
    let (key, value) = map.remove(0);
    [(key, Value::Remark(Box::new(value)))].into_iter().chain(data).collect()
}
