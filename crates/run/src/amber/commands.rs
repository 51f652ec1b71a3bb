//! The commands of a script, and how they are written.

use ash::vk;
use shadewright_source::limits::run::GRID_CELLS;

use super::expect::Expectation;
use super::parser::Parser;
use super::words::unexpected;
use crate::Result;
use crate::error::{input, within};

const TOPOLOGIES: &str = "point_list line_list line_strip triangle_list triangle_strip triangle_fan line_list_with_adjacency \
    line_strip_with_adjacency triangle_list_with_adjacency triangle_strip_with_adjacency patch_list";

pub enum Command {
    Run { pipeline: usize, work: Work, is_timed: bool },
    SetClear(usize, ClearValue),
    Clear(usize),
    Copy { from: usize, to: usize },
    Expect(Expectation),
    Repeat(u32, Vec<(usize, Command)>),
}

pub enum Work {
    Groups([u32; 3]),
    /// In pixels. Without cells, it is a rectangle.
    Grid {
        position: [f32; 2],
        size: [f32; 2],
        cells: Option<[u32; 2]>,
    },
    Array {
        topology: vk::PrimitiveTopology,
        is_indexed: bool,
        first: u32,
        count: Option<u32>,
        first_instance: u32,
        instances: u32,
    },
}

#[derive(Clone, Copy)]
pub enum ClearValue {
    Color([u8; 4]),
    Depth(f64),
    Stencil(u8),
}

impl Parser<'_> {
    pub fn repeat(&mut self) -> Result<Command> {
        let (count, mut body) = (self.words.number()?, Vec::new());
        while let Some(keyword) = self.words.next_in_block()? {
            body.push((
                self.words.line,
                self.command(keyword)?.ok_or_else(|| unexpected(keyword, "a command that can be repeated, or END"))?,
            ));
            self.words.end_of_line()?;
        }
        Ok(Command::Repeat(count, body))
    }

    /// `None` if `keyword` starts no command.
    pub fn command(&mut self, keyword: &str) -> Result<Option<Command>> {
        Ok(Some(match keyword {
            "RUN" => self.run()?,
            "EXPECT" => Command::Expect(self.expectation()?),
            "CLEAR" => Command::Clear(self.graphics_pipeline()?),
            "CLEAR_COLOR" => Command::SetClear(self.graphics_pipeline()?, ClearValue::Color(self.words.numbers()?)),
            "CLEAR_DEPTH" => Command::SetClear(self.graphics_pipeline()?, ClearValue::Depth(self.words.number()?)),
            "CLEAR_STENCIL" => Command::SetClear(self.graphics_pipeline()?, ClearValue::Stencil(self.words.number()?)),
            "COPY" => {
                let (from, (), to) = (
                    self.buffers.read(&mut self.words)?,
                    self.words.expect("TO")?,
                    self.buffers.read(&mut self.words)?,
                );
                if from == to || self.script.buffers[from].ty != self.script.buffers[to].ty {
                    return Err(input!("COPY needs two different buffers of the same type"));
                }
                Command::Copy { from, to }
            }
            _ => return Ok(None),
        }))
    }

    fn graphics_pipeline(&mut self) -> Result<usize> {
        Some(self.pipelines.read(&mut self.words)?)
            .filter(|&index| self.script.pipelines[index].is_graphics)
            .ok_or_else(|| input!("this needs a graphics pipeline"))
    }

    fn run(&mut self) -> Result<Command> {
        let is_timed = self.words.accept("TIMED_EXECUTION");
        let (pipeline, words) = (self.pipelines.read(&mut self.words)?, &mut self.words);
        if !self.script.pipelines[pipeline].is_graphics {
            return Ok(Command::Run { pipeline, work: Work::Groups(words.numbers()?), is_timed });
        }
        let kind = words.choice("DRAW_RECT DRAW_GRID DRAW_ARRAY")?;
        let work = if kind < 2 {
            let ((), position, (), size) =
                (words.expect("POS")?, words.numbers()?, words.expect("SIZE")?, words.numbers()?);
            let cells: [u32; 2] =
                if kind == 1 { words.expect("CELLS").and_then(|()| words.numbers())? } else { [1; 2] };
            within(GRID_CELLS, u64::from(cells[0]) * u64::from(cells[1]))?;
            Work::Grid { position, size, cells: (kind == 1).then_some(cells) }
        } else {
            let topology =
                vk::PrimitiveTopology::from_raw(words.expect("AS").and_then(|()| words.choice(TOPOLOGIES))? as i32);
            let (is_indexed, mut given) = (words.accept("INDEXED"), [None; 4]);
            while words.peek().is_some() {
                let which = words.choice("START_IDX COUNT START_INSTANCE INSTANCE_COUNT")?;
                given[which] = Some(words.number()?);
            }
            let [first, count, first_instance, instances] = given;
            Work::Array {
                topology,
                is_indexed,
                first: first.unwrap_or(0),
                count,
                first_instance: first_instance.unwrap_or(0),
                instances: instances.unwrap_or(1),
            }
        };
        Ok(Command::Run { pipeline, work, is_timed })
    }
}
