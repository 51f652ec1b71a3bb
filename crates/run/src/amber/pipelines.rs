//! `PIPELINE`: its shaders, and what is bound to them.

use std::collections::BTreeMap;

use shadewright_source::limits::run::COLOR_ATTACHMENTS;
use shadewright_spirv::ExecutionModel;

use super::buffers::Buffer;
use super::data::Structure;
use super::parser::Parser;
use super::shaders::STAGES;
use super::words::{parse_number, unexpected};
use crate::error::{input, within};
use crate::shader::SubgroupControl;
use crate::vulkan::{Attachment, RenderState};
use crate::{Descriptor, Format, Resource, Result, Slot};

#[derive(Clone)]
pub struct Attached {
    pub line: usize,
    pub shader: usize,
    pub stage: ExecutionModel,
    pub entry_point: Option<String>,
    pub constants: Vec<(String, String)>,
    pub passes: Vec<String>,
    pub subgroups: SubgroupControl,
}

#[derive(Clone, Copy)]
pub struct VertexData {
    pub buffer: usize,
    pub location: u32,
    pub format: Format,
    pub offset: usize,
    pub stride: u32,
    pub is_per_instance: bool,
}

#[derive(Clone, Default)]
pub struct Pipeline {
    pub is_graphics: bool,
    pub shaders: Vec<Attached>,
    pub bindings: BTreeMap<Slot, Vec<Descriptor>>,
    pub push_constants: Option<usize>,
    pub vertices: Vec<VertexData>,
    pub indices: Option<usize>,
    pub state: RenderState,
}

