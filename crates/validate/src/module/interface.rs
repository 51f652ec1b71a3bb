//! The interface of one entry point: which variables it lists, and how they are decorated.

use rustc_hash::FxHashSet;
use shadewright_spirv::{BuiltIn, Capability as C, Decoration as D, Id, Op, StorageClass as S, Version};

use super::location;
use super::reach::Reach;
use crate::context::Context;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::index::EntryPoint;
use crate::stages::Stages;
use crate::type_set::{FLOAT, INTS};
use crate::types::Contents;

/// Storage classes of which an interface has at most one variable.
const SINGLE: [(S, &str); 4] = [
    (S::PushConstant, "OpVariable-06673"),
    (S::IncomingRayPayloadKHR, "IncomingRayPayloadKHR-04700"),
    (S::HitAttributeKHR, "HitAttributeKHR-04702"),
    (S::IncomingCallableDataKHR, "IncomingCallableDataKHR-04706"),
];

/// Before SPIR-V 1.4, an interface has only inputs and outputs.
fn is_listable(context: &Context, id: Id) -> bool {
    let storage = context.storage_of(id);
    if context.version >= Version::V1_4 { storage != S::Function } else { matches!(storage, S::Input | S::Output) }
}

pub fn check_decorations(context: &Context, entry: &EntryPoint, reach: &Reach) -> Result {
    let (at, lists_all) = (context.at(entry.instruction), context.version >= Version::V1_4);
    let mut listed = FxHashSet::default();
    for &id in entry.interface {
        ensure!(at, context.is_variable(id), "%{id} is in the interface, but is not a variable");
        ensure!(
            at,
            is_listable(context, id),
            "%{id} cannot be in the interface: SPIR-V {} lists no {} variables",
            context.version,
            context.storage_of(id)
        );
        ensure!(at, listed.insert(id) || !lists_all, "%{id} is listed twice");
    }
    built_ins(&at, entry.interface)?;
    entry.interface.iter().try_for_each(|&id| variable(&context.at_def(id), entry, id))?;
    member_offsets(context, entry.interface)?;
    workgroup_blocks(&at, entry.interface)?;
    bindings(context, entry, reach)
}

pub fn check_listing(context: &Context, entry: &EntryPoint, reach: &Reach) -> Result {
    let (at, mut listed) = (context.at(entry.instruction), FxHashSet::default());
    let variables: Vec<_> = entry.interface.iter().copied().filter(|&id| listed.insert(id)).collect();
    for &(id, _) in &reach.uses.globals {
        ensure!(
            context.at_def(id),
            listed.contains(&id) || !is_listable(context, id),
            "%{id} is used by the entry point %{}, but is not in its interface",
            entry.function
        );
    }
    let count = |storage| variables.iter().filter(|&&id| context.storage_of(id) == storage).count();
    ensure!(at, count(S::TaskPayloadWorkgroupEXT) <= 1, "the interface has more than one task payload");
    for (storage, vuid) in
        SINGLE.into_iter().filter(|&(storage, _)| storage != S::PushConstant || !context.has(C::PushConstantBanksNV))
    {
        vulkan!(at, vuid, count(storage) <= 1, "the interface has more than one variable in {storage}");
    }
    if context.env.is_vulkan() { location::check(context, entry, &variables) } else { Ok(()) }
}

fn built_ins(at: &Cursor, variables: &[Id]) -> Result {
    let (mut blocks, mut seen) = (FxHashSet::default(), FxHashSet::default());
    for &id in variables {
        let (storage, ty) = (at.storage_of(id), at.without_arrays(at.pointee(id)));
        let vuid = match storage {
            S::Input => "OpEntryPoint-09658",
            S::Output => "OpEntryPoint-09659",
            _ => continue,
        };
        // The same decoration twice on one target is a fault of its own.
        let mut previous = (0, None);
        let is_block = at.decorations.on_any_member(ty.id, D::BuiltIn);
        ensure_vu!(
            at,
            "Location-04919",
            !is_block || at.decorations.has(ty.id, D::Block),
            "%{} has built-in members, so it must be a Block",
            ty.id
        );
        ensure!(
            at,
            !is_block || at.pointee(id).is_array() || blocks.insert(storage),
            "the interface has more than one block of built-ins in {storage}"
        );
        for applied in at.decorations.built_ins(id, ty.id) {
            let is_culling = BuiltIn(applied.value()) == BuiltIn::CullPrimitiveEXT;
            let is_new = seen.insert((storage, applied.value())) || (applied.target, applied.member) == previous;
            previous = (applied.target, applied.member);
            vulkan!(
                at,
                if is_culling { "CullPrimitiveEXT-CullPrimitiveEXT-10591" } else { vuid },
                is_new,
                "the interface has {} twice in {storage}",
                BuiltIn(applied.value())
            );
        }
    }
    Ok(())
}

