//! The facts as JSON. A key is left out where the module says nothing.

use std::collections::{BTreeMap, BTreeSet};

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};
use shadewright_eval::Scalar;
use shadewright_spirv::Id;

use crate::types::scalar_names;
use crate::{Constant, EntryPoint, Kind, Member, Reflection, Size, Struct, Type, Variable};

/// A fact, with the others that it refers to.
pub(crate) struct Json<'a, T>(pub &'a Reflection, pub &'a T);

/// Writes the entries whose values are not `None`.
macro_rules! entries {
    ($map:ident: $($key:literal => $value:expr),* $(,)?) => {
        $(if let Some(value) = $value {
            $map.serialize_entry($key, &value)?;
        })*
    };
}

/// Makes a fact an object, from the statements that write its entries.
macro_rules! object {
    ($fact:ty, |$all:pat_param, $it:ident, $map:ident| $entries:block) => {
        impl Serialize for Json<'_, $fact> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let (&Json($all, $it), mut $map) = (self, serializer.serialize_map(None)?);
                $entries
                $map.end()
            }
        }
    };
}

#[cfg(feature = "wgsl")]
pub(crate) use {entries, object};

object!(Reflection, |all, it, map| {
    let variables = |wanted: fn(Kind) -> bool| all.list(it.variables.iter().filter(|it| wanted(it.kind)));
    entries! { map:
        "entry_points" => all.list(&it.entry_points),
        "descriptors" => variables(Kind::is_descriptor),
        "push_constants" => variables(|kind| kind == Kind::PushConstant),
        "inputs" => variables(|kind| kind == Kind::Input),
        "outputs" => variables(|kind| kind == Kind::Output),
        "other_variables" => variables(|kind| matches!(kind, Kind::Other(_))),
        "specialization_constants" => all.list(&it.constants),
        "structs" => Some(it.structs().into_iter().map(|(id, it)| (id, Json(all, it))).collect::<BTreeMap<_, _>>()),
    }
    #[cfg(feature = "wgsl")]
    entries!(map: "wgsl" => it.wgsl.as_ref().map(|declared| Json(all, declared)));
});

object!(EntryPoint, |all, it, map| {
    entries! { map:
        "name" => Some(&it.name),
        "stage" => Some(it.stage.name()),
        "workgroup_size" => it.workgroup_size.as_ref().and_then(|sizes| all.list(sizes)),
        "uses" => Some(it.accesses.iter().map(|access| access.variable).collect::<BTreeSet<_>>()),
    }
});

object!(Size, |_, it, map| {
    entries!(map: "value" => it.value, "spec_id" => it.spec_id);
});

object!(Constant, |_, it, map| {
    entries! { map:
        "id" => Some(it.spec_id),
        "name" => Some(&it.name),
        "type" => Some(scalar_names(it.scalar).0),
        "default" => Some(it.default_value()),
    }
});

object!(Struct, |all, it, map| {
    entries!(map: "name" => Some(&it.name), "size" => it.size, "members" => all.list(&it.members));
});

object!(Member, |all, it, map| {
    entries!(map: "name" => Some(&it.name));
    all.type_entries(it.ty, &mut map)?;
    entries! { map:
        "offset" => it.offset,
        "size" => it.size,
        "matrix_stride" => it.matrix_stride,
        "row_major" => it.is_row_major.then_some(true),
        "location" => it.location,
        "built_in" => it.built_in.map(|it| it.name()),
    }
});

object!(Variable, |all, it, map| {
    entries!(map: "id" => Some(it.id), "name" => Some(&it.name), "kind" => Some(it.kind.name()));
    all.type_entries(it.ty, &mut map)?;
    entries! { map:
        "set" => it.set,
        "binding" => it.binding,
        "location" => it.location,
        "component" => it.component,
        "index" => it.index,
        "built_in" => it.built_in.map(|it| it.name()),
        "size" => all.block(it.ty).and_then(|block| block.size),
        "read_only" => it.is_read_only.then_some(true),
        "write_only" => it.is_write_only.then_some(true),
    }
});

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
    /// The facts as JSON. The format is described in `docs/reflect.md`.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&Json(self, self)).expect("every key is a string or a number") + "\n"
    }

    pub(crate) fn list<'a, T>(&'a self, facts: impl IntoIterator<Item = &'a T>) -> Option<Vec<Json<'a, T>>> {
        Some(facts.into_iter().map(|fact| Json(self, fact)).collect())
    }

    fn type_entries<M: SerializeMap>(&self, id: Id, map: &mut M) -> Result<(), M::Error> {
        let (element, lengths) = self.unwrap_arrays(id);
        let target = if let &Type::Pointer { pointee } = self.ty(element) { pointee } else { element };
        entries! { map:
            "type" => Some(self.type_name(id)),
            "struct" => matches!(self.ty(target), Type::Struct(_)).then(|| target.to_string()),
            "array" => self.list(&lengths).filter(|lengths| !lengths.is_empty()),
            "array_stride" => self.array_stride(id),
            "format" => self.image_format(id).map(|it| it.name()),
        }
        Ok(())
    }
}
