//! Types as WGSL spells them, for messages and debug names.

use shadewright_eval::Scalar;

use super::{Count, Kind, MatrixUse, Origin, Type, Types};
use crate::syntax::{ExprKind, Tree};
use crate::words::Space;

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::I8 => "i8",
        Scalar::U8 => "u8",
        Scalar::I32 => "i32",
        Scalar::U32 => "u32",
        Scalar::F16 => "f16",
        Scalar::F32 => "f32",
        Scalar::I64 => "AbstractInt",
        _ => "AbstractFloat",
    }
}

impl Types {
    #[cold]
    pub fn show(&self, ty: Type, tree: &Tree) -> String {
        let show = |ty| self.show(ty, tree);
        let count = |count| match count {
            Count::Fixed(length) => Some(length.to_string()),
            Count::Override(expr) => match tree[expr].kind {
                ExprKind::Ident(name, _) => Some(tree[name].to_owned()),
                _ => Some("(override-expression)".to_owned()),
            },
            Count::Runtime => None,
        };
        match self.kind(ty) {
            Kind::Basic => match (scalar_name(ty.format()), ty.columns(), ty.rows()) {
                (scalar, 1, 1) => scalar.to_owned(),
                (scalar, 1, rows) => format!("vec{rows}<{scalar}>"),
                (scalar, columns, rows) => format!("mat{columns}x{rows}<{scalar}>"),
            },
            Kind::Void | Kind::Error => "nothing".to_owned(),
            Kind::Atomic(inner) => format!("atomic<{}>", show(inner)),
            Kind::Array(element, length) => match count(length) {
                Some(length) => format!("array<{}, {length}>", show(element)),
                None => format!("array<{}>", show(element)),
            },
            Kind::Struct(id) => match self.structs[id].origin {
                Origin::Declared(global) => tree[global].ident().map_or("", |ident| &tree[ident.name]).to_owned(),
                Origin::Frexp(of) => format!("__frexp_result<{}>", show(of)),
                Origin::Modf(of) => format!("__modf_result<{}>", show(of)),
                Origin::CompareExchange(of) => format!("__atomic_compare_exchange_result<{}>", show(of)),
            },
            Kind::Pointer(Space::Storage, to, access) => format!("ptr<storage, {}, {access}>", show(to)),
            Kind::Pointer(space, to, _) => format!("ptr<{space}, {}>", show(to)),
            Kind::Sampler { comparison } => if comparison { "sampler_comparison" } else { "sampler" }.to_owned(),
            Kind::Texture(texture) => match texture.format {
                Some(format) => format!("{}<{format}, {}>", texture.kind, texture.access),
                None if texture.kind.is_sampled() => format!("{}<{}>", texture.kind, show(texture.texel)),
                None => texture.kind.to_string(),
            },
            Kind::BindingArray(element, length) => format!("binding_array<{}, {length}>", show(element)),
            Kind::Buffer(size) => count(size).map_or("buffer".to_owned(), |size| format!("buffer<{size}>")),
            Kind::SubgroupMatrix(matrix) => {
                let usage = match matrix.usage {
                    MatrixUse::Left => "left",
                    MatrixUse::Right => "right",
                    MatrixUse::Result => "result",
                };
                let component = scalar_name(matrix.component);
                format!("subgroup_matrix_{usage}<{component}, {}, {}>", matrix.columns, matrix.rows)
            }
        }
    }
}
