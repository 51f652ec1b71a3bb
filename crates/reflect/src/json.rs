//! The facts as JSON. A key is left out where the module says nothing.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use shadewright_eval::Scalar;
use shadewright_spirv::{Id, ImageFormat};

use crate::types::scalar_names;
use crate::{Constant, EntryPoint, Kind, Member, Reflection, Size, Struct, Type, Variable};

/// Joins objects, without their nulls.
fn object<const N: usize>(parts: [Value; N]) -> Value {
    let entries =
        parts.into_iter().flat_map(|part| if let Value::Object(entries) = part { entries } else { Default::default() });
    Value::Object(entries.filter(|(_, value)| !value.is_null()).collect())
}

fn size(size: &Size) -> Value {
    object([json!({"value": size.value, "spec_id": size.spec_id})])
}

impl Constant {
    pub(crate) fn default_value(&self) -> Value {
        match self.scalar {
            Scalar::Bool => json!(self.default != 0),
            // The shortest digits that name this float, not those of the double that it widens to.
            Scalar::F32 => json!(f32::from_bits(self.default as u32).to_string().parse::<f64>().ok()),
            scalar if scalar.is_float() => json!(scalar.to_f64(self.default)),
            scalar if scalar.is_signed() => json!(scalar.to_i64(self.default)),
            _ => json!(self.default),
        }
    }
}

impl Reflection {
    /// The format is described in `docs/reflect.md`.
    pub fn to_json(&self) -> String {
        let variables = |wanted: fn(Kind) -> bool| {
            self.variables.iter().filter(|it| wanted(it.kind)).map(|it| self.variable_json(it)).collect::<Vec<_>>()
        };
        let constant = |it: &Constant| json!({"id": it.spec_id, "name": it.name, "type": scalar_names(it.scalar).0, "default": it.default_value()});
        let structure = |(id, it): (Id, &Struct)| {
            let members: Vec<_> = it.members.iter().map(|member| self.member_json(member)).collect();
            (id.to_string(), object([json!({"name": it.name, "size": it.size, "members": members})]))
        };
        let all = json!({
            "entry_points": self.entry_points.iter().map(|it| self.entry_point_json(it)).collect::<Vec<_>>(),
            "descriptors": variables(Kind::is_descriptor),
            "push_constants": variables(|kind| kind == Kind::PushConstant),
            "inputs": variables(|kind| kind == Kind::Input),
            "outputs": variables(|kind| kind == Kind::Output),
            "other_variables": variables(|kind| matches!(kind, Kind::Other(_))),
            "specialization_constants": self.constants.iter().map(constant).collect::<Vec<_>>(),
            "structs": Value::Object(self.structs().into_iter().map(structure).collect()),
        });
        format!("{all:#}\n")
    }

    /// The structures that variables hold or point to, however deeply, in order of id.
    pub fn structs(&self) -> Vec<(Id, &Struct)> {
        let (mut pending, mut seen) = (Vec::from_iter(self.variables.iter().map(|it| it.ty)), BTreeSet::new());
        while let Some(id) = pending.pop() {
            match self.ty(id) {
                _ if !seen.insert(id) => {}
                Type::Struct(it) => pending.extend(it.members.iter().map(|member| member.ty)),
                &Type::Array { element: part, .. } | &Type::Pointer { pointee: part } => pending.push(part),
                _ => {}
            }
        }
        seen.into_iter()
            .filter_map(|id| if let Type::Struct(it) = self.ty(id) { Some((id, it)) } else { None })
            .collect()
    }

    fn entry_point_json(&self, it: &EntryPoint) -> Value {
        let uses: BTreeSet<_> = it.accesses.iter().map(|access| access.variable).collect();
        let workgroup_size = it.workgroup_size.map(|sizes| sizes.each_ref().map(size));
        object([json!({"name": it.name, "stage": it.stage.name(), "workgroup_size": workgroup_size, "uses": uses})])
    }

    fn type_json(&self, id: Id) -> Value {
        let (element, lengths) = self.unwrap_arrays(id);
        let target = if let &Type::Pointer { pointee } = self.ty(element) { pointee } else { element };
        json!({
            "type": self.type_name(id),
            "struct": matches!(self.ty(target), Type::Struct(_)).then(|| target.to_string()),
            "array": (!lengths.is_empty()).then(|| lengths.iter().map(size).collect::<Vec<_>>()),
            "array_stride": if let Type::Array { stride, .. } = self.ty(id) { *stride } else { None },
            "format": match self.ty(element) {
                Type::Image(image) if image.format != ImageFormat::Unknown => Some(image.format.name()),
                _ => None,
            },
        })
    }

    fn variable_json(&self, it: &Variable) -> Value {
        let place = json!({
            "set": it.set, "binding": it.binding, "location": it.location, "component": it.component, "index": it.index,
            "built_in": it.built_in.map(|it| it.name()), "size": self.block(it.ty).and_then(|block| block.size),
            "read_only": it.is_read_only.then_some(true), "write_only": it.is_write_only.then_some(true),
        });
        object([json!({"id": it.id, "name": it.name, "kind": it.kind.name()}), self.type_json(it.ty), place])
    }

    fn member_json(&self, it: &Member) -> Value {
        let place = json!({
            "offset": it.offset, "size": it.size, "matrix_stride": it.matrix_stride, "row_major": it.is_row_major.then_some(true),
            "location": it.location, "built_in": it.built_in.map(|it| it.name()),
        });
        object([json!({"name": it.name}), self.type_json(it.ty), place])
    }
}
