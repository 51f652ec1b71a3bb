//! The shaders of a campaign, and the variant that each seed stands for.

use serde_json::Value;
use shadewright_run::{Shader, Slot};
use shadewright_spirv::ExecutionModel;

use crate::compare::Expected;
use crate::log::Edits;
use crate::outline::{LooseUniform, loose_uniforms};
use crate::rewrite::{apply, rewrite, whole};
use crate::trial::{DEVICE_FAILED, attempt, measure};
use crate::vary::{Host, SWITCH};
use crate::words::{tidy, words};
use crate::{Code, Error, Failure, Language, Log, Result, Setup, Target, Text, spirv};

/// How many times the reference's steps a module may take.
const SLACK: u64 = 8;

/// A shader that is known to be valid, and free of undefined behaviour on its job.
pub struct Subject {
    /// What findings call it.
    pub name: String,
    /// The shader, with its loose uniforms in blocks.
    pub code: Code,
    /// What it runs on.
    pub setup: Setup,
    pub(crate) expected: Expected,
    host: Option<Host>,
}

/// GraphicsFuzz's OpenGL shaders have uniforms outside blocks. Each gets the job's binding or a free one, and a
/// block unless it is a texture.
fn with_blocks(text: Text, job: &Value) -> Result<Text> {
    let Language::Glsl(stage) = text.language else { return Ok(text) };
    let mentioned = text.source.split("binding").skip(1).filter_map(|rest| words(rest).next()?.parse::<u64>().ok());
    let given = job.as_object().into_iter().flatten().filter_map(|(_, uniform)| uniform["binding"].as_u64());
    let mut free = mentioned.chain(given).max().map_or(0, |last| last.saturating_add(1)).min(u32::MAX.into())..;
    let rewrites: Vec<_> = (loose_uniforms(&text.source, stage)?.into_iter())
        .map(|LooseUniform { declaration, member, name }| {
            let binding = job[&text.source[name.range()]]["binding"].as_u64().or_else(|| free.next()).unwrap_or(0);
            let layout = format!("layout(set = 0, binding = {binding}) ");
            match member {
                Some(member) => rewrite![declaration => layout, format!("uniform block{binding} {{"), member, " };"],
                None => rewrite![declaration => layout, declaration],
            }
        })
        .collect();
    Ok(text.with(apply(&text.source, whole(&text.source), &rewrites)))
}

/// Whether a uniform called `injectionSwitch` is (0, 1).
fn has_switch(shader: &Shader, setup: &Setup) -> bool {
    let buffers = setup
        .kinds
        .iter()
        .filter_map(|&(slot, _)| Some((Some(slot), &setup.job.resources[setup.job.resource_at(slot)?].bytes)));
    buffers.chain([(None, &setup.job.push_constants)]).any(|(slot, bytes)| {
        let Ok(mut contents) = shader.bytes_to_json(slot, bytes) else { return false };
        let is_whole = slot.and_then(|slot| shader.binding(slot)).is_some_and(|binding| binding.name == SWITCH);
        let value = if is_whole { Some(&mut contents) } else { contents.get_mut(SWITCH) };
        value.is_some_and(|value| {
            crate::contents::numbers(value).iter().map(|it| it.as_f64()).eq([Some(0.0), Some(1.0)])
        })
    })
}

impl Subject {
    /// How the target goes wrong on a variant, if it does.
    pub(crate) fn attempt(&self, target: &dyn Target, code: &Code) -> Option<Failure> {
        let failure = attempt(target, code, &self.setup, &self.expected)?;
        // Donated code inside a loop can take far more steps than the original does.
        match failure.kind.starts_with(DEVICE_FAILED).then(|| measure(code, &self.setup, SLACK)) {
            Some(Ok((_, setup))) if setup.steps > self.setup.steps => attempt(target, code, &setup, &self.expected),
            _ => Some(failure),
        }
    }

    /// Why some of its results are not compared, if that is so: the language allows more than one.
    pub fn caveat(&self) -> Option<String> {
        self.expected.caveat(&self.setup)
    }

