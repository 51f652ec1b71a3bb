//! Buffers, images, samplers and plain uniforms, with their bindings.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{GlobalVariable, Id, Kind, Module, Qualifiers, Type, TypeId};
use shadewright_legalize::Combination;
use shadewright_legalize::layout::{self, Packing};
use shadewright_lift::{Binding, Slot};
use shadewright_spirv::{ImageFormat, Op, StorageClass};

use super::{layout, members};
use crate::features::{self, Feature, NEVER, need};
use crate::language::Printer;
use crate::{images, types};

fn slot_of(module: &Module, variable: Id) -> Option<Slot> {
    let decorations = module.decorations(variable);
    Some(Slot { set: decorations.set.unwrap_or(0), binding: decorations.binding? })
}

/// The name for a texture and a sampler that OpenGL needs as one.
pub fn combined_name(printer: &Printer, combination: &Combination) -> String {
    let module = printer.module;
    let made_up = |id| {
        if printer.language.options.spirv_cross_names {
            String::new()
        } else {
            format!("_{}", module.number_as_read(id))
        }
    };
    let name = |id: Id| module.name(id).map_or_else(|| made_up(id), Into::into);
    match (printer.language.options.spirv_cross_names, combination.sampler.present().map(name)) {
        (true, sampler) => format!(
            "SPIRV_Cross_Combined{}{}",
            name(combination.image),
            sampler.as_deref().unwrap_or("SPIRV_Cross_DummySampler")
        ),
        (false, Some(sampler)) => format!("{}_{sampler}", name(combination.image)),
        (false, None) => name(combination.image),
    }
}

/// Gives each resource its slot in the text.
pub struct Slots {
    chosen: FxHashMap<Slot, Slot>,
    /// In OpenGL, the bindings that are taken in each of its kinds of binding point, and those of the first set.
    taken: FxHashSet<(u8, u32)>,
    moved: FxHashMap<(u8, Slot, Id), u32>,
}

/// OpenGL numbers uniform blocks, storage blocks, image units and texture units apart.
fn binding_point(kind: Kind) -> u8 {
    match kind {
        Kind::UniformBuffer | Kind::PushConstant => 0,
        Kind::StorageBuffer => 1,
        Kind::StorageImage | Kind::StorageTexelBuffer => 2,
        _ => 3,
    }
}

impl Slots {
    pub fn new(printer: &Printer, variables: &[GlobalVariable]) -> Slots {
        let chosen: FxHashMap<Slot, Slot> = printer.language.options.bindings.iter().copied().collect();
        let mut taken = FxHashSet::default();
        for variable in variables {
            let fixed = slot_of(printer.module, variable.id)
                .and_then(|slot| chosen.get(&slot).copied().or((slot.set == 0).then_some(slot)));
            let units = if variable.kind.is_descriptor() {
                printer.module.element_count(variable.ty).unwrap_or(1).min(1 << 10)
            } else {
                0
            };
            taken.extend(fixed.into_iter().flat_map(|slot| {
                (0..units).map(move |unit| (binding_point(variable.kind), slot.binding.saturating_add(unit)))
            }));
        }
        Slots { chosen, taken, moved: FxHashMap::default() }
    }

    /// `sampler` tells apart the combinations of one texture, which need a unit each.
    fn target(&mut self, printer: &Printer, variable: &GlobalVariable, source: Slot, sampler: Option<Id>) -> Slot {
        let (is_vulkan, options) = (printer.language.target.is_vulkan, printer.language.options);
        let slot = self.chosen.get(&source).copied().unwrap_or(source);
        let is_fixed = sampler.is_none() && (self.chosen.contains_key(&source) || source.set == 0);
        if is_vulkan || is_fixed || !options.separate_sets {
            return Slot { set: if is_vulkan { slot.set } else { 0 }, ..slot };
        }
        let (point, units) =
            (binding_point(variable.kind), printer.module.element_count(variable.ty).unwrap_or(1).min(1 << 10));
        let binding = *self.moved.entry((point, source, sampler.unwrap_or_default())).or_insert_with(|| {
            let is_free =
                |&first: &u32| (0..units).all(|unit| !self.taken.contains(&(point, first.saturating_add(unit))));
            let first = (slot.binding..u32::MAX).find(is_free).unwrap_or(slot.binding);
            self.taken.extend((0..units).map(|unit| (point, first.saturating_add(unit))));
            first
        });
        Slot { set: 0, binding }
    }
}

