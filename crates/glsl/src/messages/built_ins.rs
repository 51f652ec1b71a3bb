//! The rules of built-in functions and variables, and of SPIR-V intrinsics.

catalogue! {
    error wide_beside_half_coordinates() "argument" "beside 16-bit coordinates this argument must be of `float16_t` too";
    error argument_not_constant(position: usize) "not-constant" "argument {position} must be a constant expression";
    error derivative_without_group() "not-available" "a derivative here needs a `derivative_group` layout";
    error no_variable_at_location(storage: &str) "argument" "no `{storage}` variable is declared at this location";
    error bad_offset_or_component() "argument" "an offset or a component must be a constant within its range";
    error image_is_write_only() "qualifier" "this image is `writeonly`, so it cannot be read";
    error image_is_read_only() "qualifier" "this image is `readonly`, so it cannot be written";
    error atomic_image_format() "argument"
        "this atomic operation needs an image of a 32- or 64-bit format that suits it";
    error atomic_outside_memory() "argument" "an atomic operation needs a variable in a buffer or in shared memory";
    error bad_cluster_size() "argument" "a cluster's size must be a power of 2";
    error broadcast_not_constant() "argument" "before SPIR-V 1.5, the invocation must be a constant";

    error built_in_needs_newer_version() "not-available" "this variable needs GLSL 430 or ESSL 320, and its extension";
    error left_out_of_per_vertex(name: &str) "undeclared" "`{name}` was left out when `gl_PerVertex` was redeclared";
    error workgroup_size_not_declared() "not-available"
        "`gl_WorkGroupSize` can only be used after the workgroup size is declared";

    error bad_type_parameters(form: &str) "type-parameters" "this type takes the parameters `{form}`";
    error tensor_needs_extension(extension: &str) "not-available" "a tensor of this type needs {extension}";
    error array_outside_memory() "argument" "this array must be in a buffer or in shared memory";
    error matrix_sizes_differ() "argument" "the matrices must be M by K, K by N and M by N";
    error bad_matrix_uses() "argument" "the matrices' uses must be A, B and accumulator";
    error vector_components_differ() "argument" "the vectors must have the same component type";
    error bad_decode_function() "argument"
        "a decode function must return the matrix's component type; a vector one, 2, 4 or 8 of them";
    error no_tensor_dimension() "argument" "the tensor has no such dimension";
    error tensor_access_forbidden() "argument" "the tensor's memory qualifier forbids this";
    error bad_tensor_coordinates() "argument" "there must be one `uint` coordinate for each dimension";
    error bad_tensor_data() "argument" "the data must have the tensor's element type";
    error fallback_for_tensor_write() "argument" "only a read takes an out-of-bounds value";
    error bad_tensor_fallback() "argument" "the out-of-bounds value must be a constant of the tensor's element type";

    error intrinsic_without_number() "intrinsic" "this intrinsic needs a constant number";
    error intrinsic_operand_not_literal() "not-constant" "this operand must be a constant scalar or a string";
    error spirv_type_without_id() "intrinsic" "`spirv_type` needs an `id`";
    error bad_spirv_type_operand() "not-constant" "this operand must be a type or a constant scalar";
    error bad_intrinsic_argument() "intrinsic"
        "expected `extensions = [strings]`, `capabilities = [numbers]`, `set = string` or `id = number`";

    error redeclared_type_differs() "redeclaration" "a built-in variable cannot be redeclared with another type";
    error redeclared_storage_differs() "redeclaration"
        "a built-in variable cannot be redeclared with another storage qualifier";
    error redeclared_with_layout() "redeclaration" "this built-in variable cannot have this layout";
    error redeclared_with_qualifier() "redeclaration" "this built-in variable cannot have this qualifier";
    error redeclared_after_use() "redeclaration" "a built-in variable cannot be redeclared after it has been used";
    error redeclarations_differ() "redeclaration" "the redeclarations of a built-in variable must have the same layout";
    error resized_below_index() "array-length" "this array has already been indexed beyond this length";
    warning nameless_input_block() "lenient" "to redeclare the inputs, end this block with `gl_in[]`";
    error no_such_built_in_block() "redeclaration" "this stage has no such built-in block to redeclare";
    error block_redeclared_late() "redeclaration" "a built-in block can be redeclared only once, before it is used";
    error redeclared_block_length_differs() "redeclaration"
        "a built-in block cannot be redeclared with another array length";
    error redeclared_block_has_extra_member() "redeclaration"
        "a redeclared block can only have the built-in block's members";
    error redeclared_member_type_differs() "redeclaration" "a built-in member cannot be redeclared with another type";
    error redeclared_member_qualifier() "redeclaration" "a built-in member cannot have this qualifier";
    error redeclared_member_mesh_qualifiers() "redeclaration"
        "a built-in member must keep its `perview` and `perprimitive` qualifiers";
    error redeclared_member_layout() "redeclaration" "a built-in member cannot have this layout";

    error unknown_semantics() "semantics" "these are not `gl_Semantics` bits";
    error unknown_storage_semantics() "semantics" "these are not `gl_StorageSemantics` bits";
    error several_memory_orders() "semantics" "only one of acquire, release and acquire-release can be given";
    error store_acquires() "semantics" "an atomic store cannot acquire";
    error load_releases() "semantics" "an atomic load cannot release";
    error barrier_without_order() "semantics" "a memory barrier must acquire or release";
    error order_without_storage() "semantics"
        "storage semantics and an order of acquire or release must be given together";
    error split_barrier_order() "semantics" "arriving can only release, and waiting can only acquire";
    error available_without_release() "semantics" "making writes available needs a release";
    error visible_without_acquire() "semantics" "making writes visible needs an acquire";
    error volatile_barrier() "semantics" "a barrier cannot be volatile";
    error failed_comparison_releases() "semantics" "a failed comparison cannot release";
    error failed_comparison_stronger() "semantics"
        "a failed comparison cannot have stronger semantics than a successful one";
    error half_volatile_comparison() "semantics" "both semantics must be volatile, or neither";
    error call_not_made_once() "placement"
        "this must be called from `main`, outside control flow and before any `return`";
    error interlock_order() "placement" "an interlock begins once, then ends once";

    error bad_interpolant() "argument" "the first argument must be an input, or an element of one";
    error bad_saturated_conversion() "argument" "this converts another type to an 8-bit float of the same shape";
    error subgroups_target() "target-too-old" "subgroup operations need SPIR-V 1.3"
        help "use `--target-env vulkan1.1` or newer";
    error opengl_index(name: &str, instead: &str) "not-available" "`{name}` is not available for Vulkan"
        help "use `{instead}`, which also counts the base";
    error bad_redeclared_constant() "redeclaration"
        "this can only be redeclared as a `const bool` with a constant value";
}
