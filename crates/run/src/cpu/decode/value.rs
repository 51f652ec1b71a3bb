//! Constants, composites and arithmetic. Moving parts of values about costs no step: it only renames rows.

use std::ops::Range;

use shadewright_eval::{Operation, Value, expand};
use shadewright_ir::{Id, TypeId};
use shadewright_source::limits::run::VALUE_WORDS;
use shadewright_spirv::{GlslStd450, Op};

use super::emit::{Number, number};
use super::{Decoder, Meaning};
use crate::Result;
use crate::cpu::program::{Row, Rows, UNDEFINED, ZERO};
use crate::error::within;
use crate::layout::Layout;

impl Decoder<'_> {
    pub(super) fn meaning(&mut self, id: Id) -> Result<Meaning> {
        let id = self.module.resolve(id);
        if let Meaning::Unknown = self.meanings[id] {
            self.meanings[id] = Meaning::Data(self.constant_rows(id)?);
        }
        Ok(self.meanings[id].clone())
    }

    /// A value's words. A pointer's are its offset and its object.
    pub(super) fn data(&mut self, id: Id) -> Result<Rows> {
        match self.meaning(id)? {
            Meaning::Data(rows) => Ok(rows),
            Meaning::Pointer(pointer) => self.address(&pointer),
            Meaning::Unknown => Ok(Rows::new()),
        }
    }

    pub(super) fn size_of(&self, ty: TypeId) -> Result<usize> {
        within(VALUE_WORDS, self.types.words(ty).into())
    }

    fn constant_rows(&mut self, id: Id) -> Result<Rows> {
        let size = self.size_of(self.module[id].ty)?;
        Ok(match (self.module[id].op, self.module.bits(id)) {
            (_, Some(bits)) => {
                [bits as u32, (bits >> 32) as u32].iter().take(size).map(|&word| self.program.constant(word)).collect()
            }
            (Op::ConstantNull, _) => Rows::from_elem(ZERO, size),
            (Op::Undef, _) => Rows::from_elem(UNDEFINED, size),
            (Op::ConstantComposite | Op::ConstantCompositeReplicateEXT, _) => self.construct(id)?,
            (op, _) => return Err(self.unsupported(op)),
        })
    }

    /// The operands' words, repeated if they do not fill the type.
    fn construct(&mut self, id: Id) -> Result<Rows> {
        let (ty, mut rows) = (self.module[id].ty, Rows::new());
        if self.module.member_count(ty).is_none() {
            return Err(self.unsupported(self.module[ty].op));
        }
        let size = self.size_of(ty)?;
        for &part in self.module.arguments_from(id, 0) {
            rows.append(&mut self.data(part)?);
        }
        Ok(rows.iter().copied().cycle().take(size).collect())
    }

    /// Which words of a value of type `ty` the member at `path` has.
    fn member_words(&self, ty: TypeId, path: &[u32]) -> Range<usize> {
        let (offset, member) = path.iter().fold((0, Layout::packed(ty)), |(start, layout), &index| {
            let (offset, member) = self.types.member(layout, index);
            (start + offset as usize, member)
        });
        offset / 4..offset / 4 + self.types.words(member.ty) as usize
    }

    pub(super) fn composite(&mut self, id: Id) -> Result<Rows> {
        let (module, ty) = (self.module, self.module[id].ty);
        let outside = |this: &Self| this.unsupported("an index beyond the end of a composite");
        Ok(match (module[id].op, module.arguments_from(id, 0)) {
            (Op::CompositeConstruct | Op::CompositeConstructReplicateEXT, _) => self.construct(id)?,
            (Op::CompositeExtract, &[whole, ..]) => {
                let words = self.member_words(module[module.resolve(whole)].ty, module.literals_from(id, 1));
                self.data(whole)?.get(words).ok_or_else(|| outside(self))?.into()
            }
            (Op::CompositeInsert, &[part, whole, ..]) => {
                let (part, mut whole) = (self.data(part)?, self.data(whole)?);
                whole
                    .get_mut(self.member_words(ty, module.literals_from(id, 2)))
                    .ok_or_else(|| outside(self))?
                    .copy_from_slice(&part);
                whole
            }
            (Op::VectorShuffle, &[first, second, ..]) => {
                let picks = module.literals_from(id, 2);
                let (both, width) =
                    ([self.data(first)?, self.data(second)?].concat(), self.size_of(module.member_type(ty, 0))?);
                let word =
                    |pick: u32, word: usize| both.get(pick as usize * width + word).copied().unwrap_or(UNDEFINED);
                picks.iter().flat_map(|&pick| (0..width).map(move |index| word(pick, index))).collect()
            }
            _ => self.arithmetic(id)?,
        })
    }

    pub(super) fn numbers(&self, ty: TypeId, rows: &[Row]) -> Result<Value<Number>> {
        let shape = self
            .module
            .shape(ty)
            .ok_or_else(|| self.unsupported(format!("{} on {}", self.module[self.origin].op, self.module[ty].op)))?;
        let width = shape.scalar.width().div_ceil(32) as usize;
        Ok(Value::from_fn(shape, |index| number(&rows[index * width..][..width])))
    }

    /// What `eval` makes of an operation on values of the given types.
    pub(super) fn evaluate(&mut self, operation: Operation, ty: TypeId, operands: &[(TypeId, Rows)]) -> Result<Rows> {
        if self.module[ty].op == Op::TypeStruct {
            let first = self.evaluate(operation, self.module.member_type(ty, 0), operands)?;
            return Ok([first, self.evaluate(operation.second(), self.module.member_type(ty, 1), operands)?]
                .concat()
                .into());
        }
        let operands = operands.iter().map(|(ty, rows)| self.numbers(*ty, rows)).collect::<Result<Vec<_>>>()?;
        let value = self.module.shape(ty).and_then(|shape| expand(self, operation, shape, &operands));
        let value = value.ok_or_else(|| match operation {
            Operation::Glsl(instruction) => self.unsupported(instruction),
            _ => self.unsupported(self.module[self.origin].op),
        })?;
        let value = self.mark_undefined(operation, &operands, value);
        Ok(value
            .components()
            .iter()
            .flat_map(|number| &number[..value.shape.scalar.width().div_ceil(32) as usize])
            .copied()
            .collect())
    }

    pub(super) fn arithmetic(&mut self, id: Id) -> Result<Rows> {
        let (module, ty) = (self.module, self.module[id].ty);
        let (operation, ids): (Operation, Vec<Id>) = match (module[id].op, module.glsl_instruction(id)) {
            (_, Some((instruction, arguments))) => (instruction.into(), arguments.into()),
            (Op::ExtInst, _) => {
                return Err(self.unsupported(format!("an instruction of {}", module.string(module.argument(id, 0), 0))));
            }
            (op, _) if ty.is_none() || module.operands(id).is_empty() => return Err(self.unsupported(op)),
            (op, _) => (op.into(), module.uses(id).collect()),
        };
        if let (Operation::Glsl(GlslStd450::Modf | GlslStd450::Frexp), &[value, pointer]) = (operation, &ids[..]) {
            let operands = [(module[module.resolve(value)].ty, self.data(value)?)];
            let (second, pointer) =
                (self.evaluate(operation.second(), module.pointee(pointer), &operands)?, self.pointer(pointer)?);
            self.store(&pointer, &second)?;
            return self.evaluate(operation, ty, &operands);
        }
        let operands =
            ids.iter().map(|&id| Ok((module[module.resolve(id)].ty, self.data(id)?))).collect::<Result<Vec<_>>>()?;
        let is_pointer = |ty: TypeId| module[ty].op == Op::TypePointer;
        match (module[id].op, &operands[..]) {
            (Op::Select, [(_, condition), (_, chosen), (_, other)]) if condition.len() == 1 => Ok(chosen
                .iter()
                .zip(other)
                .map(|(&chosen, &other)| self.integer(Op::Select, &[condition[0], chosen, other]))
                .collect()),
            (Op::ConvertPtrToU | Op::ConvertUToPtr | Op::Bitcast, [(from, rows)])
                if is_pointer(ty) || is_pointer(*from) =>
            {
                Ok(number(rows)[..self.size_of(ty)?.min(2)].into())
            }
            _ => self.evaluate(operation, ty, &operands),
        }
    }
}
