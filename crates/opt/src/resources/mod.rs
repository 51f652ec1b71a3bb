//! Passes that change what a host sees: bindings, arrays of descriptors, samplers, members and inputs.

mod arrays;
mod bindings;
mod indexing;
mod inputs;
mod members;
mod packing;
mod samplers;

pub use arrays::{flatten_arrays, split_descriptors};
pub use bindings::{resolve_conflicts, switch_set};
pub use indexing::switch_on_indices;
pub use inputs::{shorten_inputs, unlist_unused};
pub use members::remove_dead_members;
pub use packing::pack;
pub use samplers::{combine_samplers, split_samplers};
use shadewright_ir::{Id, Module};

use crate::Error;

/// The error for a resource that a pass cannot rewrite. `why` goes on from the resource's name.
#[cold]
fn cannot(module: &Module, variable: Id, why: &str) -> Error {
    let name = module.name(variable).map_or_else(|| format!("%{}", module.number_as_read(variable)), Into::into);
    Error::Unsupported(format!("`{}` {why}", name.escape_debug()))
}

/// Makes each entry point list what `parts` gives for a variable in its place, if that is anything.
fn relist(module: &mut Module, parts: impl Fn(Id) -> Option<Vec<Id>>) {
    for entry_point in &mut module.entry_points {
        entry_point.interface = entry_point.interface.iter().flat_map(|&id| parts(id).unwrap_or(vec![id])).collect();
    }
}
