//! `debugPrintfEXT`'s messages: C's conversions, and `%v3f` and the like for vectors.
//!
//! An argument is printed as the number that it is. So a `%d` that is given a float does not show its bits, as it would
//! in C.

use shadewright_eval::{Scalar, Shape};

/// The longest width or precision, in digits. A longer conversion is printed as it is written.
const MOST_DIGITS: usize = 3;

enum Piece {
    Text(String),
    /// An argument, with a conversion of C's for each of its components.
    Argument {
        conversion: String,
        shape: Shape,
    },
}

/// A format string, taken apart.
pub struct Message {
    pieces: Vec<Piece>,
}

/// Reads a conversion from after its `%`. Gives its flags, width and precision; its letter; and the text after it.
fn conversion(text: &str) -> Option<(&str, char, &str)> {
    let (flags, rest) = text.split_at(text.find(|it: char| !"+- #.".contains(it) && !it.is_ascii_digit())?);
    let rest = rest.strip_prefix('v').and_then(|rest| rest.strip_prefix(['2', '3', '4'])).unwrap_or(rest);
    let mut letters = rest.trim_start_matches(['l', 'h']).chars();
    let letter = letters.next().filter(|&letter| "diuoxXfFeEgGaAp".contains(letter))?;
    let is_short = flags.split(|it: char| !it.is_ascii_digit()).all(|digits| digits.len() <= MOST_DIGITS);
    is_short.then_some((flags, letter, letters.as_str()))
}

impl Message {
    /// `shapes` are the types of the arguments. A conversion that has none stays as it is written.
    pub fn new(mut format: &str, shapes: &[Shape]) -> Message {
        let (mut pieces, mut shapes) = (Vec::new(), shapes.iter());
        while let Some((text, after)) = format.split_once('%') {
            pieces.push(Piece::Text(text.into()));
            let Some(((flags, letter, rest), &shape)) = conversion(after).and_then(|it| Some((it, shapes.next()?)))
            else {
                pieces.push(Piece::Text("%".into()));
                format = after.strip_prefix('%').unwrap_or(after);
                continue;
            };
            // The extension spells a 64-bit integer `%ul` too.
            format = rest.strip_prefix('l').filter(|_| letter == 'u' && shape.scalar.width() == 64).unwrap_or(rest);
            let letter = match (shape.scalar.is_float(), letter) {
                (true, 'f' | 'F' | 'e' | 'E' | 'g' | 'G') | (false, 'o' | 'x' | 'X') => letter,
                (true, _) => 'g',
                (false, 'p') => 'x',
                (false, _) if shape.scalar.is_signed() => 'd',
                (false, _) => 'u',
            };
            pieces.push(Piece::Argument { conversion: format!("%{flags}{letter}"), shape });
        }
        pieces.push(Piece::Text(format.into()));
        Message { pieces }
    }

    /// The text for one invocation, from the bits of its arguments' components.
    pub fn text(&self, mut numbers: impl Iterator<Item = u64>) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Argument { conversion, shape } => {
                let components = numbers.by_ref().take(shape.count());
                components.map(|bits| convert(conversion, shape.scalar, bits)).collect::<Vec<_>>().join(", ")
            }
        };
        self.pieces.iter().map(piece).collect()
    }
}

fn convert(conversion: &str, scalar: Scalar, bits: u64) -> String {
    let text = match scalar {
        _ if scalar.is_float() => sprintf::sprintf!(conversion, scalar.to_f64(bits)),
        _ if conversion.ends_with('d') => sprintf::sprintf!(conversion, scalar.to_i64(bits)),
        _ => sprintf::sprintf!(conversion, bits),
    };
    text.unwrap_or_else(|_| conversion.into())
}
