//! Gives the members of one structure new offsets. The types of its members keep their own offsets and strides.

use rustc_hash::FxHashMap;
use shadewright_ir::{Decorations, Module, Qualifiers, Type, TypeId};
use shadewright_spirv::{Decoration, Op};

use crate::{Error, Packing};

/// The bytes of a register, to which std140 and HLSL round up.
const REGISTER: u64 = 16;

#[derive(Clone, Copy, Default)]
struct Extent {
    size: u64,
    alignment: u64,
}

struct Packer<'a> {
    module: &'a Module,
    rule: Packing,
    structures: FxHashMap<TypeId, Extent>,
}

pub fn pack(module: &mut Module, name: &str, rule: Packing) -> Result<(), Error> {
    let mut packer = Packer { module, rule, structures: FxHashMap::default() };
    let mut packed = Vec::new();
    for ty in module.globals.iter().map(|id| id.as_type()).filter(|&ty| module[ty].op == Op::TypeStruct) {
        let (is_meant, mut whole, mut offsets) =
            (module.name(ty).is_some_and(|it| it == name), Extent::default(), Vec::new());
        let members = module.members(ty);
        for member in &members {
            let extent = packer.extent(member.ty, &member.decorations);
            let offset =
                if is_meant { packer.place(whole.size, extent) } else { member.decorations.offset.unwrap_or(0).into() };
            whole = Extent {
                size: whole.size.max(offset.saturating_add(extent.size)),
                alignment: whole.alignment.max(extent.alignment),
            };
            offsets.push(u32::try_from(offset).map_err(|_| Error::Unsupported(format!("`{name}` is too large")))?);
        }
        packer.structures.insert(ty, whole);
        // A front end may keep a second structure of this name, without a layout, for local variables.
        if is_meant && members.iter().any(|member| member.decorations.offset.is_some()) {
            packed.push((ty, offsets));
        }
    }
    if packed.is_empty() {
        return Err(Error::Unsupported(format!("no structure with a layout is called `{name}`")));
    }
    for (ty, offsets) in packed {
        module.retain_annotations(ty, |item| item.decoration() != Some(Decoration::Offset));
        (0..).zip(offsets).for_each(|(member, offset)| module.decorate_member(ty, member, Decoration::Offset, offset));
    }
    Ok(())
}

impl Packer<'_> {
    /// The first offset from `end` on that the rule allows.
    fn place(&self, end: u64, extent: Extent) -> u64 {
        let offset = end.next_multiple_of(extent.alignment.max(1));
        let crosses = offset / REGISTER != (offset + extent.size.max(1) - 1) / REGISTER;
        if self.rule == Packing::HlslConstantBuffer && crosses { offset.next_multiple_of(REGISTER) } else { offset }
    }

    fn vector(&self, component: TypeId, count: u32) -> Extent {
        let bytes = u64::from(self.module.width(component).unwrap_or(u64::BITS) / 8);
        let is_whole = matches!(self.rule, Packing::Std140 | Packing::Std430);
        Extent {
            size: bytes * u64::from(count),
            alignment: bytes * if is_whole { count.next_power_of_two().into() } else { 1 },
        }
    }

    fn extent(&self, ty: TypeId, decorations: &Decorations) -> Extent {
        let (module, element) = (self.module, self.module.innermost_element(ty));
        let mut extent = match module.ty(element) {
            Type::Vector { component, count } => self.vector(component, count),
            Type::Matrix { column, count: columns } => {
                let rows = module.vector_size(column).unwrap_or(1);
                let (length, count) =
                    if decorations.has(Qualifiers::ROW_MAJOR) { (columns, rows) } else { (rows, columns) };
                let size = u64::from(decorations.matrix_stride.unwrap_or(0)) * u64::from(count);
                Extent { size, ..self.vector(module.member_type(column, 0), length) }
            }
            Type::Struct { .. } => self.structures.get(&element).copied().unwrap_or_default(),
            _ => self.vector(element, 1),
        };
        if ty != element {
            extent.size =
                u64::from(module.array_stride(ty).unwrap_or(0)) * u64::from(module.member_count(ty).unwrap_or(0));
        }
        if matches!(module[ty].op, Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct) {
            if matches!(self.rule, Packing::Std140 | Packing::HlslConstantBuffer) {
                extent.alignment = extent.alignment.max(REGISTER);
            }
            extent.size = extent.size.next_multiple_of(extent.alignment.max(1));
        }
        extent
    }
}
