//! Entry points, and what the functions that they reach ask of them.

use rustc_hash::FxHashSet;
use shadewright_flow::Graph;
use shadewright_spirv::{Capability, Class, Decoration, ExecutionMode as E, FPFastMathMode, Id, Op};

use super::reach::Reach;
use crate::context::Context;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::index::EntryPoint;
use crate::instructions::INTERLOCKS;
use crate::stages::Stages;

/// Over the indexes of `Context::functions`.
pub fn call_graph(context: &Context) -> Graph {
    let mut calls = Graph::default();
    for function in &context.functions {
        calls.push(function.callees.iter().filter_map(|&callee| context.function_index(callee)));
    }
    calls
}

pub fn check_declarations(context: &Context, calls: &Graph) -> Result {
    let may_have_none = context.has(Capability::Linkage) || context.has(Capability::GraphARM);
    ensure!(
        context,
        may_have_none || !context.entry_points.is_empty(),
        "a module without the Linkage capability needs an OpEntryPoint"
    );
    for (_, callee) in calls.edges() {
        let id = context.functions[callee as usize].id;
        ensure!(
            context.at_def(id),
            !context.entries.contains_key(&id),
            "%{id} is an entry point, so it cannot be called"
        );
    }
    let stages: Stages = context.entry_points.iter().map(|entry| entry.stage).collect();
    ensure_vu!(
        context,
        "MeshEXT-07102",
        !stages.intersects(Stages::TASK_NV | Stages::MESH_NV)
            || !stages.intersects(Stages::TASK_EXT | Stages::MESH_EXT),
        "a module cannot have both the NV and the EXT kind of task or mesh shader"
    );
    let (mut names, mut functions) = (FxHashSet::default(), FxHashSet::default());
    for entry in context.entry_points.iter().filter(|entry| entry.instruction.op() == Op::EntryPoint) {
        ensure!(
            context.at(entry.instruction),
            names.insert((entry.stage.bits(), entry.name)),
            "another entry point has this name and execution model"
        );
        if functions.insert(entry.function) {
            check_repeated_modes(context, entry.function)?;
        }
    }
    Ok(())
}

fn check_repeated_modes(context: &Context, function: Id) -> Result {
    let mut modes = FxHashSet::default();
    for mode in context.modes(function) {
        let is_per_type = matches!(
            E(mode.word(2)),
            E::DenormPreserve
                | E::DenormFlushToZero
                | E::SignedZeroInfNanPreserve
                | E::RoundingModeRTE
                | E::RoundingModeRTZ
                | E::FPFastMathDefault
                | E::RoundingModeRTPINTEL
                | E::RoundingModeRTNINTEL
                | E::FloatingPointModeALTINTEL
                | E::FloatingPointModeIEEEINTEL
        );
        let key = (mode.word(2), is_per_type.then(|| mode.word(3)));
        ensure!(context.at(*mode), modes.insert(key), "%{function} already has {}", E(mode.word(2)));
    }
    Ok(())
}

pub fn check_reach(context: &Context, entry: &EntryPoint, reach: &Reach) -> Result {
    let has = |mode| context.mode(entry.function, mode).is_some();
    let (reconverges, has_fast_math) = (has(E::MaximallyReconvergesKHR), has(E::FPFastMathDefault));

    let all = if reconverges || has_fast_math { Some(reach.functions(context)?) } else { None };
    for function in all.as_ref().unwrap_or(&reach.uses.demanding) {
        if let Some(broken) = function.restrictions.borrow().iter().find(|it| !it.stages.contains(entry.stage)) {
            let (id, stage) = (entry.function, entry.stage);
            ensure_vu!(
                context.at_offset(broken.offset),
                broken.vuid,
                false,
                "the {stage} entry point %{id} reaches this, but {} is only for {}",
                broken.what,
                broken.stages
            );
        }
        function
            .mode_dependent
            .borrow()
            .iter()
            .try_for_each(|&offset| check_modes(&context.at_offset(offset), entry))?;
        if reconverges {
            super::flow::check_reconvergence(context, function)?;
        }
        if has_fast_math {
            context.each_record(function.records.clone()).try_for_each(|at| check_fast_math(&at))?;
        }
    }
    Ok(())
}

fn check_fast_math(at: &Cursor) -> Result {
    let id = at.instruction.result().unwrap_or(0);
    let mode = FPFastMathMode(at.decorations.get(id, Decoration::FPFastMathMode).unwrap_or(0));
    let is_allowed = !mode.contains(FPFastMathMode::Fast) && !at.decorations.has(id, Decoration::NoContraction);
    ensure!(at, is_allowed, "with FPFastMathDefault, %{id} can be neither NoContraction nor Fast");
    Ok(())
}

fn check_modes(at: &Cursor, entry: &EntryPoint) -> Result {
    let (id, mode) = (entry.function, |mode| at.mode(entry.function, mode));
    match at.op() {
        Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => {
            ensure!(
                at,
                INTERLOCKS.iter().any(|&it| mode(it).is_some()),
                "the entry point %{id} needs an interlock execution mode"
            );
        }
        Op::SetMeshOutputsEXT => {
            for (index, limit) in [(1, E::OutputVertices), (2, E::OutputPrimitivesEXT)] {
                let fits = at
                    .constant(at.word(index))
                    .zip(mode(limit))
                    .is_none_or(|(count, most)| count <= most.word(3).into());
                ensure!(at, fits, "the count is over the {limit} of the entry point %{id}");
            }
        }
        op if op.repacks() => ensure_vu!(
            at,
            "MaximallyReconvergesKHR-09565",
            mode(E::MaximallyReconvergesKHR).is_none(),
            "this may repack invocations, so the entry point %{id} cannot be MaximallyReconvergesKHR"
        ),
        _ => {
            // As in spirv-val, a plain derivative needs no mode in a module that has neither capability.
            let is_ungrouped = at.op().class() == Class::Derivative
                && !at.has(Capability::ComputeDerivativeGroupQuadsKHR)
                && !at.has(Capability::ComputeDerivativeGroupLinearKHR);
            let has_quads = entry.stage == Stages::FRAGMENT
                || is_ungrouped
                || mode(E::DerivativeGroupQuadsKHR).or(mode(E::DerivativeGroupLinearKHR)).is_some();
            ensure!(
                at,
                has_quads,
                "for derivatives, the entry point %{id} needs DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR"
            );
        }
    }
    Ok(())
}
