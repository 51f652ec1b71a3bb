//! What Vulkan forbids is refused before the driver sees it.

use shadewright_glsl::Stage;
use shadewright_run::{Descriptor, Device, Filter, Image, Job, Resource, Sampler, Vulkan};

use crate::images::image;
use crate::{amber, buffer, shader, slot};

fn refusal(source: &str, mut job: Job) -> String {
    Vulkan::new().unwrap().dispatch(&shader(source, Stage::Compute), [1; 3], &mut job).unwrap_err().to_string()
}

#[test]
fn a_job_beyond_the_devices_limits_is_refused() {
    let error = refusal("void main() {}", Job { push_constants: vec![0; 1 << 20], ..Job::default() });
    assert!(error.contains("1048576 bytes of push constants, but the device takes"), "{error}");
    let source = "struct S { vec3 a; bool b[2]; }; shared S s[50000]; shared int t; void main() { s[t].b[0] = true; }";
    let error = refusal(source, Job::default());
    assert!(error.contains("1000004 bytes of shared memory, but the device takes"), "{error}");
}

#[test]
fn a_script_asks_for_features_by_their_dotted_names() {
    let error = |feature| amber::run(&format!("DEVICE_FEATURE {feature}"), true).err().map(|error| error.to_string());
    for feature in
        ["robustBufferAccess", "Storage8BitFeatures.storageBuffer8BitAccess", "SubgroupSupportedStages.compute"]
    {
        assert_eq!(error(feature), None);
    }
    // Only a device that does not conform has the structure that this one is in.
    assert_eq!(error("Subset.triangleFans").unwrap(), "the device lacks the feature Subset.triangleFans");
    assert_eq!(error("Some.thing").unwrap(), "`Some.thing` is not a feature that Shadewright can turn on");
}

#[test]
fn a_draw_that_breaks_a_rule_is_refused() {
    for (settings, topology, reason) in [
        ("VIEWPORT 0 0 SIZE 0 8", "TRIANGLE_LIST", "no viewport of 0 by 8"),
        ("VIEWPORT 0 0 SIZE 8 8 MAX_DEPTH 2", "TRIANGLE_LIST", "depths must be from 0 to 1"),
        ("VERTEX_DATA corners LOCATION 1 STRIDE 6", "TRIANGLE_LIST", "must be a multiple of 4, not 6"),
        ("VERTEX_DATA corners LOCATION 5000", "TRIANGLE_LIST", "5001 vertex locations"),
        ("BLEND\nEND", "TRIANGLE_LIST", "cannot blend R32_UINT"),
        ("SUBGROUP place\nFULLY_POPULATED on\nEND", "TRIANGLE_LIST", "full subgroups need a compute shader"),
        ("", "PATCH_LIST", "the two tessellation shaders"),
    ] {
        let script = format!(
            "SHADER vertex place PASSTHROUGH
             BUFFER corners DATA_TYPE vec2<float> DATA -1 -1 1 -1 -1 1 END
             BUFFER frame FORMAT R32_UINT
             PIPELINE graphics p
               ATTACH place
               BIND BUFFER frame AS color LOCATION 0
               VERTEX_DATA corners LOCATION 0
               {settings}
             END
             RUN p DRAW_ARRAY AS {topology}"
        );
        let error = amber::run(&script, true).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn the_levels_of_a_depth_image_need_not_start_on_words() {
    let image = Image { levels: 2, ..image("D16_UNORM", 3, 3) };
    let mut job = Job::default();
    job.bind(slot(0), buffer(&[0]), None);
    let bytes = [[0; 18].as_slice(), &[0xff; 2]].concat();
    job.bind(slot(1), Resource { bytes: bytes.clone(), image: Some(image) }, Some(Sampler::default()));
    let source = "layout(binding = 0) buffer B { float v; }; layout(binding = 1) uniform sampler2D t;
                  void main() { v = texelFetch(t, ivec2(0), 1).x; }";
    Vulkan::new().unwrap().dispatch(&shader(source, Stage::Compute), [1; 3], &mut job).unwrap();
    assert_eq!((&job.resources[0].bytes[..], &job.resources[1].bytes), (&1f32.to_le_bytes()[..], &bytes));
}

#[test]
fn a_module_that_asks_for_more_than_the_device_has_is_refused() {
    let error = refusal(
        "#extension GL_NV_shader_sm_builtins : require\nshared uint n; void main() { n = gl_SMCountNV; }",
        Job::default(),
    );
    assert_eq!(error, "the shader has the capability ShaderSMBuiltinsNV, but the device lacks shaderSMBuiltins");
    let error = refusal(&format!("{} void main() {{}}", crate::modes::float_control(4464, 4459)), Job::default());
    assert_eq!(error, "the shader asks for DenormPreserve, but the device lacks shaderDenormPreserveFloat32");
    let error = refusal(
        "#extension GL_EXT_spirv_intrinsics : require\nspirv_execution_mode(extensions = [\"SPV_KHR_ray_query\"], capabilities = [4472], 17, 1, 1, 1); void main() {}",
        Job::default(),
    );
    assert_eq!(error, "the shader has the capability RayQueryKHR, which Shadewright cannot turn on for Vulkan");
}

#[test]
fn a_separate_sampler_does_not_filter_integers() {
    let source = "layout(binding = 0) buffer B { uint v; };
        layout(binding = 1) uniform utexture2D t; layout(binding = 2) uniform sampler s;
        uint middle(utexture2D image, sampler how) { return textureLod(usampler2D(image, how), vec2(0.4), 0).x; }
        void main() { v = middle(t, s); }";
    for mut device in crate::devices() {
        let mut job = Job::default();
        job.bind(slot(0), buffer(&[0]), None);
        job.bind(slot(1), Resource { bytes: vec![7, 200], image: Some(image("R8_UINT", 2, 1)) }, None);
        let sampler = Some(Sampler { magnify: Filter::Linear, minify: Filter::Linear, ..Sampler::default() });
        job.bindings.insert(slot(2), vec![Descriptor { sampler, ..Descriptor::default() }]);
        device.dispatch(&shader(source, Stage::Compute), [1; 3], &mut job).unwrap();
        assert_eq!(crate::words(&job.resources[0]), [7]);
    }
}
