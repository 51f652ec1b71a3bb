//! The names of types, the declarations of structures, and the values of both arrays and structures.

use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, Type, TypeId};
use shadewright_lift::Precedence;
use shadewright_spirv::{Op, StorageClass};

use crate::language::Printer;
use crate::layout::Part;
use crate::versions::{self, need};

pub fn shape(printer: &mut Printer, shape: Shape) {
    let name = match shape.scalar {
        Scalar::Bool => "bool",
        Scalar::I8 => "char",
        Scalar::U8 => "uchar",
        Scalar::I16 => "short",
        Scalar::U16 => "ushort",
        Scalar::I32 => "int",
        Scalar::U32 => "uint",
        Scalar::F16 => "half",
        Scalar::F32 => "float",
        Scalar::I64 | Scalar::U64 => {
            need(printer, versions::LONG);
            if shape.scalar.is_signed() { "long" } else { "ulong" }
        }
        Scalar::BF16 if shape.columns == 1 => {
            need(printer, versions::BFLOAT);
            "bfloat"
        }
        Scalar::BF16 => return printer.refuse("a matrix of bfloats"),
        other => return printer.refuse(if other.width() == 64 { "a 64-bit float" } else { "an 8-bit float" }),
    };
    printer.push(name);
    let digit = |count: u8| char::from(b'0' + count);
    match (shape.columns, shape.rows) {
        (1, 1) => {}
        (1, rows @ 2..=4) => printer.text.push(digit(rows)),
        (columns @ 2..=4, rows @ 2..=4) => printer.text.extend([digit(columns), 'x', digit(rows)]),
        _ => printer.refuse("a vector of more than four components"),
    }
}

/// The address space of a storage class, for memory that may be written.
pub fn address_space(class: StorageClass) -> &'static str {
    match class {
        StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => "device",
        StorageClass::Uniform | StorageClass::PushConstant => "constant",
        StorageClass::Workgroup => "threadgroup",
        _ => "thread",
    }
}

/// The type `ty` in an address space. That of a pointer itself follows its star.
pub fn in_space(space: &str, ty: &str) -> String {
    if ty.ends_with('*') { format!("{ty} {space}") } else { format!("{space} {ty}") }
}

/// Gives a structure and its members their names, unless they have them, and sees that it will be declared.
pub fn name_structure(printer: &mut Printer, ty: TypeId) {
    if !printer.names.has(ty) {
        printer.names.name_global(printer.module, ty, "Struct");
        printer.names.name_members(printer.module, ty, false);
        printer.language.undeclared.push(ty.into());
    }
}

pub fn name(printer: &mut Printer, ty: TypeId) {
    let module = printer.module;
    if let Some(own) = module.shape(ty) {
        return shape(printer, own);
    }
    match module.ty(ty) {
        Type::Void => printer.push("void"),
        Type::Struct { .. } => {
            name_structure(printer, ty);
            printer.name(ty);
        }
        Type::Array { length, .. } => {
            printer.push("array<");
            element(printer, ty);
            printer.push(", ");
            self::length(printer, length);
            printer.push(">");
        }
        // What an address points to may be an array without a length, which is then its first element.
        Type::RuntimeArray { .. } => element(printer, ty),
        Type::Pointer { class: StorageClass::PhysicalStorageBuffer, pointee } => {
            need(printer, versions::ADDRESSES);
            let is_packed = module.vector_size(pointee).is_some();
            let held = printer.capture(|printer| part(printer, pointee, Part { is_packed, padding: 0 }));
            write!(printer, "{}*", in_space("device", &held));
            let pointee = module.innermost_element(pointee);
            if module[pointee].op == Op::TypeStruct && printer.language.declared_ahead.insert(pointee) {
                printer.language.preamble.extend(["struct ", &printer.names.get(pointee), ";\n\n"]);
            }
        }
        Type::Pointer { .. } => printer.refuse("a variable that holds a pointer"),
        _ if module.is_handle(ty) => printer.refuse("a resource in a variable or a structure"),
        _ => printer.refuse(module[ty].op),
    }
}

