use shadewright_opt::{LinkError, LinkOptions, link};

use crate::{Listing, assembled};

fn caller(result: &str) -> Vec<u32> {
    assembled(&format!(
        r#"OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %index LinkageAttributes "index" Import
        %void = OpTypeVoid %uint = OpTypeInt 32 0 %float = OpTypeFloat 32 %fn = OpTypeFunction %void %get = OpTypeFunction {result}
        %index = OpFunction {result} None %get OpFunctionEnd
        %main = OpFunction %void None %fn %entry = OpLabel %got = OpFunctionCall {result} %index OpReturn OpFunctionEnd"#
    ))
}

fn library() -> Vec<u32> {
    assembled(
        r#"OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450 OpName %id "id"
        OpDecorate %index LinkageAttributes "index" Export OpDecorate %id BuiltIn LocalInvocationIndex
        %uint = OpTypeInt 32 0 %get = OpTypeFunction %uint %in = OpTypePointer Input %uint %id = OpVariable %in Input
        %index = OpFunction %uint None %get %entry = OpLabel %value = OpLoad %uint %id OpReturnValue %value OpFunctionEnd"#,
    )
}

#[test]
fn an_import_is_resolved_and_the_interface_grows() {
    let linked = Listing::of(&link(&[caller("%uint"), library()], &LinkOptions::default()).unwrap());
    linked.has(&[
        ("OpFunction", 2),
        ("OpTypeInt", 1),
        ("LinkageAttributes", 0),
        ("Linkage", 0),
        ("OpEntryPoint %id", 1),
    ]);
}

#[test]
fn a_library_keeps_its_exports_and_may_keep_imports() {
    let options = LinkOptions { create_library: true, allow_partial_linkage: true, ..LinkOptions::default() };
    Listing::of(&link(&[caller("%uint"), library()], &options).unwrap()).has(&[("Export", 1), ("Import", 0)]);
    Listing::of(&link(&[caller("%uint")], &options).unwrap()).has(&[("Import", 1), ("OpCapability Linkage", 1)]);
}

#[test]
fn faults_name_the_symbol() {
    let error = |modules: &[Vec<u32>]| link(modules, &LinkOptions::default()).unwrap_err();
    assert_eq!(error(&[caller("%uint")]), LinkError::Unresolved("index".into()));
    assert_eq!(error(&[caller("%float"), library()]), LinkError::TypeMismatch("index".into()));
    assert_eq!(error(&[library(), library()]), LinkError::DuplicateExport("index".into()));
    assert_eq!(error(&[caller("%uint"), caller("%uint"), library()]), LinkError::DuplicateEntryPoint("main".into()));
}

#[test]
fn an_invalid_module_is_named_by_its_place() {
    let error = link(&[library(), caller("%fn")], &LinkOptions::default()).unwrap_err();
    assert!(error.to_string().starts_with("module 2 is invalid: "), "{error}");
}

#[test]
fn versions_must_agree_unless_asked() {
    let mut old = library();
    old[1] = 0x0001_0000;
    let modules = [old, caller("%uint")];
    assert!(matches!(link(&modules, &LinkOptions::default()), Err(LinkError::Versions(..))));
    assert_eq!(
        link(&modules, &LinkOptions { use_highest_version: true, ..LinkOptions::default() }).unwrap()[1],
        modules[1][1]
    );
}
