use crate::*;

fn preprocess(text: &str) -> Output {
    shadewright_glsl::preprocess(
        &inputs(&[("a.vert", &format!("#version 450\n{text}"))]),
        &Options::default(),
        &mut include,
    )
}

#[test]
fn macros_expand_as_in_c() {
    for (text, wanted) in [
        ("#define A B\n#define B A\nA B", "A B"),
        ("#define F(x, y) x ## y\nF(a, 1) F(, b)", "a1 b"),
        ("#define F(x) [x]\n#define G F\nG((1, 2)) F", "[(1, 2)] F"),
        ("#define N 2\n#if N * 3 == 6 && !defined(M)\nyes\n#elif 1 / 0\n#else\nno\n#endif", "yes"),
        ("#if 0\n/*\n#endif\n*/\n#else\nkept\n#endif", "kept"),
        ("#define LONG a \\\n b\nLO\\\nNG", "a b"),
        ("__LINE__ __VERSION__ VULKAN", "2 450 100"),
        ("#define MINUS -\n-MINUS 1", "- - 1"),
    ] {
        assert_eq!(printed(text), wanted);
    }
}

#[test]
fn mistakes_in_directives_are_located() {
    for (text, wanted) in [
        ("#error no good", "2: #error no good"),
        ("#if 1\n", "3: missing `#endif`"),
        ("#define A 1\n#define A 2", "3: the macro `A` is redefined differently"),
        ("#define F(a, b) a\nF(1)", "3: the macro `F` takes 2 argument(s), not 1"),
        ("#include \"absent.h\"", "2: cannot include `absent.h`: there is no such file"),
        ("#line 40\n#bogus", "40: there is no directive `#bogus`"),
        ("#extension GL_EXT_bogus : require", "2: extension not supported: GL_EXT_bogus"),
    ] {
        assert_eq!(errors_of(&preprocess(text)), [wanted]);
    }
}

#[test]
fn pragma_once_reads_a_file_once() {
    let output = preprocess("#include \"once.h\"\n#include \"once.h\"\n");
    assert_eq!(output.texts[0].matches("ONCE").count(), 1);
}

#[test]
fn an_error_in_a_header_names_the_header() {
    let output = compile(&[("a.vert", "#version 450\n#include \"outer.h\"\nvoid main() {}")], &Options::default());
    assert_eq!(output.sources.line_of(output.diagnostics[0].span().unwrap().start), ("outer.h", 2));
}

#[test]
fn a_defined_value_cannot_add_a_directive() {
    let mut options = Options::default();
    options.define("A", "1\n+ 2");
    assert_has(&listing("a.comp", "#version 450\nshared int a[A];\nvoid main() { a[2] = 0; }", &options), &["%uint_3"]);
}

#[test]
fn a_no_break_space_is_named() {
    let output = compile(&[("a.vert", "#version 450\nvoid\u{a0}main() {}")], &Options::default());
    assert!(errors_of(&output)[0].contains("no-break space"), "{:?}", errors_of(&output));
}

fn printed(text: &str) -> String {
    let output = preprocess(text);
    assert_eq!(errors_of(&output), [""; 0], "{text}");
    output.texts[0]
        .lines()
        .filter(|line| !line.starts_with('#'))
        .flat_map(str::split_whitespace)
        .collect::<Vec<_>>()
        .join(" ")
}

/// The lexer reads 64 bytes at a time, so each token is tried across each boundary.
#[test]
fn tokens_are_the_same_at_any_offset() {
    let text = "a_rather_long_identifier >>= 0x1Fu + 12.5e-3 /* / */ .5 <<= SPL\\\nIT 1e5 2lf ++ x // y\r\n#define D 017 ## 1\r\n\t z D";
    for offset in 0..140 {
        let padded = format!("#define SPLIT whole\n{}{text}{}", " ".repeat(offset), "\n".repeat(140 - offset));
        assert_eq!(
            printed(&padded),
            "a_rather_long_identifier >>= 0x1Fu + 12.5e-3 .5 <<= whole 1e5 2l f ++ x z 0171",
            "{offset}"
        );
    }
}

#[test]
fn an_integer_keeps_its_spelling() {
    let numbers = "0 7u 7U 00 0x0 0x00fF 0x00ff 0x00FFu 0XFF 0xFFFFFFFF 999999999 4294967295u";
    assert_eq!(printed(&format!("{numbers}{}", " ".repeat(80))), numbers);
    assert_eq!(printed("#define P(a, b) a ## b\nP(x, 0x0Au) P(0x0a, 1)"), "x0x0Au 0x0a1");
    assert_eq!(errors_of(&preprocess("#define A 16\n#define A 0x10")), ["3: the macro `A` is redefined differently"]);
}

