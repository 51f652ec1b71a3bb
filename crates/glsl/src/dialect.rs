//! The language that is in force at one point of a shader: version, stage, semantics and extensions.

use shadewright_source::{Diagnostic, Fix};

use crate::options::{Client, LanguageVersion, Profile, Stage};
use crate::tables::{Extension, ExtensionList, Feature, Gate, Needs};

/// What decides whether a piece of the language exists here. It is small, and each stage keeps its own copy.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub version: u16,
    pub profile: Profile,
    pub stage: Stage,
    pub client: Client,
    pub relaxed_rules: bool,
    pub enabled: ExtensionList,
    /// The extensions whose use is allowed, with a warning.
    warned: ExtensionList,
}

/// How a gate stands in a dialect, from the most usable to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Open,
    Warned,
    /// It would be open in another stage.
    WrongStage,
    /// It needs another version, or an extension.
    Closed,
    WrongSemantics,
}

impl Status {
    #[inline]
    pub fn is_open(self) -> bool {
        self <= Self::Warned
    }
}

/// What `#extension` asks for. `require` is `enable`, once the extension is known to exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behavior {
    Enable,
    Warn,
    Disable,
}

/// An `#extension` directive. Each stage of the compiler replays these as it passes them.
#[derive(Clone, Copy, Debug)]
pub struct ExtensionDirective {
    /// The number of tokens before it.
    pub position: u32,
    /// `None` for `all`.
    pub extension: Option<Extension>,
    pub behavior: Behavior,
}

impl Dialect {
    pub fn new(version: LanguageVersion, stage: Stage, client: Client, relaxed_rules: bool) -> Self {
        let (enabled, warned) = Default::default();
        Self { version: version.number, profile: version.profile, stage, client, relaxed_rules, enabled, warned }
    }

    pub fn is_es(&self) -> bool {
        self.profile == Profile::Es
    }

    /// Whether this is ESSL of at least `es`, or GLSL of at least `desktop`.
    pub fn at_least(&self, desktop: u16, es: u16) -> bool {
        self.version >= if self.is_es() { es } else { desktop }
    }

    pub fn is_vulkan(&self) -> bool {
        self.client == Client::Vulkan
    }

    pub fn makes_spirv(&self) -> bool {
        self.client != Client::None
    }

