//! What the optimiser leaves of small shaders. That it leaves their results alone is tested where they can be run.

mod glsl;
mod groups;
mod link;
mod named;
mod options;
mod passes;
mod promises;
mod resources;
mod rewrites;

use shadewright_asm::{AssembleOptions, DisassembleOptions, assemble, disassemble};
use shadewright_glsl::{DebugInfo, Stage};
use shadewright_opt::{Options, optimize};
use shadewright_spirv::{TargetEnv, Version};

/// A valid module as text.
struct Listing(String);

impl Listing {
    #[track_caller]
    fn of(words: &[u32]) -> Listing {
        let text = disassemble(words, &DisassembleOptions { no_indent: true, ..Default::default() }).unwrap();
        if let Err(error) =
            shadewright_validate::validate(words, &shadewright_validate::Options::new(TargetEnv::UNIVERSAL))
        {
            panic!("{error}\n{text}");
        }
        Listing(text)
    }

    /// How many lines have all the words of `pattern`.
    fn count(&self, pattern: &str) -> usize {
        self.0
            .lines()
            .filter(|line| pattern.split(' ').all(|wanted| line.split(' ').any(|word| word == wanted)))
            .count()
    }

    #[track_caller]
    fn has(&self, counts: &[(&str, usize)]) {
        for &(pattern, count) in counts {
            assert_eq!(self.count(pattern), count, "{pattern} in\n{}", self.0);
        }
    }
}

const COMPUTE: &str = "#version 450
#extension GL_EXT_control_flow_attributes : enable
layout(binding = 0) buffer Data { int v[]; };
layout(binding = 1) uniform Given { int n; float x; vec4 w; ivec4 rows[4]; };
";

fn compute(source: &str) -> Vec<u32> {
    glsl::compile(&format!("{COMPUTE}{source}"), Stage::Compute, DebugInfo::Names, Version::V1_3)
}

#[track_caller]
fn with(words: &[u32], options: &Options) -> Listing {
    Listing::of(&optimize(words, options).unwrap())
}

#[track_caller]
fn optimized(source: &str) -> Listing {
    with(&compute(source), &Options::performance())
}

fn assembled(text: &str) -> Vec<u32> {
    assemble(text, &AssembleOptions { target_env: Some(TargetEnv::VULKAN_1_1), ..Default::default() }).unwrap()
}
