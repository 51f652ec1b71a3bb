//! Atomics and barriers.

use shadewright_eval::Scalar;
use shadewright_ir::{Id, Module};
use shadewright_lift::Precedence;
use shadewright_spirv::{ExecutionModel, MemorySemantics as M, Op, Scope};

use crate::features::{self, Feature, need};
use crate::images;
use crate::language::Printer;
use crate::types::literal;

const ORDERS: M = M(M::Acquire.0 | M::Release.0 | M::AcquireRelease.0 | M::SequentiallyConsistent.0);
const STORAGE: M = M(M::UniformMemory.0 | M::WorkgroupMemory.0 | M::ImageMemory.0 | M::OutputMemory.0);

fn word(module: &Module, constant: Id) -> u32 {
    module.default_bits(constant).unwrap_or(0) as u32
}

fn need_atomic_type(printer: &mut Printer, op: Op, scalar: Scalar, is_image: bool) {
    let feature = match scalar {
        Scalar::I32 | Scalar::U32 if is_image => Feature::since("atomics on images", 420, 320)
            .or(130, "GL_ARB_shader_image_load_store")
            .or_es(310, "GL_OES_shader_image_atomic"),
        Scalar::I32 | Scalar::U32 => features::STORAGE_BUFFERS,
        Scalar::I64 | Scalar::U64 => Feature::vulkan("GL_EXT_shader_atomic_int64"),
        _ if scalar == Scalar::F16 || matches!(op, Op::AtomicFMinEXT | Op::AtomicFMaxEXT) => {
            Feature::vulkan("GL_EXT_shader_atomic_float2")
        }
        _ => Feature::extension("GL_EXT_shader_atomic_float"),
    };
    need(printer, feature);
}

pub fn atomic(printer: &mut Printer, id: Id, context: Precedence) {
    let (module, op) = (printer.module, printer.module[id].op);
    let Some((access, scalar)) =
        module.atomic_access(id).and_then(|it| Some((it, module.scalar(module.pointee(it.pointer))?)))
    else {
        return printer.refuse(format_args!("{op} on this type"));
    };
    let (is_image, is_vulkan) = (module[access.pointer].op == Op::ImageTexelPointer, printer.language.target.is_vulkan);
    // Without scopes there is no load and no store, but adding zero reads, and an exchange writes.
    let (name, implied) = match op {
        Op::AtomicLoad if is_vulkan => ("Load", None),
        Op::AtomicStore if is_vulkan => ("Store", None),
        Op::AtomicLoad => ("Add", Some(0)),
        Op::AtomicIIncrement => ("Add", Some(1)),
        Op::AtomicIDecrement => ("Add", Some(scalar.mask())),
        Op::AtomicIAdd | Op::AtomicISub | Op::AtomicFAddEXT => ("Add", None),
        Op::AtomicStore | Op::AtomicExchange => ("Exchange", None),
        Op::AtomicCompareExchange => ("CompSwap", None),
        Op::AtomicSMin | Op::AtomicSMax | Op::AtomicUMin | Op::AtomicUMax
            if scalar.is_signed() != matches!(op, Op::AtomicSMin | Op::AtomicSMax) =>
        {
            return printer.refuse(format_args!("{op} on integers of the other signedness"));
        }
        Op::AtomicSMin | Op::AtomicUMin | Op::AtomicFMinEXT => ("Min", None),
        Op::AtomicSMax | Op::AtomicUMax | Op::AtomicFMaxEXT => ("Max", None),
        Op::AtomicAnd => ("And", None),
        Op::AtomicOr => ("Or", None),
        Op::AtomicXor => ("Xor", None),
        _ => return printer.refuse(op),
    };
    need_atomic_type(printer, op, scalar, is_image);
    let (semantics, guard) = (M(word(module, access.semantics)), printer.language.demoted.clone());
    printer.bracketed(
        if guard.is_some() { Precedence::Conditional } else { Precedence::Postfix },
        context,
        |printer| {
            if let Some(demoted) = guard {
                write!(printer, "{demoted} ? ");
                literal(printer, scalar, 0, Precedence::Logical);
                printer.push(" : ");
            }
            printer.text.extend([if is_image { "imageAtomic" } else { "atomic" }, name, "("]);
            if is_image {
                images::texel_pointer(printer, access.pointer)
            } else {
                printer.place(access.pointer)
            }
            for value in access.comparator.into_iter().chain(access.value) {
                printer.push(if op == Op::AtomicISub { ", -" } else { ", " });
                printer.value(value, if op == Op::AtomicISub { Precedence::Postfix } else { Precedence::Argument });
            }
            if let Some(bits) = implied {
                printer.push(", ");
                literal(printer, scalar, bits, Precedence::Argument);
            }
            if is_vulkan
                && (matches!(name, "Load" | "Store") || semantics.intersects(ORDERS) && semantics.intersects(STORAGE))
            {
                scope_arguments(printer, Scope(word(module, access.scope)), semantics);
                printer.push(if op == Op::AtomicCompareExchange {
                    ", gl_StorageSemanticsNone, gl_SemanticsRelaxed"
                } else {
                    ""
                });
            }
            printer.push(")");
        },
    );
}

