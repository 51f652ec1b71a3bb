//! The optimiser, and its options.

use std::ffi::{c_char, c_int};

use shadewright::opt::{self, Pass, Passes};
use shadewright::spirv::TargetEnv;
use shadewright::validate;

use super::environment::target_env;
use super::results::{Binary, Diagnostic, Failure, Out, Position, Status, given, report};
use super::validator::{check, module};
use crate::boundary::{c_string, items, setters, terminated};

/// `spv_message_consumer`.
type Consumer = unsafe extern "C" fn(c_int, *const c_char, &Position, *const c_char);
const ERROR_LEVEL: c_int = 2;

/// C sees only a pointer to it.
pub struct Optimizer {
    target_env: Option<TargetEnv>,
    sequence: Vec<Pass>,
    preserves_interface: bool,
    consumer: Option<Consumer>,
}

/// C sees only a pointer to it.
#[derive(Clone, Default)]
pub struct Options {
    skips_validation: bool,
    validation: validate::Options,
    preserves_bindings: bool,
    most_ids: Option<u32>,
}

impl Optimizer {
    /// # Safety
    ///
    /// The consumer, if there is one, must be callable.
    unsafe fn tell(&self, position: &Position, message: &str) {
        if let Some(consumer) = self.consumer {
            // SAFETY: our caller vouches for it, and the strings outlive the call.
            unsafe { consumer(ERROR_LEVEL, c"input".as_ptr(), position, c_string(message).as_ptr()) }
        }
    }

    fn run(&self, words: &[u32], options: &Options) -> Result<Vec<u32>, Failure> {
        let target_env =
            self.target_env.ok_or_else(|| Failure::new(Status::InvalidTable, "there is no such target environment"))?;
        let validates = !options.skips_validation && !self.sequence.iter().any(Pass::repairs);
        if validates {
            check(words, target_env, &options.validation)?;
        }
        let passes = opt::Options {
            sequence: self.sequence.clone(),
            preserve_bindings: options.preserves_bindings,
            preserve_interface: self.preserves_interface,
            ..opt::Options::default()
        };
        let result = if validates { opt::optimize_valid(words, &passes) } else { opt::optimize(words, &passes) };
        match (result.map_err(|error| Failure::new(Status::Internal, error))?, options.most_ids) {
            (words, Some(most)) if words[3] > most => {
                Err(Failure::new(Status::Internal, format!("the result needs more than {most} ids")))
            }
            (words, _) => Ok(words),
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn spvOptimizerCreate(env: c_int) -> Box<Optimizer> {
    Box::new(Optimizer {
        target_env: target_env(env),
        sequence: Vec::new(),
        preserves_interface: false,
        consumer: None,
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn spvOptimizerDestroy(_: Option<Box<Optimizer>>) {}

setters! { it: Optimizer;
    spvOptimizerSetMessageConsumer(consumer: Option<Consumer>) { it.consumer = consumer }
    spvOptimizerRegisterLegalizationPasses() { it.sequence.push(Pass::LegalizeHlsl) }
    spvOptimizerRegisterPerformancePasses() { it.sequence.push(Pass::Optimize(Passes::all())) }
    spvOptimizerRegisterSizePasses() { it.sequence.push(Pass::OptimizeForSize) }
    shadewright_optimizer_set_target_env(env: c_int) { it.target_env = target_env(env) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRegisterPassFromFlag(
    optimizer: Option<&mut Optimizer>,
    flag: *const c_char,
) -> bool {
    let Some(optimizer) = optimizer else { return false };
    // SAFETY: the header asks for a terminated string, which outlives this call.
    let flag = unsafe { terminated(flag) };
    let pass = if flag.starts_with('-') { flag.parse() } else { Err(opt::Error::UnknownPass(flag.into())) };
    match &pass {
        Ok(pass) => optimizer.sequence.push(Pass::clone(pass)),
        // SAFETY: the header asks that the consumer stay callable.
        Err(error) => unsafe { optimizer.tell(&Position::default(), &error.to_string()) },
    }
    pass.is_ok()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRegisterPassesFromFlags(
    optimizer: Option<&mut Optimizer>,
    flags: *const *const c_char,
    count: usize,
) -> bool {
    let Some(optimizer) = optimizer else { return false };
    // SAFETY: the header asks for `count` terminated strings.
    unsafe { items(flags, count).iter().all(|&flag| spvOptimizerRegisterPassFromFlag(Some(optimizer), flag)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(
    mut optimizer: Option<&mut Optimizer>,
    flags: *const *const c_char,
    count: usize,
) -> bool {
    optimizer.iter_mut().for_each(|it| it.preserves_interface = true);
    // SAFETY: the header asks the same of both functions.
    unsafe { spvOptimizerRegisterPassesFromFlags(optimizer, flags, count) }
}

/// [`spvOptimizerRun`], which also gives its message as a diagnostic.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shadewright_optimizer_run(
    optimizer: Option<&Optimizer>,
    words: *const u32,
    count: usize,
    result: Out<Binary>,
    options: Option<&Options>,
    diagnostic: Out<Diagnostic>,
) -> Status {
    report(diagnostic, || {
        let (optimizer, result) = (given(optimizer)?, given(result)?);
        result.write(std::ptr::null_mut());
        // SAFETY: the header asks for `count` words, which outlive this call.
        let words = unsafe { module(words, count) }
            .and_then(|words| optimizer.run(&words, &options.cloned().unwrap_or_default()));
        // SAFETY: the header asks that the consumer stay callable.
        result.write(Binary::new(words.inspect_err(|it| unsafe { optimizer.tell(&it.position, &it.message) })?));
        Ok(())
    })
}

/// SPIRV-Tools gives one status for every failure here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRun(
    optimizer: Option<&Optimizer>,
    words: *const u32,
    count: usize,
    result: Out<Binary>,
    options: Option<&Options>,
) -> Status {
    // SAFETY: the header asks the same of both functions.
    match unsafe { shadewright_optimizer_run(optimizer, words, count, result, options, None) } {
        Status::Success => Status::Success,
        _ => Status::Internal,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn spvOptimizerOptionsCreate() -> Box<Options> {
    Box::default()
}

#[unsafe(no_mangle)]
pub extern "C" fn spvOptimizerOptionsDestroy(_: Option<Box<Options>>) {}

setters! { it: Options;
    spvOptimizerOptionsSetRunValidator(on: bool) { it.skips_validation = !on }
    spvOptimizerOptionsSetValidatorOptions(options: Option<&validate::Options>) { it.validation = options.cloned().unwrap_or_default() }
    spvOptimizerOptionsSetMaxIdBound(most: u32) { it.most_ids = Some(most) }
    spvOptimizerOptionsSetPreserveBindings(on: bool) { it.preserves_bindings = on }
}

// No pass removes one.
setters! { _it: Options; spvOptimizerOptionsSetPreserveSpecConstants(_: bool) {} }
