//! Every message of this crate but those of the limits. Each is built only once something is wrong.

use shadewright_source::{Diagnostic, Fix, Severity, Span, closest, describe_char};

use crate::builtins::Builtin;
use crate::syntax::{BinaryOp, UnaryOp};
use crate::words::{AttributeName, BuiltinValue, Extension, Interpolation, Sampling, Space, Stage};

/// A failure whose diagnostic has been recorded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reported;

/// One row for each error: its parameters after the span, its code, its message, other places, and what to do.
macro_rules! catalogue {
    ($(
        $name:ident($($parameter:ident: $ty:ty),*) $code:literal $message:literal
        $(at $other:ident $label:literal)* $(help $help:literal)?;
    )*) => {$(
        #[cold]
        pub(crate) fn $name(span: Span $(, $parameter: $ty)*) -> Diagnostic {
            Diagnostic::error($code, format!($message)).at(span)
                $(.secondary($other, format!($label)))*
                $(.help(format!($help)))?
        }
    )*};
}

catalogue! {
    unclosed_comment() "syntax" "this comment is never closed" help "block comments nest: each `/*` needs its own `*/`";
    unexpected_token(wanted: &str, found: &str) "syntax" "expected {wanted}, found `{found:.40}`";
    unexpected_end(wanted: &str) "syntax" "expected {wanted}, found the end of the file";
    unexpected_template(wanted: &str) "syntax" "expected {wanted}, found a template list"
        help "if this `<` is a comparison, put the comparison in parentheses";
    reserved_word(word: &str) "reserved-word" "`{word:.40}` is reserved, and cannot be used as a name";
    bad_literal(text: &str, fault: &str) "literal" "the number `{text:.40}` {fault}";
    mixed_operators(first: BinaryOp, second: BinaryOp) "precedence"
        "`{first}` and `{second}` need parentheses between them";
    late_directive() "syntax" "directives must come before all declarations";
    module_scope_let() "syntax" "`let` is only for use inside functions" help "declare it with `const`";
    attribute_arguments(name: AttributeName, wanted: &str) "attribute" "`@{name}` takes {wanted}";

    redeclared(name: &str, earlier: Span) "redeclaration" "`{name}` is declared twice" at earlier "first declared here";
    expected_name(wanted: &str) "misused-name" "expected the name of {wanted}";
    misused_name(name: &str, found: &str, wanted: &str) "misused-name" "`{name}` is {found}, not {wanted}";
    template_arity(name: &str, wanted: &str) "template" "`{name}` takes {wanted} template argument(s)";
    not_enabled(what: &str, extension: Extension) "extension" "{what} needs the extension `{extension}`"
        help "add `enable {extension};` at the top";

    wrong_type(what: &str, wanted: &str, found: &str) "type" "{what} must be {wanted}, not `{found}`";
    not_constructible(what: &str, found: &str) "type" "{what} must be constructible, and `{found}` is not";
    not_loadable(ty: &str) "type" "`{ty}` cannot be read as a whole"
        help "index an array, use an atomic function, or take the address with `&`";
    not_storable(ty: &str, space: Space, what: &str) "address-space"
        "`{ty}` cannot be in the `{space}` address space: it is or holds {what}";
    byte_type() "type" "8-bit integers exist only as the components of a subgroup matrix";
    runtime_array_not_last() "type" "only the last member can be a runtime-sized array";
    no_value() "type" "this function returns no value";
    not_indexable(ty: &str) "type" "`{ty}` cannot be indexed";
    bad_swizzle(letters: &str, ty: &str) "member" "`{letters:.40}` is not a swizzle of `{ty}`"
        help "a swizzle is one to four of the components that exist, all from `xyzw` or all from `rgba`";
    no_address(what: &str) "address-of" "cannot take the address of {what}";
    bad_operand(op: UnaryOp, ty: &str) "operator" "`{op}` cannot be applied to `{ty}`";
    bad_operands(op: BinaryOp, left: &str, right: &str) "operator" "`{op}` cannot be applied to `{left}` and `{right}`";
    bad_bitcast(from: &str, to: &str) "overload" "cannot bitcast `{from}` to `{to}`"
        help "both must be numeric scalars or vectors of the same size";
    no_constructor(ty: &str, arguments: &str) "overload" "`{ty}` cannot be constructed from ({arguments})";
    argument_count(name: &str, wanted: usize, given: usize) "arguments"
        "`{name}` takes {wanted} argument(s), not {given}";

    not_constant(what: &str, wanted: &str) "not-constant" "{what} must be {wanted}";
    assertion_failed() "const-assert" "this assertion is false";
    out_of_range(value: &str, ty: &str) "out-of-range" "{value} cannot be represented as `{ty}`";
    not_finite(ty: &str) "out-of-range" "the result of this constant expression is undefined, or overflows `{ty}`";
    too_small(what: &str, least: i64, value: i64) "out-of-range" "{what} must be at least {least}, not {value}";
    too_large(what: &str, most: i64, value: i64) "out-of-range" "{what} must be at most {most}, not {value}";
    not_a_multiple(what: &str, unit: u64) "out-of-range" "{what} must be a multiple of {unit}";
    not_a_power_of_two(what: &str, value: i64) "out-of-range" "{what} must be a power of two, not {value}";
    out_of_bounds(index: i64, ty: &str) "out-of-bounds" "the index {index} is out of bounds for `{ty}`";
    past_the_end(end: u64, size: u64) "out-of-bounds" "this reaches byte {end} of memory that has only {size}";
    division_by_zero() "division-by-zero" "integer division by zero";
    shift_too_far(count: u64) "out-of-range" "cannot shift a 32-bit integer by {count} bits";
    clamp_bounds() "out-of-range" "the low bound of `clamp` is greater than the high bound";
    equal_edges() "out-of-range" "the edges of `smoothstep` are equal";
    bit_range() "out-of-range" "the offset and the count reach past bit 32";

    no_type(name: &str) "declaration" "`{name}` needs a type or an initializer";
    no_address_space(name: &str) "address-space"
        "`{name}` needs an address space" help "write `var<private> {name}`, for example";
    misplaced_variable(space: Space, place: &str) "address-space" "a `{space}` variable cannot be declared {place}";
    initializer_not_allowed(space: Space) "declaration" "a `{space}` variable cannot have an initializer";
    access_mode_not_allowed(space: Space) "address-space" "only `storage` takes an access mode, not `{space}`";
    write_only(what: &str) "address-space" "{what} cannot be write-only" help "use `read_write`";
    no_binding(name: &str) "binding" "the resource `{name}` needs both `@group` and `@binding`";
    variable_at_module_scope() "not-constant" "a variable can only be used inside a function";
    call_at_module_scope() "not-constant" "this can only be called inside a function";
    override_needs_value(name: &str) "override"
        "`{name}` has no default, and SPIR-V cannot leave it open where it is used"
        help "give it a value with `--override {name}=VALUE`";
    override_not_given(name: &str) "override" "`{name}` is used, and has neither a default nor a value"
        help "give it a value with `--override {name}=VALUE`";
    depth_range_overlaps(offset: u32, name: &str, size: u64) "depth-range"
        "the depth range at byte {offset} of the push constants lies inside `{name}`, which has {size} bytes";

    misplaced_attribute(name: AttributeName, place: &str) "attribute" "`@{name}` cannot be applied to {place}";
    repeated_attribute(name: AttributeName) "attribute" "`@{name}` is given twice";
    attribute_needs(name: AttributeName, companion: &str) "attribute" "`@{name}` needs {companion}";
    conflicting_filters(earlier: Span) "attribute" "this rule's severity is set twice" at earlier "first set here";
    two_stages(first: Span) "attribute" "a function can have only one stage" at first "its other stage";

    color_not_alone() "interface" "`@color` cannot be used with `@location` or `@builtin`";
    builtin_with_location() "interface" "a built-in value cannot have a `@location`";
    integer_not_flat() "interface" "an integer cannot be interpolated" help "give it `@interpolate(flat)`";
    bad_sampling(kind: Interpolation, sampling: Sampling) "interface"
        "`{kind}` interpolation cannot use `{sampling}` sampling";
    bad_blend_sources() "interface" "dual-source blending needs exactly two locations, of one type"
        help "give one `@location(0) @blend_src(0)` and the other `@location(0) @blend_src(1)`";
    repeated_io(what: &str, earlier: Span) "interface" "this {what} is used twice" at earlier "first used here";
    repeated_builtin(value: BuiltinValue, direction: &str, first: Span, second: Span) "interface"
        "this entry point has the {direction} `{value}` twice" at first "here" at second "and here";
    no_io_attribute(direction: &str) "interface" "this {direction} needs `@location` or `@builtin`";
    io_not_in_stage(what: &str, stage: Stage, direction: &str) "interface"
        "{what} cannot be an {direction} of a {stage} shader";
    no_position() "interface" "a vertex shader must return `@builtin(position)`";
    not_in_stage(what: &str, stage: Stage, entry: &str, declaration: Span) "stage"
        "{what} cannot be used in a {stage} shader"
        at declaration "reached from the entry point `{entry}`";
    binding_collision(entry: &str, what: &str, other: Span) "binding"
        "`{entry}` uses two variables {what}" at other "the other one";
    entry_point_called(name: &str) "call" "`{name}` is an entry point, and cannot be called";

    aliased_arguments(other: Span) "aliasing"
        "two arguments point into the same variable, and the function writes through one"
        at other "the other argument";
    aliased_variable(name: &str) "aliasing"
        "the function uses `{name}` both through this pointer and by name, and writes it";
    unused_result(name: &str) "must-use" "the result of `{name}` must be used" help "drop it with `_ = ...`";
    not_assignable(what: &str) "assign-to-immutable" "cannot assign to {what}";
    read_only(space: Space) "assign-to-immutable" "cannot assign to read-only `{space}` memory";
    repeated_component() "assign-to-immutable" "cannot assign to a swizzle that repeats a component";
    missing_return(name: &str, ty: &str) "return" "`{name}` can reach its end without returning `{ty}`";
    missing_return_value(ty: &str) "return" "this function must return `{ty}`";
    unexpected_return_value() "return" "this function has no return type";
    misplaced_jump(keyword: &str, within: &str) "control-flow" "`{keyword}` must be inside {within}";
    misplaced_break_if() "control-flow" "`break if` must be the last statement of a `continuing` block";
    leaves_continuing(keyword: &str) "control-flow" "`{keyword}` cannot leave a `continuing` block"
        help "end the block with `break if` to leave the loop";
    bypassed_declaration(name: &str, declaration: Span, used: Span) "control-flow"
        "this `continue` skips the declaration of `{name}`"
        at declaration "declared here" at used "used by `continuing`";
    endless_loop() "control-flow" "this loop has no way out";
    repeated_case(earlier: Span) "switch" "this case selector appears twice" at earlier "first here";
    no_default() "switch" "a `switch` needs a `default` clause";

    unclosed_group(opening: Span) "syntax" "expected `}}`, found the end of the file" at opening "this is still open";
    late_import() "import" "imports must come before all directives and declarations";
    no_such_module(path: &str, reason: &str) "import" "cannot find the module `{path}`: {reason}";
    above_package() "import" "this `super` leads out of the package";
    package_as_item(name: &str) "import" "`{name}` is imported as a package, and is used as an item"
        help "name the item's module too, as in `import package::module::{name};`";
    private_item(name: &str, declaration: Span) "import" "`{name}` is private to its module" at declaration "declared here";
    ambiguous_import(name: &str) "import" "two wildcard imports have an item named `{name}`" help "import one by name";
    interface_name_taken(name: &str) "import"
        "the host knows this as `{name}`, but another module gives that name another meaning" help "rename one of the two";
    bad_condition() "condition" "expected a feature, `true`, `false`, `!`, `&&`, `||` or parentheses"
        help "a condition is written as in `@if(A && !(B || C))`";
    two_conditions() "condition" "only one of `@if`, `@elif` and `@else` can be given" help "join them with `&&`";
    branch_without_if(word: &str) "condition" "`@{word}` must come straight after something that has `@if` or `@elif`";
}

