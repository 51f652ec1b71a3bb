//! GLSL files that come without what a build would say of them: an include by itself, or a shader that has no stage.

use shadewright_source::{Includer, Severity, words};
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
        let mut settings = vec![request.options.clone()];
        let is_include = request.inputs.first().is_some_and(Input::is_include);
        if is_include {
            let own = &mut settings[0];
            (own.glsl.link, own.glsl.default_version) =
                (false, LanguageVersion { number: 460, profile: Profile::Core });
            own.target_env = own.target_env.or(Some(TargetEnv::VULKAN_1_3));
            let mut extended = own.clone();
            extended.glsl.preamble += "#extension all : warn\n";
            settings.push(extended);
        }
        let stated = request.inputs.first().and_then(|input| input.glsl_stage(&request.options));
        let stages = stated.map_or(STAGES.to_vec(), |stage| vec![stage]);
        let mut best: Option<(Request, Output)> = None;
        for (stage, options) in stages.into_iter().flat_map(|stage| settings.iter().map(move |it| (stage, it))) {
            request.options = crate::CompileOptions { stage: Some(stage), ..options.clone() };
            let output = request.compile_with_includes(includer).unwrap_or_else(Error::into_output);
            if best.as_ref().is_none_or(|(_, least)| output.count(Severity::Error) < least.count(Severity::Error)) {
                best = Some((request.clone(), output));
            }
            // Another stage can only help with what this one lacks.
            let may_improve = |(_, output): &(Request, Output)| {
                output
                    .diagnostics
                    .iter()
                    .any(|it| it.is_error() && !matches!(it.code, "syntax" | "undeclared" | "type-mismatch"))
            };
            if std::ptr::eq(options, &settings[settings.len() - 1]) && !best.as_ref().is_some_and(may_improve) {
                break;
            }
        }
        let (request, mut output) = best.expect("there is a stage to try");
        if is_include {
            output.diagnostics.retain(|it| it.code != "extension-used");
            for error in output.diagnostics.iter_mut().filter(|it| it.code == "undeclared").take(1) {
                error.notes.push("this file is checked alone; if its includer declares this, check that shader".into());
            }
        }
        (request, output)
    }
}
