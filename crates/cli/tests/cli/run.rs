//! `shadewright run`, on the CPU.

use insta::assert_snapshot;

use crate::sandbox::Sandbox;

const SQUARES: &str = "#version 450
layout(local_size_x = 2) in;
layout(constant_id = 0) const float bias = 0.0;
layout(push_constant) uniform Settings { float scale; };
layout(binding = 1) buffer Data { float values[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    values[i] = values[i] * values[i] * scale + bias;
}";
const RUN: &str = "run squares.comp --groups 2 --push-constants [2]";

#[test]
fn buffers_are_given_and_printed_as_json() {
    let sandbox = Sandbox::new(&[("squares.comp", SQUARES), ("in.json", "\u{feff}{\"values\": [1, 2, 3, 0.5]}")]);
    let printed =
        sandbox.ok(&format!("{RUN} --buffer 0:1=in.json --spec-constant bias=0.25 --print 0:1 --save 0:1=out.bin"));
    assert_eq!(printed, "{\"values\":[2.25,8.25,18.25,0.75]}\n");
    assert_eq!(
        sandbox.ok(&format!("{RUN} --groups 0 --buffer 0:1=out.bin --print 0:1").replace("--groups 2 ", "")),
        printed
    );
}

#[test]
fn a_block_of_one_number_is_given_as_that_number() {
    let text = "#version 450\nlayout(binding = 0) buffer Data { float gain; };\nvoid main() { gain *= 2.0; }";
    let sandbox = Sandbox::new(&[("a.comp", text)]);
    assert_eq!(sandbox.ok("run a.comp --buffer gain=2.5 --print gain"), "{\"gain\":5.0}\n");
}

#[test]
fn a_report_is_a_warning_unless_strict() {
    let sandbox = Sandbox::new(&[("squares.comp", SQUARES)]);
    let line = format!("{RUN} --buffer 0:1=zeros:12 --save 0:1=out.json");
    let expected =
        "squares.comp:8: error: invocation (3, 0, 0) reads buffer 0:1 (`Data`) at byte 12, but it has 12 bytes\n";
    assert_eq!(sandbox.fails(&format!("{line} --strict")), expected);
    assert!(!sandbox.exists("out.json"));
    let run = sandbox.run(&line);
    assert_eq!((run.status, run.stderr), (0, expected.replace("error", "warning")));
    assert_eq!(sandbox.text("out.json"), "{\"values\":[0.0,0.0,0.0]}\n");
}

#[test]
fn what_is_missing_is_named_before_anything_is_written() {
    let sandbox = Sandbox::new(&[("squares.comp", SQUARES)]);
    assert!(
        sandbox
            .fails(&format!("{RUN} --buffer 0:0=zeros:16 --save 0:0=out"))
            .contains("uses buffer 0:1 (`Data`), which was not given")
    );
    assert!(sandbox.fails("run squares.comp --buffer 0:1=[1,2] --save 0:1=out").contains("4 bytes of push constants"));
    assert!(!sandbox.exists("out"));
}

#[test]
fn a_picture_is_drawn_and_read_back_as_a_texture() {
    let sandbox = Sandbox::new(&[
        ("ramp.wgsl", "@fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec4f { return vec4(uv, 0, 1); }"),
        (
            "probe.wgsl",
            "@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;
             @group(0) @binding(2) var<storage, read_write> color: vec4u;
             @compute @workgroup_size(1) fn main() { color = vec4u(round(255 * textureSampleLevel(t, s, vec2(0.9, 0.1), 0))); }",
        ),
    ]);
    sandbox.ok("run ramp.wgsl --size 4x2 -o ramp.png");
    assert!(
        sandbox
            .ok("run probe.wgsl --texture 0:0=ramp.png --sampler 0:1=nearest --buffer 0:2=zeros:16 --print 0:2")
            .contains("[223,64,0,255]")
    );
}

#[test]
fn one_failing_script_does_not_stop_the_next() {
    let script = |expected| {
        format!(
            "#!amber\nSHADER compute s WGSL\n@group(0) @binding(0) var<storage, read_write> n: u32;
             @compute @workgroup_size(1) fn bump() {{ n += 1; }}\nEND\nBUFFER n DATA_TYPE uint32 DATA 1 END
             PIPELINE compute p\nATTACH s\nSHADER_OPTIMIZATION s\n--ccp\nEND\nBIND BUFFER n AS storage DESCRIPTOR_SET 0 BINDING 0\nEND
             RUN p 1 1 1\nEXPECT n IDX 0 EQ {expected}"
        )
    };
    let sandbox = Sandbox::new(&[("bad.amber", &script(3)), ("good.amber", &script(2))]);
    assert_eq!(sandbox.ok("run good.amber"), "");
    let expected = "1 of 2 scripts passed\nbad.amber:15: error: `n` has 2 at byte 0, where 3 was expected\n    EXPECT n IDX 0 EQ 3\n";
    assert_eq!(sandbox.fails("run bad.amber good.amber"), expected);
}

#[test]
fn without_a_driver_the_error_says_how_to_get_one() {
    let sandbox = Sandbox::new(&[("a.wgsl", "@compute @workgroup_size(1) fn main() {}")]);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_shadewright"));
    command.args(["run", "--device", "vulkan"]).arg(sandbox.path("a.wgsl"));
    let output = command
        .envs(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, sandbox.path("none.json"))))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("install your GPU's Vulkan driver"));
}

