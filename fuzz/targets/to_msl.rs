//! Any valid module is written as MSL or refused. Nothing here can read the text.
#![no_main]

use shadewright::Target;
use shadewright::translate::MslOptions;

fn choose(random: &mut fastrand::Rng) -> Target {
    Target::Msl(MslOptions {
        version: random.choice([20, 21, 23, 30, 32]).filter(|_| random.bool()),
        ios: random.bool(),
        argument_buffers: random.bool(),
        framebuffer_fetch: random.bool(),
        texel_buffers_as_2d: random.bool(),
        pad_fragment_outputs: random.bool(),
        ..MslOptions::default()
    })
}

shadewright_fuzz_targets::shader_target!(|bytes: &[u8]| shadewright_fuzz_targets::translate_shader(
    bytes,
    choose,
    |_, _, _| {}
));
