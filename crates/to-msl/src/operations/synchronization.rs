//! Atomics and barriers. In SPIR-V an operation is atomic, and in MSL the memory is. An atomic has the layout of its
//! value, so the pointer is cast at each operation, and the memory keeps its plain type for all else.

use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{AtomicAccess, Id, Module, TypeId};
use shadewright_lift::Precedence;
use shadewright_spirv::{MemorySemantics, Op, Scope, StorageClass};

use super::Helpers;
use crate::language::Printer;
use crate::versions::{self, need};
use crate::{images, places, types};

/// The name of an operation after `atomic_`, and whether it compares as signed.
fn operation(op: Op) -> Option<(&'static str, Option<bool>)> {
    Some(match op {
        Op::AtomicLoad => ("load", None),
        Op::AtomicStore => ("store", None),
        Op::AtomicExchange => ("exchange", None),
        Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => ("compare_exchange", None),
        Op::AtomicIAdd | Op::AtomicIIncrement | Op::AtomicFAddEXT => ("fetch_add", None),
        Op::AtomicISub | Op::AtomicIDecrement => ("fetch_sub", None),
        Op::AtomicSMin => ("fetch_min", Some(true)),
        Op::AtomicUMin => ("fetch_min", Some(false)),
        Op::AtomicSMax => ("fetch_max", Some(true)),
        Op::AtomicUMax => ("fetch_max", Some(false)),
        Op::AtomicAnd => ("fetch_and", None),
        Op::AtomicOr => ("fetch_or", None),
        Op::AtomicXor => ("fetch_xor", None),
        _ => return None,
    })
}

pub fn atomic(printer: &mut Printer, id: Id) {
    let (module, op) = (printer.module, printer.module[id].op);
    let Some((access, (mut function, is_signed))) = module.atomic_access(id).zip(operation(op)) else {
        return printer.refuse(op);
    };
    let held = module.scalar(module.pointee(access.pointer)).unwrap_or(Scalar::U32);
    let scalar = is_signed.map_or(held, |is_signed| held.with_sign(is_signed));
    let is_device = module.storage_class(access.pointer) != Some(StorageClass::Workgroup);
    match scalar {
        Scalar::I32 | Scalar::U32 => {}
        Scalar::F32 if is_device => need(printer, versions::FLOAT_ATOMICS),
        // These give no result.
        Scalar::U64
            if is_device && is_signed.is_some() && !printer.language.facts.code.used_long_atomics.contains(&id) =>
        {
            need(printer, versions::LONG_ATOMICS);
            function = function.trim_start_matches("fetch_");
        }
        _ => return printer.refuse(format_args!("{op} on that type")),
    }
    printer.giving(id, scalar, Precedence::Postfix, |printer, _| match module[access.pointer].op {
        Op::ImageTexelPointer if scalar != held => printer.refuse(format_args!("{op} on a texel of the other sign")),
        Op::ImageTexelPointer => on_texel(printer, &access, function, scalar),
        _ => on_memory(printer, &access, function, scalar),
    });
}

fn spell(printer: &mut Printer, scalar: Scalar) -> String {
    printer.capture(|printer| types::shape(printer, Shape::scalar(scalar)))
}

fn on_memory(printer: &mut Printer, access: &AtomicAccess, function: &str, scalar: Scalar) {
    let ty = spell(printer, scalar);
    match access.comparator {
        // Metal's exchange may fail although the values are equal, and SPIR-V's may not, so it is tried until it is decided.
        Some(_) => {
            let space = places::address_space(printer, access.pointer);
            let after = format!(
                "({space} atomic_{ty}* place, {ty} expected, {ty} desired) {{
    {ty} found = expected;
    while (!atomic_compare_exchange_weak_explicit(place, &found, desired, memory_order_relaxed, memory_order_relaxed)
           && found == expected) {{}}
    return found;
}}"
            );
            let name = Helpers::define(printer, "compare_exchange", TypeId::NONE, &format!("static {ty} "), &after);
            write!(printer, "{name}(");
        }
        None => write!(printer, "atomic_{function}_explicit("),
    }
    places::reinterpreted(printer, access.pointer, "", |printer| write!(printer, "atomic_{ty}"));
    operands(printer, access, function, scalar, ["", ""]);
    printer.push(if access.comparator.is_some() { ")" } else { ", memory_order_relaxed)" });
}

