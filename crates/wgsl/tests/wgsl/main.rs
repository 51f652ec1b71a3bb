//! The WGSL compiler, through its public interface. Every module that a test compiles is validated.

mod back_end;
mod builtins;
mod constants;
mod declarations;
mod depth;
mod execution;
mod interface;
mod limits;
mod memory;
mod messages;
mod overrides;
mod safety;
mod statements;
mod syntax;
mod uniform_layout;
mod uniformity;

use shadewright_source::{Diagnostic, Sources};
use shadewright_wgsl::Options;

/// A storage buffer `v`, and `body` as a compute shader.
fn kernel(top: &str, body: &str) -> String {
    format!(
        "{top}\n@group(0) @binding(0) var<storage, read_write> v: array<i32>;\n\
         @compute @workgroup_size(8) fn main(@builtin(local_invocation_id) id: vec3u) {{ {body} }}"
    )
}

struct Outcome {
    words: Option<Vec<u32>>,
    diagnostics: Vec<Diagnostic>,
    sources: Sources,
}

impl Outcome {
    fn short(&self) -> String {
        self.diagnostics.iter().map(|diagnostic| diagnostic.short(&self.sources)).collect::<Vec<_>>().join("\n")
    }
}

fn attempt(text: &str, options: &Options) -> Outcome {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let file = sources.add("test.wgsl", text).unwrap();
    let words = shadewright_wgsl::compile(&sources, file, options, &mut diagnostics);
    if let Some(words) = &words {
        let mut rules = shadewright_validate::Options::new(options.target_env);
        rules.uniform_buffer_standard_layout = options.for_back_end;
        shadewright_validate::validate(words, &rules).unwrap_or_else(|error| panic!("{error}\n{text}"));
    }
    Outcome { words, diagnostics, sources }
}

#[track_caller]
fn listing_with(text: &str, options: &Options) -> String {
    let outcome = attempt(text, options);
    let Some(words) = &outcome.words else { panic!("{}\n{text}", outcome.short()) };
    shadewright_asm::disassemble(words, &Default::default()).unwrap()
}

#[track_caller]
fn listing(text: &str) -> String {
    listing_with(text, &Options::default())
}

/// The lines of a listing that hold any of `words`, without their indentation.
fn lines_with(listing: &str, words: &[&str]) -> String {
    let lines = listing.lines().filter(|line| words.iter().any(|word| line.contains(word)));
    lines.map(str::trim).collect::<Vec<_>>().join("\n")
}

fn diagnostics(text: &str) -> String {
    attempt(text, &Options::default()).short()
}

#[track_caller]
fn accepts(text: &str) {
    assert_eq!(diagnostics(text), "", "{text}");
}

/// Each shader must be refused with exactly one error, which contains the given words.
#[track_caller]
fn refuses(cases: &[(&str, &str)]) {
    for (text, words) in cases {
        let outcome = attempt(text, &Options::default());
        let found = outcome.short();
        assert!(outcome.words.is_none() && outcome.diagnostics.len() == 1 && found.contains(words), "{text}\n{found}");
    }
}

/// [`refuses`] for the bodies of a [`kernel`].
#[track_caller]
fn refuses_bodies(top: &str, cases: &[(&str, &str)]) {
    for (body, words) in cases {
        refuses(&[(&kernel(top, body), words)]);
    }
}

/// The listing must contain each of `wanted`, and none of those that start with `!`.
#[track_caller]
fn shows(listing: &str, wanted: &[&str]) {
    for text in wanted {
        let (text, is_wanted) = text.strip_prefix('!').map_or((*text, true), |text| (text, false));
        assert_eq!(listing.contains(text), is_wanted, "{text}\n{listing}");
    }
}
