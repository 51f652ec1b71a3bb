//! How each operation is spelt: by a row of `table`, by a function of `functions`, or by one of the few rules here.

mod bitcasts;
mod functions;
mod narrow;
mod ray_queries;
mod table;
mod waves;
mod wrapping;

pub use bitcasts::has_direct_bitcast;
pub use functions::write_lanes_below;
use shadewright_eval::Scalar;
use shadewright_ir::{Id, Module};
use shadewright_lift::{Precedence, Row};
use shadewright_spirv::{Class, GlslStd450 as G, Op};

use crate::helpers::{self, Key};
use crate::language::{Printer, Target, require};
use crate::{images, types};

/// The regular spelling of `id`, if it has one.
pub fn row(module: &Module, id: Id, target: Target) -> Option<Row> {
    table::row(module, id, target)
        .filter(|_| !wrapping::needs_casts(module, id, target) && narrow::overflowing(module, id, target).is_none())
}

/// Whether the text has any way to say `id`, which is arithmetic, a comparison or an extended instruction.
pub fn is_spelt(module: &Module, id: Id, target: Target) -> bool {
    table::row(module, id, target).is_some() || functions::find(module, id).is_some()
}

pub fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let Some(scalar) = narrow::overflowing(printer.module, id, printer.language.target) else {
        return operation(printer, id, context);
    };
    narrow::fitted(printer, scalar, context, |printer| {
        if !operation(printer, id, Precedence::Prefix) {
            printer.common_expression(id, Precedence::Prefix);
        }
    });
    true
}

fn operation(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let (module, op, target) = (printer.module, printer.module[id].op, printer.language.target);
    match op {
        _ if op.is_constant() => return false,
        Op::Select => select(printer, id, context),
        Op::Bitcast => return bitcasts::expression(printer, id, context),
        Op::CopyLogical => printer.value(module.argument(id, 0), context),
        Op::SMod => return modulo(printer, id, context),
        _ if wrapping::needs_casts(module, id, target) => wrapping::expression(printer, id),
        _ => {
            note_model(printer, id);
            let Some(row) = table::row(module, id, target) else {
                return functions::call(printer, id) || ray_queries::expression(printer, id, context);
            };
            printer.language.types_literal = starts_with_loose_literal(printer, id);
            printer.by_row(id, row, context);
            printer.language.types_literal = false;
        }
    }
    true
}

fn note_model(printer: &mut Printer, id: Id) {
    match printer.module[id].op {
        Op::IsHelperInvocationEXT => require(printer, 60, "asking whether an invocation is a helper"),
        Op::GroupNonUniformQuadAllKHR | Op::GroupNonUniformQuadAnyKHR => require(printer, 67, "a vote in a quad"),
        op => match op.class() {
            Class::NonUniform | Class::Group => require(printer, 60, op),
            Class::Derivative => images::note_derivative(printer),
            _ => {}
        },
    }
}

/// Whether the first operand is a literal whose type no other operand shows.
fn starts_with_loose_literal(printer: &Printer, id: Id) -> bool {
    let module = printer.module;
    let is_literal = |&operand: &Id| module[operand].op == Op::Constant;
    match module[id].op {
        Op::ShiftLeftLogical | Op::ShiftRightArithmetic => is_literal(&module.argument(id, 0)),
        op if op == Op::ExtInst || op.class() == Class::NonUniform => {
            printer.operands(id).first().is_some_and(is_literal)
        }
        _ => false,
    }
}

/// Only a specialization constant has this still, since no formula can stand there.
fn modulo(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let Some(scalar) = printer.module.shape(printer.module[id].ty).map(|it| it.scalar.with_sign(true)) else {
        return false;
    };
    printer.giving(id, scalar, context, |printer, context| {
        let [x, y] = [0, 1].map(|position| {
            printer.capture(|it| it.converted(it.module.argument(id, position), scalar, Precedence::Prefix))
        });
        printer.bracketed(Precedence::Product, context, |printer| write!(printer, "({x} % {y} + {y}) % {y}"));
    });
    true
}

fn select(printer: &mut Printer, id: Id, context: Precedence) {
    let (module, ty) = (printer.module, printer.module[id].ty);
    let operands @ [condition, chosen, other] = [0, 1, 2].map(|position| module.argument(id, position));
    let is_all = |value: Id, bits: fn(Scalar) -> u64| {
        module.value(value).is_some_and(|it| it.components().iter().all(|&own| own == bits(it.shape.scalar)))
    };
    let size = module.vector_size(module[condition].ty);
    if size == module.vector_size(ty)
        && module[ty].op != Op::TypeMatrix
        && is_all(chosen, Scalar::one)
        && is_all(other, |_| 0)
    {
        types::name(printer, ty);
        printer.push("(");
        printer.value(condition, Precedence::Argument);
        return printer.push(")");
    }
    let Some(size) = size else {
        return printer.bracketed(Precedence::Conditional, context, |printer| {
            printer.value(condition, Precedence::Logical);
            printer.push(" ? ");
            printer.language.types_literal = module.is_constant(chosen) && module.is_constant(other);
            printer.value(chosen, Precedence::Logical);
            printer.language.types_literal = false;
            printer.push(" : ");
            printer.value(other, Precedence::Logical);
        });
    };
    // FXC has only `?:` for vectors, and HLSL 2021 only `select`.
    if printer.language.target.is_fxc() {
        helpers::write_typed_name(printer, Key::new("select", ty), |printer, name| {
            let ty = types::text(printer, ty);
            write!(printer, "{ty} {name}(bool{size} c, {ty} a, {ty} b)");
            let parts: Vec<_> =
                "xyzw".chars().take(size as usize).map(|it| format!("c.{it} ? a.{it} : b.{it}")).collect();
            helpers::body(printer, &format!("return {ty}({});", parts.join(", ")));
        });
    } else {
        printer.push("select");
    }
    printer.push("(");
    printer.arguments(&operands);
    printer.push(")");
}

/// Whether HLSL would compute an extended instruction on doubles as floats.
fn loses_doubles(function: G) -> bool {
    !matches!(function, G::FAbs | G::FSign | G::FMin | G::FMax | G::NMin | G::NMax | G::FClamp | G::NClamp | G::Fma)
}
