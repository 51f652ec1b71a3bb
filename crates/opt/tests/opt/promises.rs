//! What must survive.

use shadewright_glsl::{DebugInfo, Stage};
use shadewright_opt::{Options, optimize};
use shadewright_spirv::Version;

use crate::{COMPUTE, Listing, assembled, compute, glsl, optimized, with};

fn fragment(source: &str) -> Listing {
    let prelude = "#version 450\n#extension GL_EXT_nonuniform_qualifier : enable
        layout(location = 0) in vec2 uv; layout(location = 1) flat in int k; layout(location = 0) out vec4 color;\n";
    with(
        &glsl::compile(&format!("{prelude}{source}"), Stage::Fragment, DebugInfo::Names, Version::V1_3),
        &Options::performance(),
    )
}

#[test]
fn loads_are_not_reused_across_what_may_change_them() {
    optimized("shared int s; void main() { s = n; barrier(); v[0] = s; }").has(&[("OpLoad %s", 1)]);
    optimized("void main() { int a = v[0]; v[n] = 1; v[1] = a + v[0]; }").has(&[("OpLoad", 3)]);
    optimized("void main() { int a = v[0]; for (int i = 0; i < 9; i++) v[i] = v[0] + a; }").has(&[("OpLoad", 2)]);
}

#[test]
fn volatile_loads_and_waits_stay() {
    optimized("layout(binding = 2) volatile buffer F { int flag; }; void main() { int a = flag; int b = flag; }")
        .has(&[("OpLoad", 2)]);
    optimized("layout(binding = 2) coherent buffer F { int flag; }; void main() { while (flag == 0) {} v[0] = 1; }")
        .has(&[("OpLoopMerge", 1)]);
}

#[test]
fn a_subgroup_operation_is_not_taken_from_other_control_flow() {
    let source = "#extension GL_KHR_shader_subgroup_arithmetic : enable
        void main() { int a = v[9]; v[0] = subgroupAdd(a); if (a > 0) v[1] = subgroupAdd(a); }";
    optimized(source).has(&[("OpGroupNonUniformIAdd", 2)]);
}

#[test]
fn what_could_fault_or_diverge_is_not_run_needlessly() {
    optimized("void main() { int a = v[1], r = 0; if (a != 0) r = 100 / a; v[0] = r; }").has(&[("OpSelect", 0)]);
    optimized("void main() { int r = 0; if (n < 4) r = v[n]; v[0] = r; }").has(&[("OpSelect", 0)]);
    fragment("void main() { float a = uv.x, d = 0.0; if (k > 0) d = dFdx(a); color = vec4(d); }")
        .has(&[("OpSelect", 0)]);
}

#[test]
fn undefined_results_are_left_to_the_driver() {
    optimized("void main() { int zero = 0; float minus = -1.0; v[0] = 1 / zero; v[1] = int(sqrt(minus)); }")
        .has(&[("OpSDiv", 1), ("Sqrt", 1)]);
}

#[test]
fn precise_arithmetic_and_rounding_tricks_stay() {
    optimized("void main() { float zero = 0.0; precise float r = x * zero + x; v[0] = int(r); }")
        .has(&[("NoContraction", 2)]);
    optimized("void main() { v[0] = int((x + 12582912.0) - 12582912.0); }").has(&[("OpFAdd", 1), ("OpFSub", 1)]);
}

#[test]
fn non_uniform_marks_follow_their_values() {
    let source = "layout(binding = 0) uniform sampler2D t[]; vec4 get(nonuniformEXT int i) { return texture(t[i], uv); } void main() { color = get(k); }";
    assert!(fragment(source).count("OpDecorate NonUniform") >= 2);
}

#[test]
fn a_discard_is_not_inlined_into_a_continue_construct() {
    fragment("int next(int i) { if (i > k) discard; return i + 1; } void main() { for (int i = 0; i < 9; i = next(i)) color += 1.0; }")
        .has(&[("OpFunctionCall", 1), ("OpKill", 1)]);
}

#[test]
fn a_sampled_image_stays_in_the_block_that_uses_it() {
    let source = "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;
        vec2 where() { vec2 p = uv; for (int i = 0; i < k; i++) p *= p; return p; } void main() { color = texture(sampler2D(t, s), where()); }";
    fragment(source).has(&[("OpSampledImage", 1), ("OpFunctionCall", 0)]);
}

#[test]
fn the_interface_and_specialization_constants_stay() {
    fragment("layout(constant_id = 3) const int unused = 1; layout(constant_id = 4) const bool on = true; void main() { if (on) color = vec4(1.0); }")
        .has(&[("OpVariable Input", 2), ("SpecId", 2), ("OpBranchConditional %on", 1)]);
}

