//! Declaring variables.
//!
//! A `const` whose value is known takes no storage and no statement: its uses are the constant itself.

use shadewright_source::{List, Span};

use super::Checker;
use super::scope::Symbol;
use crate::messages;
use crate::options::Stage;
use crate::preprocess::Pragmas;
use crate::program::{StatementKind, Traits, Usage, Variable};
use crate::qualifiers::{Flags, Key, Precision, Qualifiers, Storage};
use crate::syntax::{Declarator, Identifier, SpecifierId};
use crate::tables::{Extension, Feature, Targets};
use crate::types::{Contents, Family, ImageClass, ImageShape, Length, Type};

impl Checker<'_, '_> {
    pub(super) fn variables(
        &mut self,
        mut qualifiers: Qualifiers,
        specifier: SpecifierId,
        declarators: List<Declarator>,
    ) {
        let (base, span) = (self.specifier(specifier), self.tree.specifiers[specifier].span);
        self.resolve_storage(&mut qualifiers, span);
        self.resolve_precision(&mut qualifiers, base, span);
        if declarators.is_empty() && base == Type::AtomicUint {
            self.default_counter_offset(&qualifiers, span);
        } else if declarators.is_empty() && !qualifiers.layout.is_empty() {
            self.check_targets(&qualifiers.layout, Targets::VARIABLE | Targets::BLOCK, span);
            self.session.report(messages::layout_without_variable(span));
        }
        for declarator in &self.tree.declarators[declarators] {
            let ty = self.with_dimensions(base, declarator.dimensions);
            self.variable(
                Variable::new(declarator.name.name, declarator.name.span, ty, qualifiers.clone()),
                declarator,
            );
        }
    }

    /// Turns the storage qualifier that was written into the one that is meant.
    pub(super) fn resolve_storage(&mut self, qualifiers: &mut Qualifiers, span: Span) {
        if !self.scopes.is_global() {
            if qualifiers.storage != Storage::Local {
                self.report(messages::global_storage_in_function(span, qualifiers.storage.name()));
            }
            return qualifiers.storage = Storage::Local;
        }
        self.require_if(qualifiers.storage.is_varying(), Feature::InOut, span);
        self.forbid_any(
            span,
            &[
                (qualifiers.storage == Storage::InOut, messages::inout_not_on_parameter),
                (
                    qualifiers.flags.contains(Flags::CONST) && qualifiers.storage != Storage::Local,
                    messages::two_storages,
                ),
                (qualifiers.flags.intersects(Flags::BY_REFERENCE | Flags::LITERAL), messages::only_for_parameters),
                (
                    qualifiers.flags.contains(Flags::NON_UNIFORM)
                        && !matches!(qualifiers.storage, Storage::Local | Storage::In),
                    messages::misplaced_non_uniform,
                ),
                (
                    self.session.options.forward_compatible
                        && matches!(qualifiers.storage, Storage::Attribute | Storage::Varying)
                        && self.dialect.version >= 130,
                    messages::deprecated_storage,
                ),
            ],
        );
        qualifiers.storage = match qualifiers.storage {
            Storage::Local => Storage::Global,
            Storage::Varying if self.dialect.stage == Stage::Vertex => Storage::Out,
            Storage::Attribute | Storage::Varying | Storage::InOut => Storage::In,
            other => other,
        };
        if qualifiers.storage == Storage::Out && self.program.pragmas.contains(Pragmas::INVARIANT_ALL) {
            qualifiers.flags |= Flags::INVARIANT;
        }
    }

    fn variable(&mut self, mut variable: Variable, declarator: &Declarator) {
        let (name, is_global) = (declarator.name, self.scopes.is_global());
        if is_global && self.redeclare_built_in(&mut variable, declarator) {
            return;
        }
        self.check_reserved(name);
        if self.forbid(variable.ty == Type::Void, name.span, messages::void_variable) {
            variable.ty = Type::Error;
        }
        let initializer = declarator.initializer.map(|initializer| self.initialize(&mut variable, initializer));
        let interpolation = variable.qualifiers.flags & (Flags::INTERPOLATION | Flags::AUXILIARY);
        let is_stray = !interpolation.is_empty() && variable.qualifiers.storage == Storage::Global;
        if self.tolerate(is_stray, name.span, messages::interpolation_ignored) {
            variable.qualifiers.flags -= interpolation;
        }
        self.check_variable_type(&variable, initializer.is_some());
        if is_global || !variable.qualifiers.layout.is_empty() {
            self.global_rules(&mut variable);
        }
        if variable.ty.is_array() && self.resize_earlier(&variable)
            || is_global && self.relax_uniform(&variable, initializer.is_some())
        {
            return;
        }
        let is_const = variable.qualifiers.flags.contains(Flags::CONST);
        let constant = initializer.filter(|&node| is_const && self.program.nodes[node].value.is_some());
        let is_specialized = variable.qualifiers.layout.has(Key::ConstantId)
            || constant.is_some_and(|node| self.program.nodes[node].traits.contains(Traits::SPECIALIZED));
        variable.initializer = if is_global { initializer } else { constant };
        variable.qualifiers.storage = if constant.is_some() { Storage::Const } else { variable.qualifiers.storage };
        variable.usage.set(Usage::SKIPPABLE, self.function.is_directly_in_switch);
        let id = if is_global { self.add_global(variable, None) } else { self.program.variables.push(variable) };
        if !is_global && is_specialized {
            self.program.globals.push(id);
        } else if !is_global && (constant.is_none() || self.session.options.debug_info > crate::DebugInfo::Lines) {
            self.push_statement(StatementKind::Declare(id, initializer), name.span);
        }
        self.declare(name, Symbol::Variable(id));
    }

