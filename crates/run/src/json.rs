//! Buffers as JSON, typed by the shader's declarations.
//!
//! A structure is an object, or an array of its members; arrays, vectors and matrices (by column) are arrays. A block
//! with one member may be written as that member. What is left out is zero.

use rustc_hash::FxHashMap;
use serde_json::Value;
use shadewright_eval::{Flags, Scalar};
use shadewright_ir::{Module, TypeId};
use shadewright_source::limits::run::RESOURCE_BYTES;
use shadewright_spirv::Op;

use crate::array::bits_in;
use crate::error::{input, within};
use crate::layout::{Layout, Types};
use crate::specialize::parse_scalar;
use crate::{Result, Shader, Slot};

impl Shader {
    /// The block at `slot`, or the push constants.
    pub(crate) fn block(&self, slot: Option<Slot>) -> Result<Layout> {
        let ty = match slot {
            Some(slot) => self
                .binding(slot)
                .filter(|binding| binding.kind.is_buffer())
                .map(|binding| binding.ty)
                .ok_or_else(|| input!("the shader declares no buffer {slot}")),
            None => self.push_constant_block().ok_or_else(|| input!("the shader declares no push constants")),
        };
        ty.map(Layout::explicit)
    }

    /// The size of the buffer at `slot`, or with `None` of the push constants, when an array of any length is empty.
    pub fn least_bytes(&self, slot: Option<Slot>) -> Result<usize> {
        within(RESOURCE_BYTES, self.types.extent(self.block(slot)?))
    }

    /// The bytes that `value` spells for the buffer at `slot`, or with `None` for the push constants.
    pub fn bytes_from_json(&self, slot: Option<Slot>, value: &Value) -> Result<Vec<u8>> {
        let layout = self.block(slot)?;
        let mut bytes = vec![0; self.least_bytes(slot)?];
        let (offset, layout) =
            if self.stands_for_only_member(layout, value) { self.types.member(layout, 0) } else { (0, layout) };
        write(&self.types, layout, offset as usize, value, &mut bytes)?;
        Ok(bytes)
    }

    /// Whether a block has one member, and `value` spells that member rather than the block.
    pub(crate) fn stands_for_only_member(&self, block: Layout, value: &Value) -> bool {
        let module = self.module();
        module.member_count(block.ty) == Some(1)
            && match value {
                Value::Object(object) => !object.contains_key(&member_names(module, block.ty)[0]),
                Value::Array(_) => module.scalar(module.member_type(block.ty, 0)).is_none(),
                _ => true,
            }
    }

    /// The other way round. Infinities and NaNs, which JSON lacks, are strings.
    pub fn bytes_to_json(&self, slot: Option<Slot>, bytes: &[u8]) -> Result<Value> {
        Ok(read(&self.types, self.block_in(slot, bytes)?, bytes))
    }

    /// The block at `slot`, if `bytes` are enough for it.
    pub(crate) fn block_in(&self, slot: Option<Slot>, bytes: &[u8]) -> Result<Layout> {
        let (needed, name) = (self.least_bytes(slot)?, || {
            slot.map_or("the push constant block".into(), |slot| format!("buffer {slot}"))
        });
        if needed > bytes.len() {
            return Err(input!("{} needs at least {needed} bytes, but has {}", name(), bytes.len()));
        }
        self.block(slot)
    }
}

/// A member without a name goes by its number.
pub(crate) fn member_names(module: &Module, ty: TypeId) -> Vec<String> {
    let members = module.members(ty).into_iter().enumerate();
    members.map(|(index, member)| if member.name.is_empty() { index.to_string() } else { member.name.into() }).collect()
}

/// A buffer reference is a 64-bit number.
pub(crate) fn scalar_of(module: &Module, ty: TypeId) -> Scalar {
    module.scalar(ty).unwrap_or(Scalar::U64)
}

