//! Pointers, and the loads, stores and atomics through them.

use std::ops::Range;

use shadewright_eval::{Kernel, Machine, Operation, Scalar};
use shadewright_ir::Id;
use shadewright_spirv::{GlslStd450, Op};

use super::emit::number;
use super::{Decoder, Meaning};
use crate::Result;
use crate::cpu::program::{Access, Action, Atomic, Row, Rows, ZERO, element_offset};
use crate::layout::Layout;

#[derive(Clone)]
pub enum Space {
    /// A variable that each invocation has its own of.
    Rows(Range<Row>),
    /// Among `count` descriptors from the object `first` on. Offsets count descriptors.
    Descriptors { first: u32, count: u32 },
    /// In the object that this row names.
    Memory(Row),
}

#[derive(Clone)]
pub struct Pointer {
    pub space: Space,
    /// The offset in bytes is this plus what the row `dynamic` holds.
    pub offset: u32,
    pub dynamic: Row,
    pub layout: Layout,
}

impl Pointer {
    pub fn to(space: Space, layout: Layout) -> Pointer {
        Pointer { space, offset: 0, dynamic: ZERO, layout }
    }
}

impl Decoder<'_> {
    /// Gives a `Function`, `Private`, `Input` or `Output` variable its rows and its first value.
    pub(super) fn declare(&mut self, variable: Id) -> Result<()> {
        self.origin = variable;
        let ty = self.module.pointee(variable).present().ok_or_else(|| self.unsupported("untyped pointers"))?;
        let rows = self.variable_rows(self.types.words(ty))?;
        self.effect(Action::Declare(rows.clone()), &[]);
        if self.module.initializer(variable).is_some() {
            let value = self.operand(1)?;
            self.assign(rows.clone(), &value);
        }
        self.define(variable, Pointer::to(Space::Rows(rows), Layout::packed(ty)));
        Ok(())
    }

    pub(super) fn pointer(&mut self, id: Id) -> Result<Pointer> {
        if let Meaning::Pointer(pointer) = self.meaning(id)? {
            return Ok(pointer);
        }
        let ([dynamic, object], ty) = (number(&self.data(id)?), self.module.pointee(self.module.resolve(id)));
        let layout = self.objects.layout_in(self.module.storage_class(self.module.resolve(id)), ty);
        Ok(Pointer { dynamic, ..Pointer::to(Space::Memory(object), layout) })
    }

    /// A pointer as a 64-bit number.
    pub(super) fn address(&mut self, pointer: &Pointer) -> Result<Rows> {
        let pointer = self.enter(pointer.clone());
        let Space::Memory(object) = pointer.space else {
            return Err(self.unsupported("a variable pointer to this storage class"));
        };
        let one = self.program.constant(1);
        Ok(Rows::from_slice(&[self.index(pointer.dynamic, one, pointer.offset, 2), object]))
    }

    fn index(&mut self, base: Row, index: Row, stride: u32, count: u32) -> Row {
        match (self.program.constant_in(base), self.program.constant_in(index)) {
            (Some(base), Some(index)) => self.program.constant(element_offset(base, index, stride, count)),
            _ => self.compute(
                Action::Index { stride, count: count.min(i32::MAX as u32 / stride.max(1) + 1) },
                &[base, index],
                1,
            )[0],
        }
    }

    /// The object that a pointer to one descriptor names.
    fn object(&mut self, pointer: &Pointer, first: u32, count: u32) -> Row {
        let (first, one) = (self.program.constant(first), self.program.constant(1));
        let element = self.index(pointer.dynamic, one, pointer.offset, 2);
        self.index(first, element, 1, count)
    }

    /// A pointer to a descriptor of a buffer becomes one to the buffer.
    fn enter(&mut self, pointer: Pointer) -> Pointer {
        match pointer.space {
            Space::Descriptors { first, count } if self.module[pointer.layout.ty].op == Op::TypeStruct => {
                Pointer::to(Space::Memory(self.object(&pointer, first, count)), pointer.layout)
            }
            _ => pointer,
        }
    }

    pub(super) fn chain(&mut self, id: Id) -> Result<Pointer> {
        let (module, base) = (self.module, self.module.argument(id, 0));
        let (mut pointer, mut indices) = (self.pointer(base)?, module.arguments_from(id, 1));
        if let (Op::PtrAccessChain | Op::InBoundsPtrAccessChain, [element, rest @ ..]) = (module[id].op, indices) {
            let stride = module.array_stride(module[base].ty).unwrap_or(4 * self.types.words(pointer.layout.ty));
            let ([offset, object], element) = (number(&self.address(&pointer)?), self.data(*element)?[0]);
            // The element may be negative.
            let distance = self.integer_with(Op::IMul, element, stride);
            pointer = Pointer {
                dynamic: self.integer(Op::IAdd, &[offset, distance]),
                ..Pointer::to(Space::Memory(object), pointer.layout)
            };
            indices = rest;
        }
        for &index in indices {
            let index = self.index_word(index)?;
            pointer = self.enter(pointer);
            if matches!(pointer.space, Space::Rows(_)) && module.member_count(pointer.layout.ty).is_none() {
                return Err(self.unsupported("an array of unknown length outside a buffer"));
            }
            self.step_into(&mut pointer, index);
        }
        Ok(pointer)
    }

    /// An index in 32 bits. One that needs more is out of bounds.
    fn index_word(&mut self, index: Id) -> Result<Row> {
        Ok(match number(&self.data(index)?) {
            [low, ZERO] => low,
            [low, high] => {
                let (is_large, beyond) = (self.integer(Op::INotEqual, &[high, ZERO]), self.program.constant(u32::MAX));
                self.integer(Op::Select, &[is_large, beyond, low])
            }
        })
    }

    /// `OpVectorExtractDynamic` and `OpVectorInsertDynamic` go through a variable, so that their index is checked.
    pub(super) fn dynamic_component(&mut self, id: Id) -> Result<Rows> {
        let (module, vector) = (self.module, self.operand(0)?);
        let (ty, is_insert) = (module[module.argument(id, 0)].ty, module[id].op == Op::VectorInsertDynamic);
        let rows = self.variable_rows(self.types.words(ty))?;
        self.assign(rows.clone(), &vector);
        let mut pointer = Pointer::to(Space::Rows(rows.clone()), Layout::packed(ty));
        let index = self.index_word(module.argument(id, 1 + usize::from(is_insert)))?;
        self.step_into(&mut pointer, index);
        if !is_insert {
            return self.load(&pointer);
        }
        let component = self.operand(1)?;
        self.store(&pointer, &component)?;
        Ok(self.copy(rows))
    }

    fn step_into(&mut self, pointer: &mut Pointer, index: Row) {
        let (module, layout) = (self.module, pointer.layout);
        let count = module.member_count(layout.ty).unwrap_or(u32::MAX);
        let fixed = self.program.constant_in(index).filter(|&index| index < count);
        let (offset, member) = self.types.member(layout, fixed.unwrap_or(0));
        pointer.layout = member;
        if let Space::Descriptors { .. } = pointer.space {
            let inner = std::iter::successors(Some(member.ty), |&ty| module.element(ty))
                .take_while(|&ty| module[ty].op == Op::TypeArray);
            let stride = inner.filter_map(|ty| module.member_count(ty)).fold(1, u32::saturating_mul);
            pointer.dynamic = self.index(pointer.dynamic, index, stride, count);
        } else if fixed.is_some() {
            pointer.offset = pointer.offset.saturating_add(offset);
        } else {
            pointer.dynamic = self.index(pointer.dynamic, index, self.types.stride(layout), count);
        }
    }

    /// Where each word of what `pointer` points to is.
    fn words(&self, pointer: &Pointer) -> Result<Vec<(u32, u8)>> {
        let mut words = Vec::with_capacity(self.size_of(pointer.layout.ty)?);
        self.types.locate_words(pointer.layout, pointer.offset, &mut words);
        Ok(words)
    }

    fn access(&self, object: Row, (offset, size): (u32, u8)) -> Access {
        Access { offset, size, object: self.program.constant_in(object) }
    }

    pub(super) fn load(&mut self, pointer: &Pointer) -> Result<Rows> {
        let pointer = self.enter(pointer.clone());
        let words = self.words(&pointer)?.into_iter();
        Ok(match &pointer.space {
            &Space::Descriptors { first, count } => Rows::from_elem(self.object(&pointer, first, count), words.len()),
            Space::Rows(variable) if pointer.dynamic == ZERO => {
                let start = variable.start + pointer.offset / 4;
                self.copy(start..start + words.len() as u32)
            }
            Space::Rows(variable) => words
                .map(|(offset, _)| {
                    self.compute(Action::Gather { variable: variable.clone(), offset }, &[pointer.dynamic], 1)[0]
                })
                .collect(),
            &Space::Memory(object) => words
                .map(|word| self.compute(Action::Load(self.access(object, word)), &[object, pointer.dynamic], 1)[0])
                .collect(),
        })
    }

    pub(super) fn store(&mut self, pointer: &Pointer, value: &[Row]) -> Result<()> {
        let pointer = self.enter(pointer.clone());
        for (word @ (offset, _), &row) in self.words(&pointer)?.into_iter().zip(value) {
            match &pointer.space {
                Space::Rows(variable) if pointer.dynamic == ZERO => {
                    self.assign(variable.start + offset / 4..variable.end, &[row])
                }
                Space::Rows(variable) => {
                    self.effect(Action::Scatter { variable: variable.clone(), offset }, &[pointer.dynamic, row])
                }
                &Space::Memory(object) => {
                    self.effect(Action::Store(self.access(object, word)), &[object, pointer.dynamic, row])
                }
                Space::Descriptors { .. } => return Err(self.unsupported("a store to a descriptor")),
            }
        }
        Ok(())
    }

    pub(super) fn memory(&mut self, id: Id) -> Result<Rows> {
        let (module, op) = (self.module, self.module[id].op);
        let value = match op {
            Op::Load => return self.pointer(module.argument(id, 0)).and_then(|pointer| self.load(&pointer)),
            Op::Store => self.operand(1)?,
            Op::CopyMemory => self.pointer(module.argument(id, 1)).and_then(|pointer| self.load(&pointer))?,
            Op::ArrayLength => return self.array_length(id),
            Op::PtrEqual | Op::PtrNotEqual => {
                let (left, right) = (self.operand(0)?, self.operand(1)?);
                let same = self.same_bits(&left, &right);
                return Ok(Rows::from_elem(self.integer_with(Op::IEqual, same, (op == Op::PtrEqual).into()), 1));
            }
            _ => return Err(self.unsupported(op)),
        };
        let pointer = self.pointer(module.argument(id, 0))?;
        self.store(&pointer, &value).map(|()| Rows::new())
    }

    fn array_length(&mut self, id: Id) -> Result<Rows> {
        let pointer = self.pointer(self.module.argument(id, 0))?;
        let ([start, object], (offset, array)) =
            (number(&self.address(&pointer)?), self.types.member(pointer.layout, self.module.literal(id, 1)));
        let size = match self.program.constant_in(object) {
            Some(object) => self.program.constant(self.objects.get(object).size),
            None => self.compute(Action::Size, &[object], 1)[0],
        };
        let start = self.integer_with(Op::IAdd, start, offset);
        let end = self.integer(GlslStd450::UMax, &[size, start]);
        let bytes = self.integer(Op::ISub, &[end, start]);
        let length = self.integer_with(Op::UDiv, bytes, self.types.stride(array));
        Ok([length, ZERO][..self.size_of(self.module[id].ty)?].into())
    }

    pub(super) fn atomic(&mut self, id: Id) -> Result<Rows> {
        let (op, pointer) = (self.module[id].op, self.pointer(self.module.argument(id, 0))?);
        let ty = pointer.layout.ty;
        let (Space::Memory(object), Some(scalar)) = (pointer.space, self.module.scalar(ty)) else {
            return Err(self.unsupported(format!("{op} on this type or storage class")));
        };
        let update = |operation: Operation| Atomic::Update(Kernel { operation, from: scalar, to: scalar });
        let (atomic, values) = match op {
            Op::AtomicLoad => (Atomic::Load, vec![]),
            Op::AtomicIIncrement | Op::AtomicIDecrement => (
                update(Op::IAdd.into()),
                vec![self.constant(Scalar::U64, if op == Op::AtomicIIncrement { 1 } else { scalar.mask() })],
            ),
            Op::AtomicCompareExchange => {
                (Atomic::CompareExchange, vec![number(&self.operand(4)?), number(&self.operand(5)?)])
            }
            Op::AtomicStore | Op::AtomicExchange => (Atomic::Exchange, vec![number(&self.operand(3)?)]),
            _ => (update(atomic_operation(op).ok_or_else(|| self.unsupported(op))?), vec![number(&self.operand(3)?)]),
        };
        let access = self.access(object, (pointer.offset, self.types.scalar_size(ty) as u8));
        Ok(self.compute(
            Action::Atomic(access, atomic),
            &[&[object, pointer.dynamic], values.as_flattened()].concat(),
            self.types.words(ty),
        ))
    }
}

fn atomic_operation(op: Op) -> Option<Operation> {
    Some(match op {
        Op::AtomicIAdd => Op::IAdd.into(),
        Op::AtomicISub => Op::ISub.into(),
        Op::AtomicAnd => Op::BitwiseAnd.into(),
        Op::AtomicOr => Op::BitwiseOr.into(),
        Op::AtomicXor => Op::BitwiseXor.into(),
        Op::AtomicSMin => GlslStd450::SMin.into(),
        Op::AtomicUMin => GlslStd450::UMin.into(),
        Op::AtomicSMax => GlslStd450::SMax.into(),
        Op::AtomicUMax => GlslStd450::UMax.into(),
        Op::AtomicFAddEXT => Op::FAdd.into(),
        Op::AtomicFMinEXT => GlslStd450::NMin.into(),
        Op::AtomicFMaxEXT => GlslStd450::NMax.into(),
        _ => return None,
    })
}
