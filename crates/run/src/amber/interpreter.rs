//! Carries out a script's commands.

use std::time::Instant;

use rustc_hash::{FxHashMap, FxHashSet};

use super::commands::{ClearValue, Command, Work};
use super::geometry::draw;
use super::pipelines::{Attached, Pipeline};
use super::{Engine, Failure, Host, Outcome, Script, at};
use crate::error::input;
use crate::vulkan::{Attachment, Draw};
use crate::{Cpu, Device, Error, Fault, Format, Job, Location, Result, Shader, Texel, Vulkan};

enum Runner {
    Cpu(Cpu),
    Vulkan(Box<Vulkan>),
}

#[derive(Clone, Copy)]
struct ClearValues {
    color: [u8; 4],
    depth: f64,
    stencil: u8,
}

struct Interpreter<'a> {
    script: &'a Script,
    runner: Runner,
    /// By pipeline.
    shaders: Vec<Vec<Shader>>,
    clears: Vec<ClearValues>,
    job: Job,
    outcome: Outcome,
    /// An `EXPECT` that is repeated fails only once.
    failed_lines: FxHashSet<usize>,
    /// Likewise a report is made only once.
    reported: FxHashSet<(Fault, Location)>,
}

pub fn run(script: &Script, host: &dyn Host, engine: &Engine) -> Result<Outcome> {
    let modules = script
        .shaders
        .iter()
        .map(|shader| shader.compile(host).map_err(at(shader.line)))
        .collect::<Result<Vec<_>>>()?;
    let prepare = |attached: &Attached| {
        let optimized = (!attached.passes.is_empty())
            .then(|| host.optimize(&modules[attached.shader], &attached.passes))
            .transpose()
            .map_err(Error::Input)?;
        let words = optimized.as_ref().unwrap_or(&modules[attached.shader]);
        Ok(Shader {
            subgroups: attached.subgroups,
            ..Shader::for_stage(words, attached.entry_point.as_deref(), Some(attached.stage), &attached.constants)?
        })
    };
    let stages = |pipeline: &Pipeline| {
        pipeline.shaders.iter().map(|attached| prepare(attached).map_err(at(attached.line))).collect()
    };
    let shaders = script.pipelines.iter().map(stages).collect::<Result<_>>()?;
    let runner = match engine {
        Engine::Cpu(_) if script.needs_vulkan() => return Err(input!("a graphics pipeline runs only on Vulkan")),
        Engine::Cpu(cpu) => Runner::Cpu(cpu.clone()),
        Engine::Vulkan(timeout) => Runner::Vulkan(Box::new(
            Vulkan::with(&script.features, &script.extensions)?.with_timeout(script.timeout.unwrap_or(*timeout)),
        )),
    };
    let clears = vec![ClearValues { color: [0; 4], depth: 1.0, stencil: 0 }; script.pipelines.len()];
    let job = Job { resources: script.resources.clone(), ..Job::default() };
    let (outcome, failed_lines, reported) = Default::default();
    let mut interpreter = Interpreter { script, runner, shaders, clears, job, outcome, failed_lines, reported };
    interpreter.commands(&script.commands)?;
    Ok(interpreter.outcome)
}

