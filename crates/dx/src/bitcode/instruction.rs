//! Instructions: from a record to the type of its result and the pieces of its text.

use std::borrow::Cow;

use super::attributes::FUNCTION;
use super::codes::function::*;
use super::constants::signed;
use super::globals::{alignment, calling_convention};
use super::operator::{binary_operator, cast_operator, comparison};
use super::types::Type;
use super::*;

const ORDERINGS: &str = "notatomic unordered monotonic acquire release acq_rel seq_cst";

/// Text, or something whose text is not known until the whole function has been read.
pub(super) enum Piece {
    Text(Cow<'static, str>),
    Type(TypeId),
    Value(u64),
    /// A value after its type.
    Typed(u64),
    Successor(u64),
    Predecessor(u64),
    /// An attribute list, and the slot in it.
    Attributes(u64, u64),
    Metadata(u64),
    /// The number of a DXIL operation, to be named in a comment.
    Operation(u64),
}

pub(super) struct Decoder<'m, 'a> {
    module: &'m mut Module<'a>,
    record: Record<'a>,
    rest: &'a [u64],
    pieces: &'m mut Vec<Piece>,
}

impl<'m, 'a> Decoder<'m, 'a> {
    pub fn new(module: &'m mut Module<'a>, record: Record<'a>, pieces: &'m mut Vec<Piece>) -> Self {
        Self { module, record, rest: record.operands, pieces }
    }

    /// The type of the result if there is one, and whether the instruction ends its basic block.
    pub fn instruction(mut self) -> Result<(Option<TypeId>, bool)> {
        let code = self.record.code;
        let result = match code {
            RET | BR | SWITCH | UNREACHABLE | INDIRECTBR | RESUME => return self.terminator().map(|()| (None, true)),
            INVOKE => return self.call(true).map(|ty| (Some(ty), true)),
            STORE_OLD | STOREATOMIC_OLD | STORE | STOREATOMIC => return self.store().map(|()| (None, false)),
            FENCE => return self.text("fence").ordering().map(|_| (None, false)),
            CALL => self.call(false),
            BINOP | CMP | CMP2 => self.binary(code != BINOP),
            CAST => self.cast(),
            GEP_OLD | INBOUNDS_GEP_OLD | GEP => self.element_pointer(),
            SELECT | VSELECT => self.select(),
            EXTRACTELT | INSERTELT | SHUFFLEVEC => self.vector(),
            PHI => self.phi(),
            ALLOCA => self.alloca(),
            LOAD | LOADATOMIC => self.load(code == LOADATOMIC),
            VAARG => self.va_arg(),
            EXTRACTVAL | INSERTVAL => self.aggregate(code == INSERTVAL),
            CMPXCHG_OLD | CMPXCHG => self.compare_exchange(code == CMPXCHG),
            ATOMICRMW => self.read_modify_write(),
            LANDINGPAD => self.landing_pad(),
            _ => Err(self.record.fault(format!("{code} is not an instruction of LLVM 3.7"))),
        };
        Ok((Some(result?), false))
    }

    fn number(&mut self) -> Result<u64> {
        self.rest.split_off_first().copied().ok_or_else(|| self.record.too_short())
    }

    fn ty(&mut self) -> Result<TypeId> {
        self.number().and_then(|number| self.module.types.id(number, self.record))
    }

    /// A value whose type is known already.
    fn value(&mut self) -> Result<u64> {
        let (number, next) = (self.number()?, self.module.values.len() as u32);
        Ok(if self.module.has_relative_ids { next.wrapping_sub(number as u32).into() } else { number })
    }

    /// A value, whose type follows it if it is not defined yet.
    fn typed_value(&mut self) -> Result<(u64, TypeId)> {
        let id = self.value()?;
        Ok((id, self.module.values.get(id as usize).map(|value| value.ty).map_or_else(|| self.ty(), Ok)?))
    }

    fn put(&mut self, piece: Piece) -> &mut Self {
        self.pieces.push(piece);
        self
    }

    fn text(&mut self, text: impl Into<Cow<'static, str>>) -> &mut Self {
        self.put(Piece::Text(text.into()))
    }

    /// An operation and its operands, each after its type.
    fn operation(&mut self, name: impl Into<Cow<'static, str>>, operands: &[u64]) -> &mut Self {
        self.text(name);
        for (at, &operand) in operands.iter().enumerate() {
            self.text(if at == 0 { " " } else { ", " }).put(Piece::Typed(operand));
        }
        self
    }

    fn align(&mut self, encoded: u64) -> Result<()> {
        alignment(encoded, self.record)?.map(|bytes| self.text(format!(", align {bytes}")));
        Ok(())
    }

