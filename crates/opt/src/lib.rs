//! A SPIR-V optimiser, and a linker of modules.
//!
//! [`optimize`] takes a valid module and gives one that computes the same, with the same interface. It keeps
//! structured control flow, convergence and memory order, and treats what it does not know as impure.

mod analysis;
mod control;
mod copy;
mod dead;
mod facts;
mod fold;
mod globals;
mod indices;
mod inline;
mod link;
mod options;
mod pipeline;
mod select;
mod simplify;
mod specialize;
mod strip;
mod unroll;
mod variables;

pub use link::{LinkError, LinkOptions, link};
pub use options::{Options, Passes};
use shadewright_ir::Module;

/// Why a module could not be optimised.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Module(#[from] shadewright_ir::Error),
    #[error("`{text}` is not a value of the type of specialization constant {id}")]
    SpecValue { id: u32, text: String },
}

/// Optimises a module, which must be valid. The result's ids are compact.
pub fn optimize(words: &[u32], options: &Options) -> Result<Vec<u32>, Error> {
    let mut module = Module::read(words)?;
    if options.flatten_decorations {
        module.flatten_groups();
    }
    strip::run(&mut module, options);
    specialize::run(&mut module, options)?;
    pipeline::run(&mut module, options);
    Ok(module.write()?)
}
