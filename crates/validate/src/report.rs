//! Dresses a fault for people: friendly names, the instruction, and the source line. Only failures pay for this.

use std::fmt;

use shadewright_asm::Printer;
use shadewright_spirv::{Decoder, ExtInstSet, Id, Instruction, Module, Op, ShaderDebugInfo, string_bytes};

use crate::fault::Fault;

/// Longer instructions and source lines are cut, so that a message fits a screen.
const LONGEST_QUOTE: usize = 400;

/// The first rule that a module breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    vuid: Option<String>,
    instruction: Option<(usize, String)>,
    source: Option<SourceLine>,
}

/// Where the module's debug information says that an instruction came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: String,
    pub line: u32,
    /// If the module embeds its source.
    pub text: Option<String>,
}

impl Error {
    pub(crate) fn new(Fault { offset, vuid, message }: Fault, words: &[u32]) -> Self {
        let mut details = Details { message, vuid, instruction: None, source: None };
        if let Ok(module) = Module::new(words) {
            let printer = Printer::new(&module);
            details.message = with_names(&details.message, &printer);
            if let Some((index, blamed)) = module.instructions().enumerate().find(|(_, it)| it.offset() == offset) {
                details.message = format!("{}: {}", blamed.op(), details.message);
                details.instruction = Some((index + 1, shortened(&printer.instruction(blamed))));
                details.source = source_line(&module, offset);
            }
        }
        Error(Box::new(details))
    }

    /// The rule that is broken, after the opcode of the instruction that breaks it.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The rule's identifier in the Vulkan specification, if the target is Vulkan and it has one.
    pub fn vuid(&self) -> Option<&str> {
        self.0.vuid.as_deref()
    }

    /// The blamed instruction as a listing shows it.
    pub fn instruction(&self) -> Option<&str> {
        self.0.instruction.as_ref().map(|(_, text)| text.as_str())
    }

    /// The blamed instruction's place in the module, counting from 1.
    pub fn instruction_number(&self) -> Option<usize> {
        self.0.instruction.as_ref().map(|&(number, _)| number)
    }

    pub fn source_line(&self) -> Option<&SourceLine> {
        self.0.source.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(vuid) = self.vuid() {
            write!(f, "[{vuid}] ")?;
        }
        f.write_str(self.message())?;
        if let Some(instruction) = self.instruction() {
            write!(f, "\n  {instruction}")?;
        }
        if let Some(SourceLine { file, line, text }) = self.source_line() {
            write!(f, "\n  --> {file}:{line}")?;
            text.iter().try_for_each(|text| write!(f, "\n  {line} | {text}"))?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

fn shortened(text: &str) -> String {
    let kept = text.chars().take(LONGEST_QUOTE).map(|c| if c.is_control() { ' ' } else { c });
    kept.chain(text.chars().nth(LONGEST_QUOTE).map(|_| '…')).collect()
}

fn with_names(message: &str, printer: &Printer) -> String {
    let mut parts = message.split('%');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        let (digits, rest) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
        text + &digits.parse().map_or_else(|_| format!("%{digits}"), |id| shortened(&printer.name(id))) + rest
    })
}

/// From the `OpLine` or `DebugLine` in force at `offset`.
fn source_line(module: &Module, offset: usize) -> Option<SourceLine> {
    let definition = |id: Id| module.instructions().find(|it| it.result() == Some(id));
    let mut decoder = Decoder::new(module);
    let mut current: Option<Instruction> = None;
    for it in module.instructions().take_while(|it| it.offset() < offset) {
        let _ = decoder.observe(it);
        let is_debug = it.op() == Op::ExtInst && decoder.set(it.word(3)) == Some(ExtInstSet::ShaderDebugInfo);
        match (it.op(), is_debug.then_some(ShaderDebugInfo(it.word(4)))) {
            (Op::Line, _) | (_, Some(ShaderDebugInfo::DebugLine)) => current = Some(it),
            (Op::NoLine, _) | (_, Some(ShaderDebugInfo::DebugNoLine)) => current = None,
            (op, _) if op.is_terminator() => current = None,
            _ => {}
        }
    }
    let current = current?;
    let (file, line, text) = if current.op() == Op::Line {
        let source = module.instructions().find(|it| it.op() == Op::Source && it.word(3) == current.word(1));
        let text = source.map(|source| {
            let continued =
                module.instructions_from(source.offset()).skip(1).take_while(|it| it.op() == Op::SourceContinued);
            continued.fold(string_bytes(source.words_from(4)).to_vec(), |mut text, it| {
                text.extend(string_bytes(it.words_from(1)));
                text
            })
        });
        (current.word(1), current.word(2), text)
    } else {
        let source = definition(current.word(5))?;
        let text = definition(source.word(6)).map(|text| string_bytes(text.words_from(2)).to_vec());
        (source.word(5), definition(current.word(6))?.word(3), text)
    };
    let text = text.and_then(|text| numbered_line(&String::from_utf8_lossy(&text), line).map(shortened));
    Some(SourceLine { file: shortened(&definition(file)?.string(2)), line, text })
}

/// Compilers put notes before the source that they embed, and then `#line 1`.
fn numbered_line(text: &str, line: u32) -> Option<&str> {
    let has_notes = text.starts_with("// OpModuleProcessed");
    let text = text.split_once("#line 1\n").filter(|_| has_notes).map_or(text, |(_, source)| source);
    text.lines().nth(line.checked_sub(1)? as usize).map(str::trim)
}
