//! The expressions that every target spells alike: names, constants, composites, loads and calls.

use shadewright_eval::{Scalar, Shape, Value};
use shadewright_ir::{Id, Module, TypeId};
use shadewright_spirv::Op;

use super::{Language, Precedence, Printer};

/// The shortest digits that give a finite float back, with a point or an exponent, and without a suffix.
pub fn float_digits(scalar: Scalar, bits: u64) -> String {
    let value = scalar.to_f64(bits);
    // `Debug` switches to an exponent for very large and very small numbers, and always has a point otherwise.
    // Most are small whole numbers, which need no search for their shortest digits.
    if f64::from(value as u16).to_bits() == value.to_bits() {
        return [itoa::Buffer::new().format(value as u16), ".0"].concat();
    }
    if scalar == Scalar::F64 { format!("{value:?}") } else { format!("{:?}", value as f32) }
}

/// Whether these parts make a vector of one repeated scalar.
pub fn is_splat(module: &Module, ty: TypeId, first: Id, rest: &[Id]) -> bool {
    module.vector_size(ty) == Some(rest.len() as u32 + 1) && rest.iter().all(|&part| part == first)
}

/// The runs of a shuffle's components that come from one source: that source, and the components' indices in it.
pub fn runs(module: &Module, shuffle: Id) -> impl Iterator<Item = (Id, impl ExactSizeIterator<Item = u32> + Clone)> {
    let [first, second] = [0, 1].map(|index| module.argument(shuffle, index));
    let size = module.vector_size(module[first].ty).unwrap_or(0);
    let source = move |pick: u32| if pick < size || pick == u32::MAX { first } else { second };
    let within = move |&pick: &u32| if pick == u32::MAX { 0 } else { pick.checked_sub(size).unwrap_or(pick) };
    let runs = module.literals_from(shuffle, 2).chunk_by(move |&a, &b| source(a) == source(b));
    runs.map(move |run| (source(run[0]), run.iter().map(within)))
}

pub(super) const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

