//! Whole structures and arrays. HLSL has no constructor for them: a list in braces can only start a declaration, so
//! elsewhere a constant gets a declaration of its own, and any other value comes from a function.

use shadewright_ir::{Id, Module, TypeId};
use shadewright_lift::{Language, Precedence};
use shadewright_spirv::Op;

use crate::helpers::{self, Key};
use crate::language::{Hlsl, Printer, Use, next_statement};
use crate::types;

/// Compilers spell out each element of a cast of zero, so a longer array than this is zeroed in a loop.
const MOST_ZEROED: u32 = 64;
/// A constant with more members than this is declared once, outside the functions.
const MOST_LISTED: usize = 16;

fn is_aggregate(module: &Module, ty: TypeId) -> bool {
    matches!(module[ty].op, Op::TypeStruct | Op::TypeArray)
}

pub fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let (module, op, ty) = (printer.module, printer.module[id].op, printer.module[id].ty);
    let is_initializer = context == Precedence::Statement && printer.text.len() == printer.language.initializer_at;
    match op {
        Op::ConstantNull | Op::Undef => types::zero(printer, ty, context),
        Op::CompositeConstruct | Op::ConstantComposite if module[id].operand_count() == 0 => {
            types::zero(printer, ty, context)
        }
        Op::CompositeConstruct | Op::SpecConstantComposite if !is_aggregate(module, ty) => {
            return splat(printer, id, context);
        }
        Op::CompositeInsert => return insertion(printer, id),
        Op::CompositeConstruct if is_initializer => list(printer, id),
        Op::CompositeConstruct => construct(printer, id),
        Op::ConstantComposite | Op::SpecConstantComposite if is_aggregate(module, ty) => {
            if is_initializer && module.name(id).is_none() && module[id].operand_count() <= MOST_LISTED {
                list(printer, id);
            } else {
                name_constant(printer, id);
            }
        }
        Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstantOp => {
            name_constant(printer, id)
        }
        _ => return false,
    }
    true
}

/// Writes a member of zero or of a specialization constant as just that. DXC cannot take a member of a cast, and does not
/// see a component of a constructor as a constant.
pub fn extraction(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let (module, whole) = (printer.module, printer.module.argument(id, 0));
    match (module[whole].op, module.literals_from(id, 1)) {
        (Op::ConstantNull | Op::Undef, _) => types::zero(printer, module[id].ty, context),
        (Op::SpecConstantComposite, &[index]) => printer.value(module.argument(whole, index as usize), context),
        _ => return false,
    }
    true
}

/// Only an operation on specialization constants is still an insertion.
fn insertion(printer: &mut Printer, id: Id) -> bool {
    let (module, ty) = (printer.module, printer.module[id].ty);
    let Some(shape) = module.shape(ty).filter(|it| it.columns == 1) else { return false };
    printer.construct(shape, |printer| {
        printer.list(0..u32::from(shape.rows), |printer, index| match index == module.literal(id, 2) {
            true => printer.value(module.argument(id, 0), Precedence::Argument),
            false => printer.swizzle(module.argument(id, 1), index..index + 1, Precedence::Argument),
        })
    });
    true
}

/// Writes the name of a constant, and has it declared.
fn name_constant(printer: &mut Printer, id: Id) {
    if !printer.names.has(id) {
        printer.names.name_global(printer.module, id, "constant");
        types::use_type(printer, printer.module[id].ty);
    }
    printer.language.uses[id] = Use::Anywhere;
    printer.name(id);
}

fn splat(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let (module, parts) = (printer.module, printer.module.arguments_from(id, 0));
    let is_splat =
        |shape: &shadewright_eval::Shape| shape.count() == parts.len() && parts.iter().all(|&part| part == parts[0]);
    let Some(shape) = module.shape(module[id].ty).filter(is_splat) else { return false };
    Hlsl::splat(printer, shape, context, |printer, context| printer.value(parts[0], context));
    true
}

/// Writes a composite's members in braces.
pub fn list(printer: &mut Printer, id: Id) {
    let parts = printer.module.arguments_from(id, 0);
    let is_long = parts.len() > MOST_LISTED && printer.module[id].op.is_constant();
    printer.push("{");
    for (index, &part) in parts.iter().enumerate() {
        printer.push(match (index, is_long && index % 8 == 0) {
            (0, true) => "\n    ",
            (0, false) => "",
            (_, true) => ",\n    ",
            (_, false) => ", ",
        });
        printer.language.initializer_at = printer.text.len();
        let is_nested = is_aggregate(printer.module, printer.module[part].ty);
        printer.value(part, if is_nested { Precedence::Statement } else { Precedence::Argument });
    }
    printer.push(if is_long { "\n}" } else { "}" });
}

