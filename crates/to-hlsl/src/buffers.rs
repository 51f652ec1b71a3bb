//! Storage buffers. Each is a `ByteAddressBuffer`, so any layout is just arithmetic on addresses. A scalar or a vector is
//! read or written by one call of a method, and anything larger by a function that the text adds.

use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, Type, TypeId};
use shadewright_legalize::layout::{Address, Matrices};
use shadewright_lift::Precedence;
use shadewright_spirv::{Op, StorageClass};

use crate::declarations::BufferView;
use crate::helpers::{self, Key};
use crate::language::{Printer, global_root};
use crate::{stage, types};

/// Adds a piece of text.
type Write<'a> = &'a dyn Fn(&mut Printer);

/// A value in a buffer.
#[derive(Clone, Copy)]
struct Stored {
    /// The buffer's type in the text.
    view: BufferView,
    ty: TypeId,
    matrices: Matrices,
    /// The bytes from one component to the next, if it is a vector.
    component_stride: u32,
}

/// Where a pointer into a storage buffer leads.
pub struct Place {
    variable: Id,
    /// The index into an array of buffers.
    descriptor: Option<Id>,
    address: Address,
    stored: Stored,
}

impl Place {
    /// `None` if the pointer is into other memory.
    pub fn of(printer: &mut Printer, pointer: Id) -> Option<Place> {
        let module = printer.module;
        module
            .storage_class(pointer)
            .filter(|it| matches!(*it, StorageClass::StorageBuffer | StorageClass::Uniform))?;
        let (variable, indices) = printer.path(pointer);
        let &view = printer.language.facts.buffers.get(&variable)?;
        let (held, block) = (module.pointee(variable), module.innermost_element(module.pointee(variable)));
        let (descriptor, path) = indices.split_at(usize::from(held != block).min(indices.len()));
        let address = printer.language.facts.layouts.address(module, block, path).unwrap_or_else(|| {
            printer.refuse("an address of 4 GiB or more");
            Address::default()
        });
        let Address { matrices, component_stride, .. } = address;
        let stored = Stored { view, ty: module.pointee(pointer), matrices, component_stride };
        Some(Place { variable, descriptor: descriptor.first().copied(), address, stored })
    }

    pub fn write_buffer(&self, printer: &mut Printer) {
        if global_root(printer, self.variable, self.descriptor.as_slice()) == 0 {
            self.descriptor.into_iter().for_each(|index| printer.index(index));
        }
    }

    /// Writes the name of a helper that takes this buffer. `define` is given that name and the buffer's type.
    pub fn write_helper_name(
        &self,
        printer: &mut Printer,
        stem: &'static str,
        define: impl FnOnce(&mut Printer, &str, BufferView),
    ) {
        let (view, key) = (self.stored.view, Key::new(stem, TypeId::NONE));
        helpers::write_name(
            printer,
            key.with([view.number(), 0, 0]),
            |_| stem.into(),
            |it, name| define(it, name, view),
        );
    }

    pub fn write_offset(&self, printer: &mut Printer) {
        let Address { fixed, moving, .. } = &self.address;
        for (position, &(index, stride)) in moving.iter().enumerate() {
            printer.push(if position > 0 { " + " } else { "" });
            match printer.module.width(printer.module[index].ty) {
                Some(32) => printer.value(index, Precedence::Product),
                _ => printer.converted(index, Scalar::U32, Precedence::Product),
            }
            printer.push(" * ");
            printer.number(stride, "u");
        }
        if moving.is_empty() || *fixed > 0 {
            printer.push(if moving.is_empty() { "" } else { " + " });
            printer.number(*fixed, "u");
        }
    }
}

pub fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let Some(place) = Place::of(printer, printer.module.argument(id, 0)) else { return false };
    if printer.module[id].op == Op::ArrayLength {
        printer.giving(id, Scalar::U32, context, |printer, context| array_length(printer, id, &place, context));
    } else {
        load(printer, place.stored, &|printer| place.write_buffer(printer), &|printer| place.write_offset(printer));
    }
    true
}

