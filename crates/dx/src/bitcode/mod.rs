//! DXIL's bitcode, which is LLVM 3.7's, as a listing in that version's syntax.
//!
//! [`stream`] decodes blocks and records. The other files give them meaning, one kind of block each, and print them.

mod attributes;
mod codes;
mod constants;
mod debug_info;
mod function;
mod function_header;
mod globals;
mod instruction;
mod metadata;
mod operations;
mod operator;
mod stream;
mod text;
mod types;

use self::codes::block;
use self::stream::{Block, Record, Stream};
use self::text::Listing;
use self::types::TypeId;
use crate::error::ensure;
use crate::{Container, Error, Result, container, parts};

/// What [`disassemble`] puts in a listing besides the program.
#[derive(Clone, Copy, Debug, Default)]
pub struct ListingOptions<'a> {
    /// For the first line's comment.
    pub module_id: &'a str,
    /// Name the operation of each `dx.op` call in a comment.
    pub name_operations: bool,
}

#[derive(Clone, Copy)]
enum ValueKind<'a> {
    /// A variable, a function or an alias.
    Global,
    Constant(Record<'a>),
    /// An argument, or the result of an instruction.
    Local,
}

#[derive(Clone)]
struct Value<'a> {
    ty: TypeId,
    kind: ValueKind<'a>,
    /// Without its sigil, and quoted if it must be. Empty until it is named or numbered.
    name: String,
}

struct Module<'a> {
    options: ListingOptions<'a>,
    /// Whether an instruction counts its operands back from itself.
    has_relative_ids: bool,
    types: types::Types,
    attributes: attributes::Attributes,
    /// The module's values, then those of the function that is being printed.
    values: Vec<Value<'a>>,
    metadata: metadata::Metadata<'a>,
    globals: globals::Globals<'a>,
}

/// Lists bare bitcode, or the program of a container: the one with debug information, if there is one.
pub fn disassemble(file: &[u8], options: ListingOptions) -> Result<String> {
    if !file.starts_with(container::MAGIC) {
        return list(file, options);
    }
    let container = Container::parse(file)?;
    let mut programs = [b"ILDB", b"DXIL", b"STAT"].into_iter().filter_map(|name| container.find(name));
    let Some(part) = programs.find(|part| parts::program::holds_program(part) && !part.data.is_empty()) else {
        let is_fxc = container.find(b"SHEX").or(container.find(b"SHDR")).is_some();
        let reason = if is_fxc { "; FXC's bytecode cannot be listed" } else { "" };
        return Err(Error::new(format!("the container has no DXIL part{reason}")));
    };
    list(part.contents()?, options)
        .map_err(|error| Error::new(format!("part {}, offset {}: {error}", part.name, part.offset)))
}

fn list(bitcode: &[u8], options: ListingOptions) -> Result<String> {
    let stream = Stream::read(bitcode)?;
    let is_newer = stream.root().blocks(block::IDENTIFICATION).next().is_some();
    ensure!(!is_newer, "this bitcode is from a later LLVM than 3.7, so it is not DXIL");
    let block = stream.root().blocks(block::MODULE).next().ok_or_else(|| Error::new("the bitcode holds no module"))?;
    let mut module = Module {
        options,
        has_relative_ids: false,
        types: types::Types::read(block)?,
        attributes: attributes::Attributes::read(block)?,
        values: Vec::new(),
        metadata: metadata::Metadata::default(),
        globals: globals::Globals::default(),
    };
    module.read_globals(block)?;
    block.blocks(block::CONSTANTS).try_for_each(|constants| module.read_constants(constants))?;
    block.blocks(block::METADATA).try_for_each(|metadata| module.read_metadata(metadata))?;
    module.name_globals(block)?;
    let mut listing = Listing::with_capacity(4 * bitcode.len());
    module.print(block, &mut listing)?;
    listing.finish()
}

impl<'a> Module<'a> {
    fn value(&self, id: u64, used_in: Record) -> Result<&Value<'a>> {
        self.values.get(id as usize).ok_or_else(|| used_in.fault(format!("there is no value {id}")))
    }

    fn print(&mut self, block: Block<'a>, out: &mut Listing) -> Result<()> {
        self.number_named_metadata()?;
        self.print_target(out);
        self.types.print_definitions(out);
        self.print_variables(out)?;
        self.print_functions(block, out)?;
        self.attributes.print_groups(out);
        self.print_metadata(out)
    }
}
