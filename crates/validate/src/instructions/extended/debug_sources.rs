//! The lines and columns of debug information lie within the source text that it embeds.

use rustc_hash::FxHashMap;
use shadewright_spirv::{Id, ShaderDebugInfo as D, string_bytes};

use crate::cursor::Cursor;
use crate::fault::Result;

/// The length of each line of each `DebugSource` that has text.
#[derive(Default)]
pub struct Sources {
    lines: FxHashMap<Id, Vec<u32>>,
    last: Id,
}

impl Sources {
    pub fn note(&mut self, at: &Cursor, instruction: D) {
        let text = match instruction {
            D::DebugSource if at.len() > 6 => {
                self.last = at.word(2);
                at.word(6)
            }
            D::DebugSourceContinued => at.word(5),
            _ => return,
        };
        let lines = self.lines.entry(self.last).or_default();
        let unfinished = lines.pop().unwrap_or(0);
        let start = lines.len();
        lines.extend(
            string_bytes(at.def(text).words_from(2)).split(|&byte| byte == b'\n').map(|line| line.len() as u32),
        );
        lines[start] = lines[start].saturating_add(unfinished);
    }

    /// `number` gives an operand by its name.
    pub fn check(
        &self,
        at: &Cursor,
        instruction: D,
        source: Option<Id>,
        number: impl Fn(&str) -> Option<u32>,
    ) -> Result {
        let [line, first, last, start, end] =
            ["Line", "Line Start", "Line End", "Column Start", "Column End"].map(&number);
        if instruction == D::DebugLine {
            ensure!(at, first > Some(0), "lines count from 1");
            ensure!(at, (first, start) <= (last, end), "the range ends before it starts");
        }
        let Some(lines) = source.and_then(|id| self.lines.get(&id)) else { return Ok(()) };
        for (line, column) in [(line, number("Column")), (last, end), (first, start)] {
            let Some(line) = line.filter(|&line| line > 0) else { continue };
            let Some(&length) = lines.get(line as usize - 1) else {
                fail!(at, "line {line} is past the {} lines of the source", lines.len())
            };
            ensure!(
                at,
                column <= Some(length.saturating_add(1)),
                "the column is past the end of line {line}, which has {length}"
            );
        }
        Ok(())
    }
}
