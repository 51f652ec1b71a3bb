//! User-defined functions.
//!
//! SPIR-V can pass neither a pointer into a buffer nor one to part of a variable. So a function is emitted once for
//! each [`Route`] that its pointer, texture and sampler arguments take, and is passed only the indices on the way.

use shadewright_builder::Words;
use shadewright_source::limits::wgsl as limits;
use shadewright_spirv::FunctionControl;
use smallvec::SmallVec;

use super::raw::{Raw, Unit};
use super::uniform::SplitId;
use super::variable::storage_class;
use super::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Start {
    Global(Id),
    /// A parameter of this pointer type.
    Parameter(Id),
    /// A parameter of this type that is the value itself. Uniform memory never changes, so it can be read early.
    Value(Id),
}

/// How a function reaches what one of its parameters views.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Route {
    start: Start,
    /// A member's index, or `None` for an index that is passed.
    steps: SmallVec<[Option<u16>; 6]>,
    is_non_uniform: bool,
    /// For raw memory, an offset and a size are passed too.
    unit: Option<Unit>,
    split: Option<SplitId>,
}

impl Route {
    /// What each id that is passed for this route is, as a suffix for the parameter's name.
    fn suffixes(&self) -> impl Iterator<Item = &'static str> {
        let start = (!matches!(self.start, Start::Global(_))).then_some("");
        let indices = self.steps.iter().filter(|step| step.is_none()).map(|_| "_index");
        start.into_iter().chain(indices).chain(self.unit.into_iter().flat_map(|_| ["_offset", "_size"]))
    }
}

pub(super) enum Job {
    Function(Id, FunctionId, Vec<Route>),
    /// A function that nothing calls: each of its views is a whole variable that is passed in.
    Uncalled(Id, FunctionId),
    Override(Id, OverrideId),
}

pub(super) struct Calls {
    /// The first copy of each function.
    first: Vec<Id>,
    copies: FxHashMap<(FunctionId, Vec<Route>), Id>,
    copied_expressions: usize,
}

impl Calls {
    pub fn new(functions: usize) -> Self {
        Self { first: vec![0; functions], copies: FxHashMap::default(), copied_expressions: 0 }
    }
}

