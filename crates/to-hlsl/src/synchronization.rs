//! Atomics and barriers.

use shadewright_eval::Scalar;
use shadewright_ir::{AtomicAccess, Id};
use shadewright_lift::Precedence;
use shadewright_spirv::{Class, ExecutionModel, MemorySemantics, Op, Scope};

use crate::buffers::Place;
use crate::language::{Printer, require};
use crate::stage;

pub fn statement(printer: &mut Printer, id: Id) -> bool {
    match printer.module[id].op {
        Op::ControlBarrier | Op::MemoryBarrier => barrier(printer, id),
        op if op.class() == Class::Atomic => {
            stage::note_write(printer);
            printer.module.atomic_access(id).into_iter().for_each(|access| atomic(printer, id, access));
        }
        _ => return false,
    }
    true
}

/// The function for an operation on integers, and whether it compares them as signed.
fn function(op: Op) -> Option<(&'static str, Option<bool>)> {
    Some(match op {
        Op::AtomicIAdd => ("InterlockedAdd", None),
        Op::AtomicAnd => ("InterlockedAnd", None),
        Op::AtomicOr => ("InterlockedOr", None),
        Op::AtomicXor => ("InterlockedXor", None),
        Op::AtomicExchange => ("InterlockedExchange", None),
        Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => ("InterlockedCompareExchange", None),
        Op::AtomicSMin => ("InterlockedMin", Some(true)),
        Op::AtomicUMin => ("InterlockedMin", Some(false)),
        Op::AtomicSMax => ("InterlockedMax", Some(true)),
        Op::AtomicUMax => ("InterlockedMax", Some(false)),
        _ => return None,
    })
}

fn atomic(printer: &mut Printer, id: Id, access: AtomicAccess) {
    let (module, op) = (printer.module, printer.module[id].op);
    let Some(scalar) = module.scalar(module[id].ty).filter(|it| it.width() >= 32 && *it != Scalar::F64) else {
        return printer.refuse(format_args!("{op} on that type"));
    };
    let place = Place::of(printer, access.pointer);
    if let (Some(place), Some(value), Scalar::F32) = (&place, access.value, scalar) {
        return float_in_buffer(printer, id, place, value);
    }
    let Some((function, is_signed)) = function(op).filter(|_| scalar.is_integer() || op == Op::AtomicExchange) else {
        return printer.refuse(format_args!("{op} on floats outside a buffer"));
    };
    if scalar.width() == 64 {
        require(printer, 66, "64-bit atomics");
    }
    // A buffer compares as the value's type says, and other memory as its own does.
    let operand = is_signed.map_or(scalar, |is_signed| scalar.with_sign(is_signed));
    match &place {
        Some(place) => {
            place.write_buffer(printer);
            write!(printer, ".{function}{}(", if scalar.width() == 64 { "64" } else { "" });
            place.write_offset(printer);
        }
        None if operand != scalar => return printer.refuse(format_args!("{op} on memory of the other signedness")),
        None => {
            write!(printer, "{function}(");
            printer.place(access.pointer);
        }
    }
    for value in access.comparator.into_iter().chain(access.value) {
        printer.push(", ");
        printer.language.types_literal = module.is_constant(value);
        printer.converted(value, operand, Precedence::Argument);
    }
    printer.language.types_literal = false;
    printer.push(", ");
    printer.name(id);
    printer.push(")");
}

/// Direct3D has no arithmetic on atomic floats, so the new bits are offered until the old ones are still there.
fn float_in_buffer(printer: &mut Printer, id: Id, place: &Place, value: Id) {
    let (stem, new) = match printer.module[id].op {
        Op::AtomicFAddEXT => ("atomic_add_float", "asfloat(expected) + value"),
        Op::AtomicFMinEXT => ("atomic_min_float", "min(asfloat(expected), value)"),
        Op::AtomicFMaxEXT => ("atomic_max_float", "max(asfloat(expected), value)"),
        Op::AtomicExchange => ("atomic_exchange_float", "value"),
        op => return printer.refuse(format_args!("{op} on floats")),
    };
    printer.name(id);
    printer.push(" = ");
    place.write_helper_name(printer, stem, |printer, name, view| {
        write!(printer, "float {name}({view} buffer, uint offset, float value)");
        let exchange = format!("buffer.InterlockedCompareExchange(offset, expected, asuint({new}), found);");
        let start = "uint expected, found = buffer.Load(offset);\n[allow_uav_condition] do {\n    expected = found;";
        let end = "} while (found != expected);\nreturn asfloat(found);";
        crate::helpers::body(printer, &format!("{start}\n    {exchange}\n{end}"));
    });
    printer.push("(");
    place.write_buffer(printer);
    printer.push(", ");
    place.write_offset(printer);
    printer.push(", ");
    printer.value(value, Precedence::Argument);
    printer.push(")");
}

fn barrier(printer: &mut Printer, id: Id) {
    use ExecutionModel as E;
    let module = printer.module;
    let constant = |position| module.bits(module.argument(id, position)).map_or(u32::MAX, |bits| bits as u32);
    let semantics = MemorySemantics(constant(module[id].operand_count() - 1));
    let has_group = matches!(printer.language.target.stage, E::GLCompute | E::MeshEXT | E::TaskEXT);
    // The lanes of a wave run in step, so only a barrier of the workgroup needs to wait.
    let waits = has_group && module[id].op == Op::ControlBarrier && Scope(constant(0)) != Scope::Subgroup;
    let device = MemorySemantics::UniformMemory | MemorySemantics::ImageMemory;
    let memory = match (semantics.intersects(device), semantics.contains(MemorySemantics::WorkgroupMemory)) {
        _ if !has_group => "Device",
        (true, true) => "All",
        (true, false) => "Device",
        (false, _) => "Group",
    };
    write!(printer, "{memory}MemoryBarrier{}()", if waits { "WithGroupSync" } else { "" });
}
