//! An [`Interface`] in Rust, as a module with the shader's name.

use std::fmt::Write;

use shadewright::eval::Scalar;

use super::{HostType, Interface, Names};

/// A format that Rust lacks, such as a float of 16 bits, is declared as its bits.
fn type_name(interface: &Interface, ty: &HostType) -> String {
    match ty {
        &HostType::Scalar(scalar @ (Scalar::F32 | Scalar::F64)) => format!("f{}", scalar.width()),
        HostType::Scalar(scalar) => {
            format!("{}{}", if scalar.is_integer() && scalar.is_signed() { 'i' } else { 'u' }, scalar.width().max(8))
        }
        HostType::Array(element, length) => format!("[{}; {length}]", type_name(interface, element)),
        &HostType::Structure(index) => interface.structures[index].name.clone(),
    }
}

fn zero(interface: &Interface, ty: &HostType) -> String {
    match ty {
        HostType::Scalar(Scalar::F32 | Scalar::F64) => "0.0".into(),
        HostType::Scalar(_) => "0".into(),
        HostType::Array(element, length) => format!("[{}; {length}]", zero(interface, element)),
        HostType::Structure(_) => format!("{}::ZERO", type_name(interface, ty)),
    }
}

pub fn declarations<'a>(shaders: impl Iterator<Item = (String, &'a Interface)>) -> String {
    let (mut text, mut names) = (String::new(), Names::default());
    for (shader, interface) in shaders {
        text += "\n#[allow(dead_code, non_camel_case_types, non_snake_case)]\n";
        _ = writeln!(text, "pub mod {} {{", names.claim(&shader.to_lowercase(), ""));
        for (name, value) in &interface.constants {
            _ = writeln!(text, "    pub const {}: u32 = {value};", name.to_uppercase());
        }
        for structure in interface.structures.iter().filter(|it| it.size > 0) {
            let (name, packed) = (&structure.name, if structure.is_packed { ", packed" } else { "" });
            _ = writeln!(
                text,
                "\n    #[derive(Clone, Copy, Debug, PartialEq)]\n    #[repr(C{packed})]\n    pub struct {name} {{"
            );
            for field in &structure.fields {
                _ = writeln!(text, "        pub {}: {},", field.name, type_name(interface, &field.ty));
            }
            let zeros: Vec<_> =
                structure.fields.iter().map(|it| format!("{}: {}", it.name, zero(interface, &it.ty))).collect();
            _ = writeln!(
                text,
                "    }}\n    impl {name} {{\n        pub const ZERO: Self = Self {{ {} }};\n    }}",
                zeros.join(", ")
            );
            _ = writeln!(text, "    const _: () = assert!(core::mem::size_of::<{name}>() == {});", structure.size);
            for field in structure.fields.iter().filter(|field| !field.is_padding) {
                _ = writeln!(
                    text,
                    "    const _: () = assert!(core::mem::offset_of!({name}, {}) == {});",
                    field.name, field.offset
                );
            }
        }
        for (name, ty) in &interface.elements {
            _ = writeln!(text, "    pub type {name} = {};", type_name(interface, ty));
        }
        text += "}\n";
    }
    text
}
