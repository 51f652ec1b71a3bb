//! `shaderc_shader_kind`.

use std::ffi::c_int;

use shadewright::glsl::Stage::{self, *};

/// How the caller wants a shader's stage to be chosen.
#[derive(Clone, Copy)]
pub enum Kind {
    Forced(Stage),
    /// The stage of a shader that has no `#pragma shader_stage`.
    Default(Stage),
    FromSource,
}

const FIRST: [Stage; 6] = [Vertex, Fragment, Compute, Geometry, TessControl, TessEvaluation];
const RAY: [Stage; 6] = [RayGeneration, AnyHit, ClosestHit, Miss, Intersection, Callable];
const MESH: [Stage; 2] = [Task, Mesh];

impl Kind {
    /// shaderc numbers each group of stages twice: as forced ones, then as defaults.
    pub fn from_c(value: c_int) -> Kind {
        match value as usize {
            index @ 0..=5 => Kind::Forced(FIRST[index]),
            index @ 7..=12 => Kind::Default(FIRST[index - 7]),
            index @ 14..=19 => Kind::Forced(RAY[index - 14]),
            index @ 20..=25 => Kind::Default(RAY[index - 20]),
            index @ 26..=27 => Kind::Forced(MESH[index - 26]),
            index @ 28..=29 => Kind::Default(MESH[index - 28]),
            _ => Kind::FromSource,
        }
    }

    pub fn stage(self) -> Option<Stage> {
        match self {
            Kind::Forced(stage) | Kind::Default(stage) => Some(stage),
            Kind::FromSource => None,
        }
    }
}
