// Generated from `families.txt` by `cargo xtask grammar`; do not edit.

/// An extension brought it, even if a later version of SPIR-V adopted it.
#[inline]
pub(crate) const fn is_from_extension(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::ColorAttachmentReadEXT
        | K::DepthAttachmentReadEXT
        | K::StencilAttachmentReadEXT
        | K::TypeTensorARM
        | K::TensorReadARM
        | K::TensorWriteARM
        | K::TensorQuerySizeARM
        | K::GraphConstantARM
        | K::GraphEntryPointARM
        | K::GraphARM
        | K::GraphInputARM
        | K::GraphSetOutputARM
        | K::GraphEndARM
        | K::TypeGraphARM
        | K::BitcastExtractEXT
        | K::TerminateInvocation
        | K::TypeUntypedPointerKHR
        | K::UntypedVariableKHR
        | K::UntypedAccessChainKHR
        | K::UntypedInBoundsAccessChainKHR
        | K::SubgroupBallotKHR
        | K::SubgroupFirstInvocationKHR
        | K::UntypedPtrAccessChainKHR
        | K::UntypedInBoundsPtrAccessChainKHR
        | K::UntypedArrayLengthKHR
        | K::UntypedPrefetchKHR
        | K::FmaKHR
        | K::SubgroupAllKHR
        | K::SubgroupAnyKHR
        | K::SubgroupAllEqualKHR
        | K::GroupNonUniformRotateKHR
        | K::SubgroupReadInvocationKHR
        | K::ExtInstWithForwardRefsKHR
        | K::UntypedGroupAsyncCopyKHR
        | K::TraceRayKHR
        | K::ExecuteCallableKHR
        | K::ConvertUToAccelerationStructureKHR
        | K::IgnoreIntersectionKHR
        | K::TerminateRayKHR
        | K::SDot
        | K::UDot
        | K::SUDot
        | K::SDotAccSat
        | K::UDotAccSat
        | K::SUDotAccSat
        | K::TypeCooperativeMatrixKHR
        | K::CooperativeMatrixLoadKHR
        | K::CooperativeMatrixStoreKHR
        | K::CooperativeMatrixMulAddKHR
        | K::CooperativeMatrixLengthKHR
        | K::ConstantCompositeReplicateEXT
        | K::SpecConstantCompositeReplicateEXT
        | K::CompositeConstructReplicateEXT
        | K::TypeRayQueryKHR
        | K::RayQueryInitializeKHR
        | K::RayQueryTerminateKHR
        | K::RayQueryGenerateIntersectionKHR
        | K::RayQueryConfirmIntersectionKHR
        | K::RayQueryProceedKHR
        | K::RayQueryGetIntersectionTypeKHR
        | K::ImageSampleWeightedQCOM
        | K::ImageBoxFilterQCOM
        | K::ImageBlockMatchSSDQCOM
        | K::ImageBlockMatchSADQCOM
        | K::BitCastArrayQCOM
        | K::ImageBlockMatchWindowSSDQCOM
        | K::ImageBlockMatchWindowSADQCOM
        | K::ImageBlockMatchGatherSSDQCOM
        | K::ImageBlockMatchGatherSADQCOM
        | K::CompositeConstructCoopMatQCOM
        | K::CompositeExtractCoopMatQCOM
        | K::ExtractSubArrayQCOM
        | K::ImageGatherQCOM
        | K::GroupIAddNonUniformAMD
        | K::GroupFAddNonUniformAMD
        | K::GroupFMinNonUniformAMD
        | K::GroupUMinNonUniformAMD
        | K::GroupSMinNonUniformAMD
        | K::GroupFMaxNonUniformAMD
        | K::GroupUMaxNonUniformAMD
        | K::GroupSMaxNonUniformAMD
        | K::FragmentMaskFetchAMD
        | K::FragmentFetchAMD
        | K::ReadClockKHR
        | K::AllocateNodePayloadsAMDX
        | K::EnqueueNodePayloadsAMDX
        | K::TypeNodePayloadArrayAMDX
        | K::FinishWritingNodePayloadAMDX
        | K::NodePayloadArrayLengthAMDX
        | K::IsNodePayloadValidAMDX
        | K::ConstantStringAMDX
        | K::SpecConstantStringAMDX
        | K::GroupNonUniformQuadAllKHR
        | K::GroupNonUniformQuadAnyKHR
        | K::TypeBufferEXT
        | K::BufferPointerEXT
        | K::AbortKHR
        | K::UntypedImageTexelPointerEXT
        | K::MemberDecorateIdEXT
        | K::ConstantSizeOfEXT
        | K::ConstantDataKHR
        | K::SpecConstantDataKHR
        | K::PoisonKHR
        | K::FreezeKHR
        | K::HitObjectRecordHitMotionNV
        | K::HitObjectRecordHitWithIndexMotionNV
        | K::HitObjectRecordMissMotionNV
        | K::HitObjectGetWorldToObjectNV
        | K::HitObjectGetObjectToWorldNV
        | K::HitObjectGetObjectRayDirectionNV
        | K::HitObjectGetObjectRayOriginNV
        | K::HitObjectTraceRayMotionNV
        | K::HitObjectGetShaderRecordBufferHandleNV
        | K::HitObjectGetShaderBindingTableRecordIndexNV
        | K::HitObjectRecordEmptyNV
        | K::HitObjectTraceRayNV
        | K::HitObjectRecordHitNV
        | K::HitObjectRecordHitWithIndexNV
        | K::HitObjectRecordMissNV
        | K::HitObjectExecuteShaderNV
        | K::HitObjectGetCurrentTimeNV
        | K::HitObjectGetAttributesNV
        | K::HitObjectGetHitKindNV
        | K::HitObjectGetPrimitiveIndexNV
        | K::HitObjectGetGeometryIndexNV
        | K::HitObjectGetInstanceIdNV
        | K::HitObjectGetInstanceCustomIndexNV
        | K::HitObjectGetWorldRayDirectionNV
        | K::HitObjectGetWorldRayOriginNV
        | K::HitObjectGetRayTMaxNV
        | K::HitObjectGetRayTMinNV
        | K::HitObjectIsEmptyNV
        | K::HitObjectIsHitNV
        | K::HitObjectIsMissNV
        | K::ReorderThreadWithHitObjectNV
        | K::ReorderThreadWithHintNV
        | K::TypeHitObjectNV
        | K::ImageSampleFootprintNV
        | K::TypeVectorIdEXT
        | K::CooperativeVectorMatrixMulNV
        | K::CooperativeVectorOuterProductAccumulateNV
        | K::CooperativeVectorReduceSumAccumulateNV
        | K::CooperativeVectorMatrixMulAddNV
        | K::CooperativeMatrixConvertUseEXT
        | K::EmitMeshTasksEXT
        | K::SetMeshOutputsEXT
        | K::GroupNonUniformPartitionEXT
        | K::WritePackedPrimitiveIndices4x8NV
        | K::FetchMicroTriangleVertexPositionNV
        | K::FetchMicroTriangleVertexBarycentricNV
        | K::CooperativeVectorLoadNV
        | K::CooperativeVectorStoreNV
        | K::HitObjectRecordFromQueryEXT
        | K::HitObjectRecordMissEXT
        | K::HitObjectRecordMissMotionEXT
        | K::HitObjectGetIntersectionTriangleVertexPositionsEXT
        | K::HitObjectGetRayFlagsEXT
        | K::HitObjectSetShaderBindingTableRecordIndexEXT
        | K::HitObjectReorderExecuteShaderEXT
        | K::HitObjectTraceReorderExecuteEXT
        | K::HitObjectTraceMotionReorderExecuteEXT
        | K::TypeHitObjectEXT
        | K::ReorderThreadWithHintEXT
        | K::ReorderThreadWithHitObjectEXT
        | K::HitObjectTraceRayEXT
        | K::HitObjectTraceRayMotionEXT
        | K::HitObjectRecordEmptyEXT
        | K::HitObjectExecuteShaderEXT
        | K::HitObjectGetCurrentTimeEXT
        | K::HitObjectGetAttributesEXT
        | K::HitObjectGetHitKindEXT
        | K::HitObjectGetPrimitiveIndexEXT
        | K::HitObjectGetGeometryIndexEXT
        | K::HitObjectGetInstanceIdEXT
        | K::HitObjectGetInstanceCustomIndexEXT
        | K::HitObjectGetObjectRayOriginEXT
        | K::HitObjectGetObjectRayDirectionEXT
        | K::HitObjectGetWorldRayDirectionEXT
        | K::HitObjectGetWorldRayOriginEXT
        | K::HitObjectGetObjectToWorldEXT
        | K::HitObjectGetWorldToObjectEXT
        | K::HitObjectGetRayTMaxEXT
        | K::ReportIntersectionKHR
        | K::IgnoreIntersectionNV
        | K::TerminateRayNV
        | K::TraceNV
        | K::TraceMotionNV
        | K::TraceRayMotionNV
        | K::RayQueryGetIntersectionTriangleVertexPositionsKHR
        | K::TypeAccelerationStructureKHR
        | K::ExecuteCallableNV
        | K::RayQueryGetIntersectionClusterIdNV
        | K::HitObjectGetClusterIdNV
        | K::HitObjectGetRayTMinEXT
        | K::HitObjectGetShaderBindingTableRecordIndexEXT
        | K::HitObjectGetShaderRecordBufferHandleEXT
        | K::HitObjectIsEmptyEXT
        | K::HitObjectIsHitEXT
        | K::HitObjectIsMissEXT
        | K::TypeCooperativeMatrixNV
        | K::CooperativeMatrixLoadNV
        | K::CooperativeMatrixStoreNV
        | K::CooperativeMatrixMulAddNV
        | K::CooperativeMatrixLengthNV
        | K::CooperativeMatrixGetCoordinateEXT
        | K::BeginInvocationInterlockEXT
        | K::EndInvocationInterlockEXT
        | K::CooperativeMatrixReduceEXT
        | K::CooperativeMatrixLoadTensorNV
        | K::CooperativeMatrixStoreTensorNV
        | K::CooperativeMatrixPerElementOpEXT
        | K::TypeTensorLayoutNV
        | K::TypeTensorViewNV
        | K::CreateTensorLayoutNV
        | K::TensorLayoutSetDimensionNV
        | K::TensorLayoutSetStrideNV
        | K::TensorLayoutSliceNV
        | K::TensorLayoutSetClampValueNV
        | K::CreateTensorViewNV
        | K::TensorViewSetDimensionNV
        | K::TensorViewSetStrideNV
        | K::DemoteToHelperInvocation
        | K::IsHelperInvocationEXT
        | K::TensorViewSetClipNV
        | K::TensorLayoutSetBlockSizeNV
        | K::CooperativeMatrixTransposeNV
        | K::ConvertUToImageNV
        | K::ConvertUToSamplerNV
        | K::ConvertImageToUNV
        | K::ConvertSamplerToUNV
        | K::ConvertUToSampledImageNV
        | K::ConvertSampledImageToUNV
        | K::SamplerImageAddressingModeNV
        | K::RawAccessChainNV
        | K::RayQueryGetIntersectionSpherePositionNV
        | K::RayQueryGetIntersectionSphereRadiusNV
        | K::RayQueryGetIntersectionLSSPositionsNV
        | K::RayQueryGetIntersectionLSSRadiiNV
        | K::RayQueryGetIntersectionLSSHitValueNV
        | K::HitObjectGetSpherePositionNV
        | K::HitObjectGetSphereRadiusNV
        | K::HitObjectGetLSSPositionsNV
        | K::HitObjectGetLSSRadiiNV
        | K::HitObjectIsSphereHitNV
        | K::HitObjectIsLSSHitNV
        | K::RayQueryIsSphereHitNV
        | K::RayQueryIsLSSHitNV
        | K::SubgroupShuffleINTEL
        | K::SubgroupShuffleDownINTEL
        | K::SubgroupShuffleUpINTEL
        | K::SubgroupShuffleXorINTEL
        | K::SubgroupBlockReadINTEL
        | K::SubgroupBlockWriteINTEL
        | K::SubgroupImageBlockReadINTEL
        | K::SubgroupImageBlockWriteINTEL
        | K::SubgroupImageMediaBlockReadINTEL
        | K::SubgroupImageMediaBlockWriteINTEL
        | K::UCountLeadingZerosINTEL
        | K::UCountTrailingZerosINTEL
        | K::AbsISubINTEL
        | K::AbsUSubINTEL
        | K::IAddSatINTEL
        | K::UAddSatINTEL
        | K::IAverageINTEL
        | K::UAverageINTEL
        | K::IAverageRoundedINTEL
        | K::UAverageRoundedINTEL
        | K::ISubSatINTEL
        | K::USubSatINTEL
        | K::IMul32x16INTEL
        | K::UMul32x16INTEL
        | K::ConstantFunctionPointerINTEL
        | K::FunctionPointerCallINTEL
        | K::AsmTargetINTEL
        | K::AsmINTEL
        | K::AsmCallINTEL
        | K::AtomicFMinEXT
        | K::AtomicFMaxEXT
        | K::AssumeTrueKHR
        | K::ExpectKHR
        | K::DecorateString
        | K::MemberDecorateString
        | K::VmeImageINTEL
        | K::TypeVmeImageINTEL
        | K::TypeAvcImePayloadINTEL
        | K::TypeAvcRefPayloadINTEL
        | K::TypeAvcSicPayloadINTEL
        | K::TypeAvcMcePayloadINTEL
        | K::TypeAvcMceResultINTEL
        | K::TypeAvcImeResultINTEL
        | K::TypeAvcImeResultSingleReferenceStreamoutINTEL
        | K::TypeAvcImeResultDualReferenceStreamoutINTEL
        | K::TypeAvcImeSingleReferenceStreaminINTEL
        | K::TypeAvcImeDualReferenceStreaminINTEL
        | K::TypeAvcRefResultINTEL
        | K::TypeAvcSicResultINTEL
        | K::SubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL
        | K::SubgroupAvcMceSetInterBaseMultiReferencePenaltyINTEL
        | K::SubgroupAvcMceGetDefaultInterShapePenaltyINTEL
        | K::SubgroupAvcMceSetInterShapePenaltyINTEL
        | K::SubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL
        | K::SubgroupAvcMceSetInterDirectionPenaltyINTEL
        | K::SubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL
        | K::SubgroupAvcMceGetDefaultInterMotionVectorCostTableINTEL
        | K::SubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL
        | K::SubgroupAvcMceGetDefaultMediumPenaltyCostTableINTEL
        | K::SubgroupAvcMceGetDefaultLowPenaltyCostTableINTEL
        | K::SubgroupAvcMceSetMotionVectorCostFunctionINTEL
        | K::SubgroupAvcMceGetDefaultIntraLumaModePenaltyINTEL
        | K::SubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTEL
        | K::SubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL
        | K::SubgroupAvcMceSetAcOnlyHaarINTEL
        | K::SubgroupAvcMceSetSourceInterlacedFieldPolarityINTEL
        | K::SubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTEL
        | K::SubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTEL
        | K::SubgroupAvcMceConvertToImePayloadINTEL
        | K::SubgroupAvcMceConvertToImeResultINTEL
        | K::SubgroupAvcMceConvertToRefPayloadINTEL
        | K::SubgroupAvcMceConvertToRefResultINTEL
        | K::SubgroupAvcMceConvertToSicPayloadINTEL
        | K::SubgroupAvcMceConvertToSicResultINTEL
        | K::SubgroupAvcMceGetMotionVectorsINTEL
        | K::SubgroupAvcMceGetInterDistortionsINTEL
        | K::SubgroupAvcMceGetBestInterDistortionsINTEL
        | K::SubgroupAvcMceGetInterMajorShapeINTEL
        | K::SubgroupAvcMceGetInterMinorShapeINTEL
        | K::SubgroupAvcMceGetInterDirectionsINTEL
        | K::SubgroupAvcMceGetInterMotionVectorCountINTEL
        | K::SubgroupAvcMceGetInterReferenceIdsINTEL
        | K::SubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTEL
        | K::SubgroupAvcImeInitializeINTEL
        | K::SubgroupAvcImeSetSingleReferenceINTEL
        | K::SubgroupAvcImeSetDualReferenceINTEL
        | K::SubgroupAvcImeRefWindowSizeINTEL
        | K::SubgroupAvcImeAdjustRefOffsetINTEL
        | K::SubgroupAvcImeConvertToMcePayloadINTEL
        | K::SubgroupAvcImeSetMaxMotionVectorCountINTEL
        | K::SubgroupAvcImeSetUnidirectionalMixDisableINTEL
        | K::SubgroupAvcImeSetEarlySearchTerminationThresholdINTEL
        | K::SubgroupAvcImeSetWeightedSadINTEL
        | K::SubgroupAvcImeEvaluateWithSingleReferenceINTEL
        | K::SubgroupAvcImeEvaluateWithDualReferenceINTEL
        | K::SubgroupAvcImeEvaluateWithSingleReferenceStreaminINTEL
        | K::SubgroupAvcImeEvaluateWithDualReferenceStreaminINTEL
        | K::SubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTEL
        | K::SubgroupAvcImeEvaluateWithDualReferenceStreamoutINTEL
        | K::SubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL
        | K::SubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTEL
        | K::SubgroupAvcImeConvertToMceResultINTEL
        | K::SubgroupAvcImeGetSingleReferenceStreaminINTEL
        | K::SubgroupAvcImeGetDualReferenceStreaminINTEL
        | K::SubgroupAvcImeStripSingleReferenceStreamoutINTEL
        | K::SubgroupAvcImeStripDualReferenceStreamoutINTEL
        | K::SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTEL
        | K::SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTEL
        | K::SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTEL
        | K::SubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTEL
        | K::SubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTEL
        | K::SubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL
        | K::SubgroupAvcImeGetBorderReachedINTEL
        | K::SubgroupAvcImeGetTruncatedSearchIndicationINTEL
        | K::SubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTEL
        | K::SubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTEL
        | K::SubgroupAvcImeGetWeightingPatternMinimumDistortionINTEL
        | K::SubgroupAvcFmeInitializeINTEL
        | K::SubgroupAvcBmeInitializeINTEL
        | K::SubgroupAvcRefConvertToMcePayloadINTEL
        | K::SubgroupAvcRefSetBidirectionalMixDisableINTEL
        | K::SubgroupAvcRefSetBilinearFilterEnableINTEL
        | K::SubgroupAvcRefEvaluateWithSingleReferenceINTEL
        | K::SubgroupAvcRefEvaluateWithDualReferenceINTEL
        | K::SubgroupAvcRefEvaluateWithMultiReferenceINTEL
        | K::SubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTEL
        | K::SubgroupAvcRefConvertToMceResultINTEL
        | K::SubgroupAvcSicInitializeINTEL
        | K::SubgroupAvcSicConfigureSkcINTEL
        | K::SubgroupAvcSicConfigureIpeLumaINTEL
        | K::SubgroupAvcSicConfigureIpeLumaChromaINTEL
        | K::SubgroupAvcSicGetMotionVectorMaskINTEL
        | K::SubgroupAvcSicConvertToMcePayloadINTEL
        | K::SubgroupAvcSicSetIntraLumaShapePenaltyINTEL
        | K::SubgroupAvcSicSetIntraLumaModeCostFunctionINTEL
        | K::SubgroupAvcSicSetIntraChromaModeCostFunctionINTEL
        | K::SubgroupAvcSicSetBilinearFilterEnableINTEL
        | K::SubgroupAvcSicSetSkcForwardTransformEnableINTEL
        | K::SubgroupAvcSicSetBlockBasedRawSkipSadINTEL
        | K::SubgroupAvcSicEvaluateIpeINTEL
        | K::SubgroupAvcSicEvaluateWithSingleReferenceINTEL
        | K::SubgroupAvcSicEvaluateWithDualReferenceINTEL
        | K::SubgroupAvcSicEvaluateWithMultiReferenceINTEL
        | K::SubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTEL
        | K::SubgroupAvcSicConvertToMceResultINTEL
        | K::SubgroupAvcSicGetIpeLumaShapeINTEL
        | K::SubgroupAvcSicGetBestIpeLumaDistortionINTEL
        | K::SubgroupAvcSicGetBestIpeChromaDistortionINTEL
        | K::SubgroupAvcSicGetPackedIpeLumaModesINTEL
        | K::SubgroupAvcSicGetIpeChromaModeINTEL
        | K::SubgroupAvcSicGetPackedSkcLumaCountThresholdINTEL
        | K::SubgroupAvcSicGetPackedSkcLumaSumThresholdINTEL
        | K::SubgroupAvcSicGetInterRawSadsINTEL
        | K::VariableLengthArrayINTEL
        | K::SaveMemoryINTEL
        | K::RestoreMemoryINTEL
        | K::ArbitraryFloatSinCosPiALTERA
        | K::ArbitraryFloatCastALTERA
        | K::ArbitraryFloatCastFromIntALTERA
        | K::ArbitraryFloatCastToIntALTERA
        | K::ArbitraryFloatAddALTERA
        | K::ArbitraryFloatSubALTERA
        | K::ArbitraryFloatMulALTERA
        | K::ArbitraryFloatDivALTERA
        | K::ArbitraryFloatGTALTERA
        | K::ArbitraryFloatGEALTERA
        | K::ArbitraryFloatLTALTERA
        | K::ArbitraryFloatLEALTERA
        | K::ArbitraryFloatEQALTERA
        | K::ArbitraryFloatRecipALTERA
        | K::ArbitraryFloatRSqrtALTERA
        | K::ArbitraryFloatCbrtALTERA
        | K::ArbitraryFloatHypotALTERA
        | K::ArbitraryFloatSqrtALTERA
        | K::ArbitraryFloatLogINTEL
        | K::ArbitraryFloatLog2INTEL
        | K::ArbitraryFloatLog10INTEL
        | K::ArbitraryFloatLog1pINTEL
        | K::ArbitraryFloatExpINTEL
        | K::ArbitraryFloatExp2INTEL
        | K::ArbitraryFloatExp10INTEL
        | K::ArbitraryFloatExpm1INTEL
        | K::ArbitraryFloatSinINTEL
        | K::ArbitraryFloatCosINTEL
        | K::ArbitraryFloatSinCosINTEL
        | K::ArbitraryFloatSinPiINTEL
        | K::ArbitraryFloatCosPiINTEL
        | K::ArbitraryFloatASinINTEL
        | K::ArbitraryFloatASinPiINTEL
        | K::ArbitraryFloatACosINTEL
        | K::ArbitraryFloatACosPiINTEL
        | K::ArbitraryFloatATanINTEL
        | K::ArbitraryFloatATanPiINTEL
        | K::ArbitraryFloatATan2INTEL
        | K::ArbitraryFloatPowINTEL
        | K::ArbitraryFloatPowRINTEL
        | K::ArbitraryFloatPowNINTEL
        | K::LoopControlINTEL
        | K::AliasDomainDeclINTEL
        | K::AliasScopeDeclINTEL
        | K::AliasScopeListDeclINTEL
        | K::FixedSqrtALTERA
        | K::FixedRecipALTERA
        | K::FixedRsqrtALTERA
        | K::FixedSinALTERA
        | K::FixedCosALTERA
        | K::FixedSinCosALTERA
        | K::FixedSinPiALTERA
        | K::FixedCosPiALTERA
        | K::FixedSinCosPiALTERA
        | K::FixedLogALTERA
        | K::FixedExpALTERA
        | K::PtrCastToCrossWorkgroupALTERA
        | K::CrossWorkgroupCastToPtrALTERA
        | K::ReadPipeBlockingALTERA
        | K::WritePipeBlockingALTERA
        | K::FPGARegALTERA
        | K::RayQueryGetRayTMinKHR
        | K::RayQueryGetRayFlagsKHR
        | K::RayQueryGetIntersectionTKHR
        | K::RayQueryGetIntersectionInstanceCustomIndexKHR
        | K::RayQueryGetIntersectionInstanceIdKHR
        | K::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        | K::RayQueryGetIntersectionGeometryIndexKHR
        | K::RayQueryGetIntersectionPrimitiveIndexKHR
        | K::RayQueryGetIntersectionBarycentricsKHR
        | K::RayQueryGetIntersectionFrontFaceKHR
        | K::RayQueryGetIntersectionCandidateAABBOpaqueKHR
        | K::RayQueryGetIntersectionObjectRayDirectionKHR
        | K::RayQueryGetIntersectionObjectRayOriginKHR
        | K::RayQueryGetWorldRayDirectionKHR
        | K::RayQueryGetWorldRayOriginKHR
        | K::RayQueryGetIntersectionObjectToWorldKHR
        | K::RayQueryGetIntersectionWorldToObjectKHR
        | K::AtomicFAddEXT
        | K::TypeBufferSurfaceINTEL
        | K::TypeStructContinuedINTEL
        | K::ConstantCompositeContinuedINTEL
        | K::SpecConstantCompositeContinuedINTEL
        | K::CompositeConstructContinuedINTEL
        | K::ConvertFToBF16INTEL
        | K::ConvertBF16ToFINTEL
        | K::ControlBarrierArriveEXT
        | K::ControlBarrierWaitEXT
        | K::ArithmeticFenceEXT
        | K::TaskSequenceCreateALTERA
        | K::TaskSequenceAsyncALTERA
        | K::TaskSequenceGetALTERA
        | K::TaskSequenceReleaseALTERA
        | K::TypeTaskSequenceALTERA
        | K::SubgroupBlockPrefetchINTEL
        | K::Subgroup2DBlockLoadINTEL
        | K::Subgroup2DBlockLoadTransformINTEL
        | K::Subgroup2DBlockLoadTransposeINTEL
        | K::Subgroup2DBlockPrefetchINTEL
        | K::Subgroup2DBlockStoreINTEL
        | K::SubgroupMatrixMultiplyAccumulateINTEL
        | K::BitwiseFunctionINTEL
        | K::UntypedVariableLengthArrayINTEL
        | K::ConditionalExtensionINTEL
        | K::ConditionalEntryPointINTEL
        | K::ConditionalCapabilityINTEL
        | K::SpecConstantTargetINTEL
        | K::SpecConstantArchitectureINTEL
        | K::SpecConstantCapabilitiesINTEL
        | K::ConditionalCopyObjectINTEL
        | K::PredicatedLoadINTEL
        | K::PredicatedStoreINTEL
        | K::GroupIMulKHR
        | K::GroupFMulKHR
        | K::GroupBitwiseAndKHR
        | K::GroupBitwiseOrKHR
        | K::GroupBitwiseXorKHR
        | K::GroupLogicalAndKHR
        | K::GroupLogicalOrKHR
        | K::GroupLogicalXorKHR
        | K::RoundFToTF32INTEL
        | K::MaskedGatherINTEL
        | K::MaskedScatterINTEL
        | K::ConvertHandleToImageINTEL
        | K::ConvertHandleToSamplerINTEL
        | K::ConvertHandleToSampledImageINTEL
        | K::FDot2MixAcc32VALVE
        | K::FDot2MixAcc16VALVE
        | K::FDot4MixAcc32VALVE
    )
}

