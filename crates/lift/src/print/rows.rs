//! Operations that are spelt regularly, and the casts around them.
//!
//! In SPIR-V the opcode says whether integers are signed, and in the targets the types do. So each integer operand is
//! cast to what the opcode means, and the result to the type that the module gives it.

use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, Module};
use shadewright_spirv::{Class, GlslStd450 as G, Op};

use super::{Language, Precedence, Printer};

/// The shape of an operation's text.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// `a + b`.
    Infix(&'static str, Precedence),
    /// `-a`.
    Prefix(&'static str),
    /// `min(a, b)`, with all the operands in their order.
    Call(&'static str),
    /// Text that binds as a call does, with these marks in it. No operand may stand twice.
    ///
    /// | Mark | Stands for |
    /// |---|---|
    /// | `{0}` | that operand, as an argument |
    /// | `{0.}` | the same, before a member or an index |
    /// | `{0i}`, `{0u}`, `{0b}` | the same, converted to signed or unsigned 32-bit integers, or to Booleans |
    /// | `{0*}` | the same, with no cast |
    /// | `{..}` | the operands after the last one that was named, each after a comma |
    /// | `{T}` | the type of the result |
    Template(&'static str),
}

/// How a language spells an operation.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Its text.
    pub form: Form,
    /// The components that the text gives, if they are not those that the opcode implies.
    pub result: Option<Scalar>,
}

impl Form {
    /// A row whose text gives what the opcode implies.
    pub const fn row(self) -> Row {
        Row { form: self, result: None }
    }

    /// A row whose text gives components of `scalar`.
    pub const fn giving(self, scalar: Scalar) -> Row {
        Row { form: self, result: Some(scalar) }
    }
}

/// Whether an instruction takes its integers as signed or as unsigned. `None` if it takes them as they are typed.
#[rustfmt::skip]
pub fn signedness(module: &Module, id: Id) -> Option<bool> {
    let sign_of = |value: Id| module.shape(module[value].ty).filter(|it| it.scalar.is_integer()).map(|it| it.scalar.is_signed());
    match module[id].op {
        Op::IAdd | Op::ISub | Op::IMul | Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor | Op::Not | Op::ShiftLeftLogical
        | Op::BitReverse | Op::BitFieldInsert => sign_of(id),
        // A constant is simply spelt with the other's sign.
        Op::IEqual | Op::INotEqual => sign_of(module.argument(id, usize::from(module.is_constant(module.argument(id, 0))))),
        Op::SNegate | Op::SDiv | Op::SRem | Op::SMod | Op::SLessThan | Op::SLessThanEqual | Op::SGreaterThan
        | Op::SGreaterThanEqual | Op::ShiftRightArithmetic | Op::SConvert | Op::ConvertSToF | Op::ConvertFToS
        | Op::BitFieldSExtract | Op::SMulExtended | Op::GroupNonUniformSMin | Op::GroupNonUniformSMax => Some(true),
        Op::UDiv | Op::UMod | Op::ULessThan | Op::ULessThanEqual | Op::UGreaterThan | Op::UGreaterThanEqual
        | Op::ShiftRightLogical | Op::UConvert | Op::ConvertUToF | Op::ConvertFToU | Op::BitFieldUExtract
        | Op::GroupNonUniformUMin | Op::GroupNonUniformUMax => Some(false),
        Op::ExtInst => match module.glsl_instruction(id)? {
            (G::SAbs | G::SSign | G::SMin | G::SMax | G::SClamp | G::FindSMsb | G::Ldexp, _) => Some(true),
            (G::UMin | G::UMax | G::UClamp | G::FindUMsb, _) => Some(false),
            _ => None,
        },
        _ => None,
    }
}

impl<'a, L: Language> Printer<'a, L> {
    /// The operands that a row counts: those of an extended instruction, or those after a group instruction's scope.
    pub fn operands(&self, id: Id) -> &'a [Id] {
        let module = self.module;
        match module[id].op {
            Op::ExtInst => module.arguments_from(id, 2),
            op if matches!(op.class(), Class::NonUniform | Class::Group) => module.group_instruction(id).arguments,
            _ => {
                let all = module.arguments_from(id, 0);
                &all[..(0..all.len()).take_while(|&index| module[id].is_id(index)).count()]
            }
        }
    }

    /// Writes `value` with components of `scalar`. Between integers of one width, that keeps the bits.
    pub fn converted(&mut self, value: Id, scalar: Scalar, context: Precedence) {
        let Some(shape) = self.module.shape(self.module[value].ty).filter(|shape| shape.scalar != scalar) else {
            return self.value(value, context);
        };
        match self.module.value(value).filter(|_| !self.names.has(value)) {
            Some(constant) if shape.scalar.is_integer() && scalar.is_integer() => {
                let bits = |index| shape.scalar.to_i64(constant[index]) as u64 & scalar.mask();
                self.constant_value(&shadewright_eval::Value::from_fn(Shape { scalar, ..shape }, bits), context)
            }
            _ => self.construct(Shape { scalar, ..shape }, |this| this.value(value, Precedence::Argument)),
        }
    }

    /// Writes `shape(`, what `arguments` adds, and `)`.
    pub fn construct(&mut self, shape: Shape, arguments: impl FnOnce(&mut Self)) {
        L::shape(self, shape);
        self.push("(");
        arguments(self);
        self.push(")");
    }

    /// Writes the value of `id` with `write`, whose text has components of `scalar`, and converts it if `id` has others.
    pub fn giving(&mut self, id: Id, scalar: Scalar, context: Precedence, write: impl FnOnce(&mut Self, Precedence)) {
        match self.module.shape(self.module[id].ty).filter(|shape| shape.scalar != scalar) {
            Some(shape) => self.construct(shape, |this| write(this, Precedence::Argument)),
            None => write(self, context),
        }
    }

    fn signed(&mut self, value: Id, is_signed: Option<bool>, context: Precedence) {
        match is_signed.and_then(|is_signed| Some((is_signed, self.module.shape(self.module[value].ty)?.scalar))) {
            Some((is_signed, scalar)) if scalar.is_integer() && scalar.is_signed() != is_signed => {
                self.converted(value, scalar.with_sign(is_signed), context)
            }
            _ => self.value(value, context),
        }
    }

    /// The components that the text of `row` gives for `id`.
    pub(super) fn natural_scalar(&self, id: Id, row: Row) -> Option<Scalar> {
        Some(self.natural_scalar_for(id, row, self.module.shape(self.module[id].ty)?.scalar))
    }

    /// The same, for an instruction whose result is known to be of `scalar`.
    fn natural_scalar_for(&self, id: Id, row: Row, scalar: Scalar) -> Scalar {
        let is_signed = || scalar.is_integer().then(|| signedness(self.module, id)).flatten();
        row.result.unwrap_or_else(|| is_signed().map_or(scalar, |is_signed| scalar.with_sign(is_signed)))
    }

    /// Writes the instruction `id` as `row` says.
    pub fn by_row(&mut self, id: Id, row: Row, context: Precedence) {
        self.by_named_row(id, &[], row, context);
    }

    /// The same, for a function whose name is put together from parts. The row's template has the rest of its text.
    pub fn by_named_row(&mut self, id: Id, name: &[&str], row: Row, context: Precedence) {
        let write = |this: &mut Self, context| {
            name.iter().for_each(|part| this.push(part));
            this.by_form(id, row, context)
        };
        match self
            .module
            .shape(self.module[id].ty)
            .filter(|it| self.natural_scalar_for(id, row, it.scalar) != it.scalar)
        {
            Some(shape) => self.construct(shape, |this| write(this, Precedence::Argument)),
            None => write(self, context),
        }
    }

    fn by_form(&mut self, id: Id, row: Row, context: Precedence) {
        let (operands, is_signed) = (self.operands(id), signedness(self.module, id));
        match row.form {
            Form::Infix(symbol, own) => self.bracketed(own, context, |this| {
                let (module, op) = (this.module, this.module[id].op);
                let is_shift = matches!(op, Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic);
                let right = match own {
                    _ if is_shift => Precedence::Prefix,
                    Precedence::Logical => Precedence::Comparison,
                    Precedence::Comparison | Precedence::Statement => Precedence::Sum,
                    Precedence::Sum => Precedence::Product,
                    _ => Precedence::Prefix,
                };
                let is_run = matches!(own, Precedence::Sum | Precedence::Product)
                    || matches!(own, Precedence::Logical | Precedence::Bitwise)
                        && module[operands[0]].op == op
                        && !is_shift;
                this.signed(operands[0], is_signed, if is_run { own } else { right });
                this.text.push(' ');
                this.push(symbol);
                this.text.push(' ');
                this.right_operand(id, right);
            }),
            Form::Prefix(symbol) => self.bracketed(Precedence::Prefix, context, |this| {
                this.push(symbol);
                this.signed(operands[0], is_signed, Precedence::Postfix);
            }),
            Form::Call(name) => {
                self.text.extend([name, "("]);
                self.list(operands, |this, &operand| this.signed(operand, is_signed, Precedence::Argument));
                self.push(")");
            }
            Form::Template(template) => self.by_template(id, template, self.natural_scalar(id, row)),
        }
    }

    /// The second operand of an infix operator. A shift's count keeps its own sign, but WGSL's must be unsigned.
    pub(super) fn right_operand(&mut self, id: Id, context: Precedence) {
        let right = self.module.argument(id, 1);
        match self.module[id].op {
            Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic if L::HAS_WGSL_STATEMENTS => {
                self.converted(right, Scalar::U32, context)
            }
            Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => self.value(right, context),
            _ => self.signed(right, signedness(self.module, id), context),
        }
    }

    fn by_template(&mut self, id: Id, mut template: &str, result: Option<Scalar>) {
        let (operands, is_signed, mut next) = (self.operands(id), signedness(self.module, id), 0);
        while let Some((before, (mark, after))) =
            template.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
        {
            self.push(before);
            template = after;
            let (index, manner) = match *mark.as_bytes() {
                [b'T'] => {
                    match self.module.shape(self.module[id].ty).zip(result) {
                        Some((shape, scalar)) => L::shape(self, Shape { scalar, ..shape }),
                        None => L::type_name(self, self.module[id].ty),
                    }
                    continue;
                }
                [b'.', b'.'] => {
                    for &operand in operands.get(next..).unwrap_or(&[]) {
                        self.push(", ");
                        self.signed(operand, is_signed, Precedence::Argument);
                    }
                    continue;
                }
                [digit, ref manner @ ..] => (usize::from(digit - b'0'), manner.first()),
                [] => continue,
            };
            let Some(&operand) = operands.get(index) else {
                return self.refuse(format_args!("{} without that operand", self.module[id].op));
            };
            next = index + 1;
            match manner {
                Some(b'.') => self.signed(operand, is_signed, Precedence::Postfix),
                Some(b'i') => self.converted(operand, Scalar::I32, Precedence::Argument),
                Some(b'u') => self.converted(operand, Scalar::U32, Precedence::Argument),
                Some(b'b') => match self.module.bits(operand) {
                    Some(bits) => L::literal(self, Scalar::Bool, (bits != 0).into(), Precedence::Argument),
                    None => self.converted(operand, Scalar::Bool, Precedence::Argument),
                },
                Some(_) => self.value(operand, Precedence::Argument),
                None => self.signed(operand, is_signed, Precedence::Argument),
            }
        }
        self.push(template);
    }
}