fn suggest<'a>(diagnostic: Diagnostic, wrong: &str, names: impl Iterator<Item = &'a str>) -> Diagnostic {
    match closest(wrong, names) {
        Some(name) => diagnostic.help(format!("did you mean `{name}`?")).respelt(name),
        None => diagnostic,
    }
}

#[cold]
pub(crate) fn invalid_character(span: Span, character: char) -> Diagnostic {
    let error = Diagnostic::error("syntax", format!("{} cannot appear here", describe_char(character))).at(span);
    if character == '#' { error.help("WGSL has no preprocessor") } else { error }
}

#[cold]
pub(crate) fn unknown_word(
    span: Span,
    what: &str,
    word: &str,
    names: impl Iterator<Item = &'static str>,
) -> Diagnostic {
    let names: Vec<_> = names.collect();
    let error = Diagnostic::error("unknown-name", format!("`{word:.40}` is not {what}")).at(span);
    suggest(error.note(format!("it can be: {}", names.join(", "))), word, names.into_iter())
}

#[cold]
pub(crate) fn unknown_name<'a>(
    span: Span,
    name: &str,
    wanted: &str,
    names: impl Iterator<Item = &'a str>,
) -> Diagnostic {
    let mut error = Diagnostic::error("unknown-name", format!("cannot find {wanted} named `{name:.80}`")).at(span);
    error = suggest(error, name, names);
    // The span has the name's template list too, which a new spelling leaves alone.
    if let Some(Fix::Replace(replaced, _)) = error.fixes.first_mut() {
        replaced.end = span.start + name.len() as u32;
    }
    error
}

