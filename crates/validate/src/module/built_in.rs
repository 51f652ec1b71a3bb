//! Checks each built-in against its row: its type and storage class where it is declared, its stage where it is used.

use shadewright_spirv::{
    BuiltIn as B, Capability as C, Decoration as D, ExecutionMode as E, Id, Op, StorageClass as S,
};

use super::built_in_table::{PerPrimitive, Row, Rule, RuleNumber, Shape, row};
use super::reach::Reach;
use crate::context::Context;
use crate::cursor::Cursor;
use crate::decorations::Applied;
use crate::fault::Result;
use crate::index::EntryPoint;
use crate::stages::{Stages, stages};
use crate::type_set::*;
use crate::types::Type;

fn vuid(built_in: B, number: RuleNumber) -> String {
    if number == 0 { String::new() } else { format!("{built_in}-{built_in}-{number:05}") }
}

fn built_ins_of<'c>(context: &'c Context, id: Id) -> impl Iterator<Item = &'c Applied<'c>> {
    context.decorations.built_ins(id, context.without_arrays(context.pointee(id)).id)
}

fn fits(context: &Context, ty: &Type, shape: Shape) -> bool {
    match shape {
        Shape::Plain(allowed) => ty.is(allowed),
        Shape::Array(allowed, length) => {
            ty.op == Op::TypeArray && ty.has_count(length) && context.element(ty).is(allowed)
        }
        Shape::Transform => ty.is(F32.matrix()) && ty.count == 4 && context.element(ty).count == 3,
    }
}

fn describe(shape: Shape) -> String {
    match shape {
        Shape::Plain(allowed) => allowed.to_string(),
        Shape::Array(allowed, 0) => format!("an array, each element {allowed}"),
        Shape::Array(allowed, length) => format!("an array of {length}, each {allowed}"),
        Shape::Transform => "a matrix of 32-bit floats with 4 columns of 3".to_owned(),
    }
}

fn type_of<'c>(context: &'c Context, applied: &Applied) -> &'c Type {
    match applied.member {
        Some(member) => context.member(context.ty(applied.target), member),
        None if context.is_variable(applied.target) => context.pointee(applied.target),
        None => context.type_of(applied.target),
    }
}

/// These have an element for each vertex in the stages that see several, so their type is checked where they are used.
fn is_per_vertex(built_in: B) -> bool {
    matches!(built_in, B::Position | B::PointSize | B::ClipDistance | B::CullDistance)
}

pub fn check_declarations(context: &Context) -> Result {
    if !context.env.is_vulkan() {
        return Ok(());
    }
    let declarations = |per_vertex: bool| {
        let all = context.decorations.all().iter().filter(|it| it.decoration == D::BuiltIn);
        all.filter(|it| is_per_vertex(B(it.value())) == per_vertex).try_for_each(|it| declaration(context, it))
    };
    declarations(false)?;
    for &id in &context.globals {
        built_ins_of(context, id).try_for_each(|applied| storage_class(&context.at_def(id), id, applied))?;
    }
    // The right type of these depends on their being inputs or outputs.
    declarations(true)
}

fn declaration(context: &Context, applied: &Applied) -> Result {
    let has_mesh = context.has_any(&[C::MeshShadingEXT, C::MeshShadingNV]);
    let (at, built_in, ty) = (context.at_def(applied.target), B(applied.value()), type_of(context, applied));
    ensure!(at, built_in != B::VertexId, "Vulkan has VertexIndex instead of VertexId");
    let stands_alone = matches!(
        built_in,
        B::SubgroupId
            | B::NumSubgroups
            | B::SubgroupSize
            | B::SubgroupLocalInvocationId
            | B::ResourceHeapEXT
            | B::SamplerHeapEXT
    );
    ensure!(at, applied.member.is_none() || !stands_alone, "{built_in} cannot be a member");
    let Some(Row { shape: Rule { demand: shape, number }, per_primitive, .. }) = row(built_in) else { return Ok(()) };
    if applied.member.is_none() && is_per_vertex(built_in) {
        return Ok(());
    }
    let may_be_arrayed = applied.member.is_none() && per_primitive.is_some() && has_mesh;
    let is_right = fits(context, ty, shape) || may_be_arrayed && fits(context, context.without_array(ty), shape);
    let number = per_primitive.filter(|_| context.has(C::MeshShadingEXT)).map_or(number, |rules| rules.type_rule);
    ensure_vu!(at, &vuid(built_in, number), is_right, "{built_in} must be {}", describe(shape));
    Ok(())
}

fn storage_class(at: &Cursor, id: Id, applied: &Applied) -> Result {
    let (built_in, storage) = (B(applied.value()), at.storage_of(id));
    if let Some((_, number)) =
        [(B::SamplerHeapEXT, 11239), (B::ResourceHeapEXT, 11241)].into_iter().find(|&(heap, _)| heap == built_in)
    {
        ensure_vu!(at, &vuid(built_in, number), storage == S::UniformConstant, "{built_in} must be in UniformConstant");
    }
    let Some(row) = row(built_in) else { return Ok(()) };
    let is_allowed =
        storage == S::Input && !row.output_in.demand.is_all() || storage == S::Output && !row.input_in.demand.is_all();
    ensure_vu!(
        at,
        &vuid(built_in, row.storage_rule),
        is_allowed,
        "%{} is {built_in}, which cannot be in {storage}",
        applied.target
    );
    Ok(())
}

