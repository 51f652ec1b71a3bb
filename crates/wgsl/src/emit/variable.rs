//! Module-scope variables.

use shadewright_builder::Place;
use shadewright_spirv::{Decoration, MemoryAccess, StorageClass};

use super::*;

pub(super) fn storage_class(space: Space) -> StorageClass {
    match space {
        Space::Function => StorageClass::Function,
        Space::Private => StorageClass::Private,
        Space::Workgroup => StorageClass::Workgroup,
        Space::Uniform => StorageClass::Uniform,
        Space::Storage => StorageClass::StorageBuffer,
        Space::Immediate => StorageClass::PushConstant,
        Space::Handle => StorageClass::UniformConstant,
    }
}

impl Emitter<'_> {
    #[inline]
    pub(super) fn variable(&mut self, id: VariableId) -> View {
        let variable = &self.module.variables[id];
        self.keep_variable(id);
        self.root_view(self.variables[id.index()], variable.space, variable.ty)
    }

    #[inline]
    pub(super) fn keep_variable(&mut self, id: VariableId) {
        if self.variables[id.index()] == 0 {
            self.variables[id.index()] = self.declare_variable(id);
        }
    }

    /// The SPIR-V type of a variable that holds a WGSL type.
    pub(super) fn root_type(&mut self, space: Space, ty: Type) -> Id {
        match self.raw_unit(space, ty) {
            Some(unit) => self.raw_type(space, ty, unit),
            None if self.is_split(space, ty) => self.split_block(ty).id,
            None if space.is_host_shared() => self.block_type(space, ty),
            None => self.ty(ty),
        }
    }

    /// All of the memory behind a pointer to a [`Self::root_type`].
    #[inline]
    pub(super) fn root_view(&mut self, pointer: Id, space: Space, ty: Type) -> View {
        let mut place = self.place(pointer);
        let unit = self.raw_unit(space, ty);
        if unit.is_none() && self.is_split(space, ty) {
            return self.split_root(place, ty);
        }
        if space.is_host_shared() && (unit.is_some() || self.is_wrapped(space, ty)) {
            self.b.member(&mut place, 0);
        }
        match unit {
            Some(unit) => self.raw_root(place, unit, ty),
            None => View::typed(place),
        }
    }

    #[inline]
    pub(super) fn place(&mut self, pointer: Id) -> Place {
        let mut place = self.b.place(pointer);
        let is_shared = matches!(place.storage_class(), Some(StorageClass::Workgroup | StorageClass::StorageBuffer));
        if is_shared && self.uses_vulkan_memory_model() {
            place.access.flags = MemoryAccess::NonPrivatePointer;
        }
        place
    }

    #[inline(never)]
    fn declare_variable(&mut self, variable: VariableId) -> Id {
        let Variable { ident, ty, space, access, binding, initializer } = self.module.variables[variable];
        let constant = initializer.and_then(|it| self.module.info(it).constant).unwrap_or(Constant::ZERO);
        let root_type = self.block_with_depth_range(variable).unwrap_or_else(|| self.root_type(space, ty));
        let first_value = (space == Space::Private).then(|| self.constant(constant, ty));
        let id = self.b.global_variable(storage_class(space), root_type, first_value);
        self.b.name(id, &self.tree[ident.name]);
        if let Some((group, binding)) = binding {
            self.b.decorate(id, Decoration::DescriptorSet, &[group]);
            self.b.decorate(id, Decoration::Binding, &[binding]);
        }
        let element = if let Kind::BindingArray(element, _) = self.types.kind(ty) { element } else { ty };
        let access = match self.types.kind(element) {
            Kind::Texture(texture) if texture.kind.is_storage() => texture.access,
            _ if space == Space::Storage => access,
            _ => return id,
        };
        match access {
            Access::Read => self.b.decorate(id, Decoration::NonWritable, &[]),
            Access::Write => self.b.decorate(id, Decoration::NonReadable, &[]),
            // Without it a barrier would not make writes visible; with it every access is slower.
            Access::ReadWrite if self.module.has_resource_barriers && !self.uses_vulkan_memory_model() => {
                self.b.decorate(id, Decoration::Coherent, &[]);
            }
            Access::ReadWrite => {}
        }
        id
    }
}
