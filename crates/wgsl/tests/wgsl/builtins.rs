use crate::*;

#[test]
fn abstract_arguments_take_the_type_of_concrete_ones() {
    accepts(&kernel(
        "enable f16;",
        "let a: u32 = max(1, 2u); let b: f16 = mix(0, 1.0, 0.5h); let c: f32 = sin(1); let d: i32 = select(1, 2, v[0] > 0);",
    ));
    refuses_bodies(
        "",
        &[
            ("_ = max(1i, 2u);", "(i32, u32)"),
            ("_ = sin(1i);", "(i32)"),
            ("let u: u32 = select(1, 2, v[0] > 0);", "must be `u32`"),
        ],
    );
}

#[test]
fn every_texture_function_has_its_instruction() {
    let top = "@group(0) @binding(0) var t: texture_2d_array<f32>; @group(0) @binding(1) var s: sampler;
        @group(0) @binding(2) var d: texture_depth_cube; @group(0) @binding(3) var c: sampler_comparison;
        @group(0) @binding(4) var e: texture_external; @group(0) @binding(5) var m: texture_multisampled_2d<u32>;
        @group(0) @binding(6) var w: texture_storage_1d<rg16snorm, read_write>;
        @group(0) @binding(7) var b: texel_buffer<r32uint, read>; @group(0) @binding(8) var o: texture_storage_2d<bgra8unorm, write>;";
    let shader = |call: &str| format!("{top} @fragment fn f(@location(0) p: vec3f) {{ {call}; }}");
    for (call, instruction) in [
        ("_ = textureSample(t, s, p.xy, 1, vec2(1, -1))", "ConstOffset"),
        ("_ = textureSampleBias(t, s, p.xy, 1u, p.z)", " Bias "),
        ("_ = textureSampleGrad(t, s, p.xy, 0, p.xy, p.yz)", " Grad "),
        ("_ = textureSampleLevel(d, s, p, 2)", "Lod %float_2"),
        ("_ = textureSampleCompare(d, c, p, 0.5)", "OpImageSampleDrefImplicitLod"),
        ("_ = textureSampleCompareLevel(d, c, p, 0.5)", "OpImageSampleDrefExplicitLod"),
        ("_ = textureGather(2, t, s, p.xy, 0)", "OpImageGather"),
        ("_ = textureGatherCompare(d, c, p, 0.5)", "OpImageDrefGather"),
        ("_ = textureSampleBaseClampToEdge(e, s, p.xy)", "FClamp"),
        ("_ = textureLoad(m, vec2(1), 3)", " Sample "),
        ("_ = textureLoad(b, 1) + textureNumLayers(t) + textureDimensions(d, 1).x", "OpImageRead"),
        ("textureStore(w, 1, textureLoad(w, 0))", "Rg16Snorm"),
        ("textureStore(o, vec2(1), p.xyzz)", "StorageImageWriteWithoutFormat"),
    ] {
        shows(&listing(&shader(call)), &[instruction]);
    }
    refuses(&[
        (&shader("_ = textureSample(t, s, p.xy, 1, vec2(8, 0))"), "at most 7"),
        (&shader("_ = textureSample(t, s, p.xy, 1, vec2i(p.xy))"), "must be a const-expression"),
        (&shader("_ = textureSample(d, s, p, vec3(1))"), "cannot be called with"),
        (&shader("_ = textureLoad(o, vec2(1))"), "cannot be called with"),
    ]);
}

#[test]
fn atomics_and_barriers_compile() {
    let top = "enable atomic_vec2u_min_max; var<workgroup> n: atomic<i32>;
        @group(1) @binding(0) var<storage, read_write> wide: atomic<vec2u>;";
    let body = "atomicMax(&n, 1); let r = atomicCompareExchangeWeak(&n, 1, 2); atomicStoreMin(&wide, id.xy);
        storageBarrier(); v[0] = workgroupUniformLoad(&n) + i32(r.exchanged);";
    shows(
        &listing(&kernel(top, body)),
        &["OpAtomicSMax", "OpAtomicCompareExchange", "OpAtomicUMin %ulong", "%v Coherent"],
    );
}

#[test]
fn subgroup_functions_need_their_extension() {
    let body = "v[0] = subgroupExclusiveAdd(v[0]) + quadSwapY(1) + subgroupBroadcast(v[1], 3);";
    shows(&listing(&kernel("enable subgroups;", body)), &["ExclusiveScan", "OpGroupNonUniformQuadSwap"]);
    refuses_bodies("", &[("_ = subgroupElect();", "needs the extension `subgroups`")]);
}

#[test]
fn subgroup_matrices_are_cooperative_matrices() {
    let top = "enable chromium_experimental_subgroup_matrix; var<workgroup> w: array<i32, 64>;";
    let body = "let a = subgroupMatrixLoad<subgroup_matrix_left<i8, 8, 8>, row_major>(&w, 0, 2);
        let product = subgroupMatrixMultiply<i32>(a, subgroup_matrix_right<i8, 8, 8>(1));
        subgroupMatrixStore<col_major>(&v, 0, subgroupMatrixScalarAdd(product, 2), 8);";
    shows(&listing(&kernel(top, body)), &["OpCooperativeMatrixMulAddKHR", "OpMemoryModel Logical Vulkan"]);
    refuses_bodies(
        top,
        &[("subgroupMatrixStore<row_major>(&w, 1, subgroup_matrix_result<i32, 8, 8>(), 8);", "reaches byte 260")],
    );
}
