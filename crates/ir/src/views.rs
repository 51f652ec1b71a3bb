//! Views that name the operands of calls, variables, access chains, atomics, group operations and switches.
//!
//! A single id in a view is resolved. A slice is as it is stored.

use shadewright_spirv::{
    Class, ExtInstSet, FunctionControl, GlslStd450, GroupOperation, MemoryAccess, Op, OperandKind, StorageClass,
};

use crate::{Id, Module, TypeId};

/// The indices of several access chains, one after the other.
pub type Indices = smallvec::SmallVec<[Id; 8]>;

/// An `OpFunctionCall`.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    /// The callee's `OpFunction`.
    pub function: Id,
    /// One for each of its parameters.
    pub arguments: &'a [Id],
}

/// An `OpAccessChain` or an `OpInBoundsAccessChain`.
#[derive(Clone, Copy, Debug)]
pub struct Chain<'a> {
    /// A pointer to a composite.
    pub base: Id,
    /// One for each level that it goes down.
    pub indices: &'a [Id],
}

/// An instruction of an imported set that the grammar knows.
#[derive(Clone, Copy, Debug)]
pub struct Extended<'a> {
    /// The set.
    pub set: ExtInstSet,
    /// Which of its instructions this is.
    pub number: u32,
    /// The operands after the number. In the sets that shaders use, all are ids.
    pub arguments: &'a [Id],
}

/// An atomic instruction.
#[derive(Clone, Copy, Debug)]
pub struct AtomicAccess {
    /// The memory that it works on.
    pub pointer: Id,
    /// A constant `Scope`.
    pub scope: Id,
    /// Constant `MemorySemantics`; for a comparison, those of the case that it succeeds.
    pub semantics: Id,
    /// What is stored, or combined with the old value.
    pub value: Option<Id>,
    /// What the old value must be for the store to happen.
    pub comparator: Option<Id>,
}

/// An instruction that the invocations of a subgroup or a workgroup run together.
#[derive(Clone, Copy, Debug)]
pub struct GroupInstruction<'a> {
    /// A constant `Scope`. The instructions of the older extensions have none, and mean the subgroup.
    pub scope: Option<Id>,
    /// Whether it reduces or scans, if it has the choice.
    pub operation: Option<GroupOperation>,
    /// The other operands.
    pub arguments: &'a [Id],
}

impl Module {
    /// What `id` calls, if it is a call.
    #[inline]
    pub fn call(&self, id: Id) -> Option<Call<'_>> {
        (self[id].op == Op::FunctionCall)
            .then(|| Call { function: self.argument(id, 0), arguments: self.arguments_from(id, 1) })
    }

    /// The hints on an `OpFunction`.
    pub fn function_control(&self, function: Id) -> FunctionControl {
        FunctionControl(self.literal(function, 0))
    }

    /// The type of an `OpFunction` as a whole. Its [`Inst::ty`](crate::Inst::ty) is only the type of its result.
    pub fn signature(&self, function: Id) -> TypeId {
        self.argument(function, 1).as_type()
    }

    /// Whether `id` declares a variable, typed or not.
    #[inline]
    pub fn is_variable(&self, id: Id) -> bool {
        matches!(self[id].op, Op::Variable | Op::UntypedVariableKHR)
    }

    /// Whether `id` declares a variable outside every function.
    #[inline]
    pub fn is_global_variable(&self, id: Id) -> bool {
        self.is_variable(id) && self.literal(id, 0) != StorageClass::Function.0
    }

    /// The first value of a variable, if it is given one.
    #[inline]
    pub fn initializer(&self, variable: Id) -> Option<Id> {
        self.argument(variable, if self[variable].op == Op::Variable { 1 } else { 2 }).present()
    }

    /// The parts of `id`, if it is an access chain into a composite.
    #[inline]
    pub fn chain(&self, id: Id) -> Option<Chain<'_>> {
        matches!(self[id].op, Op::AccessChain | Op::InBoundsAccessChain)
            .then(|| Chain { base: self.argument(id, 0), indices: self.arguments_from(id, 1) })
    }

    /// The variable, or other pointer of unknown origin, that access chains lead from to `pointer`.
    #[inline]
    pub fn root(&self, mut pointer: Id) -> Id {
        while matches!(self[pointer].op, Op::AccessChain | Op::InBoundsAccessChain) {
            pointer = self.argument(pointer, 0);
        }
        pointer
    }

    /// That [root](Module::root), and all the indices that lead from it to `pointer`.
    #[inline]
    pub fn path(&self, mut pointer: Id) -> (Id, Indices) {
        let mut indices = Indices::new();
        while let Some(chain) = self.chain(pointer) {
            indices.insert_from_slice(0, chain.indices);
            pointer = chain.base;
        }
        (pointer, indices)
    }

    /// The memory operands of an `OpLoad` or an `OpStore`.
    #[inline]
    pub fn memory_access(&self, id: Id) -> MemoryAccess {
        MemoryAccess(self.literal(id, if self[id].op == Op::Load { 1 } else { 2 }))
    }

    /// The parts of `id`, if it is an instruction of an imported set that the grammar knows.
    #[inline]
    pub fn extended(&self, id: Id) -> Option<Extended<'_>> {
        let (Op::ExtInst | Op::ExtInstWithForwardRefsKHR) = self[id].op else { return None };
        let set = self.imported_set(self.argument(id, 0))?;
        Some(Extended { set, number: self.literal(id, 1), arguments: self.arguments_from(id, 2) })
    }

    /// Which instruction of `GLSL.std.450` `id` is, with its arguments.
    #[inline]
    pub fn glsl_instruction(&self, id: Id) -> Option<(GlslStd450, &[Id])> {
        let extended = self.extended(id).filter(|extended| extended.set == ExtInstSet::GlslStd450)?;
        Some((GlslStd450(extended.number), extended.arguments))
    }

    /// The parts of `id`, if it is an atomic instruction.
    pub fn atomic_access(&self, id: Id) -> Option<AtomicAccess> {
        let op = Some(self[id].op).filter(|op| op.class() == Class::Atomic)?;
        let compares = matches!(op, Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak);
        Some(AtomicAccess {
            pointer: self.argument(id, 0),
            scope: self.argument(id, 1),
            semantics: self.argument(id, 2),
            value: self.argument(id, if compares { 4 } else { 3 }).present(),
            comparator: self.argument(id, 5).present(),
        })
    }

    /// The operands of a group instruction, told apart by the grammar.
    pub fn group_instruction(&self, id: Id) -> GroupInstruction<'_> {
        let specs = self[id].op.row().map_or(&[][..], |row| row.operands());
        let has = |kind| specs.iter().any(|spec| spec.kind == kind);
        let (has_scope, has_operation) = (has(OperandKind::IdScope), has(OperandKind::GroupOperation));
        GroupInstruction {
            scope: has_scope.then(|| self.argument(id, 0)),
            operation: has_operation.then(|| GroupOperation(self.literal(id, has_scope.into()))),
            arguments: self.arguments_from(id, usize::from(has_scope) + usize::from(has_operation)),
        }
    }

    /// The bits of each case of an `OpSwitch`, in the order of its block's edges after the default's.
    pub fn case_values(&self, switch: Id) -> impl Iterator<Item = u64> {
        let width = self.width(self[self.argument(switch, 0)].ty).unwrap_or(32).clamp(1, 64);
        self.literals_from(switch, 1).chunks(width.div_ceil(32) as usize).map(move |words| {
            words.iter().rev().fold(0, |sum, &word| sum << 32 | u64::from(word)) & u64::MAX >> (64 - width)
        })
    }
}
