//! `llvm-objcopy`, for DirectX containers.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use shadewright::dx::{self, Category, Container, PartName, Selection, Syntax};

use super::spirv_tools::{print_help, print_version};
use crate::commands::container::with_file;
use crate::flags::{Arg, Flags, Row, Takes};
use crate::{Outcome, files, status};

const HELP: &str = "\
Usage: llvm-objcopy [OPTIONS] INPUT [OUTPUT]

Copies a DirectX container, or without OUTPUT edits it in place. One that was validly signed is signed again.

  --dump-section NAME=FILE     Write a part's contents: of a program, the bitcode alone
  --extract-section NAME=FILE  Write a container with just this part
  --add-section NAME=FILE      Add a part
  --update-section NAME=FILE   Give a part other contents
  -R, --remove-section NAME    Remove a part
  -j, --only-section NAME      Remove all other parts
  --keep-section NAME          Keep a part that would be removed
  -g, --strip-debug            Remove debug information
  -w, --wildcard               Names of parts to remove or keep can have *, ?, [...] and a leading !
  --regex                      Those names are regular expressions
";

#[derive(Clone, Copy)]
enum Flag {
    Help,
    Version,
    Transfer(Transfer),
    /// Adds a pattern to the parts to remove, to keep alone, or to keep anyway.
    Select(fn(&mut Job) -> &mut Vec<String>),
    Syntax(Syntax),
    StripDebug,
    Refused(&'static str),
}

#[derive(Clone, Copy)]
enum Transfer {
    Dump,
    Extract,
    Add,
    Update,
}

const FLAGS: &[Row<Flag>] = &[
    ("-h --help", Takes::Nothing, Flag::Help),
    ("-V --version", Takes::Nothing, Flag::Version),
    ("--dump-section", Takes::EqualsOrSeparate, Flag::Transfer(Transfer::Dump)),
    ("--extract-section", Takes::EqualsOrSeparate, Flag::Transfer(Transfer::Extract)),
    ("--add-section", Takes::EqualsOrSeparate, Flag::Transfer(Transfer::Add)),
    ("--update-section", Takes::EqualsOrSeparate, Flag::Transfer(Transfer::Update)),
    ("--remove-section", Takes::EqualsOrSeparate, Flag::Select(|job| &mut job.removed)),
    ("-R", Takes::JoinedOrSeparate, Flag::Select(|job| &mut job.removed)),
    ("--only-section", Takes::EqualsOrSeparate, Flag::Select(|job| &mut job.only)),
    ("-j", Takes::JoinedOrSeparate, Flag::Select(|job| &mut job.only)),
    ("--keep-section", Takes::EqualsOrSeparate, Flag::Select(|job| &mut job.kept)),
    ("-w --wildcard", Takes::Nothing, Flag::Syntax(Syntax::Wildcard)),
    ("--regex", Takes::Nothing, Flag::Syntax(Syntax::Regex)),
    ("-g --strip-debug", Takes::Nothing, Flag::StripDebug),
    (
        "--add-symbol --discard- --globalize- --keep- --localize- --new-symbol- --prefix-symbols --redefine- \
         --remove-symbol- --set-symbol --skip-symbol --strip-symbol --strip-unneeded --weaken -G -K -L -N -W -X -x",
        Takes::Joined,
        Flag::Refused("a DirectX container has no symbols"),
    ),
    (
        "--adjust- --change- --gap-fill --pad-to --prefix-alloc- --set-section- --set-start",
        Takes::Joined,
        Flag::Refused("a DirectX container's parts have no addresses, flags or types"),
    ),
    (
        "--add-gnu- --allow-broken- --binary- --compress- --decompress- --disable-deterministic- --enable-deterministic- \
         --extract-dwo --extract-main- --extract-partition --input-target --no-verify- --output-target --remove-note \
         --split-dwo --subsystem --target --verify-note- -B -D -F -I -O -U",
        Takes::Joined,
        Flag::Refused("it is for other object formats, and only DirectX containers are supported"),
    ),
    ("--only-keep-debug --strip- -S", Takes::Joined, Flag::Refused("name the parts with -R or -j")),
    ("--rename-section", Takes::Joined, Flag::Refused("a part's name is its format; dump it and add it again")),
    ("-p --preserve-dates", Takes::Nothing, Flag::Refused("outputs always get the current time")),
];

#[derive(Default)]
struct Job {
    transfers: Vec<(Transfer, PartName, PathBuf)>,
    removed: Vec<String>,
    only: Vec<String>,
    kept: Vec<String>,
    syntax: Syntax,
    strips_debug: bool,
}

pub fn run(mut flags: Flags) -> Outcome {
    let (mut job, mut paths) = (Job::default(), Vec::new());
    while let Some(arg) = flags.next(FLAGS)? {
        match arg {
            Arg::Path(path) => paths.push(path),
            Arg::Flag(Flag::Help, _) => return print_help(HELP),
            Arg::Flag(Flag::Version, _) => return print_version(),
            Arg::Flag(Flag::Transfer(transfer), text) => {
                let split = text.split_once('=').filter(|(_, file)| !file.is_empty());
                let (name, file) = split.with_context(|| format!("'{}' needs NAME=FILE", flags.current()))?;
                job.transfers.push((transfer, name.parse()?, file.into()));
            }
            Arg::Flag(Flag::Select(list), pattern) => list(&mut job).push(pattern),
            Arg::Flag(Flag::Syntax(syntax), _) if job.syntax == Syntax::Exact || job.syntax == syntax => {
                job.syntax = syntax
            }
            Arg::Flag(Flag::Syntax(_), _) => bail!("--regex and --wildcard cannot be used together"),
            Arg::Flag(Flag::StripDebug, _) => job.strips_debug = true,
            Arg::Flag(Flag::Refused(reason), _) => return Err(flags.refuse(reason)),
        }
    }
    let ([input, output] | [input @ output]) = &paths[..] else {
        bail!("expected an input file, and at most one output file")
    };
    let contents = job.transfers.iter().map(|(transfer, _, path)| match transfer {
        Transfer::Add | Transfer::Update => files::read(path),
        Transfer::Dump | Transfer::Extract => Ok(Vec::new()),
    });
    let contents = contents.collect::<Result<Vec<_>>>()?;
    let (side_files, container) = with_file(input, |file| job.apply(file, &contents))?;
    let side_files = side_files.into_iter().map(|(path, bytes)| files::Output::new(path, bytes));
    files::write_all(side_files.chain([files::edited(&[input], output, &container)]).collect())?;
    Ok(status(true))
}

type SideFiles<'a> = Vec<(&'a PathBuf, Vec<u8>)>;