/// It goes through an untyped pointer, and so may name a type among its operands.
#[inline]
pub(crate) const fn is_untyped(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::UntypedVariableKHR
        | K::UntypedAccessChainKHR
        | K::UntypedInBoundsAccessChainKHR
        | K::UntypedPtrAccessChainKHR
        | K::UntypedInBoundsPtrAccessChainKHR
        | K::UntypedArrayLengthKHR
        | K::UntypedPrefetchKHR
        | K::UntypedGroupAsyncCopyKHR
        | K::UntypedImageTexelPointerEXT
        | K::UntypedVariableLengthArrayINTEL
    )
}

/// It works on a field of bits, or on all the bits of each component.
#[inline]
pub(crate) const fn is_on_bits(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::BitFieldInsert
        | K::BitFieldSExtract
        | K::BitFieldUExtract
        | K::BitReverse
        | K::BitCount
    )
}

/// An integer dot product that adds to an accumulator.
#[inline]
pub(crate) const fn accumulates(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::SDotAccSat
        | K::UDotAccSat
        | K::SUDotAccSat
    )
}

/// It filters an image through a sampler, and is no gather.
#[inline]
pub(crate) const fn samples(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::ImageSampleImplicitLod
        | K::ImageSampleExplicitLod
        | K::ImageSampleDrefImplicitLod
        | K::ImageSampleDrefExplicitLod
        | K::ImageSampleProjImplicitLod
        | K::ImageSampleProjExplicitLod
        | K::ImageSampleProjDrefImplicitLod
        | K::ImageSampleProjDrefExplicitLod
        | K::ImageSparseSampleImplicitLod
        | K::ImageSparseSampleExplicitLod
        | K::ImageSparseSampleDrefImplicitLod
        | K::ImageSparseSampleDrefExplicitLod
        | K::ImageSparseSampleProjImplicitLod
        | K::ImageSparseSampleProjExplicitLod
        | K::ImageSparseSampleProjDrefImplicitLod
        | K::ImageSparseSampleProjDrefExplicitLod
    )
}

