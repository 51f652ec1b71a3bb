//! An entry point, and what it needs from a job.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{Function, Id, Module};
use shadewright_source::limits::run::RESOURCE_BYTES;
use shadewright_spirv::{
    BuiltIn, Decoration, Dim, ExecutionMode, ExecutionModel, ImageFormat, Op, StorageClass, TargetEnv, unpack_string,
};

use crate::error::{input, within};
use crate::layout::{Layout, Types};
use crate::specialize::{Specialization, specialize};
use crate::{Descriptor, Format, Job, Result, Slot};

/// A descriptor type, in Vulkan's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    Sampler,
    CombinedImageSampler,
    SampledImage,
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    UniformBuffer,
    StorageBuffer,
}

impl BindingKind {
    pub fn is_buffer(self) -> bool {
        matches!(self, BindingKind::UniformBuffer | BindingKind::StorageBuffer)
    }

    pub fn has_sampler(self) -> bool {
        matches!(self, BindingKind::Sampler | BindingKind::CombinedImageSampler)
    }
}

/// A resource variable.
#[derive(Clone, Debug)]
pub struct Binding {
    pub slot: Slot,
    pub kind: BindingKind,
    /// The variable's name, or else its block's; it may be empty.
    pub name: String,
    /// Whether the entry point can reach it.
    pub is_used: bool,
    /// The number of descriptors; `None` for an array of any length.
    pub count: Option<u32>,
    /// The format that an image declares.
    pub format: Option<Format>,
    pub(crate) variable: Id,
    /// The block or the `OpTypeImage`.
    pub(crate) ty: Id,
}

impl std::fmt::Display for Binding {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let noun = if self.kind.is_buffer() {
            "buffer"
        } else if self.kind == BindingKind::Sampler {
            "sampler"
        } else {
            "image"
        };
        write!(out, "{noun} {}", self.slot)?;
        if self.name.is_empty() { Ok(()) } else { write!(out, " (`{}`)", self.name) }
    }
}

/// What a script asks of a shader's subgroups.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SubgroupControl {
    pub is_full: bool,
    pub may_vary: bool,
    /// Zero is the device's smallest, and `u32::MAX` its largest.
    pub size: Option<u32>,
}

pub struct Shader {
    pub(crate) words: Vec<u32>,
    pub(crate) types: Types,
    pub(crate) name: String,
    pub(crate) function: Id,
    /// The global variables that the entry point can reach.
    pub(crate) variables: Vec<Id>,
    pub(crate) specializations: Vec<Specialization>,
    pub(crate) subgroups: SubgroupControl,
    pub stage: ExecutionModel,
    pub bindings: Vec<Binding>,
}

impl Shader {
    /// Prepares an entry point of a module; the only one, if none is named. `constants` gives specialization
    /// constants, each by its `SpecId` or its name.
    pub fn new(words: &[u32], entry_point: Option<&str>, constants: &[(String, String)]) -> Result<Shader> {
        Shader::for_stage(words, entry_point, None, constants)
    }

    /// [`Shader::new`], among the entry points of one stage.
    pub fn for_stage(
        words: &[u32],
        name: Option<&str>,
        stage: Option<ExecutionModel>,
        constants: &[(String, String)],
    ) -> Result<Shader> {
        validate(words)?;
        let mut module = Module::read(words)?;
        let specializations = specialize(&mut module, constants)?;
        let candidates = || module.entry_points.iter().filter(|entry| stage.is_none_or(|stage| stage == entry.model));
        let names =
            || candidates().map(|entry| format!("`{}`", unpack_string(&entry.name))).collect::<Vec<_>>().join(", ");
        let entry = match (name, candidates().count()) {
            (_, 0) => {
                return Err(input!(
                    "the module has no entry point{}",
                    stage.map(|stage| format!(" for the {stage} stage")).unwrap_or_default()
                ));
            }
            (None, 2..) => return Err(input!("the module has several entry points; choose one of {}", names())),
            _ => candidates().find(|entry| name.is_none_or(|name| name == unpack_string(&entry.name))),
        };
        let entry =
            entry.ok_or_else(|| input!("there is no entry point `{}`, only {}", name.unwrap_or(""), names()))?.clone();
        let used = reachable(&module, entry.function);
        let declared = module.globals.iter().copied().filter(|&id| module[id].op == Op::Variable);
        let bindings = declared.clone().filter_map(|id| binding(&module, id, used.contains(&id))).collect();
        let variables = declared.filter(|id| used.contains(id)).collect();
        let (name, function, stage) = (unpack_string(&entry.name).into(), entry.function, entry.model);
        Ok(Shader {
            words: words.into(),
            types: Types::new(module)?,
            name,
            function,
            variables,
            specializations,
            subgroups: SubgroupControl::default(),
            stage,
            bindings,
        })
    }

