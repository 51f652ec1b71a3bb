//! The flags of `shadewright translate` that are only for HLSL.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use shadewright::translate::{self, HlslOptions, NextStage, Slot};

use super::translate::slot;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Writing HLSL")]
pub struct HlslArgs {
    /// The shader that follows this one, so that the two link and agree on tessellation
    #[arg(long, value_name = "FILE")]
    pub next_stage: Option<PathBuf>,
    /// Its entry point, if it has several
    #[arg(long, value_name = "NAME", requires = "next_stage")]
    pub next_entry_point: Option<String>,
    /// How many control points a tessellation stage is given
    #[arg(long, value_name = "COUNT")]
    patch_size: Option<u32>,
    /// Add the draw's first vertex and first instance to their indices
    #[arg(long)]
    add_first_vertex: bool,
    /// The register of the constant buffer that holds those two
    #[arg(long, value_name = "SPACE:REGISTER", value_parser = slot)]
    bind_first_vertex: Option<Slot>,
    /// The register of the constant buffer that holds the push constants
    #[arg(long, value_name = "SPACE:REGISTER", value_parser = slot)]
    bind_push_constants: Option<Slot>,
    /// The register of the constant buffer that holds the number of workgroups
    #[arg(long, value_name = "SPACE:REGISTER", value_parser = slot)]
    bind_num_workgroups: Option<Slot>,
}

impl HlslArgs {
    /// `next_stage` is the module of the file that the flag names.
    pub fn add_to(&self, options: HlslOptions, next_stage: Option<&[u32]>) -> Result<HlslOptions> {
        let expectations = |words| {
            let module = translate::read(words)?;
            let entry_point = translate::find_entry_point(&module, self.next_entry_point.as_deref(), None)?;
            Ok(NextStage::of(&module, entry_point))
        };
        let refusal = |error: shadewright::source::Diagnostic| anyhow!("--next-stage: {}", error.message);
        Ok(HlslOptions {
            next_stage: next_stage.map(expectations).transpose().map_err(refusal)?,
            patch_size: self.patch_size,
            add_first_vertex: self.add_first_vertex,
            first_vertex_slot: self.bind_first_vertex,
            push_constants_slot: self.bind_push_constants,
            num_workgroups_slot: self.bind_num_workgroups,
            ..options
        })
    }
}
