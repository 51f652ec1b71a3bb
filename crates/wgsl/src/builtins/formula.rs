//! The `@const` functions as SPIR-V instructions. The constant folder runs them and the emitter writes them down.

use shadewright_eval::Operation;
use shadewright_spirv::{GlslStd450 as Glsl, Op};
use smallvec::SmallVec;

use super::{Builtin, Lowering, Overload};
use crate::types::Type;

pub(crate) trait Machine {
    type Value: Copy;

    fn apply(&mut self, operation: impl Into<Operation>, result: Type, operands: &[Self::Value]) -> Self::Value;
    /// A scalar, or a vector of copies.
    fn number(&mut self, ty: Type, value: f64) -> Self::Value;
    fn component(&mut self, vector: Self::Value, ty: Type, index: u32) -> Self::Value;
    fn vector(&mut self, ty: Type, components: &[Self::Value]) -> Self::Value;

    fn splat(&mut self, ty: Type, scalar: Self::Value) -> Self::Value {
        if ty.is_scalar() { scalar } else { self.vector(ty, &[scalar; 4][..ty.rows() as usize]) }
    }
}

/// A call whose overload is lowered by `Same`, `Instruction` or `Formula`.
pub(crate) struct Call<'a, V> {
    pub overload: &'a Overload,
    pub arguments: &'a [V],
    /// The types of the first argument and the last.
    pub first: Type,
    pub last: Type,
    pub result: Type,
    /// Whether the last two arguments are constants, which the checker has found to be a proper range.
    pub range_is_proper: bool,
}

pub(crate) fn expand<M: Machine>(m: &mut M, call: &Call<M::Value>) -> M::Value {
    match call.overload.lowering {
        Lowering::Instruction(choices) => m.apply(call.first.pick(choices), call.result, call.arguments),
        Lowering::Formula => formula(m, call),
        _ => call.arguments[0],
    }
}

fn formula<M: Machine>(m: &mut M, call: &Call<M::Value>) -> M::Value {
    let &Call { first: ty, last, result, .. } = call;
    match (call.overload.builtin, call.arguments) {
        (Builtin::Abs, &[e]) if ty.scalar() == Type::U32 => e,
        (Builtin::Abs, e) => m.apply(if ty.is_float() { Glsl::FAbs } else { Glsl::SAbs }, ty, e),
        (Builtin::Select, &[f, t, condition]) => {
            let condition = if last.is_scalar() { m.splat(ty.with_scalar(Type::BOOL), condition) } else { condition };
            m.apply(Op::Select, ty, &[condition, t, f])
        }
        (Builtin::Clamp, all) if call.range_is_proper => m.apply(clamp_instruction(ty), ty, all),
        (Builtin::Clamp, &[e, low, high]) => {
            let raised = m.apply(ty.pick([Glsl::FMax, Glsl::SMax, Glsl::UMax]), ty, &[e, low]);
            m.apply(ty.pick([Glsl::FMin, Glsl::SMin, Glsl::UMin]), ty, &[raised, high])
        }
        (Builtin::Saturate, &[e]) => clamp(m, ty, e, 0.0, 1.0),
        (Builtin::CountLeadingZeros, e) => {
            let operands = [m.number(ty, 31.0), m.apply(Glsl::FindUMsb, ty, e)];
            m.apply(Op::ISub, ty, &operands)
        }
        (Builtin::CountTrailingZeros, e) => {
            let operands = [m.apply(Glsl::FindILsb, ty, e), m.number(ty, 32.0)];
            m.apply(Glsl::UMin, ty, &operands)
        }
        (Builtin::Length, e) => m.apply(if ty.is_scalar() { Glsl::FAbs } else { Glsl::Length }, result, e),
        (Builtin::Distance, both) if ty.is_vector() => m.apply(Glsl::Distance, result, both),
        (Builtin::Distance, both) => {
            let difference = m.apply(Op::FSub, ty, both);
            m.apply(Glsl::FAbs, ty, &[difference])
        }
        (Builtin::Dot, both) if ty.is_float() => m.apply(Op::Dot, result, both),
        (Builtin::Dot, &[a, b]) => integer_dot(m, ty, a, b),
        (Builtin::Dot4I8Packed | Builtin::Dot4U8Packed, &[a, b]) => {
            let [a, b] = [a, b].map(|packed| unpack(m, result.vector(4), packed));
            integer_dot(m, result.vector(4), a, b)
        }
        (Builtin::ExtractBits, &[e, offset, count]) => {
            let [offset, count] = bit_range(m, offset, count, call.range_is_proper);
            m.apply(extract_instruction(ty), ty, &[e, offset, count])
        }
        (Builtin::InsertBits, &[e, bits, offset, count]) => {
            let [offset, count] = bit_range(m, offset, count, call.range_is_proper);
            m.apply(Op::BitFieldInsert, ty, &[e, bits, offset, count])
        }
        (Builtin::Mix, &[a, b, factor]) => {
            let factor = m.splat(ty, factor);
            m.apply(Glsl::FMix, ty, &[a, b, factor])
        }
        (Builtin::Smoothstep, &[edge0, edge1, x]) => smoothstep(m, ty, edge0, edge1, x),
        (Builtin::Pack4xI8 | Builtin::Pack4xU8, &[e]) => pack(m, ty, e),
        (Builtin::Pack4xI8Clamp | Builtin::Pack4xU8Clamp, &[e]) => {
            let least = if ty.scalar() == Type::I32 { -128.0 } else { 0.0 };
            let clamped = clamp(m, ty, e, least, least + 255.0);
            pack(m, ty, clamped)
        }
        (Builtin::Unpack4xI8 | Builtin::Unpack4xU8, &[e]) => unpack(m, result, e),
        (builtin, _) => unreachable!("the table gives `{builtin}` a formula that it does not have"),
    }
}

