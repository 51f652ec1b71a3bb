//! `OpBitcast`, for which GLSL has a function for each pair of types.

use shadewright_eval::{Scalar, Shape};
use shadewright_ir::Id;
use shadewright_lift::{Form, Precedence};

use crate::features::{self, Feature, need};
use crate::language::Printer;
use crate::types::need_scalar;

/// The word for a float in `floatBitsToUint`, and the suffix of the integer there.
fn float_words(scalar: Scalar) -> Option<(&'static str, &'static str, &'static str)> {
    Some(match scalar {
        Scalar::F32 => ("float", "Float", ""),
        Scalar::F64 => ("double", "Double", "64"),
        Scalar::F16 => ("float16", "Float16", "16"),
        _ => return None,
    })
}

/// One call on the way from one type to another, with the components that it takes and gives.
struct Step {
    function: String,
    takes: Scalar,
    gives: Scalar,
}

/// From a float to an integer as wide, or back.
fn reinterpret(from: Scalar, to: Scalar) -> Option<Step> {
    let (float, integer) = if from.is_float() { (from, to) } else { (to, from) };
    let function = match (float_words(float), from.is_float(), integer.is_signed()) {
        (Some((name, _, bits)), true, is_signed) => {
            format!("{name}BitsTo{}{bits}", if is_signed { "Int" } else { "Uint" })
        }
        (Some((_, name, bits)), false, is_signed) => {
            format!("{}{bits}BitsTo{name}", if is_signed { "int" } else { "uint" })
        }
        (None, is_from_float, is_signed) => {
            let (lower, upper) = match float {
                Scalar::BF16 => ("bfloat16", "BFloat16"),
                Scalar::E4M3 => ("floate4m3", "Floate4m3"),
                Scalar::E5M2 => ("floate5m2", "Floate5m2"),
                _ => return None,
            };
            match is_from_float {
                true => format!("{lower}BitsTo{}EXT", if is_signed { "Int" } else { "Uint" }),
                false => format!("{}BitsTo{upper}EXT", if is_signed { "int" } else { "uint" }),
            }
        }
    };
    Some(Step { function, takes: from, gives: to })
}

/// The calls that make `to` of `from`, the innermost first. Where the number of components changes, one side is a scalar.
fn steps(from: Shape, to: Shape) -> Option<Vec<Step>> {
    let unsigned = |scalar: Scalar| Scalar::integer(scalar.width(), false);
    let (start, end) = (unsigned(from.scalar)?, unsigned(to.scalar)?);
    if from.rows == to.rows && from.scalar.is_float() != to.scalar.is_float() {
        return Some(vec![reinterpret(from.scalar, to.scalar)?]);
    }
    let call = |function: &str, takes, gives| Step { function: function.into(), takes, gives };
    let (first, middle, last) = match (from.scalar, to.scalar) {
        _ if from.rows == to.rows => (from.scalar.is_float(), None, to.scalar.is_float()),
        _ if from.rows > 1 && to.rows > 1 => return None,
        (Scalar::F16, _) if end == Scalar::U32 => (false, Some(call("packFloat2x16", Scalar::F16, end)), true),
        (_, Scalar::F16) if start == Scalar::U32 => (true, Some(call("unpackFloat2x16", start, Scalar::F16)), false),
        (_, Scalar::F64) if start == Scalar::U32 => (true, Some(call("packDouble2x32", start, Scalar::F64)), false),
        (Scalar::F64, _) if end == Scalar::U32 => (false, Some(call("unpackDouble2x32", Scalar::F64, end)), true),
        _ if (start, end) == (Scalar::U32, Scalar::U64) => (true, Some(call("packUint2x32", start, end)), true),
        _ if (start, end) == (Scalar::U64, Scalar::U32) => (true, Some(call("unpackUint2x32", start, end)), true),
        _ => (
            true,
            Some(call(&format!("{}{}", if to.rows == 1 { "pack" } else { "unpack" }, end.width()), start, end)),
            true,
        ),
    };
    let first = if first && from.scalar.is_float() { Some(reinterpret(from.scalar, start)?) } else { None };
    let last = if last && to.scalar.is_float() { Some(reinterpret(end, to.scalar)?) } else { None };
    Some([first, middle, last].into_iter().flatten().collect())
}

pub fn bitcast(printer: &mut Printer, id: Id, context: Precedence) {
    let (module, value) = (printer.module, printer.module.argument(id, 0));
    let (from, to) = match (module.shape(module[value].ty), module.shape(module[id].ty)) {
        (Some(from), Some(to)) => (from, to),
        // Addresses, and cooperative matrices of integers, are cast by constructors.
        (from, to) => {
            let is_pair = from.or(to).is_some_and(|shape| shape.rows == 2);
            if is_pair {
                need(printer, Feature::vulkan("GL_EXT_buffer_reference_uvec2"));
            }
            let is_float = |id: Id| module.scalar(module.member_type(module[id].ty, 0)).is_some_and(Scalar::is_float);
            if module.storage_class(id).or(module.storage_class(value)).is_none() && (is_float(id) || is_float(value)) {
                return printer.refuse("the bits of a cooperative matrix");
            }
            let form = Form::Template(if is_pair && from.is_some() { "{T}({0u})" } else { "{T}({0})" });
            return printer.by_row(
                id,
                to.map_or(form.row(), |shape| form.giving(shape.scalar.with_sign(false))),
                context,
            );
        }
    };
    let Some(steps) = steps(from, to) else { return printer.refuse("this cast of bits") };
    let (Some(first), Some(last)) = (steps.first(), steps.last()) else {
        return printer.converted(value, to.scalar, context);
    };
    need(printer, features::BIT_CASTS);
    steps.iter().for_each(|step| _ = (need_scalar(printer, step.takes), need_scalar(printer, step.gives)));
    printer.giving(id, last.gives, context, |printer, _| {
        steps.iter().rev().for_each(|step| printer.text.extend([&step.function, "("]));
        printer.converted(value, first.takes, Precedence::Argument);
        steps.iter().for_each(|_| printer.push(")"));
    });
}
