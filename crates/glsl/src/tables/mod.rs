//! What the language knows before it reads a shader: keywords, extensions, layout qualifiers and built-ins.
//!
//! The arrays come from `tables/`, whose README gives the notation. They hold no pointers, so they cost nothing
//! until a page of them is touched.

mod functions;
#[allow(non_camel_case_types, dead_code, unused_imports, clippy::all)]
mod generated {
    use shadewright_eval::Scalar::{self, *};
    use shadewright_spirv::*;

    use super::*;
    use super::{Instruction, Operand, Pattern};
    use crate::qualifiers::{Key, Packing, Precision, Storage};
    use crate::syntax::{Jump, SpirvQualifier};
    use crate::types::ImageShape::*;
    use crate::types::{Family, ImageClass, ImageShape};

    const fn vector(scalar: Scalar, size: u8) -> Type {
        Type::vector(scalar, size)
    }

    const fn matrix(scalar: Scalar, columns: u8, rows: u8) -> Type {
        Type::Numeric(shadewright_eval::Shape::matrix(scalar, columns, rows))
    }

    const fn sampler(shape: ImageShape, texel: Scalar) -> Type {
        Type::image(ImageClass::Sampler, shape, texel)
    }

    const fn texture(shape: ImageShape, texel: Scalar) -> Type {
        Type::image(ImageClass::Texture, shape, texel)
    }

    const fn image(shape: ImageShape, texel: Scalar) -> Type {
        Type::image(ImageClass::Image, shape, texel)
    }

    const fn list(extensions: &[Extension]) -> ExtensionList {
        ExtensionList::of(extensions)
    }

    include!(concat!(env!("OUT_DIR"), "/tables.rs"));
}

use std::num::NonZeroU16;

pub use functions::*;
pub use generated::{Extension, Feature, Resource};
use shadewright_eval::Scalar;
use shadewright_spirv::{BuiltIn, Version};

use crate::qualifiers::{Flags, Key, Precision, Storage};
use crate::syntax::{Jump, SpirvQualifier};
use crate::types::{Family, Type};
use crate::word_hash::{WORD_ID, WORD_SLOTS, word_slot};

/// A start and a length in one of the arrays.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    start: u16,
    length: u16,
}

impl Run {
    const fn new(start: u16, length: u16) -> Self {
        Self { start, length }
    }
    #[inline]
    fn of<T>(self, array: &'static [T]) -> &'static [T] {
        &array[self.start.into()..][..self.length.into()]
    }

    #[inline]
    fn text(self) -> &'static str {
        &generated::TEXT[self.start.into()..][..self.length.into()]
    }
}

/// Everything that one word can mean.
pub struct Word {
    text: Run,
    pub keyword: Option<KeywordRow>,
    pub extension: Option<Extension>,
    overloads: Run,
    variables: Run,
    layouts: Run,
}

/// Whether some version or extension has `word` as a keyword, a reserved word, a type or a built-in function.
pub fn is_taken(word: &str) -> bool {
    WordId::find(word).map(WordId::get).is_some_and(|it| it.keyword.is_some() || it.overloads().next().is_some())
}

/// A word that the language gives some meaning. Each name is looked up once, when it is interned.
#[derive(Clone, Copy)]
pub struct WordId(NonZeroU16);

impl WordId {
    #[inline]
    pub fn find(text: &str) -> Option<Self> {
        let (first, tag) = word_slot(text.as_bytes());
        let entries = (first..).map(|slot| generated::WORD_INDEX[slot % WORD_SLOTS]).take_while(|&entry| entry != 0);
        entries
            .filter(|entry| entry & !WORD_ID == tag)
            .filter_map(|entry| NonZeroU16::new(entry & WORD_ID).map(Self))
            .find(|id| id.get().text() == text)
    }

    #[inline]
    pub fn get(self) -> &'static Word {
        &generated::WORDS[usize::from(self.0.get()) - 1]
    }
}

