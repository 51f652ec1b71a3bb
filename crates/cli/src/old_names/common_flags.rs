//! The flags that every tool of a family has: help, the version and the output.

use std::path::PathBuf;

use anyhow::Result;

use super::spirv_tools::{print_help, print_version};
use crate::flags::{Arg, Flags, Row, Takes};

#[derive(Clone, Copy)]
pub enum Common {
    Help,
    Version,
    Output,
}

pub const SPIRV_TOOLS: &[Row<Common>] = &[
    ("-h --help", Takes::Nothing, Common::Help),
    ("--version", Takes::Nothing, Common::Version),
    ("-o", Takes::Separate, Common::Output),
];

pub const LLVM: &[Row<Common>] = &[
    ("-h -help --help --help-list", Takes::Nothing, Common::Help),
    ("-version --version", Takes::Nothing, Common::Version),
    ("-o", Takes::JoinedOrSeparate, Common::Output),
    ("-o=", Takes::Joined, Common::Output),
    ("--o", Takes::EqualsOrSeparate, Common::Output),
];

/// A command line: its help, its family's flags and its own.
pub struct Syntax<F: 'static> {
    pub help: &'static str,
    pub family: &'static [Row<Common>],
    pub own: &'static [Row<F>],
}

#[derive(Default)]
pub struct Paths {
    pub inputs: Vec<PathBuf>,
    pub output: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum Flag<F> {
    Common(Common),
    Own(F),
}

impl<F: Copy> Syntax<F> {
    /// Hands each of the tool's own flags to `apply`, with its value. `None` once help or the version has been printed.
    pub fn read(
        &self,
        mut flags: Flags,
        mut apply: impl FnMut(F, String, &Flags) -> Result<()>,
    ) -> Result<Option<Paths>> {
        let family = self.family.iter().map(|&(names, takes, flag)| (names, takes, Flag::Common(flag)));
        let own = self.own.iter().map(|&(names, takes, flag)| (names, takes, Flag::Own(flag)));
        let (table, mut paths) = (Vec::from_iter(family.chain(own)), Paths::default());
        while let Some(arg) = flags.next(&table)? {
            match arg {
                Arg::Path(path) => paths.inputs.push(path),
                Arg::Flag(Flag::Common(Common::Help), _) => return print_help(self.help).map(|_| None),
                Arg::Flag(Flag::Common(Common::Version), _) => return print_version().map(|_| None),
                Arg::Flag(Flag::Common(Common::Output), path) => paths.output = Some(path.into()),
                Arg::Flag(Flag::Own(flag), value) => apply(flag, value, &flags)?,
            }
        }
        Ok(Some(paths))
    }
}
