//! What logical addressing allows of pointers, and of variable pointers in particular (section 2.16.1).

use rustc_hash::FxHashMap;
use shadewright_spirv::{Capability, Class, Id, Op};

use crate::context::{Context, Marks, Record};
use crate::cursor::At;
use crate::fault::Result;
use crate::instructions::{is_untyped_chain, makes_variable_pointers};
use crate::types::Holds;

pub fn check(context: &Context) -> Result {
    if !context.is_logical() || context.options.relaxes_pointers() {
        return Ok(());
    }
    let mut variable = Vec::new();
    for index in context.marked(Marks::LOGICAL_POINTER | Marks::GIVES_POINTER) {
        if is_plain(context.records[index]) {
            continue;
        }
        let at = context.record(index);
        let op = at.op();
        if !takes_pointers(op) {
            for &id in context
                .ids_used_by(at.it)
                .iter()
                .filter(|&&id| context.type_of(id).is_logical_pointer() && context.op_of(id) != Op::Function)
            {
                let needs_capability = matches!(
                    op,
                    Op::ReturnValue
                        | Op::PtrAccessChain
                        | Op::PtrEqual
                        | Op::PtrNotEqual
                        | Op::PtrDiff
                        | Op::Select
                        | Op::Phi
                );
                ensure!(at, needs_capability, "the logical pointer %{id} cannot be an operand of this");
                ensure!(
                    at,
                    context.has_variable_pointers(context.type_of(id).storage),
                    "this use of %{id} needs a variable pointers capability for its storage class"
                );
            }
        }
        if op.has_result_type() && at.result().is_logical_pointer() && !makes_pointers(op) {
            let needs_capability = makes_variable_pointers(op) || op == Op::Function;
            ensure!(at, needs_capability, "this cannot give a logical pointer");
            ensure!(
                at,
                context.has_variable_pointers(at.result().storage),
                "this result needs a variable pointers capability for its storage class"
            );
            variable.extend((op != Op::Function).then(|| at.word(2)));
        }
    }
    if variable.is_empty() { Ok(()) } else { Sources::new(context).check(context, variable) }
}

/// Nearly every use of a pointer is one of these, which need no look.
fn is_plain(record: Record) -> bool {
    matches!(record.op, Op::Store | Op::AccessChain | Op::Variable)
        || matches!(record.op, Op::Load | Op::FunctionCall) && !record.marks.contains(Marks::GIVES_POINTER)
}

#[inline]
fn takes_pointers(op: Op) -> bool {
    matches!(
        op,
        Op::Load
            | Op::Store
            | Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::FunctionCall
            | Op::ImageTexelPointer
            | Op::CopyMemory
            | Op::CopyMemorySized
            | Op::CopyObject
            | Op::ArrayLength
            | Op::ExtInst
            | Op::Variable
            | Op::EntryPoint
            | Op::LifetimeStart
            | Op::LifetimeStop
            | Op::SpecConstantOp
    ) || op > Op::PtrDiff
        || matches!(op.class(), Class::Atomic | Class::Debug | Class::Annotation)
}

fn makes_pointers(op: Op) -> bool {
    matches!(
        op,
        Op::Variable
            | Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::FunctionParameter
            | Op::ImageTexelPointer
            | Op::CopyObject
            | Op::Undef
    ) || op > Op::PtrDiff && op != Op::UntypedPtrAccessChainKHR
}

