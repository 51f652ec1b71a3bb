//! Function declarations (section 11).

use super::attribute::Attributes;
use super::*;
use crate::syntax::{DeclarationKind, LocalId};
use crate::words::AttributeName::{self, *};

const FUNCTION_ATTRIBUTES: [AttributeName; 7] =
    [Vertex, Fragment, Compute, WorkgroupSize, SubgroupSize, MustUse, Diagnostic];

/// The state of checking one function's body.
pub(super) struct Body {
    pub result: Type,
    pub effects: Effects,
    pub callees: Vec<FunctionId>,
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
            && syntax.parameters.ids().all(|parameter| self.local_type(parameter) != Type::ERROR);
        let entry_point = entry_point.filter(|entry| header_is_sound && self.interface(entry, &syntax, result).is_ok());

        let Body { effects, callees, .. } = self.function_body(&syntax, result);
        let must_use = must_use.is_some();
        let id = self.functions.push(Function { global, syntax, result, must_use, stage, effects, callees });
        if let Some(entry_point) = entry_point {
            let _ = self.static_accesses(&entry_point);
            self.entry_points.push(entry_point);
        }
        Ok(id)
    }

    fn function_body(&mut self, function: &syntax::Function, result: Type) -> Body {
        self.body = Some(Body { result, effects: Effects::default(), callees: Vec::new(), jumps: Default::default() });
        if self.block(function.body).contains(Behavior::NEXT) && !matches!(result, Type::VOID | Type::ERROR) {
            let (end, name) = (self.tree[function.body].span.end, &self.tree[function.ident.name]);
            self.report(errors::missing_return(Span::new(end - 1, end), name, &self.show(result)));
        }
        let mut body = self.body.take().expect("set above");
        body.callees.sort_unstable();
        body.callees.dedup();
        body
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
            true => (&[Builtin, Location, Color, Interpolate, Invariant], "a parameter or result"),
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
        let is_view = self.types.is_view(ty);
        let wanted = "constructible, a pointer, a texture or a sampler";
        let fits = is_view || self.types.is_constructible(ty);
        self.expect_type(fits, self.span(specifier), "a parameter", wanted, ty)?;
        self.locals[id].info = Info { root: if is_view { Root::Local(id) } else { Root::None }, ..Info::runtime(ty) };
        self.io_attributes(attributes, ty, in_entry_point)
    }

    fn result(&mut self, function: &syntax::Function, in_entry_point: bool) -> Checked<(Type, Io)> {
        let Some(specifier) = function.result else { return Ok((Type::VOID, Io::default())) };
        let ty = self.type_specifier(specifier)?;
        self.expect_constructible(self.span(specifier), "a return type", ty)?;
        Ok((ty, self.io_attributes(function.result_attributes, ty, in_entry_point)?))
    }
}
