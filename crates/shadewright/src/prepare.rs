//! From a request's input to a shader that can be run.

use shadewright_source::{Diagnostic, Includer};
use shadewright_spirv::TargetEnv;

use crate::run::Shader;
use crate::{Code, CompileOptions, Error, Output, Request, Target, override_number, request, shadertoy};

/// A shader that is ready for a [`Device`](crate::run::Device).
#[non_exhaustive]
pub struct Prepared {
    /// Its entry point, with its constants set.
    pub shader: Shader,
    /// Whether the text was a `mainImage`, which needs [Shadertoy's conventions](crate::shadertoy).
    pub is_shadertoy: bool,
    /// Its module, and the compiler's warnings.
    pub output: Output,
}

impl Request {
    /// Compiles the input for running, whatever the target. `constants` has specialization constants or WGSL overrides,
    /// each by its id or name.
    ///
    /// Lines are recorded for the reports, and subgroups work unless an older environment is asked for.
    pub fn prepare(mut self, mut constants: &[(String, String)], includer: &mut Includer) -> Result<Prepared, Error> {
        let (options, mut is_shadertoy) = (&mut self.options, false);
        let name = self.inputs.first().map(|input| input.name.clone()).unwrap_or_default();
        match self.inputs.first_mut().map(|input| &mut input.code) {
            Some(Code::Glsl(text)) => {
                for_running(options);
                is_shadertoy = shadertoy::is_one(text);
                if is_shadertoy {
                    *text = shadertoy::complete(text, options).into();
                }
            }
            Some(Code::Wgsl(_)) => {
                for_running(options);
                // Only the compiler knows the errors that an override's value can cause, so it gets the values.
                let numbers = std::mem::take(&mut constants).iter().map(number).collect::<Result<_, _>>();
                options.pipeline_constants = Some(numbers.map_err(|fault| Output::default().fail(fault))?);
            }
            _ => {}
        }
        let output = request::run(&self.inputs, &Target::Spirv, options, includer).into_result()?;
        match Shader::new(output.words(), options.entry_point.as_deref(), constants) {
            Ok(shader) => Ok(Prepared { shader, is_shadertoy, output }),
            Err(error) => Err(output.fail(Diagnostic::error("run", format!("{name}: {error}")))),
        }
    }
}

fn for_running(options: &mut CompileOptions) {
    options.target_env.get_or_insert(TargetEnv::VULKAN_1_1);
    options.debug_info = true;
}

fn number((key, text): &(String, String)) -> Result<(String, f64), Diagnostic> {
    let misfit = || Diagnostic::error("run", format!("`{text}` is not a value for `{key}`"));
    Ok((key.clone(), override_number(text).ok_or_else(misfit)?))
}
