//! The depth and reading order of a function's blocks, from its structured control flow.

use rustc_hash::FxHashMap;
use shadewright_source::limits::spirv::INDENTATION;
use shadewright_spirv::{Decoder, Id, Instruction, Op};

/// Deeper blocks are indented no further, so that the size of a listing stays linear.
pub const DEEPEST: usize = INDENTATION.most;

pub struct Block<'a> {
    pub instructions: &'a [Instruction<'a>],
    pub depth: usize,
    /// Its place in reading order; unreachable blocks come last.
    pub rank: usize,
}

/// The blocks that `block` leads to, each with how much deeper it lies, in the order that they are read.
fn successors(block: &[Instruction], decoder: &Decoder) -> Vec<(Id, usize)> {
    let Some((&terminator, rest)) = block.split_last() else { return Vec::new() };
    let merge = rest.last().filter(|merge| matches!(merge.op(), Op::LoopMerge | Op::SelectionMerge));
    let looping = merge.filter(|merge| merge.op() == Op::LoopMerge);
    let mut targets = Vec::new();
    match terminator.op() {
        Op::Branch => targets.push((terminator.word(1), if looping.is_some() { 2 } else { 0 })),
        Op::BranchConditional => targets.extend([(terminator.word(2), 2), (terminator.word(3), 2)]),
        // A malformed switch is reported when it is printed.
        Op::Switch => {
            _ = decoder.walk(terminator, |operand| {
                if operand.start > 1 && operand.kind.is_id() {
                    targets.push((terminator.word(operand.start), 2));
                }
            })
        }
        _ => {}
    }
    targets.extend(looping.map(|merge| (merge.word(2), 1)));
    targets.extend(merge.map(|merge| (merge.word(1), 0)));
    targets
}

/// Splits a function's body, which starts at its first label, into blocks.
pub fn blocks<'a>(body: &'a [Instruction<'a>], decoder: &Decoder) -> Vec<Block<'a>> {
    let chunks = body.chunk_by(|_, next| next.op() != Op::Label);
    let mut blocks: Vec<_> = chunks.map(|instructions| Block { instructions, depth: 0, rank: usize::MAX }).collect();
    let by_label: FxHashMap<Id, usize> = blocks.iter().map(|block| block.instructions[0].word(1)).zip(0..).collect();
    let (mut has_depth, mut visited) = (vec![false; blocks.len()], vec![false; blocks.len()]);
    let (mut stack, mut rank) = (Vec::from_iter(blocks.first().map(|_| (0, false))), blocks.len());
    while let Some((index, finished)) = stack.pop() {
        if finished {
            rank -= 1;
            blocks[index].rank = rank;
        } else if !std::mem::replace(&mut visited[index], true) {
            has_depth[index] = true;
            stack.push((index, true));
            let end = blocks[index].instructions.iter().rposition(|instruction| instruction.op().is_terminator());
            let targets = successors(&blocks[index].instructions[..end.map_or(0, |end| end + 1)], decoder);
            let targets = targets.iter().filter_map(|(label, deeper)| Some((*by_label.get(label)?, deeper)));
            // The merge and continue targets come last, and their depth wins.
            for (target, deeper) in targets.clone().rev() {
                if !std::mem::replace(&mut has_depth[target], true) {
                    blocks[target].depth = DEEPEST.min(blocks[index].depth + deeper);
                }
            }
            stack.extend(targets.map(|(target, _)| (target, false)));
        }
    }
    blocks
}
