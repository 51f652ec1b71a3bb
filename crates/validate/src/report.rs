//! Dresses a fault for people: friendly names, the instruction, and the source line. Only failures pay for this.

use std::fmt;

use shadewright_asm::Printer;
use shadewright_spirv::Module;

use crate::fault::Fault;
use crate::source_line::{SourceLine, source_line};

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

    /// The line of source that the blamed instruction came from, if the module records it.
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

pub fn shortened(text: &str) -> String {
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
