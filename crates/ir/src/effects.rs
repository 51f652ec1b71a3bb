//! What an instruction does besides computing its result. What is not listed may do anything.

use shadewright_spirv::{Class, ExtInstSet, GlslStd450, ImageOperands, MemoryAccess, Op, ShaderDebugInfo};

use crate::{Extended, Id, Module, Type};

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
    #[inline(always)]
    pub fn effect(&self, id: Id) -> Effect {
        match self[id].op {
            Op::Load if self.memory_access(id).intersects(ORDERED_ACCESS) => Effect::Impure,
            Op::Load => Effect::Read,
            Op::Store => Effect::Impure,
            Op::AccessChain => Effect::Pure,
            _ if self.only_computes(id) => Effect::Pure,
            _ => self.rarer_effect(id),
        }
    }

    #[inline(never)]
    fn rarer_effect(&self, id: Id) -> Effect {
        match self[id].op {
            Op::ExtInst => self.extended_effect(id),
            Op::ImageRead | Op::ImageSparseRead
                if self.image_access(id).is_some_and(|access| access.mask.intersects(ORDERED_TEXEL)) =>
            {
                Effect::Impure
            }
            op => effect(op).unwrap_or_else(|| self.effect_by_operands(id)),
        }
    }

    /// Whether `id` is among the common instructions that only work on values. It is a quick way for
    /// a search for pointers, functions or effects to pass over much of the code; `false` says nothing.
    #[inline]
    pub fn only_computes(&self, id: Id) -> bool {
        let op = self[id].op;
        (Op::ConvertFToU.0..=Op::FConvert.0).contains(&op.0)
            || (Op::SNegate.0..=Op::LogicalNot.0).contains(&op.0)
            || (Op::IEqual.0..=Op::BitCount.0).contains(&op.0)
            || matches!(op, Op::CompositeExtract | Op::VectorShuffle)
    }

    /// For the families that grow with each extension, what an instruction is given tells what it can do.
    fn effect_by_operands(&self, id: Id) -> Effect {
        let op = self[id].op;
        let touches_memory = |used: Id| {
            matches!(
                self.type_of(self.resolve(used)),
                Type::Pointer { .. } | Type::Image(_) | Type::Other(Op::TypeEvent)
            )
        };
        let takes_ray_query = || self[self.pointee(self.argument(id, 0))].op == Op::TypeRayQueryKHR;
        match op.class() {
            _ if !op.has_result() || op == Op::FunctionCall || op == Op::RayQueryProceedKHR => Effect::Impure,
            Class::Group if !self.uses(id).any(touches_memory) => Effect::Convergent,
            Class::Reserved if self[id].is_id(0) && takes_ray_query() => Effect::Read,
            _ => Effect::Impure,
        }
    }

    fn extended_effect(&self, id: Id) -> Effect {
        match self.extended(id) {
            Some(Extended { set: ExtInstSet::GlslStd450, number, .. }) => match GlslStd450(number) {
                GlslStd450::Modf | GlslStd450::Frexp => Effect::Impure,
                _ => Effect::Pure,
            },
            Some(Extended { set: ExtInstSet::AmdTrinaryMinMax | ExtInstSet::AmdExplicitVertexParameter, .. }) => {
                Effect::Pure
            }
            Some(Extended { set: ExtInstSet::AmdShaderBallot, .. }) => Effect::Convergent,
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

/// The effect that the opcode alone decides.
fn effect(op: Op) -> Option<Effect> {
    Some(match op {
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
        Op::SampledImage
        | Op::Image
        | Op::ImageSampleExplicitLod
        | Op::ImageSampleDrefExplicitLod
        | Op::ImageSampleProjExplicitLod
        | Op::ImageSampleProjDrefExplicitLod
        | Op::ImageSparseSampleExplicitLod
        | Op::ImageSparseSampleDrefExplicitLod
        | Op::ImageFetch
        | Op::ImageSparseFetch
        | Op::ImageDrefGather
        | Op::ImageSparseDrefGather
        | Op::ImageSparseTexelsResident
        | Op::ImageQueryFormat
        | Op::ImageQueryOrder
        | Op::ImageQuerySizeLod
        | Op::ImageQuerySize
        | Op::ImageQueryLevels
        | Op::ImageQuerySamples
        | Op::ImageTexelPointer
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
        _ if op.first_chain_index().is_some() => Effect::Pure,
        _ => match op.class() {
            Class::Arithmetic | Class::Bit | Class::RelationalLogical | Class::Conversion | Class::Composite => {
                Effect::Pure
            }
            Class::Derivative | Class::NonUniform => Effect::Convergent,
            _ => return None,
        },
    })
}
