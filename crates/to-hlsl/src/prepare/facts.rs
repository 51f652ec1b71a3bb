//! What the declarations need to know of the code, which is gone from the module by the time that they are printed.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{
    Block, Construct, Dimension, Function, GlobalVariable, Id, Kind, Marks, Module, Qualifiers, TypeId,
};
use shadewright_legalize::{self as legalize, layout::Layouts};
use shadewright_lift::Refusal;
use shadewright_spirv::{Capability, Decoration, ExecutionModel, Op, StorageClass};

use crate::declarations::BufferView;
use crate::language::Target;
use crate::{Options, images};

#[derive(Default)]
pub struct Facts {
    /// For each structure and array, the first that is declared alike.
    pub structures: FxHashMap<TypeId, TypeId>,
    /// The structures and arrays that hold a matrix.
    pub holds_matrices: FxHashSet<TypeId>,
    /// The type in the text of each storage buffer, and where the values in them are.
    pub buffers: FxHashMap<Id, BufferView>,
    pub layouts: Layouts,
    /// The storage images that are declared as textures.
    pub read_only_images: FxHashSet<Id>,
    /// The blocks whose members are globals in the text.
    pub scattered: FxHashSet<Id>,
    /// Each input or output that is a structure, with how many indices come before that of a member.
    pub stage_blocks: FxHashMap<Id, usize>,
    /// The samplers, and the parameters for them, that compare depths.
    pub compares: FxHashSet<Id>,
    /// Each array of descriptors with an index into it that is not uniform.
    pub non_uniform: FxHashSet<(Id, Id)>,
    /// For each operation on specialization constants, the same operation as an ordinary instruction.
    pub spec_operations: FxHashMap<Id, Id>,
    pub workgroup_size: Option<[Dimension; 3]>,
    pub kills_that_return: FxHashSet<Id>,
    pub has_kill: bool,
    /// Whether writes to resources happen in the order of the primitives.
    pub is_interlocked: bool,
    /// The functions of a geometry shader that need its stream.
    pub emitters: FxHashSet<Id>,
    /// Whether a control shader has its one barrier.
    pub has_patch_barrier: bool,
    /// How many outer levels a control shader writes, as far as its code shows.
    pub outer_levels: u32,
}

impl Facts {
    pub fn declared_type(&self, ty: TypeId) -> TypeId {
        self.structures.get(&ty).copied().unwrap_or(ty)
    }

    pub(super) fn is_in_constant_buffer(&self, module: &Module, pointer: Id) -> bool {
        matches!(module.storage_class(pointer), Some(StorageClass::Uniform | StorageClass::PushConstant))
            && !self.buffers.contains_key(&module.root(pointer))
    }

    pub(super) fn note_variables(&mut self, module: &mut Module, options: &Options, target: Target) {
        let interlocks = [
            Capability::FragmentShaderPixelInterlockEXT,
            Capability::FragmentShaderSampleInterlockEXT,
            Capability::FragmentShaderShadingRateInterlockEXT,
        ];
        self.is_interlocked =
            target.stage == ExecutionModel::Fragment && interlocks.into_iter().any(|it| module.has_capability(it));
        legalize::mark_coherent(module);
        for &id in module.globals.iter().filter(|&&id| matches!(module[id].op, Op::TypeStruct | Op::TypeArray)) {
            if module
                .uses(id)
                .any(|part| module[part].op == Op::TypeMatrix || self.holds_matrices.contains(&part.as_type()))
            {
                self.holds_matrices.insert(id.as_type());
            }
        }
        let variables = module.global_variables();
        let is_coherent = |it: &&GlobalVariable| {
            let shared = Qualifiers::COHERENT | Qualifiers::VOLATILE;
            it.decorations.qualifiers.intersects(shared) || module[it.element].marks.contains(Marks::SHARED)
        };
        // Buffers at one slot are declared as one.
        let coherent_slots: FxHashSet<_> = variables.iter().filter(is_coherent).filter_map(|it| it.slot()).collect();
        for variable in &variables {
            let is_read_only = variable.decorations.has(Qualifiers::NON_WRITABLE);
            match variable.kind {
                Kind::StorageBuffer => {
                    let view = match variable.slot().is_some_and(|slot| coherent_slots.contains(&slot)) {
                        _ if is_read_only && !options.read_only_buffers_as_uavs => BufferView::ReadOnly,
                        _ if self.is_interlocked => BufferView::Ordered,
                        true => BufferView::Coherent,
                        false => BufferView::Writable,
                    };
                    self.buffers.insert(variable.id, view);
                    self.layouts.add(module, variable.element);
                }
                Kind::StorageImage | Kind::StorageTexelBuffer
                    if is_read_only && (options.read_only_images_as_textures || target.is_from_wgsl) =>
                {
                    self.read_only_images.insert(variable.id);
                }
                Kind::UniformBuffer | Kind::PushConstant if variable.ty == variable.element => {
                    self.scattered.insert(variable.id);
                }
                Kind::Input | Kind::Output => self.note_stage_variable(module, variable, target),
                _ => {}
            }
        }
    }

