use shadewright_wgsl::syntax::{ExprKind, GlobalKind, StatementKind, parse};

use crate::*;

#[test]
fn the_tree_has_the_span_of_every_node() {
    let text = "fn f(a: i32) -> i32 { let b = (a + 1) * 2; return b; }";
    let (tree, errors) = parse(text, 0);
    assert!(errors.is_empty());
    let GlobalKind::Function(function) = tree.globals.values()[0].kind else { panic!() };
    let statements = &tree[tree[function.body].statements];
    assert_eq!(
        statements.iter().map(|it| &text[it.span.range()]).collect::<Vec<_>>(),
        ["let b = (a + 1) * 2;", "return b;"]
    );
    let StatementKind::Declare(local) = statements[0].kind else { panic!() };
    let product = tree[tree[local].declaration.initializer.unwrap()];
    let ExprKind::Binary(_, sum, _) = product.kind else { panic!() };
    assert_eq!([&text[product.span.range()], &text[tree[sum].span.range()]], ["(a + 1) * 2", "a + 1"]);
}

#[test]
fn template_lists_are_told_from_comparisons() {
    accepts(&kernel("", "let a = v[0]; let b = v[1]; if a < b || b > a { v[0] = a>>1u; }"));
    accepts(&kernel("", "var m: array<vec2<i32>, 1 << 2>=array<vec2<i32>, (8 >> 1)>(); v[0] = m[1].x--1;"));
    refuses_bodies("", &[("let a = 1; _ = select(1, 2, a < 1, 2 > a);", "expected `,` or `)`")]);
}

#[test]
fn a_template_list_may_be_longer_than_the_lexers_batch() {
    accepts(&format!("alias A = array<i32, {}1>;", "1 + ".repeat(400)));
}

#[test]
fn comments_nest_and_names_may_be_unicode() {
    accepts("/* a /* b */ c */ const größe = 1; // end\u{2028}const_assert größe\u{85}== 1;");
}

#[test]
fn literals_have_every_form() {
    accepts(
        "enable f16; const_assert 0x1.8p1 == 3.0 && 0x.8 == .5 && 1e2 == 100. && 0xFFu == 255u && 2f == 2.0 \
         && 0x1p-24h > 0h && 0x1f == 31 && 01.5 == 1.5;",
    );
}

#[test]
fn malformed_text_is_refused() {
    refuses(&[
        ("const a = 012;", "leading zero"),
        ("const a = 2147483648i;", "too large"),
        ("const a = 1e39f;", "too large"),
        ("const a = 0x1.000001p0f;", "not exactly representable"),
        ("const a = 1e;", "lacks the digits"),
        ("const a = 1 & 2 | 3;", "`&` and `|` need parentheses"),
        ("const a = 1 << 2 + 3;", "need parentheses"),
        ("const a = true && false || true;", "need parentheses"),
        ("const a = 1 < 2 == true;", "need parentheses"),
        ("const class = 1;", "`class` is reserved"),
        ("const __a = 1;", "is reserved"),
        ("/* /* */", "never closed"),
        ("const a = 1; enable f16;", "before all declarations"),
        ("enable f64;", "not an extension"),
        ("let a = 1;", "only for use inside functions"),
        ("const a = 1 $;", "cannot appear here"),
        ("fn f() { if true return; }", "expected `{`"),
    ]);
}

#[test]
fn two_minus_signs_in_an_expression_are_two_operators() {
    accepts("const_assert --1 == 1 && ---1 == -1 && 3--1 == 4 && 3---1 == 2 && 3 * --2 == 6 && vec2(1, --2).y == 2;");
    accepts(&kernel("", "var a = --v[0]; a--; v[--a] = a----a;"));
    insta::assert_snapshot!(diagnostics("fn f() { var a = 1; --a; }"), @"test.wgsl:1:21: error: expected a statement, found `--`");
}
