//! `shadewright compile`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use shadewright::spirv::Version;
use shadewright::{Compilation, CompileOptions, Optimization};
use shadewright_build::escape_for_make;

use crate::files::Output;
use crate::heap::Work;
use crate::old_names::glsl_tools::make_rule;
use crate::report::{self, MessageFormat};
use crate::source_options::SourceOptions;
use crate::{Outcome, files, parallel, status};

const EXAMPLES: &str = "\
Examples:
  shadewright compile scene.frag                    writes scene.frag.spv
  shadewright compile -O -DSHADOWS scene.frag -o lit.spv
  shadewright compile --out-dir out *.wgsl          on all cores";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// GLSL or WGSL sources, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Where to write the module [default: FILE.spv in the current folder]
    #[arg(short, long)]
    output: Option<PathBuf>,
    /// Where to write FILE.spv for each input
    #[arg(long, value_name = "FOLDER", conflicts_with = "output")]
    out_dir: Option<PathBuf>,
    /// Optimise: -O for speed, -Os for size, -O0 not at all
    #[arg(short = 'O', value_name = "s|0", value_parser = level, num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "", overrides_with = "optimization")]
    optimization: Option<Optimization>,
    /// When optimising, keep resources that nothing uses
    #[arg(long)]
    preserve_bindings: bool,
    /// Record source lines, and keep names when optimising
    #[arg(short = 'g', long)]
    debug_info: bool,
    /// Write text and no module: GLSL after its preprocessor, or WESL linked to plain WGSL [default output: -]
    #[arg(short = 'E', long, conflicts_with_all = ["out_dir", "depfile"])]
    preprocess: bool,
    /// Run the validator on each module
    #[arg(long)]
    validate: bool,
    /// The version of SPIR-V, spv1.0 to spv1.6 [default: the newest that the environment must accept]
    #[arg(long, value_name = "VERSION", value_parser = |text: &str| Version::parse(text).ok_or("there is no such version"))]
    target_spv: Option<Version>,
    /// Write OUTPUT.d beside each module: a Make rule with the files that it includes
    #[arg(long)]
    depfile: bool,
    /// How to print diagnostics
    #[arg(long, value_enum, default_value_t, value_name = "FORMAT")]
    message_format: MessageFormat,
    #[command(flatten)]
    source: SourceOptions,
}

fn level(text: &str) -> Result<Optimization, &'static str> {
    match text {
        "" => Ok(Optimization::Performance),
        "s" => Ok(Optimization::Size),
        "0" => Ok(Optimization::None),
        _ => Err("use -O, -Os or -O0"),
    }
}

pub fn run(args: Args) -> Outcome {
    let options = CompileOptions {
        optimization: args.optimization.unwrap_or_default(),
        preserve_bindings: args.preserve_bindings,
        debug_info: args.debug_info,
        validate: args.validate,
        spirv_version: args.target_spv,
        ..args.source.to_library()
    };
    if args.preprocess {
        return args.write_text(&options);
    }
    ensure!(args.output.is_none() || args.inputs.len() == 1, "-o takes one input; use --out-dir for several");
    let mut outputs: Vec<_> = args.inputs.iter().map(|input| args.output_of(input)).collect();
    outputs.sort();
    if let Some(pair) = outputs.windows(2).find(|pair| pair[0] == pair[1]) {
        bail!("two inputs would both be written to '{}'", pair[0].display());
    }
    args.output.as_deref().map_or(Ok(()), files::check_module_suffix)?;
    let compile = |input: &PathBuf| {
        let result = files::read_for(Work::Compile, input).map(|bytes| args.source.compile(input, &bytes, &options));
        let report = report::of_file(&result, args.message_format);
        (report, result.map(|compilation| args.outputs(input, &compilation)).unwrap_or_default())
    };
    let (reports, outputs): (Vec<_>, Vec<_>) = parallel::map(&args.inputs, compile).into_iter().unzip();
    if !report::print_all(reports) {
        return Ok(status(false));
    }
    let written = args.out_dir.as_deref().map_or(Ok(()), files::make_folder);
    let written = written.and_then(|()| files::write_all(outputs.into_iter().flatten().collect()));
    // A failure is printed in the chosen format too.
    Ok(status(report::print_all([report::of_file(&written.map(|()| Compilation::default()), args.message_format)])))
}

impl Args {
    fn write_text(&self, options: &CompileOptions) -> Outcome {
        let [input] = &self.inputs[..] else { bail!("-E takes one input") };
        let path = self.output.as_deref().unwrap_or("-".as_ref());
        files::check_suffix(path, "source text", &["glsl", "wgsl"])?;
        let output = self.source.preprocess(input, &files::read(input)?, options)?;
        report::to_stderr(&self.message_format.render(&output.diagnostics, &output.sources));
        if output.succeeded() {
            files::write(path, output.text())?;
        }
        Ok(status(output.succeeded()))
    }

    /// The module of one input, and its Make rule.
    fn outputs(&self, input: &Path, compilation: &Compilation) -> Vec<Output<'static>> {
        let Some(words) = &compilation.words else { return Vec::new() };
        let path = self.output_of(input);
        let mut outputs = vec![Output::new(&path, bytemuck::cast_slice(words).to_vec())];
        if self.depfile {
            let name = files::name_of(&path);
            outputs.push(Output::new(
                format!("{name}.d"),
                make_rule(&escape_for_make(&name), &compilation.sources, escape_for_make),
            ));
        }
        outputs
    }

    fn output_of(&self, input: &Path) -> PathBuf {
        match &self.output {
            Some(output) => output.clone(),
            None if files::is_standard_stream(input) => input.to_owned(),
            None => {
                let mut name = input.file_name().unwrap_or_default().to_owned();
                name.push(".spv");
                self.out_dir.as_deref().unwrap_or(Path::new("")).join(name)
            }
        }
    }
}
