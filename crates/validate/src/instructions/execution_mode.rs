//! Execution modes: the stages that each is for, and which exclude each other.

use shadewright_spirv::{ExecutionMode as E, FPFastMathMode, Id, Op, Version};

use super::annotation::fast_math_mode;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::opcodes::takes_ids;
use crate::stages::{Stages, stages};
use crate::type_set::*;

/// Of each group of modes, an entry point of these stages has at most one; `true` if it needs one.
const ALTERNATIVES: &[(Stages, bool, &[E])] = &[
    (Stages::FRAGMENT, true, &[E::OriginUpperLeft, E::OriginLowerLeft]),
    (Stages::FRAGMENT, false, &[E::DepthGreater, E::DepthLess, E::DepthUnchanged]),
    (Stages::FRAGMENT, false, INTERLOCKS),
    (
        Stages::FRAGMENT,
        false,
        &[E::StencilRefUnchangedFrontAMD, E::StencilRefLessFrontAMD, E::StencilRefGreaterFrontAMD],
    ),
    (Stages::FRAGMENT, false, &[E::StencilRefUnchangedBackAMD, E::StencilRefLessBackAMD, E::StencilRefGreaterBackAMD]),
    (Stages::TESSELLATION, false, &[E::SpacingEqual, E::SpacingFractionalEven, E::SpacingFractionalOdd]),
    (Stages::TESSELLATION, false, &[E::Triangles, E::Quads, E::Isolines]),
    (Stages::TESSELLATION, false, &[E::VertexOrderCw, E::VertexOrderCcw]),
    (
        Stages::GEOMETRY,
        true,
        &[E::InputPoints, E::InputLines, E::InputLinesAdjacency, E::Triangles, E::InputTrianglesAdjacency],
    ),
    (Stages::GEOMETRY, true, &[E::OutputPoints, E::OutputLineStrip, E::OutputTriangleStrip]),
    (Stages::MESH_EXT, true, &[E::OutputPoints, E::OutputLinesEXT, E::OutputTrianglesEXT]),
    (Stages::MESH_EXT, true, &[E::OutputVertices]),
    (Stages::MESH_EXT, true, &[E::OutputPrimitivesEXT]),
];

pub const INTERLOCKS: &[E] = &[
    E::PixelInterlockOrderedEXT,
    E::PixelInterlockUnorderedEXT,
    E::SampleInterlockOrderedEXT,
    E::SampleInterlockUnorderedEXT,
    E::ShadingRateInterlockOrderedEXT,
    E::ShadingRateInterlockUnorderedEXT,
];

fn stages_of(mode: E) -> Stages {
    match mode {
        E::Invocations
        | E::InputPoints
        | E::InputLines
        | E::InputLinesAdjacency
        | E::InputTrianglesAdjacency
        | E::OutputLineStrip
        | E::OutputTriangleStrip => Stages::GEOMETRY,
        E::SpacingEqual
        | E::SpacingFractionalEven
        | E::SpacingFractionalOdd
        | E::VertexOrderCw
        | E::VertexOrderCcw
        | E::PointMode
        | E::Quads
        | E::Isolines => Stages::TESSELLATION,
        E::PixelCenterInteger
        | E::EarlyFragmentTests
        | E::DepthReplacing
        | E::NonCoherentColorAttachmentReadEXT
        | E::NonCoherentDepthAttachmentReadEXT
        | E::NonCoherentStencilAttachmentReadEXT
        | E::PostDepthCoverage
        | E::EarlyAndLateFragmentTestsAMD
        | E::StencilRefReplacingEXT
        | E::RequireFullQuadsKHR => Stages::FRAGMENT,
        _ if ALTERNATIVES.iter().any(|&(stages, _, modes)| stages == Stages::FRAGMENT && modes.contains(&mode)) => {
            Stages::FRAGMENT
        }
        E::LocalSize | E::LocalSizeId => stages!(WORKGROUP | KERNEL),
        E::LocalSizeHint | E::LocalSizeHintId | E::VecTypeHint | E::ContractionOff => Stages::KERNEL,
        E::Triangles => stages!(GEOMETRY | TESSELLATION),
        E::OutputVertices => stages!(GEOMETRY | TESSELLATION | MESH),
        E::OutputPoints => stages!(GEOMETRY | MESH),
        E::OutputLinesEXT | E::OutputTrianglesEXT | E::OutputPrimitivesEXT => Stages::MESH,
        E::QuadDerivativesKHR => stages!(FRAGMENT | COMPUTE),
        _ => Stages::all(),
    }
}

pub fn alternatives(at: &Cursor, stage: Stages, entry: Id) -> Result {
    for &(_, is_required, modes) in ALTERNATIVES.iter().filter(|(stages, ..)| stages.contains(stage)) {
        let count = modes.iter().filter(|&&mode| at.mode(entry, mode).is_some()).count();
        ensure!(at, count <= 1, "%{entry} can have only one of the execution modes {modes:?}");
        ensure!(at, count == 1 || !is_required, "%{entry} needs one of the execution modes {modes:?}");
    }
    Ok(())
}

