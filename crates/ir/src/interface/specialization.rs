//! Specialization constants, what is computed from them, and the workgroup size, which they may set.

use rustc_hash::FxHashMap;
use shadewright_eval::{Value, evaluate};
use shadewright_spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op};

use crate::{Id, Ids, Module};

/// One dimension of a workgroup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    /// As `LocalSize` gives it.
    Literal(u32),
    /// A constant or a specialization constant.
    Constant(Id),
}

/// An insertion rebuilds a null composite member by member, but only one of up to this many members.
const MOST_MEMBERS: u32 = 1 << 12;

impl Module {
    /// The `SpecId` by which a host sets `id`, if it can.
    pub fn spec_id(&self, id: Id) -> Option<u32> {
        self.decoration_value(id, Decoration::SpecId)
    }

    /// The workgroup size of each entry point, or `None` for one that has none.
    pub fn workgroup_sizes(&self) -> Vec<Option<[Dimension; 3]>> {
        let constants =
            |id: Id, first: usize| [0, 1, 2].map(|axis| Dimension::Constant(self.argument(id, first + axis)));
        let by_mode: FxHashMap<Id, [Dimension; 3]> = (self.modes())
            .filter_map(|mode| match (mode.mode, mode.parameters) {
                (ExecutionMode::LocalSize, &[x, y, z]) => Some((mode.function, [x, y, z].map(Dimension::Literal))),
                (ExecutionMode::LocalSizeId, _) => Some((mode.function, constants(mode.id, 2))),
                _ => None,
            })
            .collect();
        // The built-in overrides the modes.
        let built_in = self.workgroup_size_constant().map(|id| match self[id].op {
            Op::ConstantComposite | Op::SpecConstantComposite => constants(id, 0),
            _ => [Dimension::Constant(self.argument(id, 0)); 3],
        });
        let size = |entry_point: &crate::EntryPoint| {
            use ExecutionModel as E;
            let has_workgroups =
                matches!(entry_point.model, E::GLCompute | E::Kernel | E::TaskEXT | E::MeshEXT | E::TaskNV | E::MeshNV);
            built_in.filter(|_| has_workgroups).or(by_mode.get(&entry_point.function).copied())
        };
        self.entry_points.iter().map(size).collect()
    }

    /// The composite constant that is decorated as the built-in `WorkgroupSize`.
    pub fn workgroup_size_constant(&self) -> Option<Id> {
        self.globals.iter().copied().find(|&id| {
            self.decoration_value(id, Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize.0)
                && self[id].op.is_constant()
                && self[id].op != Op::SpecConstantOp
        })
    }

    /// The number that a dimension is, unless it is a specialization constant that has not been fixed.
    pub fn dimension_value(&self, dimension: Dimension) -> Option<u32> {
        match dimension {
            Dimension::Literal(value) => Some(value),
            Dimension::Constant(id) => self.bits(self.resolve(id)).map(|bits| bits as u32),
        }
    }

    /// Makes each specialization constant that `is_fixed` chooses an ordinary constant with its default value, and
    /// computes every operation whose operands are then all known. Decorations stay, so [`Module::spec_id`] still answers.
    pub fn fix_specialization(&mut self, is_fixed: impl Fn(&Module, Id) -> bool) {
        // Listing the globals afresh puts each new constant before the types and constants that use it.
        for id in self.take_globals() {
            self.resolve_uses(id);
            let has_known_operands =
                |this: &Module| this.uses(id).all(|used| this.is_constant(used) || this[used].op == Op::Undef);
            match self[id].op {
                Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse if is_fixed(self, id) => {
                    self.freeze(id)
                }
                Op::SpecConstantComposite | Op::SpecConstantCompositeReplicateEXT if has_known_operands(self) => {
                    self.freeze(id)
                }
                Op::SpecConstantOp if has_known_operands(self) => {
                    if let Some(constant) = self.compute_operation(id) {
                        self.become_constant(id, constant);
                    }
                }
                _ => {}
            }
            self.globals.extend((!self.is_replaced(id)).then_some(id));
        }
    }

    /// A decorated operation keeps its id, so that a `WorkgroupSize` stays one.
    fn become_constant(&mut self, id: Id, constant: Id) {
        if self.has_decoration(id, Decoration::BuiltIn) {
            self.rewrite(id, self[constant].op, self.operands(constant).to_vec());
        } else {
            self.replace(id, constant);
        }
    }

    /// The constant that an `OpSpecConstantOp` on constants gives.
    fn compute_operation(&mut self, id: Id) -> Option<Id> {
        let (ty, op) = (self[id].ty, Op(self.literal(id, 0) as u16));
        let (first, second) = (self.argument(id, 1), self.argument(id, 2));
        let components = match op {
            Op::CompositeExtract => {
                let path = self.literals_from(id, 2).to_vec();
                return path.into_iter().try_fold(first, |whole, index| self.constant_member(whole, index));
            }
            Op::CompositeInsert => {
                let path = self.literals_from(id, 3).to_vec();
                return self.with_member(second, &path, first);
            }
            Op::VectorShuffle => {
                let known = |id| self.value(id).or(Some(Value::splat(self.shape(self[id].ty)?, 0)));
                let both = [known(first)?.components(), known(second)?.components()].concat();
                self.literals_from(id, 3).iter().map(|&pick| both.get(pick as usize).copied().unwrap_or(0)).collect()
            }
            _ => {
                let operands: Vec<Value> = self.uses(id).map(|operand| self.value(operand)).collect::<Option<_>>()?;
                let (value, _) = evaluate(op, self.shape(ty)?, &operands)?;
                value.components().to_vec()
            }
        };
        self.shape(ty).map(|_| self.constant(ty, &components))
    }

    /// The constant `whole` with `member` at `path`.
    fn with_member(&mut self, whole: Id, path: &[u32], member: Id) -> Option<Id> {
        let mut levels = vec![whole];
        for &index in path {
            levels.push(self.constant_member(levels[levels.len() - 1], index)?);
        }
        levels.into_iter().zip(path).rev().try_fold(member, |member, (composite, &index)| {
            let ty = self[composite].ty;
            let count = self.member_count(ty).filter(|&count| count <= MOST_MEMBERS)?;
            let mut members: Ids = (0..count).map(|at| self.constant_member(composite, at)).collect::<Option<_>>()?;
            *members.get_mut(index as usize)? = member;
            Some(self.intern(Op::ConstantComposite, ty, &members))
        })
    }
}