    pub(crate) fn module(&self) -> &Module {
        &self.types.module
    }

    /// The binding at `slot`, preferring one that is used.
    pub fn binding(&self, slot: Slot) -> Option<&Binding> {
        self.bindings.iter().filter(|binding| binding.slot == slot).min_by_key(|binding| !binding.is_used)
    }

    pub(crate) fn variables_in(&self, class: StorageClass) -> impl Iterator<Item = Id> {
        self.variables.iter().copied().filter(move |&id| self.module().storage_class(id) == Some(class))
    }

    /// The type of the push constants, used or not.
    pub(crate) fn push_constant_block(&self) -> Option<Id> {
        let module = self.module();
        let is_block = |&id: &Id| module.storage_class(id) == Some(StorageClass::PushConstant);
        self.variables.iter().chain(&module.globals).copied().find(is_block).map(|variable| module.pointee(variable))
    }

    pub fn workgroup_size(&self) -> [u32; 3] {
        let module = self.module();
        let is_size = |&&id: &&Id| {
            module.is_constant(id) && module.decoration_value(id, Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize.0)
        };
        if let Some(size) = module.globals.iter().find(is_size).and_then(|&id| module.value(id)) {
            return [0, 1, 2].map(|axis| size[axis] as u32);
        }
        let mut modes = module.execution_modes.iter().filter(|&&id| module.operand(id, 0) == self.function);
        let size = modes.find_map(|&id| match ExecutionMode(module.operand(id, 1)) {
            ExecutionMode::LocalSize => Some([2, 3, 4].map(|index| module.operand(id, index))),
            ExecutionMode::LocalSizeId => {
                Some([2, 3, 4].map(|index| module.bits(module.argument(id, index)).unwrap_or(0) as u32))
            }
            _ => None,
        });
        size.unwrap_or([1; 3])
    }

    /// Whether the shader is of `stage`, and `job` has all that it needs.
    pub(crate) fn check(&self, stage: ExecutionModel, job: &Job) -> Result<()> {
        if self.stage != stage {
            return Err(input!("`{}` is a {} shader, where a {stage} shader is needed", self.name, self.stage));
        }
        for resource in &job.resources {
            within(RESOURCE_BYTES, resource.bytes.len() as u64)?;
        }
        for binding in self.bindings.iter().filter(|binding| binding.is_used) {
            let given = job.bindings.get(&binding.slot).filter(|given| !given.is_empty());
            let given = given.ok_or_else(|| input!("the shader uses {binding}, which was not given"))?;
            if let Some(count) = binding.count.filter(|&count| given.len() < count as usize) {
                return Err(input!("{binding} is an array of {count}, but {} were given", given.len()));
            }
            given.iter().try_for_each(|descriptor| self.check_descriptor(binding, descriptor, job))?;
        }
        for variable in self.variables_in(StorageClass::PushConstant) {
            let (needed, given) =
                (self.types.extent(Layout::explicit(self.module().pointee(variable))), job.push_constants.len());
            if needed > given as u64 {
                return Err(input!("the shader needs {needed} bytes of push constants, but {given} were given"));
            }
        }
        Ok(())
    }

    fn check_descriptor(&self, binding: &Binding, descriptor: &Descriptor, job: &Job) -> Result<()> {
        if binding.kind.has_sampler() && descriptor.sampler.is_none() {
            return Err(input!("{binding} needs a sampler"));
        } else if binding.kind == BindingKind::Sampler {
            return Ok(());
        }
        let (Some(index), Some(range)) = (descriptor.resource, job.range(descriptor)) else {
            return Err(input!("{binding} is bound to bytes that do not exist"));
        };
        let (module, resource) = (self.module(), &job.resources[index]);
        if binding.kind.is_buffer() {
            let needed = self.types.extent(Layout::explicit(binding.ty));
            return match range.len() as u64 {
                _ if range.start % 4 != 0 => {
                    Err(input!("{binding} starts at byte {}, which is not a multiple of 4", range.start))
                }
                given if given < needed => Err(input!("{binding} needs at least {needed} bytes, but has {given}")),
                _ => Ok(()),
            };
        }
        let image = resource.image.filter(|image| {
            (1..=resource.bytes.len() as u64).contains(&image.level_start(image.levels))
                && descriptor.base_level < image.levels
        });
        let image = image.ok_or_else(|| input!("{binding} needs an image"))?;
        let wants_integers = module[module.operand(binding.ty, 0)].op == Op::TypeInt;
        if image.format.is_integer() != wants_integers && image.format.channel(b'D').is_none() {
            return Err(input!(
                "{binding} holds {}, which {} does not",
                if wants_integers { "integers" } else { "floats" },
                image.format.name()
            ));
        } else if (module.operand(binding.ty, 4) != 0) != (image.samples > 1) {
            return Err(input!("{binding} and the image given for it disagree on multisampling"));
        } else if Dim(module.operand(binding.ty, 1)) == Dim::Cube
            && (image.size[0] != image.size[1] || image.size[2] % 6 != 0)
        {
            return Err(input!("{binding} is a cube, which takes six square layers"));
        }
        Ok(())
    }

