//! Where a target puts the members of a block, and whether that is where the module has them.

use rustc_hash::FxHashMap;
use shadewright_ir::{Member, Module, Qualifiers, Type, TypeId};

/// A way to derive offsets and strides from types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// GLSL's `std140`: arrays, matrices and structures are aligned to 16 bytes.
    Std140,
    /// GLSL's `std430`.
    Std430,
    /// GLSL's `scalar`: everything is aligned as its components are.
    Scalar,
    /// Direct3D's constant buffers. Arrays, matrices and structures start at a multiple of 16 bytes, and are not padded
    /// at their ends. A vector is aligned as its components are, but crosses no such multiple. Any member of any
    /// structure can be stored by rows.
    ConstantBuffer,
    /// As [`Packing::WgslStorage`], but an array or a structure that is not aligned to 16 bytes is an error.
    WgslUniform,
    /// WGSL's own layout, which is that of `std430`.
    WgslStorage,
    /// What Metal can declare with packed vectors and padding: a vector is aligned as its components are, and an array
    /// has any stride that holds its element. Only matrices have no choice, and are as in `std430`.
    Metal,
}

impl Packing {
    /// Whether the elements of an array are at least 16 bytes apart.
    pub(super) fn is_roomy(self) -> bool {
        matches!(self, Packing::Std140 | Packing::WgslUniform | Packing::ConstantBuffer)
    }

    /// Whether nothing is aligned, or padded at its end, merely because it has several parts.
    fn is_tight(self) -> bool {
        matches!(self, Packing::Scalar | Packing::ConstantBuffer)
    }

    /// Where something goes that may start no earlier than `end`.
    pub(super) fn place(self, end: u64, extent: Extent) -> u64 {
        let aligned = round_up(end, extent.alignment);
        let crosses = self == Packing::ConstantBuffer && (aligned % 16).saturating_add(extent.size) > 16;
        if crosses { round_up(aligned, 16) } else { aligned }
    }
}

/// Which members a target can put later than its packing does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Offsets {
    /// None of them.
    None,
    /// The block's own, as GLSL's `layout(offset = ...)` does.
    TopLevel,
    /// All but the first of each structure, as WGSL's `@size` on the member before does.
    Everywhere,
    /// Each of them, by bytes of padding in front of it.
    All,
}

/// What a target can say about the layout of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    /// Where members go if nothing is said.
    pub packing: Packing,
    /// Which members can be put elsewhere.
    pub explicit_offsets: Offsets,
    /// Whether a member of the block can be stored by rows. That holds for all the matrices within the member.
    pub has_row_major: bool,
}

impl Rules {
    /// Whether the member at `index` can be put later than the packing puts it.
    pub(super) fn can_state_offset(self, index: usize, is_in_block: bool) -> bool {
        match self.explicit_offsets {
            Offsets::None => false,
            Offsets::TopLevel => is_in_block,
            Offsets::Everywhere => index > 0,
            Offsets::All => true,
        }
    }
}

/// Whether declaring `block` as it is gives the offsets and strides that the module has.
pub fn fits(module: &Module, block: TypeId, rules: Rules) -> bool {
    Ruler::new(rules.packing).members_fit(module, block, rules, None)
}

/// Where `packing` puts each member of `structure`, after the member before it has been put where the module has it.
pub fn natural_offsets(module: &Module, structure: TypeId, packing: Packing) -> Vec<u32> {
    let (mut ruler, mut end) = (Ruler::new(packing), 0u64);
    let place = |member: &Member| {
        let extent = ruler.extent(module, member.ty, Matrices::of(member).is_row_major);
        let natural = packing.place(end, extent);
        end = member.decorations.offset.map_or(natural, u64::from).saturating_add(extent.size);
        u32::try_from(natural).unwrap_or(u32::MAX)
    };
    module.members(structure).iter().map(place).collect()
}

pub(super) fn round_up(size: u64, alignment: u64) -> u64 {
    size.checked_next_multiple_of(alignment).unwrap_or(u64::MAX)
}

/// How the matrices of one member are stored. SPIR-V says this on the member, however many arrays are in between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Matrices {
    /// The bytes from one column, or row, to the next.
    pub stride: u32,
    /// Whether those are rows.
    pub is_row_major: bool,
}