#[cold]
pub(crate) fn no_such_item<'a>(
    span: Span,
    name: &str,
    file: &str,
    is_inactive: bool,
    names: impl Iterator<Item = &'a str>,
) -> Diagnostic {
    if file == shadewright_source::COMMAND_LINE {
        return Diagnostic::error("import", format!("`constants::{name}` has been given no number"))
            .at(span)
            .help(format!("give it one with `-D {name}=VALUE`, or in the manifest's `defines`"));
    }
    let error = Diagnostic::error("import", format!("'{file}' has no item named `{name}`")).at(span);
    suggest(
        if is_inactive { error.note("a part of it that `@if` leaves out has that name") } else { error },
        name,
        names,
    )
}

#[cold]
pub(crate) fn no_member<'a>(span: Span, ty: &str, name: &str, names: impl Iterator<Item = &'a str>) -> Diagnostic {
    suggest(Diagnostic::error("member", format!("`{ty}` has no member `{name:.80}`")).at(span), name, names)
}

#[cold]
pub(crate) fn unknown_rule<'a>(span: Span, rule: &str, names: impl Iterator<Item = &'a str>) -> Diagnostic {
    // The span is the whole filter, so the suggestion comes first and makes no fix.
    suggest(Diagnostic::warning("unknown-rule", format!("`{rule:.80}` is not a diagnostic rule")), rule, names).at(span)
}

