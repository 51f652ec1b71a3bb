//! A YAML document as a flat tree, in which an alias is just another index of its anchor.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Marker, Parser};
use shadewright_source::limits::dx as limits;

use super::byte_rows::{self, Row};
use crate::{Error, Result};

pub(super) enum Content {
    /// Of `Document::text`.
    Scalar(Range<usize>),
    /// A sequence that was read as bytes.
    Bytes(Vec<u8>),
    /// Of `Document::children`.
    Sequence(Range<u32>),
    /// Keys and values by turns.
    Mapping(Range<u32>),
}

pub(super) struct Entry {
    pub content: Content,
    pub line: u32,
    pub column: u32,
}

#[derive(Default)]
pub(super) struct Document {
    /// Each node comes after its children, so the root is the last.
    pub nodes: Vec<Entry>,
    pub children: Vec<u32>,
    pub text: String,
    pub tag: Option<String>,
}

#[cold]
pub(super) fn fault_at(line: usize, column: usize, message: impl std::fmt::Display) -> Error {
    Error::new(format!("line {line}, column {}: {message}", column + 1))
}

impl Document {
    /// Reads the document with this number, counting from 1.
    pub fn parse(text: &str, wanted: usize) -> Result<Self> {
        let (emptied, rows) = byte_rows::lift(text);
        if !rows.is_empty() {
            let mut builder = Builder { rows: rows.into(), ..Builder::default() };
            if builder.read(&emptied, wanted).is_ok() && builder.rows.is_empty() {
                return Ok(builder.document);
            }
        }
        let mut builder = Builder::default();
        builder.read(text, wanted).map(|()| builder.document)
    }
}

/// A node whose end has not come yet.
struct Open {
    start: Marker,
    /// 0 if it has none.
    anchor: usize,
    first_child: usize,
    weight_before: usize,
}

#[derive(Default)]
struct Builder {
    document: Document,
    /// The rows that were lifted from the text, and have not been found in their places yet.
    rows: VecDeque<Row>,
    open: Vec<Open>,
    /// The children so far of the open nodes.
    pending: Vec<u32>,
    /// The index and the weight of each anchor's node.
    anchors: FxHashMap<usize, (u32, usize)>,
    /// The size of everything so far with its aliases expanded, and how much of that the aliases add.
    weight: usize,
    repeated: usize,
}

impl Builder {
    fn read(&mut self, text: &str, wanted: usize) -> Result<()> {
        let mut started = 0;
        for event in Parser::new_from_str(text) {
            let (event, span) =
                event.map_err(|error| fault_at(error.marker().line(), error.marker().col(), error.info()))?;
            match event {
                Event::DocumentStart(_) => started += 1,
                _ if started != wanted => {}
                Event::DocumentEnd => return Ok(()),
                Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag) => {
                    if self.open.is_empty() {
                        self.document.tag = tag.map(|tag| tag.suffix.clone());
                    }
                    self.open.push(self.begin(span.start, anchor));
                }
                Event::SequenceEnd => self.collection(false),
                Event::MappingEnd => self.collection(true),
                Event::Scalar(text, _, anchor, _) => self.scalar(self.begin(span.start, anchor), &text),
                Event::Alias(anchor) => self.alias(span.start, anchor)?,
                _ => {}
            }
        }
        Err(Error::new(format!("there is no YAML document number {wanted}")))
    }

    fn begin(&self, start: Marker, anchor: usize) -> Open {
        Open { start, anchor, first_child: self.pending.len(), weight_before: self.weight }
    }

    fn end(&mut self, node: Open, content: Content) {
        let index = self.document.nodes.len() as u32;
        self.document.nodes.push(Entry { content, line: node.start.line() as u32, column: node.start.col() as u32 });
        self.weight += 1;
        if node.anchor != 0 {
            self.anchors.insert(node.anchor, (index, self.weight - node.weight_before));
        }
        self.pending.push(index);
    }

    fn scalar(&mut self, node: Open, text: &str) {
        let start = self.document.text.len();
        self.document.text += text;
        self.weight += text.len() / 8;
        self.end(node, Content::Scalar(start..start + text.len()));
    }

    fn collection(&mut self, is_mapping: bool) {
        let (node, start) = (self.open.pop().expect("the parser pairs them"), self.document.children.len() as u32);
        self.document.children.extend(self.pending.drain(node.first_child..));
        let children = start..self.document.children.len() as u32;
        let is_here = |row: &mut Row| children.is_empty() && row.place == (node.start.line(), node.start.col());
        let content = if is_mapping {
            Content::Mapping(children)
        } else if let Some(row) = self.rows.pop_front_if(is_here) {
            self.weight += row.bytes.len();
            Content::Bytes(row.bytes)
        } else {
            Content::Sequence(children)
        };
        self.end(node, content);
    }

    fn alias(&mut self, place: Marker, anchor: usize) -> Result<()> {
        let fault = |message: &str| fault_at(place.line(), place.col(), message);
        let &(index, weight) = self.anchors.get(&anchor).ok_or_else(|| fault("this alias is inside its own anchor"))?;
        self.weight += weight;
        self.repeated += weight;
        limits::SHARED_ITEMS.check(self.repeated).map_err(|exceeded| fault(&exceeded.message))?;
        self.pending.push(index);
        Ok(())
    }
}