impl Matrices {
    /// The same stride, for matrices whose columns are what is stored.
    pub fn by_columns(self) -> Matrices {
        Matrices { is_row_major: false, ..self }
    }

    pub(super) fn of(member: &Member) -> Matrices {
        let decorations = member.decorations;
        Matrices {
            stride: decorations.matrix_stride.unwrap_or(0),
            is_row_major: decorations.has(Qualifiers::ROW_MAJOR),
        }
    }
}

/// The room that a packing gives to a type, in bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub size: u64,
    pub alignment: u64,
}

/// The bytes of a scalar or an address.
pub(super) fn scalar_size(module: &Module, ty: TypeId) -> u32 {
    match module.ty(ty) {
        Type::Pointer { .. } => 8,
        _ => module.width(ty).map_or(4, |bits| bits.div_ceil(8)),
    }
}

/// The component type of a matrix, how many vectors it is stored as, and the length of each.
pub(super) fn stored_vectors(module: &Module, matrix: TypeId, is_row_major: bool) -> (TypeId, u32, u32) {
    let column = module.member_type(matrix, 0);
    let [columns, rows] = [matrix, column].map(|ty| module.member_count(ty).unwrap_or(1));
    let component = module.member_type(column, 0);
    if is_row_major { (component, rows, columns) } else { (component, columns, rows) }
}

/// Measures types by one packing. It remembers structures, since one may be nested many times over.
pub(super) struct Ruler {
    packing: Packing,
    extents: FxHashMap<TypeId, Extent>,
    verdicts: FxHashMap<(TypeId, bool), bool>,
    /// It has met an array whose length is an expression of specialization constants, and counted one element.
    pub has_guessed: bool,
}

impl Ruler {
    pub fn new(packing: Packing) -> Ruler {
        Ruler { packing, extents: FxHashMap::default(), verdicts: FxHashMap::default(), has_guessed: false }
    }

    pub fn vector(&self, component_size: u32, count: u32) -> Extent {
        let aligned_count = if self.packing.is_tight() { 1 } else { count.next_power_of_two() };
        Extent { size: (component_size * count).into(), alignment: (component_size * aligned_count).into() }
    }

    fn aggregate_alignment(&self, of_parts: u64) -> u64 {
        if matches!(self.packing, Packing::Std140 | Packing::ConstantBuffer) { of_parts.max(16) } else { of_parts }
    }

    /// The stride of an array of `element`.
    pub fn stride(&self, element: Extent) -> u64 {
        round_up(element.size, self.aggregate_alignment(element.alignment))
    }

    /// Whether an array of `element` is allowed, and has this stride.
    pub fn gives_stride(&self, element: Extent, stride: u32) -> bool {
        if self.packing == Packing::Metal {
            return u64::from(stride) >= element.size && u64::from(stride).is_multiple_of(element.alignment);
        }
        self.stride(element) == u64::from(stride) && (self.packing != Packing::WgslUniform || stride.is_multiple_of(16))
    }

    fn array(&self, element: Extent, length: u64) -> Extent {
        let stride = self.stride(element);
        let padding = if self.packing.is_tight() { stride - element.size } else { 0 };
        let size = stride.saturating_mul(length).saturating_sub(padding);
        Extent { size, alignment: self.aggregate_alignment(element.alignment) }
    }

    /// A structure's members count as being where the module has them, and a runtime array as having one element.
    pub fn extent(&mut self, module: &Module, ty: TypeId, is_row_major: bool) -> Extent {
        match module.ty(ty) {
            Type::Vector { component, count } if self.packing == Packing::Metal => {
                let alignment = u64::from(scalar_size(module, component));
                Extent { size: alignment * u64::from(count), alignment }
            }
            Type::Vector { component, count } => self.vector(scalar_size(module, component), count),
            Type::Matrix { .. } => {
                let (component, vectors, length) = stored_vectors(module, ty, is_row_major);
                self.array(self.vector(scalar_size(module, component), length), vectors.into())
            }
            Type::Array { element, .. } | Type::RuntimeArray { element } => {
                let mut element = self.extent(module, element, is_row_major);
                if self.packing == Packing::Metal {
                    element.size = element.size.max(module.array_stride(ty).unwrap_or(0).into());
                }
                let length = module.argument(ty, 1).present().map_or(Some(1), |length| module.default_bits(length));
                self.has_guessed |= length.is_none();
                self.array(element, length.unwrap_or(1))
            }
            Type::Struct { .. } => self.structure(module, ty),
            _ => self.vector(scalar_size(module, ty), 1),
        }
    }

