//! The words that no name may be, for FXC or for DXC. Each list is sorted.

use shadewright_lift::WordList;

/// Keywords and types.
static KEYWORDS: WordList = WordList::new(
    "\
    AppendStructuredBuffer BlendState Buffer BuiltInTriangleIntersectionAttributes ByteAddressBuffer CompileShader \
    ComputeShader ConstantBuffer ConsumeStructuredBuffer DepthStencilState DepthStencilView DomainShader \
    FeedbackTexture2D FeedbackTexture2DArray GeometryShader HullShader Hullshader InputPatch LineStream NULL \
    OutputPatch PixelShader PointStream RWBuffer RWByteAddressBuffer RWStructuredBuffer RWTexture1D RWTexture1DArray \
    RWTexture2D RWTexture2DArray RWTexture2DMS RWTexture2DMSArray RWTexture3D RWTextureCube RWTextureCubeArray \
    RasterizerOrderedBuffer RasterizerOrderedByteAddressBuffer RasterizerOrderedStructuredBuffer \
    RasterizerOrderedTexture1D RasterizerOrderedTexture1DArray RasterizerOrderedTexture2D \
    RasterizerOrderedTexture2DArray RasterizerOrderedTexture3D RasterizerState RayDesc RayQuery \
    RaytracingAccelerationStructure RenderTargetView SamplerComparisonState SamplerState StructuredBuffer \
    SubpassInput SubpassInputMS Texture Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS \
    Texture2DMSArray Texture3D TextureBuffer TextureCube TextureCubeArray TriangleStream VertexShader alignas \
    alignof and asm_fragment auto break case catch cbuffer centroid char class column_major compile compile_fragment \
    const const_cast constexpr continue decltype default defined delete discard do dynamic_cast else enum explicit \
    export extern false for friend fxgroup globallycoherent goto groupshared if in inline inout int8_t4_packed \
    interface line lineadj linear long matrix mutable namespace new noexcept nointerpolation noperspective nullptr \
    operator or out packoffset pixelfragment pixelshader point precise private protected public register \
    reinterpret_cast reordercoherent return row_major sample sampler sampler1D sampler2D sampler3D samplerCUBE \
    sampler_state shared short signed sizeof snorm stateblock stateblock_state static static_assert static_cast \
    string struct switch tbuffer technique10 technique11 template texture texture1D texture1DArray texture2D \
    texture2DArray texture2DMS texture2DMSArray texture3D textureCUBE textureCube this throw triangle triangleadj \
    true try typedef typeid typename typeof uint8_t4_packed uniform union unorm unsigned using vector vertexfragment \
    vertexshader virtual void volatile while",
);

