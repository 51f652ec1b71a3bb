//! Variants of GLSL and WGSL: edits that leave a shader valid, and its results as they were.
//!
//! Each edit is made for the original text, and holds with or without any other.

mod donation;
mod expressions;
mod statements;
mod variables;

use fastrand::Rng;
use rustc_hash::FxHashSet;
use shadewright_eval::{Scalar, Shape};
use shadewright_run::Slot;
use shadewright_source::Span;

use crate::code::Text;
use crate::outline::Outline;
use crate::rewrite::{Rewrite, rewrite};
use crate::words::{Spelling, is_universal};
use crate::{Error, Result};

/// The uniform whose value, (0, 1), a compiler cannot know.
pub const SWITCH: &str = "injectionSwitch";
/// Stands before a block that never runs.
pub const DEAD_MARK: &str = "/* GLF_dead */ ";

type Transformation = fn(&mut Planner) -> Option<Vec<Rewrite>>;

/// Each with the most times that one variant has it. Those that claim text come before those that respect the claims.
const TRANSFORMATIONS: [(&str, usize, Transformation); 12] = [
    ("barrier", 2, statements::barrier),
    ("outlined-statement", 3, variables::outline),
    ("merged-vector", 1, variables::merge_into_vector),
    ("merged-struct", 1, variables::merge_into_struct),
    ("split-loop", 2, statements::split_loop),
    ("one-trip-loop", 3, statements::one_trip_loop),
    ("one-trip-if", 3, statements::one_trip_if),
    ("one-trip-switch", 2, statements::one_trip_switch),
    ("dead-jump", 4, statements::dead_jump),
    ("dead-code", 2, statements::dead_code),
    ("live-code", 2, statements::live_code),
    ("identity", 8, expressions::identity),
];

const OPAQUE_VALUES: [&str; 4] = ["opaque-false", "opaque-true", "opaque-zero", "opaque-one"];

/// The names of the transformations of text, and of the opaque values that they use.
pub fn names() -> impl Iterator<Item = &'static str> {
    TRANSFORMATIONS.iter().map(|&(name, ..)| name).chain(OPAQUE_VALUES)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The transformation, then the opaque values that it uses.
    pub names: Vec<String>,
    pub rewrites: Vec<Rewrite>,
}

/// A shader that can be varied, or can give code to another.
pub struct Host {
    pub text: Text,
    outline: Outline,
    spelling: Spelling,
    /// What new names start with. No old one does.
    prefix: String,
    /// The predeclared names that the shader hides.
    hidden: Vec<String>,
    /// The function that runs first.
    entry: usize,
    is_compute: bool,
    /// Where `injectionSwitch` goes, unless the shader has one.
    switch: Option<Slot>,
    /// The statements that others may be put before, in the functions that can run.
    sites: Vec<usize>,
    is_reached: Vec<bool>,
}

impl Host {
    pub fn new(text: Text, entry: &str, is_compute: bool, switch: Option<Slot>) -> Result<Host> {
        let (outline, source) = (Outline::of(&text)?, &text.source);
        let spelling = Spelling::new(text.language, outline.version);
        let declared = outline.names.iter().map(|name| &source[name.range()]);
        let needed: &[&str] = match spelling.is_wgsl {
            true => &["select", "workgroupBarrier", "clamp", "bool", "i32", "u32", "f32", "vec2", "vec3", "vec4"],
            false => &["barrier", "clamp"],
        };
        let hidden: Vec<String> =
            declared.filter(|name| is_universal(name) || needed.contains(name)).map(Into::into).collect();
        if let Some(name) = hidden.iter().find(|name| needed.contains(&name.as_str())) {
            return Err(Error::Unsuitable(format!(
                "it declares its own `{name}`, and variants need the predeclared one"
            )));
        }
        let name = |function: usize| &source[outline.functions[function].name.range()];
        let entry = (0..outline.functions.len()).find(|&function| name(function) == entry);
        let entry = entry.ok_or_else(|| Error::Unsuitable("its entry point is not in its text".into()))?;

        let (mut is_reached, mut pending) = (vec![false; outline.functions.len()], vec![entry]);
        let mut unreached: rustc_hash::FxHashMap<&str, Vec<usize>> = Default::default();
        (0..is_reached.len()).for_each(|function| unreached.entry(name(function)).or_default().push(function));
        while let Some(function) = pending.pop() {
            is_reached[function] = true;
            let words = crate::words::words(&source[outline.functions[function].span.range()]);
            pending.extend(words.filter_map(|word| unreached.remove(word)).flatten());
        }
        let is_site =
            |&index: &usize| outline.statements[index].is_listed && is_reached[outline.statements[index].function];
        let sites: Vec<usize> = (0..outline.statements.len()).filter(is_site).collect();
        if sites.is_empty() {
            return Err(Error::Unsuitable("it has no statements".into()));
        }
        let mut prefix = String::from("GLF_");
        while source.contains(&prefix) {
            prefix.insert(3, 'x');
        }
        Ok(Host { text, outline, spelling, prefix, hidden, entry, is_compute, switch, sites, is_reached })
    }

