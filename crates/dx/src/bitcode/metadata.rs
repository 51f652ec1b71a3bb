//! Metadata. Nodes are numbered as they are first met, each before its operands, and only those are printed.

use rustc_hash::FxHashMap;

use super::codes::metadata::*;
use super::debug_info::Schema;
use super::text::{escaped, is_name_character, quoted};
use super::*;

/// An instruction's line, column, scope and inlined-at node. The nodes count from 1.
pub(super) type Location = [u64; 4];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Entry(u64),
    Location(Location),
}

#[derive(Default)]
pub(super) struct Metadata<'a> {
    entries: Vec<Record<'a>>,
    named: Vec<(String, Record<'a>)>,
    kinds: FxHashMap<u64, String>,
    /// The nodes in the order of their numbers, each with the record that made or first used it.
    numbered: Vec<(Node, Record<'a>)>,
    numbers: FxHashMap<Node, usize>,
}

impl<'a> Metadata<'a> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Forgets what a function added, which in LLVM 3.7 is only values.
    pub fn truncate(&mut self, length: usize) {
        self.entries.truncate(length);
    }

    fn entry(&self, id: u64, used_in: Record) -> Result<Record<'a>> {
        self.entries.get(id as usize).copied().ok_or_else(|| used_in.fault(format!("there is no metadata {id}")))
    }

    /// The number of a node. One that has none yet gets the next, and then so do its operands, depth first.
    fn number(&mut self, root: Node, used_in: Record<'a>) -> Result<usize> {
        let mut work = vec![(root, used_in)];
        while let Some((node, used_in)) = work.pop() {
            let record = if let Node::Entry(id) = node { self.entry(id, used_in)? } else { used_in };
            if self.numbers.contains_key(&node)
                || (matches!(node, Node::Entry(_)) && matches!(record.code, STRING | VALUE))
            {
                continue;
            }
            self.numbers.insert(node, self.numbered.len());
            self.numbered.push((node, record));
            let operands = match (node, record.code) {
                (Node::Location([.., scope, inlined_at]), _) => vec![scope, inlined_at],
                (_, NODE | DISTINCT_NODE) => record.operands.to_vec(),
                _ => Schema::of(record)?.references(record),
            };
            work.extend(
                operands.into_iter().rev().filter_map(|id| id.checked_sub(1)).map(|id| (Node::Entry(id), record)),
            );
        }
        self.numbers.get(&root).copied().ok_or_else(|| used_in.fault("expected a metadata node"))
    }
}

impl<'a> Module<'a> {
    pub(super) fn read_metadata(&mut self, block: Block<'a>) -> Result<()> {
        let (metadata, mut name) = (&mut self.metadata, String::new());
        for record in block.records() {
            match (record.code, record.operands) {
                (NAME, characters) => name = escaped(characters, is_name_character),
                (NAMED_NODE, _) => metadata.named.push((std::mem::take(&mut name), record)),
                (KIND, [kind, characters @ ..]) => {
                    _ = metadata.kinds.insert(*kind, escaped(characters, is_name_character))
                }
                _ => metadata.entries.push(record),
            }
        }
        Ok(())
    }

    pub(super) fn number_named_metadata(&mut self) -> Result<()> {
        for at in 0..self.metadata.named.len() {
            let (_, record) = self.metadata.named[at];
            record.operands.iter().try_for_each(|&id| self.metadata.number(Node::Entry(id), record).map(drop))?;
        }
        Ok(())
    }

    /// The characters of a string, or `None` if the entry is something else.
    pub(super) fn metadata_string(&self, id: u64) -> Option<&'a [u64]> {
        self.metadata.entries.get(id as usize).filter(|entry| entry.code == STRING).map(|entry| entry.operands)
    }

    pub(super) fn print_metadata_operand(
        &mut self,
        id: Option<u64>,
        used_in: Record<'a>,
        out: &mut Listing,
    ) -> Result<()> {
        let Some(id) = id else { return out.push("null").check() };
        let entry = self.metadata.entry(id, used_in)?;
        match entry.code {
            STRING => _ = out.push("!").push(&quoted(entry.operands)),
            VALUE => self.print_typed(entry.split::<2>()?.0[1], entry, 0, out)?,
            _ => write!(out, "!{}", self.metadata.number(Node::Entry(id), used_in)?),
        }
        out.check()
    }

    pub(super) fn print_location(&mut self, location: Location, used_in: Record<'a>, out: &mut Listing) -> Result<()> {
        if location[2] != 0 {
            write!(out, ", !dbg !{}", self.metadata.number(Node::Location(location), used_in)?);
        }
        Ok(())
    }

    pub(super) fn print_attachments(
        &mut self,
        pairs: &[u64],
        separator: &str,
        used_in: Record<'a>,
        out: &mut Listing,
    ) -> Result<()> {
        for &[kind, node] in pairs.as_chunks().0 {
            let name = self
                .metadata
                .kinds
                .get(&kind)
                .ok_or_else(|| used_in.fault(format!("there is no kind {kind} of metadata")))?;
            write!(out, "{separator}!{name} ");
            self.print_metadata_operand(Some(node), used_in, out)?;
        }
        Ok(())
    }

    pub(super) fn print_metadata(&mut self, out: &mut Listing) -> Result<()> {
        for (at, (name, record)) in std::mem::take(&mut self.metadata.named).into_iter().enumerate() {
            write!(out, "{}!{name} = ", if at == 0 { "\n" } else { "" });
            self.print_tuple(record, Some, out)?;
            out.push("\n");
        }
        for number in 0..self.metadata.numbered.len() {
            write!(out, "{}!{number} = ", if number == 0 { "\n" } else { "" });
            match self.metadata.numbered[number] {
                (Node::Location([line, column, scope, inlined_at]), record) => {
                    let operands = [0, line, column, scope - 1, inlined_at];
                    self.print_debug_node(Schema::LOCATION, &operands, record, out)?;
                }
                (_, record @ Record { code: NODE | DISTINCT_NODE, .. }) => {
                    out.push(if record.code == NODE { "" } else { "distinct " });
                    self.print_tuple(record, |id| id.checked_sub(1), out)?;
                }
                (_, record) => self.print_debug_node(Schema::of(record)?, record.operands, record, out)?,
            }
            out.push("\n");
        }
        Ok(())
    }

    fn print_tuple(&mut self, record: Record<'a>, entry: fn(u64) -> Option<u64>, out: &mut Listing) -> Result<()> {
        out.push("!{");
        for (at, &id) in record.operands.iter().enumerate() {
            self.print_metadata_operand(entry(id), record, out.separate(at))?;
        }
        out.push("}").check()
    }
}
