//! What the assembler says of bad text.

use shadewright_source::{Diagnostic, closest};
use shadewright_spirv::{Op, OperandKind, OperandSpec, Row, TargetEnv};

use super::lexer::Token;

/// A token in a message: its first line, cut short.
fn quote(token: Token) -> String {
    match token.text().lines().next() {
        Some(line) => format!(
            "`{}`",
            line.chars()
                .take(60)
                .flat_map(|c| c.escape_debug().skip(usize::from("\"'\\".contains(c))))
                .collect::<String>()
        ),
        None => "the end of the text".to_owned(),
    }
}

#[cold]
pub fn expected(what: &str, found: Token) -> Diagnostic {
    Diagnostic::error("syntax", format!("expected {what}, found {}", quote(found))).at(found.span())
}

#[cold]
pub fn at(token: Token, code: &'static str, problem: &str) -> Diagnostic {
    Diagnostic::error(code, format!("{} {problem}", quote(token))).at(token.span())
}

#[cold]
pub fn unknown_name(token: Token, what: &str, rows: &'static [Row]) -> Diagnostic {
    let diagnostic = at(token, "unknown-name", &format!("is not {what}"));
    match closest(token.text(), rows.iter().map(Row::name)) {
        Some(name) => diagnostic.help(format!("did you mean `{name}`?")),
        None => diagnostic,
    }
}

#[cold]
pub fn unknown_opcode(token: Token) -> Diagnostic {
    let diagnostic = at(token, "unknown-name", "is not an opcode");
    match closest(token.text(), Op::all().map(Op::name)) {
        Some(name) => diagnostic.help(format!("did you mean `{name}`?")),
        None => diagnostic,
    }
}

#[cold]
pub fn unknown_enumerant(token: Token, kind: OperandKind) -> Diagnostic {
    unknown_name(token, &format!("a valid {}", kind.name()), kind.enumerants())
}

#[cold]
pub fn unavailable(token: Token, env: TargetEnv) -> Diagnostic {
    at(token, "version", &format!("does not exist in SPIR-V {}", env.spirv_version()))
        .help("choose another `--target-env`")
}

#[cold]
pub fn missing_operand(opcode: Token, row: &Row, kind: OperandKind) -> Diagnostic {
    let written = row.operands().iter().filter(|operand| operand.kind != OperandKind::IdResult);
    let names: Vec<_> = written.map(OperandSpec::name).collect();
    at(opcode, "missing-operand", &format!("lacks an operand of kind {}", kind.name()))
        .note(format!("its operands are: {}", names.join(", ")))
}