    fn source(&self, span: Span) -> &str {
        &self.text.source[span.range()]
    }

    /// Whether the other's code is in the same language, and version of it.
    pub fn takes_from(&self, donor: &Host) -> bool {
        self.spelling == donor.spelling
    }

    /// The edits of one variant. Code is taken from the donors.
    pub fn plan<'a>(&'a self, seed: u64, donors: &'a [&'a Host]) -> Vec<Edit> {
        let rng = Rng::with_seed(seed);
        let mut planner = Planner {
            host: self,
            donors,
            rng,
            names: 0,
            opaque: [false; 4],
            claims: Vec::new(),
            has_barriers: false,
            merged: FxHashSet::default(),
            split: FxHashSet::default(),
        };
        let mut edits = Vec::new();
        // Leaving kinds out altogether lets the others show their faults.
        while edits.is_empty() {
            for (name, most, transformation) in TRANSFORMATIONS {
                for _ in 0..if planner.rng.u8(..3) == 0 { 0 } else { planner.rng.usize(1..=most) } {
                    let Some(rewrites) = transformation(&mut planner) else { continue };
                    let used = OPAQUE_VALUES.into_iter().zip(std::mem::take(&mut planner.opaque));
                    let names = [name]
                        .into_iter()
                        .chain(used.filter_map(|(name, is_used)| is_used.then_some(name)))
                        .map(Into::into)
                        .collect();
                    edits.push(Edit { names, rewrites });
                }
            }
        }
        edits.splice(..0, self.declare_switch());
        edits
    }

    fn declare_switch(&self) -> Option<Edit> {
        let (Slot { set, binding }, start) = (self.switch?, self.outline.items[0].start);
        let declaration = if self.spelling.is_wgsl {
            format!("@group({set}) @binding({binding}) var<uniform> {SWITCH}: vec2<f32>;\n")
        } else {
            let member = self.spelling.typed(SWITCH, Shape::vector(Scalar::F32, 2));
            format!("layout(set = {set}, binding = {binding}) uniform {}Switch {{ {member}; }};\n", self.prefix)
        };
        Some(Edit {
            names: vec!["injection-switch".into()],
            rewrites: vec![rewrite![Span::new(start, start) => declaration]],
        })
    }
}

struct Planner<'a> {
    host: &'a Host,
    donors: &'a [&'a Host],
    rng: Rng,
    /// How many names have been made.
    names: u32,
    /// Which of [`OPAQUE_VALUES`] the current edit uses.
    opaque: [bool; 4],
    /// Text that an edit takes apart.
    claims: Vec<Span>,
    has_barriers: bool,
    /// The variables that have been merged, and the loops that have been split.
    merged: FxHashSet<usize>,
    split: FxHashSet<usize>,
}

impl Planner<'_> {
    fn name(&mut self, kind: &str) -> String {
        self.names += 1;
        format!("{}{kind}{}", self.host.prefix, self.names)
    }

    /// Tries the items in turn from a random one on, with a bound on the effort.
    fn search<T>(&mut self, count: usize, mut attempt: impl FnMut(&mut Self, usize) -> Option<T>) -> Option<T> {
        const PRIME: usize = 7919;
        let start = self.rng.usize(..count.max(1));
        (0..count.min(2000)).find_map(|turn| attempt(self, (start + turn * PRIME) % count))
    }

    fn site<T>(&mut self, mut attempt: impl FnMut(&mut Self, usize) -> Option<T>) -> Option<T> {
        self.search(self.host.sites.len(), |this, at| attempt(this, this.host.sites[at]))
    }

    fn truth(&mut self, value: bool) -> String {
        const FALSE: [&str; 4] = ["$.x > $.y", "$.x == $.y", "$.y < 0.5", "$.x != 0.0"];
        const TRUE: [&str; 4] = ["$.x < $.y", "$.x != $.y", "$.y >= 0.5", "$.x == 0.0"];
        self.opaque[usize::from(value)] = true;
        let form = if value { TRUE } else { FALSE }[self.rng.usize(..4)];
        format!("({})", form.replace('$', SWITCH))
    }

    /// Zero or one in every component.
    fn number(&mut self, ty: Shape, is_one: bool) -> String {
        self.opaque[2 + usize::from(is_one)] = true;
        let (spelling, float) = (self.host.spelling, format!("{SWITCH}.{}", if is_one { 'y' } else { 'x' }));
        let scalar = Shape::scalar(ty.scalar);
        spelling.splat(ty, if ty.scalar == Scalar::F32 { float } else { format!("{}({float})", spelling.ty(scalar)) })
    }
}
