//! What the parser cannot read.

use shadewright_source::Span;

catalogue! {
    warning infinity_literal() "lenient" "`1.#INF` is not GLSL; write `1.0 / 0.0`";

    error stray_semicolon() "syntax" "a stray `;` at global scope needs GLSL 460";
    error reserved_word(word: &str) "reserved" "`{word}` is a reserved word";

    error bad_loop_initializer() "syntax" "expected a declaration or an expression";

    error unexpected_token(wanted: &str, found: &str) "syntax" "expected {wanted}, found {found}";
    error missing_semicolon(found: &str, previous: Span) "syntax" "expected `;`, found {found}"
        at previous "add `;` after this";
    error bad_number(problem: &str) "number" "{problem}";
    error bad_string(problem: &str) "string" "{problem}";
}
