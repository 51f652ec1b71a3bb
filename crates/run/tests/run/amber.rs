//! AmberScript.

use std::time::Duration;

use shadewright_glsl::{DebugInfo, Stage};
use shadewright_run::amber::{Engine, Host, Outcome, Script, Source};
use shadewright_run::{Cpu, Location, Result};
use shadewright_spirv::{ExecutionModel, Version};

struct Glsl;

impl Host for Glsl {
    fn read(&self, path: &str) -> std::result::Result<Vec<u8>, String> {
        (path == "numbers.txt").then(|| b"1 2 # a comment\n0x10".into()).ok_or(format!("no {path}"))
    }

    fn compile(&self, source: &Source) -> std::result::Result<Vec<u32>, String> {
        let stages = [(ExecutionModel::Vertex, Stage::Vertex), (ExecutionModel::Fragment, Stage::Fragment)];
        let stage = stages.iter().find(|pair| Some(pair.0) == source.stage).map_or(Stage::Compute, |pair| pair.1);
        Ok(crate::glsl::compile(source.text, stage, DebugInfo::Lines, Version::V1_3))
    }

    fn optimize(&self, words: &[u32], _: &[String]) -> std::result::Result<Vec<u32>, String> {
        Ok(words.into())
    }
}

pub fn run(text: &str, on_vulkan: bool) -> Result<Outcome> {
    let engine = if on_vulkan { Engine::Vulkan(Duration::from_secs(60)) } else { Engine::Cpu(Cpu::default()) };
    Script::parse("test.amber", &format!("#!amber\n{text}"), &Glsl)?.run(&Glsl, &engine)
}

fn failures(text: &str) -> Vec<String> {
    run(text, false).unwrap().failures.iter().map(|failure| format!("{}: {}", failure.line, failure.message)).collect()
}

const DOUBLING: &str = "SHADER compute double GLSL
#version 450
layout(constant_id = 0) const int factor = 2;
layout(binding = 0) buffer Data { int v[]; };
void main() { v[gl_WorkGroupID.x] *= factor; }
END
BUFFER data DATA_TYPE int32 SIZE 4 SERIES_FROM -1 INC_BY 2
PIPELINE compute twice
  ATTACH double
  BIND BUFFER data AS storage DESCRIPTOR_SET 0 \\
      BINDING 0
END
";

#[test]
fn pipelines_are_derived_specialised_and_repeated() {
    let rest = "DERIVE_PIPELINE thrice FROM twice\n ATTACH double SPECIALIZE 0 AS int32 3\nEND
        REPEAT 2\n RUN twice 4 1 1\nEND\nRUN thrice 1 1 1\nEXPECT data IDX 0 EQ -12 4 12 20\nEXPECT data IDX 4 GT 3 11";
    for on_vulkan in [false, cfg!(feature = "peers")] {
        assert_eq!(run(&format!("{DOUBLING}{rest}"), on_vulkan).unwrap().failures, []);
    }
}

#[test]
fn a_report_has_the_scripts_line() {
    let reports = run(&format!("{DOUBLING}RUN twice 5 1 1"), false).unwrap().reports;
    assert_eq!(reports[0].location, Location::Line { file: "test.amber".into(), line: 6 });
}

#[test]
fn every_failure_shows_its_line_and_both_values() {
    let script = "BUFFER a DATA_TYPE float DATA 1 2.5 END\nBUFFER b DATA_TYPE float DATA 1 3 END
        IMAGE c FORMAT B8G8R8A8_UNORM DIM_2D WIDTH 2 HEIGHT 1 DATA 1 2 3 4 1 2 3 4 END
        EXPECT a IDX 4 EQ 3\nEXPECT a IDX 4 TOLERANCE 20% EQ 3\nEXPECT a IDX 0 LT 1\nEXPECT a IDX 8 EQ 0
        EXPECT a EQ_BUFFER b\nEXPECT a RMSE_BUFFER b TOLERANCE 0.4
        EXPECT c IDX 0 0 SIZE 2 1 EQ_RGB 3 2 1\nEXPECT c IDX 0 0 SIZE 2 1 EQ_RGBA 3 2 1 6 TOLERANCE 1";
    let expected = [
        "5: `a` has 2.5 at byte 4, where 3 was expected",
        "7: `a` has 1 at byte 0, where less than 1 was expected",
        "8: `a` has 8 bytes, but a value was expected at byte 8",
        "9: `a` has 2.5 at byte 4, where `b` has 3",
        "12: `c` has [3, 2, 1, 4] at (0, 0), where [3, 2, 1, 6] was expected (and 1 more)",
    ];
    assert_eq!(failures(script), expected);
}

#[test]
fn neighbouring_floats_are_not_equal() {
    let script = |test| format!("BUFFER a DATA_TYPE float DATA 1000001.0 END\nEXPECT a IDX 0 {test} 1000000.0");
    assert_eq!((failures(&script("EQ")).len(), failures(&script("NE")).len()), (1, 0));
}

#[test]
fn types_are_laid_out_as_asked() {
    let script = "STRUCT inner\n float x\nEND\nSTRUCT outer\n uint8 a\n vec3<float> b\n inner c\n int16[2] d OFFSET 64\nEND
        BUFFER loose DATA_TYPE outer STD140 DATA 1 2 3 4 5 6 7 END\nBUFFER tight DATA_TYPE outer DATA 1 2 3 4 5 6 7 END
        BUFFER text DATA_TYPE uint16 SIZE 3 FILE TEXT numbers.txt
        EXPECT loose IDX 80 EQ 7\nEXPECT tight IDX 66 EQ 7\nEXPECT tight IDX 0 EQ 1 2 3 4 5 6 7\nEXPECT text IDX 0 EQ 1 2 16";
    assert_eq!(failures(script), [""; 0]);
}

#[test]
fn a_bad_script_is_refused_at_its_line() {
    for (text, message) in [
        ("\nRUN nothing 1 1 1", "line 3: there is no pipeline `nothing`"),
        ("BUFFER a DATA_TYPE int32 DATA 1.5 END", "line 2: expected an integer, not `1.5`"),
        (
            "BUFFER a DATA_TYPE vec4<float> SIZE 999999999 FILL 0",
            "line 2: the limit of 2147483648 bytes in a buffer or an image is exceeded",
        ),
        ("SHADER compute a GLSL\nvoid main() {}", "line 3: END is missing"),
        ("SHADER compute a HLSL\nEND", "line 2: HLSL shaders are not supported"),
    ] {
        assert_eq!(run(text, false).unwrap_err().to_string(), message);
    }
}

#[test]
fn the_buffers_of_a_script_share_one_limit() {
    let buffer = |name| format!("BUFFER {name} FORMAT R8_UINT SIZE 2000000000\n");
    let error = run(&["a", "b", "c"].map(buffer).concat(), false).unwrap_err().to_string();
    assert!(error.starts_with("line 4") && error.contains("all the buffers of a script"), "{error}");
}

#[test]
fn lines_may_end_in_any_way() {
    let script = format!("{DOUBLING}RUN twice 1 1 1 # once\nEXPECT data IDX 0 EQ 5");
    for ending in ["\r\n", "\r"] {
        assert_eq!(failures(&script.replace('\n', ending)), ["15: `data` has -2 at byte 0, where 5 was expected"]);
    }
}