fn variable(at: &Cursor, entry: &EntryPoint, id: Id) -> Result {
    let (storage, ty, has) = (at.storage_of(id), at.pointee(id), |decoration| at.decorations.has(id, decoration));
    if !matches!(storage, S::Input | S::Output) {
        return Ok(());
    }
    let (is_fragment, is_input) = (entry.stage == Stages::FRAGMENT, storage == S::Input);
    vulkan!(
        at,
        "Location-04915",
        !(has(D::BuiltIn) || at.decorations.on_any_member(at.without_arrays(ty).id, D::BuiltIn))
            || !has(D::Location) && !has(D::Component),
        "the built-in %{id} cannot have a Location or a Component"
    );
    if let Some(decoration) = [D::Flat, D::NoPerspective, D::Sample, D::Centroid].into_iter().find(|&it| has(it)) {
        vulkan!(at, "Flat-06201", !is_fragment || is_input, "%{id} is a fragment output, so it cannot be {decoration}");
        vulkan!(
            at,
            "Flat-06202",
            entry.stage != Stages::VERTEX || !is_input,
            "%{id} is a vertex input, so it cannot be {decoration}"
        );
    }
    let needs_flat = is_fragment && is_input && (ty.is(INTS) || ty.is(FLOAT.bits(64)));
    vulkan!(
        at,
        "Flat-04744",
        !needs_flat || has(D::Flat),
        "%{id} is an integer or a double, so as a fragment input it must be Flat"
    );
    if has(D::PerVertexKHR) {
        vulkan!(at, "PerVertexKHR-06777", is_fragment, "PerVertexKHR is for fragment shaders");
        vulkan!(at, "Input-06778", ty.is_array(), "%{id} is PerVertexKHR, so it must be an array");
    }
    vulkan!(
        at,
        "Input-09557",
        !ty.contents.contains(Contents::PHYSICAL_POINTER),
        "%{id} cannot hold a PhysicalStorageBuffer pointer: pass it as a number"
    );
    if has(D::PerPrimitiveEXT) {
        ensure!(at, !is_fragment || is_input, "in a fragment shader, only an input can be PerPrimitiveEXT");
        ensure_vu!(
            at,
            "PrimitiveId-PrimitiveId-04336",
            entry.stage != Stages::MESH_EXT || !is_input,
            "in a mesh shader, only an output can be PerPrimitiveEXT"
        );
    }
    Ok(())
}

fn member_offsets(context: &Context, variables: &[Id]) -> Result {
    // Many variables may share one large structure, which is looked at once.
    let mut seen = FxHashSet::default();
    for &id in variables {
        let vuid = match context.storage_of(id) {
            S::Input => "Offset-12509",
            S::Output if !context.has(C::TransformFeedback) => "Offset-04716",
            _ => continue,
        };
        let ty = context.pointee(id);
        let has = |decoration| context.decorations.of(ty.id).iter().any(|it| it.decoration == decoration);
        // An NV task shader hands its block to the mesh shader as memory, with a layout.
        let has_offset = ty.op == Op::TypeStruct && seen.insert(ty.id) && has(D::Offset) && !has(D::PerTaskNV);
        ensure_vu!(
            context.at_def(id),
            vuid,
            !has_offset,
            "a member of %{id} can have an Offset only in an output, with the TransformFeedback capability"
        );
    }
    Ok(())
}

fn workgroup_blocks(at: &Cursor, variables: &[Id]) -> Result {
    let shared = || variables.iter().copied().filter(|&id| at.storage_of(id) == S::Workgroup);
    let blocks: Vec<_> = shared().filter(|&id| at.decorations.has(at.pointee(id).id, D::Block)).collect();
    if blocks.is_empty() {
        return Ok(());
    }
    at.needs(C::WorkgroupMemoryExplicitLayoutKHR, "a Block in Workgroup")?;
    if !at.has(C::UntypedPointersKHR) {
        ensure!(
            at,
            blocks.len() == shared().count(),
            "either all Workgroup variables of an entry point are blocks, or none"
        );
        ensure!(
            at,
            blocks.len() == 1 || blocks.iter().all(|&id| at.decorations.has(id, D::Aliased)),
            "several Workgroup blocks overlap, so each must be Aliased"
        );
    }
    Ok(())
}

/// Vulkan binds every resource, used or not: `decoration` sees to that.
fn bindings(context: &Context, entry: &EntryPoint, reach: &Reach) -> Result {
    let mut push_constants = 0;
    let used = reach.uses.globals.iter().map(|&(id, _)| (id, true));
    for (id, is_used) in used.chain(entry.interface.iter().map(|&id| (id, false))) {
        let (at, has) = (context.at_def(id), |decoration| context.decorations.has(id, decoration));
        match context.storage_of(id) {
            S::PushConstant if is_used && !context.has(C::PushConstantBanksNV) => {
                push_constants += 1;
                vulkan!(
                    at,
                    "OpEntryPoint-06674",
                    push_constants == 1,
                    "the entry point %{} uses more than one push constant block",
                    entry.function
                );
            }
            S::Uniform | S::StorageBuffer if context.env.is_opengl() => {
                ensure!(
                    at,
                    has(D::Binding) || !context.decorations.is_block(context.without_array(context.pointee(id)).id),
                    "%{id} needs a Binding"
                );
            }

            _ => {}
        }
    }
    Ok(())
}
