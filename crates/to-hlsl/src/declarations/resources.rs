//! Constant buffers, storage buffers, textures and samplers.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{GlobalVariable, Id, Kind, Qualifiers};
use shadewright_lift::{Binding, Rename, Slot};
use shadewright_spirv::Op;

use super::registers::{Registers, Wish};
use crate::language::{Printer, require};
use crate::{RegisterClass, images, types};

/// The type of a storage buffer in the text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum BufferView {
    ReadOnly,
    Writable,
    /// Other groups see its writes.
    Coherent,
    /// Fragments reach it in the order of their primitives.
    Ordered,
}

impl BufferView {
    pub fn number(self) -> u32 {
        self as u32
    }
}

impl fmt::Display for BufferView {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            BufferView::ReadOnly => "ByteAddressBuffer",
            BufferView::Writable => "RWByteAddressBuffer",
            BufferView::Coherent => "globallycoherent RWByteAddressBuffer",
            BufferView::Ordered => "RasterizerOrderedByteAddressBuffer",
        })
    }
}

fn source_slot(variable: &GlobalVariable) -> Option<Slot> {
    variable.slot().map(|(set, binding)| Slot { set, binding })
}

/// Names the resources. Storage buffers at one slot differ only in how the code reads them, so they become one.
pub fn name(printer: &mut Printer, variables: &[GlobalVariable]) {
    let (module, mut buffers) = (printer.module, FxHashMap::<_, Id>::default());
    for variable in variables.iter().filter(|it| it.is_resource()) {
        if printer.language.facts.scattered.contains(&variable.id) {
            name_constant_buffer(printer, variable);
            continue;
        }
        let view = printer.language.facts.buffers.get(&variable.id).copied();
        if let Some(key) = view.zip(variable.slot()).map(|it| (it, module.element_count(variable.ty))) {
            let first = *buffers.entry(key).or_insert(variable.id);
            if first != variable.id {
                printer.names.set(variable.id, &printer.names.get(first));
                continue;
            }
        }
        match module.name(variable.element).filter(|_| module.name(variable.id).is_none()) {
            // SPIRV-Cross's hosts take a name that starts so as made up.
            Some(block) if printer.language.options.spirv_cross_names => {
                _ = claim(printer, variable.id, &format!("_{block}"))
            }
            Some(block) => _ = claim(printer, variable.id, &block),
            _ => printer.names.name_global(module, variable.id, "resource"),
        }
        if view.is_none() {
            types::use_type(printer, variable.ty);
        }
    }
}

fn claim(printer: &mut Printer, id: Id, wanted: &str) -> String {
    let name = printer.names.claim(wanted);
    printer.names.renames.extend((name != wanted).then(|| Rename { from: wanted.into(), to: name.clone() }));
    printer.names.set(id, &name);
    name
}

/// The members of a `cbuffer` are globals, so each has the variable's name before its own.
fn name_constant_buffer(printer: &mut Printer, variable: &GlobalVariable) {
    let module = printer.module;
    let (own, block) = (module.name(variable.id), module.name(variable.ty));
    let wanted = if printer.language.target.is_from_wgsl { own.clone().or(block) } else { block.or(own.clone()) };
    let buffer = claim(printer, variable.id, wanted.as_deref().unwrap_or("Constants"));
    let mut names = Vec::new();
    for (index, member) in module.members(variable.ty).iter().enumerate() {
        let name = if member.name.is_empty() { format!("m{index}").into() } else { member.name.clone() };
        let wanted = own.as_ref().map_or(name.to_string(), |own| format!("{own}_{name}"));
        if printer.language.options.flatten_uniform_blocks {
            names.push(buffer.clone());
        } else {
            let claimed = printer.names.claim(&wanted);
            printer.names.renames.extend((claimed != wanted).then(|| Rename { from: wanted, to: claimed.clone() }));
            names.push(claimed);
        }
        types::use_type(printer, member.ty);
    }
    printer.language.member_names.insert(variable.id, names);
}

