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
use shadewright_spirv::TargetEnv;

/// Why a module could not be optimised.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the module is invalid: {0}")]
    Invalid(shadewright_validate::Error),
    #[error(transparent)]
    Module(#[from] shadewright_ir::Error),
    #[error("`{text}` is not a value of the type of specialization constant {id}")]
    SpecValue { id: u32, text: String },
}

/// The universal rules, with all that can be relaxed relaxed.
fn lenient_rules() -> shadewright_validate::Options {
    shadewright_validate::Options {
        skip_block_layout: true,
        relax_struct_store: true,
        before_hlsl_legalization: true,
        limits: shadewright_validate::Limits { id_bound: u32::MAX, ..Default::default() },
        ..shadewright_validate::Options::new(TargetEnv::UNIVERSAL)
    }
}

/// Optimises a module, or says why it is invalid. The result's ids are compact.
pub fn optimize(words: &[u32], options: &Options) -> Result<Vec<u32>, Error> {
    // The passes rely on types, dominance and structured control flow, but not on the interface.
    shadewright_validate::validate_code(words, &lenient_rules()).map_err(Error::Invalid)?;
    optimize_valid(words, options)
}

/// [`optimize`] for our other crates, on a module that they have just made or validated. Any other may cause a panic.
#[doc(hidden)]
pub fn optimize_valid(words: &[u32], options: &Options) -> Result<Vec<u32>, Error> {
    let mut module = Module::read(words)?;
    module.functions.iter_mut().for_each(|function| function.unreachable.clear());
    if options.flatten_decorations {
        module.flatten_groups();
    }
    strip::run(&mut module, options);
    specialize::run(&mut module, options)?;
    pipeline::run(&mut module, options);
    Ok(module.write()?)
}
