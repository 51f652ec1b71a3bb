//! In SPIR-V signed arithmetic wraps, and in HLSL and MSL its overflow is undefined, so their text computes without a
//! sign. That is needless for the step of a loop's counter that was just tested, which can stay `i++`.

use shadewright_ir::{Block, BlockId, Construct, Function, Id, Module, Table};
use shadewright_spirv::{Decoration, Op};

/// Decorates with `NoSignedWrap` each step of a counter that its loop's test keeps from overflowing.
pub fn mark_counters(module: &mut Module) {
    let (mut steps, mut writes) = (Vec::new(), Table::default());
    for function in &module.functions {
        let is_loop = |(_, block): &(BlockId, &Block)| block.construct == Construct::Loop;
        if function.numbered_blocks().any(|it| is_loop(&it)) {
            find_writes(module, function, &mut writes);
        }
        let headers = function.numbered_blocks().filter(is_loop);
        steps.extend(headers.filter_map(|(header, _)| safe_step(module, function, header, &writes)));
    }
    steps.into_iter().for_each(|step| module.decorate(step, Decoration::NoSignedWrap, ()));
}

/// The last two instructions that may write a variable, each with its block, the later first.
type LastWrites = [(Id, BlockId); 2];

fn find_writes(module: &Module, function: &Function, writes: &mut Table<LastWrites>) {
    for (place, block) in function.numbered_blocks() {
        for &id in &block.body {
            let count = match module[id].op {
                Op::Store => 1,
                Op::FunctionCall | Op::ExtInst | Op::CopyMemory | Op::CopyObject | Op::AccessChain => usize::MAX,
                _ => continue,
            };
            for variable in module.uses(id).take(count).filter(|&used| module[used].op == Op::Variable) {
                writes.set(variable, [(id, place), writes.get(variable)[0]]);
            }
        }
    }
}

/// The comparison that must hold for each round, if the loop starts with one, and its block.
fn test(module: &Module, function: &Function, header: BlockId) -> Option<(Id, BlockId)> {
    let place = if let [only] = &function[header].edges[..] { only.target } else { header };
    let (block, merge) = (&function[place], function[header].merge);
    let [_, otherwise] = &block.edges[..] else { return None };
    let leaves =
        otherwise.target == merge || matches!(&function[otherwise.target].edges[..], [only] if only.target == merge);
    (leaves && module[block.exit].op == Op::BranchConditional).then(|| (module.argument(block.exit, 0), place))
}

fn safe_step(module: &Module, function: &Function, header: BlockId, writes: &Table<LastWrites>) -> Option<Id> {
    let (test, tested_in) = test(module, function, header)?;
    let (counter, limit) = (module.argument(test, 0), module.argument(test, 1));
    let (latch, continue_target) = (function.get(function[header].continue_target)?, function[header].continue_target);
    let step = match function[header].parameters.iter().position(|&parameter| parameter == counter) {
        Some(position) => {
            let step = *latch.edges.iter().find(|edge| edge.target == header)?.arguments.get(position)?;
            Some(step).filter(|&step| module.argument(step, 0) == counter && latch.body.contains(&step))?
        }
        None => {
            let variable = module.argument(counter, 0);
            let is_read_in = |load: Id, block: &Block| {
                module[load].op == Op::Load && module.argument(load, 0) == variable && block.body.contains(&load)
            };
            let [(store, stored_in), (earlier, written_in)] = writes.get(variable);
            let step = module.argument(store, 1);
            let is_only_write = module[store].op == Op::Store
                && stored_in == continue_target
                && (earlier.is_none() || written_in < header)
                && !module.is_global_variable(variable);
            let is_read_afresh =
                is_read_in(counter, &function[tested_in]) && is_read_in(module.argument(step, 0), latch);
            (is_only_write && is_read_afresh).then_some(step)?
        }
    };
    let scalar = module.scalar(module[step].ty).filter(|_| tested_in < continue_target)?;
    let number = |id: Id| module.bits(id).map(|bits| i128::from(scalar.sign_extend(bits)));
    let (amount, most) = (number(module.argument(step, 1)).filter(|&it| it > 0)?, i128::from(scalar.sign_bit() - 1));
    let (upper, lower) = (number(limit).unwrap_or(most), number(limit).unwrap_or(-most - 1));
    let furthest = match (module[step].op, module[test].op) {
        (Op::IAdd, Op::SLessThan) => upper - 1 + amount,
        (Op::IAdd, Op::SLessThanEqual) => upper + amount,
        (Op::ISub, Op::SGreaterThan) => lower + 1 - amount,
        (Op::ISub, Op::SGreaterThanEqual) => lower - amount,
        _ => return None,
    };
    (-most - 1..=most).contains(&furthest).then_some(step)
}
