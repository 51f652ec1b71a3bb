//! Entry points and their interfaces (section 13).

use super::attribute::Attributes;
use super::*;
use crate::words::{AttributeName, BuiltinValue};

/// The inputs, or the outputs, seen so far.
struct Slots {
    entry_point: Span,
    stage: Stage,
    is_output: bool,
    builtins: Vec<(BuiltinValue, Span)>,
    locations: FxHashMap<(u32, Option<u8>), Span>,
    colors: FxHashMap<u8, Span>,
}

impl Checker<'_> {
    /// Checks `@workgroup_size` and `@subgroup_size`, and returns the arguments of the former.
    pub(super) fn compute_attributes(
        &mut self,
        attributes: Attributes,
        stage: Option<Stage>,
        name: Span,
    ) -> Checked<List<ExprId>> {
        if stage != Some(Stage::Compute) {
            let misplaced =
                attributes.get(AttributeName::WorkgroupSize).or(attributes.get(AttributeName::SubgroupSize));
            return match misplaced {
                Some(attribute) => {
                    Err(self.report(errors::attribute_needs(attribute.span, attribute.name, "`@compute`")))
                }
                None => Ok(List::EMPTY),
            };
        }
        let Some(list) = attributes.arguments(AttributeName::WorkgroupSize) else {
            return Err(self.report(errors::attribute_needs(name, AttributeName::Compute, "`@workgroup_size`")));
        };
        self.workgroup_size(&self.tree[list])?;
        if let Some(argument) = attributes.argument(AttributeName::SubgroupSize) {
            let (what, span) = ("a subgroup size", self.span(argument));
            self.needs(Extension::SubgroupSizeControl, span, "`@subgroup_size`")?;
            let size = self.early_integer(argument, Phase::Override, what)?.unwrap_or(1);
            require!(self, size > 0 && size.count_ones() == 1, errors::not_a_power_of_two(span, what, size));
        }
        Ok(list)
    }

    fn workgroup_size(&mut self, sizes: &[ExprId]) -> Checked<()> {
        let what = "a workgroup size";
        let mut common = Type::ABSTRACT_INT;
        for &size in sizes {
            let ty = self.early_value(size, Phase::Override, what)?.ty;
            self.expect_integer(size, what, ty)?;
            common = self.types.common(common, ty).ok_or_else(|| self.report(self.mismatch(size, common, what)))?;
        }
        let (common, mut invocations) = (self.types.concrete(common), 1i64);
        for &size in sizes {
            self.convert(size, common)?;
            let (value, span) = (self.integer(size).unwrap_or(1), self.span(size));
            require!(self, value >= 1, errors::too_small(span, what, 1, value));
            invocations = invocations.saturating_mul(value);
            require!(
                self,
                invocations <= u32::MAX.into(),
                errors::too_large(span, "a workgroup", u32::MAX.into(), invocations)
            );
        }
        Ok(())
    }

    pub(super) fn interface(&mut self, entry: &EntryPoint, function: &syntax::Function, result: Type) -> Checked<()> {
        let slots = |is_output| Slots {
            entry_point: function.ident.span,
            stage: entry.stage,
            is_output,
            builtins: Vec::new(),
            locations: FxHashMap::default(),
            colors: FxHashMap::default(),
        };
        let (mut inputs, mut outputs) = (slots(false), slots(true));
        for (parameter, &io) in function.parameters.ids().zip(&entry.parameters) {
            let (ty, span) = (self.local_type(parameter), self.tree[parameter].declaration.ident.span);
            self.interface_item(ty, io, span, &mut inputs)?;
        }
        if let Some(specifier) = function.result {
            self.interface_item(result, entry.result, self.span(specifier), &mut outputs)?;
        }
        let has_position = outputs.builtins.iter().any(|&(value, _)| value == BuiltinValue::Position);
        require!(self, has_position || entry.stage != Stage::Vertex, errors::no_position(function.ident.span));
        Ok(())
    }

    fn interface_item(&mut self, ty: Type, io: Io, span: Span, slots: &mut Slots) -> Checked<()> {
        if self.types.members(ty).is_empty() {
            return self.slot(ty, io, span, slots);
        }
        (0..self.types.members(ty).len()).try_for_each(|at| {
            let member = self.types.members(ty)[at];
            self.slot(member.ty, member.io, member.span, slots)
        })
    }

    fn slot(&mut self, ty: Type, io: Io, span: Span, slots: &mut Slots) -> Checked<()> {
        let Slots { stage, is_output, .. } = *slots;
        let direction = if is_output { "output" } else { "input" };
        if let Some((value, _)) = io.builtin {
            require!(
                self,
                value.row().exists_in(stage, is_output),
                errors::io_not_in_stage(span, &format!("`{value}`"), stage, direction)
            );
            if let Some(&(_, earlier)) = slots.builtins.iter().find(|&&(seen, _)| seen == value) {
                return Err(self.report(errors::repeated_builtin(slots.entry_point, value, direction, earlier, span)));
            }
            slots.builtins.push((value, span));
            return Ok(());
        }
        if let Some(color) = io.color {
            let is_fetched = stage == Stage::Fragment && !is_output;
            require!(self, is_fetched, errors::io_not_in_stage(span, "a `@color`", stage, direction));
            let earlier = slots.colors.insert(color, span);
            return earlier.map_or(Ok(()), |earlier| Err(self.report(errors::repeated_io(span, "color", earlier))));
        }
        let Some(location) = io.location else { return Err(self.report(errors::no_io_attribute(span, direction))) };
        require!(self, stage != Stage::Compute, errors::io_not_in_stage(span, "a `@location`", stage, direction));
        let may_blend = io.blend_src.is_none() || (stage == Stage::Fragment && is_output);
        require!(self, may_blend, errors::io_not_in_stage(span, "`@blend_src`", stage, direction));
        let is_interpolated = is_output == (stage == Stage::Vertex);
        require!(self, !is_interpolated || ty.is_float() || io.interpolation.is_some(), errors::integer_not_flat(span));
        match slots.locations.insert((location, io.blend_src), span) {
            Some(earlier) => Err(self.report(errors::repeated_io(span, "location", earlier))),
            None => Ok(()),
        }
    }

    /// The rules about everything that an entry point reaches.
    pub(super) fn static_accesses(&mut self, entry: &EntryPoint) -> Checked<()> {
        let Function { effects, syntax: syntax::Function { ident, .. }, .. } = &self.functions[entry.function];
        let name = &self.tree[ident.name];
        if let Some((span, restricted)) = effects.not_in[entry.stage as usize] {
            let what = match restricted {
                Restricted::Discard => "`discard`".to_owned(),
                Restricted::Call(builtin) => format!("`{builtin}`"),
                Restricted::Variable(id) => {
                    let Variable { ident, space, .. } = self.variables[id];
                    let kind = if space == Space::Workgroup { "workgroup variable" } else { "writable resource" };
                    format!("the {kind} `{}`", &self.tree[ident.name])
                }
            };
            return Err(self.report(errors::not_in_stage(span, &what, entry.stage, name, ident.span)));
        }
        // All immediate data shares one slot, which sorts first.
        let used = effects.uses.iter().map(|id| &self.variables[id]);
        let mut bound: Vec<_> = used.filter(|it| it.binding.is_some() || it.space == Space::Immediate).collect();
        bound.sort_by_key(|variable| variable.binding);
        match bound.windows(2).find(|pair| pair[0].binding == pair[1].binding) {
            Some(pair) => {
                let what =
                    if pair[0].binding.is_some() { "at the same group and binding" } else { "of immediate data" };
                Err(self.report(errors::binding_collision(pair[1].ident.span, name, what, pair[0].ident.span)))
            }
            None => Ok(()),
        }
    }
}
