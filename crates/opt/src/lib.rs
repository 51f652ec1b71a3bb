//! A SPIR-V optimiser, and a linker of modules.
//!
//! [`optimize`] takes a valid module and gives one that computes the same, with the same interface. It keeps
//! structured control flow, convergence and memory order, and treats what it does not know as impure. A [`Pass`] in
//! [`Options::sequence`] may do more than that, such as part a sampler from its image.
//!
//! ```
//! use shadewright_opt::{Options, Pass, optimize};
//!
//! # let listing = "OpCapability Shader\nOpCapability Float64\nOpMemoryModel Logical GLSL450
//! #     OpEntryPoint Vertex %main \"main\"\n%void = OpTypeVoid\n%action = OpTypeFunction %void
//! #     %double = OpTypeFloat 64\n%main = OpFunction %void None %action\n%entry = OpLabel\nOpReturn\nOpFunctionEnd";
//! # let words = shadewright_asm::assemble(listing, &Default::default()).unwrap();
//! let options = Options { sequence: vec![Pass::TrimCapabilities], ..Options::performance() };
//! assert!(optimize(&words, &options)?.len() < words.len());
//! # Ok::<(), shadewright_opt::Error>(())
//! ```

#![deny(missing_docs)]

mod analysis;
mod canonical;
mod control;
mod copy;
mod dead;
mod duplicates;
mod facts;
mod fold;
mod globals;
mod indices;
mod inline;
mod link;
mod options;
mod pass;
mod pipeline;
mod resources;
mod rewrites;
mod select;
mod sequence;
mod simplify;
mod specialize;
mod strip;
mod unroll;
mod variables;

pub use link::{LinkError, LinkOptions, link};
pub use options::{Options, Passes};
pub use pass::{NamedPass, PASSES, Packing, Pass};
pub use sequence::apply;
use shadewright_ir::Module;
use shadewright_source::limits::Limit;
use shadewright_spirv::TargetEnv;

/// Why a module could not be optimised.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The module that was given breaks a rule.
    #[error("the module is invalid: {0}")]
    Invalid(shadewright_validate::Error),
    /// The module could not be read, or the result written.
    #[error(transparent)]
    Module(#[from] shadewright_ir::Error),
    /// A new default does not fit its constant.
    #[error("`{text}` is not a value of the type of specialization constant {id}")]
    SpecValue {
        /// The constant's `SpecId`.
        id: u32,
        /// The value as it was given.
        text: String,
    },
    /// [`PASSES`] has no such name.
    #[error("there is no pass called `{0}`")]
    UnknownPass(String),
    /// A pass was named with a value that it does not take, or without one that it needs.
    #[error("the pass `{pass}` takes {expected}")]
    PassValue {
        /// Its name.
        pass: &'static str,
        /// The form of its value.
        expected: &'static str,
    },
    /// A pass cannot keep its promise for this module, for the given reason.
    #[error("{0}")]
    Unsupported(String),
    /// A pass would have to copy or nest too much to keep its promise.
    #[error("the limit of {} {} is exceeded", .0.most, .0.what)]
    Limit(Limit),
    /// A pass met a use that it cannot rewrite, so its result would break this rule.
    #[error("the passes cannot make a valid module of this one: {0}")]
    Broken(shadewright_validate::Error),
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
    let validate = |words| shadewright_validate::validate_code(words, &lenient_rules()).map_err(Error::Invalid);
    let Err(error) = validate(words) else { return optimize_valid(words, options) };
    // These passes are there for modules whose pointers have the wrong types, and they need no others to be right.
    if !options.sequence.iter().any(|pass| matches!(pass, Pass::FixStorageClass | Pass::LegalizeHlsl)) {
        return Err(error);
    }
    let mut module = Module::read(words).map_err(|_| error)?;
    rewrites::fix_storage_classes(&mut module);
    let repaired = module.write()?;
    validate(&repaired)?;
    optimize_valid(&repaired, options)
}

/// [`optimize`] for our other crates, on a module that they have just made or validated. Any other may cause a panic.
#[doc(hidden)]
pub fn optimize_valid(words: &[u32], options: &Options) -> Result<Vec<u32>, Error> {
    sequence::run(Module::read(words)?, &sequence::steps(options), options)
}
