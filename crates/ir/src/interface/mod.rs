//! The one account of what a host sees of a module: its global variables, the layout of their structures, what each
//! entry point reaches, its workgroup size, and the values of specialization constants.
//!
//! Reflection presents these facts. The executor, the optimiser and the back ends read them here too, so that they
//! cannot disagree. Only the validator keeps its own, since it must not trust the module.

mod decorations;
mod reach;
mod specialization;
mod variable;

pub use decorations::{Decorations, Member, Qualifiers};
pub use reach::Reach;
pub use specialization::Dimension;
pub use variable::{GlobalVariable, Kind};
