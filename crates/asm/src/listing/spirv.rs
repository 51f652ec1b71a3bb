//! The layout of a listing in spirv-dis's style: header, indentation, sections and comments.

use rustc_hash::FxHashMap;
use shadewright_spirv::{Class, Id, Instruction, Module, Op, ReadError, ReadErrorKind, generator_name};

use super::printer::{BLUE, GREY, RESET};
use super::{DisassembleOptions, Lines, Printer, nesting, push_spaces};
use crate::number::push_formatted;

const OPCODE_COLUMN: usize = 15;
const COMMENT_COLUMN: usize = 50;

struct Listing<'a, 'o> {
    out: Lines<'o>,
    printer: &'a Printer,
    options: DisassembleOptions,
    indent: usize,
    /// Comments on consecutive lines line up.
    comment_column: usize,
    headings: Vec<&'static str>,
    decorations: FxHashMap<Id, Vec<u8>>,
}

pub fn list(module: &Module, options: &DisassembleOptions, out: Lines) -> Result<(), ReadError> {
    let mut listing = Listing {
        out,
        printer: &Printer::with(module, !options.raw_ids, options.color),
        options: *options,
        indent: if options.no_indent { 0 } else { OPCODE_COLUMN },
        comment_column: 0,
        headings: Vec::new(),
        decorations: FxHashMap::default(),
    };
    if !options.no_header {
        listing.header(module);
    }
    let by_blocks = options.nested_indent || options.reorder_blocks;
    let mut body = Vec::new();
    for instruction in module.instructions() {
        if by_blocks && instruction.op() == Op::FunctionEnd {
            listing.body(&std::mem::take(&mut body))?;
        }
        if by_blocks && (instruction.op() == Op::Label || !body.is_empty()) {
            body.push(instruction);
        } else {
            listing.line(instruction, 0)?;
        }
    }
    listing.body(&body)?;
    listing.out.finish();
    Ok(())
}

impl Listing<'_, '_> {
    fn header(&mut self, module: &Module) {
        let tool = (module.generator() >> 16) as u16;
        let generator = match generator_name(tool) {
            Some((vendor, "")) => vendor.to_owned(),
            Some((vendor, tool)) => format!("{vendor} {tool}"),
            None => format!("Unknown({tool})"),
        };
        let (version, revision, bound, schema) =
            (module.version(), module.generator() as u16, module.bound(), module.schema());
        push_formatted(
            &mut self.out.text,
            format_args!(
                "; SPIR-V\n; Version: {version}\n; Generator: {generator}; {revision}\n; Bound: {bound}\n; Schema: {schema}\n"
            ),
        );
    }

    fn body(&mut self, body: &[Instruction]) -> Result<(), ReadError> {
        let mut blocks = nesting::blocks(body, &self.printer.decoder);
        if self.options.reorder_blocks {
            blocks.sort_by_key(|block| block.rank);
        }
        for block in blocks {
            for (index, &instruction) in block.instructions.iter().enumerate() {
                let depth = block.depth + usize::from(index > 0);
                self.line(instruction, if self.options.nested_indent { 2 * depth } else { 0 })?;
            }
        }
        Ok(())
    }

    fn line(&mut self, instruction: Instruction, nesting: usize) -> Result<(), ReadError> {
        if self.options.comments {
            self.heading(instruction);
        }
        if self.options.nested_indent && instruction.op() == Op::Label {
            self.out.text.push(b'\n');
        }
        let (out, printer) = (&mut self.out.text, self.printer);
        let start = out.len();
        if let Some(id) = instruction.result() {
            printer.paint(out, BLUE);
            push_spaces(out, self.indent.saturating_sub(printer.names.length(id) + "% = ".len()));
            out.push(b'%');
            printer.names.push(out, id);
            printer.paint(out, RESET);
            out.extend_from_slice(b" = ");
        } else {
            push_spaces(out, self.indent);
        }
        if nesting > 0 {
            push_spaces(out, nesting);
        }
        if let Err(error) = printer.push_operation(out, instruction) {
            return self.unknown(instruction, start, error);
        }
        if self.options.comments || self.options.offsets {
            self.comment(instruction, start)?;
        }
        self.out.end_line();
        Ok(())
    }