impl Word {
    pub fn all() -> &'static [Self] {
        &generated::WORDS
    }

    pub fn text(&self) -> &'static str {
        self.text.text()
    }

    pub fn overloads(&self) -> impl Iterator<Item = OverloadId> + Clone + use<> {
        (self.overloads.start..self.overloads.start + self.overloads.length).map(OverloadId)
    }

    pub fn variables(&self) -> &'static [VariableRow] {
        self.variables.of(&generated::VARIABLES)
    }

    pub fn layouts(&self) -> &'static [LayoutRow] {
        self.layouts.of(&generated::LAYOUTS)
    }
}

/// Where something exists; see [`Dialect::status`](crate::dialect::Dialect::status).
#[derive(Clone, Copy, Debug)]
pub struct Gate(u16);

/// The versions, stages, semantics and extensions that open a gate.
pub struct GateRow {
    /// For GLSL, then ESSL: the first and last of a range of versions, and a version from which it exists for good.
    pub versions: [[u16; 3]; 2],
    pub stages: u16,
    pub semantics: Needs,
    extensions: u16,
    /// An extension that must be on as well.
    pub prerequisite: Option<Extension>,
}

/// The semantics under which a gate can be open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    Any,
    Vulkan,
    NotVulkan,
    /// Not Vulkan, or Vulkan with relaxed rules.
    Relaxed,
    Spirv,
    NoSpirv,
}

impl Gate {
    #[inline]
    pub fn row(self) -> &'static GateRow {
        &generated::GATES[usize::from(self.0)]
    }
}

impl GateRow {
    /// Whether this version of ESSL has it without an extension.
    #[cfg(feature = "generator")]
    pub fn exists_in_essl(&self, version: u16) -> bool {
        let [_, [_, _, from]] = self.versions;
        from <= version
    }
    #[inline]
    pub fn extensions(&self) -> &'static ExtensionList {
        &generated::EXTENSION_LISTS[usize::from(self.extensions)]
    }
}

/// A set of extensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ExtensionList([u64; Extension::ALL.len().div_ceil(64)]);

impl ExtensionList {
    pub const fn of(mut extensions: &[Extension]) -> Self {
        let mut list = Self([0; _]);
        while let [first, rest @ ..] = extensions {
            list.set(*first, true);
            extensions = rest;
        }
        list
    }

    pub const fn set(&mut self, extension: Extension, is_present: bool) {
        let (word, bit) = (extension as usize / 64, extension as u32 % 64);
        self.0[word] = self.0[word] & !(1 << bit) | (is_present as u64) << bit;
    }

    #[inline]
    pub fn contains(&self, extension: Extension) -> bool {
        self.0[extension as usize / 64] >> (extension as u32 % 64) & 1 != 0
    }

    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).any(|(a, b)| a & b != 0)
    }

    pub fn iter(&self) -> impl Iterator<Item = Extension> {
        Extension::ALL.into_iter().filter(|&extension| self.contains(extension))
    }
}

/// A row of `tables/extensions.txt`.
pub struct ExtensionRow {
    name: Run,
    /// Where its macro is defined.
    pub defined: Gate,
    pub spirv: Version,
    implied: Run,
}

impl Extension {
    pub fn row(self) -> &'static ExtensionRow {
        &generated::EXTENSIONS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.row().name.text()
    }

    /// The extensions that a directive for this one also sets.
    pub fn implied(self) -> &'static [Self] {
        self.row().implied.of(&generated::IMPLIED)
    }
}

impl Feature {
    pub fn description(self) -> &'static str {
        let (description, _) = generated::FEATURES[self as usize];
        description.text()
    }

    #[inline]
    pub fn gate(self) -> Gate {
        let (_, gate) = generated::FEATURES[self as usize];
        gate
    }
}

