//! Records what the function being checked does.

use super::*;
use crate::builtins::{Builtin, Lowering, Overload, Properties};

impl Checker<'_> {
    /// Records that the current function statically accesses a variable.
    pub(super) fn note_use(&mut self, id: VariableId, at: ExprId) -> Checked<()> {
        let span = self.span(at);
        let Variable { ty, space, access, .. } = self.variables[id];
        let is_mutable = match self.types.kind(ty) {
            Kind::Texture(texture) => texture.access != Access::Read,
            _ => space == Space::Storage && access != Access::Read,
        };
        let Some(body) = &mut self.body else {
            return Err(self.report(self.with_declaration(errors::variable_at_module_scope(span), at)));
        };
        body.effects.uses.insert(id);
        match space {
            Space::Workgroup => body.effects.exclude(&[Stage::Vertex, Stage::Fragment], span, Restricted::Variable(id)),
            _ if is_mutable => body.effects.exclude(&[Stage::Vertex], span, Restricted::Variable(id)),
            _ => {}
        }
        Ok(())
    }

    #[inline]
    pub(super) fn note_read(&mut self, root: Root) {
        match (root, &mut self.body) {
            (Root::Local(local), _) => self.locals[local].is_read = true,
            (Root::Variable(variable), Some(body)) => body.effects.reads.insert(variable),
            _ => {}
        }
    }

    #[inline]
    pub(super) fn note_write(&mut self, root: Root) {
        match (root, &mut self.body) {
            (Root::Local(local), _) => self.locals[local].writes += 1,
            (Root::Variable(variable), Some(body)) => body.effects.writes.insert(variable),
            _ => {}
        }
    }

    pub(super) fn note_call(&mut self, callee: FunctionId) {
        if let Some(body) = &mut self.body {
            body.callees.push(callee);
            body.effects.include(&self.module.functions[callee].effects);
        }
    }

    pub(super) fn note_builtin_call(&mut self, id: ExprId, overload: &Overload, arguments: &[ExprId]) -> Checked<()> {
        let (span, builtin) = (self.span(id), overload.builtin);
        for (property, extension) in
            [(Properties::SUBGROUP, Extension::Subgroups), (Properties::MATRIX, Extension::SubgroupMatrix)]
        {
            let is_missing = overload.is(property) && !self.is_enabled(extension);
            require!(self, !is_missing, errors::not_enabled(span, &format!("`{builtin}`"), extension));
        }
        if !matches!(overload.lowering, Lowering::Texture) {
            if overload.is(Properties::READS) {
                self.note_read(self.info(arguments[0]).root);
            }
            if overload.is(Properties::WRITES) {
                self.note_write(self.info(arguments[0]).root);
            }
        }
        self.has_resource_barriers |= matches!(builtin, Builtin::StorageBarrier | Builtin::TextureBarrier);
        self.has_divergent_expressions |=
            !arguments.is_empty() && overload.is(Properties::BARRIER | Properties::SUBGROUP | Properties::MATRIX);
        if let Some(body) = &mut self.body {
            let excluded: &[_] = match overload {
                _ if overload.is(Properties::FRAGMENT) => &[Stage::Vertex, Stage::Compute],
                _ if overload.is(Properties::COMPUTE) => &[Stage::Vertex, Stage::Fragment],
                _ if overload.is(Properties::NOT_VERTEX) => &[Stage::Vertex],
                _ => &[],
            };
            body.effects.exclude(excluded, span, Restricted::Call(builtin));
            body.effects.collective[Scope::Whole as usize] |= overload.is(Properties::DERIVATIVE | Properties::BARRIER);
            body.effects.collective[Scope::Subgroup as usize] |= overload.is(Properties::SUBGROUP | Properties::MATRIX);
        }
        Ok(())
    }
}
