use crate::*;

fn with(extensions: &str, name: &str, text: &str) -> String {
    let directives: String = extensions.split(' ').map(|it| format!("#extension GL_{it} : require\n")).collect();
    listing(name, &format!("#version 460\n{directives}{text}"), &recent())
}

#[test]
fn extensions_compile_to_their_instructions() {
    for (extensions, name, text, wanted) in [
        (
            "KHR_shader_subgroup_arithmetic",
            "a.comp",
            "shared float f; void main() { f = subgroupAdd(f); }",
            "OpGroupNonUniformFAdd",
        ),
        (
            "EXT_shader_8bit_storage",
            "a.comp",
            "layout(binding = 0) buffer B { uint8_t b; uint u; }; void main() { u = uint(b); }",
            "StorageBuffer8BitAccess",
        ),
        (
            "AMD_gpu_shader_half_float AMD_gpu_shader_half_float_fetch",
            "a.frag",
            "layout(binding = 0) uniform f16sampler1DShadow s; layout(location = 0) in f16vec3 p;
            void main() { gl_FragDepth = textureProj(s, interpolateAtCentroid(p), 0.5, p.x) + texture(s, p.xy, 0.5); }",
            "OpImageSampleProjDrefImplicitLod",
        ),
        ("EXT_shader_atomic_float", "a.comp", "shared float f; void main() { atomicAdd(f, 1.0); }", "OpAtomicFAddEXT"),
        ("EXT_debug_printf", "a.comp", "void main() { debugPrintfEXT(\"%d\", 1); }", "NonSemantic.DebugPrintf"),
        (
            "EXT_control_flow_attributes",
            "a.comp",
            "void main() { [[unroll]] for (int i = 0; i < 2; ++i) {} }",
            "Unroll",
        ),
        (
            "EXT_spirv_intrinsics",
            "a.comp",
            "spirv_instruction(id = 204) uint reverse(uint); shared uint u; void main() { u = reverse(u); }",
            "OpBitReverse",
        ),
        ("EXT_ray_query", "a.frag", "void main() { rayQueryEXT q; rayQueryProceedEXT(q); }", "OpRayQueryProceedKHR"),
        (
            "EXT_ray_tracing",
            "a.rgen",
            "layout(location = 1) callableDataEXT int d; void main() { executeCallableEXT(0, 1); }",
            "OpExecuteCallableKHR",
        ),
        ("EXT_long_vector", "a.comp", "shared vector<float, 6> v; void main() { v += v; }", "OpTypeVector %float 6"),
        (
            "KHR_cooperative_matrix KHR_memory_scope_semantics",
            "a.comp",
            "layout(binding = 0) buffer B { float f[]; };
             void main() { coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> m; coopMatLoad(m, f, 0, 8, 0); }",
            "OpCooperativeMatrixLoadKHR",
        ),
        (
            "EXT_buffer_reference2 EXT_shader_explicit_arithmetic_types_int64",
            "a.comp",
            "layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; int value[3]; };
             layout(push_constant) uniform P { Node head; };
             void main() { head.next[1].value[0] = int(uint64_t(Node(0ul) + 1)); }",
            "OpConstant %int 24",
        ),
        (
            "EXT_descriptor_heap",
            "a.comp",
            "layout(descriptor_heap) buffer B { int i; } all[]; void main() { all[3].i = 1; }",
            "OpBufferPointerEXT",
        ),
    ] {
        assert_has(&with(extensions, name, text), &[wanted]);
    }
}

#[test]
fn a_sampled_image_of_a_non_uniform_texture_is_non_uniform() {
    let listing = with(
        "EXT_nonuniform_qualifier",
        "a.frag",
        "layout(binding = 0) uniform texture2D t[]; layout(binding = 1) uniform sampler s;
         layout(location = 0) flat in int i; layout(location = 0) out vec4 color;
         void main() { color = texture(sampler2D(t[nonuniformEXT(i)], s), vec2(0)); }",
    );
    let combined =
        listing.lines().find(|line| line.contains("= OpSampledImage")).unwrap().split_whitespace().next().unwrap();
    assert_has(&listing, &[&format!("OpDecorate {combined} NonUniform")]);
}

