//! The words and built-in functions that a dialect offers, read from the tables.

use shadewright_eval::Scalar;
use shadewright_source::analysis::{Kind, Signature, Vocabulary};

use crate::dialect::Dialect;
use crate::tables::{Component, Extension, Form, Keyword, Mode, Overload, Pattern, Role, SCALARS, Word, WordId};
use crate::types::{Image, ImageClass, Type, shortest};

/// The specification's names for the parameters of functions whose order is easy to forget.
const PARAMETER_NAMES: &str = "\
    atan y x;pow x y;mod x y;modf x whole;clamp x minVal maxVal;mix x y a;step edge x;smoothstep edge0 edge1 x;\
    fma a b c;frexp x exp;ldexp x exp;faceforward N I Nref;reflect I N;refract I N eta;outerProduct column row;\
    bitfieldExtract value offset bits;bitfieldInsert base insert offset bits;atomicCompSwap mem compare data";

/// A parameter of a built-in function: its mode, the type `ty`, and its name if it has one.
pub fn parameter_text(function: &str, row: &Overload, index: usize, ty: &str) -> String {
    let parameter = row.parameter(index);
    let mode = match parameter.mode {
        Mode::In => "",
        Mode::Const => "const ",
        Mode::Out => "out ",
        Mode::InOut | Mode::Ref => "inout ",
    };
    let listed = || {
        let mut rows = PARAMETER_NAMES.split(';').map(|row| row.split(' '));
        rows.find_map(|mut words| (words.next() == Some(function)).then(|| words.nth(index)))?
    };
    let name = if let Pattern::Role(role) = parameter.pattern { Some(role_name(role)) } else { listed() };
    name.map_or_else(|| format!("{mode}{ty}"), |name| format!("{mode}{ty} {name}"))
}

fn role_name(role: Role) -> &'static str {
    use Role::*;
    match role {
        P | ProjP | ProjP4 | HalfP | HalfProjP | Coordinate | Direction | IP => "P",
        DP => "gradient",
        Compare => "compare",
        Bias => "bias",
        Lod | Level => "lod",
        Clamp => "lodClamp",
        Sample => "sample",
        Offset | GatherOffset => "offset",
        Offsets => "offsets",
        Comp => "comp",
        Texel | Gvec4 | Gscalar | Size => "data",
        Footprint => "footprint",
    }
}

fn keyword_for(ty: Type) -> &'static str {
    shortest(|meaning| meaning == Keyword::Type(ty))
}

/// A pattern as the specification would write it. With an image of any texel type, `g` stands for nothing, `i` or `u`.
fn pattern_text(pattern: Pattern, image: Option<Image>) -> String {
    match (pattern, image) {
        (Pattern::Exact(Type::String), _) => "string".to_owned(),
        (Pattern::Exact(Type::Function), _) => "function".to_owned(),
        (Pattern::Exact(ty), _) => keyword_for(ty).to_owned(),
        (Pattern::Array(element, length), _) => format!("{}[{length}]", keyword_for(element)),
        (Pattern::Numeric(component, form), _) => {
            let scalar = match component {
                Component::Row => "T",
                Component::Signed => "int",
                Component::Unsigned => "uint",
                Component::Fixed(scalar) => keyword_for(Type::scalar(scalar)),
            };
            match form {
                Form::Size(1) => scalar.to_owned(),
                Form::Size(size) => format!("vec{size}<{scalar}>"),
                Form::Gen => format!("gen<{scalar}>"),
                Form::Vec | Form::Long | Form::Row => format!("vec<{scalar}>"),
                Form::Mat | Form::Square | Form::Transposed => format!("mat<{scalar}>"),
            }
        }
        (Pattern::Image(_), Some(image)) => {
            format!("{}{}", if image.shape.is_shadow() { "" } else { "g" }, keyword_for(Type::Image(image)))
        }
        (Pattern::Role(Role::Texel | Role::Gvec4), Some(image)) if !image.shape.is_shadow() => "gvec4".to_owned(),
        (Pattern::Role(Role::Offsets), _) => "ivec2[4]".to_owned(),
        (Pattern::Role(role), Some(image)) => role.numeric_type(image).map_or("any", keyword_for).to_owned(),
        (Pattern::Generic(family), _) => {
            shortest(|meaning| matches!(meaning, Keyword::Generic(own, _) if own == family)).to_owned()
        }
        (Pattern::AnyArray, _) => "any[]".to_owned(),
        _ => "any".to_owned(),
    }
}

