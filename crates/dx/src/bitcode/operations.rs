//! The names of DXIL's operations, which a `dx.op` call chooses by its first argument.

use crate::field::Names;

/// As the DXIL specification numbers them, without its reserved and experimental ones.
const OPERATIONS: Names = Names(
    "TempRegLoad TempRegStore MinPrecXRegLoad MinPrecXRegStore LoadInput StoreOutput FAbs Saturate IsNaN IsInf
     IsFinite IsNormal Cos Sin Tan Acos Asin Atan Hcos Hsin Htan Exp Frc Log Sqrt Rsqrt Round_ne Round_ni Round_pi
     Round_z Bfrev Countbits FirstbitLo FirstbitHi FirstbitSHi FMax FMin IMax IMin UMax UMin IMul UMul UDiv UAddc
     USubb FMad Fma IMad UMad Msad Ibfe Ubfe Bfi Dot2 Dot3 Dot4 CreateHandle CBufferLoad CBufferLoadLegacy Sample
     SampleBias SampleLevel SampleGrad SampleCmp SampleCmpLevelZero TextureLoad TextureStore BufferLoad BufferStore
     BufferUpdateCounter CheckAccessFullyMapped GetDimensions TextureGather TextureGatherCmp
     Texture2DMSGetSamplePosition RenderTargetGetSamplePosition RenderTargetGetSampleCount AtomicBinOp
     AtomicCompareExchange Barrier CalculateLOD Discard DerivCoarseX DerivCoarseY DerivFineX DerivFineY EvalSnapped
     EvalSampleIndex EvalCentroid SampleIndex Coverage InnerCoverage ThreadId GroupId ThreadIdInGroup
     FlattenedThreadIdInGroup EmitStream CutStream EmitThenCutStream GSInstanceID MakeDouble SplitDouble
     LoadOutputControlPoint LoadPatchConstant DomainLocation StorePatchConstant OutputControlPointID PrimitiveID
     CycleCounterLegacy WaveIsFirstLane WaveGetLaneIndex WaveGetLaneCount WaveAnyTrue WaveAllTrue WaveActiveAllEqual
     WaveActiveBallot WaveReadLaneAt WaveReadLaneFirst WaveActiveOp WaveActiveBit WavePrefixOp QuadReadLaneAt QuadOp
     BitcastI16toF16 BitcastF16toI16 BitcastI32toF32 BitcastF32toI32 BitcastI64toF64 BitcastF64toI64 LegacyF32ToF16
     LegacyF16ToF32 LegacyDoubleToFloat LegacyDoubleToSInt32 LegacyDoubleToUInt32 WaveAllBitCount WavePrefixBitCount
     AttributeAtVertex ViewID RawBufferLoad RawBufferStore InstanceID InstanceIndex HitKind RayFlags DispatchRaysIndex
     DispatchRaysDimensions WorldRayOrigin WorldRayDirection ObjectRayOrigin ObjectRayDirection ObjectToWorld
     WorldToObject RayTMin RayTCurrent IgnoreHit AcceptHitAndEndSearch TraceRay ReportHit CallShader
     CreateHandleForLib PrimitiveIndex Dot2AddHalf Dot4AddI8Packed Dot4AddU8Packed WaveMatch WaveMultiPrefixOp
     WaveMultiPrefixBitCount SetMeshOutputCounts EmitIndices GetMeshPayload StoreVertexOutput StorePrimitiveOutput
     DispatchMesh WriteSamplerFeedback WriteSamplerFeedbackBias WriteSamplerFeedbackLevel WriteSamplerFeedbackGrad
     AllocateRayQuery RayQuery_TraceRayInline RayQuery_Proceed RayQuery_Abort RayQuery_CommitNonOpaqueTriangleHit
     RayQuery_CommitProceduralPrimitiveHit RayQuery_CommittedStatus RayQuery_CandidateType
     RayQuery_CandidateObjectToWorld3x4 RayQuery_CandidateWorldToObject3x4 RayQuery_CommittedObjectToWorld3x4
     RayQuery_CommittedWorldToObject3x4 RayQuery_CandidateProceduralPrimitiveNonOpaque
     RayQuery_CandidateTriangleFrontFace RayQuery_CommittedTriangleFrontFace RayQuery_CandidateTriangleBarycentrics
     RayQuery_CommittedTriangleBarycentrics RayQuery_RayFlags RayQuery_WorldRayOrigin RayQuery_WorldRayDirection
     RayQuery_RayTMin RayQuery_CandidateTriangleRayT RayQuery_CommittedRayT RayQuery_CandidateInstanceIndex
     RayQuery_CandidateInstanceID RayQuery_CandidateGeometryIndex RayQuery_CandidatePrimitiveIndex
     RayQuery_CandidateObjectRayOrigin RayQuery_CandidateObjectRayDirection RayQuery_CommittedInstanceIndex
     RayQuery_CommittedInstanceID RayQuery_CommittedGeometryIndex RayQuery_CommittedPrimitiveIndex
     RayQuery_CommittedObjectRayOrigin RayQuery_CommittedObjectRayDirection GeometryIndex
     RayQuery_CandidateInstanceContributionToHitGroupIndex RayQuery_CommittedInstanceContributionToHitGroupIndex
     AnnotateHandle CreateHandleFromBinding CreateHandleFromHeap Unpack4x8 Pack4x8 IsHelperLane QuadVote
     TextureGatherRaw SampleCmpLevel TextureStoreSample AllocateNodeOutputRecords=238 GetNodeRecordPtr
     IncrementOutputCount OutputComplete GetInputRecordCount FinishedCrossGroupSharing BarrierByMemoryType
     BarrierByMemoryHandle BarrierByNodeRecordHandle CreateNodeOutputHandle IndexNodeHandle AnnotateNodeHandle
     CreateNodeInputRecordHandle AnnotateNodeRecordHandle NodeOutputIsValid GetRemainingRecursionLevels SampleCmpGrad
     SampleCmpBias StartVertexLocation StartInstanceLocation AllocateRayQuery2 HitObject_TraceRay=262
     HitObject_FromRayQuery HitObject_FromRayQueryWithAttrs HitObject_MakeMiss HitObject_MakeNop HitObject_Invoke
     MaybeReorderThread HitObject_IsMiss HitObject_IsHit HitObject_IsNop HitObject_RayFlags HitObject_RayTMin
     HitObject_RayTCurrent HitObject_WorldRayOrigin HitObject_WorldRayDirection HitObject_ObjectRayOrigin
     HitObject_ObjectRayDirection HitObject_ObjectToWorld3x4 HitObject_WorldToObject3x4 HitObject_GeometryIndex
     HitObject_InstanceIndex HitObject_InstanceID HitObject_PrimitiveIndex HitObject_HitKind
     HitObject_ShaderTableIndex HitObject_SetShaderTableIndex HitObject_LoadLocalRootTableConstant
     HitObject_Attributes RawBufferVectorLoad=303 RawBufferVectorStore VectorReduceAnd=309 VectorReduceOr FDot",
);

pub(super) fn name(number: u64) -> Option<&'static str> {
    static BY_NUMBER: std::sync::LazyLock<Vec<(&str, u32)>> = std::sync::LazyLock::new(|| OPERATIONS.iter().collect());
    let (name, _) = BY_NUMBER[BY_NUMBER.binary_search_by_key(&number, |&(_, known)| known.into()).ok()?];
    Some(name)
}
