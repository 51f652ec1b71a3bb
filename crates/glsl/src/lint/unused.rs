//! Variables that nothing reads, and functions that nothing calls.
//!
//! An included file is a library, so only the shader's own globals and functions count. A name may start with `_` to
//! show that it is unused on purpose.

use rustc_hash::FxHashSet;
use shadewright_source::{Name, Span, lints, words};

use super::{Effect, Linter};
use crate::program::{StatementKind, Usage, VariableId};
use crate::qualifiers::Storage;

impl Linter<'_> {
    pub(super) fn unused(&mut self) {
        let (session, program) = (self.session, self.program);
        let inactive = session.records.inactive.iter().flat_map(|&span| words(session.sources.text(span)));
        let inactive: FxHashSet<_> = inactive.map(|(_, word)| word).collect();
        let counts = |name: Name, span: Span| {
            let name = &session.names[name];
            !name.starts_with('_') && !inactive.contains(name) && session.sources.text(span) == name
        };
        let entry_point = session.options.source_entry_point.as_deref().unwrap_or("main");
        let has_entry_point = program.functions.values().iter().any(|it| &session.names[it.name] == entry_point);
        let is_own = |span: Span| has_entry_point && session.inputs.contains(&session.sources.file_at(span.start));

        let calls = program.functions.values().iter().flat_map(|function| &function.calls);
        let called: FxHashSet<_> = calls.chain(&program.initializer_calls).collect();
        // With `-DOP=add`, the command line picks one of the functions, and another build picks another.
        let defined: FxHashSet<_> = words(&session.options.preamble).map(|(_, word)| word).collect();
        let is_picked = program.functions.values().iter().any(|it| defined.contains(&session.names[it.name]));
        for (id, function) in program.functions.iter().filter(|(_, it)| it.body.is_some() && is_own(it.span)) {
            let name = &session.names[function.name];
            if name != entry_point && !is_picked && !called.contains(&id) && counts(function.name, function.span) {
                self.found.push(lints::unused_function(function.span, name));
            }
        }

        let needed = self.needed_variables();
        let is_private = |id: &VariableId| {
            let variable = &program.variables[*id];
            matches!(variable.qualifiers.storage, Storage::Global | Storage::Shared)
                && program.types.as_block(variable.ty).is_none()
                && is_own(variable.span)
        };
        for id in self.locals().into_iter().chain(program.globals.iter().copied().filter(is_private)) {
            let variable = &program.variables[id];
            let is_named = variable.usage.contains(Usage::USED);
            let is_only_written = variable.usage.contains(Usage::WRITTEN) && !needed.contains(&id);
            if (!is_named || is_only_written) && counts(variable.name, variable.span) {
                self.found.push(lints::unused_variable(variable.span, &session.names[variable.name], is_named));
            }
        }
    }

    /// The variables and constants that are declared in functions.
    fn locals(&self) -> Vec<VariableId> {
        let program = self.program;
        let declared = program.statements.values().iter().filter_map(|statement| match statement.kind {
            StatementKind::Declare(id, _) if program.variables[id].qualifiers.storage == Storage::Local => Some(id),
            _ => None,
        });
        // A constant has no statement.
        let globals: FxHashSet<_> = program.globals.iter().collect();
        let constants = program.variables.iter().filter(|(id, variable)| {
            variable.qualifiers.storage == Storage::Const
                && !variable.usage.contains(Usage::PREDECLARED)
                && !globals.contains(id)
        });
        declared.chain(constants.map(|(id, _)| id)).collect()
    }

    /// The variables that are read, or that a call needs somewhere to put a result in.
    fn needed_variables(&self) -> FxHashSet<VariableId> {
        let program = self.program;
        let in_functions =
            program.functions.values().iter().filter_map(|it| it.body).flat_map(|it| self.all_touches(it));
        let initializers = program.globals.iter().filter_map(|&id| program.variables[id].initializer);
        let touches = in_functions.chain(initializers.flat_map(|node| self.touches(node)));
        touches.filter(|touch| touch.effect != Effect::Assign).map(|touch| touch.variable).collect()
    }
}
