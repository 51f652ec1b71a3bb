//! `glslc`.

use crate::sandbox::Sandbox;

const FRAGMENT: &str = "#version 450\n#include \"lib/tint.glsl\"\nlayout(location = SLOT) out vec4 colour;\nvoid main() { colour = TINT; }\n";
const EMPTY: &str = "#version 450\nvoid main() {}\n";

fn project() -> Sandbox {
    Sandbox::new(&[
        ("a.frag", FRAGMENT),
        ("lib/tint.glsl", "#pragma once\n#include \"../lib/tint.glsl\"\nconst vec4 TINT = vec4(1);\n"),
        ("b.comp", EMPTY),
        ("plain.glsl", EMPTY),
        ("bad.comp", "#version 450\nvoid main() {\n    missing = 1;\n}\n"),
        ("warns.comp", "#version 450\n#extension GL_ACME_future : enable\nvoid main() {}\n"),
    ])
}

#[test]
fn outputs_have_glslcs_names() {
    let sandbox = project();
    for (line, output) in [
        ("glslc b.comp", "a.spv"),
        ("glslc -c b.comp", "b.comp.spv"),
        ("glslc -S b.comp", "b.comp.spvasm"),
        ("glslc -c -fshader-stage=compute plain.glsl", "plain.spv"),
        ("glslc -c b.comp.spvasm -oagain.spv", "again.spv"),
    ] {
        let run = sandbox.run(line);
        assert_eq!((run.status, &*run.stderr), (0, ""), "{line}");
        assert!(sandbox.exists(output), "{line}");
    }
}

#[test]
fn a_failing_input_stops_no_other() {
    let sandbox = project();
    let text = sandbox.fails("glslc -c bad.comp absent.comp plain.glsl b.comp");
    assert!(text.starts_with("bad.comp:3: error: ") && text.ends_with("3 errors generated.\n"), "{text}");
    assert!(sandbox.exists("b.comp.spv") && !sandbox.exists("bad.comp.spv"));
}

#[test]
fn warnings_can_be_hidden_or_made_errors() {
    let sandbox = project();
    assert!(sandbox.fails("glslc -Werror warns.comp").starts_with("warns.comp:2: error: "));
    assert!(!sandbox.exists("a.spv"));
    assert!(sandbox.run("glslc warns.comp").stderr.contains("extension not supported: GL_ACME_future"));
    assert_eq!(sandbox.run("glslc -w -Werror warns.comp").stderr, "");
}

#[test]
fn macros_and_includes_reach_the_module() {
    assert!(project().ok("glslc -DSLOT=5 -S a.frag -o -").contains("OpDecorate %colour Location 5"));
}

#[test]
fn preprocessed_text_compiles_alone() {
    let sandbox = project();
    sandbox.ok("glslc -DSLOT=5 -E a.frag -o flat.frag");
    assert!(sandbox.ok("glslang -V --spirv-dis flat.frag").contains("Location 5"));
    assert_eq!(sandbox.ok("glslc -E b.comp"), EMPTY);
}

#[test]
fn depfiles_escape_what_make_would_misread() {
    let sandbox = project();
    assert_eq!(sandbox.ok("glslc -M a.frag"), "a.frag.spv: a.frag lib/tint.glsl\n");
    sandbox.write("my $dir/#1.comp", EMPTY);
    assert_eq!(sandbox.run_with(&["glslc", "-MD", "my $dir/#1.comp", "-o", "an out.spv"], b"").status, 0);
    assert_eq!(sandbox.text("an out.spv.d"), "an\\ out.spv: my\\ $$dir/\\#1.comp\n");
}

#[test]
fn words_can_be_written_as_text() {
    let sandbox = project();
    assert!(sandbox.ok("glslc -mfmt=c b.comp -o -").starts_with("{0x07230203,0x00010000,"));
    assert!(sandbox.ok("glslc -mfmt=num --target-env=vulkan1.2 b.comp -o -").starts_with("0x07230203,0x00010500,"));
}