pub fn check_entry(context: &Context, entry: &EntryPoint, reach: &Reach) -> Result {
    if entry.stage == Stages::MESH_EXT {
        for &id in entry.interface.iter().filter(|&&id| context.storage_of(id) == S::Output) {
            let at = context.at_def(id);
            for applied in built_ins_of(context, id).filter(|_| context.env.is_vulkan()) {
                mesh_output(&at, entry, id, applied)?;
            }
            ensure!(at, context.pointee(id).is_array(), "%{id} is an output of a mesh shader, so it must be an array");
        }
    }
    if !context.env.is_vulkan() {
        return Ok(());
    }
    for &(id, offset) in &reach.uses.globals {
        let at = context.at_offset(offset as usize);
        built_ins_of(context, id).try_for_each(|applied| in_stage(&at, entry, id, applied))?;
    }
    if !Stages::WORKGROUP.contains(entry.stage) {
        workgroup_size(context, reach)?;
    }
    Ok(())
}

fn in_stage(at: &Cursor, entry: &EntryPoint, id: Id, applied: &Applied) -> Result {
    let (built_in, stage, storage) = (B(applied.value()), entry.stage, at.storage_of(id));
    let Some(row) = row(built_in) else { return Ok(()) };
    ensure_vu!(
        at,
        &vuid(built_in, row.stages.number),
        row.stages.demand.contains(stage),
        "%{id} holds {built_in}, which is only for {}, not {stage}",
        row.stages.demand
    );
    let Rule { demand: stages, number } = if storage == S::Input { row.output_in } else { row.input_in };
    ensure_vu!(
        at,
        &vuid(built_in, number),
        !stages.contains(stage),
        "%{id} holds {built_in}, which cannot be in {storage} for {stage}"
    );
    match built_in {
        _ if applied.member.is_none() && is_per_vertex(built_in) => {
            let (ty, Rule { demand: shape, number }) = (at.pointee(id), row.shape);
            let is_right = fits(at, ty, shape)
                || !stages!(VERTEX | FRAGMENT).contains(stage) && fits(at, at.without_array(ty), shape);
            ensure_vu!(at, &vuid(built_in, number), is_right, "%{id} is {built_in}, so it must be {}", describe(shape));
        }
        B::FragDepth => ensure_vu!(
            at,
            &vuid(built_in, 4216),
            at.mode(entry.function, E::DepthReplacing).is_some(),
            "FragDepth needs the DepthReplacing execution mode"
        ),
        B::Layer | B::ViewportIndex if stages!(VERTEX | EVALUATION).contains(stage) => {
            let (capability, number) =
                if built_in == B::Layer { (C::ShaderLayer, 4273) } else { (C::ShaderViewportIndex, 4405) };
            ensure_vu!(
                at,
                &vuid(built_in, number),
                at.has_any(&[capability, C::ShaderViewportIndexLayerEXT]),
                "{built_in} in {stage} needs the {capability} capability"
            );
        }
        B::TessLevelOuter | B::TessLevelInner => {
            let is_patch = at.decorations.has(id, D::Patch)
                || at.decorations.find(applied.target, applied.member, D::Patch).is_some();
            ensure_vu!(at, "TessLevelInner-10880", is_patch, "{built_in} must also be decorated with Patch");
        }
        _ => {}
    }
    Ok(())
}

fn mesh_output(at: &Cursor, entry: &EntryPoint, id: Id, applied: &Applied) -> Result {
    let built_in = B(applied.value());
    let Some(row) = row(built_in) else { return Ok(()) };
    let topology = match built_in {
        B::PrimitivePointIndicesEXT => Some(E::OutputPoints),
        B::PrimitiveLineIndicesEXT => Some(E::OutputLinesEXT),
        B::PrimitiveTriangleIndicesEXT => Some(E::OutputTrianglesEXT),
        _ => None,
    };
    // Each of these built-ins has its VUIDs in the same order.
    let size_rule = if let Some(mode) = topology {
        ensure_vu!(
            at,
            &vuid(built_in, row.stages.number + 1),
            at.mode(entry.function, mode).is_some(),
            "{built_in} needs the {mode} execution mode"
        );
        row.stages.number + 5
    } else if let Some(PerPrimitive { decoration_rule, type_rule }) = row.per_primitive {
        let is_decorated = at.decorations.has(id, D::PerPrimitiveEXT)
            || at.decorations.find(applied.target, applied.member, D::PerPrimitiveEXT).is_some();
        ensure_vu!(
            at,
            &vuid(built_in, decoration_rule),
            is_decorated,
            "{built_in} must also be decorated with PerPrimitiveEXT"
        );
        let is_in_block = applied.member.is_none() || at.decorations.has(applied.target, D::Block);
        ensure_vu!(
            at,
            &vuid(built_in, type_rule),
            at.pointee(id).is_array() && is_in_block,
            "{built_in} must be an array, or a member of an array of blocks"
        );
        (if built_in == B::CullPrimitiveEXT { 10589 } else { type_rule + 1 }) + u16::from(applied.member.is_some())
    } else {
        return Ok(());
    };
    let primitives = at.mode(entry.function, E::OutputPrimitivesEXT).map_or(0, |mode| mode.word(3));
    ensure_vu!(
        at,
        &vuid(built_in, size_rule),
        at.pointee(id).has_count(primitives),
        "the array of {built_in} must have {primitives} elements, as OutputPrimitivesEXT says"
    );
    Ok(())
}

/// `WorkgroupSize` is a constant, so it is not among the variables that an entry point reaches.
fn workgroup_size(context: &Context, reach: &Reach) -> Result {
    let Some(size) = context.workgroup_size else { return Ok(()) };
    for at in reach.functions(context)?.iter().flat_map(|function| context.each_record(function.records.clone())) {
        let is_used = context.ids_used_by(at.instruction).contains(&size);
        ensure_vu!(at, &vuid(B::WorkgroupSize, 4425), !is_used, "WorkgroupSize is only for {}", Stages::WORKGROUP);
    }
    Ok(())
}
