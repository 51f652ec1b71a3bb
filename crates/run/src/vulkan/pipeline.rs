//! Shader stages, and the compute pipeline.

use std::ffi::CString;

use ash::vk;

use super::session::Session;

use crate::{Result, Shader};

/// What a stage's description points to.
pub struct Stage {
    flags: vk::PipelineShaderStageCreateFlags,
    stage: vk::ShaderStageFlags,
    module: vk::ShaderModule,
    name: CString,
    entries: Vec<vk::SpecializationMapEntry>,
    data: Vec<u8>,
    subgroup_size: Option<vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo<'static>>,
}

/// Calls `create` with the descriptions of `stages`.
pub fn describe<T>(stages: &[Stage], create: impl FnOnce(&[vk::PipelineShaderStageCreateInfo]) -> T) -> T {
    let constants: Vec<_> = stages
        .iter()
        .map(|stage| vk::SpecializationInfo::default().map_entries(&stage.entries).data(&stage.data))
        .collect();
    let info = |(stage, constants): (&Stage, &vk::SpecializationInfo)| vk::PipelineShaderStageCreateInfo {
        p_next: stage.subgroup_size.as_ref().map_or(std::ptr::null(), |size| std::ptr::from_ref(size).cast()),
        flags: stage.flags,
        stage: stage.stage,
        module: stage.module,
        p_name: stage.name.as_ptr(),
        p_specialization_info: std::ptr::from_ref(constants).cast(),
        ..Default::default()
    };
    create(&stages.iter().zip(&constants).map(info).collect::<Vec<_>>())
}

impl Session<'_> {
    pub fn stage(&mut self, shader: &Shader) -> Result<Stage> {
        // The first six execution models are in the order of the stage bits.
        let stage = vk::ShaderStageFlags::from_raw(1 << shader.stage.0.min(5));
        let (control, size) = (shader.subgroups, self.context.required_subgroup_size(shader, stage)?);
        // SAFETY: `bind` has had the module validated for this device.
        let module = unsafe {
            self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&shader.words), None)
        }?;
        self.own(module, ash::Device::destroy_shader_module);
        let (mut entries, mut data) = (Vec::new(), Vec::new());
        for constant in &shader.specializations {
            entries.push(vk::SpecializationMapEntry {
                constant_id: constant.id,
                offset: data.len() as u32,
                size: constant.bytes.len(),
            });
            data.extend(&constant.bytes);
        }
        Ok(Stage {
            flags: vk::PipelineShaderStageCreateFlags::from_raw(
                u32::from(control.may_vary) | u32::from(control.is_full) << 1,
            ),
            stage,
            module,
            name: CString::new(shader.name.as_str()).unwrap_or_default(),
            entries,
            data,
            subgroup_size: size.map(|size| {
                vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default().required_subgroup_size(size)
            }),
        })
    }

    pub fn bind_pipeline(
        &mut self,
        point: vk::PipelineBindPoint,
        made: std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<()> {
        let pipeline = self.own(made.map_err(|(_, result)| result)?[0], ash::Device::destroy_pipeline);
        // SAFETY: the pipeline was made for this bind point.
        unsafe { self.device.cmd_bind_pipeline(self.commands, point, pipeline) };
        Ok(())
    }

    pub fn compute_pipeline(&mut self, shader: &Shader, layout: vk::PipelineLayout) -> Result<()> {
        let made = describe(&[self.stage(shader)?], |stages| {
            let info = vk::ComputePipelineCreateInfo::default().stage(stages[0]).layout(layout);
            // SAFETY: the stage points into what `describe` keeps alive, and the layout has all that the shader uses.
            unsafe { self.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) }
        });
        self.bind_pipeline(vk::PipelineBindPoint::COMPUTE, made)
    }
}