    /// Checks a shader, and runs it for the results to expect. `job` is the contents of the `.json` file beside the shader.
    pub fn new(name: &str, code: Code, job: Option<&Value>) -> Result<Subject> {
        let job = job.unwrap_or(&Value::Null);
        if !(job.is_null() || job.is_object()) {
            return Err(Error::Job("it must be a JSON object".into()));
        }
        let code = match code {
            Code::Text(text) => {
                let text = with_blocks(text, job)?;
                // Checked before it is tidied, so that an error has the right line.
                text.compile().map_err(Error::Invalid)?;
                Code::Text(text.with(tidy(&text.source)))
            }
            module => module,
        };
        let (module, entry_point) = (code.module()?, job["$entry"].as_str());
        let entry_points = shadewright_ir::Module::read(&module).map_err(shadewright_run::Error::from)?.entry_points;
        let entry_point = match (entry_point, &entry_points[..]) {
            (Some(name), _) => name.into(),
            (None, [only]) => only.name().into_owned(),
            (None, _) => return Err(Error::Job("`$entry` must name one of the entry points".into())),
        };
        let shader = Shader::new(&module, Some(&entry_point), &[])?;
        if !matches!(shader.stage, ExecutionModel::GLCompute | ExecutionModel::Fragment) {
            return Err(Error::Unsuitable("it is neither a compute nor a fragment shader".into()));
        }
        let mut setup = Setup::new(&shader, entry_point, job)?;
        let host = if let Code::Text(text) = &code {
            let is_declared = words(&text.source).any(|word| word == SWITCH);
            if is_declared && !has_switch(&shader, &setup) {
                return Err(Error::Unsuitable(format!(
                    "its `{SWITCH}` must be a uniform vector of the floats 0 and 1"
                )));
            }
            let free = (0..).map(|binding| Slot { set: 0, binding }).find(|&slot| shader.binding(slot).is_none());
            let switch = free.filter(|_| !is_declared);
            switch.into_iter().for_each(|slot| setup.bind_switch(slot));
            Some(Host::new(text.clone(), &setup.entry_point, setup.picture.is_none(), switch)?)
        } else {
            None
        };
        let (expected, setup) = measure(&code, &setup, SLACK)?;
        Ok(Subject { name: name.into(), expected, code, setup, host })
    }
}

/// Subjects, each of which can give code to those in its own language.
pub struct Corpus<'a> {
    subjects: &'a [Subject],
    donors: Vec<&'a Host>,
}

/// A subject with edits that cannot change what it computes.
pub struct Variant<'a> {
    /// The original.
    pub subject: &'a Subject,
    /// The edits.
    pub log: Log,
    /// The edited shader.
    pub code: Code,
}

impl<'a> Corpus<'a> {
    /// A corpus in which the subjects are also the donors.
    pub fn new(subjects: &'a [Subject]) -> Self {
        Self { subjects, donors: subjects.iter().filter_map(|subject| subject.host.as_ref()).collect() }
    }

    /// Lets more shaders give code, without being varied themselves.
    pub fn with_donors(mut self, donors: &'a [Subject]) -> Self {
        self.donors.extend(donors.iter().filter_map(|donor| donor.host.as_ref()));
        self
    }

    /// The seeds take the subjects in turn.
    pub fn variant(&self, seed: u64) -> Result<Variant<'a>> {
        let turn =
            seed.checked_rem(self.subjects.len() as u64).ok_or_else(|| Error::Unsuitable("there is none".into()))?;
        let subject = &self.subjects[turn as usize];
        let edits = match &subject.host {
            Some(host) => {
                let donors: Vec<_> = self.donors.iter().copied().filter(|donor| host.takes_from(donor)).collect();
                Edits::Text(host.text.clone(), host.plan(seed, &donors))
            }
            None => {
                let words = subject.expected.module.clone();
                let edits = spirv::plan(&words, seed).map_err(shadewright_run::Error::from)?;
                Edits::Spirv(words, edits)
            }
        };
        let log = Log { seed, edits };
        Ok(Variant { subject, code: log.apply()?, log })
    }
}

impl Variant<'_> {
    /// How the target goes wrong on it, if it does.
    pub fn attempt(&self, target: &dyn Target) -> Option<Failure> {
        self.subject.attempt(target, &self.code)
    }
}
