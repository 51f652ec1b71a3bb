//! What every function takes: a shader, and how to compile it. The names are those of the command's flags.

use serde::Deserialize;
use serde_bytes::ByteBuf;
use shadewright::glsl::{LanguageVersion, Stage};
use shadewright::source::Diagnostic;
use shadewright::spirv::{TargetEnv, words_from_bytes};
use shadewright::{Code, CompileOptions, Input, Optimization, Request, Warnings};

/// A shader.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// GLSL, WGSL, WESL or a SPIR-V listing.
    Text(String),
    /// The bytes of a SPIR-V module.
    Module(ByteBuf),
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
enum Language {
    Glsl,
    Wgsl,
    Wesl,
    Spvasm,
}

/// How to compile. In JavaScript the names are in camel case.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(all(target_family = "wasm", target_os = "unknown"), serde(rename_all = "camelCase"))]
pub struct Options {
    name: Option<String>,
    language: Option<Language>,
    stage: Option<String>,
    entry_point: Option<String>,
    target_env: Option<TargetEnv>,
    defines: Vec<(String, String)>,
    optimization: Optimization,
    debug_info: bool,
    warnings: Warnings,
    std: Option<String>,
    auto_map: bool,
    #[cfg(feature = "all")]
    overrides: Vec<(String, f64)>,
    #[cfg(feature = "all")]
    packages: Vec<(String, String)>,
    #[cfg(feature = "all")]
    package_root: Option<String>,
    #[cfg(feature = "all")]
    disable_robustness: bool,
    #[cfg(feature = "all")]
    disable_workgroup_init: bool,
}

/// What `parse` makes of a setting that was given.
fn parsed<T>(setting: Option<String>, noun: &str, parse: fn(&str) -> Option<T>) -> Result<Option<T>, Diagnostic> {
    let unknown = |text| Diagnostic::error("request", format!("there is no {noun} `{text}`"));
    setting.map(|text| parse(&text).ok_or_else(|| unknown(text))).transpose()
}

impl Options {
    /// The request for a shader's SPIR-V.
    pub fn request(self, source: Source) -> Result<Request, Diagnostic> {
        let name = self.name.unwrap_or_else(|| "shader".into());
        let input = match (source, self.language) {
            (Source::Module(bytes), _) => {
                let misfit = |error| Diagnostic::error("invalid-module", format!("{name}: {error}"));
                let words = words_from_bytes(&bytes).map_err(misfit)?.into_owned();
                Input::with_code(name, Code::Spirv(words))
            }
            (Source::Text(text), None) => Input::new(name, text),
            (Source::Text(text), Some(Language::Glsl)) => Input::with_code(name, Code::Glsl(text.into())),
            (Source::Text(text), Some(Language::Spvasm)) => Input::with_code(name, Code::Assembly(text.into())),
            (Source::Text(text), Some(_)) => Input::with_code(name, Code::Wgsl(text.into())),
        };
        let mut options = CompileOptions {
            stage: parsed(self.stage, "stage", Stage::from_name)?,
            entry_point: self.entry_point,
            target_env: self.target_env,
            optimization: self.optimization,
            debug_info: self.debug_info,
            warnings: self.warnings,
            ..CompileOptions::default()
        };
        options.glsl.forced_version = parsed(self.std, "version of GLSL", LanguageVersion::parse)?;
        (options.glsl.auto_bindings, options.glsl.auto_locations) = (self.auto_map, self.auto_map);
        self.defines.iter().for_each(|(name, value)| options.define(name, value));
        #[cfg(feature = "all")]
        {
            options.overrides = self.overrides;
            options.disable_robustness = self.disable_robustness;
            options.disable_workgroup_init = self.disable_workgroup_init;
            options.wesl.is_forced = self.language == Some(Language::Wesl);
            (options.wesl.root, options.wesl.packages) = (self.package_root, self.packages);
        }
        Ok(Request::linking([input]).with_options(options))
    }
}
