//! A non-semantic instruction may name any id, even one that this form does not keep or that a pass may move away.

use rustc_hash::FxHashSet;
use shadewright_spirv::{ExtInstSet, Id, Op};

use crate::Module;

impl Module {
    /// Puts an empty string in place of each such operand: a group, a label, a call without a value, or, for an
    /// instruction outside the functions, anything inside one.
    /// Only the module that was read last, whose ids are above `base`, is looked at.
    pub(crate) fn detach_non_semantic(&mut self, base: Id) {
        let imports = || self.imports.iter().rev().take_while(|import| import.0 > base);
        // The validator holds the operands of debug information to their kinds.
        let is_open = |&&(id, set): &&(Id, _)| set != Some(ExtInstSet::ShaderDebugInfo) && self.is_non_semantic(id);
        let sets: Vec<Id> = imports().filter(is_open).map(|import| import.0).collect();
        if sets.is_empty() {
            return;
        }
        let (mut locals, mut outside) = (FxHashSet::default(), FxHashSet::from_iter(imports().map(|import| import.0)));
        for function in self.functions.iter().rev().take_while(|function| function.id > base) {
            let parameters = function.blocks.iter().flat_map(|block| &block.parameters).chain(&function.parameters);
            locals.extend(function.instructions().chain(parameters.copied()));
            outside.insert(function.id);
        }
        for list in [&self.globals, &self.trailer, &self.sources] {
            outside.extend(list.iter().rev().take_while(|&&id| id > base));
        }
        let mut empty = None;
        for id in base + 1..self.bound() as Id {
            let is_extended = matches!(self[id].op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
            if !is_extended || !sets.contains(&self.operand(id, 0)) {
                continue;
            }
            for index in 2..self.operands(id).len() {
                let used = if self[id].is_id(index) { self.operand(id, index) } else { continue };
                let is_void_call = self[used].op == Op::FunctionCall && self[self[used].ty].op == Op::TypeVoid;
                if !(outside.contains(&used) || locals.contains(&id) && locals.contains(&used) && !is_void_call) {
                    let empty = *empty.get_or_insert_with(|| self.add(Op::String, 0, &[0]));
                    self.set_operand(id, index, empty);
                }
            }
        }
        self.sources.extend(empty);
    }
}