impl Interpreter<'_> {
    fn commands(&mut self, commands: &[(usize, Command)]) -> Result<()> {
        commands.iter().try_for_each(|(line, command)| self.command(*line, command).map_err(at(*line)))
    }

    fn command(&mut self, line: usize, command: &Command) -> Result<()> {
        match *command {
            Command::Run { pipeline, ref work, is_timed } => {
                let start = Instant::now();
                self.run(pipeline, work)?;
                self.outcome.timings.extend(is_timed.then(|| (line, start.elapsed())));
            }
            Command::SetClear(pipeline, ClearValue::Color(color)) => self.clears[pipeline].color = color,
            Command::SetClear(pipeline, ClearValue::Depth(depth)) => self.clears[pipeline].depth = depth,
            Command::SetClear(pipeline, ClearValue::Stencil(stencil)) => self.clears[pipeline].stencil = stencil,
            Command::Clear(pipeline) => self.clear(pipeline),
            Command::Copy { from, to } => {
                let (source, target) = (self.job.resources[from].clone(), &mut self.job.resources[to]);
                match target.bytes.len() {
                    0 => *target = source,
                    size if size == source.bytes.len() => target.bytes = source.bytes,
                    size => return Err(input!("COPY cannot put {} bytes in a buffer of {size}", source.bytes.len())),
                }
            }
            Command::Expect(_) if self.failed_lines.contains(&line) => {}
            Command::Expect(ref expectation) => {
                if let Some(message) = expectation.check(self.script, &self.job.resources) {
                    self.failed_lines.insert(line);
                    self.outcome.failures.push(Failure { line, message });
                }
            }
            Command::Repeat(count, ref body) => (0..count).try_for_each(|_| self.commands(body))?,
        }
        Ok(())
    }

    fn clear(&mut self, pipeline: usize) {
        let (ClearValues { color, depth, stencil }, state) =
            (self.clears[pipeline], &self.script.pipelines[pipeline].state);
        for attachment in state.colors.iter().chain(&state.resolves) {
            self.fill(attachment, |format| color.map(|channel| f64::from(channel) / format.byte_scale()));
        }
        if let Some(attachment) = &state.depth_stencil {
            self.fill(attachment, |format| {
                [if format.channel(b'D').is_some() { depth } else { stencil.into() }, stencil.into(), 0.0, 0.0]
            });
        }
    }

    fn fill(&mut self, attachment: &Attachment, texel: impl Fn(Format) -> Texel) {
        let resource = &mut self.job.resources[attachment.resource];
        let Some(image) = resource.image else { return };
        let mut bytes = vec![0; image.format.size()];
        image.format.encode(texel(image.format), &mut bytes);
        let level = image.level_bytes(attachment.level);
        resource.bytes[level].chunks_mut(bytes.len()).for_each(|texel| texel.copy_from_slice(&bytes));
        if let Runner::Vulkan(vulkan) = &mut self.runner {
            vulkan.forget(attachment.resource);
        }
    }

    fn run(&mut self, index: usize, work: &Work) -> Result<()> {
        let (pipeline, shaders, job) = (&self.script.pipelines[index], &self.shaders[index], &mut self.job);
        job.bindings = pipeline.bindings.clone();
        job.push_constants =
            pipeline.push_constants.map(|buffer| job.resources[buffer].bytes.clone()).unwrap_or_default();
        let reports = match (work, &mut self.runner) {
            (Work::Groups(groups), Runner::Cpu(cpu)) => {
                with_bound_resources(job, |job| cpu.dispatch(&shaders[0], *groups, job))?
            }
            (Work::Groups(groups), Runner::Vulkan(vulkan)) => vulkan.dispatch(&shaders[0], *groups, job)?,
            (_, Runner::Vulkan(vulkan)) => {
                return vulkan
                    .draw(&Draw { shaders: shaders.iter().collect(), ..draw(self.script, pipeline, work, job)? }, job);
            }
            (_, Runner::Cpu(_)) => Vec::new(),
        };
        self.outcome.printed.append(&mut job.printed);
        let first_line = self.script.shaders[pipeline.shaders[0].shader].first_line;
        for mut report in reports {
            if let (Location::Line { line, .. }, Some(first)) = (&report.location, first_line) {
                report.location = Location::Line { file: self.script.name.clone(), line: line + first as u32 - 1 };
            }
            if self.reported.insert((report.fault, report.location.clone())) {
                self.outcome.reports.push(report);
            }
        }
        Ok(())
    }
}

/// Runs `work` on a job with only the resources that are bound, so that a command's cost does not grow with the script.
fn with_bound_resources<T>(job: &mut Job, work: impl FnOnce(&mut Job) -> Result<T>) -> Result<T> {
    let mut small = std::mem::take(job);
    job.resources = std::mem::take(&mut small.resources);
    let mut new_indices = FxHashMap::default();
    for index in small.bindings.values_mut().flatten().filter_map(|descriptor| descriptor.resource.as_mut()) {
        *index = *new_indices.entry(*index).or_insert_with(|| {
            small.resources.push(std::mem::take(&mut job.resources[*index]));
            small.resources.len() - 1
        });
    }
    let result = work(&mut small);
    for (old, new) in new_indices {
        job.resources[old] = std::mem::take(&mut small.resources[new]);
    }
    job.printed = small.printed;
    result
}
