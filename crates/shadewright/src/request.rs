//! The one request, which every command and binding fills in.

use std::sync::Arc;

use shadewright_source::analysis::Analysis;
use shadewright_source::{IncludeRequest, Included, Includer, lints};

use crate::{CompileOptions, Error, Input, Output, front_end, steps};

/// What to make of the inputs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Target {
    /// A SPIR-V module for each stage.
    #[default]
    Spirv,
    /// Each module, and its listing in the style of spirv-dis.
    Listing,
    /// The text of each input after preprocessing, which changes GLSL, and links WESL to plain WGSL.
    Preprocessed,
    /// Each module, and one entry point of it as GLSL or ESSL.
    #[cfg(feature = "to-glsl")]
    Glsl(crate::translate::GlslOptions),
    /// Each module, and one entry point of it as HLSL.
    #[cfg(feature = "to-hlsl")]
    Hlsl(crate::translate::HlslOptions),
    /// Each module, and one entry point of it as MSL.
    #[cfg(feature = "to-msl")]
    Msl(crate::translate::MslOptions),
    /// Each module, and one entry point of it as WGSL.
    #[cfg(feature = "to-wgsl")]
    Wgsl(crate::translate::WgslOptions),
}

impl Target {
    /// Whether it is a shading language, which a module is translated to.
    pub fn is_translation(&self) -> bool {
        !matches!(self, Self::Spirv | Self::Listing | Self::Preprocessed)
    }

    /// Whether a resource's index in the text may depend on resources that the entry point does not use.
    #[cfg(feature = "wgsl")]
    pub(crate) fn counts_resources(&self) -> bool {
        match self {
            #[cfg(feature = "to-msl")]
            Self::Msl(_) => true,
            _ => false,
        }
    }
}

/// Inputs, what to make of them, and how.
///
/// Several GLSL inputs are linked: the files of one stage become one module, and each stage's inputs are matched with
/// the outputs of the stage before. Any other input must be alone.
///
/// ```
/// # #[cfg(feature = "glsl")] {
/// use shadewright::{Input, Request};
///
/// let request = Request::linking([
///     Input::new("a.vert", "#version 450\nfloat size();\nvoid main() { gl_Position = vec4(size()); }"),
///     Input::new("size.vert", "#version 450\nfloat size() { return 1.0; }"),
///     Input::new("a.frag", "#version 450\nvoid main() {}"),
/// ]);
/// assert_eq!(request.compile()?.artifacts.len(), 2);
/// # }
/// # Ok::<(), shadewright::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Request {
    /// What to read.
    pub inputs: Vec<Input>,
    /// What to make.
    pub target: Target,
    /// How to make it.
    pub options: CompileOptions,
}

impl Request {
    /// A request for the SPIR-V of one file, whose name tells its language and stage. See [`Input::new`].
    pub fn new(name: impl Into<String>, text: impl Into<Arc<str>>) -> Self {
        Self::linking([Input::new(name, text)])
    }

    /// A request for the SPIR-V of these inputs.
    pub fn linking(inputs: impl IntoIterator<Item = Input>) -> Self {
        Self { inputs: inputs.into_iter().collect(), ..Self::default() }
    }

    /// The same request with other options.
    pub fn with_options(self, options: CompileOptions) -> Self {
        Self { options, ..self }
    }

    /// The same request for another target.
    pub fn with_target(self, target: Target) -> Self {
        Self { target, ..self }
    }

    /// Carries the request out. An `#include` is an error.
    pub fn compile(&self) -> Result<Output, Error> {
        run(&self.inputs, &self.target, &self.options, &mut no_includes).into_result()
    }

    /// Carries the request out, and asks `includer` for each file that GLSL includes or WESL imports.
    pub fn compile_with_includes(&self, includer: &mut Includer) -> Result<Output, Error> {
        run(&self.inputs, &self.target, &self.options, includer).into_result()
    }

    /// What an editor wants to know of the first input: its declarations, and every place that names one. The text
    /// may have errors. There is no answer for an input that is not GLSL or WGSL.
    pub fn analyse(&self, includer: &mut Includer) -> Option<Analysis> {
        front_end::analyse(self.inputs.first()?, &self.options, includer)
    }
}

pub(crate) fn no_includes(_: IncludeRequest) -> Result<Included, String> {
    Err("no includer was given".to_owned())
}

/// The whole job: a front end makes modules, and each of those then goes through the same steps.
pub(crate) fn run(inputs: &[Input], target: &Target, options: &CompileOptions, includer: &mut Includer) -> Output {
    if !target.is_translation() {
        return run_once(inputs, target, options, includer);
    }
    // A back end wants names for its text. Only a refusal needs lines, which are worth compiling again for.
    let mut options = CompileOptions { for_back_end: true, preserve_names: true, ..options.clone() };
    let output = run_once(inputs, target, &options, includer);
    let is_refused = output.diagnostics.last().is_some_and(|last| last.code == "translate");
    if !is_refused || options.debug_info || output.sources.files().next().is_none() {
        return output;
    }
    options.debug_info = true;
    run_once(inputs, target, &options, includer)
}

fn run_once(inputs: &[Input], target: &Target, options: &CompileOptions, includer: &mut Includer) -> Output {
    let mut output = Output::default();
    let modules = front_end::read(inputs, target, options, includer, &mut output);
    if options.lint {
        output.diagnostics.extend((!cfg!(feature = "lint")).then(|| steps::not_built("lint")));
        lints::drop_allowed(&mut output.diagnostics, &output.sources, &options.allowed_lints);
    }
    output.apply(options.warnings);
    if output.succeeded() {
        let finish = |module| steps::finish(module, target, options, &output.sources);
        match modules.into_iter().map(finish).collect::<Result<Vec<_>, _>>() {
            Ok(artifacts) => output.artifacts.extend(artifacts.into_iter().filter(|_| !options.check_only)),
            Err(error) => output.diagnostics.push(error),
        }
    }
    output
}
