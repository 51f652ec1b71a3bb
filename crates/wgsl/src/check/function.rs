//! Function declarations (section 11), and the record of what each function does.

use super::attribute::{Attributes, IO_ATTRIBUTES};
use super::*;
use crate::syntax::{DeclarationKind, LocalId};
use crate::words::AttributeName::{self, *};

const FUNCTION_ATTRIBUTES: [AttributeName; 7] =
    [Vertex, Fragment, Compute, WorkgroupSize, SubgroupSize, MustUse, Diagnostic];

/// The state of checking one function's body.
pub(super) struct Body {
    pub result: Type,
    pub effects: Effects,
    callees: Vec<FunctionId>,
    pub jumps: control::Jumps,
}

impl Checker<'_> {
    pub(super) fn function(&mut self, global: GlobalId, syntax: syntax::Function) -> Checked<FunctionId> {
        let errors_before = self.diagnostics.len();
        let attributes = self.attributes(self.tree[global].attributes, &FUNCTION_ATTRIBUTES, "a function")?;
        let stage = self.stage(attributes)?;
        self.within(limits::PARAMETERS, syntax.parameters.len(), syntax.ident.span)?;
        let mut parameters = Vec::new();
        for parameter in syntax.parameters.ids() {
            let io = self.parameter(parameter, stage.is_some());
            parameters.extend(io.ok().filter(|_| stage.is_some()));
        }
        let (result, result_io) = self.result(&syntax, stage.is_some()).unwrap_or((Type::ERROR, Io::default()));
        let must_use = attributes.get(MustUse);
        if let Some(attribute) = must_use.filter(|_| result == Type::VOID) {
            self.report(errors::attribute_needs(attribute.span, MustUse, "a return type"));
        }
        let workgroup_size = self.compute_attributes(attributes, stage, syntax.ident.span);
        let entry_point = stage.zip(workgroup_size.ok()).map(|(stage, workgroup_size)| EntryPoint {
            function: self.functions.next_id(),
            stage,
            parameters,
            result: result_io,
            workgroup_size,
        });
        let header_is_sound = !self.diagnostics[errors_before..].iter().any(|diagnostic| diagnostic.is_error())
            && result != Type::ERROR
            && syntax.parameters.ids().all(|parameter| self.locals[parameter.index()].info.ty != Type::ERROR);
        let entry_point = entry_point.filter(|entry| header_is_sound && self.interface(entry, &syntax, result).is_ok());

        self.body = Some(Body { result, effects: Effects::default(), callees: Vec::new(), jumps: Default::default() });
        if self.block(syntax.body).contains(Behavior::NEXT) && !matches!(result, Type::VOID | Type::ERROR) {
            let end = self.tree[syntax.body].span.end;
            self.report(errors::missing_return(
                Span::new(end - 1, end),
                &self.tree[syntax.ident.name],
                &self.show(result),
            ));
        }
        let Body { effects, mut callees, .. } = self.body.take().expect("set above");
        callees.sort_unstable();
        callees.dedup();
        let id = self.functions.push(Function {
            global,
            syntax,
            result,
            must_use: must_use.is_some(),
            stage,
            effects,
            callees,
        });
        if let Some(entry_point) = entry_point {
            let _ = self.static_accesses(&entry_point);
            self.entry_points.push(entry_point);
        }
        Ok(id)
    }

    fn stage(&mut self, attributes: Attributes) -> Checked<Option<Stage>> {
        let stages = [(Vertex, Stage::Vertex), (Fragment, Stage::Fragment), (Compute, Stage::Compute)];
        let mut given = stages.into_iter().filter_map(|(name, stage)| Some((attributes.get(name)?.span, stage)));
        match (given.next(), given.next()) {
            (Some((first, _)), Some((second, _))) => Err(self.report(errors::two_stages(second, first))),
            (first, _) => Ok(first.map(|(_, stage)| stage)),
        }
    }

    fn io_attributes(&mut self, list: List<syntax::Attribute>, ty: Type, in_entry_point: bool) -> Checked<Io> {
        let (allowed, place): (&[_], _) = match in_entry_point {
            true => (&IO_ATTRIBUTES[..5], "a parameter or result"),
            false => (&[], "a parameter or result of a function that is not an entry point"),
        };
        let attributes = self.attributes(list, allowed, place)?;
        self.io(attributes, ty)
    }

    fn parameter(&mut self, id: LocalId, in_entry_point: bool) -> Checked<Io> {
        let syntax::Declaration { kind: DeclarationKind::Parameter(attributes), ty: Some(specifier), .. } =
            self.tree[id].declaration
        else {
            unreachable!("the parser gives every parameter a type");
        };
        let ty = self.type_specifier(specifier)?;
        let is_view = self.types.holds(ty, Holds::POINTER | Holds::HANDLE);
        let wanted = "constructible, a pointer, a texture or a sampler";
        let fits = is_view || self.types.is_constructible(ty);
        require!(self, fits, errors::wrong_type(self.span(specifier), "a parameter", wanted, &self.show(ty)));
        self.locals[id.index()].info =
            Info { root: if is_view { Root::Local(id) } else { Root::None }, ..Info::runtime(ty) };
        self.io_attributes(attributes, ty, in_entry_point)
    }

    fn result(&mut self, function: &syntax::Function, in_entry_point: bool) -> Checked<(Type, Io)> {
        let Some(specifier) = function.result else { return Ok((Type::VOID, Io::default())) };
        let ty = self.type_specifier(specifier)?;
        let is_constructible = self.types.is_constructible(ty);
        require!(
            self,
            is_constructible,
            errors::not_constructible(self.span(specifier), "a return type", &self.show(ty))
        );
        Ok((ty, self.io_attributes(function.result_attributes, ty, in_entry_point)?))
    }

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
        let excluded = if space == Space::Workgroup { 2 } else { usize::from(is_mutable) };
        for stage in &mut body.effects.not_in[..excluded] {
            stage.get_or_insert((span, Restricted::Variable(id)));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn note_read(&mut self, root: Root) {
        match (root, &mut self.body) {
            (Root::Local(local), _) => self.locals[local.index()].is_read = true,
            (Root::Variable(variable), Some(body)) => body.effects.reads.insert(variable),
            _ => {}
        }
    }

    #[inline]
    pub(super) fn note_write(&mut self, root: Root) {
        match (root, &mut self.body) {
            (Root::Local(local), _) => self.locals[local.index()].writes += 1,
            (Root::Variable(variable), Some(body)) => body.effects.writes.insert(variable),
            _ => {}
        }
    }

    pub(super) fn note_call(&mut self, callee: FunctionId) {
        let Some(Body { effects, callees, .. }) = &mut self.body else { return };
        let theirs = &self.module.functions[callee].effects;
        callees.push(callee);
        effects.uses.include(&theirs.uses);
        effects.reads.include(&theirs.reads);
        effects.writes.include(&theirs.writes);
        effects.not_in = std::array::from_fn(|stage| effects.not_in[stage].or(theirs.not_in[stage]));
        effects.collective = std::array::from_fn(|scope| effects.collective[scope] || theirs.collective[scope]);
        effects.discards |= theirs.discards;
    }
}
