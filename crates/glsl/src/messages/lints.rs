//! The lints that only GLSL has. Those that WGSL shares are in [`shadewright_source::lints`].

use shadewright_source::Span;

catalogue! {
    warning may_not_return(name: &str, end: Span) "missing-return" "`{name}` can reach its end without returning a value"
        at end "its result is undefined if it gets here";
    warning unset_variable(name: &str, declaration: Span) "unset-variable" "`{name}` is read before anything sets it"
        at declaration "declared here, without a value" help "GLSL leaves such a value undefined, so give it one first";
    warning divergent_derivative(condition: Span) "divergent-derivative"
        "this takes a derivative in control flow that is not uniform, so its result is undefined"
        at condition "this can differ between neighbouring fragments"
        help "move it in front of the branch, or give the level or the gradients with `textureLod` or `textureGrad`";
}