/// It samples at a level of detail that an operand gives.
#[inline]
pub(crate) const fn has_explicit_lod(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::ImageSampleExplicitLod
        | K::ImageSampleDrefExplicitLod
        | K::ImageSampleProjExplicitLod
        | K::ImageSampleProjDrefExplicitLod
        | K::ImageSparseSampleExplicitLod
        | K::ImageSparseSampleDrefExplicitLod
        | K::ImageSparseSampleProjExplicitLod
        | K::ImageSparseSampleProjDrefExplicitLod
    )
}

/// It compares with a reference depth.
#[inline]
pub(crate) const fn has_depth_reference(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::ImageSampleDrefImplicitLod
        | K::ImageSampleDrefExplicitLod
        | K::ImageSampleProjDrefImplicitLod
        | K::ImageSampleProjDrefExplicitLod
        | K::ImageDrefGather
        | K::ImageSparseSampleDrefImplicitLod
        | K::ImageSparseSampleDrefExplicitLod
        | K::ImageSparseSampleProjDrefImplicitLod
        | K::ImageSparseSampleProjDrefExplicitLod
        | K::ImageSparseDrefGather
    )
}

/// It divides its coordinate by the last component.
#[inline]
pub(crate) const fn is_projective(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::ImageSampleProjImplicitLod
        | K::ImageSampleProjExplicitLod
        | K::ImageSampleProjDrefImplicitLod
        | K::ImageSampleProjDrefExplicitLod
        | K::ImageSparseSampleProjImplicitLod
        | K::ImageSparseSampleProjExplicitLod
        | K::ImageSparseSampleProjDrefImplicitLod
        | K::ImageSparseSampleProjDrefExplicitLod
    )
}