const BINDINGS: Feature = Feature::since("bindings", 420, 310).or(130, "GL_ARB_shading_language_420pack");

/// The layout qualifiers for a resource's slot. It is also noted among the translation's bindings.
fn bind(printer: &mut Printer, variable: &GlobalVariable, slots: &mut Slots, is_plain: bool) -> Vec<String> {
    let (module, target, options) = (printer.module, printer.language.target, printer.language.options);
    let combination = printer.language.facts.combinations.iter().find(|it| it.variable == variable.id).copied();
    let source = slot_of(module, combination.map_or(variable.id, |it| it.image));
    let can_bind = target.is_vulkan || target.has(BINDINGS) || target.can_have(BINDINGS) && !options.no_420pack;
    let is_bound = can_bind && !is_plain && (combination.is_none() || options.combined_samplers_inherit_bindings);
    let slot = source
        .filter(|_| is_bound)
        .map(|source| slots.target(printer, variable, source, combination.map(|it| it.variable)));
    let name =
        printer.language.block_names.get(&variable.id).cloned().unwrap_or_else(|| printer.names.get(variable.id));
    let (kind, sampler) = (
        if is_plain { "uniform" } else { variable.kind.name() },
        combination.and_then(|it| slot_of(module, it.sampler)),
    );
    let kind = if variable.kind == Kind::PushConstant && !is_plain && !target.is_vulkan {
        Kind::UniformBuffer.name()
    } else {
        kind
    };
    printer.language.bindings.push(Binding { name, kind, source, sampler, target: slot });
    let Some(Slot { set, binding }) = slot else { return Vec::new() };
    need(printer, BINDINGS);
    (set > 0).then(|| format!("set = {set}")).into_iter().chain([format!("binding = {binding}")]).collect()
}

fn memory_qualifiers(printer: &mut Printer, qualifiers: Qualifiers) {
    let words = [
        (Qualifiers::COHERENT, "coherent "),
        (Qualifiers::VOLATILE, "volatile "),
        (Qualifiers::RESTRICT, "restrict "),
        (Qualifiers::NON_WRITABLE, "readonly "),
        (Qualifiers::NON_READABLE, "writeonly "),
    ];
    printer.text.extend(words.iter().filter(|&&(flag, _)| qualifiers.contains(flag)).map(|&(_, word)| word));
}

pub fn declare(printer: &mut Printer, variable: &GlobalVariable, slots: &mut Slots) {
    let (module, target) = (printer.module, printer.language.target);
    let packing = printer.language.facts.packings.get(&variable.id).copied();
    let is_handle = module.is_handle(variable.element) || variable.kind == Kind::Tensor;
    let mut qualifiers = bind(printer, variable, slots, packing.is_none() && !is_handle);
    if module[variable.ty].op == Op::TypeRuntimeArray {
        need(printer, features::NON_UNIFORM);
    }
    if let Some(packing) = packing {
        return block(printer, variable, packing, qualifiers);
    } else if let Some(name) = printer.language.block_names.get(&variable.id).cloned() {
        printer.push("uniform ");
        types::declarator(printer, module.member_type(variable.element, 0), false, |printer| printer.push(&name));
        return printer.push(";\n");
    }
    let decorations = variable.decorations;
    qualifiers.extend(
        decorations
            .input_attachment
            .filter(|_| target.is_vulkan)
            .map(|index| format!("input_attachment_index = {index}")),
    );
    qualifiers.extend(
        decorations.location.filter(|_| target.is_since(430, 310)).map(|location| format!("location = {location}")),
    );
    let is_image = matches!(variable.kind, Kind::StorageImage | Kind::StorageTexelBuffer);
    let access = if is_image { image_qualifiers(printer, variable, &mut qualifiers) } else { Qualifiers::empty() };
    layout(printer, &qualifiers);
    printer.push("uniform ");
    memory_qualifiers(printer, access);
    types::precision(printer, variable.ty, decorations.has(Qualifiers::RELAXED_PRECISION));
    match printer.language.facts.compares.get(&variable.id).copied() {
        Some(compares) => images::type_name(printer, variable.element, Some(compares)),
        None => types::element_name(printer, variable.ty),
    }
    printer.push(" ");
    printer.name(variable.id);
    types::dimensions(printer, variable.ty);
    printer.push(";\n");
}

