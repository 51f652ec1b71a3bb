//! `glslang` and `glslangValidator`.

use crate::sandbox::Sandbox;

const VERTEX: &str = "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"lib/first.glsl\"\nvoid main() { gl_Position = vec4(ONE); }\n";
const UNBOUND: &str = "#version 450\nuniform sampler2D both;\nuniform texture2D picture;\nuniform sampler how;\nout vec4 colour;\n\
    void main() { colour = texture(both, vec2(0)) + texture(sampler2D(picture, how), vec2(0)); }\n";

fn project() -> Sandbox {
    Sandbox::new(&[
        ("a.vert", VERTEX),
        ("lib/first.glsl", "#include \"second.glsl\"\n"),
        ("second.glsl", "#define ONE 1\n"),
        ("unbound.frag", UNBOUND),
        ("caller.frag", "#version 450\nvoid shade();\nvoid main() { shade(); }\n"),
        ("callee.frag", "#version 450\nvoid shade() {}\n"),
        ("bad.frag", "#version 450\nvoid main() {\n    missing = 1;\n}\n"),
    ])
}

#[test]
fn each_stage_is_linked_into_its_own_file() {
    let sandbox = project();
    sandbox.ok("glslangValidator -V --depfile out.d a.vert caller.frag callee.frag");
    sandbox.ok("check vert.spv frag.spv");
    assert!(
        sandbox
            .text("out.d")
            .starts_with("vert.spv: a.vert caller.frag callee.frag ./lib/first.glsl ./second.glsl\nfrag.spv: ")
    );
    assert!(sandbox.fails("glslang -V caller.frag").contains("ERROR: Linking "));
}

#[test]
fn without_linking_files_stand_alone_and_are_called_zero() {
    let sandbox = project();
    assert_eq!(sandbox.ok("glslang caller.frag"), "");
    assert!(sandbox.fails("glslang caller.frag bad.frag").starts_with("bad.frag\nERROR: 0:3: "));
    assert!(sandbox.fails("glslang -V --ERROR-COLUMN bad.frag").contains("ERROR: bad.frag:3:5: "));
    assert!(!sandbox.exists("frag.spv"));
}

#[test]
fn bindings_are_shifted_by_kind() {
    let listing = project().ok("glslang -V --amb --aml --stb 10 --ssb frag 20 0 --spirv-dis unbound.frag");
    for decoration in ["%both Binding 0", "%picture Binding 10", "%how Binding 20"] {
        assert!(listing.contains(decoration), "{decoration}");
    }
}

#[test]
fn a_module_can_be_a_c_array() {
    let sandbox = project();
    sandbox.ok("glslang -V -Os --spirv-val --vn shader a.vert -o a.h");
    assert!(sandbox.text("a.h").contains("const uint32_t shader[] = {\n\t0x07230203,"));
}

#[test]
fn listings_and_reflection_are_printed() {
    let sandbox = project();
    assert!(sandbox.ok("glslang -H a.vert").starts_with("// Module Version 10000"));
    assert!(sandbox.ok("glslang -V --amb --aml -q unbound.frag").contains("Uniform reflection:\nboth: "));
}

#[test]
fn a_configuration_sets_limits() {
    let sandbox = project();
    sandbox.write("few.conf", sandbox.ok("glslang -c").replace("MaxDrawBuffers 32", "MaxDrawBuffers 3"));
    sandbox.write("c.frag", "#version 450\nfloat fits[gl_MaxDrawBuffers == 3 ? 1 : -1];\nvoid main() {}");
    sandbox.fails("glslang c.frag");
    sandbox.ok("glslang few.conf c.frag");
}

#[test]
fn what_cannot_be_done_is_refused_by_name() {
    let sandbox = project();
    for (line, phrase) in [
        ("glslang -D -V a.vert", "'-D' is not supported: it is for HLSL"),
        ("glslang -i a.vert", "'-i' is not supported"),
        ("glslang -o x a.vert", "add -V or -G"),
        ("glslang -V second.glsl", "use -S"),
    ] {
        assert!(sandbox.fails(line).contains(phrase), "{line}");
    }
}

#[test]
fn flags_are_read_as_loosely_as_glslang_reads_them() {
    let sandbox = Sandbox::new(&[("a.comp", "#version 450\nvoid main() {}")]);
    assert!(sandbox.ok("glslang --version --depfile a.d").contains("Glslang Version"));
    sandbox.ok("glslang -V -silent --hlsl-iomap --suavb comp 4 -e shade a.comp -output a.spv");
    assert!(sandbox.ok("spirv-dis a.spv").contains("%main \"main\""));
    assert!(
        sandbox
            .ok("glslang -V -gV --spirv-dis -e shade --sep main a.comp")
            .contains("\"-V -gV --spirv-dis -e shade --sep main a.comp\"")
    );
}

#[test]
fn atomic_counters_are_reflected() {
    let text =
        "#version 450\nlayout(binding = 0) uniform atomic_uint hits;\nvoid main() { atomicCounterIncrement(hits); }";
    let report = Sandbox::new(&[("a.frag", text)]).ok("glslang -l -q a.frag");
    assert!(report.contains("hits: offset -1, type 92db, size 1, index -1, binding 0, stages 16"), "{report}");
}
