//! Which parts of which variables each function statically uses.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::limits::spirv::TYPE_NESTING;
use shadewright_spirv::{Decoder, Id, IdMap, Instruction, Module, Op, OperandKind, ReadError};

use crate::{Access, Variable};

/// An index in `Usage::parts`.
type PartId = u32;

/// A variable, or what one more index selects of another part.
#[derive(Clone, Copy)]
struct Part {
    variable: Id,
    step: Option<(PartId, Option<u32>)>,
    depth: usize,
    /// The last function that used it.
    user: Option<Id>,
}

#[derive(Default)]
struct Function {
    parts: Vec<PartId>,
    callees: Vec<Id>,
}

#[derive(Default)]
pub struct Usage {
    parts: Vec<Part>,
    by_step: FxHashMap<(PartId, Option<u32>), PartId>,
    functions: FxHashMap<Id, Function>,
}

impl Usage {
    /// `constant` gives the value of an index, if it is fixed.
    pub fn new(
        module: &Module,
        variables: &[Variable],
        constant: impl Fn(Id) -> Option<u32>,
    ) -> Result<Self, ReadError> {
        let (mut usage, mut pointers) = (Usage::default(), IdMap::<Option<PartId>>::for_module(module));
        for (part, variable) in (0..).zip(variables) {
            usage.parts.push(Part { variable: variable.id, step: None, depth: 0, user: None });
            pointers.set(variable.id, Some(part));
        }
        let (mut decoder, mut current, mut used) = (Decoder::new(module), None, Vec::new());
        for it in module.instructions() {
            decoder.observe_lazily(it, module.words())?;
            match it.op() {
                Op::Function => current = Some(it.word(2)),
                Op::AccessChain | Op::InBoundsAccessChain if let Some(base) = pointers.get(it.word(3)) => {
                    let part = it.words_from(4).iter().fold(base, |part, &index| usage.step(part, constant(index)));
                    pointers.set(it.word(2), Some(part));
                    continue;
                }
                Op::ExtInst if decoder.is_non_semantic_set(it.word(3)) => continue,
                _ => {}
            }
            each_use(&decoder, it, |id| used.extend(pointers.get(id)))?;
            if let Some(function) = current.filter(|_| !used.is_empty() || it.op() == Op::FunctionCall) {
                usage.note(function, it, &used);
            }
            used.clear();
        }
        Ok(usage)
    }

    fn step(&mut self, whole: PartId, index: Option<u32>) -> PartId {
        let Part { variable, depth, .. } = self.parts[whole as usize];
        if depth == TYPE_NESTING.most {
            return whole;
        }
        *self.by_step.entry((whole, index)).or_insert_with(|| {
            self.parts.push(Part { variable, step: Some((whole, index)), depth: depth + 1, user: None });
            self.parts.len() as PartId - 1
        })
    }

    fn note(&mut self, function: Id, it: Instruction, used: &[PartId]) {
        if it.op() == Op::FunctionCall {
            self.functions.entry(function).or_default().callees.push(it.word(3));
        }
        for &part in used {
            let part = if it.op() == Op::ArrayLength { self.step(part, Some(it.word(4))) } else { part };
            if self.parts[part as usize].user.replace(function) != Some(function) {
                self.functions.entry(function).or_default().parts.push(part);
            }
        }
    }

    fn access(&self, part: PartId) -> Access {
        let step = |part: PartId| self.parts[part as usize].step;
        let mut indexes: Vec<_> = std::iter::successors(step(part), |&(whole, _)| step(whole)).map(|it| it.1).collect();
        indexes.reverse();
        Access { variable: self.parts[part as usize].variable, indexes }
    }

    pub fn reached_from(&self, entry_point: Id) -> Vec<Access> {
        let (mut pending, mut visited) = (vec![entry_point], FxHashSet::from_iter([entry_point]));
        let (mut accesses, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(id) = pending.pop() {
            let Some(function) = self.functions.get(&id) else { continue };
            accesses.extend(function.parts.iter().filter(|&&part| seen.insert(part)).map(|&part| self.access(part)));
            pending.extend(function.callees.iter().filter(|&&callee| visited.insert(callee)));
        }
        accesses
    }
}

#[inline]
fn each_use(decoder: &Decoder, it: Instruction, mut visit: impl FnMut(Id)) -> Result<(), ReadError> {
    if it.op().row().is_some_and(|row| row.takes_only_ids(it.words().len() - 1)) {
        it.operands().iter().copied().for_each(visit);
        return Ok(());
    }
    decoder.walk(it, |operand| {
        if operand.kind == OperandKind::IdRef {
            visit(it.word(operand.start));
        }
    })
}
