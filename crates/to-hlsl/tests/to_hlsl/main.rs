//! GLSL or WGSL goes in, and a snapshot shows it beside the HLSL that comes out. The first line of each text says how to
//! compile it, and the test `every_snapshot_compiles` does that where Microsoft's compilers are at hand.

mod buffers;
mod code;
mod compilers;
mod registers;
mod stages;

use shadewright_glsl::{Input, Stage};
use shadewright_ir::Module;
use shadewright_lift::Translation;
use shadewright_source::Sources;
use shadewright_to_hlsl::{Options, translate};

#[derive(Clone, Copy)]
enum Source<'a> {
    Glsl(Stage, &'a str),
    Wgsl(&'a str),
}

impl Source<'_> {
    fn module(self) -> Module {
        let words = match self {
            Source::Glsl(stage, text) => {
                let input =
                    Input { name: "shader".into(), text: format!("#version 460\n{text}").into(), stage: Some(stage) };
                let spirv_version = shadewright_spirv::Version::V1_5;
                let options = shadewright_glsl::Options { spirv_version, ..Default::default() };
                let mut output = shadewright_glsl::compile(&[input], &options, &mut |_| Err(String::new()));
                output.modules.pop().unwrap_or_else(|| panic!("{:?}", output.diagnostics)).words
            }
            Source::Wgsl(text) => {
                let (mut sources, mut found) = (Sources::default(), Vec::new());
                let file = sources.add("shader.wgsl", text).unwrap();
                let options = shadewright_wgsl::Options { for_back_end: true, ..Default::default() };
                shadewright_wgsl::compile(&sources, file, &options, &mut found).unwrap_or_else(|| panic!("{found:?}"))
            }
        };
        Module::read(&words).unwrap()
    }

    fn hlsl(self, options: &Options) -> Translation {
        translate(self.module(), 0, options).unwrap()
    }

    fn refusal(self, options: &Options) -> String {
        translate(self.module(), 0, options).unwrap_err().to_string()
    }

    fn snapshot(self, name: &str, options: &Options) {
        let (Source::Glsl(_, text) | Source::Wgsl(text)) = self;
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, format!("{text}\n\n{}", self.hlsl(options).text));
        });
    }
}

fn model(shader_model: u32) -> Options {
    Options { shader_model: Some(shader_model), ..Options::default() }
}
