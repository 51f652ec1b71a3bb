//! The third stage: rules that span instructions.

mod blocks;
mod built_in;
mod built_in_table;
mod constructs;
mod decoration;
mod entry;
mod explicit_layout;
mod extent;
mod flow;
mod graph;
mod interface;
mod location;
mod pointers;
mod reach;
mod uses;
mod variable_pointers;

use shadewright_spirv::Capability;

use crate::context::Context;
use crate::fault::Result;
use crate::index::EntryPoint;

pub fn check(context: &Context) -> Result {
    let calls = entry::call_graph(context);
    entry::check_declarations(context, &calls)?;
    check_code(context)?;
    let mut reach = reach::Reach::new(context, &calls);
    let mut each_entry = |check: fn(&Context, &EntryPoint, &reach::Reach) -> Result| {
        context.entry_points.iter().try_for_each(|entry| {
            reach.compute(context, entry)?;
            check(context, entry, &reach)
        })
    };
    each_entry(interface::check_decorations)?;
    decoration::check(context)?;
    explicit_layout::check(context)?;
    each_entry(interface::check_listing)?;
    built_in::check_declarations(context)?;
    each_entry(built_in::check_entry)?;
    each_entry(entry::check_reach)?;
    pointers::check(context)?;
    if context.has(Capability::GraphARM) { graph::check(context) } else { Ok(()) }
}

pub fn check_code(context: &Context) -> Result {
    let mut flow = flow::Flow::default();
    context.functions.iter().try_for_each(|function| flow.check(context, function))?;
    uses::check(context)
}
