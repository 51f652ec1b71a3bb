//! WGSL's own words and built-in functions, read from the tables.

use shadewright_source::analysis::{Kind, Signature, Vocabulary};

use crate::builtins::Builtin;
use crate::resolve::{BASIC_TYPES, Generator};
use crate::syntax::Keyword;
use crate::types::{TexelFormat, TextureKind};
use crate::words::*;

/// The whole language: nothing in it depends on the shader.
pub(crate) struct Wgsl;

impl Vocabulary for Wgsl {
    fn words(&self) -> Vec<(&'static str, Kind)> {
        let types = BASIC_TYPES.split(' ').chain(Generator::names()).chain(TextureKind::names());
        let enumerants = Space::names().filter(|&it| it != "handle").chain(Access::names()).chain(TexelFormat::names());
        let keywords = Keyword::names().chain(enumerants).map(|word| (word, Kind::Keyword));
        keywords
            .chain(types.map(|it| (it, Kind::Type)))
            .chain(Builtin::names().map(|it| (it, Kind::Function)))
            .collect()
    }

    fn words_after(&self, before: &str) -> Option<Vec<&'static str>> {
        let line = before.rsplit(['\n', '\r']).next()?.trim();
        Some(match line {
            "enable" => Extension::names().collect(),
            "requires" => LanguageFeature::names().collect(),
            _ if line.ends_with('@') => AttributeName::names().collect(),
            _ if line.ends_with("@builtin(") => BuiltinValue::names().collect(),
            _ if line.ends_with("@interpolate(") => Interpolation::names().collect(),
            _ if line.ends_with("diagnostic(") => Severity::names().collect(),
            _ => return None,
        })
    }

    fn is_taken(&self, word: &str) -> bool {
        crate::is_taken(word) || word == "_" || word.starts_with("__")
    }

    fn signatures(&self, name: &str) -> Vec<Signature> {
        Builtin::from_name(name).into_iter().flat_map(Builtin::spellings).collect()
    }
}