impl<L: Language> Printer<'_, L> {
    /// Writes a value where an expression that binds as `context` is needed.
    #[inline]
    pub fn value(&mut self, id: Id, context: Precedence) {
        match self.module[id].op {
            Op::Constant if !self.names.has(id) => self.constant(id, context),
            _ if self.is_named(id) => self.name(id),
            _ => self.compute(id, context),
        }
    }

    /// Writes `values` as the arguments of a call, without the brackets.
    pub fn arguments(&mut self, values: &[Id]) {
        self.list(values, |this, &value| this.value(value, Precedence::Argument));
    }

    /// Writes how a value is computed, even if it has a name.
    pub fn compute(&mut self, id: Id, context: Precedence) {
        let outer = self.origin;
        if self.module[id].place != 0 {
            self.origin = id;
        }
        if self.text.len() > shadewright_source::limits::translate::TEXT_BYTES.most {
            self.refuse("a shader whose text would be so long");
        } else if !L::expression(self, id, context) {
            self.common_expression(id, context);
        }
        self.origin = outer;
    }

    /// Writes `id` as every language does, or else by its row.
    pub fn common_expression(&mut self, id: Id, context: Precedence) {
        let (module, ty, first) = (self.module, self.module[id].ty, self.module.argument(id, 0));
        match module[id].op {
            Op::Load => self.place(first),
            Op::Variable | Op::AccessChain | Op::InBoundsAccessChain => self.place(id),
            Op::FunctionParameter if module.storage_class(id).is_some() => self.place(id),
            Op::FunctionParameter | Op::Phi => self.name(id),
            Op::CopyObject => self.value(first, context),
            Op::CompositeExtract => {
                self.value(first, Precedence::Postfix);
                module.literals_from(id, 1).iter().fold(module[first].ty, |ty, &index| self.member(ty, index));
            }
            Op::VectorExtractDynamic => {
                self.value(first, Precedence::Postfix);
                self.index(module.argument(id, 1));
            }
            Op::VectorShuffle => self.shuffle(id, context),
            Op::CompositeConstruct => self.composite(id),
            Op::FunctionCall => {
                self.name(first);
                self.push("(");
                self.list(module.arguments_from(id, 1), |this, &argument| match module.storage_class(argument) {
                    Some(_) => L::pointer_argument(this, argument),
                    None => this.value(argument, Precedence::Argument),
                });
                self.push(")");
            }
            op if op.is_constant() && self.names.has(id) => self.name(id),
            op if op.is_constant() && op != Op::SpecConstantOp || op == Op::Undef => self.constant(id, context),
            op => match L::row(self, id) {
                Some(row) => self.by_row(id, row, context),
                None => match module.extended(id).and_then(|it| it.set.instruction(it.number)) {
                    Some(instruction) => self.refuse(format_args!("the extended instruction {}", instruction.name())),
                    None if ty.is_some() && module.storage_class(id).is_some() => {
                        self.refuse(format_args!("{op} on pointers"))
                    }
                    None => self.refuse(op),
                },
            },
        }
    }

    /// Writes a constant's value, even if it has a name.
    pub fn constant(&mut self, id: Id, context: Precedence) {
        let (module, ty) = (self.module, self.module[id].ty);
        let has_named_part = || module.uses(id).any(|part| self.names.has(part));
        match (module[id].op, module.scalar(ty).zip(module.default_bits(id))) {
            (_, Some((scalar, bits))) => L::literal(self, scalar, bits, context),
            (Op::ConstantNull | Op::Undef, _) => L::zero(self, ty),
            _ if let Some(value) = module.value(id).filter(|_| !has_named_part()) => {
                self.constant_value(&value, context)
            }
            (Op::ConstantComposite | Op::SpecConstantComposite, _) => self.composite(id),
            (op, _) => self.refuse(op),
        }
    }

    /// Writes a scalar, vector or matrix.
    pub fn constant_value(&mut self, value: &Value, context: Precedence) {
        let (shape, components) = (value.shape, value.components());
        let literal = |this: &mut Self, &bits: &u64| L::literal(this, shape.scalar, bits, Precedence::Argument);
        match components {
            &[bits] => L::literal(self, shape.scalar, bits, context),
            _ if shape.columns > 1 => self.construct(shape, |this| {
                this.list(0..shape.columns.into(), |this, column| {
                    this.constant_value(&value.column(column), Precedence::Argument)
                })
            }),
            [first, rest @ ..] if rest.iter().all(|bits| bits == first) => {
                L::splat(self, shape, context, |this, context| L::literal(this, shape.scalar, *first, context))
            }
            _ => self.construct(shape, |this| this.list(components, literal)),
        }
    }

    fn composite(&mut self, id: Id) {
        let (ty, parts) = (self.module[id].ty, self.module.arguments_from(id, 0));
        let is_splat = parts.split_first().is_some_and(|(&first, rest)| is_splat(self.module, ty, first, rest));
        if parts.is_empty() {
            return L::zero(self, ty);
        }
        L::type_name(self, ty);
        self.push("(");
        self.arguments(if is_splat { &parts[..1] } else { parts });
        self.push(")");
    }

    fn shuffle(&mut self, id: Id, context: Precedence) {
        let module = self.module;
        match (runs(module, id).next(), runs(module, id).nth(1)) {
            (Some((source, picks)), None) => self.swizzle(source, picks, context),
            _ => {
                L::type_name(self, module[id].ty);
                self.push("(");
                self.list(runs(module, id), |this, (source, picks)| this.swizzle(source, picks, Precedence::Argument));
                self.push(")");
            }
        }
    }

    /// Writes these components of `vector`. All of them in their order are the vector itself; so is a scalar's only one.
    pub fn swizzle(&mut self, vector: Id, picks: impl ExactSizeIterator<Item = u32> + Clone, context: Precedence) {
        let size = self.module.vector_size(self.module[vector].ty).unwrap_or(1);
        if picks.clone().eq(0..size) {
            return self.value(vector, context);
        } else if let Some(whole) = self.module.value(vector).filter(|_| !self.names.has(vector)) {
            let parts: Vec<u64> = picks.map(|pick| whole.broadcast(pick as usize)).collect();
            let shape = Shape { rows: parts.len() as u8, ..whole.shape };
            return self.constant_value(&Value::new(shape, &parts), context);
        }
        self.value(vector, Precedence::Postfix);
        self.push(".");
        picks.for_each(|pick| self.push(COMPONENTS.get(pick as usize).unwrap_or(&"x")));
    }
}