#[cold]
pub(crate) fn unknown_override<'a>(key: &str, names: impl Iterator<Item = &'a str>) -> Diagnostic {
    suggest(Diagnostic::error("override", format!("no `override` has the name or id `{key}`")), key, names)
}

#[cold]
pub(crate) fn unknown_entry_point<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> Diagnostic {
    let names: Vec<_> = names.take(20).collect();
    let error = Diagnostic::error("entry-point", format!("there is no entry point named `{name}`"));
    if names.is_empty() { error } else { error.note(format!("the entry points are: {}", names.join(", "))) }
}

#[cold]
pub(crate) fn override_frozen(span: Span, name: &str) -> Diagnostic {
    Diagnostic::warning("override", format!("`{name}` keeps its default, and is not a specialisation constant"))
        .primary(span, "SPIR-V cannot leave it open where it is used")
        .help(format!("choose its value with `--override {name}=VALUE`"))
}

#[cold]
pub(crate) fn cycle(span: Span, names: &[&str], mention: Span) -> Diagnostic {
    let shown = names[..names.len().min(8)].join("` uses `");
    let rest = if names.len() > 8 { "` uses ... uses `" } else { "` uses `" };
    Diagnostic::error("cycle", format!("`{}` depends on itself: `{shown}{rest}{}`", names[0], names[0]))
        .at(span)
        .secondary(mention, "the cycle closes here")
}

#[cold]
pub(crate) fn no_overload(span: Span, builtin: Builtin, arguments: &str) -> Diagnostic {
    let error = Diagnostic::error("overload", format!("`{builtin}` cannot be called with ({arguments})")).at(span);
    builtin.signatures().fold(error, |error, signature| error.note(signature))
}

#[cold]
pub(crate) fn not_uniform(severity: Severity, span: Span, message: String, rule: Option<&str>) -> Diagnostic {
    let diagnostic = Diagnostic::new(severity, "uniformity", message).at(span);
    match rule {
        Some(rule) => diagnostic.help(format!("if this is harmless, allow it with `diagnostic(off, {rule})`")),
        None => diagnostic,
    }
}

#[cold]
pub(crate) fn derived_override(span: Span, name: &str) -> Diagnostic {
    Diagnostic::warning("override", format!("`{name}` follows its initializer, and is not a specialisation constant"))
        .primary(span, "SPIR-V cannot compute a default from other overrides")
        .help(format!("choose its value with `--override {name}=VALUE`"))
}

#[cold]
pub(crate) fn wrong_target(target: &str) -> Diagnostic {
    Diagnostic::error("target", format!("WGSL needs Vulkan 1.1 and SPIR-V 1.3, or later ones; the target is {target}"))
}

#[cold]
pub(crate) fn bad_depth_range_offset(offset: u32) -> Diagnostic {
    Diagnostic::error(
        "depth-range",
        format!("the depth range's offset must be a multiple of 4 below 2^31, not {offset}"),
    )
}
