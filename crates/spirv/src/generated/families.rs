// Generated from `families.txt` by `cargo xtask grammar`; do not edit.

/// Vulkan's "invocation repack instructions".
#[inline]
pub(crate) const fn repacks(value: crate::Op) -> bool {
    use crate::Op as K;
    matches!(
        value,
        | K::TraceRayKHR
        | K::ExecuteCallableKHR
        | K::ReorderThreadWithHitObjectNV
        | K::ReorderThreadWithHintNV
        | K::HitObjectReorderExecuteShaderEXT
        | K::HitObjectTraceReorderExecuteEXT
        | K::HitObjectTraceMotionReorderExecuteEXT
        | K::ReorderThreadWithHintEXT
        | K::ReorderThreadWithHitObjectEXT
        | K::ReportIntersectionKHR
        | K::TraceRayMotionNV
    )
}

/// Its result is a specialization constant.
#[inline]
pub(crate) const fn is_spec_constant(value: crate::Op) -> bool {
    use crate::Op as K;
    matches!(
        value,
        | K::SpecConstantTrue
        | K::SpecConstantFalse
        | K::SpecConstant
        | K::SpecConstantComposite
        | K::SpecConstantOp
        | K::SpecConstantCompositeReplicateEXT
        | K::SpecConstantStringAMDX
        | K::SpecConstantDataKHR
        | K::SpecConstantTargetINTEL
        | K::SpecConstantArchitectureINTEL
        | K::SpecConstantCapabilitiesINTEL
    )
}

/// `OpSpecConstantOp` can hold it, under some capability.
#[inline]
pub(crate) const fn is_spec_constant_operation(value: crate::Op) -> bool {
    use crate::Op as K;
    matches!(
        value,
        | K::AccessChain
        | K::InBoundsAccessChain
        | K::PtrAccessChain
        | K::InBoundsPtrAccessChain
        | K::VectorShuffle
        | K::CompositeExtract
        | K::CompositeInsert
        | K::ConvertFToU
        | K::ConvertFToS
        | K::ConvertSToF
        | K::ConvertUToF
        | K::UConvert
        | K::SConvert
        | K::FConvert
        | K::QuantizeToF16
        | K::ConvertPtrToU
        | K::ConvertUToPtr
        | K::PtrCastToGeneric
        | K::GenericCastToPtr
        | K::Bitcast
        | K::SNegate
        | K::FNegate
        | K::IAdd
        | K::FAdd
        | K::ISub
        | K::FSub
        | K::IMul
        | K::FMul
        | K::UDiv
        | K::SDiv
        | K::FDiv
        | K::UMod
        | K::SRem
        | K::SMod
        | K::FRem
        | K::FMod
        | K::LogicalEqual
        | K::LogicalNotEqual
        | K::LogicalOr
        | K::LogicalAnd
        | K::LogicalNot
        | K::Select
        | K::IEqual
        | K::INotEqual
        | K::UGreaterThan
        | K::SGreaterThan
        | K::UGreaterThanEqual
        | K::SGreaterThanEqual
        | K::ULessThan
        | K::SLessThan
        | K::ULessThanEqual
        | K::SLessThanEqual
        | K::ShiftRightLogical
        | K::ShiftRightArithmetic
        | K::ShiftLeftLogical
        | K::BitwiseOr
        | K::BitwiseXor
        | K::BitwiseAnd
        | K::Not
        | K::UntypedAccessChainKHR
        | K::UntypedInBoundsAccessChainKHR
        | K::UntypedPtrAccessChainKHR
        | K::UntypedInBoundsPtrAccessChainKHR
        | K::CooperativeMatrixLengthKHR
        | K::CooperativeMatrixLengthNV
    )
}
