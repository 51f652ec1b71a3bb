//! Fixes a module's specialization constants at their values for one run.

use std::collections::BTreeMap;

use shadewright_eval::{Flags, Scalar, Value, evaluate, parse_float};
use shadewright_ir::{Id, Module};
use shadewright_spirv::{Decoration, Op};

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
    let declared: Vec<(Id, u32)> =
        module.globals.iter().filter_map(|&id| Some((id, module.decoration_value(id, Decoration::SpecId)?))).collect();
    let mut values = BTreeMap::new();
    for (key, text) in given {
        let is_meant =
            |&&(id, number): &&(Id, u32)| key.parse() == Ok(number) || module.name(id).is_some_and(|name| name == *key);
        let &(_, number) =
            declared.iter().find(is_meant).ok_or_else(|| input!("the shader has no specialization constant {key}"))?;
        values.insert(number, text);
    }
    let mut applied = BTreeMap::new();
    for id in module.take_globals() {
        module.resolve_uses(id);
        let ty = module[id].ty;
        let given = module.decoration_value(id, Decoration::SpecId).and_then(|number| values.get_key_value(&number));
        if let (Some((&number, text)), Some(scalar)) = (given, module.scalar(ty)) {
            let bits = parse_scalar(text, scalar)
                .ok_or_else(|| input!("`{text}` is not a value of the type of specialization constant {number}"))?;
            module.set_default(id, bits);
            let size = if scalar == Scalar::Bool { 4 } else { scalar.width().div_ceil(8) };
            applied.insert(number, Specialization { id: number, bytes: bits.to_le_bytes()[..size as usize].into() });
        }
        module.freeze(id);
        match (module[id].op == Op::SpecConstantOp).then(|| compute(module, id)).flatten() {
            Some(constant) => module.replace(id, constant),
            None => module.globals.push(id),
        }
    }
    Ok(applied.into_values().collect())
}

/// What is left uncomputed is refused if the CPU meets it.
fn compute(module: &mut Module, id: Id) -> Option<Id> {
    let (ty, operands) = (module[id].ty, module.operands_from(id, 1));
    let components = match (Op(module.operand(id, 0) as u16), operands) {
        (Op::CompositeExtract, &[composite, ref path @ ..]) => {
            return path.iter().try_fold(composite, |whole, &index| {
                (module[whole].op == Op::ConstantComposite).then(|| module.argument(whole, index as usize))
            });
        }
        (Op::CompositeInsert, &[object, composite, index]) if module[composite].op == Op::ConstantComposite => {
            let mut members = module.operands(composite).to_vec();
            *members.get_mut(index as usize)? = object;
            return Some(module.intern(Op::ConstantComposite, ty, &members));
        }
        (Op::VectorShuffle, &[first, second, ref picks @ ..]) => {
            let both = [module.value(first)?.components(), module.value(second)?.components()].concat();
            picks.iter().map(|&pick| both.get(pick as usize).copied().unwrap_or(0)).collect()
        }
        (op, _) => {
            let operands: Vec<Value> = operands.iter().map(|&operand| module.value(operand)).collect::<Option<_>>()?;
            evaluate(op, module.shape(ty)?, &operands)?.0.components().to_vec()
        }
    };
    Some(module.constant(ty, &components))
}