/// Its result pairs a residency code with the texel.
#[inline]
pub(crate) const fn is_sparse(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::ImageSparseSampleImplicitLod
        | K::ImageSparseSampleExplicitLod
        | K::ImageSparseSampleDrefImplicitLod
        | K::ImageSparseSampleDrefExplicitLod
        | K::ImageSparseSampleProjImplicitLod
        | K::ImageSparseSampleProjExplicitLod
        | K::ImageSparseSampleProjDrefImplicitLod
        | K::ImageSparseSampleProjDrefExplicitLod
        | K::ImageSparseFetch
        | K::ImageSparseGather
        | K::ImageSparseDrefGather
        | K::ImageSparseRead
    )
}

/// It asks about an image, and reads no texel.
#[inline]
pub(crate) const fn is_image_query(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::ImageQueryFormat
        | K::ImageQueryOrder
        | K::ImageQuerySizeLod
        | K::ImageQuerySize
        | K::ImageQueryLod
        | K::ImageQueryLevels
        | K::ImageQuerySamples
    )
}

/// It uses an image in the ordinary ways, which the operands of Qualcomm's image processing do not allow.
#[inline]
pub(crate) const fn uses_image_plainly(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::ImageSampleImplicitLod
        | K::ImageSampleExplicitLod
        | K::ImageSampleDrefImplicitLod
        | K::ImageSampleDrefExplicitLod
        | K::ImageSampleProjImplicitLod
        | K::ImageSampleProjExplicitLod
        | K::ImageSampleProjDrefImplicitLod
        | K::ImageSampleProjDrefExplicitLod
        | K::ImageFetch
        | K::ImageGather
        | K::ImageDrefGather
        | K::ImageRead
        | K::ImageWrite
        | K::Image
        | K::ImageQueryFormat
        | K::ImageQueryOrder
        | K::ImageQuerySizeLod
        | K::ImageQuerySize
        | K::ImageQueryLod
        | K::ImageQueryLevels
        | K::ImageQuerySamples
        | K::ImageSparseSampleImplicitLod
        | K::ImageSparseSampleExplicitLod
        | K::ImageSparseSampleDrefImplicitLod
        | K::ImageSparseSampleDrefExplicitLod
        | K::ImageSparseSampleProjImplicitLod
        | K::ImageSparseSampleProjExplicitLod
        | K::ImageSparseSampleProjDrefImplicitLod
        | K::ImageSparseSampleProjDrefExplicitLod
        | K::ImageSparseFetch
        | K::ImageSparseGather
        | K::ImageSparseDrefGather
        | K::ImageSparseTexelsResident
        | K::ImageSparseRead
        | K::ColorAttachmentReadEXT
        | K::DepthAttachmentReadEXT
        | K::StencilAttachmentReadEXT
    )
}

