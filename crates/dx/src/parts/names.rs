//! The enumerations of Direct3D and DXIL, spelt as LLVM's YAML spells them.

use crate::field::Names;

pub(crate) const SHADER_KINDS: Names = Names(
    "Pixel Vertex Geometry Hull Domain Compute Library RayGeneration Intersection AnyHit ClosestHit Miss Callable
     Mesh Amplification Node",
);

pub(super) const FEATURES: Names = Names(
    "Doubles ComputeShadersPlusRawAndStructuredBuffers UAVsAtEveryStage Max64UAVs MinimumPrecision
     DX11_1_DoubleExtensions DX11_1_ShaderExtensions LEVEL9ComparisonFiltering TiledResources StencilRef InnerCoverage
     TypedUAVLoadAdditionalFormats ROVs ViewportAndRTArrayIndexFromAnyShaderFeedingRasterizer WaveOps Int64Ops ViewID
     Barycentrics NativeLowPrecision ShadingRate Raytracing_Tier_1_1 SamplerFeedback AtomicInt64OnTypedResource
     AtomicInt64OnGroupShared DerivativesInMeshAndAmpShaders ResourceDescriptorHeapIndexing
     SamplerDescriptorHeapIndexing RESERVED AtomicInt64OnHeapResource AdvancedTextureOps WriteableMSAATextures
     SampleCmpWithGradientOrBias ExtendedCommandInfo NextUnusedBit",
);

pub(super) const SYSTEM_VALUES: Names = Names(
    "Undefined Position ClipDistance CullDistance RenderTargetArrayIndex ViewPortArrayIndex VertexID PrimitiveID
     InstanceID IsFrontFace SampleIndex FinalQuadEdgeTessfactor FinalQuadInsideTessfactor FinalTriEdgeTessfactor
     FinalTriInsideTessfactor FinalLineDetailTessfactor FinalLineDensityTessfactor Barycentrics=23 ShadingRate
     CullPrimitive Target=64 Depth Coverage DepthGE DepthLE StencilRef InnerCoverage",
);

pub(super) const COMPONENT_TYPES: Names =
    Names("Unknown UInt32 SInt32 Float32 UInt16 SInt16 Float16 UInt64 SInt64 Float64");

pub(super) const MIN_PRECISIONS: Names = Names("Default Float16 Float2_8 Reserved SInt16 UInt16 Any16=240 Any10");

/// LLVM gives `Invalid` the number of `CullPrimitive`. DXC's own `Invalid` is shown as a number, which reads back.
pub(super) const SEMANTICS: Names = Names(
    "Arbitrary VertexID InstanceID Position RenderTargetArrayIndex ViewPortArrayIndex ClipDistance CullDistance
     OutputControlPointID DomainLocation PrimitiveID GSInstanceID SampleIndex IsFrontFace Coverage InnerCoverage Target
     Depth DepthLessEqual DepthGreaterEqual StencilRef DispatchThreadID GroupID GroupIndex GroupThreadID TessFactor
     InsideTessFactor ViewID Barycentrics ShadingRate CullPrimitive Invalid=30",
);

pub(super) const INTERPOLATIONS: Names = Names(
    "Undefined Constant Linear LinearCentroid LinearNoperspective LinearNoperspectiveCentroid LinearSample
     LinearNoperspectiveSample Invalid",
);

pub(super) const RESOURCE_TYPES: Names =
    Names("Invalid Sampler CBV SRVTyped SRVRaw SRVStructured UAVTyped UAVRaw UAVStructured UAVStructuredWithCounter");

pub(super) const RESOURCE_KINDS: Names = Names(
    "Invalid Texture1D Texture2D Texture2DMS Texture3D TextureCube Texture1DArray Texture2DArray Texture2DMSArray
     TextureCubeArray TypedBuffer RawBuffer StructuredBuffer CBuffer Sampler TBuffer RTAccelerationStructure
     FeedbackTexture2D FeedbackTexture2DArray",
);

pub(super) const RESOURCE_CLASSES: Names = Names("SRV UAV CBuffer Sampler");

pub(super) const ROOT_FLAGS: Names = Names(
    "AllowInputAssemblerInputLayout DenyVertexShaderRootAccess DenyHullShaderRootAccess DenyDomainShaderRootAccess
     DenyGeometryShaderRootAccess DenyPixelShaderRootAccess AllowStreamOutput LocalRootSignature
     DenyAmplificationShaderRootAccess DenyMeshShaderRootAccess CBVSRVUAVHeapDirectlyIndexed SamplerHeapDirectlyIndexed",
);

pub(super) const PARAMETER_TYPES: Names = Names("DescriptorTable Constants32Bit CBV SRV UAV");

pub(super) const VISIBILITIES: Names = Names("All Vertex Hull Domain Geometry Pixel Amplification Mesh");

pub(super) const DESCRIPTOR_FLAGS: Names = Names("DATA_VOLATILE=1 DATA_STATIC_WHILE_SET_AT_EXECUTE DATA_STATIC");

pub(super) const RANGE_FLAGS: Names = Names(
    "DESCRIPTORS_VOLATILE DATA_VOLATILE DATA_STATIC_WHILE_SET_AT_EXECUTE DATA_STATIC
     DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS=16",
);

pub(super) const SAMPLER_FLAGS: Names = Names("SAMPLER_FLAG_UINT_BORDER_COLOR SAMPLER_FLAG_NON_NORMALIZED_COORDINATES");

pub(super) const FILTERS: Names = Names(
    "MinMagMipPoint MinMagPointMipLinear MinPointMagLinearMipPoint=4 MinPointMagMipLinear MinLinearMagMipPoint=16
     MinLinearMagPointMipLinear MinMagLinearMipPoint=20 MinMagMipLinear Anisotropic=85
     ComparisonMinMagMipPoint=128 ComparisonMinMagPointMipLinear ComparisonMinPointMagLinearMipPoint=132
     ComparisonMinPointMagMipLinear ComparisonMinLinearMagMipPoint=144 ComparisonMinLinearMagPointMipLinear
     ComparisonMinMagLinearMipPoint=148 ComparisonMinMagMipLinear ComparisonAnisotropic=213
     MinimumMinMagMipPoint=256 MinimumMinMagPointMipLinear MinimumMinPointMagLinearMipPoint=260
     MinimumMinPointMagMipLinear MinimumMinLinearMagMipPoint=272 MinimumMinLinearMagPointMipLinear
     MinimumMinMagLinearMipPoint=276 MinimumMinMagMipLinear MinimumAnisotropic=341
     MaximumMinMagMipPoint=384 MaximumMinMagPointMipLinear MaximumMinPointMagLinearMipPoint=388
     MaximumMinPointMagMipLinear MaximumMinLinearMagMipPoint=400 MaximumMinLinearMagPointMipLinear
     MaximumMinMagLinearMipPoint=404 MaximumMinMagMipLinear MaximumAnisotropic=469",
);

pub(super) const ADDRESS_MODES: Names = Names("Wrap=1 Mirror Clamp Border MirrorOnce");

pub(super) const COMPARISONS: Names = Names("Never=1 Less Equal LessEqual Greater NotEqual GreaterEqual Always");

pub(super) const BORDER_COLORS: Names =
    Names("TransparentBlack OpaqueBlack OpaqueWhite OpaqueBlackUint OpaqueWhiteUint");
