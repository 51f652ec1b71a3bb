//! Setting, freezing and folding specialization constants.

use rustc_hash::FxHashMap;
use shadewright_eval::{Flags, Scalar, parse_float_literal};
use shadewright_ir::{Id, Marks, Module};
use shadewright_spirv::{Decoration, Op};

use crate::Error;
use crate::facts::Facts;
use crate::fold::Folder;

fn settable(module: &Module) -> Vec<Id> {
    let is_settable =
        |&id: &Id| matches!(module[id].op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse);
    module.globals.iter().copied().filter(is_settable).collect()
}

/// The last of `values` for a `SpecId` counts.
pub fn set_defaults(module: &mut Module, values: &[(u32, String)]) -> Result<(), Error> {
    let values: FxHashMap<u32, &String> = values.iter().map(|(number, text)| (*number, text)).collect();
    for id in settable(module) {
        if let Some((&number, &text)) = module.spec_id(id).and_then(|number| values.get_key_value(&number)) {
            set_default(module, id, text).ok_or_else(|| Error::SpecValue { id: number, text: text.clone() })?;
        }
    }
    Ok(())
}

pub fn freeze(module: &mut Module) {
    for id in settable(module) {
        module.freeze(id);
        module.undecorate(id, Decoration::SpecId);
    }
    // The new constants may repeat old ones.
    module.globals = module.take_globals();
}

fn set_default(module: &mut Module, id: Id, text: &str) -> Option<()> {
    let bits = match module.scalar(module[id].ty)? {
        Scalar::Bool => text.parse::<bool>().ok()?.into(),
        scalar if scalar.is_float() => parse_float_literal(text, scalar)?,
        // Hexadecimal gives the bits, so it may set the sign.
        scalar => match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok().filter(|&bits| bits <= scalar.mask())?,
            None => Some(scalar.of_i128(text.parse().ok()?))
                .filter(|&(_, flags)| flags == Flags::empty())
                .map(|(bits, _)| bits)?,
        },
    };
    module.set_default(id, bits);
    Some(())
}

/// A decoration may ask more of an ordinary constant: a `WorkgroupSize` then cannot have a zero.
fn is_foldable(module: &Module, id: Id) -> bool {
    matches!(module[id].op, Op::SpecConstantOp | Op::SpecConstantComposite | Op::SpecConstantCompositeReplicateEXT)
        && !module[id].marks.contains(Marks::DECORATED)
        && module.uses(id).all(|used| module.is_constant(module.resolve(used)))
}

/// Lists the globals afresh, so that each new constant stands before the types and constants that use it.
pub fn fold(module: &mut Module) {
    if !module.globals.iter().any(|&id| is_foldable(module, id)) {
        return;
    }
    let facts = Facts::of(module);
    for id in module.take_globals() {
        module.resolve_uses(id);
        if is_foldable(module, id) {
            module.freeze(id);
        }
        if is_foldable(module, id) {
            let (op, operands) = (Op(module.literal(id, 0) as u16), module.literals_from(id, 1).to_vec());
            let plain = module.add(op, module[id].ty, &operands);
            if let Some(value) = (Folder { module, facts: &facts }).fold(plain) {
                module.replace(id, value);
                continue;
            }
        }
        module.globals.push(id);
    }
}