    fn structure(&mut self, module: &Module, ty: TypeId) -> Extent {
        if let Some(&known) = self.extents.get(&ty) {
            return known;
        }
        let (mut end, mut alignment) = (0, self.aggregate_alignment(1));
        for member in module.members(ty) {
            let extent = self.extent(module, member.ty, Matrices::of(&member).is_row_major);
            let offset = member.decorations.offset.map_or(self.packing.place(end, extent), u64::from);
            (end, alignment) = (end.max(offset.saturating_add(extent.size)), alignment.max(extent.alignment));
        }
        let size = if self.packing.is_tight() { end } else { round_up(end, alignment) };
        self.extents.insert(ty, Extent { size, alignment });
        Extent { size, alignment }
    }

    /// What a member's offset must be a multiple of, and how much room must be left for it. Only WGSL's uniform buffers
    /// ask for more than they give by themselves.
    pub fn demands(&self, module: &Module, ty: TypeId, extent: Extent) -> Extent {
        let is_aggregate = matches!(module.ty(ty), Type::Struct { .. } | Type::Array { .. });
        if self.packing == Packing::WgslUniform && is_aggregate {
            Extent { size: round_up(extent.size, 16), alignment: extent.alignment.max(16) }
        } else {
            extent
        }
    }

    /// `inherited` says whether matrices must be stored by rows. It is `None` for the block, whose members each choose.
    fn members_fit(&mut self, module: &Module, ty: TypeId, rules: Rules, inherited: Option<bool>) -> bool {
        let (mut end, mut first_free) = (0, 0);
        module.members(ty).iter().enumerate().all(|(index, member)| {
            let matrices = Matrices::of(member);
            let extent = self.extent(module, member.ty, matrices.is_row_major);
            let (natural, demands) = (self.packing.place(end, extent), self.demands(module, member.ty, extent));
            let offset = member.decorations.offset.map_or(natural, u64::from);
            let is_placed = (offset == natural || rules.can_state_offset(index, inherited.is_none()))
                && offset >= first_free
                && self.packing.place(offset, demands) == offset;
            (end, first_free) = (offset.saturating_add(extent.size), offset.saturating_add(demands.size));
            let mut fits_as = |by_rows| self.type_fits(module, member.ty, rules, matrices, by_rows);
            let inherited = inherited.filter(|_| rules.packing != Packing::ConstantBuffer);
            is_placed
                && (fits_as(inherited.unwrap_or(false)) || inherited.is_none() && rules.has_row_major && fits_as(true))
        })
    }

    /// Whether the inside of `ty` is right, in a member of the block that is declared as stored `by_rows` or not.
    pub fn type_fits(&mut self, module: &Module, ty: TypeId, rules: Rules, matrices: Matrices, by_rows: bool) -> bool {
        match module.ty(ty) {
            Type::Matrix { .. } => {
                let (component, _, length) = stored_vectors(module, ty, by_rows);
                let stride = self.stride(self.vector(scalar_size(module, component), length));
                matrices.is_row_major == by_rows && stride == u64::from(matrices.stride)
            }
            Type::Array { element, .. } | Type::RuntimeArray { element } => {
                let extent = self.extent(module, element, matrices.is_row_major);
                module.array_stride(ty).is_none_or(|stride| self.gives_stride(extent, stride))
                    && self.type_fits(module, element, rules, matrices, by_rows)
            }
            Type::Struct { .. } => {
                let known = self.verdicts.get(&(ty, by_rows)).copied();
                let verdict = known.unwrap_or_else(|| self.members_fit(module, ty, rules, Some(by_rows)));
                self.verdicts.insert((ty, by_rows), verdict);
                verdict
            }
            _ => true,
        }
    }
}