#[test]
fn optimising_drops_names_unless_debugging() {
    let sandbox = project();
    assert!(!sandbox.ok("glslc -DSLOT=0 -O -S a.frag -o -").contains("OpName"));
    assert!(sandbox.ok("glslc -DSLOT=0 -O -g -S a.frag -o -").contains("OpName %colour"));
}

#[test]
fn what_cannot_be_done_is_refused_by_name() {
    let sandbox = project();
    for (line, phrase) in [
        ("glslc -x hlsl b.comp", "HLSL"),
        ("glslc b.comp a.frag", "use -c"),
        ("glslc -c b.comp a.frag -o x", "cannot specify -o"),
        ("glslc -MF x.d b.comp", "need -M or -MD"),
        ("glslc --target-env=vulkan9 b.comp", "invalid value 'vulkan9'"),
    ] {
        assert!(sandbox.fails(line).contains(phrase), "{line}");
    }
}

#[test]
fn an_include_may_be_named_with_backslashes() {
    let source = FRAGMENT.replace("lib/", "lib\\");
    let folder = Sandbox::new(&[("a.frag", &source), ("lib/tint.glsl", "const vec4 TINT = vec4(7);\n")]);
    assert!(folder.ok("glslc -DSLOT=0 -S a.frag -o -").contains("OpConstant %float 7"));
}

#[test]
fn a_later_definition_wins_and_flags_for_hlsl_do_nothing() {
    let sandbox = Sandbox::new(&[("a.comp", "#version 450\nlayout(local_size_x = SIZE) in;\nvoid main() {}")]);
    let flags =
        "-Werror -DSIZE=2 -DSIZE=8 -DA__B -fentry-point=shade -fhlsl-iomap -fuav-binding-base comp 4 -fmax-id-bound=9";
    let listing = sandbox.ok(&format!("glslc {flags} -S a.comp -o -"));
    assert!(listing.contains("LocalSize 8 1 1") && listing.contains("%main \"main\""), "{listing}");
}

#[test]
fn includes_may_start_with_a_slash_and_rules_are_escaped_for_make() {
    let text = "#version 450\n#include </a b.h>\nvoid main() {}";
    let sandbox = Sandbox::new(&[("a.comp", text), ("lib/a b.h", "")]);
    assert_eq!(sandbox.ok("glslc -Ilib -M a.comp"), "a.comp.spv: a.comp lib/a\\ b.h\n");
    assert_eq!(shadewright_build::escape_for_make("C:/a:b #$"), "C:/a\\:b\\ \\#$$");
}

#[test]
fn what_glslc_refuses_is_refused() {
    let nested = "#version 450\nlayout(binding = 0) uniform sampler2D maps[2][2];\nvoid main() {}";
    let staged = "#version 450\n#pragma shader_stage(vertex)\n#pragma shader_stage(compute)\nvoid main() {}";
    let sixth = "#version 450\nlayout(location = 5) out vec4 o;\nvoid main() {}";
    let sandbox = Sandbox::new(&[
        ("nested.comp", nested),
        ("staged.glsl", staged),
        ("sixth.frag", sixth),
        ("limits", "MaxDrawBuffers 4"),
    ]);
    for accepted in
        ["glslc nested.comp", "glslang -V -Os nested.comp", "glslc -fshader-stage=vert staged.glsl", "glslc sixth.frag"]
    {
        sandbox.ok(accepted);
    }
    for (refused, reason) in [
        ("glslc -O nested.comp", "the module is not valid"),
        ("glslc -Werror nested.comp", "arrays of arrays"),
        ("glslc staged.glsl", "contradicts"),
        ("glslc -flimit-file limits sixth.frag", "MaxDrawBuffers = 4"),
    ] {
        assert!(sandbox.fails(refused).contains(reason), "{refused}");
    }
}
