//! What an instruction does besides computing its result. What is not listed may do anything.

use shadewright_spirv::{Class, ExtInstSet, GlslStd450, Id, ImageOperands, MemoryAccess, Op, ShaderDebugInfo};

use crate::Module;

/// From the least constrained to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// The result depends on the operands alone.
    Pure,
    /// The result also depends on memory or on other state that instructions can change.
    Read,
    /// The result also depends on which invocations get here together.
    Convergent,
    /// Says where a source variable's value is. It is no reason to keep that value.
    Debug,
    /// Must stay, and in its order.
    Impure,
}

impl Module {
    /// The effect of an instruction in a block's body. A load's also depends on what it points to.
    #[inline]
    pub fn effect(&self, id: Id) -> Effect {
        match self[id].op {
            Op::Load if MemoryAccess(self.operand(id, 1)).intersects(ORDERED_ACCESS) => Effect::Impure,
            Op::Load => Effect::Read,
            Op::Store => Effect::Impure,
            Op::AccessChain => Effect::Pure,
            Op::ExtInst => self.extended_effect(id),
            Op::ImageRead | Op::ImageSparseRead if ImageOperands(self.operand(id, 2)).intersects(ORDERED_TEXEL) => {
                Effect::Impure
            }
            op => effect(op),
        }
    }

    fn extended_effect(&self, id: Id) -> Effect {
        match self.extended(id) {
            Some((ExtInstSet::GlslStd450, number)) => match GlslStd450(number) {
                GlslStd450::Modf | GlslStd450::Frexp => Effect::Impure,
                _ => Effect::Pure,
            },
            Some((ExtInstSet::AmdTrinaryMinMax | ExtInstSet::AmdExplicitVertexParameter, _)) => Effect::Pure,
            Some((ExtInstSet::AmdShaderBallot, _)) => Effect::Convergent,
            _ => match self.debug_instruction(id) {
                Some(
                    ShaderDebugInfo::DebugDeclare
                    | ShaderDebugInfo::DebugValue
                    | ShaderDebugInfo::DebugFunctionDefinition,
                ) => Effect::Debug,
                _ => Effect::Impure,
            },
        }
    }
}

const ORDERED_ACCESS: MemoryAccess =
    MemoryAccess(MemoryAccess::Volatile.0 | MemoryAccess::MakePointerVisible.0 | MemoryAccess::NonPrivatePointer.0);
const ORDERED_TEXEL: ImageOperands = ImageOperands(
    ImageOperands::VolatileTexel.0 | ImageOperands::MakeTexelVisible.0 | ImageOperands::NonPrivateTexel.0,
);

fn effect(op: Op) -> Effect {
    match op {
        Op::CooperativeMatrixMulAddKHR
        | Op::CooperativeMatrixMulAddNV
        | Op::CooperativeMatrixConvertUseEXT
        | Op::CooperativeMatrixTransposeNV
        | Op::CompositeConstructCoopMatQCOM
        | Op::CompositeExtractCoopMatQCOM
        | Op::ImageSampleImplicitLod
        | Op::ImageSampleDrefImplicitLod
        | Op::ImageSampleProjImplicitLod
        | Op::ImageSampleProjDrefImplicitLod
        | Op::ImageSparseSampleImplicitLod
        | Op::ImageSparseSampleDrefImplicitLod
        | Op::ImageSampleFootprintNV
        | Op::ImageQueryLod
        | Op::ImageGather
        | Op::ImageSparseGather
        | Op::ImageGatherQCOM => Effect::Convergent,
        Op::ImageRead
        | Op::ImageSparseRead
        | Op::ColorAttachmentReadEXT
        | Op::DepthAttachmentReadEXT
        | Op::StencilAttachmentReadEXT
        | Op::IsHelperInvocationEXT => Effect::Read,
        Op::ImageTexelPointer
        | Op::ArrayLength
        | Op::UntypedArrayLengthKHR
        | Op::PtrEqual
        | Op::PtrNotEqual
        | Op::PtrDiff
        | Op::SizeOf
        | Op::ExpectKHR
        | Op::CooperativeMatrixLengthKHR
        | Op::CooperativeMatrixLengthNV
        | Op::ConvertUToAccelerationStructureKHR
        | Op::FragmentMaskFetchAMD
        | Op::FragmentFetchAMD
        | Op::FDot2MixAcc32VALVE
        | Op::FDot2MixAcc16VALVE
        | Op::FDot4MixAcc32VALVE
        | Op::CreateTensorLayoutNV
        | Op::TensorLayoutSetDimensionNV
        | Op::TensorLayoutSetStrideNV
        | Op::TensorLayoutSliceNV
        | Op::TensorLayoutSetClampValueNV
        | Op::TensorLayoutSetBlockSizeNV
        | Op::CreateTensorViewNV
        | Op::TensorViewSetDimensionNV
        | Op::TensorViewSetStrideNV
        | Op::TensorViewSetClipNV => Effect::Pure,
        Op::ImageWrite | Op::GroupAsyncCopy | Op::GroupWaitEvents | Op::UntypedGroupAsyncCopyKHR => Effect::Impure,
        _ if op.first_chain_index().is_some() => Effect::Pure,
        _ => match op.class() {
            Class::Arithmetic | Class::Bit | Class::RelationalLogical | Class::Conversion | Class::Composite => {
                Effect::Pure
            }
            Class::Image if op <= Op::ImageSparseRead => Effect::Pure,
            Class::Derivative | Class::NonUniform => Effect::Convergent,
            // Later ones in this class read and write memory in blocks.
            Class::Group if op <= Op::GroupSMaxNonUniformAMD => Effect::Convergent,
            _ if op.has_result() && op.name().starts_with("OpRayQueryGet") => Effect::Read,
            _ => Effect::Impure,
        },
    }
}