impl Job {
    /// Parts are written out as they were in the input, and added after others have been removed.
    fn apply(&self, file: &[u8], contents: &[Vec<u8>]) -> dx::Result<(SideFiles<'_>, Vec<u8>)> {
        let (original, mut side_files) = (Container::parse(file)?, Vec::new());
        let [removed, only, kept] =
            [&self.removed, &self.only, &self.kept].map(|patterns| Selection::new(patterns, self.syntax));
        let (removed, only, kept, mut edited) = (removed?, only?, kept?, original.clone());
        edited.parts.retain(|part| {
            let is_debug = self.strips_debug && part.name.category() == Some(Category::Debug);
            // As in LLVM, -j overrules -R.
            let is_wanted =
                if only.is_empty() { !is_debug && !removed.contains(part.name) } else { only.contains(part.name) };
            is_wanted || kept.contains(part.name)
        });
        for ((transfer, name, path), contents) in self.transfers.iter().zip(contents) {
            match transfer {
                Transfer::Dump => side_files.push((path, original.part(*name)?.contents()?.to_vec())),
                Transfer::Extract => side_files.push((path, original.only(*name)?.to_bytes()?)),
                Transfer::Add => edited.add(*name, contents)?,
                Transfer::Update => edited.replace(*name, contents)?,
            }
        }
        Ok((side_files, edited.to_bytes()?))
    }
}
