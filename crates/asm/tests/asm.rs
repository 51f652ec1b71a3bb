use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shadewright_asm::*;
use shadewright_spirv::{MAGIC, Op, TargetEnv, Version};

const SHADER: &str = r#"
OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %out
OpName %main "main"
OpName %out "a \"b\""
OpDecorate %out Location 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%true = OpConstantTrue %bool
%float = OpTypeFloat 32
%half = OpConstant %float -0.5
%ptr = OpTypePointer Output %float
%out = OpVariable %ptr Output
%main = OpFunction %void None %fn
%entry = OpLabel
OpSelectionMerge %merge Flatten
OpBranchConditional %true %then %merge
%merge = OpLabel
OpReturn
%then = OpLabel
%abs = OpExtInst %float %glsl FAbs %half
OpStore %out %abs Volatile|Aligned 4
OpBranch %merge
OpFunctionEnd
"#;

fn words(text: &str) -> Vec<u32> {
    assemble(text, &AssembleOptions::default()).unwrap_or_else(|error| panic!("{}", error.message))
}

fn listing(text: &str, options: DisassembleOptions) -> String {
    disassemble(&words(text), &DisassembleOptions { no_header: true, ..options }).unwrap()
}

fn plain(text: &str) -> String {
    listing(text, DisassembleOptions { no_indent: true, ..Default::default() })
}

/// The message, and the text that it points at.
fn error(text: &str) -> (String, &str) {
    let error = assemble(text, &AssembleOptions::default()).unwrap_err();
    (error.message.clone(), &text[error.span().unwrap().range()])
}

#[test]
fn a_listing_assembles_to_the_same_words() {
    let original = words(SHADER);
    for options in [
        DisassembleOptions::default(),
        DisassembleOptions { comments: true, offsets: true, nested_indent: true, ..Default::default() },
    ] {
        assert_eq!(words(&disassemble(&original, &options).unwrap()), original);
    }
}

#[test]
fn a_listing_is_as_spirv_dis_prints_it() {
    insta::assert_snapshot!(
        disassemble(&words(&varied_listing().replace("OpStore %out !7 8", "")), &Default::default()).unwrap()
    );
}

#[test]
fn an_error_shows_its_line_and_what_to_do() {
    let rendered = |text: &str| {
        let mut sources = shadewright_source::Sources::default();
        sources.add("a.spvasm", text).unwrap();
        assemble(text, &AssembleOptions::default()).unwrap_err().render(&sources, false)
    };
    let texts = ["%v = OpTypeViod", "OpStore %a", "OpReturn %a", "%a = OpReturn", "%a = %b", "OpBranch %a-b"];
    insta::assert_snapshot!(texts.map(rendered).join("\n\n"));
}

#[test]
fn line_ends_and_comments_mean_nothing() {
    assert_eq!(words(&SHADER.replace('\n', "\r\n")), words(SHADER));
    assert_eq!(words(&SHADER.replace('\n', " ")), words(SHADER));
    assert_eq!(words(&SHADER.replace(" = ", "; note\n\t=\n")), words(SHADER));
}

#[test]
fn the_version_comes_from_the_option_then_the_header_comment() {
    let text = "; SPIR-V\n; Version: 1.2\nOpNop";
    assert_eq!(words(text)[1], Version::V1_2.word());
    assert_eq!(words("OpNop")[1], Version::LATEST.word());
    let options = AssembleOptions { target_env: Some(TargetEnv::VULKAN_1_1), ..Default::default() };
    assert_eq!(assemble(text, &options).unwrap()[1], Version::V1_3.word());
}

#[test]
fn named_ids_fill_the_gaps_between_preserved_ones() {
    let options = AssembleOptions { preserve_numeric_ids: true, ..Default::default() };
    let words = assemble("%a = OpTypeStruct %1 %9 %b", &options).unwrap();
    assert_eq!((words[3], &words[6..]), (10, &[2, 1, 9, 3][..]));
}

#[test]
fn long_names_that_differ_only_in_the_middle_are_two_ids() {
    assert_eq!(words("%aaaaaaaaaXaaaaaaaaa = OpTypeStruct %aaaaaaaaaYaaaaaaaaa %007 %7")[6..], [1, 2, 3, 4]);
}

