//! The passes that change how a module computes, or what it needs.

use shadewright_glsl::Stage;

use crate::named::{after, refusal, sequence, shader};
use crate::{assembled, compute, with};

#[test]
fn each_function_is_left_one_return() {
    let words = compute(
        "int find() { for (int i = 0; i < n; i++) if (v[i] == 0) return i; return -1; }
        void main() { if (n == 0) return; v[0] = find(); }",
    );
    after("merge-return", &words).has(&[("OpReturn", 1), ("OpReturnValue", 1), ("OpFunctionCall", 1)]);
}

#[test]
fn a_kill_in_a_loops_step_stays_in_its_wrapper() {
    let words = shader(
        Stage::Fragment,
        "layout(location = 0) out float sum; float next(float x) { if (x > 9.0) discard; return x + 1.0; }
        void main() { for (sum = 0.0; sum < gl_FragCoord.x; sum = next(sum)) {} }",
    );
    after("wrap-opkill", &words).has(&[("OpKill", 1), ("OpFunctionEnd", 3)]);
    after("wrap-opkill, inline-entry-points-exhaustive", &words).has(&[
        ("OpKill", 1),
        ("OpFunctionCall", 1),
        ("%next_f1_", 0),
    ]);
}

#[test]
fn inlining_by_name_leaves_no_call_or_says_why() {
    let chain = |depth: usize| {
        let levels = (1..=depth).map(|i| format!("void f{i}() {{ f{0}(); f{0}(); }}", i - 1));
        compute(&format!("void f0() {{ v[0]++; }} {} void main() {{ f{depth}(); }}", levels.collect::<String>()))
    };
    with(&chain(4), &sequence("inline-entry-points-exhaustive")).has(&[("OpFunctionCall", 0), ("OpStore", 16)]);
    insta::assert_snapshot!(refusal("inline-entry-points-exhaustive", &chain(30)), @"the limit of 3000000 instructions copied by a pass that is asked for by name is exceeded");
}

#[test]
fn dont_inline_can_be_removed() {
    let words = assembled(
        "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main \"main\"
        %void = OpTypeVoid %action = OpTypeFunction %void
        %f = OpFunction %void DontInline|Pure %action %a = OpLabel OpReturn OpFunctionEnd
        %main = OpFunction %void None %action %b = OpLabel %c = OpFunctionCall %void %f OpReturn OpFunctionEnd",
    );
    with(&words, &sequence("inline-entry-points-exhaustive")).has(&[("OpFunctionCall", 1)]);
    after("remove-dont-inline", &words).has(&[("OpFunction Pure", 1)]);
}

#[test]
fn unrolling_by_name_copies_a_barrier_too() {
    let words = compute("void main() { [[unroll]] for (int i = 0; i < 2; i++) { v[i]++; barrier(); } }");
    after("ssa-rewrite, loop-unroll", &words).has(&[("OpLoopMerge", 0), ("OpControlBarrier", 2)]);
}

#[test]
fn no_loop_holds_an_unreachable_block() {
    let words = compute("void main() { while (n > 0) { if (x > 0.0) { v[0] = 1; break; } else { continue; } } }");
    with(&words, &sequence("compact-ids")).has(&[("OpUnreachable", 1)]);
    after("workaround-1209", &words).has(&[("OpUnreachable", 0)]);
}

#[test]
fn maximal_reconvergence_is_added_and_removed() {
    let words = compute("void main() {}");
    after("modify-maximal-reconvergence=add", &words).has(&[("MaximallyReconvergesKHR", 1), ("OpExtension", 1)]);
    with(&words, &sequence("modify-maximal-reconvergence=add, modify-maximal-reconvergence=remove"))
        .has(&[("MaximallyReconvergesKHR", 0), ("OpExtension", 0)]);
}

#[test]
fn only_needed_capabilities_stay() {
    let words = shader(
        Stage::Compute,
        "#extension GL_KHR_shader_subgroup_vote : require
        layout(binding = 0) buffer Data { float v; };
        void main() { double spare = double(subgroupAll(v > 0.0)); v = float(subgroupElect()); }",
    );
    with(&words, &sequence("trim-capabilities")).has(&[("OpCapability", 4)]);
    after("eliminate-dead-code-aggressive, trim-capabilities", &words)
        .has(&[("OpCapability", 2), ("OpCapability GroupNonUniform", 1)]);
}

