//! Reduction of a shader that our own tools refuse, and so know nothing about.
//!
//! Text is cut by lines, by what brackets hold, and by tokens; a module by instructions. No candidate is checked.

use std::ops::Range;

use shadewright_spirv::Module;

use super::{Judge, Reducible, Search};
use crate::Code;

/// Finds the parts of a shader that may be left out, in bytes or in words. They may overlap.
type Pass = fn(&Code) -> Vec<Range<usize>>;

struct Cutting {
    code: Code,
    pass: Pass,
    cuts: Vec<Range<usize>>,
}

impl Cutting {
    fn new(code: Code, pass: Pass) -> Cutting {
        Cutting { cuts: pass(&code), code, pass }
    }
}

fn without<T: Copy>(whole: &[T], cuts: &[Range<usize>]) -> Vec<T> {
    let (mut cuts, mut kept, mut next) = (cuts.to_vec(), Vec::new(), 0);
    cuts.sort_by_key(|cut| cut.start);
    for cut in cuts {
        kept.extend_from_slice(&whole[next..cut.start.max(next)]);
        next = next.max(cut.end);
    }
    kept.extend_from_slice(&whole[next..]);
    kept
}

impl Reducible for Cutting {
    fn changes(&self) -> usize {
        self.cuts.len()
    }

    fn changed(&self, run: Range<usize>) -> Option<(Self, Code)> {
        let code = match &self.code {
            Code::Text(text) => {
                Code::Text(text.with(String::from_utf8(without(text.source.as_bytes(), &self.cuts[run])).ok()?))
            }
            Code::Spirv(words) => Code::Spirv(without(words, &self.cuts[run])),
        };
        Some((Cutting::new(code.clone(), self.pass), code))
    }
}

/// The ranges of pieces that follow one another.
fn ranges(lengths: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    lengths.scan(0, |at, length| Some(std::mem::replace(at, *at + length)..*at)).collect()
}

fn source(code: &Code) -> &str {
    if let Code::Text(text) = code { &text.source } else { "" }
}

fn lines_or_instructions(code: &Code) -> Vec<Range<usize>> {
    let Code::Spirv(words) = code else { return ranges(source(code).split_inclusive('\n').map(str::len)) };
    let instructions = Module::new(words).into_iter().flat_map(|module| module.instructions());
    instructions.map(|it| it.offset()..it.offset() + it.words().len()).collect()
}

/// What each pair of brackets holds, and each statement or declaration, which ends at a `;` or a `}`.
fn groups(code: &Code) -> Vec<Range<usize>> {
    let (mut cuts, mut open, mut statement) = (Vec::new(), Vec::new(), 0);
    for (at, byte) in source(code).bytes().enumerate() {
        if b"([{".contains(&byte) {
            open.push((at + 1, std::mem::replace(&mut statement, at + 1)));
        } else if let Some((inside, outer)) = open.pop_if(|_| b")]}".contains(&byte)) {
            cuts.push(inside..at);
            statement = outer;
        }
        if b";}".contains(&byte) {
            cuts.push(statement..at + 1);
            statement = at + 1;
        }
    }
    cuts.retain(|cut| !cut.is_empty());
    cuts
}

/// Words, runs of white space, and single signs.
fn tokens(code: &Code) -> Vec<Range<usize>> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let together =
        |a: &u8, b: &u8| is_in_word(a) && is_in_word(b) || a.is_ascii_whitespace() && b.is_ascii_whitespace();
    let text = source(code).as_bytes();
    let mut cuts = ranges(text.chunk_by(together).map(<[u8]>::len));
    // Without its white space the shader would be smaller, but not simpler.
    cuts.retain(|cut| !text[cut.start].is_ascii_whitespace());
    cuts
}

/// The smallest interesting shader that was found, for an input that need not be valid. Nor need a candidate be.
pub fn reduce_unchecked(code: &Code, batch: usize, judge: &mut Judge) -> Code {
    let (mut search, mut best) = (Search::new(batch, judge), code.clone());
    loop {
        let before = best.clone();
        for pass in [lines_or_instructions, groups, tokens] {
            best = search.sweep(Cutting::new(best, pass)).code;
        }
        if best == before {
            return best;
        }
    }
}