/// Its texels are read as integers.
#[inline]
pub(crate) const fn is_integer_format(value: shadewright_spirv::ImageFormat) -> bool {
    use shadewright_spirv::ImageFormat as K;
    matches!(
        value,
        | K::Rgba32i
        | K::Rgba16i
        | K::Rgba8i
        | K::R32i
        | K::Rg32i
        | K::Rg16i
        | K::Rg8i
        | K::R16i
        | K::R8i
        | K::Rgba32ui
        | K::Rgba16ui
        | K::Rgba8ui
        | K::R32ui
        | K::Rgb10a2ui
        | K::Rg32ui
        | K::Rg16ui
        | K::Rg8ui
        | K::R16ui
        | K::R8ui
        | K::R64ui
        | K::R64i
    )
}

/// Its texels are read as unsigned integers.
#[inline]
pub(crate) const fn is_unsigned_format(value: shadewright_spirv::ImageFormat) -> bool {
    use shadewright_spirv::ImageFormat as K;
    matches!(
        value,
        | K::Rgba32ui
        | K::Rgba16ui
        | K::Rgba8ui
        | K::R32ui
        | K::Rgb10a2ui
        | K::Rg32ui
        | K::Rg16ui
        | K::Rg8ui
        | K::R16ui
        | K::R8ui
        | K::R64ui
    )
}

/// It starts with the scope of the invocations that take part.
#[inline]
pub(crate) const fn is_scoped_non_uniform(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::GroupNonUniformElect
        | K::GroupNonUniformAll
        | K::GroupNonUniformAny
        | K::GroupNonUniformAllEqual
        | K::GroupNonUniformBroadcast
        | K::GroupNonUniformBroadcastFirst
        | K::GroupNonUniformBallot
        | K::GroupNonUniformInverseBallot
        | K::GroupNonUniformBallotBitExtract
        | K::GroupNonUniformBallotBitCount
        | K::GroupNonUniformBallotFindLSB
        | K::GroupNonUniformBallotFindMSB
        | K::GroupNonUniformShuffle
        | K::GroupNonUniformShuffleXor
        | K::GroupNonUniformShuffleUp
        | K::GroupNonUniformShuffleDown
        | K::GroupNonUniformIAdd
        | K::GroupNonUniformFAdd
        | K::GroupNonUniformIMul
        | K::GroupNonUniformFMul
        | K::GroupNonUniformSMin
        | K::GroupNonUniformUMin
        | K::GroupNonUniformFMin
        | K::GroupNonUniformSMax
        | K::GroupNonUniformUMax
        | K::GroupNonUniformFMax
        | K::GroupNonUniformBitwiseAnd
        | K::GroupNonUniformBitwiseOr
        | K::GroupNonUniformBitwiseXor
        | K::GroupNonUniformLogicalAnd
        | K::GroupNonUniformLogicalOr
        | K::GroupNonUniformLogicalXor
        | K::GroupNonUniformQuadBroadcast
        | K::GroupNonUniformQuadSwap
        | K::GroupNonUniformRotateKHR
    )
}

/// A reduction or a scan of integers.
#[inline]
pub(crate) const fn reduces_integers(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::GroupIAdd
        | K::GroupUMin
        | K::GroupSMin
        | K::GroupUMax
        | K::GroupSMax
        | K::GroupNonUniformIAdd
        | K::GroupNonUniformIMul
        | K::GroupNonUniformSMin
        | K::GroupNonUniformSMax
        | K::GroupNonUniformBitwiseAnd
        | K::GroupNonUniformBitwiseOr
        | K::GroupNonUniformBitwiseXor
    )
}

/// `SPV_AMD_shader_ballot` enables it without a capability.
#[inline]
pub(crate) const fn is_amd_group(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::GroupIAddNonUniformAMD
        | K::GroupFAddNonUniformAMD
        | K::GroupFMinNonUniformAMD
        | K::GroupUMinNonUniformAMD
        | K::GroupSMinNonUniformAMD
        | K::GroupFMaxNonUniformAMD
        | K::GroupUMaxNonUniformAMD
        | K::GroupSMaxNonUniformAMD
    )
}

/// A reduction or a scan over the whole group.
#[inline]
pub(crate) const fn is_whole_group(value: shadewright_spirv::GroupOperation) -> bool {
    use shadewright_spirv::GroupOperation as K;
    matches!(
        value,
        | K::Reduce
        | K::InclusiveScan
        | K::ExclusiveScan
    )
}

/// A reduction or a scan within the parts that a ballot gives.
#[inline]
pub(crate) const fn is_partitioned(value: shadewright_spirv::GroupOperation) -> bool {
    use shadewright_spirv::GroupOperation as K;
    matches!(
        value,
        | K::PartitionedReduceEXT
        | K::PartitionedInclusiveScanEXT
        | K::PartitionedExclusiveScanEXT
    )
}

/// It reads from a pipe, or prepares or commits a read.
#[inline]
pub(crate) const fn reads_pipe(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::ReadPipe
        | K::ReservedReadPipe
        | K::ReserveReadPipePackets
        | K::CommitReadPipe
        | K::GroupReserveReadPipePackets
        | K::GroupCommitReadPipe
        | K::ReadPipeBlockingALTERA
    )
}

/// It writes to a pipe, or prepares or commits a write.
#[inline]
pub(crate) const fn writes_pipe(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::WritePipe
        | K::ReservedWritePipe
        | K::ReserveWritePipePackets
        | K::CommitWritePipe
        | K::GroupReserveWritePipePackets
        | K::GroupCommitWritePipe
        | K::WritePipeBlockingALTERA
    )
}

/// Its result is a reservation.
#[inline]
pub(crate) const fn reserves_packets(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::ReserveReadPipePackets
        | K::ReserveWritePipePackets
        | K::GroupReserveReadPipePackets
        | K::GroupReserveWritePipePackets
    )
}

/// It works on cooperative matrices.
#[inline]
pub(crate) const fn is_on_cooperative_matrix(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::CooperativeMatrixLoadKHR
        | K::CooperativeMatrixStoreKHR
        | K::CooperativeMatrixMulAddKHR
        | K::CooperativeMatrixLengthKHR
        | K::CooperativeMatrixConvertUseEXT
        | K::CooperativeMatrixLoadNV
        | K::CooperativeMatrixStoreNV
        | K::CooperativeMatrixMulAddNV
        | K::CooperativeMatrixLengthNV
        | K::CooperativeMatrixGetCoordinateEXT
        | K::CooperativeMatrixReduceEXT
        | K::CooperativeMatrixLoadTensorNV
        | K::CooperativeMatrixStoreTensorNV
        | K::CooperativeMatrixPerElementOpEXT
        | K::CooperativeMatrixTransposeNV
    )
}

