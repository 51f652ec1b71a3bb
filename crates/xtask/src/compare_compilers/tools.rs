//! Runs the two compilers and the reference's validator.
//!
//! glslang takes a tenth of a second to start, so what the reference tools say is kept in `target/compare-compilers`.
//! Delete that folder after changing them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

/// What a compiler did with a shader.
pub struct Run {
    pub succeeded: bool,
    pub messages: String,
    /// Empty if it wrote no module.
    pub words: Vec<u32>,
    /// Why `spirv-val` refuses the module, if it does.
    pub invalidity: Option<String>,
}

/// The two compilers and the reference's validator.
pub struct Tools {
    product: PathBuf,
    cache: PathBuf,
    header_hash: u64,
}

impl Tools {
    /// Our binary is `$SHADEWRIGHT`, or the one beside this program. The reference tools are on `PATH`.
    pub fn new(header_hash: u64) -> Result<Self> {
        let beside = std::env::current_exe()?.with_file_name(format!("shadewright{}", std::env::consts::EXE_SUFFIX));
        let product = std::env::var_os("SHADEWRIGHT").map_or(beside, PathBuf::from);
        ensure!(product.exists(), "{} is missing: run `cargo build`, or set SHADEWRIGHT", product.display());
        let cache = crate::workspace_root().join("target/compare-compilers");
        std::fs::create_dir_all(&cache)?;
        Ok(Self { product, cache, header_hash })
    }

    /// `text` is that of the shader which `arguments` name. There is an `environment` if they ask for SPIR-V.
    pub fn glslang(&self, arguments: &[String], text: &str, environment: Option<&str>) -> Result<Run> {
        let key = (arguments, text, self.header_hash);
        let outcome = self.remembered(key, || compile(Command::new("glslang").args(arguments), environment))?;
        self.validated(&outcome, environment)
    }

    pub fn shadewright(&self, arguments: &[String], environment: Option<&str>) -> Result<Run> {
        let outcome = compile(Command::new(&self.product).arg("glslang").args(arguments), environment)?;
        self.validated(&outcome, environment)
    }

    fn validated(&self, outcome: &Value, environment: Option<&str>) -> Result<Run> {
        let words: Vec<u32> = serde_json::from_value(outcome["words"].clone())?;
        let verdict = match environment.filter(|_| !words.is_empty()) {
            Some(environment) => self.remembered((&words, environment), || validate(&words, environment))?,
            None => Value::Null,
        };
        Ok(Run {
            succeeded: outcome["succeeded"] == true,
            messages: outcome["messages"].as_str().unwrap_or_default().to_owned(),
            invalidity: verdict.as_str().map(str::to_owned),
            words,
        })
    }

    fn remembered(&self, key: impl Hash, compute: impl FnOnce() -> Result<Value>) -> Result<Value> {
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        let path = self.cache.join(format!("{:016x}.json", hasher.finish()));
        if let Some(known) = std::fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            return Ok(known);
        }
        let value = compute()?;
        std::fs::write(path, value.to_string())?;
        Ok(value)
    }
}

fn compile(command: &mut Command, environment: Option<&str>) -> Result<Value> {
    let file = tempfile::NamedTempFile::new()?;
    if environment.is_some() {
        command.arg("-o").arg(file.path());
    }
    let (succeeded, messages) = run(command)?;
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(&std::fs::read(file.path()).unwrap_or_default());
    Ok(json!({ "succeeded": succeeded, "messages": messages, "words": words }))
}

/// `spirv-val`'s complaint, or null. What depends on the device's features is allowed.
fn validate(words: &[u32], environment: &str) -> Result<Value> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(file.path(), bytemuck::cast_slice(words))?;
    let flags = ["--scalar-block-layout", "--allow-offset-texture-operand", "--target-env", environment];
    let (is_valid, messages) = run(Command::new("spirv-val").args(flags).arg(file.path()))?;
    Ok(json!((!is_valid).then(|| messages.split_whitespace().collect::<Vec<_>>().join(" "))))
}

/// Whether a program succeeded, and all that it printed.
fn run(command: &mut Command) -> Result<(bool, String)> {
    let output =
        command.output().with_context(|| format!("cannot run {}", Path::new(command.get_program()).display()))?;
    Ok((output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()))
}