    /// The fragment shader's input or output at location 0, after checking that it has no other inputs.
    pub(crate) fn fragment_variable(&self, class: StorageClass) -> Result<Option<Id>> {
        let module = self.module();
        let location = |id: Id| module.decoration_value(id, Decoration::Location);
        let is_position = |id: Id| {
            location(id) == Some(0)
                && module
                    .shape(module.pointee(id))
                    .is_some_and(|shape| shape.scalar == shadewright_eval::Scalar::F32 && shape.columns == 1)
        };
        if let Some(other) = self
            .variables_in(StorageClass::Input)
            .find(|&id| module.decoration(id, Decoration::BuiltIn).is_none() && !is_position(id))
        {
            return Err(input!(
                "nothing feeds the input `{}`: there is only a float vector at location 0",
                module.name(other).unwrap_or_default()
            ));
        }
        Ok(self.variables_in(class).find(|&id| location(id) == Some(0)))
    }
}

/// Only the universal rules apply: both executors follow whatever layout the decorations give.
pub(crate) fn validate(words: &[u32]) -> std::result::Result<(), shadewright_validate::Error> {
    use shadewright_validate::Options;
    shadewright_validate::validate(words, &Options { skip_block_layout: true, ..Options::new(TargetEnv::UNIVERSAL) })
}

/// The functions and global variables that `entry` mentions, directly or not.
fn reachable(module: &Module, entry: Id) -> FxHashSet<Id> {
    let functions: FxHashMap<Id, &Function> = module.functions.iter().map(|function| (function.id, function)).collect();
    let (mut seen, mut work) = (FxHashSet::default(), vec![entry]);
    while let Some(id) = work.pop() {
        let Some(function) = functions.get(&id) else { continue };
        work.extend(
            function.uses(module).filter(|&id| matches!(module[id].op, Op::Function | Op::Variable) && seen.insert(id)),
        );
    }
    seen
}

fn binding(module: &Module, variable: Id, is_used: bool) -> Option<Binding> {
    let set = module.decoration_value(variable, Decoration::DescriptorSet).unwrap_or(0);
    let slot = Slot { set, binding: module.decoration_value(variable, Decoration::Binding)? };
    let (mut ty, mut count) = (module.pointee(variable), Some(1u32));
    while matches!(module[ty].op, Op::TypeArray | Op::TypeRuntimeArray) {
        count = count.zip(module.member_count(ty)).map(|(outer, inner)| outer.saturating_mul(inner));
        ty = module.operand(ty, 0);
    }
    let is_combined = module[ty].op == Op::TypeSampledImage;
    if is_combined {
        ty = module.operand(ty, 0);
    }
    let kind = match (module[ty].op, Dim(module.operand(ty, 1)) == Dim::Buffer, module.operand(ty, 5) == 2) {
        (Op::TypeSampler, ..) => BindingKind::Sampler,
        (Op::TypeImage, true, true) => BindingKind::StorageTexelBuffer,
        (Op::TypeImage, true, false) => BindingKind::UniformTexelBuffer,
        (Op::TypeImage, ..) if is_combined => BindingKind::CombinedImageSampler,
        (Op::TypeImage, _, true) => BindingKind::StorageImage,
        (Op::TypeImage, _, false) => BindingKind::SampledImage,
        (Op::TypeStruct, ..) => {
            let is_uniform = module.storage_class(variable) == Some(StorageClass::Uniform)
                && module.decoration(ty, Decoration::BufferBlock).is_none();
            if is_uniform { BindingKind::UniformBuffer } else { BindingKind::StorageBuffer }
        }
        _ => return None,
    };
    let name = module.name(variable).or(module.name(ty)).unwrap_or_default().into();
    let format =
        (module[ty].op == Op::TypeImage).then(|| Format::of_image(ImageFormat(module.operand(ty, 6)))).flatten();
    Some(Binding { slot, kind, name, is_used, count, format, variable, ty })
}
