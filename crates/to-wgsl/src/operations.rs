//! How each operation is spelt: an operator, a built-in function, or a small function that the text adds.

use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, Module};
use shadewright_lift::Form::{self, Call, Infix, Template};
use shadewright_lift::Precedence::{self, Bitwise, Product, Statement};
use shadewright_lift::Row;
use shadewright_spirv::{Class, GlslStd450 as G, GroupOperation, Op};

use crate::language::Printer;
use crate::types;

/// Whether `id` must be said with other instructions.
pub fn lacks(module: &Module, id: Id) -> bool {
    let op = module[id].op;
    match op {
        Op::CopyLogical => true,
        Op::ImageGather | Op::ImageDrefGather => module.image_access(id).is_some_and(|it| it.offsets.is_some()),
        Op::Select => module.shape(module[id].ty).is_none_or(|shape| shape.columns > 1),
        _ if op == Op::ExtInst || matches!(op.class(), Class::Arithmetic | Class::RelationalLogical) => {
            row(module, id).is_none() && helper_body(module, id).is_none()
        }
        _ => false,
    }
}

#[rustfmt::skip]
pub fn row(module: &Module, id: Id) -> Option<Row> {
    let is_scalar = || module.scalar(module[id].ty).is_some();
    Some(match module[id].op {
        Op::MatrixTimesScalar | Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix => Infix("*", Product),
        Op::FRem => Infix("%", Product),
        Op::LogicalAnd if !is_scalar() => Infix("&", Bitwise),
        Op::LogicalOr if !is_scalar() => Infix("|", Bitwise),
        // Without brackets, `f(a < b, c > d)` would hold a template list.
        Op::SLessThan | Op::ULessThan | Op::FOrdLessThan => Infix("<", Statement),
        Op::Select => Template("select({2}, {1}, {0})"),
        Op::Bitcast if module.shape(module[id].ty).is_some() => Template("bitcast<{T}>({0})"),
        Op::QuantizeToF16 => Call("quantizeToF16"),
        Op::BitReverse => Call("reverseBits"),
        Op::BitCount => return Some(Template("countOneBits({0u})").giving(Scalar::U32)),
        Op::BitFieldInsert => Template("insertBits({0}, {1}, {2u}, {3u})"),
        Op::BitFieldSExtract | Op::BitFieldUExtract => Template("extractBits({0}, {1u}, {2u})"),
        Op::DPdx => Call("dpdx"),
        Op::DPdy => Call("dpdy"),
        Op::Fwidth => Call("fwidth"),
        Op::DPdxFine => Call("dpdxFine"),
        Op::DPdyFine => Call("dpdyFine"),
        Op::FwidthFine => Call("fwidthFine"),
        Op::DPdxCoarse => Call("dpdxCoarse"),
        Op::DPdyCoarse => Call("dpdyCoarse"),
        Op::FwidthCoarse => Call("fwidthCoarse"),
        Op::ExtInst => return extended_row(module.glsl_instruction(id)?.0, is_scalar()),
        op if op.class() == Class::NonUniform => return subgroup_row(module, id),
        op => Form::usual(op)?,
    }.row())
}

#[rustfmt::skip]
fn extended_row(function: G, is_scalar: bool) -> Option<Row> {
    Some(match function {
        G::Fract => Call("fract"),
        G::FSign | G::SSign => Call("sign"),
        G::Radians => Call("radians"), G::Degrees => Call("degrees"),
        G::Asinh => Call("asinh"), G::Acosh => Call("acosh"), G::Atanh => Call("atanh"),
        G::InverseSqrt => Call("inverseSqrt"),
        G::FMix => Call("mix"),
        G::Fma => Call("fma"), G::Ldexp => Call("ldexp"),
        // WGSL has these only for vectors.
        G::Normalize if is_scalar => Call("sign"),
        G::Reflect if is_scalar => Template("reflect(vec2({0}, 0), vec2({1}, 0)).x"),
        G::Refract if is_scalar => Template("refract(vec2({0}, 0), vec2({1}, 0), {2}).x"),
        G::FaceForward if is_scalar => Template("faceForward(vec2({0}, 0), vec2({1}, 0), vec2({2}, 0)).x"),
        G::FaceForward => Call("faceForward"),
        G::FindSMsb | G::FindUMsb => Call("firstLeadingBit"),
        G::FindILsb => return Some(Template("firstTrailingBit({0i})").giving(Scalar::I32)),
        G::PackSnorm4x8 => return Some(Call("pack4x8snorm").giving(Scalar::U32)),
        G::PackUnorm4x8 => return Some(Call("pack4x8unorm").giving(Scalar::U32)),
        G::PackSnorm2x16 => return Some(Call("pack2x16snorm").giving(Scalar::U32)),
        G::PackUnorm2x16 => return Some(Call("pack2x16unorm").giving(Scalar::U32)),
        G::PackHalf2x16 => return Some(Call("pack2x16float").giving(Scalar::U32)),
        G::UnpackSnorm4x8 => Template("unpack4x8snorm({0u})"),
        G::UnpackUnorm4x8 => Template("unpack4x8unorm({0u})"),
        G::UnpackSnorm2x16 => Template("unpack2x16snorm({0u})"),
        G::UnpackUnorm2x16 => Template("unpack2x16unorm({0u})"),
        G::UnpackHalf2x16 => Template("unpack2x16float({0u})"),
        _ => Form::usual_function(function)?,
    }.row())
}

