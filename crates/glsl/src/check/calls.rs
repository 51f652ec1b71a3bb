//! Calls, and the choice among overloads.
//!
//! An overload that needs no conversion is taken at once. Only if there is none are all that fit ranked, by the cost of
//! converting each argument (GLSL 4.60, 6.1).

use std::hash::{Hash, Hasher};

use shadewright_source::{List, Name, Span};
use smallvec::SmallVec;

use super::Checker;
use super::overloads::TypeList;
use super::scope::Symbol;
use crate::analysis::Target;
use crate::dialect::Status;
use crate::messages;
use crate::program::{FunctionId, NodeId, NodeKind};
use crate::qualifiers::{Flags, Storage};
use crate::syntax::{ExprId, ExprKind, Identifier};
use crate::tables::{Feature, OverloadId, Pattern};
use crate::types::{Contents, Family, ImageClass, Type, Types};

pub type Arguments = SmallVec<[NodeId; 8]>;

/// A function of the shader, or a built-in one and the type of its result in this call.
#[derive(Clone, Copy)]
enum Callee {
    Function(FunctionId),
    BuiltIn(OverloadId, Type),
}

/// An overload that a call's arguments fit, with the cost of converting each.
#[derive(Clone)]
struct Candidate {
    callee: Callee,
    parameters: TypeList,
    costs: SmallVec<[u8; 8]>,
    status: Status,
}

/// A hash of a function's name and of what no implicit conversion changes in its parameters' types.
/// A call can only fit the functions whose likeness is that of its arguments.
pub fn likeness(types: &Types, name: Name, parameters: impl Iterator<Item = Type>) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    name.hash(&mut hasher);
    for ty in parameters {
        match ty {
            Type::Numeric(shape) => (shape.rows, shape.columns).hash(&mut hasher),
            Type::Generic(_) => types.family(ty).hash(&mut hasher),
            other => other.hash(&mut hasher),
        }
    }
    hasher.finish()
}

impl Checker<'_, '_> {
    pub(super) fn call(&mut self, callee: ExprId, arguments: List<ExprId>, span: Span) -> NodeId {
        let (arguments, callee_span) = (&self.tree.expr_lists[arguments], self.tree.exprs[callee].span);
        match (self.tree.exprs[callee].kind, arguments) {
            (ExprKind::Name(name), _) if !matches!(self.scopes.get(name), Some(Symbol::Type(_))) => {
                let arguments = arguments.iter().map(|&argument| self.expression(argument)).collect();
                let name = Identifier { name, span: callee_span };
                let node = self.call_named(name, arguments, span);
                if self.session.is_analysing {
                    self.mention_callee(name, node);
                }
                return node;
            }
            (ExprKind::Field(base, method), []) if method.name == crate::names::LENGTH => {
                return self.length_method(base, span);
            }
            (ExprKind::Field(base, method), []) if method.name == crate::names::LENGTH64 => {
                return self.wide_length_method(base, span);
            }
            (ExprKind::NonUniform, &[operand]) => {
                let operand = self.value(operand);
                let node = self.node(NodeKind::NonUniform(operand), self.ty(operand), span);
                self.program.nodes[node].precision = self.program.nodes[operand].precision;
                return node;
            }
            _ => {}
        }
        let ty = self.as_type(callee).unwrap_or_else(|| {
            self.report(messages::not_callable(callee_span));
            Type::Error
        });
        self.constructor(ty, arguments, span)
    }

    /// A call that fails is taken for one of the latest overload.
    #[cold]
    fn mention_callee(&mut self, name: Identifier, call: NodeId) {
        let declared = match self.program.nodes[call].kind {
            NodeKind::Call(id, _) => Some(id),
            NodeKind::Error => self.overloads(name).next(),
            _ => None,
        };
        let built_in = self.is_built_in_function(name.name).then_some(Target::BuiltIn(name.name, call));
        declared.map(Target::Function).or(built_in).into_iter().for_each(|it| self.session.mention(name.span, it));
    }

