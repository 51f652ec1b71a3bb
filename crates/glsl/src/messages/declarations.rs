//! Declarations of variables, blocks, functions and types.

use shadewright_source::Span;

catalogue! {
    error block_without_name() "syntax" "a block needs a name";
    error local_block() "block" "a block must be at global scope";
    warning precision_on_block() "lenient" "a precision on a block is ignored; give it to the members";
    error member_locations_in_block_array() "layout" "the members of an array of blocks cannot have locations";
    warning instance_of_reference_block() "lenient" "an instance name makes a buffer too, here at binding 0";
    warning block_named_like_instance() "lenient" "this block has the name of another block's instance";
    error nested_block() "block" "a block cannot be defined inside a block or a structure";
    error block_array_of_arrays() "block" "in ESSL, a block cannot be an array of arrays";
    error bad_block_storage() "block" "a block cannot have this storage";
    error shared_block_target() "block" "a shared block needs SPIR-V 1.4";
    error interpolation_on_block() "block" "interpolation qualifiers go on a block's members";
    error invariant_on_block() "block" "`invariant` goes on a block's members";
    warning memory_qualifier_on_varying() "lenient" "memory qualifiers are not for inputs and outputs";
    error reference_not_buffer() "block" "`buffer_reference` is only for buffer blocks";
    warning member_not_flat() "lenient" "an integer or double here should be `flat`";
    error member_storage_differs() "member" "a member cannot have a storage qualifier other than its block's";
    error interpolation_not_on_varying() "qualifier" "interpolation qualifiers are only for inputs and outputs";
    error non_uniform_member() "member" "a member cannot be `nonuniformEXT`";
    error opaque_in_block() "member" "a block cannot hold an opaque type";
    error cooperative_in_block() "member" "a block cannot hold a cooperative type";
    error inner_dimension_unsized() "member" "only the outermost dimension of an array can be left without a length";
    error array_needs_length() "member" "this array needs a length";
    error member_stream_differs() "member" "a member cannot have another `xfb_buffer` or `stream` than its block";
    error offset_needs_explicit_packing() "member" "`offset` and `align` need the std140, std430 or scalar layout";
    error member_location_not_on_varying() "member" "a location is only for the members of input and output blocks";
    error format_not_on_image() "layout" "a format is only for images";
    error xfb_offset_not_on_output() "member" "`xfb_offset` is only for outputs";
    error some_members_lack_locations() "layout"
        "unless the block has a location, either all of its members need one, or none";
    error misaligned_member(alignment: u32) "layout"
        "this offset must be a multiple of the member's alignment, {alignment}";
    error members_overlap() "layout" "this member overlaps another";

    warning result_qualifier_ignored() "lenient" "a function's result should only have a precision qualifier";
    warning result_has_opaque_member() "lenient" "a function should not return a structure with an opaque member";
    error qualified_result() "function" "a function's result can only have a precision qualifier";
    error unsized_result() "function" "an array that is returned needs a length";
    error opaque_result() "function" "a function cannot return an opaque type";
    warning structure_defined_in_result() "lenient" "in ESSL, a structure should not be defined in a function's result";
    error void_parameter() "void" "a parameter cannot be `void`";
    error bad_parameter_storage() "parameter" "a parameter's storage can only be `in`, `out` or `inout`";
    error const_output_parameter() "parameter" "a parameter that is passed out cannot be `const`";
    error interpolated_parameter() "parameter" "a parameter cannot have an interpolation qualifier or be `invariant`";
    error parameter_layout() "parameter" "a parameter cannot have this layout";
    error opaque_output_parameter() "parameter" "an opaque type cannot be passed out";
    error unsized_parameter() "parameter" "an array parameter needs a length";
    error default_argument() "parameter" "a parameter cannot have a default value";
    warning not_a_function_attribute() "attribute" "this attribute does not apply to a function";
    error built_in_function_redefined() "redefinition" "in ESSL, a built-in function cannot be redefined or overloaded";
    error inline_and_noinline() "attribute" "a function cannot be both `inline` and `noinline`";
    error bad_entry_point() "function" "the entry point must return `void` and take no parameters";

    error block_redefined(name: &str) "redefinition" "there is already a block named `{name}` with this storage";

    error global_const_not_constant() "initializer" "a global `const` needs a constant initializer";
    error uniform_initializer_not_constant() "initializer" "a uniform's initializer must be constant";
    error shared_initializer() "initializer" "a shared variable can only be initialized with `{{}}`";
    error initializer_not_allowed(storage: &str) "initializer" "a variable with `{storage}` cannot have an initializer";
    error bad_null_initializer() "initializer" "`{{}}` cannot initialize an unsized array or an opaque type";
    error initializer_count(ty: &str, count: usize) "initializer"
        "`{ty}` cannot be initialized with a list of {count} values";
    error null_initializer_for_row() "initializer" "`{{}}` cannot initialize one row of an array of arrays";
    error not_a_value() "not-a-value" "this is not a value";
    error opaque_copied() "not-a-value" "a value of an opaque type cannot be assigned or compared";
    error unsized_array_copied() "not-a-value" "an array without a length cannot be used as a whole";
    error specialized_array_copied() "not-a-value"
        "an array that a specialization constant sizes cannot be used as a whole";

    error loose_uniform_type_differs() "redefinition" "this uniform is already declared with another type";

    error hides_built_in_function(name: &str) "redefinition" "`{name}` is a built-in function";
    error reserved_prefix(text: &str) "reserved" "`{text}` is reserved, since it starts with `gl_`";

    error array_length_zero() "array-length" "an array's length must be positive";
    error length_out_of_range(what: &str, most: i64) "array-length" "{what} must be from 0 to {most}";
    error length_not_constant(what: &str) "not-constant" "{what} must be a constant integer expression";
    error not_a_type(name: &str) "not-a-type" "`{name}` is not a type";
    error qualified_structure_member() "member" "a structure's member can only have a precision qualifier";
    error structure_member_layout() "member" "a structure's member cannot have a layout";
    error unsized_structure_member() "member" "an array in a structure needs a length";
    error hit_object_in_structure() "member" "a structure cannot hold a hit object";
    error structure_defined_in_block() "member" "a structure cannot be defined inside a block";
    error expected_member() "syntax" "expected a member: a type, then a name";
    error void_member() "void" "a member cannot be `void`";
    error member_initializer() "member" "a member cannot have an initializer";
    error member_redefined(name: &str) "redefinition" "there is already a member named `{name}`";
    error bad_default_precision_type() "precision"
        "a default precision can only be set for `float`, `int` or an opaque type";
    error counter_precision() "precision" "an atomic counter can only be `highp`";
    error precision_not_allowed() "precision" "this type cannot have a precision";

    warning alignment_in_forward_declaration() "layout" "`buffer_reference_align` is ignored here; give it where the block is defined";
    warning layout_without_variable() "layout" "this layout has no variable to apply to";
    error global_storage_in_function(storage: &str) "qualifier" "`{storage}` is only allowed at global scope";
    error inout_not_on_parameter() "qualifier" "`inout` is only for parameters";
    error only_for_parameters() "qualifier" "this qualifier is only for parameters";
    error deprecated_storage() "not-available" "`attribute` and `varying` are deprecated: write `in` or `out`";
    error misplaced_non_uniform() "qualifier" "`nonuniformEXT` is only for inputs and plain variables";
    error void_variable() "void" "a variable cannot be `void`";
    warning interpolation_ignored() "lenient" "an interpolation qualifier is ignored, except on inputs and outputs";
    error const_without_initializer() "initializer" "a `const` needs an initializer";
    warning memory_qualifier_on_local() "lenient" "memory qualifiers are not for local variables";
    error tile_image_storage() "variable" "attachments, and nothing else, are declared with `tileImageEXT`";
    error opaque_not_uniform() "variable" "a variable of an opaque type must be a uniform or a parameter";
    error ray_state_with_storage() "variable" "a ray query or hit object cannot have a storage qualifier";
    error cooperative_with_storage() "variable" "a cooperative type cannot have a storage qualifier";
    error const_reference() "variable" "a buffer reference cannot be `const`";
    error storage_only_for_blocks() "variable" "this storage qualifier is only for blocks";
    error misplaced_memory_qualifier() "variable"
        "memory qualifiers are only for images, buffers and buffer references";
    error volatile_shared() "variable" "a shared variable can only be `volatile` with GL_KHR_memory_scope_semantics";
    error task_memory_not_block() "variable" "`taskNV` is only for blocks";
    error invariant_not_on_varying() "variable" "`invariant` is only for inputs and outputs";
    error bad_added_qualifier() "qualifier"
        "only `invariant`, `precise` or `constant_id` can be added to a variable that is already declared";
    error qualified_after_use() "qualifier" "a variable cannot be given a qualifier after it has been used";
    error local_invariant() "qualifier" "`invariant` is only allowed at global scope";
    error constant_id_not_on_constant() "qualifier" "`constant_id` is only for constants";
    error invariant_not_on_output() "qualifier" "`invariant` is only for outputs";

    error undeclared(kind: &str, name: &str) "undeclared" "there is no {kind} named `{name}`";
    error already_declared(name: &str, first: Span) "redefinition" "`{name}` is already declared in this scope"
        at first "first declared here" help "rename one of them";
    error function_declared_differently(name: &str, how: &str, first: Span) "redefinition"
        "`{name}` is already declared {how}" at first "declared here";
    error double_underscore(name: &str) "reserved" "`{name}` is reserved, since it has two underscores in a row";
    error missing_return(name: &str) "missing-return" "`{name}` never returns a value"
        help "add a `return`, or make the result `void`";
    error no_default_precision(ty: &str) "precision"
        "`{ty}` has no default precision here; add `precision mediump {ty};`";
    warning lost_in_default_block(name: &str, what: &str) "relaxed"
        "`{name}` moves into a block, so its {what} is ignored";
}