impl Parser<'_> {
    pub fn pipeline(&mut self, is_derived: bool) -> Result<()> {
        let is_graphics = !is_derived && self.words.choice("compute graphics")? == 1;
        let (name, mut pipeline) = (self.words.word("a name")?, Pipeline { is_graphics, ..Pipeline::default() });
        if is_derived {
            self.words.expect("FROM")?;
            pipeline = self.script.pipelines[self.pipelines.read(&mut self.words)?].clone();
        }
        self.words.end_of_line()?;
        while let Some(keyword) = self.words.next_in_block()? {
            match keyword {
                "ATTACH" => self.attach(&mut pipeline)?,
                "BIND" => self.bind(&mut pipeline)?,
                "VERTEX_DATA" => self.vertex_data(&mut pipeline)?,
                "INDEX_DATA" => pipeline.indices = Some(self.buffers.read(&mut self.words)?),
                "SHADER_OPTIMIZATION" | "SUBGROUP" => self.tune(&mut pipeline, keyword == "SUBGROUP")?,
                _ => pipeline.state.parse(keyword, &mut self.words)?,
            }
            self.words.end_of_line()?;
        }
        let has = |stage| pipeline.shaders.iter().any(|shader| shader.stage == stage);
        match (pipeline.is_graphics, has(ExecutionModel::GLCompute)) {
            (true, false) if has(ExecutionModel::Vertex) => self.size_attachments(&mut pipeline.state)?,
            (false, true) if pipeline.shaders.len() == 1 => {}
            (true, _) => return Err(input!("a graphics pipeline needs a vertex shader, and takes no compute shader")),
            (false, _) => return Err(input!("a compute pipeline takes one compute shader")),
        }
        self.pipelines.add(name, self.script.pipelines.len())?;
        self.script.pipelines.push(pipeline);
        Ok(())
    }

    fn attach(&mut self, pipeline: &mut Pipeline) -> Result<()> {
        let (shader, words) = (self.shaders.read(&mut self.words)?, &mut self.words);
        let stage = if words.accept("TYPE") {
            Some(ExecutionModel(words.choice(STAGES)? as u32))
        } else {
            self.script.shaders[shader].stage
        };
        let stage = stage.ok_or_else(|| input!("a multi shader needs a TYPE"))?;
        let named = words.accept("ENTRY_POINT").then(|| words.word("a name")).transpose()?;
        // A WGSL entry point is seldom called `main`, so the only one of its stage will do.
        let entry_point = named.or((!self.script.shaders[shader].is_wgsl()).then_some("main")).map(String::from);
        let mut constants = Vec::new();
        while words.accept("SPECIALIZE") {
            let id: u32 = words.number()?;
            words.expect("AS").and_then(|()| words.choice("uint32 int32 float"))?;
            constants.push((id.to_string(), words.word("a value")?.into()));
        }
        pipeline.shaders.retain(|attached| attached.stage != stage);
        pipeline.shaders.push(Attached {
            line: words.line,
            shader,
            stage,
            entry_point,
            constants,
            passes: Vec::new(),
            subgroups: SubgroupControl::default(),
        });
        Ok(())
    }

    /// A block of optimisation passes, or of demands on subgroups, for an attached shader.
    fn tune(&mut self, pipeline: &mut Pipeline, is_subgroup: bool) -> Result<()> {
        let (shader, words) = (self.shaders.read(&mut self.words)?, &mut self.words);
        let attached = pipeline
            .shaders
            .iter_mut()
            .find(|attached| attached.shader == shader)
            .ok_or_else(|| input!("that shader is not attached"))?;
        while let Some(word) = words.next_in_block()? {
            match word {
                _ if !is_subgroup => {
                    attached.passes.push(if word.starts_with('-') { word.into() } else { format!("--{word}") })
                }
                "FULLY_POPULATED" => attached.subgroups.is_full = words.switch()?,
                "VARYING_SIZE" => attached.subgroups.may_vary = words.switch()?,
                "REQUIRED_SIZE" => {
                    attached.subgroups.size = Some(match words.word("a size")? {
                        "MIN" => 0,
                        "MAX" => u32::MAX,
                        size => parse_number(size)
                            .filter(|size: &u32| size.is_power_of_two())
                            .ok_or_else(|| unexpected(size, "MIN, MAX or a power of two"))?,
                    });
                }
                _ => return Err(unexpected(word, "FULLY_POPULATED, VARYING_SIZE or REQUIRED_SIZE")),
            }
        }
        Ok(())
    }

    fn bind(&mut self, pipeline: &mut Pipeline) -> Result<()> {
        let kind = self.words.choice("BUFFER BUFFER_ARRAY SAMPLER SAMPLER_ARRAY")?;
        let (is_sampler, is_array, mut descriptors) = (kind >= 2, kind % 2 == 1, Vec::new());
        while descriptors.is_empty() || is_array && !matches!(self.words.peek(), Some("AS" | "DESCRIPTOR_SET")) {
            descriptors.push(match is_sampler {
                true => Descriptor { sampler: Some(self.samplers.read(&mut self.words)?), ..Descriptor::default() },
                false => Descriptor { resource: Some(self.buffers.read(&mut self.words)?), ..Descriptor::default() },
            });
        }
        if let Some(resource) = descriptors[0].resource {
            self.words.expect("AS")?;
            let (mut attachment, state) = (Attachment { location: 0, resource, level: 0 }, &mut pipeline.state);
            match self.words.word("a kind of binding")? {
                "color" => {
                    attachment.location = self.words.named("LOCATION")?;
                    within(COLOR_ATTACHMENTS, u64::from(attachment.location) + 1)?;
                    attachment.level =
                        self.words.accept("BASE_MIP_LEVEL").then(|| self.words.number()).transpose()?.unwrap_or(0);
                    state.colors.retain(|color| color.location != attachment.location);
                    state.colors.push(attachment);
                    return Ok(());
                }
                "depth_stencil" => {
                    state.depth_stencil = Some(attachment);
                    return Ok(());
                }
                "resolve" => {
                    state.resolves.push(attachment);
                    return Ok(());
                }
                "push_constant" => {
                    pipeline.push_constants = Some(resource);
                    return Ok(());
                }
                "uniform" | "storage" | "uniform_dynamic" | "storage_dynamic" | "storage_image" | "sampled_image" => {}
                "uniform_texel_buffer" | "storage_texel_buffer" => descriptors
                    .iter()
                    .flat_map(|descriptor| descriptor.resource)
                    .try_for_each(|buffer| self.view_as_texels(buffer))?,
                "combined_image_sampler" => {
                    let sampler = self.words.expect("SAMPLER").and_then(|()| self.samplers.read(&mut self.words))?;
                    descriptors.iter_mut().for_each(|descriptor| descriptor.sampler = Some(sampler));
                }
                other => return Err(unexpected(other, "a kind of binding")),
            }
        }
        let slot = Slot { set: self.words.named("DESCRIPTOR_SET")?, binding: self.words.named("BINDING")? };
        self.descriptor_ranges(&mut descriptors)?;
        pipeline.bindings.insert(slot, descriptors);
        Ok(())
    }

    fn descriptor_ranges(&mut self, descriptors: &mut [Descriptor]) -> Result<()> {
        while let Some(keyword) = self.words.next() {
            let level = (keyword == "BASE_MIP_LEVEL").then(|| self.words.number()).transpose()?;
            for descriptor in &mut *descriptors {
                match (keyword, level) {
                    (_, Some(level)) => descriptor.base_level = level,
                    ("OFFSET" | "DESCRIPTOR_OFFSET", _) => {
                        descriptor.offset = descriptor.offset.saturating_add(self.words.number::<u32>()? as usize)
                    }
                    ("DESCRIPTOR_RANGE", _) => descriptor.range = self.words.number::<i64>()?.try_into().ok(),
                    _ => {
                        return Err(unexpected(
                            keyword,
                            "OFFSET, DESCRIPTOR_OFFSET, DESCRIPTOR_RANGE or BASE_MIP_LEVEL",
                        ));
                    }
                }
            }
        }
        Ok(())
    }

    fn view_as_texels(&mut self, index: usize) -> Result<()> {
        let (buffer, resource) = (&self.script.buffers[index], &mut self.script.resources[index]);
        if resource.image.is_none() {
            resource.image = Some(buffer.image([(resource.bytes.len() / buffer.ty.stride()) as u32, 1, 1], false)?);
        }
        Ok(())
    }

    fn vertex_data(&mut self, pipeline: &mut Pipeline) -> Result<()> {
        let (buffer, words) = (self.buffers.read(&mut self.words)?, &mut self.words);
        let (ty, location) = (&self.script.buffers[buffer].ty, words.named("LOCATION")?);
        let (mut format, mut offset, mut stride, mut is_per_instance) = (None, 0, None, false);
        while let Some(keyword) = words.next() {
            match keyword {
                "RATE" => is_per_instance = words.choice("vertex instance")? == 1,
                "FORMAT" => {
                    format = Some(
                        words
                            .word("a format")
                            .and_then(|name| Format::from_name(name).ok_or_else(|| unexpected(name, "a format")))?,
                    )
                }
                "OFFSET" => offset = words.number()?,
                "STRIDE" => stride = Some(words.number()?),
                _ => return Err(unexpected(keyword, "RATE, FORMAT, OFFSET or STRIDE")),
            }
        }
        let stride = stride.unwrap_or(format.map_or(ty.stride(), |format| format.size()) as u32);
        let format =
            format.or(ty.format).ok_or_else(|| input!("this buffer's type needs a FORMAT to be vertex data"))?;
        pipeline.vertices.retain(|data| data.location != location);
        pipeline.vertices.push(VertexData { buffer, location, format, offset, stride, is_per_instance });
        Ok(())
    }

    /// Adds the attachments that were left out, and gives each the framebuffer's size.
    fn size_attachments(&mut self, state: &mut RenderState) -> Result<()> {
        if state.colors.is_empty() {
            state.colors.push(self.default_attachment("B8G8R8A8_UNORM", 1));
        }
        if state.depth_stencil.is_none() && state.tests.depth_test_enable | state.tests.stencil_test_enable != 0 {
            state.depth_stencil = Some(
                self.default_attachment("D32_SFLOAT_S8_UINT", self.script.buffers[state.colors[0].resource].samples),
            );
        }
        for attachment in state.colors.iter().chain(&state.resolves).chain(&state.depth_stencil) {
            let (buffer, resource) =
                (&mut self.script.buffers[attachment.resource], &mut self.script.resources[attachment.resource]);
            let was_attached = std::mem::replace(&mut buffer.is_attached, true);
            if attachment.level >= buffer.levels {
                return Err(input!("`{}` has no level {}", buffer.name, attachment.level));
            } else if resource.image.is_some_and(|image| image.level_size(attachment.level)[..2] == state.size) {
                continue;
            } else if was_attached {
                return Err(input!("`{}` has another size in an earlier pipeline", buffer.name));
            }
            let [width, height] = state.size.map(|size| size.saturating_mul(1 << attachment.level.min(31)));
            *resource = Resource::blank(buffer.image([width, height, 1], false)?)?;
            self.allowance.take(resource)?;
        }
        Ok(())
    }

    fn default_attachment(&mut self, format: &str, samples: u32) -> Attachment {
        let ty = Structure::of_format(Format::from_name(format).expect("the default formats exist"));
        self.script.buffers.push(Buffer {
            name: "the default attachment".into(),
            ty,
            levels: 1,
            samples,
            is_attached: false,
        });
        self.script.resources.push(Resource::default());
        Attachment { location: 0, resource: self.script.resources.len() - 1, level: 0 }
    }
}
