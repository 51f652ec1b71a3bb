//! How each type in a buffer is declared, so that Metal puts its parts where the module has them.
//!
//! `legalize` has already replaced the matrices that Metal would store otherwise. All else needs no change to the code:
//! a vector can be packed, bytes can be put before a member, and an element can be wrapped with bytes after it. A type
//! has one declaration for all address spaces, so its values are copied between them with `=`.

use rustc_hash::FxHashMap;
use shadewright_ir::{Id, Kind, Module, Qualifiers, Type, TypeId};
use shadewright_legalize::layout::{Offsets, Packing, Rules};
use shadewright_spirv::{Op, StorageClass};

pub const RULES: Rules = Rules { packing: Packing::Metal, explicit_offsets: Offsets::All, has_row_major: false };

/// A member of a structure, or the elements of an array.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Part {
    /// It is a vector that is aligned as its components are, and is no larger than they.
    pub is_packed: bool,
    /// The bytes before a member, or after an element.
    pub padding: u64,
}

/// The types that are not declared plainly.
#[derive(Default)]
pub struct Layout {
    /// A structure has one more part than members, for the padding at its end.
    parts: FxHashMap<TypeId, Vec<Part>>,
}

/// What all the places of a type leave it.
#[derive(Clone, Copy)]
struct Room {
    alignment: u64,
    size: u64,
    /// It is an element of an array whose stride is `size`.
    is_stride: bool,
    /// A store to a vector of three must then leave the bytes after it alone.
    is_written: bool,
}

const UNLIMITED: u64 = 1 << 62;

impl Room {
    fn of_block(alignment: u64, is_written: bool) -> Room {
        Room { alignment, size: UNLIMITED, is_stride: false, is_written }
    }

    /// The room of a part that starts at a multiple of `offset`. A type's size is a multiple of its alignment.
    fn within(self, offset: u64, size: u64, is_stride: bool) -> Room {
        Room { alignment: 1 << (self.alignment | offset).trailing_zeros(), size, is_stride, ..self }
    }

    fn shared_with(self, other: Room) -> Room {
        let size = self.size.min(other.size);
        Room {
            alignment: self.alignment.min(other.alignment),
            size,
            is_stride: [self, other].iter().any(|it| it.is_stride && it.size == size),
            is_written: self.is_written || other.is_written,
        }
    }
}

/// The bytes and the alignment of a type as it is declared.
#[derive(Clone, Copy)]
struct Extent {
    size: u64,
    alignment: u64,
}

impl Layout {
    /// `addresses` has the least alignment that the code promises for what an address points to.
    pub fn of(module: &Module, addresses: &FxHashMap<TypeId, u32>) -> Layout {
        let (rooms, mut layout, mut extents) = (rooms(module, addresses), Layout::default(), FxHashMap::default());
        for ty in module.globals.iter().map(|id| id.as_type()) {
            if !matches!(module[ty].op, Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray) {
                continue;
            }
            let Some(&room) = rooms.get(&ty) else { continue };
            let (mut parts, mut end, mut alignment) = (Vec::new(), 0u64, 1);
            for (part_type, offset, part_room) in part_rooms(module, ty, room) {
                let (is_packed, extent) = fit(module, part_type, part_room, &extents);
                alignment = alignment.max(extent.alignment);
                let padding = if part_room.is_stride {
                    end = array_size(module, ty, room, part_room.size);
                    part_room.size.saturating_sub(extent.size)
                } else {
                    let gap = offset.saturating_sub(end);
                    end = offset.saturating_add(extent.size).min(UNLIMITED);
                    if gap < extent.alignment { 0 } else { gap }
                };
                parts.push(Part { is_packed, padding });
            }
            let mut size = end.next_multiple_of(alignment);
            if module[ty].op == Op::TypeStruct && room.is_stride && size < room.size {
                parts.push(Part { is_packed: false, padding: room.size - end });
                size = room.size;
            }
            extents.insert(ty, Extent { size, alignment });
            if parts.iter().any(|&part| part != Part::default()) {
                layout.parts.insert(ty, parts);
            }
        }
        layout
    }

    /// Whether every type is declared plainly.
    pub fn is_plain(&self) -> bool {
        self.parts.is_empty()
    }

    /// A member of a structure, or with the index 0 the elements of an array.
    pub fn part(&self, ty: TypeId, index: u32) -> Part {
        self.parts.get(&ty).and_then(|parts| parts.get(index as usize)).copied().unwrap_or_default()
    }

