//! Whether two runs agree. Integers must be equal; floats and colours may differ by what rounding explains.

use std::sync::OnceLock;

use serde_json::json;
use shadewright_eval::Scalar;
use shadewright_run::{Report, Resource, Shader, Slot};

use crate::contents::numbers;
use crate::latitude::Latitude;
use crate::{Setup, Text};

/// Relative, and absolute near zero.
const TOLERANCES: [(Scalar, usize, f64); 3] = [(Scalar::F64, 8, 2e-3), (Scalar::F32, 4, 2e-3), (Scalar::F16, 2, 2e-2)];
/// In steps of an 8-bit channel.
pub const COLOUR_TOLERANCE: u8 = 2;

/// What the reference made of a shader.
#[derive(Clone, Debug)]
pub struct Expected {
    pub module: Vec<u32>,
    pub resources: Vec<Resource>,
    /// What the module was compiled from.
    pub text: Option<Text>,
    /// The first undefined result that had an effect. Then no result is wrong.
    pub undefined_result: Option<Report>,
    pub latitude: OnceLock<Latitude>,
}

/// The first place where two runs disagree.
#[derive(Clone, Debug)]
pub struct Difference {
    pub resource: usize,
    pub offset: usize,
    pub message: String,
}

fn bits(bytes: &[u8], offset: usize, size: usize) -> Option<u64> {
    Some(bytes.get(offset..offset + size)?.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
}

/// A buffer with 1.0 wherever the shader declares a float.
fn floats(shader: &Shader, slot: Slot, length: usize) -> Option<Vec<u8>> {
    let mut contents = shader.bytes_to_json(Some(slot), &vec![0; length]).ok()?;
    numbers(&mut contents).into_iter().filter(|leaf| leaf.is_f64()).for_each(|leaf| *leaf = json!(1.0));
    shader.bytes_from_json(Some(slot), &contents).ok()
}

fn in_buffer(floats: &[u8], wanted: &[u8], got: &[u8]) -> Option<(usize, String)> {
    (0..wanted.len()).filter(|&at| wanted.get(at) != got.get(at)).find_map(|at| {
        let is_here =
            |&(scalar, size, _): &(Scalar, usize, f64)| bits(floats, at / size * size, size) == Some(scalar.one());
        let (scalar, size, tolerance) = TOLERANCES.into_iter().find(is_here).unwrap_or((Scalar::U32, 4, 0.0));
        let offset = at / size * size;
        let [wanted, got] =
            [wanted, got].map(|bytes| bits(bytes, offset, size).map_or(f64::NAN, |bits| scalar.to_f64(bits)));
        let is_near = (wanted - got).abs() <= tolerance * wanted.abs().clamp(1.0, f64::MAX);
        // Neither Vulkan nor WGSL promises infinities or NaNs, so anything may stand for one.
        let agrees = scalar.is_float() && (is_near || !wanted.is_finite());
        (!agrees).then(|| (offset, format!("has {got} at byte {offset}, not {wanted}")))
    })
}

fn in_image(wanted: &Resource, got: &Resource) -> Option<(usize, String)> {
    let image = wanted.image?;
    let (format, width) = (image.format, image.size[0] as usize);
    let tolerance = if format.is_integer() { 0.0 } else { (f64::from(COLOUR_TOLERANCE) + 0.5) / 255.0 };
    let texels = wanted.bytes.chunks(format.size()).zip(got.bytes.chunks(format.size())).enumerate();
    texels.filter(|(_, (wanted, got))| wanted != got).find_map(|(at, (wanted, got))| {
        let (wanted, got) = (format.decode(wanted), format.decode(got));
        let differs =
            wanted.iter().zip(got).any(|(wanted, got)| (wanted - got).abs() > tolerance * wanted.abs().max(1.0));
        differs.then(|| {
            (at * format.size(), format!("has {got:.3?} at ({}, {}), not {wanted:.3?}", at % width, at / width))
        })
    })
}

impl Expected {
    /// The first difference in each resource that has one.
    pub fn differences(&self, setup: &Setup, actual: &[Resource]) -> impl Iterator<Item = Difference> {
        let unequal =
            self.resources.iter().zip(actual).enumerate().filter(|(_, (wanted, got))| wanted.bytes != got.bytes);
        unequal.filter_map(|(resource, (wanted, got))| {
            let (offset, message) = match setup.slot_of(resource).filter(|_| wanted.image.is_none()) {
                Some(slot) => {
                    let floats =
                        setup.shader(&self.module).ok().and_then(|shader| floats(&shader, slot, wanted.bytes.len()));
                    in_buffer(&floats.unwrap_or_default(), &wanted.bytes, &got.bytes)?
                }
                None => in_image(wanted, got)?,
            };
            Some(Difference { resource, offset, message: format!("{} {message}", setup.name_of(resource)) })
        })
    }
}
