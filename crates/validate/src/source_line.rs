//! Finds the source line of an instruction in the debug information.

use shadewright_spirv::{Decoder, ExtInstSet, Id, Instruction, Module, Op, ShaderDebugInfo, string_bytes};

use crate::report::shortened;

/// Where the module's debug information says that an instruction came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// The name of the source file.
    pub file: String,
    /// The line's number, counting from 1.
    pub line: u32,
    /// The line itself, if the module embeds its source.
    pub text: Option<String>,
}

/// From the `OpLine` or `DebugLine` in force at `offset`.
pub fn source_line(module: &Module, offset: usize) -> Option<SourceLine> {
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
