//! Types, their layouts, and literals.

use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, Module, Qualifiers, Type, TypeId};
use shadewright_lift::{Precedence, float_digits};
use shadewright_spirv::Op;

use crate::language::Printer;
use crate::{images, operations};

pub fn shape(printer: &mut Printer, Shape { scalar, columns, rows }: Shape) {
    let (name, suffix) = match scalar {
        Scalar::Bool => ("bool", "<bool>"),
        Scalar::I32 => ("i32", "i"),
        Scalar::U32 => ("u32", "u"),
        Scalar::F32 => ("f32", "f"),
        Scalar::F16 => {
            printer.language.enable("f16");
            ("f16", "h")
        }
        _ => {
            let kind = if scalar.is_float() { "floats" } else { "integers" };
            return printer.refuse(format_args!("{}-bit {kind}", scalar.width()));
        }
    };
    match (columns, rows) {
        (1, 1) => printer.push(name),
        (1, _) => write!(printer, "vec{rows}{suffix}"),
        _ => write!(printer, "mat{columns}x{rows}{suffix}"),
    }
}

pub fn name(printer: &mut Printer, ty: TypeId) {
    memory_name(printer, ty, false);
}

/// Writes a type. With `is_atomic`, its integers are atomics, or those of its members that atomics touch.
pub fn memory_name(printer: &mut Printer, ty: TypeId, is_atomic: bool) {
    let module = printer.module;
    match (module.ty(ty), module.shape(ty)) {
        (_, Some(own)) => {
            printer.push(if is_atomic { "atomic<" } else { "" });
            shape(printer, own);
            printer.push(if is_atomic { ">" } else { "" });
        }
        (Type::Array { element, .. } | Type::RuntimeArray { element }, _) if module.is_handle(element) => {
            printer.refuse("an array of textures or samplers")
        }
        (Type::Array { element, length }, _) => {
            printer.push("array<");
            memory_name(printer, element, is_atomic);
            printer.push(", ");
            match module.bits(length) {
                Some(count) => write!(printer, "{count}"),
                None => printer.value(length, Precedence::Postfix),
            }
            printer.push(">");
        }
        (Type::RuntimeArray { element }, _) => {
            printer.push("array<");
            memory_name(printer, element, is_atomic);
            printer.push(">");
        }
        (Type::Struct { .. }, _) => structure_name(printer, ty, is_atomic),
        (Type::Pointer { class, .. }, _) => printer.refuse(format_args!("a {class} pointer as a value")),
        _ if module.is_handle(ty) => images::handle_type(printer, ty, Id::NONE),
        _ => printer.refuse(module[ty].op),
    }
}

/// A structure is declared if the text names it, and WGSL does not mind where.
fn structure_name(printer: &mut Printer, ty: TypeId, is_atomic: bool) {
    if !printer.language.structure_names.contains_key(&(ty, is_atomic)) {
        if !printer.names.has(ty) {
            printer.names.name_global(printer.module, ty, "Struct");
            printer.names.name_members(printer.module, ty, false);
        }
        let mut name = printer.names.get(ty);
        if printer.language.structure_names.contains_key(&(ty, !is_atomic)) {
            name = printer.names.claim(&name);
        }
        printer.language.structure_names.insert((ty, is_atomic), name);
        printer.language.structures.push((ty, is_atomic));
        for (index, member) in (0..).zip(printer.module.members(ty)) {
            let is_atomic = is_atomic && printer.language.facts.atomics.has_member(ty, index);
            printer.capture(|printer| memory_name(printer, member.ty, is_atomic));
        }
    }
    printer.text.push_str(&printer.language.structure_names[&(ty, is_atomic)]);
}

/// Declares each structure that has been named.
pub fn structures(printer: &mut Printer) {
    let mut layouts = Layouts::default();
    for (ty, is_atomic) in std::mem::take(&mut printer.language.structures) {
        let members = printer.module.members(ty);
        let sizes = layouts.structure(printer.module, ty).map(|(_, sizes)| sizes).unwrap_or_default();
        printer.push("struct ");
        structure_name(printer, ty, is_atomic);
        printer.braces(|printer| {
            if members.is_empty() {
                printer.line("unused: u32,");
            }
            for (index, member) in (0..).zip(&members) {
                printer.start_line();
                if let Some(Some(size)) = sizes.get(index as usize) {
                    write!(printer, "@size({size}) ");
                }
                printer.text.extend([printer.names.member(ty, index), ": "]);
                let is_atomic = is_atomic && printer.language.facts.atomics.has_member(ty, index);
                memory_name(printer, member.ty, is_atomic);
                printer.push(",\n");
            }
        });
        printer.push("\n\n");
    }
}

