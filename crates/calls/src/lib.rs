//! The functions of Shadewright's Python and JavaScript packages, as plain data in and out.
//!
//! A package reads a [`Source`], [`Options`] and an [`Operation`] from its own values with serde, and writes the
//! [`Reply`] back in the same way. All that lies between is here, so the two cannot come to differ. A Rust program wants
//! the `shadewright` crate instead.

#![deny(missing_docs)]

#[cfg(feature = "all")]
mod modules;
mod options;
#[cfg(feature = "all")]
mod run;
#[cfg(feature = "all")]
mod translate;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use shadewright::messages::Message;
use shadewright::source::{Diagnostic, Includer};
use shadewright::{Error, Output, Request};

#[cfg(feature = "all")]
pub use modules::{Disassemble, Optimize, Validate};
pub use options::{Options, Source};
#[cfg(feature = "all")]
pub use run::{Results, Run};
#[cfg(feature = "all")]
pub use translate::Translate;

/// A function of the packages, with the settings that only it has. Each takes source text or a module.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    /// Gives SPIR-V.
    Compile,
    /// Gives another shading language.
    #[cfg(feature = "all")]
    Translate(Translate),
    /// Gives the JSON of `shadewright reflect`.
    #[cfg(feature = "all")]
    Reflect,
    /// Gives nothing, or fails.
    #[cfg(feature = "all")]
    Validate(Validate),
    /// Gives better SPIR-V.
    #[cfg(feature = "all")]
    Optimize(Optimize),
    /// Gives a listing.
    #[cfg(feature = "all")]
    Disassemble(Disassemble),
    /// Gives what the shader computes on the CPU.
    #[cfg(feature = "all")]
    Run(Box<Run>),
}

/// What an operation makes.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Product {
    /// There is no such thing, or the operation failed.
    Nothing,
    /// SPIR-V, little-endian.
    Module(ByteBuf),
    /// A listing, or JSON.
    #[cfg(feature = "all")]
    Text(String),
    /// A shader in another language.
    #[cfg(feature = "all")]
    Translation {
        /// The shader.
        text: String,
        /// Its entry point, renames and bindings.
        facts: shadewright::translate::Translation,
    },
    /// The buffers and pictures after a run.
    #[cfg(feature = "all")]
    Results(Results),
}

impl Product {
    fn module(words: &[u32]) -> Product {
        Product::Module(words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>().into())
    }
}

/// The outcome of an operation.
#[derive(Serialize)]
pub struct Reply {
    /// Whether no diagnostic is an error.
    pub succeeded: bool,
    /// What was made.
    pub product: Product,
    /// Errors and warnings.
    pub diagnostics: Vec<Message>,
    /// The same as the command prints them; without the feature `all`, in its short format.
    pub report: String,
}

impl Reply {
    fn new(product: Product, output: &Output) -> Reply {
        // Drawing source lines is a fifteenth of the code that compiling GLSL needs.
        let report = match cfg!(feature = "all") {
            true => output.render(),
            false => Vec::from_iter(output.diagnostics.iter().map(|it| it.short(&output.sources))).join("\n"),
        };
        Reply { succeeded: output.succeeded(), product, diagnostics: output.messages(), report }
    }

    /// An operation that could not begin.
    pub fn refusal(fault: Diagnostic) -> Reply {
        Reply::new(Product::Nothing, Output::default().fail(fault).output())
    }
}

/// A product, and the warnings on the way to it.
type Outcome = Result<(Product, Output), Error>;

/// The error of an operation whose settings are wrong.
#[cfg(feature = "all")]
fn refuse(code: &'static str, fault: impl std::fmt::Display) -> Error {
    Output::default().fail(Diagnostic::error(code, fault.to_string()))
}

impl Operation {
    /// Does it, to a request that [`Options::request`] has made.
    pub fn apply(self, request: Request, includer: &mut Includer) -> Reply {
        let outcome: Outcome = match self {
            Self::Compile => request.compile_with_includes(includer).map(|it| (Product::module(it.words()), it)),
            #[cfg(feature = "all")]
            Self::Translate(settings) => settings.apply(request, includer),
            #[cfg(feature = "all")]
            Self::Reflect => request.reflect(includer).map(|(facts, output)| (Product::Text(facts.to_json()), output)),
            #[cfg(feature = "all")]
            Self::Validate(settings) => settings.apply(request, includer),
            #[cfg(feature = "all")]
            Self::Optimize(settings) => settings.apply(request, includer),
            #[cfg(feature = "all")]
            Self::Disassemble(settings) => settings.apply(request, includer),
            #[cfg(feature = "all")]
            Self::Run(settings) => settings.apply(request, includer),
        };
        let (product, output) = outcome.unwrap_or_else(|error| (Product::Nothing, error.into_output()));
        Reply::new(product, &output)
    }
}
