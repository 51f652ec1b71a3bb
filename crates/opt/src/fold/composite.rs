//! Taking composites apart, and putting structures, arrays and matrices together.

use shadewright_ir::{Id, Ids, Module};
use shadewright_spirv::Op;

use super::vector::{Lane, lane};
use super::{Folder, Step};
use crate::variables::Path;

/// How many instructions an extraction looks back through.
const MOST_LINKS: usize = 64;
/// An insertion becomes a construction only up to this many members.
const MOST_REBUILT: usize = 16;

fn is_loaded_matrix(module: &Module, id: Id) -> bool {
    module[id].op == Op::Load && module[module[id].ty].op == Op::TypeMatrix
}

impl Folder<'_> {
    pub(super) fn extract(&mut self, id: Id) -> Option<Step> {
        let module = &mut *self.module;
        let start = module.argument(id, 0);
        let (mut composite, mut path) = (start, Path::from_slice(module.literals_from(id, 1)));
        for _ in 0..MOST_LINKS {
            let Some(&index) = path.first() else { return Some(Step::Equals(composite)) };
            let (op, ty) = (module[composite].op, module[composite].ty);
            let (next, consumed) = match op {
                // Lanes that are taken from one column can become a shuffle of it.
                Op::CompositeExtract if is_loaded_matrix(module, module.argument(composite, 0)) => break,
                Op::CompositeExtract if path.len() < 16 => {
                    path.insert_from_slice(0, module.literals_from(composite, 1));
                    (module.argument(composite, 0), 0)
                }
                Op::CompositeInsert => {
                    let inserted = module.literals_from(composite, 2);
                    match inserted.iter().zip(&path).all(|(a, b)| a == b) {
                        false => (module.argument(composite, 1), 0),
                        true if inserted.len() <= path.len() => (module.argument(composite, 0), inserted.len()),
                        true => break,
                    }
                }
                Op::CompositeConstruct | Op::VectorShuffle if module[ty].op == Op::TypeVector => {
                    match lane(module, composite, index) {
                        Lane::Scalar(scalar) => (scalar, 1),
                        Lane::Undefined => return Some(Step::Equals(module.undefined(module[id].ty))),
                        Lane::Of(vector, _) if vector == composite => break,
                        Lane::Of(vector, index) => {
                            path[0] = index;
                            (vector, 0)
                        }
                    }
                }
                Op::CompositeConstruct if module.member_count(ty).is_some_and(|count| index < count) => {
                    (module.argument(composite, index as usize), 1)
                }
                Op::CompositeConstructReplicateEXT => (module.argument(composite, 0), 1),
                // Only structures and arrays differ between logically matching types.
                Op::CopyLogical if module.shape(module[id].ty).is_some() => (module.argument(composite, 0), 0),
                _ => match module.constant_member(composite, index) {
                    Some(member) => (member, 1),
                    None => break,
                },
            };
            composite = next;
            path.drain(..consumed);
        }
        if path.is_empty() {
            return Some(Step::Equals(composite));
        } else if composite != start {
            module.rewrite(id, Op::CompositeExtract, (composite, path));
        }
        None
    }

    pub(super) fn aggregate(&mut self, id: Id) -> Option<Step> {
        match self.module[id].op {
            Op::CompositeConstruct => self.construct(id),
            Op::CompositeInsert => self.insert(id),
            _ => None,
        }
    }

    fn construct(&mut self, id: Id) -> Option<Step> {
        let module = &mut *self.module;
        let (ty, members) = (module[id].ty, module.arguments_from(id, 0));
        let is_sized = module.member_count(ty).is_some();
        if members.iter().all(|&member| module.is_constant(member))
            && (is_sized || module[ty].op == Op::TypeCooperativeMatrixKHR)
        {
            return Some(Step::Equals(module.intern(Op::ConstantComposite, ty, Ids::from_slice(members))));
        }
        // All the members of one value, in order.
        let (_, source) = module.operands(*members.first()?).split_last()?;
        let is_in_place = |(index, &member): (u32, &Id)| {
            module[member].op == Op::CompositeExtract && module.operands(member).split_last() == Some((&index, source))
        };
        if !is_sized || !(0..).zip(members).all(is_in_place) {
            return None;
        }
        let (whole, path) = (module.argument(members[0], 0), Path::from_slice(source.get(1..)?));
        if path.iter().fold(module[whole].ty, |ty, &index| module.member_type(ty, index)) != ty {
            return None;
        }
        if path.is_empty() {
            Some(Step::Equals(whole))
        } else {
            self.rewrite_as(id, Op::CompositeExtract, (whole, path))
        }
    }

    fn insert(&mut self, id: Id) -> Option<Step> {
        let module = &mut *self.module;
        let (object, composite, path) = (module.argument(id, 0), module.argument(id, 1), module.literals_from(id, 2));
        let is_put_back = module[object].op == Op::CompositeExtract
            && module.argument(object, 0) == composite
            && module.literals_from(object, 1) == path;
        if is_put_back || module[object].op == Op::Undef {
            return Some(Step::Equals(composite));
        }
        let count = module.member_count(module[id].ty).filter(|&count| count as usize <= MOST_REBUILT)?;
        let &[index] = path else { return None };
        let mut member = |position: u32| match module[composite].op {
            _ if position == index => Some(object),
            Op::CompositeConstruct => Some(module.argument(composite, position as usize)),
            _ => module.constant_member(composite, position),
        };
        let members = (0..count).map(&mut member).collect::<Option<Ids>>()?;
        self.rewrite_as(id, Op::CompositeConstruct, &members)
    }

    pub(super) fn copy_logical(&mut self, id: Id, a: Id) -> Option<Step> {
        let source = self.unary(a, Op::CopyLogical)?;
        if self.module[source].ty == self.module[id].ty {
            Some(Step::Equals(source))
        } else {
            self.rewrite_as(id, Op::CopyLogical, [source])
        }
    }
}
