//! `EXPECT`: how it is written, and whether it holds.

use super::Script;
use super::data::{Field, Structure};
use super::parser::Parser;
use super::words::{Words, unexpected};
use crate::error::input;
use crate::{Compare, Resource, Result};

const COMPARATORS: [(&str, Compare, &str); 6] = [
    ("EQ", Compare::Equal, ""),
    ("NE", Compare::NotEqual, "anything but "),
    ("LT", Compare::Less, "less than "),
    ("LE", Compare::LessOrEqual, "at most "),
    ("GT", Compare::Greater, "more than "),
    ("GE", Compare::GreaterOrEqual, "at least "),
];

/// Without a tolerance, floats may differ by a millionth of a percent, as in Amber, and colours by half a step of eight bits.
const FLOAT_TOLERANCE: Tolerance = Tolerance::Percent(1e-6);
const COLOR_TOLERANCE: Tolerance = Tolerance::Absolute(0.002);

#[derive(Clone, Copy)]
pub enum Tolerance {
    Absolute(f64),
    Percent(f64),
}

impl Tolerance {
    fn allows(self, actual: f64, expected: f64) -> bool {
        let slack = match self {
            Tolerance::Absolute(slack) => slack,
            Tolerance::Percent(percent) => expected.abs() * percent / 100.0,
        };
        actual == expected || (actual - expected).abs() <= slack || actual.is_nan() && expected.is_nan()
    }
}

/// One serves every component; several serve one each.
fn tolerance_at(tolerances: &[Tolerance], component: usize) -> Option<Tolerance> {
    tolerances.get(if tolerances.len() == 1 { 0 } else { component }).copied()
}

pub struct Expectation {
    buffer: usize,
    test: Test,
}

enum Test {
    Values { comparator: usize, tolerances: Vec<Tolerance>, values: Vec<(Field, u64)> },
    Pixels { position: [u32; 2], size: [u32; 2], color: Vec<u8>, tolerances: Vec<Tolerance> },
    Same(usize),
    RootMeanSquare(usize, f64),
    EarthMovers(usize, f64),
}

fn tolerances(words: &mut Words) -> Result<Vec<Tolerance>> {
    let mut all = Vec::new();
    let is_given = words.accept("TOLERANCE");
    while let Some(word) = words.peek().filter(|word| is_given && !word.starts_with(char::is_alphabetic)) {
        words.next();
        let value = word.trim_end_matches([',', '%']).parse().map_err(|_| unexpected(word, "a tolerance"))?;
        all.push(if word.contains('%') { Tolerance::Percent(value) } else { Tolerance::Absolute(value) });
    }
    if is_given && !(1..=4).contains(&all.len()) { Err(input!("TOLERANCE takes one to four values")) } else { Ok(all) }
}

impl Parser<'_> {
    pub fn expectation(&mut self) -> Result<Expectation> {
        let buffer = self.buffers.read(&mut self.words)?;
        let kind = self.words.choice("IDX EQ_BUFFER RMSE_BUFFER EQ_HISTOGRAM_EMD_BUFFER")?;
        let test = match kind {
            0 => probe(&mut self.words, &self.script.buffers[buffer].ty)?,
            1 => Test::Same(self.buffers.read(&mut self.words)?),
            2 => Test::RootMeanSquare(self.buffers.read(&mut self.words)?, self.words.named("TOLERANCE")?),
            _ => Test::EarthMovers(self.buffers.read(&mut self.words)?, self.words.named("TOLERANCE")?),
        };
        Ok(Expectation { buffer, test })
    }
}

fn probe(words: &mut Words, ty: &Structure) -> Result<Test> {
    let x: u32 = words.number()?;
    if words.peek().is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit())) {
        let position = [x, words.number()?];
        let size = if words.accept("SIZE") { words.numbers()? } else { [1; 2] };
        let color = (0..3 + words.choice("EQ_RGB EQ_RGBA")?).map(|_| words.number()).collect::<Result<_>>()?;
        return Ok(Test::Pixels { position, size, color, tolerances: tolerances(words)? });
    }
    let (tolerances, word) = (tolerances(words)?, words.word("a comparison")?);
    let comparator = COMPARATORS
        .iter()
        .position(|&(name, ..)| name == word)
        .ok_or_else(|| unexpected(word, "EQ, NE, LT, LE, GT or GE"))?;
    let values: Vec<_> = ty
        .fields_from(x as usize)
        .map_while(|field| words.next().map(|word| Ok((field, field.parse(word)?))))
        .collect::<Result<_>>()?;
    match (values.is_empty(), comparator != 0 && !tolerances.is_empty()) {
        (true, _) => Err(input!("expected a value before the end of the line")),
        (_, true) => Err(input!("TOLERANCE goes only with EQ")),
        _ => Ok(Test::Values { comparator, tolerances, values }),
    }
}

/// The first of some differences, and how many there are.
fn first_of(mut differences: impl Iterator<Item = impl FnOnce() -> String>) -> Option<String> {
    let first = differences.next()?();
    Some(match differences.count() {
        0 => first,
        more => format!("{first} (and {more} more)"),
    })
}

impl Expectation {
    /// What is wrong, if anything.
    pub fn check(&self, script: &Script, resources: &[Resource]) -> Option<String> {
        let (buffer, resource) = (&script.buffers[self.buffer], &resources[self.buffer]);
        let complaint = match self.test {
            Test::Values { comparator, ref tolerances, ref values } => {
                check_values(&buffer.ty, &resource.bytes, comparator, tolerances, values)
            }
            Test::Pixels { position, size, ref color, ref tolerances } => {
                check_pixels(resource, position, size, color, tolerances)
            }
            Test::Same(other) | Test::RootMeanSquare(other, _) | Test::EarthMovers(other, _) => {
                let (name, theirs) = (&script.buffers[other].name, &resources[other].bytes);
                if script.buffers[other].ty != buffer.ty || theirs.len() != resource.bytes.len() {
                    Some(format!(
                        "differs from `{name}` in type or size ({} and {} bytes)",
                        resource.bytes.len(),
                        theirs.len()
                    ))
                } else {
                    self.compare(&buffer.ty, &resource.bytes, theirs, name)
                }
            }
        };
        complaint.map(|complaint| format!("`{}` {complaint}", buffer.name))
    }

