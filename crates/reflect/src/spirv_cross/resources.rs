//! The lists of variables.

use rustc_hash::FxHashSet;
use shadewright_ir::{GlobalVariable, Kind, Qualifiers, Type};
use shadewright_spirv::{Decoration, ImageFormat, SourceLanguage, StorageClass};

use super::{Object, Reporter, put, put_list};

const LISTS: [(&str, &[Kind]); 13] = [
    ("subpass_inputs", &[Kind::InputAttachment]),
    ("inputs", &[Kind::Input]),
    ("outputs", &[Kind::Output]),
    ("textures", &[Kind::CombinedImageSampler]),
    ("separate_images", &[Kind::SampledImage, Kind::UniformTexelBuffer]),
    ("separate_samplers", &[Kind::Sampler]),
    ("images", &[Kind::StorageImage, Kind::StorageTexelBuffer]),
    ("ssbos", &[Kind::StorageBuffer]),
    ("ubos", &[Kind::UniformBuffer]),
    ("push_constants", &[Kind::PushConstant]),
    ("counters", &[Kind::Other(StorageClass::AtomicCounter)]),
    ("acceleration_structures", &[Kind::AccelerationStructure]),
    ("tensors", &[Kind::Tensor]),
];

const MEMORY_QUALIFIERS: [(&str, Qualifiers); 5] = [
    ("writeonly", Qualifiers::NON_READABLE),
    ("readonly", Qualifiers::NON_WRITABLE),
    ("restrict", Qualifiers::RESTRICT),
    ("coherent", Qualifiers::COHERENT),
    ("volatile", Qualifiers::VOLATILE),
];

const MARKS: [(&str, Decoration); 3] = [
    ("WeightTextureQCOM", Decoration::WeightTextureQCOM),
    ("BlockMatchTextureQCOM", Decoration::BlockMatchTextureQCOM),
    ("BlockMatchSamplerQCOM", Decoration::BlockMatchSamplerQCOM),
];

impl Reporter<'_> {
    pub(super) fn resources(&self, report: &mut Object) {
        let module = self.module;
        let mut variables = module.global_variables();
        let names_buffers_by_variable = self.names_buffers_by_variable(&variables);
        let listed: FxHashSet<_> = module.entry_points.iter().take(1).flat_map(|it| &it.interface).collect();
        // Old compilers left variables off the list, so with one entry point all count.
        let lists_all = module.entry_points.len() > 1 || module.version >= shadewright_spirv::Version::V1_4;
        variables.retain(|it| !lists_all || !module.must_be_listed(it.id) || listed.contains(&it.id));
        variables.retain(|it| !self.is_built_in(it));
        for (key, kinds) in LISTS {
            let members = variables.iter().filter(|it| kinds.contains(&self.listed_kind(it)));
            put_list(report, key, members.map(|it| self.resource(it, names_buffers_by_variable)).collect());
        }
    }

    /// A texel buffer that is declared with a sampler counts as a texture.
    fn listed_kind(&self, variable: &GlobalVariable) -> Kind {
        match self.module.ty(variable.element) {
            Type::SampledImage { .. } if variable.kind == Kind::UniformTexelBuffer => Kind::CombinedImageSampler,
            _ => variable.kind,
        }
    }

    fn is_built_in(&self, variable: &GlobalVariable) -> bool {
        let has_built_in_member =
            || self.module.members(variable.element).iter().any(|it| it.decorations.built_in.is_some());
        variable.decorations.built_in.is_some() || !variable.is_resource() && has_built_in_member()
    }

    /// HLSL's storage buffers share their types, so only the variables' names tell them apart.
    fn names_buffers_by_variable(&self, variables: &[GlobalVariable]) -> bool {
        match self.module.source_language() {
            Some((SourceLanguage::HLSL, _)) => true,
            Some((SourceLanguage::GLSL | SourceLanguage::ESSL, _)) => false,
            _ => {
                let mut blocks = FxHashSet::default();
                variables.iter().any(|it| it.kind == Kind::StorageBuffer && !blocks.insert(it.element))
            }
        }
    }

    fn resource_name(&self, variable: &GlobalVariable, names_buffers_by_variable: bool) -> String {
        let is_named_by_block = match variable.kind {
            Kind::StorageBuffer => !names_buffers_by_variable,
            Kind::PushConstant => false,
            _ => self.module.has_decoration(variable.element, Decoration::Block),
        };
        match is_named_by_block {
            true => (self.name(variable.element).or_else(|| self.name(variable.id)))
                .unwrap_or_else(|| self.number(variable.element) + &self.number(variable.id)),
            false => self.name(variable.id).unwrap_or_else(|| self.number(variable.id)),
        }
    }

    fn resource(&self, variable: &GlobalVariable, names_buffers_by_variable: bool) -> Object {
        let (module, decorations, mut object) = (self.module, variable.decorations, Object::new());
        let is_storage_image = matches!(variable.kind, Kind::StorageImage | Kind::StorageTexelBuffer);
        put(&mut object, "type", Some(self.type_reference(variable.element)));
        put(&mut object, "name", Some(self.resource_name(variable, names_buffers_by_variable)));
        self.put_array(&mut object, variable.ty);
        if is_storage_image || variable.kind.is_buffer() {
            for (key, qualifier) in MEMORY_QUALIFIERS {
                put(&mut object, key, decorations.has(qualifier).then_some(true));
            }
        }
        put(&mut object, "block_size", variable.kind.is_buffer().then(|| self.block_size(variable.element)));
        put(&mut object, "push_constant", (variable.kind == Kind::PushConstant).then_some(true));
        put(&mut object, "location", decorations.location);
        put(&mut object, "index", decorations.index);
        put(&mut object, "set", decorations.set.filter(|_| variable.kind != Kind::PushConstant));
        put(&mut object, "binding", decorations.binding);
        put(&mut object, "input_attachment_index", decorations.input_attachment);
        put(&mut object, "offset", decorations.offset);
        for (key, decoration) in MARKS {
            put(&mut object, key, module.has_decoration(variable.id, decoration).then_some(1));
        }
        let image = module.image_type(variable.element).filter(|_| is_storage_image);
        put(&mut object, "format", image.and_then(|image| format_name(image.format)));
        object
    }
}

/// GLSL's layout qualifier for a format.
fn format_name(format: ImageFormat) -> Option<String> {
    match format {
        ImageFormat::Unknown => None,
        ImageFormat::R11fG11fB10f => Some("r11f_g11f_b10f".into()),
        _ => Some(format.name().replace("Snorm", "_snorm").to_lowercase().replace("10a2", "10_a2")),
    }
}
