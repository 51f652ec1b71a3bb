//! One walk through the finished code, which finds what each function needs of the entry point, and how each resource
//! is used.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_eval::Scalar;
use shadewright_ir::{Id, ImageAction, Kind, Module, Qualifiers, Table};
use shadewright_spirv::{BuiltIn, Class, Dim, ExecutionModel, GlslStd450 as G, GroupOperation, Op, StorageClass};

use super::{Facts, Traits, declared_traits};
use crate::{Options, images, indices};

#[derive(Default)]
pub struct Code {
    /// For each function: the functions that it calls, and the things of the entry point's that it uses, each once.
    /// Such a thing is a global variable, or one of the ids below.
    pub mentions: FxHashMap<Id, Vec<Id>>,
    /// Stands for the table of the buffers' sizes, if the code needs that.
    pub sizes: Id,
    /// Stands for the structure of the stage's inputs, if the code interpolates some itself.
    pub inputs: Id,
    /// Stands for the argument buffer of each set, in their order.
    pub argument_buffers: Vec<(u32, Id)>,
    /// The built-in inputs that the text reads although the module does not.
    pub built_ins: FxHashMap<BuiltIn, Id>,
    /// The comparisons on atomics whose results are used, which MSL lacks for 64 bits.
    pub used_long_atomics: FxHashSet<Id>,
    pub has_derivatives: bool,
}

struct Survey<'a> {
    facts: &'a mut Facts,
    options: &'a Options,
    /// The argument buffer of each variable that is in one.
    carriers: FxHashMap<Id, Id>,
    function: Id,
    mentions: Vec<Id>,
    last_user: Table<Id>,
    /// Each variable or parameter that is an argument, with the parameter that it is passed for.
    bindings: Vec<(Id, Id)>,
}

/// An id that only stands for something in the text.
fn placeholder(module: &mut Module) -> Id {
    module.add(Op::Nop, shadewright_ir::TypeId::NONE, ())
}

pub fn survey(module: &mut Module, facts: &mut Facts, options: &Options) {
    let (mut carriers, mut sets) = (FxHashMap::default(), std::collections::BTreeMap::new());
    let variables = module.global_variables();
    for variable in &variables {
        facts.add_traits(variable.id, declared_traits(module, variable, options));
        if let Some(set) =
            indices::argument_buffer(variable, options).filter(|_| !indices::is_fetched(variable, options))
        {
            carriers.insert(variable.id, *sets.entry(set).or_insert_with(|| placeholder(module)));
        }
    }
    facts.code.argument_buffers = sets.into_iter().collect();
    let parameters: FxHashMap<Id, Vec<Id>> = module.functions.iter().map(|it| (it.id, it.parameters.clone())).collect();
    let (mentions, last_user, bindings) = Default::default();
    let mut survey = Survey { facts, options, carriers, function: Id::NONE, mentions, last_user, bindings };
    let has_long_atomics = module.has_capability(shadewright_spirv::Capability::Int64Atomics);
    module.edit_functions(|module, function| {
        survey.function = function.id;
        for id in function.blocks.iter().flat_map(|block| &block.body) {
            survey.instruction(module, *id, &parameters);
        }
        if has_long_atomics {
            let is_comparison = |&id: &Id| matches!(module[id].op, Op::AtomicUMin | Op::AtomicUMax);
            survey.facts.code.used_long_atomics.extend(function.uses(module).filter(is_comparison));
        }
        survey.facts.code.mentions.insert(function.id, std::mem::take(&mut survey.mentions));
    });

    // The entry point itself needs some built-ins, to work out others.
    let is_fragment = module.entry_points[0].model == ExecutionModel::Fragment;
    for variable in &variables {
        let needed: &[BuiltIn] = match variable.decorations.built_in {
            Some(BuiltIn::SampleId | BuiltIn::SamplePosition) => &[BuiltIn::SampleId],
            Some(BuiltIn::SubgroupEqMask | BuiltIn::SubgroupLeMask | BuiltIn::SubgroupLtMask) => {
                &[BuiltIn::SubgroupLocalInvocationId]
            }
            Some(BuiltIn::SubgroupGeMask | BuiltIn::SubgroupGtMask) => {
                &[BuiltIn::SubgroupLocalInvocationId, BuiltIn::SubgroupSize]
            }
            _ if is_fragment && variable.kind == Kind::Input && variable.decorations.has(Qualifiers::SAMPLE) => {
                &[BuiltIn::SampleId]
            }
            _ if variable.class == StorageClass::Workgroup && module.initializer(variable.id).is_some() => {
                &[BuiltIn::LocalInvocationIndex]
            }
            _ => &[],
        };
        needed.iter().for_each(|&built_in| survey.imply(module, built_in));
    }
    let bindings = survey.bindings;
    spread(facts, &bindings);
    facts.variables = module.global_variables();
}

