//! Directives, macros and comments.

use shadewright_source::Span;
use shadewright_spirv::Version;

catalogue! {
    error conditional_without_if(directive: &str) "directive" "`#{directive}` has no `#if`";
    warning conditional_of_other_file() "lenient" "this belongs to a conditional of another file";
    error branch_after_else(directive: &str) "directive" "`#{directive}` comes after `#else`";
    error conditionals_too_deep(most: i64) "directive" "glslang nests at most {most} conditionals";
    error expected_macro_name() "directive" "expected the name of a macro";
    error directive_divides_by_zero() "directive" "division by zero in a directive";
    error defined_from_macro() "directive" "`defined` cannot come from a macro";
    error expected_in_directive(what: &str, found: &str) "directive" "expected {what}, found {found}";

    error late_version() "directive" "`#version` must come first in a shader";
    error unknown_directive(directive: &str) "directive" "there is no directive `#{directive}`";
    error malformed_extension() "directive" "expected `#extension NAME : BEHAVIOR`";
    error unknown_behavior() "directive" "expected `require`, `enable`, `warn` or `disable`";
    error all_extensions_enabled() "directive" "`all` can only have `warn` or `disable`";
    error extension_not_for_spirv(name: &str) "not-available" "{name} is not available when making SPIR-V";
    error rival_extensions(name: &str, rival: &str) "not-available" "{name} cannot be used together with {rival}";
    error malformed_switch_pragma(name: &str) "directive" "expected `#pragma {name}(on)` or `#pragma {name}(off)`";
    error line_without_number() "directive" "`#line` needs a number";
    error text_after_include() "directive" "unexpected text after the name of the included file";
    error cannot_include(name: &str, reason: &str) "include" "cannot include `{name}`: {reason}";
    error unclosed_file_name() "directive" "the file's name is not closed";
    error malformed_include() "directive" "expected `#include \"FILE\"` or `#include <FILE>`";

    error unclosed_comment() "unclosed-comment" "this comment has no `*/`";

    error hash_after_paste() "paste" "`#` cannot follow `##`";
    error hash_without_parameter() "paste" "`#` must come before a parameter";
    error unclosed_string_in_macro() "string" "this string has no closing quote";
    error reserved_macro_name(text: &str) "reserved" "the macro name `{text}` is reserved";
    error defined_as_macro() "reserved" "`defined` cannot be a macro";
    error unclosed_macro_arguments(name: &str) "macro-arguments" "the arguments of the macro `{name}` are not closed";
    error macro_argument_count(name: &str, count: usize, given: usize) "macro-arguments"
        "the macro `{name}` takes {count} argument(s), not {given}";
    error paste_without_operand() "paste" "`##` needs a token on each side";
    error macro_ends_with_hash() "paste" "a macro cannot end with `#`";
    error bad_paste(text: &str) "paste" "`##` makes `{text}`, which is not one token";

    warning comment_takes_next_line() "directive" "this `\\` makes the next line part of the comment";

    warning conditional_leaves_file() "lenient" "this conditional should end in its own file";

    error stray_hash() "directive" "`#` can only start a line";

    error text_after_version() "directive" "unexpected text after `#version`";
    error essl_version_not_first() "version" "in ESSL it must be on the first line, before any comment";

    error unknown_stage(name: &str) "stage" "cannot tell the stage of '{name}'"
        help "end the name with .vert, .frag, .comp or the like, add `#pragma shader_stage(...)`, or give the stage";
    warning stage_pragma_without_stage() "stage"
        "this `#pragma shader_stage` names no stage, such as `vertex` or `fragment`";
    warning stage_pragmas_differ() "stage" "this `#pragma shader_stage` contradicts an earlier one";
    error bad_version(problem: &str) "version" "{problem}";
    warning compatibility_for_vulkan() "lenient" "Vulkan has no compatibility profile, so this is read as `core`";
    error error_directive(text: &str) "error-directive" "#error {text}";
    error text_after_directive(found: &str) "directive" "expected the end of the directive, found {found}";
    error undefined_macro_in_condition(name: &str) "directive" "ESSL does not allow the undefined macro `{name}` here";
    error missing_endif(opening: Span) "missing-endif" "missing `#endif`" at opening "for this directive";
    error macro_redefined(name: &str, first: Span) "redefinition" "the macro `{name}` is redefined differently"
        at first "first defined here" help "`#undef` it first";
    error extension_needs_newer_target(name: &str, needed: Version, target: Version) "target-too-old"
        "{name} needs SPIR-V {needed}, but the target is {target}" help "choose a newer `--target-env`";
    // Build scripts look for these very words.
    error unknown_extension(name: &str) "unknown-extension" "extension not supported: {name}";
}
