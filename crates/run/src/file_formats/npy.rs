//! NumPy's `.npy` files of plain numbers, in either byte order and either order of axes.
//!
//! A file is a magic string, a version, the length of a header, the header, and the numbers. The header is a Python
//! dictionary that differs from JSON only in its punctuation, so `serde_json` reads it. The crates for this format
//! bring a parser generator for it, which needs a C compiler.

use serde_json::Value;
use shadewright_eval::Scalar;

use super::Reason;
use crate::Array;
use crate::array::size_of;

const MAGIC: &[u8] = b"\x93NUMPY";
/// The numbers start at a multiple of this.
const ALIGNMENT: usize = 64;

/// NumPy's code for each type, without the sign of its byte order.
const TYPES: [(&str, Scalar); 12] = [
    ("b1", Scalar::Bool),
    ("i1", Scalar::I8),
    ("u1", Scalar::U8),
    ("i2", Scalar::I16),
    ("u2", Scalar::U16),
    ("i4", Scalar::I32),
    ("u4", Scalar::U32),
    ("i8", Scalar::I64),
    ("u8", Scalar::U64),
    ("f2", Scalar::F16),
    ("f4", Scalar::F32),
    ("f8", Scalar::F64),
];

/// From Python's spelling to JSON's, in order.
const SPELLINGS: [(&str, &str); 8] =
    [(" ", ""), ("'", "\""), ("(", "["), (")", "]"), (",]", "]"), (",}", "}"), ("True", "true"), ("False", "false")];

/// The header, and the bytes after it.
fn split(file: &[u8]) -> Option<(Value, &[u8])> {
    let (length, rest) = match file.strip_prefix(MAGIC)? {
        [1, _, a, b, rest @ ..] => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
        [2 | 3, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        _ => return None,
    };
    let (header, numbers) = rest.split_at_checked(length as usize)?;
    let json =
        SPELLINGS.iter().fold(String::from_utf8_lossy(header).into_owned(), |text, (from, to)| text.replace(from, to));
    Some((serde_json::from_str(&json).ok()?, numbers))
}

pub fn read(file: &[u8]) -> Result<Array, Reason> {
    let (header, file) = split(file).ok_or("its header is damaged")?;
    let ty = header["descr"].as_str().ok_or("it holds records, and not plain numbers")?;
    let known = TYPES.iter().find(|&&(code, _)| code == ty.trim_start_matches(['<', '>', '|']));
    let &(_, scalar) = known.ok_or_else(|| format!("a shader has no numbers of the type {ty:.20}"))?;
    let shape: Vec<usize> = serde_json::from_value(header["shape"].clone())?;
    let is_fortran: bool = serde_json::from_value(header["fortran_order"].clone())?;
    let size = shape.iter().fold(size_of(scalar), |size, &length| size.saturating_mul(length));
    if size != file.len() {
        return Err(format!("its shape {shape:?} needs {size} bytes, but it has {}", file.len()).into());
    }
    let mut array = Array::zeros(shape, scalar)?;
    for (index, number) in array.bytes.chunks_exact_mut(size_of(scalar)).enumerate() {
        let stored = if is_fortran { fortran_index(index, &array.shape) } else { index };
        number.copy_from_slice(&file[stored * size_of(scalar)..][..size_of(scalar)]);
        if ty.starts_with('>') {
            number.reverse();
        }
    }
    Ok(array)
}

/// Where a number is if the first axis changes fastest, from where it is if the last does.
fn fortran_index(mut index: usize, shape: &[usize]) -> usize {
    let mut stored = 0;
    for length in shape.iter().rev() {
        stored = stored * length + index % length;
        index /= length;
    }
    stored
}

pub fn write(array: &Array) -> Result<Vec<u8>, Reason> {
    let known = TYPES.iter().find(|&&(_, scalar)| scalar == array.scalar);
    let (code, _) = known.ok_or_else(|| format!("NumPy has no type for {:?}", array.scalar))?;
    let shape: String = array.shape.iter().map(|length| format!("{length}, ")).collect();
    let header = format!("{{'descr': '<{code}', 'fortran_order': False, 'shape': ({shape}), }}");
    // Before it come two bytes of version and two of length, and it ends with a line break.
    let start = MAGIC.len() + 4;
    let padded = format!("{header:0$}\n", (start + header.len() + 1).next_multiple_of(ALIGNMENT) - start - 1);
    Ok([MAGIC, &[1, 0], &u16::try_from(padded.len())?.to_le_bytes(), padded.as_bytes(), &array.bytes].concat())
}
