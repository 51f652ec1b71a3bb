//! The words that no name may be, in any version: keywords, reserved words, types and built-in functions. A host finds
//! uniforms by name, so nothing else is changed: `shadowBuffer` and `textureCount` are free.

/// The old versions name a texture's kind in each function, as in `texelFetch2D` and `shadowCubeEXT`. Drivers have more
/// of those than the front end knows.
fn is_legacy_texture_function(word: &str) -> bool {
    let mut rests =
        ["texture", "shadow", "texelFetch", "textureSize"].iter().filter_map(|stem| word.strip_prefix(stem));
    let suffixes = ["Array", "Rect", "Proj", "Lod", "Grad", "Offset", "EXT", "ARB"];
    let only_suffixes =
        |rest| suffixes.iter().fold(rest, |rest: &str, it| rest.strip_prefix(it).unwrap_or(rest)).is_empty();
    rests.any(|rest| ["1D", "2D", "3D", "Cube"].iter().filter_map(|kind| rest.strip_prefix(kind)).any(only_suffixes))
}

pub fn is_reserved(word: &str) -> bool {
    // `vector` is a keyword only with an extension that no text enables.
    shadewright_glsl::is_taken(word) && word != "vector"
        || matches!(word, "main" | "defined" | "VULKAN" | "packed" | "row_major" | "textureQueryLOD")
        || is_legacy_texture_function(word)
}
