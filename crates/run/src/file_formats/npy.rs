//! NumPy's `.npy` files of plain numbers, in either byte order and either order of axes.

use npyz::{AutoSerialize, DType, Endianness, NpyHeader, Order, TypeChar, WriterBuilder};
use shadewright_eval::Scalar;

use super::Reason;
use crate::Array;
use crate::array::size_of;

pub fn read(mut file: &[u8]) -> Result<Array, Reason> {
    let header = NpyHeader::from_reader(&mut file)?;
    let DType::Plain(ty) = header.dtype() else { return Err("it holds records, and not plain numbers".into()) };
    let width = u32::try_from(ty.size_field())?.saturating_mul(8);
    let scalar = match ty.type_char() {
        TypeChar::Bool => Some(Scalar::Bool),
        TypeChar::Int => Scalar::integer(width, true),
        TypeChar::Uint => Scalar::integer(width, false),
        TypeChar::Float => Scalar::float(width, None),
        _ => None,
    };
    let scalar = scalar.ok_or_else(|| format!("a shader has no numbers of the type {ty}"))?;
    let shape = header.shape().iter().map(|&length| usize::try_from(length)).collect::<Result<Vec<_>, _>>()?;
    let size = shape.iter().fold(size_of(scalar), |size, &length| size.saturating_mul(length));
    if size != file.len() {
        return Err(format!("its shape {shape:?} needs {size} bytes, but it has {}", file.len()).into());
    }
    let mut array = Array::zeros(shape, scalar)?;
    for (index, number) in array.bytes.chunks_exact_mut(size_of(scalar)).enumerate() {
        let stored = if header.order() == Order::Fortran { fortran_index(index, &array.shape) } else { index };
        number.copy_from_slice(&file[stored * size_of(scalar)..][..size_of(scalar)]);
        if ty.endianness() == Endianness::Big {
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
    fn write_as<T: AutoSerialize>(array: &Array, number: impl Fn(u64) -> T) -> Result<Vec<u8>, Reason> {
        let (mut file, shape) = (Vec::new(), Vec::from_iter(array.shape.iter().map(|&length| length as u64)));
        let mut writer = npyz::WriteOptions::new().default_dtype().shape(&shape).writer(&mut file).begin_nd()?;
        writer.extend(array.bits().map(number))?;
        writer.finish()?;
        Ok(file)
    }
    match array.scalar {
        Scalar::Bool | Scalar::U8 => write_as(array, |bits| bits as u8),
        Scalar::I8 => write_as(array, |bits| bits as i8),
        Scalar::U16 => write_as(array, |bits| bits as u16),
        Scalar::I16 => write_as(array, |bits| bits as i16),
        Scalar::U32 => write_as(array, |bits| bits as u32),
        Scalar::I32 => write_as(array, |bits| bits as i32),
        Scalar::U64 => write_as(array, |bits| bits),
        Scalar::I64 => write_as(array, |bits| bits as i64),
        Scalar::F64 => write_as(array, f64::from_bits),
        // A 32-bit float holds every narrower one exactly.
        float => write_as(array, |bits| float.to_f64(bits) as f32),
    }
}