fn clamp_instruction(ty: Type) -> Glsl {
    ty.pick([Glsl::FClamp, Glsl::SClamp, Glsl::UClamp])
}

fn extract_instruction(ty: Type) -> Op {
    if ty.scalar() == Type::I32 { Op::BitFieldSExtract } else { Op::BitFieldUExtract }
}

pub(crate) fn clamp<M: Machine>(m: &mut M, ty: Type, e: M::Value, low: f64, high: f64) -> M::Value {
    let operands = [e, m.number(ty, low), m.number(ty, high)];
    m.apply(clamp_instruction(ty), ty, &operands)
}

/// `SmoothStep` is undefined for edges in descending order, which WGSL allows.
fn smoothstep<M: Machine>(m: &mut M, ty: Type, edge0: M::Value, edge1: M::Value, x: M::Value) -> M::Value {
    let distances = [x, edge1].map(|to| m.apply(Op::FSub, ty, &[to, edge0]));
    let ratio = m.apply(Op::FDiv, ty, &distances);
    let t = clamp(m, ty, ratio, 0.0, 1.0);
    let line = [m.number(ty, 3.0), m.apply(Op::FAdd, ty, &[t, t])];
    let factors = [m.apply(Op::FMul, ty, &[t, t]), m.apply(Op::FSub, ty, &line)];
    m.apply(Op::FMul, ty, &factors)
}

/// `OpSDot` needs a device feature, so the sum is spelt out.
fn integer_dot<M: Machine>(m: &mut M, ty: Type, a: M::Value, b: M::Value) -> M::Value {
    let products = m.apply(Op::IMul, ty, &[a, b]);
    let first = m.component(products, ty.scalar(), 0);
    (1..ty.rows()).fold(first, |sum, index| {
        let product = m.component(products, ty.scalar(), index);
        m.apply(Op::IAdd, ty.scalar(), &[sum, product])
    })
}

fn bit_range<M: Machine>(m: &mut M, offset: M::Value, count: M::Value, is_proper: bool) -> [M::Value; 2] {
    if is_proper {
        return [offset, count];
    }
    let width = m.number(Type::U32, 32.0);
    let offset = m.apply(Glsl::UMin, Type::U32, &[offset, width]);
    let room = m.apply(Op::ISub, Type::U32, &[width, offset]);
    [offset, m.apply(Glsl::UMin, Type::U32, &[count, room])]
}

fn byte_range<M: Machine>(m: &mut M, index: u32) -> [M::Value; 2] {
    [8 * index, 8].map(|bits| m.number(Type::U32, bits.into()))
}

fn pack<M: Machine>(m: &mut M, ty: Type, e: M::Value) -> M::Value {
    let e = if ty.scalar() == Type::U32 { e } else { m.apply(Op::Bitcast, Type::U32.vector(4), &[e]) };
    let first = m.component(e, Type::U32, 0);
    (1..4).fold(first, |packed, index| {
        let (byte, [offset, count]) = (m.component(e, Type::U32, index), byte_range(m, index));
        m.apply(Op::BitFieldInsert, Type::U32, &[packed, byte, offset, count])
    })
}

fn unpack<M: Machine>(m: &mut M, ty: Type, packed: M::Value) -> M::Value {
    let packed = if ty.scalar() == Type::U32 { packed } else { m.apply(Op::Bitcast, Type::I32, &[packed]) };
    let bytes = (0..4).map(|index| {
        let [offset, count] = byte_range(m, index);
        m.apply(extract_instruction(ty), ty.scalar(), &[packed, offset, count])
    });
    let bytes: SmallVec<[_; 4]> = bytes.collect();
    m.vector(ty, &bytes)
}