/// Stores a value at the byte `start`. An array of any length makes `bytes` as long as it needs.
pub(crate) fn write(types: &Types, layout: Layout, start: usize, value: &Value, bytes: &mut Vec<u8>) -> Result<()> {
    let (module, op) = (&types.module, types.module[layout.ty].op);
    let members: Vec<(u32, &Value)> = match (module.member_count(layout.ty), value) {
        (None, Value::Array(items)) if op == Op::TypeRuntimeArray => {
            let end = start as u64 + items.len() as u64 * u64::from(types.stride(layout));
            bytes.resize(within(RESOURCE_BYTES, end)?.max(bytes.len()), 0);
            (0..).zip(items).collect()
        }
        (Some(count), Value::Array(items)) if items.len() <= count as usize => (0..).zip(items).collect(),
        (Some(count), Value::Array(items)) => {
            return Err(input!("{} values were given where {count} fit", items.len()));
        }
        (Some(count), Value::Object(object)) if op == Op::TypeStruct => {
            let names = member_names(module, layout.ty);
            let indices: FxHashMap<&String, u32> = names.iter().zip(0..count).rev().collect();
            let unknown = |key| input!("there is no member `{key}`, only {}", names.join(", "));
            let member = |(key, value)| Ok((*indices.get(key).ok_or_else(|| unknown(key))?, value));
            object.iter().map(member).collect::<Result<_>>()?
        }
        (None, _) if op != Op::TypeRuntimeArray => {
            let scalar = scalar_of(module, layout.ty);
            let bits = bits(scalar, value).ok_or_else(|| input!("{value:.40} is not a value of type {scalar:?}"))?;
            let size = types.scalar_size(layout.ty) as usize;
            bytes.iter_mut().skip(start).zip(&bits.to_le_bytes()[..size]).for_each(|(byte, new)| *byte = *new);
            return Ok(());
        }
        _ => {
            return Err(input!(
                "expected {}, not {:.40}",
                if op == Op::TypeStruct { "an object" } else { "an array" },
                value.to_string()
            ));
        }
    };
    members.into_iter().try_for_each(|(index, value)| {
        let (offset, member) = types.member(layout, index);
        write(types, member, start + offset as usize, value, bytes)
    })
}

/// An integer may be written with a point, as spreadsheets do.
fn bits(scalar: Scalar, value: &Value) -> Option<u64> {
    let (bits, flags) = match value {
        Value::String(text) if scalar.is_float() => scalar.of_f64(text.parse().ok()?),
        Value::String(text) => return parse_scalar(text, scalar),
        Value::Bool(truth) => scalar.of_i128((*truth).into()),
        Value::Number(number) if scalar.is_float() => scalar.of_f64(number.as_f64()?),
        Value::Number(number) => {
            // From here on, a double may not be the number that was written.
            let is_exact = |number: &f64| number.abs() < (1u64 << f64::MANTISSA_DIGITS) as f64;
            let whole =
                || number.as_f64().filter(|number| number.fract() == 0.0).filter(is_exact).map(|number| number as i128);
            scalar.of_i128(number.as_i128().or_else(whole)?)
        }
        _ => return None,
    };
    (!flags.contains(Flags::OVERFLOW)).then_some(bits)
}

pub(crate) fn read(types: &Types, layout: Layout, bytes: &[u8]) -> Value {
    let module = &types.module;
    let member = |index: u32| {
        let (offset, member) = types.member(layout, index);
        read(types, member, bytes.get(offset as usize..).unwrap_or(&[]))
    };
    match (module[layout.ty].op, module.member_count(layout.ty)) {
        (Op::TypeStruct, _) => member_names(module, layout.ty).into_iter().zip((0..).map(member)).collect(),
        (_, Some(count)) => (0..count).map(member).collect(),
        (Op::TypeRuntimeArray, _) => (0..bytes.len() as u32 / types.stride(layout).max(1)).map(member).collect(),
        _ => {
            let size = types.scalar_size(layout.ty) as usize;
            number(scalar_of(module, layout.ty), bits_in(&bytes[..size.min(bytes.len())]))
        }
    }
}

fn number(scalar: Scalar, bits: u64) -> Value {
    let value = scalar.to_f64(bits);
    match scalar {
        _ if scalar.is_signed() => scalar.to_i64(bits).into(),
        _ if !scalar.is_float() => bits.into(),
        _ if !value.is_finite() => value.to_string().into(),
        Scalar::F64 => value.into(),
        // The shortest digits that give this float back, not those of the double that equals it.
        _ => (value as f32).to_string().parse().unwrap_or(value).into(),
    }
}