#[test]
fn a_mesh_shader_reads_its_outputs_from_a_copy() {
    let listing = with(
        "EXT_mesh_shader",
        "a.mesh",
        "layout(points, max_vertices = 4, max_primitives = 4) out; layout(location = 0) out float f[];
         void main() { SetMeshOutputsEXT(2, 1); f[0] = 1.0; f[1] = f[0]; }",
    );
    assert_has(&listing, &["OpLoad %float", "_ptr_Workgroup_float"]);
}

#[test]
fn an_extension_that_the_target_lacks_is_an_error() {
    let text = "#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() {}";
    assert_has(&errors_of(&compile(&[("a.rgen", text)], &Options::default()))[0], &["needs SPIR-V 1.4"]);
}

fn mesh(primitive: &str, body: &str) -> Output {
    let text = format!(
        "#version 460\n#extension GL_EXT_mesh_shader : require
        layout({primitive}, max_vertices = 3, max_primitives = 1) out; void main() {{ {body} }}"
    );
    compile(&[("a.mesh", &text)], &recent())
}

#[test]
fn a_compound_assignment_reads_the_copy_of_a_mesh_output() {
    assert_eq!(mesh("points", "gl_MeshVerticesEXT[0].gl_Position.x += 1.0;").modules.len(), 1);
}

#[test]
fn mesh_indices_must_suit_the_primitive() {
    let errors = errors_of(&mesh("points", "gl_PrimitiveLineIndicesEXT[0] = uvec2(0);"));
    assert_has(&errors[0], &["another output primitive"]);
}

#[test]
fn a_mesh_has_room_for_a_primitive() {
    assert_has(&errors_of(&mesh("points, max_primitives = 0", ""))[0], &["must be from 1 to 256"]);
}

#[test]
fn a_module_needs_only_the_vendor_extension_that_the_shader_named() {
    for (extension, suffix) in [("NV_cooperative_matrix2", "NV"), ("EXT_cooperative_matrix_maintenance1", "EXT")] {
        for call in [format!("PerElement{suffix}(m, m, each)"), format!("Transpose{suffix}(t, m)")] {
            let text = format!(
                "float each(const uint row, const uint column, const float f) {{ return f; }}
                void main() {{ coopmat<float, 3, 8, 8, 2> m; coopmat<float, 3, 8, 8, 1> t; coopMat{call}; }}"
            );
            let listing = with(&format!("KHR_cooperative_matrix {extension}"), "a.comp", &text);
            assert_has(&listing, &[&format!("SPV_{extension}")]);
            assert_eq!(listing.matches("OpExtension").count(), 2, "{listing}");
        }
    }
}

#[test]
fn storing_a_narrow_constant_needs_no_narrow_arithmetic() {
    let text = "layout(binding = 0) buffer B { int8_t b; f16vec2 h; };
        void main() { b = int8_t(-2); h = f16vec2(vec2(0.5, 3)); }";
    let listing = with("EXT_shader_8bit_storage EXT_shader_16bit_storage", "a.comp", text);
    assert_has(&listing, &["OpSConvert %char %int_n2", "%float_0_5 %float_3"]);
    assert!(!listing.contains("Capability Int8") && !listing.contains("Capability Float16"), "{listing}");
}

#[test]
fn an_unsized_array_of_a_uniform_has_no_length() {
    let text = "#version 460\n#extension GL_EXT_uniform_buffer_unsized_array : require
        layout(binding = 0) uniform U { vec4 a[]; }; void main() { a.length(); }";
    assert_has(&errors_of(&compile(&[("a.comp", text)], &recent()))[0], &["has no length"]);
}

