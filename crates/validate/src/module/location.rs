//! Vulkan's assignment of locations and components to inputs and outputs.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_spirv::{Decoration as D, Id, Op, StorageClass as S};

use crate::context::Context;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::index::EntryPoint;
use crate::stages::{Stages, stages};
use crate::type_set::*;
use crate::types::Type;

/// No device has this many, and stopping here bounds the work for a huge array.
const LOCATIONS: u64 = shadewright_source::limits::spirv::LOCATIONS.most as u64;

/// Variables compete for locations only within one space.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Space {
    storage: S,
    is_patch: bool,
    index: u32,
    stream: u32,
}

struct Slots<'c> {
    entry: Cursor<'c>,
    /// The components taken at each location, as a mask.
    taken: FxHashMap<(Space, u64), u8>,
}

/// Whether a stage sees the variable as an array, with an element for each vertex or primitive.
fn is_arrayed(context: &Context, stage: Stages, id: Id) -> bool {
    let (is_input, has) = (context.storage_of(id) == S::Input, |decoration| context.decorations.has(id, decoration));
    match stage {
        Stages::CONTROL => !has(D::Patch),
        Stages::EVALUATION => is_input && !has(D::Patch),
        Stages::GEOMETRY => is_input,
        Stages::FRAGMENT => is_input && has(D::PerVertexKHR),
        _ => false,
    }
}

pub fn check(context: &Context, entry: &EntryPoint, variables: &[Id]) -> Result {
    if !stages!(VERTEX | TESSELLATION | GEOMETRY | FRAGMENT).contains(entry.stage) {
        return Ok(());
    }
    let mut tiles = FxHashSet::default();
    for &id in variables.iter().filter(|&&id| context.storage_of(id) == S::TileImageEXT) {
        ensure_vu!(
            context.at_def(id),
            "TileImageEXT-08723",
            tiles.insert(context.decorations.get(id, D::Location)),
            "another tile image has the Location of %{id}"
        );
    }
    let mut slots = Slots { entry: context.at(entry.instruction), taken: FxHashMap::default() };
    variables
        .iter()
        .filter(|&&id| matches!(context.storage_of(id), S::Input | S::Output))
        .try_for_each(|&id| slots.variable(&context.at_def(id), entry.stage, id))
}

impl Slots<'_> {
    fn variable(&mut self, at: &Cursor, stage: Stages, id: Id) -> Result {
        let (get, storage) = (|decoration| at.decorations.get(id, decoration), at.storage_of(id));
        let ty = if is_arrayed(at, stage, id) { at.without_array(at.pointee(id)) } else { at.pointee(id) };
        if get(D::BuiltIn).is_some() || at.decorations.on_any_member(ty.id, D::BuiltIn) {
            return Ok(());
        }
        ensure!(
            at,
            get(D::Index).is_none() || stage == Stages::FRAGMENT && storage == S::Output,
            "only a fragment output can have an Index"
        );
        let space = Space {
            storage,
            is_patch: get(D::Patch).is_some(),
            index: get(D::Index).unwrap_or(0),
            stream: get(D::Stream).unwrap_or(0),
        };
        if let Some(location) = get(D::Location) {
            return self.assign(at, space, ty, &mut location.into(), get(D::Component).unwrap_or(0));
        }
        let vuid = if ty.op == Op::TypeStruct { "Location-04917" } else { "Location-04916" };
        ensure_vu!(at, vuid, at.decorations.has(ty.id, D::Block), "%{id} needs a Location");
        for (member, &member_type) in (0..).zip(at.members(ty)) {
            let find = |decoration| at.decorations.find(ty.id, Some(member), decoration);
            ensure_vu!(
                at,
                "Location-04919",
                find(D::Location).is_some(),
                "%{id} has no Location, so member {member} of its block needs one"
            );
            self.assign(
                at,
                space,
                at.ty(member_type),
                &mut find(D::Location).unwrap_or(0).into(),
                find(D::Component).unwrap_or(0),
            )?;
        }
        Ok(())
    }

    /// Takes the slots of a value of type `ty`, and moves `location` past them.
    fn assign(&mut self, at: &Cursor, space: Space, ty: &Type, location: &mut u64, component: u32) -> Result {
        match ty.op {
            _ if *location >= LOCATIONS => {}
            Op::TypeArray | Op::TypeMatrix => {
                for _ in 0..ty.count.max(1) {
                    let start = *location;
                    self.assign(at, space, at.element(ty), location, component)?;
                    if *location == start {
                        break;
                    }
                }
            }
            Op::TypeStruct => {
                ensure_vu!(
                    at,
                    "Location-04918",
                    !at.decorations.on_any_member(ty.id, D::Location),
                    "the members of %{} follow on from a Location, so they cannot have their own",
                    ty.id
                );
                let start = *location;
                at.members(ty).iter().try_for_each(|&member| self.assign(at, space, at.ty(member), location, 0))?;
                *location = (start + 1).max(*location);
            }
            _ => {
                ensure!(at, ty.is(NUMBERS), "%{} cannot be given a location", ty.id);
                let mut mask =
                    ((1u32 << (ty.count.clamp(1, 4) * ty.width.div_ceil(32).min(2))) - 1) << component.min(3);
                while mask != 0 {
                    let (taken, wanted) = (self.taken.entry((space, *location)).or_default(), mask as u8 & 0xf);
                    let vuid = if space.storage == S::Input { "OpEntryPoint-08721" } else { "OpEntryPoint-08722" };
                    ensure_vu!(
                        self.entry,
                        vuid,
                        *taken & wanted == 0,
                        "%{} overlaps another {} at location {location}",
                        at.word(2),
                        space.storage
                    );
                    (*taken, *location, mask) = (*taken | wanted, *location + 1, mask >> 4);
                }
            }
        }
        Ok(())
    }
}