/// What a global or a local would hide, and a member does not: intrinsic functions, constants and namespaces. The few
/// that start with `_` are the locals of helpers that mention the module's types.
static PREDECLARED: WordList = WordList::new(
    "\
    AllMemoryBarrier AllMemoryBarrierWithGroupSync Barrier CANDIDATE_NON_OPAQUE_TRIANGLE \
    CANDIDATE_PROCEDURAL_PRIMITIVE CANDIDATE_TYPE COMMITTED_NOTHING COMMITTED_PROCEDURAL_PRIMITIVE_HIT \
    COMMITTED_STATUS COMMITTED_TRIANGLE_HIT CallShader CheckAccessFullyMapped D3DCOLORtoUBYTE4 DeviceMemoryBarrier \
    DeviceMemoryBarrierWithGroupSync DispatchMesh EvaluateAttributeAtSample EvaluateAttributeCentroid \
    EvaluateAttributeSnapped GeometryIndex GetAttributeAtVertex GetRenderTargetSampleCount \
    GetRenderTargetSamplePosition GroupMemoryBarrier GroupMemoryBarrierWithGroupSync HIT_KIND_NONE \
    HIT_KIND_TRIANGLE_BACK_FACE HIT_KIND_TRIANGLE_FRONT_FACE HitKind IgnoreHit InstanceID InstanceIndex \
    InterlockedAdd InterlockedAnd InterlockedCompareExchange InterlockedCompareStore InterlockedExchange \
    InterlockedMax InterlockedMin InterlockedOr InterlockedXor IsHelperLane NonUniformResourceIndex \
    ObjectRayDirection ObjectRayOrigin ObjectToWorld PrimitiveIndex QuadAll QuadAny QuadReadAcrossDiagonal \
    QuadReadAcrossX QuadReadAcrossY QuadReadLaneAt RAY_FLAG RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH \
    RAY_FLAG_CULL_BACK_FACING_TRIANGLES RAY_FLAG_CULL_FRONT_FACING_TRIANGLES RAY_FLAG_CULL_NON_OPAQUE \
    RAY_FLAG_CULL_OPAQUE RAY_FLAG_FORCE_NON_OPAQUE RAY_FLAG_FORCE_OPAQUE RAY_FLAG_NONE \
    RAY_FLAG_SKIP_CLOSEST_HIT_SHADER RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES RAY_FLAG_SKIP_TRIANGLES RayFlags \
    RayTCurrent RayTMin ReportHit ResourceDescriptorHeap SamplerDescriptorHeap SetMeshOutputCounts TraceRay \
    WaveActiveAllEqual WaveActiveAllTrue WaveActiveAnyTrue WaveActiveBallot WaveActiveBitAnd WaveActiveBitOr \
    WaveActiveBitXor WaveActiveCountBits WaveActiveMax WaveActiveMin WaveActiveProduct WaveActiveSum \
    WaveGetLaneCount WaveGetLaneIndex WaveIsFirstLane WaveMatch WaveMultiPrefixBitAnd WaveMultiPrefixBitOr \
    WaveMultiPrefixBitXor WaveMultiPrefixCountBits WaveMultiPrefixProduct WaveMultiPrefixSum WavePrefixCountBits \
    WavePrefixProduct WavePrefixSum WaveReadLaneAt WaveReadLaneFirst WorldRayDirection WorldRayOrigin WorldToObject \
    _buffer _i _offset _value abort abs acos all any asdouble asfloat asfloat16 asin asint asint16 asuint asuint16 \
    atan atan2 ceil clamp cos cosh countbits cross ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees \
    determinant distance dot dot2add dot4add_i8packed dot4add_u8packed dx errorf exp exp2 f16tof32 f32tof16 \
    faceforward firstbithigh firstbitlow floor fma fmod frac frexp fwidth hlsl isfinite isinf isnan isnormal ldexp \
    length lerp log log10 log2 mad max min modf msad4 mul normalize pow printf radians reflect refract reversebits \
    round rsqrt saturate select sign sin sincos sinh smoothstep sqrt std step tan tanh tex1D tex2D tex2Dbias \
    tex2Dgrad tex2Dlod tex2Dproj tex3D texCUBE transpose trunc vk",
);

/// Each of these is a type, and so is each with the size of a vector or a matrix after it.
static SCALARS: WordList = WordList::new(
    "\
    bool double dword float float16_t float32_t float64_t half int int16_t int32_t int64_t min10float min12int \
    min16float min16int min16uint uint uint16_t uint32_t uint64_t",
);

pub fn is_reserved(word: &str) -> bool {
    is_keyword(word) || PREDECLARED.contains(word)
}

/// Whether not even a member may have this name.
pub fn is_keyword(word: &str) -> bool {
    let stem = match word.as_bytes() {
        [.., b'1'..=b'4', b'x', b'1'..=b'4'] => &word[..word.len() - 3],
        [.., b'1'..=b'4'] => &word[..word.len() - 1],
        _ => word,
    };
    // FXC takes these in any case.
    ["asm", "decl", "pass", "technique"].iter().any(|it| word.eq_ignore_ascii_case(it))
        || KEYWORDS.contains(word)
        || SCALARS.contains(stem)
}
