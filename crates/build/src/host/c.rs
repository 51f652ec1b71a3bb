//! An [`Interface`] in C11, which is C++ too. Each name starts with the shader's.

use std::fmt::Write;

use shadewright::eval::Scalar;

use super::{HostType, Interface, Names};

/// The text of a header's start that the declarations need.
pub const INCLUDES: &str = "#include <assert.h>\n#include <stddef.h>\n";

/// A format that C lacks, such as a float of 16 bits, is declared as its bits.
fn scalar_name(scalar: Scalar) -> String {
    match scalar {
        Scalar::F32 => "float".into(),
        Scalar::F64 => "double".into(),
        _ => format!(
            "{}int{}_t",
            if scalar.is_integer() && scalar.is_signed() { "" } else { "u" },
            scalar.width().max(8)
        ),
    }
}

/// `float name[4][2]`.
fn declarator(structure_names: &[String], mut ty: &HostType, name: &str) -> String {
    let mut lengths = String::new();
    loop {
        match ty {
            HostType::Array(element, length) => (ty, lengths) = (element, format!("{lengths}[{length}]")),
            &HostType::Scalar(scalar) => return format!("{} {name}{lengths}", scalar_name(scalar)),
            &HostType::Structure(index) => return format!("struct {} {name}{lengths}", structure_names[index]),
        }
    }
}

/// The declarations of each shader, which share C's one scope.
pub fn declarations<'a>(shaders: impl Iterator<Item = (String, &'a Interface)>) -> String {
    let (mut text, mut names) = (String::new(), Names::default());
    for (shader, interface) in shaders {
        let mut claim = |name: &str| names.claim(&format!("{shader}_{name}"), "");
        claim("spv");
        text.push('\n');
        for (name, value) in &interface.constants {
            _ = writeln!(text, "#define {} {value}u", claim(name));
        }
        let structure_names: Vec<String> = interface.structures.iter().map(|it| claim(&it.name)).collect();
        for (structure, name) in interface.structures.iter().zip(&structure_names).filter(|(it, _)| it.size > 0) {
            let (start, end) =
                if structure.is_packed { ("#pragma pack(push, 1)\n", "#pragma pack(pop)\n") } else { ("", "") };
            _ = writeln!(text, "\n{start}typedef struct {name} {{");
            for field in &structure.fields {
                _ = writeln!(text, "    {};", declarator(&structure_names, &field.ty, &field.name));
            }
            _ = writeln!(text, "}} {name};\n{end}static_assert(sizeof({name}) == {}, \"size\");", structure.size);
            for field in structure.fields.iter().filter(|field| !field.is_padding) {
                _ = writeln!(text, "static_assert(offsetof({name}, {}) == {}, \"offset\");", field.name, field.offset);
            }
        }
        for (name, ty) in &interface.elements {
            _ = writeln!(text, "typedef {};", declarator(&structure_names, ty, &claim(name)));
        }
    }
    text
}
