//! Look-ups in the generated tables.
//!
//! The tables hold no pointers, so they cost no relocations and nothing is built at start-up.

use std::fmt;

use crate::generated::tables::*;
use crate::hash::name_hash;
use crate::{Capability, Class, ExtInstSet, Extension, OperandKind, Version};

/// In place of a minor version: the row is in no core version, or was never removed.
pub(crate) const NEVER: u8 = u8::MAX;

/// The start and length of a list or a string in its pool.
#[derive(Clone, Copy)]
pub(crate) struct Run(pub u16, pub u8);

impl Run {
    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        let Run(start, length) = self;
        usize::from(start)..usize::from(start) + usize::from(length)
    }

    #[inline]
    fn text(self) -> &'static str {
        &TEXT[self.range()]
    }
}

/// The grammar's grouping of operand kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// An `<id>`.
    Id,
    /// A number or a string.
    Literal,
    /// One enumerant.
    ValueEnum,
    /// A mask of enumerants.
    BitEnum,
    /// A pair of two other kinds.
    Composite,
}

pub(crate) struct Table {
    pub name: Run,
    pub category: Category,
    pub first: u16,
    pub count: u16,
}

/// How often an operand may appear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    /// Exactly once.
    One,
    /// Once or not at all.
    Optional,
    /// Any number of times.
    Any,
}

/// An operand of an instruction, or a parameter of an enumerant.
#[derive(Clone, Copy)]
pub struct OperandSpec {
    /// What its words mean.
    pub kind: OperandKind,
    /// How often it may appear.
    pub quantifier: Quantifier,
    name: Run,
}

impl OperandSpec {
    pub(crate) const fn new(kind: OperandKind, quantifier: Quantifier, name: Run) -> Self {
        Self { kind, quantifier, name }
    }

    /// The specification's name for the operand, or else the name of its kind.
    pub fn name(&self) -> &'static str {
        if self.name.range().is_empty() { self.kind.name() } else { self.name.text() }
    }
}

/// What the grammar says of one opcode, extended instruction or enumerant.
pub struct Row {
    value: u32,
    name: Run,
    operands: Run,
    capabilities: Run,
    extensions: Run,
    versions: [u8; 2],
    class: Class,
    has_result_type: bool,
    has_result: bool,
    /// With between these numbers of operands, all are ids. The most is 255 for any number, and may be below the least.
    least_ids: u8,
    most_ids: u8,
}

impl Row {
    pub(crate) const fn new(
        value: u32,
        [name, operands, capabilities, extensions]: [Run; 4],
        versions: [u8; 2],
        class: Class,
        [has_result_type, has_result]: [bool; 2],
        (least_ids, most_ids): (u8, u8),
    ) -> Row {
        Row {
            value,
            name,
            operands,
            capabilities,
            extensions,
            versions,
            class,
            has_result_type,
            has_result,
            least_ids,
            most_ids,
        }
    }

    /// The number that stands for it in a module.
    #[inline]
    pub fn value(&self) -> u32 {
        self.value
    }

    /// The grammar's main name for it. An opcode's starts with `Op`.
    #[inline]
    pub fn name(&self) -> &'static str {
        self.name.text()
    }

    /// An instruction's operands, result type and result included, or an enumerant's parameters.
    #[inline]
    pub fn operands(&self) -> &'static [OperandSpec] {
        &OPERANDS[self.operands.range()]
    }

    /// Any one of these enables the row. For a capability: the ones that it implies.
    #[inline]
    pub fn capabilities(&self) -> &'static [Capability] {
        &CAPABILITIES[self.capabilities.range()]
    }

    /// Any one of these enables the row before its first version.
    #[inline]
    pub fn extensions(&self) -> &'static [Extension] {
        &EXTENSIONS[self.extensions.range()]
    }

    /// `None` if only an extension or a capability enables the row.
    #[inline]
    pub fn first_version(&self) -> Option<Version> {
        (self.versions[0] != NEVER).then(|| Version::new(1, self.versions[0]))
    }

    /// `None` if the row is in the latest version.
    #[inline]
    pub fn last_version(&self) -> Option<Version> {
        (self.versions[1] != NEVER).then(|| Version::new(1, self.versions[1]))
    }

    /// Whether every module may use the row, whatever it declares.
    #[inline]
    pub fn is_unconditional(&self) -> bool {
        self.versions == [0, NEVER] && self.capabilities.range().is_empty()
    }

    /// For an opcode, the section of the specification that lists it.
    #[inline]
    pub fn class(&self) -> Class {
        self.class
    }

    /// Whether the first operand is a result type.
    #[inline]
    pub fn has_result_type(&self) -> bool {
        self.has_result_type
    }

    /// Whether the instruction defines an id.
    #[inline]
    pub fn has_result(&self) -> bool {
        self.has_result
    }

    /// How many of the first operands, result type and result included, are ids if they are present.
    #[inline]
    pub fn leading_ids(&self) -> usize {
        if self.most_ids == u8::MAX { usize::MAX } else { self.most_ids.into() }
    }

    /// The operands that may follow `count` of the [`Row::leading_ids`].
    #[inline]
    pub fn operands_after_ids(&self, count: usize) -> &'static [OperandSpec] {
        let operands = self.operands();
        &operands[if self.most_ids == u8::MAX { count.min(operands.len() - 1) } else { count }..]
    }

    /// Whether `count` words are a right number of operands and all ids, so that none needs decoding.
    #[inline]
    pub fn takes_only_ids(&self, count: usize) -> bool {
        (usize::from(self.least_ids)..=usize::from(self.most_ids)).contains(&count.min(255))
    }
}

