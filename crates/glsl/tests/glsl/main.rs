//! The GLSL front end, through its public interface. Every module that a test makes must validate.

mod catalogue;
mod debug_info;
mod errors;
mod extensions;
mod generated;
mod leniency;
mod limits;
mod linking;
mod lowering;
mod modules;
mod preprocessor;
mod properties;
mod qualifiers;
mod values;

use shadewright_glsl::{Client, IncludeRequest, Included, Input, Options, Output};
use shadewright_spirv::Version;

const HEADERS: [(&str, &str); 4] = [
    ("open.h", "#ifndef HOST\n"),
    ("once.h", "#pragma once\nconst int ONCE = 1;\n"),
    ("outer.h", "#include \"once.h\"\nint broken = missing;\n"),
    ("itself.h", "#include \"itself.h\"\n"),
];

fn include(request: IncludeRequest) -> Result<Included, String> {
    let &(name, text) = HEADERS.iter().find(|header| header.0 == request.name).ok_or("there is no such file")?;
    Ok(Included { name: name.to_owned(), text: text.into() })
}

fn inputs(files: &[(&str, &str)]) -> Vec<Input> {
    files.iter().map(|&(name, text)| Input { name: name.to_owned(), text: text.into(), stage: None }).collect()
}

fn recent() -> Options {
    Options { spirv_version: Version::V1_6, ..Options::default() }
}

/// `LINE: MESSAGE` for each error.
fn errors_of(output: &Output) -> Vec<String> {
    let errors = output.diagnostics.iter().filter(|it| it.is_error());
    let line = |span: Option<shadewright_source::Span>| span.map_or(0, |span| output.sources.line_of(span.start).1);
    errors.map(|error| format!("{}: {}", line(error.span()), error.message)).collect()
}

fn compile(files: &[(&str, &str)], options: &Options) -> Output {
    let output = shadewright_glsl::compile(&inputs(files), options, &mut include);
    let environment = match (options.client, options.spirv_version) {
        (Client::OpenGl, _) => "opengl4.5",
        (_, Version::V1_0) => "vulkan1.0",
        _ => "vulkan1.3",
    };
    let mut rules = shadewright_validate::Options::new(environment.parse().unwrap());
    rules.scalar_block_layout = true;
    for module in &output.modules {
        if let Err(error) = shadewright_validate::validate(&module.words, &rules) {
            panic!("{error}\n{}", files[0].1);
        }
    }
    output
}

fn listings(files: &[(&str, &str)], options: &Options) -> Vec<String> {
    let output = compile(files, options);
    assert_eq!(errors_of(&output), [""; 0], "{}", files[0].1);
    let options = shadewright_asm::DisassembleOptions::default();
    output.modules.iter().map(|module| shadewright_asm::disassemble(&module.words, &options).unwrap()).collect()
}

fn listing(name: &str, text: &str, options: &Options) -> String {
    listings(&[(name, text)], options).remove(0)
}

#[track_caller]
fn assert_has(listing: &str, wanted: &[&str]) {
    wanted.iter().for_each(|wanted| assert!(listing.contains(wanted), "no `{wanted}` in\n{listing}"));
}

/// The lines of a listing that have any of these words, without their indentation.
fn lines_with(listing: &str, words: &[&str]) -> String {
    let lines = listing.lines().filter(|line| words.iter().any(|word| line.contains(word)));
    lines.map(|line| format!("{}\n", line.trim())).collect()
}

/// Each diagnostic on a line, as `FILE:LINE:COLUMN: SEVERITY: MESSAGE`.
fn messages(output: &Output) -> String {
    output.diagnostics.iter().map(|it| format!("{}\n", it.short(&output.sources).trim_end())).collect()
}

/// GLSL 460 with these extensions, named without their `GL_`. The text starts on line 2 if there are none.
fn with_extensions(extensions: &str, text: &str) -> String {
    let directives: String =
        extensions.split_whitespace().map(|it| format!("#extension GL_{it} : require\n")).collect();
    format!("#version 460\n{directives}{text}")
}
