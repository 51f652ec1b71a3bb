//! Operands for an instruction that is being made, and which of them are ids.

use shadewright_spirv::{
    BuiltIn, Capability, Category, Decoration, Dim, ExecutionMode, FunctionControl, GlslStd450, GroupOperation,
    ImageFormat, ImageOperands, MemoryAccess, Op, OperandKind, Pattern, ShaderDebugInfo, StorageClass, pack_string,
    string_words,
};
use smallvec::SmallVec;

use crate::{Id, Module, TypeId};

/// What can stand after an instruction's result: an id, a number, an enumerant, a string, or any tuple, array, slice or
/// `Option` of those, which is flattened. So `(composite, 2)` are an extraction's operands, and `()` are none.
pub trait Operands {
    /// Adds the words that spell these operands.
    fn append_to(&self, words: &mut Vec<u32>);
}

macro_rules! one_word {
    ($($name:ty),*) => {$(
        impl Operands for $name {
            #[inline]
            fn append_to(&self, words: &mut Vec<u32>) {
                words.push(self.0.into());
            }
        }
    )*};
}

one_word!(Id, TypeId, Op, BuiltIn, Capability, Decoration, Dim, ExecutionMode, FunctionControl, GlslStd450);
one_word!(GroupOperation, ImageFormat, ImageOperands, MemoryAccess, ShaderDebugInfo, StorageClass);

impl Operands for u32 {
    #[inline]
    fn append_to(&self, words: &mut Vec<u32>) {
        words.push(*self);
    }
}

impl Operands for str {
    fn append_to(&self, words: &mut Vec<u32>) {
        pack_string(self, words);
    }
}

impl<T: Operands + ?Sized> Operands for &T {
    #[inline]
    fn append_to(&self, words: &mut Vec<u32>) {
        (**self).append_to(words);
    }
}

macro_rules! list {
    ($([$($generics:tt)*] $list:ty),*) => {$(
        impl<T: Operands, $($generics)*> Operands for $list {
            #[inline]
            fn append_to(&self, words: &mut Vec<u32>) {
                self.iter().for_each(|item| item.append_to(words));
            }
        }
    )*};
}

list!([] [T], [] Vec<T>, [] Option<T>, [const N: usize] [T; N], [const N: usize] SmallVec<[T; N]>);

macro_rules! tuple {
    ($($item:ident: $name:ident),*) => {
        impl<$($name: Operands),*> Operands for ($($name,)*) {
            #[inline]
            fn append_to(&self, _words: &mut Vec<u32>) {
                let ($($item,)*) = self;
                $($item.append_to(_words);)*
            }
        }
    };
}

tuple!();
tuple!(a: A, b: B);
tuple!(a: A, b: B, c: C);
tuple!(a: A, b: B, c: C, d: D);
tuple!(a: A, b: B, c: C, d: D, e: E);

impl Module {
    /// Which of an instruction's operands are not ids, as the bits that [`Inst::is_id`](crate::Inst::is_id) reads.
    #[inline]
    pub(crate) fn literals(&self, op: Op, operands: &[u32]) -> u16 {
        let Some(row) = op.row() else { return 0 };
        let results = usize::from(row.has_result_type()) + usize::from(row.has_result());
        match op {
            // Their labels are the block's edges, which leaves only literals after the selector.
            Op::Switch | Op::BranchConditional => !1,
            _ if row.takes_only_ids(results + operands.len()) => 0,
            _ => self.follow_grammar(Pattern::embedded(row), operands),
        }
    }

    fn follow_grammar(&self, mut pattern: Pattern, operands: &[u32]) -> u16 {
        const LAST_BIT: usize = u16::BITS as usize - 1;
        let (mut literals, mut position) = (0, 0);
        while position <= LAST_BIT
            && let Some(&word) = operands.get(position)
            && let Some((kind, _)) = pattern.advance()
        {
            let mut length = 1;
            match kind {
                _ if kind.is_id() => {
                    position += 1;
                    continue;
                }
                OperandKind::LiteralContextDependentNumber => length = operands.len() - position,
                OperandKind::LiteralString => length = string_words(&operands[position..]).unwrap_or(1),
                OperandKind::LiteralSpecConstantOpInteger => {
                    pattern = Op(word as u16).row().map_or(Pattern::new(&[]), Pattern::embedded);
                }
                OperandKind::LiteralExtInstInteger => {
                    let row = self.imported_set(Id(operands[0])).and_then(|set| set.instruction(word));
                    pattern = Pattern::non_semantic(row.map_or(&[], |row| row.operands()));
                }
                _ if kind.category() == Category::Literal => {}
                _ => _ = pattern.expect_parameters(kind, word),
            }
            let end = (position + length).min(LAST_BIT + 1);
            literals |= ((1u32 << end) - (1 << position)) as u16;
            position = end;
        }
        literals
    }
}
