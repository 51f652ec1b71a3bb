//! A shader's blocks as structures of the host's language, with constants for its sets, bindings and workgroup sizes.
//!
//! All padding is spelt out, and a vector or a matrix is an array of its scalars. So a structure has the same offsets
//! with any compiler, which its assertions then confirm.

pub(crate) mod c;
pub(crate) mod rust;

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright::eval::Scalar;
use shadewright::reflect::{Kind, Member, Reflection, Type};
use shadewright::spirv::Id;

/// The keywords of C, C++ and Rust that a shader may use as names, and the names of what the declarations add.
const TAKEN: &str = "Self ZERO _ abstract alignas alignof and as asm assert async auto await become bitand bitor bool box case catch char \
    class compl concept const consteval constexpr constinit crate decltype default delete double dyn enum explicit export extern \
    final float fn friend gen goto impl in inline int let long loop macro match mod move mut mutable namespace new noexcept not \
    nullptr operator or override priv private protected pub public ref register requires restrict self short signed sizeof \
    static super template this throw trait try type typedef typeid typename typeof union unsafe unsigned unsized use using \
    virtual volatile where xor yield f32 f64 i8 i16 i32 i64 u8 u16 u32 u64 usize core";

#[derive(Clone)]
enum HostType {
    Scalar(Scalar),
    Array(Box<HostType>, u64),
    /// An index into [`Interface::structures`].
    Structure(usize),
}

#[derive(Clone)]
struct Field {
    name: String,
    offset: u64,
    ty: HostType,
    is_padding: bool,
}

struct Structure {
    name: String,
    fields: Vec<Field>,
    size: u64,
    alignment: u64,
    /// Whether what follows it starts before its alignment would allow, as the scalar layout lets it.
    is_packed: bool,
}

/// What a host needs to know of one module.
#[derive(Default)]
pub(crate) struct Interface {
    /// Each after those that it holds.
    structures: Vec<Structure>,
    /// The type of each element of an array without a length, which no structure can hold.
    elements: Vec<(String, HostType)>,
    constants: Vec<(String, u64)>,
}

/// Makes names into identifiers that differ from each other in more than their letters' case.
#[derive(Default)]
struct Names(FxHashSet<String>);

impl Names {
    fn claim(&mut self, wanted: &str, fallback: &str) -> String {
        let wanted: String = wanted.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect();
        let stem = if wanted.starts_with(|first: char| !first.is_ascii_digit()) {
            wanted
        } else {
            format!("{fallback}{wanted}")
        };
        let stem = if TAKEN.split(' ').any(|word| word == stem) { stem + "_" } else { stem };
        let mut name = stem.clone();
        // Counting from the number of names finds a free one at once, however many are alike.
        for number in self.0.len().. {
            if self.0.insert(name.to_uppercase()) {
                break;
            }
            name = format!("{stem}_{number}");
        }
        name
    }
}

struct Builder<'a> {
    module: &'a Reflection,
    interface: Interface,
    /// Types and constants have a scope each in Rust, and differ by their suffixes in C.
    type_names: Names,
    constant_names: Names,
    /// The structures so far, by their type and size.
    declared: FxHashMap<(Id, u64), usize>,
    /// The blocks that WGSL's compiler added, each with its variable's name.
    wrappers: FxHashMap<Id, &'a str>,
    /// The blocks that are still to be declared, and all that have been among those.
    blocks: (Vec<Id>, FxHashSet<Id>),
}

