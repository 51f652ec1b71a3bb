//! A sample of the generator's shaders. `cargo xtask check-generated` takes many more, and optimises them too.

use shadewright_glsl::DebugInfo;
use shadewright_glsl::generator::{Shader, round, shader};

use crate::*;

#[test]
fn every_built_in_function_gives_a_valid_module() {
    for seed in 0..2 * round() {
        let Shader { input, mut options } = shader(seed);
        if seed >= round() {
            options.debug_info = DebugInfo::NonSemanticWithSource;
        }
        let output = compile(&[(&input.name, &input.text)], &options);
        assert_eq!((messages(&output), output.modules.len()), (String::new(), 1), "{}", input.text);
    }
}

#[test]
fn a_seed_always_gives_the_same_shader() {
    assert_eq!(shader(1234).input.text, shader(1234).input.text);
    assert_ne!(shader(1234).input.text, shader(1234 + round()).input.text);
}