/// A constant buffer that the module does not have, for what Direct3D does not tell a shader.
pub struct AddedBuffer {
    name: String,
    members: String,
    slot: Option<Slot>,
}

/// Has such a buffer declared, with these lines in it.
pub fn added_buffer(printer: &mut Printer, name: &str, members: String, slot: Option<Slot>) {
    let name = printer.names.claim(name);
    printer.language.stage.buffers.push(AddedBuffer { name, members, slot });
}

/// One declaration.
struct Resource<'a> {
    name: String,
    /// One of these two says what it is.
    variable: Option<&'a GlobalVariable>,
    members: String,
    class: RegisterClass,
    count: Option<u32>,
    slot: Option<Slot>,
}

fn class_of(printer: &Printer, variable: &GlobalVariable) -> RegisterClass {
    match (variable.kind, printer.module.image_type(variable.element)) {
        (Kind::UniformBuffer | Kind::PushConstant, _) => RegisterClass::Cbv,
        (Kind::Sampler, _) => RegisterClass::Sampler,
        (Kind::StorageBuffer, _) if printer.language.facts.buffers[&variable.id] != BufferView::ReadOnly => {
            RegisterClass::Uav
        }
        (_, Some(image)) if images::is_unordered(printer, image, variable.id) => RegisterClass::Uav,
        _ => RegisterClass::Srv,
    }
}

fn list<'a>(printer: &mut Printer, variables: &'a [GlobalVariable]) -> Vec<Resource<'a>> {
    let (mut resources, mut names) = (Vec::new(), FxHashSet::default());
    let options = &printer.language.options;
    let moves: FxHashMap<Slot, Slot> = options.bindings.iter().rev().copied().collect();
    for variable in variables.iter().filter(|it| it.is_resource()) {
        let name = printer.names.get(variable.id);
        if !names.insert(name.clone()) {
            continue;
        }
        let slot = match variable.kind {
            Kind::PushConstant => options.push_constants_slot,
            _ => source_slot(variable).map(|own| moves.get(&own).copied().unwrap_or(own)),
        };
        let (class, module) = (class_of(printer, variable), printer.module);
        // An array that a specialization constant sizes is taken at its default.
        let length = || module.default_bits(module.argument(variable.ty, 1)).map(|bits| bits as u32);
        let count = module.element_count(variable.ty).or_else(length);
        resources.push(Resource { name, variable: Some(variable), members: String::new(), class, count, slot });
    }
    for AddedBuffer { name, members, slot } in std::mem::take(&mut printer.language.stage.buffers) {
        let class = RegisterClass::Cbv;
        resources.push(Resource { name, variable: None, members, class, count: Some(1), slot });
    }
    resources
}

/// Leaves each resource's slot so that no two have a register in common.
fn assign_registers(printer: &Printer, resources: &mut [Resource]) {
    let (has_spaces, options) = (printer.language.target.model >= 51, &printer.language.options);
    for resource in resources.iter_mut() {
        let is_plain = options.flatten_uniform_blocks && resource.class == RegisterClass::Cbv;
        resource.slot = resource.slot.filter(|_| !options.automatic_registers.contains(&resource.class) && !is_plain);
    }
    if options.spirv_cross_names {
        return;
    }
    let mut wishes: Vec<(Wish, &mut Resource)> = (resources.iter_mut())
        .filter_map(|it| Some((Wish { class: it.class, slot: it.slot?, count: it.count }, it)))
        .collect();
    // Which resources the code uses does not matter, so that stages with the same declarations agree.
    wishes.sort_by_key(|(wish, _)| wish.slot);
    let (mut registers, mut displaced) = (Registers::default(), Vec::new());
    // In Direct3D 11, a pixel shader's render targets take the first registers of the unordered access views.
    if let count @ Some(1..) = Some(printer.language.stage.render_targets).filter(|_| !has_spaces) {
        registers.take(Wish { class: RegisterClass::Uav, slot: Slot::default(), count });
    }
    for (mut wish, resource) in wishes {
        wish.slot.set *= u32::from(has_spaces);
        resource.slot = Some(wish.slot);
        displaced.extend((!registers.take(wish)).then_some((wish, resource)));
    }
    for (wish, resource) in displaced {
        resource.slot = Some(registers.take_elsewhere(wish));
    }
}

