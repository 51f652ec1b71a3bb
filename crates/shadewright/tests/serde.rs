//! Requests and results as JSON, which is how bindings pass them.

use serde_json::json;
use shadewright::{CompileOptions, Request};

#[test]
fn a_request_needs_only_what_differs_from_the_defaults() {
    let request = json!({
        "inputs": [{ "name": "a.comp", "code": { "glsl": "#version 450\nvoid main() { int a[N]; }" } }],
        "options": { "target_env": "vulkan1.2", "glsl": { "preamble": "#define N 2\n" } },
    });
    let output = serde_json::from_value::<Request>(request).unwrap().compile().unwrap();
    let written = serde_json::to_value(&output).unwrap();
    assert_eq!(written["artifacts"][0]["stage"], "compute");
    assert_eq!(written["artifacts"][0]["words"][1], 0x0001_0500);
}

#[test]
fn options_survive_a_round_trip() {
    let env = "opengl4.5".parse::<shadewright::spirv::TargetEnv>().unwrap();
    let target_env = Some(env.with_spirv_version(shadewright::spirv::Version::V1_3));
    let mut options = CompileOptions { target_env, overrides: vec![("n".into(), 1.5)], ..CompileOptions::default() };
    options.glsl.resources.configure("MaxDrawBuffers 4").unwrap();
    options.glsl.relaxed_rules = Some(Default::default());
    let again: CompileOptions = serde_json::from_str(&serde_json::to_string(&options).unwrap()).unwrap();
    assert_eq!(format!("{again:?}"), format!("{options:?}"));
}

#[test]
fn a_misspelt_setting_is_refused() {
    for (options, words) in [
        (json!({ "optimisation": "size" }), "unknown field `optimisation`"),
        (json!({ "glsl": { "auto_binding": true } }), "unknown field `auto_binding`"),
        (json!({ "target_env": "vulkan9.9" }), "unknown target environment"),
        (json!({ "spirv_version": "2.0" }), "not a version of SPIR-V"),
    ] {
        let error = serde_json::from_value::<CompileOptions>(options).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn an_error_is_written_with_lines_and_columns() {
    let error = Request::new("a.wgsl", "const a = b;").compile().unwrap_err();
    insta::assert_snapshot!(serde_json::to_string_pretty(&error).unwrap(), @r#"
    {
      "artifacts": [],
      "messages": [
        {
          "severity": "error",
          "code": "unknown-name",
          "message": "cannot find a value named `b`",
          "primary": {
            "file": "a.wgsl",
            "line": 1,
            "column": 11,
            "end_line": 1,
            "end_column": 12,
            "message": ""
          },
          "secondary": [],
          "notes": [],
          "help": null
        }
      ]
    }
    "#);
}
