//! Numbers ids so that the same code gets the same ids in every module, whatever stands before it.
//!
//! Ids in order of appearance all shift when one instruction is added, and a compressor then finds no long matches
//! between two variants of a shader. Here a declaration's number is a hash of what it declares, and that of a value or
//! a block is a hash of the last few opcodes, so that an edit disturbs only the ids around it. Operands are left out of
//! that hash on purpose: variants differ mostly in their types and constants.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use shadewright_ir::Error;
use shadewright_spirv::{Decoder, HEADER_WORDS, Instruction, Module, Op, OperandKind};

/// Numbers stay within two bytes while a module is small enough. Declarations take those below this.
const DECLARATIONS: usize = 1 << 12;
const CODE: usize = (1 << 16) - DECLARATIONS;
/// How many opcodes decide a number. This was the best, under xz, for the variants of one project's kernels.
const WINDOW: usize = 4;

fn hash(value: impl std::hash::Hash) -> u64 {
    FxBuildHasher.hash_one(value).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 16
}

/// Hands out each number once.
struct Numbers {
    /// For a number that is taken, a later one to try; zero for one that is free.
    next: Vec<u32>,
}

impl Numbers {
    /// The first free number from `wanted` on. Paths are shortened, so that crowded numbers stay cheap.
    fn take(&mut self, wanted: usize) -> u32 {
        let mut free = wanted;
        while let Some(&later) = self.next.get(free).filter(|&&later| later != 0) {
            free = later as usize;
        }
        self.next.resize(self.next.len().max(free + 1), 0);
        let mut passed = wanted;
        while passed != 0 {
            passed = std::mem::replace(&mut self.next[passed], free as u32 + 1) as usize;
        }
        free as u32
    }
}

/// The module with new ids. It must be valid, and its ids compact.
pub fn renumber(mut words: Vec<u32>) -> Result<Vec<u32>, Error> {
    let module = Module::new(&words)?;
    let (mut decoder, bound) = (Decoder::new(&module), module.bound() as usize);
    let (mut hashes, mut new_ids, mut positions) = (vec![0u64; bound], vec![0; bound], Vec::new());
    let (mut numbers, mut window, mut in_code) = (Numbers { next: Vec::new() }, [Op::Nop; WINDOW], false);
    for instruction in module.instructions() {
        let (mut result, first) = (None, positions.len());
        decoder.decode(instruction, |operand| {
            positions.extend(operand.kind.is_id().then_some(instruction.offset() + operand.start));
            result =
                result.or((operand.kind == OperandKind::IdResult).then(|| instruction.word(operand.start) as usize));
        })?;
        in_code |= instruction.op() == Op::Function;
        if in_code {
            window.rotate_left(1);
            window[WINDOW - 1] = instruction.op();
        } else if matches!(instruction.op(), Op::Decorate | Op::Name) {
            // These tell apart variables and constants that have one type.
            let target = &mut hashes[instruction.word(1) as usize];
            *target = hash((*target, instruction.words_from(2)));
        }
        let Some(id) = result else { continue };
        if in_code {
            new_ids[id] = numbers.take(DECLARATIONS + hash(window) as usize % CODE);
        } else {
            hashes[id] = declaration_hash(instruction, &positions[first..], &hashes);
            new_ids[id] = numbers.take(1 + hashes[id] as usize % (DECLARATIONS - 1));
        }
    }
    positions.into_iter().for_each(|position| words[position] = new_ids[words[position] as usize]);
    words[HEADER_WORDS - 2] = numbers.next.len() as u32;
    Ok(words)
}

/// A hash of an instruction's words, in which each id counts as the hash that it has so far.
fn declaration_hash(instruction: Instruction, id_positions: &[usize], hashes: &[u64]) -> u64 {
    let mut ids = id_positions.iter().peekable();
    instruction.words().iter().zip(instruction.offset()..).fold(0, |sum, (&word, position)| {
        let is_id = ids.next_if_eq(&&position).is_some();
        hash((sum, if is_id { hashes[word as usize] } else { word.into() }))
    })
}
