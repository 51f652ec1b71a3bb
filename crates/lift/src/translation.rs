//! What every back end gives: the text, and what a host must know to use it.

/// One entry point in another language.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Translation {
    /// The source text.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub text: String,
    /// What the entry point is called in it.
    pub entry_point: String,
    /// Each thing that a host can see, and that could not keep its name.
    pub renames: Vec<Rename>,
    /// Each resource that the text declares.
    pub bindings: Vec<Binding>,
}

impl Translation {
    /// A translation with all of its parts.
    pub fn new(text: String, entry_point: String, renames: Vec<Rename>, bindings: Vec<Binding>) -> Translation {
        Translation { text, entry_point, renames, bindings }
    }
}

/// A name that the target reserves, or that was taken.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Rename {
    /// The name in the module. A member's is `Structure.member`.
    pub from: String,
    /// The name in the text, in the same form.
    pub to: String,
}

/// Where a host puts a resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Slot {
    /// The descriptor set, or WebGPU's group. It is zero for OpenGL, which has none.
    pub set: u32,
    /// The binding within it.
    pub binding: u32,
}

/// A resource, as the module has it and as the text does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Binding {
    /// The name that a host asks the target's API for.
    pub name: String,
    /// What it is in the text: `uniform_buffer`, `combined_image_sampler` and so on, or `uniform` for a plain one.
    pub kind: &'static str,
    /// Its slot in the module. Push constants have none.
    pub source: Option<Slot>,
    /// The slot of the sampler that was combined with it, if one was.
    pub sampler: Option<Slot>,
    /// Its slot in the text, unless the text leaves that to the host.
    pub target: Option<Slot>,
}
