//! Automatic locations and bindings, and binding shifts, numbered as glslang numbers them.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::Name;

use super::Linked;
use super::stages::{per_vertex, public_name};

use crate::memory;
use crate::options::{Client, Options, ResourceKind, Stage};
use crate::program::{Program, Usage, Variable, VariableId};
use crate::qualifiers::{Key, Storage};
use crate::session::Session;
use crate::types::{Contents, ImageClass, Type};

pub fn assign(session: &Session, stages: &mut [Linked]) {
    let mut numbers = Numbers { next_uniform: session.options.uniform_base, ..Numbers::default() };
    for pass in [Pass::Stated, Pass::Automatic] {
        for stage in stages.iter_mut() {
            let program = &mut stage.program;
            let called: FxHashSet<_> = stage.functions.iter().copied().collect();
            let is_reached = |function: Option<_>| function.is_none_or(|it| called.contains(&it));
            let mut live = FxHashSet::default();
            for &(_, id, node) in program.resource_uses.iter().filter(|it| is_reached(it.0)) {
                if live.insert(id) {
                    program.variables[id].compared = program.comparisons.get(&node).copied();
                }
            }
            let [mut next_input, mut next_output] = [0, 0];
            for id in program.globals.clone() {
                numbers.bind(session, program, id, pass, live.contains(&id));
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
    outputs: FxHashMap<Name, (Stage, u32)>,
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
    fitting.max_by_key(|it| it.set.is_some()).map(|it| it.by)
}

/// The first of `count` locations, from `first` on, that no other variable of this storage has.
fn first_free(program: &Program, storage: Storage, first: u32, count: u32) -> u32 {
    let others = program.globals.iter().map(|&id| &program.variables[id]).filter(|it| it.qualifiers.storage == storage);
    let size = |it| memory::locations(&program.types, per_vertex(program, it), true);
    let mut taken: Vec<_> =
        others.filter_map(|it| Some((it.qualifiers.layout.get(Key::Location)?, size(it)))).collect();
    taken.sort_unstable();
    taken.into_iter().fold(first, |first, (start, size)| {
        if start < first.saturating_add(count) { first.max(start.saturating_add(size)) } else { first }
    })
}

impl Numbers {
    fn bind(&mut self, session: &Session, program: &mut Program, id: VariableId, pass: Pass, is_live: bool) {
        let (options, stage, variable) = (session.options, program.dialect.stage, &program.variables[id]);
        let Some(kind) = resource_kind(program, variable) else {
            if options.client == Client::OpenGl
                && options.auto_locations
                && variable.qualifiers.storage == Storage::Uniform
            {
                program.variables[id].qualifiers.layout.set(Key::Set, 0);
            }
            return;
        };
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
                (Pass::Automatic, None) if options.auto_bindings && is_live => {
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
        let location = if qualifiers.storage.is_varying() {
            let element = per_vertex(program, variable);
            let splits_wide = (program.dialect.stage, qualifiers.storage) != (Stage::Vertex, Storage::In)
                || program.dialect.is_vulkan();
            let count = memory::locations(types, memory::one_view(types, element, qualifiers), splits_wide);
            let (name, stage) = (public_name(program, variable), program.dialect.stage);
            let fed =
                self.outputs.get(&name).filter(|it| qualifiers.storage == Storage::In && it.0 < stage).map(|it| it.1);
            let location = fed.unwrap_or_else(|| first_free(program, qualifiers.storage, *next, count));
            *next = location.saturating_add(count).max(*next);
            if qualifiers.storage == Storage::Out {
                self.outputs.insert(name, (stage, location));
            }
            location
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
