//! Typed views of a YAML document's nodes, whose errors name the line and the column.

use std::ops::Range;

use shadewright_source::closest;

use super::document::{Content, Document, fault_at};
use crate::field::Names;
use crate::value::hex_value;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(crate) struct Node<'d> {
    document: &'d Document,
    index: u32,
}

impl Document {
    pub fn root(&self) -> Node<'_> {
        Node { document: self, index: self.nodes.len() as u32 - 1 }
    }
}

impl<'d> Node<'d> {
    fn content(self) -> &'d Content {
        &self.document.nodes[self.index as usize].content
    }

    #[cold]
    pub fn fault(self, message: impl std::fmt::Display) -> Error {
        let entry = &self.document.nodes[self.index as usize];
        fault_at(entry.line as usize, entry.column as usize, message)
    }

    fn children(self, range: &Range<u32>) -> impl Iterator<Item = Self> {
        self.document.children[range.start as usize..range.end as usize]
            .iter()
            .map(move |&index| Self { index, ..self })
    }

    /// Nothing at all stands for an empty sequence or mapping.
    fn is_null(self) -> bool {
        matches!(self.scalar(), Some("" | "~" | "null" | "Null" | "NULL"))
    }

    fn scalar(self) -> Option<&'d str> {
        if let Content::Scalar(range) = self.content() { Some(&self.document.text[range.clone()]) } else { None }
    }

    pub fn text(self) -> Result<&'d str> {
        self.scalar().ok_or_else(|| self.fault("expected a single value"))
    }

    pub fn items(self) -> Result<Vec<Self>> {
        match self.content() {
            Content::Sequence(range) => Ok(self.children(range).collect()),
            _ if self.is_null() => Ok(Vec::new()),
            _ => Err(self.fault("expected a sequence")),
        }
    }

    pub fn at_most(self, most: usize) -> Result<Vec<Self>> {
        let items = self.items()?;
        if items.len() <= most { Ok(items) } else { Err(self.fault(format!("expected at most {most} items"))) }
    }

    fn keys(self) -> Result<Keys<'d>> {
        let children: Vec<_> = match self.content() {
            Content::Mapping(range) => self.children(range).collect(),
            _ if self.is_null() => Vec::new(),
            _ => return Err(self.fault("expected a mapping")),
        };
        let entries = children.chunks_exact(2).map(|pair| Ok((pair[0].text()?, pair[0], pair[1])));
        Ok(Keys { mapping: self, entries: entries.collect::<Result<_>>()?, known: Vec::new() })
    }

    /// The value of a key, if this is a mapping that has it.
    pub fn get(self, key: &'static str) -> Option<Self> {
        self.keys().ok()?.optional(key)
    }

    /// Reads a mapping. A key that `read` does not ask for is an error.
    pub fn with_keys<T>(self, read: impl FnOnce(&mut Keys<'d>) -> Result<T>) -> Result<T> {
        let mut keys = self.keys()?;
        let value = read(&mut keys)?;
        match keys.entries.first() {
            None => Ok(value),
            Some(&(key, node, _)) if keys.known.contains(&key) => {
                Err(node.fault(format!("the key '{key}' is given twice")))
            }
            Some(&(key, node, _)) => Err(node.fault(format!("unknown key '{key:.40}'{}", suggestion(key, keys.known)))),
        }
    }

    /// A number in decimal, or in another base after `0x`, `0b`, `0o` or `0`.
    pub fn number(self, largest: u64) -> Result<u64> {
        let text = self.text()?;
        let (radix, digits) = match text.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, &text[2..]),
            [b'0', b'b' | b'B', ..] => (2, &text[2..]),
            [b'0', b'o', ..] => (8, &text[2..]),
            [b'0', _, ..] => (8, &text[1..]),
            _ => (10, text),
        };
        let value = u64::from_str_radix(digits, radix).ok().filter(|&value| value <= largest);
        value.ok_or_else(|| self.fault(format!("expected a number from 0 to {largest}, found '{text:.40}'")))
    }

    /// A 32-bit count, size or offset.
    pub fn size(self) -> Result<usize> {
        self.number(u32::MAX.into()).map(|number| number as usize)
    }

    pub fn float(self) -> Result<f32> {
        self.text()?.parse().map_err(|_| self.fault("expected a number"))
    }

    pub fn boolean(self) -> Result<bool> {
        match self.text()?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "y" => Ok(true),
            "false" | "no" | "off" | "n" => Ok(false),
            _ => Err(self.fault("expected 'true' or 'false'")),
        }
    }

    /// A name, or the number of an enumerant that has none.
    pub fn enumerant(self, names: Names, largest: u64) -> Result<u64> {
        let text = self.text()?;
        let named = names.iter().find(|&(name, _)| name == text).map(|(_, value)| value.into());
        let unknown = || {
            self.fault(format!("unknown value '{text:.40}'{}", suggestion(text, names.iter().map(|(name, _)| name))))
        };
        named.or_else(|| self.number(largest).ok()).ok_or_else(unknown)
    }

    pub fn bytes(self) -> Result<Vec<u8>> {
        if let Content::Bytes(bytes) = self.content() {
            return Ok(bytes.clone());
        }
        self.items()?.into_iter().map(|item| item.number(u8::MAX.into()).map(|byte| byte as u8)).collect()
    }

    /// Exactly `length` bytes, of which the last may be left out as zeros.
    pub fn padded_bytes(self, length: usize) -> Result<Vec<u8>> {
        self.at_most(length)?;
        let mut bytes = self.bytes()?;
        bytes.resize(length, 0);
        Ok(bytes)
    }

    /// Hexadecimal digits, with blanks anywhere.
    pub fn data(self) -> Result<Vec<u8>> {
        let digits: Option<Vec<_>> =
            self.text()?.bytes().filter(|byte| !byte.is_ascii_whitespace()).map(hex_value).collect();
        match digits.as_deref().map(<[u8]>::as_chunks) {
            Some((pairs, [])) => Ok(pairs.iter().map(|[high, low]| high << 4 | low).collect()),
            _ => Err(self.fault("expected pairs of hexadecimal digits")),
        }
    }
}

fn suggestion<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    closest(wrong, names).map_or(String::new(), |name| format!("; did you mean '{name}'?"))
}

/// The entries of a mapping that have not been asked for yet.
pub(crate) struct Keys<'d> {
    mapping: Node<'d>,
    /// The key's text, the key and the value.
    entries: Vec<(&'d str, Node<'d>, Node<'d>)>,
    known: Vec<&'static str>,
}

impl<'d> Keys<'d> {
    pub fn optional(&mut self, key: &'static str) -> Option<Node<'d>> {
        self.known.push(key);
        let at = self.entries.iter().position(|&(text, ..)| text == key)?;
        // This is how a macro's default leaves a key out.
        let (.., value) = self.entries.remove(at);
        (value.scalar() != Some("<none>")).then_some(value)
    }

    pub fn required(&mut self, key: &'static str) -> Result<Node<'d>> {
        self.optional(key).ok_or_else(|| self.mapping.fault(format!("the key '{key}' is missing")))
    }

    /// An optional count, size or offset.
    pub fn size(&mut self, key: &'static str) -> Result<Option<usize>> {
        self.optional(key).map(Node::size).transpose()
    }
}
