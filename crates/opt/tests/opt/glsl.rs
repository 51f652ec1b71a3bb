//! Compiling the GLSL of a test or a benchmark.

use shadewright_glsl::{DebugInfo, Input, Options, Stage};
use shadewright_spirv::Version;

pub fn compile(text: &str, stage: Stage, debug_info: DebugInfo, spirv_version: Version) -> Vec<u32> {
    let input = Input { name: "test".into(), text: text.into(), stage: Some(stage) };
    let options = Options { debug_info, spirv_version, ..Options::default() };
    let mut output = shadewright_glsl::compile(&[input], &options, &mut |_| Err("there are no includes".into()));
    let messages = || output.diagnostics.iter().map(|it| it.short(&output.sources) + "\n").collect::<String>();
    output.modules.pop().unwrap_or_else(|| panic!("{}{text}", messages())).words
}