    /// The rules that tie a variable's type to its qualifiers.
    fn check_variable_type(&mut self, variable: &Variable, is_initialized: bool) {
        let Variable { ty, span, qualifiers: Qualifiers { storage, flags, .. }, .. } = *variable;
        let (contents, element) = (self.types().contents(ty), self.types().innermost(ty));
        if !storage.is_resource() && !storage.is_varying() {
            self.require_arithmetic(ty, span);
        }
        let is_plain = matches!(storage, Storage::Local | Storage::Global);
        self.forbid(flags.contains(Flags::CONST) && !is_initialized, span, messages::const_without_initializer);
        if is_plain && matches!(ty, Type::Numeric(_)) && (flags - Flags::CONST).is_empty() {
            return;
        }
        let is_bindless = self.dialect.is_on(Extension::ARB_bindless_texture) && !contents.contains(Contents::COUNTER);
        let is_attachment = matches!(element, Type::Image(image) if image.shape == ImageShape::Attachment);
        let is_image = matches!(element, Type::Image(image) if image.class == ImageClass::Image)
            || self.types().family(element) == Some(Family::Tensor);
        let takes_memory =
            is_image || matches!(element, Type::Reference(_) | Type::Error) || storage == Storage::Buffer;
        let memory = flags & Flags::MEMORY;
        let is_stray = storage == Storage::Local && !takes_memory && !memory.is_empty();
        let memory = if self.tolerate(is_stray, span, messages::memory_qualifier_on_local) {
            Flags::empty()
        } else if storage == Storage::Shared {
            memory - Flags::ANY_COHERENT - Flags::NON_PRIVATE - Flags::VOLATILE
        } else if contents.contains(Contents::OPAQUE) {
            memory - Flags::NON_PRIVATE
        } else {
            memory
        };
        self.forbid_any(
            span,
            &[
                (is_attachment != (storage == Storage::TileImage), messages::tile_image_storage),
                (
                    contents.contains(Contents::OPAQUE)
                        && storage != Storage::Uniform
                        && !is_bindless
                        && !is_attachment,
                    messages::opaque_not_uniform,
                ),
                (contents.contains(Contents::RAY_STATE) && !is_plain, messages::ray_state_with_storage),
                (contents.contains(Contents::COOPERATIVE) && !is_plain, messages::cooperative_with_storage),
                (contents.contains(Contents::REFERENCE) && flags.contains(Flags::CONST), messages::const_reference),
                (storage == Storage::Buffer || storage.is_heap(), messages::storage_only_for_blocks),
                (!memory.is_empty() && !takes_memory, messages::misplaced_memory_qualifier),
                (
                    storage == Storage::Shared
                        && flags.contains(Flags::VOLATILE)
                        && !self.dialect.is_on(Extension::KHR_memory_scope_semantics),
                    messages::volatile_shared,
                ),
                (flags.intersects(Flags::PER_TASK), messages::task_memory_not_block),
                (flags.contains(Flags::INVARIANT) && !storage.is_varying(), messages::invariant_not_on_varying),
                (
                    flags.intersects(Flags::INTERPOLATION | Flags::AUXILIARY) && !storage.is_varying(),
                    messages::interpolation_not_on_varying,
                ),
            ],
        );
        if !is_initialized {
            self.check_sized(variable);
        }
    }

