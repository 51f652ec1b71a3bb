//! Constants, and printing any value as an operand.

use shadewright_source::limits::dx as limits;

use super::codes::constant::*;
use super::operator::{binary_operator, cast_operator, comparison};
use super::text::quoted;
use super::types::{Type, braces};
use super::*;

/// A signed number, whose sign is in the lowest bit.
pub(super) fn signed(encoded: u64) -> i64 {
    match encoded {
        1 => i64::MIN,
        _ if encoded & 1 == 1 => -((encoded >> 1) as i64),
        _ => (encoded >> 1) as i64,
    }
}

/// Six decimals if they are exact, else the bits of the `double`.
fn print_float(value: f64, out: &mut Listing) {
    let decimal = format!("{value:.6e}");
    match decimal.split_once('e').filter(|_| decimal.parse() == Ok(value)) {
        Some((digits, exponent)) => write!(out, "{digits}e{:+03}", exponent.parse::<i32>().expect("Rust wrote it")),
        None => write!(out, "0x{:X}", value.to_bits()),
    }
}

/// A `float` as a `double`. A conversion would quieten a signalling NaN.
fn widen(bits: u32) -> f64 {
    let not_finite = u64::from(bits >> 31) << 63 | 0x7FF << 52 | u64::from(bits & 0x7F_FFFF) << 29;
    if f32::from_bits(bits).is_finite() { f32::from_bits(bits).into() } else { f64::from_bits(not_finite) }
}

impl<'a> Module<'a> {
    pub(super) fn read_constants(&mut self, block: Block<'a>) -> Result<()> {
        let mut ty = self.types.derive(Type::Integer(32));
        for record in block.records() {
            if record.code == SETTYPE {
                ty = self.types.id(record.split::<1>()?.0[0], record)?;
            } else {
                self.values.push(Value { ty, kind: ValueKind::Constant(record), name: String::new() });
            }
        }
        Ok(())
    }

    /// The value of an integer constant.
    pub(super) fn integer(&self, id: u64) -> Option<u64> {
        match self.values.get(id as usize)?.kind {
            ValueKind::Constant(Record { code: NULL, .. }) => Some(0),
            ValueKind::Constant(Record { code: INTEGER, operands: &[encoded], .. }) => Some(signed(encoded) as u64),
            _ => None,
        }
    }

    /// A value after its type.
    pub(super) fn print_typed(&self, id: u64, used_in: Record, depth: usize, out: &mut Listing) -> Result<()> {
        self.types.print(self.value(id, used_in)?.ty, out);
        self.print_value(id, used_in, depth, out.push(" "))
    }

    /// `depth` counts the constants that enclose this one.
    pub(super) fn print_value(&self, id: u64, used_in: Record, depth: usize, out: &mut Listing) -> Result<()> {
        let value = self.value(id, used_in)?;
        match value.kind {
            ValueKind::Global => _ = out.push("@").push(&value.name),
            ValueKind::Local => _ = out.push("%").push(&value.name),
            ValueKind::Constant(record) => {
                limits::BITCODE_DEPTH.check(depth)?;
                self.print_constant(value.ty, record, depth + 1, out)?;
            }
        }
        out.check()
    }

    fn print_constant(&self, ty: TypeId, record: Record, depth: usize, out: &mut Listing) -> Result<()> {
        match (record.code, record.operands, &self.types[ty]) {
            (UNDEF, ..) => _ = out.push("undef"),
            (NULL, _, Type::Pointer(..)) => _ = out.push("null"),
            (NULL, _, Type::Integer(_) | Type::Simple(_)) => self.print_number(ty, &[0, 0], record, out)?,
            (NULL, ..) => _ = out.push("zeroinitializer"),
            (INTEGER, &[encoded], _) => self.print_number(ty, &[signed(encoded) as u64], record, out)?,
            (WIDE_INTEGER, words, Type::Integer(_)) => {
                out.push("u0x");
                words.iter().rev().for_each(|&word| write!(out, "{:016X}", signed(word)));
            }
            (FLOAT, words, _) => self.print_number(ty, words, record, out)?,
            (STRING, characters, _) => _ = out.push("c").push(&quoted(characters)),
            (CSTRING, characters, _) => _ = out.push("c").push(&quoted(&[characters, &[0]].concat())),
            (AGGREGATE | DATA, parts, aggregate) => {
                let [open, close] = match aggregate {
                    Type::Struct { is_packed, .. } => braces(parts.is_empty(), *is_packed),
                    Type::Vector(..) => ["<", ">"],
                    _ => ["[", "]"],
                };
                out.push(open);
                for (at, &part) in parts.iter().enumerate() {
                    if record.code == AGGREGATE {
                        self.print_typed(part, record, depth, out.separate(at))?;
                    } else {
                        let element = self.types.part(ty, None, record)?;
                        self.types.print(element, out.separate(at));
                        self.print_number(element, &[part], record, out.push(" "))?;
                    }
                }
                out.push(close);
            }
            _ => self.print_expression(ty, record, depth, out)?,
        }
        Ok(())
    }

