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
        let output = preprocess(text);
        assert_eq!(errors_of(&output), [""; 0]);
        assert_eq!(
            output.texts[0]
                .lines()
                .filter(|line| !line.starts_with('#'))
                .flat_map(str::split_whitespace)
                .collect::<Vec<_>>()
                .join(" "),
            wanted
        );
    }
}

#[test]
fn mistakes_in_directives_are_located() {
    for (text, wanted) in [
        ("#error no good", "2: #error no good"),
        ("#if 1\n", "3: missing `#endif`"),
        ("#define A 1\n#define A 2", "3: the macro `A` is redefined differently"),
        ("#define F(a, b) a\nF(1)", "3: the macro `F` takes 2 arguments, not 1"),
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