#[rustfmt::skip]
fn subgroup_row(module: &Module, id: Id) -> Option<Row> {
    use GroupOperation as Way;
    let group = module.group_instruction(id);
    Some(match (module[id].op, group.operation) {
        (Op::GroupNonUniformElect, _) => Call("subgroupElect"),
        (Op::GroupNonUniformAll, _) => Call("subgroupAll"),
        (Op::GroupNonUniformAny, _) => Call("subgroupAny"),
        (Op::GroupNonUniformBallot, _) => Call("subgroupBallot"),
        (Op::GroupNonUniformBroadcastFirst, _) => Call("subgroupBroadcastFirst"),
        (Op::GroupNonUniformBroadcast, _) if module.is_constant(group.arguments[1]) => Template("subgroupBroadcast({0}, {1u})"),
        (Op::GroupNonUniformBroadcast | Op::GroupNonUniformShuffle, _) => Template("subgroupShuffle({0}, {1u})"),
        (Op::GroupNonUniformShuffleXor, _) => Template("subgroupShuffleXor({0}, {1u})"),
        (Op::GroupNonUniformShuffleUp, _) => Template("subgroupShuffleUp({0}, {1u})"),
        (Op::GroupNonUniformShuffleDown, _) => Template("subgroupShuffleDown({0}, {1u})"),
        (Op::GroupNonUniformQuadBroadcast, _) => Template("quadBroadcast({0}, {1u})"),
        (Op::GroupNonUniformQuadSwap, _) => {
            let ways = ["quadSwapX({0})", "quadSwapY({0})", "quadSwapDiagonal({0})"];
            Template(ways.get(module.index(group.arguments[1])? as usize)?)
        }
        (Op::GroupNonUniformIAdd | Op::GroupNonUniformFAdd, Some(Way::Reduce)) => Call("subgroupAdd"),
        (Op::GroupNonUniformIAdd | Op::GroupNonUniformFAdd, Some(Way::InclusiveScan)) => Call("subgroupInclusiveAdd"),
        (Op::GroupNonUniformIAdd | Op::GroupNonUniformFAdd, Some(Way::ExclusiveScan)) => Call("subgroupExclusiveAdd"),
        (Op::GroupNonUniformIMul | Op::GroupNonUniformFMul, Some(Way::Reduce)) => Call("subgroupMul"),
        (Op::GroupNonUniformIMul | Op::GroupNonUniformFMul, Some(Way::InclusiveScan)) => Call("subgroupInclusiveMul"),
        (Op::GroupNonUniformIMul | Op::GroupNonUniformFMul, Some(Way::ExclusiveScan)) => Call("subgroupExclusiveMul"),
        (Op::GroupNonUniformSMin | Op::GroupNonUniformUMin | Op::GroupNonUniformFMin, Some(Way::Reduce)) => Call("subgroupMin"),
        (Op::GroupNonUniformSMax | Op::GroupNonUniformUMax | Op::GroupNonUniformFMax, Some(Way::Reduce)) => Call("subgroupMax"),
        (Op::GroupNonUniformBitwiseAnd, Some(Way::Reduce)) => Call("subgroupAnd"),
        (Op::GroupNonUniformBitwiseOr, Some(Way::Reduce)) => Call("subgroupOr"),
        (Op::GroupNonUniformBitwiseXor, Some(Way::Reduce)) => Call("subgroupXor"),
        _ => return None,
    }.row())
}

/// The high half of an unsigned product, from the products of 16-bit halves.
macro_rules! high_half {
    () => {
        "let x = $U(_a);\nlet y = $U(_b);\nlet shift = $U(16u);\nlet mask = $U(0xffffu);
let lower = (x >> shift) * (y & mask) + (((x & mask) * (y & mask)) >> shift);
let upper = (x & mask) * (y >> shift) + (lower & mask);
let high = (x >> shift) * (y >> shift) + (lower >> shift) + (upper >> shift);\n"
    };
}