/// It works on cooperative vectors.
#[inline]
pub(crate) const fn is_on_cooperative_vector(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::CooperativeVectorMatrixMulNV
        | K::CooperativeVectorOuterProductAccumulateNV
        | K::CooperativeVectorReduceSumAccumulateNV
        | K::CooperativeVectorMatrixMulAddNV
        | K::CooperativeVectorLoadNV
        | K::CooperativeVectorStoreNV
    )
}

/// It works on a tensor, or on a tensor's layout or view.
#[inline]
pub(crate) const fn is_on_tensor(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::TensorReadARM
        | K::TensorWriteARM
        | K::TensorQuerySizeARM
        | K::CreateTensorLayoutNV
        | K::TensorLayoutSetDimensionNV
        | K::TensorLayoutSetStrideNV
        | K::TensorLayoutSliceNV
        | K::TensorLayoutSetClampValueNV
        | K::CreateTensorViewNV
        | K::TensorViewSetDimensionNV
        | K::TensorViewSetStrideNV
        | K::TensorViewSetClipNV
        | K::TensorLayoutSetBlockSizeNV
    )
}

/// It makes or changes a view of a tensor.
#[inline]
pub(crate) const fn is_on_tensor_view(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::CreateTensorViewNV
        | K::TensorViewSetDimensionNV
        | K::TensorViewSetStrideNV
        | K::TensorViewSetClipNV
    )
}

/// One of Qualcomm's.
#[inline]
pub(crate) const fn is_qcom(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::ImageSampleWeightedQCOM
        | K::ImageBoxFilterQCOM
        | K::ImageBlockMatchSSDQCOM
        | K::ImageBlockMatchSADQCOM
        | K::BitCastArrayQCOM
        | K::ImageBlockMatchWindowSSDQCOM
        | K::ImageBlockMatchWindowSADQCOM
        | K::ImageBlockMatchGatherSSDQCOM
        | K::ImageBlockMatchGatherSADQCOM
        | K::CompositeConstructCoopMatQCOM
        | K::CompositeExtractCoopMatQCOM
        | K::ExtractSubArrayQCOM
        | K::ImageGatherQCOM
    )
}

/// It traces rays, or works on a ray query or a hit object.
#[inline]
pub(crate) const fn is_on_rays(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::TraceRayKHR
        | K::ExecuteCallableKHR
        | K::RayQueryInitializeKHR
        | K::RayQueryTerminateKHR
        | K::RayQueryGenerateIntersectionKHR
        | K::RayQueryConfirmIntersectionKHR
        | K::RayQueryProceedKHR
        | K::RayQueryGetIntersectionTypeKHR
        | K::HitObjectRecordHitMotionNV
        | K::HitObjectRecordHitWithIndexMotionNV
        | K::HitObjectRecordMissMotionNV
        | K::HitObjectGetWorldToObjectNV
        | K::HitObjectGetObjectToWorldNV
        | K::HitObjectGetObjectRayDirectionNV
        | K::HitObjectGetObjectRayOriginNV
        | K::HitObjectTraceRayMotionNV
        | K::HitObjectGetShaderRecordBufferHandleNV
        | K::HitObjectGetShaderBindingTableRecordIndexNV
        | K::HitObjectRecordEmptyNV
        | K::HitObjectTraceRayNV
        | K::HitObjectRecordHitNV
        | K::HitObjectRecordHitWithIndexNV
        | K::HitObjectRecordMissNV
        | K::HitObjectExecuteShaderNV
        | K::HitObjectGetCurrentTimeNV
        | K::HitObjectGetAttributesNV
        | K::HitObjectGetHitKindNV
        | K::HitObjectGetPrimitiveIndexNV
        | K::HitObjectGetGeometryIndexNV
        | K::HitObjectGetInstanceIdNV
        | K::HitObjectGetInstanceCustomIndexNV
        | K::HitObjectGetWorldRayDirectionNV
        | K::HitObjectGetWorldRayOriginNV
        | K::HitObjectGetRayTMaxNV
        | K::HitObjectGetRayTMinNV
        | K::HitObjectIsEmptyNV
        | K::HitObjectIsHitNV
        | K::HitObjectIsMissNV
        | K::ReorderThreadWithHitObjectNV
        | K::ReorderThreadWithHintNV
        | K::HitObjectRecordFromQueryEXT
        | K::HitObjectRecordMissEXT
        | K::HitObjectRecordMissMotionEXT
        | K::HitObjectGetIntersectionTriangleVertexPositionsEXT
        | K::HitObjectGetRayFlagsEXT
        | K::HitObjectSetShaderBindingTableRecordIndexEXT
        | K::HitObjectReorderExecuteShaderEXT
        | K::HitObjectTraceReorderExecuteEXT
        | K::HitObjectTraceMotionReorderExecuteEXT
        | K::ReorderThreadWithHintEXT
        | K::ReorderThreadWithHitObjectEXT
        | K::HitObjectTraceRayEXT
        | K::HitObjectTraceRayMotionEXT
        | K::HitObjectRecordEmptyEXT
        | K::HitObjectExecuteShaderEXT
        | K::HitObjectGetCurrentTimeEXT
        | K::HitObjectGetAttributesEXT
        | K::HitObjectGetHitKindEXT
        | K::HitObjectGetPrimitiveIndexEXT
        | K::HitObjectGetGeometryIndexEXT
        | K::HitObjectGetInstanceIdEXT
        | K::HitObjectGetInstanceCustomIndexEXT
        | K::HitObjectGetObjectRayOriginEXT
        | K::HitObjectGetObjectRayDirectionEXT
        | K::HitObjectGetWorldRayDirectionEXT
        | K::HitObjectGetWorldRayOriginEXT
        | K::HitObjectGetObjectToWorldEXT
        | K::HitObjectGetWorldToObjectEXT
        | K::HitObjectGetRayTMaxEXT
        | K::ReportIntersectionKHR
        | K::RayQueryGetIntersectionTriangleVertexPositionsKHR
        | K::RayQueryGetIntersectionClusterIdNV
        | K::HitObjectGetClusterIdNV
        | K::HitObjectGetRayTMinEXT
        | K::HitObjectGetShaderBindingTableRecordIndexEXT
        | K::HitObjectGetShaderRecordBufferHandleEXT
        | K::HitObjectIsEmptyEXT
        | K::HitObjectIsHitEXT
        | K::HitObjectIsMissEXT
        | K::RayQueryGetIntersectionSpherePositionNV
        | K::RayQueryGetIntersectionSphereRadiusNV
        | K::RayQueryGetIntersectionLSSPositionsNV
        | K::RayQueryGetIntersectionLSSRadiiNV
        | K::RayQueryGetIntersectionLSSHitValueNV
        | K::HitObjectGetSpherePositionNV
        | K::HitObjectGetSphereRadiusNV
        | K::HitObjectGetLSSPositionsNV
        | K::HitObjectGetLSSRadiiNV
        | K::HitObjectIsSphereHitNV
        | K::HitObjectIsLSSHitNV
        | K::RayQueryIsSphereHitNV
        | K::RayQueryIsLSSHitNV
        | K::RayQueryGetRayTMinKHR
        | K::RayQueryGetRayFlagsKHR
        | K::RayQueryGetIntersectionTKHR
        | K::RayQueryGetIntersectionInstanceCustomIndexKHR
        | K::RayQueryGetIntersectionInstanceIdKHR
        | K::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        | K::RayQueryGetIntersectionGeometryIndexKHR
        | K::RayQueryGetIntersectionPrimitiveIndexKHR
        | K::RayQueryGetIntersectionBarycentricsKHR
        | K::RayQueryGetIntersectionFrontFaceKHR
        | K::RayQueryGetIntersectionCandidateAABBOpaqueKHR
        | K::RayQueryGetIntersectionObjectRayDirectionKHR
        | K::RayQueryGetIntersectionObjectRayOriginKHR
        | K::RayQueryGetWorldRayDirectionKHR
        | K::RayQueryGetWorldRayOriginKHR
        | K::RayQueryGetIntersectionObjectToWorldKHR
        | K::RayQueryGetIntersectionWorldToObjectKHR
    )
}

