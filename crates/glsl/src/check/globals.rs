//! Global variables and blocks, which the files of a stage share.

use shadewright_source::Name;

use super::Checker;
use crate::messages;
use crate::program::{Usage, Variable, VariableId};
use crate::qualifiers::Flags;
use crate::types::Length;

impl Checker<'_, '_> {
    /// Adds a global variable or block, or joins it to the one that an earlier file declared.
    pub(super) fn add_global(&mut self, variable: Variable, block_name: Option<Name>) -> VariableId {
        let name = block_name.unwrap_or(variable.name);
        let key = (block_name.map(|_| variable.qualifiers.storage), name);
        let span = variable.span;
        let id = match self.linkage.globals.get(&key) {
            Some(&(id, file)) if file != self.file => self.join(id, variable),
            earlier => {
                if earlier.is_some() && block_name.is_some() && !variable.usage.contains(Usage::PREDECLARED) {
                    self.report(messages::block_redefined(span, self.text(name)));
                }
                let id = self.program.variables.push(variable);
                self.program.globals.push(id);
                self.claim_resources(id);
                id
            }
        };
        self.linkage.globals.insert(key, (id, self.file));
        if super::is_arrayed(self.dialect.stage, &self.program.variables[id].qualifiers) || self.is_index_array(id) {
            self.arrayed.push(id);
            self.size_arrayed(id, span);
        }
        id
    }

    fn join(&mut self, id: VariableId, new: Variable) -> VariableId {
        let old = &self.program.variables[id];
        let (a, b) = (&old.qualifiers, &new.qualifiers);
        let values = |variable: &Variable| variable.initializer.map(|node| self.program.value(node));
        let is_predeclared = (old.usage | new.usage).contains(Usage::PREDECLARED);
        let differing = [
            (!crate::link::types_match(self.types(), old.ty, self.types(), new.ty), "types"),
            (a.storage != b.storage && !a.flags.contains(Flags::CONST) || a.flags != b.flags, "qualifiers"),
            (a.precision != b.precision, "precisions"),
            (a.layout.iter().any(|(key, value)| b.layout.get(key).is_some_and(|other| other != value)), "layouts"),
            (values(old).zip(values(&new)).is_some_and(|(a, b)| a != b || a.is_none()), "initializers"),
        ];
        if let Some((_, what)) = differing.iter().find(|&&(differs, _)| differs && !is_predeclared) {
            let error = messages::declarations_differ(self.dialect.stage, self.text(new.name), what);
            self.report(error.at(new.span).secondary(self.program.variables[id].span, "also declared here"));
            return self.program.variables.push(new);
        }
        let (old, types) = (&mut self.program.variables[id], &mut self.program.types);
        old.initializer = old.initializer.or(new.initializer);
        new.qualifiers.layout.iter().for_each(|(key, value)| old.qualifiers.layout.set(key, value));
        if let (Some((element, Length::Unsized)), Some((_, length))) = (types.as_array(old.ty), types.as_array(new.ty))
        {
            old.ty = types.array(element, length);
        }
        id
    }
}
