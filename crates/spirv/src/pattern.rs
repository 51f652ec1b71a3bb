//! Which kind of operand comes next. The decoder drives this with words, the assembler with tokens.

use crate::grammar::{Run, set_bits};
use crate::{Category, OperandKind, OperandSpec, Quantifier, Row};

static ANY_IDS: [OperandSpec; 1] = [OperandSpec::new(OperandKind::IdRef, Quantifier::Any, Run(0, 0))];
static ONE_ID: [OperandSpec; 1] = [OperandSpec::new(OperandKind::IdRef, Quantifier::One, Run(0, 0))];
static ONE_INTEGER: [OperandSpec; 1] = [OperandSpec::new(OperandKind::LiteralInteger, Quantifier::One, Run(0, 0))];

/// The operands that an instruction still expects. Pairs are split, so no composite kind comes out.
#[derive(Clone)]
pub struct Pattern {
    operands: &'static [OperandSpec],
    /// Of the enumerant just read, or the second of a pair; they come before the rest. None has parameters itself.
    parameters: &'static [OperandSpec],
    /// The kind of the mask just read, and those of its bits whose parameters are still to come.
    mask_kind: OperandKind,
    mask_bits: u32,
    /// What may follow the last operand.
    tail: &'static [OperandSpec],
}

impl Pattern {
    /// Expects these operands, which are usually those of an opcode's row.
    #[inline]
    pub fn new(operands: &'static [OperandSpec]) -> Self {
        Pattern { operands, parameters: &[], mask_kind: OperandKind::IdRef, mask_bits: 0, tail: &[] }
    }

    /// The operands of a non-semantic instruction. A later revision of its set may add ids at the end.
    pub fn non_semantic(operands: &'static [OperandSpec]) -> Self {
        Pattern { tail: &ANY_IDS, ..Self::new(operands) }
    }

    /// The operands that follow the opcode `row` inside `OpSpecConstantOp`.
    pub fn embedded(row: &Row) -> Self {
        Self::new(&row.operands()[usize::from(row.has_result_type()) + usize::from(row.has_result())..])
    }

    /// What follows `enumerant` where `rest` is still expected, if that is one list and so needs no pattern.
    #[inline(always)]
    pub fn after_enumerant(enumerant: &Row, rest: &'static [OperandSpec]) -> Option<&'static [OperandSpec]> {
        match (enumerant.operands(), rest) {
            ([], only) | (only, []) => Some(only),
            _ => None,
        }
    }

    /// Advances to the next operand: its kind, and whether the instruction may end before it.
    #[inline(always)]
    pub fn advance(&mut self) -> Option<(OperandKind, bool)> {
        if self.mask_bits != 0 {
            self.expect_next_bit();
        }
        let list = if self.parameters.is_empty() { &mut self.operands } else { &mut self.parameters };
        let (spec, rest) = list.split_first().or_else(|| self.tail.split_first())?;
        if spec.quantifier != Quantifier::Any {
            *list = rest;
        }
        let is_optional = spec.quantifier != Quantifier::One;
        let (first, second) = match spec.kind {
            // Only `OpSwitch` has this pair, and its literal is as wide as the selector.
            OperandKind::PairLiteralIntegerIdRef => (OperandKind::LiteralContextDependentNumber, &ONE_ID),
            OperandKind::PairIdRefLiteralInteger => (OperandKind::IdRef, &ONE_INTEGER),
            OperandKind::PairIdRefIdRef => (OperandKind::IdRef, &ONE_ID),
            kind => return Some((kind, is_optional)),
        };
        self.parameters = second;
        Some((first, is_optional))
    }

    #[inline]
    fn expect_next_bit(&mut self) {
        while self.parameters.is_empty()
            && let Some(bit) = set_bits(self.mask_bits).next()
        {
            self.mask_bits ^= bit;
            self.parameters = self.mask_kind.enumerant(bit).map_or(&[], Row::operands);
        }
    }

    /// Expects the parameters of the enumerant or mask just read. False if the grammar does not know it.
    #[inline]
    pub fn expect_parameters(&mut self, kind: OperandKind, value: u32) -> bool {
        if kind.category() == Category::BitEnum {
            if value != 0 {
                (self.mask_kind, self.mask_bits) = (kind, value);
            }
            return set_bits(value).all(|bit| kind.enumerant(bit).is_some());
        }
        let Some(row) = kind.enumerant(value) else { return false };
        if !row.operands().is_empty() {
            self.parameters = row.operands();
        }
        true
    }
}
