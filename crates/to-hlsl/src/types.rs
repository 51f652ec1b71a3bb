//! Types and literals.

use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, Type, TypeId};
use shadewright_lift::{Precedence, float_digits};
use shadewright_spirv::Op;

use crate::helpers::{self, Key};
use crate::images;
use crate::language::{Printer, Use, require};

pub fn shape(printer: &mut Printer, Shape { scalar, columns, rows }: Shape) {
    let has_16_bits = printer.language.target.has_16_bits;
    let name = match scalar {
        Scalar::F32 => "float",
        Scalar::U32 => "uint",
        Scalar::I32 => "int",
        Scalar::Bool => "bool",
        Scalar::F64 => "double",
        Scalar::I64 => "int64_t",
        Scalar::U64 => "uint64_t",
        // Unlike `half`, this is an error if the compiler was not told to make it 16 bits wide.
        Scalar::F16 if has_16_bits => "float16_t",
        Scalar::I16 if has_16_bits => "int16_t",
        Scalar::U16 if has_16_bits => "uint16_t",
        Scalar::F16 => "min16float",
        Scalar::I8 | Scalar::I16 => "int",
        Scalar::U8 | Scalar::U16 => "uint",
        _ if scalar.is_integer() => return printer.refuse(format_args!("{}-bit integers", scalar.width())),
        _ => return printer.refuse(format_args!("floats of the format {scalar:?}")),
    };
    note_width(printer, scalar);
    printer.push(name);
    if columns > 1 {
        printer.text.extend([char::from(b'0' + columns), 'x']);
    }
    match rows {
        1 => {}
        2..=4 => printer.text.push(char::from(b'0' + rows)),
        _ => printer.refuse("a long vector"),
    }
}

fn note_width(printer: &mut Printer, scalar: Scalar) {
    match scalar {
        Scalar::I64 | Scalar::U64 => require(printer, 60, "64-bit integers"),
        Scalar::F16 | Scalar::I16 | Scalar::U16 if printer.language.target.has_16_bits => {
            printer.language.uses_16_bits = true;
            require(printer, 62, "16-bit types");
        }
        _ => {}
    }
}

pub fn shape_text(printer: &mut Printer, own: Shape) -> String {
    printer.capture(|printer| shape(printer, own))
}

/// Writes a type as one word. An array's is that of a `typedef`, which is the only way to return one.
pub fn name(printer: &mut Printer, ty: TypeId) {
    let module = printer.module;
    if let Some(own) = module.shape(ty) {
        return shape(printer, own);
    }
    match module.ty(ty) {
        Type::Void => printer.push("void"),
        Type::Struct { .. } => {
            use_type(printer, ty);
            printer.name(ty);
        }
        Type::Array { element, length } => {
            let key = Key::new("typedef", printer.language.facts.declared_type(ty));
            let name = |printer: &mut Printer| {
                let count = module.bits(length).map_or("array".into(), |count| count.to_string());
                format!("{}_{count}", text(printer, element))
            };
            helpers::write_name(printer, key, name, |printer, name| {
                printer.push("typedef ");
                declare(printer, ty, |printer| printer.push(name));
                printer.push(";");
            });
        }
        Type::Other(Op::TypeRayQueryKHR) => {
            require(printer, 65, "ray queries");
            printer.push("RayQuery<RAY_FLAG_NONE>");
        }
        Type::Pointer { class, .. } => printer.refuse(format_args!("a {class} pointer as a value")),
        _ if module.is_handle(ty) => images::handle_type(printer, ty, Id::NONE),
        _ => printer.refuse(module[ty].op),
    }
}

pub fn text(printer: &mut Printer, ty: TypeId) -> String {
    printer.capture(|printer| name(printer, ty))
}

/// A type as part of a helper's name, where an integer that is widened keeps its own width.
pub fn word(printer: &mut Printer, ty: TypeId) -> String {
    match printer.module.shape(ty).filter(|it| printer.language.target.widens(it.scalar)) {
        Some(Shape { scalar, rows, .. }) => {
            let count = if rows > 1 { format!("x{rows}") } else { String::new() };
            format!("{}int{}{count}", if scalar.is_signed() { "" } else { "u" }, scalar.width())
        }
        None => text(printer, ty),
    }
}

