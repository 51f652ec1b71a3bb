//! Pictures from both devices, and the graphics pipelines of scripts.

use shadewright_run::{AddressMode, Border, Compare, Cpu, Filter, Image, Job, Resource, Sampler, Vulkan};

use crate::images::{image, render};
use crate::{amber, random, slot};

/// A driver filters with 8-bit weights and estimates the level of detail, so a few steps of difference are in order.
/// So are a few pixels that fall on the other side of an edge.
#[track_caller]
fn agree(vulkan: &mut Vulkan, source: &str, job: &Job) {
    let (ours, theirs) =
        (render(&mut Cpu::default(), source, [61, 47], job.clone()), render(vulkan, source, [61, 47], job.clone()));
    let differing = ours.iter().zip(&theirs).filter(|(a, b)| a.abs_diff(**b) > 3).count();
    assert!(differing * 100 < ours.len(), "{differing} of {} channels differ in {source}", ours.len());
    assert!(ours.chunks(4).any(|pixel| pixel != &ours[..4]), "{source} is blank");
}

#[test]
fn the_devices_draw_alike() {
    let mut vulkan = Vulkan::new().unwrap();
    for body in [
        "float r = length(uv - 0.5); color = vec4(smoothstep(0.0, fwidth(r) * 4.0, abs(r - 0.3)), uv, 1.0); if (r > 0.48) discard;",
        "vec2 z = vec2(0); int n = 0; for (; n < 20 && dot(z, z) < 4.0; n++) z = mat2(z, -z.y, z.x) * z + uv * 3.0 - vec2(2, 1.5); color = vec4(n) / 20.0;",
        "float f = sin(uv.x * 9.0) * uv.y; color = 0.5 + 3.0 * vec4(dFdxFine(f), dFdyFine(f), dFdxCoarse(uv.x), fwidthFine(f));",
    ] {
        agree(&mut vulkan, &format!("void main() {{ {body} }}"), &Job::default());
    }
}

#[test]
fn the_devices_sample_alike() {
    use AddressMode::*;
    let mut vulkan = Vulkan::new().unwrap();
    let flat = Image { levels: 4, ..image("R8G8B8A8_UNORM", 8, 8) };
    let (layers, volume) = (Image { size: [8, 8, 6], ..flat }, Image { size: [8, 8, 8], is_volume: true, ..flat });
    let lookups = [
        ("2D", flat, "texture(t, p)"),
        ("2D", flat, "texture(t, p * 12.3)"),
        ("2D", flat, "textureLod(t, p, 1.25)"),
        ("2D", flat, "textureGradOffset(t, p, vec2(0.5, 0), vec2(0, 0.1), ivec2(1, -2))"),
        ("2D", flat, "textureProj(t, vec3(p, 2.0))"),
        ("2D", flat, "textureGather(t, p, 1)"),
        ("2D", flat, "texelFetch(t, ivec2(uv * 3.9), 1) + vec4(textureSize(t, 1), textureQueryLevels(t), 0) / 99.0"),
        ("2D", Image { levels: 1, ..image("R8G8B8A8_SRGB", 8, 8) }, "texture(t, p)"),
        ("1D", Image { size: [8, 1, 1], ..flat }, "texture(t, p.x)"),
        ("2DArray", layers, "texture(t, vec3(p, p.x * 5.1))"),
        ("3D", volume, "textureLod(t, vec3(p, p.x * p.y), 0.0)"),
        ("Cube", layers, "textureLod(t, vec3(sin(p.x * 3.0), p.y - 0.4, cos(p.x * 3.0)), 0.0)"),
        ("2DShadow", image("D16_UNORM", 8, 8), "vec4(texture(t, vec3(p, 0.5)))"),
    ];
    let modes = [Repeat, MirroredRepeat, ClampToEdge, ClampToBorder, MirrorClampToEdge].into_iter().cycle();
    let cases = lookups.iter().flat_map(|lookup| [(lookup, Filter::Nearest), (lookup, Filter::Linear)]);
    for ((&(kind, image, lookup), filter), mode) in cases.zip(modes) {
        let compare = kind.contains("Shadow").then_some(Compare::Less);
        let sampler = Sampler {
            magnify: filter,
            minify: filter,
            address_modes: [mode; 3],
            border: Border::OpaqueWhite,
            compare,
            ..Sampler::default()
        };
        let mipmap = if lookup.contains("Lod") { filter } else { Filter::Nearest };
        let (bytes, mut job) =
            (random(3).map(|word| word as u8).take(image.level_start(image.levels) as usize).collect(), Job::default());
        job.bind(slot(0), Resource { bytes, image: Some(image) }, Some(Sampler { mipmap, ..sampler }));
        agree(
            &mut vulkan,
            &format!(
                "layout(binding = 0) uniform sampler{kind} t; void main() {{ vec2 p = uv * 1.9 - 0.43; color = {lookup}; }}"
            ),
            &job,
        );
    }
}

#[test]
fn a_script_draws_with_depth_blending_and_multisampling() {
    let script = "SHADER vertex place GLSL
#version 450
layout(location = 0) in vec2 position;
layout(push_constant) uniform Look { vec4 tint; float depth; };
layout(location = 0) out vec4 shade;
void main() { gl_Position = vec4(position, depth, 1); shade = tint; }
END
SHADER fragment paint GLSL
#version 450
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 color;
void main() { color = shade; }
END
BUFFER near DATA_TYPE float DATA 1 0 0 1 0.25 END
BUFFER far DATA_TYPE float DATA 0 1 0 0 0.5 END
BUFFER corners DATA_TYPE vec2<float> DATA -1 -1 1 -1 -1 1 1 1 END
BUFFER order DATA_TYPE uint16 DATA 0 1 2 2 1 3 END
BUFFER samples FORMAT R8G8B8A8_UNORM SAMPLES 4
BUFFER frame FORMAT R8G8B8A8_UNORM
PIPELINE graphics red
  ATTACH place
  ATTACH paint
  FRAMEBUFFER_SIZE 8 8
  BIND BUFFER samples AS color LOCATION 0
  BIND BUFFER frame AS resolve
  BIND BUFFER near AS push_constant
  DEPTH\n TEST on\n WRITE on\n END
END
DERIVE_PIPELINE green FROM red
  BIND BUFFER far AS push_constant
  VERTEX_DATA corners LOCATION 0
  INDEX_DATA order
  BLEND\n DST_COLOR_FACTOR one\n DST_ALPHA_FACTOR one\n END
END
CLEAR_COLOR red 0 0 255 255
CLEAR red
RUN red DRAW_RECT POS 0 0 SIZE 4 8
RUN green DRAW_ARRAY AS TRIANGLE_LIST INDEXED
EXPECT frame IDX 0 0 SIZE 4 8 EQ_RGBA 255 0 0 255
EXPECT frame IDX 4 0 SIZE 4 8 EQ_RGBA 0 255 255 255";
    assert_eq!(amber::run(script, true).unwrap().failures, []);
}
