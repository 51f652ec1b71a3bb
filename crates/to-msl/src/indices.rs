//! The index of each resource. Metal has no sets: buffers, textures and samplers each have one table, and so has each
//! argument buffer, for all three together.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{GlobalVariable, Id, Kind, Module};
use shadewright_lift::Slot;

use crate::{Conventions, Options};

/// What an index counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Table {
    Buffers,
    Textures,
    Samplers,
    /// The argument buffer of that set.
    Arguments(u32),
}

impl Table {
    /// The attribute that gives an index, and how many indices there are.
    pub fn attribute(self) -> (&'static str, u32) {
        match self {
            Table::Buffers => ("buffer", 31),
            Table::Textures => ("texture", 128),
            Table::Samplers => ("sampler", 16),
            Table::Arguments(_) => ("id", u32::MAX),
        }
    }
}

/// The indices of one resource, or of the texture or the sampler of a combined one.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub table: Table,
    pub first: u32,
    pub count: u32,
}

impl Range {
    pub fn end(self) -> u32 {
        self.first.saturating_add(self.count)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Resource {
    pub own: Range,
    /// The sampler that comes with a texture.
    pub sampler: Option<Range>,
}

#[derive(Default)]
pub struct Indices {
    pub resources: FxHashMap<Id, Resource>,
    /// For each table, the index after all that are taken or counted.
    next: FxHashMap<Table, u32>,
    /// The ranges that the host has chosen, which counting passes over.
    chosen: Vec<Range>,
}

pub fn slot(variable: &GlobalVariable) -> Option<Slot> {
    variable.slot().map(|(set, binding)| Slot { set, binding })
}

/// The argument buffer that a resource belongs in, if any.
pub fn argument_buffer(variable: &GlobalVariable, options: &Options) -> Option<u32> {
    let set = variable.decorations.set.unwrap_or(0);
    (options.argument_buffers && variable.kind.is_descriptor() && !options.discrete_sets.contains(&set)).then_some(set)
}

/// Whether an input attachment is a colour that the entry point is given, and no texture.
pub fn is_fetched(variable: &GlobalVariable, options: &Options) -> bool {
    variable.kind == Kind::InputAttachment && options.framebuffer_fetch
}

/// How many descriptors a variable has. An array without a length counts as one.
fn descriptor_count(module: &Module, variable: &GlobalVariable) -> u32 {
    let arrays = std::iter::successors(Some(variable.ty), |&ty| module.element(ty));
    let lengths =
        arrays.filter(|&ty| module.element(ty).is_some()).map(|ty| module.default_bits(module.argument(ty, 1)));
    lengths.fold(1, |count: u32, length| count.saturating_mul(length.unwrap_or(1) as u32))
}

impl Indices {
    /// Numbers the resources of a module, of which the entry point refers to those that are `used`.
    pub fn assign(module: &Module, used: &FxHashSet<Id>, options: &Options) -> Indices {
        let mut variables = module.global_variables();
        variables.retain(|it| {
            let is_counted = options.conventions == Conventions::Shadewright
                || used.contains(&it.id)
                || options.whole_argument_buffers && argument_buffer(it, options).is_some();
            it.is_resource() && is_counted && !is_fetched(it, options)
        });
        if options.conventions == Conventions::Shadewright {
            variables.sort_by_key(|it| (it.kind == Kind::PushConstant, it.slot()));
        }
        let choices: FxHashMap<Slot, u32> = options.bindings.iter().map(|&(from, to)| (from, to.binding)).collect();
        let mut indices = Indices::default();
        let sets = variables.iter().filter_map(|it| argument_buffer(it, options));
        indices.next.extend(sets.max().map(|last| (Table::Buffers, last.saturating_add(1))));

        let ranges = |variable: &GlobalVariable| {
            let own = match variable.kind {
                Kind::UniformBuffer | Kind::StorageBuffer | Kind::PushConstant => Table::Buffers,
                Kind::Sampler => Table::Samplers,
                _ => Table::Textures,
            };
            let (set, count) = (argument_buffer(variable, options), descriptor_count(module, variable));
            let range = |table| Range { table: set.map_or(table, Table::Arguments), first: 0, count };
            (range(own), (variable.kind == Kind::CombinedImageSampler).then(|| range(Table::Samplers)))
        };
        let choice = |variable: &GlobalVariable| match slot(variable) {
            Some(slot) => choices.get(&slot).copied().or(options.bindings_as_indices.then_some(slot.binding)),
            None => (options.bindings_as_indices && !options.argument_buffers).then_some(0),
        };
        for (variable, first) in variables.iter().filter_map(|it| Some((it, choice(it)?))) {
            let (own, sampler) = ranges(variable);
            let own = Range { first, ..own };
            let sampler =
                sampler.map(|it| Range { first: if it.table == own.table { own.end() } else { first }, ..it });
            indices.chosen.extend([own].into_iter().chain(sampler));
            indices.resources.insert(variable.id, Resource { own, sampler });
        }
        indices.chosen.sort_by_key(|range| range.first);
        let mut buffers = FxHashMap::default();
        for variable in variables.iter().filter(|it| choice(it).is_none()) {
            let (own, sampler) = ranges(variable);
            // Buffers at one binding are views of the same bytes.
            let own = match variable.kind.is_buffer() && variable.slot().is_some()
                || variable.kind == Kind::PushConstant
            {
                true => {
                    Range { count: own.count, ..*buffers.entry(variable.slot()).or_insert_with(|| indices.take(own)) }
                }
                false => indices.take(own),
            };
            let resource = Resource { own, sampler: sampler.map(|range| indices.take(range)) };
            indices.resources.insert(variable.id, resource);
        }
        indices
    }

    /// Moves `range` to the next indices of its table that are free.
    pub fn take(&mut self, mut range: Range) -> Range {
        let next = self.next.entry(range.table).or_default();
        range.first = *next;
        for chosen in &self.chosen {
            if chosen.table == range.table && chosen.first < range.end() && range.first < chosen.end() {
                range.first = chosen.end();
            }
        }
        *next = range.end();
        range
    }
}