#[inline]
pub(crate) fn rows(table: u8) -> &'static [Row] {
    let table = &TABLES[usize::from(table)];
    &ROWS[usize::from(table.first)..][..usize::from(table.count)]
}

#[inline]
pub(crate) fn row_by_value(table: u8, value: u32) -> Option<&'static Row> {
    if table == OP_TABLE {
        return ROWS.get(usize::from(*OP_ROWS.get(value as usize)?));
    }
    let rows = rows(table);
    if value < 64 {
        // Most tables begin with a run of values that has few gaps, and a mask's low bits are few.
        let mut downwards = rows[..rows.len().min(value as usize + 1)].iter().rev();
        return downwards.find(|row| row.value <= value).filter(|row| row.value == value);
    }
    rows.binary_search_by_key(&value, Row::value).ok().map(|index| &rows[index])
}

#[inline]
pub(crate) fn row_by_name(table: u8, name: &[u8]) -> Option<&'static Row> {
    let (first, rows) = (TABLES[usize::from(table)].first, rows(table));
    let mut slot = name_hash(table, name);
    loop {
        let (text, row) = NAMES[usize::from(NAME_SLOTS[slot % NAME_SLOTS.len()]).checked_sub(1)?];
        if let Some(row) = rows.get(usize::from(row.wrapping_sub(first)))
            && is_same(&TEXT.as_bytes()[text.range()], name)
        {
            return Some(row);
        }
        slot += 1;
    }
}

/// Most names are short enough for their ends to cover them, which spares a call of `memcmp`.
#[inline]
fn is_same(left: &[u8], right: &[u8]) -> bool {
    left.len() == right.len()
        && match left.len() {
            4..8 => (left.first_chunk::<4>(), left.last_chunk::<4>()) == (right.first_chunk(), right.last_chunk()),
            8..=16 => (left.first_chunk::<8>(), left.last_chunk::<8>()) == (right.first_chunk(), right.last_chunk()),
            _ => left == right,
        }
}

