//! Automatic locations and bindings, and binding shifts, numbered as glslang numbers them.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use shadewright_source::Name;

use super::Linked;
use super::stages::public_name;
use crate::check::is_arrayed;
use crate::memory;
use crate::options::{Client, Options, ResourceKind, Stage};
use crate::program::{Program, Usage, Variable, VariableId};
use crate::qualifiers::{Flags, Key, Storage};
use crate::session::Session;
use crate::types::{Contents, ImageClass, Type};

pub fn assign(session: &Session, stages: &mut [Linked]) {
    let mut numbers = Numbers { next_uniform: session.options.uniform_base, ..Numbers::default() };
    for pass in [Pass::Stated, Pass::Automatic] {
        for stage in stages.iter_mut() {
            let program = &mut stage.program;
            let (mut next_input, mut next_output) = (0, 0);
            for id in program.globals.clone() {
                numbers.bind(session, program, id, pass);
                if session.options.auto_locations && pass == Pass::Automatic {
                    let next = if program.variables[id].qualifiers.storage == Storage::In {
                        &mut next_input
                    } else {
                        &mut next_output
                    };
                    numbers.locate(session, program, id, next);
                }
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Stated,
    Automatic,
}

#[derive(Default)]
struct Numbers {
    /// The bindings that are taken, by set and, if each kind is numbered apart, by kind.
    taken: FxHashMap<(u32, u8), BTreeSet<u32>>,
    /// What earlier stages gave to a name.
    bindings: FxHashMap<Name, u32>,
    uniform_locations: FxHashMap<Name, u32>,
    next_uniform: u32,
}

fn resource_kind(program: &Program, variable: &Variable) -> Option<ResourceKind> {
    let layout = &variable.qualifiers.layout;
    let is_unbound = [Key::PushConstant, Key::ShaderRecord, Key::HitObjectRecord, Key::DescriptorHeap]
        .iter()
        .any(|&key| layout.has(key));
    Some(match (variable.qualifiers.storage, program.types.innermost(variable.ty)) {
        _ if is_unbound => return None,
        (Storage::Buffer, _) => ResourceKind::StorageBuffer,
        (Storage::Uniform, Type::Struct(id)) if program.types.structs[id].block.is_some() => {
            ResourceKind::UniformBuffer
        }
        (Storage::Uniform, Type::Image(image)) if image.class == ImageClass::Sampler => ResourceKind::CombinedSampler,
        (Storage::Uniform, Type::Image(image)) if image.class == ImageClass::Texture || image.shape.is_attachment() => {
            ResourceKind::Texture
        }
        (Storage::Uniform, Type::Image(_) | Type::Generic(_)) => ResourceKind::Image,
        (Storage::Uniform, Type::Sampler(_)) => ResourceKind::Sampler,
        (Storage::Uniform, Type::AccelerationStructure) => ResourceKind::AccelerationStructure,
        _ => return None,
    })
}

fn shift(options: &Options, kind: ResourceKind, stage: Stage, set: u32) -> Option<u32> {
    let fitting = options
        .binding_shifts
        .iter()
        .filter(|it| it.kind == kind && it.stage.is_none_or(|it| it == stage) && it.set.is_none_or(|it| it == set));
    let shift_of_kind = fitting.max_by_key(|it| it.set.is_some()).map(|it| it.by);
    shift_of_kind.or_else(|| {
        (kind == ResourceKind::CombinedSampler).then(|| shift(options, ResourceKind::Texture, stage, set))?
    })
}

impl Numbers {
    fn bind(&mut self, session: &Session, program: &mut Program, id: VariableId, pass: Pass) {
        let (options, stage, variable) = (session.options, program.dialect.stage, &program.variables[id]);
        let Some(kind) = resource_kind(program, variable) else { return };
        let (name, layout) = (public_name(program, variable), &variable.qualifiers.layout);
        let for_stage = |wanted: Option<Stage>| wanted.is_none_or(|it| it == stage);
        let explicit = options.explicit_bindings.iter().find(|it| for_stage(it.0) && it.1 == session.names[name]);
        let default_set = options.default_sets.iter().rfind(|it| for_stage(it.0)).map(|it| it.1);
        let set = explicit.map(|it| it.2).or(layout.get(Key::Set)).or(default_set).unwrap_or(0);
        let base = shift(options, kind, stage, set).unwrap_or(0);
        // In OpenGL, each element of an array takes a binding.
        let count = if options.client == Client::Vulkan {
            1
        } else {
            program.types.element_count(variable.ty).min(u16::MAX.into())
        };
        let taken = self.taken.entry((set, if options.bindings_per_kind { kind as u8 } else { 0 })).or_default();
        let binding =
            match (pass, explicit.map(|it| it.3).or(layout.get(Key::Binding).map(|it| it.saturating_add(base)))) {
                (Pass::Stated, Some(binding)) => binding,
                (Pass::Automatic, None) if options.auto_bindings && variable.usage.contains(Usage::USED) => {
                    let is_free = |first: &u32| taken.range(*first..first.saturating_add(count)).next().is_none();
                    *self.bindings.entry(name).or_insert_with(|| (base..).find(is_free).unwrap_or(base))
                }
                _ => return program.variables[id].qualifiers.layout.set(Key::Set, set),
            };
        if options.auto_bindings {
            taken.extend(binding..binding.saturating_add(count));
            self.bindings.insert(name, binding);
        }
        [(Key::Set, set), (Key::Binding, binding)]
            .into_iter()
            .for_each(|(key, value)| program.variables[id].qualifiers.layout.set(key, value));
    }

    fn locate(&mut self, session: &Session, program: &mut Program, id: VariableId, next: &mut u32) {
        let (variable, types) = (&program.variables[id], &program.types);
        let (qualifiers, block) = (&variable.qualifiers, types.as_block(variable.ty));
        let has_placed_members =
            block.is_some_and(|id| types.structs[id].members.iter().any(|it| it.qualifiers.layout.has(Key::Location)));
        if qualifiers.layout.has(Key::Location)
            || has_placed_members
            || variable.usage.contains(Usage::PREDECLARED)
            || !qualifiers.intrinsics.is_empty()
        {
            return;
        }
        let location = if qualifiers.storage.is_varying() && !qualifiers.flags.contains(Flags::PER_TASK) {
            let element = types
                .as_array(variable.ty)
                .filter(|_| is_arrayed(program.dialect.stage, qualifiers))
                .map_or(variable.ty, |it| it.0);
            let splits_wide = (program.dialect.stage, qualifiers.storage) != (Stage::Vertex, Storage::In)
                || program.dialect.is_vulkan();
            std::mem::replace(next, next.saturating_add(memory::locations(types, element, splits_wide)))
        } else if qualifiers.storage == Storage::Uniform
            && block.is_none()
            && session.options.client == Client::OpenGl
            && !types.contains(variable.ty, Contents::COUNTER)
        {
            let stated =
                session.options.uniform_locations.iter().find(|it| it.0 == session.names[variable.name]).map(|it| it.1);
            let after = self.next_uniform.saturating_add(memory::uniform_locations(types, variable.ty));
            stated.unwrap_or_else(|| {
                *self
                    .uniform_locations
                    .entry(variable.name)
                    .or_insert_with(|| std::mem::replace(&mut self.next_uniform, after))
            })
        } else {
            return;
        };
        program.variables[id].qualifiers.layout.set(Key::Location, location);
    }
}