#[test]
fn wide_indexing_is_declared_only_where_it_is_used() {
    let wide = |pragma: &str, body: &str| {
        let text =
            format!("{pragma}\nlayout(binding = 0) buffer B {{ int64_t n; float data[]; }};\nvoid main() {{ {body} }}");
        let text = with_extensions("EXT_shader_64bit_indexing EXT_shader_explicit_arithmetic_types", &text);
        lines_with(&listing("a.comp", &text, &recent()), &["Shader64BitIndexingEXT", "OpArrayLength"])
    };
    assert_eq!(wide("", "float three[3]; data[n] = float(three.length64());"), "");
    insta::assert_snapshot!(wide("#pragma shader_64bit_indexing", "n = data.length64();"), @r"
    OpCapability Shader64BitIndexingEXT
    OpExecutionMode %main Shader64BitIndexingEXT
    %15 = OpArrayLength %ulong %_ 1
    ");
}

#[test]
fn block_matching_decorates_an_element_under_either_extension() {
    let text = "layout(binding = 0) uniform sampler2D s[2];
        layout(location = 0) out vec4 color;
        void main() { color = textureBlockMatchGatherSADQCOM(s[0], uvec2(0), s[1], uvec2(0), uvec2(4)); }";
    let listing = listing("a.frag", &with_extensions("QCOM_image_processing2", text), &recent());
    assert_eq!(lines_with(&listing, &["BlockMatchTextureQCOM"]).lines().count(), 2);
}

#[test]
fn intrinsics_spell_out_types_modes_and_decorations() {
    let text = "layout(constant_id = 0) const uint WIDTH = 4;
        spirv_execution_mode(extensions = [\"SPV_KHR_subgroup_uniform_control_flow\"], 4421);
        spirv_decorate(extensions = [\"SPV_GOOGLE_user_type\"], 0) spirv_decorate_string(5636, \"rows\")
        layout(binding = 0) buffer B { spirv_decorate(24) float f; } b;
        spirv_instruction(set = \"GLSL.std.450\", id = 35) float fraction(float x, spirv_by_reference float whole);
        spirv_instruction(id = 81) float part(vec2 v, spirv_literal int index);
        void main() {
            spirv_type(id = 23, float, 3) vector;
            float whole;
            fraction(part(vec2(b.f), 1), whole);
        }";
    let listing = listing("a.comp", &with_extensions("EXT_spirv_intrinsics", text), &recent());
    let words = ["Subgroup", "Relaxed", "UserType", "NonWritable", "%vector =", "Modf", "OpCompositeExtract"];
    insta::assert_snapshot!(lines_with(&listing, &words), @r#"
    OpExecutionMode %main SubgroupUniformControlFlowKHR
    OpMemberDecorate %B 0 NonWritable
    OpDecorate %b RelaxedPrecision
    OpDecorateString %b UserTypeGOOGLE "rows"
    %vector = OpVariable %_ptr_Function_v3float Function
    %23 = OpCompositeExtract %float %22 1
    %25 = OpExtInst %float %24 Modf %23 %whole
    "#);
}

#[test]
fn a_heap_is_laid_out_by_the_sizes_of_its_descriptors() {
    let text = "layout(push_constant) uniform Push { uint start; };
        layout(buffer_type, std430) buffer Data { vec4 value; };
        struct Material { vec4 tint; texture2D map; };
        layout(heap_offset = start) resourceheap Heap {
            uint count;
            layout(descriptor_size = 128) Data first;
            Material materials[];
        } heap;
        samplerheap Samplers { sampler all[]; } samplers;
        void main() {
            uint last = heap.count - 1;
            heap.first.value = heap.materials[last].tint * texture(sampler2D(heap.materials[last].map, samplers.all[1]), vec2(0));
        }";
    let text = with_extensions("EXT_descriptor_heap EXT_structured_descriptor_heap", text);
    let words = ["BuiltIn", "IdEXT", "OpConstantSizeOfEXT", "OpBufferPointerEXT"];
    insta::assert_snapshot!(lines_with(&listing("a.frag", &text, &recent()), &words), @r"
    OpDecorate %10 BuiltIn ResourceHeapEXT
    OpMemberDecorateIdEXT %Material 0 OffsetIdEXT %uint_0
    OpMemberDecorateIdEXT %Material 1 OffsetIdEXT %32
    OpDecorateId %_runtimearr_Material ArrayStrideIdEXT %42
    OpMemberDecorateIdEXT %Heap 0 OffsetIdEXT %uint_0
    OpMemberDecorateIdEXT %Heap 1 OffsetIdEXT %uint_128
    OpMemberDecorateIdEXT %Heap 2 OffsetIdEXT %51
    OpDecorate %85 BuiltIn SamplerHeapEXT
    OpDecorateId %_runtimearr_86 ArrayStrideIdEXT %87
    OpMemberDecorateIdEXT %Samplers 0 OffsetIdEXT %uint_0
    %28 = OpConstantSizeOfEXT %uint %22
    %87 = OpConstantSizeOfEXT %uint %86
    %70 = OpBufferPointerEXT %_ptr_StorageBuffer_Data %67
    ");
}
