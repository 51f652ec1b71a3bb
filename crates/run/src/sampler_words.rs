//! Samplers that are described in words, such as `nearest,clamp`.

use std::collections::BTreeMap;
use std::str::FromStr;

use shadewright_source::limits::run::DESCRIPTORS;

use crate::error::input;
use crate::{AddressMode, BindingKind, Compare, Descriptor, Error, Filter, Job, Result, Sampler, Shader};

const COMPARISONS: [(&str, Compare); 8] = [
    ("never", Compare::Never),
    ("less", Compare::Less),
    ("equal", Compare::Equal),
    ("less-equal", Compare::LessOrEqual),
    ("greater", Compare::Greater),
    ("not-equal", Compare::NotEqual),
    ("greater-equal", Compare::GreaterOrEqual),
    ("always", Compare::Always),
];

/// Any of `nearest`, `linear`, `repeat`, `mirror`, `clamp`, `border` and a comparison such as `less-equal`, with
/// commas. Without any words it is `linear,repeat`.
impl FromStr for Sampler {
    type Err = Error;

    fn from_str(words: &str) -> Result<Sampler> {
        let (mut sampler, mut filter) = (Sampler::default(), Filter::Linear);
        for word in words.split_terminator(',') {
            match (word, COMPARISONS.iter().find(|&&(name, _)| name == word)) {
                (_, Some(&(_, compare))) => sampler.compare = Some(compare),
                ("nearest", _) => filter = Filter::Nearest,
                ("linear", _) => filter = Filter::Linear,
                ("repeat", _) => sampler.address_modes = [AddressMode::Repeat; 3],
                ("mirror", _) => sampler.address_modes = [AddressMode::MirroredRepeat; 3],
                ("clamp", _) => sampler.address_modes = [AddressMode::ClampToEdge; 3],
                ("border", _) => sampler.address_modes = [AddressMode::ClampToBorder; 3],
                _ => {
                    let comparisons = COMPARISONS.map(|(name, _)| name).join(", ");
                    let words = "nearest, linear, repeat, mirror, clamp, border";
                    return Err(input!("`{word}` is none of {words}, {comparisons}"));
                }
            }
        }
        Ok(Sampler { magnify: filter, minify: filter, mipmap: filter, ..sampler })
    }
}

impl Job {
    /// Gives every sampler that the shader declares its settings, once the textures are bound. `described` has names,
    /// each with its words; the others are linear and repeat.
    pub fn add_samplers(&mut self, shader: &Shader, described: &[(String, String)]) -> Result<()> {
        let sampling = || shader.bindings.iter().filter(|binding| binding.kind.has_sampler());
        let mut given = BTreeMap::new();
        for (name, words) in described {
            let slot = shader.slot_named(name)?;
            if !sampling().any(|binding| binding.slot == slot) {
                return Err(input!("the shader declares no sampler at `{name}`"));
            }
            given.insert(slot, &**words);
        }
        for binding in sampling() {
            let sampler = given.get(&binding.slot).unwrap_or(&"").parse()?;
            let descriptors = self.bindings.entry(binding.slot).or_default();
            if binding.kind == BindingKind::Sampler && descriptors.is_empty() {
                descriptors.resize(DESCRIPTORS.most.min(binding.count.unwrap_or(1) as usize), Descriptor::default());
            }
            descriptors.iter_mut().for_each(|descriptor| descriptor.sampler = Some(sampler));
        }
        Ok(())
    }
}
