//! Casts that keep the bits.

use shadewright_eval::{Scalar, Shape};
use shadewright_ir::Id;
use shadewright_lift::Precedence;
use shadewright_spirv::Op;

use crate::helpers::{self, Key};
use crate::language::{Printer, Target};
use crate::types;

/// The intrinsic that casts between two types of as many components. It is empty if a conversion does that.
fn intrinsic(from: Shape, to: Shape, target: Target) -> Option<&'static str> {
    Some(match to.scalar {
        _ if from.rows != to.rows => return None,
        _ if from.scalar == to.scalar || from.scalar.is_integer() && to.scalar.is_integer() => "",
        Scalar::F32 => "asfloat",
        Scalar::I32 => "asint",
        Scalar::U32 => "asuint",
        Scalar::F16 if target.has_16_bits => "asfloat16",
        Scalar::I16 if target.has_16_bits => "asint16",
        Scalar::U16 if target.has_16_bits => "asuint16",
        _ => return None,
    })
}

pub fn has_direct_bitcast(from: Shape, to: Shape, target: Target) -> bool {
    intrinsic(from, to, target).is_some()
}

pub fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let (module, value) = (printer.module, printer.module.argument(id, 0));
    let [Some(from), Some(to)] = [value, id].map(|it| module.shape(module[it].ty)) else { return false };
    match intrinsic(from, to, printer.language.target) {
        Some("") => {
            // A cast of the sign that this one undoes needs no text.
            let inner = module.argument(value, 0);
            let is_undone =
                module[value].op == Op::Bitcast && !printer.is_named(value) && module[inner].ty == module[id].ty;
            printer.converted(if is_undone { inner } else { value }, to.scalar, context);
            return true;
        }
        Some(name) => printer.push(name),
        None => write_regrouping(printer, id, value),
    }
    printer.push("(");
    printer.language.types_literal = module.is_constant(value);
    printer.value(value, Precedence::Argument);
    printer.language.types_literal = false;
    printer.push(")");
    true
}

/// Writes the name of a function that takes `value` apart into 32-bit words, and makes the result of `id` from those.
fn write_regrouping(printer: &mut Printer, id: Id, value: Id) {
    let module = printer.module;
    let [Some(from), Some(to)] = [value, id].map(|it| module.shape(module[it].ty)) else { return };
    let [from_name, to_name] = [from, to].map(|shape| types::shape_text(printer, shape));
    let key = Key::new("as", module[id].ty).with([module[value].ty.index() as u32, 0, 0]);
    let has_16_bits = printer.language.target.has_16_bits;
    helpers::write_name(
        printer,
        key,
        |printer| format!("{}_as_{}", types::word(printer, module[value].ty), types::word(printer, module[id].ty)),
        |printer, name| {
            write!(printer, "{to_name} {name}({from_name} value)");
            let lines = format!("{}\nreturn {to_name}({});", to_words(from, has_16_bits), from_words(to, has_16_bits));
            helpers::body(printer, &lines);
        },
    );
}

/// The statements that put the bits of `value` in `low` and, if there are 64, in `high`.
fn to_words(Shape { scalar, rows, .. }: Shape, has_16_bits: bool) -> String {
    let bits = |index: u32| {
        let component =
            if rows == 1 { "value".into() } else { format!("value.{}", ["x", "y", "z", "w"][index as usize % 4]) };
        let low = match scalar {
            Scalar::F16 if has_16_bits => format!("uint(asuint16({component}))"),
            Scalar::F16 => format!("f32tof16({component})"),
            Scalar::F32 => format!("asuint({component})"),
            Scalar::I8 | Scalar::I16 => format!("(uint({component}) & {:#x}u)", scalar.mask()),
            _ => format!("uint({component})"),
        };
        match index * scalar.width() % 32 {
            0 => low,
            shift => format!("({low} << {shift}u)"),
        }
    };
    match scalar {
        Scalar::F64 => "uint low, high;\nasuint(value, low, high);".into(),
        Scalar::I64 | Scalar::U64 => "uint low = uint(value), high = uint(value >> 32u);".into(),
        _ => {
            let components: Vec<String> = (0..rows.into()).map(bits).collect();
            let words = components.chunks(32 / scalar.width().min(32) as usize).zip(["low", "high"]);
            words.map(|(parts, name)| format!("uint {name} = {};", parts.join(" | "))).collect::<Vec<_>>().join("\n")
        }
    }
}

/// The components of a value with those bits. Whatever narrows an integer takes its low bits.
fn from_words(Shape { scalar, rows, .. }: Shape, has_16_bits: bool) -> String {
    let component = |index: u32| {
        let start = index * scalar.width();
        let word = if start >= 32 { "high" } else { "low" };
        let bits = if start.is_multiple_of(32) { word.into() } else { format!("{word} >> {}u", start % 32) };
        match scalar {
            Scalar::F64 => "asdouble(low, high)".into(),
            Scalar::I64 | Scalar::U64 => "uint64_t(low) | (uint64_t(high) << 32u)".into(),
            Scalar::F32 => format!("asfloat({bits})"),
            Scalar::F16 if has_16_bits => format!("asfloat16(uint16_t({bits}))"),
            Scalar::F16 => format!("f16tof32({bits})"),
            _ => bits,
        }
    };
    (0..rows.into()).map(component).collect::<Vec<_>>().join(", ")
}
