//! Types, their sizes, and their names in GLSL's notation.

use std::collections::BTreeSet;

use shadewright_eval::Scalar;
use shadewright_spirv::{BuiltIn, Dim, Id, ImageFormat, Op};

use crate::{Reflection, Size};

/// A type. An `Id` here is a key of [`Reflection::types`]. Only a pointer can lead back to a type that contains it.
#[derive(Clone, Debug)]
pub enum Type {
    /// A scalar has one row and one column, and a vector one column.
    Numeric {
        /// What each component is.
        scalar: Scalar,
        /// The components of a vector, or of each column.
        rows: u32,
        /// The columns of a matrix.
        columns: u32,
    },
    /// An array, of a fixed length or not.
    Array {
        /// The type of each element.
        element: Id,
        /// How many there are.
        length: Size,
        /// The bytes from one to the next, in an explicit layout.
        stride: Option<u32>,
    },
    /// A structure or a block.
    Struct(Struct),
    /// In a buffer, a pointer is a device address of eight bytes.
    Pointer {
        /// What it points to; zero if it is untyped.
        pointee: Id,
    },
    /// An image, with its sampler or without.
    Image(Image),
    /// A sampler alone.
    Sampler,
    /// Any other, by its opcode.
    Other(Op),
}

/// A structure or a block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Struct {
    /// The type's name.
    pub name: String,
    /// In the order of their declaration, which need not be that of their offsets.
    pub members: Vec<Member>,
    /// To the end of the last member, if it has an explicit layout. A runtime array counts as empty.
    pub size: Option<u64>,
}

/// A member of a structure.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// A key of [`Reflection::types`].
    pub ty: Id,
    /// The bytes before it, in an explicit layout.
    pub offset: Option<u32>,
    /// The bytes that it takes there, an array's last padding included.
    pub size: Option<u64>,
    /// The bytes from one column of its matrices to the next, or from one row.
    pub matrix_stride: Option<u32>,
    /// Whether its matrices are stored by rows.
    pub is_row_major: bool,
    /// Its first location, in a block of inputs or outputs.
    pub location: Option<u32>,
    /// The built-in that it is.
    pub built_in: Option<BuiltIn>,
}

/// A texture, a storage image, a texel buffer or an attachment.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Image {
    /// What the shader gets for each component of a texel.
    pub texel: Scalar,
    /// Its dimensions.
    pub dim: Dim,
    /// Whether it is declared to hold depths.
    pub is_depth: bool,
    /// Whether it has layers.
    pub is_arrayed: bool,
    /// Whether a texel has several samples.
    pub is_multisampled: bool,
    /// Whether it is read and written without a sampler.
    pub is_storage: bool,
    /// Whether it comes combined with a sampler.
    pub has_sampler: bool,
    /// The format that it declares, which may be `Unknown`.
    pub format: ImageFormat,
}

/// GLSL's name for a scalar, and the prefix of its vectors.
pub(crate) fn scalar_names(scalar: Scalar) -> (&'static str, &'static str) {
    match scalar {
        Scalar::Bool => ("bool", "b"),
        Scalar::I8 => ("int8_t", "i8"),
        Scalar::U8 => ("uint8_t", "u8"),
        Scalar::I16 => ("int16_t", "i16"),
        Scalar::U16 => ("uint16_t", "u16"),
        Scalar::I32 => ("int", "i"),
        Scalar::U32 => ("uint", "u"),
        Scalar::I64 => ("int64_t", "i64"),
        Scalar::U64 => ("uint64_t", "u64"),
        Scalar::F16 => ("float16_t", "f16"),
        Scalar::BF16 => ("bfloat16_t", "bf16"),
        Scalar::E4M3 => ("floate4m3_t", "fe4m3"),
        Scalar::E5M2 => ("floate5m2_t", "fe5m2"),
        Scalar::E2M3 => ("floate2m3_t", "fe2m3"),
        Scalar::E3M2 => ("floate3m2_t", "fe3m2"),
        Scalar::E2M1 => ("floate2m1_t", "fe2m1"),
        Scalar::E8M0 => ("floatue8m0_t", "fue8m0"),
        Scalar::MXInt8 => ("floatmxint8_t", "fmxint8"),
        Scalar::F32 => ("float", ""),
        Scalar::F64 => ("double", "d"),
    }
}

