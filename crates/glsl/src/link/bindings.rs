//! Sets and bindings: shifts, and automatic numbers in glslang's order.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::Name;

use super::Linked;
use super::stages::public_name;
use crate::options::{Client, Options, ResourceKind, Stage};
use crate::program::{Program, Variable, VariableId};
use crate::qualifiers::{Key, Storage};
use crate::session::Session;
use crate::types::{ImageClass, Type};

/// Stated bindings are taken first, in all stages. Then each resource that code reaches gets the first free one.
///
/// glslang numbers each stage alone. We do too, except where that would give two resources of a program one binding.
pub fn assign(session: &Session, stages: &mut [Linked]) {
    let (mut numbers, mut unbound) = (Numbers::default(), Vec::new());
    for (index, stage) in stages.iter_mut().enumerate() {
        let live = live_resources(stage);
        for id in stage.program.globals.clone() {
            let Some(request) = request(session, &mut stage.program, id) else { continue };
            match request.stated {
                Some(binding) => numbers.take(session.options, &request, binding, &mut stage.program.variables[id]),
                None if session.options.auto_bindings && live.contains(&id) => unbound.push((index, id, request)),
                None => {}
            }
        }
    }
    for (index, id, request) in unbound {
        let binding = numbers.first_free(&request);
        numbers.take(session.options, &request, binding, &mut stages[index].program.variables[id]);
    }
}

/// The resources that the emitted functions name. A texture's first use also says whether it is a depth image.
fn live_resources(stage: &mut Linked) -> FxHashSet<VariableId> {
    let (program, mut live) = (&mut stage.program, FxHashSet::default());
    if program.resource_uses.is_empty() {
        return live;
    }
    let called: FxHashSet<_> = stage.functions.iter().copied().collect();
    for &crate::program::ResourceUse { function, variable: id, node } in &program.resource_uses {
        if function.is_none_or(|it| called.contains(&it)) && live.insert(id) {
            program.variables[id].compared = program.comparisons.get(&node).copied();
        }
    }
    live
}

/// Resources that cannot share a number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Space {
    set: u32,
    /// If each kind of resource is numbered apart.
    kind: Option<u8>,
    /// If it is about one stage only.
    stage: Option<Stage>,
}

/// What one resource needs of the numbering.
struct Request {
    name: Name,
    /// Its space in its stage, and in the whole program. OpenGL binds each kind of resource apart.
    spaces: [Space; 2],
    /// Where automatic numbers start.
    base: u32,
    stated: Option<u32>,
    count: u32,
}

/// Gives a resource its set, and says what it asks for.
fn request(session: &Session, program: &mut Program, id: VariableId) -> Option<Request> {
    let (options, stage, variable) = (session.options, program.dialect.stage, &program.variables[id]);
    let is_dropped = options.combine_samplers && matches!(program.types.innermost(variable.ty), Type::Sampler(_));
    let Some(kind) = resource_kind(program, variable).filter(|_| !is_dropped) else {
        let is_loose = variable.qualifiers.storage == Storage::Uniform && options.client == Client::OpenGl;
        if is_loose && options.auto_locations {
            program.variables[id].qualifiers.layout.set(Key::Set, 0);
        }
        return None;
    };
    let (name, layout) = (public_name(program, variable), &variable.qualifiers.layout);
    let for_stage = |wanted: Option<Stage>| wanted.is_none_or(|it| it == stage);
    let explicit =
        options.explicit_bindings.iter().find(|(stage, own, ..)| for_stage(*stage) && *own == session.names[name]);
    let (explicit_set, explicit_binding) = explicit.map(|&(.., set, binding)| (set, binding)).unzip();
    let default_set = options.default_sets.iter().rfind(|&&(stage, _)| for_stage(stage)).map(|&(_, set)| set);
    let set = explicit_set.or(layout.get(Key::Set)).or(default_set).unwrap_or(0);
    let base = shift(options, kind, stage, set).unwrap_or(0);
    let stated = explicit_binding.or(layout.get(Key::Binding).map(|it| it.saturating_add(base)));
    // In OpenGL, each element of an array takes a binding.
    let count = if options.client == Client::Vulkan { 1 } else { program.types.element_count(variable.ty) };
    let is_loose =
        matches!(program.types.innermost(variable.ty), Type::Struct(id) if program.types.structs[id].block.is_none());
    let is_mapped = options.auto_bindings || options.auto_locations && options.client == Client::OpenGl;
    if is_loose && !is_mapped {
        return None;
    }
    program.variables[id].qualifiers.layout.set(Key::Set, set);
    let own = Space { set, kind: options.bindings_per_kind.then_some(kind as u8), stage: Some(stage) };
    let shared = match options.client {
        Client::OpenGl if is_loose => own,
        Client::OpenGl => Space { set, kind: Some(kind as u8), stage: None },
        _ => Space { stage: None, ..own },
    };
    Some(Request { name, spaces: [own, shared], base, stated, count: count.min(u16::MAX.into()) })
}

fn resource_kind(program: &Program, variable: &Variable) -> Option<ResourceKind> {
    const UNBOUND: [Key; 4] = [Key::PushConstant, Key::ShaderRecord, Key::HitObjectRecord, Key::DescriptorHeap];
    let qualifiers = &variable.qualifiers;
    if !qualifiers.storage.is_resource() || UNBOUND.iter().any(|&key| qualifiers.layout.has(key)) {
        return None;
    }
    Some(match program.types.innermost(variable.ty) {
        _ if qualifiers.storage == Storage::Buffer => ResourceKind::StorageBuffer,
        // OpenGL's loose structures need no binding, but take one in glslang, which moves those after them.
        Type::Struct(_) => ResourceKind::UniformBuffer,
        Type::Image(image) if image.class == ImageClass::Sampler => ResourceKind::CombinedSampler,
        Type::Image(image) if image.class == ImageClass::Texture || image.shape.is_attachment() => {
            ResourceKind::Texture
        }
        Type::Image(_) | Type::Generic(_) => ResourceKind::Image,
        Type::Sampler(_) => ResourceKind::Sampler,
        Type::AccelerationStructure => ResourceKind::AccelerationStructure,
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

/// The bindings that have been given out, in all stages.
#[derive(Default)]
struct Numbers {
    taken: BTreeSet<(Space, u32)>,
    /// What other stages gave to a name. A stage with another set or shift has numbers of its own.
    named: FxHashMap<(Name, Space, u32), u32>,
    /// For each base, where the search goes on: all below that is taken.
    searched: FxHashMap<([Space; 2], u32), u32>,
}

impl Numbers {
    fn take(&mut self, options: &Options, request: &Request, binding: u32, variable: &mut Variable) {
        variable.qualifiers.layout.set(Key::Binding, binding);
        if options.auto_bindings {
            for space in request.spaces {
                self.taken.extend((binding..binding.saturating_add(request.count)).map(|it| (space, it)));
            }
            self.named.insert((request.name, request.spaces[1], request.base), binding);
        }
    }

    fn first_free(&mut self, &Request { name, spaces, base, count, .. }: &Request) -> u32 {
        if let Some(&known) = self.named.get(&(name, spaces[1], base)) {
            return known;
        }
        let last_taken = |space, first: u32, count| {
            self.taken.range((space, first)..(space, first.saturating_add(count))).next_back().map(|&(_, it)| it)
        };
        let search = |mut first: u32, count| {
            while let Some(taken) = spaces.iter().find_map(|&space| last_taken(space, first, count)) {
                first = taken + 1;
            }
            first
        };
        let start = self.searched.entry((spaces, base)).or_insert(base);
        *start = search(*start, 1);
        search(*start, count)
    }
}