    /// Replaces the line that starts at `start` with raw words, if that was asked for.
    #[cold]
    fn unknown(&mut self, instruction: Instruction, start: usize, error: ReadError) -> Result<(), ReadError> {
        use ReadErrorKind::{UnknownEnumerant, UnknownExtInst, UnknownOpcode};
        if !self.options.unknown_opcodes
            || !matches!(error.kind, UnknownOpcode(_) | UnknownExtInst(_) | UnknownEnumerant(..))
        {
            return Err(error);
        }
        self.out.text.truncate(start);
        push_spaces(&mut self.out.text, self.indent);
        push_formatted(
            &mut self.out.text,
            format_args!("OpUnknown({}, {})", instruction.op().0, instruction.words().len()),
        );
        instruction.words_from(1).iter().for_each(|word| push_formatted(&mut self.out.text, format_args!(" {word}")));
        self.out.text.extend(b"  ; note: ID bound may be incorrect after reassembly");
        self.out.end_line();
        Ok(())
    }

    #[inline(never)]
    fn heading(&mut self, instruction: Instruction) {
        let op = instruction.op();
        let heading = match op.class() {
            _ if op == Op::Function => "Function ",
            Class::Debug => "Debug Information",
            Class::Annotation if op != Op::DecorationGroup => "Annotations",
            _ if op.is_type() => "Types, variables and constants",
            _ => return,
        };
        if op == Op::Function {
            self.out.text.extend(self.options.nested_indent.then_some(b'\n'));
        } else if self.headings.contains(&heading) {
            return;
        } else {
            self.headings.push(heading);
        }
        push_formatted(&mut self.out.text, format_args!("\n{:1$}; {heading}", "", self.indent));
        if op == Op::Function {
            self.printer.names.push(&mut self.out.text, instruction.word(2));
        }
        self.out.text.push(b'\n');
    }

    #[inline(never)]
    fn comment(&mut self, instruction: Instruction, line_start: usize) -> Result<(), ReadError> {
        let note = match instruction.op() {
            _ if !self.options.comments => None,
            Op::Name => Some(format!(" id %{}", instruction.word(1)).into_bytes()),
            op @ Op::Decorate => {
                let text = self.decorations.entry(instruction.word(1)).or_default();
                text.extend((!text.is_empty()).then_some(b','));
                let specs = op.row().expect("it is in the grammar").operands_after_ids(1);
                self.printer.push_operands(text, instruction, 2, specs).map(|()| None)?
            }
            _ => instruction.result().and_then(|id| self.decorations.remove(&id)),
        };
        if note.is_none() && !self.options.offsets {
            self.comment_column = 0;
            return Ok(());
        }
        let out = &mut self.out.text;
        let length = visible_length(&out[line_start..]);
        let column = (length + 2).max(self.comment_column).max(COMMENT_COLUMN).next_multiple_of(4);
        // One very long line does not push all later comments out of sight.
        self.comment_column = column.min(256);
        push_spaces(out, column - length);
        out.push(b';');
        if self.options.offsets {
            out.push(b' ');
            self.printer.paint(out, GREY);
            let digit = |place: usize| b"0123456789abcdef"[(instruction.offset() * 4) >> (4 * place) & 15];
            out.extend_from_slice(b"0x");
            out.extend((0..8).rev().map(digit));
            self.printer.paint(out, RESET);
            out.extend(note.is_some().then_some(b','));
        }
        out.extend_from_slice(&note.unwrap_or_default());
        Ok(())
    }
}

/// The length of a line without its colour codes.
fn visible_length(line: &[u8]) -> usize {
    let code_length = |start: usize| line[start..].iter().position(|&byte| byte == b'm').map_or(0, |end| end + 1);
    line.len().saturating_sub(memchr::memchr_iter(0x1b, line).map(code_length).sum())
}
