//! The transformations of a SPIR-V module. Each leaves it valid, and its results as they were.

use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Block, BlockId, Construct, Cursor, Edge, Effect, Function, Id, Ids, Marks, Module, TypeId};
use shadewright_spirv::{ExecutionModel, Op};

use super::opaque::{has_only, truth};
use super::{Edit, Transformation};

/// An instruction of a block. One past its body stands for its terminator.
struct Site<'a> {
    module: &'a mut Module,
    function: &'a mut Function,
    block: BlockId,
    position: usize,
    choice: u32,
}

/// False, with nothing changed, if the edit does not fit.
pub fn apply(module: &mut Module, edit: Edit) -> bool {
    let mut functions = std::mem::take(&mut module.functions);
    let site = functions.iter_mut().find_map(|function| {
        let position = |block: &Block| block.instructions().position(|id| id == edit.anchor);
        let (block, position) = function.block_ids().find_map(|block| Some((block, position(&function[block])?)))?;
        Some((function, block, position))
    });
    let done = site.and_then(|(function, block, position)| {
        let mut site = Site { module, function, block, position, choice: edit.choice };
        match edit.transformation {
            Transformation::SplitBlock => site.split().map(|_| site.function.arrange()),
            Transformation::DeadBranch => site.dead_branch(),
            Transformation::Synonym => site.synonym(),
            Transformation::Reorder => site.reorder(),
        }
    });
    module.functions = functions;
    done.is_some()
}

/// The shape of a scalar or vector type that every module may compute with.
fn plain_shape(module: &Module, ty: TypeId) -> Option<Shape> {
    module.shape(ty).filter(|shape| shape.columns == 1 && matches!(shape.scalar.width(), 1 | 32))
}

