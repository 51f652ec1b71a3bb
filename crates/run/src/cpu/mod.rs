//! The CPU executor.
//!
//! A shader is decoded once into a [`program`], which runs on batches of whole workgroups, all invocations in step.
//! That makes a barrier nothing but a check, and each operation a loop that vectorises.

mod compact;
mod decode;
mod execute;
mod objects;
mod print;
mod program;
mod schedule;
mod simplify;
mod taint;

use decode::Undefined;
use execute::Stop;
use objects::{Objects, whole};
use shadewright_source::limits::run::WORKGROUP_INVOCATIONS;
use shadewright_spirv::{ExecutionModel, StorageClass};

use crate::error::{input, within};
use crate::{Device, Job, Report, Result, Shader};

/// The pixels that a fragment shader takes at a time, as if they were a workgroup.
const TILE: [u32; 3] = [8, 8, 1];

/// Runs shaders without a driver. Results do not depend on the number of threads.
#[derive(Clone, Debug)]
pub struct Cpu {
    /// A power of two from 4 to 128.
    pub subgroup_size: u32,
    /// Look for data races, on one thread.
    pub races: bool,
    /// How much work a workgroup may do before it is given up as endless. A step is about one simple operation of one
    /// invocation, or of many in step; what takes longer counts for more. The default is some seconds' worth.
    pub max_steps: u64,
    /// The most threads to use; by default, one a core.
    pub threads: Option<usize>,
    /// Makes the unusual choice wherever Vulkan leaves one: rounds toward zero, flushes subnormals, is a little off in
    /// divisions and functions, and lets the last invocation go first. A result that this changes cannot be relied on.
    /// It is slow.
    pub is_contrary: bool,
}

impl Default for Cpu {
    fn default() -> Cpu {
        Cpu { subgroup_size: 8, races: false, max_steps: 2_000_000_000, threads: None, is_contrary: false }
    }
}

/// Which invocations there are.
struct Launch {
    groups: [u32; 3],
    group_size: [u32; 3],
    subgroup_size: u32,
    target: Option<Target>,
    /// See [`Cpu::is_contrary`].
    is_contrary: bool,
}

/// The image that a fragment shader draws to.
#[derive(Clone, Copy)]
struct Target {
    resource: usize,
    size: [u32; 2],
}

impl Device for Cpu {
    fn dispatch(&mut self, shader: &Shader, groups: [u32; 3], job: &mut Job) -> Result<Vec<Report>> {
        shader.check(ExecutionModel::GLCompute, job)?;
        let group_size = shader.workgroup_size();
        if within(WORKGROUP_INVOCATIONS, group_size.iter().fold(1, |all, &size| u64::saturating_mul(all, size.into())))?
            == 0
        {
            return Err(input!("the workgroup size {group_size:?} is empty"));
        }
        let subgroup_size = shader.subgroups.size.map_or(self.subgroup_size, |size| size.clamp(4, 128));
        self.run(
            shader,
            &Launch { groups, group_size, subgroup_size, target: None, is_contrary: self.is_contrary },
            job,
        )
    }

    fn render(&mut self, shader: &Shader, target: usize, job: &mut Job) -> Result<Vec<Report>> {
        shader.check(ExecutionModel::Fragment, job)?;
        shader.fragment_variable(StorageClass::Input)?;
        let image = job.resources.get(target).and_then(|resource| resource.image);
        let [width, height, _] = image.ok_or_else(|| input!("a fragment shader needs an image to draw to"))?.size;
        let groups = [width.div_ceil(TILE[0]), height.div_ceil(TILE[1]), 1];
        let target = Some(Target { resource: target, size: [width, height] });
        self.run(
            shader,
            &Launch {
                groups,
                group_size: TILE,
                subgroup_size: self.subgroup_size,
                target,
                is_contrary: self.is_contrary,
            },
            job,
        )
    }
}

impl Cpu {
    fn run(&self, shader: &Shader, launch: &Launch, job: &mut Job) -> Result<Vec<Report>> {
        if !self.subgroup_size.is_power_of_two() || !(4..=128).contains(&self.subgroup_size) {
            return Err(input!("a subgroup's size must be a power of two from 4 to 128, not {}", self.subgroup_size));
        }
        let objects = Objects::new(shader, job, launch.target.map(|target| target.resource))?;
        let mut attempt = |undefined| {
            let mut program = decode::decode(shader, &objects, launch, undefined)?;
            taint::instrument(&mut program);
            simplify::simplify(&mut program);
            compact::compact(&mut program);
            let plan = execute::Plan::new(self, shader.module(), launch, &objects, program)?;
            job.with_addresses(
                |resource| u64::from(whole(resource)) << 32,
                |job| match schedule::run(&plan, job) {
                    Ok(reports) => Ok(Some(reports)),
                    Err(Stop::Undefined) => Ok(None),
                    Err(Stop::Failed(error)) => Err(*error),
                },
            )
        };
        match attempt(Undefined::Watched)? {
            Some(reports) => Ok(reports),
            None => Ok(attempt(Undefined::Traced)?.expect("a program that traces does not stop to do so")),
        }
    }
}
