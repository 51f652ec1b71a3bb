//! Types as a shader spells them, for messages and debug information.

use shadewright_source::Interner;

use crate::tables::{Keyword, Word};
use crate::types::{Family, Length, Type, Types};

impl Types {
    pub fn name(&self, ty: Type, names: &Interner) -> String {
        let mut dimensions = String::new();
        let mut base = ty;
        while let Some((element, length)) = self.as_array(base) {
            dimensions += &format!("[{}]", length_name(length));
            base = element;
        }
        let name = match (base, self.as_generic(base)) {
            (Type::Struct(id) | Type::Reference(id) | Type::Descriptor(id), _) => {
                self.structs[id].name.map_or("struct", |name| &names[name]).to_owned()
            }
            (_, Some(generic)) => {
                let keyword =
                    shortest(|meaning| matches!(meaning, Keyword::Generic(family, _) if family == generic.family));
                let has_components = !matches!(generic.family, Family::TensorLayout | Family::TensorView);
                let components = has_components.then(|| self.name(Type::scalar(generic.scalar), names));
                let parameters: Vec<_> =
                    components.into_iter().chain(generic.parameters.iter().copied().map(length_name)).collect();
                format!("{keyword}<{}>", parameters.join(", "))
            }
            (Type::Spirv(_), _) => "spirv_type".to_owned(),
            (Type::String, _) => "string".to_owned(),
            (Type::Function, _) => "function".to_owned(),
            _ => shortest(|meaning| meaning == Keyword::Type(base)).to_owned(),
        };
        name + &dimensions
    }
}

fn length_name(length: Length) -> String {
    match length {
        Length::Known(count) => count.to_string(),
        Length::Specialized(_, default) => format!("specialized {default}"),
        Length::Unsized => String::new(),
    }
}

/// The shortest keyword with some meaning: `mat4` rather than `mat4x4`. A vendor's comes last.
pub fn shortest(wanted: impl Fn(Keyword) -> bool) -> &'static str {
    let words = Word::all().iter().filter(|word| word.keyword.is_some_and(|row| wanted(row.meaning)));
    words.map(Word::text).min_by_key(|text| (text.ends_with("NV"), text.len())).unwrap_or("?")
}
