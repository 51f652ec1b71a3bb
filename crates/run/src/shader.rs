//! An entry point, and what it needs from a job.

use shadewright_ir::{GlobalVariable, Id, ImageType, Kind, Module, Reach, TypeId};
use shadewright_source::limits::run::RESOURCE_BYTES;
use shadewright_spirv::{Decoration, Dim, ExecutionModel, Op, StorageClass, TargetEnv};

use crate::error::{input, within};
use crate::layout::{Layout, Types};
use crate::specialize::{Specialization, specialize};
use crate::{Descriptor, Format, Job, Result, Slot};

/// A descriptor type, in Vulkan's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BindingKind {
    /// A sampler alone.
    Sampler,
    /// A texture with its sampler, as GLSL's `sampler2D`.
    CombinedImageSampler,
    /// A texture alone.
    SampledImage,
    /// An image that is read or written texel by texel.
    StorageImage,
    /// A buffer of texels that is only read.
    UniformTexelBuffer,
    /// A buffer of texels that may be written.
    StorageTexelBuffer,
    /// A block that is only read.
    UniformBuffer,
    /// A block that may be written.
    StorageBuffer,
}

impl BindingKind {
    /// Whether it is a block, whose bytes are laid out by its declaration and not by a format.
    pub fn is_buffer(self) -> bool {
        matches!(self, BindingKind::UniformBuffer | BindingKind::StorageBuffer)
    }

    /// Whether its descriptors need a sampler.
    pub fn has_sampler(self) -> bool {
        matches!(self, BindingKind::Sampler | BindingKind::CombinedImageSampler)
    }
}

