//! `shadewright disassemble`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::Context;
use shadewright::asm::{self, DisassembleOptions};
use shadewright::spirv::words_from_bytes;

use crate::heap::Work;
use crate::{Outcome, files, status};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Style {
    /// As spirv-dis prints it; `assemble` reads it back
    Spirv,
    /// As glslang -H prints it
    Glslang,
}

const EXAMPLES: &str = "\
Examples:
  shadewright disassemble blur.spv
  shadewright disassemble blur.spv --nested-indent --comment -o blur.spvasm";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The module, binary or as hexadecimal text, or - for standard input
    input: PathBuf,
    /// Where to write the listing
    #[arg(short, long, default_value = "-")]
    output: PathBuf,
    /// Whose listing to print
    #[arg(long, value_enum, default_value = "spirv")]
    style: Style,
    /// Leave out the header comment
    #[arg(long)]
    no_header: bool,
    /// Do not line up the opcodes
    #[arg(long)]
    no_indent: bool,
    /// Print ids as numbers
    #[arg(long)]
    raw_id: bool,
    /// Indent blocks by their depth in structured control flow
    #[arg(long)]
    nested_indent: bool,
    /// Print blocks in the order of structured control flow
    #[arg(long)]
    reorder_blocks: bool,
    /// Show each instruction's byte offset
    #[arg(long)]
    offsets: bool,
    /// Head each section, and show each id's decorations
    #[arg(long)]
    comment: bool,
    /// Print unknown instructions as OpUnknown instead of failing
    #[arg(long)]
    handle_unknown_opcodes: bool,
    /// When to use colour
    #[arg(long, value_name = "WHEN", default_value_t)]
    color: clap::ColorChoice,
}

pub fn run(args: Args) -> Outcome {
    let options = DisassembleOptions {
        style: match args.style {
            Style::Spirv => asm::Style::Spirv,
            Style::Glslang => asm::Style::Glslang,
        },
        no_header: args.no_header,
        no_indent: args.no_indent,
        raw_ids: args.raw_id,
        nested_indent: args.nested_indent,
        reorder_blocks: args.reorder_blocks,
        offsets: args.offsets,
        comments: args.comment,
        unknown_opcodes: args.handle_unknown_opcodes,
        color: match args.color {
            clap::ColorChoice::Auto => is_terminal(&args.output),
            choice => choice == clap::ColorChoice::Always,
        },
    };
    files::check_suffix(&args.output, "a listing", &["spvasm"])?;
    disassemble_file(&args.input, &args.output, &options)
}

pub fn is_terminal(output: &Path) -> bool {
    files::is_standard_stream(output) && std::io::stdout().is_terminal()
}

pub fn disassemble_file(input: &Path, output: &Path, options: &DisassembleOptions) -> Outcome {
    let bytes = files::read_for(Work::Inspect, input)?;
    let name = || input.display().to_string();
    let words = asm::words_from_hex(&bytes).map_or_else(|| words_from_bytes(&bytes), |words| Ok(words.into()));
    let words = words.with_context(name)?;
    // A string in the module could set colours of its own, which could not be told from ours.
    let has_colors = options.color && !bytemuck::cast_slice::<u32, u8>(&words).windows(2).any(|pair| pair == b"\x1b[");
    let options =
        DisassembleOptions { color: if is_terminal(output) { has_colors } else { options.color }, ..*options };
    files::write_in_pieces(output, has_colors, |out| {
        asm::disassemble_in_pieces(&words, &options, |piece| out.write_all(piece)).with_context(name)
    })?;
    Ok(status(true))
}
