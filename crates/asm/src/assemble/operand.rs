//! Encodes one operand.

use shadewright_spirv::{Category, Instruction, NumberType, Op, OperandKind, Pattern, pack_string};

use super::lexer::{Token, unquote};
use super::{Assembler, Result, errors};
use crate::number::{self, FLOAT, INT, UINT};

impl<'a> Assembler<'a> {
    #[inline(always)]
    pub(super) fn id(&mut self, token: Token<'a>) -> Result {
        let [b'%', name @ ..] = token.bytes else {
            return Err(errors::expected("an id, which starts with `%`", token));
        };
        let id = self.ids.get(name);
        self.words.push(id.ok_or_else(|| errors::expected("an id of letters, digits and underscores", token))?);
        Ok(())
    }

    /// Anything but an id. It may change what `pattern` expects.
    pub(super) fn literal(&mut self, token: Token, kind: OperandKind, pattern: &mut Pattern) -> Result {
        let word = match kind {
            OperandKind::LiteralInteger => return self.number(token, UINT),
            OperandKind::LiteralFloat => return self.number(token, FLOAT),
            OperandKind::LiteralString => return self.string(token),
            OperandKind::LiteralContextDependentNumber => {
                if Op(self.words[self.start] as u16) == Op::Switch {
                    self.decoder.catch_up(&self.words[..self.start]);
                }
                let ty = self.decoder.literal_type(Instruction::new(&self.words[self.start..]));
                let problem =
                    "has no type: a constant needs a scalar number type and a switch an integer, declared earlier";
                return self.number(token, ty.ok_or_else(|| errors::at(token, "untyped-literal", problem))?);
            }
            OperandKind::LiteralExtInstInteger => self.ext_inst(token, pattern)?,
            OperandKind::LiteralSpecConstantOpInteger => {
                let row = Op::row_named(&[b"Op", token.bytes].concat());
                let row = row.filter(|row| Op(row.value() as u16).is_spec_constant_operation());
                let row =
                    row.ok_or_else(|| errors::expected("an operation of `OpSpecConstantOp`, without `Op`", token))?;
                *pattern = Pattern::embedded(row);
                row.value()
            }
            _ => {
                let word = enumerant(token, kind)?;
                pattern.expect_parameters(kind, word);
                word
            }
        };
        self.words.push(word);
        Ok(())
    }

    fn number(&mut self, token: Token, ty: NumberType) -> Result {
        let bits = number::parse(token.bytes, ty).ok_or_else(|| errors::expected(&number::describe(ty), token))?;
        self.words.push(bits as u32);
        if ty.width > 32 {
            self.words.push((bits >> 32) as u32);
        }
        Ok(())
    }

    fn string(&mut self, token: Token) -> Result {
        let contents = unquote(token.bytes).ok_or_else(|| errors::expected("a string in double quotes", token))?;
        pack_string(contents, &mut self.words);
        Ok(())
    }

    fn ext_inst(&self, token: Token, pattern: &mut Pattern) -> Result<u32> {
        let import = Instruction::new(&self.words[self.start..]).word(3);
        let set = self.decoder.set(import);
        if let Some(row) = set.and_then(|set| set.instruction_named(token.bytes)) {
            *pattern = self.decoder.ext_inst_pattern(import, row.value()).expect("the set has this row");
            return Ok(row.value());
        }
        match (number::parse(token.bytes, UINT), set) {
            (Some(number), _) if self.decoder.is_non_semantic_set(import) => {
                *pattern = Pattern::non_semantic(&[]);
                Ok(number as u32)
            }
            (_, Some(set)) => {
                Err(errors::unknown_name(token, &format!("an instruction of {}", set.name()), set.instructions()))
            }
            _ if self.decoder.is_non_semantic_set(import) => Err(errors::expected("an instruction number", token)),
            _ => Err(errors::at(token, "unknown-set", "follows an id that is not an `OpExtInstImport`")),
        }
    }

    /// An operand that means the same anywhere: `!word`, a 32-bit number, a string or an id.
    pub(super) fn raw_operand(&mut self, token: Token<'a>) -> Result {
        let (token, ty) = match token.bytes {
            [b'!', digits @ ..] => (Token { bytes: digits, start: token.start + 1 }, UINT),
            [b'%', ..] => return self.id(token),
            [b'"', ..] => return self.string(token),
            text if text.contains(&b'.') => (token, FLOAT),
            [b'-', ..] => (token, INT),
            _ => (token, UINT),
        };
        self.number(token, ty)
    }

    pub(super) fn raw_operands(&mut self) -> Result {
        while let Some(token) = self.lexer.operand() {
            self.raw_operand(token)?;
        }
        Ok(())
    }
}

fn enumerant(token: Token, kind: OperandKind) -> Result<u32> {
    let value = |name: &[u8]| kind.enumerant_named(name).map(|row| row.value());
    let word = match kind.category() {
        Category::BitEnum => {
            token.bytes.split(|&byte| byte == b'|').try_fold(0, |mask, name| Some(mask | value(name)?))
        }
        _ => value(token.bytes),
    };
    word.ok_or_else(|| errors::unknown_enumerant(token, kind))
}
