//! Reduction of valid GLSL and WGSL. Each pass of cuts is swept in turn until none helps, and every candidate compiles.

use std::ops::Range;

use super::{Reducible, Search, cuts};
use crate::outline::{Form, Outline};
use crate::rewrite::{apply, whole};
use crate::words::tidy;
use crate::{Code, Result, Text};

struct Cutting {
    text: Text,
    outline: Outline,
    pass: cuts::Pass,
    preserve_semantics: bool,
    cuts: Vec<cuts::Cut>,
}

impl Cutting {
    fn new(text: Text, outline: Outline, pass: cuts::Pass, preserve_semantics: bool) -> Self {
        let cuts = cuts::find(pass, &text, &outline, preserve_semantics);
        Self { text, outline, pass, preserve_semantics, cuts }
    }
}

/// It falls with every step, so reduction ends. A constant counts as simpler than a short name.
fn weight(text: &Text, outline: &Outline) -> usize {
    let bytes = text.source.bytes().filter(|byte| !byte.is_ascii_whitespace()).count();
    bytes + 24 * outline.expressions.iter().filter(|it| it.form != Form::Constant).count()
}

impl Reducible for Cutting {
    fn changes(&self) -> usize {
        self.cuts.len()
    }

    fn changed(&self, run: Range<usize>) -> Option<(Self, Code)> {
        let source = &self.text.source;
        let text = self.text.with(tidy(&apply(source, whole(source), self.cuts[run].iter().flatten())));
        let outline = Outline::of(&text).ok().filter(|it| weight(&text, it) < weight(&self.text, &self.outline))?;
        // Some errors show only when the shader is linked.
        text.compile().ok()?;
        Some((Cutting::new(text.clone(), outline, self.pass, self.preserve_semantics), Code::Text(text)))
    }
}

pub fn reduce(mut text: Text, preserve_semantics: bool, search: &mut Search) -> Result<Text> {
    let mut outline = Outline::of(&text)?;
    loop {
        let before = weight(&text, &outline);
        for pass in cuts::PASSES {
            Cutting { text, outline, .. } = search.sweep(Cutting::new(text, outline, pass, preserve_semantics));
        }
        if weight(&text, &outline) == before {
            return Ok(text);
        }
    }
}
