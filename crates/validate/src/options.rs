//! What a module is validated for.

use shadewright_spirv::TargetEnv;

/// The environment, and the device features that relax its rules.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub target_env: TargetEnv,
    /// Allow variables that hold pointers, and functions that return them, under logical addressing.
    pub relax_logical_pointer: bool,
    /// `VK_KHR_relaxed_block_layout`; always on from Vulkan 1.1.
    pub relax_block_layout: bool,
    pub uniform_buffer_standard_layout: bool,
    pub scalar_block_layout: bool,
    pub workgroup_scalar_block_layout: bool,
    pub skip_block_layout: bool,
    /// Allow a store between structure types of the same layout.
    pub relax_struct_store: bool,
    /// `maintenance4`; always on from Vulkan 1.3.
    pub allow_local_size_id: bool,
    /// `maintenance8`.
    pub allow_offset_texture_operand: bool,
    /// `maintenance9`.
    pub allow_non_32_bit_bitwise: bool,
    /// Allow what an HLSL front end emits and legalisation later removes. Implies `relax_logical_pointer`.
    pub before_hlsl_legalization: bool,
    pub buffer_descriptor: Option<DescriptorLayout>,
    pub image_descriptor: Option<DescriptorLayout>,
    pub sampler_descriptor: Option<DescriptorLayout>,
    pub tensor_descriptor: Option<DescriptorLayout>,
    pub limits: Limits,
}

impl Options {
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
    pub size: u32,
    pub alignment: u32,
}

/// By default, the universal limits of section 2.17.
#[derive(Clone, Debug)]
pub struct Limits {
    pub struct_members: u32,
    pub struct_depth: u32,
    pub local_variables: u32,
    pub global_variables: u32,
    pub switch_branches: u32,
    pub function_arguments: u32,
    pub control_flow_depth: u32,
    pub access_chain_indexes: u32,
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