#[test]
fn a_wgsl_shader_has_the_errors_that_its_overrides_cause() {
    let shader =
        "override n: u32; var<workgroup> w: array<u32, n>; @group(0) @binding(0) var<storage, read_write> o: u32;
        @compute @workgroup_size(1) fn main() { w[10] = n; o = w[10]; }";
    let sandbox = Sandbox::new(&[("a.wgsl", shader)]);
    let run = |flags: &str| format!("run a.wgsl --buffer 0:0=zeros:4 --print 0:0 {flags}");
    for flags in ["--spec-constant n=0x10", "--spec-constant 0=16", "--override n=16"] {
        assert!(sandbox.ok(&run(flags)).contains("16"));
    }
    assert!(sandbox.fails(&run("--spec-constant n=4")).contains("the index 10 is out of bounds"));
    assert!(sandbox.fails(run("").trim_end()).contains("has neither a default nor a value"));
}

#[test]
fn bit_operations_on_64_bits_give_the_right_values() {
    let shader = "#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_long_vector : require
layout(binding = 0) buffer Data { uint64_t x; int none, all; uint64_t results[]; };
void main() {
    results[0] = bitCount(x);
    u64vec2 pair = u64vec2(0, x);
    results[1] = bitfieldReverse(pair).y;
    results[2] = bitfieldExtract(pair, 28, 8).y;
    results[3] = bitfieldExtract(i64vec2(pair), 60, 4).y;
    results[4] = bitfieldExtract(pair, none, all).y ^ bitfieldExtract(i64vec2(pair), all, none).y;
    results[5] = bitfieldInsert(pair, u64vec2(0x1a5), 28, 8).y;
    results[6] = bitfieldInsert(pair, u64vec2(7), none, all).y + bitfieldInsert(u64vec2(0), pair, all, none).y;
}";
    let x = 0x9000_0003_4000_0021_u64;
    let data = format!(r#"{{"x": {x}, "none": 0, "all": 64, "results": [0, 0, 0, 0, 0, 0, 0]}}"#);
    let sandbox = Sandbox::new(&[("bits.comp", shader), ("in.json", &data)]);
    let printed = sandbox.ok("run bits.comp --strict --buffer 0:0=in.json --print 0:0");
    let results = [7, x.reverse_bits(), 0x34, (-7i64).cast_unsigned(), x, 0x9000_000a_5000_0021, 7];
    assert!(printed.contains(&format!("{results:?}").replace(' ', "")), "{printed}");
}

#[test]
fn buffers_go_by_name_through_pipes_and_arrays() {
    let sandbox = Sandbox::new(&[("squares.comp", SQUARES), ("table.csv", "1,2,3,4")]);
    let line = format!("{RUN} --buffer values=- --save Data=state.npy");
    assert_eq!(sandbox.run_with(&line.split(' ').collect::<Vec<_>>(), b"{\"values\": [1, 2, 3, 4]}\n").status, 0);
    let again = format!("{RUN} --buffer values=state.npy --save values=state.npy --print values");
    assert_eq!(sandbox.ok(&again), "{\"values\":[8.0,128.0,648.0,2048.0]}\n");
    assert_snapshot!(sandbox.fails(&format!("{RUN} --buffer values=table.csv")), @"shadewright: error: --buffer values: table.csv: .csv files cannot be read: give JSON, .npy, .png, .jpg or .exr, or for plain bytes .bin");
    assert_snapshot!(sandbox.fails(&format!("{RUN} --buffer values=zeros:16 --save values=out.tiff")), @"shadewright: error: 'out.tiff': .tiff files cannot be written; choose .json, .npy, .png, .exr or .bin");
}

#[test]
fn printf_goes_to_standard_error() {
    let source = "#version 450\n#extension GL_EXT_debug_printf : enable\nvoid main() { debugPrintfEXT(\"%u\\n\", gl_WorkGroupID.x); }";
    let run = Sandbox::new(&[("a.comp", source)]).run("run a.comp --groups 2");
    assert_eq!((run.text().as_str(), run.stderr.as_str()), ("", "0\n1\n"));
}

const PROBE: &str = "#version 450
layout(binding = 0) uniform SAMPLER t;
layout(binding = 1) buffer Result { float seen; };
void main() { seen = vec4(SAMPLE).x; }";

/// What the probe sees of a picture, with the further flags.
fn probe(sandbox: &Sandbox, flags: &str) -> String {
    sandbox.write("probe.comp", PROBE);
    sandbox.ok(&format!("run probe.comp --buffer seen=zeros:4 --print seen {flags}"))
}

#[test]
fn floats_survive_exr_and_get_mipmaps_on_request() {
    let source = "#version 450\nlayout(location = 0) out vec4 o;\nvoid main() { o = vec4(gl_FragCoord.x * -100.0); }";
    let sandbox = Sandbox::new(&[("a.frag", source)]);
    sandbox.ok("run a.frag --size 2x2 -o a.exr");
    let flags = "-DSAMPLER=sampler2D -DSAMPLE=textureLod(t,vec2(0.25),1.0) --texture t=a.exr";
    assert_eq!(probe(&sandbox, flags), "{\"seen\":-50.0}\n");
    assert_eq!(probe(&sandbox, &format!("{flags} --mipmaps")), "{\"seen\":-100.0}\n");
}

#[test]
fn a_comparison_is_strict_unless_it_says_equal() {
    let flags = "-DSAMPLER=sampler2DShadow -DSAMPLE=textureLod(t,vec3(0),0.0) --texture t=zeros:2x2 --sampler t=";
    for (word, seen) in [("less", 0), ("greater", 0), ("less-equal", 1), ("greater-equal", 1)] {
        assert_eq!(probe(&Sandbox::new(&[]), &format!("{flags}{word}")), format!("{{\"seen\":{seen}.0}}\n"));
    }
}

#[test]
fn a_script_takes_macros_and_includes() {
    let script = "#!amber\nSHADER compute s GLSL\n#version 450\n#include \"near.glsl\"\n#include <far.glsl>
        layout(binding = 0) buffer B { int n; };\nvoid main() { n = NEAR + FAR + GIVEN; }\nEND
        BUFFER n DATA_TYPE int32 DATA 0 END\nPIPELINE compute p\nATTACH s\nBIND BUFFER n AS storage DESCRIPTOR_SET 0 BINDING 0
        END\nRUN p 1 1 1\nEXPECT n IDX 0 EQ 123";
    let files = [("t/a.amber", script), ("t/near.glsl", "#define NEAR 100\n"), ("lib/far.glsl", "#define FAR 20\n")];
    assert_eq!(Sandbox::new(&files).ok("run t/a.amber -I lib -D GIVEN=3"), "");
}

#[test]
fn a_shadertoy_shader_runs_as_it_is_pasted() {
    let ramp = "// void main() is the site's.
        float buffer;
        void mainImage(out vec4 O, vec2 U) {
            for (int i; i++ < 2;) for (int j; j++ < 2;) O.g += 0.125 + buffer;
            O.rb = vec2(U.y / iResolution.y, iTime);
        }";
    let copy = "void mainImage(out vec4 c, in vec2 p) { c = texture2D(iChannel0, iGlobalTime + p / iChannelResolution[0].xy); }";
    let sandbox =
        Sandbox::new(&[("ramp.glsl", ramp), ("copy.txt", copy), ("bad.glsl", &ramp.replace("iTime", "time"))]);
    sandbox.ok("run ramp.glsl --strict --size 1x2 --time 4 -o ramp.bin");
    let floats: Vec<f32> = bytemuck::pod_collect_to_vec(&sandbox.read("ramp.bin"));
    assert_eq!(floats, [0.75, 0.5, 4.0, 1.0, 0.25, 0.5, 4.0, 1.0]);
    sandbox.ok("run ramp.glsl --size 4x4 -o ramp.png");
    sandbox.ok("run copy.txt --size 4x4 --texture iChannel0=ramp.png -o copy.png");
    assert_eq!(sandbox.read("copy.png"), sandbox.read("ramp.png"));
    assert!(sandbox.fails("run bad.glsl").contains("bad.glsl:5:"));
}
