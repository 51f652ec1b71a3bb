//! `shadewright container`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use shadewright::dx::yaml::{Dialect, from_yaml, to_yaml};
use shadewright::dx::{self, Category, Container, ListingOptions, PartName};

use crate::{Outcome, files, heap, status};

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
    /// Debug information, source text and the debug name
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
            })
    }
}

/// Reads a file and works on it. An error names the file.
pub fn with_file<T>(path: &Path, work: impl FnOnce(&[u8]) -> dx::Result<T>) -> Result<T> {
    let bytes = files::map(path)?;
    heap::expect(bytes.len());
    work(&bytes).with_context(|| quoted(path))
}

fn quoted(path: &Path) -> String {
    format!("'{}'", path.display())
}

fn write_result(input: &Path, output: &Path, bytes: &[u8]) -> Result<()> {
    files::write_in_pieces(input, output, &mut |write| write(bytes))
}

impl Print {
    fn run<T: AsRef<[u8]>>(&self, work: impl FnOnce(&[u8]) -> dx::Result<T>) -> Result<()> {
        write_result(&self.file, &self.output, with_file(&self.file, work)?.as_ref())
    }
}

impl Edit {
    fn output(&self) -> &Path {
        self.output.as_ref().unwrap_or(&self.file)
    }

    fn run(&self, work: impl FnOnce(&[u8]) -> dx::Result<Vec<u8>>) -> Result<()> {
        write_result(&self.file, self.output(), &with_file(&self.file, work)?)
    }

    /// All but the first bytes go straight from the input to the output.
    fn sign(&self) -> Result<()> {
        let file = files::map(&self.file)?;
        let start = dx::signed_start(&file).with_context(|| quoted(&self.file))?;
        files::write_in_pieces(&self.file, self.output(), &mut |write| {
            write(&start)?;
            write(&file[start.len()..])
        })
    }
}

pub fn run(args: Args) -> Outcome {
    match args.action {
        Action::Info { files, json } => files.run(|file| {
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
        Action::Sign(files) => files.sign(),
        Action::Verify { file } => with_file(&file, dx::verify),
        Action::Disassemble { files, part } => files.run(|file| {
            let options = ListingOptions { module_id: &files.file.to_string_lossy(), name_operations: true };
            match part {
                Some(part) => dx::disassemble(Container::parse(file)?.part(part)?.contents()?, options),
                None => dx::disassemble(file, options),
            }
        }),
        Action::ToYaml(files) => files.run(|file| Ok(to_yaml(file, Dialect::Lossless)?.text)),
        Action::FromYaml { files, sign } => files.run(|text| {
            let mut file = from_yaml(&shadewright::source::decode(text), 1, Dialect::Lossless)?;
            if sign {
                dx::sign(&mut file)?;
            }
            Ok(file)
        }),
    }?;
    Ok(status(true))
}
