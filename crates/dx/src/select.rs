//! Choosing parts: by name, by pattern, or by what they are for.

use crate::{Error, PartName, Result};

/// How a pattern is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    /// The name itself.
    #[default]
    Exact,
    /// `*`, `?` and `[...]`. A pattern that starts with `!` excludes what it matches, whatever the others say.
    Wildcard,
    /// A regular expression for the whole name.
    Regex,
}

enum Pattern {
    Exact(String),
    Wildcard(glob::Pattern),
    Regex(regex_lite::Regex),
}

/// A set of part names.
#[derive(Default)]
pub struct Selection {
    included: Vec<Pattern>,
    excluded: Vec<Pattern>,
}

impl Selection {
    /// The names that match any of `patterns`. Fails if one is not valid in `syntax`.
    pub fn new(patterns: &[impl AsRef<str>], syntax: Syntax) -> Result<Self> {
        let mut selection = Self::default();
        for text in patterns.iter().map(AsRef::as_ref) {
            let invalid =
                |error: &dyn std::fmt::Display| Error::new(format!("'{text}' is not a valid pattern: {error}"));
            let negated = text.strip_prefix('!').filter(|_| syntax == Syntax::Wildcard);
            let pattern = match syntax {
                Syntax::Exact => Pattern::Exact(text.to_owned()),
                Syntax::Wildcard => Pattern::Wildcard(
                    glob::Pattern::new(&negated.unwrap_or(text).replace("[^", "[!")).map_err(|it| invalid(&it))?,
                ),
                Syntax::Regex => {
                    Pattern::Regex(regex_lite::Regex::new(&format!("^(?:{text})$")).map_err(|it| invalid(&it))?)
                }
            };
            if negated.is_some() { &mut selection.excluded } else { &mut selection.included }.push(pattern);
        }
        Ok(selection)
    }

    /// Whether there are no patterns at all.
    pub fn is_empty(&self) -> bool {
        self.included.is_empty() && self.excluded.is_empty()
    }

    /// Whether a name is selected.
    pub fn contains(&self, name: PartName) -> bool {
        let name = name.characters();
        let matches = |pattern: &Pattern| match pattern {
            Pattern::Exact(text) => *text == name,
            Pattern::Wildcard(pattern) => pattern.matches(&name),
            Pattern::Regex(regex) => regex.is_match(&name),
        };
        self.included.iter().any(matches) && !self.excluded.iter().any(matches)
    }
}

/// What a part that a shader can run without is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Category {
    /// Debug information and source text.
    Debug,
    /// What `ID3D12ShaderReflection` reads.
    Reflection,
    /// A root signature that was compiled with the shader.
    RootSignature,
    /// Data of the application's own.
    Private,
}

impl PartName {
    /// What the part is for, if a shader can run without it.
    pub fn category(self) -> Option<Category> {
        match self.code() {
            // ILDN stays in a stripped shader, as it does with DXC: it is how a debugger finds the PDB file.
            b"ILDB" | b"SRCI" | b"PDBI" | b"SDBG" | b"SPDB" => Some(Category::Debug),
            b"STAT" | b"RDEF" => Some(Category::Reflection),
            b"RTS0" => Some(Category::RootSignature),
            b"PRIV" => Some(Category::Private),
            _ => None,
        }
    }
}
