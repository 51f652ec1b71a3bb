//! Shadertoy's shaders, which are a function `mainImage` and rely on the site for the rest.
//!
//! They are written for WebGL, where rows count from the bottom. So textures are flipped as they are loaded, and the
//! picture as it is saved; then `gl_FragCoord` and derivatives are right too.

use serde_json::json;

use crate::CompileOptions;
use crate::glsl::{LanguageVersion, Stage};
use crate::run::{Job, Pictures, Resource, Result, Shader};

const FRAMES_A_SECOND: f64 = 60.0;

/// What the site declares.
const DECLARATIONS: &str = "
#define HW_PERFORMANCE 1
#ifndef CHANNEL0
#define CHANNEL0 sampler2D
#endif
#ifndef CHANNEL1
#define CHANNEL1 sampler2D
#endif
#ifndef CHANNEL2
#define CHANNEL2 sampler2D
#endif
#ifndef CHANNEL3
#define CHANNEL3 sampler2D
#endif
layout(binding = 0) uniform CHANNEL0 iChannel0;
layout(binding = 1) uniform CHANNEL1 iChannel1;
layout(binding = 2) uniform CHANNEL2 iChannel2;
layout(binding = 3) uniform CHANNEL3 iChannel3;
#undef CHANNEL0
#undef CHANNEL1
#undef CHANNEL2
#undef CHANNEL3
layout(binding = 4) uniform Shadertoy {
    vec3 iResolution;
    float iTime, iTimeDelta, iFrameRate, iSampleRate;
    int iFrame;
    vec4 iMouse, iDate;
    float iChannelTime[4];
    vec3 iChannelResolution[4];
};
layout(location = 0) out vec4 shadertoy_color;
";

/// Words that become others, unless the shader declares them itself: the site's older names.
const OLDER_NAMES: [(&str, &str); 3] = [("iGlobalTime", "iTime"), ("texture2D", "texture"), ("textureCube", "texture")];
/// Names that WebGL leaves free, and Vulkan's GLSL takes as keywords.
const FREE_NAMES: [&str; 5] = ["buffer", "shared", "precise", "sampler", "samplerShadow"];

/// It uses no short names, which the shader may have made macros of. The site shows every picture as opaque.
const MAIN: &str = "

void main() {
    vec4 shadertoy_result = vec4(0.0, 0.0, 0.0, 1.0);
    mainImage(shadertoy_result, vec2(gl_FragCoord));
    shadertoy_color = vec4(vec3(shadertoy_result), 1.0);
}
";

/// What the site tells a shader of the moment that is drawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moment {
    /// `iTime`, in seconds, and with it `iFrame`.
    pub time: f64,
    /// `iMouse`, in pixels from the bottom left, with the button held. At zero there was no click.
    pub mouse: [u32; 2],
}

/// The site's textures are stored from the bottom up, and have mipmaps.
pub fn pictures(usual: Pictures) -> Pictures {
    Pictures { has_mipmaps: true, is_bottom_up: true, ..usual }
}

/// The names and numbers in GLSL text, outside its comments, each with one space on either side.
fn words(text: &str) -> String {
    let (mut code, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('/') {
        code.extend([before, " "]);
        let end = if after.starts_with('/') {
            "\n"
        } else if after.starts_with('*') {
            "*/"
        } else {
            ""
        };
        rest = after.get(end.len().min(1)..).and_then(|inside| inside.split_once(end)).map_or("", |(_, rest)| rest);
    }
    code += rest;
    let words = code.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty());
    words.fold(" ".into(), |all, word| all + word + " ")
}

/// Whether GLSL text has a `mainImage` and no `main`.
pub(crate) fn is_one(text: &str) -> bool {
    let words = words(text);
    words.contains(" mainImage ") && !words.contains(" void main ")
}

/// The whole shader. The pasted text stays at its start, so that messages have its lines.
pub(crate) fn complete(text: &str, options: &mut CompileOptions) -> String {
    options.stage = Some(Stage::Fragment);
    options.glsl.forced_version = LanguageVersion::parse("450");
    options.glsl.zero_variables = true;
    options.glsl.preamble += DECLARATIONS;
    let words = words(text);
    let follows = |before: &str, name: &str| words.contains(&format!(" {before} {name} "));
    for name in FREE_NAMES.into_iter().filter(|name| !follows("define", name)) {
        options.glsl.define(name, &format!("{name}_"));
    }
    for (old, new) in OLDER_NAMES {
        if !["define", "float", "vec4"].iter().any(|before| follows(before, old)) {
            options.glsl.define(old, new);
        }
    }
    [text, MAIN].concat()
}

impl Moment {
    /// Gives the shader the site's uniforms, unless the job has them already.
    pub fn bind(self, shader: &Shader, [width, height]: [u32; 2], job: &mut Job) -> Result<()> {
        let Some(slot) = shader.slot_named("Shadertoy").ok().filter(|slot| !job.bindings.contains_key(slot)) else {
            return Ok(());
        };
        let size_of = |channel| {
            let resource = job.resource_at(shader.slot_named(&format!("iChannel{channel}")).ok()?)?;
            job.resources[resource].image.map(|image| image.size)
        };
        let Moment { time, mouse: [x, y] } = self;
        let uniforms = json!({
            "iResolution": [width, height, 1],
            "iTime": time,
            "iTimeDelta": 1.0 / FRAMES_A_SECOND,
            "iFrameRate": FRAMES_A_SECOND,
            "iSampleRate": 44100,
            "iFrame": (time * FRAMES_A_SECOND).round(),
            "iMouse": [x, y, x, y],
            "iDate": [2000, 0, 1, time],
            "iChannelTime": [time, time, time, time],
            "iChannelResolution": Vec::from_iter((0..4).map(|channel| size_of(channel).unwrap_or_default())),
        });
        job.bind(slot, Resource::buffer(shader.bytes_from_json(Some(slot), &uniforms)?), None);
        Ok(())
    }
}
