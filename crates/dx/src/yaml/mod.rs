//! A container as a `!dxcontainer` document, in LLVM's schema.

mod byte_rows;
pub(crate) mod input;
mod macros;
mod output;

pub use macros::expand_macros;
use shadewright_source::limits::dx as limits;

use self::input::{Document, Keys, Node};
use crate::container::{self, HEADER_SIZE, PART_HEADER_SIZE};
use crate::parts::{self, Context, FORMATS, Format};
use crate::reader::{number, push_number};
use crate::value::{Map, Value};
use crate::{Container, Part, PartName, Result};

const TAG: &str = "dxcontainer";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// What LLVM's `obj2yaml` prints and its `yaml2obj` makes of it. What the schema cannot say is lost.
    Llvm,
    /// The same schema, with the keys `Data`, `Gap` and `Trailer` for the bytes that it cannot describe.
    Lossless,
}

/// A container's YAML.
pub struct Description {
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
        let mut map: Map = vec![
            ("Name", Value::Text(String::from_iter(part.name.0.map(char::from)))),
            ("Size", part.data.len().into()),
        ];
        if dialect == Dialect::Lossless {
            let gap = &file[end..part.offset];
            map.extend((!is_zero(gap)).then_some(("Gap", Value::Data(gap))));
            map.extend(exact_contents(part, context));
        } else {
            let is_known_to_llvm = !matches!(&part.name.0, b"STAT" | b"ILDB" | b"ILDN");
            let fields = if is_known_to_llvm { parts::describe(part, context)? } else { None };
            lost.extend((fields.is_none() && !is_zero(&part.data)).then_some(part.name));
            map.extend(fields.map(|(format, value)| (format.key, value)));
        }
        described.push(Value::Map(map));
        end = part.offset + PART_HEADER_SIZE + part.data.len();
    }
    let version = ["Major", "Minor"].into_iter().zip(container.version.map(|number| Value::Number(number.into())));
    let header = vec![
        ("Hash", Value::Bytes(&file[4..20])),
        ("Version", Value::Map(version.collect())),
        ("FileSize", number(file, 24).into()),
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

/// The start of a part's data, from whichever key gives it.
fn contents(keys: &mut Keys, name: PartName, dialect: Dialect) -> Result<Vec<u8>> {
    let mut bytes = keys.optional("Data").map(Node::data).transpose()?;
    for format in &FORMATS {
        let Some(node) = keys.optional(format.key) else { continue };
        if Format::of(name).is_none_or(|own| own.key != format.key) {
            return Err(node.fault(format!("a part named {name} cannot have '{}'", format.key)));
        }
        if bytes.replace((format.write)(node, dialect)?).is_some() {
            return Err(node.fault(format!("a part cannot have both '{}' and 'Data'", format.key)));
        }
    }
    Ok(bytes.unwrap_or_default())
}

struct PlannedPart<'a> {
    node: Node<'a>,
    name: PartName,
    size: usize,
    gap: Vec<u8>,
    contents: Vec<u8>,
}

fn plan_part(node: Node, dialect: Dialect) -> Result<PlannedPart> {
    node.with_keys(|keys| {
        let name = keys.required("Name")?;
        let name = name.text()?.parse().map_err(|error| name.fault(error))?;
        let (size, contents) = (keys.required("Size")?, contents(keys, name, dialect)?);
        if size.size()? < contents.len() {
            return Err(size.fault(format!("part {name} needs {} bytes", contents.len())));
        }
        let gap = keys.optional("Gap").map_or(Ok(Vec::new()), Node::data)?;
        Ok(PlannedPart { node, name, size: size.size()?, gap, contents })
    })
}

/// Each part's offset, and the end of the last.
fn lay_out(parts: &[PlannedPart], given: Option<Node>) -> Result<(Vec<usize>, usize)> {
    let listed = given.map(Node::items).transpose()?;
    if let Some((node, listed)) = given.zip(listed.as_ref()).filter(|(_, listed)| listed.len() != parts.len()) {
        return Err(node.fault(format!("there are {} offsets for {} parts", listed.len(), parts.len())));
    }
    let (mut offsets, mut end) = (Vec::new(), HEADER_SIZE + 4 * parts.len());
    for (index, part) in parts.iter().enumerate() {
        let least = end + part.gap.len();
        let offset = listed.as_ref().map_or(Ok(least), |listed| listed[index].size())?;
        if offset < least {
            return Err(part
                .node
                .fault(format!("part {} is placed at {offset}, but what comes before it ends at {least}", part.name)));
        }
        offsets.push(offset);
        end = offset.saturating_add(PART_HEADER_SIZE).saturating_add(part.size);
        limits::CONTAINER_BYTES.check(end).map_err(|exceeded| part.node.fault(&exceeded.message))?;
    }
    Ok((offsets, end))
}

/// Makes the container that a document describes. Documents are numbered from 1. The digest is as written.
pub fn from_yaml(text: &str, document: usize, dialect: Dialect) -> Result<Vec<u8>> {
    let document = Document::parse(text, document)?;
    let root = document.root();
    match document.tag.as_deref() {
        Some(TAG) => {}
        Some(other) => {
            return Err(root.fault(format!("the document is '!{other:.40}', and only '!{TAG}' is supported")));
        }
        None => return Err(root.fault(format!("the document must start with '--- !{TAG}'"))),
    }
    let (header, parts, trailer) =
        root.with_keys(|keys| Ok((keys.required("Header")?, keys.required("Parts")?, keys.optional("Trailer"))))?;
    let parts = parts.items()?.into_iter().map(|part| plan_part(part, dialect)).collect::<Result<Vec<_>>>()?;
    let trailer = trailer.map_or(Ok(Vec::new()), Node::data)?;
    let (mut file, offsets) = header.with_keys(|keys| {
        let digest = keys.required("Hash")?.padded_bytes(16)?;
        let half = |keys: &mut Keys, key| keys.required(key)?.number(u16::MAX.into()).map(|number| number as u16);
        let version = keys.required("Version")?.with_keys(|keys| Ok([half(keys, "Major")?, half(keys, "Minor")?]))?;
        // The list of parts decides the count.
        keys.required("PartCount")?.size()?;
        let (offsets, end) = lay_out(&parts, keys.optional("PartOffsets"))?;
        let size = keys.size("FileSize")?.unwrap_or(end + trailer.len());
        if size < end && dialect == Dialect::Llvm {
            return Err(header.fault(format!("'FileSize' is {size}, but the parts need {end} bytes")));
        }
        Ok((container::header(&digest, version, size, &offsets), offsets))
    })?;
    for (part, offset) in parts.iter().zip(offsets) {
        file.resize(offset - part.gap.len(), 0);
        file.extend(part.gap.iter().chain(&part.name.0));
        push_number(&mut file, part.size);
        file.extend(&part.contents);
        file.resize(offset + PART_HEADER_SIZE + part.size, 0);
    }
    file.extend(trailer);
    Ok(file)
}