impl Survey<'_> {
    fn mention(&mut self, id: Id) {
        if self.last_user.get(id) != self.function {
            self.last_user.set(id, self.function);
            match self.carriers.get(&id) {
                Some(&carrier) => self.mention(carrier),
                None => self.mentions.push(id),
            }
            self.facts.add_traits(id, Traits::USED);
        }
    }

    fn imply(&mut self, module: &mut Module, built_in: BuiltIn) {
        let variable = *self.facts.code.built_ins.entry(built_in).or_insert_with(|| {
            let (scalar, count) = if built_in == BuiltIn::FragCoord { (Scalar::F32, 4) } else { (Scalar::U32, 1) };
            let ty = module.vector_type(scalar, count);
            module.entry_points[0].interface.clear();
            module.built_in_input(built_in, ty)
        });
        self.mention(variable);
    }

    fn instruction(&mut self, module: &mut Module, id: Id, parameters: &FxHashMap<Id, Vec<Id>>) {
        if module.only_computes(id) {
            return;
        }
        let op = module[id].op;
        for used in module.uses(id) {
            if module.is_global_variable(used) && !self.facts.traits.get(used).contains(Traits::TABLE) {
                self.mention(used);
            }
        }
        match op {
            Op::Load | Op::Store | Op::AccessChain => {}
            Op::FunctionCall => {
                let (callee, arguments) = (module.argument(id, 0), module.arguments_from(id, 1));
                self.mention(callee);
                for (&argument, &parameter) in arguments.iter().zip(&parameters[&callee]) {
                    if images::holds_handles(module, module[argument].ty) {
                        self.bindings.push((images::source(module, argument), parameter));
                    } else if module.storage_class(argument) == Some(StorageClass::StorageBuffer) {
                        self.bindings.push((module.root(argument), parameter));
                    }
                }
            }
            Op::ArrayLength => {
                let buffer = module.root(module.argument(id, 0));
                self.facts.add_traits(buffer, Traits::MEASURED);
                if !self.carriers.contains_key(&buffer) {
                    self.facts.code.sizes = self.facts.code.sizes.present().unwrap_or_else(|| placeholder(module));
                    self.mention(self.facts.code.sizes);
                }
            }
            Op::ExtInst => {
                let Some((G::InterpolateAtCentroid | G::InterpolateAtSample | G::InterpolateAtOffset, &[input, ..])) =
                    module.glsl_instruction(id)
                else {
                    return;
                };
                self.facts.add_traits(module.root(input), Traits::INTERPOLANT);
                self.facts.code.inputs = self.facts.code.inputs.present().unwrap_or_else(|| placeholder(module));
                self.mention(self.facts.code.inputs);
            }
            Op::ImageTexelPointer => {
                self.facts.add_traits(module.root(module.argument(id, 0)), Traits::READ | Traits::WRITTEN)
            }
            Op::GroupNonUniformInverseBallot => self.imply(module, BuiltIn::SubgroupLocalInvocationId),
            Op::GroupNonUniformBallotBitCount
                if module.group_instruction(id).operation != Some(GroupOperation::Reduce) =>
            {
                self.imply(module, BuiltIn::SubgroupLocalInvocationId)
            }
            Op::GroupNonUniformBallotBitCount | Op::GroupNonUniformBallotFindMSB => {
                self.imply(module, BuiltIn::SubgroupSize)
            }
            _ if op.class() == Class::NonUniform && crate::operations::is_partial_reduction(module, id) => {
                self.imply(module, BuiltIn::SubgroupLocalInvocationId)
            }
            _ if op.class() == Class::Derivative => self.facts.code.has_derivatives = true,
            _ if op.class() == Class::Image => self.image_access(module, id),
            _ => {}
        }
    }

    fn image_access(&mut self, module: &mut Module, id: Id) {
        let Some(access) = module.image_access(id) else { return };
        let traits = match access.action {
            ImageAction::Read => Traits::READ,
            ImageAction::Write => Traits::WRITTEN,
            _ if access.reference.is_some() => Traits::DEPTH,
            _ => Traits::empty(),
        };
        self.facts.add_traits(images::source(module, access.image), traits);
        self.facts.code.has_derivatives |= access.has_implicit_lod;
        let is_attachment = module.image_type(module[access.image].ty).is_some_and(|it| it.dim == Dim::SubpassData);
        if is_attachment && !self.options.framebuffer_fetch {
            self.imply(module, BuiltIn::FragCoord);
        }
    }
}

/// A parameter's type must suit each argument. So both ends of a call agree on what a texture is used for, and a
/// parameter is `const` if any buffer that is passed for it is.
fn spread(facts: &mut Facts, bindings: &[(Id, Id)]) {
    let (of_textures, of_buffers) =
        (Traits::DEPTH | Traits::READ | Traits::WRITTEN, Traits::DEVICE | Traits::READ_ONLY | Traits::COHERENT);
    let mut neighbours = FxHashMap::<Id, Vec<(Id, Traits)>>::default();
    for &(argument, parameter) in bindings {
        neighbours.entry(argument).or_default().push((parameter, of_textures | of_buffers));
        neighbours.entry(parameter).or_default().push((argument, of_textures));
    }
    let mut work: Vec<Id> = bindings.iter().flat_map(|&(argument, parameter)| [argument, parameter]).collect();
    work.sort_unstable();
    work.dedup();
    while let Some(id) = work.pop() {
        for &(other, shared) in &neighbours[&id] {
            let given = facts.traits.get(id) & shared;
            if !facts.traits.get(other).contains(given) {
                facts.add_traits(other, given);
                work.push(other);
            }
        }
    }
}