    /// Complains about array dimensions that must have a length and do not.
    pub(super) fn check_sized(&mut self, variable: &Variable) {
        let Some((element, length)) = self.types().as_array(variable.ty) else { return };
        let is_per_view = variable.qualifiers.flags.contains(Flags::PER_VIEW);
        let inner = std::iter::successors(self.types().as_array(element), |&(inner, _)| self.types().as_array(inner));
        let inner_is_unsized = inner.skip(is_per_view.into()).any(|(_, length)| length == Length::Unsized);
        let may_be_unsized = !self.dialect.is_es()
            || super::is_arrayed(self.dialect.stage, &variable.qualifiers)
            || self.dialect.has(Feature::IndexUnsized) && variable.qualifiers.storage.is_resource();
        self.forbid_any(
            variable.span,
            &[
                (inner_is_unsized, messages::inner_dimension_unsized),
                (length == Length::Unsized && !may_be_unsized, messages::array_needs_length),
            ],
        );
    }

    fn global_rules(&mut self, variable: &mut Variable) {
        if variable.qualifiers.storage.is_varying() {
            self.check_varying(variable);
        }
        self.check_targets(&variable.qualifiers.layout, Targets::VARIABLE, variable.span);
        self.check_object_layout(variable);
        let is_loose =
            variable.qualifiers.storage == Storage::Uniform && self.types().contains(variable.ty, Contents::DATA);
        self.require_if(is_loose, Feature::LooseUniform, variable.span);
    }

    /// GLSL lets an unsized array be declared again with a length. Returns whether that is what this is.
    fn resize_earlier(&mut self, variable: &Variable) -> bool {
        let Some(Symbol::Variable(id)) = self.scopes.get_here(variable.name) else { return false };
        let earlier = &self.program.variables[id];
        let (Some((element, length)), Some((new_element, new_length))) =
            (self.types().as_array(earlier.ty), self.types().as_array(variable.ty))
        else {
            return false;
        };
        let is_open = length == Length::Unsized || self.arrayed.contains(&id) && length == new_length;
        if !is_open || element != new_element || self.dialect.is_es() {
            return false;
        }
        let is_too_short = new_length != Length::Unsized && new_length.or_default() < earlier.implicit_length;
        self.forbid(is_too_short, variable.span, messages::resized_below_index);
        self.program.variables[id].ty = variable.ty;
        true
    }

    /// `invariant x;`, `precise x;`, or the forward declaration of a buffer reference.
    pub(super) fn requalify(&mut self, qualifiers: &Qualifiers, name: Identifier) {
        if qualifiers.layout.has(Key::BufferReference) {
            if qualifiers.layout.has(Key::ReferenceAlign) {
                self.session.report(messages::alignment_in_forward_declaration(name.span));
            }
            self.reference_type(name);
            return;
        }
        let (id, member) = match self.lookup(name) {
            Some(Symbol::Variable(id)) => (id, None),
            Some(Symbol::Member(id, index)) => (id, Some(index as usize)),
            Some(Symbol::Unknown | Symbol::Type(_)) => return,
            _ => return self.undeclared(name, "variable"),
        };
        let constant_id = qualifiers.layout.get(Key::ConstantId);
        let has_others = qualifiers.storage != Storage::Local
            || qualifiers.precision != Precision::None
            || qualifiers.layout.iter().any(|(key, _)| key != Key::ConstantId)
            || !(qualifiers.flags - Flags::INVARIANT - Flags::PRECISE).is_empty();
        let variable = &mut self.program.variables[id];
        let (storage, mut is_used) = (variable.qualifiers.storage, variable.usage.contains(Usage::USED));
        let mut flags = &mut variable.qualifiers.flags;
        if let (Some(index), Type::Struct(block)) = (member, variable.ty) {
            let member = &mut self.program.types.structs[block].members[index];
            (is_used, flags) = (member.is_used, &mut member.qualifiers.flags);
        }
        *flags |= qualifiers.flags;
        let is_global = self.scopes.is_global();
        self.forbid_any(
            name.span,
            &[
                (has_others, messages::bad_added_qualifier),
                (is_used && storage.is_varying(), messages::qualified_after_use),
                (!is_global && qualifiers.flags.contains(Flags::INVARIANT), messages::local_invariant),
                (constant_id.is_some() && storage != Storage::Const, messages::constant_id_not_on_constant),
            ],
        );
        self.check_invariant(qualifiers.flags, storage, name.span);
        if let Some(constant_id) = constant_id.filter(|_| storage == Storage::Const) {
            self.program.variables[id].qualifiers.layout.set(Key::ConstantId, constant_id);
            self.claim_resources(id);
        }
    }

    pub(super) fn check_invariant(&mut self, flags: Flags, storage: Storage, span: Span) {
        let may_be_input = !self.dialect.at_least(420, 300) && self.dialect.stage != Stage::Vertex;
        let is_allowed = storage == Storage::Out || storage == Storage::In && may_be_input;
        self.forbid(flags.contains(Flags::INVARIANT) && !is_allowed, span, messages::invariant_not_on_output);
    }
}
