//! A non-semantic instruction may name any id, even one that this form does not keep or that a pass may move away.

use rustc_hash::FxHashSet;
use shadewright_spirv::{ExtInstSet, Id, Op};

use crate::Module;

impl Module {
    /// Puts an empty string in place of each such operand: a group, a label, a call without a value, or, for an
    /// instruction outside the functions, anything inside one.
    pub(crate) fn detach_non_semantic(&mut self) {
        // The validator holds the operands of debug information to their kinds.
        let is_open = |&&(id, set): &&(Id, _)| set != Some(ExtInstSet::ShaderDebugInfo) && self.is_non_semantic(id);
        let sets: Vec<Id> = self.imports.iter().filter(is_open).map(|import| import.0).collect();
        if sets.is_empty() {
            return;
        }
        let mut locals = FxHashSet::default();
        for function in &self.functions {
            let parameters = function.blocks.iter().flat_map(|block| &block.parameters).chain(&function.parameters);
            locals.extend(function.instructions().chain(parameters.copied()));
        }
        let outside = self.globals.iter().chain(&self.trailer).copied().chain(self.functions.iter().map(|it| it.id));
        let outside: FxHashSet<Id> =
            outside.chain(self.sources.iter().copied()).chain(self.imports.iter().map(|import| import.0)).collect();
        let mut empty = None;
        for id in 0..self.bound() as Id {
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