/// Writes the values of an operation, each after a comma and within `brackets`.
fn operands(printer: &mut Printer, access: &AtomicAccess, function: &str, scalar: Scalar, brackets: [&str; 2]) {
    for value in access.comparator.into_iter().chain(access.value) {
        printer.text.extend([", ", brackets[0]]);
        printer.converted(value, scalar, Precedence::Argument);
        printer.push(brackets[1]);
    }
    if access.value.is_none() && function != "load" {
        printer.text.extend([", ", brackets[0], if scalar.is_signed() { "1" } else { "1u" }, brackets[1]]);
    }
}

fn on_texel(printer: &mut Printer, access: &AtomicAccess, function: &str, scalar: Scalar) {
    need(printer, versions::TEXTURE_ATOMICS);
    let (module, ty) = (printer.module, spell(printer, scalar));
    let (image, coordinate) = (module.argument(access.pointer, 0), module.argument(access.pointer, 1));
    let Some(image_type) =
        module.image_type(module.pointee(image)).filter(|it| !it.is_multisampled && !scalar.is_float())
    else {
        return printer.refuse("an atomic operation on that kind of texel");
    };
    let place = printer.capture(|printer| images::texel_coordinates(printer, image_type, coordinate, None));
    let texture = printer.capture(|printer| printer.place(image));
    if access.comparator.is_some() {
        let after = "(Texture image, T expected, T desired, Place... place) {
    vec<T, 4> found = vec<T, 4>(expected);
    while (!image.atomic_compare_exchange_weak(place..., &found, vec<T, 4>(desired)) && found.x == expected) {}
    return found.x;
}";
        let before = "template <typename Texture, typename T, typename... Place>\nstatic T ";
        let name = Helpers::define(printer, "compare_exchange_texel", TypeId::NONE, before, after);
        write!(printer, "{name}({texture}");
        operands(printer, access, function, scalar, [&format!("{ty}("), ")"]);
        return write!(printer, ", {place})");
    }
    write!(printer, "{texture}.atomic_{function}({place}");
    operands(printer, access, function, scalar, [&format!("{ty}4("), ")"]);
    printer.push(if function == "store" || scalar.width() == 64 { ")" } else { ").x" });
}

pub fn semantics(module: &Module, barrier: Id) -> MemorySemantics {
    let position = module[barrier].operand_count() - 1;
    MemorySemantics(module.bits(module.argument(barrier, position)).map_or(u32::MAX, |bits| bits as u32))
}

/// Before 3.2 there is no fence, and a barrier is the only thing that orders memory.
pub fn barrier(printer: &mut Printer, id: Id) {
    const FLAGS: [(MemorySemantics, &str); 3] = [
        (MemorySemantics::UniformMemory, "mem_flags::mem_device"),
        (MemorySemantics::WorkgroupMemory, "mem_flags::mem_threadgroup"),
        (MemorySemantics::ImageMemory, "mem_flags::mem_texture"),
    ];
    let (module, semantics) = (printer.module, semantics(printer.module, id));
    let flags: Vec<&str> = FLAGS.iter().filter(|(bit, _)| semantics.contains(*bit)).map(|&(_, flag)| flag).collect();
    let flags = if flags.is_empty() { "mem_flags::mem_none".into() } else { flags.join(" | ") };
    let scope = |position| module.index(module.argument(id, position)).map(Scope);
    let (is_fence, has_fences) = (module[id].op == Op::MemoryBarrier, printer.language.options.is_since(32));
    let memory_scope = match scope(usize::from(!is_fence)) {
        Some(Scope::Subgroup) => "simdgroup",
        Some(Scope::Workgroup) => "threadgroup",
        _ => "device",
    };
    if has_fences && (is_fence || memory_scope == "device") {
        write!(printer, "atomic_thread_fence({flags}, memory_order_seq_cst, thread_scope_{memory_scope})");
        if is_fence {
            return;
        }
        crate::language::next_statement(printer);
    }
    write!(printer, "{}_barrier({flags})", if scope(0) == Some(Scope::Subgroup) { "simdgroup" } else { "threadgroup" });
}
