//! What a module is validated for.

use shadewright_spirv::TargetEnv;

/// The environment, and the device features that relax its rules.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whose rules apply besides SPIR-V's own, and the latest version of SPIR-V that is allowed.
    pub target_env: TargetEnv,
    /// Allow variables that hold pointers, and functions that return them, under logical addressing.
    pub relax_logical_pointer: bool,
    /// `VK_KHR_relaxed_block_layout`; always on from Vulkan 1.1.
    pub relax_block_layout: bool,
    /// `uniformBufferStandardLayout`: a uniform buffer may be laid out as a storage buffer is.
    pub uniform_buffer_standard_layout: bool,
    /// `scalarBlockLayout`: a member of a buffer need only be aligned as its scalars are.
    pub scalar_block_layout: bool,
    /// The same for blocks in `Workgroup` memory.
    pub workgroup_scalar_block_layout: bool,
    /// Do not check offsets and strides at all.
    pub skip_block_layout: bool,
    /// Allow a store between structure types of the same layout.
    pub relax_struct_store: bool,
    /// Allow the `LocalSizeId` execution mode: `maintenance4`, which is always on from Vulkan 1.3.
    pub allow_local_size_id: bool,
    /// Allow the `Offset` image operand outside gathers: `maintenance8`.
    pub allow_offset_texture_operand: bool,
    /// Allow bit-field instructions on integers of any width: `maintenance9`.
    pub allow_non_32_bit_bitwise: bool,
    /// Allow what an HLSL front end emits and legalisation later removes. Implies `relax_logical_pointer`.
    pub before_hlsl_legalization: bool,
    /// The device's descriptors of buffers and acceleration structures. Without this, offsets in a descriptor heap that
    /// depend on them are not checked.
    pub buffer_descriptor: Option<DescriptorLayout>,
    /// The same for images.
    pub image_descriptor: Option<DescriptorLayout>,
    /// The same for samplers.
    pub sampler_descriptor: Option<DescriptorLayout>,
    /// The same for tensors.
    pub tensor_descriptor: Option<DescriptorLayout>,
    /// How large the module and its parts may be.
    pub limits: Limits,
}

impl Options {
    /// The rules of an environment, with none of them relaxed.
    pub fn new(target_env: TargetEnv) -> Self {
        Options { target_env, ..Options::default() }
    }

    pub(crate) fn relaxes_pointers(&self) -> bool {
        self.relax_logical_pointer || self.before_hlsl_legalization
    }
}

/// The bytes that a kind of descriptor takes in a descriptor heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DescriptorLayout {
    /// How many bytes one takes.
    pub size: u32,
    /// What its offset must be a multiple of.
    pub alignment: u32,
}

/// By default, the universal limits of section 2.17.
#[derive(Clone, Debug)]
pub struct Limits {
    /// The most members in a structure.
    pub struct_members: u32,
    /// The most structures inside one another.
    pub struct_depth: u32,
    /// The most variables in a function.
    pub local_variables: u32,
    /// The most variables outside functions.
    pub global_variables: u32,
    /// The most cases in an `OpSwitch`.
    pub switch_branches: u32,
    /// The most parameters of a function.
    pub function_arguments: u32,
    /// The most selections and loops inside one another.
    pub control_flow_depth: u32,
    /// The most indexes in an access chain.
    pub access_chain_indexes: u32,
    /// The greatest bound that the header may state.
    pub id_bound: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Limits {
            struct_members: 16_383,
            struct_depth: 255,
            local_variables: 524_287,
            global_variables: 65_535,
            switch_branches: 16_383,
            function_arguments: 255,
            control_flow_depth: 1023,
            access_chain_indexes: 255,
            id_bound: 0x3F_FFFF,
        }
    }
}
