//! Text in, text out.

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use shadewright_format::tokens::tokens;
use shadewright_format::{Style, Syntax, format};
use shadewright_source::Sources;

/// The formatted text, which must not change again, nor depend on how the input was indented.
fn settled(text: &str, syntax: Syntax) -> String {
    let once = format(text, syntax, &Style::default()).unwrap();
    assert_eq!(format(&once, syntax, &Style::default()).unwrap(), once);
    let flush: String = text.split_inclusive('\n').map(|line| line.trim_start_matches([' ', '\t'])).collect();
    assert_eq!(format(&flush, syntax, &Style::default()).unwrap(), once);
    once
}

fn refusal(text: &str, syntax: Syntax) -> String {
    let mut sources = Sources::default();
    sources.add("a", text).unwrap();
    format(text, syntax, &Style::default()).unwrap_err().short(&sources)
}

#[test]
fn glsl_statements_get_a_line_each() {
    let text = "
        layout (std140,binding=0) uniform Block
        {vec4 tint;float gain ;}block;
        struct Pair{int a,b;};
        layout(binding=1)buffer B{float data[];};


        const float K[2]={1.,-.5e-3};
        float f(float x,out int n)
        {

          n=-1;x*=-x- -x;for(int i=0;i<4;++i)n++;
          if(x>0.)
          {return x>1.?1.:x;}
          else
          if(!(x<=-1.)){x=data[n].x;n--;}
          else return (x);
          do
          {
          x++;
          }
          while(x<1.);
          switch(n){case 0:case 1:x=1.;break;
          default:
          {x=2.;}
          }
          [[unroll]]
          for(;;){}
          return x;

        }";
    assert_snapshot!(settled(text, Syntax::Glsl));
}

#[test]
fn bodies_without_braces_and_long_statements_are_indented() {
    let text = "
        void f() {
        if (a &&
        b)
        for (;;)
        if (c)
        x = 1;
        else
        x = g(1,
        h(2,
        3))
        + 4;
        else if (d ||
        e) {
        y = c
        ? 1
        : 2;
        }
        TRACE(x)
        coopmat<float,gl_ScopeSubgroup,16,16,0> m = a<b;
        }";
    assert_snapshot!(settled(text, Syntax::Glsl));
}

#[test]
fn each_branch_of_a_conditional_may_open_the_same_block() {
    let text = "
        #define  TWICE(x)   ((x)+(x))
        #ifdef A
        void f(int a) {
        #else
        void f() {
        #endif
        // Before.
        int a = 1; // One.
        float longer = 2.0; // Two.
        #if 0
        it's not } code
        #endif
        g(/* first */1, 2 /* last */);
        // After.
        }";
    assert_snapshot!(settled(text, Syntax::Glsl));
}

#[test]
fn wgsl_templates_are_told_from_comparisons() {
    let text = "
        import package :: { a :: b , c as d };
        struct S{@location (0) a:array < vec2 < f32 > , 4 >,b:u32,
        }
        @group(0)@binding(0)var < storage,read_write > s:S;
        var<private> v:vec2<f32>= vec2<f32>();
        @compute@workgroup_size(1)
        fn main(@builtin(local_invocation_index)i:u32,
        p:ptr<function,i32>)->u32
        {
        let a=i<1&&i>2||(i>>1u)>=3;*p=*p* *p--1;(*p)++;
        @if(A)*p=1;
        @else (*p)=2;
        switch i{case 1,2:{return 1;}default{}}
        loop{continuing{break if(a);}}
        if a{f(&v);}else{_=-i;}
        }";
    assert_snapshot!(settled(text, Syntax::Wgsl));
}

#[test]
fn what_other_tools_fill_in_is_left_alone() {
    let text = "#import a::{\nb,\n}\nvar<private> x: array<{{TYPE}}, #{COUNT}>;\nvar t: texture<##FORMAT##, write>;\n";
    assert_eq!(settled(text, Syntax::Wgsl), text);
}

#[test]
fn continued_lines_and_the_insides_of_comments_stay() {
    let text = "/* a\n      b */\n#define A 1 \\\n      + 2\n// c \\\n   int hidden ;\nint sp\\\nlit;\n";
    assert_eq!(format(text, Syntax::Glsl, &Style::default()).unwrap(), text);
}

#[test]
fn no_token_changes_its_line_where_line_numbers_are_used() {
    let text = "\n\nint f()\n{\n\n\nint a;return __LINE__;\n}\n";
    assert_eq!(settled(text, Syntax::Glsl), "\n\nint f()\n{\n\n\n    int a; return __LINE__;\n}\n");
}

#[test]
fn line_endings_follow_the_first_line_or_the_style() {
    let text = "/*\r\n*/\nfn f() {\nreturn;\r}";
    assert_eq!(settled(text, Syntax::Wgsl), "/*\r\n*/\r\nfn f() {\r\n    return;\r\n}\r\n");
    let style = Style { indent: "\t".into(), line_ending: Some("\n"), has_final_newline: false };
    assert_eq!(format(text, Syntax::Wgsl, &style).unwrap(), "/*\n*/\nfn f() {\n\treturn;\n}");
    assert_eq!(settled("", Syntax::Glsl), "");
}

#[test]
fn text_that_cannot_be_read_is_refused_at_its_fault() {
    assert_eq!(refusal("void f() {\n  g(;\n}", Syntax::Glsl), "a:3:1: error: this `}` closes nothing");
    assert_eq!(refusal("fn f() {", Syntax::Wgsl), "a:1:8: error: this has no `}`");
    assert_eq!(refusal("/* /* */ fn", Syntax::Wgsl), "a:1:1: error: this comment is never closed");
    assert_eq!(refusal("int\u{a0}a;", Syntax::Glsl), "a:1:4: error: a no-break space (U+00A0) cannot appear here");
    assert!(refusal(&"(".repeat(100_000), Syntax::Glsl).contains("the limit of 256"));
}

const PIECES: &str = "a|b|1|1.|.5|e|if|else|for|do|while|case|struct|return|vector|;|,|:|?|.|+|-|*|&|/|<|>|=|!|@|(|)|{|}|\
    (a)|{ a; }|{}|[1]|// c\n|/* c */|\n#if A\n|\n#else\n|\n#endif\n|\\\n|\"s\"|é| | |\n|\n|\n\n";

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_keeps_its_tokens_and_settles(
        pieces in prop::collection::vec(prop::sample::select(PIECES.split('|').collect::<Vec<_>>()), 0..14),
        syntax in prop::sample::select(vec![Syntax::Glsl, Syntax::Wgsl]),
    ) {
        let text = pieces.concat();
        if let Ok(once) = format(&text, syntax, &Style::default()) {
            let spelt = |text| tokens(text, syntax).iter().map(|token| token.text).collect::<Vec<_>>();
            prop_assert_eq!(spelt(&once), spelt(&text));
            prop_assert_eq!(&format(&once, syntax, &Style::default()).unwrap(), &once);
        }
    }
}
