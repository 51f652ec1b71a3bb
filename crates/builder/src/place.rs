//! Places: a pointer or a value, an access chain into it, and a swizzle. Nothing is emitted until one is used.

use shadewright_spirv::{Capability, Decoration, Dim, Id, MemoryAccess, Op, Scope, StorageClass, Version};
use smallvec::SmallVec;

use crate::{Builder, Traits, Words};

/// Up to four components of a vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Swizzle {
    len: u8,
    components: [u8; 4],
}

impl Swizzle {
    /// From the components' indices, of which there must be at most four.
    pub fn new(components: &[u8]) -> Self {
        Self {
            len: components.len() as u8,
            components: std::array::from_fn(|index| components.get(index).copied().unwrap_or(0)),
        }
    }

    /// The indices, in the order of the result.
    pub fn components(&self) -> &[u8] {
        &self.components[..self.len.into()]
    }
}

/// How memory is read and written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Access {
    /// `Volatile`, `Nontemporal` and `NonPrivatePointer`.
    pub flags: MemoryAccess,
    /// In bytes; 0 for none.
    pub alignment: u32,
    /// The scope at which reads are visible and writes available, in the Vulkan memory model.
    pub coherence: Option<Scope>,
}

/// Somewhere that can be read, and unless it is part of a value, written: what `a[i].b.xy` stands for.
#[derive(Clone, Debug)]
pub struct Place {
    /// The memory operands of each load and store through it.
    pub access: Access,
    /// Set to mark the pointer and what is loaded through it.
    pub non_uniform: bool,
    base: Id,
    /// `None` if `base` is a value.
    class: Option<StorageClass>,
    /// What `base` points to, or is.
    base_type: Id,
    indices: SmallVec<[Id; 4]>,
    /// The type after the indices, before the swizzle.
    ty: Id,
    swizzle: Swizzle,
}

impl Place {
    /// `None` for a part of a value.
    pub fn storage_class(&self) -> Option<StorageClass> {
        self.class
    }

    /// The pointer or value that the chain starts from.
    pub fn base(&self) -> Id {
        self.base
    }

    /// The access chain so far, outermost first.
    pub fn indices(&self) -> &[Id] {
        &self.indices
    }

    /// The type of what is there; for a swizzle, of the whole vector.
    pub fn ty(&self) -> Id {
        self.ty
    }

    /// The components that are chosen, if there are several.
    pub fn swizzle(&self) -> &[u8] {
        self.swizzle.components()
    }
}

impl Builder {
    /// What a typed pointer points to.
    #[inline]
    pub fn place(&mut self, pointer: Id) -> Place {
        let pointee = self.type_operands(self.type_of(pointer))[1];
        self.place_as(pointer, pointee)
    }

    /// What any pointer, even an untyped one, points to.
    #[inline]
    pub fn place_as(&mut self, pointer: Id, ty: Id) -> Place {
        self.touch(pointer);
        let class = StorageClass(self.type_operands(self.type_of(pointer))[0]);
        Place { class: Some(class), base_type: ty, ty, ..self.value_place(pointer) }
    }

    /// A value, so that it can be indexed. It cannot be stored to.
    #[inline]
    pub fn value_place(&self, base: Id) -> Place {
        let (ty, non_uniform) = (self.type_of(base), self.is_non_uniform(base));
        let (access, indices, swizzle) = Default::default();
        Place { access, non_uniform, base, class: None, base_type: ty, indices, ty, swizzle }
    }

    /// Narrows a place to a member, or to a part with a known index.
    #[inline]
    pub fn member(&mut self, place: &mut Place, index: u32) {
        let index = place.swizzle().get(index as usize).map_or(index, |&component| component.into());
        place.swizzle = Swizzle::default();
        place.indices.push(self.int(index.cast_signed()));
        place.ty = self.part_type(place.ty, index);
    }

    /// Narrows a place to an element, column or component.
    pub fn index(&mut self, place: &mut Place, mut index: Id) {
        let swizzle = std::mem::take(&mut place.swizzle);
        if !swizzle.components().is_empty() {
            let components: Words = swizzle.components().iter().map(|&component| self.uint(component.into())).collect();
            let table_type = self.vector(shadewright_eval::Scalar::U32, components.len() as u32);
            let table = self.composite(table_type, &components);
            let mut component = self.value_place(table);
            self.index(&mut component, index);
            index = self.load(&component);
        }
        place.non_uniform |= self.is_non_uniform(index);
        if place.indices.is_empty() && place.class != Some(StorageClass::Function) && !self.is_constant(index) {
            self.require_descriptor_indexing(place, self.is_non_uniform(index));
        }
        place.indices.push(index);
        place.ty = self.part_type(place.ty, 0);
    }

