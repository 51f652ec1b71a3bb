//! The one request, from inputs of each kind to each target.

use shadewright::glsl::{Included, Stage};
use shadewright::source::Severity;
use shadewright::*;

const KERNEL: &str = "@compute @workgroup_size(1) fn main() {}";
const WARNED: &str = "#version 450\n#extension GL_NO_such : warn\nvoid main() {}";

fn listing(input: Input, options: CompileOptions) -> String {
    Request::linking([input]).with_target(Target::Listing).with_options(options).compile().unwrap().text().to_owned()
}

#[test]
fn an_error_prints_its_file_line_and_source() {
    let error = Request::new("blur.wgsl", "fn f() {\n  let depth = 1;\n  _ = dept;\n}").compile().unwrap_err();
    insta::assert_snapshot!(error, @r"
    error[unknown-name]: cannot find a value named `dept`
     --> blur.wgsl:3:7
      |
    3 |   _ = dept;
      |       ^^^^
      |
      = help: did you mean `depth`?
    ");
    assert_eq!(format!("{error:?}"), error.to_string());
    let [message] = &error.output().messages()[..] else { panic!() };
    assert_eq!(message.primary.as_ref().map(|at| (&*at.file, at.line, at.column)), Some(("blur.wgsl", 3, 7)));
}

#[test]
fn an_error_in_an_included_file_shows_that_file() {
    let request = Request::new("a.comp", "#version 450\n#include \"b.glsl\"\nvoid main() {}");
    let result =
        request.compile_with_includes(&mut |it| Ok(Included { name: it.name.into(), text: "int n = m;".into() }));
    assert_eq!(result.unwrap_err().output().messages()[0].primary.as_ref().unwrap().file, "b.glsl");
    assert!(request.compile().unwrap_err().to_string().contains("no includer was given"));
}

#[test]
fn files_and_stages_are_linked_and_each_module_is_optimised() {
    let inputs = [
        Input::new("a.frag", "#version 450\nlayout(location = 0) in float shade;\nvoid main() {}"),
        Input::new(
            "a.vert",
            "#version 450\nlayout(location = 0) out float shade;\nfloat f();\nvoid main() { shade = f(); }",
        ),
        Input::new("library", "#version 450\nfloat f() { return 2.0; }").in_stage(Stage::Vertex),
    ];
    let options = CompileOptions { optimization: Optimization::Size, validate: true, ..CompileOptions::default() };
    let request = Request::linking(inputs.clone()).with_target(Target::Listing).with_options(options);
    let artifacts = request.compile().unwrap().artifacts;
    assert_eq!(Vec::from_iter(artifacts.iter().map(|it| it.stage)), [Some(Stage::Vertex), Some(Stage::Fragment)]);
    assert!(artifacts[0].text.contains("%float_2") && !artifacts[0].text.contains("OpFunctionCall"));

    let error = Request::linking(inputs[..2].to_vec()).compile().unwrap_err();
    assert_eq!(error.output().diagnostics[0].code, "link");
}

#[test]
fn a_stage_comes_from_the_input_then_the_options_then_a_pragma_then_the_default() {
    let stage = |name: &str, pragma: &str, own: Option<Stage>, stage, default| {
        let mut input = Input::new(name, format!("#version 450\n{pragma}\nvoid main() {{}}")).in_stage(own);
        input.default_stage = default;
        let request = Request::linking([input]).with_options(CompileOptions { stage, ..CompileOptions::default() });
        request.compile().map(|output| output.artifacts[0].stage.unwrap()).map_err(|error| error.to_string())
    };
    let (pragma, by_name) = ("#pragma shader_stage(compute)", DefaultStage::FromName);
    assert_eq!(stage("a.vert", "", Some(Stage::Fragment), Some(Stage::Compute), by_name), Ok(Stage::Fragment));
    assert_eq!(stage("a.vert", pragma, None, Some(Stage::Fragment), by_name), Ok(Stage::Fragment));
    assert_eq!(stage("a.vert", pragma, None, None, by_name), Ok(Stage::Compute));
    assert_eq!(stage("a.VERT", "", None, None, by_name), Ok(Stage::Vertex));
    assert_eq!(stage("a.vert", "", None, None, DefaultStage::Stage(Stage::Fragment)), Ok(Stage::Fragment));
    insta::assert_snapshot!(stage("a.vert", "", None, None, DefaultStage::None).unwrap_err(), @r"
    error[stage]: cannot tell the stage of 'a.vert'
     --> a.vert:1:1
      |
    1 | #version 450
      | ^
      |
      = help: add `#pragma shader_stage(...)`, or give the stage
    ");
    insta::assert_snapshot!(stage("a.txt", "", None, None, by_name).unwrap_err(), @r"
    error[stage]: cannot tell the stage of 'a.txt'
     --> a.txt:1:1
      |
    1 | #version 450
      | ^
      |
      = help: end the name with .vert, .frag, .comp or the like, add `#pragma shader_stage(...)`, or give the stage
    ");
}

#[test]
fn text_is_preprocessed_without_a_stage_and_as_far_as_it_goes() {
    let request = |text: &str| Request::new("a.glsl", text).with_target(Target::Preprocessed);
    assert_eq!(
        request("#version 450\n#define N 4\nint a[N];").compile().unwrap().text(),
        "#version 450\n\nint a[4];\n"
    );
    assert!(request("int a;\n#error stop").compile().unwrap_err().output().text().contains("int a;"));
}

#[test]
fn names_survive_the_optimiser_only_on_request() {
    for input in [Input::new("a.wgsl", KERNEL), Input::new("a.comp", "#version 450\nvoid main() {}")] {
        let names = [false, true].map(|preserve_names| {
            let options = CompileOptions { optimization: Optimization::Size, preserve_names, ..Default::default() };
            listing(input.clone(), options).contains("OpName")
        });
        assert_eq!(names, [false, true]);
    }
}

#[test]
fn modules_and_assembly_are_inputs_too_and_are_not_trusted() {
    let output = Request::new("a.wgsl", KERNEL).with_target(Target::Listing).compile().unwrap();
    let from_words = listing(Input::with_code("a", Code::Spirv(output.words().to_vec())), CompileOptions::default());
    assert_eq!(from_words, output.text());
    assert!(listing(Input::new("a.spvasm", output.text()), CompileOptions::default()).contains("; Version: 1.3"));

    let optimised = CompileOptions { optimization: Optimization::Size, ..CompileOptions::default() };
    let broken = Request::new("a.spvasm", output.text().replace("OpReturn", ""));
    assert_eq!(broken.with_options(optimised).compile().unwrap_err().output().diagnostics[0].code, "optimize");
    insta::assert_snapshot!(Request::new("a.spvasm", "OpNop\nOpStore").compile().unwrap_err(), @r"
    error[missing-operand]: `OpStore` lacks an operand of kind IdRef
     --> a.spvasm:2:1
      |
    2 | OpStore
      | ^^^^^^^
      |
      = note: its operands are: Pointer, Object, MemoryAccess
    ");
}

#[test]
fn a_request_that_makes_no_sense_says_why() {
    let wgsl = Input::new("a.wgsl", KERNEL);
    let requests = [
        Request::default(),
        Request::linking([Input::new("a.vert", ""), wgsl]),
        Request::linking([Input::with_code("a.spv", Code::Spirv(Vec::new()))]).with_target(Target::Preprocessed),
    ];
    insta::assert_snapshot!(requests.map(|request| request.compile().unwrap_err().to_string()).join("\n"), @r"
    error[request]: the request has no input
    error[request]: only GLSL can be linked, and 'a.wgsl' is not
    error[request]: 'a.spv' is not text, and cannot be preprocessed
    ");
}

#[test]
fn warnings_can_be_dropped_or_made_errors() {
    let counts = [Warnings::Report, Warnings::Ignore, Warnings::AsErrors].map(|warnings| {
        let request = Request::new("a.comp", WARNED).with_options(CompileOptions { warnings, ..Default::default() });
        let output = request.compile().unwrap_or_else(Error::into_output);
        (output.artifacts.len(), output.count(Severity::Warning), output.count(Severity::Error))
    });
    assert_eq!(counts, [(1, 1, 0), (1, 0, 0), (0, 0, 1)]);
}

#[test]
fn a_check_makes_nothing() {
    for request in [Request::new("a.wgsl", KERNEL), Request::new("a.comp", WARNED), Request::new("a.spvasm", "OpNop")] {
        let output = request.with_options(CompileOptions { check_only: true, ..Default::default() }).compile().unwrap();
        assert!(output.artifacts.is_empty() && output.words().is_empty());
    }
}

#[test]
fn the_old_tools_forms() {
    let output = Request::new("a.wgsl", "const a = 1;\nconst a = 2;").compile().unwrap_err().into_output();
    let forms =
        [messages::glslc(&output, "a.wgsl"), messages::glslang(&output, true, |_| "0".into()), messages::tint(&output)];
    insta::assert_snapshot!(forms.concat(), @r"
    a.wgsl:2: error: `a` is declared twice
    ERROR: 0:2:7: `a` is declared twice
    ERROR: 1 compilation errors.  No code generated.

    a.wgsl:2:7 error: `a` is declared twice
    a.wgsl:1:7 note: first declared here
    ");
}
