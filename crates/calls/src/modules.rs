//! The functions on a finished module: `validate`, `optimize` and `disassemble`.

use std::fmt::Display;

use serde::Deserialize;
use shadewright::asm::{self, DisassembleOptions};
use shadewright::opt::{self, Pass, Passes};
use shadewright::source::{Diagnostic, Includer};
use shadewright::{Code, Language, Request, validate};

use crate::{Outcome, Product};

/// Gives `work` the request's module. What it refuses is an error that names the input.
fn with_module<E: Display>(
    request: &Request,
    includer: &mut Includer,
    work: impl FnOnce(&[u32]) -> Result<Product, E>,
) -> Outcome {
    let output = request.compile_with_includes(includer)?;
    match work(output.words()) {
        Ok(product) => Ok((product, output)),
        Err(error) => {
            Err(output.fail(Diagnostic::error("invalid-module", format!("{}: {error}", request.inputs[0].name))))
        }
    }
}

/// The settings of `validate`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Validate {
    scalar_block_layout: bool,
}

impl Validate {
    /// Source text is held to the environment that it is compiled for, and a module only to one that is given.
    fn check(&self, request: &Request, words: &[u32]) -> Result<(), validate::Error> {
        let mut rules = validate::Options::new(match request.inputs[0].code {
            Code::Glsl(_) => request.options.target(Language::Glsl),
            Code::Wgsl(_) => request.options.target(Language::Wgsl),
            _ => request.options.target_env.unwrap_or_default(),
        });
        rules.scalar_block_layout = self.scalar_block_layout;
        validate::validate(words, &rules)
    }

    pub(crate) fn apply(self, request: Request, includer: &mut Includer) -> Outcome {
        with_module(&request, includer, |words| self.check(&request, words).map(|()| Product::Nothing))
    }
}

/// The settings of `optimize`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Optimize {
    size: bool,
    passes: Vec<String>,
    preserve_bindings: bool,
    preserve_interface: bool,
    strip_debug: bool,
}

impl Optimize {
    pub(crate) fn apply(self, request: Request, includer: &mut Includer) -> Outcome {
        let sequence = self.passes.iter().map(|name| name.parse::<Pass>()).collect::<Result<_, _>>();
        let sequence = sequence.map_err(|error| crate::refuse("request", error))?;
        let options = opt::Options {
            prefer_size: self.size,
            preserve_bindings: self.preserve_bindings,
            preserve_interface: self.preserve_interface,
            strip_debug: self.strip_debug,
            passes: if self.passes.is_empty() { Passes::all() } else { Passes::empty() },
            sequence,
            ..opt::Options::default()
        };
        with_module(&request, includer, |words| opt::optimize(words, &options).map(|words| Product::module(&words)))
    }
}

/// The settings of `disassemble`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Disassemble {
    no_header: bool,
    raw_ids: bool,
    nested_indent: bool,
    comments: bool,
}

impl Disassemble {
    pub(crate) fn apply(self, request: Request, includer: &mut Includer) -> Outcome {
        let Self { no_header, raw_ids, nested_indent, comments } = self;
        let options = DisassembleOptions { no_header, raw_ids, nested_indent, comments, ..Default::default() };
        with_module(&request, includer, |words| asm::disassemble(words, &options).map(Product::Text))
    }
}
