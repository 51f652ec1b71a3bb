use shadewright::reflect::reflect;
use shadewright_macros::include_shader;

fn width(words: &[u32]) -> Option<u32> {
    reflect(words).unwrap().entry_points[0].workgroup_size.unwrap()[0].value
}

#[test]
fn glsl_is_compiled_with_its_includes_and_defines() {
    assert_eq!(
        width(include_shader!("tests/fill.comp", defines = { WIDTH = 64 }, target_env = "vulkan1.2",)),
        Some(64)
    );
}

#[test]
fn defines_set_the_overrides_of_wgsl() {
    assert_eq!(width(include_shader!("tests/empty.wgsl", defines = { width = 8 })), Some(8));
}
