//! `NonSemantic.Shader.DebugInfo` and `OpenCL.DebugInfo.100`, which number their common instructions alike.
//! The name of an operand says what it must refer to.

use shadewright_spirv::{ExtInstSet, Id, Op, ShaderDebugInfo as D};
use smallvec::SmallVec;

use super::{Sources, version};
use crate::cursor::{Cursor, operand_names};
use crate::families;
use crate::fault::Result;
use crate::type_set::*;

#[derive(Clone, Copy)]
enum Referent {
    Anything,
    Core(Op),
    /// One of these debug instructions.
    Debug(&'static [D]),
    Type,
    /// A number, which the shader set takes as a constant and the OpenCL set as a literal.
    Number,
    SpecializableNumber,
}

const SCOPES: Referent =
    Referent::Debug(&[D::DebugCompilationUnit, D::DebugFunction, D::DebugLexicalBlock, D::DebugTypeComposite]);

fn referent(instruction: D, operand: &str) -> Referent {
    use Referent::*;
    match (instruction, operand) {
        (
            D::DebugMacroDef
            | D::DebugMacroUndef
            | D::DebugImportedEntity
            | D::DebugInlinedVariable
            | D::DebugTypePtrToMember
            | D::DebugOperation
            | D::DebugTypeTemplateTemplateParameter
            | D::DebugTypeTemplateParameterPack
            | D::DebugLexicalBlockDiscriminator,
            _,
        ) => Anything,
        (_, "Entry Point") => Debug(&[D::DebugFunction]),
        (_, "Compilation Unit") => Debug(&[D::DebugCompilationUnit]),
        (
            _,
            "Name"
            | "Linkage Name"
            | "File"
            | "Text"
            | "Path"
            | "Identifier"
            | "Compiler Signature"
            | "Command-line Arguments",
        ) => Core(Op::String),
        (_, "Source") => Debug(&[D::DebugSource]),
        (D::DebugTypeMember | D::DebugTypeInheritance, "Parent" | "Child") => Debug(&[D::DebugTypeComposite]),
        (D::DebugTypeCooperativeMatrixKHR | D::DebugTypeVectorIdEXT, "Component Type")
        | (D::DebugTypeVector, "Base Type") => Debug(&[D::DebugTypeBasic]),
        (D::DebugTypeCooperativeMatrixKHR | D::DebugTypeVectorIdEXT, _) => SpecializableNumber,
        (_, "Parent" | "Scope") => SCOPES,
        (D::DebugFunction | D::DebugFunctionDeclaration, "Type") => Debug(&[D::DebugTypeFunction]),
        (_, "Type" | "Base Type" | "Underlying Type" | "Actual Type" | "Return Type" | "Parameter Types") => Type,
        (_, "Vector Type") => Debug(&[D::DebugTypeVector]),
        (_, "Inlined At" | "Inlined") => Debug(&[D::DebugInlinedAt]),
        (_, "Local Variable") => Debug(&[D::DebugLocalVariable]),
        (_, "Expression") => Debug(&[D::DebugExpression]),
        (D::DebugExpression, _) => Debug(&[D::DebugOperation]),
        (_, "Declaration") => Debug(&[D::DebugFunctionDeclaration]),
        (_, "Static Member Declaration") => Debug(&[D::DebugTypeMember]),
        (_, "Members") => {
            Debug(&[D::DebugTypeMember, D::DebugFunction, D::DebugFunctionDeclaration, D::DebugTypeInheritance])
        }
        (_, "Target") => Debug(&[D::DebugTypeComposite, D::DebugFunction]),
        (_, "Parameters") => Debug(&[D::DebugTypeTemplateParameter, D::DebugTypeTemplateTemplateParameter]),
        (D::DebugFunctionDefinition, "Function") => Debug(&[D::DebugFunction]),
        (_, "Function" | "Definition") => Core(Op::Function),
        (_, "Size" | "Offset") | (D::DebugTypeMember | D::DebugTypeTemplateParameter, "Value") => Core(Op::Constant),
        (
            _,
            "Version" | "DWARF Version" | "Language" | "Encoding" | "FPEncoding" | "Flags" | "Storage Class"
            | "Type Qualifier" | "Tag" | "Line" | "Column" | "Scope Line" | "Arg Number" | "Line Start" | "Line End"
            | "Column Start" | "Column End" | "Component Count" | "Vector Count",
        ) => Number,
        _ => Anything,
    }
}

/// The debug instruction, of the same set, that defines `id`.
fn kind(at: &Cursor, id: Id) -> Option<D> {
    at.ext_inst(at.def(id)).filter(|&(set, _)| Some(set) == at.decoder.set(at.word(3))).map(|(_, number)| D(number))
}

pub fn check(at: &Cursor, set: ExtInstSet, sources: &mut Sources) -> Result {
    let (instruction, is_shader) = (D(at.word(4)), set == ExtInstSet::ShaderDebugInfo);
    at.result_is_a(Op::TypeVoid)?;
    let is_recent = || version(at, at.word(3)) > Some(100);
    ensure!(
        at,
        !matches!(instruction, D::DebugTypeVectorIdEXT | D::DebugTypeCooperativeMatrixKHR) || is_recent(),
        "{instruction} needs version 101 of the set"
    );
    let (mut numbers, mut source) = (SmallVec::<[_; 8]>::new(), None);
    for (index, name) in (5..at.len()).zip(operand_names(set.instruction(instruction.0))) {
        source = source.or((name == "Source" && index < 9).then(|| at.word(index)));
        match referent(instruction, name) {
            Referent::Number if !is_shader => numbers.push((name, at.word(index))),
            Referent::Number if name == "FPEncoding" && !is_recent() => {}
            Referent::Number => {
                at.expect_def(index, Op::Constant).and(at.expect(index, U32))?;
                numbers.push((name, at.def(at.word(index)).word(3)));
            }
            referent => operand(at, (index, name), instruction, referent)?,
        }
    }
    let number = |wanted: &str| numbers.iter().find(|&&(name, _)| name == wanted).map(|&(_, number)| number);
    if let Some(count) = number("Component Count").or(number("Vector Count")) {
        let most = if at.has(shadewright_spirv::Capability::LongVectorEXT) { u32::MAX } else { 4 };
        ensure!(at, (1..=most).contains(&count), "the count must be 1 to {most}");
    }
    particular(at, instruction, is_shader)?;
    if is_shader {
        sources.note(at, instruction);
        sources.check(at, instruction, source, number)?;
    }
    Ok(())
}

fn operand(at: &Cursor, (index, name): (usize, &str), instruction: D, referent: Referent) -> Result {
    let id = at.word(index);
    let kind = kind(at, id);
    let may_be_unknown = matches!(
        (instruction, name),
        (
            D::DebugTypeComposite | D::DebugTypeEnum | D::DebugTypeMember | D::DebugTypeBasic,
            "Size" | "Offset" | "Underlying Type"
        ) | (D::DebugFunction, "Function")
            | (D::DebugTypeTemplateParameter, "Actual Type" | "Value")
            | (D::DebugTypePointer, "Base Type")
    );
    if may_be_unknown && kind == Some(D::DebugInfoNone) || name == "Return Type" && at.op_of(id) == Op::TypeVoid {
        return Ok(());
    }
    match referent {
        Referent::Core(op) => _ = at.expect_def(index, op)?,
        Referent::Debug(kinds) => {
            ensure!(at, kind.is_some_and(|kind| kinds.contains(&kind)), "{} must be one of {kinds:?}", at.named(index))
        }
        Referent::Type => {
            ensure!(at, kind.is_some_and(families::is_debug_type), "{} must be a debug type", at.named(index));
        }
        Referent::SpecializableNumber => _ = at.expect_constant(index, U32)?,
        Referent::Anything | Referent::Number => {}
    }
    Ok(())
}

/// Rules that the name of an operand does not tell.
fn particular(at: &Cursor, instruction: D, is_shader: bool) -> Result {
    match instruction {
        D::DebugTypeArray => {
            at.instruction.words_from(6).iter().try_for_each(|&count| array_count(at, count, is_shader))?
        }
        D::DebugTypeEnum => {
            ensure!(at, at.constant(at.word(11)).is_some_and(|size| size > 0), "the size must be a positive integer");
            (13..at.len()).try_for_each(|index| {
                at.expect_def(index, if index % 2 == 1 { Op::Constant } else { Op::String }).map(drop)
            })?;
        }
        D::DebugTypeInheritance if !is_shader => {
            const UNION: u32 = 2;
            ensure!(
                at,
                [5, 6].iter().all(|&index| at.def(at.word(index)).word(6) < UNION),
                "only classes and structures inherit"
            );
        }
        D::DebugGlobalVariable => {
            let variable = at.word(12);
            ensure!(
                at,
                at.is_variable(variable) || at.is_constant(variable) || kind(at, variable) == Some(D::DebugInfoNone),
                "%{variable} must be a variable, a constant or DebugInfoNone"
            );
        }
        D::DebugDeclare => ensure!(
            at,
            at.is_variable(at.word(6)) || at.op_of(at.word(6)) == Op::FunctionParameter,
            "%{} must be a variable or a parameter",
            at.word(6)
        ),
        D::DebugValue => {
            for &index in at.instruction.words_from(8) {
                ensure!(
                    at,
                    at.type_of(index).is(INT) || is_debug_variable(at, index),
                    "the index %{index} must be an integer or a debug variable"
                );
            }
        }
        D::DebugFunctionDefinition => {
            let function = at.function.expect("the layout puts it in a function");
            ensure!(at, at.word(6) == function.id, "this must be in the function that it defines");
            ensure!(
                at,
                at.defs.get(at.word(2)).block as usize == function.blocks.start,
                "this must be in the function's first block"
            );
        }
        _ => {}
    }
    Ok(())
}

fn is_debug_variable(at: &Cursor, id: Id) -> bool {
    matches!(kind(at, id), Some(D::DebugGlobalVariable | D::DebugLocalVariable))
}

fn array_count(at: &Cursor, count: Id, is_shader: bool) -> Result {
    let is_length = at.is_constant(count)
        && at.type_of(count).is(INT.bits(32 | 64))
        && (is_shader || at.constant(count).is_some_and(|it| it > 0));
    ensure!(
        at,
        is_length || is_debug_variable(at, count) && is_unsigned(at, at.def(count).word(6), is_shader),
        "the count %{count} must be a 32-bit or 64-bit integer constant, or a debug variable of such an unsigned type"
    );
    Ok(())
}

fn is_unsigned(at: &Cursor, debug_type: Id, is_shader: bool) -> bool {
    const UNSIGNED: u64 = 6;
    let basic = at.def(debug_type);
    let encoding = if is_shader { at.constant(basic.word(7)) } else { Some(basic.word(7).into()) };
    kind(at, debug_type) == Some(D::DebugTypeBasic)
        && encoding == Some(UNSIGNED)
        && matches!(at.constant(basic.word(6)), Some(32 | 64))
}
