//! What a variable pointer may point to. Being one is inherited, so pointers are followed through the whole module.

use rustc_hash::FxHashMap;
use shadewright_spirv::{Capability, Id, Op};

use crate::context::Context;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::opcodes::Chain;
use crate::types::Contents;

/// The root of a pointer that may point into more than one variable.
const SEVERAL: Id = 0;

/// `seeds` are the results of the instructions that make variable pointers.
pub fn check(context: &Context, seeds: Vec<Id>) -> Result {
    let sources = Sources::new(context);
    let variable = sources.closure(seeds);
    let derived = sources.edges.iter().map(|&(_, derived)| derived);
    let in_matrix = sources.closure(derived.filter(|&id| enters_matrix(&context.at_def(id))).collect());
    let roots = sources.roots(context);
    for at in context.each_record(0..context.records.len()) {
        access(&at, |pointer| variable.contains_key(&pointer))?;
        let Some(id) = at.instruction.result().filter(|id| variable.contains_key(id)) else { continue };
        if let Some(&chain) = in_matrix.get(&id) {
            fail!(
                context.at_def(chain),
                "%{chain} points into a matrix, so it cannot become the variable pointer %{id}"
            );
        }
        pointee(&at, id, roots.get(&id).copied())?;
    }
    Ok(())
}

fn access(at: &Cursor, is_variable: impl Fn(Id) -> bool) -> Result {
    let (pointer, moved) = match at.op() {
        Op::ArrayLength | Op::UntypedArrayLengthKHR => {
            let pointer = at.word(if at.op() == Op::ArrayLength { 3 } else { 4 });
            ensure!(at, !is_variable(pointer), "%{pointer} cannot be a variable pointer");
            return Ok(());
        }
        Op::Load => (at.word(3), at.result()),
        Op::Store => (at.word(1), at.operand(2)),
        _ => return Ok(()),
    };
    let is_allowed = !moved.contents.contains(Contents::MATRIX) || !is_variable(pointer);
    ensure!(at, is_allowed, "a matrix cannot be moved through the variable pointer %{pointer}");
    Ok(())
}

/// The instruction gives the variable pointer `id`, which points into `root`.
fn pointee(at: &Cursor, id: Id, root: Option<Id>) -> Result {
    let chooses = matches!(at.op(), Op::Select | Op::Phi);
    // An untyped choice of a whole variable points to that variable's type.
    let whole =
        root.filter(|root| chooses && at.result().op != Op::TypePointer && at.instruction.words_from(3).contains(root));
    let pointee = whole.map(|root| at.pointee(root)).filter(|ty| ty.is_array()).unwrap_or(at.element(at.result()));
    let is_of_blocks = pointee.is_array() && at.decorations.is_block(pointee.element);
    ensure!(at, !is_of_blocks, "the variable pointer %{id} cannot point to an array of blocks");
    ensure!(
        at,
        !pointee.contents.contains(Contents::MATRIX),
        "the variable pointer %{id} cannot point to a matrix, or to what contains one"
    );
    ensure!(
        at,
        !chooses || root != Some(SEVERAL) || at.has(Capability::VariablePointers),
        "without the VariablePointers capability, %{id} must point into one buffer"
    );
    Ok(())
}

/// Where each pointer may come from, across calls and through the variables that hold pointers.
struct Sources {
    /// From source to derived pointer.
    edges: Vec<(Id, Id)>,
}

/// Stands for what the variable or function `id` holds or returns, as opposed to `id` itself.
fn contents(id: Id) -> Id {
    !id
}

impl Sources {
    fn new(context: &Context) -> Self {
        let mut sources = Sources { edges: Vec::new() };
        for function in &context.functions {
            context.each_record(function.records.clone()).for_each(|at| sources.add(&at, function.id));
        }
        sources.edges.sort_unstable();
        sources
    }

    fn add(&mut self, at: &Cursor, function: Id) {
        let (edges, result, from) = (&mut self.edges, at.word(2), |index| at.word(index));
        match at.op() {
            Op::Store if at.operand(2).is_logical_pointer() => edges.push((from(2), contents(at.base_of(from(1))))),
            Op::ReturnValue if at.operand(1).is_logical_pointer() => edges.push((from(1), contents(function))),
            Op::FunctionCall => {
                let callee = at.function_index(from(3)).map(|index| at.functions[index as usize].records.clone());
                let parameters =
                    at.each_record(callee.unwrap_or_default()).filter(|it| it.op() == Op::FunctionParameter);
                let pointers = at
                    .instruction
                    .words_from(4)
                    .iter()
                    .zip(parameters)
                    .filter(|(_, parameter)| parameter.result().is_logical_pointer());
                edges.extend(pointers.map(|(&argument, parameter)| (argument, parameter.word(2))));
                edges.extend(at.result().is_logical_pointer().then_some((contents(from(3)), result)));
            }
            op if !op.has_result_type() || !at.result().is_logical_pointer() => {}
            Op::Select => edges.extend([(from(4), result), (from(5), result)]),
            Op::Phi => edges.extend((3..at.len()).step_by(2).map(|index| (from(index), result))),
            Op::Load => edges.push((contents(at.base_of(from(3))), result)),
            Op::Variable if at.len() > 4 => edges.push((from(4), contents(result))),
            Op::CopyObject => edges.push((from(3), result)),
            op => edges.extend(Chain::of(op).map(|chain| (from(chain.base()), result))),
        }
    }

    fn derived(&self, id: Id) -> impl Iterator<Item = Id> {
        self.edges[self.edges.partition_point(|&(source, _)| source < id)..]
            .iter()
            .take_while(move |&&(source, _)| source == id)
            .map(|&(_, derived)| derived)
    }

    /// The pointers that are among `seeds` or derived from them, each with such a seed.
    fn closure(&self, seeds: Vec<Id>) -> FxHashMap<Id, Id> {
        let (mut reached, mut pending) =
            (FxHashMap::default(), Vec::from_iter(seeds.into_iter().map(|seed| (seed, seed))));
        while let Some((id, seed)) = pending.pop() {
            if reached.insert(id, seed).is_none() {
                pending.extend(self.derived(id).map(|next| (next, seed)));
            }
        }
        reached
    }

    /// The variable that each pointer points into.
    fn roots(&self, context: &Context) -> FxHashMap<Id, Id> {
        let (mut roots, mut pending) =
            (FxHashMap::default(), Vec::from_iter(context.globals.iter().map(|&id| (id, id))));
        while let Some((id, root)) = pending.pop() {
            let merged = if roots.get(&id).is_none_or(|&known| known == root) { root } else { SEVERAL };
            if roots.insert(id, merged) != Some(merged) {
                pending.extend(self.derived(id).map(|next| (next, merged)));
            }
        }
        roots
    }
}

/// Whether an access chain indexes a matrix.
fn enters_matrix(at: &Cursor) -> bool {
    let Some(chain) = Chain::of(at.op()) else { return false };
    let mut ty = if chain.is_untyped { at.ty(at.word(3)) } else { at.pointee(at.word(3)) };
    at.instruction.words_from(chain.indexes()).iter().any(|&index| {
        let is_matrix = ty.op == Op::TypeMatrix;
        let member = at.constant(index).filter(|_| ty.op == Op::TypeStruct);
        ty = member.map_or(at.element(ty), |member| at.member(ty, member as u32));
        is_matrix
    })
}
