//! The words of a shader, and how each language spells what the edits write.

use shadewright_eval::{Scalar, Shape};

use crate::code::Language;

/// Types and built-in functions that are defined for all arguments, and write to none.
const HARMLESS: &str = "bool int uint float bvec2 bvec3 bvec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 vec2 vec3 vec4 \
    i32 u32 f32 vec2i vec3i vec4i vec2u vec3u vec4u vec2f vec3f vec4f array \
    abs all any ceil cos cross dot floor fract length max min mix select sign sin step trunc \
    bitCount bitfieldReverse countOneBits reverseBits equal notEqual not \
    lessThan lessThanEqual greaterThan greaterThanEqual";

const KEYWORDS: &str =
    "true false if else for while do loop continuing switch case default break continue var highp clamp _";

pub fn is_harmless(word: &str) -> bool {
    HARMLESS.split_ascii_whitespace().any(|known| known == word)
}

/// Whether a word means the same in every shader that does not declare it.
pub fn is_universal(word: &str) -> bool {
    let is_32_bit = || word.bytes().all(|byte| byte.is_ascii_hexdigit() || b"xXuUi".contains(&byte));
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        return is_32_bit();
    }
    is_harmless(word) || KEYWORDS.split(' ').any(|known| known == word)
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii()
}

pub fn first_word(text: &str) -> &str {
    text.split(|c| !is_in_word(c)).next().unwrap_or("")
}

/// Names and numbers, without the names of members and swizzles.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_word(c) && c != '.').flat_map(|chain| {
        let is_start =
            |&(at, word): &(usize, &str)| !word.is_empty() && (at == 0 || word.as_bytes()[0].is_ascii_digit());
        chain.split('.').enumerate().filter(is_start).map(|(_, word)| word)
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Spelling {
    pub is_wgsl: bool,
    /// For GLSL, its version and whether it is ESSL.
    version: (u16, bool),
}

pub const INT: Shape = Shape::scalar(Scalar::I32);
pub const BOOL: Shape = Shape::scalar(Scalar::Bool);

impl Spelling {
    pub fn new(language: Language, version: (u16, bool)) -> Self {
        Self { is_wgsl: language == Language::Wgsl, version }
    }

    pub fn ty(self, ty: Shape) -> String {
        let (glsl, letter, wgsl) = match ty.scalar {
            Scalar::Bool => ("bool", "b", "bool"),
            Scalar::I32 => ("int", "i", "i32"),
            Scalar::U32 => ("uint", "u", "u32"),
            _ => ("float", "", "f32"),
        };
        match (self.is_wgsl, ty.rows) {
            (false, 1) => glsl.into(),
            (false, rows) => format!("{letter}vec{rows}"),
            (true, 1) => wgsl.into(),
            (true, rows) => format!("vec{rows}<{wgsl}>"),
        }
    }

    /// A type in a declaration. ESSL may have no default precision for it.
    pub fn precise(self, ty: Shape) -> String {
        let (_, is_essl) = self.version;
        let needs_precision = is_essl && ty.scalar != Scalar::Bool;
        if needs_precision { format!("highp {}", self.ty(ty)) } else { self.ty(ty) }
    }

    /// A parameter or a member.
    pub fn typed(self, name: &str, ty: Shape) -> String {
        if self.is_wgsl { format!("{name}: {}", self.ty(ty)) } else { format!("{} {name}", self.precise(ty)) }
    }

    pub fn declare(self, name: &str, ty: Shape, value: &str) -> String {
        format!("{}{} = {value};", if self.is_wgsl { "var " } else { "" }, self.typed(name, ty))
    }

    /// A scalar spread over the components of `ty`.
    pub fn splat(self, ty: Shape, scalar: String) -> String {
        if ty.rows == 1 { scalar } else { format!("{}({scalar})", self.ty(ty)) }
    }

    pub fn literal(self, ty: Shape, value: u32) -> String {
        let scalar = match (ty.scalar, self.is_wgsl) {
            (Scalar::Bool, _) => (value % 2 == 1).to_string(),
            (Scalar::I32, false) => value.to_string(),
            (Scalar::I32, true) => format!("{value}i"),
            (Scalar::U32, _) => format!("{value}u"),
            (_, false) => format!("{value}.0"),
            (_, true) => format!("{value}f"),
        };
        self.splat(ty, scalar)
    }
}

/// Indents by braces, and drops blank lines and blanks at the ends of lines.
pub fn tidy(text: &str) -> String {
    const DEEPEST: usize = 32;
    let (mut tidy, mut depth) = (String::with_capacity(text.len() * 5 / 4), 0usize);
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let indent = depth.saturating_sub(usize::from(line.starts_with('}')));
        tidy.extend(std::iter::repeat_n("  ", indent.min(DEEPEST)).chain([line, "\n"]));
        let count = |brace| line.bytes().filter(|&byte| byte == brace).count();
        depth = (depth + count(b'{')).saturating_sub(count(b'}'));
    }
    tidy
}
