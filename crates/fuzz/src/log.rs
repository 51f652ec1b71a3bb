//! An original and the edits that make a variant of it. Any of them can be left out.

use serde_json::{Value, json};
use shadewright_source::Span;

use crate::rewrite::{Piece, Rewrite, apply, whole};
use crate::words::tidy;
use crate::{Code, Error, Result, Text, spirv, vary};

/// An original shader with the edits that make one variant of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Log {
    /// The seed that the edits were chosen by.
    pub seed: u64,
    pub(crate) edits: Edits,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Edits {
    Text(Text, Vec<vary::Edit>),
    Spirv(Vec<u32>, Vec<spirv::Edit>),
}

impl Log {
    /// The variant.
    pub fn apply(&self) -> Result<Code> {
        Ok(match &self.edits {
            Edits::Text(text, edits) => {
                let rewrites = edits.iter().flat_map(|edit| &edit.rewrites);
                Code::Text(text.with(tidy(&apply(&text.source, whole(&text.source), rewrites))))
            }
            Edits::Spirv(words, edits) => {
                Code::Spirv(spirv::apply(words, edits).map_err(shadewright_run::Error::from)?)
            }
        })
    }

    /// The transformations, and the opaque values that they use, as often as each occurs.
    pub fn names(&self) -> Vec<&str> {
        match &self.edits {
            Edits::Text(_, edits) => edits.iter().flat_map(|edit| &edit.names).map(String::as_str).collect(),
            Edits::Spirv(_, edits) => edits.iter().map(|edit| edit.transformation.name()).collect(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        match &self.edits {
            Edits::Text(_, edits) => edits.len(),
            Edits::Spirv(_, edits) => edits.len(),
        }
    }

    pub(crate) fn without(&self, range: std::ops::Range<usize>) -> Log {
        let mut log = self.clone();
        match &mut log.edits {
            Edits::Text(_, edits) => drop(edits.drain(range)),
            Edits::Spirv(_, edits) => drop(edits.drain(range)),
        }
        log
    }

    /// A rewrite is its span, then its pieces: strings, and spans of the original.
    /// The form in which a log is stored, as `NAME.edits.json`.
    pub fn to_json(&self) -> Value {
        let span = |span: Span| json!([span.start, span.end]);
        let piece = |piece: &Piece| match piece {
            Piece::New(text) => json!(text),
            Piece::Old(old) => span(*old),
        };
        let rewrite = |it: &Rewrite| [span(it.span)].into_iter().chain(it.pieces.iter().map(piece)).collect::<Value>();
        let edit = |it: &vary::Edit| json!({"names": it.names, "rewrites": it.rewrites.iter().map(rewrite).collect::<Value>()});
        let (original, edits): (Value, Value) = match &self.edits {
            Edits::Text(text, edits) => (json!(text.source), edits.iter().map(edit).collect()),
            Edits::Spirv(words, edits) => (json!(words), edits.iter().map(ToString::to_string).collect()),
        };
        json!({"seed": self.seed, "original": original, "edits": edits})
    }

    /// The log of a variant that is in the language of `like`.
    pub fn from_json(json: &Value, like: &Code) -> Result<Log> {
        fn list<T>(json: &Value, item: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
            json.as_array()?.iter().map(item).collect()
        }
        let word = |json: &Value| u32::try_from(json.as_u64()?).ok();
        let piece = |json: &Value| match json.as_str() {
            Some(text) => Some(Piece::from(text)),
            None => Some(Piece::Old(Span { start: word(&json[0])?, end: word(&json[1])? })),
        };
        let read = || {
            let edits = match like {
                Code::Spirv(_) => {
                    Edits::Spirv(list(&json["original"], word)?, list(&json["edits"], |it| it.as_str()?.parse().ok())?)
                }
                Code::Text(text) => {
                    let source = json["original"].as_str()?;
                    let rewrite = |json: &Value| match list(json, piece)?.split_first()? {
                        (&Piece::Old(span), pieces) => {
                            Some(Rewrite { span, pieces: pieces.into() }).filter(|it| it.fits(source))
                        }
                        _ => None,
                    };
                    let edit = |json: &Value| {
                        let names = list(&json["names"], |name| name.as_str().map(Into::into))?;
                        Some(vary::Edit { names, rewrites: list(&json["rewrites"], rewrite)? })
                    };
                    Edits::Text(text.with(source.into()), list(&json["edits"], edit)?)
                }
            };
            Some(Log { seed: json["seed"].as_u64()?, edits })
        };
        read().ok_or(Error::Log)
    }
}