/// Adds a storage image's format, and gives its memory qualifiers. Both ESSL and a missing format limit how an image
/// may be used, so the text also says what the code shows.
fn image_qualifiers(printer: &mut Printer, variable: &GlobalVariable, qualifiers: &mut Vec<String>) -> Qualifiers {
    let format = printer.module.image_type(variable.element).map_or(ImageFormat::Unknown, |image| image.format);
    let (usage, mut access) =
        (printer.language.facts.usage.get(&variable.id).copied().unwrap_or_default(), variable.decorations.qualifiers);
    let is_free = format != ImageFormat::Unknown
        && (!printer.language.target.is_es
            || matches!(format, ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui));
    if !is_free && !access.intersects(Qualifiers::NON_READABLE | Qualifiers::NON_WRITABLE) {
        access.set(Qualifiers::NON_READABLE, !usage.is_read);
        access.set(Qualifiers::NON_WRITABLE, usage.is_read && !usage.is_written);
    }
    match format {
        ImageFormat::Unknown if printer.language.target.is_es => printer.refuse("a storage image without a format"),
        ImageFormat::Unknown if access.contains(Qualifiers::NON_READABLE) => {}
        ImageFormat::Unknown => {
            need(printer, Feature::extension("GL_EXT_shader_image_load_formatted").or_es(NEVER, ""))
        }
        ImageFormat::R11fG11fB10f => qualifiers.push("r11f_g11f_b10f".into()),
        ImageFormat::Rgb10a2ui => qualifiers.push("rgb10_a2ui".into()),
        _ => qualifiers.push(format.name().replace("Snorm", "_snorm").replace("A2", "_a2").to_ascii_lowercase()),
    }
    if printer.language.target.is_es
        && format.capabilities().contains(&shadewright_spirv::Capability::StorageImageExtendedFormats)
    {
        need(printer, Feature::extension("GL_NV_image_formats"));
    }
    access
}

fn packing_name(printer: &mut Printer, packing: Packing, is_uniform: bool) -> String {
    if packing == Packing::Scalar || packing == Packing::Std430 && is_uniform {
        need(printer, Feature::vulkan("GL_EXT_scalar_block_layout"));
    }
    match packing {
        Packing::Std140 => "std140".into(),
        Packing::Scalar => "scalar".into(),
        _ => "std430".into(),
    }
}

