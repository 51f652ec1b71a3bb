//! Entry points: what happens before their first statement and after their last.

use shadewright_builder::Operator;
use shadewright_spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, FunctionControl};

use super::interface::Inputs;
use super::*;
use crate::words::BuiltinValue;

impl Emitter<'_> {
    pub(super) fn entry_points(&mut self, entries: &[EntryPoint]) {
        if entries.is_empty() {
            return self.unused_entry_point();
        }
        if !self.can_demote() {
            self.find_discards(entries);
        }
        let is_only_kernel = entries.iter().filter(|entry| entry.stage == Stage::Compute).count() == 1;
        entries.iter().for_each(|entry| self.entry_point(entry, is_only_kernel));
    }

    /// Vulkan wants one entry point at least.
    fn unused_entry_point(&mut self) {
        const NAME: &str = "unused_entry_point";
        let (id, void) = (self.b.id(), self.b.void());
        self.b.name(id, NAME);
        self.b.begin_function(id, void, &[], FunctionControl::NONE);
        self.b.end_function();
        self.b.entry_point(ExecutionModel::GLCompute, id, NAME, &[]);
        self.b.execution_mode(id, ExecutionMode::LocalSize, &[1, 1, 1]);
        self.keep_functions();
        self.module.variables.ids().for_each(|variable| self.keep_variable(variable));
    }

    fn entry_point(&mut self, entry: &EntryPoint, is_only_kernel: bool) {
        let (module, id) = (self.module, self.b.id());
        let function = &module.functions[entry.function];
        self.begin_function(id, entry.function, Type::VOID, &[]);
        let workgroup_size = (entry.stage == Stage::Compute).then(|| self.workgroup_size(id, entry, is_only_kernel));
        let mut inputs = Inputs::new(entry.stage, workgroup_size.unwrap_or_default());
        for (parameter, &io) in function.syntax.parameters.ids().zip(&entry.parameters) {
            let (ty, name) = (module.local_type(parameter), self.tree[parameter].declaration.ident.name);
            let value = self.read_input(&mut inputs, ty, io, &self.tree[name]);
            // A structure's members are named, as the variables that they come from; the whole is not yet.
            self.bind_value(parameter, value, self.options.for_back_end && !self.types.members(ty).is_empty());
            self.bound_input(parameter, io, workgroup_size.unwrap_or_default());
        }
        let outputs = self.declare_outputs(id, entry);
        let interface = outputs.variables();
        self.outputs = Some(outputs);

        self.initialise_private(&function.effects.uses);
        let shared: Vec<_> =
            function.effects.uses.iter().filter(|&it| module.variables[it].space == Space::Workgroup).collect();
        if let Some(size) = workgroup_size.filter(|_| !shared.is_empty() && self.options.workgroup_init) {
            let index = self.builtin_input(&mut inputs, BuiltinValue::LocalInvocationIndex);
            let plane = self.arithmetic(Operator::Multiply, size[0], size[1]);
            let invocations = self.arithmetic(Operator::Multiply, plane, size[2]);
            self.initialise_workgroup(&shared, index, invocations);
        }
        self.block(function.syntax.body);
        if self.b.is_reachable() {
            self.leave_entry_point(None);
        }
        self.outputs = None;
        self.b.end_function();

        let model = match entry.stage {
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::Fragment => ExecutionModel::Fragment,
            Stage::Compute => ExecutionModel::GLCompute,
        };
        self.b.entry_point(model, id, module.name_of(entry.function), &interface);
        if entry.stage == Stage::Fragment {
            self.b.execution_mode(id, ExecutionMode::OriginUpperLeft, &[]);
        }
    }

    /// Records how large an invocation's place in its workgroup can be.
    fn bound_input(&mut self, parameter: LocalId, io: Io, size: [Id; 3]) {
        let [Some(x), Some(y), Some(z)] = size.map(|id| self.b.constant_bits(id).map(|bits| bits as u32)) else {
            return;
        };
        match io.builtin {
            Some((BuiltinValue::LocalInvocationId, _)) => self.bounds.insert(parameter, [x - 1, y - 1, z - 1]),
            Some((BuiltinValue::LocalInvocationIndex, _)) => self.bounds.insert(parameter, [x * y * z - 1; 3]),
            _ => None,
        };
    }

    /// `LocalSizeId` needs Vulkan 1.3. Before it there is only `WorkgroupSize`, which holds for the whole module.
    fn workgroup_size(&mut self, function: Id, entry: &EntryPoint, is_only_kernel: bool) -> [Id; 3] {
        let has_size_ids = self.b.version() >= Version::V1_6;
        let size = [0, 1, 2].map(|axis| match self.tree[entry.workgroup_size].get(axis) {
            Some(&expr) if has_size_ids || is_only_kernel || self.module.integer(expr).is_some() => self.size(expr),
            Some(&expr) => self.needs_value(expr),
            None => self.b.uint(1),
        });
        let known = size.map(|id| self.b.constant_bits(id));
        if known.contains(&None) && has_size_ids {
            self.b.execution_mode(function, ExecutionMode::LocalSizeId, &size);
            return size;
        }
        if known.contains(&None) {
            let ty = self.ty(Type::U32.vector(3));
            let all = self.b.unique_constant(Op::SpecConstantComposite, ty, &size);
            self.b.decorate(all, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize.0]);
        }
        // Tools that look no further than this mode at least see the defaults.
        let defaults = [0, 1, 2].map(|axis| match self.tree[entry.workgroup_size].get(axis) {
            Some(&expr) => known[axis].or_else(|| self.default_of(expr)).unwrap_or(1).max(1) as u32,
            None => 1,
        });
        self.b.execution_mode(function, ExecutionMode::LocalSize, &defaults);
        size
    }

    pub(super) fn leave_entry_point(&mut self, result: Option<Id>) {
        self.kill_if_discarded();
        if let Some(result) = result {
            self.write_outputs(result);
        }
        self.b.return_(None);
    }
}