#[test]
fn relaxed_operations_are_done_in_half_precision() {
    let words = compute(
        "void main() { float s = x; for (int i = 0; i < n; i++) s = sqrt(s) * 0.5; v[0] = int(mat2(s) * 2.0 == mat2(w)); }",
    );
    after("relax-float-ops", &compute("void main() { v[0] = int(x * x); }")).has(&[("RelaxedPrecision", 3)]);
    after("ssa-rewrite, relax-float-ops, convert-relaxed-to-half", &words).has(&[
        ("RelaxedPrecision", 0),
        ("OpPhi %half", 1),
        ("OpFMul %half", 1),
        ("OpMatrixTimesScalar %mat2v2half", 1),
    ]);
}

#[test]
fn coherent_memory_gets_the_operands_of_vulkans_model() {
    let words = shader(
        Stage::Compute,
        "layout(binding = 0) buffer Data { coherent int seen; int own; volatile int flag; };
        layout(binding = 1, r32i) coherent uniform iimage2D picture; shared int near;
        void mark(coherent iimage2D target) { imageStore(picture, ivec2(0), ivec4(imageSize(target).x)); }
        void main() { seen = own + near; atomicAdd(flag, 1); mark(picture); memoryBarrier(); }",
    );
    after("upgrade-memory-model", &words).has(&[
        ("Coherent", 0),
        ("OpStore MakePointerAvailable|NonPrivatePointer %uint_5", 1),
        ("OpLoad MakePointerVisible|NonPrivatePointer %uint_2", 1),
        ("OpImageWrite MakeTexelAvailable|NonPrivateTexel", 1),
        ("OpAtomicIAdd %uint_5 %uint_32768", 1),
    ]);
}

#[test]
fn amds_instructions_become_standard_ones() {
    let words = shader(
        Stage::Compute,
        "#extension GL_AMD_shader_trinary_minmax : require
        #extension GL_AMD_shader_ballot : require
        #extension GL_AMD_gcn_shader : require
        #extension GL_ARB_gpu_shader_int64 : require
        layout(binding = 0) buffer Data { vec3 d; uint u; };
        void main() {
            d.xy = cubeFaceCoordAMD(d) + cubeFaceIndexAMD(d) + mid3(d.x, d.y, d.z);
            u = swizzleInvocationsAMD(u, uvec4(1, 0, 3, 2)) + swizzleInvocationsMaskedAMD(u, uvec3(31, 0, 1))
                + writeInvocationAMD(u, 1u, 2u) + mbcntAMD(timeAMD()) + addInvocationsNonUniformAMD(u);
        }",
    );
    assert!(!after("amd-ext-to-khr", &words).0.contains("\"SPV_AMD"));
}

#[test]
fn every_index_is_clamped() {
    let words = compute("void main() { v[n] = rows[n][n] + rows[3].x; }");
    after("graphics-robust-access", &words).has(&[("UMin", 3), ("OpArrayLength", 1)]);
    let unbounded = shader(
        Stage::Compute,
        "#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer R { int x; }; layout(push_constant) uniform P { R r; }; void main() { r.x = 1; }",
    );
    insta::assert_snapshot!(refusal("graphics-robust-access", &unbounded), @"accesses cannot be kept in bounds with the capability PhysicalStorageBufferAddresses");
}

const FRAGMENT: &str = "OpMemoryModel Logical GLSL450 OpEntryPoint Fragment %main \"main\" %in %out
    OpExecutionMode %main OriginUpperLeft";
const TYPES: &str = "%void = OpTypeVoid %action = OpTypeFunction %void %float = OpTypeFloat 32 %vec2 = OpTypeVector %float 2
    %int = OpTypeInt 32 1 %zero = OpConstant %int 0 %to_local = OpTypePointer Function %float
    %to_in = OpTypePointer Input %vec2 %in = OpVariable %to_in Input %to_out = OpTypePointer Output %float %out = OpVariable %to_out Output";