#[test]
fn numbers_take_their_type_from_context() {
    let text = "%a = OpTypeInt 8 1 %b = OpConstant %a 0xff %c = OpTypeInt 64 0 %d = OpConstant %c 4294967296
                %e = OpTypeFloat 16 %f = OpConstant %e 1.5";
    let constants: Vec<_> = plain(text).lines().skip(1).step_by(2).map(str::to_owned).collect();
    assert_eq!(
        constants,
        [
            "%char_n1 = OpConstant %char -1",
            "%ulong_4294967296 = OpConstant %ulong 4294967296",
            "%half_0x1_8p_0 = OpConstant %half 0x1.8p+0"
        ]
    );
}

#[test]
fn raw_words_bypass_the_grammar() {
    assert_eq!(words("OpCapability !999 !0x20011 5")[5..], [Op::Capability.word(4), 999, 0x20011, 5]);
    let unknown = listing(
        "OpUnknown(999, 2) 7",
        DisassembleOptions { unknown_opcodes: true, no_indent: true, ..Default::default() },
    );
    assert!(unknown.starts_with("OpUnknown(999, 2) 7"));
    assert!(disassemble(&words(&unknown), &DisassembleOptions::default()).is_err());
}

#[test]
fn errors_point_at_the_faulty_word() {
    assert_eq!(error("OpCapability Shadr"), ("`Shadr` is not a valid Capability".into(), "Shadr"));
    assert_eq!(error("OpBranch label"), ("expected an id, which starts with `%`, found `label`".into(), "label"));
    assert_eq!(
        error("%t = OpTypeInt 8 0 %c = OpConstant %t 256"),
        ("expected an 8-bit unsigned integer, found `256`".into(), "256")
    );
    assert_eq!(error("OpStore %a\nOpReturn").1, "OpStore");
    assert_eq!(error("OpTypeVoid").1, "OpTypeVoid");
    assert_eq!(error("OpName %a \"open").1, "\"open");
    assert!(error(&format!("%s = OpTypeStruct{}", " %t".repeat(70_000))).0.contains("65535"));
}

#[test]
fn friendly_names_are_legal_and_unique() {
    let text = plain(
        "OpName %a \"x y\" OpName %b \"x.y\" OpName %c \"4\" %d = OpTypeSampler OpDecorate %e BuiltIn InstanceId",
    );
    assert_eq!(
        text,
        "OpName %x_y \"x y\"\nOpName %x_y_0 \"x.y\"\nOpName %4 \"4\"\n%4_0 = OpTypeSampler\nOpDecorate %gl_InstanceID BuiltIn InstanceId\n"
    );
}

#[test]
fn names_do_not_double_without_end() {
    let text: String = (0..60).map(|level| format!("%t{} = OpTypeArray %t{level} %t{level}\n", level + 1)).collect();
    assert!(plain(&text).len() < 1 << 20);
}

#[test]
fn blocks_can_be_nested_and_reordered() {
    let text = listing(
        SHADER,
        DisassembleOptions {
            no_indent: true,
            raw_ids: true,
            nested_indent: true,
            reorder_blocks: true,
            ..Default::default()
        },
    );
    insta::assert_snapshot!(text);
}

#[test]
fn comments_head_sections_and_repeat_decorations() {
    let text = listing(SHADER, DisassembleOptions { comments: true, ..Default::default() });
    insta::assert_snapshot!(text);
}

#[test]
fn the_glslang_style_has_columns_and_hints() {
    let text = listing(SHADER, DisassembleOptions { style: Style::Glslang, ..Default::default() });
    insta::assert_snapshot!(text);
}

