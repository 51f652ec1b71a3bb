/* The enumerations of glslang's C++ interface. Each has the values of its twin in the C interface. */
#ifndef SHADEWRIGHT_GLSLANG_PUBLIC_ENUMERATIONS_H
#define SHADEWRIGHT_GLSLANG_PUBLIC_ENUMERATIONS_H

typedef enum {
    EShLangVertex, EShLangTessControl, EShLangTessEvaluation, EShLangGeometry, EShLangFragment, EShLangCompute,
    EShLangRayGen, EShLangRayGenNV = EShLangRayGen, EShLangIntersect, EShLangIntersectNV = EShLangIntersect,
    EShLangAnyHit, EShLangAnyHitNV = EShLangAnyHit, EShLangClosestHit, EShLangClosestHitNV = EShLangClosestHit,
    EShLangMiss, EShLangMissNV = EShLangMiss, EShLangCallable, EShLangCallableNV = EShLangCallable, EShLangTask,
    EShLangTaskNV = EShLangTask, EShLangMesh, EShLangMeshNV = EShLangMesh, EShLangCount,
} EShLanguage;

typedef enum : unsigned {
    EShLangVertexMask = 1 << EShLangVertex, EShLangTessControlMask = 1 << EShLangTessControl,
    EShLangTessEvaluationMask = 1 << EShLangTessEvaluation, EShLangGeometryMask = 1 << EShLangGeometry,
    EShLangFragmentMask = 1 << EShLangFragment, EShLangComputeMask = 1 << EShLangCompute,
    EShLangRayGenMask = 1 << EShLangRayGen, EShLangRayGenNVMask = EShLangRayGenMask,
    EShLangIntersectMask = 1 << EShLangIntersect, EShLangIntersectNVMask = EShLangIntersectMask,
    EShLangAnyHitMask = 1 << EShLangAnyHit, EShLangAnyHitNVMask = EShLangAnyHitMask,
    EShLangClosestHitMask = 1 << EShLangClosestHit, EShLangClosestHitNVMask = EShLangClosestHitMask,
    EShLangMissMask = 1 << EShLangMiss, EShLangMissNVMask = EShLangMissMask,
    EShLangCallableMask = 1 << EShLangCallable, EShLangCallableNVMask = EShLangCallableMask,
    EShLangTaskMask = 1 << EShLangTask, EShLangTaskNVMask = EShLangTaskMask, EShLangMeshMask = 1 << EShLangMesh,
    EShLangMeshNVMask = EShLangMeshMask, EShLanguageMaskCount,
} EShLanguageMask;

enum EShMessages : unsigned {
    EShMsgDefault = 0, EShMsgRelaxedErrors = 1 << 0, EShMsgSuppressWarnings = 1 << 1, EShMsgAST = 1 << 2,
    EShMsgSpvRules = 1 << 3, EShMsgVulkanRules = 1 << 4, EShMsgOnlyPreprocessor = 1 << 5, EShMsgReadHlsl = 1 << 6,
    EShMsgCascadingErrors = 1 << 7, EShMsgKeepUncalled = 1 << 8, EShMsgHlslOffsets = 1 << 9,
    EShMsgDebugInfo = 1 << 10, EShMsgHlslEnable16BitTypes = 1 << 11, EShMsgHlslLegalization = 1 << 12,
    EShMsgHlslDX9Compatible = 1 << 13, EShMsgBuiltinSymbolTable = 1 << 14, EShMsgEnhanced = 1 << 15,
    EShMsgAbsolutePath = 1 << 16, EShMsgDisplayErrorColumn = 1 << 17, EShMsgLinkTimeOptimization = 1 << 18,
    EShMsgValidateCrossStageIO = 1 << 19, EShMsgRelaxSetBindingLimits = 1 << 20, EShMsgCount,
};

typedef enum {
    EShTexSampTransKeep, EShTexSampTransUpgradeTextureRemoveSampler, EShTexSampTransCount,
} EShTextureSamplerTransformMode;

/* The last three are refused. */
typedef enum {
    EShReflectionDefault = 0, EShReflectionStrictArraySuffix = 1 << 0, EShReflectionBasicArraySuffix = 1 << 1,
    EShReflectionIntermediateIO = 1 << 2, EShReflectionSeparateBuffers = 1 << 3,
    EShReflectionAllBlockVariables = 1 << 4, EShReflectionUnwrapIOBlocks = 1 << 5,
    EShReflectionAllIOVariables = 1 << 6, EShReflectionSharedStd140SSBO = 1 << 7,
    EShReflectionSharedStd140UBO = 1 << 8, EShReflectionCount,
} EShReflectionOptions;

namespace glslang {

typedef enum {
    EShSourceNone, EShSourceGlsl, EShSourceHlsl, EShSourceCount,
} EShSource;

typedef enum {
    EShClientNone, EShClientVulkan, EShClientOpenGL, EShClientCount,
} EShClient;

typedef enum {
    EShTargetNone, EShTargetSpv, EshTargetSpv = EShTargetSpv, EShTargetCount,
} EShTargetLanguage;

typedef enum {
    EShTargetVulkan_1_0 = 1 << 22, EShTargetVulkan_1_1 = (1 << 22) | (1 << 12),
    EShTargetVulkan_1_2 = (1 << 22) | (2 << 12), EShTargetVulkan_1_3 = (1 << 22) | (3 << 12),
    EShTargetVulkan_1_4 = (1 << 22) | (4 << 12), EShTargetOpenGL_450 = 450, EShTargetClientVersionCount = 6,
} EShTargetClientVersion;
typedef EShTargetClientVersion EshTargetClientVersion;

typedef enum {
    EShTargetSpv_1_0 = 1 << 16, EShTargetSpv_1_1 = (1 << 16) | (1 << 8), EShTargetSpv_1_2 = (1 << 16) | (2 << 8),
    EShTargetSpv_1_3 = (1 << 16) | (3 << 8), EShTargetSpv_1_4 = (1 << 16) | (4 << 8),
    EShTargetSpv_1_5 = (1 << 16) | (5 << 8), EShTargetSpv_1_6 = (1 << 16) | (6 << 8),
    EShTargetLanguageVersionCount = 7,
} EShTargetLanguageVersion;

enum TResourceType {
    EResSampler, EResTexture, EResImage, EResUbo, EResSsbo, EResUav, EResCombinedSampler, EResAs, EResTensor,
    EResCount,
};

enum TBlockStorageClass {
    EbsUniform = 0, EbsStorageBuffer, EbsPushConstant, EbsNone, EbsCount,
};

} // namespace glslang

#endif
