//! What names mean to the preprocessor. A predefined macro is worked out when its name is first met.

use shadewright_source::{Arena, Name};

use crate::dialect::Dialect;
use crate::options::{Client, Profile};
use crate::session::Session;

/// What a name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binding {
    None,
    Macro(u32),
    /// A predefined number.
    Number(u16),
    Line,
    File,
}

/// By name; `None` for one that has not been met yet.
pub(super) struct Bindings(Arena<Name, Option<Binding>>);

impl Default for Bindings {
    fn default() -> Self {
        Self(vec![None; crate::session::USUAL_NAMES].into())
    }
}

impl Bindings {
    #[inline(always)]
    pub fn get(&mut self, name: Name, session: &Session, dialect: &Dialect) -> Binding {
        match self.0.get(name) {
            Some(&Some(binding)) => binding,
            _ => self.first(name, session, dialect),
        }
    }

    #[inline(always)]
    pub fn is_macro(&mut self, name: Name, session: &Session, dialect: &Dialect) -> bool {
        !matches!(self.0.get(name), Some(Some(Binding::None))) && self.get(name, session, dialect) != Binding::None
    }

    pub fn set(&mut self, name: Name, binding: Binding) {
        *self.0.slot(name) = Some(binding);
    }

    #[inline(never)]
    fn first(&mut self, name: Name, session: &Session, dialect: &Dialect) -> Binding {
        let may_be_defined =
            matches!(session.names[name].as_bytes(), [b'G', b'L', ..] | [b'_', b'_', ..] | [b'V', b'U', ..]);
        if !may_be_defined {
            self.set(name, Binding::None);
            return Binding::None;
        }
        *self.0.slot(name).insert(predefined(name, session, dialect))
    }
}

const STAGE_MACROS: [&str; 14] = [
    "VERTEX_SHADER",
    "TESSELLATION_CONTROL_SHADER",
    "TESSELLATION_EVALUATION_SHADER",
    "GEOMETRY_SHADER",
    "FRAGMENT_SHADER",
    "COMPUTE_SHADER",
    "TASK_SHADER_EXT",
    "MESH_SHADER_EXT",
    "RAY_GENERATION_SHADER_EXT",
    "INTERSECTION_SHADER_EXT",
    "ANY_HIT_SHADER_EXT",
    "CLOSEST_HIT_SHADER_EXT",
    "MISS_SHADER_EXT",
    "CALLABLE_SHADER_EXT",
];

#[inline(never)]
fn predefined(name: Name, session: &Session, dialect: &Dialect) -> Binding {
    let text = &session.names[name];
    let (is_defined, value) = match text {
        "__LINE__" => return Binding::Line,
        "__FILE__" => return Binding::File,
        "__VERSION__" => (true, dialect.version),
        "VULKAN" => (dialect.is_vulkan(), 100),
        "GL_SPIRV" => (dialect.client == Client::OpenGl, 100),
        "GL_ES" => (dialect.is_es(), 1),
        "GL_FRAGMENT_PRECISION_HIGH" => (dialect.at_least(130, 100), 1),
        "GL_core_profile" => (!dialect.is_es() && dialect.version >= 150, 1),
        "GL_compatibility_profile" => (dialect.profile == Profile::Compatibility, 1),
        _ => match session.word(name).and_then(|word| word.extension) {
            Some(extension) => (dialect.status(extension.row().defined).is_open(), 1),
            None => (!dialect.is_es() && text.strip_prefix("GL_") == Some(STAGE_MACROS[dialect.stage as usize]), 1),
        },
    };
    if is_defined { Binding::Number(value) } else { Binding::None }
}
