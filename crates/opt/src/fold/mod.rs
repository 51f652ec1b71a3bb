//! Rewrites of one pure instruction, given the instructions that define its operands.
//!
//! A rule either names an existing value or changes the instruction in place. None adds to a block, so code never
//! grows; what a rule leaves unused is for dead code elimination.

mod composite;
mod float;
mod integer;
mod vector;

use shadewright_eval::{Flags, Operation, Value, evaluate};
use shadewright_ir::{Id, Ids, Marks, Module, Operands, TypeId};
use shadewright_spirv::Op;
use smallvec::SmallVec;

use crate::facts::{Facts, is_chain};

/// How often one instruction may be rewritten.
const MOST_STEPS: usize = 8;

/// Applies the rules to one instruction at a time.
pub struct Folder<'a> {
    pub module: &'a mut Module,
    pub facts: &'a Facts,
}

enum Step {
    /// The instruction computes this value.
    Equals(Id),
    /// The instruction was changed, and more rules may apply.
    Changed,
}

/// The operation that `eval` knows an instruction by, and its operands that are values.
pub fn operation(module: &Module, id: Id) -> Option<(Operation, &[Id])> {
    let operands = module.arguments_from(id, 0);
    match module[id].op {
        Op::ExtInst => module.glsl_instruction(id).map(|(instruction, arguments)| (instruction.into(), arguments)),
        op => Some((op.into(), &operands[..(0..operands.len()).take_while(|&index| module[id].is_id(index)).count()])),
    }
}