impl Emitter<'_> {
    pub(super) fn user_call(&mut self, id: FunctionId, arguments: &[ExprId]) -> Id {
        let function = &self.module.functions[id];
        let (mut passed, mut routes) = (Words::new(), Vec::new());
        for (parameter, &argument) in function.syntax.parameters.ids().zip(arguments) {
            let ty = self.module.local_type(parameter);
            if self.types.is_view(ty) {
                let view = self.view_as(argument, ty);
                routes.push(self.route(&view, &mut passed));
            } else {
                passed.push(self.value(argument));
            }
        }
        let (result, callee) = (self.ty(function.result), self.instance(id, routes));
        self.b.call(result, callee, &passed)
    }

    /// A pointer, texture or sampler, converted to the type of what it initialises.
    pub(super) fn view_as(&mut self, expr: ExprId, ty: Type) -> View {
        let mut view = self.view(expr);
        if let Kind::Pointer(_, to, _) = self.types.kind(ty) {
            self.resize_buffer(&mut view, to);
        }
        view
    }

    fn route(&mut self, view: &View, passed: &mut Words) -> Route {
        if view.place.storage_class().is_none() {
            passed.push(self.b.load(&view.place));
            let start = Start::Value(view.place.ty());
            return Route { start, steps: SmallVec::new(), is_non_uniform: false, unit: None, split: None };
        }
        let base = view.place.base();
        let start = if self.b.opcode(base) == Op::Variable {
            Start::Global(base)
        } else {
            Start::Parameter(self.b.type_of(base))
        };
        if let Start::Parameter(_) = start {
            passed.push(base);
        }
        let (mut steps, mut ty) = (SmallVec::new(), self.b.type_operands(self.b.type_of(base))[1]);
        for &index in view.place.indices() {
            let member = self.b.constant_bits(index).filter(|_| self.b.opcode(ty) == Op::TypeStruct);
            if member.is_none() {
                passed.push(self.unsigned(index));
            }
            steps.push(member.map(|member| member as u16));
            ty = self.b.part_type(ty, member.unwrap_or(0) as u32);
        }
        if let Some(raw) = view.raw {
            let raw = self.rebased(raw);
            passed.extend([raw.start, raw.size]);
        }
        Route {
            start,
            steps,
            is_non_uniform: view.place.non_uniform,
            unit: view.raw.map(|raw| raw.unit),
            split: view.split,
        }
    }

    /// The id of the copy of a function for these routes, which is queued if it is new.
    fn instance(&mut self, function: FunctionId, routes: Vec<Route>) -> Id {
        let (first, is_plain, key) = (self.calls.first[function.index()], routes.is_empty(), (function, routes));
        let known = if is_plain { Some(first).filter(|&id| id != 0) } else { self.calls.copies.get(&key).copied() };
        if let Some(id) = known {
            return id;
        }
        let id = self.b.id();
        if first == 0 {
            self.calls.first[function.index()] = id;
        } else {
            self.calls.copied_expressions += 16 + self.tree[self.module.functions[function].global].exprs.len();
            if let Err(exceeded) = limits::SPECIALISED_EXPRESSIONS.check(self.calls.copied_expressions) {
                self.b.fail(exceeded);
            }
        }
        if !is_plain {
            self.calls.copies.insert(key.clone(), id);
        }
        let (_, routes) = key;
        self.queue.push_back(Job::Function(id, function, routes));
        id
    }

    /// Emits every function of a module that has no entry point.
    pub(super) fn keep_functions(&mut self) {
        for function in self.module.functions.ids().rev() {
            if self.calls.first[function.index()] == 0 {
                let id = self.b.id();
                self.calls.first[function.index()] = id;
                self.queue.push_back(Job::Uncalled(id, function));
                self.drain_queue();
            }
        }
    }

    pub(super) fn drain_queue(&mut self) {
        while let Some(job) = self.queue.pop_front().filter(|_| !self.b.has_failed()) {
            match job {
                Job::Function(id, function, routes) => self.function(id, function, Some(&routes)),
                Job::Uncalled(id, function) => self.function(id, function, None),
                Job::Override(id, it) => self.override_function(id, it),
            }
        }
    }

    /// The address space and the store type behind a pointer, a texture or a sampler.
    fn viewed(&self, ty: Type) -> (Space, Type) {
        if let Kind::Pointer(space, to, _) = self.types.kind(ty) { (space, to) } else { (Space::Handle, ty) }
    }

    fn parameter_types(&mut self, function: &Function, routes: Option<&[Route]>) -> Words {
        let (mut types, mut routes) = (Words::new(), routes.unwrap_or_default().iter());
        for parameter in function.syntax.parameters.ids() {
            let ty = self.module.local_type(parameter);
            if !self.types.is_view(ty) {
                types.push(self.ty(ty));
            } else if let Some(route) = routes.next() {
                types.extend(if let Start::Parameter(ty) | Start::Value(ty) = route.start { Some(ty) } else { None });
                let numbers =
                    route.steps.iter().filter(|step| step.is_none()).count() + 2 * usize::from(route.unit.is_some());
                types.extend((0..numbers).map(|_| self.ty(Type::U32)));
            } else {
                let (space, to) = self.viewed(ty);
                let root = self.root_type(space, to);
                types.push(self.b.pointer(storage_class(space), root));
            }
        }
        types
    }

    fn function(&mut self, id: Id, function_id: FunctionId, routes: Option<&[Route]>) {
        let function = &self.module.functions[function_id];
        let types = self.parameter_types(function, routes);
        let passed = self.begin_function(id, function_id, function.result, &types);
        let (mut passed, mut routes) = (passed.iter().copied(), routes.unwrap_or_default().iter());
        for parameter in function.syntax.parameters.ids() {
            let ty = self.module.local_type(parameter);
            if !self.types.is_view(ty) {
                self.bind_value(parameter, passed.next().expect("one for each type"), true);
                continue;
            }
            let view = match routes.next() {
                Some(route) => {
                    if self.options.for_back_end {
                        self.name_passed(parameter, passed.clone().zip(route.suffixes()));
                    }
                    self.follow(route, &mut || passed.next().expect("one for each type"))
                }
                None => {
                    let ((space, to), pointer) = (self.viewed(ty), passed.next().expect("one for each type"));
                    self.name_for_back_end(pointer, &self.tree[self.tree[parameter].declaration.ident.name]);
                    self.root_view(pointer, space, to)
                }
            };
            self.bind_view(parameter, view);
        }
        self.block(function.syntax.body);
        self.b.end_function();
    }

    pub(super) fn begin_function(&mut self, id: Id, function: FunctionId, result: Type, parameters: &[Id]) -> Words {
        self.views.clear();
        self.guards_writes = self.after_discard.get(function.index()) == Some(&true);
        self.b.name(id, self.module.name_of(function));
        self.locate(self.module.functions[function].syntax.ident.span);
        let result = self.ty(result);
        self.b.begin_function(id, result, parameters, FunctionControl::NONE)
    }

    fn follow(&mut self, route: &Route, next: &mut impl FnMut() -> Id) -> View {
        let mut place = match route.start {
            Start::Global(variable) => self.place(variable),
            Start::Parameter(_) => self.place(next()),
            Start::Value(_) => self.b.value_place(next()),
        };
        for step in &route.steps {
            match *step {
                Some(member) => self.b.member(&mut place, member.into()),
                None => self.b.index(&mut place, next()),
            }
        }
        place.non_uniform = route.is_non_uniform;
        View { place, raw: route.unit.map(|unit| Raw::new(unit, next(), next())), split: route.split }
    }
}
