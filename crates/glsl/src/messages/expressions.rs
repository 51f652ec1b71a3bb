//! Expressions, calls and statements.

use shadewright_source::Span;

catalogue! {
    error index_not_integer() "index" "an index must be an integer scalar";
    error not_indexable(ty: &str) "index" "`{ty}` is not an array, a matrix or a vector, so it cannot be indexed";
    error index_out_of_range(value: i64, ty: &str) "index" "index {value} is out of range for `{ty}`";
    error index_beyond_default_length(value: i64, default: u32) "index"
        "index {value} is out of range for the array's default length, {default}";
    error variable_index_of_unsized() "index" "an array needs a length before it is indexed with a variable";
    error has_no_members(ty: &str, member: &str) "member" "`{ty}` has no members, so it has no `{member}`";
    error swizzle_mixes_sets() "swizzle" "a swizzle takes its letters from one of `xyzw`, `rgba` and `stpq`";
    error swizzle_too_long() "swizzle" "a swizzle has at most four letters";
    error swizzle_out_of_range() "swizzle" "this swizzle names a component that the vector does not have";
    error length_behind_reference() "array-length" "an unsized array behind a buffer reference has no length";
    error length_of_unsized_uniform() "array-length" "an unsized array of a uniform has no length";
    error length_not_known_yet() "array-length" "this array has no length yet";
    error no_length_method(ty: &str) "member" "`{ty}` has no `length()`";

    error not_callable() "not-a-function" "only a function, a type or `.length` can be called";
    error overloaded_function_argument() "overload" "a function that is passed by name cannot be overloaded";
    error variable_called(name: &str) "not-a-function" "`{name}` is a variable here, so it cannot be called";
    error ambiguous_call() "overload" "this call fits several overloads equally well; convert the arguments";
    error literal_argument_not_constant() "not-constant" "this argument must be a constant";
    error memory_qualifier_dropped(qualifier: &str) "qualifier"
        "this argument is `{qualifier}`, so the parameter must be too";
    error image_formats_differ() "layout" "the argument and the parameter have different image formats";
    error misplaced_sampler_constructor() "sampler" "a sampler constructor must be the argument of a built-in function";

    error bad_cast() "constructor" "only a scalar, a vector, a matrix or a reference can be cast to";
    error cannot_construct(ty: &str, reason: &str) "constructor" "cannot construct `{ty}`: {reason}";

    error expected_value() "syntax" "expected a value here";
    error type_as_value(name: &str) "not-a-value" "`{name}` is a type or a block, not a variable";
    warning write_only_passed_on() "lenient" "this is `writeonly`, so it should not be read";
    error write_only_read() "write-only" "this is `writeonly`, so it cannot be read";
    error explicit_input_read() "write-only" "this input can only be read with `interpolateAtVertexAMD`";
    error repeated_swizzle_assigned() "not-assignable" "a swizzle that repeats a component cannot be assigned to";
    warning read_only_reference_assigned() "lenient" "this is `readonly`, so it should not be assigned to";
    error not_assignable(reason: &str) "not-assignable" "this cannot be assigned to: {reason}";
    error other_vertex_assigned() "not-assignable" "a per-vertex output can only be written at index `gl_InvocationID`";

    error arithmetic_on_unsized_block() "reference" "a block that ends in an unsized array has no size to count by";
    error bad_operands(operator: &str, left: &str, right: &str) "operands"
        "`{operator}` cannot be applied to `{left}` and `{right}`";
    error bad_operand(operator: &str, ty: &str) "operands" "`{operator}` cannot be applied to `{ty}`";
    error condition_not_bool(ty: &str) "type-mismatch" "a condition must be a `bool`, not `{ty}`";
    error choices_differ(if_true: &str, if_false: &str) "type-mismatch"
        "the choices of `?:` are `{if_true}` and `{if_false}`, which differ";

    error label_outside_switch() "switch" "a label must be directly inside a `switch`";
    error stray_break() "jump" "`break` must be inside a loop or a `switch`";
    error stray_continue() "jump" "`continue` must be inside a loop";
    warning not_a_loop_attribute() "attribute" "this attribute does not apply to a loop";
    error attribute_needs_count(least: i64) "attribute" "this attribute takes a constant count of at least {least}";
    warning attribute_takes_no_value() "attribute" "this attribute takes no value";
    warning unrolling_overruled() "lenient" "`dont_unroll` overrules the attributes that ask for unrolling";
    warning not_a_selection_attribute() "attribute" "this attribute does not apply to a selection";
    error selector_not_integer() "switch" "a `switch` needs an integer scalar";
    error switch_starts_without_label() "switch" "a `switch` must start with a label";
    error repeated_label() "switch" "this label is already in the `switch`";
    error label_not_constant() "not-constant" "a `case` needs a constant integer";
    error value_returned_from_void() "return" "this function is `void`, so it cannot return a value";
    error return_without_value() "return" "this function must return a value";

    error no_such_member(owner: &str, name: &str) "member" "`{owner}` has no member named `{name}`";
    error no_overload(name: &str, arguments: &str) "overload" "no overload of `{name}` takes ({arguments})";
    error does_not_convert(from: &str, to: &str, value: Span) "type-mismatch" "`{from}` does not convert to `{to}`"
        at value "this is `{from}`";
    error last_label_is_empty() "switch" "the last label of this `switch` has no statement";
}
