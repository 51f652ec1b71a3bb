//! How each operation is spelt: an operator, a function of the library, or a small function that the text adds.

mod helpers;
mod integers;
mod simd_groups;
pub mod synchronization;
mod table;

pub use helpers::Helpers;
use shadewright_eval::Scalar;
use shadewright_ir::{Id, Module, TypeId};
use shadewright_lift::Form::Infix;
use shadewright_lift::Precedence;
use shadewright_spirv::{Class, GlslStd450 as G, Op};
pub use simd_groups::is_partial_reduction;
pub use table::row;

use crate::language::Printer;
use crate::layout::Layout;
use crate::versions::{self, need};
use crate::{places, resources, stage, types};

/// Whether `id` must be said with other instructions.
pub fn lacks(module: &Module, layout: &Layout, id: Id) -> bool {
    match module[id].op {
        Op::CopyLogical => !is_declared_alike(module, layout, module[id].ty, module[module.argument(id, 0)].ty),
        Op::FMod | Op::SMod | Op::OuterProduct | Op::SDot | Op::UDot | Op::SUDot | Op::CopyMemory => true,
        Op::FOrdNotEqual | Op::FUnordEqual | Op::FUnordLessThan | Op::FUnordLessThanEqual => true,
        Op::FUnordGreaterThan | Op::FUnordGreaterThanEqual => true,
        Op::ImageGather | Op::ImageDrefGather => module.image_access(id).is_some_and(|it| it.offsets.is_some()),
        Op::ExtInst => {
            matches!(module.glsl_instruction(id), Some((G::Modf | G::ModfStruct | G::Frexp | G::MatrixInverse, _)))
        }
        op if op.class() == Class::NonUniform => {
            module.shape(module[id].ty).is_some_and(|shape| shape.rows > 1 && shape.scalar.width() == 64)
        }
        _ => false,
    }
}

fn is_declared_alike(module: &Module, layout: &Layout, one: TypeId, other: TypeId) -> bool {
    one == other
        || module.element(one).zip(module.element(other)).is_some_and(|(first, second)| {
            layout.part(one, 0) == layout.part(other, 0) && is_declared_alike(module, layout, first, second)
        })
}

pub fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let (module, first) = (printer.module, printer.module.argument(id, 0));
    match module[id].op {
        Op::Select if module.scalar(module[first].ty).is_some() => conditional(printer, id, context),
        Op::CopyLogical => printer.value(first, context),
        // These have no row, since MSL has no `*=` for most of them.
        Op::MatrixTimesScalar | Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix
            if !helpers::is_precise(module, id) =>
        {
            printer.by_row(id, Infix("*", Precedence::Product).row(), context)
        }
        Op::ArrayLength => {
            printer.giving(id, Scalar::U32, context, |it, context| resources::array_length(it, id, context))
        }
        Op::Bitcast | Op::ConvertUToPtr | Op::ConvertPtrToU
            if places::is_address(module, id) || places::is_address(module, first) =>
        {
            address_cast(printer, id, context)
        }
        Op::PtrEqual | Op::PtrNotEqual => printer.bracketed(Precedence::Comparison, context, |printer| {
            places::address(printer, first, Precedence::Sum);
            printer.push(if module[id].op == Op::PtrEqual { " == " } else { " != " });
            places::address(printer, module.argument(id, 1), Precedence::Sum);
        }),
        Op::PtrDiff => printer.giving(id, Scalar::I64, context, |printer, context| {
            printer.bracketed(Precedence::Product, context, |printer| {
                for (pointer, before) in [(first, "("), (module.argument(id, 1), " - ")] {
                    printer.push(before);
                    places::reinterpreted(printer, pointer, "", |printer| printer.push("char"));
                }
                match module.array_stride(module[first].ty) {
                    Some(stride) => write!(printer, ") / {stride}"),
                    None => {
                        printer.push(") / long(sizeof(");
                        types::name(printer, module.pointee(first));
                        printer.push("))");
                    }
                }
            })
        }),
        Op::IsHelperInvocationEXT => {
            need(printer, versions::HELPER_THREADS);
            printer.push("simd_is_helper_thread()");
        }
        Op::CompositeInsert => return insertion(printer, id),
        Op::ExtInst if stage::interpolation(printer, id) => {}
        op if op.class() == Class::Atomic => synchronization::atomic(printer, id),
        op if matches!(op.class(), Class::NonUniform | Class::Group) => {
            return simd_groups::expression(printer, id, context);
        }
        _ => return integers::expression(printer, id, context) || helpers::expression(printer, id, context),
    }
    true
}

fn conditional(printer: &mut Printer, id: Id, context: Precedence) {
    printer.bracketed(Precedence::Conditional, context, |printer| {
        for (position, after) in [" ? ", " : ", ""].into_iter().enumerate() {
            printer.value(printer.module.argument(id, position), Precedence::Logical);
            printer.push(after);
        }
    });
}

/// Only an operation on specialization constants is still an insertion. Its operands are names or literals.
fn insertion(printer: &mut Printer, id: Id) -> bool {
    let (module, ty) = (printer.module, printer.module[id].ty);
    let (Some(shape), &[chosen]) = (module.shape(ty), module.literals_from(id, 2)) else { return false };
    printer.construct(shape, |printer| {
        printer.list(0..module.member_count(ty).unwrap_or(0), |printer, index| {
            if index == chosen {
                return printer.value(module.argument(id, 0), Precedence::Argument);
            }
            printer.value(module.argument(id, 1), Precedence::Postfix);
            printer.member(ty, index);
        })
    });
    true
}

/// A cast to or from an address. Integers go through `ulong`.
fn address_cast(printer: &mut Printer, id: Id, context: Precedence) {
    let (module, value) = (printer.module, printer.module.argument(id, 0));
    if places::is_address(module, id) {
        return printer.bracketed(Precedence::Prefix, context, |printer| {
            printer.push("(");
            types::name(printer, module[id].ty);
            printer.push(")");
            match module.vector_size(module[value].ty) {
                Some(_) => call(printer, "as_type<ulong>", value),
                None => printer.converted(value, Scalar::U64, Precedence::Prefix),
            }
        });
    }
    let is_vector = module.vector_size(module[id].ty).is_some();
    printer.giving(id, if is_vector { Scalar::U32 } else { Scalar::U64 }, context, |printer, _| {
        printer.push(if is_vector { "as_type<uint2>(" } else { "" });
        call(printer, "reinterpret_cast<ulong>", value);
        printer.push(if is_vector { ")" } else { "" });
    });
}

fn call(printer: &mut Printer, function: &str, argument: Id) {
    printer.text.extend([function, "("]);
    printer.value(argument, Precedence::Argument);
    printer.push(")");
}
