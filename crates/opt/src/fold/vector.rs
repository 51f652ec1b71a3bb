//! Constructions, insertions and shuffles of vectors.
//!
//! Each lane of the result is traced to where it was computed, and the instruction is rewritten to fetch the lanes
//! from there, so that those in between can die.

use shadewright_ir::{Id, Ids, Module};
use shadewright_spirv::Op;
use smallvec::SmallVec;

use super::{Folder, Step};

/// How many instructions a lane is traced through.
const MOST_LINKS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Undefined,
    Scalar(Id),
    /// A vector and an index into it.
    Of(Id, u32),
}

fn size(module: &Module, id: Id) -> Option<u32> {
    module.vector_size(module[id].ty)
}

/// Where a lane of `vector` comes from.
pub fn lane(module: &mut Module, mut vector: Id, mut index: u32) -> Lane {
    let scalar = |module: &Module, id: Id| if module[id].op == Op::Undef { Lane::Undefined } else { Lane::Scalar(id) };
    for _ in 0..MOST_LINKS {
        let (first, second) = (module.argument(vector, 0), module.argument(vector, 1));
        (vector, index) = match module[vector].op {
            Op::CompositeInsert if module.literal(vector, 2) == index => return scalar(module, first),
            Op::CompositeInsert => (second, index),
            Op::VectorShuffle => match (module.literal(vector, 2 + index as usize), size(module, first)) {
                (u32::MAX, _) => return Lane::Undefined,
                (pick, Some(size)) if pick < size => (first, pick),
                (pick, Some(size)) => (second, pick - size),
                (_, None) => break,
            },
            Op::CompositeConstruct => {
                let mut rest = index;
                let part = module.arguments_from(vector, 0).iter().map(|&part| module.resolve(part)).find(|&part| {
                    rest.checked_sub(size(module, part).unwrap_or(1)).map(|later| rest = later).is_none()
                });
                match part {
                    Some(part) if size(module, part).is_some() => (part, rest),
                    Some(part) if module[part].ty == module.member_type(module[vector].ty, 0) => {
                        return scalar(module, part);
                    }
                    _ => break,
                }
            }
            _ => match module.constant_member(vector, index) {
                Some(member) => return scalar(module, member),
                None => break,
            },
        };
    }
    Lane::Of(vector, index)
}

impl Folder<'_> {
    pub(super) fn gather(&mut self, id: Id) -> Option<Step> {
        let module = &mut *self.module;
        let ty = module[id].ty;
        let count = size(module, id).filter(|&count| count <= 16)?;
        let lanes: SmallVec<[Lane; 4]> = (0..count).map(|index| lane(module, id, index)).collect();
        if lanes.iter().any(|&lane| matches!(lane, Lane::Of(vector, _) if vector == id)) {
            return None;
        } else if lanes.iter().all(|&lane| lane == Lane::Undefined) {
            return Some(Step::Equals(module.undefined(ty)));
        }

        // The same, seeing a scalar as the lane that it was extracted from.
        let origins: SmallVec<[Lane; 4]> = (lanes.iter())
            .map(|&lane| match lane {
                Lane::Scalar(scalar)
                    if module[scalar].op == Op::CompositeExtract
                        && size(module, module.argument(scalar, 0)).is_some() =>
                {
                    Lane::Of(module.argument(scalar, 0), module.literal(scalar, 1))
                }
                _ => lane,
            })
            .collect();
        if let Some(step) = self.shuffle(id, &origins) {
            return step;
        }
        let module = &mut *self.module;
        let component = module.member_type(ty, 0);
        let scalars = lanes.iter().map(|&lane| match lane {
            Lane::Undefined => Some(module.undefined(component)),
            Lane::Scalar(scalar) => Some(scalar),
            Lane::Of(..) => None,
        });
        let scalars = scalars.collect::<Option<Ids>>()?;
        module.rewrite(id, Op::CompositeConstruct, &scalars);
        None
    }

    /// Makes `id` a constant, a copy or a shuffle, if its lanes come from two vectors. Constants count as one.
    fn shuffle(&mut self, id: Id, lanes: &[Lane]) -> Option<Option<Step>> {
        let module = &mut *self.module;
        let (ty, mut sources, mut has_constants) = (module[id].ty, Ids::new(), false);
        for &lane in lanes {
            match lane {
                Lane::Scalar(scalar) if !module.is_constant(scalar) => return None,
                Lane::Scalar(_) => has_constants = true,
                Lane::Of(vector, _) if !sources.contains(&vector) => sources.push(vector),
                _ => {}
            }
        }
        if sources.len() + usize::from(has_constants) > 2 {
            return None;
        } else if has_constants {
            let component = module.member_type(ty, 0);
            let constant = |&lane: &Lane| {
                if let Lane::Scalar(scalar) = lane { scalar } else { module.scalar_constant(component, 0) }
            };
            let components: Ids = lanes.iter().map(constant).collect();
            sources.push(module.intern(Op::ConstantComposite, ty, &components));
        }
        let (first, second) = (sources[0], sources[sources.len() - 1]);
        let offset = if first == second { 0 } else { size(module, first)? };
        let mut picks = SmallVec::<[u32; 4]>::new();
        picks.extend((0..).zip(lanes).map(|(position, &lane)| match lane {
            Lane::Of(vector, index) if vector == first => index,
            Lane::Of(_, index) => offset + index,
            Lane::Scalar(_) => offset + position,
            Lane::Undefined => position.min(size(module, first).unwrap_or(1) - 1),
        }));
        if module[first].ty == ty && (0..).zip(&picks).all(|(position, &pick)| pick == position) {
            return Some(Some(Step::Equals(first)));
        }
        module.rewrite(id, Op::VectorShuffle, (first, second, picks));
        Some(None)
    }
}
