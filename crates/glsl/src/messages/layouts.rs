//! Qualifiers, layouts, and the inputs and outputs of a stage.

catalogue! {
    error structure_vertex_input() "interface" "a vertex input cannot be a structure";
    error interpolated_vertex_input() "interface" "a vertex input cannot have an interpolation qualifier";
    error nested_varying() "interface" "in ESSL, arrays and structures cannot be nested between these stages";
    error compound_fragment_output() "interface" "a fragment output cannot be a structure or a matrix";
    error interpolated_fragment_output() "interface" "a fragment output cannot have an interpolation qualifier";
    error wide_fragment_output() "interface" "a fragment output cannot have 64-bit components";
    error nested_fragment_output() "interface" "a fragment output cannot be an array of arrays";
    warning ray_tracing_output() "lenient" "ray tracing shaders have no outputs";
    error stage_has_no_varyings(stage: &str, varyings: &str) "interface" "{stage} shaders have no {varyings}";
    error misplaced_patch() "interface" "`patch` is for tessellation control outputs and evaluation inputs";
    error interpolated_patch() "interface" "`patch` cannot be used with an interpolation qualifier";
    error misplaced_task_memory() "interface" "`taskNV` is for task outputs and mesh inputs";
    error per_vertex_not_array() "interface" "this has a value for each vertex or primitive, so it must be an array";
    error bool_varying() "interface" "an input or output cannot be a `bool`";
    error encoded_float_varying() "interface" "an input or output cannot have this floating-point format";
    error reference_varying() "interface" "a buffer reference cannot be an input or output; pass a `uvec2`";
    error integer_varying_too_early() "interface" "an integer input or output needs GLSL 130 or ESSL 300";
    error not_flat() "interface" "an integer or double here must be `flat`";
    error per_view_without_dimension() "interface" "`perviewNV` needs an array dimension of `gl_MaxMeshViewCountNV`";

    error layout_does_not_apply(qualifier: &str, what: &str) "layout" "`{qualifier}` cannot be applied to {what}";
    warning uniform_location_ignored() "lenient" "for Vulkan a uniform has no location, so this one is ignored";
    error binding_not_on_resource() "layout" "`binding` and `set` are only for uniforms and buffers";
    error binding_on_plain_data() "layout" "`binding` is only for blocks and opaque types";
    error binding_without_descriptor() "layout"
        "this declaration has no descriptor, so it cannot have `binding` or `set`";
    error atomic_counter_for_vulkan() "layout" "atomic counters are not available for Vulkan; use a buffer";
    error counter_without_binding() "layout" "an atomic counter needs `layout(binding = N)`";
    error resource_without_binding() "layout" "this resource needs `layout(binding = N)`";
    error misplaced_offset() "layout" "`offset` is only for members of blocks and for atomic counters";
    error attachment_index_not_on_subpass() "layout" "`input_attachment_index` is only for subpass inputs";
    error subpass_without_attachment_index() "layout" "a subpass input needs `input_attachment_index`";
    error subpass_with_tile_image() "layout" "subpass inputs cannot be used with GL_EXT_shader_tile_image";
    error constant_id_not_on_scalar() "layout" "`constant_id` is only for scalars that are `const`";
    error stride_without_heap() "layout" "`descriptor_stride` needs `descriptor_heap`";
    error heap_not_on_array() "layout" "`descriptor_heap` is only for arrays of resources";
    error combined_sampler_in_heap() "layout" "a descriptor heap holds no combined samplers";
    error memory_layout_on_varying() "layout" "memory layouts are not for inputs and outputs";
    error misplaced_push_constant() "layout" "`push_constant` is only for one uniform block";
    error only_for_push_constants() "layout" "this qualifier is only for push constants";
    error only_for_buffer_blocks() "layout" "this qualifier is only for buffer blocks";
    error only_for_outputs() "layout" "this qualifier is only for outputs";
    error only_for_redeclarations() "layout" "this qualifier is only for redeclaring a built-in variable";
    error misplaced_output_index() "layout" "`index` is only for outputs with a location";
    error yuv_not_on_output() "layout" "`yuv` is only for outputs";
    error missing_location() "layout" "for SPIR-V this needs `layout(location = N)`";
    error location_not_allowed() "layout" "this declaration cannot have a location";
    error component_without_location() "layout" "`component` needs a location";
    error component_not_on_vector() "layout" "`component` is only for scalars and vectors";
    error components_overflow() "layout" "from this component on, the type does not fit in its location";
    error odd_wide_component() "layout" "a 64-bit type must start at component 0 or 2";
    error format_does_not_suit() "layout" "this format does not suit the image's type";
    error format_needs_access_qualifier() "layout" "in ESSL, an image of this format must be `readonly` or `writeonly`";

    warning unsized_distances_copied() "lenient" "redeclare this array with a length before it is used as a whole";
    warning built_in_location_ignored() "lenient" "a built-in variable has no location, so this one is ignored";

    error constant_id_taken(constant_id: u32) "layout" "`constant_id` {constant_id} is already used";
    error location_taken(location: u32) "layout"
        "location {location} is already used, or is shared with another type or interpolation";
    error unsized_array_captured() "layout" "an array needs a length to be captured";
    error misaligned_xfb_offset() "layout" "`xfb_offset` must be a multiple of the size of the components";
    error offset_taken(offset: u32) "layout" "offset {offset} overlaps an earlier declaration";
    error misaligned_counter() "layout" "an atomic counter's offset must be a multiple of 4";
    error unsized_counters() "layout" "an array of atomic counters needs a length";

    error ruled_out_by_limit(limit: &str, message: &str) "resource" "with {limit} = 0, {message}";

    error beyond_resource_limit(what: &str, limit: &str, most: i64) "resource"
        "{what} is beyond the limit {limit} = {most}";

    error two_storages() "qualifier" "a declaration can have only one storage qualifier";
    error two_precisions() "qualifier" "a declaration can have only one precision";
    error subroutine() "not-available" "subroutines are not supported";
    error repeated_qualifier(qualifier: &str) "qualifier" "`{qualifier}` is repeated";
    error qualifiers_clash(qualifier: &str, earlier: &str) "qualifier"
        "`{qualifier}` cannot be used together with `{earlier}`";
    error layout_value_presence(name: &str, verb: &str) "layout" "`{name}` {verb} a value";
    error layout_value_not_constant() "not-constant" "the value of a layout qualifier must be a constant integer";
    error layout_value_out_of_range(name: &str, least: i64, most: i64, value: i64) "layout"
        "`{name}` must be from {least} to {most}, not {value}";
    error layout_value_not_power_of_two(name: &str) "layout" "`{name}` must be a power of 2";
    error set_outside_vulkan() "layout" "descriptor sets are only available for Vulkan";

    error local_lone_qualifier() "qualifier" "a qualifier can stand alone only at global scope";
    error lone_qualifier_without_storage() "qualifier"
        "a qualifier that stands alone needs `uniform`, `buffer`, `shared`, `in` or `out`";
    error bad_lone_qualifier() "qualifier" "only a layout and a storage qualifier can stand alone";
    error default_not_for_storage(qualifier: &str, storage: &str) "layout" "`{qualifier}` is not for `{storage}`";
    error per_vertex_length(name: &str, required: u32) "array-length"
        "`{name}` must have {required} elements, to suit the stage's layout";
    error derivatives_without_group() "layout" "GL_KHR_compute_shader_derivatives needs a `derivative_group` layout";
    error bad_quad_workgroup() "layout" "derivatives in quads need an even workgroup size in x and y";
    error bad_linear_workgroup() "layout" "linear derivatives need a workgroup size that is a multiple of 4";

    error unknown_layout(name: &str) "layout" "there is no layout qualifier `{name}`";
    warning layout_ignored(name: &str) "lenient" "`{name}` means nothing here, and is ignored";
    error layout_contradicts(name: &str) "layout" "`{name}` contradicts an earlier layout";
    error xfb_stride_differs(buffer: u32, stride: u32) "layout" "buffer {buffer} already has the stride {stride}";
}
