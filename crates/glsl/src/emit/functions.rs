//! Functions and calls.
//!
//! An `in` parameter is a value. An `out` or `inout` one points to a temporary that the caller copies back, as GLSL
//! defines. An opaque one points to the argument itself: see [`handles`](super::handles).

use shadewright_builder::Words;
use shadewright_spirv::{BuiltIn, Decoration, Id, LinkageType, Op, StorageClass, pack_string};

use super::decorations::Target;
use super::handles::Signature;
use super::types::Form;
use super::{Emitter, Slot};
use crate::options::{DebugInfo, Stage};
use crate::program::{FunctionId, NodeId, NodeKind, Usage, Variable, VariableId};
use crate::qualifiers::{Flags, Storage};
use crate::syntax::SpirvQualifier;
use crate::types::{Contents, Type};

impl Emitter<'_> {
    /// The id of a function's instance that has this signature; by default, the one that it declares.
    pub(super) fn instance(&mut self, function: FunctionId, signature: Option<Signature>) -> Id {
        let signature = signature.unwrap_or_else(|| {
            let types = self.program.functions[function].parameters.iter().map(|&id| self.parameter_type(id));
            Signature { types: types.collect(), handles: Vec::new() }
        });
        *self.instances.entry((function, signature)).or_insert_with_key(|(_, signature)| {
            let id = self.builder.id();
            self.queue.push_back((function, signature.clone(), id));
            id
        })
    }

    fn parameter_type(&mut self, id: VariableId) -> Id {
        let parameter = &self.program.variables[id];
        let ty = self.qualified_type(parameter.ty, &parameter.qualifiers, Form::Plain);
        match parameter.qualifiers.storage {
            _ if self.types.contains(parameter.ty, Contents::OPAQUE) => {
                self.builder.pointer(StorageClass::UniformConstant, ty)
            }
            Storage::Local if !self.is_handle(parameter.ty) => ty,
            _ => self.builder.pointer(StorageClass::Function, ty),
        }
    }

    pub(super) fn function(&mut self, which: FunctionId, signature: &Signature, id: Id) {
        let (function, parameters) = (&self.program.functions[which], &signature.types);
        let (result, is_entry_point) = (self.ty(function.result), Some(which) == self.entry_point);
        self.builder.span = function.span;
        self.name(id, function.name);
        self.decorate_precision(Target(id, None), &function.qualifiers);
        if !self.options.link {
            let mut operands = Vec::new();
            pack_string(self.text(function.name), &mut operands);
            operands.push(if function.body.is_some() { LinkageType::Export } else { LinkageType::Import }.0);
            self.builder.decorate(id, Decoration::LinkageAttributes, &operands);
        }
        let Some(body) = function.body else { return self.builder.declare_function(id, result, parameters) };
        self.function = Some(which);
        // The expression of a global constant may have left its line.
        self.builder.clear_line();
        if self.options.debug_info == DebugInfo::Lines {
            self.locate(function.span);
        }
        let ids = self.builder.begin_function(id, result, parameters, function.control);
        self.describe_function(function, id, is_entry_point);
        let (mut ids, mut handles) = (ids.into_iter(), signature.handles.iter().peekable());
        for (position, &parameter) in function.parameters.iter().enumerate() {
            let value = ids.next().expect("each parameter has an argument");
            self.bind_parameter(parameter, value);
            if let Some(passing) = handles.next_if(|it| it.position == position) {
                let variable = &self.program.variables[parameter];
                let declared = self.qualified_type(variable.ty, &variable.qualifiers, Form::Plain);
                let place = self.receive_handle(passing, (value, declared), &mut ids);
                self.handles.insert(parameter, place);
                self.slots[parameter] = Slot::Handle;
            }
            self.describe_local(parameter, Some(position as u32 + 1));
        }
        if is_entry_point {
            self.initialize_globals();
        }
        self.function_body(body);
        if is_entry_point {
            self.leave_entry_point();
        }
        self.builder.end_function();
        self.builder.set_debug_scope(None);
        self.builder.clear_line();
    }

    fn bind_parameter(&mut self, id: VariableId, value: Id) {
        let parameter = &self.program.variables[id];
        let is_pointer = parameter.qualifiers.storage != Storage::Local || self.is_handle(parameter.ty);
        self.decorate_precision(Target(value, None), &parameter.qualifiers);
        self.decorate_aliasing(value, parameter.ty, parameter.qualifiers.flags, is_pointer);
        if is_pointer {
            self.name(value, parameter.name);
            self.decorate_flags(
                Target(value, None),
                if self.types.contains(parameter.ty, Contents::OPAQUE) {
                    parameter.qualifiers.flags - Flags::CONST
                } else {
                    Flags::empty()
                },
            );
            self.slots[id] = Slot::Pointer(value);
        } else if self.can_be_value(parameter) {
            self.name(value, parameter.name);
            self.slots[id] = Slot::Value(value);
        } else {
            let pointer = self.local(id);
            self.builder.effect(Op::Store, &[pointer, value]);
            self.slots[id] = Slot::Pointer(pointer);
        }
    }

    /// Whether a variable that is given a value can do without memory. A debugger wants it there, and so does a run-time index.
    #[inline]
    pub(super) fn can_be_value(&self, variable: &Variable) -> bool {
        let is_small = matches!(variable.ty, Type::Numeric(shape) if shape.columns == 1);
        is_small
            && !variable.usage.intersects(Usage::WRITTEN | Usage::SKIPPABLE)
            && self.options.debug_info < DebugInfo::Lines
            && !variable.qualifiers.flags.contains(Flags::NON_UNIFORM)
    }

    /// What a variable without an initializer starts as, if anything.
    pub(super) fn starting_value(&mut self, ty: Type) -> Option<Id> {
        (self.options.zero_variables && !self.types.contains(ty, crate::types::Contents::OPAQUE)).then(|| {
            let ty = self.ty(ty);
            self.builder.null(ty)
        })
    }

    fn initialize_globals(&mut self) {
        for &id in &self.program.globals {
            let is_computed = |&node: &NodeId| {
                self.program.nodes[node].value.is_none() && !matches!(self.program.nodes[node].kind, NodeKind::Null)
            };
            if let Some(node) = self.program.variables[id].initializer.filter(is_computed) {
                self.locate(self.program.variables[id].span);
                let (value, Slot::Pointer(pointer)) = (self.value(node), self.slot(id)) else { continue };
                let place = self.builder.place(pointer);
                self.builder.store(&place, value);
            }
        }
    }

    /// What the entry point does before each of its returns.
    pub(super) fn leave_entry_point(&mut self) {
        if matches!(self.program.dialect.stage, Stage::Vertex | Stage::TessEvaluation) {
            self.invert_y();
        }
    }

    /// Negates the `y` of the `gl_Position` that is put out, if that was asked for.
    pub(super) fn invert_y(&mut self) {
        if !self.options.invert_y {
            return;
        }
        for &id in
            self.program.globals.iter().filter(|&&id| self.program.variables[id].qualifiers.storage == Storage::Out)
        {
            let Some(block) = self.types.as_block(self.program.variables[id].ty) else { continue };
            let position =
                self.types.structs[block].members.iter().position(|member| member.built_in == Some(BuiltIn::Position));
            if let Some((index, Slot::Pointer(pointer))) = position.map(|index| (index as u32, self.slot(id))) {
                let mut place = self.builder.place(pointer);
                [index, 1].into_iter().for_each(|index| self.builder.member(&mut place, index));
                let y = self.builder.load(&place);
                let negated = self.builder.negate(y);
                self.builder.store(&place, negated);
            }
        }
    }

    pub(super) fn call(&mut self, which: FunctionId, arguments: &[NodeId]) -> Id {
        let function = &self.program.functions[which];
        if let Some(instruction) = function.qualifiers.intrinsic(SpirvQualifier::Instruction) {
            return self.intrinsic_call(function, instruction, arguments);
        }
        let (mut values, mut outputs, mut handles) = (Words::new(), Vec::new(), Vec::new());
        let parameters = function.parameters.iter().map(|&id| &self.program.variables[id]);
        for (position, (parameter, &argument)) in parameters.zip(arguments).enumerate() {
            let value = if self.is_handle(parameter.ty) {
                handles.extend(self.pass_handle(position, argument, &mut values));
                continue;
            } else if parameter.qualifiers.storage == Storage::Local {
                self.value(argument)
            } else {
                let (place, ty) = (self.place(argument), self.ty(parameter.ty));
                let temporary = self.builder.local_variable(ty, None);
                self.decorate_aliasing(temporary, parameter.ty, parameter.qualifiers.flags, true);
                self.decorate_precision(Target(temporary, None), &parameter.qualifiers);
                if parameter.qualifiers.storage == Storage::InOut {
                    let value = self.load(&place);
                    let value = self.convert(value, parameter.ty);
                    self.builder.effect(Op::Store, &[temporary, value]);
                } else if let Some(zero) = self.starting_value(parameter.ty) {
                    self.builder.effect(Op::Store, &[temporary, zero]);
                }
                outputs.push((place, temporary, ty));
                temporary
            };
            values.push(value);
        }
        let types = values.iter().map(|&value| self.builder.type_of(value)).collect();
        let (result, callee) = (self.ty(function.result), self.instance(which, Some(Signature { types, handles })));
        let value = self.builder.call(result, callee, &values);
        for (place, temporary, ty) in outputs {
            let output = self.builder.op(Op::Load, ty, &[temporary]);
            self.store_converted(&place, output);
        }
        value
    }
}
