//! A non-semantic instruction may name any id, even one that this form does not keep or that a pass may move away.

use rustc_hash::FxHashSet;
use shadewright_spirv::{ExtInstSet, Op, Quantifier, ShaderDebugInfo};

use crate::{Id, Import, Module, Type, TypeId};

impl Module {
    /// Puts an empty string in place of each such operand: a group, a label, a call without a value, or, for an
    /// instruction outside the functions, anything inside one.
    /// Only the module that was read last, whose ids are above `base`, is looked at.
    pub(crate) fn detach_non_semantic(&mut self, base: Id) {
        let imports = || self.imports.iter().rev().take_while(|import| import.id > base);
        let sets: Vec<_> = imports().filter(|import| self.is_non_semantic(import.id)).copied().collect();
        if sets.is_empty() {
            return;
        }
        let open: Vec<_> = (base.index() + 1..self.bound())
            .map(Id::from_index)
            .filter_map(|id| Some((id, self.first_open_operand(id, &sets)?)))
            .collect();
        if open.is_empty() {
            return;
        }
        let (mut locals, mut outside) = (FxHashSet::default(), FxHashSet::from_iter(imports().map(|import| import.id)));
        for function in self.functions.iter().rev().take_while(|function| function.id > base) {
            locals.extend(function.instructions().chain(function.all_parameters()));
            outside.insert(function.id);
        }
        for list in [&self.globals, &self.trailer, &self.sources] {
            outside.extend(list.iter().rev().take_while(|&&id| id > base));
        }
        let mut empty = None;
        for (id, first) in open {
            for index in first..self.operands(id).len() {
                let used = if self[id].is_id(index) { self.argument(id, index) } else { continue };
                let is_void_call = self[used].op == Op::FunctionCall && self.type_of(used) == Type::Void;
                if !(outside.contains(&used) || locals.contains(&id) && locals.contains(&used) && !is_void_call) {
                    let empty = *empty.get_or_insert_with(|| self.add(Op::String, TypeId::NONE, ""));
                    self.set_operand(id, index, empty);
                }
            }
        }
        self.sources.extend(empty);
    }

    /// Where the operands that may name anything start, if an instruction has any.
    fn first_open_operand(&self, id: Id, sets: &[Import]) -> Option<usize> {
        let (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, &[set, number, ..]) = (self[id].op, self.operands(id)) else {
            return None;
        };
        let set = sets.iter().find(|import| import.id == Id(set))?.set;
        // The validator holds the operands of debug information to their kinds, but allows more after them.
        let known = ShaderDebugInfo(number)
            .row()
            .filter(|_| set == Some(ExtInstSet::ShaderDebugInfo))
            .map_or(&[][..], |row| row.operands());
        let is_variadic = known.last().is_some_and(|last| last.quantifier == Quantifier::Any);
        Some(2 + known.len()).filter(|&first| first < self.operands(id).len() && !is_variadic)
    }
}
