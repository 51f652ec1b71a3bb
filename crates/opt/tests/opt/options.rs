//! Stripping, specialising and preserving.

use shadewright_glsl::{DebugInfo, Stage};
use shadewright_opt::{Error, Options, Passes, optimize};
use shadewright_spirv::Version;

use crate::{COMPUTE, Listing, compute, glsl, with};

#[test]
fn the_default_options_keep_every_instruction() {
    let words = compute(
        "int f(int a) { switch (a) { case 1: a++; default: a += n; } return a; } void main() { v[0] = f(1) > 0 && n > 1 ? 1 : 2; }",
    );
    assert_eq!(with(&words, &Options::default()).0.lines().count(), Listing::of(&words).0.lines().count());
}

#[test]
fn one_pass_can_be_chosen() {
    let words = compute("int f() { return 1; } void main() { int a = f(); v[0] = a; }");
    with(&words, &Options { passes: Passes::PROMOTE, ..Options::default() })
        .has(&[("OpFunctionCall", 1), ("OpVariable Function", 0)]);
}

#[test]
fn a_resource_stays_declared_if_the_code_ever_mentioned_it() {
    let module = |body: &str| {
        glsl::compile(&format!("{COMPUTE}void main() {{ {body} }}"), Stage::Compute, DebugInfo::Names, Version::V1_5)
    };
    let listed =
        |listing: Listing| listing.0.lines().find(|line| line.starts_with("OpEntry")).unwrap().matches('%').count() - 1;
    let (dead, unmentioned) = (module("int a = n; v[0] = 1;"), module("v[0] = 1;"));
    with(&dead, &Options::performance()).has(&[("Binding", 2), ("OpLoad", 0)]);
    assert_eq!(listed(with(&dead, &Options::performance())), 1);
    with(&unmentioned, &Options::performance()).has(&[("Binding", 1)]);
    with(&unmentioned, &Options { preserve_bindings: true, ..Options::performance() }).has(&[("Binding", 2)]);
    assert_eq!(listed(with(&dead, &Options { preserve_interface: true, ..Options::performance() })), 2);
}

#[test]
fn stripping_debug_information_keeps_printf() {
    let source =
        format!("{COMPUTE}#extension GL_EXT_debug_printf : enable\nvoid main() {{ debugPrintfEXT(\"%d\", n); }}");
    let words = glsl::compile(&source, Stage::Compute, DebugInfo::NonSemantic, Version::V1_3);
    let stripped = with(&words, &Options { strip_debug: true, ..Options::default() });
    stripped.has(&[("OpName", 0), ("OpString", 1), ("OpExtInst", 1)]);
    with(&words, &Options { strip_nonsemantic: true, ..Options::default() })
        .has(&[("OpExtInst", 0), ("OpExtension", 0)]);
}

#[test]
fn specialization_constants_are_set_frozen_and_folded() {
    let words = compute(
        "layout(constant_id = 7) const int size = 2; shared int s[size * 3]; void main() { s[n] = size + 1; v[0] = s[1]; }",
    );
    let set = |value: &str| Options { spec_constants: vec![(7, value.into())], ..Options::default() };
    with(&words, &set("-5")).has(&[("OpSpecConstant -5", 1)]);
    let frozen =
        with(&words, &Options { freeze_spec_constants: true, passes: Passes::FOLD_SPEC_CONSTANTS, ..set("5") });
    frozen.has(&[("SpecId", 0), ("OpSpecConstantOp", 0), ("OpTypeArray %int_15", 1), ("OpStore %int_6", 1)]);
    assert_eq!(optimize(&words, &set("1.5")), Err(Error::SpecValue { id: 7, text: "1.5".into() }));
}
