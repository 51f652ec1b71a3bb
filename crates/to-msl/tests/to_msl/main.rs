//! GLSL or WGSL goes in, and the MSL that comes out is compared with a snapshot that shows both.
//!
//! Each snapshot ends with a whole text, which starts at a line `// MSL` and its version. `.github/compile-msl` gives
//! those to Apple's compiler.

mod memory;
mod operations;
mod resources;
mod stages;

use shadewright_glsl::{Input, Stage};
use shadewright_ir::Module;
use shadewright_lift::Translation;
use shadewright_source::Sources;
use shadewright_to_msl::{Options, translate};

/// A shader's text with its module.
struct Shader {
    source: String,
    words: Vec<u32>,
}

fn glsl(stage: Stage, source: &str) -> Shader {
    let input = Input { name: "shader".into(), text: format!("#version 450\n{source}").into(), stage: Some(stage) };

    let options = shadewright_glsl::Options { spirv_version: shadewright_spirv::Version::V1_3, ..Default::default() };
    let mut output = shadewright_glsl::compile(&[input], &options, &mut |_| Err(String::new()));
    assert_eq!(output.modules.len(), 1, "{:?}", output.diagnostics);
    Shader { source: source.into(), words: output.modules.remove(0).words }
}

fn wgsl(source: &str) -> Shader {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let file = sources.add("shader.wgsl", source).unwrap();
    let options = shadewright_wgsl::Options {
        for_back_end: true,
        debug_info: true,
        declares_all_resources: true,
        ..Default::default()
    };
    let words = shadewright_wgsl::compile(&sources, file, &options, &mut diagnostics);
    Shader { source: source.into(), words: words.unwrap_or_else(|| panic!("{diagnostics:?}")) }
}

impl Shader {
    fn translate(&self, options: &Options) -> Translation {
        shadewright_to_msl::translate_all(Module::read(&self.words).unwrap(), options).unwrap()
    }

    fn refusal(&self, options: &Options) -> String {
        translate(Module::read(&self.words).unwrap(), 0, options).unwrap_err().to_string()
    }

    fn snapshot_with(&self, name: &str, options: &Options) {
        let text = format!("{}\n\n{}", self.source, self.translate(options).text);
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, text);
        });
    }

    fn snapshot(&self, name: &str) {
        self.snapshot_with(name, &Options::default());
    }
}

fn version(version: u32) -> Options {
    Options { version: Some(version), ..Options::default() }
}