    /// Says that the descriptor at a place may differ between invocations, whatever its indices say.
    pub fn make_non_uniform(&mut self, place: &mut Place) {
        place.non_uniform = true;
        if place.indices.first().is_some_and(|&index| !self.is_constant(index)) {
            self.require_descriptor_indexing(place, true);
        }
    }

    /// Narrows a place that holds a vector to some of its components.
    pub fn swizzle(&mut self, place: &mut Place, components: &[u8]) {
        if let &[only] = components {
            return self.member(place, only.into());
        }
        let mut swizzle = Swizzle::new(components);
        for component in swizzle.components.iter_mut().filter(|_| !place.swizzle().is_empty()) {
            *component = place.swizzle.components[usize::from(*component)];
        }
        place.swizzle = swizzle;
    }

    /// A pointer to a place, without its swizzle. A value is first copied to a variable.
    #[inline]
    pub fn address(&mut self, place: &Place) -> Id {
        if place.class.is_some() && place.indices.is_empty() { place.base } else { self.access_chain(place) }
    }

    #[inline(never)]
    fn access_chain(&mut self, place: &Place) -> Id {
        let (base, class) = match place.class {
            Some(class) => (place.base, class),
            None => self.spill(place.base),
        };
        if place.indices.is_empty() {
            return base;
        }
        let mut operands = Words::new();
        let (op, ty) = if self.opcode(self.type_of(base)) == Op::TypeUntypedPointerKHR {
            operands.push(place.base_type);
            (Op::UntypedAccessChainKHR, self.type_of(base))
        } else {
            (Op::AccessChain, self.pointer(class, place.ty))
        };
        operands.push(base);
        place.indices.iter().for_each(|&index| operands.push(index));
        let pointer = self.op(op, ty, &operands);
        self.mark_if_non_uniform(place, pointer)
    }

    /// Reads a place. A part of a value is extracted without memory, unless an array has a run-time index.
    pub fn load(&mut self, place: &Place) -> Id {
        let whole = match place.class.is_none().then(|| self.extract_chain(place)).flatten() {
            Some(part) => part,
            None => {
                let mut operands = Words::new();
                operands.push(self.address(place));
                self.memory_operands(place, MemoryAccess::MakePointerVisible, &mut operands);
                self.op(Op::Load, place.ty, &operands)
            }
        };
        let value = if place.swizzle().is_empty() { whole } else { self.shuffle(whole, place.swizzle()) };
        self.mark_if_non_uniform(place, value)
    }

    /// Stores a value of the place's type. A swizzle leaves the other components untouched, since
    /// another invocation may be writing them.
    pub fn store(&mut self, place: &Place, value: Id) {
        if place.swizzle().is_empty() {
            let mut operands = Words::from_buf_and_len([self.address(place), value, 0, 0, 0, 0, 0, 0], 2);
            self.memory_operands(place, MemoryAccess::MakePointerAvailable, &mut operands);
            return self.effect(Op::Store, &operands);
        }
        for index in 0..place.swizzle().len() as u32 {
            let mut component = place.clone();
            let size = self.scalar_of(place.ty).map_or(4, |scalar| scalar.width() / 8);
            component.access.alignment = component.access.alignment.min(size);
            self.member(&mut component, index);
            let part = self.extract(value, index);
            self.store(&component, part);
        }
    }

    /// Appends the memory operands for reading (`MakePointerVisible`) or writing (`MakePointerAvailable`), if any.
    #[inline]
    pub fn memory_operands(&mut self, place: &Place, direction: MemoryAccess, operands: &mut Words) {
        let Access { mut flags, alignment, coherence } = place.access;
        if alignment != 0 {
            flags |= MemoryAccess::Aligned;
        }
        if coherence.is_some() {
            flags |= direction | MemoryAccess::NonPrivatePointer;
        }
        if flags != MemoryAccess::NONE {
            flags.bits().for_each(|bit| self.require_row(bit.row()));
            operands.push(flags.0);
            operands.extend(Some(alignment).filter(|&bytes| bytes != 0));
            operands.extend(coherence.map(|scope| self.scope(scope)));
        }
    }

    /// The constant for a memory scope.
    pub fn scope(&mut self, scope: Scope) -> Id {
        if scope == Scope::Device && self.memory_model == shadewright_spirv::MemoryModel::Vulkan {
            self.require(Capability::VulkanMemoryModelDeviceScope);
        }
        self.uint(scope.0)
    }

