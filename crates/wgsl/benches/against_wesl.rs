//! WESL to SPIR-V beside the wesl crate followed by naga, in one process, on Bevy's shaders.
//!
//! `cargo bench -p shadewright-wgsl --features wesl --bench against_wesl --ignore-rust-version -- BEVY/crates`. Both
//! read the files from memory and link them afresh each time, as Bevy does for each pipeline. Each time is the best of
//! its rounds.

mod naga_route;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use shadewright_source::{IncludeRequest, Included, Sources};
use shadewright_wgsl::wesl::{Options, link};
use wesl::syntax::PathOrigin;
use wesl::{ModulePath, ResolveError, Resolver};

const SHADERS: [&str; 7] = [
    "bevy_pbr::render::pbr",
    "bevy_pbr::render::mesh",
    "bevy_sprite_render::render::sprite",
    "bevy_sprite_render::mesh2d::color_material",
    "bevy_post_process::bloom::bloom",
    "bevy_post_process::dof::dof",
    "bevy_core_pipeline::tonemapping::tonemapping_frag",
];
const FEATURES: &str = "VERTEX_POSITIONS VERTEX_NORMALS VERTEX_UVS VERTEX_UVS_A VERTEX_OUTPUT_INSTANCE_INDEX \
    AVAILABLE_STORAGE_BUFFER_BINDINGS__GE_3 AVAILABLE_STORAGE_BUFFER_BINDINGS__GE_6 SHADOW_FILTER_METHOD_GAUSSIAN \
    TONEMAP_IN_SHADER TONEMAP_METHOD_TONY_MC_MAPFACE";
const CONSTANTS: &str = "MATERIAL_BIND_GROUP=3 MAX_CASCADES_PER_LIGHT=4 MAX_DIRECTIONAL_LIGHTS=10 MAX_RECT_LIGHTS=8 \
    TONEMAPPING_LUT_TEXTURE_BINDING_INDEX=18 TONEMAPPING_LUT_SAMPLER_BINDING_INDEX=19";

/// Each module's text, by a name such as `bevy_pbr/render/pbr.wesl`.
#[derive(Default)]
struct Modules(HashMap<String, Arc<str>>);

impl Modules {
    fn read(&mut self, folder: &Path, prefix: &str) {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let name = format!("{prefix}/{}", entry.file_name().to_string_lossy());
            if name.ends_with(".wesl") {
                self.0.insert(name, std::fs::read_to_string(entry.path()).unwrap().into());
            } else {
                self.read(&entry.path(), &name);
            }
        }
    }
}

impl Resolver for Modules {
    fn resolve_source<'a>(&'a self, path: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        let missing = || ResolveError::ModuleNotFound(path.clone(), String::new());
        let PathOrigin::Package(package) = &self.canonical_path(path).origin else { return Err(missing()) };
        let name = [std::slice::from_ref(package), &path.components].concat().join("/") + ".wesl";
        self.0.get(&name).map(|text| Cow::Borrowed(&**text)).ok_or_else(missing)
    }

    /// A package that another one imports is the same package.
    fn canonical_path(&self, path: &ModulePath) -> ModulePath {
        let PathOrigin::Package(package) = &path.origin else { return path.clone() };
        ModulePath::new(PathOrigin::Package(package.rsplit('/').next().unwrap().to_owned()), path.components.clone())
    }
}

fn ours(modules: &Modules, shader: &str, options: &Options) -> Vec<u32> {
    let (name, mut sources, mut found) = (shader.replace("::", "/") + ".wesl", Sources::default(), Vec::new());
    let file = sources.add(&*name, modules.0[&name].clone()).unwrap();
    let mut includer = |request: IncludeRequest| {
        let text = modules.0.get(request.name).cloned().ok_or("missing")?;
        Ok(Included { name: request.name.to_owned(), text })
    };
    let linked = link(&mut sources, file, options, &mut includer, &mut found);
    let words = linked.and_then(|linked| linked.compile(&sources, &Default::default(), &mut found));
    words.unwrap_or_else(|| panic!("{}", found[0].render(&sources, false)))
}

fn theirs(modules: &Modules, shader: &str, options: &wesl::CompileOptions) -> Vec<u32> {
    let linked = wesl::compile(&shader.parse().unwrap(), modules, &wesl::EscapeMangler, options);
    naga_route::compile(&linked.unwrap_or_else(|error| panic!("{error}")).to_string())
}

fn main() {
    let folder = std::env::args().skip(1).find(|it| !it.starts_with('-')).expect("give Bevy's `crates` folder");
    let (mut modules, mut options, mut peer_options) =
        (Modules::default(), Options::default(), wesl::CompileOptions::default());
    for entry in Path::new(&folder).read_dir().unwrap().flatten() {
        let package = entry.file_name().to_string_lossy().into_owned();
        modules.read(&entry.path().join("src"), &package);
        options.packages.push((package.clone(), package));
    }
    let constants = || CONSTANTS.split_whitespace().filter_map(|pair| pair.split_once('='));
    for (name, value) in FEATURES.split_whitespace().map(|name| (name, "true")).chain(constants()) {
        options.defines.push((name.to_owned(), value.to_owned()));
        peer_options.features.flags.insert(name.to_owned(), true.into());
    }
    let text: String = constants().map(|(name, value)| format!("const {name} = {value};\n")).collect();
    modules.0.insert("constants.wesl".to_owned(), text.into());
    for shader in SHADERS {
        let [peer, own] =
            naga_route::race([&|| theirs(&modules, shader, &peer_options), &|| ours(&modules, shader, &options)]);
        println!("{shader}: wesl and naga {peer:.1?} -> {own:.1?} = {:.1}x (goal 10x)", peer.div_duration_f64(own));
    }
}
