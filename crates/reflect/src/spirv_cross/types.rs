//! The table of structures, and types' names and sizes.

use rustc_hash::FxHashMap;
use serde_json::json;
use shadewright_ir::{Decorations, Id, ImageType, Member, Module, Qualifiers, Type, TypeId};
use shadewright_source::limits::spirv::TYPE_NESTING;
use shadewright_spirv::{Dim, Op, StorageClass};

use super::{Object, Reporter, put, put_list};
use crate::Error;
use crate::types::scalar_names;

/// For each array whose length specialization can change, the length's id in the module's words.
pub type OpenLengths = FxHashMap<TypeId, u32>;

pub fn open_lengths(module: &Module) -> OpenLengths {
    let open_length = |&id: &Id| match module.ty(module[id].op.is_type().then(|| id.as_type())?) {
        Type::Array { length, .. } if module[length].op != Op::Constant => {
            Some((id.as_type(), module.number_as_read(length)))
        }
        _ => None,
    };
    module.globals.iter().filter_map(open_length).collect()
}

impl Reporter<'_> {
    /// Every structure among the `declared` globals, every pointer that an array holds, and whatever a buffer
    /// reference points to, each by its number.
    pub(super) fn types(&self, declared: &[Id]) -> Result<Object, Error> {
        let (module, mut types, mut depths) = (self.module, Object::new(), vec![0; self.module.bound()]);
        for &id in declared {
            if matches!(module[id].op, Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray) {
                depths[id] = module.uses(id).map(|part| depths[part] + 1).max().unwrap_or(0);
            }
            if depths[id] > TYPE_NESTING.most {
                return Err(Error::Limit(TYPE_NESTING));
            }
        }
        for ty in declared.iter().filter(|&&id| module[id].op == Op::TypeStruct).map(|id| id.as_type()) {
            let mut object = Object::new();
            let members = module.members(ty).into_iter().enumerate().map(|(index, it)| self.member(index, it));
            put(&mut object, "name", Some(self.type_name(ty)));
            put(&mut object, "members", Some(members.collect::<Vec<_>>()));
            types.insert(self.number(ty), object.into());
        }
        for &id in
            declared.iter().filter(|&&id| module[id].op == Op::TypeArray || module[id].op == Op::TypeRuntimeArray)
        {
            let element = module.member_type(id.as_type(), 0);
            if let Some(pointee) = self.physical_pointee(element) {
                let (name, ty) = (self.type_name(pointee), self.number(pointee));
                types.insert(self.number(element), json!({ "name": name, "type": ty, "physical_pointer": true }));
            }
        }
        let pointers = declared.iter().filter(|&&id| module[id].op == Op::TypePointer);
        for pointee in pointers.filter_map(|id| self.physical_pointee(id.as_type())) {
            types
                .entry(self.number(pointee))
                .or_insert_with(|| json!({ "name": self.type_name(pointee), "members": [] }));
        }
        Ok(types)
    }

    fn member(&self, index: usize, member: Member) -> Object {
        let (module, decorations, mut object) = (self.module, member.decorations, Object::new());
        let element = module.innermost_element(member.ty);
        let name = if member.name.is_empty() { format!("_m{index}") } else { member.name.into() };
        put(&mut object, "name", Some(name));
        // A lone pointer goes by what it points to.
        let pointee = self.physical_pointee(member.ty);
        put(&mut object, "type", Some(pointee.map_or_else(|| self.type_reference(element), |it| self.number(it))));
        self.put_array(&mut object, member.ty);
        put(&mut object, "location", decorations.location);
        put(&mut object, "offset", decorations.offset);
        put(&mut object, "array_stride", module.array_stride(member.ty));
        put(&mut object, "matrix_stride", decorations.matrix_stride);
        put(&mut object, "row_major", decorations.has(Qualifiers::ROW_MAJOR).then_some(true));
        put(&mut object, "physical_pointer", pointee.map(|_| true));
        object
    }

    /// The lengths of the arrays of `ty`, innermost first. That of a runtime array is zero.
    pub(super) fn put_array(&self, object: &mut Object, ty: TypeId) {
        let layers = std::iter::successors(Some(ty), |&ty| self.module.element(ty));
        let mut arrays: Vec<_> = layers.filter(|&ty| self.module.element(ty).is_some()).collect();
        arrays.reverse();
        let length = |ty: &TypeId| self.open_lengths.get(ty).copied().or(self.module.member_count(*ty)).unwrap_or(0);
        put_list(object, "array", arrays.iter().map(length).collect());
        put_list(
            object,
            "array_size_is_literal",
            arrays.iter().map(|ty| !self.open_lengths.contains_key(ty)).collect(),
        );
    }

    /// What a buffer reference points to, without the arrays around that.
    fn physical_pointee(&self, ty: TypeId) -> Option<TypeId> {
        match self.module.ty(ty) {
            Type::Pointer { class: StorageClass::PhysicalStorageBuffer, pointee } if pointee != TypeId::NONE => {
                Some(self.module.innermost_element(pointee))
            }
            _ => None,
        }
    }

    /// The key in `types` of a structure or a pointer, or any other type's name.
    pub(super) fn type_reference(&self, ty: TypeId) -> String {
        if matches!(self.module[ty].op, Op::TypeStruct | Op::TypePointer) {
            self.number(ty)
        } else {
            self.type_name(ty)
        }
    }

    pub(super) fn type_name(&self, ty: TypeId) -> String {
        let module = self.module;
        let prefix = |ty| module.shape(ty).map_or("", |shape| scalar_names(shape.scalar).1);
        match (module.ty(ty), module.image_type(ty)) {
            (Type::Scalar(scalar), _) => scalar_names(scalar).0.into(),
            (Type::Vector { component, count }, _) => format!("{}vec{count}", prefix(component)),
            (Type::Matrix { column, count }, _) => match module.vector_size(column).filter(|&rows| rows != count) {
                Some(rows) => format!("{}mat{count}x{rows}", prefix(column)),
                None => format!("{}mat{count}", prefix(column)),
            },
            (Type::Struct { .. }, _) => self.name(ty).unwrap_or_else(|| self.number(ty)),
            (Type::Sampler, _) => "sampler".into(),
            (declared, Some(image)) => {
                image_name(prefix(image.texel), image, matches!(declared, Type::SampledImage { .. }))
            }
            (Type::Other(Op::TypeAccelerationStructureKHR), _) => "accelerationStructureNV".into(),
            (Type::Other(Op::TypeTensorARM), _) if module.operands(ty).len() > 1 => {
                let element = module.scalar(module.argument(ty, 0).as_type()).map_or("???", |it| scalar_names(it).0);
                format!("tensorARM<{element}, {}u>", module.index(module.argument(ty, 1)).unwrap_or(0))
            }
            _ => "???".into(),
        }
    }

    /// The end of the member that starts last, without padding after it. A runtime array takes no room.
    pub(super) fn block_size(&self, block: TypeId) -> u64 {
        let last = self.module.members(block).into_iter().max_by_key(|member| member.decorations.offset);
        last.map_or(0, |it| self.size(it.ty, it.decorations).saturating_add(it.decorations.offset.unwrap_or(0).into()))
    }

    fn size(&self, ty: TypeId, decorations: Decorations) -> u64 {
        let module = self.module;
        let times = |a: Option<u32>, b: Option<u32>| u64::from(a.unwrap_or(0)) * u64::from(b.unwrap_or(0));
        let bytes = |scalar| module.width(scalar).map(|bits| bits / 8);
        match module.ty(ty) {
            Type::Scalar(_) => times(Some(1), bytes(ty)),
            Type::Vector { component, count } => times(Some(count), bytes(component)),
            Type::Matrix { column, .. } if decorations.has(Qualifiers::ROW_MAJOR) => {
                times(module.vector_size(column), decorations.matrix_stride)
            }
            Type::Matrix { count, .. } => times(Some(count), decorations.matrix_stride),
            Type::Array { .. } => times(module.member_count(ty), module.array_stride(ty)),
            Type::Struct { .. } => self.block_size(ty),
            Type::Pointer { .. } => size_of::<u64>() as u64,
            _ => 0,
        }
    }
}

fn image_name(prefix: &str, image: ImageType, has_sampler: bool) -> String {
    let only = |is_wanted: bool, text: &'static str| if is_wanted { text } else { "" };
    let class = match image.dim {
        Dim::SubpassData => return format!("{prefix}subpassInput{}", only(image.is_multisampled, "MS")),
        _ if has_sampler => "sampler",
        _ if image.is_storage => "image",
        Dim::Buffer => "sampler",
        _ => "texture",
    };
    let dim = match image.dim {
        Dim::Dim1D => "1D",
        Dim::Dim3D => "3D",
        Dim::Cube => "Cube",
        Dim::Rect => "2DRect",
        Dim::Buffer => "Buffer",
        _ => "2D",
    };
    let (samples, layers) = (only(image.is_multisampled, "MS"), only(image.is_arrayed, "Array"));
    format!("{prefix}{class}{dim}{samples}{layers}{}", only(has_sampler && image.is_depth, "Shadow"))
}
