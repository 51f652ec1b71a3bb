//! The top level of a script, and its names.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::buffers::Allowance;
use super::data::Structure;
use super::words::{Words, unexpected};
use super::{Host, Script, at};
use crate::error::input;
use crate::{Result, Sampler};

/// What the things of one kind are called.
pub struct Names<'a, T> {
    kind: &'static str,
    items: FxHashMap<&'a str, T>,
}

impl<'a, T> Names<'a, T> {
    fn new(kind: &'static str) -> Names<'a, T> {
        Names { kind, items: FxHashMap::default() }
    }

    pub fn add(&mut self, name: &'a str, item: T) -> Result<()> {
        self.items.insert(name, item).map_or(Ok(()), |_| Err(input!("there is already a {} `{name}`", self.kind)))
    }

    pub fn find(&self, name: &str) -> Result<&T> {
        self.items.get(name).ok_or_else(|| input!("there is no {} `{name:.60}`", self.kind))
    }

    /// What the next word names.
    pub fn read(&self, words: &mut Words) -> Result<T>
    where
        T: Copy,
    {
        self.find(words.word(format_args!("the name of a {}", self.kind))?).copied()
    }
}

pub struct Parser<'a> {
    pub words: Words<'a>,
    pub host: &'a dyn Host,
    pub script: Script,
    pub allowance: Allowance,
    pub shaders: Names<'a, usize>,
    pub buffers: Names<'a, usize>,
    pub pipelines: Names<'a, usize>,
    pub samplers: Names<'a, Sampler>,
    pub structures: Names<'a, [Structure; 2]>,
    /// Each with its first line.
    pub files: Names<'a, (&'a str, usize)>,
}

pub fn parse(name: &str, text: &str, host: &dyn Host) -> Result<Script> {
    if !text.starts_with("#!amber") {
        return Err(at(1)(input!("an AmberScript file starts with `#!amber`")));
    }
    let mut parser = Parser {
        words: Words::new(text),
        host,
        script: Script { name: name.into(), ..Script::default() },
        allowance: Allowance::default(),
        shaders: Names::new("shader"),
        buffers: Names::new("buffer"),
        pipelines: Names::new("pipeline"),
        samplers: Names::new("sampler"),
        structures: Names::new("type"),
        files: Names::new("virtual file"),
    };
    while let Some(keyword) = parser.words.next_anywhere() {
        parser.statement(keyword).and_then(|()| parser.words.end_of_line()).map_err(at(parser.words.line))?;
    }
    Ok(parser.script)
}

impl Parser<'_> {
    fn statement(&mut self, keyword: &str) -> Result<()> {
        match keyword {
            "SHADER" => self.shader()?,
            "BUFFER" | "IMAGE" => self.buffer()?,
            "STRUCT" => self.structure()?,
            "SAMPLER" => self.sampler()?,
            "PIPELINE" | "DERIVE_PIPELINE" => self.pipeline(keyword == "DERIVE_PIPELINE")?,
            "VIRTUAL_FILE" => {
                let path = self.words.word("a path")?.trim_matches('"');
                self.files.add(path, self.words.text_block()?)?;
            }
            "DEVICE_FEATURE" => self.script.features.push(self.words.word("a feature")?.into()),
            "DEVICE_EXTENSION" => self.script.extensions.push(self.words.word("an extension")?.into()),
            // What a script can use of an instance is all in Vulkan 1.1.
            "INSTANCE_EXTENSION" => drop(self.words.word("an extension")?),
            "SET" => {
                self.words.expect("ENGINE_DATA")?;
                self.script.timeout = Some(Duration::from_millis(self.words.named("fence_timeout_ms")?));
            }
            "ACCELERATION_STRUCTURE" => return Err(input!("ray tracing is not supported")),
            "REPEAT" => {
                let command = (self.words.line, self.repeat()?);
                self.script.commands.push(command);
            }
            _ => {
                let command = (
                    self.words.line,
                    self.command(keyword)?.ok_or_else(|| unexpected(keyword, "a declaration or a command"))?,
                );
                self.script.commands.push(command);
            }
        }
        Ok(())
    }

    pub fn read_file(&mut self) -> Result<Vec<u8>> {
        self.host.read(self.words.word("a path")?.trim_matches('"')).map_err(crate::Error::Input)
    }
}