    /// The length of the runtime array at `place`, which is the last member of a structure.
    pub fn array_length(&mut self, place: &Place, result: Id) -> Id {
        let mut structure = Place { ty: place.base_type, ..place.clone() };
        let member = structure.indices.pop().and_then(|index| self.constant_bits(index)).expect("a member") as u32;
        for &index in &structure.indices {
            structure.ty = self.part_type(structure.ty, self.constant_bits(index).unwrap_or(0) as u32);
        }
        let pointer = self.address(&structure);
        match self.opcode(self.type_of(pointer)) {
            Op::TypeUntypedPointerKHR => self.op(Op::UntypedArrayLengthKHR, result, &[structure.ty, pointer, member]),
            _ => self.op(Op::ArrayLength, result, &[pointer, member]),
        }
    }

    #[inline]
    fn mark_if_non_uniform(&mut self, place: &Place, result: Id) -> Id {
        if place.non_uniform {
            self.mark(result, Decoration::NonUniform);
        }
        result
    }

    /// The part of a value, if it can be had without memory.
    fn extract_chain(&mut self, place: &Place) -> Option<Id> {
        let (mut literals, mut ty) = (Words::new(), place.base_type);
        for (position, &index) in place.indices.iter().enumerate() {
            let count = self.part_count(ty).unwrap_or(u32::MAX);
            let Some(literal) = self.constant_bits(index).filter(|&literal| literal < count.into()) else {
                let is_component = matches!(self.opcode(ty), Op::TypeVector | Op::TypeVectorIdEXT);
                let vector = (is_component && position + 1 == place.indices.len())
                    .then(|| self.extract_path(place.base, &literals))?;
                return Some(self.op(Op::VectorExtractDynamic, place.ty, &[vector, index]));
            };
            literals.push(literal as u32);
            ty = self.part_type(ty, literal as u32);
        }
        Some(self.extract_path(place.base, &literals))
    }

    /// A variable that holds `value`. A constant gets one for the whole module, which is never written.
    fn spill(&mut self, value: Id) -> (Id, StorageClass) {
        let ty = self.type_of(value);
        if !self.is_any_constant(value) {
            let variable = self.local_variable(ty, None);
            self.effect(Op::Store, &[variable, value]);
            return (variable, StorageClass::Function);
        }
        let table = self.tables.get(&value).copied().unwrap_or_else(|| {
            let table = self.global_variable(StorageClass::Private, ty, Some(value));
            if self.version >= Version::V1_4 {
                self.decorate(table, Decoration::NonWritable, &[]);
            }
            self.tables.insert(value, table);
            table
        });
        self.touch(table);
        (table, StorageClass::Private)
    }

    /// Declares what indexing an array of descriptors with a variable needs.
    fn require_descriptor_indexing(&mut self, array: &Place, non_uniform: bool) {
        use Capability as C;
        let element = self.innermost_element(array.base_type);
        let is_storage_block = self.traits(element).contains(Traits::BUFFER_BLOCK);
        let image = if self.opcode(element) == Op::TypeSampledImage { self.part_type(element, 0) } else { element };
        let (dynamic, varying) = match (array.class, self.opcode(image), self.type_operands(image)) {
            _ if element == array.base_type || self.opcode(self.type_of(array.base)) != Op::TypePointer => return,
            (Some(StorageClass::Uniform), ..) if !is_storage_block => (None, C::UniformBufferArrayNonUniformIndexing),
            (Some(StorageClass::Uniform | StorageClass::StorageBuffer), ..) => {
                (None, C::StorageBufferArrayNonUniformIndexing)
            }
            (_, Op::TypeImage, &[_, dim, _, _, _, sampled, ..]) => match (Dim(dim), sampled) {
                (Dim::SubpassData, _) => {
                    (Some(C::InputAttachmentArrayDynamicIndexing), C::InputAttachmentArrayNonUniformIndexing)
                }
                (Dim::Buffer, 2) => {
                    (Some(C::StorageTexelBufferArrayDynamicIndexing), C::StorageTexelBufferArrayNonUniformIndexing)
                }
                (Dim::Buffer, _) => {
                    (Some(C::UniformTexelBufferArrayDynamicIndexing), C::UniformTexelBufferArrayNonUniformIndexing)
                }
                (_, 2) => (None, C::StorageImageArrayNonUniformIndexing),
                _ => (None, C::SampledImageArrayNonUniformIndexing),
            },
            (_, Op::TypeSampler, _) => (None, C::SampledImageArrayNonUniformIndexing),
            (_, Op::TypeTensorARM, _) => {
                (Some(C::StorageTensorArrayDynamicIndexingARM), C::StorageTensorArrayNonUniformIndexingARM)
            }
            _ => return,
        };
        if let Some(capability) = if non_uniform { Some(varying) } else { dynamic } {
            self.require(capability);
        }
    }
}
