//! Any valid module is written as HLSL or refused. Nothing here can read the text.
#![no_main]

use shadewright::Target;
use shadewright::translate::HlslOptions;

fn choose(random: &mut fastrand::Rng) -> Target {
    Target::Hlsl(HlslOptions {
        shader_model: random.choice([50, 51, 60, 62, 68]).filter(|_| random.bool()),
        add_first_vertex: random.bool(),
        flatten_uniform_blocks: random.u8(..4) == 0,
        minimum_precision: random.bool(),
        read_only_images_as_textures: random.bool(),
        spirv_cross_names: random.bool(),
        ..HlslOptions::default()
    })
}

shadewright_fuzz_targets::shader_target!(|bytes: &[u8]| shadewright_fuzz_targets::translate_shader(
    bytes,
    choose,
    |_, _, _| {}
));