/// Writes the `OpStore` `id`. False if it is to other memory.
pub fn store(printer: &mut Printer, id: Id) -> bool {
    let Some(place) = Place::of(printer, printer.module.argument(id, 0)) else { return false };
    stage::note_write(printer);
    let value = printer.module.argument(id, 1);
    let write_value = |printer: &mut Printer| {
        printer.language.types_literal = printer.module[value].op == Op::Constant;
        printer.value(value, Precedence::Argument);
        printer.language.types_literal = false;
    };
    store_value(printer, place.stored, [&|it| place.write_buffer(it), &|it| place.write_offset(it), &write_value]);
    true
}

fn array_length(printer: &mut Printer, id: Id, place: &Place, context: Precedence) {
    let (module, block, member) = (printer.module, place.stored.ty, printer.module.literal(id, 1));
    let (start, _) = printer.language.facts.layouts.member(block, member);
    let stride = module.array_stride(module.member_type(block, member)).unwrap_or(1);
    printer.bracketed(Precedence::Product, context, |printer| {
        printer.push(if start > 0 { "(" } else { "" });
        place.write_helper_name(printer, "byte_length", |printer, name, view| {
            write!(printer, "uint {name}({view} buffer)");
            helpers::body(printer, "uint bytes;\nbuffer.GetDimensions(bytes);\nreturn bytes;");
        });
        printer.push("(");
        place.write_buffer(printer);
        match start {
            0 => write!(printer, ") / {stride}u"),
            _ => write!(printer, ") - {start}u) / {stride}u"),
        }
    });
}

impl Stored {
    /// The scalar or vector that it is, if one call of a method can move it.
    fn whole(self, printer: &mut Printer) -> Option<Shape> {
        let (shape, target) = (printer.module.shape(self.ty)?, printer.language.target);
        let is_lacking = target.pads(shape.scalar) || shape.scalar == Scalar::F64 && target.is_fxc();
        let is_packed = shape.rows == 1 || self.component_stride * 8 == shape.scalar.width();
        (shape.columns == 1 && is_packed && !is_lacking).then_some(shape)
    }

    fn key(self, stem: &'static str, printer: &Printer) -> Key {
        let inner = printer.module[printer.module.innermost_element(self.ty)].op;
        let (stride, is_row_major) = match inner {
            Op::TypeMatrix => (self.matrices.stride, self.matrices.is_row_major),
            Op::TypeVector => (self.component_stride, false),
            _ => (0, false),
        };
        Key::new(stem, self.ty).with([self.view.number(), stride, is_row_major.into()])
    }

    /// Writes a line for each part, by `write_part`. That is given the part, its place in `_value`, and its offset.
    fn each_part(self, printer: &mut Printer, write_part: impl Fn(&mut Printer, Stored, &str, &str)) {
        let module = printer.module;
        let count = if module[self.ty].op == Op::TypeArray { 1 } else { module.member_count(self.ty).unwrap_or(0) };
        for index in 0..count {
            let ty = module.member_type(self.ty, index);
            let packed = module.shape(ty).map_or(0, |shape| shape.scalar.width() / 8);
            let mut part = Stored { ty, component_stride: packed, ..self };
            let distance = match module.ty(self.ty) {
                Type::Array { length, .. } => {
                    printer.push("for (uint _i = 0; _i < ");
                    types::count(printer, length);
                    printer.push("; _i++) ");
                    let offset = format!("_offset + _i * {}u", module.array_stride(self.ty).unwrap_or(0));
                    write_part(printer, part, "_value[_i]", &offset);
                    return printer.push(";\n");
                }
                Type::Struct { .. } => {
                    let offset;
                    (offset, part.matrices) = printer.language.facts.layouts.member(self.ty, index);
                    offset
                }
                Type::Matrix { .. } if self.matrices.is_row_major => {
                    part.component_stride = self.matrices.stride;
                    index * packed
                }
                Type::Matrix { .. } => index.wrapping_mul(self.matrices.stride),
                _ => index.wrapping_mul(self.component_stride),
            };
            let place = printer.capture(|printer| {
                printer.push("_value");
                printer.member(self.ty, index);
            });
            write_part(
                printer,
                part,
                &place,
                &if distance > 0 { format!("_offset + {distance}u") } else { "_offset".into() },
            );
            printer.push(";\n");
        }
    }
}

/// Writes `.Load3(` or its kin. Only the old methods, which move words, are not templates.
fn method(printer: &mut Printer, verb: &str, shape: Shape) {
    printer.text.extend([".", verb]);
    if shape.scalar.width() == 32 {
        printer.text.extend((shape.rows > 1).then_some(char::from(b'0' + shape.rows)));
    } else {
        printer.push("<");
        types::shape(printer, shape);
        printer.push(">");
    }
    printer.push("(");
}

