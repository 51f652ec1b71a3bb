//! Constants that keep all their digits where a `double` is wanted.
//!
//! By the specification `2.0 * 3.141592653589793` is a `float`. glslang folds every constant in double precision, and
//! shaders that are written for it leave out the `lf`. So a constant that is converted to `double` is folded again.

use shadewright_eval::Scalar;
use shadewright_source::{Idx, Name};
use smallvec::SmallVec;

use super::Checker;
use crate::program::{NodeId, NodeKind, Traits, ValueId};

/// The most nodes that are folded again for one conversion. It also bounds the recursion.
const MOST_NODES: u32 = 128;

impl Checker<'_, '_> {
    /// The value of a `float` constant expression, had all of it been written in `double`s.
    #[cold]
    pub(super) fn fold_as_double(&mut self, node: NodeId) -> Option<ValueId> {
        let widened = self.widened(node, &mut { MOST_NODES })?;
        self.program.nodes[widened].value
    }

    fn widened(&mut self, id: NodeId, fuel: &mut u32) -> Option<NodeId> {
        let node = self.program.nodes[id];
        *fuel = fuel.checked_sub(1).filter(|_| node.is_constant())?;
        if self.types().scalar_of(node.ty) != Some(Scalar::F32) {
            return Some(id);
        }
        let ty = self.program.types.with_scalar(node.ty, Scalar::F64);
        let kind = match node.kind {
            NodeKind::Constant if node.traits.contains(Traits::LITERAL) => {
                let text = self.text(Name::from_index(self.program.scalars[node.value?.index() + 1] as usize));
                let digits = text.parse::<f64>().ok();
                return Some(match digits {
                    Some(digits) => self.constant(ty, &[digits.to_bits()], node.span),
                    None => self.merely_converted(id)?,
                });
            }
            NodeKind::Variable(variable) => return self.widened(self.program.variables[variable].initializer?, fuel),
            NodeKind::Negate(operand) => NodeKind::Negate(self.widened(operand, fuel)?),
            NodeKind::Binary(operator, left, right) => {
                NodeKind::Binary(operator, self.widened(left, fuel)?, self.widened(right, fuel)?)
            }
            NodeKind::Construct(list) | NodeKind::BuiltIn(_, list) => {
                let narrow = self.program.operands(NodeKind::Construct(list));
                let wide: SmallVec<[_; 4]> = narrow.iter().map(|&it| self.widened(it, fuel)).collect::<Option<_>>()?;
                let list = self.program.node_lists.add(wide);
                match node.kind {
                    NodeKind::BuiltIn(overload, _) if depends_on_width(overload) => return self.merely_converted(id),
                    NodeKind::BuiltIn(overload, _) => NodeKind::BuiltIn(overload, list),
                    _ => NodeKind::Construct(list),
                }
            }
            _ => return self.merely_converted(id),
        };
        let wide = self.operation(kind, ty, node.span, &self.program.operands(kind));
        Some(wide).filter(|&it| self.program.nodes[it].is_constant())
    }

    /// A constant as `double`s, with no more digits than it has.
    fn merely_converted(&mut self, id: NodeId) -> Option<NodeId> {
        let widen = |&bits: &u64| Scalar::F32.to_f64(bits).to_bits();
        let scalars: SmallVec<[u64; 4]> = self.program.value(id)?.iter().map(widen).collect();
        let ty = self.program.types.with_scalar(self.ty(id), Scalar::F64);
        Some(self.constant(ty, &scalars, self.program.nodes[id].span))
    }
}

/// Whether a function names the type of its result, as those that reinterpret or unpack bits do.
fn depends_on_width(overload: crate::tables::OverloadId) -> bool {
    !matches!(overload.row().result, crate::tables::Pattern::Numeric(crate::tables::Component::Row, _))
}
