//! What can be said only of whole programs: of one stage once all its files are checked, and of stages together.

mod bindings;
mod calls;
mod default_blocks;
mod locations;
mod opaque_members;
mod rules;
mod stages;
mod trim;
mod vulkan;

pub use default_blocks::merge_default_blocks;
pub use opaque_members::{has_opaque_members, opaque_members};

use shadewright_spirv::BuiltIn;
pub use stages::{match_stages, types_match};

use crate::messages;
use crate::options::{Client, Stage};
use crate::program::{FunctionId, Program, Usage, VariableId};
use crate::qualifiers::{Key, Storage};
use crate::session::Session;
use crate::tables::{Feature, Resource};
use crate::types::{Length, Types};

/// A stage that is ready to be emitted.
pub struct Linked {
    pub program: Program,
    pub entry_point: Option<FunctionId>,
    /// The functions to emit, each after those that it calls.
    pub functions: Vec<FunctionId>,
    /// Whether it breaks a rule of Vulkan's that glslang does not enforce.
    pub is_beyond_vulkan: bool,
}

/// Finds a stage's entry point and the functions that it reaches, and checks the rules for a whole stage.
pub fn link(session: &mut Session, mut program: Program) -> Linked {
    let options = session.options;
    if options.relaxed_rules.is_some() {
        opaque_members::detach(session, &mut program);
    }
    let stream = |&id: &VariableId| program.variables[id].qualifiers.layout.get(Key::Stream);
    if program.dialect.stage == Stage::Geometry && program.globals.iter().any(|id| stream(id) > Some(0)) {
        program.layout.set(Key::Stream, 1);
    }
    let name = options.source_entry_point.as_deref().unwrap_or("main");
    let entry_point = session
        .names
        .get(name)
        .and_then(|name| *program.overloads.get(name)?)
        .filter(|&id| program.functions[id].body.is_some());

    if !options.link {
        let functions = program.functions.ids().collect();
        return Linked { program, entry_point: None, functions, is_beyond_vulkan: false };
    }
    if entry_point.is_none() {
        session.report(messages::no_entry_point(program.dialect.stage, name));
    }
    let mut roots = program.initializer_calls.clone();
    roots.extend(entry_point);
    roots.extend(
        program.functions.iter().filter(|(_, it)| options.keep_uncalled && it.body.is_some()).map(|(id, _)| id),
    );
    let functions = calls::call_order(session, &program, &roots);
    rules::check_stage(session, &program);
    let is_beyond_vulkan = options.client == Client::Vulkan && vulkan::check_stage(session, &program);
    Linked { program, entry_point, functions, is_beyond_vulkan }
}

/// Gives resources, inputs and outputs their numbers, and drops idle ones if asked to. `stages` are in pipeline order.
pub fn assign(session: &Session, stages: &mut [Linked]) {
    // Locations come first, since their order depends on which bindings the shader itself states.
    if session.options.auto_locations {
        locations::assign(session, stages);
    }
    bindings::assign(session, stages);
    if session.options.trim_interfaces {
        trim::trim_interfaces(stages);
    }
}

/// Gives each array that still has no length the one that its indices need.
pub fn size_arrays(session: &Session, program: &mut Program) {
    if program.copies_distances {
        equalize_distances(&mut program.types);
    }
    let types = &mut program.types;
    for variable in program.variables.values_mut().iter_mut().filter(|it| it.ty.is_array()) {
        let is_open =
            variable.usage.contains(Usage::RUNTIME_SIZED) || variable.qualifiers.layout.has(Key::DescriptorHeap);
        if types.is_unsized(variable.ty) && !is_open {
            let samples = (session.options.resources.get(Resource::MaxSamples) as u32).div_ceil(32);
            variable.ty = types.resized(
                variable.ty,
                if variable.built_in == Some(BuiltIn::SampleMask) { samples } else { variable.implicit_length }.max(1),
            );
        }
    }
    for id in types.structs.ids() {
        let storage = types.structs[id].block.as_ref().map_or(Storage::Local, |block| block.storage);
        let ends_open = storage == Storage::Buffer
            || storage.is_heap()
            || storage == Storage::Uniform && program.dialect.has(Feature::UnsizedUniformMember);
        for index in 0..types.structs[id].members.len().saturating_sub(ends_open.into()) {
            let member = &types.structs[id].members[index];
            let (ty, length) = (member.ty, member.implicit_length.max(1));
            types.structs[id].members[index].ty = match types.as_array(ty) {
                Some((_, Length::Unsized)) => types.resized(ty, length),
                Some((inner, outer)) if types.is_unsized(inner) => {
                    let inner = types.resized(inner, length);
                    types.array(inner, outer)
                }
                _ => continue,
            };
        }
    }
}

/// Gives all unsized arrays of clip distances one length, and those of cull distances another, so that they can be copied.
fn equalize_distances(types: &mut Types) {
    for built_in in [BuiltIn::ClipDistance, BuiltIn::CullDistance] {
        let members = types.structs.values_mut().iter_mut().flat_map(|it| &mut it.members);
        let arrays: Vec<_> = members.filter(|it| it.built_in == Some(built_in)).collect();
        let longest = arrays.iter().map(|it| it.implicit_length).max().unwrap_or(0);
        arrays.into_iter().for_each(|it| it.implicit_length = longest);
    }
}
