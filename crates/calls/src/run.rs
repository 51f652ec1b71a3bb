//! `run`: a compute or fragment shader on the CPU, with its data by name.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use shadewright::run::{self, Array, Cpu, Data, Device, Image, Job, Location, Pictures, Report, Resource, Shader};
use shadewright::shadertoy::{self, Moment};
use shadewright::source::{Diagnostic, Includer, Severity};
use shadewright::spirv::ExecutionModel;
use shadewright::{Prepared, Request};

use crate::{Outcome, Product};

const USUAL_SIZE: [u32; 2] = [256; 2];

/// [`Data`] as it crosses to another language.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum Parcel {
    /// As text, which keeps 64-bit integers whole.
    Json(String),
    Array {
        dtype: String,
        shape: Vec<usize>,
        bytes: ByteBuf,
    },
    Members(Vec<(String, Parcel)>),
    Bytes(ByteBuf),
}

impl Parcel {
    fn open(self, path: &str) -> run::Result<Data> {
        let about = |fault: &dyn std::fmt::Display| run::Error::Input(format!("`{path}`: {fault}"));
        let member = |(name, parcel): (String, Parcel)| Ok((name.clone(), parcel.open(&format!("{path}.{name}"))?));
        match self {
            Parcel::Json(text) => serde_json::from_str(&text).map(Data::Json).map_err(|error| about(&error)),
            Parcel::Array { dtype, shape, bytes } => {
                Array::new(&dtype, shape, bytes.into_vec()).map(Data::Array).map_err(|error| about(&error))
            }
            Parcel::Members(members) => members.into_iter().map(member).collect::<Result<_, _>>().map(Data::Members),
            Parcel::Bytes(bytes) => Ok(Data::Bytes(bytes.into_vec())),
        }
    }
}

impl From<Data> for Parcel {
    fn from(data: Data) -> Parcel {
        match data {
            Data::Json(value) => Parcel::Json(value.to_string()),
            Data::Array(array) => {
                let (dtype, shape) = (array.type_name().into(), array.shape().into());
                Parcel::Array { dtype, shape, bytes: array.into_bytes().into() }
            }
            Data::Members(members) => {
                Parcel::Members(members.into_iter().map(|(name, it)| (name, it.into())).collect())
            }
            Data::Bytes(bytes) => Parcel::Bytes(bytes.into()),
        }
    }
}

/// The settings of `run`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Run {
    resources: Vec<(String, Parcel)>,
    groups: Option<[u32; 3]>,
    size: Option<[u32; 2]>,
    /// A fragment shader's picture has 8 bits a channel, and not 32.
    eight_bits: bool,
    constants: Vec<(String, String)>,
    samplers: Vec<(String, String)>,
    mipmaps: bool,
    allow_rounding: bool,
    time: f64,
    mouse: [u32; 2],
    strict: bool,
    races: bool,
    subgroup_size: Option<u32>,
    max_steps: Option<u64>,
    threads: Option<usize>,
}

/// What a run leaves.
#[derive(Serialize)]
pub struct Results {
    /// All that was given, in the same order and form.
    resources: Vec<(String, Parcel)>,
    picture: Option<Parcel>,
    printed: Vec<String>,
}

impl Run {
    pub(crate) fn apply(self, request: Request, includer: &mut Includer) -> Outcome {
        let severity = if self.strict { Severity::Error } else { Severity::Warning };
        let Prepared { shader, is_shadertoy, mut output, .. } = request.prepare(&self.constants, includer)?;
        let (results, reports) = match self.execute(&shader, is_shadertoy) {
            Ok(outcome) => outcome,
            Err(error) => return Err(output.fail(Diagnostic::error("run", error.to_string()))),
        };
        for report in &reports {
            let mut diagnostic = Diagnostic::error("undefined-behaviour", report.to_string());
            diagnostic.severity = severity;
            let line = match &report.location {
                Location::Line { file, line } => output.sources.find_line(file, *line),
                Location::Instruction(_) => None,
            };
            output.diagnostics.push(match line {
                Some(line) => diagnostic.at(line),
                None => diagnostic.note(format!("it is at {}", report.location)),
            });
        }
        Ok((Product::Results(results), output))
    }

    fn cpu(&self) -> Cpu {
        let usual = Cpu::default();
        Cpu {
            subgroup_size: self.subgroup_size.unwrap_or(usual.subgroup_size),
            max_steps: self.max_steps.unwrap_or(usual.max_steps),
            races: self.races,
            threads: self.threads,
            ..usual
        }
    }

    fn execute(mut self, shader: &Shader, is_shadertoy: bool) -> run::Result<(Results, Vec<Report>)> {
        let pictures = Pictures { may_round: self.allow_rounding, has_mipmaps: self.mipmaps, is_bottom_up: false };
        let pictures = if is_shadertoy { shadertoy::pictures(pictures) } else { pictures };
        let (mut job, mut given) = (Job::default(), Vec::new());
        for (name, parcel) in std::mem::take(&mut self.resources) {
            let data = parcel.open(&name)?;
            shader.give(&mut job, &name, &data, pictures)?;
            given.push((name, data));
        }
        job.add_samplers(shader, &self.samplers)?;
        let size = self.size.unwrap_or(USUAL_SIZE);
        if is_shadertoy {
            Moment { time: self.time, mouse: self.mouse }.bind(shader, size, &mut job)?;
        }
        let misplaced = |message: &str| Err(run::Error::Input(message.into()));
        let (reports, picture) = match shader.stage {
            ExecutionModel::Fragment if self.groups.is_some() => {
                misplaced("a fragment shader takes a size, not groups")?
            }
            ExecutionModel::Fragment => {
                let format = if self.eight_bits { shader.color_format() } else { shader.wide_color_format() };
                let target = job.resources.len();
                job.resources.push(Resource::blank(Image::new(format, size[0], size[1]))?);
                let reports = self.cpu().render(shader, target, &mut job)?;
                (reports, Some(Data::Array(pictures.to_array(&job.resources[target])?).into()))
            }
            _ if self.size.is_some() => misplaced("a compute shader takes groups, not a size")?,
            _ => (self.cpu().dispatch(shader, self.groups.unwrap_or([1; 3]), &mut job)?, None),
        };
        let take = |(name, data): (String, Data)| shader.take(&job, &name, data, pictures).map(|it| (name, it.into()));
        let resources = given.into_iter().map(take).collect::<Result<_, _>>()?;
        Ok((Results { resources, picture, printed: job.printed }, reports))
    }
}
