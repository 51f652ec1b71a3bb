//! Fixes a module's specialization constants at their values for one run.

use std::collections::BTreeMap;

use shadewright_eval::{Flags, Scalar, parse_float};
use shadewright_ir::{Id, Module};

use crate::Result;
use crate::error::input;

/// A value that the caller gave, as Vulkan takes it.
#[derive(Clone, Debug)]
pub struct Specialization {
    pub id: u32,
    pub bytes: Vec<u8>,
}

/// The bits of a number written in decimal, of an integer in hexadecimal, or of `true` or `false`.
pub fn parse_scalar(text: &str, scalar: Scalar) -> Option<u64> {
    let (bits, flags) = match (scalar, text, text.strip_prefix("0x")) {
        (Scalar::Bool, "true" | "false", _) => return Some((text == "true").into()),
        _ if scalar.is_float() => parse_float(text, scalar)?,
        (.., Some(digits)) => scalar.with_sign(false).of_i128(u64::from_str_radix(digits, 16).ok()?.into()),
        _ => scalar.of_i128(text.parse().ok()?),
    };
    (!flags.contains(Flags::OVERFLOW)).then_some(bits)
}

/// Each of `given` names a constant, by its `SpecId` or its name, and spells its value.
pub fn specialize(module: &mut Module, given: &[(String, String)]) -> Result<Vec<Specialization>> {
    // Several constants may share a `SpecId`, so a name only stands for that.
    let declared: Vec<(Id, u32)> = module.globals.iter().filter_map(|&id| Some((id, module.spec_id(id)?))).collect();
    let mut values = BTreeMap::new();
    for (key, text) in given {
        let is_meant =
            |&&(id, number): &&(Id, u32)| key.parse() == Ok(number) || module.name(id).is_some_and(|name| name == *key);
        let &(_, number) =
            declared.iter().find(is_meant).ok_or_else(|| input!("the shader has no specialization constant {key}"))?;
        values.insert(number, text);
    }
    let mut applied = BTreeMap::new();
    for (id, number) in declared {
        let (Some(text), Some(scalar)) = (values.get(&number), module.scalar(module[id].ty)) else { continue };
        let bits = parse_scalar(text, scalar)
            .ok_or_else(|| input!("`{text}` is not a value of the type of specialization constant {number}"))?;
        module.set_default(id, bits);
        let size = if scalar == Scalar::Bool { 4 } else { scalar.width().div_ceil(8) };
        applied.insert(number, Specialization { id: number, bytes: bits.to_le_bytes()[..size as usize].into() });
    }
    // What is left uncomputed is refused if the CPU meets it.
    module.fix_specialization(|_, _| true);
    Ok(applied.into_values().collect())
}
