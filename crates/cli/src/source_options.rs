//! The flags of every native command that compiles source.

use std::borrow::Cow;
use std::path::Path;

use anyhow::Context;
use clap::builder::{OsStringValueParser, TypedValueParser};
use shadewright::glsl::{IncludeRequest, Included, LanguageVersion, Stage};
use shadewright::source::{Diagnostic, decode};
use shadewright::spirv::{MAGIC, TargetEnv, words_from_bytes};
use shadewright::wgsl::is_wesl;
use shadewright::{
    Code, Compilation, CompileOptions, Error, Input, Language, Output, Request, Target, override_number,
};
use shadewright_build::{Files, Search};

use crate::files;
use crate::heap::Work;

#[derive(clap::Args)]
pub struct SourceOptions {
    /// The environment to compile for [default: vulkan1.0 for GLSL, vulkan1.1 for WGSL]
    #[arg(long, value_name = "ENV")]
    pub target_env: Option<TargetEnv>,
    /// WGSL: the one entry point to keep. GLSL: the name to give `main`. SPIR-V: the one to translate
    #[arg(long, value_name = "NAME")]
    pub entry_point: Option<String>,
    /// The language [default: WGSL or WESL for a name that ends in .wgsl or .wesl, otherwise GLSL]
    #[arg(long, value_enum)]
    language: Option<Dialect>,
    /// GLSL: the stage, such as vert, frag or comp [default: from `#pragma shader_stage` or the name's suffix]
    #[arg(long, value_parser = |name: &str| Stage::from_name(name).ok_or("there is no such stage"))]
    stage: Option<Stage>,
    /// GLSL: define a macro. WESL: turn a feature on, and set constants::NAME [default value: 1]
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Look for includes, and for the folders of WESL packages, here too
    #[arg(short = 'I', long = "include", value_name = "FOLDER", value_parser = folder_name())]
    folders: Vec<String>,
    /// Refuse `#include` and `import`, which can read any file
    #[arg(long, conflicts_with = "folders")]
    no_includes: bool,
    /// GLSL: override `#version`, as in 450 or 310es
    #[arg(long = "std", value_name = "VERSION")]
    #[arg(value_parser = |text: &str| LanguageVersion::parse(text).ok_or("there is no such version"))]
    version: Option<LanguageVersion>,
    /// GLSL: number what has no binding or location
    #[arg(long)]
    auto_map: bool,
    /// WESL: the folder of a package that is imported
    #[arg(long = "package", value_name = "NAME=FOLDER", value_parser = package)]
    packages: Vec<(String, String)>,
    /// WESL: the folder that `package::` stands for [default: from wesl.toml, or else the shader's own]
    #[arg(long, value_name = "FOLDER", value_parser = folder_name())]
    package_root: Option<String>,
    /// WGSL: give an `override` a value, by name or id
    #[arg(long = "override", value_name = "NAME=VALUE", value_parser = override_value)]
    overrides: Vec<(String, f64)>,
    /// WGSL: clamp frag_depth to two floats at this byte of the push constants [default: to 0 and 1]
    #[arg(long, value_name = "OFFSET")]
    depth_range_offset: Option<u32>,
    /// WGSL: leave out bounds checks
    #[arg(long)]
    disable_robustness: bool,
    /// WGSL: leave workgroup variables uninitialised
    #[arg(long)]
    disable_workgroup_init: bool,
    /// Shared by all inputs, so that each include is read once.
    #[arg(skip = files::includes())]
    includes: Files<'static>,
}

impl SourceOptions {
    pub fn to_library(&self) -> CompileOptions {
        let mut options = CompileOptions {
            target_env: self.target_env,
            entry_point: self.entry_point.clone(),
            stage: self.stage,
            overrides: self.overrides.clone(),
            depth_range_offset: self.depth_range_offset,
            disable_robustness: self.disable_robustness,
            disable_workgroup_init: self.disable_workgroup_init,
            ..CompileOptions::default()
        };
        options.glsl.forced_version = self.version;
        (options.glsl.auto_bindings, options.glsl.auto_locations) = (self.auto_map, self.auto_map);
        for (name, value) in self.defines.iter().map(|it| it.split_once('=').unwrap_or((it, "1"))) {
            options.define(name, value);
        }
        options.wesl.is_forced = self.language == Some(Dialect::Wesl);
        (options.wesl.root, options.wesl.packages) = (self.package_root.clone(), self.packages.clone());
        options
    }

