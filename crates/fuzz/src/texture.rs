//! The images that a shader gets: those that its job names, and noise for the rest.

use fastrand::Rng;
use serde_json::{Value, json};
use shadewright_run::{Binding, FileFormat, Image, Resource, Shader};

use crate::contents::{from_hex, to_hex};
use crate::{Error, Result};

const NOISE_SIDE: u32 = 8;
/// GraphicsFuzz's one texture, in which red is x, blue is y, and green is their exclusive or.
const BUILT_IN: &str = "DEFAULT";
const BUILT_IN_SIDE: u32 = 256;

/// Puts the contents of each PNG file that a job names as a `texture` in place of the name.
pub fn embed_textures<E>(
    job: &mut Value,
    mut read: impl FnMut(&str) -> std::result::Result<Vec<u8>, E>,
) -> std::result::Result<(), E> {
    for texture in job.as_object_mut().into_iter().flatten().filter_map(|(_, uniform)| uniform.get_mut("texture")) {
        if let Some(name) = texture.as_str().filter(|&name| name != BUILT_IN) {
            *texture = json!({"png": to_hex(&read(name)?)});
        }
    }
    Ok(())
}

/// `colour` gives the 8-bit channels of each texel from its number.
fn painted(image: Image, mut colour: impl FnMut(u32) -> [u8; 4]) -> Result<Resource> {
    let (mut resource, format) = (Resource::blank(image)?, image.format);
    for (number, texel) in (0..).zip(resource.bytes.chunks_mut(format.size())) {
        format.encode(colour(number).map(|channel| f64::from(channel) / format.byte_scale()), texel);
    }
    Ok(resource)
}

/// The image for one element of a binding, from what the job gives as its texture.
pub fn texture(shader: &Shader, binding: &Binding, element: u32, given: &Value) -> Result<Resource> {
    match given {
        Value::Null => {
            let mut rng = Rng::with_seed(element.into());
            painted(shader.square_image(binding, NOISE_SIDE), |_| [(); 4].map(|()| rng.u8(..128)))
        }
        _ if given == BUILT_IN => painted(shader.square_image(binding, BUILT_IN_SIDE), |number| {
            let [x, y] = [number, number / BUILT_IN_SIDE].map(|coordinate| coordinate as u8);
            [x, x ^ y, y, u8::MAX]
        }),
        _ if given["png"].is_string() => {
            // Any picture serves as test data, so it need not fit the format.
            Ok(shader.texture(binding, &FileFormat::Png.read(&from_hex(&given["png"])?)?, true)?)
        }
        _ => Err(Error::Job(format!("the texture of {binding} must be \"{BUILT_IN}\" or a PNG file"))),
    }
}
