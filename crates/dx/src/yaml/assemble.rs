//! From YAML to a container.

use shadewright_source::limits::dx as limits;

use super::document::Document;
use super::input::{Keys, Node};
use super::{Dialect, TAG};
use crate::container::{self, HEADER_SIZE, PART_HEADER_SIZE};
use crate::parts::{FORMATS, Format};
use crate::reader::push_number;
use crate::{PartName, Result};

/// The start of a part's data, from whichever key gives it.
pub(super) fn contents(keys: &mut Keys, name: PartName, dialect: Dialect) -> Result<Vec<u8>> {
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
        file.extend(part.gap.iter().chain(part.name.code()));
        push_number(&mut file, part.size);
        file.extend(&part.contents);
        file.resize(offset + PART_HEADER_SIZE + part.size, 0);
    }
    file.extend(trailer);
    Ok(file)
}
