//! Where glslang's listing spells a name otherwise than the grammar does.

use shadewright_spirv::{Op, OperandKind as Kind};

/// Enumerants that glslang prints between a prefix and a suffix.
const AFFIXES: &[(Kind, &str, &str, &str)] = &[
    (
        Kind::Capability,
        "",
        "EXT",
        "PhysicalStorageBufferAddresses DemoteToHelperInvocation ShaderNonUniform RuntimeDescriptorArray \
        InputAttachmentArrayDynamicIndexing UniformTexelBufferArrayDynamicIndexing StorageTexelBufferArrayDynamicIndexing \
        UniformBufferArrayNonUniformIndexing SampledImageArrayNonUniformIndexing StorageBufferArrayNonUniformIndexing \
        StorageImageArrayNonUniformIndexing InputAttachmentArrayNonUniformIndexing \
        UniformTexelBufferArrayNonUniformIndexing StorageTexelBufferArrayNonUniformIndexing",
    ),
    (Kind::Capability, "", "KHR", "VulkanMemoryModel VulkanMemoryModelDeviceScope"),
    (Kind::AddressingModel, "", "EXT", "PhysicalStorageBuffer64"),
    (Kind::MemoryModel, "", "KHR", "Vulkan"),
    (Kind::StorageClass, "", "EXT", "PhysicalStorageBuffer"),
    (Kind::Decoration, "Decoration", "EXT", "AliasedPointer RestrictPointer NonUniform"),
    (
        Kind::Decoration,
        "Decoration",
        "",
        "WeightTextureQCOM BlockMatchTextureQCOM BlockMatchSamplerQCOM \
        SaturatedToLargestFloat8NormalConversionEXT",
    ),
    (Kind::BuiltIn, "", "KHR", "SubgroupEqMask SubgroupGeMask SubgroupGtMask SubgroupLeMask SubgroupLtMask"),
    (Kind::BuiltIn, "BuiltIn", "", "WarpMaxIDARM"),
    (Kind::MemoryAccess, "", "KHR", "MakePointerAvailable MakePointerVisible NonPrivatePointer"),
    (Kind::ImageOperands, "", "KHR", "MakeTexelAvailable MakeTexelVisible NonPrivateTexel VolatileTexel"),
];

const RENAMED: &[(Kind, &str, &str)] = &[
    (Kind::Capability, "StorageBuffer16BitAccess", "StorageUniformBufferBlock16"),
    (Kind::Capability, "UniformAndStorageBuffer16BitAccess", "StorageUniform16"),
    (Kind::Capability, "RayTracingOpacityMicromapKHR", "RayTracingOpacityMicromapEXT"),
    (Kind::Capability, "GroupNonUniformPartitionedEXT", "GroupNonUniformPartitionedNV"),
    (Kind::Capability, "ShaderViewportIndexLayerEXT", "ShaderViewportIndexLayerNV"),
    (Kind::ExecutionMode, "OutputPrimitivesEXT", "OutputPrimitivesNV"),
    (Kind::ExecutionMode, "OutputLinesEXT", "OutputLinesNV"),
    (Kind::ExecutionMode, "OutputTrianglesEXT", "OutputTrianglesNV"),
    (Kind::ExecutionMode, "MaximallyReconvergesKHR", "MaximallyReconverges"),
    (Kind::ExecutionMode, "SubgroupUniformControlFlowKHR", "SubgroupUniformControlFlow"),
    (Kind::Decoration, "PerPrimitiveEXT", "PerPrimitiveNV"),
    (Kind::BuiltIn, "HitLSSRadiiNV", "HitLLSSRadiiNV"),
    (Kind::GroupOperation, "PartitionedReduceEXT", "PartitionedReduceNV"),
    (Kind::GroupOperation, "PartitionedInclusiveScanEXT", "PartitionedInclusiveScanNV"),
    (Kind::GroupOperation, "PartitionedExclusiveScanEXT", "PartitionedExclusiveScanNV"),
    (Kind::LoopControl, "MultipleWaitQueuesQCOM", ""),
];

pub fn opcode_name(op: Op) -> &'static str {
    match op {
        Op::DemoteToHelperInvocation => "DemoteToHelperInvocationEXT",
        Op::TypeVectorIdEXT => "TypeCooperativeVectorNV",
        Op::GroupNonUniformPartitionEXT => "GroupNonUniformPartitionNV",
        Op::HitObjectGetHitKindNV => "HitObjectGetFrontFaceNV",
        _ => &op.name()["Op".len()..],
    }
}

pub fn enumerant_name(kind: Kind, value: u32) -> String {
    let name = kind.enumerant(value).map_or("Bad", |row| row.name());
    if let Some((_, prefix, suffix, _)) =
        AFFIXES.iter().find(|&&(of, .., names)| of == kind && names.split(' ').any(|it| it == name))
    {
        return [prefix, name, suffix].concat();
    }
    match RENAMED.iter().find(|&&(of, ours, _)| (of, ours) == (kind, name)) {
        Some(&(.., theirs)) => theirs,
        None if kind == Kind::CooperativeMatrixOperands => name.trim_start_matches("Matrix"),
        None => name,
    }
    .to_owned()
}
