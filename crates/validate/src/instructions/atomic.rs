//! Atomic and barrier instructions.

use shadewright_spirv::{Capability as C, Op, StorageClass as S, Version};

use super::{scope, semantics};
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::stages::stages;
use crate::type_set::*;
use crate::types::Type;

pub fn check(at: &Cursor) -> Result {
    match at.op() {
        Op::ControlBarrier | Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT => {
            scope::execution(at, at.word(1))?;
            ordering(at, 2)?;
            if at.op() != Op::ControlBarrier && at.env.is_vulkan() {
                at.only_in(stages!(COMPUTE), "SplitBarrierEXT-13552", "a split barrier");
            } else if at.version < Version::V1_3 && at.op() == Op::ControlBarrier {
                at.only_in(
                    stages!(CONTROL | COMPUTE | KERNEL | TASK_NV | MESH_NV),
                    "",
                    "before SPIR-V 1.3, OpControlBarrier",
                );
            }
            Ok(())
        }
        Op::MemoryBarrier => ordering(at, 1),
        Op::MemoryNamedBarrier => at.expect_a(1, Op::TypeNamedBarrier).and(ordering(at, 2)),
        Op::NamedBarrierInitialize => at.result_is_a(Op::TypeNamedBarrier).and(at.expect(3, I32)).map(drop),
        _ => atomic(at),
    }
}

/// A memory scope in word `index`, and semantics after it.
fn ordering(at: &Cursor, index: usize) -> Result {
    scope::memory(at, at.word(index))?;
    semantics::check(at, index + 1, at.word(index)).map(drop)
}

fn atomic(at: &Cursor) -> Result {
    let op = at.op();
    let first = if op.has_result() { 3 } else { 1 };
    let is_flag = matches!(op, Op::AtomicFlagTestAndSet | Op::AtomicFlagClear);
    let is_half_vector =
        |ty: &Type| at.has(C::AtomicFloat16VectorNV) && ty.is(FLOAT.bits(16).vector(0)) && matches!(ty.count, 2 | 4);
    let allowed = match op {
        Op::AtomicLoad | Op::AtomicStore | Op::AtomicExchange => INT.or(FLOAT),
        Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT => FLOAT,
        Op::AtomicFlagTestAndSet => BOOL,
        _ => INT,
    };
    let takes_vectors = matches!(op, Op::AtomicExchange | Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT);
    if op.has_result() && !(takes_vectors && is_half_vector(at.result())) {
        at.result_is(allowed)?;
    }
    let pointer = at.expect_pointer(first)?;
    let data = match op {
        _ if pointer.op == Op::TypePointer => at.element(pointer),
        Op::AtomicStore => at.operand(4),
        _ if is_flag => fail!(at, "a flag needs a typed pointer"),
        _ => at.result(),
    };
    data_capabilities(at, data)?;
    storage_class(at, pointer.storage.expect("it is a pointer"))?;
    match op {
        _ if is_flag => ensure!(at, data.is(I32), "%{} must point to {I32}", at.word(first)),
        Op::AtomicStore => ensure!(at, data.is(allowed), "%{} must point to {allowed}", at.word(first)),
        _ => ensure!(at, data.id == at.word(1), "%{} must point to the result type", at.word(first)),
    }
    let scope = at.word(first + 1);
    scope::memory(at, scope)?;
    let (equal, mut values) = (semantics::check(at, first + 2, scope)?, first + 3);
    if matches!(op, Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak) {
        if let (Some(equal), Some(unequal)) = (equal, semantics::check(at, values, scope)?) {
            semantics::unequal(at, equal, unequal)?;
        }
        values += 1;
    }
    (values..at.len()).try_for_each(|index| at.expect_type(index, data.id))
}

fn data_capabilities(at: &Cursor, data: &Type) -> Result {
    let by_width = match at.op() {
        _ if data.is(INT.bits(64)) => return at.needs(C::Int64Atomics, "a 64-bit atomic"),
        _ if !data.is(FLOAT) => return Ok(()),
        Op::AtomicFAddEXT => [C::AtomicFloat16AddEXT, C::AtomicFloat32AddEXT, C::AtomicFloat64AddEXT],
        Op::AtomicFMinEXT | Op::AtomicFMaxEXT => {
            [C::AtomicFloat16MinMaxEXT, C::AtomicFloat32MinMaxEXT, C::AtomicFloat64MinMaxEXT]
        }
        _ => return Ok(()),
    };
    at.needs(by_width[(data.width as usize / 32).min(2)], "a float of this width")
}

fn storage_class(at: &Cursor, storage: S) -> Result {
    let is_shared = matches!(
        storage,
        S::Uniform | S::StorageBuffer | S::Workgroup | S::Image | S::PhysicalStorageBuffer | S::TaskPayloadWorkgroupEXT
    );
    let is_of_kernels = matches!(storage, S::Function | S::Workgroup | S::CrossWorkgroup | S::Generic);
    ensure!(
        at,
        is_shared || is_of_kernels || matches!(storage, S::AtomicCounter | S::NodePayloadAMDX),
        "there are no atomics in {storage}"
    );
    vulkan!(at, "None-04686", is_shared || storage == S::NodePayloadAMDX, "Vulkan has no atomics in {storage}");
    ensure!(at, storage != S::Function || !at.has(C::Shader), "a shader has no atomics in Function");
    let lacks_generic = storage == S::Generic && at.env.api_version() == Version::V1_2;
    ensure!(at, !at.env.is_opencl() || is_of_kernels && !lacks_generic, "{} has no atomics in {storage}", at.env);
    Ok(())
}
