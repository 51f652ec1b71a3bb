//! The second stage: each instruction alone, dispatched once.

mod access_chain;
mod annotation;
mod atomic;
mod composite;
mod constant;
mod control;
mod conversion;
mod cooperative_matrix;
mod cooperative_matrix_type;
mod cooperative_vector;
mod entry_point;
mod execution_mode;
mod extended;
mod function;
mod group;
mod image;
mod image_operands;
mod image_query;
mod image_type;
mod kernel;
mod memory;
mod memory_operands;
mod misc;
mod semantics;
mod storage_class;

mod product;
mod qcom;
mod ray;
mod scope;
mod signature;
mod tensor;
mod type_declaration;
mod variable;

use rustc_hash::FxHashSet;
use shadewright_spirv::{Class, Op};

use crate::context::Context;
use crate::cursor::Cursor;
use crate::families;
use crate::fault::Result;
use crate::opcodes::{Chain, is_from_extension};

pub use image_type::ImageType;

pub use execution_mode::INTERLOCKS;

pub use scope::execution as execution_scope;

pub fn check(context: &Context) -> Result {
    let mut declared_types = FxHashSet::default();
    let mut sources = extended::Sources::default();
    let (mut functions, mut function) = (context.functions.iter(), None);
    for index in 0..context.records.len() {
        let mut at = context.record(index);
        at.function = function;
        match at.op() {
            Op::Function => {
                function = functions.next();
                function::definition(&Cursor { function, ..at })?
            }
            Op::FunctionEnd => function = None,
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => extended::check(&at, &mut sources)?,
            Op::FunctionParameter => function::parameter(&at, index)?,
            Op::SourceContinued => misc::source_continued(&at, index)?,
            Op::Load => memory::load(&at)?,
            Op::Store => memory::store(&at)?,
            Op::Constant => constant::check(&at)?,
            Op::AccessChain => access_chain::check(&at, Chain { is_untyped: false, has_element: false })?,
            Op::Variable => variable::check(&at)?,
            Op::Label | Op::Name => {}
            op if op.is_type() => type_declaration::check(&at, &mut declared_types)?,
            _ => operation(&at)?,
        }
    }
    for function in &context.functions {
        for &(variable, offset) in &function.globals {
            let at = Cursor { function: Some(function), ..context.at_offset(offset as usize) };
            storage_class::restrict_stages(&at, context.storage_of(variable));
        }
    }
    Ok(())
}

/// Any instruction that needs no memory of those before it.
fn operation(at: &Cursor) -> Result {
    let op = at.op();
    match op {
        _ if let Some(chain) = Chain::of(op) => access_chain::check(at, chain),
        Op::Variable | Op::UntypedVariableKHR => variable::check(at),
        Op::Select => composite::select(at),
        Op::TypeForwardPointer => type_declaration::forward_pointer(at),
        Op::FunctionCall => function::call(at),
        _ => match signature::of(op) {
            Some(signature) => signature::check(at, signature),
            None => irregular(at),
        },
    }
}

fn irregular(at: &Cursor) -> Result {
    let op = at.op();
    match op.class() {
        _ if is_from_extension(op)
            && let Some(check) = of_extension(op) =>
        {
            check(at)
        }
        Class::ControlFlow => control::check(at),
        Class::ConstantCreation => constant::check(at),
        Class::Annotation => annotation::check(at),
        Class::Composite => composite::check(at),
        Class::Conversion => conversion::check(at),
        Class::Arithmetic => product::check(at),
        Class::Image if families::is_image_query(op) => image_query::check(at),
        Class::Image => image::check(at),
        Class::Memory if op == Op::ImageTexelPointer => image::texel_pointer(at),
        Class::Memory => memory::check(at),
        Class::Atomic | Class::Barrier => atomic::check(at),
        Class::ModeSetting if matches!(op, Op::ExecutionMode | Op::ExecutionModeId) => execution_mode::check(at),
        Class::ModeSetting => entry_point::check(at),
        Class::Group if matches!(op, Op::GroupAsyncCopy | Op::GroupWaitEvents) => kernel::check(at),
        Class::Group | Class::NonUniform => group::check(at),
        Class::Pipe => kernel::check(at),
        _ => misc::check(at),
    }
}

/// The grammar's classes say little about extensions, so those with a topic of their own are found by family.
fn of_extension(op: Op) -> Option<fn(&Cursor) -> Result> {
    Some(match op {
        Op::MemberDecorateIdEXT => annotation::check,
        Op::UntypedImageTexelPointerEXT => image::texel_pointer,
        Op::ImageGatherQCOM => image::check,
        Op::AbortKHR => control::check,
        Op::FDot2MixAcc32VALVE | Op::FDot2MixAcc16VALVE | Op::FDot4MixAcc32VALVE => product::check,
        _ if families::is_on_cooperative_matrix(op) => cooperative_matrix::check,
        _ if families::is_on_cooperative_vector(op) => cooperative_vector::check,
        _ if families::is_on_tensor(op) => tensor::check,
        _ if families::is_on_rays(op) => ray::check,
        _ if families::is_qcom(op) => qcom::check,
        _ => return None,
    })
}
