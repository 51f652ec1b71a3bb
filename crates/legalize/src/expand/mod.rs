//! Instructions that a target lacks, said with simpler ones. Each formula stands here once, for all targets.

mod composites;
mod floats;
mod images;
mod integers;
mod matrices;

use shadewright_ir::{Cursor, Id, Ids, Marks, Module};
use shadewright_lift::Refusal;
use shadewright_source::limits::translate::EXPANDED_MEMBERS;
use shadewright_spirv::Op;

/// Replaces each instruction for which `lacks` holds, and then each that this brings in, as far as there is a formula.
/// Where there is none for an operation on vectors, it is done component by component. What is left is for the printer
/// to refuse.
pub fn expand(module: &mut Module, lacks: impl Fn(&Module, Id) -> bool) -> Result<(), Refusal> {
    let (limit, mut pending) = (module.bound() + EXPANDED_MEMBERS.most, Vec::new());
    module.rewrite_where(&lacks, |cursor, first| {
        pending.push(first);
        while let Some(id) = pending.pop() {
            let start = cursor.body.len();
            if lacks(cursor, id) && cursor.bound() < limit && replace(cursor, id).is_some() {
                pending.extend(cursor.body.drain(start..).rev());
            } else {
                cursor.body.truncate(start);
                cursor.keep(id);
            }
        }
    });
    if module.bound() < limit { Ok(()) } else { Err(Refusal::beyond(&EXPANDED_MEMBERS)) }
}

/// Writes the formula for `id`, and makes its users use that.
fn replace(cursor: &mut Cursor, id: Id) -> Option<()> {
    cursor.resolve_uses(id);
    if cursor[id].op == Op::Store {
        return composites::store_by_members(cursor, id);
    } else if cursor[id].op == Op::CopyMemory {
        let (target, value) = (cursor.argument(id, 0), cursor.load(cursor.argument(id, 1)));
        cursor.keep_as(id, Op::Store, [target, value]);
        return Some(());
    }
    let skipped = usize::from(cursor[id].op == Op::ExtInst);
    let (operands, start): (Ids, usize) = (cursor.uses(id).skip(skipped).collect(), cursor.body.len());
    let formulas = [floats::formula, integers::formula, matrices::formula, images::formula, composites::formula];
    let value = formulas.iter().find_map(|formula| formula(cursor, id, &operands))?;
    let marks = cursor[id].marks & (Marks::RELAXED_PRECISION | Marks::NO_CONTRACTION);
    for index in start..cursor.body.len() {
        let made = cursor.body[index];
        cursor[made].marks |= marks;
    }
    if let Some(name) = cursor.name(id).map(|name| name.into_owned()).filter(|_| cursor.body[start..].contains(&value))
    {
        cursor.set_name(value, &name);
    }
    cursor.replace(id, value);
    Some(())
}

/// The constant of the type of `like` that has `number` in each component.
fn like(cursor: &mut Cursor, like: Id, number: f64) -> Id {
    let ty = cursor.value_type(like);
    cursor.splat(ty, number)
}