    /// Reads and prints an ordering and a synchronisation scope.
    fn ordering(&mut self) -> Result<&'static str> {
        let (ordering, scope) = (self.number()?, self.number()?);
        let ordering = self.record.choose(ORDERINGS, ordering, "an ordering")?;
        self.text(if scope == 0 { " singlethread " } else { " " }).text(ordering);
        Ok(ordering)
    }

    fn binary(&mut self, is_comparison: bool) -> Result<TypeId> {
        let ((left, ty), right, op) = (self.typed_value()?, self.value()?, self.number()?);
        let (flags, types) = (self.rest.first().copied().unwrap_or(0), &mut self.module.types);
        let (name, result) = if is_comparison {
            let boolean = types.derive(Type::Integer(1));
            (comparison(op, flags, self.record)?, types.shaped_like(ty, boolean))
        } else {
            (binary_operator(op, flags, types.scalar(ty), self.record)?, ty)
        };
        self.operation(name, &[left]).text(", ").put(Piece::Value(right));
        Ok(result)
    }

    fn cast(&mut self) -> Result<TypeId> {
        let ((value, _), ty, op) = (self.typed_value()?, self.ty()?, self.number()?);
        self.operation(cast_operator(op, self.record)?, &[value]).text(" to ").put(Piece::Type(ty));
        Ok(ty)
    }

    fn element_pointer(&mut self) -> Result<TypeId> {
        let record = self.record;
        let is_in_bounds =
            if record.code == GEP { (self.number()?, self.ty()?).0 != 0 } else { record.code == INBOUNDS_GEP_OLD };
        let (base, base_type) = self.typed_value()?;
        let &Type::Pointer(mut ty, space) = self.module.types.scalar(base_type) else {
            return Err(record.fault("expected a pointer"));
        };
        self.text(if is_in_bounds { "getelementptr inbounds " } else { "getelementptr " })
            .put(Piece::Type(ty))
            .operation(",", &[base]);
        let mut is_first = true;
        while !self.rest.is_empty() {
            let (index, _) = self.typed_value()?;
            self.operation(",", &[index]);
            if !std::mem::take(&mut is_first) {
                ty = self.module.types.part(ty, self.module.integer(index), record)?;
            }
        }
        let pointer = self.module.types.derive(Type::Pointer(ty, space));
        Ok(self.module.types.shaped_like(base_type, pointer))
    }

    fn select(&mut self) -> Result<TypeId> {
        let ((if_true, ty), if_false) = (self.typed_value()?, self.value()?);
        let condition = if self.record.code == SELECT { self.value()? } else { self.typed_value()?.0 };
        self.operation("select", &[condition, if_true, if_false]);
        Ok(ty)
    }

    fn vector(&mut self) -> Result<TypeId> {
        let (vector, ty) = self.typed_value()?;
        let element = self.module.types.part(ty, None, self.record)?;
        if self.record.code == EXTRACTELT {
            let (index, _) = self.typed_value()?;
            self.operation("extractelement", &[vector, index]);
            return Ok(element);
        }
        let (second, (third, third_type), is_insertion) =
            (self.value()?, self.typed_value()?, self.record.code == INSERTELT);
        self.operation(if is_insertion { "insertelement" } else { "shufflevector" }, &[vector, second, third]);
        Ok(if is_insertion { ty } else { self.module.types.shaped_like(third_type, element) })
    }

    fn aggregate(&mut self, is_insertion: bool) -> Result<TypeId> {
        let (aggregate, whole) = self.typed_value()?;
        self.operation(if is_insertion { "insertvalue" } else { "extractvalue" }, &[aggregate]);
        if is_insertion {
            let (part, _) = self.typed_value()?;
            self.operation(",", &[part]);
        }
        let mut ty = whole;
        for &index in self.rest {
            ty = self.module.types.part(ty, Some(index), self.record)?;
            self.text(format!(", {index}"));
        }
        Ok(if is_insertion { whole } else { ty })
    }

    fn phi(&mut self) -> Result<TypeId> {
        let (ty, next) = (self.ty()?, self.module.values.len() as u64);
        self.text("phi ").put(Piece::Type(ty));
        for (at, &[value, block]) in self.rest.as_chunks().0.iter().enumerate() {
            let value = if self.module.has_relative_ids { next.wrapping_sub(signed(value) as u64) } else { value };
            self.text(if at == 0 { " [ " } else { ", [ " })
                .put(Piece::Value(value))
                .text(", ")
                .put(Piece::Predecessor(block))
                .text(" ]");
        }
        Ok(ty)
    }

