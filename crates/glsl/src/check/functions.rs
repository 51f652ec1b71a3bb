//! Declaring and defining functions.
//!
//! All declarations with one name and the same types of parameters are one function, in all the files of a stage.

use shadewright_source::List;
use shadewright_spirv::{ExecutionMode, FunctionControl};

use super::Checker;
use super::scope::Symbol;
use crate::analysis::Target;
use crate::messages;
use crate::program::{Function, FunctionId, NodeId, Variable, VariableId};
use crate::qualifiers::{Flags, Key, Precision, Qualifiers, Storage};
use crate::syntax::{Argument, Base, DeclId, DeclKind, Identifier, Signature, StmtId, StmtKind};
use crate::tables::{Extension, Feature};
use crate::types::{Contents, Type};

/// Where in a function the checker is.
#[derive(Default)]
pub struct Context {
    pub id: Option<FunctionId>,
    pub is_entry_point: bool,
    /// The number of open selections, loops and switches.
    pub depth: u32,
    pub loops: u32,
    pub switches: u32,
    pub is_directly_in_switch: bool,
    pub has_returned: bool,
    /// Whether a `return` with a value, or a statement that could not be read, has been seen.
    pub may_return_value: bool,
    pub interlock_calls: u8,
    /// Those of the open loops, if there are limits on loops or indices.
    pub loop_indices: Vec<VariableId>,
}

impl Checker<'_, '_> {
    pub(super) fn function(&mut self, mut qualifiers: Qualifiers, signature: Signature, body: Option<StmtId>) {
        let (name, result) = (signature.name, self.specifier(signature.result));
        let is_reference = matches!(self.types().innermost(result), Type::Reference(_));
        let meaningful =
            Flags::PRECISE | Flags::NON_UNIFORM | if is_reference { Flags::MEMORY } else { Flags::empty() };
        let ignored = Flags::INTERPOLATION | Flags::AUXILIARY;
        let is_qualified =
            qualifiers.storage != Storage::Local || !(qualifiers.flags - meaningful - ignored).is_empty();
        let is_lax = !qualifiers.layout.is_empty() || qualifiers.flags.intersects(ignored | Flags::MEMORY);
        self.tolerate(is_lax && !is_qualified, name.span, messages::result_qualifier_ignored);
        let is_opaque = self.types().contains(result, Contents::OPAQUE | Contents::RAY_STATE)
            && !self.dialect.is_on(Extension::ARB_bindless_texture);
        let is_in_structure = is_opaque && matches!(result, Type::Struct(_)) && !self.dialect.makes_spirv();
        self.tolerate(is_in_structure, name.span, messages::result_has_opaque_member);
        self.forbid_any(
            name.span,
            &[
                (is_qualified, messages::qualified_result),
                (self.types().contains(result, Contents::UNSIZED), messages::unsized_result),
                (is_opaque && !is_in_structure, messages::opaque_result),
            ],
        );
        let defines_structure = matches!(self.tree.specifiers[signature.result].base, Base::Struct(..));
        self.tolerate(defines_structure && self.dialect.is_es(), name.span, messages::structure_defined_in_result);
        self.require_if(self.types().contains(result, Contents::ARRAY), Feature::ArrayValues, name.span);
        self.require_if(!self.scopes.is_global(), Feature::LocalPrototype, name.span);
        self.resolve_precision(&mut qualifiers, result, name.span);
        self.expect_arithmetic(result, name.span);
        self.check_reserved(name);
        let (mut parameters, mut defaults) = (Vec::with_capacity(signature.parameters.len()), Vec::new());
        for &decl in &self.tree.decl_lists[signature.parameters] {
            parameters.extend(self.parameter(decl, signature.parameters.len() == 1, &mut defaults));
        }
        let control = self.function_attributes(signature.attributes);
        let ids = parameters.iter().map(|&(id, _)| id).collect();
        let new = Function {
            name: name.name,
            span: name.span,
            result,
            qualifiers,
            parameters: ids,
            defaults,
            body: None,
            control,
            calls: Vec::new(),
            earlier: None,
            earlier_alike: None,
            file: self.file,
        };
        let id = self.declare_function(new, body.is_some());
        self.session.mention(name.span, Target::Function(id));
        if let Some(body) = body {
            self.define(id, &parameters, body);
        }
    }