/// The name and the statements of a function that does the work of `id` on `_a` and `_b`. `$R` is the type of its result
/// and `$A` that of `_a`; `$U`, `$I` and `$F` have as many components as that, of `u32`, `i32` and `f32`.
#[rustfmt::skip]
fn helper_body(module: &Module, id: Id) -> Option<(&'static str, &'static str)> {
    Some(match (module[id].op, module.glsl_instruction(id).map(|(function, _)| function)) {
        // WGSL's compilers may assume that no float is NaN or infinite, so these look at the bits.
        (Op::IsNan, _) => ("is_nan", "return (bitcast<$U>($F(_a)) & $U(0x7fffffffu)) > $U(0x7f800000u);"),
        (Op::IsInf, _) => ("is_infinite", "return (bitcast<$U>($F(_a)) & $U(0x7fffffffu)) == $U(0x7f800000u);"),
        (Op::IAddCarry, _) => ("add_with_carry", "return $R(_a + _b, $A(_a + _b < _a));"),
        (Op::ISubBorrow, _) => ("subtract_with_borrow", "return $R(_a - _b, $A(_a < _b));"),
        (Op::UMulExtended, _) => ("multiply_wide", concat!(high_half!(), "return $R(_a * _b, high);")),
        (Op::SMulExtended, _) => ("multiply_wide_signed", concat!(high_half!(),
            "return $R(_a * _b, $A(high - (x >> $U(31u)) * y - (y >> $U(31u)) * x));")),
        (_, Some(G::ModfStruct)) => ("split_whole", "let parts = modf(_a);\nreturn $R(parts.fract, parts.whole);"),
        (_, Some(G::FrexpStruct)) => ("split_exponent", "let parts = frexp(_a);\nreturn $R(parts.fract, $I(parts.exp));"),
        _ => return None,
    })
}

/// The name of a function with this text after its name, which is added if it is new.
pub fn helper(printer: &mut Printer, stem: &str, definition: &str) -> String {
    if !printer.language.helpers.contains_key(definition) {
        let name = printer.names.claim(stem);
        printer.language.helper_text.extend(["fn ", &name, definition, "\n\n"]);
        printer.language.helpers.insert(definition.into(), name);
    }
    printer.language.helpers[definition].clone()
}

fn call_helper(printer: &mut Printer, id: Id, stem: &str, body: &str) {
    let (module, operands) = (printer.module, printer.operands(id));
    let Some(own) = module.shape(module[operands[0]].ty) else { return printer.refuse(module[id].op) };
    let parameters = ["_a: $A", "_b: $A"][..operands.len()].join(", ");
    let mut definition = format!("({parameters}) -> $R {{\n    {}\n}}", body.replace('\n', "\n    "));
    definition = definition.replace("$R", &printer.capture(|printer| types::name(printer, module[id].ty)));
    for (mark, scalar) in [("$A", own.scalar), ("$U", Scalar::U32), ("$I", Scalar::I32), ("$F", Scalar::F32)] {
        definition =
            definition.replace(mark, &printer.capture(|printer| types::shape(printer, Shape { scalar, ..own })));
    }
    let name = helper(printer, stem, &definition);
    write!(printer, "{name}(");
    printer.arguments(operands);
    printer.push(")");
}

pub fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let (module, first) = (printer.module, printer.module.argument(id, 0));
    match module[id].op {
        Op::SpecConstantOp if !printer.names.has(id) => {
            printer.compute(printer.language.facts.spec_operations[&id], context)
        }
        // Only an override has this still, since no formula can stand there.
        Op::SMod => {
            let Some(own) = module.shape(module[id].ty) else { return false };
            printer.giving(id, own.scalar.with_sign(true), context, |printer, context| {
                let [x, y] = [0, 1].map(|index| {
                    printer.capture(|it| it.converted(module.argument(id, index), Scalar::I32, Precedence::Prefix))
                });
                printer.bracketed(Product, context, |printer| write!(printer, "({x} % {y} + {y}) % {y}"));
            });
        }
        Op::ArrayLength => printer.giving(id, Scalar::U32, context, |printer, _| {
            printer.push("arrayLength(&");
            printer.place(first);
            printer.member(module.pointee(first), module.literal(id, 1));
            printer.push(")");
        }),
        op if op.class() == Class::NonUniform => {
            printer.language.enable("subgroups");
            return false;
        }
        _ => match helper_body(module, id) {
            Some((stem, body)) => call_helper(printer, id, stem, body),
            None => return false,
        },
    }
    true
}
