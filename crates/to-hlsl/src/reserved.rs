//! The words that no name may be, for FXC or for DXC: keywords, types and intrinsic functions.

/// Sorted. The few that start with `_` are the locals of helpers that mention the module's types.
const WORDS: &str = "\
    AllMemoryBarrier AllMemoryBarrierWithGroupSync AppendStructuredBuffer Barrier BlendState Buffer \
    BuiltInTriangleIntersectionAttributes ByteAddressBuffer CANDIDATE_NON_OPAQUE_TRIANGLE \
    CANDIDATE_PROCEDURAL_PRIMITIVE CANDIDATE_TYPE COMMITTED_NOTHING COMMITTED_PROCEDURAL_PRIMITIVE_HIT \
    COMMITTED_STATUS COMMITTED_TRIANGLE_HIT CallShader CheckAccessFullyMapped CompileShader ComputeShader \
    ConstantBuffer ConsumeStructuredBuffer D3DCOLORtoUBYTE4 DepthStencilState DepthStencilView DeviceMemoryBarrier \
    DeviceMemoryBarrierWithGroupSync DispatchMesh DomainShader EvaluateAttributeAtSample EvaluateAttributeCentroid \
    EvaluateAttributeSnapped FeedbackTexture2D FeedbackTexture2DArray GeometryIndex GeometryShader \
    GetAttributeAtVertex GetRenderTargetSampleCount GetRenderTargetSamplePosition GroupMemoryBarrier \
    GroupMemoryBarrierWithGroupSync HIT_KIND_NONE HIT_KIND_TRIANGLE_BACK_FACE HIT_KIND_TRIANGLE_FRONT_FACE HitKind \
    HullShader Hullshader IgnoreHit InputPatch InstanceID InstanceIndex InterlockedAdd InterlockedAnd \
    InterlockedCompareExchange InterlockedCompareStore InterlockedExchange InterlockedMax InterlockedMin \
    InterlockedOr InterlockedXor IsHelperLane LineStream NULL NonUniformResourceIndex ObjectRayDirection \
    ObjectRayOrigin ObjectToWorld OutputPatch PixelShader PointStream PrimitiveIndex QuadAll QuadAny \
    QuadReadAcrossDiagonal QuadReadAcrossX QuadReadAcrossY QuadReadLaneAt RAY_FLAG \
    RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH RAY_FLAG_CULL_BACK_FACING_TRIANGLES \
    RAY_FLAG_CULL_FRONT_FACING_TRIANGLES RAY_FLAG_CULL_NON_OPAQUE RAY_FLAG_CULL_OPAQUE RAY_FLAG_FORCE_NON_OPAQUE \
    RAY_FLAG_FORCE_OPAQUE RAY_FLAG_NONE RAY_FLAG_SKIP_CLOSEST_HIT_SHADER RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES \
    RAY_FLAG_SKIP_TRIANGLES RWBuffer RWByteAddressBuffer RWStructuredBuffer RWTexture1D RWTexture1DArray RWTexture2D \
    RWTexture2DArray RWTexture2DMS RWTexture2DMSArray RWTexture3D RWTextureCube RWTextureCubeArray \
    RasterizerOrderedBuffer RasterizerOrderedByteAddressBuffer RasterizerOrderedStructuredBuffer \
    RasterizerOrderedTexture1D RasterizerOrderedTexture1DArray RasterizerOrderedTexture2D \
    RasterizerOrderedTexture2DArray RasterizerOrderedTexture3D RasterizerState RayDesc RayFlags RayQuery RayTCurrent \
    RayTMin RaytracingAccelerationStructure RenderTargetView ReportHit ResourceDescriptorHeap SamplerComparisonState \
    SamplerDescriptorHeap SamplerState SetMeshOutputCounts StructuredBuffer SubpassInput SubpassInputMS Texture \
    Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray Texture3D TextureBuffer \
    TextureCube TextureCubeArray TraceRay TriangleStream VertexShader WaveActiveAllEqual WaveActiveAllTrue \
    WaveActiveAnyTrue WaveActiveBallot WaveActiveBitAnd WaveActiveBitOr WaveActiveBitXor WaveActiveCountBits \
    WaveActiveMax WaveActiveMin WaveActiveProduct WaveActiveSum WaveGetLaneCount WaveGetLaneIndex WaveIsFirstLane \
    WaveMatch WaveMultiPrefixBitAnd WaveMultiPrefixBitOr WaveMultiPrefixBitXor WaveMultiPrefixCountBits \
    WaveMultiPrefixProduct WaveMultiPrefixSum WavePrefixCountBits WavePrefixProduct WavePrefixSum WaveReadLaneAt \
    WaveReadLaneFirst WorldRayDirection WorldRayOrigin WorldToObject _buffer _i _offset _value abort abs acos \
    alignas alignof all and any asdouble asfloat asfloat16 asin asint asint16 asm_fragment asuint asuint16 atan \
    atan2 auto break case catch cbuffer ceil centroid char clamp class clip column_major compile compile_fragment \
    const const_cast constexpr continue cos cosh countbits cross ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine \
    decltype default defined degrees delete determinant discard distance do dot dot2add dot4add_i8packed \
    dot4add_u8packed dst dx dynamic_cast else enum errorf exp exp2 explicit export extern f16tof32 f32tof16 \
    faceforward false firstbithigh firstbitlow floor fma fmod for frac frexp friend fwidth fxgroup globallycoherent \
    goto groupshared hlsl if in inline inout int8_t4_packed interface isfinite isinf isnan isnormal ldexp length \
    lerp line lineadj linear lit log log10 log2 long mad matrix max min modf msad4 mul mutable namespace new \
    noexcept nointerpolation noise noperspective normalize nullptr operator or out packoffset pixelfragment \
    pixelshader point pow precise printf private protected public radians rcp reflect refract register \
    reinterpret_cast reordercoherent return reversebits round row_major rsqrt sample sampler sampler1D sampler2D \
    sampler3D samplerCUBE sampler_state saturate select shared short sign signed sin sincos sinh sizeof smoothstep \
    snorm sqrt stateblock stateblock_state static static_assert static_cast std step string struct switch tan tanh \
    tbuffer technique10 technique11 template tex1D tex2D tex2Dbias tex2Dgrad tex2Dlod tex2Dproj tex3D texCUBE \
    texture texture1D texture1DArray texture2D texture2DArray texture2DMS texture2DMSArray texture3D textureCUBE \
    textureCube this throw transpose triangle triangleadj true trunc try typedef typeid typename typeof \
    uint8_t4_packed uniform union unorm unsigned using vector vertexfragment vertexshader virtual vk void volatile \
    while";

/// Each of these is a type, and so is each with the size of a vector or a matrix after it.
const SCALARS: &str = "\
    bool double dword float float16_t float32_t float64_t half int int16_t int32_t int64_t min10float min12int \
    min16float min16int min16uint uint uint16_t uint32_t uint64_t";

pub fn is_reserved(word: &str) -> bool {
    let stem = match word.as_bytes() {
        [.., b'1'..=b'4', b'x', b'1'..=b'4'] => &word[..word.len() - 3],
        [.., b'1'..=b'4'] => &word[..word.len() - 1],
        _ => word,
    };
    shadewright_lift::is_listed(WORDS, word)
        || shadewright_lift::is_listed(SCALARS, stem)
        // FXC takes these in any case.
        || ["asm", "decl", "pass", "technique"].iter().any(|it| word.eq_ignore_ascii_case(it))
}