#[test]
fn hexadecimal_text_is_a_module() {
    assert_eq!(words_from_hex(b"0x07230203, 0x00010000,\n"), Some(vec![MAGIC, 0x10000]));
    assert_eq!(words_from_hex(b"03 02 23 07 00 00 01 00"), Some(vec![MAGIC, 0x10000]));
    assert_eq!(words_from_hex(b"OpNop"), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn spacing_and_comments_do_not_change_the_module(changes in prop::collection::vec((any::<prop::sample::Index>(), 0..7usize), 0..60)) {
        let text = varied_listing();
        let mut pieces: Vec<_> = text.split_inclusive([' ', '\n']).map(|it| it.split_at(it.len() - 1)).collect();
        for (index, blank) in changes {
            index.get_mut(&mut pieces).1 = [" ", "\n", "\r\n", "\t", " ; c\r", ";\n\n   ", "                    "][blank];
        }
        let changed: String = pieces.into_iter().flat_map(<[&str; 2]>::from).collect();
        prop_assert_eq!(words(&changed), words(&text));
    }

    #[test]
    fn damaged_text_gets_words_or_an_error_within_it(at in 0..SHADER.len(), junk in "[ -~é\n]{0,3}", cut in 0..4usize) {
        let text = [&SHADER[..at], &junk, &SHADER[SHADER.len().min(at + cut)..]].concat();
        if let Err(error) = assemble(&text, &AssembleOptions::default()) {
            prop_assert!(text.get(error.span().unwrap().range()).is_some());
        }
    }

    #[test]
    fn a_damaged_module_is_refused_by_both_styles_or_neither(at: prop::sample::Index, word in prop_oneof![0..20u32, any::<u32>()]) {
        let mut words = words(SHADER);
        *at.get_mut(&mut words) = word;
        let options = DisassembleOptions { comments: true, nested_indent: true, ..Default::default() };
        let glslang = disassemble(&words, &DisassembleOptions { style: Style::Glslang, ..options });
        prop_assert_eq!(disassemble(&words, &options).is_ok(), glslang.is_ok());
    }
}

#[test]
fn a_long_listing_comes_in_pieces_and_stops_at_the_first_failure() {
    let (module, options) = (words(&"OpCapability Shader\n".repeat(4000)), DisassembleOptions::default());
    let mut pieces = Vec::new();
    let written = disassemble_in_pieces(&module, &options, |piece| {
        pieces.push(piece.to_vec());
        Ok::<_, ()>(())
    });
    assert_eq!(written, Ok(Ok(())));
    assert!(pieces.len() > 1);
    assert_eq!(String::from_utf8(pieces.concat()).unwrap().matches("OpCapability Shader\n").count(), 4000);

    let mut calls = 0..;
    assert_eq!(disassemble_in_pieces(&module, &options, |_| Err(calls.next())), Ok(Err(Some(0))));
    assert_eq!(calls.start, 1);
}

/// A listing of many kinds of operand.
fn varied_listing() -> String {
    let tail = "%phi = OpPhi %float %half %entry %a_name_that_is_longer_than_a_block_of_bytes %then\n\
        %wide = OpTypeInt 64 1\n%big = OpConstant %wide -4294967297\nOpSwitch %big %merge 4294967296 %then\n\
        %debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"\n\
        %none = OpExtInst %void %debug DebugInfoNone %half\nOpName %phi \"a;b\"\nOpStore %out !7 8\n\
        %12 = OpSpecConstantOp %wide CompositeExtract %012 1 2\n%7 = OpLoad %wide %12 Aligned 8\n\
        %8 = OpFunctionCall %void %9 %10 %11\n%13 = OpVariable %wide Function %7\n";
    [&SHADER.replace("\"a ", "\"a"), tail].concat()
}

#[test]
fn a_lone_carriage_return_ends_the_version_comment() {
    assert_eq!(words("; Version: 1.2\rOpNop\r")[1..], words("; Version: 1.2\nOpNop\n")[1..]);
}

#[test]
fn many_names_of_every_length_are_distinct_ids() {
    let name = |number: usize| format!("%n{number:07}{}n{number:07}", "_".repeat(number % 24));
    let text: String = (0..2).flat_map(|_| 0..5000).map(|number| format!("OpBranch {}\n", name(number))).collect();
    let ids: Vec<u32> = words(&text)[6..].iter().step_by(2).copied().collect();
    assert_eq!(ids, Vec::from_iter((1..=5000).chain(1..=5000)));
}
