//! The GLSL that is written compiles again.
#![no_main]

use shadewright::glsl::{self, Client, Stage};
use shadewright::spirv::TargetEnv;
use shadewright::translate::GlslOptions;
use shadewright::{CompileOptions, Request, Target};
use shadewright_fuzz_targets::{compile_again, translate_shader};

/// Whether it is ESSL, and the version.
const VERSIONS: [(bool, u32); 8] =
    [(false, 120), (false, 150), (false, 330), (false, 410), (false, 460), (true, 100), (true, 300), (true, 320)];

fn choose(random: &mut fastrand::Rng) -> Target {
    let (es, version) = VERSIONS[random.usize(..VERSIONS.len())];
    let usual = GlslOptions { separate_sets: true, ..GlslOptions::default() };
    Target::Glsl(match random.u8(..4) {
        0 => GlslOptions { es, version: Some(version), zero_variables: random.bool(), ..usual },
        1 => GlslOptions { es, push_constants_as_block: random.bool(), flip_y: random.bool(), ..usual },
        _ => GlslOptions { vulkan: true, spirv_cross_names: random.bool(), ..usual },
    })
}

shadewright_fuzz_targets::shader_target!(|bytes: &[u8]| translate_shader(bytes, choose, |target, text, model| {
    let is_for_vulkan = matches!(target, Target::Glsl(GlslOptions { vulkan: true, .. }));
    let client = if is_for_vulkan { Client::Vulkan } else { Client::None };
    let options = CompileOptions {
        target_env: is_for_vulkan.then_some(TargetEnv::VULKAN_1_3),
        stage: Stage::from_model(model),
        check_only: true,
        glsl: glsl::Options { client, relax_binding_limits: true, ..glsl::Options::default() },
        ..CompileOptions::default()
    };
    // Drivers have GL_ARB_compute_shader in versions where compilers do not.
    if options.stage.is_some() && !text.contains("GL_ARB_compute_shader") {
        compile_again(Request::new("output.glsl", text).with_options(options), text);
    }
}));