pub fn resources(printer: &mut Printer, variables: &[GlobalVariable]) {
    let mut resources = list(printer, variables);
    assign_registers(printer, &mut resources);
    // The constant buffers take several lines each, and come first.
    resources.sort_by_key(|it| it.class != RegisterClass::Cbv);
    for resource in resources {
        let (letter, kind) = match resource.class {
            RegisterClass::Cbv => ('b', "cbv"),
            RegisterClass::Srv => ('t', "srv"),
            RegisterClass::Uav => ('u', "uav"),
            RegisterClass::Sampler => ('s', "sampler"),
        };
        let register = match resource.slot {
            Some(Slot { binding, .. }) if printer.language.target.model < 51 => {
                format!(" : register({letter}{binding})")
            }
            Some(Slot { set, binding }) => format!(" : register({letter}{binding}, space{set})"),
            None => String::new(),
        };
        match resource.variable {
            None => writeln!(printer, "cbuffer {}{register} {{\n{}}};\n", resource.name, resource.members),
            Some(variable) => {
                printer.origin = variable.id;
                match printer.language.member_names.remove(&variable.id) {
                    Some(names) => constant_buffer(printer, variable, &names, &register),
                    None => view(printer, variable, &register),
                }
            }
        }
        let source = resource.variable.and_then(source_slot);
        printer.language.bindings.push(Binding {
            name: resource.name,
            kind,
            source,
            sampler: None,
            target: resource.slot,
        });
    }
}

fn constant_buffer(printer: &mut Printer, variable: &GlobalVariable, names: &[String], register: &str) {
    let members = printer.module.members(variable.ty);
    if printer.language.options.flatten_uniform_blocks {
        printer.push("uniform ");
        super::member(printer, &members[0], &names[0]);
        return printer.push(";\n");
    }
    let has_offsets = crate::prepare::has_packoffset(printer.module, variable.ty);
    write!(printer, "cbuffer {}{register}", printer.names.get(variable.id));
    printer.braces(|printer| {
        for (member, name) in members.iter().zip(names) {
            super::member(printer, member, name);
            if let Some(offset) = member.decorations.offset.filter(|_| has_offsets) {
                write!(printer, " : packoffset(c{}{})", offset / 16, ["", ".y", ".z", ".w"][offset as usize % 16 / 4]);
            }
            printer.push(";\n");
        }
    });
    printer.push(";\n\n");
}

fn view(printer: &mut Printer, variable: &GlobalVariable, register: &str) {
    let module = printer.module;
    if module[variable.ty].op == Op::TypeRuntimeArray {
        require(printer, 51, "an array of resources without a length");
    } else if printer.language.facts.is_interlocked {
        require(printer, 50, "fragment interlock");
    }
    match variable.kind {
        Kind::StorageBuffer if module.element(variable.ty).is_some_and(|it| it != variable.element) => {
            printer.refuse("an array of arrays of buffers")
        }
        Kind::StorageBuffer => {
            let view = printer.language.facts.buffers[&variable.id];
            write!(printer, "{view}");
        }
        Kind::UniformBuffer => {
            require(printer, 51, "an array of uniform buffers");
            write!(printer, "ConstantBuffer<{}>", printer.names.get(variable.element));
        }
        _ if module.is_handle(variable.element) => {
            let is_shared = variable.decorations.qualifiers.intersects(Qualifiers::COHERENT | Qualifiers::VOLATILE);
            let is_coherent = is_shared && class_of(printer, variable) == RegisterClass::Uav;
            printer.push(if is_coherent && !printer.language.facts.is_interlocked { "globallycoherent " } else { "" });
            images::handle_type(printer, variable.element, variable.id);
        }
        _ => {
            printer.push("uniform ");
            types::name(printer, variable.element);
        }
    }
    printer.push(" ");
    printer.name(variable.id);
    types::lengths(printer, variable.ty);
    printer.text.extend([register, ";\n"]);
}