    /// Where to report a fault of a whole call. One that spans lines is blamed at its `)`, as other compilers do.
    pub(super) fn blame_call(&self, call: Span) -> Span {
        if self.session.sources.text(call).contains('\n') { Span::new(call.end - 1, call.end) } else { call }
    }

    /// A function's name, as the argument of a built-in function.
    pub(super) fn function_name(&mut self, name: Identifier) -> NodeId {
        let Some(id) = self.overloads(name).next() else { return NodeId::ERROR };
        self.forbid(self.overloads(name).count() > 1, name.span, messages::overloaded_function_argument);
        self.note_call(id);
        self.node(NodeKind::Function(id), Type::Function, name.span)
    }

    pub(super) fn overloads(&self, name: Identifier) -> impl Iterator<Item = FunctionId> {
        let functions = &self.program.functions;
        std::iter::successors(self.program.overloads.get(name.name).copied().flatten(), |&id| functions[id].earlier)
    }

    fn call_named(&mut self, name: Identifier, arguments: Arguments, span: Span) -> NodeId {
        match self.scopes.get(name.name) {
            Some(Symbol::Variable(_) | Symbol::Member(..))
                if self.dialect.version != 110 || !self.scopes.is_global() && self.overloads(name).next().is_none() =>
            {
                self.report(messages::variable_called(name.span, self.text(name.name)));
                return NodeId::ERROR;
            }
            _ if arguments.iter().any(|&argument| self.ty(argument) == Type::Error) => return NodeId::ERROR,
            _ => {}
        }
        let exact = self.candidates(name, &arguments, true).pop();
        let Some(chosen) = exact.or_else(|| self.best_candidate(name, &arguments, span)) else { return NodeId::ERROR };
        match chosen.callee {
            Callee::Function(id) => self.call_function(id, arguments, span),
            Callee::BuiltIn(overload, result) => {
                self.require_built_in(
                    overload.row().gate,
                    name.name,
                    if chosen.status == Status::Open { span } else { self.blame_call(span) },
                );
                self.call_built_in(overload, arguments, &chosen.parameters, result, span)
            }
        }
    }

    /// The overloads that the arguments convert to; or, if `is_exact`, the first available one that needs no conversion.
    fn candidates(&mut self, name: Identifier, arguments: &[NodeId], is_exact: bool) -> SmallVec<[Candidate; 1]> {
        let mut found = SmallVec::new();
        let (mut parameters, mut costs) = (TypeList::new(), SmallVec::new());
        let mut next = self.overloads(name).next();
        let is_indexed =
            next.is_some_and(|id| self.program.functions[id].earlier.is_some()) && !self.linkage.has_irregular_function;
        if is_indexed {
            let likeness = likeness(self.types(), name.name, arguments.iter().map(|&it| self.ty(it)));
            next = self.linkage.alike_functions.get(&likeness).copied();
        }
        while let Some(id) = next {
            let function = &self.program.functions[id];
            next = if is_indexed { function.earlier_alike } else { function.earlier };
            if function.name == name.name
                && self.match_function(id, arguments, &mut costs).is_some()
                && (!is_exact || costs.iter().all(|&cost| cost == 0))
            {
                found.push(Candidate {
                    callee: Callee::Function(id),
                    parameters: TypeList::new(),
                    costs: costs.clone(),
                    status: Status::Open,
                });
                if is_exact {
                    return found;
                }
            }
        }
        // Before GLSL 1.30, a shader's own function hides every built-in of its name.
        let is_hidden = self.scopes.get(name.name).is_some() && !self.dialect.at_least(130, 100);
        for overload in
            self.session.word(name.name).filter(|_| !is_hidden).into_iter().flat_map(|word| word.overloads())
        {
            let row = overload.row();
            let Some(binding) = self.bind(row, arguments) else { continue };
            for binding in Self::choices(row, binding, is_exact) {
                if self.instantiate(row, binding, arguments, &mut parameters, &mut costs).is_none() {
                    continue;
                }
                let status = self.dialect.status(row.gate);
                if (!is_exact || status.is_open() && costs.iter().all(|&cost| cost == 0))
                    && let Some(result) = self.resolve(row.result, binding, Type::Void, arguments)
                {
                    found.push(Candidate {
                        callee: Callee::BuiltIn(overload, result),
                        parameters: parameters.clone(),
                        costs: costs.clone(),
                        status,
                    });
                    if is_exact {
                        return found;
                    }
                }
            }
        }
        found
    }

