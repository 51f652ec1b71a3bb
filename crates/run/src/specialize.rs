//! Fixes a module's specialization constants at their values for one run.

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
    let (mut applied, mut unused) = (Vec::new(), Vec::from_iter(given));
    for id in module.take_globals() {
        module.resolve_uses(id);
        let ty = module[id].ty;
        if let (Some(number), Some(scalar)) = (module.decoration_value(id, Decoration::SpecId), module.scalar(ty)) {
            let names_it = |(key, _): &mut &(String, String)| {
                key.parse() == Ok(number) || module.name(id).is_some_and(|name| name == *key)
            };
            if let Some((key, text)) = unused.extract_if(.., names_it).last() {
                let bits = parse_scalar(text, scalar)
                    .ok_or_else(|| input!("`{text}` is not a value of the type of specialization constant {key}"))?;
                let (op, words, count) = module.spell_constant(ty, bits);
                module.rewrite(id, op, &words[..count]);
                let size = if scalar == Scalar::Bool { 4 } else { scalar.width().div_ceil(8) };
                applied.push(Specialization { id: number, bytes: bits.to_le_bytes()[..size as usize].into() });
            }
        }
        module[id].op = match module[id].op {
            Op::SpecConstant => Op::Constant,
            Op::SpecConstantTrue => Op::ConstantTrue,
            Op::SpecConstantFalse => Op::ConstantFalse,
            Op::SpecConstantComposite => Op::ConstantComposite,
            Op::SpecConstantCompositeReplicateEXT => Op::ConstantCompositeReplicateEXT,
            op => op,
        };
        match (module[id].op == Op::SpecConstantOp).then(|| compute(module, id)).flatten() {
            Some(constant) => module.replace(id, constant),
            None => module.globals.push(id),
        }
    }
    match unused.first() {
        Some((key, _)) => Err(input!("the shader has no specialization constant {key}")),
        None => Ok(applied),
    }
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