    fn print_number(&self, ty: TypeId, words: &[u64], record: Record, out: &mut Listing) -> Result<()> {
        match (&self.types[ty], words) {
            (Type::Integer(1), [bits, ..]) => _ = out.push(if bits & 1 == 0 { "false" } else { "true" }),
            (Type::Integer(width), [bits, ..]) => {
                let unused = 64u32.saturating_sub(*width);
                write!(out, "{}", ((bits << unused) as i64) >> unused);
            }
            (Type::Simple("half"), [bits, ..]) => write!(out, "0xH{:04X}", *bits as u16),
            (Type::Simple("float"), [bits, ..]) => print_float(widen(*bits as u32), out),
            (Type::Simple("double"), [bits, ..]) => print_float(f64::from_bits(*bits), out),
            (Type::Simple("x86_fp80"), [high, low]) => write!(out, "0xK{high:016X}{:04X}", *low as u16),
            (Type::Simple("fp128"), [low, high]) => write!(out, "0xL{low:016X}{high:016X}"),
            (Type::Simple("ppc_fp128"), [low, high]) => write!(out, "0xM{low:016X}{high:016X}"),
            _ => return Err(record.fault("a number does not suit its type")),
        }
        Ok(())
    }

    fn print_expression(&self, ty: TypeId, record: Record, depth: usize, out: &mut Listing) -> Result<()> {
        let (mut pointee, mut target) = (None, None);
        let (name, operands) = match (record.code, record.operands) {
            (CE_BINOP, &[op, a, b, ..]) => {
                (binary_operator(op, record.optional(3), self.types.scalar(ty), record)?, vec![a, b])
            }
            (CE_CAST, &[op, _, value]) => {
                target = Some(ty);
                (cast_operator(op, record)?.to_owned(), vec![value])
            }
            (CE_GEP | CE_INBOUNDS_GEP, [_, _, ..]) => {
                // Types and values come by turns, perhaps after the type that is pointed to.
                let operands: Vec<_> =
                    record.operands.iter().skip(record.operands.len() % 2 + 1).step_by(2).copied().collect();
                pointee = Some(self.types.pointee(self.value(operands[0], record)?.ty, record)?);
                (
                    if record.code == CE_INBOUNDS_GEP { "getelementptr inbounds" } else { "getelementptr" }.to_owned(),
                    operands,
                )
            }
            (CE_SELECT, &[condition, a, b]) => ("select".to_owned(), vec![condition, a, b]),
            (CE_EXTRACTELT, &[_, vector, .., index]) => ("extractelement".to_owned(), vec![vector, index]),
            (CE_INSERTELT, &[vector, element, .., index]) => ("insertelement".to_owned(), vec![vector, element, index]),
            (CE_SHUFFLEVEC, &[a, b, mask]) | (CE_SHUFVEC_EX, &[_, a, b, mask]) => {
                ("shufflevector".to_owned(), vec![a, b, mask])
            }
            (CE_CMP, &[_, a, b, predicate]) => (comparison(predicate, 0, record)?, vec![a, b]),
            (code, _) => {
                return Err(record.fault(format!("a constant with code {code} is malformed, or has no place in DXIL")));
            }
        };
        out.push(&name).push(" (");
        if let Some(pointee) = pointee {
            self.types.print(pointee, out);
            out.push(", ");
        }
        for (at, &operand) in operands.iter().enumerate() {
            self.print_typed(operand, record, depth, out.separate(at))?;
        }
        if let Some(target) = target {
            self.types.print(target, out.push(" to "));
        }
        out.push(")");
        Ok(())
    }
}