pub(crate) fn set_bits(mut mask: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = mask & mask.wrapping_neg();
        mask ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

pub(crate) fn format_value(table: u8, value: u32, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    if let Some(row) = row_by_value(table, value) {
        return f.write_str(row.name());
    }
    if TABLES[usize::from(table)].category != Category::BitEnum || value.count_ones() < 2 {
        return write!(f, "{value}");
    }
    for (index, bit) in set_bits(value).enumerate() {
        f.write_str(if index == 0 { "" } else { "|" })?;
        format_value(table, bit, f)?;
    }
    Ok(())
}

/// The vendor and tool (which may be empty) registered for the high half of a header's generator word.
pub fn generator_name(number: u16) -> Option<(&'static str, &'static str)> {
    GENERATORS.get(usize::from(number)).map(|(vendor, tool)| (vendor.text(), tool.text()))
}

impl OperandKind {
    /// The grammar's name for the kind.
    pub fn name(self) -> &'static str {
        TABLES[self as usize].name.text()
    }

    /// Whether it is an id, a literal, an enumerant, a mask or a pair.
    #[inline]
    pub fn category(self) -> Category {
        TABLES[self as usize].category
    }

    /// Whether the operand is an `<id>`, be it a result or a use.
    #[inline]
    pub fn is_id(self) -> bool {
        matches!(self, Self::IdResultType | Self::IdResult | Self::IdMemorySemantics | Self::IdScope | Self::IdRef)
    }

    /// The enumerant of this kind with this value; for a mask, a single bit or zero.
    #[inline]
    pub fn enumerant(self, value: u32) -> Option<&'static Row> {
        row_by_value(self as u8, value)
    }

    /// Every enumerant of this kind, in the order of their values.
    pub fn enumerants(self) -> &'static [Row] {
        rows(self as u8)
    }

    /// The enumerant of this kind with this name or alias.
    #[inline]
    pub fn enumerant_named(self, name: &[u8]) -> Option<&'static Row> {
        row_by_name(self as u8, name)
    }

    /// The enumerants that an operand of this kind spells: one, or one for each set bit of a mask.
    #[inline]
    pub fn enumerants_in(self, word: u32) -> impl Iterator<Item = Option<&'static Row>> {
        let bits = if self.category() == Category::BitEnum { word } else { 0 };
        (bits == 0).then_some(word).into_iter().chain(set_bits(bits)).map(move |value| self.enumerant(value))
    }
}

/// The name that imports each set. One that ends in a dot is followed by a version.
const IMPORT_NAMES: [(ExtInstSet, &str); 17] = [
    (ExtInstSet::GlslStd450, "GLSL.std.450"),
    (ExtInstSet::OpenClStd, "OpenCL.std"),
    (ExtInstSet::DebugInfo, "DebugInfo"),
    (ExtInstSet::OpenClDebugInfo, "OpenCL.DebugInfo.100"),
    (ExtInstSet::ShaderDebugInfo, "NonSemantic.Shader.DebugInfo."),
    (ExtInstSet::GraphDebugInfo, "NonSemantic.Graph.DebugInfo."),
    (ExtInstSet::DebugPrintf, "NonSemantic.DebugPrintf"),
    (ExtInstSet::DebugBreak, "NonSemantic.DebugBreak"),
    (ExtInstSet::ClspvReflection, "NonSemantic.ClspvReflection."),
    (ExtInstSet::VkspReflection, "NonSemantic.VkspReflection."),
    (ExtInstSet::AmdGcnShader, "SPV_AMD_gcn_shader"),
    (ExtInstSet::AmdShaderBallot, "SPV_AMD_shader_ballot"),
    (ExtInstSet::AmdExplicitVertexParameter, "SPV_AMD_shader_explicit_vertex_parameter"),
    (ExtInstSet::AmdTrinaryMinMax, "SPV_AMD_shader_trinary_minmax"),
    (ExtInstSet::Tosa, "TOSA.001000.1"),
    (ExtInstSet::ArmMotionEngine, "Arm.MotionEngine.100"),
    (ExtInstSet::ArmExperimentalMl, "Arm.ExperimentalMLOperations."),
];

impl ExtInstSet {
    /// The set that `OpExtInstImport` imports under this name.
    pub fn from_name(name: &str) -> Option<Self> {
        let matches = |known: &str| if known.ends_with('.') { name.starts_with(known) } else { name == known };
        IMPORT_NAMES.iter().find(|(_, known)| matches(known)).map(|&(set, _)| set)
    }

    /// The name that imports the set. If it ends in a dot, a version must follow.
    pub fn name(self) -> &'static str {
        let (_, name) = IMPORT_NAMES[self as usize];
        name
    }

    /// Whether the set's instructions can be removed without changing what a module does.
    pub fn is_non_semantic(self) -> bool {
        self.name().starts_with("NonSemantic.")
    }

    /// The row of an instruction; its operands are those after the instruction number.
    #[inline]
    pub fn instruction(self, number: u32) -> Option<&'static Row> {
        row_by_value(FIRST_SET_TABLE + self as u8, number)
    }

    /// Every instruction of the set, in the order of their numbers.
    pub fn instructions(self) -> &'static [Row] {
        rows(FIRST_SET_TABLE + self as u8)
    }

    /// The instruction of the set with this name.
    pub fn instruction_named(self, name: &[u8]) -> Option<&'static Row> {
        row_by_name(FIRST_SET_TABLE + self as u8, name)
    }
}
