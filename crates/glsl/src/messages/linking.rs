//! What is wrong with a whole stage or program, and what the target cannot express.

use shadewright_source::Diagnostic;

use crate::options::Stage;

catalogue! {
    error opaque_member_not_named() "not-in-spirv"
        "for Vulkan each opaque member of a structure is a uniform of its own, so name one with constant indices";

    error not_in_spirv(what: &str) "not-in-spirv" "{what} cannot be expressed in SPIR-V";

    error not_in_vulkan(what: &str, remedy: &str) "not-in-vulkan" "Vulkan has no {what}" help "{remedy}";
    error second_incoming_variable(storage: &str) "not-in-vulkan"
        "a shader for Vulkan can use only one `{storage}` variable";
    error too_many_mesh_outputs() "not-in-vulkan" "this asks for more than `max_vertices` or `max_primitives`";
    error split_barrier_outside_compute() "not-in-vulkan" "Vulkan has split barriers only in compute shaders";
    error regroups_invocations() "not-in-vulkan"
        "this may regroup invocations, so `main` cannot be `[[maximally_reconverges]]`";
}

/// Like `catalogue!`, for faults of a whole stage. They take the stage in place of a span, which few of them have.
macro_rules! link_errors {
    ($($name:ident($($parameter:ident: $ty:ty),*) $message:literal;)*) => {$(
        #[cold]
        pub fn $name(stage: Stage $(, $parameter: $ty)*) -> Diagnostic {
            of_stage(stage, Diagnostic::error("link", format!($message)))
        }
    )*};
}

/// A row of `link_errors!` without parameters.
pub type StageMessage = fn(Stage) -> Diagnostic;

/// The same message as a fault of linking `stage`.
pub fn of_stage(stage: Stage, mut diagnostic: Diagnostic) -> Diagnostic {
    (diagnostic.code, diagnostic.message) = ("link", format!("{} stage: {}", stage.name(), diagnostic.message));
    diagnostic
}

link_errors! {
    no_entry_point(name: &str) "there is no entry point: define `void {name}()`";
    recursion(name: &str) "`{name}` is recursive, which GLSL does not allow";
    never_defined(name: &str) "`{name}` is called, but never defined";
    declarations_differ(name: &str, what: &str) "the declarations of `{name}` have different {what}";
    input_without_output(name: &str) "the stage before has no output for `{name}`";
    stages_differ(name: &str, what: &str, other: &str) "`{name}` has another {what} in the {other} stage";
    memory_model_target()
        "the Vulkan memory model, which this shader uses, needs SPIR-V 1.3: target vulkan1.1 or later";

    second_push_constant_block() "there can be only one `push_constant` block";
    second_shader_record() "there can be only one shader record block";
    second_task_payload() "there can be only one `taskPayloadSharedEXT` variable";
    mixed_shared_variables() "shared variables must be all in blocks, or all outside them";
    color_and_data_used() "`gl_FragColor` and `gl_FragData` cannot both be used";
    legacy_and_own_outputs() "`gl_FragColor` and `gl_FragData` cannot be used with other outputs";
    outputs_without_locations() "several outputs each need a location";
    no_patch_size() "`layout(vertices = N) out;` is missing";
    no_input_primitive() "the input primitive is missing, such as `layout(triangles) in;`";
    no_output_primitive() "the output primitive is missing, such as `layout(points) out;`";
    no_max_vertices() "`layout(max_vertices = N) out;` is missing";
    no_max_primitives() "`layout(max_primitives = N) out;` is missing";
    indices_for_other_primitive() "the array of vertex indices is for another output primitive";
    bad_xfb_stride() "an `xfb_stride` is too small for its buffer, or not a multiple of its components' size";
}