/// Names the structures within `ty` and their members, and has them declared.
pub fn use_type(printer: &mut Printer, ty: TypeId) {
    let module = printer.module;
    let ty = module.innermost_element(ty);
    let Type::Struct { members } = module.ty(ty) else { return };
    if printer.names.has(ty) {
        return;
    }
    let declared = printer.language.facts.declared_type(ty);
    if declared == ty {
        printer.names.name_global(module, ty, "Struct");
        printer.names.name_members(module, ty, false);
        printer.language.uses[Id::from(ty)] = Use::Anywhere;
    } else {
        use_type(printer, declared);
        printer.names.alias_type(ty, declared);
    }
    members.iter().for_each(|&member| use_type(printer, member));
}

/// Writes `float x[2][3]`, with what `write_name` adds in place of `x`.
pub fn declare(printer: &mut Printer, ty: TypeId, write_name: impl FnOnce(&mut Printer)) {
    name(printer, printer.module.innermost_element(ty));
    printer.push(" ");
    write_name(printer);
    lengths(printer, ty);
}

/// Writes the brackets of each level of array in `ty`.
pub fn lengths(printer: &mut Printer, mut ty: TypeId) {
    while let Some(element) = printer.module.element(ty) {
        printer.push("[");
        printer.module.argument(ty, 1).present().into_iter().for_each(|length| count(printer, length));
        printer.push("]");
        ty = element;
    }
}

/// Writes a length, which is a number or a specialization constant.
pub fn count(printer: &mut Printer, length: Id) {
    match printer.module.bits(length) {
        Some(count) => write!(printer, "{count}"),
        None => printer.value(length, Precedence::Postfix),
    }
}

pub fn zero(printer: &mut Printer, ty: TypeId, context: Precedence) {
    if let Some(scalar) = printer.module.scalar(ty) {
        return literal(printer, scalar, 0, context);
    }
    printer.bracketed(Precedence::Prefix, context, |printer| {
        printer.push("(");
        name(printer, printer.module.innermost_element(ty));
        lengths(printer, ty);
        printer.push(")0");
    });
}

pub fn literal(printer: &mut Printer, scalar: Scalar, bits: u64, context: Precedence) {
    if printer.language.target.widens(scalar) {
        let wide = Scalar::U32.with_sign(scalar.is_signed());
        return literal(printer, wide, scalar.to_i64(bits) as u64 & wide.mask(), context);
    }
    let own = if bits & scalar.sign_bit() == 0 { Precedence::Postfix } else { Precedence::Prefix };
    let is_finite = !scalar.is_float() || scalar.to_f64(bits).is_finite();
    match scalar {
        Scalar::U32 => printer.number(bits, "u"),
        Scalar::Bool => printer.push(if bits == 0 { "false" } else { "true" }),
        Scalar::I32 if std::mem::take(&mut printer.language.types_literal) || bits as i32 == i32::MIN => {
            write!(printer, "int({})", bits as i32)
        }
        Scalar::I32 => printer.bracketed(own, context, |printer| printer.number(bits as i32, "")),
        Scalar::F32 if !is_finite => write!(printer, "asfloat({bits:#x}u)"),
        Scalar::F64 if !is_finite => write!(printer, "asdouble({:#x}u, {:#x}u)", bits as u32, bits >> 32),
        Scalar::F32 | Scalar::F64 | Scalar::F16
            if is_finite && (scalar != Scalar::F16 || printer.language.target.has_16_bits) =>
        {
            note_width(printer, scalar);
            let suffix = match scalar {
                Scalar::F16 => "h",
                Scalar::F32 => "f",
                _ => "L",
            };
            printer.bracketed(own, context, |printer| printer.text.extend([&float_digits(scalar, bits), suffix]));
        }
        _ => printer.construct(Shape::scalar(scalar), |printer| match scalar {
            Scalar::U64 => write!(printer, "{bits}ull"),
            Scalar::I64 if bits as i64 == i64::MIN => write!(printer, "{bits:#x}ull"),
            Scalar::I64 => write!(printer, "{}ll", bits as i64),
            _ if scalar.is_integer() => write!(printer, "{}", scalar.to_i64(bits)),
            _ => literal(printer, Scalar::F32, (scalar.to_f64(bits) as f32).to_bits().into(), Precedence::Argument),
        }),
    }
}
