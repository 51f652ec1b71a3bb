//! Where a block's members lie in memory, and how many locations a variable takes.

use rustc_hash::FxHashMap;
use shadewright_builder::MatrixLayout;
use shadewright_builder::layout::{Extent, Rules, StructLayout, align};
use shadewright_eval::{Scalar, Shape};

use crate::qualifiers::{Key, Layout, Packing};
use crate::types::{Contents, Member, StructId, Type, Types};

/// The rules in force at some depth of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    pub rules: Rules,
    pub row_major: bool,
}

impl Placement {
    pub fn of_block(layout: &Layout) -> Self {
        let rules = match layout.packing() {
            Some(Packing::Std430) => Rules::Std430,
            Some(Packing::Scalar) => Rules::Scalar,
            _ => Rules::Std140,
        };
        Self { rules, row_major: layout.get(Key::RowMajor) == Some(1) }
    }

    pub fn of_member(self, member: &Member) -> Self {
        Self { row_major: member.qualifiers.layout.get(Key::RowMajor).map_or(self.row_major, |it| it == 1), ..self }
    }

    /// The vectors that a matrix is stored as, and how many there are.
    fn vectors(self, Shape { scalar, rows, columns }: Shape) -> (Extent, u8) {
        let (size, count) = if self.row_major { (columns, rows) } else { (rows, columns) };
        (self.rules.vector(bytes(scalar), size.into()), count)
    }

    /// For a matrix, or an array of them.
    pub fn matrix(self, types: &Types, ty: Type) -> Option<MatrixLayout> {
        let Type::Numeric(shape @ Shape { columns: 2.., .. }) = types.innermost(ty) else { return None };
        Some(MatrixLayout { stride: self.rules.stride(self.vectors(shape).0) as u32, row_major: self.row_major })
    }
}

/// A boolean is stored as a `uint`.
pub fn bytes(scalar: Scalar) -> u32 {
    if scalar == Scalar::Bool { 4 } else { scalar.width().div_ceil(8) }
}

/// Remembers structures' extents, since one may occur in another many times over.
#[derive(Default)]
pub struct Extents {
    known: FxHashMap<(StructId, Placement), Extent>,
    pub hlsl_offsets: bool,
}

impl Extents {
    /// How far a reference to this block moves when 1 is added to it.
    pub fn reference_step(&mut self, types: &Types, block: StructId) -> u64 {
        let (definition, mut last) = (&types.structs[block], 0);
        let Some((qualifiers, member)) = definition.block.as_ref().zip(definition.members.last()) else { return 1 };
        let placement = Placement::of_block(&qualifiers.layout);
        self.lay_out(types, block, placement, |offset| last = offset);
        align(last + self.of(types, member.ty, placement.of_member(member)).size, reference_alignment(types, block))
    }

    pub fn of(&mut self, types: &Types, ty: Type, placement: Placement) -> Extent {
        match (ty, types.as_array(ty), types.vector_length(ty).zip(types.scalar_of(ty))) {
            (_, Some((element, length)), _) => {
                placement.rules.array(self.of(types, element, placement), length.or_default().max(1).into())
            }
            (_, _, Some((length, scalar))) => placement.rules.vector(bytes(scalar), length.or_default()),
            (Type::Numeric(shape @ Shape { columns: 2.., .. }), ..) => {
                let (vector, count) = placement.vectors(shape);
                placement.rules.array(vector, count.into())
            }
            (Type::Numeric(shape), ..) => placement.rules.vector(bytes(shape.scalar), 1),
            (Type::Struct(id), ..) => self.known.get(&(id, placement)).copied().unwrap_or_else(|| {
                let extent = self.lay_out(types, id, placement, |_| {});
                self.known.insert((id, placement), extent);
                extent
            }),
            (Type::AtomicUint, ..) => placement.rules.vector(4, 1),
            _ => placement.rules.vector(8, 1),
        }
    }

    /// Calls `place` with each member's offset, in order.
    pub fn lay_out(&mut self, types: &Types, id: StructId, placement: Placement, mut place: impl FnMut(u64)) -> Extent {
        let mut layout = StructLayout::new(placement.rules);
        for member in &types.structs[id].members {
            let mut extent = self.of(types, member.ty, placement.of_member(member));
            let qualifiers = &member.qualifiers.layout;
            if let Some(offset) = qualifiers.get(Key::Offset) {
                layout.end = offset.into();
            }
            if (self.hlsl_offsets || qualifiers.has(Key::Offset))
                && let Type::Numeric(Shape { scalar, columns: 1, .. }) = member.ty
                && bytes(scalar) <= 4
            {
                let start = align(layout.end, bytes(scalar));
                extent.alignment = if qualifiers.has(Key::Offset) || start / 16 == (start + extent.size - 1) / 16 {
                    bytes(scalar)
                } else {
                    16
                };
            }
            layout.end = align(layout.end, qualifiers.get(Key::Align).unwrap_or(1));
            place(layout.push(extent));
        }
        layout.finish()
    }
}

/// How many input or output locations a type takes. A 64-bit vector may take two, except as a vertex input in OpenGL.
pub fn locations(types: &Types, ty: Type, splits_wide: bool) -> u32 {
    let each = match types.innermost(ty) {
        Type::Numeric(shape) => {
            u32::from(shape.columns) << u32::from(splits_wide && shape.scalar.width() == 64 && shape.rows > 2)
        }
        // No interface is this large, and walking it could take for ever.
        Type::Struct(id) if types.scalars(Type::Struct(id)) > u16::MAX.into() => u16::MAX.into(),
        Type::Struct(id) => types.structs[id]
            .members
            .iter()
            .map(|it| locations(types, one_view(types, it.ty, &it.qualifiers), splits_wide))
            .fold(0, u32::saturating_add),
        _ => 1,
    };
    each.saturating_mul(types.element_count(ty))
}

/// How many uniform locations a type takes.
pub fn uniform_locations(types: &Types, ty: Type) -> u32 {
    let each = match types.innermost(ty) {
        Type::Struct(id) if types.scalars(Type::Struct(id)) > u16::MAX.into() => u16::MAX.into(),
        Type::Struct(id) => {
            types.structs[id].members.iter().map(|it| uniform_locations(types, it.ty)).fold(0, u32::saturating_add)
        }
        _ => 1,
    };
    each.saturating_mul(types.element_count(ty))
}

/// The bytes that a type takes in a transform feedback buffer, and their alignment.
pub fn captured(types: &Types, ty: Type) -> Extent {
    let size = Extents::default().of(types, ty, Placement { rules: Rules::Scalar, row_major: false });
    let alignment = if types.contains(ty, Contents::WIDE) { 8 } else { size.alignment };
    Extent { size: align(size.size, alignment), alignment }
}

/// The views of a `perviewNV` output share its locations.
pub fn one_view(types: &Types, ty: Type, qualifiers: &crate::qualifiers::Qualifiers) -> Type {
    types
        .as_array(ty)
        .filter(|_| qualifiers.flags.contains(crate::qualifiers::Flags::PER_VIEW))
        .map_or(ty, |(view, _)| view)
}

pub fn reference_alignment(types: &Types, block: StructId) -> u32 {
    types.structs[block].block.as_ref().and_then(|it| it.layout.get(Key::ReferenceAlign)).unwrap_or(16)
}
