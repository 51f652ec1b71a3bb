//! What WGSL source declares, as tables and as JSON. Values are spelt as WebGPU spells them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};
use shadewright_wgsl::declarations::{
    Access, Binding, Declarations, DeclaredType, EntryPoint, Immediate, Member, Override, OverrideDefault, Resource,
    StageValue, Struct,
};
use shadewright_wgsl::syntax::Word;

use crate::Reflection;
use crate::json::{Json, entries, object};
use crate::table::{cell, notes, table};

impl Reflection {
    /// Adds what the module's WGSL source declares. The tables then show that, and the JSON gains the key `wgsl`.
    pub fn with_wgsl(self, mut declarations: Declarations) -> Self {
        let settable: BTreeSet<_> = self.constants.iter().map(|it| it.spec_id).collect();
        declarations.overrides.iter_mut().for_each(|it| it.spec_id = it.spec_id.filter(|id| settable.contains(id)));
        Self { wgsl: Some(declarations), ..self }
    }

    /// The entry points at these positions.
    fn users<'a>(&'a self, positions: &'a [usize]) -> impl Iterator<Item = &'a EntryPoint> {
        positions.iter().filter_map(|&position| self.wgsl.as_ref()?.entry_points.get(position))
    }

    fn user_names<'a>(&'a self, positions: &'a [usize]) -> Vec<&'a str> {
        self.users(positions).map(|it| it.name.as_str()).collect()
    }

    /// The stages of those entry points, each once.
    fn visibility(&self, positions: &[usize]) -> BTreeSet<&'static str> {
        self.users(positions).map(|it| it.stage.name()).collect()
    }
}

/// The key of a resource's part of a `GPUBindGroupLayoutEntry`, and that part.
fn layout(resource: Resource) -> (&'static str, Value) {
    let buffer = |ty: &str, size: u64| ("buffer", json!({ "type": ty, "min_binding_size": size }));
    match resource {
        Resource::UniformBuffer { min_size } => buffer("uniform", min_size),
        Resource::StorageBuffer { min_size, access: Access::Read } => buffer("read-only-storage", min_size),
        Resource::StorageBuffer { min_size, .. } => buffer("storage", min_size),
        Resource::Sampler { is_comparison } => {
            ("sampler", json!({ "type": if is_comparison { "comparison" } else { "filtering" } }))
        }
        Resource::Texture { sample_type, dimension, is_multisampled } => {
            let (ty, dimension) = (sample_type.name(), dimension.name());
            ("texture", json!({ "sample_type": ty, "view_dimension": dimension, "multisampled": is_multisampled }))
        }
        Resource::StorageTexture { format, access, dimension } => {
            let (access, dimension) = (access_name(access), dimension.name());
            ("storage_texture", json!({ "access": access, "format": format.name(), "view_dimension": dimension }))
        }
        Resource::TexelBuffer { format, access } => {
            ("texel_buffer", json!({ "access": access_name(access), "format": format.name() }))
        }
        Resource::ExternalTexture => ("external_texture", json!({})),
    }
}

fn access_name(access: Access) -> &'static str {
    match access {
        Access::Read => "read-only",
        Access::Write => "write-only",
        Access::ReadWrite => "read-write",
    }
}

/// An override's value as JSON: a Boolean, a whole number or a float, as its type is.
fn value(it: &Override, number: f64) -> Value {
    match it.ty.as_str() {
        "bool" => json!(number != 0.0),
        "i32" | "u32" => json!(number as i64),
        _ => json!(number),
    }
}

fn type_entries<M: SerializeMap>(ty: &DeclaredType, map: &mut M) -> Result<(), M::Error> {
    entries!(map: "type" => Some(&ty.name), "struct" => &ty.structure, "array_stride" => ty.array_stride);
    Ok(())
}

object!(Declarations, |all, it, map| {
    entries! { map:
        "entry_points" => all.list(&it.entry_points),
        "bindings" => all.list(&it.bindings),
        "immediates" => all.list(&it.immediates),
        "overrides" => all.list(&it.overrides),
        "structs" => Some(it.structs.iter().map(|it| (&it.name, Json(all, it))).collect::<BTreeMap<_, _>>()),
    }
});

object!(EntryPoint, |all, it, map| {
    entries! { map:
        "name" => Some(&it.name),
        "stage" => Some(it.stage.name()),
        "inputs" => all.list(&it.inputs),
        "outputs" => all.list(&it.outputs),
    }
});

object!(StageValue, |_, it, map| {
    entries! { map:
        "name" => Some(&it.name),
        "type" => Some(&it.ty),
        "location" => it.location,
        "blend_src" => it.blend_src,
        "builtin" => it.builtin.map(Word::name),
    }
});

object!(Binding, |all, it, map| {
    entries!(map: "group" => Some(it.group), "binding" => Some(it.binding), "name" => Some(&it.name));
    type_entries(&it.ty, &mut map)?;
    let (key, layout) = layout(it.resource);
    map.serialize_entry(key, &layout)?;
    entries! { map:
        "count" => it.count,
        "visibility" => Some(all.visibility(&it.users)),
        "entry_points" => Some(all.user_names(&it.users)),
    }
});

