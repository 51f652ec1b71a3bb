//! AmberScript: shaders, buffers, pipelines, and what they are expected to leave, in one file.
//!
//! A script is parsed whole before anything runs. Beyond Amber's own language, a shader's format may be `WGSL`.

mod buffers;
mod commands;
mod data;
mod expect;
mod geometry;
mod interpreter;
mod parser;
mod pipelines;
mod render_state;
mod samplers;
mod shaders;
mod words;

use std::time::Duration;

use shadewright_spirv::{ExecutionModel, TargetEnv};

use crate::{Cpu, Report, Resource, Result};

/// What a script needs from its surroundings. Errors are messages for the user.
pub trait Host {
    /// Reads a file that the script names.
    fn read(&self, path: &str) -> std::result::Result<Vec<u8>, String>;

    /// Compiles GLSL or WGSL, with source lines.
    fn compile(&self, source: &Source) -> std::result::Result<Vec<u32>, String>;

    /// Applies the passes that spirv-opt's `flags` name.
    fn optimize(&self, words: &[u32], flags: &[String]) -> std::result::Result<Vec<u32>, String>;
}

/// A shader to be compiled.
#[non_exhaustive]
pub struct Source<'a> {
    /// What the script calls it, for messages.
    pub name: &'a str,
    /// Its source.
    pub text: &'a str,
    /// Whether that is WGSL, and not GLSL.
    pub is_wgsl: bool,
    /// `None` for a module with several stages.
    pub stage: Option<ExecutionModel>,
    /// The environment that the script asks for, if it does.
    pub target_env: Option<TargetEnv>,
}

/// Where a script's pipelines run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Engine {
    /// On the CPU, with these settings.
    Cpu(Cpu),
    /// With the time that one command may take, unless the script sets its own.
    Vulkan(Duration),
}

/// A script that has been parsed, and can be run any number of times.
#[derive(Default)]
pub struct Script {
    name: String,
    text: String,
    shaders: Vec<shaders::Declaration>,
    /// In step with `resources`.
    buffers: Vec<buffers::Buffer>,
    resources: Vec<Resource>,
    pipelines: Vec<pipelines::Pipeline>,
    /// Each with its line.
    commands: Vec<(usize, commands::Command)>,
    features: Vec<String>,
    extensions: Vec<String>,
    timeout: Option<Duration>,
}

/// An `EXPECT` that did not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// Its line in the script, counted from one.
    pub line: usize,
    /// What was found, and what was expected.
    pub message: String,
}

/// What came of a script that ran to its end. It passed if there are no failures.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// In the order in which they were met.
    pub failures: Vec<Failure>,
    /// Undefined behaviour that the CPU noticed.
    pub reports: Vec<Report>,
    /// The line of each `RUN TIMED_EXECUTION`, and how long it took with its transfers.
    pub timings: Vec<(usize, Duration)>,
    /// What `debugPrintfEXT` printed on the CPU, a message at a time.
    pub printed: Vec<String>,
}

impl Script {
    /// `name` is what reports call the script.
    pub fn parse(name: &str, text: &str, host: &dyn Host) -> Result<Script> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Ok(Script { text: text.clone(), ..parser::parse(name, &text, host)? })
    }

    /// The lines that failures and reports count, from one.
    pub fn lines(&self) -> Vec<&str> {
        self.text.lines().collect()
    }

    /// Whether it has a graphics pipeline, which only Vulkan can run.
    pub fn needs_vulkan(&self) -> bool {
        self.pipelines.iter().any(|pipeline| pipeline.is_graphics)
    }

    /// Runs every command. A failed expectation does not stop the script; any other error does.
    pub fn run(&self, host: &dyn Host, engine: &Engine) -> Result<Outcome> {
        interpreter::run(self, host, engine)
    }
}

/// Puts an error at a line, unless it has one.
fn at(line: usize) -> impl Fn(crate::Error) -> crate::Error {
    move |error| {
        if let crate::Error::Script { .. } = error {
            error
        } else {
            crate::Error::Script { line, error: Box::new(error) }
        }
    }
}
