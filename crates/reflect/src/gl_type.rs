//! The `GL_FLOAT_VEC3`-style enumerants by which OpenGL's queries name a type.

use shadewright_eval::Scalar;
use shadewright_spirv::Dim;

use crate::{Image, Type};

/// 0 for a type that has none.
pub fn gl_type(ty: &Type) -> u32 {
    match *ty {
        Type::Numeric { scalar, rows: rows @ 1..=4, columns: 1 } => vector(scalar, rows),
        Type::Numeric { scalar, rows: rows @ 2..=4, columns: columns @ 2..=4 } => matrix(scalar, rows, columns),
        Type::Image(ref image) => sampler_or_image(image),
        _ => 0,
    }
    .into()
}

fn vector(scalar: Scalar, rows: u32) -> u16 {
    let (one, two) = match scalar {
        Scalar::F32 => (0x1406, 0x8b50),
        Scalar::F64 => (0x140a, 0x8ffc),
        Scalar::F16 => (0x8ff8, 0x8ff9),
        Scalar::I32 => (0x1404, 0x8b53),
        Scalar::U32 => (0x1405, 0x8dc6),
        Scalar::I64 => (0x140e, 0x8fe9),
        Scalar::U64 => (0x140f, 0x8ff5),
        Scalar::Bool => (0x8b56, 0x8b57),
        _ => return 0,
    };
    if rows == 1 { one } else { two + rows as u16 - 2 }
}

/// The square matrices are numbered in a run, and so are the others: 2x3, 2x4, 3x2, 3x4, 4x2, 4x3.
fn matrix(scalar: Scalar, rows: u32, columns: u32) -> u16 {
    let (square, other) = match scalar {
        Scalar::F32 => (0x8b5a, 0x8b65),
        Scalar::F64 => (0x8f46, 0x8f49),
        Scalar::F16 => (0x91c5, 0x91c8),
        _ => return 0,
    };
    if rows == columns {
        square + rows as u16 - 2
    } else {
        other + (2 * (columns - 2) + rows - 2 - u32::from(rows > columns)) as u16
    }
}

fn sampler_or_image(image: &Image) -> u16 {
    // Samplers of floats, integers, unsigned integers and depths, and then the image of floats.
    let [float, int, uint, shadow, storage] = match (image.dim, image.is_arrayed, image.is_multisampled) {
        (Dim::Dim1D, false, _) => [0x8b5d, 0x8dc9, 0x8dd1, 0x8b61, 0x904c],
        (Dim::Dim1D, true, _) => [0x8dc0, 0x8dce, 0x8dd6, 0x8dc3, 0x9052],
        (Dim::Dim2D, false, false) => [0x8b5e, 0x8dca, 0x8dd2, 0x8b62, 0x904d],
        (Dim::Dim2D, true, false) => [0x8dc1, 0x8dcf, 0x8dd7, 0x8dc4, 0x9053],
        (Dim::Dim2D, false, true) => [0x9108, 0x9109, 0x910a, 0, 0x9055],
        (Dim::Dim2D, true, true) => [0x910b, 0x910c, 0x910d, 0, 0x9056],
        (Dim::Dim3D, ..) => [0x8b5f, 0x8dcb, 0x8dd3, 0, 0x904e],
        (Dim::Cube, false, _) => [0x8b60, 0x8dcc, 0x8dd4, 0x8dc5, 0x9050],
        (Dim::Cube, true, _) => [0x900c, 0x900e, 0x900f, 0x900d, 0x9054],
        (Dim::Rect, ..) => [0x8b63, 0x8dcd, 0x8dd5, 0x8b64, 0x904f],
        (Dim::Buffer, ..) => [0x8dc2, 0x8dd0, 0x8dd8, 0, 0x9051],
        _ => return 0,
    };
    const IMAGE_SHAPES: u16 = 11;
    match (image.texel, image.is_storage) {
        (Scalar::F32, true) => storage,
        (Scalar::I32, true) => storage + IMAGE_SHAPES,
        (Scalar::U32, true) => storage + 2 * IMAGE_SHAPES,
        (Scalar::F32, false) if image.is_depth => shadow,
        (Scalar::F32, false) => float,
        (Scalar::I32, false) => int,
        (Scalar::U32, false) => uint,
        _ => 0,
    }
}