    fn alloca(&mut self) -> Result<TypeId> {
        let (mut ty, count_type, count, flags) = (self.ty()?, self.ty()?, self.number()?, self.number()?);
        let (alignment, is_inalloca, has_explicit_type) = (flags & 31, flags & 32 != 0, flags & 64 != 0);
        if !has_explicit_type {
            ty = self.module.types.pointee(ty, self.record)?;
        }
        self.text(if is_inalloca { "alloca inalloca " } else { "alloca " }).put(Piece::Type(ty));
        if self.module.integer(count) != Some(1) || self.module.types[count_type] != Type::Integer(32) {
            self.operation(",", &[count]);
        }
        self.align(alignment)?;
        Ok(self.module.types.derive(Type::Pointer(ty, 0)))
    }

    /// What comes before the operands of a load or a store, and the alignment, which comes last.
    fn access(&mut self, name: &'static str, is_atomic: bool) -> Result<u64> {
        let (align, is_volatile) = (self.number()?, self.number()? != 0);
        self.text(name).text(if is_atomic { " atomic" } else { "" }).text(if is_volatile { " volatile" } else { "" });
        Ok(align)
    }

    fn load(&mut self, is_atomic: bool) -> Result<TypeId> {
        let (pointer, pointer_type) = self.typed_value()?;
        let has_type = self.rest.len() % 2 == 1;
        let ty = if has_type { self.ty()? } else { self.module.types.pointee(pointer_type, self.record)? };
        let align = self.access("load", is_atomic)?;
        self.text(" ").put(Piece::Type(ty)).operation(",", &[pointer]);
        is_atomic.then(|| self.ordering()).transpose()?;
        self.align(align).map(|()| ty)
    }

    fn store(&mut self) -> Result<()> {
        let is_atomic = matches!(self.record.code, STOREATOMIC_OLD | STOREATOMIC);
        let value_has_type = matches!(self.record.code, STORE | STOREATOMIC);
        let (pointer, _) = self.typed_value()?;
        let value = if value_has_type { self.typed_value()?.0 } else { self.value()? };
        let align = self.access("store", is_atomic)?;
        self.operation("", &[value, pointer]);
        is_atomic.then(|| self.ordering()).transpose()?;
        self.align(align)
    }

    fn compare_exchange(&mut self, comparand_has_type: bool) -> Result<TypeId> {
        let (pointer, pointer_type) = self.typed_value()?;
        let comparand = if comparand_has_type { self.typed_value()?.0 } else { self.value()? };
        let (value, is_volatile) = (self.value()?, self.number()? != 0);
        let &[.., on_failure, is_weak] = self.rest.get(2..).unwrap_or_default() else {
            return Err(self.record.too_short());
        };
        self.text(if is_weak == 0 { "cmpxchg" } else { "cmpxchg weak" });
        self.operation(if is_volatile { " volatile" } else { "" }, &[pointer, comparand, value]).ordering()?;
        let on_failure = self.record.choose(ORDERINGS, on_failure, "an ordering")?;
        self.text(" ").text(on_failure);
        let members =
            vec![self.module.types.pointee(pointer_type, self.record)?, self.module.types.derive(Type::Integer(1))];
        Ok(self.module.types.derive(Type::Struct { name: None, members: Some(members), is_packed: false }))
    }

    fn read_modify_write(&mut self) -> Result<TypeId> {
        let ((pointer, ty), value, op, is_volatile) =
            (self.typed_value()?, self.value()?, self.number()?, self.number()? != 0);
        let op = self.record.choose("xchg add sub and nand or xor max min umax umin", op, "an atomic operation")?;
        self.text(if is_volatile { "atomicrmw volatile " } else { "atomicrmw " })
            .operation(op, &[pointer, value])
            .ordering()?;
        self.module.types.pointee(ty, self.record)
    }

    fn va_arg(&mut self) -> Result<TypeId> {
        let (_, list, ty) = (self.ty()?, self.value()?, self.ty()?);
        self.operation("va_arg", &[list]).text(", ").put(Piece::Type(ty));
        Ok(ty)
    }

    fn landing_pad(&mut self) -> Result<TypeId> {
        let (ty, is_cleanup, _clauses) = (self.ty()?, self.number()? != 0, self.number()?);
        self.text("landingpad ").put(Piece::Type(ty)).text(if is_cleanup { " cleanup" } else { "" });
        while !self.rest.is_empty() {
            let (is_filter, (value, _)) = (self.number()? != 0, self.typed_value()?);
            self.operation(if is_filter { " filter" } else { " catch" }, &[value]);
        }
        Ok(ty)
    }

