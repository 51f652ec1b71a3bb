//! [`include_shader!`] compiles GLSL or WGSL to SPIR-V while a crate compiles.
//!
//! ```
//! const FILL: &[u32] = shadewright_macros::include_shader!("tests/fill.comp", defines = { WIDTH = 64 });
//! ```
//!
//! For many shaders or their permutations, `shadewright-build` does the same from a `build.rs`, on all cores.

#![deny(missing_docs)]

use std::path::PathBuf;

use proc_macro::TokenStream;
use shadewright_build::Manifest;

/// Expands to the `&'static [u32]` of a shader's SPIR-V. The crate is rebuilt when the shader or a file that it
/// includes changes.
///
/// The path is relative to the crate's `Cargo.toml`. The keys of a manifest's `[[shader]]` may follow it.
///
/// ```
/// use shadewright_macros::include_shader;
///
/// const FILL: &[u32] = include_shader!("tests/fill.comp", optimize = "size", defines = { WIDTH = 64 });
/// assert_eq!(FILL[0], 0x0723_0203);
/// ```
///
/// A fault in the shader is an error of the crate:
///
/// ```compile_fail
/// shadewright_macros::include_shader!("tests/fill.comp", defines = { WIDTH = "nothing" });
/// ```
#[proc_macro]
pub fn include_shader(input: TokenStream) -> TokenStream {
    let expansion = expand(&input.to_string()).unwrap_or_else(|message| format!("::core::compile_error!({message:?})"));
    expansion.parse().expect("the expansion is Rust")
}

fn expand(arguments: &str) -> Result<String, String> {
    let folder = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).ok_or("CARGO_MANIFEST_DIR is not set")?;
    // The arguments are the inside of an inline TOML table, whose first key is implied.
    let text = format!("shader = [{{ source = {} }}]", arguments.replace('\n', " ").trim_end_matches([',', ' ']));
    let build = Manifest::parse(&text, &folder.join("Cargo.toml")).map_err(|error| error.to_string())?.compile(|| {});
    if !build.succeeded() {
        let messages: Vec<_> = build.problems.iter().map(|it| it.diagnostic.render(&it.sources, false)).collect();
        return Err(messages.join("\n\n"));
    }
    let [(_, words)] = &build.modules[..] else {
        return Err("`include_shader!` makes one module, so it takes no `matrix`".to_owned());
    };
    // Stable Rust has no other way for a macro to name the files that it depends on.
    let track = |path: &PathBuf| format!("const _: &[u8] = ::core::include_bytes!({:?});", path.to_string_lossy());
    let tracked: String = build.inputs.iter().map(track).collect();
    Ok(format!("{{ {tracked} const WORDS: &[u32] = &{words:?}; WORDS }}"))
}