    /// The composite that `pointer` points to a part of, with that part's index as [`Layout::part`] takes it.
    pub fn parent(module: &Module, pointer: Id) -> Option<(TypeId, u32)> {
        let mut chains = std::iter::successors(module.chain(pointer), |chain| module.chain(chain.base));
        let (base, (&last, before)) = chains.find_map(|chain| Some((chain.base, chain.indices.split_last()?)))?;
        let parent = module.indexed_type(module.pointee(base), before);
        Some((parent, module.index(last).filter(|_| module[parent].op == Op::TypeStruct).unwrap_or(0)))
    }

    /// Whether `pointer` points to a packed vector. An address of a vector always does, since it may have any alignment.
    pub fn is_packed(&self, module: &Module, pointer: Id) -> bool {
        module.vector_size(module.pointee(pointer)).is_some()
            && match Layout::parent(module, pointer) {
                Some((parent, index)) => self.part(parent, index).is_packed,
                None => module.storage_class(pointer) == Some(StorageClass::PhysicalStorageBuffer),
            }
    }
}

/// An array whose length is an expression is taken to fill its room.
fn array_size(module: &Module, ty: TypeId, room: Room, stride: u64) -> u64 {
    match module.argument(ty, 1).present().map_or(Some(1), |length| module.default_bits(length)) {
        Some(length) => length.saturating_mul(stride).min(UNLIMITED),
        None => room.size / stride.max(1) * stride,
    }
}

/// The room of each type in a buffer. A type follows its parts among the globals, so one walk backwards finds all.
fn rooms(module: &Module, addresses: &FxHashMap<TypeId, u32>) -> FxHashMap<TypeId, Room> {
    let mut rooms = FxHashMap::<TypeId, Room>::default();
    let limit = |rooms: &mut FxHashMap<TypeId, Room>, ty, room| {
        rooms.entry(ty).and_modify(|known| *known = known.shared_with(room)).or_insert(room);
    };
    for variable in module.global_variables().iter().filter(|it| it.kind.is_buffer() || it.kind == Kind::PushConstant) {
        let is_written = variable.kind == Kind::StorageBuffer && !variable.decorations.has(Qualifiers::NON_WRITABLE);
        limit(&mut rooms, variable.element, Room::of_block(UNLIMITED, is_written));
    }
    for id in module.globals.iter().filter(|&&id| module[id].op == Op::TypePointer) {
        if let Type::Pointer { class: StorageClass::PhysicalStorageBuffer, pointee } = module.ty(id.as_type()) {
            let alignment = addresses.get(&pointee).map_or(UNLIMITED, |&it| it.into());
            limit(&mut rooms, pointee, Room::of_block(alignment, true));
        }
    }
    for ty in module.globals.iter().rev().filter(|&&id| module[id].op.is_type()).map(|id| id.as_type()) {
        for (part, _, room) in rooms.get(&ty).map(|&room| part_rooms(module, ty, room)).unwrap_or_default() {
            limit(&mut rooms, part, room);
        }
    }
    rooms
}

/// The type, the offset and the room of each member of a structure, or of the elements of an array.
fn part_rooms(module: &Module, ty: TypeId, room: Room) -> Vec<(TypeId, u64, Room)> {
    // The size of a structure is rounded up to its alignment, and must still be within the room.
    let room = room.within(room.size, room.size, false);
    if let Some((element, stride)) = module.element(ty).zip(module.array_stride(ty)) {
        return vec![(element, 0, room.within(stride.into(), stride.into(), true))];
    }
    let members = module.members(ty);
    let offset = |index: usize| members.get(index).map(|it| u64::from(it.decorations.offset.unwrap_or(0)));
    let part = |(index, member): (usize, &shadewright_ir::Member)| {
        let (start, end) = (offset(index).unwrap_or(0), offset(index + 1).unwrap_or(room.size));
        (member.ty, start, room.within(start, end.saturating_sub(start), false))
    };
    members.iter().enumerate().map(part).collect()
}

/// Whether a part must be packed to suit its room, and the extent that it then has.
fn fit(module: &Module, ty: TypeId, room: Room, extents: &FxHashMap<TypeId, Extent>) -> (bool, Extent) {
    let Some(shape) = module.shape(ty) else {
        let address = Extent { size: 8, alignment: 8 };
        return (false, extents.get(&ty).copied().unwrap_or(address));
    };
    let (component, rows) = (u64::from(shape.scalar.width() / 8).max(1), u64::from(shape.rows));
    let natural = component * rows.next_power_of_two();
    let is_cramped = natural > room.alignment || natural > room.size || rows == 3 && room.is_written && !room.is_stride;
    match module[ty].op == Op::TypeVector && is_cramped {
        true => (true, Extent { size: component * rows, alignment: component }),
        false => (false, Extent { size: natural * u64::from(shape.columns), alignment: natural }),
    }
}