impl Image {
    fn name(&self) -> String {
        let when = |condition, text| if condition { text } else { "" };
        let (noun, dim) = match (self.dim, if self.dim == Dim::Rect { "2DRect" } else { self.dim.name() }) {
            (Dim::SubpassData, _) => ("subpassInput", ""),
            (Dim::TileImageDataEXT, _) => ("attachmentEXT", ""),
            (_, dim) if self.has_sampler => ("sampler", dim),
            (_, dim) if self.is_storage => ("image", dim),
            (_, dim) => ("texture", dim),
        };
        let suffixes = [
            when(self.is_multisampled, "MS"),
            when(self.is_arrayed, "Array"),
            when(self.is_depth && self.has_sampler, "Shadow"),
        ];
        [scalar_names(self.texel).1, noun, dim, &suffixes.concat()].concat()
    }
}

impl Reflection {
    /// The type with this id; `Other(Op::Nop)` if there is none.
    pub fn ty(&self, id: Id) -> &Type {
        self.types.get(&id).unwrap_or(&Type::Other(Op::Nop))
    }

    /// The element type inside all arrays, and their lengths, outermost first.
    pub fn unwrap_arrays(&self, mut id: Id) -> (Id, Vec<Size>) {
        let mut lengths = Vec::new();
        while let &Type::Array { element, length, .. } = self.ty(id) {
            lengths.push(length);
            id = element;
        }
        (id, lengths)
    }

    /// The structure that `id` is, or is an array of.
    pub fn block(&self, id: Id) -> Option<&Struct> {
        if let Type::Struct(block) = self.ty(self.unwrap_arrays(id).0) { Some(block) } else { None }
    }

    pub(crate) fn array_stride(&self, id: Id) -> Option<u32> {
        if let Type::Array { stride, .. } = *self.ty(id) { stride } else { None }
    }

    /// The declared format of the image that `id` is, or is an array of.
    pub(crate) fn image_format(&self, id: Id) -> Option<ImageFormat> {
        let Type::Image(image) = self.ty(self.unwrap_arrays(id).0) else { return None };
        Some(image.format).filter(|&format| format != ImageFormat::Unknown)
    }

    /// The structures that variables hold or point to, however deeply, in order of id.
    pub fn structs(&self) -> Vec<(Id, &Struct)> {
        let (mut pending, mut seen) = (Vec::from_iter(self.variables.iter().map(|it| it.ty)), BTreeSet::new());
        while let Some(id) = pending.pop() {
            match self.ty(id) {
                _ if !seen.insert(id) => {}
                Type::Struct(it) => pending.extend(it.members.iter().map(|member| member.ty)),
                &Type::Array { element: part, .. } | &Type::Pointer { pointee: part } => pending.push(part),
                _ => {}
            }
        }
        seen.into_iter()
            .filter_map(|id| if let Type::Struct(it) = self.ty(id) { Some((id, it)) } else { None })
            .collect()
    }

    /// Without array lengths. A structure without a name is called `_` and its id, and a pointer ends with `*`.
    pub fn type_name(&self, id: Id) -> String {
        let id = self.unwrap_arrays(id).0;
        match self.ty(id) {
            &Type::Numeric { scalar, rows, columns } => match (scalar_names(scalar), rows, columns) {
                ((name, _), 1, 1) => name.to_owned(),
                ((_, prefix), _, 1) => format!("{prefix}vec{rows}"),
                ((_, prefix), ..) if rows == columns => format!("{prefix}mat{rows}"),
                ((_, prefix), ..) => format!("{prefix}mat{columns}x{rows}"),
            },
            Type::Struct(it) if it.name.is_empty() => format!("_{id}"),
            Type::Struct(it) => it.name.clone(),
            &Type::Pointer { pointee } if matches!(self.ty(pointee), Type::Struct(_) | Type::Numeric { .. }) => {
                self.type_name(pointee) + "*"
            }
            Type::Pointer { .. } => "void*".to_owned(),
            Type::Image(image) => image.name(),
            Type::Sampler => "sampler".to_owned(),
            Type::Other(Op::TypeAccelerationStructureKHR) => "accelerationStructureEXT".to_owned(),
            Type::Other(Op::Nop) | Type::Array { .. } => "void".to_owned(),
            Type::Other(op) => op.name().trim_start_matches("OpType").to_owned(),
        }
    }

    /// The bytes that a member of this type takes in an explicit layout, an array's last padding included.
    pub(crate) fn size(&self, id: Id, matrix_stride: Option<u32>, is_row_major: bool) -> Option<u64> {
        let product = |left: u32, right: u32| Some(u64::from(left) * u64::from(right));
        match *self.ty(id) {
            Type::Numeric { scalar, rows, columns: 1 } => product(scalar.width().div_ceil(8), rows),
            Type::Numeric { rows, columns, .. } => product(matrix_stride?, if is_row_major { rows } else { columns }),
            Type::Array { length, stride, .. } => product(stride?, length.value.unwrap_or(0)),
            Type::Struct(ref it) => it.size,
            Type::Pointer { .. } => Some(8),
            _ => None,
        }
    }
}