fn construct(printer: &mut Printer, id: Id) {
    let (module, parts) = (printer.module, printer.module.arguments_from(id, 0));
    let ty = printer.language.facts.declared_type(module[id].ty);
    types::use_type(printer, module[id].ty);
    helpers::write_typed_name(printer, Key::new("make", ty), |printer, name| {
        let (result, numbers) = (types::text(printer, ty), 0..parts.len() as u32);
        write!(printer, "{result} {name}(");
        printer.list(numbers.clone(), |printer, index| {
            types::declare(printer, module.member_type(ty, index), |printer| write!(printer, "_{index}"))
        });
        printer.push(")");
        let members = printer.capture(|printer| printer.list(numbers, |printer, index| write!(printer, "_{index}")));
        helpers::body(printer, &format!("{result} _value = {{{members}}};\nreturn _value;"));
    });
    printer.push("(");
    printer.arguments(parts);
    printer.push(")");
}

/// How many scalars, vectors and matrices `ty` holds, if that is known and no more than `most`.
fn leaves(module: &Module, ty: TypeId, most: u32) -> Option<u32> {
    let count = match module[ty].op {
        Op::TypeArray => u32::try_from(module.default_bits(module.argument(ty, 1))?).ok()?.checked_mul(leaves(
            module,
            module.member_type(ty, 0),
            most,
        )?)?,
        Op::TypeStruct => (0..module.member_count(ty)?).try_fold(0, |sum, index| {
            Some(sum + leaves(module, module.member_type(ty, index), most - sum)?.max(1)).filter(|&sum| sum <= most)
        })?,
        _ => module.shape(ty).map(|_| 1)?,
    };
    (count <= most).then_some(count)
}

pub fn is_cheap_to_zero(module: &Module, ty: TypeId) -> bool {
    leaves(module, ty, MOST_ZEROED).is_some()
}

/// Writes a store of zero to something long as loops. False if `id` is no such store.
pub fn zero_in_loops(printer: &mut Printer, id: Id) -> bool {
    let (module, value) = (printer.module, printer.module.argument(id, 1));
    if module[value].op != Op::ConstantNull || is_cheap_to_zero(module, module[value].ty) {
        return false;
    }
    let pointer = module.argument(id, 0);
    // The place is written many times, so it must call nothing.
    let is_plain = |&index: &Id| printer.is_named(index) || module.uses(index).all(|it| module.is_variable(it));
    if !printer.path(pointer).1.iter().all(is_plain) {
        return false;
    }
    let place = printer.capture(|printer| printer.place(pointer));
    zero_place(printer, &place, module[value].ty, "");
    true
}

/// Writes the statements that zero `place`, but for the last semicolon. Each stands inside the `for`s of `loops`.
pub fn zero_place(printer: &mut Printer, place: &str, ty: TypeId, loops: &str) {
    let module = printer.module;
    if is_cheap_to_zero(module, ty) || !is_aggregate(module, ty) {
        write!(printer, "{loops}{place} = ");
        types::zero(printer, ty, Precedence::Statement);
    } else if let Some(element) = module.element(ty) {
        // Nothing else is named with zeros alone.
        let counter = format!("_{}", "0".repeat(loops.matches("for").count() + 1));
        let length = printer.capture(|printer| types::count(printer, module.argument(ty, 1)));
        let loops = format!("{loops}for (uint {counter} = 0; {counter} < {length}; {counter}++) ");
        zero_place(printer, &format!("{place}[{counter}]"), element, &loops);
    } else if printer.text.len() < shadewright_source::limits::translate::TEXT_BYTES.most {
        for index in 0..module.member_count(ty).unwrap_or(0) {
            if index > 0 {
                next_statement(printer);
            }
            let member = format!("{place}.{}", printer.names.member(ty, index));
            zero_place(printer, &member, module.member_type(ty, index), loops);
        }
    } else {
        printer.refuse("a shader whose text would be so long");
    }
}