/// Writes the length of an array.
pub fn length(printer: &mut Printer, length: Id) {
    match printer.module.bits(length) {
        Some(count) => write!(printer, "{count}"),
        None => printer.value(length, Precedence::Postfix),
    }
}

fn part(printer: &mut Printer, ty: TypeId, part: Part) {
    printer.push(if part.is_packed { "packed_" } else { "" });
    name(printer, ty);
}

/// Writes the type of the elements of `array`, with any padding after each.
fn element(printer: &mut Printer, array: TypeId) {
    let (ty, own) = (printer.module.member_type(array, 0), printer.language.facts.layout.part(array, 0));
    if own.padding == 0 {
        return part(printer, ty, own);
    }
    let template = printer.language.padded_template.get_or_insert_with(|| {
        let name = printer.names.claim("Padded");
        let members = " {\n    T value;\n    char padding[Bytes];\n};\n\n";
        printer.language.preamble.extend(["template <typename T, int Bytes>\nstruct ", &name, members]);
        name
    });
    printer.text.extend([template, "<"]);
    part(printer, ty, own);
    write!(printer, ", {}>", own.padding);
}

pub fn declare_structure(printer: &mut Printer, ty: TypeId) {
    let (module, count) = (printer.module, printer.module.member_count(ty).unwrap_or(0));
    printer.push("struct ");
    printer.name(ty);
    printer.braces(|printer| {
        for index in 0..=count {
            let own = printer.language.facts.layout.part(ty, index);
            if own.padding > 0 {
                // No member can have this name: a name of the module's never starts with `_` and a digit alone.
                printer.line(format_args!("char _{index}[{}]; // padding", own.padding));
            }
            if index < count {
                let member = module.member_type(ty, index);
                printer.start_line();
                part(printer, member, own);
                let end = if module[member].op == Op::TypeRuntimeArray { "[1];\n" } else { ";\n" };
                printer.text.extend([" ", printer.names.member(ty, index), end]);
            }
        }
    });
    printer.push(";\n\n");
}

/// Writes an array or a structure that is made of the operands of `id`. False if `id` is neither.
pub fn aggregate(printer: &mut Printer, id: Id) -> bool {
    let ty = printer.module[id].ty;
    let is_aggregate = matches!(printer.module[ty].op, Op::TypeStruct | Op::TypeArray);
    if is_aggregate {
        name(printer, ty);
        initializer_list(printer, id);
    }
    is_aggregate
}

/// Writes the operands of `id` in braces, with nothing for each run of padding.
pub fn initializer_list(printer: &mut Printer, id: Id) {
    let (module, ty) = (printer.module, printer.module[id].ty);
    let is_array = module[ty].op == Op::TypeArray;
    let (mut line_start, is_wrapped) = (printer.text.len(), printer.language.is_in_constant);
    // An inner brace would otherwise be taken for the array's own member.
    let has_padded_elements = is_array && printer.language.facts.layout.part(ty, 0).padding > 0;
    printer.push(if has_padded_elements { "{{" } else { "{" });
    for (index, &value) in (0..).zip(module.arguments_from(id, 0)) {
        if index > 0 && is_wrapped && printer.text.len() - line_start > LIST_WIDTH {
            printer.push(",\n    ");
            line_start = printer.text.len();
        } else if index > 0 {
            printer.push(", ");
        }
        let follows_padding = !is_array && printer.language.facts.layout.part(ty, index).padding > 0;
        printer.push(if follows_padding { "{}, " } else { "" });
        printer.push(if has_padded_elements { "{" } else { "" });
        printer.value(value, Precedence::Argument);
        printer.push(if has_padded_elements { "}" } else { "" });
    }
    printer.push(if has_padded_elements { "}}" } else { "}" });
}

/// A table's line is broken once it has this many characters.
const LIST_WIDTH: usize = 80;