impl Site<'_> {
    /// Takes the next of `count` alternatives from the edit's choice.
    fn choose(&mut self, count: u32) -> u32 {
        let chosen = self.choice % count;
        self.choice /= count;
        chosen
    }

    /// Moves the rest of the block to a new one, which it gives.
    fn split(&mut self) -> Option<BlockId> {
        let (module, block) = (&*self.module, &mut self.function[self.block]);
        // A sampled image must stay with its users, and a function's definition for a debugger in its first block.
        let is_tied = |&id: &Id| {
            module[id].op == Op::SampledImage || module.effect(id) == Effect::Debug && module.operands(id).len() == 4
        };
        if block.construct == Construct::Loop || block.body.iter().any(is_tied) {
            return None;
        }
        let mut rest = Block { body: block.body.split_off(self.position), ..Block::default() };
        rest.take_ending(block);
        let rest = self.function.push(rest);
        self.function[self.block].branch(Edge::to(rest));
        Some(rest)
    }

    fn dead_branch(&mut self) -> Option<()> {
        let (rest, [condition, ending, side]) = (self.split()?, [2, 3, 2].map(|count| self.choose(count)));
        let (head, mut code) = (&self.function[self.block], Cursor::new(self.module));
        // Undoing the last store shows in the results, if the branch is ever taken.
        let module = &*code;
        let is_spoilable =
            |&&id: &&Id| module[id].op == Op::Store && plain_shape(module, module[module.argument(id, 1)].ty).is_some();
        let mut dead = Block::default();
        if let Some(&store) = head.body.iter().rfind(is_spoilable) {
            let stored = code[code.argument(store, 1)].ty;
            let zero = code.intern(Op::ConstantNull, stored, ());
            dead.body.push(code.duplicate(store));
            code.set_operand(dead.body[0], 1, zero);
        }
        let result = code[self.function.id].ty;
        match (ending, code[result].op) {
            _ if head.in_continue => dead.branch(Edge::to(rest)),
            (0, _) if has_only(&code, ExecutionModel::Fragment) => dead.exit = code.add(Op::Kill, TypeId::NONE, ()),
            (0 | 1, Op::TypeVoid) => dead.exit = code.add(Op::Return, TypeId::NONE, ()),
            (0 | 1, _) if plain_shape(&code, result).is_some() => {
                let zero = code.intern(Op::ConstantNull, result, ());
                dead.exit = code.add(Op::ReturnValue, TypeId::NONE, [zero]);
            }
            _ => dead.branch(Edge::to(rest)),
        }
        let (mut test, mut edges) = (truth(&mut code, condition), [Edge::to(rest), Edge::to(self.function.push(dead))]);
        if side == 1 {
            test = code.unary(Op::LogicalNot, test);
            edges.reverse();
        }
        let head = &mut self.function[self.block];
        head.body.append(&mut code.body);
        (head.construct, head.merge, head.edges) = (Construct::If, rest, edges.into());
        head.exit = code.add(Op::BranchConditional, TypeId::NONE, [test]);
        self.function.arrange();
        Some(())
    }

    /// The instruction's work moves to a copy before it, and it becomes an identity on that, so its users stay.
    fn synonym(&mut self) -> Option<()> {
        let id = *self.function[self.block].body.get(self.position)?;
        let (ty, [condition, form]) = (self.module[id].ty, [2, 5].map(|count| self.choose(count)));
        let shape = plain_shape(self.module, ty).filter(|_| !self.module[id].marks.contains(Marks::DECORATED))?;
        let original = self.module.duplicate(id);
        let mut code = Cursor::new(self.module);
        code.keep(original);
        let (op, operands): (Op, Ids) = match (form, shape.scalar, shape.count()) {
            (0, _, 1) => {
                (Op::Select, [truth(&mut code, condition), original, code.intern(Op::ConstantNull, ty, ())][..].into())
            }
            (0 | 1, _, count @ 2..) => {
                let component = code.member_type(ty, 0);
                (
                    Op::CompositeConstruct,
                    (0..count as u32)
                        .map(|lane| code.emit(Op::CompositeExtract, component, (original, lane)))
                        .collect(),
                )
            }
            (1, Scalar::Bool, _) => (Op::LogicalAnd, [original, truth(&mut code, condition)][..].into()),
            (1..=3, Scalar::I32 | Scalar::U32, count) => {
                let (there, back) =
                    [(Op::IAdd, Op::ISub), (Op::ISub, Op::IAdd), (Op::BitwiseXor, Op::BitwiseXor)][form as usize - 1];
                let constant = code.constant(ty, &[u64::from(self.choice + 1); 16][..count]);
                (back, [code.emit(there, ty, [original, constant]), constant][..].into())
            }
            (1..=3, Scalar::Bool, _) => (Op::LogicalNot, Ids::from_elem(code.emit(Op::LogicalNot, ty, [original]), 1)),
            (1..=3, ..) => (Op::FNegate, Ids::from_elem(code.emit(Op::FNegate, ty, [original]), 1)),
            _ => (Op::CopyObject, Ids::from_elem(original, 1)),
        };
        code.rewrite(id, op, &operands);
        self.function[self.block].body.splice(self.position..self.position, code.body);
        Some(())
    }

    fn reorder(&mut self) -> Option<()> {
        let (module, block) = (&mut *self.module, &mut self.function[self.block]);
        let Some(&id) = block.body.get(self.position) else {
            // Branch weights would have to change places too.
            let (Op::BranchConditional, &[condition]) = (module[block.exit].op, module.arguments_from(block.exit, 0))
            else {
                return None;
            };
            block.body.push(module.add(Op::LogicalNot, module[module.resolve(condition)].ty, [condition]));
            module.set_operand(block.exit, 0, block.body[self.position]);
            block.edges.reverse();
            return Some(());
        };
        let commutes = matches!(
            module[id].op,
            Op::IAdd
                | Op::IMul
                | Op::FAdd
                | Op::FMul
                | Op::BitwiseAnd
                | Op::BitwiseOr
                | Op::BitwiseXor
                | Op::IEqual
                | Op::INotEqual
        );
        if let (true, 0, &[a, b]) = (commutes, self.choice % 2, module.arguments_from(id, 0)) {
            module.rewrite(id, module[id].op, [b, a]);
            return Some(());
        }
        let can_pass = |&&earlier: &&Id| {
            module.uses(id).all(|used| used != earlier)
                && (module.effect(id) == Effect::Pure || module.effect(earlier) == Effect::Pure)
        };
        let room = block.body[..self.position].iter().rev().take_while(can_pass).count();
        let distance = 1 + (self.choice as usize / 2).checked_rem(room)?;
        block.body[self.position - distance..=self.position].rotate_right(1);
        Some(())
    }
}