impl Folder<'_> {
    /// Simplifies `id`, whose operands must be resolved. Gives the value that can replace it, if there is one.
    #[inline]
    pub fn fold(&mut self, id: Id) -> Option<Id> {
        if self.module[id].marks.contains(Marks::DECORATED) {
            return None;
        }
        for _ in 0..MOST_STEPS {
            if let Step::Equals(value) = self.step(id)? {
                return Some(value);
            }
        }
        None
    }

    fn step(&mut self, id: Id) -> Option<Step> {
        let (a, b) = (self.module.argument(id, 0), self.module.argument(id, 1));
        match self.module[id].op {
            Op::AccessChain | Op::InBoundsAccessChain => self.chain(id),
            Op::CompositeExtract => self.extract(id),
            Op::CompositeConstruct | Op::CompositeInsert | Op::VectorShuffle => {
                match self.module[self.module[id].ty].op {
                    Op::TypeVector => self.gather(id),
                    _ => self.aggregate(id),
                }
            }
            Op::VectorExtractDynamic => self.rewrite_as(id, Op::CompositeExtract, (a, self.fixed_lane(a, b)?)),
            Op::VectorInsertDynamic => {
                self.rewrite_as(id, Op::CompositeInsert, (b, a, self.fixed_lane(a, self.module.argument(id, 2))?))
            }
            Op::CopyObject => Some(Step::Equals(a)),
            Op::CopyLogical => self.copy_logical(id, a),
            _ => {
                self.evaluate(id).map(Step::Equals).or_else(|| self.integer(id, a, b)).or_else(|| self.float(id, a, b))
            }
        }
    }

    fn rewrite_as(&mut self, id: Id, op: Op, operands: impl Operands) -> Option<Step> {
        self.module.rewrite(id, op, operands);
        Some(Step::Changed)
    }

    /// The operands of `id`, if it is the binary operation `op` and may be looked through.
    #[inline(always)]
    fn binary(&self, id: Id, op: Op) -> Option<(Id, Id)> {
        let module = &*self.module;
        let is_free = module[id].op == op && !module[id].marks.intersects(Marks::DECORATED | Marks::NO_CONTRACTION);
        is_free.then(|| (module.argument(id, 0), module.argument(id, 1)))
    }

    fn unary(&self, id: Id, op: Op) -> Option<Id> {
        self.binary(id, op).map(|(first, _)| first)
    }

    /// The bits of a constant whose components are all alike.
    fn splat(&self, id: Id) -> Option<u64> {
        self.module.bits(id).or_else(|| {
            let value = self.module.value(id)?;
            value.components().iter().all(|&bits| bits == value[0]).then_some(value[0])
        })
    }

    /// `id` has these bits in every component.
    fn equals_splat(&mut self, id: Id, bits: u64) -> Option<Step> {
        let ty = self.module[id].ty;
        let shape = self.module.shape(ty).filter(|shape| self.facts.has_constants_of(shape.scalar))?;
        Some(Step::Equals(self.module.constant(ty, Value::splat(shape, bits).components())))
    }

    /// The constant of type `ty` that an operation on constants gives, unless a driver might compute something else.
    fn compute(&mut self, operation: Operation, ty: TypeId, operands: &[Id]) -> Option<Id> {
        let shape = self.module.shape(ty).filter(|shape| self.facts.has_constants_of(shape.scalar))?;
        let operands = operands.iter().map(|&id| self.module.value(id)).collect::<Option<SmallVec<[Value; 3]>>>()?;
        let (value, flags) = evaluate(operation, shape, &operands)?;
        let is_risky = |value: &Value| {
            let scalar = value.shape.scalar;
            scalar.is_float()
                && (self.facts.exact_floats || value.components().iter().any(|&bits| scalar.is_subnormal(bits)))
        };
        let is_safe = operation == Op::Bitcast.into() || !operands.iter().chain([&value]).any(is_risky);
        // Integers wrap, but a float that does not fit has no fixed result.
        let open = Flags::UNDEFINED
            | Flags::NOT_FINITE
            | Flags::DIVISION_BY_ZERO
            | Flags::OVERFLOW.when(operands.first()?.shape.scalar.is_float());
        (is_safe && !flags.intersects(open)).then(|| self.module.constant(ty, value.components()))
    }

    #[inline]
    fn evaluate(&mut self, id: Id) -> Option<Id> {
        let first = self.module.argument(id, if self.module[id].op == Op::ExtInst { 2 } else { 0 });
        let (operation, operands) = self.module.is_constant(first).then(|| operation(self.module, id))??;
        if !operands.iter().all(|&operand| self.module.is_constant(operand)) {
            return None;
        }
        let (ty, operands) = (self.module[id].ty, Ids::from_slice(operands));
        if self.module[ty].op != Op::TypeStruct {
            return self.compute(operation, ty, &operands);
        }
        let first = self.compute(operation, self.module.member_type(ty, 0), &operands)?;
        let second = self.compute(operation.second(), self.module.member_type(ty, 1), &operands)?;
        Some(self.module.intern(Op::ConstantComposite, ty, [first, second]))
    }

    /// Joins an access chain to the one that it starts from.
    fn chain(&mut self, id: Id) -> Option<Step> {
        let module = &mut *self.module;
        let base = module.argument(id, 0);
        if module.operands(id).len() == 1 && module[base].ty == module[id].ty {
            return Some(Step::Equals(base));
        }
        let length = module.operands(base).len() + module.operands(id).len();
        if !is_chain(module[base].op) || module[base].marks.contains(Marks::DECORATED) || length > 64 {
            return None;
        }
        let operands: SmallVec<[Id; 8]> =
            module.arguments_from(base, 0).iter().chain(module.arguments_from(id, 1)).copied().collect();
        // It is known to be in bounds only if both parts are.
        let op = if module[id].op == module[base].op { module[id].op } else { Op::AccessChain };
        let inherited = module[base].marks & Marks::NON_UNIFORM;
        module[id].marks |= inherited;
        self.rewrite_as(id, op, &operands)
    }

    fn fixed_lane(&self, vector: Id, index: Id) -> Option<u32> {
        self.module.index(index).filter(|&index| {
            Some(index) < self.module.member_count(self.module[vector].ty)
                && self.module[self.module[vector].ty].op == Op::TypeVector
        })
    }
}