/// A resource variable.
#[derive(Clone, Debug)]
pub struct Binding {
    /// Where it is bound.
    pub slot: Slot,
    /// What it is.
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
    /// The block, the image or the sampler.
    pub(crate) ty: TypeId,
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

/// One entry point of a valid module, with its specialization constants fixed.
pub struct Shader {
    pub(crate) words: Vec<u32>,
    pub(crate) types: Types,
    pub(crate) name: String,
    pub(crate) function: Id,
    /// The global variables that the entry point can reach.
    pub(crate) variables: Vec<Id>,
    pub(crate) specializations: Vec<Specialization>,
    pub(crate) subgroups: SubgroupControl,
    pub(crate) workgroup_size: [u32; 3],
    /// Only compute and fragment shaders can be run alone.
    pub stage: ExecutionModel,
    /// Every resource that the module declares, used or not.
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
        let names = || candidates().map(|entry| format!("`{}`", entry.name())).collect::<Vec<_>>().join(", ");
        let entry = match (name, candidates().count()) {
            (_, 0) => {
                return Err(input!(
                    "the module has no entry point{}",
                    stage.map(|stage| format!(" for the {stage} stage")).unwrap_or_default()
                ));
            }
            (None, 2..) => return Err(input!("the module has several entry points; choose one of {}", names())),
            _ => candidates().find(|entry| name.is_none_or(|name| name == entry.name())),
        };
        let entry =
            entry.ok_or_else(|| input!("there is no entry point `{}`, only {}", name.unwrap_or(""), names()))?.clone();
        let (used, mut declared) = (Reach::of(&module).variables_from(entry.function), module.global_variables());
        declared.retain(|variable| module[variable.id].op == Op::Variable);
        let bindings = declared.iter().filter_map(|it| binding(&module, it, used.contains(&it.id))).collect();
        let variables = declared.iter().map(|variable| variable.id).filter(|id| used.contains(id)).collect();
        let mut sizes = module.entry_points.iter().zip(module.workgroup_sizes());
        let size = sizes.find_map(|(other, size)| size.filter(|_| other.function == entry.function));
        let workgroup_size = size.map_or([1; 3], |size| size.map(|axis| module.dimension_value(axis).unwrap_or(0)));
        let (name, function, stage) = (entry.name().into(), entry.function, entry.model);
        Ok(Shader {
            words: words.into(),
            types: Types::new(module)?,
            name,
            function,
            variables,
            specializations,
            subgroups: SubgroupControl::default(),
            workgroup_size,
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

    /// The slot that `name` stands for: `SET:BINDING`, a variable, a block's type, or else a member of one block.
    pub fn slot_named(&self, name: &str) -> Result<Slot> {
        if name.contains(':') {
            return name.parse();
        }
        let module = self.module();
        let ways: [&dyn Fn(&Binding) -> bool; 3] = [
            &|binding| binding.name == name,
            &|binding| binding.kind.is_buffer() && module.name(binding.ty).is_some_and(|block| block == name),
            &|binding| binding.kind.is_buffer() && module.members(binding.ty).iter().any(|member| member.name == name),
        ];
        for is_meant in ways.into_iter().filter(|_| !name.is_empty()) {
            let mut meant = self.bindings.iter().filter(|binding| is_meant(binding));
            let Some(first) = meant.next() else { continue };
            return match meant.find(|other| other.slot != first.slot) {
                Some(other) => Err(input!("`{name}` could be {first} or {other}")),
                None => Ok(first.slot),
            };
        }
        let known: Vec<_> = self.bindings.iter().take(32).map(Binding::to_string).collect();
        Err(input!(
            "the shader has nothing called `{name}`; it has {}",
            if known.is_empty() { "no resources".into() } else { known.join(", ") }
        ))
    }

    /// Whether the module calls `debugPrintfEXT`, which only the CPU shows.
    pub fn prints(&self) -> bool {
        self.module().code().any(|id| is_print(self.module(), id))
    }

    pub(crate) fn variables_in(&self, class: StorageClass) -> impl Iterator<Item = Id> {
        self.variables.iter().copied().filter(move |&id| self.module().storage_class(id) == Some(class))
    }

    /// The variable of the push constants, used or not.
    pub(crate) fn push_constant_variable(&self) -> Option<Id> {
        let module = self.module();
        let is_block = |&id: &Id| module.storage_class(id) == Some(StorageClass::PushConstant);
        self.variables.iter().chain(&module.globals).copied().find(is_block)
    }

    /// Its type.
    pub(crate) fn push_constant_block(&self) -> Option<TypeId> {
        self.push_constant_variable().map(|variable| self.module().pointee(variable))
    }

    /// The number of invocations in a workgroup along each axis, with the specialization constants as given.
    pub fn workgroup_size(&self) -> [u32; 3] {
        self.workgroup_size
    }

    /// What an image binding's type says of it.
    pub(crate) fn image_type(&self, binding: &Binding) -> Option<ImageType> {
        self.module().image_type(binding.ty)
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
        let Some(declared) = self.image_type(binding) else { return Ok(()) };
        let wants_integers = module[declared.texel].op == Op::TypeInt;
        if image.format.is_integer() != wants_integers && image.format.channel(b'D').is_none() {
            return Err(input!(
                "{binding} holds {}, which {} does not",
                if wants_integers { "integers" } else { "floats" },
                image.format.name()
            ));
        } else if declared.is_multisampled != (image.samples > 1) {
            return Err(input!("{binding} and the image given for it disagree on multisampling"));
        } else if declared.dim == Dim::Cube && (image.size[0] != image.size[1] || image.size[2] % 6 != 0) {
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

/// Whether an instruction is `debugPrintfEXT`, the one instruction of its set.
pub(crate) fn is_print(module: &Module, id: Id) -> bool {
    module[id].op == Op::ExtInst && module.string(module.argument(id, 0), 0) == "NonSemantic.DebugPrintf"
}

/// Only the universal rules apply: both executors follow whatever layout the decorations give.
pub(crate) fn validate(words: &[u32]) -> std::result::Result<(), shadewright_validate::Error> {
    use shadewright_validate::Options;
    shadewright_validate::validate(words, &Options { skip_block_layout: true, ..Options::new(TargetEnv::UNIVERSAL) })
}

/// The binding that a variable is, if it is of a kind that a job can give.
fn binding(module: &Module, variable: &GlobalVariable, is_used: bool) -> Option<Binding> {
    let ((set, binding), ty) = (variable.slot()?, variable.element);
    let kind = match variable.kind {
        Kind::Sampler => BindingKind::Sampler,
        Kind::CombinedImageSampler => BindingKind::CombinedImageSampler,
        Kind::SampledImage => BindingKind::SampledImage,
        Kind::StorageImage | Kind::InputAttachment => BindingKind::StorageImage,
        Kind::UniformTexelBuffer => BindingKind::UniformTexelBuffer,
        Kind::StorageTexelBuffer => BindingKind::StorageTexelBuffer,
        Kind::UniformBuffer => BindingKind::UniformBuffer,
        Kind::StorageBuffer => BindingKind::StorageBuffer,
        _ => return None,
    };
    Some(Binding {
        slot: Slot { set, binding },
        kind,
        name: module.name(variable.id).or(module.name(ty)).unwrap_or_default().into(),
        is_used,
        count: module.element_count(variable.ty),
        format: module.image_type(ty).and_then(|image| Format::of_image(image.format)),
        variable: variable.id,
        ty,
    })
}
