//! Module-scope variables, and their first values.

use shadewright_builder::{Operator, Place};
use shadewright_spirv::{Decoration, LoopControl, MemoryAccess, SelectionControl, StorageClass};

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
            self.variables[id.index()] = self.declare_variable(&self.module.variables[id]);
        }
    }

    /// The SPIR-V type of a variable that holds a WGSL type.
    pub(super) fn root_type(&mut self, space: Space, ty: Type) -> Id {
        match self.raw_unit(space, ty) {
            Some(unit) => self.raw_type(space, ty, unit),
            None if space.is_host_shared() => self.block_type(ty),
            None => self.ty(ty),
        }
    }

    /// All of the memory behind a pointer to a [`Self::root_type`].
    #[inline]
    pub(super) fn root_view(&mut self, pointer: Id, space: Space, ty: Type) -> View {
        let mut place = self.place(pointer);
        let unit = self.raw_unit(space, ty);
        if space.is_host_shared() && (unit.is_some() || self.is_wrapped(ty)) {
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
    fn declare_variable(&mut self, variable: &Variable) -> Id {
        let &Variable { ident, ty, space, access, binding, initializer } = variable;
        let constant = initializer.and_then(|it| self.module.info(it).constant).unwrap_or(Constant::ZERO);
        let (root_type, first_value) =
            (self.root_type(space, ty), (space == Space::Private).then(|| self.constant(constant, ty)));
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

    /// Stores the first values of private variables that depend on overrides.
    pub(super) fn initialise_private(&mut self, used: &VariableSet) {
        for id in used.iter() {
            let Variable { ty, initializer, .. } = self.module.variables[id];
            if let Some(initializer) = initializer.filter(|&it| self.module.info(it).constant.is_none()) {
                let (view, value) = (self.variable(id), self.value(initializer));
                self.store(&view, ty, value);
            }
        }
    }

    /// Sets workgroup variables to zero, with every invocation taking a share of each array.
    pub(super) fn initialise_workgroup(&mut self, variables: &[VariableId], index: Id, invocations: Id) {
        let (mut work, mut singles) = (Vec::new(), Vec::new());
        for &id in variables.iter().rev() {
            work.push(self.variable(id).place);
        }
        while let Some(place) = work.pop().filter(|_| !self.b.has_failed()) {
            match self.b.opcode(place.ty()) {
                Op::TypeArray => self.zero_array(place, index, invocations),
                Op::TypeStruct => {
                    for member in (0..self.b.type_operands(place.ty()).len() as u32).rev() {
                        work.push(place.clone());
                        self.b.member(work.last_mut().expect("just pushed"), member);
                    }
                }
                _ => singles.push(place),
            }
        }
        if !singles.is_empty() {
            let first = self.b.uint(0);
            let is_first = self.b.binary(Operator::Equal, index, first);
            let selection = self.b.begin_if(is_first, false, SelectionControl::NONE);
            singles.iter().for_each(|place| self.store_zero(place));
            self.b.end_if(selection);
        }
        self.workgroup_barrier();
    }

    fn store_zero(&mut self, place: &Place) {
        let zero = self.b.null(place.ty());
        self.b.store(place, zero);
    }

    /// Arrays of arrays count as one, so that a short outer array does not leave invocations idle.
    fn zero_array(&mut self, mut place: Place, index: Id, invocations: Id) {
        let (mut lengths, mut ty) = (Vec::new(), place.ty());
        while let (Op::TypeArray, &[element, length]) = (self.b.opcode(ty), self.b.type_operands(ty)) {
            lengths.push(length);
            ty = element;
        }
        let one = self.b.uint(1);
        let total = lengths.iter().fold(one, |total, &length| self.arithmetic(Operator::Multiply, total, length));
        let uint = self.ty(Type::U32);
        let counter = self.b.local_variable(uint, None);
        self.b.effect(Op::Store, &[counter, index]);
        self.b.begin_loop(LoopControl::NONE, &[]);
        let at = self.b.op(Op::Load, uint, &[counter]);
        let goes_on = self.b.binary(Operator::Less, at, total);
        self.b.break_unless(goes_on);
        let (mut indices, mut rest) = (Vec::new(), at);
        for &length in lengths[1..].iter().rev() {
            indices.push(self.b.op(Op::UMod, uint, &[rest, length]));
            rest = self.b.op(Op::UDiv, uint, &[rest, length]);
        }
        indices.into_iter().chain([rest]).rev().for_each(|index| self.b.index(&mut place, index));
        self.store_zero(&place);
        self.b.begin_continuing();
        let next = self.b.op(Op::IAdd, uint, &[at, invocations]);
        self.b.effect(Op::Store, &[counter, next]);
        self.b.end_loop(None);
    }
}
