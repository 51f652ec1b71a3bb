//! `shadewright container`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use shadewright::dx::yaml::{Dialect, from_yaml, to_yaml};
use shadewright::dx::{self, Category, Container, ListingOptions, PartName};

use crate::heap::Work;
use crate::{Outcome, files, status};

const EXAMPLES: &str = "\
Examples:
  shadewright container info shader.dxo
  shadewright container strip shader.dxo --debug --reflection";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show the parts, stage, shader model, signatures, resources and root signature
    Info {
        #[command(flatten)]
        files: Print,
        /// Print JSON instead of tables
        #[arg(long)]
        json: bool,
    },
    /// Write one part's contents: of a program, the bitcode alone
    Extract {
        #[command(flatten)]
        files: Print,
        /// The part's name, such as DXIL
        part: PartName,
        /// Keep a program's header too
        #[arg(long)]
        raw: bool,
        /// Write a container with just this part, which is how Direct3D takes a root signature
        #[arg(long, conflicts_with = "raw")]
        container: bool,
    },
    /// Add a part
    Add {
        #[command(flatten)]
        files: Edit,
        /// The part's name, such as PRIV
        part: PartName,
        /// A file with the part's contents, as `extract --raw` writes them
        contents: PathBuf,
        /// Replace the part if there is one already
        #[arg(long)]
        replace: bool,
    },
    /// Remove parts
    Strip {
        #[command(flatten)]
        files: Edit,
        #[command(flatten)]
        parts: Stripped,
    },
    /// Write the digest that Direct3D checks
    Sign(Edit),
    /// Check the structure and the digest
    Verify {
        /// A DirectX container, or - for standard input
        file: PathBuf,
    },
    /// List the DXIL of a container or of a bitcode file
    Disassemble {
        #[command(flatten)]
        files: Print,
        /// The part to list [default: ILDB if there is one, else DXIL]
        #[arg(long)]
        part: Option<PartName>,
    },
    /// Describe a container as YAML, losing nothing
    ToYaml(Print),
    /// Make the container that YAML describes
    FromYaml {
        #[command(flatten)]
        files: Print,
        /// Sign it, instead of keeping the digest in the YAML
        #[arg(long)]
        sign: bool,
    },
}

#[derive(clap::Args)]
struct Print {
    /// The input, or - for standard input
    file: PathBuf,
    /// Where to write; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

#[derive(clap::Args)]
struct Edit {
    /// A DirectX container, or - for standard input
    file: PathBuf,
    /// Where to write [default: in place]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
#[group(required = true, multiple = true)]
struct Stripped {
    /// Debug information and source text. The name of the PDB file, in ILDN, stays
    #[arg(long)]
    debug: bool,
    /// STAT and RDEF
    #[arg(long)]
    reflection: bool,
    /// RTS0
    #[arg(long)]
    root_signature: bool,
    /// PRIV
    #[arg(long)]
    private: bool,
    /// A part by name
    #[arg(long, value_name = "NAME")]
    part: Vec<PartName>,
}

impl Stripped {
    fn includes(&self, name: PartName) -> bool {
        self.part.contains(&name)
            || name.category().is_some_and(|category| match category {
                Category::Debug => self.debug,
                Category::Reflection => self.reflection,
                Category::RootSignature => self.root_signature,
                Category::Private => self.private,
                _ => false,
            })
    }
}

/// Reads a file and works on it. An error names the file.
pub fn with_file<T>(path: &Path, work: impl FnOnce(&[u8]) -> dx::Result<T>) -> Result<T> {
    work(&files::read_for(Work::Container, path)?).with_context(|| format!("'{}'", path.display()))
}

const CONTAINER_SUFFIXES: &[&str] = &["dxil", "dxbc", "dxo", "cso"];

impl Print {
    /// Refuses an output whose name promises something other than `contents`.
    fn holding(&self, contents: &str, suffixes: &[&str]) -> Result<&Self> {
        files::check_suffix(&self.output, contents, suffixes).map(|()| self)
    }

    fn run<T: AsRef<[u8]>>(&self, work: impl FnOnce(&[u8]) -> dx::Result<T>) -> Result<()> {
        files::write(&self.output, with_file(&self.file, work)?)
    }
}

impl Edit {
    fn run(&self, work: impl FnOnce(&[u8]) -> dx::Result<Vec<u8>>) -> Result<()> {
        self.output.iter().try_for_each(|path| files::check_suffix(path, "a container", CONTAINER_SUFFIXES))?;
        let container = with_file(&self.file, work)?;
        files::write_all(vec![files::edited(&[&self.file], self.output.as_ref().unwrap_or(&self.file), &container)])
    }
}

pub fn run(args: Args) -> Outcome {
    match args.action {
        Action::Info { files, json } => files.holding("a summary", &["json"])?.run(|file| {
            let json = json || files::has_suffix(&files.output, "json");
            let container = Container::parse(file)?;
            container.info().map(|info| if json { format!("{:#}\n", info.to_json()) } else { info.to_string() })
        }),
        Action::Extract { files, part, raw, container: is_wrapped } => files.run(|file| {
            let container = Container::parse(file)?;
            match container.part(part)? {
                _ if is_wrapped => container.only(part)?.to_bytes(),
                part if raw => Ok(part.data.to_vec()),
                part => part.contents().map(<[u8]>::to_vec),
            }
        }),
        Action::Add { files, part, contents, replace } => {
            let contents = files::read(&contents)?;
            files.run(|file| {
                let mut container = Container::parse(file)?;
                if replace && container.part(part).is_ok() {
                    container.replace(part, contents)
                } else {
                    container.add(part, contents)
                }?;
                container.to_bytes()
            })
        }
        Action::Strip { files, parts } => files.run(|file| {
            let mut container = Container::parse(file)?;
            container.parts.retain(|part| !parts.includes(part.name));
            container.to_bytes()
        }),
        Action::Sign(files) => files.run(|file| {
            let mut signed = file.to_vec();
            dx::sign(&mut signed).map(|()| signed)
        }),
        Action::Verify { file } => with_file(&file, dx::verify),
        Action::Disassemble { files, part } => files.holding("a listing", &["ll"])?.run(|file| {
            let options = ListingOptions { module_id: &files.file.to_string_lossy(), name_operations: true };
            match part {
                Some(part) => dx::disassemble(Container::parse(file)?.part(part)?.contents()?, options),
                None => dx::disassemble(file, options),
            }
        }),
        Action::ToYaml(files) => {
            files.holding("YAML", &["yaml", "yml"])?.run(|file| Ok(to_yaml(file, Dialect::Lossless)?.text))
        }
        Action::FromYaml { files, sign } => files.holding("a container", CONTAINER_SUFFIXES)?.run(|text| {
            let mut file = from_yaml(&shadewright::source::decode(text), 1, Dialect::Lossless)?;
            if sign {
                dx::sign(&mut file)?;
            }
            Ok(file)
        }),
    }?;
    Ok(status(true))
}
