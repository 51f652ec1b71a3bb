use shadewright_spirv::TargetEnv;

use crate::*;

const SIZED: &str = "@id(7) override width = 8u; override gain: f32; override cells = min(width * 2, 64);
    override louder = gain * 2; var<private> level = louder + 1; var<workgroup> w: array<f32, cells>;
    @compute @workgroup_size(width) fn main(@builtin(local_invocation_index) i: u32) { w[i] = level; }";

fn given(values: &[(&str, f64)]) -> Outcome {
    let overrides: Vec<_> = values.iter().map(|&(key, value)| (key.to_owned(), value)).collect();
    attempt(SIZED, &Options { overrides: &overrides, ..Options::default() })
}

#[test]
fn open_overrides_are_specialisation_constants() {
    shows(
        &listing(SIZED),
        &[
            "%width SpecId 7",
            "%gain SpecId 0",
            "BuiltIn WorkgroupSize",
            "OpSpecConstantOp %uint IMul",
            "LocalSize 8 1 1",
        ],
    );
    let new = listing_with(SIZED, &Options { target_env: TargetEnv::VULKAN_1_3, ..Options::default() });
    shows(&new, &["LocalSizeId %width", "!WorkgroupSize"]);
}

#[test]
fn given_values_are_folded_in() {
    let words = given(&[("7", 4.0), ("gain", 1.5)]).words.unwrap();
    let text = shadewright_asm::disassemble(&words, &Default::default()).unwrap();
    shows(&text, &["!SpecId", "LocalSize 4 1 1", "%_arr_float_uint_8", "Private %float_4"]);
}

#[test]
fn bad_values_are_errors() {
    for (key, value, words) in
        [("gian", 1.0, "no `override`"), ("width", 1.5, "1.5 cannot be represented"), ("width", 0.0, "at least 1")]
    {
        let outcome = given(&[(key, value)]);
        assert!(outcome.words.is_none() && outcome.short().contains(words), "{}", outcome.short());
    }
}

#[test]
fn a_size_that_spirv_cannot_specialise_takes_the_defaults() {
    let shader = |declaration: &str| format!("{declaration}; @compute @workgroup_size(u32(sqrt(area))) fn main() {{}}");
    shows(&listing(&shader("override area = 16.0")), &["LocalSize 4 1 1"]);
    assert!(diagnostics(&shader("override area = 16.0")).contains("warning: `area` keeps its default"));
    refuses(&[(&shader("override area: f32"), "has no default")]);
}

#[test]
fn two_kernels_do_not_share_one_workgroup_size() {
    let text = "override n = 4; @compute @workgroup_size(n) fn a() {} @compute @workgroup_size(2) fn b() {}";
    shows(&listing(text), &["%a LocalSize 4 1 1", "%b LocalSize 2 1 1", "!WorkgroupSize"]);
}

fn pipeline(text: &str, entry_point: Option<&str>, values: &[(&str, f64)]) -> Outcome {
    let constants: Vec<_> = values.iter().map(|&(key, value)| (key.to_owned(), value)).collect();
    attempt(text, &Options { entry_point, pipeline_constants: Some(&constants), ..Options::default() })
}

#[test]
fn a_pipeline_takes_constants_by_name_or_by_any_spec_id_and_defaults_for_the_rest() {
    for key in ["gain", "0"] {
        let outcome = pipeline(SIZED, None, &[(key, 1.5)]);
        assert_eq!(outcome.short(), "");
        let text = shadewright_asm::disassemble(&outcome.words.unwrap(), &Default::default()).unwrap();
        shows(&text, &["!SpecId", "LocalSize 8 1 1", "%_arr_float_uint_16", "Private %float_4"]);
    }
}

#[test]
fn a_pipeline_has_the_errors_that_values_and_defaults_cause() {
    let errors = |top: &str, body: &str, values: &[(&str, f64)]| pipeline(&kernel(top, body), None, values).short();
    let array = "override n = 64; var<workgroup> w: array<i32, n>;";
    insta::assert_snapshot!(errors(array, "w[10] = 1;", &[("n", 4.0)]), @"test.wgsl:3:82: error: the index 10 is out of bounds for `array<i32, n>`");
    insta::assert_snapshot!(errors(array, "w[64] = 1;", &[]), @"test.wgsl:3:82: error: the index 64 is out of bounds for `array<i32, n>`");
    insta::assert_snapshot!(errors("override n = 0;", "v[0] /= n;", &[]), @"test.wgsl:3:88: error: integer division by zero");
    insta::assert_snapshot!(errors("override n: i32; override m = n + 1;", "v[0] = m;", &[]), @"test.wgsl:1:10: error: `n` is used, and has neither a default nor a value");
    insta::assert_snapshot!(errors("override n = 1;", "", &[("9", 1.0)]), @"error: no `override` has the name or id `9`");
    assert_eq!(errors("override n: i32; override m = n + 1;", "v[0] = m;", &[("m", 2.0)]), "");
}

#[test]
fn a_pipeline_needs_nothing_of_what_its_entry_point_does_not_use() {
    let text = "override none: u32; override zero = 0u;
        @compute @workgroup_size(none, zero) fn other() {} @compute @workgroup_size(1) fn main() {}";
    assert_eq!(pipeline(text, Some("main"), &[]).short(), "");
    insta::assert_snapshot!(pipeline(text, Some("other"), &[("none", 1.0)]).short(), @"test.wgsl:2:40: error: a workgroup size must be at least 1, not 0");
}