    /// Finds the includes of one shader.
    pub fn includer(&self) -> impl FnMut(IncludeRequest) -> Result<Included, String> {
        let mut find = self.includes.includer(&self.folders, Search::Beside);
        move |request| if self.no_includes { Err("--no-includes forbids it".into()) } else { find(request) }
    }

    pub fn language_of(&self, path: &Path) -> Language {
        self.language.map_or_else(|| Language::from_file_name(&path.to_string_lossy()), Dialect::language)
    }

    pub fn compile(&self, path: &Path, bytes: &[u8], options: &CompileOptions) -> Compilation {
        let (name, language) = (shown_name(path), self.language_of(path));
        match self.locate(&name, options) {
            Ok(options) => {
                shadewright::compile_with_includes(language, &name, &decode(bytes), &options, &mut self.includer())
            }
            Err(error) => Compilation { diagnostics: vec![error], ..Compilation::default() },
        }
    }

    /// One text that needs no other file: GLSL after its preprocessor, or WESL linked to plain WGSL.
    pub fn preprocess(&self, path: &Path, bytes: &[u8], options: &CompileOptions) -> anyhow::Result<Output> {
        let (name, code) = (shown_name(path), Code::source(self.language_of(path), decode(bytes)));
        let options = self.locate(&name, options)?.into_owned();
        let request =
            Request::linking([Input::with_code(name, code)]).with_options(options).with_target(Target::Preprocessed);
        Ok(request.compile_with_includes(&mut self.includer()).unwrap_or_else(Error::into_output))
    }

    /// The request for the SPIR-V of a file, which is source, a listing or a module.
    pub fn request(&self, path: &Path, work: Work, options: &CompileOptions) -> anyhow::Result<Request> {
        let (name, bytes) = (shown_name(path), files::read_for(work, path)?);
        let code = if is_module(path, &bytes) {
            Code::Spirv(words_from_bytes(&bytes).with_context(|| name.to_string())?.into_owned())
        } else if files::has_suffix(path, "spvasm") {
            Code::Assembly(decode(&bytes).into())
        } else {
            Code::source(self.language_of(path), decode(&bytes))
        };
        let options = self.locate(&name, options)?.into_owned();
        Ok(Request::linking([Input::with_code(name, code)]).with_options(options))
    }

    /// The options for one shader. Those of WESL depend on where it is.
    pub fn locate<'a>(&self, name: &str, options: &'a CompileOptions) -> Result<Cow<'a, CompileOptions>, Diagnostic> {
        let mut options = Cow::Borrowed(options);
        if is_wesl(name, &options) && !self.no_includes {
            self.includes
                .locate_wesl(name, &mut options.to_mut().wesl)
                .map_err(|fault| Diagnostic::error("import", fault))?;
        }
        Ok(options)
    }
}

fn shown_name(path: &Path) -> Cow<'_, str> {
    if files::is_standard_stream(path) { "<stdin>".into() } else { files::name_of(path) }
}

/// What `--language` can name.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Dialect {
    Glsl,
    Wgsl,
    Wesl,
}

impl Dialect {
    pub fn language(self) -> Language {
        if self == Self::Glsl { Language::Glsl } else { Language::Wgsl }
    }
}

/// Whether an input is a SPIR-V module, by its name or its first word.
pub fn is_module(path: &Path, bytes: &[u8]) -> bool {
    files::has_suffix(path, "spv")
        || [MAGIC.to_le_bytes(), MAGIC.to_be_bytes()].iter().any(|magic| bytes.starts_with(magic))
}

/// Takes a folder whose name need not be UTF-8.
pub fn folder_name() -> impl TypedValueParser<Value = String> {
    OsStringValueParser::new().map(|path| files::name_of(&path).into_owned())
}

fn package(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, folder)| (name.to_owned(), folder.to_owned())).ok_or("it must be NAME=FOLDER")
}

fn override_value(text: &str) -> Result<(String, f64), &'static str> {
    let (name, value) = text.split_once('=').ok_or("it must be NAME=VALUE")?;
    Ok((name.to_owned(), override_number(value).ok_or("the value must be a number, `true` or `false`")?))
}