    fn match_function(&mut self, id: FunctionId, arguments: &[NodeId], costs: &mut SmallVec<[u8; 8]>) -> Option<()> {
        let function = &self.program.functions[id];
        let count = function.parameters.len();
        (function.file == self.file && (count - function.defaults.len()..=count).contains(&arguments.len()))
            .then_some(())?;
        costs.clear();
        for (index, &argument) in arguments.iter().enumerate() {
            let parameter = &self.program.variables[self.program.functions[id].parameters[index]];
            let (wanted, given) = (parameter.ty, self.ty(argument));
            costs.push(match parameter.qualifiers.storage {
                Storage::Result => self.conversion_cost(wanted, given)?,
                Storage::InOut => self.conversion_cost(wanted, given).and(self.conversion_cost(given, wanted))?,
                _ => self.conversion_cost(given, wanted)?,
            });
        }
        Some(())
    }

    /// The overload whose conversions are no worse than any other's.
    fn best_candidate(&mut self, name: Identifier, arguments: &[NodeId], span: Span) -> Option<Candidate> {
        let mut candidates = self.candidates(name, arguments, false);
        let Some(status) = candidates.iter().map(|candidate| candidate.status).min() else {
            self.no_overload(name, arguments, span);
            return None;
        };
        candidates.retain(|candidate| candidate.status == status || candidate.status.is_open());
        let is_ranked = self.dialect.has(Feature::RankedOverloads) || self.dialect.has(Feature::SizedConversions);
        let is_built_in = |candidate: &Candidate| matches!(candidate.callee, Callee::BuiltIn(..));
        let beats = |a: &Candidate, b: &Candidate| {
            let is_no_worse = a.costs.iter().zip(&b.costs).all(|(a, b)| a <= b);
            std::ptr::eq(a, b) || is_no_worse && (is_built_in(b) || is_ranked && a.costs != b.costs)
        };
        // glslang does not rank a long vector's built-in functions, where the arguments disagree on what `T` is.
        let converts_to_row = |candidate: &Candidate| {
            let Callee::BuiltIn(overload, _) = candidate.callee else { return false };
            let is_generic = |index| matches!(overload.row().parameter(index).pattern, Pattern::Numeric(..));
            candidate.costs.iter().enumerate().any(|(index, &cost)| cost != 0 && is_generic(index))
        };
        let is_unranked = self.session.options.beyond_vulkan
            && arguments.iter().any(|&it| self.types().family(self.ty(it)) == Some(Family::Vector))
            && candidates.len() > 1
            && candidates.iter().all(converts_to_row);
        let best = candidates.iter().find(|a| !is_unranked && candidates.iter().all(|b| beats(a, b)));
        self.forbid(best.is_none(), self.blame_call(span), messages::ambiguous_call);
        best.cloned()
    }

    #[cold]
    fn no_overload(&mut self, name: Identifier, arguments: &[NodeId], span: Span) {
        const MOST_SHOWN: usize = 4;
        let blame = self.blame_call(span);
        if self.overloads(name).next().is_none()
            && self.session.word(name.name).is_none_or(|word| word.overloads().next().is_none())
        {
            return self
                .undeclared(Identifier { span: if blame == span { name.span } else { blame }, ..name }, "function");
        }
        let given: Vec<_> = arguments.iter().take(32).map(|&argument| self.type_name(self.ty(argument))).collect();
        let mut error = messages::no_overload(blame, self.text(name.name), &given.join(", "));
        if !self.session.options.beyond_vulkan && !self.session.is_analysing {
            self.add_near_misses(&mut error, name, arguments);
        }
        let declared = self.overloads(name).take(MOST_SHOWN).map(|id| self.program.functions[id].span);
        self.report(declared.fold(error, |error, span| error.secondary(span, "one is declared here")));
    }