/// Writes the scope, the kinds of memory and the order, each after a comma.
fn scope_arguments(printer: &mut Printer, scope: Scope, semantics: M) {
    need(printer, features::SCOPES);
    let scope = if scope == Scope::QueueFamily { Scope::Device } else { scope };
    let order = match semantics & ORDERS {
        _ if !semantics.intersects(STORAGE) => "Relaxed",
        M::NONE => "Relaxed",
        M::Acquire => "Acquire",
        M::Release => "Release",
        _ => "AcquireRelease",
    };
    let kinds = [
        (M::UniformMemory, "Buffer"),
        (M::WorkgroupMemory, "Shared"),
        (M::ImageMemory, "Image"),
        (M::OutputMemory, "Output"),
    ];
    let kinds: Vec<&str> = kinds
        .iter()
        .filter(|&&(bit, _)| semantics.contains(bit) && order != "Relaxed")
        .map(|&(_, name)| name)
        .collect();
    let kinds = if kinds.is_empty() { "None".into() } else { kinds.join(" | gl_StorageSemantics") };
    write!(
        printer,
        ", gl_Scope{}, gl_StorageSemantics{kinds}, gl_Semantics{order}",
        scope.name().replace("KHR", "EXT")
    );
}

/// The call that orders these kinds of memory, if one is needed.
fn memory_barrier(scope: Scope, semantics: M, has_workgroups: bool) -> Option<&'static str> {
    let kinds =
        semantics & M(M::UniformMemory.0 | M::ImageMemory.0 | if has_workgroups { M::WorkgroupMemory.0 } else { 0 });
    Some(match (scope, kinds) {
        (_, M::NONE) | (Scope::Invocation, _) => return None,
        (Scope::Subgroup, M::UniformMemory) => "subgroupMemoryBarrierBuffer()",
        (Scope::Subgroup, M::WorkgroupMemory) => "subgroupMemoryBarrierShared()",
        (Scope::Subgroup, M::ImageMemory) => "subgroupMemoryBarrierImage()",
        (Scope::Subgroup, _) => "subgroupMemoryBarrier()",
        (_, M::UniformMemory) => "memoryBarrierBuffer()",
        (_, M::WorkgroupMemory) => "memoryBarrierShared()",
        (_, M::ImageMemory) => "memoryBarrierImage()",
        (Scope::Workgroup, _) if has_workgroups => "groupMemoryBarrier()",
        _ => "memoryBarrier()",
    })
}

pub fn barrier(printer: &mut Printer, id: Id) -> bool {
    let module = printer.module;
    let (execution, first) = match module[id].op {
        Op::ControlBarrier => (Some(Scope(word(module, module.argument(id, 0)))), 1),
        Op::MemoryBarrier => (None, 0),
        _ => return false,
    };
    let (scope, semantics) =
        (Scope(word(module, module.argument(id, first))), M(word(module, module.argument(id, first + 1))));
    let has_workgroups =
        matches!(printer.language.stage, ExecutionModel::GLCompute | ExecutionModel::TaskEXT | ExecutionModel::MeshEXT);
    let ordering = memory_barrier(scope, semantics, has_workgroups);
    if scope == Scope::Subgroup || execution == Some(Scope::Subgroup) {
        need(printer, features::SUBGROUPS);
    }
    // `subgroupBarrier` orders all memory within the subgroup, and `barrier` orders shared variables and outputs.
    let (before, call) = match execution {
        None => (None, ordering.unwrap_or("memoryBarrier()")),
        Some(Scope::Subgroup) => (ordering.filter(|_| scope != Scope::Subgroup), "subgroupBarrier()"),
        Some(_) => (ordering.filter(|&call| call != "memoryBarrierShared()"), "barrier()"),
    };
    if let Some(before) = before {
        writeln!(printer, "{before};");
        printer.start_line();
    }
    if before.is_some() || execution.is_none() {
        need(printer, features::STORAGE_IMAGES);
    }
    printer.push(call);
    true
}
