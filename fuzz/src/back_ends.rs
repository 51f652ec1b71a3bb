//! What the targets for the four back ends share.

use fastrand::Rng;
use shadewright::spirv::{TargetEnv, words_from_bytes};
use shadewright::{CompileOptions, Language, Request, Target, translate};

use crate::{glsl_options, verdict, with_glsl};

/// Declares a target that takes GLSL, WGSL or SPIR-V, and mutates each in its own way.
#[macro_export]
macro_rules! shader_target {
    ($job:expr) => {
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| $crate::record(bytes, $job));
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            let mutate = if $crate::is_module(data) { $crate::mutate::module } else { $crate::mutate::text };
            mutate(data, size, most, seed)
        });
    };
}

pub fn is_module(bytes: &[u8]) -> bool {
    bytes.starts_with(&shadewright::spirv::MAGIC.to_le_bytes())
}

/// A module to translate, and whether it keeps Vulkan's rules. Of any other, the text may be as wrong as the module.
fn module(bytes: &[u8]) -> Option<(Vec<u32>, bool)> {
    let words = match str::from_utf8(bytes) {
        _ if is_module(bytes) => words_from_bytes(bytes).ok()?.into_owned(),
        Ok(text) if text.contains("spirv_") => return None,
        Ok(text) if text.contains("#version") => {
            let words = with_glsl(text, shadewright::glsl::compile).modules.pop()?.words;
            verdict(&words, glsl_options(text).1).ok().map(|()| words)?
        }
        text => {
            let options = CompileOptions { for_back_end: true, ..CompileOptions::default() };
            shadewright::compile(Language::Wgsl, "input.wgsl", text.ok()?, &options).words?
        }
    };
    let is_for_vulkan = verdict(&words, TargetEnv::VULKAN_1_3).is_ok();
    (is_for_vulkan || verdict(&words, TargetEnv::UNIVERSAL).is_ok()).then_some((words, is_for_vulkan))
}

/// Translates one entry point, plain or optimised, for the target that `choose` makes up. `check` gets the text of a
/// module that is valid for Vulkan, and the stage.
pub fn translate_shader(
    bytes: &[u8],
    choose: impl FnOnce(&mut Rng) -> Target,
    check: impl FnOnce(&Target, &str, shadewright::spirv::ExecutionModel),
) {
    let Some((mut words, is_for_vulkan)) = module(bytes) else { return };
    let random = &mut Rng::with_seed(bytes.len() as u64);
    if random.u8(..3) == 0 {
        words = shadewright::opt::optimize(&words, &shadewright::opt::Options::performance()).unwrap();
    }
    let (module, target) = (shadewright::ir::Module::read(&words).unwrap(), choose(random));
    let Some(entry_point) = random.choice(0..module.entry_points.len()) else { return };
    let model = module.entry_points[entry_point].model;
    match translate::write(module, entry_point, &target) {
        Ok(translation) if is_for_vulkan => check(&target, &translation.text, model),
        Ok(_) => {}
        Err(refusal) => drop(refusal.to_string()),
    }
}

/// Text that a back end wrote must compile, unless it needs an extension that only drivers know, or a larger device.
pub fn compile_again(request: Request, text: &str) {
    if let Err(error) = request.compile() {
        let first = error.output().diagnostics.iter().find(|it| it.severity == shadewright::source::Severity::Error);
        let (code, message) = first.map_or(("", ""), |it| (it.code, &it.message));
        assert!(
            matches!(code, "unknown-extension" | "resource"),
            "the text does not compile: {message}\n{error}\n{text}"
        );
    }
}