#[test]
fn an_empty_workgroup_size_stays_a_specialization_constant() {
    let module = assembled(
        "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\"
        OpDecorate %size BuiltIn WorkgroupSize %void = OpTypeVoid %fn = OpTypeFunction %void %uint = OpTypeInt 32 0
        %v3 = OpTypeVector %uint 3 %0 = OpConstant %uint 0 %size = OpSpecConstantComposite %v3 %0 %0 %0
        %main = OpFunction %void None %fn %entry = OpLabel OpReturn OpFunctionEnd",
    );
    with(&module, &Options::performance()).has(&[("OpSpecConstantComposite", 1)]);
}

#[test]
fn storage_only_types_get_no_constants() {
    let source = "#extension GL_EXT_shader_16bit_storage : enable
        layout(binding = 2) buffer H { float16_t h; }; void main() { float a = 1.5; h = float16_t(a); }";
    optimized(source).has(&[("OpFConvert", 1), ("OpCapability Float16", 0)]);
}

#[test]
fn debug_information_follows_inlined_code() {
    let source = format!("{COMPUTE}int f(int a) {{\n int b = a * n;\n return b; }}\nvoid main() {{ v[0] = f(v[1]); }}");
    let listing =
        |debug_info| with(&glsl::compile(&source, Stage::Compute, debug_info, Version::V1_3), &Options::performance());
    let lines = listing(DebugInfo::Lines).0;
    let before = lines[..lines.find("OpIMul").unwrap()].lines().rfind(|line| line.starts_with("OpLine")).unwrap();
    assert_eq!(before.split(' ').nth(2), Some("6"));
    let scopes = listing(DebugInfo::NonSemantic);
    assert!(
        scopes.count("DebugInlinedAt") == 1
            && scopes.count("DebugValue") > 0
            && scopes.count("OpVariable Function") == 0
    );
}

#[test]
fn debug_information_follows_the_members_of_a_split_variable() {
    let source = format!(
        "{COMPUTE}struct S {{ int a; int b[4]; }};
        void main() {{ S s; s.a = n * 3; for (int i = 0; i < 4; i++) s.b[i] = v[i]; v[0] = s.a + s.b[n]; }}"
    );
    let words = glsl::compile(&source, Stage::Compute, DebugInfo::NonSemantic, Version::V1_3);
    let listing = with(&words, &Options::performance());
    // The array stays a variable, and the number becomes a value.
    let members = |kind: &str| -> Vec<&str> {
        let lines = listing.0.lines().filter_map(|line| line.split_once(kind));
        lines.filter_map(|(_, operands)| operands.split_whitespace().nth(3)).collect()
    };
    assert_eq!(
        (members(" DebugDeclare "), members(" DebugValue ")),
        (vec!["%uint_1"], vec!["%uint_0"]),
        "{}",
        listing.0
    );
}

#[test]
fn an_unknown_instruction_is_impure() {
    let words = assembled(
        r#"OpCapability Shader OpExtension "SPV_KHR_non_semantic_info" %set = OpExtInstImport "NonSemantic.Mine"
        OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid %fn = OpTypeFunction %void %int = OpTypeInt 32 1 %ptr = OpTypePointer Function %int %one = OpConstant %int 1
        %main = OpFunction %void None %fn %entry = OpLabel %a = OpVariable %ptr Function OpStore %a %one
        %_ = OpExtInst %void %set 7 %a OpReturn OpFunctionEnd"#,
    );
    with(&words, &Options::performance()).has(&[("OpExtInst", 1), ("OpStore", 1)]);
}

#[test]
fn a_debug_line_may_have_more_operands_than_are_known() {
    let words = assembled(
        r#"OpCapability Shader OpExtension "SPV_KHR_non_semantic_info" %set = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
        OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1 %file = OpString "a"
        %void = OpTypeVoid %fn = OpTypeFunction %void %uint = OpTypeInt 32 0 %zero = OpConstant %uint 0 %one = OpConstant %uint 1 %two = OpConstant %uint 2
        %source = OpExtInst %void %set DebugSource %file
        %main = OpFunction %void None %fn %entry = OpLabel OpBranch %next %next = OpLabel
        %_ = OpExtInst %void %set DebugLine %source %one %one %one %one %next
        OpControlBarrier %two %two %zero OpReturn OpFunctionEnd"#,
    );
    with(&words, &Options::performance()).has(&[("OpExtInst", 2), ("OpLabel", 1)]);
}

#[test]
fn damaged_words_give_an_error_or_a_module() {
    let words = compute(
        "int f(int a) { for (int i = 0; i < a; i++) if (v[i] > 1) return i; return 0; } void main() { v[0] = f(n); }",
    );
    let refused =
        (0..words.len()).filter(|&length| optimize(&words[..length], &Options::performance()).is_err()).count();
    assert!(refused > words.len() / 2);
    let mut claims_much = words.clone();
    claims_much[3] = u32::MAX;
    assert_eq!(optimize(&claims_much, &Options::performance()), optimize(&words, &Options::performance()));
}

#[test]
fn an_index_that_folds_to_a_negative_stays_valid() {
    let words = compute("void main() { int i = 0; if (n > 0) v[i - 1] = 1; }");
    with(&words, &Options::performance()).has(&[("OpStore", 1)]);
}
