//! `translate`.

use serde::Deserialize;
use shadewright::Request;
use shadewright::source::Includer;
use shadewright::translate::{Language, Settings, Slot};

use crate::{Outcome, Product, refuse};

/// A set and a binding.
type Place = (u32, u32);

/// The settings of `translate`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Translate {
    to: Language,
    /// As in `330` or `6.0`.
    language_version: Option<String>,
    bindings: Vec<(Place, Place)>,
    flip_y: bool,
    fix_clip_space: bool,
    push_constants_as_block: bool,
}

impl Translate {
    pub(crate) fn apply(self, mut request: Request, includer: &mut Includer) -> Outcome {
        let Self { to, language_version, bindings, flip_y, fix_clip_space, push_constants_as_block } = self;
        let version = |text: String| {
            Settings::parse_version(&text).map_err(|_| refuse("request", format!("`{text}` is not a version")))
        };
        let slot = |(set, binding)| Slot { set, binding };
        let settings = Settings {
            language_version: language_version.map(version).transpose()?,
            bindings: bindings.into_iter().map(|(from, to)| (slot(from), slot(to))).collect(),
            flip_y,
            fix_clip_space,
            push_constants_as_block,
        };
        request.target = settings.target(to).map_err(|error| refuse("request", error))?;
        request.options.preserve_bindings = true;
        let mut output = request.compile_with_includes(includer)?;
        let facts = output.artifacts.pop().and_then(|artifact| Some((artifact.text, artifact.translation?)));
        Ok((facts.map_or(Product::Nothing, |(text, facts)| Product::Translation { text, facts }), output))
    }
}
