//! The functions that the text adds for what the library lacks. Each is defined once for each type that it is used on.

use rustc_hash::FxHashMap;
use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, Marks, Module, TypeId};
use shadewright_lift::Form::Template;
use shadewright_lift::{Precedence, signedness};
use shadewright_spirv::{GlslStd450 as G, Op};

use crate::language::Printer;
use crate::types;

#[derive(Default)]
pub struct Helpers {
    pub text: String,
    /// The name for each stem and result. Helpers whose parameters differ are overloads of one name.
    names: FxHashMap<(&'static str, TypeId), String>,
    /// The name of each definition, by its text without a name.
    definitions: FxHashMap<String, String>,
    /// The name of each body that has been defined, by the types of its result and of its first and last operands.
    known: FxHashMap<(&'static str, [TypeId; 3]), String>,
}

impl Helpers {
    /// The name of the function that is `before`, a name like `stem`, and `after`. It is added if it is new.
    /// Functions that differ only in their result need different `family`s.
    pub fn define(printer: &mut Printer, stem: &'static str, family: TypeId, before: &str, after: &str) -> String {
        let helpers = &mut printer.language.helpers;
        let name = helpers.names.entry((stem, family)).or_insert_with(|| printer.names.claim(stem));
        let definition = helpers.definitions.entry(format!("{before}{name}{after}"));
        let name = definition.or_insert_with_key(|text| {
            helpers.text.extend([text, "\n\n"]);
            name.clone()
        });
        name.clone()
    }
}

/// Whether `id` must be rounded as it is written. Metal's compiler would fuse and reorder it.
pub fn is_precise(module: &Module, id: Id) -> bool {
    module[id].marks.contains(Marks::NO_CONTRACTION) && precise(module[id].op).is_some()
}

fn precise(op: Op) -> Option<(&'static str, &'static str)> {
    Some(match op {
        Op::FAdd => ("precise_add", "return a + b;"),
        Op::FSub => ("precise_subtract", "return a - b;"),
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar | Op::VectorTimesMatrix => {
            ("precise_multiply", "return a * b;")
        }
        Op::MatrixTimesVector | Op::MatrixTimesMatrix => ("precise_multiply", "return a * b;"),
        _ => return None,
    })
}

/// The name and the statements of a function that does the work of `id` on `a` and `b`. `$A` is the type of `a`; `$U`,
/// `$I`, `$F` and `$H` have as many components, of `uint`, `int`, `float` and `half`. `$E` is the result's second member.
#[rustfmt::skip]
fn body(module: &Module, id: Id) -> Option<(&'static str, &'static str)> {
    Some(match module[id].op {
        op if module[id].marks.contains(Marks::NO_CONTRACTION) && let Some(found) = precise(op) => found,
        Op::IAddCarry => ("add_with_carry", "return {$A(a + b), $A($A(a + b) < a)};"),
        Op::ISubBorrow => ("subtract_with_borrow", "return {$A(a - b), $A(a < b)};"),
        Op::UMulExtended => ("multiply_wide", "return {$A(a * b), mulhi(a, b)};"),
        Op::SMulExtended => ("multiply_wide", "return {$E($U(a) * $U(b)), $E(mulhi(a, b))};"),
        Op::QuantizeToF16 => ("quantize_to_half",
            "$A rounded = $A($H(a));\nreturn select(rounded, copysign($A(0.0f), a), abs(rounded) < $A(0x1p-14f));"),
        Op::ExtInst => match module.glsl_instruction(id)?.0 {
            G::Radians => ("radians", "return a * $A(M_PI_F / 180.0f);"),
            G::Degrees => ("degrees", "return a * $A(180.0f / M_PI_F);"),
            // Only `float` has a `tanh` that is defined for large numbers.
            G::Tanh if module.shape(module[id].ty)?.scalar != Scalar::F32 => ("precise_tanh", "return $A(precise::tanh($F(a)));"),
            G::FindILsb => ("find_lsb", "return select(ctz(a), $A(-1), a == $A(0));"),
            G::FindUMsb => ("find_msb", "return $A(31) - clz(a);"),
            G::FindSMsb => ("find_msb", "return $A(31) - clz(select(a, ~a, a < $A(0)));"),
            G::FrexpStruct => ("split_exponent", "$I exponent;\n$A fraction = frexp(a, exponent);\nreturn {fraction, $E(exponent)};"),
            _ => return None,
        },
        _ => return None,
    })
}

pub fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let (module, ty) = (printer.module, printer.module[id].ty);
    if module[id].op == Op::SMod {
        return modulo(printer, id, context);
    }
    let Some((stem, body)) = body(module, id) else { return false };
    let operands = printer.operands(id);
    let shape = |operand: &Id| {
        let shape = module.shape(module[*operand].ty)?;
        Some(signedness(module, id).map_or(shape, |is_signed| shape.with_scalar(shape.scalar.with_sign(is_signed))))
    };
    let Some(own) = operands.first().and_then(shape) else { return false };
    let key = (body, [ty, module[operands[0]].ty, module[operands[operands.len() - 1]].ty]);
    let name = printer.language.helpers.known.get(&key).cloned().unwrap_or_else(|| {
        let name = define(printer, id, stem, body, &operands.iter().filter_map(shape).collect::<Vec<_>>());
        printer.language.helpers.known.insert(key, name.clone());
        name
    });
    let form = Template("({0}{..})");
    printer.by_named_row(id, &[&name], form.giving(own.scalar), context);
    true
}

fn define(printer: &mut Printer, id: Id, stem: &'static str, body: &str, parameters: &[Shape]) -> String {
    let (module, ty, own) = (printer.module, printer.module[id].ty, parameters[0]);
    let spell = |printer: &mut Printer, shape| printer.capture(|printer| types::shape(printer, shape));
    let declared: Vec<String> =
        parameters.iter().zip(["a", "b"]).map(|(&it, name)| spell(printer, it) + " " + name).collect();
    let mut after = format!("({}) {{\n    {}\n}}", declared.join(", "), body.replace('\n', "\n    "));
    let second =
        module.shape(module.member_type(ty, 1)).filter(|_| module[ty].op == Op::TypeStruct).unwrap_or(own).scalar;
    let unsigned = if own.scalar.width() == 64 { Scalar::U64 } else { Scalar::U32 };
    let marks = [
        ("$A", own.scalar),
        ("$U", unsigned),
        ("$I", Scalar::I32),
        ("$F", Scalar::F32),
        ("$H", Scalar::F16),
        ("$E", second),
    ];
    for (mark, scalar) in marks.into_iter().filter(|(mark, _)| body.contains(mark)) {
        after = after.replace(mark, &spell(printer, own.with_scalar(scalar)));
    }
    let (result, family) = match module.shape(ty) {
        Some(shape) => (spell(printer, shape.with_scalar(own.scalar)), TypeId::NONE),
        None => (printer.capture(|printer| types::name(printer, ty)), ty),
    };
    let before = format!("{}static {result} ", if is_precise(module, id) { "[[clang::optnone]] " } else { "" });
    Helpers::define(printer, stem, family, &before, &after)
}

/// Only an operation on specialization constants is still an `OpSMod`, and no function can be called there.
fn modulo(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let module = printer.module;
    let Some(scalar) = module.shape(module[id].ty).map(|shape| shape.scalar.with_sign(true)) else { return false };
    let [x, y] =
        [0, 1].map(|at| printer.capture(|it| it.converted(module.argument(id, at), scalar, Precedence::Prefix)));
    printer.giving(id, scalar, context, |printer, context| {
        printer.bracketed(Precedence::Product, context, |printer| write!(printer, "({x} % {y} + {y}) % {y}"));
    });
    true
}