    fn note_call(&mut self, id: FunctionId) {
        let calls = match self.function.id {
            Some(caller) => &mut self.program.functions[caller].calls,
            None => &mut self.program.initializer_calls,
        };
        if calls.last() != Some(&id) {
            calls.push(id);
        }
    }

    fn call_function(&mut self, id: FunctionId, mut arguments: Arguments, span: Span) -> NodeId {
        for index in 0..arguments.len() {
            let parameter = &self.program.variables[self.program.functions[id].parameters[index]];
            let (ty, storage, flags, argument) =
                (parameter.ty, parameter.qualifiers.storage, parameter.qualifiers.flags, arguments[index]);
            let (at, precision) = (self.program.nodes[argument].span, parameter.qualifiers.precision);
            if matches!(storage, Storage::Result | Storage::InOut) || flags.contains(Flags::BY_REFERENCE) {
                self.pass_by_address(argument, storage != Storage::Local, at);
            }
            if storage != Storage::Result {
                self.unchecked_read(argument);
            }
            if storage == Storage::Local {
                arguments[index] = self.convert(argument, ty);
                self.consume_at(arguments[index], precision);
            }
            self.forbid(
                flags.contains(Flags::LITERAL) && !self.program.nodes[argument].is_constant(),
                at,
                messages::literal_argument_not_constant,
            );
            if self.types().contains(ty, Contents::OPAQUE | Contents::REFERENCE) {
                self.check_handle_argument(argument, self.program.functions[id].parameters[index], span);
            }
        }
        let function = &self.program.functions[id];
        arguments.extend_from_slice(
            &function.defaults[function.defaults.len() + arguments.len() - function.parameters.len()..],
        );
        let (result, precision, list) =
            (function.result, function.qualifiers.precision, self.program.node_lists.add(arguments));
        self.note_call(id);
        let node = self.node(NodeKind::Call(id, list), result, span);
        self.program.nodes[node].precision = precision;
        node
    }

    /// Notes that a call takes an argument's address.
    pub(super) fn pass_by_address(&mut self, argument: NodeId, is_written: bool, span: Span) {
        if is_written {
            self.write(argument, span);
        } else if let Some(variable) = self.program.root_variable(argument) {
            self.program.variables[variable].usage |= crate::program::Usage::WRITTEN;
        }
    }

    fn check_handle_argument(&mut self, argument: NodeId, parameter: crate::program::VariableId, call: Span) {
        let (span, parameter) = (self.blame_call(call), &self.program.variables[parameter]);
        let is_image = matches!(self.types().innermost(parameter.ty), Type::Image(image) if image.class == ImageClass::Image)
            || self.types().as_generic(parameter.ty).is_some();
        let dropped = self.access_flags(argument)
            & (Flags::MEMORY - Flags::RESTRICT - Flags::NON_PRIVATE)
            & !parameter.qualifiers.flags;
        let formats = [self.program.root_variable(argument).map(|id| &self.program.variables[id]), Some(parameter)]
            .map(|it| it?.qualifiers.layout.get(crate::qualifiers::Key::Format));
        if is_image && !dropped.is_empty() {
            self.report(messages::memory_qualifier_dropped(span, dropped.name()));
        }
        self.forbid(matches!(formats, [Some(a), Some(b)] if a != b), span, messages::image_formats_differ);
        self.forbid(self.is_sampler_constructor(argument), span, messages::misplaced_sampler_constructor);
    }
}
