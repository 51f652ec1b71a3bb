//! Global and local variables, and specialization constants.

use shadewright_eval::Scalar;
use shadewright_spirv::{BuiltIn, Capability, Decoration, Id, StorageClass, Version};

use super::decorations::Target;
use super::types::Form;
use super::{Emitter, Slot};
use crate::options::Stage;
use crate::program::{NodeKind, Traits, Usage, Variable, VariableId};
use crate::qualifiers::{Flags, Key, Storage};
use crate::syntax::SpirvQualifier;
use crate::types::{Contents, Type};

impl Emitter<'_> {
    /// Declares what the shader declared, used or not. Built-in variables wait until code names them.
    pub(super) fn globals(&mut self) {
        for &id in &self.program.globals {
            let variable = &self.program.variables[id];
            let is_dormant = variable.usage.contains(Usage::PREDECLARED) && !variable.usage.contains(Usage::REDECLARED);
            let is_specialized = variable.qualifiers.layout.has(Key::ConstantId)
                || variable
                    .initializer
                    .is_some_and(|node| self.program.nodes[node].traits.contains(Traits::SPECIALIZED));
            let is_wanted = match variable.qualifiers.storage {
                Storage::Const => is_specialized && !is_dormant,
                Storage::Global | Storage::Shared => false,
                _ => {
                    let is_combined =
                        self.options.combine_samplers && matches!(self.types.innermost(variable.ty), Type::Sampler(_));
                    !(is_dormant || is_combined || self.is_in_heap(variable))
                }
            };
            if is_wanted {
                self.slot(id);
            }
            if variable.qualifiers.storage == Storage::Const && !is_dormant {
                self.describe_constant(id);
            }
        }
    }

    #[inline]
    pub(super) fn slot(&mut self, id: VariableId) -> Slot {
        if let Slot::None = self.slots[id] {
            let (variable, span) = (&self.program.variables[id], self.builder.span);
            self.builder.span = variable.span;
            self.slots[id] = match variable.qualifiers.storage {
                Storage::Const => Slot::Value(self.spec_constant(variable)),
                Storage::Local => Slot::Pointer(self.local(id)),
                _ => Slot::Pointer(self.global(id)),
            };
            self.builder.span = span;
        }
        self.slots[id]
    }

    pub(super) fn local(&mut self, id: VariableId) -> Id {
        let variable = &self.program.variables[id];
        let ty = self.ty(variable.ty);
        let pointer = self.builder.local_variable(ty, None);
        self.name(pointer, variable.name);
        self.decorate_precision(Target(pointer, None), &variable.qualifiers);
        self.decorate_aliasing(pointer, variable.ty, variable.qualifiers.flags, true);
        self.decorate_volatile(pointer, variable);
        pointer
    }

    /// For a variable that is in no buffer or image. The qualifiers of a reference are about what it points to.
    #[inline]
    fn decorate_volatile(&mut self, pointer: Id, variable: &Variable) {
        if variable.qualifiers.flags.contains(Flags::VOLATILE) && !self.types.contains(variable.ty, Contents::REFERENCE)
        {
            self.decorate_flags(Target(pointer, None), Flags::VOLATILE);
        }
    }

    fn spec_constant(&mut self, variable: &Variable) -> Id {
        let initializer = variable.initializer.expect("a constant has a value");
        let id = match (
            variable.qualifiers.layout.get(Key::ConstantId),
            variable.ty.as_scalar().zip(self.program.value(initializer)),
        ) {
            _ if variable.built_in.is_some() => return self.workgroup_size(),
            (Some(spec_id), Some((scalar, default))) => self.builder.spec_constant(scalar, default[0], Some(spec_id)),
            _ if matches!(self.program.nodes[initializer].kind, NodeKind::Variable(_)) => {
                return self.value(initializer);
            }
            _ => self.value(initializer),
        };
        self.name(id, variable.name);
        if variable.qualifiers.layout.has(Key::ConstantId) {
            self.decorate_precision(Target(id, None), &variable.qualifiers);
        }
        variable
            .qualifiers
            .intrinsics
            .iter()
            .for_each(|intrinsic| self.intrinsic_decoration(Target(id, None), intrinsic));
        id
    }

    pub(super) fn storage_class(&self, variable: &Variable) -> StorageClass {
        let (layout, is_block) = (&variable.qualifiers.layout, self.types.as_block(variable.ty).is_some());
        match variable.qualifiers.storage {
            Storage::In => StorageClass::Input,
            Storage::Out => StorageClass::Output,
            Storage::Uniform if layout.has(Key::PushConstant) => StorageClass::PushConstant,
            Storage::Uniform if is_block => StorageClass::Uniform,
            Storage::Uniform if layout.has(Key::TileAttachment) => StorageClass::TileAttachmentQCOM,
            Storage::Uniform if self.types.contains(variable.ty, Contents::COUNTER) => StorageClass::AtomicCounter,
            Storage::Uniform => StorageClass::UniformConstant,
            Storage::Buffer if layout.has(Key::ShaderRecord) => StorageClass::ShaderRecordBufferKHR,
            Storage::Buffer if self.uses_storage_buffers() => StorageClass::StorageBuffer,
            Storage::Buffer => StorageClass::Uniform,
            Storage::Shared => StorageClass::Workgroup,
            Storage::TaskPayload => StorageClass::TaskPayloadWorkgroupEXT,
            Storage::RayPayload => StorageClass::RayPayloadKHR,
            Storage::RayPayloadIn => StorageClass::IncomingRayPayloadKHR,
            Storage::HitAttribute => StorageClass::HitAttributeKHR,
            Storage::CallableData => StorageClass::CallableDataKHR,
            Storage::CallableDataIn => StorageClass::IncomingCallableDataKHR,
            Storage::HitObjectAttributeNV => StorageClass::HitObjectAttributeNV,
            Storage::HitObjectAttributeEXT => StorageClass::HitObjectAttributeEXT,
            Storage::TileImage => StorageClass::TileImageEXT,
            Storage::Spirv => {
                StorageClass(variable.qualifiers.intrinsic(SpirvQualifier::StorageClass).map_or(0, |it| it.number))
            }
            _ => StorageClass::Private,
        }
    }

    fn global(&mut self, id: VariableId) -> Id {
        let variable = &self.program.variables[id];
        let (class, qualifiers, is_block) =
            (self.storage_class(variable), &variable.qualifiers, self.types.as_block(variable.ty).is_some());
        let built_in = variable.built_in.map(|built_in| self.client_built_in(built_in));
        if let Some(&(.., known)) =
            self.built_ins.iter().find(|&&(own, own_class, _)| (Some(own), own_class) == (built_in, class))
        {
            return known;
        }
        let ty = self.qualified_type(variable.compared.unwrap_or(declared_type(variable)), qualifiers, Form::Plain);
        let is_preset = |&node: &_| {
            self.program.nodes[node].value.is_some() || matches!(self.program.nodes[node].kind, NodeKind::Null)
        };
        let initializer = match variable.initializer.filter(is_preset) {
            // Workgroup memory takes no other spelling of zero.
            _ if class == StorageClass::Workgroup
                && (variable.initializer.is_some() || qualifiers.flags.contains(Flags::ZEROED)) =>
            {
                Some(self.builder.constant_null(ty))
            }
            Some(node) if !self.program.dialect.is_vulkan() || class != StorageClass::UniformConstant => {
                Some(self.value(node))
            }
            _ if qualifiers.flags.contains(Flags::ZEROED) => Some(self.builder.null(ty)),
            _ if class == StorageClass::Private => self.starting_value(variable.ty),
            _ => None,
        };
        let pointer = self.builder.global_variable(class, ty, initializer);
        let target = Target(pointer, None);
        // Reflection libraries tell an empty name from none.
        self.name(pointer, if variable.usage.contains(Usage::ANONYMOUS) { crate::names::NONE } else { variable.name });
        if class == StorageClass::Workgroup {
            self.decorate_volatile(pointer, variable);
        }
        self.decorate_precision(target, qualifiers);
        self.decorate_aliasing(pointer, variable.ty, qualifiers.flags, true);
        let has_memory = matches!(
            class,
            StorageClass::UniformConstant | StorageClass::TileAttachmentQCOM | StorageClass::StorageBuffer
        ) || class == StorageClass::Uniform;
        self.decorate_flags(target, if has_memory { qualifiers.flags } else { qualifiers.flags - Flags::MEMORY });
        self.decorate_layout(target, qualifiers);
        let is_loose = class == StorageClass::UniformConstant
            && qualifiers.layout.has(Key::Location)
            && !self.types.contains(variable.ty, Contents::OPAQUE);
        if qualifiers.layout.has(Key::Set) && !qualifiers.layout.has(Key::Binding) && !is_loose {
            self.builder.decorate(pointer, Decoration::Binding, &[0]);
        }
        if self.types.is_unsized(variable.ty) {
            self.builder.require(Capability::RuntimeDescriptorArray);
        }
        if is_block && class == StorageClass::Workgroup {
            self.builder.require(Capability::WorkgroupMemoryExplicitLayoutKHR);
            self.builder.decorate(pointer, Decoration::Aliased, &[]);
        }
        if let Some(built_in) = built_in {
            self.built_in(pointer, built_in, class, variable);
        }
        if variable.usage.contains(Usage::READ_BACK) {
            let bare = self.type_as(variable.ty, Form::Bare, Default::default());
            self.copies.insert(id, self.builder.global_variable(StorageClass::Workgroup, bare, None));
        }
        // A stage's inputs and outputs must match its neighbours' whether or not it uses them.
        if qualifiers.storage.is_varying() || class == StorageClass::PushConstant || qualifiers.storage.is_resource() {
            self.interface.push(pointer);
        }
        self.describe_global(pointer, variable);
        pointer
    }

    /// Relaxed rules give OpenGL's names to Vulkan's indices.
    fn client_built_in(&self, built_in: BuiltIn) -> BuiltIn {
        match built_in {
            BuiltIn::VertexId if self.program.dialect.is_vulkan() => BuiltIn::VertexIndex,
            BuiltIn::InstanceId if self.program.dialect.is_vulkan() && self.program.dialect.stage == Stage::Vertex => {
                BuiltIn::InstanceIndex
            }
            other => other,
        }
    }

    fn built_in(&mut self, pointer: Id, built_in: BuiltIn, class: StorageClass, variable: &Variable) {
        let stage = self.program.dialect.stage;
        self.built_ins.push((built_in, class, pointer));
        self.decorate_built_in(Target(pointer, None), built_in, true);
        if stage == Stage::Fragment
            && class == StorageClass::Input
            && self.types.contains(variable.ty, Contents::INTEGER)
        {
            self.builder.decorate(pointer, Decoration::Flat, &[]);
        }
        if self.is_volatile(built_in) && !self.has_vulkan_memory_model() {
            self.builder.decorate(pointer, Decoration::Volatile, &[]);
            if stage.is_ray_tracing() {
                self.builder.decorate(pointer, Decoration::Coherent, &[]);
            }
        }
    }

    /// Whether a built-in input can change while the shader runs.
    pub(super) fn is_volatile(&self, built_in: BuiltIn) -> bool {
        let stage = self.program.dialect.stage;
        match built_in {
            BuiltIn::HelperInvocation => self.builder.version() >= Version::V1_6,
            BuiltIn::RayTmaxKHR => {
                stage == Stage::Intersection && self.program.dialect.is_on(crate::tables::Extension::EXT_ray_tracing)
            }
            BuiltIn::SMIDNV | BuiltIn::WarpIDNV | BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId => {
                stage.is_ray_tracing() && stage != Stage::AnyHit
            }
            _ => {
                (BuiltIn::SubgroupEqMask..=BuiltIn::SubgroupLtMask).contains(&built_in)
                    && stage.is_ray_tracing()
                    && stage != Stage::AnyHit
            }
        }
    }
}

/// A variable's type in SPIR-V, which for a few built-ins is not its type in GLSL.
pub fn declared_type(variable: &Variable) -> Type {
    match (variable.built_in, variable.ty) {
        (Some(_), Type::Numeric(shape)) if shape.scalar == Scalar::U64 => Type::vector(Scalar::U32, 4),
        (Some(BuiltIn::ObjectToWorldKHR | BuiltIn::WorldToObjectKHR), _) => {
            Type::Numeric(shadewright_eval::Shape::matrix(Scalar::F32, 4, 3))
        }
        (Some(BuiltIn::SubgroupSize), _) => Type::UINT,
        (_, ty) => ty,
    }
}