impl Interface {
    pub fn of(module: &Reflection) -> Result<Interface, String> {
        let (interface, type_names, constant_names, declared, wrappers, blocks) = Default::default();
        let mut builder = Builder { module, interface, type_names, constant_names, declared, wrappers, blocks };
        for variable in module.variables.iter().filter(|it| it.kind.is_descriptor() || it.kind == Kind::PushConstant) {
            let block = module.block(variable.ty);
            let name = if variable.name.is_empty() { block.map_or("", |it| &it.name) } else { &variable.name };
            builder.constants(name, "resource", [("SET", variable.set), ("BINDING", variable.binding)]);
            // WGSL's compiler wraps a block around a variable's type. The source has no name for it but the variable's.
            let id = module.unwrap_arrays(variable.ty).0;
            match block.filter(|it| it.name.ends_with("_block")).map(|it| &it.members[..]) {
                Some([only]) if only.name == "inner" && matches!(module.ty(only.ty), Type::Struct(_)) => {
                    builder.add_block(only.ty)
                }
                Some([only]) if only.name == "inner" => {
                    builder.wrappers.insert(id, name);
                    builder.add_block(id);
                }
                _ => builder.add_block(id),
            }
        }
        for entry_point in &module.entry_points {
            let [x, y, z] = entry_point.workgroup_size.unwrap_or_default().map(|size| size.value);
            builder.constants(
                &entry_point.name,
                "main",
                [("WORKGROUP_SIZE_X", x), ("WORKGROUP_SIZE_Y", y), ("WORKGROUP_SIZE_Z", z)],
            );
        }
        builder.blocks.0.reverse();
        while let Some(block) = builder.blocks.0.pop() {
            builder.structure(block, None, u64::MAX)?;
        }
        Ok(builder.interface)
    }

    fn size(&self, ty: &HostType) -> u64 {
        match ty {
            HostType::Scalar(scalar) => scalar.width().div_ceil(8).into(),
            HostType::Array(element, length) => self.size(element).saturating_mul(*length),
            &HostType::Structure(index) => self.structures[index].size,
        }
    }

    fn alignment(&self, ty: &HostType) -> u64 {
        match ty {
            HostType::Scalar(_) => self.size(ty),
            HostType::Array(element, _) => self.alignment(element),
            &HostType::Structure(index) => self.structures[index].alignment,
        }
    }
}

fn array(element: HostType, length: u64) -> HostType {
    HostType::Array(Box::new(element), length)
}

