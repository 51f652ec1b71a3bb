//! Dot products that accumulate: of integers with saturation, and of narrow floats into a wider one.

use shadewright_eval::Scalar;
use shadewright_ir::Id;
use shadewright_lift::Form::Template;
use shadewright_lift::{Precedence, Row};
use shadewright_spirv::Op;

use crate::features::{ALWAYS, Feature, need};
use crate::language::Printer;

/// Valve's have no GLSL functions. They leave their precision to the device, so single precision is right for them.
pub fn look_up(op: Op) -> Option<(Row, Feature)> {
    let template = match op {
        Op::FDot2MixAcc32VALVE => "(dot(vec2({0}), vec2({1})) + {2.})",
        Op::FDot2MixAcc16VALVE => "{T}(dot(vec2({0}), vec2({1})) + float({2}))",
        Op::FDot4MixAcc32VALVE => "(dot(vec4({0}), vec4({1})) + {2.})",
        _ => return None,
    };
    Some((Template(template).row(), ALWAYS))
}

/// GLSL picks the instruction by the signs of the arguments, and the width of the sum by theirs.
pub fn saturating(printer: &mut Printer, id: Id, context: Precedence) {
    let (module, op) = (printer.module, printer.module[id].op);
    let shapes = [0, 1, 2].map(|index| module.shape(module[module.argument(id, index)].ty));
    let [Some(factor), Some(_), Some(sum)] = shapes else { return printer.refuse(op) };
    if sum.scalar.width() != factor.scalar.width().max(32) {
        return printer.refuse(format_args!("{op} with a sum of {} bits", sum.scalar.width()));
    }
    need(printer, Feature::vulkan("GL_EXT_integer_dot_product"));
    let is_signed = op != Op::UDotAccSat;
    let scalars: [Scalar; 3] = [
        factor.scalar.with_sign(is_signed),
        factor.scalar.with_sign(op == Op::SDotAccSat),
        sum.scalar.with_sign(is_signed),
    ];
    printer.giving(id, scalars[2], context, |printer, _| {
        printer.push(if factor.rows == 1 { "dotPacked4x8AccSatEXT(" } else { "dotAccSatEXT(" });
        printer.list(scalars.into_iter().enumerate(), |printer, (index, scalar)| {
            printer.converted(module.argument(id, index), scalar, Precedence::Argument)
        });
        printer.push(")");
    });
}
