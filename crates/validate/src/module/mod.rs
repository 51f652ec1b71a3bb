//! The third stage: rules that span instructions.

mod built_in;
mod built_in_table;
mod constructs;
mod decoration;
mod entry;
mod explicit_layout;
mod flow;
mod graph;
mod interface;
mod location;
mod pointers;
mod uses;

use shadewright_spirv::Capability;

use crate::context::Context;
use crate::fault::Result;

pub fn check(context: &Context) -> Result {
    let calls = entry::call_graph(context);
    entry::check_declarations(context, &calls)?;
    let mut flow = flow::Flow::default();
    context.functions.iter().try_for_each(|function| flow.check(context, function))?;
    uses::check(context)?;
    decoration::check(context)?;
    built_in::check_declarations(context)?;
    let mut reach = entry::Reach::default();
    for entry in &context.entry_points {
        reach.compute(context, &calls, entry)?;
        interface::check(context, entry, &reach)?;
        built_in::check_entry(context, entry, &reach)?;
        entry::check_reach(context, entry, &reach)?;
    }
    explicit_layout::check(context)?;
    pointers::check(context)?;
    if context.has(Capability::GraphARM) { graph::check(context) } else { Ok(()) }
}