fn block(printer: &mut Printer, variable: &GlobalVariable, packing: Packing, mut qualifiers: Vec<String>) {
    let is_vulkan = printer.language.target.is_vulkan;
    let (special, keyword, feature) = match variable.kind {
        Kind::UniformBuffer => (None, "uniform ", features::UNIFORM_BLOCKS),
        Kind::PushConstant => (is_vulkan.then_some("push_constant"), "uniform ", features::UNIFORM_BLOCKS),
        Kind::Other(StorageClass::ShaderRecordBufferKHR) => (Some("shaderRecordEXT"), "buffer ", features::RAY_TRACING),
        Kind::Other(StorageClass::Workgroup) => (None, "shared ", Feature::vulkan("GL_EXT_shared_memory_block")),
        _ => (None, "buffer ", features::STORAGE_BUFFERS),
    };
    need(printer, feature);
    qualifiers.extend(special.map(String::from));
    qualifiers.push(packing_name(printer, packing, variable.kind == Kind::UniformBuffer));
    layout(printer, &qualifiers);
    let access = if keyword == "buffer " { variable.decorations.qualifiers } else { Qualifiers::all() };
    memory_qualifiers(printer, if keyword == "buffer " { access } else { Qualifiers::empty() });
    printer.text.extend([keyword, &printer.language.block_names[&variable.id]]);
    let names = printer.language.members.get(&variable.id).cloned();
    block_members(printer, variable.element, packing, access, names.clone());
    if names.is_none() {
        printer.push(" ");
        printer.name(variable.id);
        types::dimensions(printer, variable.ty);
    }
    printer.push(";\n\n");
}

/// Whether a member's matrices are stored by rows. Those of a structure inside a block are all alike.
fn is_row_major(module: &Module, member: &shadewright_ir::Member, seen: &mut FxHashSet<TypeId>) -> bool {
    let element = module.innermost_element(member.ty);
    match module[element].op {
        Op::TypeMatrix => member.decorations.has(Qualifiers::ROW_MAJOR),
        _ => seen.insert(element) && module.members(element).iter().any(|inner| is_row_major(module, inner, seen)),
    }
}

/// `stated` has the memory qualifiers that the members need not repeat.
fn block_members(printer: &mut Printer, ty: TypeId, packing: Packing, stated: Qualifiers, names: Option<Vec<String>>) {
    let natural = layout::natural_offsets(printer.module, ty, packing);
    members(printer, ty, names, |printer, index, member| {
        let mut qualifiers = Vec::new();
        if let Some(offset) = member.decorations.offset.filter(|&offset| Some(&offset) != natural.get(index)) {
            need(
                printer,
                if printer.language.target.is_vulkan { features::ALWAYS } else { features::ENHANCED_LAYOUTS },
            );
            qualifiers.push(format!("offset = {offset}"));
        }
        qualifiers.extend(is_row_major(printer.module, member, &mut FxHashSet::default()).then(|| "row_major".into()));
        layout(printer, &qualifiers);
        memory_qualifiers(printer, member.decorations.qualifiers - stated);
    });
}

/// The types of address that the text needs a block for.
pub fn address_types(printer: &Printer) -> Vec<Id> {
    let module = printer.module;
    let is_address =
        |&id: &Id| matches!(module.ty(id.as_type()), Type::Pointer { class: StorageClass::PhysicalStorageBuffer, .. });
    module
        .globals
        .iter()
        .copied()
        .filter(|&id| module[id].op == Op::TypePointer && printer.language.facts.is_used[id])
        .filter(is_address)
        .collect()
}

/// The block at an address. One that is not of a block gets a block around its one value.
pub fn address_block(printer: &mut Printer, address: Id) {
    let (module, facts) = (printer.module, &printer.language.facts);
    let (pointee, packing, alignment) = (
        module.argument(address, 1).as_type(),
        facts.packings.get(&address).copied(),
        facts.alignments.get(&address.as_type()),
    );
    let mut qualifiers = vec!["buffer_reference".into()];
    qualifiers.extend(alignment.filter(|&&bytes| bytes != 16).map(|bytes| format!("buffer_reference_align = {bytes}")));
    qualifiers.push(packing_name(printer, packing.unwrap_or(Packing::Std430), false));
    layout(printer, &qualifiers);
    printer.push("buffer ");
    printer.name(address);
    match packing {
        Some(packing) => block_members(printer, pointee, packing, Qualifiers::empty(), None),
        None => printer.braces(|printer| {
            printer.start_line();
            types::declarator(printer, pointee, false, |printer| printer.push("value"));
            printer.push(";\n");
        }),
    }
    printer.push(";\n\n");
}