    /// A parameter, and its name if it has one.
    fn parameter(
        &mut self,
        id: DeclId,
        is_only: bool,
        defaults: &mut Vec<NodeId>,
    ) -> Option<(VariableId, Option<Identifier>)> {
        let decl = self.tree.decls[id];
        let DeclKind::Variables(specifier, declarators) = decl.kind else { return None };
        let (mut qualifiers, base, declarator) =
            (self.qualifiers(decl.qualifiers), self.specifier(specifier), self.tree.declarators[declarators].first());
        let (ty, span) =
            declarator.map_or((base, decl.span), |it| (self.with_dimensions(base, it.dimensions), it.name.span));
        if ty == Type::Void {
            self.forbid(
                !is_only || declarator.is_some() || !decl.qualifiers.is_empty(),
                span,
                messages::void_parameter,
            );
            return None;
        }
        let (written, contents) = (qualifiers.storage, self.types().contents(ty));
        qualifiers.storage = match written {
            Storage::Out => Storage::Result,
            Storage::InOut => Storage::InOut,
            _ => Storage::Local,
        };
        let is_output = qualifiers.storage != Storage::Local;
        self.forbid_any(
            span,
            &[
                (
                    !matches!(written, Storage::Local | Storage::In | Storage::Out | Storage::InOut | Storage::Spirv),
                    messages::bad_parameter_storage,
                ),
                (is_output && qualifiers.flags.contains(Flags::CONST), messages::const_output_parameter),
                (
                    qualifiers.flags.intersects(Flags::INTERPOLATION | Flags::AUXILIARY | Flags::INVARIANT),
                    messages::interpolated_parameter,
                ),
                (qualifiers.layout.iter().any(|(key, _)| key != Key::Format), messages::parameter_layout),
                (
                    is_output
                        && contents.contains(Contents::OPAQUE)
                        && !self.dialect.is_on(Extension::ARB_bindless_texture),
                    messages::opaque_output_parameter,
                ),
                (contents.contains(Contents::UNSIZED), messages::unsized_parameter),
            ],
        );
        self.resolve_precision(&mut qualifiers, ty, span);
        self.require_arithmetic(ty, span);
        match declarator.and_then(|it| it.initializer) {
            Some(default) => {
                self.forbid(!self.dialect.is_on(Extension::EXT_spirv_intrinsics), span, messages::default_argument);
                defaults.push(self.initializer(ty, default, span));
            }
            None => defaults.clear(),
        }
        let name = declarator.map(|it| it.name);
        name.into_iter().for_each(|name| self.check_reserved(name));
        let variable =
            Variable::new(name.map_or_else(|| self.session.intern(""), |name| name.name), span, ty, qualifiers);
        Some((self.program.variables.push(variable), name))
    }

    fn function_attributes(&mut self, attributes: List<Argument>) -> FunctionControl {
        let mut control = FunctionControl::NONE;
        for attribute in &self.tree.arguments[attributes] {
            match attribute.name.map_or("", |name| self.text(name)) {
                "inline" => control |= FunctionControl::Inline,
                "noinline" => control |= FunctionControl::DontInline,
                "subgroup_uniform_control_flow" => {
                    self.program.layout.set(Key::Mode, ExecutionMode::SubgroupUniformControlFlowKHR.0)
                }
                "maximally_reconverges" => self.program.layout.set(Key::Mode, ExecutionMode::MaximallyReconvergesKHR.0),
                _ => self.session.report(messages::not_a_function_attribute(attribute.span)),
            }
        }
        control
    }