/// It works on a ray query.
#[inline]
pub(crate) const fn is_on_ray_query(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::RayQueryInitializeKHR
        | K::RayQueryTerminateKHR
        | K::RayQueryGenerateIntersectionKHR
        | K::RayQueryConfirmIntersectionKHR
        | K::RayQueryProceedKHR
        | K::RayQueryGetIntersectionTypeKHR
        | K::RayQueryGetIntersectionTriangleVertexPositionsKHR
        | K::RayQueryGetIntersectionClusterIdNV
        | K::RayQueryGetIntersectionSpherePositionNV
        | K::RayQueryGetIntersectionSphereRadiusNV
        | K::RayQueryGetIntersectionLSSPositionsNV
        | K::RayQueryGetIntersectionLSSRadiiNV
        | K::RayQueryGetIntersectionLSSHitValueNV
        | K::RayQueryIsSphereHitNV
        | K::RayQueryIsLSSHitNV
        | K::RayQueryGetRayTMinKHR
        | K::RayQueryGetRayFlagsKHR
        | K::RayQueryGetIntersectionTKHR
        | K::RayQueryGetIntersectionInstanceCustomIndexKHR
        | K::RayQueryGetIntersectionInstanceIdKHR
        | K::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        | K::RayQueryGetIntersectionGeometryIndexKHR
        | K::RayQueryGetIntersectionPrimitiveIndexKHR
        | K::RayQueryGetIntersectionBarycentricsKHR
        | K::RayQueryGetIntersectionFrontFaceKHR
        | K::RayQueryGetIntersectionCandidateAABBOpaqueKHR
        | K::RayQueryGetIntersectionObjectRayDirectionKHR
        | K::RayQueryGetIntersectionObjectRayOriginKHR
        | K::RayQueryGetWorldRayDirectionKHR
        | K::RayQueryGetWorldRayOriginKHR
        | K::RayQueryGetIntersectionObjectToWorldKHR
        | K::RayQueryGetIntersectionWorldToObjectKHR
    )
}

/// It may reorder invocations.
#[inline]
pub(crate) const fn reorders(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::ReorderThreadWithHitObjectNV
        | K::ReorderThreadWithHintNV
        | K::HitObjectReorderExecuteShaderEXT
        | K::HitObjectTraceReorderExecuteEXT
        | K::HitObjectTraceMotionReorderExecuteEXT
        | K::ReorderThreadWithHintEXT
        | K::ReorderThreadWithHitObjectEXT
    )
}

/// It works on NVIDIA's kind of hit object, where the module has that kind.
#[inline]
pub(crate) const fn is_on_nv_hit_object(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::HitObjectRecordHitMotionNV
        | K::HitObjectRecordHitWithIndexMotionNV
        | K::HitObjectRecordMissMotionNV
        | K::HitObjectGetWorldToObjectNV
        | K::HitObjectGetObjectToWorldNV
        | K::HitObjectGetObjectRayDirectionNV
        | K::HitObjectGetObjectRayOriginNV
        | K::HitObjectTraceRayMotionNV
        | K::HitObjectGetShaderRecordBufferHandleNV
        | K::HitObjectGetShaderBindingTableRecordIndexNV
        | K::HitObjectRecordEmptyNV
        | K::HitObjectTraceRayNV
        | K::HitObjectRecordHitNV
        | K::HitObjectRecordHitWithIndexNV
        | K::HitObjectRecordMissNV
        | K::HitObjectExecuteShaderNV
        | K::HitObjectGetCurrentTimeNV
        | K::HitObjectGetAttributesNV
        | K::HitObjectGetHitKindNV
        | K::HitObjectGetPrimitiveIndexNV
        | K::HitObjectGetGeometryIndexNV
        | K::HitObjectGetInstanceIdNV
        | K::HitObjectGetInstanceCustomIndexNV
        | K::HitObjectGetWorldRayDirectionNV
        | K::HitObjectGetWorldRayOriginNV
        | K::HitObjectGetRayTMaxNV
        | K::HitObjectGetRayTMinNV
        | K::HitObjectIsEmptyNV
        | K::HitObjectIsHitNV
        | K::HitObjectIsMissNV
        | K::ReorderThreadWithHitObjectNV
        | K::TypeHitObjectNV
        | K::HitObjectGetClusterIdNV
        | K::HitObjectGetSpherePositionNV
        | K::HitObjectGetSphereRadiusNV
        | K::HitObjectGetLSSPositionsNV
        | K::HitObjectGetLSSRadiiNV
        | K::HitObjectIsSphereHitNV
        | K::HitObjectIsLSSHitNV
    )
}

/// Its result is a boolean.
#[inline]
pub(crate) const fn gives_boolean(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::RayQueryProceedKHR
        | K::HitObjectIsEmptyNV
        | K::HitObjectIsHitNV
        | K::HitObjectIsMissNV
        | K::ReportIntersectionKHR
        | K::HitObjectIsEmptyEXT
        | K::HitObjectIsHitEXT
        | K::HitObjectIsMissEXT
        | K::HitObjectIsSphereHitNV
        | K::HitObjectIsLSSHitNV
        | K::RayQueryIsSphereHitNV
        | K::RayQueryIsLSSHitNV
        | K::RayQueryGetIntersectionFrontFaceKHR
        | K::RayQueryGetIntersectionCandidateAABBOpaqueKHR
    )
}

/// Its result is a distance, a time or another float.
#[inline]
pub(crate) const fn gives_float(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::HitObjectGetCurrentTimeNV
        | K::HitObjectGetRayTMaxNV
        | K::HitObjectGetRayTMinNV
        | K::HitObjectGetCurrentTimeEXT
        | K::HitObjectGetRayTMaxEXT
        | K::HitObjectGetRayTMinEXT
        | K::RayQueryGetIntersectionSphereRadiusNV
        | K::RayQueryGetIntersectionLSSHitValueNV
        | K::HitObjectGetSphereRadiusNV
        | K::RayQueryGetRayTMinKHR
        | K::RayQueryGetIntersectionTKHR
    )
}

/// Its result is a point or a direction.
#[inline]
pub(crate) const fn gives_point(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::HitObjectGetObjectRayDirectionNV
        | K::HitObjectGetObjectRayOriginNV
        | K::HitObjectGetWorldRayDirectionNV
        | K::HitObjectGetWorldRayOriginNV
        | K::HitObjectGetObjectRayOriginEXT
        | K::HitObjectGetObjectRayDirectionEXT
        | K::HitObjectGetWorldRayDirectionEXT
        | K::HitObjectGetWorldRayOriginEXT
        | K::RayQueryGetIntersectionSpherePositionNV
        | K::HitObjectGetSpherePositionNV
        | K::RayQueryGetIntersectionObjectRayDirectionKHR
        | K::RayQueryGetIntersectionObjectRayOriginKHR
        | K::RayQueryGetWorldRayDirectionKHR
        | K::RayQueryGetWorldRayOriginKHR
    )
}

/// Its result is a matrix of four columns of three.
#[inline]
pub(crate) const fn gives_transform(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::HitObjectGetWorldToObjectNV
        | K::HitObjectGetObjectToWorldNV
        | K::HitObjectGetObjectToWorldEXT
        | K::HitObjectGetWorldToObjectEXT
        | K::RayQueryGetIntersectionObjectToWorldKHR
        | K::RayQueryGetIntersectionWorldToObjectKHR
    )
}

/// Its result is the three corners of a triangle.
#[inline]
pub(crate) const fn gives_triangle(value: shadewright_spirv::Op) -> bool {
    use shadewright_spirv::Op as K;
    matches!(
        value,
        | K::HitObjectGetIntersectionTriangleVertexPositionsEXT
        | K::RayQueryGetIntersectionTriangleVertexPositionsKHR
    )
}

/// It takes floats of 16 or 32 bits, and no doubles.
#[inline]
pub(crate) const fn lacks_doubles(value: shadewright_spirv::GlslStd450) -> bool {
    use shadewright_spirv::GlslStd450 as K;
    matches!(
        value,
        | K::Radians
        | K::Degrees
        | K::Sin
        | K::Cos
        | K::Tan
        | K::Asin
        | K::Acos
        | K::Atan
        | K::Sinh
        | K::Cosh
        | K::Tanh
        | K::Asinh
        | K::Acosh
        | K::Atanh
        | K::Atan2
        | K::Pow
        | K::Exp
        | K::Log
        | K::Exp2
        | K::Log2
    )
}