impl Dialect {
    fn has_type(&self, ty: Type) -> bool {
        let row = WordId::find(keyword_for(ty)).and_then(|word| word.get().keyword);
        row.is_some_and(|row| self.status(row.gate).is_open())
    }

    /// One signature for a row of numbers, and one for each kind of image that a row of images takes.
    fn spell(&self, name: &str, row: &Overload) -> Vec<Signature> {
        let signature = |image, tail: &str| {
            let parameters = row.parameters().iter().enumerate().map(|(index, parameter)| {
                let text = parameter_text(name, row, index, &pattern_text(parameter.pattern, image));
                if index < row.required.into() { text } else { format!("[{text}]") }
            });
            Signature::function(&format!("{} {name}", pattern_text(row.result, image)), parameters, tail)
        };
        if let Some(Pattern::Image(class)) = row.parameters().first().map(|first| first.pattern) {
            // Whatever takes a bare texture takes a combined one too, and that is the usual case.
            let class = if class == ImageClass::Texture { ImageClass::Sampler } else { class };
            let images = row.image_shapes().map(|shape| Image { class, shape, texel: Scalar::F32 });
            return images.filter(|&it| self.has_type(Type::Image(it))).map(|it| signature(Some(it), "")).collect();
        }
        let scalars = SCALARS.into_iter().filter(|&scalar| row.set & 1 << scalar as u32 != 0).map(Type::scalar);
        let scalars: Vec<_> = scalars.filter(|&ty| self.has_type(ty)).map(keyword_for).collect();
        match scalars[..] {
            [] if row.set == 0 => vec![signature(None, "")],
            [] => Vec::new(),
            _ => vec![signature(None, &format!("  // T: {}", scalars.join(", ")))],
        }
    }
}

impl Vocabulary for Dialect {
    fn words(&self) -> Vec<(&'static str, Kind)> {
        let is_open = |gate| self.status(gate).is_open();
        let kind = |word: &Word| match word.keyword.filter(|row| is_open(row.gate)).map(|row| row.meaning) {
            Some(Keyword::Reserved) => None,
            Some(Keyword::Type(_) | Keyword::Generic(..)) => Some(Kind::Type),
            Some(_) => Some(Kind::Keyword),
            None if word.overloads().any(|it| is_open(it.row().gate)) => Some(Kind::Function),
            None => word.variables().iter().any(|row| is_open(row.gate)).then_some(Kind::Variable),
        };
        Word::all().iter().filter_map(|word| Some((word.text(), kind(word)?))).collect()
    }

    fn words_after(&self, before: &str) -> Option<Vec<&'static str>> {
        let line = before.rsplit(['\n', '\r']).next()?.trim();
        if let Some(directive) = line.strip_prefix('#').map(str::trim_start) {
            const DIRECTIVES: &str =
                "define elif else endif error extension if ifdef ifndef include line pragma undef version";
            return match directive {
                "" => Some(DIRECTIVES.split(' ').collect()),
                "extension" => Some(Extension::ALL.map(Extension::name).to_vec()),
                _ if directive.starts_with("extension") && directive.ends_with(':') => {
                    Some(vec!["enable", "require", "warn", "disable"])
                }
                _ => None,
            };
        }
        let (head, list) = line.rsplit_once('(')?;
        let is_layout = head.trim_end().ends_with("layout") && !list.contains(')') && line.ends_with(['(', ',']);
        let is_open = |word: &&Word| word.layouts().iter().any(|row| self.status(row.gate).is_open());
        is_layout.then(|| Word::all().iter().filter(is_open).map(Word::text).collect())
    }

    fn is_taken(&self, word: &str) -> bool {
        let is_open = |gate| self.status(gate).is_open();
        let has_meaning = |word: &Word| {
            word.keyword.is_some_and(|row| is_open(row.gate) || is_open(row.reserved))
                || word.overloads().any(|it| is_open(it.row().gate))
        };
        let is_reserved = word.starts_with("gl_") || word.starts_with("GL_") || word.contains("__");
        is_reserved || WordId::find(word).is_some_and(|id| has_meaning(id.get()))
    }

    fn signatures(&self, name: &str) -> Vec<Signature> {
        let rows = WordId::find(name).into_iter().flat_map(|word| word.get().overloads()).map(|it| it.row());
        rows.filter(|row| self.status(row.gate).is_open()).flat_map(|row| self.spell(name, row)).collect()
    }
}
