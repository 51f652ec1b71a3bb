//! Rewrites a module into the SPIR-V that a shading language can spell.
//!
//! Each pass takes a valid module and leaves one that computes the same, so the validator and the CPU executor can test
//! it with no compiler for the target. A back end starts with [`choose_entry_point`], runs the passes for what it lacks,
//! and ends with [`tidy`]:
//!
//! ```no_run
//! # fn translate(words: &[u32]) -> Result<(), Box<dyn std::error::Error>> {
//! use shadewright_legalize as legalize;
//! use shadewright_spirv::Op;
//!
//! let mut module = shadewright_ir::Module::read(words)?;
//! legalize::choose_entry_point(&mut module, 0);
//! legalize::expand(&mut module, |module, id| module[id].op == Op::FRem)?;
//! legalize::tidy(&mut module);
//! # Ok(()) }
//! ```

#![deny(missing_docs)]

mod calls;
mod copies;
mod counters;
mod declarations;
mod entry;
mod expand;
mod globals;
pub mod layout;
mod samplers;
mod tidy;
mod vendors;

pub use calls::{inline_where, pass_by_value};
pub use copies::pass_in_place;
pub use counters::mark_counters;
pub use declarations::{mark_coherent, match_structures, note_non_uniform};
pub use entry::{UnusedResources, choose_entry_point, remove_unused_variables, sweep};
pub use expand::expand;
pub use globals::{Initializer, spec_operations, store_initializers};
pub use samplers::{Combination, combine_samplers, has_combined_samplers};
pub use tidy::tidy;
pub use vendors::replace_vendor_groups;