object!(Immediate, |all, it, map| {
    entries!(map: "name" => Some(&it.name));
    type_entries(&it.ty, &mut map)?;
    entries! { map:
        "size" => Some(it.size),
        "visibility" => Some(all.visibility(&it.users)),
        "entry_points" => Some(all.user_names(&it.users)),
    }
});

object!(Override, |_, it, map| {
    entries! { map:
        "name" => Some(&it.name),
        "type" => Some(&it.ty),
        "key" => Some(it.id.map_or_else(|| it.name.clone(), |id| id.to_string())),
        "spec_id" => it.spec_id,
    }
    match it.default {
        OverrideDefault::Required => map.serialize_entry("required", &true),
        OverrideDefault::Constant(number) => map.serialize_entry("default", &value(it, number)),
        OverrideDefault::Derived => map.serialize_entry("derived", &true),
        OverrideDefault::Given(number) => map.serialize_entry("given", &value(it, number)),
    }?;
});

object!(Struct, |all, it, map| {
    entries!(map: "size" => Some(it.size), "align" => Some(it.align), "members" => all.list(&it.members));
});

object!(Member, |_, it, map| {
    entries!(map: "name" => Some(&it.name));
    type_entries(&it.ty, &mut map)?;
    entries!(map: "offset" => Some(it.offset), "size" => Some(it.size));
});

fn stride_note(ty: &DeclaredType) -> Option<String> {
    ty.array_stride.map(|stride| format!("array stride {stride}"))
}

impl Reflection {
    /// Every table after that of the entry points.
    pub(crate) fn wgsl_tables(&self, declared: &Declarations, f: &mut fmt::Formatter) -> fmt::Result {
        let mut bindings: Vec<_> = declared.bindings.iter().collect();
        bindings.sort_by_key(|it| (it.group, it.binding));
        let headings = ["set", "binding", "kind", "name", "type", "size", "stages", "notes"];
        table(f, "Descriptors", headings, bindings.into_iter().map(|it| self.binding_row(it)))?;

        let immediates = declared.immediates.iter();
        let rows =
            immediates.map(|it| [it.name.clone(), it.ty.name.clone(), it.size.to_string(), self.stages(&it.users)]);
        table(f, "Push constants", ["name", "type", "size", "stages"], rows)?;

        let headings = ["entry point", "location", "name", "type", "notes"];
        let entry_points = || declared.entry_points.iter();
        table(f, "Inputs", headings, entry_points().flat_map(|it| stage_rows(it, &it.inputs)))?;
        table(f, "Outputs", headings, entry_points().flat_map(|it| stage_rows(it, &it.outputs)))?;

        let rows = declared.overrides.iter().map(|it| self.override_row(it));
        table(f, "Overrides", ["@id", "name", "type", "default", "specialization constant"], rows)?;

        for it in &declared.structs {
            let rows = it.members.iter().map(|Member { name, ty, offset, size, .. }| {
                [offset.to_string(), size.to_string(), name.clone(), ty.name.clone(), cell(stride_note(ty))]
            });
            let title = format!("struct {} ({} bytes)", it.name, it.size);
            table(f, &title, ["offset", "size", "name", "type", "notes"], rows)?;
        }
        Ok(())
    }

    fn stages(&self, users: &[usize]) -> String {
        if users.is_empty() { "unused".to_owned() } else { Vec::from_iter(self.visibility(users)).join(", ") }
    }

    fn binding_row(&self, it: &Binding) -> [String; 8] {
        let (kind, size, note) = match it.resource {
            Resource::UniformBuffer { min_size } => ("uniform_buffer", Some(min_size), None),
            Resource::StorageBuffer { min_size, access } => {
                ("storage_buffer", Some(min_size), Some(access_name(access)))
            }
            Resource::Sampler { .. } => ("sampler", None, None),
            Resource::Texture { sample_type, .. } => ("sampled_image", None, Some(sample_type.name())),
            Resource::ExternalTexture => ("sampled_image", None, None),
            Resource::StorageTexture { .. } => ("storage_image", None, None),
            Resource::TexelBuffer { .. } => ("storage_texel_buffer", None, None),
        };
        let notes = notes([note.map(str::to_owned), stride_note(&it.ty)]);
        let (name, ty, stages) = (it.name.clone(), it.ty.name.clone(), self.stages(&it.users));
        [it.group.to_string(), it.binding.to_string(), kind.to_owned(), name, ty, cell(size), stages, notes]
    }

    fn override_row(&self, it: &Override) -> [String; 5] {
        let default = match it.default {
            OverrideDefault::Required => "none: must be set".to_owned(),
            OverrideDefault::Constant(number) => value(it, number).to_string(),
            OverrideDefault::Derived => "follows other overrides".to_owned(),
            OverrideDefault::Given(number) => format!("given as {}", value(it, number)),
        };
        let spec_id = it.spec_id.map_or("none".to_owned(), |id| id.to_string());
        [cell(it.id), it.name.clone(), it.ty.clone(), default, spec_id]
    }
}

fn stage_rows(entry_point: &EntryPoint, values: &[StageValue]) -> impl Iterator<Item = [String; 5]> {
    values.iter().map(|it| {
        let notes =
            notes([it.builtin.map(|it| format!("built-in {it}")), it.blend_src.map(|it| format!("blend source {it}"))]);
        [entry_point.name.clone(), cell(it.location), it.name.clone(), it.ty.clone(), notes]
    })
}
