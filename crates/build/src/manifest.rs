//! The format of `shaders.toml`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer};
use shadewright::Optimization;
use shadewright::glsl::Stage;
use shadewright::spirv::TargetEnv;
use toml::Table;

use crate::matrix::{Job, expand};
use crate::patterns::Finder;
use crate::targets::Product;
use crate::{Error, Outputs};

/// Reads a name with `find`, so that a wrong one is reported with its line.
fn named<'de, D: Deserializer<'de>, T>(input: D, find: fn(&str) -> Result<T, String>) -> Result<Option<T>, D::Error> {
    find(&String::deserialize(input)?).map(Some).map_err(serde::de::Error::custom)
}

fn stage<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Stage>, D::Error> {
    named(input, |name| Stage::from_name(name).ok_or_else(|| format!("`{name}` is not a stage")))
}

fn target_env<'de, D: Deserializer<'de>>(input: D) -> Result<Option<TargetEnv>, D::Error> {
    named(input, |name| name.parse().map_err(|error| format!("{error}")))
}

fn optimization<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Optimization>, D::Error> {
    named(input, |name| match name {
        "none" => Ok(Optimization::None),
        "performance" => Ok(Optimization::Performance),
        "size" => Ok(Optimization::Size),
        _ => Err(format!("`{name}` is not `none`, `performance` or `size`")),
    })
}

fn lints<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    let checked = |name: &String| shadewright::source::lints::checked_name(name).map_err(serde::de::Error::custom);
    Vec::deserialize(input)?.iter().map(checked).collect()
}

/// A `[[shader]]`, or the `[defaults]` that fill in what it leaves out.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    pub source: Option<String>,
    pub name: Option<String>,
    #[serde(deserialize_with = "stage")]
    pub stage: Option<Stage>,
    pub entry_point: Option<String>,
    #[serde(deserialize_with = "target_env")]
    pub target_env: Option<TargetEnv>,
    #[serde(deserialize_with = "optimization")]
    pub optimize: Option<Optimization>,
    pub debug: Option<bool>,
    pub validate: Option<bool>,
    pub include: Vec<String>,
    pub packages: BTreeMap<String, String>,
    pub package_root: Option<String>,
    #[serde(deserialize_with = "lints")]
    pub allow: Vec<String>,
    #[serde(deserialize_with = "crate::targets::deserialize")]
    pub targets: Option<Vec<Product>>,
    pub defines: Table,
    pub matrix: Table,
    pub exclude: Vec<Table>,
}

impl Entry {
    fn or(self, defaults: &Entry) -> Entry {
        let defaults = defaults.clone();
        Entry {
            source: self.source.or(defaults.source),
            name: self.name.or(defaults.name),
            stage: self.stage.or(defaults.stage),
            entry_point: self.entry_point.or(defaults.entry_point),
            target_env: self.target_env.or(defaults.target_env),
            optimize: self.optimize.or(defaults.optimize),
            debug: self.debug.or(defaults.debug),
            validate: self.validate.or(defaults.validate),
            include: [self.include, defaults.include].concat(),
            packages: defaults.packages.into_iter().chain(self.packages).collect(),
            package_root: self.package_root.or(defaults.package_root),
            allow: [self.allow, defaults.allow].concat(),
            targets: self.targets.or(defaults.targets),
            defines: defaults.defines.into_iter().chain(self.defines).collect(),
            matrix: defaults.matrix.into_iter().chain(self.matrix).collect(),
            exclude: [self.exclude, defaults.exclude].concat(),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Document {
    output: Outputs,
    defaults: Entry,
    shader: Vec<Entry>,
}

/// A manifest, with its matrices expanded.
#[derive(Debug)]
pub struct Manifest {
    /// What to write. A caller may change it before [`Build::write`](crate::Build::write).
    pub outputs: Outputs,
    pub(crate) path: PathBuf,
    pub(crate) jobs: Vec<Job>,
    /// Those in which a pattern was looked for.
    pub(crate) folders: Vec<PathBuf>,
}

impl Manifest {
    /// Reads a manifest from a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Manifest, Error> {
        let path = path.as_ref();
        let bytes = fs::read(path).map_err(|error| Error::Read(path.into(), error))?;
        Self::parse(&shadewright::source::decode(&bytes), path)
    }

    /// Paths in `text` are relative to the folder of `path`, which need not exist.
    pub fn parse(text: &str, path: &Path) -> Result<Manifest, Error> {
        let invalid = |message: String| Error::Manifest(path.into(), message.trim_end().to_owned());
        let Document { mut output, defaults, shader } =
            toml::from_str(text).map_err(|error| invalid(error.to_string()))?;
        output.dir = folder_of(path).join(&output.dir);
        let mut finder = Finder { root: folder_of(path), outputs: &output.dir, folders: Default::default() };
        let jobs = expand(shader.into_iter().map(|entry| entry.or(&defaults)), &mut finder).map_err(invalid)?;
        let folders = Vec::from_iter(finder.folders);
        Ok(Manifest { outputs: output, path: path.into(), jobs, folders })
    }

    /// How many modules a build makes: one for each permutation.
    pub fn shader_count(&self) -> usize {
        self.jobs.len()
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}