impl Resource {
    pub fn name(self) -> &'static str {
        let (name, _) = generated::RESOURCES[self as usize];
        name.text()
    }

    pub fn default_value(self) -> i32 {
        let (_, value) = generated::RESOURCES[self as usize];
        value
    }
}

/// A row of `tables/keywords.txt`: what a word means, where it is a keyword, and where else it is reserved.
#[derive(Clone, Copy)]
pub struct KeywordRow {
    pub meaning: Keyword,
    pub gate: Gate,
    pub reserved: Gate,
}

/// What a keyword means to the parser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Type(Type),
    /// A type with parameters in angle brackets, and the kind of its components if its name gives that.
    Generic(Family, Option<Scalar>),
    SpirvType,
    Struct,
    Storage(Storage),
    Flag(Flags),
    Precision(Precision),
    Layout,
    Spirv(SpirvQualifier),
    Subroutine,
    PrecisionStatement,
    If,
    Else,
    For,
    While,
    Do,
    Switch,
    Case,
    Default,
    Break,
    Continue,
    Return,
    Jump(Jump),
    True,
    False,
    Reserved,
}

/// A row of `tables/layouts.txt`.
pub struct LayoutRow {
    pub key: Key,
    /// `None` if the shader gives the value.
    pub value: Option<u32>,
    pub targets: Targets,
    pub gate: Gate,
}

bitflags::bitflags! {
    /// What a layout qualifier can be applied to.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Targets: u8 {
        const VARIABLE = 1;
        const BLOCK = 1 << 1;
        const MEMBER = 1 << 2;
        const DEFAULTS = 1 << 3;
        const STAGE_IN = 1 << 4;
        const STAGE_OUT = 1 << 5;
    }
}

/// A built-in variable, constant, member or structure type.
pub struct VariableRow {
    name: Run,
    pub ty: RowType,
    lengths: Run,
    values: Run,
    pub storage: Storage,
    pub precision: Precision,
    pub flags: Flags,
    pub built_in: Option<BuiltIn>,
    pub gate: Gate,
    pub is_member: bool,
    /// A member that is in its block only if the shader uses it.
    pub is_optional: bool,
    pub is_type: bool,
}

/// The type of a built-in variable, without its array dimensions.
#[derive(Clone, Copy)]
pub enum RowType {
    Plain(Type),
    /// A block or structure; see [`group`].
    Group(u8),
}

/// A length or a value in `tables/variables.txt`, which a resource limit may give.
#[derive(Clone, Copy)]
pub enum Number {
    Literal(i32),
    Resource(Resource),
    Unsized,
}

impl VariableRow {
    pub fn name(&self) -> &'static str {
        self.name.text()
    }

    /// Outermost first.
    pub fn lengths(&self) -> &'static [Number] {
        self.lengths.of(&generated::NUMBERS)
    }

    pub fn values(&self) -> &'static [Number] {
        self.values.of(&generated::NUMBERS)
    }
}

/// The name and members of a built-in block or structure.
pub fn group(index: u8) -> (&'static str, &'static [VariableRow]) {
    let (name, members) = generated::GROUPS[usize::from(index)];
    (name.text(), members.of(&generated::MEMBERS))
}

/// Whether a layout qualifier that sets `key` to `value` can be applied to `target`.
pub fn applies(key: Key, value: u32, target: Targets) -> bool {
    /// For each key, what all of its rows allow. Few keys depend on their value.
    static ALWAYS: [Targets; Key::Mode as usize + 1] = {
        let (mut targets, mut index) = ([Targets::all(); _], 0);
        while index < generated::LAYOUTS.len() {
            let row = &generated::LAYOUTS[index];
            targets[row.key as usize] = targets[row.key as usize].intersection(row.targets);
            index += 1;
        }
        targets
    };
    let sets = |row: &&LayoutRow| row.key == key && row.value.is_none_or(|it| it == value);
    ALWAYS[key as usize].intersects(target)
        || generated::LAYOUTS.iter().filter(sets).any(|row| row.targets.intersects(target))
}