fn load(printer: &mut Printer, stored: Stored, buffer: Write, offset: Write) {
    let Some(shape) = stored.whole(printer) else {
        types::use_type(printer, stored.ty);
        helpers::write_typed_name(printer, stored.key("load", printer), |it, name| define_load(it, stored, name));
        printer.push("(");
        printer.list([buffer, offset], |printer, write| write(printer));
        return printer.push(")");
    };
    let cast = match shape.scalar {
        Scalar::F32 => "asfloat(",
        Scalar::I32 => "asint(",
        _ => "",
    };
    printer.push(cast);
    buffer(printer);
    method(printer, "Load", shape);
    offset(printer);
    printer.push(if cast.is_empty() { ")" } else { "))" });
}

fn define_load(printer: &mut Printer, stored: Stored, name: &str) {
    let result = types::text(printer, stored.ty);
    write!(printer, "{result} {name}({} _buffer, uint _offset)", stored.view);
    if let Some(scalar) = printer.module.scalar(stored.ty) {
        let word = "uint bits = _buffer.Load(_offset & ~3u) >> (8u * (_offset & 3u));";
        let lines = match scalar {
            Scalar::F64 => "uint2 words = _buffer.Load2(_offset);\nreturn asdouble(words.x, words.y);".into(),
            Scalar::F16 => format!("{word}\nreturn {result}(f16tof32(bits & 0xffffu));"),
            _ if scalar.is_signed() => format!("{word}\nreturn int(bits << {0}u) >> {0};", 32 - scalar.width()),
            _ => format!("{word}\nreturn bits & {:#x}u;", scalar.mask()),
        };
        return helpers::body(printer, &lines);
    }
    let parts = printer.capture(|printer| {
        stored.each_part(printer, |printer, part, place, offset| {
            write!(printer, "{place} = ");
            load(printer, part, &|printer| printer.push("_buffer"), &|printer| printer.push(offset));
        })
    });
    helpers::body(printer, &format!("{result} _value;\n{parts}return _value;"));
}

fn store_value(printer: &mut Printer, stored: Stored, [buffer, offset, value]: [Write; 3]) {
    let Some(shape) = stored.whole(printer) else {
        types::use_type(printer, stored.ty);
        helpers::write_typed_name(printer, stored.key("store", printer), |it, name| define_store(it, stored, name));
        printer.push("(");
        printer.list([buffer, offset, value], |printer, write| write(printer));
        return printer.push(")");
    };
    let is_cast = matches!(shape.scalar, Scalar::F32 | Scalar::I32);
    buffer(printer);
    method(printer, "Store", shape);
    offset(printer);
    printer.push(if is_cast { ", asuint(" } else { ", " });
    value(printer);
    printer.push(if is_cast { "))" } else { ")" });
}

fn define_store(printer: &mut Printer, stored: Stored, name: &str) {
    write!(printer, "void {name}({} _buffer, uint _offset, ", stored.view);
    types::declare(printer, stored.ty, |printer| printer.push("_value"));
    printer.push(")");
    match printer.module.scalar(stored.ty) {
        Some(Scalar::F64) => {
            return helpers::body(
                printer,
                "uint2 words;\nasuint(_value, words.x, words.y);\n_buffer.Store2(_offset, words);",
            );
        }
        // Other threads may be writing the rest of the word.
        Some(scalar) => {
            let mask = format!("{:#x}u", scalar.mask());
            let bits =
                if scalar == Scalar::F16 { "f32tof16(_value)".into() } else { format!("(uint(_value) & {mask})") };
            let clear = format!(
                "uint shift = 8u * (_offset & 3u);\n_buffer.InterlockedAnd(_offset & ~3u, ~({mask} << shift));"
            );
            return helpers::body(printer, &format!("{clear}\n_buffer.InterlockedOr(_offset & ~3u, {bits} << shift);"));
        }
        None => {}
    }
    let parts = printer.capture(|printer| {
        stored.each_part(printer, |printer, part, place, offset| {
            store_value(printer, part, [&|it| it.push("_buffer"), &|it| it.push(offset), &|it| it.push(place)])
        })
    });
    helpers::body(printer, &parts);
}
