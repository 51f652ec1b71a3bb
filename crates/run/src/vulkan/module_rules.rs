//! Whether a device takes a module at all: Vulkan's rules for SPIR-V, and the features that the module asks for.

use ash::vk;
use shadewright_spirv::{Capability, ExecutionMode, ExecutionModel, Module, Op, TargetEnv, Version};
use shadewright_validate::Options;

use super::device::Context;
use super::features::SUBGROUP_STAGES;
use crate::error::input;
use crate::{Error, Result};

impl Context {
    /// Checks the words of a module that keeps SPIR-V's universal rules, for use as a shader of `stage`.
    pub fn check_words(&self, words: &[u32], stage: ExecutionModel) -> Result<()> {
        let (module, newest) = (Module::new(words).map_err(|error| input!("{error}"))?, self.newest_spirv);
        if module.version() > newest {
            return Err(input!("the module is SPIR-V {}, but the device takes {newest} at most", module.version()));
        }
        let mut uses_subgroups = false;
        for instruction in module.instructions().take_while(|instruction| instruction.op() != Op::Function) {
            match instruction.op() {
                Op::Capability => {
                    let capability = Capability(instruction.word(1));
                    self.features.allow("capability", capability.name())?;
                    uses_subgroups |= capability == Capability::GroupNonUniform;
                }
                Op::Extension => self.features.allow("extension", &instruction.string(1))?,
                Op::ExecutionMode => {
                    if let Some(width) = instruction.get(3) {
                        self.check_float_control(ExecutionMode(instruction.word(2)), width)?;
                    }
                }
                _ => {}
            }
        }
        if let Some(name) = SUBGROUP_STAGES.split(' ').nth(stage.0 as usize).filter(|_| uses_subgroups)
            && !self.features.has(name)
        {
            return Err(Error::Vulkan(format!("the device has no subgroup operations in {stage} shaders")));
        }
        Ok(shadewright_validate::validate(words, &self.validation_options())?)
    }

    fn validation_options(&self) -> Options {
        let has = |name| self.features.has(name);
        let mut options = Options::new(if self.newest_spirv >= Version::V1_6 {
            TargetEnv::VULKAN_1_3
        } else {
            TargetEnv::VULKAN_1_2
        });
        options.uniform_buffer_standard_layout = has("uniformBufferStandardLayout");
        options.scalar_block_layout = has("scalarBlockLayout");
        options.workgroup_scalar_block_layout = has("workgroupMemoryExplicitLayoutScalarBlockLayout");
        options.allow_local_size_id = has("maintenance4");
        options.allow_offset_texture_operand = has("maintenance8");
        options.allow_non_32_bit_bitwise = has("maintenance9");
        options
    }

    /// A device offers each float control for some widths only. Any other execution mode passes.
    fn check_float_control(&self, mode: ExecutionMode, width: u32) -> Result<()> {
        let device = &self.float_controls;
        let offered = match mode {
            ExecutionMode::DenormPreserve => [
                device.shader_denorm_preserve_float16,
                device.shader_denorm_preserve_float32,
                device.shader_denorm_preserve_float64,
            ],
            ExecutionMode::DenormFlushToZero => [
                device.shader_denorm_flush_to_zero_float16,
                device.shader_denorm_flush_to_zero_float32,
                device.shader_denorm_flush_to_zero_float64,
            ],
            ExecutionMode::SignedZeroInfNanPreserve => [
                device.shader_signed_zero_inf_nan_preserve_float16,
                device.shader_signed_zero_inf_nan_preserve_float32,
                device.shader_signed_zero_inf_nan_preserve_float64,
            ],
            ExecutionMode::RoundingModeRTE => [
                device.shader_rounding_mode_rte_float16,
                device.shader_rounding_mode_rte_float32,
                device.shader_rounding_mode_rte_float64,
            ],
            ExecutionMode::RoundingModeRTZ => [
                device.shader_rounding_mode_rtz_float16,
                device.shader_rounding_mode_rtz_float32,
                device.shader_rounding_mode_rtz_float64,
            ],
            _ => return Ok(()),
        };
        match [16, 32, 64].into_iter().zip(offered).any(|row| row == (width, vk::TRUE)) {
            true => Ok(()),
            false => {
                Err(Error::Vulkan(format!("the shader asks for {mode}, but the device lacks shader{mode}Float{width}")))
            }
        }
    }
}