/// The bytes that a type takes in WGSL, and their alignment.
#[derive(Clone, Copy)]
pub struct Extent {
    size: u64,
    align: u64,
}

/// Where the declarations that are written here put things. Each answer is `None` if that is not where the module does.
#[derive(Default)]
pub struct Layouts(rustc_hash::FxHashMap<TypeId, Option<Extent>>);

impl Layouts {
    pub fn extent(&mut self, module: &Module, ty: TypeId, matrix_stride: Option<u32>) -> Option<Extent> {
        if let Some(Shape { scalar, columns, rows }) = module.shape(ty) {
            let bytes = u64::from(scalar.width() / 8).max(1);
            let align = bytes * u64::from(rows.next_power_of_two());
            let size = if columns > 1 { align * u64::from(columns) } else { bytes * u64::from(rows) };
            return (columns == 1 || matrix_stride.map(u64::from) == Some(align)).then_some(Extent { size, align });
        } else if let Some(element) = module.element(ty) {
            let Extent { size, align } = self.extent(module, element, matrix_stride)?;
            let stride = u64::from(module.array_stride(ty)?);
            let whole = stride.checked_mul(module.member_count(ty).unwrap_or(1).into())?;
            return (stride == size.next_multiple_of(align)).then_some(Extent { size: whole, align });
        } else if let Some(&known) = self.0.get(&ty) {
            return known;
        }
        let extent = (module[ty].op == Op::TypeStruct).then(|| self.structure(module, ty)).flatten().map(|it| it.0);
        *self.0.entry(ty).or_insert(extent)
    }

    /// Also gives the `@size` of each member that needs one.
    fn structure(&mut self, module: &Module, ty: TypeId) -> Option<(Extent, Vec<Option<u64>>)> {
        let (mut start, mut end, mut greatest, mut sizes) = (0, 0u64, 1, Vec::new());
        for member in module.members(ty) {
            let stride = member.decorations.matrix_stride.filter(|_| !member.decorations.has(Qualifiers::ROW_MAJOR));
            let Extent { size, align } = self.extent(module, member.ty, stride)?;
            let offset = u64::from(member.decorations.offset?);
            if offset < end || offset % align != 0 {
                return None;
            } else if offset != end.next_multiple_of(align) {
                *sizes.last_mut()? = Some(offset - start);
            }
            sizes.push(None);
            (start, end, greatest) = (offset, offset.checked_add(size)?, greatest.max(align));
        }
        // A structure without members gets one in the text, and so takes room.
        sizes.first()?;
        Some((Extent { size: end.checked_next_multiple_of(greatest)?, align: greatest }, sizes))
    }
}

pub fn literal(printer: &mut Printer, scalar: Scalar, bits: u64, context: Precedence) {
    let own = if bits & scalar.sign_bit() == 0 { Precedence::Postfix } else { Precedence::Prefix };
    match scalar {
        Scalar::Bool => printer.push(if bits == 0 { "false" } else { "true" }),
        Scalar::U32 => printer.number(bits, "u"),
        Scalar::I32 if bits as i32 == i32::MIN => printer.push("i32(-2147483648)"),
        Scalar::I32 => printer.bracketed(own, context, |printer| printer.number(bits as i32, "i")),
        // No constant may be infinite or NaN, but a function may return one.
        Scalar::F32 | Scalar::F16 if !scalar.to_f64(bits).is_finite() => {
            let function =
                operations::helper(printer, "from_bits", "(_a: u32) -> f32 {\n    return bitcast<f32>(_a);\n}");
            let bits = (scalar.to_f64(bits) as f32).to_bits();
            match scalar {
                Scalar::F32 => write!(printer, "{function}({bits:#x}u)"),
                _ => printer.construct(Shape::scalar(scalar), |printer| write!(printer, "{function}({bits:#x}u)")),
            }
        }
        Scalar::F32 | Scalar::F16 => {
            let suffix = if scalar == Scalar::F32 { "f" } else { "h" };
            // The shortest digits of the largest float are a little more than it, which WGSL takes for an overflow.
            let is_largest = scalar.to_f64(bits).abs() == f64::from(f32::MAX);
            let digits = if is_largest { format!("{:?}", scalar.to_f64(bits)) } else { float_digits(scalar, bits) };
            if scalar == Scalar::F16 {
                printer.language.enable("f16");
            }
            printer.bracketed(own, context, |printer| printer.text.extend([&digits, suffix]));
        }
        _ => shape(printer, Shape::scalar(scalar)),
    }
}
