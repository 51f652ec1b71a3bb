//! Putting one shader through the tools under test.

use std::panic::{AssertUnwindSafe, catch_unwind};

use shadewright_run::{Cpu, Fault, Resource};
use shadewright_source::limits::run::FUZZED_STEPS;

use crate::code::validate;
use crate::compare::{Difference, Expected};
use crate::{Code, Error, Setup, Text};

/// The limit on steps starts here and grows, so that an endless loop in a short shader is soon given up.
const FIRST_STEPS: u64 = 1 << 13;

pub const DEVICE_FAILED: &str = "the device failed";

pub fn cpu(max_steps: u64, races: bool) -> Cpu {
    Cpu { max_steps, races, threads: Some(1), ..Cpu::default() }
}

/// The tools under test. Each is our own unless it is overridden. An error is what the tool said.
pub trait Target: Sync {
    /// Compiles GLSL or WGSL for Vulkan.
    fn compile(&self, text: &Text) -> Result<Vec<u32>, String> {
        text.compile()
    }

    /// It gets only valid modules.
    fn optimize(&self, words: &[u32]) -> Result<Vec<u32>, String> {
        shadewright_opt::optimize(words, &shadewright_opt::Options::performance()).map_err(|error| error.to_string())
    }

    /// It gets only valid modules, and gives the setup's resources as they are afterwards.
    fn run(&self, words: &[u32], setup: &Setup) -> Result<Vec<Resource>, String> {
        setup
            .run(&mut cpu(setup.steps, false), words)
            .map(|(resources, _)| resources)
            .map_err(|error| error.to_string())
    }

    /// Whether a compiler or an optimiser that says this is our own, and hung or crashed in another process. It would
    /// do the same to the reducer.
    fn is_fatal(&self, _message: &str) -> bool {
        false
    }
}

/// Our own compilers, optimiser and CPU executor.
pub struct Own;

impl Target for Own {}

/// How a target went wrong on one shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// What went wrong, without anything that is particular to one shader.
    pub kind: String,
    /// What the tool said, or where the results differ.
    pub message: String,
    /// The last module that was made.
    pub(crate) module: Option<Vec<u32>>,
    pub(crate) wrong: Option<(Difference, Vec<Resource>)>,
}

impl Failure {
    /// Whether our own compilers and optimiser can be trusted to come back from the shader that caused it.
    pub(crate) fn is_survivable(&self, target: &dyn Target) -> bool {
        self.kind.starts_with(DEVICE_FAILED) || !target.is_fatal(&self.message)
    }
}

/// The line of a message that names the error, without numbers and quoted names.
fn gist(message: &str) -> String {
    let mut lines = message.lines().map(str::trim).filter(|line| !line.is_empty());
    let line = lines.clone().find(|line| line.to_ascii_lowercase().contains("error")).or(lines.next()).unwrap_or("");
    let unquoted = line.split(['`', '\'']).step_by(2).collect::<Vec<_>>().join("_");
    let general = |word| if str::contains(word, |c: char| c.is_ascii_digit() || c == '%') { "N" } else { word };
    unquoted.split_whitespace().take(24).map(general).collect::<Vec<_>>().join(" ")
}

fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(format!("panic: {}", text.unwrap_or("")))
    })
}

/// What our compiler, with no optimiser, and the CPU make of a shader. Undefined behaviour is an error.
pub(crate) fn reference(code: &Code, setup: &Setup) -> crate::Result<Expected> {
    let module = guarded(|| Ok(code.module())).map_err(Error::Invalid)??;
    let (resources, reports) = setup.run(&mut cpu(setup.steps, true), &module)?;
    // Such a shader still shows crashes and invalid modules.
    let (undefined_results, faults): (Vec<_>, Vec<_>) =
        reports.into_iter().partition(|it| it.fault == Fault::UndefinedResult);
    if let Some(report) = faults.first() {
        return Err(Error::Unsuitable(format!("its behaviour is undefined: {report}")));
    }
    let text = if let Code::Text(text) = code { Some(text.clone()) } else { None };
    let undefined_result = undefined_results.into_iter().next();
    Ok(Expected { module, resources, text, undefined_result, latitude: Default::default() })
}

/// The reference's results, and the setup with `slack` times the steps that they needed.
pub(crate) fn measure(code: &Code, setup: &Setup, slack: u64) -> crate::Result<(Expected, Setup)> {
    let mut setup = setup.clone();
    let budgets = std::iter::successors(Some(FIRST_STEPS), |steps| Some(steps * 4));
    for steps in budgets.take_while(|&steps| steps <= FUZZED_STEPS.most as u64) {
        setup.steps = steps;
        match reference(code, &setup) {
            Err(Error::Run(shadewright_run::Error::Endless { .. })) => {}
            outcome => return Ok((outcome?, Setup { steps: steps * slack, ..setup })),
        }
    }
    Err(shadewright_run::Error::Limit(FUZZED_STEPS).into())
}

/// The first difference from the reference that the language does not allow.
fn forbidden_difference(
    target: &dyn Target,
    code: &Code,
    setup: &Setup,
    expected: &Expected,
    actual: &[Resource],
) -> Option<Difference> {
    let mut differences = expected.differences(setup, actual).filter(|_| expected.undefined_result.is_none());
    let difference = differences.find(|it| !expected.latitude(setup).is_unsteady[it.resource])?;
    // Once our own compiler has chosen what happens out of bounds, later tools must keep to that.
    let compiles_otherwise = || matches!(code, Code::Text(text) if guarded(|| target.compile(text)) != text.compile());
    (!(expected.latitude(setup).leaves_bounds && compiles_otherwise())).then_some(difference)
}

pub(crate) fn attempt(target: &dyn Target, code: &Code, setup: &Setup, expected: &Expected) -> Option<Failure> {
    let mut module = None;
    let mut stages = || {
        let words = match code {
            Code::Text(text) => guarded(|| target.compile(text)).map_err(|error| ("the compiler failed", error))?,
            Code::Spirv(words) => words.clone(),
        };
        let words = module.insert(words);
        validate(words).map_err(|error| ("the compiler's module is invalid", error))?;
        *words = guarded(|| target.optimize(words)).map_err(|error| ("the optimiser failed", error))?;
        validate(words).map_err(|error| ("the optimiser's module is invalid", error))?;
        guarded(|| target.run(words, setup)).map_err(|error| (DEVICE_FAILED, error))
    };
    Some(match stages() {
        Err((stage, message)) => Failure { kind: format!("{stage}: {}", gist(&message)), message, module, wrong: None },
        Ok(actual) => {
            let difference = forbidden_difference(target, code, setup, expected, &actual)?;
            Failure {
                kind: "wrong result".into(),
                message: difference.message.clone(),
                module,
                wrong: Some((difference, actual)),
            }
        }
    })
}