pub fn check(at: &Cursor) -> Result {
    let (id, mode) = (at.word(1), E(at.word(2)));
    let Some(stages) = at.entries.get(&id).map(|entry| entry.stages) else { fail!(at, "%{id} is not an entry point") };
    let takes_ids = takes_ids(mode.row());
    ensure!(
        at,
        takes_ids == (at.op() == Op::ExecutionModeId),
        "OpExecutionModeId is for the modes that take ids, and only for those"
    );
    if takes_ids && !matches!(mode, E::FPFastMathDefault | E::SharesInputWithAMDX) {
        for &operand in at.instruction.words_from(3) {
            ensure!(at, at.is_constant(operand), "%{operand} must be a constant");
        }
    }
    ensure!(at, stages_of(mode).contains(stages), "{mode} is only for {}", stages_of(mode));
    operands(at, id, mode, stages)
}

fn operands(at: &Cursor, id: Id, mode: E, stages: Stages) -> Result {
    match mode {
        E::OriginLowerLeft => vulkan!(at, "OriginLowerLeft-04653", false, "Vulkan's origin is the upper left"),
        E::PixelCenterInteger => vulkan!(at, "PixelCenterInteger-04654", false, "Vulkan's pixel centres are at halves"),
        E::OutputVertices if stages.contains(Stages::MESH_EXT) => {
            vulkan!(at, "MeshEXT-07330", at.word(3) > 0, "OutputVertices cannot be 0")
        }
        E::OutputPrimitivesEXT if stages.contains(Stages::MESH_EXT) => {
            vulkan!(at, "MeshEXT-07331", at.word(3) > 0, "OutputPrimitivesEXT cannot be 0")
        }
        E::TileShadingRateQCOM => ensure!(
            at,
            at.word(3).is_power_of_two() && at.word(4).is_power_of_two(),
            "the rates in x and y must be powers of two"
        ),
        E::OpacityMicromapIdKHR => ensure!(at, at.operand(3).is(BOOL), "%{} must be a boolean", at.word(3)),
        E::LocalSize if at.workgroup_size.is_none() => {
            local_size(at, id, [3, 4, 5].map(|index| Some(at.word(index).into())))?
        }
        E::LocalSizeId => {
            let is_allowed =
                !at.env.is_vulkan() || at.env.api_version() >= Version::V1_3 || at.options.allow_local_size_id;
            ensure!(at, is_allowed, "LocalSizeId needs Vulkan 1.3 or maintenance4 (--allow-localsizeid)");
            local_size(
                at,
                id,
                [3, 4, 5].map(|index| at.constant(at.word(index)).filter(|_| at.workgroup_size.is_none())),
            )?;
        }
        E::FPFastMathDefault => fast_math_default(at, id)?,
        _ => {}
    }
    Ok(())
}

pub fn local_size(at: &Cursor, entry: Id, size: [Option<u64>; 3]) -> Result {
    ensure!(at, !size.contains(&Some(0)), "a workgroup cannot be empty");
    if let [Some(x), Some(y), Some(z)] = size {
        let has = |mode| at.mode(entry, mode).is_some();
        let in_quads = x % 2 == 0 && y % 2 == 0;
        ensure_vu!(
            at,
            "DerivativeGroupQuadsKHR-10151",
            in_quads || !has(E::DerivativeGroupQuadsKHR),
            "DerivativeGroupQuadsKHR needs an even size in x and y"
        );
        let in_fours = x.wrapping_mul(y).wrapping_mul(z) % 4 == 0;
        ensure_vu!(
            at,
            "DerivativeGroupLinearKHR-10152",
            in_fours || !has(E::DerivativeGroupLinearKHR),
            "DerivativeGroupLinearKHR needs a multiple of 4 invocations"
        );
    }
    Ok(())
}

fn fast_math_default(at: &Cursor, entry: Id) -> Result {
    ensure!(at, at.ty(at.word(3)).is(ANY_FLOAT), "the target type must be {ANY_FLOAT}");
    let Some(mask) = at.constant(at.word(4)).filter(|_| at.operand(4).is(I32)) else {
        fail!(at, "the default must be a 32-bit OpConstant")
    };
    let mask = FPFastMathMode(mask as u32);
    ensure!(
        at,
        mask.bits().all(|bit| bit.row().is_some() && bit != FPFastMathMode::Fast),
        "{mask} cannot be a default"
    );
    fast_math_mode(at, mask)?;
    for other in [E::ContractionOff, E::SignedZeroInfNanPreserve] {
        ensure!(at, at.mode(entry, other).is_none(), "%{entry} cannot have both FPFastMathDefault and {other}");
    }
    Ok(())
}
