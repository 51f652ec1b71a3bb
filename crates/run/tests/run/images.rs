//! Fragment shaders, images and samplers.

use shadewright_glsl::Stage;
use shadewright_run::{AddressMode, Cpu, Device, Fault, Filter, Format, Image, Job, Resource, Sampler};

use crate::{buffer, devices, shader, slot, words};

pub fn image(format: &str, width: u32, height: u32) -> Image {
    Image::new(Format::from_name(format).unwrap(), width, height)
}

/// Draws into a picture that starts grey.
pub fn render(device: &mut dyn Device, source: &str, [width, height]: [u32; 2], mut job: Job) -> Vec<u8> {
    let source = format!("layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color; {source}");
    job.resources.push(Resource {
        bytes: vec![9; (4 * width * height) as usize],
        image: Some(image("R8G8B8A8_UNORM", width, height)),
    });
    assert_eq!(device.render(&shader(&source, Stage::Fragment), job.resources.len() - 1, &mut job).unwrap(), []);
    job.resources.pop().unwrap().bytes
}

#[test]
fn a_fragment_shader_has_derivatives_and_can_discard() {
    let source = "void main() { vec2 p = floor(gl_FragCoord.xy); color = vec4(p.x, dFdxFine(p.x * p.x), fwidth(uv.y) * 6.0, 255.0) / 255.0; if (p.x == 1.0) discard; }";
    for mut device in devices() {
        assert_eq!(render(&mut *device, source, [3, 1], Job::default()), [0, 1, 6, 255, 9, 9, 9, 9, 2, 5, 6, 255]);
    }
}

#[test]
fn a_texture_is_filtered_and_wrapped() {
    for (magnify, mode, expected) in [
        (Filter::Nearest, AddressMode::Repeat, [0, 0, 200, 200]),
        (Filter::Linear, AddressMode::Repeat, [50, 50, 150, 150]),
        (Filter::Linear, AddressMode::ClampToEdge, [0, 50, 150, 200]),
    ] {
        for mut device in devices() {
            let mut job = Job::default();
            let sampler = Sampler { magnify, minify: magnify, address_modes: [mode; 3], ..Sampler::default() };
            job.bind(slot(0), Resource { bytes: vec![0, 200], image: Some(image("R8_UNORM", 2, 1)) }, Some(sampler));
            let pixels = render(
                &mut *device,
                "layout(binding = 0) uniform sampler2D t; void main() { color = texture(t, uv); }",
                [4, 1],
                job,
            );
            assert_eq!(pixels.into_iter().step_by(4).collect::<Vec<_>>(), expected);
        }
    }
}

#[test]
fn storage_images_are_loaded_stored_and_updated() {
    let source = "layout(local_size_x = 2) in; layout(binding = 0, rgba8_snorm) uniform image2D a; layout(binding = 1, r32i) uniform iimage2D b;
        void main() { ivec2 p = ivec2(gl_LocalInvocationID.xy); vec4 t = imageLoad(a, p); imageStore(a, p, -t.wzyx); imageAtomicAdd(b, ivec2(0), int(round(t.x * 127.0)) * imageSize(a).x); }";
    for mut device in devices() {
        let mut job = Job::default();
        job.bind(
            slot(0),
            Resource { image: Some(image("R8G8B8A8_SNORM", 2, 1)), ..buffer(&[0x0403_0201, 0x7f00_00f0]) },
            None,
        );
        job.bind(slot(1), Resource::blank(image("R32_SINT", 1, 1)).unwrap(), None);
        assert_eq!(device.dispatch(&shader(source, Stage::Compute), [1; 3], &mut job).unwrap(), []);
        assert_eq!(
            (words(&job.resources[0]), words(&job.resources[1])),
            (vec![0xfffe_fdfc, 0x1000_0081], vec![-30i32 as u32])
        );
    }
}

#[test]
fn a_texel_outside_an_image_is_reported() {
    let source = "layout(binding = 0, r32f) uniform image2D a; void main() { imageStore(a, ivec2(1, -1), vec4(1)); }";
    let mut job = Job::default();
    job.bind(slot(0), Resource::blank(image("R32_SFLOAT", 2, 2)).unwrap(), None);
    let reports = Cpu::default().dispatch(&shader(source, Stage::Compute), [1; 3], &mut job).unwrap();
    assert_eq!((reports[0].fault, words(&job.resources[0])), (Fault::OutOfBounds, vec![0; 4]));
}

#[test]
fn neighbours_may_sample_different_images_and_levels() {
    let source = "#extension GL_EXT_nonuniform_qualifier : require
        layout(local_size_x = 6) in; layout(binding = 0) buffer Data { uint v[]; }; layout(binding = 1) uniform sampler2D t[2];
        void main() { uint i = gl_LocalInvocationIndex; v[i] = uint(round(255.0 * textureLod(t[nonuniformEXT(i % 2)], vec2(0.25), float(i / 2) / 2.0).x)); }";
    for mut device in devices() {
        let mut job = Job::default();
        job.bind(slot(0), buffer(&[0; 6]), None);
        for (format, bytes) in
            [("R8G8B8A8_UNORM", buffer(&[10, 0, 0, 0, 30]).bytes), ("R8_UNORM", vec![100, 0, 0, 0, 200])]
        {
            let texture = Resource { bytes, image: Some(Image { levels: 2, ..image(format, 2, 2) }) };
            job.bind(slot(1), texture, Some(Sampler { mipmap: Filter::Linear, ..Sampler::default() }));
        }
        assert_eq!(device.dispatch(&shader(source, Stage::Compute), [1; 3], &mut job).unwrap(), []);
        assert_eq!(words(&job.resources[0]), [10, 100, 20, 150, 30, 200]);
    }
}
