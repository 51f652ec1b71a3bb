//! Vendors' extensions: the text has the call, and our own front end accepts it.

use shadewright_glsl::{DebugInfo, Stage};
use shadewright_spirv::Version;

use crate::{glsl, translated, vulkan};

fn check(stage: Stage, extensions: &str, source: &str, wanted: &[&str]) {
    let header: String = extensions.split(' ').map(|name| format!("#extension GL_{name} : require\n")).collect();
    let compile = |text: &str| glsl::compile(text, stage, DebugInfo::Names, Version::V1_6);
    let text = translated(&compile(&format!("#version 460\n{header}{source}")), &vulkan()).unwrap().text;
    compile(&text);
    for part in wanted {
        assert!(text.contains(part), "no `{part}` in\n{text}");
    }
}

#[test]
fn image_processing() {
    let source = "layout(binding = 0) uniform sampler2D a; layout(binding = 1) uniform sampler2D b;
        layout(binding = 2) uniform sampler2D c; layout(location = 0) out vec4 color;
        void main() {
            color = textureBlockMatchSADQCOM(a, uvec2(1), b, uvec2(2), uvec2(3)) + textureBoxFilterQCOM(c, vec2(0), vec2(2));
        }";
    let wanted = ["textureBlockMatchSADQCOM(a, uvec2(1u), b, uvec2(2u), uvec2(3u))", "textureBoxFilterQCOM(c, "];
    check(Stage::Fragment, "QCOM_image_processing", source, &wanted);
}

#[test]
fn saturating_dot_products() {
    let source = "layout(binding = 0) buffer B { ivec4 s; uvec4 u; int sum; uint packed; };
        void main() { sum = dotAccSatEXT(u, s, sum); packed = dotPacked4x8AccSatEXT(u.x, u.y, 7u); }";
    check(Stage::Compute, "EXT_integer_dot_product", source, &["dotAccSatEXT(s, u, sum)", "AccSatEXT(u.x, u.y, 7u)"]);
}

#[test]
fn tensors() {
    let source = "layout(set = 1, binding = 3) uniform tensorARM<int, 2> t;
        void main() {
            int value;
            tensorReadARM(t, uint[](1, 2), value, gl_TensorOperandsOutOfBoundsValueARM, 9);
            tensorWriteARM(t, uint[](tensorSizeARM(t, 1), 0), value);
        }";
    let wanted = [
        "(set = 1, binding = 3) uniform tensorARM<int, 2> t",
        ", 2u, 9)",
        "tensorSizeARM(t, 1u)",
        "tensorWriteARM(t, ",
    ];
    check(Stage::Compute, "ARM_tensors", source, &wanted);
}

#[test]
fn cooperative_vectors() {
    let source = "layout(binding = 0) buffer B { float data[]; };
        void main() {
            coopvecNV<float, 8> v, w;
            coopVecLoadNV(v, data, 16);
            coopVecMatMulNV(w, v, gl_ComponentTypeFloat32NV, data, 64, gl_ComponentTypeFloat32NV, 8, 8, 0, false, 32);
            coopVecStoreNV(v + w, data, 48);
        }";
    let wanted =
        ["coopvecNV<float, 8> v", ", data, 64u, 1, 8u, 8u, 0, false, 32u)", "coopVecStoreNV(v + w, data, 48u)"];
    check(Stage::Compute, "NV_cooperative_vector", source, &wanted);
}

#[test]
fn second_cooperative_matrices() {
    let source = "layout(binding = 0) buffer B { float data[]; };
        float larger(const in float a, const in float b) { return max(a, b); }
        float shifted(const in uint row, const in uint column, const in float x) { float y = x; y += float(row); return y; }
        void main() {
            coopmat<float, gl_ScopeWorkgroup, 16, 16, gl_MatrixUseAccumulator> m, n;
            tensorLayoutNV<2> plane = setTensorLayoutDimensionNV(createTensorLayoutNV(2), 16, 32);
            tensorViewNV<2, false, 1, 0> turned = createTensorViewNV(2, false, 1, 0);
            coopMatLoadTensorNV(m, data, 4, plane, turned);
            coopMatReduceNV(n, m, gl_CooperativeMatrixReduceColumnNV, larger);
            coopMatPerElementNV(m, n, shifted);
            coopMatStoreTensorNV(m, data, 8, plane);
        }";
    let wanted = [", data, 4u, plane, turned)", ", m, 2, larger)", ", n, shifted)", "(m, data, 8u, plane)"];
    check(Stage::Compute, "KHR_memory_scope_semantics KHR_cooperative_matrix NV_cooperative_matrix2", source, &wanted);
}

#[test]
fn operations_that_only_intrinsics_spell() {
    let source =
        "spirv_instruction(extensions = [\"SPV_VALVE_mixed_float_dot_product\"], capabilities = [6912], id = 6916)
        float mixed(f16vec2 a, f16vec2 b, float sum);
        layout(binding = 0) buffer B { f16vec2 a; f16vec2 b; float sum; };
        void main() { sum = mixed(a, b, sum); }";
    let extensions = "EXT_spirv_intrinsics EXT_shader_explicit_arithmetic_types";
    check(Stage::Compute, extensions, source, &["(dot(vec2(a), vec2(b)) + sum)"]);
}

#[test]
fn a_remainder_of_specialization_constants_keeps_the_sign_of_the_dividend() {
    use shadewright_spirv::Op;
    let source = "layout(constant_id = 0) const int n = -7; layout(binding = 0) buffer B { int result; };
        void main() { result = n % 3; }";
    let mut module = shadewright_ir::Module::read(&crate::compiled(source, Stage::Compute)).unwrap();
    let operation = module.ids().find(|&id| module[id].op == Op::SpecConstantOp).unwrap();
    module.set_operand(operation, 0, u32::from(Op::SRem.0));
    let text = shadewright_to_glsl::translate(module, 0, &vulkan()).unwrap().text;
    assert!(text.contains(" = n - n / 3 * 3;"), "{text}");
    glsl::compile(&text, Stage::Compute, DebugInfo::Names, Version::V1_3);
}

#[test]
fn interpolation_by_hand() {
    let source = "layout(location = 0) in f16vec2 uv; layout(location = 1) __explicitInterpAMD in int corner;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(interpolateAtOffset(uv, f16vec2(0.25)), interpolateAtVertexAMD(corner, 1), 1); }";
    let extensions = "AMD_gpu_shader_half_float AMD_shader_explicit_vertex_parameter";
    check(
        Stage::Fragment,
        extensions,
        source,
        &["interpolateAtOffset(uv, f16vec2(", "__explicitInterpAMD in int corner"],
    );
}

#[test]
fn derivatives_in_a_task_shader() {
    let source = "layout(local_size_x = 4, derivative_group_linearKHR) in;
        void main() { EmitMeshTasksEXT(uint(dFdx(float(gl_LocalInvocationIndex))), 1, 1); }";
    check(Stage::Task, "EXT_mesh_shader KHR_compute_shader_derivatives", source, &["derivative_group_linearKHR"]);
}