#[test]
fn what_an_hlsl_front_end_writes_is_made_legal() {
    // A buffer's address goes through a local variable, and a chain from it claims the class `Function`.
    let words = assembled(&format!(
        "OpCapability Shader OpCapability InterpolationFunction %glsl = OpExtInstImport \"GLSL.std.450\" {FRAGMENT}
        OpDecorate %in Location 0 OpDecorate %out Location 0 OpDecorate %block Block OpMemberDecorate %block 0 Offset 0
        OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0 {TYPES}
        %block = OpTypeStruct %float %to_block = OpTypePointer Uniform %block %data = OpVariable %to_block Uniform
        %to_alias = OpTypePointer Function %to_block
        %main = OpFunction %void None %action %entry = OpLabel %alias = OpVariable %to_alias Function
        OpStore %alias %data %buffer = OpLoad %to_block %alias %member = OpAccessChain %to_local %buffer %zero
        %scale = OpLoad %float %member %loaded = OpLoad %vec2 %in
        %both = OpExtInst %vec2 %glsl InterpolateAtCentroid %loaded %centred = OpCompositeExtract %float %both 1
        %result = OpFMul %float %scale %centred OpStore %out %result OpReturn OpFunctionEnd"
    ));
    assert!(refusal("O", &words).contains("invalid"));
    after("legalize-hlsl", &words).has(&[("OpVariable Function", 0), ("OpLoad %v2float", 0)]);
    after("fix-storage-class, ssa-rewrite, interpolate-fixup, fix-opextinst-opcodes", &words)
        .has(&[("OpAccessChain %_ptr_Uniform_float", 1)]);
}

#[test]
fn a_call_is_given_a_whole_variable() {
    let words = assembled(&format!(
        "OpCapability Shader {FRAGMENT} {TYPES} %to_pair = OpTypePointer Function %vec2 %takes = OpTypeFunction %void %to_local
        %f = OpFunction %void None %takes %p = OpFunctionParameter %to_local %a = OpLabel OpReturn OpFunctionEnd
        %main = OpFunction %void None %action %b = OpLabel %pair = OpVariable %to_pair Function
        %x = OpAccessChain %to_local %pair %zero %call = OpFunctionCall %void %f %x OpReturn OpFunctionEnd"
    ));
    after("fix-func-call-param", &words).has(&[("OpVariable Function", 2), ("OpStore", 2)]);
}

#[test]
fn a_vertex_shader_loses_its_derivatives() {
    let words = assembled(&format!(
        "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main \"main\" %out {TYPES}
        %one = OpConstant %float 1 %main = OpFunction %void None %action %entry = OpLabel
        %slope = OpDPdx %float %one OpStore %out %slope OpReturn OpFunctionEnd"
    ));
    after("replace-invalid-opcode", &words).has(&[("OpDPdx", 0)]);
}

#[test]
fn a_built_in_that_can_change_becomes_volatile() {
    let module = |needs: &str, model: &str| {
        assembled(&format!(
            "OpCapability RayTracingKHR OpCapability GroupNonUniform {needs} OpExtension \"SPV_KHR_vulkan_memory_model\"
            OpMemoryModel Logical {model} OpEntryPoint RayGenerationKHR %main \"main\" %size OpDecorate %size BuiltIn SubgroupSize
            %void = OpTypeVoid %action = OpTypeFunction %void %uint = OpTypeInt 32 0 %to_in = OpTypePointer Input %uint
            %size = OpVariable %to_in Input %main = OpFunction %void None %action %entry = OpLabel
            %lanes = OpLoad %uint %size OpReturn OpFunctionEnd"
        ))
    };
    let in_1_4 = |mut words: Vec<u32>| {
        words[1] = shadewright_spirv::Version::V1_4.word();
        words
    };
    let extension = "OpExtension \"SPV_KHR_ray_tracing\"";
    after("spread-volatile-semantics", &in_1_4(module(extension, "GLSL450"))).has(&[("OpDecorate Volatile", 1)]);
    let newer = in_1_4(module(&format!("OpCapability VulkanMemoryModel {extension}"), "Vulkan"));
    with(&newer, &sequence("spread-volatile-semantics")).has(&[("OpLoad Volatile", 1), ("OpDecorate Volatile", 0)]);
}

#[test]
fn stripping_and_flattening_have_names_too() {
    after("strip-debug, strip-nonsemantic, flatten-decorations", &compute("void main() {}"))
        .has(&[("OpName", 0), ("OpSource", 0)]);
}
