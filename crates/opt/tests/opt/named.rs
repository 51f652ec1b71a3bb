//! What the tests of named passes share, and the passes that only optimise.

use shadewright_glsl::{DebugInfo, Stage};
use shadewright_opt::{Options, PASSES, Pass, optimize};
use shadewright_spirv::Version;

use crate::{Listing, compute, glsl};

pub fn sequence(passes: &str) -> Options {
    Options { sequence: passes.split(", ").map(|name| name.parse().unwrap()).collect(), ..Options::default() }
}

/// A shader of the given stage, from the text after its `#version`.
pub fn shader(stage: Stage, source: &str) -> Vec<u32> {
    glsl::compile(&format!("#version 450\n{source}"), stage, DebugInfo::Names, Version::V1_3)
}

/// The valid module that `passes` make of `words`. It must be as its snapshot, which is named after them, shows it.
#[track_caller]
pub fn after(passes: &str, words: &[u32]) -> Listing {
    let listing = crate::with(words, &sequence(passes));
    let name = passes.replace(", ", "+").replace(['=', ':', ' '], "_");
    let without_header: Vec<&str> = listing.0.lines().filter(|line| !line.starts_with(';')).collect();
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, without_header.join("\n"));
    });
    listing
}

/// Why `passes` refuse `words`.
pub fn refusal(passes: &str, words: &[u32]) -> String {
    optimize(words, &sequence(passes)).unwrap_err().to_string()
}

#[test]
fn every_name_parses_and_says_what_value_it_needs() {
    for pass in PASSES {
        assert_eq!(pass.name.parse::<Pass>().is_ok(), pass.required_value().is_none(), "{}", pass.name);
    }
    insta::assert_snapshot!("merge-return=1".parse::<Pass>().unwrap_err(), @"the pass `merge-return` takes no value");
    insta::assert_snapshot!("merge".parse::<Pass>().unwrap_err(), @"there is no pass called `merge`");
}

#[test]
fn each_optimisation_does_its_part_alone() {
    let cases = [
        ("simplify-instructions", "void main() { v[0] = (n + 0) * 1; }", "OpIMul", 0),
        ("ssa-rewrite", "void main() { int a = n; if (n > 1) a = 2; v[0] = a; }", "OpPhi", 1),
        ("scalar-replacement", "void main() { int a[2]; a[0] = n; a[1] = 2; v[0] = a[1]; }", "OpVariable Function", 2),
        ("private-to-local", "int a; void main() { a = n; v[0] = a; }", "OpVariable Private", 0),
        ("eliminate-dead-branches", "void main() { if (false) v[0] = 1; }", "OpStore", 0),
        ("eliminate-dead-code-aggressive", "void main() { int a = n * 2; v[0] = 1; }", "OpIMul", 0),
        ("vector-dce", "void main() { v[0] = ivec2(n, n * 3)[0]; }", "OpIMul", 0),
        ("merge-blocks", "void main() { do { v[0] = 1; break; } while (true); }", "OpLoopMerge", 0),
        ("ssa-rewrite, if-conversion", "void main() { int a = 1; if (n > 1) a = 2; v[0] = a; }", "OpSelect", 1),
        ("copy-propagate-arrays", "void main() { int a[2] = int[](4, 5); v[0] = a[n]; }", "OpStore", 1),
    ];
    for (passes, source, pattern, count) in cases {
        after(passes, &compute(source)).has(&[(pattern, count)]);
    }
}

#[test]
fn a_sweep_removes_only_the_kind_that_it_is_named_for() {
    let mut words = compute("int f() { return 77; } void main() { v[0] = 1; if (false) v[1] = f() + 99; }");
    words = optimize(&words, &sequence("eliminate-dead-branches")).unwrap();
    after("eliminate-dead-const", &words).has(&[("OpConstant 99", 0), ("OpFunctionEnd", 2), ("OpVariable", 2)]);
    after("eliminate-dead-functions", &words).has(&[("OpFunctionEnd", 1), ("OpVariable", 2)]);
    after("eliminate-dead-variables", &words).has(&[("OpFunctionEnd", 2), ("OpVariable", 1)]);
}

#[test]
fn a_readonly_view_of_a_written_buffer_is_read_again() {
    let source = |binding: u32| {
        format!(
            "layout(binding = {binding}) readonly buffer View {{ int seen; }};
            void main() {{ int before = seen; v[0] = 5; v[1] = before + seen; }}"
        )
    };
    crate::optimized(&source(0)).has(&[("OpLoad", 2)]);
    crate::optimized(&source(2)).has(&[("OpLoad", 1)]);
}

#[test]
fn specialization_passes_run_in_their_order() {
    let words = compute("layout(constant_id = 1) const int A = 2; const int B = A * 3; void main() { v[0] = B; }");
    after("set-spec-const-default-value=1:5, freeze-spec-const, fold-spec-const-op-composite", &words)
        .has(&[("OpConstant 15", 1)]);
    crate::with(&words, &sequence("freeze-spec-const, set-spec-const-default-value=1:5, O"))
        .has(&[("OpConstant 6", 1)]);
}

#[test]
fn canonical_ids_survive_an_edit_elsewhere() {
    let steps = "v[1] = int(sqrt(w.x) / w.y) << rows[n].z; v[2] = bitCount(v[1]) % (n | 3) - (v[3] ^ ~n);";
    let code = |first: &str, passes| {
        let text = crate::with(&compute(&format!("void main() {{ {first} {steps} }}")), &sequence(passes)).0;
        text.lines().rev().take(8).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(code("", "canonicalize-ids, strip-debug"), code("v[0] = -n;", "canonicalize-ids, strip-debug"));
    assert_ne!(code("", "canonicalize-ids, compact-ids"), code("v[0] = -n;", "canonicalize-ids, compact-ids"));
    after("canonicalize-ids", &compute("void main() { v[0] = n; }"));
}

#[test]
fn repeated_declarations_are_merged() {
    let words = crate::assembled(
        "OpCapability Shader OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
        OpDecorate %a Block OpDecorate %b Block
        %float = OpTypeFloat 32 %a = OpTypeStruct %float %b = OpTypeStruct %float
        %one = OpConstant %float 1 %same = OpConstant %float 1",
    );
    after("remove-duplicates", &words).has(&[("OpCapability Shader", 1), ("OpTypeStruct", 1), ("OpDecorate", 1)]);
    after("unify-const", &words).has(&[("OpConstant", 1), ("OpTypeStruct", 2)]);
}