impl Builder<'_> {
    fn constants<const N: usize>(&mut self, owner: &str, fallback: &str, values: [(&str, Option<u32>); N]) {
        let owner = if owner.is_empty() { fallback } else { owner };
        for (suffix, value) in values {
            let constant =
                value.map(|value| (self.constant_names.claim(&format!("{owner}_{suffix}"), fallback), value.into()));
            self.interface.constants.extend(constant);
        }
    }

    fn add_block(&mut self, id: Id) {
        let has_layout = matches!(self.module.ty(id), Type::Struct(it) if it.size.is_some());
        self.blocks.0.extend((has_layout && self.blocks.1.insert(id)).then_some(id));
    }

    /// The host's type for a part of `member`. An element of an array takes exactly its `stride`; anything else takes
    /// at most `room`.
    fn host_type(&mut self, id: Id, member: &Member, stride: Option<u64>, room: u64) -> Result<HostType, String> {
        let own = match *self.module.ty(id) {
            Type::Numeric { scalar, rows, columns: 1 } => {
                let bytes = self.interface.size(&HostType::Scalar(scalar));
                let length = stride.filter(|stride| stride % bytes == 0).map_or(rows.into(), |stride| stride / bytes);
                if length == 1 { HostType::Scalar(scalar) } else { array(HostType::Scalar(scalar), length) }
            }
            Type::Numeric { scalar, rows, columns } => {
                let length =
                    u64::from(member.matrix_stride.unwrap_or(0)) / self.interface.size(&HostType::Scalar(scalar));
                array(array(HostType::Scalar(scalar), length), if member.is_row_major { rows } else { columns }.into())
            }
            Type::Array { element, length, stride } => array(
                self.host_type(element, member, stride.map(u64::from), u64::MAX)?,
                length.value.unwrap_or(0).into(),
            ),
            Type::Struct(_) => return self.structure(id, stride, room).map(HostType::Structure),
            Type::Pointer { pointee } => {
                self.add_block(pointee);
                HostType::Scalar(Scalar::U64)
            }
            _ => return Err(format!("the member `{}` has no type on the host", member.name)),
        };
        match stride.filter(|&stride| stride != self.interface.size(&own)) {
            Some(stride) => {
                let value = Field { name: "value".into(), offset: 0, ty: own, is_padding: false };
                self.declare(&format!("{}_padded", member.name), vec![value], stride).map(HostType::Structure)
            }
            None => Ok(own),
        }
    }

    fn structure(&mut self, id: Id, stride: Option<u64>, room: u64) -> Result<usize, String> {
        let Type::Struct(structure) = self.module.ty(id) else { return Err("a block is no structure".into()) };
        let key = (id, stride.unwrap_or(room.min(structure.size.unwrap_or(0).next_multiple_of(8))));
        if let Some(&index) = self.declared.get(&key) {
            return Ok(index);
        }
        let mut members: Vec<&Member> = structure.members.iter().collect();
        members.sort_by_key(|member| member.offset);
        let (mut names, mut fields, mut tail) = (Names::default(), Vec::new(), None);
        for (index, member) in members.iter().enumerate() {
            let (name, offset) = (names.claim(&member.name, "member"), u64::from(member.offset.unwrap_or(0)));
            let end = members.get(index + 1).and_then(|next| next.offset).map_or(stride.unwrap_or(room), u64::from);
            match self.host_type(member.ty, member, None, end.saturating_sub(offset))? {
                HostType::Array(element, 0) => tail = Some((name, offset, *element)),
                ty => fields.push(Field { name, offset, ty, is_padding: false }),
            }
        }
        let end = fields.last().map_or(0, |last| last.offset + self.interface.size(&last.ty));
        let alignment = fields.iter().map(|field| self.interface.alignment(&field.ty)).max().unwrap_or(1);
        let size =
            stride.or(tail.as_ref().map(|&(_, offset, _)| offset)).unwrap_or(end.next_multiple_of(alignment).min(room));
        let wrapped = self.wrappers.get(&id).copied();
        let index = self.declare(wrapped.unwrap_or(&structure.name), fields, size)?;
        if let Some((name, offset, element)) = tail {
            let owner = &self.interface.structures[index].name;
            let name = if wrapped.is_some() { owner.clone() } else { format!("{owner}_{name}") };
            let numbers = [("OFFSET", offset), ("STRIDE", self.interface.size(&element))];
            self.constants(&name, "", numbers.map(|(suffix, number)| (suffix, u32::try_from(number).ok())));
            self.interface.elements.push((self.type_names.claim(&format!("{name}_element"), ""), element));
        }
        Ok(*self.declared.entry(key).or_insert(index))
    }

    /// Adds a structure of `size` bytes, with padding wherever these fields leave a gap.
    fn declare(&mut self, name: &str, own: Vec<Field>, size: u64) -> Result<usize, String> {
        let (mut names, mut fields, mut end) =
            (Names(own.iter().map(|it| it.name.to_uppercase()).collect()), Vec::new(), 0);
        for field in own.into_iter().map(Some).chain([None]) {
            let start = field.as_ref().map_or(size, |field| field.offset);
            let gap = start.checked_sub(end).ok_or_else(|| format!("the members of `{name}` overlap"))?;
            if gap > 0 {
                let (name, ty) = (names.claim(&format!("padding_{end}"), ""), array(HostType::Scalar(Scalar::U8), gap));
                fields.push(Field { name, offset: end, ty, is_padding: true });
            }
            end = start.saturating_add(field.as_ref().map_or(0, |field| self.interface.size(&field.ty)));
            fields.extend(field);
        }
        let alignment = fields.iter().map(|field| self.interface.alignment(&field.ty)).max().unwrap_or(1);
        let is_packed = !size.is_multiple_of(alignment);
        let (name, alignment) = (self.type_names.claim(name, "Block"), if is_packed { 1 } else { alignment });
        self.interface.structures.push(Structure { name, fields, size, alignment, is_packed });
        Ok(self.interface.structures.len() - 1)
    }
}