    fn compare(&self, ty: &Structure, ours: &[u8], theirs: &[u8], name: &str) -> Option<String> {
        let pairs =
            || ty.fields_in(ours.len()).filter_map(|field| Some((field, field.read(ours)?, field.read(theirs)?)));
        let (measure, distance, most) = match self.test {
            Test::RootMeanSquare(_, most) => {
                let squares: f64 = pairs().map(|(field, a, b)| (field.to_f64(a) - field.to_f64(b)).powi(2)).sum();
                ("root mean square error", (squares / pairs().count().max(1) as f64).sqrt(), most)
            }
            Test::EarthMovers(..) if ty.stride() != ty.field_count() => {
                return Some("has no histogram: its channels are not of 8 bits".into());
            }
            Test::EarthMovers(_, most) => (
                "earth mover's distance",
                (0..ty.stride()).map(|channel| earth_movers(ours, theirs, channel, ty.stride())).fold(0.0, f64::max),
                most,
            ),
            _ => {
                let differing = pairs().filter(|(_, a, b)| a != b);
                return first_of(differing.map(|(field, a, b)| {
                    move || {
                        format!("has {} at byte {}, where `{name}` has {}", field.show(a), field.offset, field.show(b))
                    }
                }));
            }
        };
        (distance > most || distance.is_nan())
            .then(|| format!("has a {measure} of {distance} from `{name}`, where at most {most} was expected"))
    }
}

/// How far one channel's histogram is from the other's: 1 if all is moved from the lowest value to beyond the highest.
fn earth_movers(ours: &[u8], theirs: &[u8], channel: usize, stride: usize) -> f64 {
    let mut surplus = [0i64; 256];
    for (&a, &b) in ours.iter().zip(theirs).skip(channel).step_by(stride) {
        surplus[usize::from(a)] += 1;
        surplus[usize::from(b)] -= 1;
    }
    let carried = surplus.iter().scan(0, |carried, surplus| {
        *carried += surplus;
        Some(carried.abs() as f64)
    });
    carried.sum::<f64>() / 256.0 / (ours.len() / stride).max(1) as f64
}

fn check_values(
    ty: &Structure,
    bytes: &[u8],
    comparator: usize,
    tolerances: &[Tolerance],
    values: &[(Field, u64)],
) -> Option<String> {
    let (_, compare, phrase) = COMPARATORS[comparator];
    let holds = |index: usize, field: Field, actual: u64, expected: u64| {
        let tolerance =
            tolerance_at(tolerances, index % ty.field_count()).or(field.is_float().then_some(FLOAT_TOLERANCE));
        match (compare, tolerance, field.to_integer(actual)) {
            (Compare::Equal | Compare::NotEqual, Some(tolerance), _) => {
                tolerance.allows(field.to_f64(actual), field.to_f64(expected)) == (compare == Compare::Equal)
            }
            (_, _, integer @ Some(_)) => compare.holds(integer, field.to_integer(expected)),
            _ => compare.holds(field.to_f64(actual), field.to_f64(expected)),
        }
    };
    let wrong = values.iter().enumerate().filter(|&(index, &(field, expected))| {
        !field.read(bytes).is_some_and(|actual| holds(index, field, actual, expected))
    });
    first_of(wrong.map(|(_, &(field, expected))| {
        move || match field.read(bytes) {
            Some(actual) => format!(
                "has {} at byte {}, where {phrase}{} was expected",
                field.show(actual),
                field.offset,
                field.show(expected)
            ),
            None => format!("has {} bytes, but a value was expected at byte {}", bytes.len(), field.offset),
        }
    }))
}

fn check_pixels(
    resource: &Resource,
    [left, top]: [u32; 2],
    [width, height]: [u32; 2],
    color: &[u8],
    tolerances: &[Tolerance],
) -> Option<String> {
    let Some(image) = resource.image.filter(|image| image.samples == 1) else {
        return Some("is not an image with one sample".into());
    };
    if left.saturating_add(width) > image.size[0] || top.saturating_add(height) > image.size[1] {
        return Some(format!("is {} x {}, which does not hold the rectangle", image.size[0], image.size[1]));
    }
    let scale = image.format.byte_scale();
    let tolerance = |channel| match tolerance_at(tolerances, channel).unwrap_or(COLOR_TOLERANCE) {
        // A whole unit would accept every colour, so it counts in the colour's own steps.
        Tolerance::Absolute(steps @ 1.0..) => Tolerance::Absolute((steps + 0.5) / scale),
        tolerance => tolerance,
    };
    let texel = |x: u32, y: u32| {
        image.format.decode(&resource.bytes[(y as usize * image.size[0] as usize + x as usize) * image.format.size()..])
    };
    let pixels = (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y, texel(x, y))));
    let wrong = pixels.filter(|(.., texel)| {
        !color
            .iter()
            .enumerate()
            .all(|(channel, &expected)| tolerance(channel).allows(texel[channel], f64::from(expected) / scale))
    });
    first_of(wrong.map(|(x, y, texel)| {
        move || {
            format!(
                "has {:?} at ({x}, {y}), where {color:?} was expected",
                &texel.map(|value| (value * scale).round() as i64)[..color.len()]
            )
        }
    }))
}
