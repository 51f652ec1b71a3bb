//! The old tools' command lines, which clap cannot read: to it, `-MF` is two flags.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};

use crate::files::name_of;

/// How a flag is given its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// `-c`
    Nothing,
    /// `-MF FILE`
    Separate,
    /// `-std=450` or `-V100`; the value may be empty.
    Joined,
    /// `-IDIR` or `-I DIR`
    JoinedOrSeparate,
    /// `--target-env=ENV` or `--target-env ENV`
    EqualsOrSeparate,
}

/// A flag's spellings, separated by spaces; how it takes a value; and what it means to the tool.
pub type Row<F> = (&'static str, Takes, F);

pub enum Arg<F> {
    /// A flag and its value, which is empty if it takes none.
    Flag(F, String),
    /// Anything that does not start with `-`, and `-` itself.
    Path(PathBuf),
}

pub struct Flags {
    rest: VecDeque<OsString>,
    current: String,
    ignores_case: bool,
}

impl Flags {
    pub fn new(args: impl IntoIterator<Item = OsString>) -> Self {
        Self { rest: args.into_iter().collect(), current: String::new(), ignores_case: false }
    }

    /// Lets flags that start with `--` be in any case. The table must have them in lower case.
    pub fn ignoring_case(self) -> Self {
        Self { ignores_case: true, ..self }
    }

    /// The next argument. The longest spelling that fits wins; a flag that is in no row is an error.
    pub fn next<F: Copy>(&mut self, table: &[Row<F>]) -> Result<Option<Arg<F>>> {
        let Some(arg) = self.rest.pop_front() else { return Ok(None) };
        if arg == "-" || !arg.as_encoded_bytes().starts_with(b"-") {
            return Ok(Some(Arg::Path(arg.into())));
        }
        self.current = name_of(&arg).into();
        if self.ignores_case && self.current.starts_with("--") {
            self.current.make_ascii_lowercase();
        }
        let spellings = table
            .iter()
            .flat_map(|&(names, takes, flag)| names.split_ascii_whitespace().map(move |it| (it, takes, flag)));
        let fitting = spellings.filter_map(|(name, takes, flag)| {
            let rest = self.current.strip_prefix(name)?;
            let joined = match takes {
                Takes::Nothing if rest.is_empty() => Some(""),
                Takes::Nothing => return None,
                Takes::Joined => Some(rest),
                _ if rest.is_empty() => None,
                Takes::Separate => return None,
                Takes::JoinedOrSeparate => Some(rest),
                Takes::EqualsOrSeparate => Some(rest.strip_prefix('=')?),
            };
            Some((name.len(), flag, joined))
        });
        match fitting.max_by_key(|&(length, ..)| length) {
            Some((_, flag, Some(value))) => Ok(Some(Arg::Flag(flag, value.to_owned()))),
            Some((_, flag, None)) => Ok(Some(Arg::Flag(flag, self.value()?))),
            None => bail!("unknown argument: '{}'", self.current),
        }
    }

    /// One more value for the current flag.
    pub fn value(&mut self) -> Result<String> {
        let value = self.rest.pop_front().with_context(|| format!("argument to '{}' is missing", self.current))?;
        Ok(name_of(&value).into())
    }

    /// One more value for the current flag, if `parse` accepts it.
    pub fn optional<T>(&mut self, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let value = parse(self.rest.front()?.to_str()?)?;
        self.rest.pop_front();
        Some(value)
    }

    /// The arguments that have not been read, with spaces between them. One that holds a space is in quotes.
    pub fn command_line(&self) -> String {
        let quoted = |arg: &OsString| match arg.to_string_lossy() {
            text if text.contains(char::is_whitespace) => format!("{text:?}"),
            text => text.into_owned(),
        };
        self.rest.iter().map(quoted).collect::<Vec<_>>().join(" ")
    }

    /// The current flag as it was typed.
    pub fn current(&self) -> &str {
        &self.current
    }

    /// The error for a flag that the old tool has and we do not.
    pub fn refuse(&self, reason: &str) -> anyhow::Error {
        anyhow!("'{}' is not supported: {reason}", self.current)
    }

    /// The error for a value that the current flag does not take.
    pub fn invalid(&self, value: &str) -> anyhow::Error {
        anyhow!("invalid value '{value}' in '{}'", self.current)
    }
}