    fn terminator(&mut self) -> Result<()> {
        match (self.record.code, self.rest) {
            (UNREACHABLE, _) => self.text("unreachable"),
            (RET, []) => self.text("ret void"),
            (code @ (RET | RESUME), _) => {
                let (value, _) = self.typed_value()?;
                self.operation(if code == RET { "ret" } else { "resume" }, &[value])
            }
            (BR, &[target]) => self.text("br ").put(Piece::Successor(target)),
            (BR, _) => {
                let (if_true, if_false, condition) = (self.number()?, self.number()?, self.value()?);
                self.operation("br", &[condition])
                    .text(", ")
                    .put(Piece::Successor(if_true))
                    .text(", ")
                    .put(Piece::Successor(if_false))
            }
            (SWITCH, _) => {
                let (_, selector, default) = (self.ty()?, self.value()?, self.number()?);
                self.operation("switch", &[selector]).text(", ").put(Piece::Successor(default)).text(" [");
                for &[value, target] in self.rest.as_chunks().0 {
                    self.operation("\n   ", &[value]).text(", ").put(Piece::Successor(target));
                }
                self.text("\n  ]")
            }
            _ => {
                let (_, address) = (self.ty()?, self.value()?);
                self.operation("indirectbr", &[address]).text(", [");
                for (at, &target) in self.rest.iter().enumerate() {
                    self.text(if at == 0 { "" } else { ", " }).put(Piece::Successor(target));
                }
                self.text("]")
            }
        };
        Ok(())
    }

    fn call(&mut self, is_invoke: bool) -> Result<TypeId> {
        let (attributes, flags) = (self.number()?, self.number()?);
        let targets = if is_invoke { Some([self.number()?, self.number()?]) } else { None };
        // The flags of an invoke are its convention, then whether a type follows. A call has `tail` in bit 0 too.
        let (name, convention, has_type) = match is_invoke {
            true => ("invoke", flags & 0x3FF, flags >> 13 & 1),
            false if flags >> 14 & 1 != 0 => ("musttail call", flags >> 1 & 0x3FF, flags >> 15 & 1),
            false => (if flags & 1 == 0 { "call" } else { "tail call" }, flags >> 1 & 0x3FF, flags >> 15 & 1),
        };
        (has_type != 0).then(|| self.ty()).transpose()?;
        let (callee, pointer) = self.typed_value()?;
        let signature = self.module.types.pointee(pointer, self.record)?;
        let Type::Function { result, ref parameters, is_variadic } = self.module.types[signature] else {
            return Err(self.record.fault("something other than a function is called"));
        };
        let parameters = parameters.get(..=self.rest.len()).unwrap_or(parameters).to_vec();
        self.text(name).text(calling_convention(convention)).put(Piece::Attributes(attributes, 0)).text(" ");
        self.put(Piece::Type(if is_variadic { signature } else { result }))
            .text(" ")
            .put(Piece::Value(callee))
            .text("(");
        self.arguments(callee, &parameters, is_variadic, attributes)?;
        self.text(")").put(Piece::Attributes(attributes, FUNCTION));
        if let Some([normal, unwind]) = targets {
            self.text(" to ").put(Piece::Successor(normal)).text(" unwind ").put(Piece::Successor(unwind));
        }
        Ok(result)
    }

    fn arguments(&mut self, callee: u64, parameters: &[TypeId], is_variadic: bool, attributes: u64) -> Result<()> {
        let name = self.module.values.get(callee as usize).map_or("", |value| &value.name);
        let names_operation = self.module.options.name_operations && name.starts_with("dx.op.");
        let mut slot = 0;
        while slot < parameters.len() || (is_variadic && !self.rest.is_empty()) {
            let (piece, ty) = match parameters.get(slot) {
                Some(&ty) if self.module.types.is(ty, "label") => (Piece::Predecessor(self.number()?), ty),
                Some(&ty) if self.module.types.is(ty, "metadata") => (Piece::Metadata(self.value()?), ty),
                Some(&ty) => (Piece::Value(self.value()?), ty),
                None => self.typed_value().map(|(value, ty)| (Piece::Value(value), ty))?,
            };
            if let (0, true, &Piece::Value(operation)) = (slot, names_operation, &piece) {
                self.pieces.extend(self.module.integer(operation).map(Piece::Operation));
            }
            self.text(if slot == 0 { "" } else { ", " }).put(Piece::Type(ty));
            slot += 1;
            self.put(Piece::Attributes(attributes, slot as u64)).text(" ").put(piece);
        }
        Ok(())
    }
}