    fn declare_function(&mut self, mut new: Function, is_definition: bool) -> FunctionId {
        let name = Identifier { name: new.name, span: new.span };
        let variables = &self.program.variables;
        let types = |function: &Function| {
            function.parameters.iter().map(|&id| variables[id].ty).collect::<smallvec::SmallVec<[Type; 8]>>()
        };
        let wanted = types(&new);
        let likeness = super::calls::likeness(self.types(), name.name, wanted.iter().copied());
        new.earlier_alike = self.linkage.alike_functions.get(&likeness).copied();
        let mut alike = std::iter::successors(new.earlier_alike, |&id| self.program.functions[id].earlier_alike);
        let same = alike
            .find(|&id| self.program.functions[id].name == name.name && types(&self.program.functions[id]) == wanted);
        self.linkage.has_irregular_function |= !new.defaults.is_empty() || wanted.contains(&Type::Error);
        self.forbid(
            self.dialect.is_es()
                && self.dialect.version >= 300
                && self.is_built_in_function(name.name)
                && new.qualifiers.intrinsics.is_empty(),
            name.span,
            messages::built_in_function_redefined,
        );
        self.declare(name, Symbol::Function);
        let earlier_control = same.map_or(FunctionControl::NONE, |id| self.program.functions[id].control);
        self.forbid(
            (new.control | earlier_control).contains(FunctionControl::Inline | FunctionControl::DontInline),
            name.span,
            messages::inline_and_noinline,
        );
        let Some(id) = same else {
            new.earlier = self.program.overloads.slot(name.name).replace(self.program.functions.next_id());
            self.linkage.alike_functions.insert(likeness, self.program.functions.next_id());
            return self.program.functions.push(new);
        };
        let old = &self.program.functions[id];
        let mode = |&id: &VariableId| {
            (self.program.variables[id].qualifiers.storage, self.program.variables[id].qualifiers.flags & Flags::CONST)
        };
        let precision = |&id: &VariableId| {
            if self.dialect.is_es() { self.program.variables[id].qualifiers.precision } else { Precision::None }
        };
        let (is_defined, is_here, first) = (old.body.is_some(), old.file == self.file, old.span);
        let fault = [
            (old.result != new.result, "with another result type"),
            (
                !old.parameters.iter().map(mode).eq(new.parameters.iter().map(mode))
                    || !old.parameters.iter().map(precision).eq(new.parameters.iter().map(precision)),
                "with other parameter qualifiers",
            ),
            (is_defined && is_definition, "with a body"),
            (!is_defined && !is_definition && self.dialect.version == 100, "once, which is all that ESSL 100 allows"),
        ];
        if let Some((_, how)) = fault.iter().find(|&&(differs, _)| differs) {
            let error = messages::function_declared_differently(name.span, self.text(name.name), how, first);
            self.report(if is_here { error } else { messages::of_stage(self.dialect.stage, error) });
        }
        let old = &mut self.program.functions[id];
        (old.file, old.control) = (self.file, old.control | new.control);
        if is_definition {
            (old.span, old.parameters) = (new.span, new.parameters);
        }
        id
    }

    fn define(&mut self, id: FunctionId, parameters: &[(VariableId, Option<Identifier>)], body: StmtId) {
        let Function { name, span, result, .. } = self.program.functions[id];
        let is_entry_point = self.text(name) == self.session.options.source_entry_point.as_deref().unwrap_or("main");
        self.forbid(
            is_entry_point && (result != Type::Void || !parameters.is_empty()),
            span,
            messages::bad_entry_point,
        );
        self.function = Context { id: Some(id), is_entry_point, ..Context::default() };
        let mark = self.scopes.enter();
        for &(variable, name) in parameters {
            name.map(|name| self.declare(name, Symbol::Variable(variable)));
        }
        let body = match self.tree.stmts[body].kind {
            // The parameters and the body share one scope, except in ESSL 100.
            StmtKind::Block(statements) if self.dialect.version != 100 => {
                self.unscoped_block(statements, self.tree.stmts[body].span)
            }
            _ => self.scoped(body),
        };
        self.scopes.leave(mark);
        self.program.functions[id].body = Some(body);
        if !matches!(result, Type::Void | Type::Error) && !self.function.may_return_value {
            self.report(messages::missing_return(span, self.text(name)));
        }
        self.function = Context::default();
    }
}
