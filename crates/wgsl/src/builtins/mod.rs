//! The built-in functions: their overloads, from `tables/functions.txt`, and what they compute.

pub(crate) mod formula;
mod generated {
    include!(concat!(env!("OUT_DIR"), "/functions.rs"));
}
pub(crate) mod operator;
pub(crate) mod overload;
mod value;

use shadewright_eval::Operation;
use shadewright_source::analysis::Signature;
use shadewright_spirv::{GroupOperation, Op};

pub(crate) use self::generated::Builtin;
use crate::types::Type;
use crate::words::Word;

const MOST_PARAMETERS: usize = 7;

/// The scalar of a parameter's or a result's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Element {
    T,
    Is(Type),
    Int,
    Exponent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// A scalar for one row, else a vector.
    Components(u8),
    /// `N` rows, where `N` may be one.
    Any,
    VecN,
    MatNxN,
    MatCxR,
    MatRxC,
    Coords,
    Size,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Pattern {
    Nothing,
    Basic(Form, Element),
    /// A pointer to an atomic.
    Atomic(Form, Element),
    /// A set of `TextureKind`s, and the type of a channel if it matters.
    Texture(u32, Option<Element>),
    Sampler {
        comparison: bool,
    },
    FrexpResult,
    ModfResult,
    AtomicCompareExchangeResult,
}

/// What a parameter of a texture function is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Coords,
    ArrayIndex,
    Level,
    SampleIndex,
    Bias,
    DepthRef,
    Ddx,
    Ddy,
    Offset,
    Component,
    Value,
    Other,
}

bitflags::bitflags! {
    /// Explained in `tables/functions.txt`.
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Properties: u16 {
        const CONST = 1;
        const DISCARDABLE = 1 << 1;
        const FRAGMENT = 1 << 2;
        const COMPUTE = 1 << 3;
        const NOT_VERTEX = 1 << 4;
        const DERIVATIVE = 1 << 5;
        const BARRIER = 1 << 6;
        const SUBGROUP = 1 << 7;
        const MATRIX = 1 << 8;
        const AGREES = 1 << 9;
        const READS = 1 << 10;
        const WRITES = 1 << 11;
        const CUSTOM = 1 << 12;
    }
}

/// Arrays hold the choices for a floating-point, a signed and an unsigned `T`.
#[derive(Clone, Copy)]
pub(crate) enum Lowering {
    Same,
    Instruction([Operation; 3]),
    /// Spelt out in [`formula`].
    Formula,
    Texture,
    Atomic([Op; 3]),
    Subgroup([Op; 3], Option<GroupOperation>),
    Special,
}

pub(crate) struct Overload {
    pub builtin: Builtin,
    parameters: [(Role, Pattern); MOST_PARAMETERS],
    arity: u8,
    result: Pattern,
    family: u8,
    properties: Properties,
    pub lowering: Lowering,
}

const fn row(
    builtin: Builtin,
    given: &[(Role, Pattern)],
    result: Pattern,
    family: u8,
    flags: &[Properties],
    lowering: Lowering,
) -> Overload {
    let mut parameters = [(Role::Other, Pattern::Nothing); MOST_PARAMETERS];
    parameters.split_at_mut(given.len()).0.copy_from_slice(given);
    let (mut properties, mut at) = (Properties::empty(), 0);
    while at < flags.len() {
        properties = properties.union(flags[at]);
        at += 1;
    }
    Overload { builtin, parameters, arity: given.len() as u8, result, family, properties, lowering }
}

impl Overload {
    pub fn at(index: u16) -> &'static Self {
        &generated::OVERLOADS[usize::from(index)]
    }

    pub fn is(&self, any_of: Properties) -> bool {
        self.properties.intersects(any_of)
    }
}

impl Builtin {
    /// The indices of its overloads, for [`Overload::at`].
    pub(crate) fn overloads(self) -> std::ops::Range<u16> {
        generated::STARTS[self as usize]..generated::STARTS[self as usize + 1]
    }

    /// Its rows of the table, in the order of its overloads: each one's signature, and what `T` may be.
    fn rows(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        include_str!("../../tables/functions.txt").lines().filter_map(move |line| {
            line.strip_prefix(self.name()).filter(|rest| rest.starts_with(['(', '<']))?;
            let mut columns = line.split('|').map(str::trim);
            let signature = columns.next()?;
            let family = match columns.next()? {
                "float" => ", where T is f32, f16 or AbstractFloat",
                "int32" => ", where T is i32 or u32",
                "number" => ", where T is a numeric scalar",
                "concrete" => ", where T is a concrete numeric scalar",
                "signed" => ", where T is a numeric scalar other than u32",
                _ => "",
            };
            Some((signature, family))
        })
    }

    /// Its signatures as the table words them, for messages.
    pub(crate) fn signatures(self) -> impl Iterator<Item = String> {
        self.rows().map(|(signature, family)| format!("{signature}{family}{}", legend(signature)))
    }

    /// The same with their parameters told apart, for editors.
    pub(crate) fn spellings(self) -> impl Iterator<Item = Signature> {
        self.rows().filter_map(|(signature, family)| {
            let (head, rest) = signature.split_once('(')?;
            let (list, result) = rest.rsplit_once(')')?;
            let mut depth = 0;
            let parameters = list.split(|character| {
                depth += i32::from(matches!(character, '<' | '{')) - i32::from(matches!(character, '>' | '}'));
                character == ',' && depth == 0
            });
            let parameters = parameters.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
            Some(Signature::function(head, parameters, &format!("{result}{family}{}", legend(signature))))
        })
    }
}

fn legend(signature: &str) -> &'static str {
    if signature.contains('*') { " (* is a scalar or a vector of it)" } else { "" }
}