/// Where each pointer may come from, across calls and through the variables that hold pointers.
#[derive(Default)]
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
        let mut edges = Vec::new();
        for function in &context.functions {
            for at in function.records.clone().map(|index| context.record(index)) {
                let (result, from) = (at.word(2), |index| at.word(index));
                match at.op() {
                    Op::Store if at.operand(2).is_logical_pointer() => {
                        edges.push((from(2), contents(crate::instructions::base_of(context, from(1)))))
                    }
                    Op::ReturnValue if at.operand(1).is_logical_pointer() => {
                        edges.push((from(1), contents(function.id)))
                    }
                    Op::FunctionCall => {
                        let callee = context
                            .function_index(from(3))
                            .map(|index| context.functions[index as usize].records.clone());
                        let parameters = callee
                            .unwrap_or_default()
                            .map(|index| context.record(index))
                            .filter(|it| it.op() == Op::FunctionParameter);
                        edges.extend(
                            at.it
                                .words_from(4)
                                .iter()
                                .zip(parameters)
                                .filter(|it| it.1.result().is_logical_pointer())
                                .map(|(&argument, it)| (argument, it.word(2))),
                        );
                        edges.extend(at.result().is_logical_pointer().then_some((contents(from(3)), result)));
                    }
                    op if !op.has_result_type() || !at.result().is_logical_pointer() => {}
                    Op::Select => edges.extend([(from(4), result), (from(5), result)]),
                    Op::Phi => edges.extend((3..at.len()).step_by(2).map(|index| (from(index), result))),
                    Op::Load => edges.push((contents(crate::instructions::base_of(context, from(3))), result)),
                    Op::Variable if at.len() > 4 => edges.push((from(4), contents(result))),
                    Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::CopyObject => {
                        edges.push((from(3), result))
                    }
                    op if is_untyped_chain(op) => edges.push((from(4), result)),
                    _ => {}
                }
            }
        }
        edges.sort_unstable();
        Sources { edges }
    }

    fn derived(&self, id: Id) -> impl Iterator<Item = Id> {
        self.edges[self.edges.partition_point(|edge| edge.0 < id)..]
            .iter()
            .take_while(move |edge| edge.0 == id)
            .map(|edge| edge.1)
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

    /// The variable that each pointer points into, or 0 if there may be several.
    fn roots(&self, context: &Context) -> FxHashMap<Id, Id> {
        let (mut roots, mut pending) =
            (FxHashMap::default(), Vec::from_iter(context.globals.iter().map(|&id| (id, id))));
        while let Some((id, root)) = pending.pop() {
            let merged = if roots.get(&id).is_none_or(|&known| known == root) { root } else { 0 };
            if roots.insert(id, merged) != Some(merged) {
                pending.extend(self.derived(id).map(|next| (next, merged)));
            }
        }
        roots
    }

    fn check(&self, context: &Context, seeds: Vec<Id>) -> Result {
        let variable = self.closure(seeds);
        let in_matrix = self
            .closure(self.edges.iter().map(|edge| edge.1).filter(|&id| enters_matrix(&context.at_def(id))).collect());
        let roots = self.roots(context);
        for at in (0..context.records.len()).map(|index| context.record(index)) {
            if let Op::ArrayLength | Op::UntypedArrayLengthKHR = at.op() {
                let pointer = at.word(if at.op() == Op::ArrayLength { 3 } else { 4 });
                ensure!(at, !variable.contains_key(&pointer), "%{pointer} cannot be a variable pointer");
            }
            if let Some((pointer, moved)) = match at.op() {
                Op::Load => Some((at.word(3), at.result())),
                Op::Store => Some((at.word(1), at.operand(2))),
                _ => None,
            } {
                ensure!(
                    at,
                    !moved.holds.contains(Holds::MATRIX) || !variable.contains_key(&pointer),
                    "a matrix cannot be moved through the variable pointer %{pointer}"
                );
            }
            let Some(id) = at.it.result().filter(|id| variable.contains_key(id)) else { continue };
            if let Some(&chain) = in_matrix.get(&id) {
                fail!(
                    context.at_def(chain),
                    "%{chain} points into a matrix, so it cannot become the variable pointer %{id}"
                );
            }
            let root =
                roots.get(&id).filter(|_| at.result().op != Op::TypePointer && matches!(at.op(), Op::Select | Op::Phi));
            let pointee = root
                .filter(|&&root| at.it.words_from(3).contains(&root))
                .map(|&root| context.pointee(root))
                .filter(|ty| ty.is_array())
                .unwrap_or(context.element(at.result()));
            ensure!(
                at,
                !pointee.is_array() || !context.decorations.is_block(pointee.element),
                "the variable pointer %{id} cannot point to an array of blocks"
            );
            ensure!(
                at,
                !pointee.holds.contains(Holds::MATRIX),
                "the variable pointer %{id} cannot point to a matrix, or to what contains one"
            );
            let chooses = matches!(at.op(), Op::Select | Op::Phi) && !context.has(Capability::VariablePointers);
            ensure!(
                at,
                !chooses || roots.get(&id) != Some(&0),
                "without the VariablePointers capability, %{id} must point into one buffer"
            );
        }
        Ok(())
    }
}

/// Whether an access chain indexes a matrix.
fn enters_matrix(at: &At) -> bool {
    let (mut ty, first) = match at.op() {
        Op::AccessChain | Op::InBoundsAccessChain => (at.pointee(at.word(3)), 4),
        Op::PtrAccessChain => (at.pointee(at.word(3)), 5),
        Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => (at.ty(at.word(3)), 5),
        Op::UntypedPtrAccessChainKHR => (at.ty(at.word(3)), 6),
        _ => return false,
    };
    at.it.words_from(first).iter().any(|&index| {
        let is_matrix = ty.op == Op::TypeMatrix;
        ty = at.ty(at
            .constant(index)
            .and_then(|member| at.members(ty).get(member as usize).copied())
            .unwrap_or(ty.element));
        is_matrix
    })
}