#[test]
fn only_a_stage_pragma_that_is_read_counts() {
    for before in ["", "/*\n#pragma shader_stage(vertex)\n*/", "#ifdef V\n#pragma shader_stage(vertex)\n#endif"] {
        let text = format!("#version 450\n{before}\n# pragma shader_stage( compute )\nvoid main() {{}}");
        assert_has(&listing("a.frag", &text, &Options::default()), &["GLCompute"]);
    }
}

#[test]
fn odd_spellings_that_glslang_takes_compile() {
    for text in ["#if 0\nnothing\n##else\nvoid main() {}\n#endif", "/* joined *\\\n/ void main() {}"] {
        assert_has(&listing("a.comp", &format!("#version 450\n{text}"), &Options::default()), &["%main"]);
    }
}

#[test]
fn only_the_caller_may_define_a_reserved_macro() {
    let mut options = Options::default();
    options.define("GL_OWN_thing", "2");
    let text = "#version 450\nlayout(local_size_x = GL_OWN_thing) in; void main() {}";
    assert_has(&listing("a.comp", text, &options), &["LocalSize 2"]);
    assert_has(
        &errors_of(&compile(&[("a.comp", &format!("{text}\n#undef GL_OWN_thing"))], &options))[0],
        &["reserved"],
    );
}

#[test]
fn a_stage_pragma_without_effect_is_pointed_out() {
    for (pragmas, expected) in [("vertex", 0), ("vertex vert", 0), ("vertx", 1), ("vertex fragment", 1)] {
        let lines: String = pragmas.split(' ').map(|name| format!("#pragma shader_stage( {name} )\n")).collect();
        let output = compile(&[("a.vert", &format!("#version 450\n{lines}void main() {{}}"))], &recent());
        assert_eq!((output.diagnostics.len(), output.modules[0].stage.name()), (expected, "vertex"), "{pragmas}");
    }
}

#[test]
fn only_a_check_in_glslangs_place_keeps_to_its_depth_of_conditionals() {
    let text = format!("#version 450\n{}{}void main() {{}}", "#if 1\n".repeat(100), "#endif\n".repeat(100));
    let errors =
        |client| errors_of(&compile(&[("a.vert", &text)], &Options { client, beyond_vulkan: true, ..recent() }));
    assert_eq!(errors(Client::Vulkan), [""; 0]);
    assert_eq!(errors(Client::None), ["67: glslang nests at most 65 conditionals"]);
}

#[test]
fn permutations_that_share_lexed_files_compile_as_they_do_alone() {
    let header: std::sync::Arc<str> = "
        // Long enough for whole blocks of plain tokens, which macros and comments then interrupt.
        #ifdef WIDE
        float scaled(float value) { return SUM(value * 2.5e0, /* between the arguments */ GAIN) + float(0x10u); }
        #else
        float scaled(float value) { float SUM = value, twice = SUM * 2.; return SUM(twice,
        #if GAIN > 1
            unknown_name
        #else
            GAIN
        #endif
            ) + float(__LINE__); }
        #endif
        const float padding_that_fills_the_last_block_of_this_file_with_one_long_name_and_a_number = 1.0;
    "
    .into();
    let input = Input {
        name: "shared.frag".into(),
        text: "#version 450
            #define SUM(a, b) ((a) + (b))
            #include \"scaled.h\"
            layout(location = 0) out vec4 colour;
            void main() { colour = vec4(scaled(gl_FragCoord.x), GAIN, SUM(1.0, 2), GAIN); colour.w *= GAIN; }
            // The end of a file is read a token at a time, so this keeps the code above away from it."
            .into(),
        stage: None,
    };
    let shared = shadewright_glsl::LexedFiles::default();
    for (is_wide, gain) in [(true, "1"), (false, "1"), (false, "2"), (true, "3"), (false, "1")] {
        let [alone, sharing] = [None, Some(shared.clone())].map(|lexed_files| {
            let mut options = Options { lexed_files, debug_info: shadewright_glsl::DebugInfo::Lines, ..recent() };
            options.define("GAIN", gain);
            options.define(if is_wide { "WIDE" } else { "NARROW" }, "1");
            let include = &mut |_: IncludeRequest| Ok(Included { name: "scaled.h".into(), text: header.clone() });
            let output = shadewright_glsl::compile(std::slice::from_ref(&input), &options, include);
            (errors_of(&output).len(), output.diagnostics, output.modules.into_iter().next().map(|it| it.words))
        });
        assert_eq!(alone.0, usize::from(!is_wide && gain == "2"), "{:?}", alone.1);
        assert_eq!(sharing, alone);
    }
}
