//! Automatic locations. They count up in the order of declaration, as glslang's do, but step over those that are taken.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shadewright_source::Name;

use super::Linked;
use super::stages::{per_vertex, public_name};
use crate::memory;
use crate::options::{Client, Stage};
use crate::program::{Program, Usage, Variable, VariableId};
use crate::qualifiers::{Key, Qualifiers, Storage};
use crate::session::Session;
use crate::types::Contents;

/// `stages` are in pipeline order.
pub fn assign(session: &Session, stages: &mut [Linked]) {
    let mut outputs = FxHashMap::default();
    for index in 0..stages.len() {
        let (stage, later) = stages[index..].split_first_mut().expect("the index is in range");
        let program = &mut stage.program;
        place_inputs(program, &outputs);
        let next = later.first().map(|it| &it.program).filter(|it| it.dialect.stage <= Stage::Fragment);
        place_outputs(program, next);
        let located = |it: &Variable| Some((public_name(program, it), it.qualifiers.layout.get(Key::Location)?));
        outputs =
            variables(program, Storage::Out).filter(|_| next.is_some()).filter_map(|(_, it)| located(it)).collect();
    }
    if session.options.client == Client::OpenGl {
        place_uniforms(session, stages);
    }
}

/// An input gets the location of the output of its name.
fn place_inputs(program: &mut Program, outputs: &FxHashMap<Name, u32>) {
    for id in unplaced(program, Storage::In) {
        if let Some(&location) = outputs.get(&public_name(program, &program.variables[id])) {
            program.variables[id].qualifiers.layout.set(Key::Location, location);
        }
    }
    let mut counter = Counter::new(taken(program, Storage::In));
    for id in unplaced(program, Storage::In) {
        let location = counter.take(size(program, &program.variables[id]));
        program.variables[id].qualifiers.layout.set(Key::Location, location);
    }
}

fn place_outputs(program: &mut Program, next: Option<&Program>) {
    let (outputs, mut taken_here) = (unplaced(program, Storage::Out), taken(program, Storage::Out));
    if let Some(next) = next {
        // An output that will hand its location to an input needs one that is free in both stages.
        let name = |program: &Program, id: VariableId| public_name(program, &program.variables[id]);
        let waiting: rustc_hash::FxHashSet<_> = unplaced(next, Storage::In).iter().map(|&id| name(next, id)).collect();
        if outputs.iter().any(|&id| waiting.contains(&name(program, id))) {
            taken_here.extend(taken(next, Storage::In));
        }
    }
    let mut counter = Counter::new(taken_here);
    for id in outputs {
        let location = counter.take(size(program, &program.variables[id]));
        program.variables[id].qualifiers.layout.set(Key::Location, location);
    }
}

/// OpenGL's loose uniforms, which all stages share.
fn place_uniforms(session: &Session, stages: &mut [Linked]) {
    let (mut named, mut stated) = (FxHashMap::default(), Vec::new());
    for program in stages.iter().map(|it| &it.program) {
        for (_, it) in variables(program, Storage::Uniform) {
            let asked = session.options.uniform_locations.iter().find(|(name, _)| *name == session.names[it.name]);
            if let Some(first) = it.qualifiers.layout.get(Key::Location).or(asked.map(|&(_, location)| location)) {
                named.insert(it.name, first);
                stated.push(first..first.saturating_add(memory::uniform_locations(&program.types, it.ty)));
            }
        }
    }
    let mut counter = Counter { next: session.options.uniform_base, ..Counter::new(stated) };
    for program in stages.iter_mut().map(|it| &mut it.program) {
        // glslang starts with the uniforms that state a binding.
        let mut uniforms = unplaced(program, Storage::Uniform);
        shadewright_source::sort_by_number(&mut uniforms, |&id| {
            (!program.variables[id].qualifiers.layout.has(Key::Binding)).into()
        });
        for id in uniforms {
            let (types, variable) = (&program.types, &mut program.variables[id]);
            if types.as_block(variable.ty).is_none() && !types.contains(variable.ty, Contents::COUNTER) {
                let fresh = || counter.take(memory::uniform_locations(types, variable.ty));
                variable.qualifiers.layout.set(Key::Location, *named.entry(variable.name).or_insert_with(fresh));
            }
        }
    }
}

fn variables(program: &Program, storage: Storage) -> impl Iterator<Item = (VariableId, &Variable)> {
    program
        .globals
        .iter()
        .map(|&id| (id, &program.variables[id]))
        .filter(move |(_, it)| it.qualifiers.storage == storage)
}

fn unplaced(program: &Program, storage: Storage) -> Vec<VariableId> {
    let needs_one = |it: &Variable| {
        stated_ranges(program, it).next().is_none()
            && !it.usage.contains(Usage::PREDECLARED)
            && it.qualifiers.intrinsics.is_empty()
    };
    variables(program, storage).filter(|(_, it)| needs_one(it)).map(|(id, _)| id).collect()
}

pub(super) fn taken(program: &Program, storage: Storage) -> Vec<Range<u32>> {
    variables(program, storage).flat_map(|(_, it)| stated_ranges(program, it)).collect()
}

/// The locations of a variable, or of a block's members.
pub(super) fn stated_ranges<'a>(program: &'a Program, variable: &'a Variable) -> impl Iterator<Item = Range<u32>> + 'a {
    let types = &program.types;
    let members = types.as_block(variable.ty).into_iter().flat_map(|id| &types.structs[id].members);
    let range = move |(ty, qualifiers): (_, &Qualifiers)| {
        let first = qualifiers.layout.get(Key::Location)?;
        Some(first..first.saturating_add(memory::locations(types, memory::one_view(types, ty, qualifiers), true)))
    };
    let whole = (per_vertex(program, variable), &variable.qualifiers);
    std::iter::once(whole).chain(members.map(|it| (it.ty, &it.qualifiers))).filter_map(range)
}

fn size(program: &Program, variable: &Variable) -> u32 {
    let is_attribute = (program.dialect.stage, variable.qualifiers.storage) == (Stage::Vertex, Storage::In);
    let ty = memory::one_view(&program.types, per_vertex(program, variable), &variable.qualifiers);
    memory::locations(&program.types, ty, !is_attribute || program.dialect.is_vulkan())
}

/// Hands out locations in rising order.
struct Counter {
    next: u32,
    /// What is still to be stepped over, the lowest last.
    taken: Vec<Range<u32>>,
}

impl Counter {
    fn new(mut taken: Vec<Range<u32>>) -> Self {
        shadewright_source::sort_by_number(&mut taken, |it| (u32::MAX - it.start).into());
        Self { next: 0, taken }
    }

    fn take(&mut self, count: u32) -> u32 {
        while let Some(range) = self.taken.pop_if(|it| it.start < self.next.saturating_add(count)) {
            self.next = self.next.max(range.end);
        }
        let after = self.next.saturating_add(count);
        std::mem::replace(&mut self.next, after)
    }
}