    #[inline]
    pub fn is_on(&self, extension: Extension) -> bool {
        self.enabled.contains(extension) || self.warned.contains(extension)
    }

    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.status(feature.gate()).is_open()
    }

    #[inline(always)]
    pub fn status(&self, gate: Gate) -> Status {
        if self.is_core(gate) { Status::Open } else { self.any_status(gate) }
    }

    /// Whether a gate is open whatever the extensions and the semantics.
    #[inline(always)]
    pub fn is_core(&self, gate: Gate) -> bool {
        let row = gate.row();
        self.version >= row.versions[usize::from(self.is_es())][2]
            && row.semantics == Needs::Any
            && self.is_for_stage(gate)
    }

    #[inline(never)]
    fn any_status(&self, gate: Gate) -> Status {
        let row = gate.row();
        let [first, last, from] = row.versions[usize::from(self.is_es())];
        let in_range = self.version >= first && (self.version <= last || self.profile == Profile::Compatibility);
        let status = match row.semantics {
            Needs::Vulkan if !self.is_vulkan() => return Status::WrongSemantics,
            Needs::NotVulkan if self.is_vulkan() => return Status::WrongSemantics,
            Needs::Relaxed if self.is_vulkan() && !self.relaxed_rules => return Status::WrongSemantics,
            Needs::Spirv if !self.makes_spirv() => return Status::WrongSemantics,
            Needs::NoSpirv if self.makes_spirv() => return Status::WrongSemantics,
            _ if self.missing_prerequisite(gate).is_some() => return Status::Closed,
            _ if self.version >= from || in_range || row.extensions().intersects(&self.enabled) => Status::Open,
            _ if row.extensions().intersects(&self.warned) => Status::Warned,
            _ => return Status::Closed,
        };
        if self.is_for_stage(gate) { status } else { Status::WrongStage }
    }

    fn missing_prerequisite(&self, gate: Gate) -> Option<Extension> {
        gate.row().prerequisite.filter(|&it| !self.enabled.contains(it) && !self.warned.contains(it))
    }

    #[inline]
    pub fn is_for_stage(&self, gate: Gate) -> bool {
        gate.row().stages & 1 << self.stage as u16 != 0
    }

    pub fn apply(&mut self, directive: &ExtensionDirective) {
        match directive.extension {
            Some(extension) => self.set(extension, directive.behavior),
            None => Extension::ALL.into_iter().for_each(|extension| self.set(extension, directive.behavior)),
        }
    }

    fn set(&mut self, extension: Extension, behavior: Behavior) {
        self.enabled.set(extension, behavior == Behavior::Enable);
        self.warned.set(extension, behavior == Behavior::Warn);
        extension.implied().iter().for_each(|&implied| self.set(implied, behavior));
    }

    /// The message for using `what`, whose gate is not simply open.
    #[cold]
    pub fn complaint(&self, gate: Gate, what: &str) -> Diagnostic {
        let row = gate.row();
        let reason = match (self.status(gate), row.semantics) {
            (Status::Open | Status::Warned, _) => {
                let name = row.extensions().iter().find(|&it| self.warned.contains(it)).map_or("", Extension::name);
                return Diagnostic::warning("extension-used", format!("{what} uses the extension {name}"));
            }
            (Status::WrongStage, _) => format!("is not available in {} shaders", self.stage.name()),
            (Status::WrongSemantics, Needs::Vulkan) => "is only available for Vulkan".to_owned(),
            (Status::WrongSemantics, Needs::Spirv) => "is only available when making SPIR-V".to_owned(),
            (Status::WrongSemantics, Needs::NoSpirv) => "is not available when making SPIR-V".to_owned(),
            (Status::WrongSemantics, _) => "is not available for Vulkan".to_owned(),
            (Status::Closed, _) => {
                format!("is not available in {} {}", if self.is_es() { "ESSL" } else { "GLSL" }, self.version)
            }
        };
        let error = Diagnostic::error("not-available", format!("{what} {reason}"));
        self.with_remedy(error, gate)
    }

    /// Adds to an error what would open a gate, if anything would.
    #[cold]
    pub fn with_remedy(&self, error: Diagnostic, gate: Gate) -> Diagnostic {
        match (self.remedy(gate), self.directive_for(gate)) {
            (Some(remedy), Some(directive)) => error.help(remedy).fix(Fix::AddDirective(directive)),
            (Some(remedy), None) => error.help(remedy),
            (None, _) => error,
        }
    }

    /// The `#extension` that would open a gate. It prefers one of this profile, and one that is not a single vendor's.
    pub fn directive_for(&self, gate: Gate) -> Option<String> {
        let rank = |it: &Extension| {
            (!self.status(it.row().defined).is_open(), ["GL_AMD", "GL_NV"].iter().any(|v| it.name().starts_with(v)))
        };
        self.missing_prerequisite(gate)
            .or(gate.row().extensions().iter().min_by_key(rank))
            .map(|it| format!("#extension {} : enable", it.name()))
    }

    /// What would open a gate.
    #[cold]
    pub fn remedy(&self, gate: Gate) -> Option<String> {
        let row = gate.row();
        let from = row.versions[usize::from(self.is_es())][2];
        let profile = if self.is_es() && from > 100 { " es" } else { "" };
        let version = (from <= 460).then(|| format!("use `#version {from}{profile}`"));
        let extension = self.directive_for(gate).map(|directive| format!("add `{directive}`"));
        let remedies: Vec<_> = version.into_iter().chain(extension).collect();
        Some(remedies.join(", or ")).filter(|text| !text.is_empty() && self.status(gate) == Status::Closed)
    }
}
