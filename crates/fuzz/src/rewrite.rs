//! Changes to text that can be made in any combination.
//!
//! A rewrite replaces a span by new text and pieces of the old, and the rewrites inside those pieces still apply.

use shadewright_source::Span;

use crate::outline::contains;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    New(String),
    /// Part of the span that is replaced.
    Old(Span),
}

impl From<Span> for Piece {
    fn from(span: Span) -> Self {
        Self::Old(span)
    }
}

impl From<String> for Piece {
    fn from(text: String) -> Self {
        Self::New(text)
    }
}

impl From<&str> for Piece {
    fn from(text: &str) -> Self {
        Self::New(text.into())
    }
}

impl From<Option<Span>> for Piece {
    fn from(span: Option<Span>) -> Self {
        span.map_or(Self::New(String::new()), Self::Old)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewrite {
    pub span: Span,
    pub pieces: Vec<Piece>,
}

/// `rewrite![span => "new text", old_span, ...]`
macro_rules! rewrite {
    ($span:expr => $($piece:expr),* $(,)?) => {
        $crate::rewrite::Rewrite { span: $span, pieces: vec![$($crate::rewrite::Piece::from($piece)),*] }
    };
}
pub(crate) use rewrite;

impl Rewrite {
    /// Whether it fits a text, as one that is read from a file may not.
    pub fn fits(&self, source: &str) -> bool {
        let fits = |span: Span| contains(self.span, span) && source.get(span.range()).is_some();
        fits(self.span) && self.pieces.iter().all(|piece| if let Piece::Old(span) = piece { fits(*span) } else { true })
    }
}

/// A span of `source` with the rewrites made. Of two that overlap in part, only the first is.
pub fn apply<'a>(source: &str, span: Span, rewrites: impl IntoIterator<Item = &'a Rewrite>) -> String {
    let mut rewrites: Vec<_> = rewrites.into_iter().collect();
    // Insertions, then outer before inner; at one span, those that keep all of it before the one that does not.
    rewrites.sort_by_key(|it| {
        (it.span.start, it.span.end > it.span.start, !it.span.end, !it.pieces.contains(&Piece::Old(it.span)))
    });
    let mut text = String::with_capacity(span.range().len() * 2);
    let mut pending = vec![Step::Old(span, 0)];
    while let Some(step) = pending.pop() {
        let (span, first) = match step {
            Step::Old(span, first) => (span, first),
            Step::New(new) => {
                text += new;
                continue;
            }
        };
        let first = first + rewrites[first..].partition_point(|it| it.span.start < span.start);
        let inside = (first..rewrites.len()).take_while(|&at| rewrites[at].span.start < span.end);
        let Some(at) = { inside }.find(|&at| rewrites[at].span.end <= span.end) else {
            text += &source[span.range()];
            continue;
        };
        text += &source[span.start as usize..rewrites[at].span.start as usize];
        pending.push(Step::Old(Span::new(rewrites[at].span.end, span.end), at + 1));
        pending.extend(rewrites[at].pieces.iter().rev().map(|piece| match piece {
            Piece::New(new) => Step::New(new),
            Piece::Old(old) => Step::Old(*old, at + 1),
        }));
    }
    text
}

enum Step<'a> {
    New(&'a str),
    /// With the first rewrite that may still apply.
    Old(Span, usize),
}

pub fn whole(source: &str) -> Span {
    Span::new(0, source.len() as u32)
}