/// It loads or stores a vector, or a half.
#[inline]
pub(crate) const fn moves_data(value: shadewright_spirv::OpenClStd) -> bool {
    use shadewright_spirv::OpenClStd as K;
    matches!(
        value,
        | K::vloadn
        | K::vstoren
        | K::vload_half
        | K::vload_halfn
        | K::vstore_half
        | K::vstore_half_r
        | K::vstore_halfn
        | K::vstore_halfn_r
        | K::vloada_halfn
        | K::vstorea_halfn
        | K::vstorea_halfn_r
    )
}

/// It loads a vector, or a half.
#[inline]
pub(crate) const fn loads_data(value: shadewright_spirv::OpenClStd) -> bool {
    use shadewright_spirv::OpenClStd as K;
    matches!(
        value,
        | K::vloadn
        | K::vload_half
        | K::vload_halfn
        | K::vloada_halfn
    )
}

/// It converts to or from halves in memory.
#[inline]
pub(crate) const fn moves_halves(value: shadewright_spirv::OpenClStd) -> bool {
    use shadewright_spirv::OpenClStd as K;
    matches!(
        value,
        | K::vload_half
        | K::vload_halfn
        | K::vstore_half
        | K::vstore_half_r
        | K::vstore_halfn
        | K::vstore_halfn_r
        | K::vloada_halfn
        | K::vstorea_halfn
        | K::vstorea_halfn_r
    )
}

/// One of the integer instructions.
#[inline]
pub(crate) const fn is_on_integers(value: shadewright_spirv::OpenClStd) -> bool {
    use shadewright_spirv::OpenClStd as K;
    matches!(
        value,
        | K::s_abs
        | K::s_abs_diff
        | K::s_add_sat
        | K::u_add_sat
        | K::s_hadd
        | K::u_hadd
        | K::s_rhadd
        | K::u_rhadd
        | K::s_clamp
        | K::u_clamp
        | K::clz
        | K::ctz
        | K::s_mad_hi
        | K::u_mad_sat
        | K::s_mad_sat
        | K::s_max
        | K::u_max
        | K::s_min
        | K::u_min
        | K::s_mul_hi
        | K::rotate
        | K::s_sub_sat
        | K::u_sub_sat
        | K::u_upsample
        | K::s_upsample
        | K::popcount
        | K::s_mad24
        | K::u_mad24
        | K::s_mul24
        | K::u_mul24
        | K::u_abs
        | K::u_abs_diff
        | K::u_mul_hi
        | K::u_mad_hi
    )
}

/// One of the geometric instructions, whose vectors have four components at most.
#[inline]
pub(crate) const fn is_geometric(value: shadewright_spirv::OpenClStd) -> bool {
    use shadewright_spirv::OpenClStd as K;
    matches!(
        value,
        | K::cross
        | K::distance
        | K::length
        | K::normalize
        | K::fast_distance
        | K::fast_length
        | K::fast_normalize
    )
}

/// Its result describes a type.
#[inline]
pub(crate) const fn is_debug_type(value: shadewright_spirv::ShaderDebugInfo) -> bool {
    use shadewright_spirv::ShaderDebugInfo as K;
    matches!(
        value,
        | K::DebugTypeBasic
        | K::DebugTypePointer
        | K::DebugTypeQualifier
        | K::DebugTypeArray
        | K::DebugTypeVector
        | K::DebugTypedef
        | K::DebugTypeFunction
        | K::DebugTypeEnum
        | K::DebugTypeComposite
        | K::DebugTypeMember
        | K::DebugTypeInheritance
        | K::DebugTypePtrToMember
        | K::DebugTypeTemplate
        | K::DebugTypeTemplateParameter
        | K::DebugTypeTemplateTemplateParameter
        | K::DebugTypeMatrix
        | K::DebugTypeVectorIdEXT
        | K::DebugTypeCooperativeMatrixKHR
    )
}

/// Vulkan has it from 1.0.
#[inline]
pub(crate) const fn is_in_vulkan_1_0(value: shadewright_spirv::Capability) -> bool {
    use shadewright_spirv::Capability as K;
    matches!(
        value,
        | K::Matrix
        | K::Shader
        | K::Geometry
        | K::Tessellation
        | K::Float16
        | K::Float64
        | K::Int64
        | K::Int64Atomics
        | K::Int16
        | K::TessellationPointSize
        | K::GeometryPointSize
        | K::ImageGatherExtended
        | K::StorageImageMultisample
        | K::UniformBufferArrayDynamicIndexing
        | K::SampledImageArrayDynamicIndexing
        | K::StorageBufferArrayDynamicIndexing
        | K::StorageImageArrayDynamicIndexing
        | K::ClipDistance
        | K::CullDistance
        | K::ImageCubeArray
        | K::SampleRateShading
        | K::Int8
        | K::InputAttachment
        | K::SparseResidency
        | K::MinLod
        | K::Sampled1D
        | K::Image1D
        | K::SampledCubeArray
        | K::SampledBuffer
        | K::ImageBuffer
        | K::ImageMSArray
        | K::StorageImageExtendedFormats
        | K::ImageQuery
        | K::DerivativeControl
        | K::InterpolationFunction
        | K::TransformFeedback
        | K::GeometryStreams
        | K::StorageImageReadWithoutFormat
        | K::StorageImageWriteWithoutFormat
        | K::MultiViewport
    )
}

/// Vulkan has it from 1.1.
#[inline]
pub(crate) const fn is_in_vulkan_1_1(value: shadewright_spirv::Capability) -> bool {
    use shadewright_spirv::Capability as K;
    matches!(
        value,
        | K::GroupNonUniform
        | K::GroupNonUniformVote
        | K::GroupNonUniformArithmetic
        | K::GroupNonUniformBallot
        | K::GroupNonUniformShuffle
        | K::GroupNonUniformShuffleRelative
        | K::GroupNonUniformClustered
        | K::GroupNonUniformQuad
        | K::DrawParameters
        | K::StorageBuffer16BitAccess
        | K::UniformAndStorageBuffer16BitAccess
        | K::StoragePushConstant16
        | K::StorageInputOutput16
        | K::DeviceGroup
        | K::MultiView
        | K::VariablePointersStorageBuffer
        | K::VariablePointers
    )
}

/// Vulkan has it from 1.2.
#[inline]
pub(crate) const fn is_in_vulkan_1_2(value: shadewright_spirv::Capability) -> bool {
    use shadewright_spirv::Capability as K;
    matches!(
        value,
        | K::ShaderLayer
        | K::ShaderViewportIndex
        | K::StorageBuffer8BitAccess
        | K::UniformAndStorageBuffer8BitAccess
        | K::StoragePushConstant8
        | K::DenormPreserve
        | K::DenormFlushToZero
        | K::SignedZeroInfNanPreserve
        | K::RoundingModeRTE
        | K::RoundingModeRTZ
        | K::ShaderNonUniform
        | K::RuntimeDescriptorArray
        | K::InputAttachmentArrayDynamicIndexing
        | K::UniformTexelBufferArrayDynamicIndexing
        | K::StorageTexelBufferArrayDynamicIndexing
        | K::UniformBufferArrayNonUniformIndexing
        | K::SampledImageArrayNonUniformIndexing
        | K::StorageBufferArrayNonUniformIndexing
        | K::StorageImageArrayNonUniformIndexing
        | K::InputAttachmentArrayNonUniformIndexing
        | K::UniformTexelBufferArrayNonUniformIndexing
        | K::StorageTexelBufferArrayNonUniformIndexing
        | K::VulkanMemoryModel
        | K::VulkanMemoryModelDeviceScope
        | K::PhysicalStorageBufferAddresses
    )
}

/// Vulkan has it from 1.3.
#[inline]
pub(crate) const fn is_in_vulkan_1_3(value: shadewright_spirv::Capability) -> bool {
    use shadewright_spirv::Capability as K;
    matches!(
        value,
        | K::DemoteToHelperInvocation
        | K::DotProductInputAll
        | K::DotProductInput4x8Bit
        | K::DotProductInput4x8BitPacked
        | K::DotProduct
    )
}
