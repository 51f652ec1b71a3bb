//! Calls to built-in functions, and the rules about their arguments' values.

use std::ops::RangeInclusive;

use shadewright_spirv::Op;
use smallvec::SmallVec;

use super::fold::Folder;
use super::*;
use crate::builtins::formula::Machine;
use crate::builtins::{Builtin, Lowering, Overload, Properties, Role};
use crate::words::Word;

impl Checker<'_> {
    /// The arguments have been checked; `phase` is the latest of theirs.
    #[inline(never)]
    pub(super) fn builtin_call(
        &mut self,
        id: ExprId,
        callee: ExprId,
        builtin: Builtin,
        arguments: &[ExprId],
        phase: Phase,
    ) -> Checked<Info> {
        let mut index = builtin.overloads().start;
        let mut info = if Overload::at(index).is(Properties::CUSTOM) {
            self.custom_call(id, callee, builtin, arguments, phase)?
        } else {
            let [] = self.template(callee)?;
            let types: SmallVec<[_; 8]> = arguments.iter().map(|&argument| self.ty(argument)).collect();
            let mut fit =
                |index| Some((index, Overload::at(index).fit(&types, phase == Phase::Const, &mut self.types)?));
            let Some((found, fit)) = builtin.overloads().find_map(&mut fit) else {
                return Err(self.no_overload(id, builtin, arguments));
            };
            index = found;
            arguments.iter().zip(fit.parameters).try_for_each(|(&argument, ty)| self.convert(argument, ty))?;
            self.tabled_call(id, Overload::at(index), arguments, fit.result, phase)?
        };
        info.detail = Detail::Overload(index);
        let overload = Overload::at(index);
        if !overload.is(Properties::CONST) {
            self.builtin_effects(id, overload, arguments)?;
        }
        Ok(info)
    }

    #[cold]
    pub(super) fn no_overload(&mut self, id: ExprId, builtin: Builtin, arguments: &[ExprId]) -> Reported {
        self.report(errors::no_overload(self.span(id), builtin, &self.show_all(arguments)))
    }

    fn tabled_call(
        &mut self,
        id: ExprId,
        overload: &Overload,
        arguments: &[ExprId],
        result: Type,
        phase: Phase,
    ) -> Checked<Info> {
        self.argument_values(id, overload, arguments)?;
        if overload.is(Properties::CONST) {
            Ok(Info::new(result, phase, self.fold_call(id, overload, arguments, result)?))
        } else {
            Ok(Info::runtime(result))
        }
    }

    fn custom_call(
        &mut self,
        id: ExprId,
        callee: ExprId,
        builtin: Builtin,
        arguments: &[ExprId],
        phase: Phase,
    ) -> Checked<Info> {
        let pointee = arguments.first().and_then(|&first| match self.types.kind(self.ty(first)) {
            Kind::Pointer(space, to, _) => Some((space, to, self.types.kind(to))),
            _ => None,
        });
        let result = match (builtin, arguments, pointee) {
            (Builtin::Bitcast, &[operand], _) => return self.bitcast(id, callee, operand, phase),
            (Builtin::BufferView, [_, _], Some((.., Kind::Buffer(size))))
            | (Builtin::BufferArrayView, [_, _, _], Some((.., Kind::Buffer(size)))) => {
                return self.buffer_view(callee, arguments, size);
            }
            (Builtin::ArrayLength, [_], Some((.., Kind::Array(_, Count::Runtime))))
            | (Builtin::BufferLength, [_], Some((.., Kind::Buffer(_)))) => Type::U32,
            (Builtin::WorkgroupUniformLoad, [_], Some((Space::Workgroup, _, Kind::Atomic(inner)))) => inner,
            (Builtin::WorkgroupUniformLoad, [_], Some((Space::Workgroup, to, _)))
                if self.types.is_constructible(to) =>
            {
                to
            }
            _ if Overload::at(builtin.overloads().start).is(Properties::MATRIX) => {
                return self.subgroup_matrix_call(id, callee, builtin, arguments).map(Info::runtime);
            }
            _ => return Err(self.no_overload(id, builtin, arguments)),
        };
        self.template(callee).map(|[]| Info::runtime(result))
    }

    fn bitcast(&mut self, id: ExprId, callee: ExprId, operand: ExprId, phase: Phase) -> Checked<Info> {
        let [to] = self.template(callee)?;
        let (to, from) = (self.type_specifier(to)?, self.ty(operand));
        let is_abstract = from.is_basic() && from.scalar() == Type::ABSTRACT_INT && from.with_scalar(Type::U32) == to;
        // Chrome takes a negative number as `i32`, where the specification has an error.
        if is_abstract && self.known_components(operand).iter().all(|&bits| bits as i64 >= 0) {
            self.convert(operand, to)?;
        }
        let from = self.concretize(operand)?;
        let is_numeric = |ty: Type| ty.is_scalar_or_vector() && ty.is_in(family::CONCRETE_NUMBER);
        let fits = is_numeric(from) && is_numeric(to) && self.types.facts(from).size == self.types.facts(to).size;
        require!(self, fits, errors::bad_bitcast(self.span(id), &self.show(from), &self.show(to)));
        let Some(value) = self.known(operand) else { return Ok(Info::new(to, phase, None)) };
        let value = Folder::default().apply(Op::Bitcast, to, &[value]);
        let is_finite = value.components().iter().all(|&bits| to.format().to_f64(bits).is_finite());
        require!(self, is_finite, errors::not_finite(self.span(id), &self.show(to)));
        Ok(Info::new(to, phase, Some(self.constants.add(value.components()))))
    }

    fn builtin_effects(&mut self, id: ExprId, overload: &Overload, arguments: &[ExprId]) -> Checked<()> {
        let (span, builtin) = (self.span(id), overload.builtin);
        for (property, extension) in
            [(Properties::SUBGROUP, Extension::Subgroups), (Properties::MATRIX, Extension::SubgroupMatrix)]
        {
            let is_missing = overload.is(property) && !self.is_enabled(extension);
            require!(self, !is_missing, errors::not_enabled(span, &format!("`{builtin}`"), extension));
        }
        if !matches!(overload.lowering, Lowering::Texture) {
            if overload.is(Properties::READS) {
                self.note_read(self.info(arguments[0]).root);
            }
            if overload.is(Properties::WRITES) {
                self.note_write(self.info(arguments[0]).root);
            }
        }
        self.has_resource_barriers |= matches!(builtin, Builtin::StorageBarrier | Builtin::TextureBarrier);
        self.has_divergent_expressions |=
            !arguments.is_empty() && overload.is(Properties::BARRIER | Properties::SUBGROUP | Properties::MATRIX);
        if let Some(body) = &mut self.body {
            let (fragment, compute) = (Properties::FRAGMENT, Properties::COMPUTE);
            let excluding = [fragment | compute | Properties::NOT_VERTEX, compute, fragment];
            for (&stage, _) in Stage::ALL.iter().zip(excluding).filter(|&(_, properties)| overload.is(properties)) {
                body.effects.not_in[stage as usize].get_or_insert((span, Restricted::Call(builtin)));
            }
            body.effects.collective[0] |= overload.is(Properties::DERIVATIVE | Properties::BARRIER);
            body.effects.collective[1] |= overload.is(Properties::SUBGROUP | Properties::MATRIX);
        }
        Ok(())
    }

    /// The errors that some arguments cause whatever the others are.
    fn argument_values(&mut self, id: ExprId, overload: &Overload, arguments: &[ExprId]) -> Checked<()> {
        use Builtin::*;
        let span = self.span(id);
        match (overload.builtin, arguments) {
            (Clamp, &[_, low, high]) => {
                require!(self, !self.any_pair(low, high, |low, high| low > high), errors::clamp_bounds(span));
            }
            (Smoothstep, &[low, high, _]) => {
                require!(self, !self.any_pair(low, high, |low, high| low == high), errors::equal_edges(span));
            }
            (ExtractBits | InsertBits, &[.., offset, count]) => {
                require!(
                    self,
                    !self.any_pair(offset, count, |offset, count| offset + count > 32.0),
                    errors::bit_range(span)
                );
            }
            (Ldexp, &[fraction, exponent]) => {
                let format = self.ty(fraction).format();
                let bias = (format.to_f64(format.largest()).to_bits() >> 52) as i64 - 1023;
                self.in_range(exponent, i64::MIN..=(bias + 1).min(1024), "the exponent")?;
            }
            (QuantizeToF16 | Pack2x16float, &[e]) if self.info(e).constant.is_some() && !self.unevaluated => {
                let Info { ty, constant, .. } = *self.info(e);
                self.convert_constant(constant.unwrap_or(Constant::ZERO), ty, ty.with_scalar(Type::F16), self.span(e))?;
            }
            (SubgroupBroadcast, &[_, lane]) => self.const_in_range(lane, 0..=127, "the invocation's id")?,
            (QuadBroadcast, &[_, lane]) => self.const_in_range(lane, 0..=3, "the invocation's id")?,
            (SubgroupShuffle | SubgroupShuffleDown | SubgroupShuffleUp | SubgroupShuffleXor, &[_, lane]) => {
                self.in_range(lane, 0..=127, "the second argument")?;
            }
            _ if matches!(overload.lowering, Lowering::Texture) => {
                for (role, argument) in self.roles(overload, arguments) {
                    match role {
                        Role::Offset => self.const_in_range(argument, -8..=7, "a texel offset")?,
                        Role::Component => self.const_in_range(argument, 0..=3, "the component to gather")?,
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether corresponding components of two known values are related so.
    fn any_pair(&self, a: ExprId, b: ExprId, related: impl Fn(f64, f64) -> bool) -> bool {
        let format = self.ty(a).format();
        self.known_components(a).iter().zip(self.known_components(b)).any(|(&a, &b)| match format.width() {
            // Too wide for an `f64`, but only their order matters.
            64 if !format.is_float() => related(((a as i64).cmp(&(b as i64)) as i8).into(), 0.0),
            _ => related(format.to_f64(a), format.to_f64(b)),
        })
    }

    fn in_range(&mut self, id: ExprId, range: RangeInclusive<i64>, what: &str) -> Checked<()> {
        let format = self.ty(id).format();
        match self.known_components(id).iter().map(|&bits| format.to_i64(bits)).find(|value| !range.contains(value)) {
            Some(value) if value < *range.start() => {
                Err(self.report(errors::too_small(self.span(id), what, *range.start(), value)))
            }
            Some(value) => Err(self.report(errors::too_large(self.span(id), what, *range.end(), value))),
            None => Ok(()),
        }
    }

    fn const_in_range(&mut self, id: ExprId, range: RangeInclusive<i64>, what: &str) -> Checked<()> {
        require!(self, self.info(id).phase == Phase::Const, self.too_late(id, Phase::Const, what));
        self.in_range(id, range, what)
    }
}
