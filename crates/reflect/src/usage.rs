//! Which parts of which variables each function statically uses.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::limits::spirv::TYPE_NESTING;
use shadewright_spirv::{Decoder, Id, Module, Op, OperandKind, ReadError};

use crate::{Access, Variable};

#[derive(Default)]
struct Function {
    accesses: Vec<Access>,
    callees: Vec<Id>,
}

pub struct Usage(FxHashMap<Id, Function>);

impl Usage {
    /// `constant` gives the value of an index, if it is fixed.
    pub fn new(
        module: &Module,
        variables: &[Variable],
        constant: impl Fn(Id) -> Option<u32>,
    ) -> Result<Self, ReadError> {
        let mut pointers: FxHashMap<Id, Access> =
            variables.iter().map(|it| (it.id, Access { variable: it.id, indexes: Vec::new() })).collect();
        let (mut decoder, mut functions, mut current) =
            (Decoder::new(module), FxHashMap::<Id, Function>::default(), None);
        for it in module.instructions() {
            if it.op() == Op::Function {
                current = Some(it.word(2));
            }
            let is_debug = it.op() == Op::ExtInst && decoder.is_non_semantic_set(it.word(3));
            let Some(function) = current.filter(|_| !is_debug).map(|id| functions.entry(id).or_default()) else {
                decoder.decode(it, |_| {})?;
                continue;
            };
            if let (Op::AccessChain | Op::InBoundsAccessChain, Some(base)) = (it.op(), pointers.get(&it.word(3))) {
                let indexes = base.indexes.iter().copied().chain(it.words_from(4).iter().map(|&id| constant(id)));
                pointers.insert(
                    it.word(2),
                    Access { variable: base.variable, indexes: indexes.take(TYPE_NESTING.most).collect() },
                );
                continue;
            }
            function.callees.extend((it.op() == Op::FunctionCall).then(|| it.word(3)));
            decoder.decode(it, |operand| {
                if let Some(access) =
                    pointers.get(&it.word(operand.start)).filter(|_| operand.kind == OperandKind::IdRef)
                {
                    let member = (it.op() == Op::ArrayLength).then(|| Some(it.word(4)));
                    function.accesses.push(Access {
                        variable: access.variable,
                        indexes: access.indexes.iter().copied().chain(member).collect(),
                    });
                }
            })?;
        }
        Ok(Usage(functions))
    }

    pub fn reached_from(&self, entry_point: Id) -> Vec<Access> {
        let (mut pending, mut visited) = (vec![entry_point], FxHashSet::from_iter([entry_point]));
        let (mut accesses, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(id) = pending.pop() {
            let Some(function) = self.0.get(&id) else { continue };
            accesses.extend(function.accesses.iter().filter(|&access| seen.insert(access)).cloned());
            pending.extend(function.callees.iter().filter(|&&callee| visited.insert(callee)));
        }
        accesses
    }
}