    fn note_stage_variable(&mut self, module: &Module, variable: &GlobalVariable, target: Target) {
        let is_arrayed = variable.is_arrayed(target.stage);
        let ty = if is_arrayed { module.member_type(variable.ty, 0) } else { variable.ty };
        if module[ty].op == Op::TypeStruct {
            self.stage_blocks.insert(variable.id, is_arrayed.into());
            let has_built_ins = module.members(ty).iter().any(|it| it.decorations.built_in.is_some());
            if has_built_ins && !is_arrayed {
                self.scattered.insert(variable.id);
            }
        }
    }

    /// Each search of the code is made only if the stage or the declarations show that it could find something.
    pub(super) fn note_code(&mut self, module: &mut Module, target: Target) -> Result<(), Refusal> {
        self.spec_operations = legalize::spec_operations(module);
        // The compiler computes these, and a length reads better without the casts that make arithmetic wrap.
        self.spec_operations.values().for_each(|&id| module.decorate(id, Decoration::NoSignedWrap, ()));
        self.workgroup_size = module.workgroup_sizes()[0];
        if module.has_capability(Capability::ShaderNonUniform) {
            module.code().for_each(|id| legalize::note_non_uniform(module, id, &mut self.non_uniform));
        }
        match target.stage {
            ExecutionModel::Fragment => module.functions.iter().for_each(|it| self.note_kills(module, it)),
            ExecutionModel::Geometry => self.note_emitters(module),
            ExecutionModel::TessellationControl => self.note_patch(module)?,
            _ => {}
        }
        if module.globals.iter().any(|&id| module[id].op == Op::TypeSampler) {
            self.note_comparisons(module)?;
        }
        Ok(())
    }

    fn note_kills(&mut self, module: &Module, function: &Function) {
        for block in
            function.blocks.iter().filter(|it| matches!(module[it.exit].op, Op::Kill | Op::TerminateInvocation))
        {
            self.has_kill = true;
            if around(function, block).any(|it| matches!(it.construct, Construct::Loop | Construct::Switch)) {
                self.kills_that_return.insert(block.exit);
            }
        }
    }

    fn note_emitters(&mut self, module: &Module) {
        let starts = module.entry_points.iter().map(|it| it.function);
        for function in
            shadewright_ir::Reach::of(module).functions_from(starts).into_iter().map(|it| &module.functions[it])
        {
            let emits = |id: Id| match module[id].op {
                Op::FunctionCall => self.emitters.contains(&module.argument(id, 0)),
                op => matches!(op, Op::EmitVertex | Op::EndPrimitive),
            };
            if function.instructions().any(emits) {
                self.emitters.insert(function.id);
            }
        }
    }

    fn note_patch(&mut self, module: &Module) -> Result<(), Refusal> {
        for (function, block) in module.functions.iter().flat_map(|it| it.blocks.iter().map(move |block| (it, block))) {
            for &id in &block.body {
                if module[id].op == Op::ControlBarrier {
                    let is_repeated = around(function, block).any(|it| it.construct == Construct::Loop);
                    if std::mem::replace(&mut self.has_patch_barrier, true) || is_repeated {
                        return Err(Refusal::at(module, id, "more than one barrier in a tessellation control shader"));
                    }
                }
                let Some((chain, &index)) = module.chain(id).and_then(|it| Some((it, it.indices.first()?))) else {
                    continue;
                };
                let last = module.index(index).unwrap_or(3).min(3);
                self.outer_levels = self.outer_levels.max(match module.decorations(chain.base).built_in {
                    Some(shadewright_spirv::BuiltIn::TessLevelOuter) => last + 1,
                    Some(shadewright_spirv::BuiltIn::TessLevelInner) => last.min(1) + 3,
                    _ => 0,
                });
            }
        }
        Ok(())
    }

    /// A sampler that compares has a type of its own, and so has each parameter and argument that it meets.
    fn note_comparisons(&mut self, module: &Module) -> Result<(), Refusal> {
        let samplings = || {
            let accesses = module.code().filter_map(|id| Some((id, module.image_access(id)?)));
            accesses.filter(|(_, it)| module[module[it.image].ty].op == Op::TypeSampledImage)
        };
        let comparing = samplings().filter(|(_, it)| it.reference.is_some());
        let mut work: Vec<Id> = comparing.map(|(_, it)| images::origin(module, it.image, 1)).collect();
        if work.is_empty() {
            return Ok(());
        }
        let parameters: FxHashMap<Id, &[Id]> = module.functions.iter().map(|it| (it.id, &it.parameters[..])).collect();
        let mut links = FxHashMap::<Id, Vec<Id>>::default();
        for call in module.code().filter_map(|id| module.call(id)) {
            for (&parameter, &argument) in parameters[&call.function].iter().zip(call.arguments) {
                let argument = images::origin(module, argument, 1);
                links.entry(parameter).or_default().push(argument);
                links.entry(argument).or_default().push(parameter);
            }
        }
        while let Some(sampler) = work.pop() {
            self.compares.insert(sampler);
            work.extend(links.remove(&sampler).unwrap_or_default());
        }
        let mut plain = samplings().filter(|(_, it)| it.reference.is_none());
        match plain.find(|(_, it)| self.compares.contains(&images::origin(module, it.image, 1))) {
            Some((id, _)) => Err(Refusal::at(module, id, "a sampler that is used both with and without a comparison")),
            None => Ok(()),
        }
    }
}

/// A block, and the headers of the constructs around it.
fn around<'a>(function: &'a Function, block: &'a Block) -> impl Iterator<Item = &'a Block> {
    std::iter::successors(Some(block), |block| function.get(block.parent))
}
