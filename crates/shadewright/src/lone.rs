//! GLSL files that come without what a build would say of them: an include by itself, or a shader that has no stage.

use shadewright_source::{Diagnostic, Fix, Includer, Severity, words};
use shadewright_spirv::TargetEnv;

use crate::glsl::{LanguageVersion, Profile, Stage};
use crate::{Code, Error, Input, Output, Request};

/// The stages to try, the likeliest first.
const STAGES: [Stage; 10] = {
    use Stage::*;
    [Fragment, Compute, Vertex, ClosestHit, RayGeneration, Mesh, Task, Geometry, TessControl, TessEvaluation]
};

impl Input {
    /// Whether it is GLSL that can only be meant for including: its name has no stage, and its text no `main`.
    pub fn is_include(&self) -> bool {
        let Code::Glsl(text) = &self.code else { return false };
        let is_function =
            |(at, word): (usize, &str)| word == "main" && text[at + word.len()..].trim_start().starts_with('(');
        Stage::from_file_name(&self.name).is_none() && !words(text).any(is_function)
    }
}

impl Request {
    /// Checks one GLSL file, in whichever stage gives the fewest errors if nothing tells its stage.
    ///
    /// An [include](Input::is_include) needs no `main` and no `#version`, and may count on the extensions of the
    /// shader that includes it. The result is the request that fitted best, and its diagnostics.
    pub fn check_alone(&self, includer: &mut Includer) -> (Request, Output) {
        let mut request = self.clone();
        request.options.check_only = true;
        let is_include = request.inputs.first().is_some_and(Input::is_include);
        if is_include {
            let options = &mut request.options;
            options.target_env = options.target_env.or(Some(TargetEnv::VULKAN_1_3));
            options.glsl.default_version = LanguageVersion { number: 460, profile: Profile::Core };
            options.glsl.link = false;
        }
        let stated = request.inputs.first().and_then(|input| input.glsl_stage(&request.options));
        let mut attempts = Vec::new();
        for stage in stated.map_or(STAGES.to_vec(), |stage| vec![stage]) {
            let mut request = request.clone();
            request.options.stage = Some(stage);
            let output = request.check_with_extensions(is_include, includer);
            let may_be_other_stage = output.diagnostics.iter().any(depends_on_stage);
            attempts.push((request, output));
            if !may_be_other_stage {
                break;
            }
        }
        let best = attempts.into_iter().min_by_key(|(_, output)| output.count(Severity::Error));
        let (request, mut output) = best.expect("there is a stage to try");
        if let Some(error) = output.diagnostics.iter_mut().find(|it| is_include && it.code == "undeclared") {
            error.notes.push("this file is checked alone; if its includer declares this, check that shader".into());
        }
        (request, output)
    }

    /// If it `may_enable` them, the request gets each extension that an error asks for.
    fn check_with_extensions(&mut self, may_enable: bool, includer: &mut Includer) -> Output {
        loop {
            let output = self.compile_with_includes(includer).unwrap_or_else(Error::into_output);
            let (preamble, fixes) =
                (&mut self.options.glsl.preamble, output.diagnostics.iter().flat_map(|it| &it.fixes));
            let length = preamble.len();
            for fix in fixes.filter(|_| may_enable) {
                if let Fix::AddDirective(directive) = fix
                    && !preamble.contains(directive)
                {
                    preamble.extend([directive, "\n"]);
                }
            }
            if preamble.len() == length {
                return output;
            }
        }
    }
}

/// Whether a diagnostic is an error that another stage might not have.
fn depends_on_stage(diagnostic: &Diagnostic) -> bool {
    let is_general = match diagnostic.code {
        "undeclared" => !diagnostic.message.contains("`gl_"),
        code => matches!(code, "syntax" | "type-mismatch" | "operands" | "include"),
    };
    diagnostic.is_error() && !is_general
}
