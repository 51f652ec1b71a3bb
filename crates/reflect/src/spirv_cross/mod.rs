//! The JSON that `spirv-cross --reflect` prints. Its readers depend on its habits, which the comments here point out.

mod resources;
mod types;

use serde_json::{Map, Value, json};
use shadewright_eval::Scalar;
use shadewright_ir::{Dimension, EntryPoint, Id, Module};
use shadewright_spirv::ExecutionModel as E;

use crate::Error;

type Object = Map<String, Value>;

const MODES: [(E, &str); 16] = [
    (E::Vertex, "vert"),
    (E::TessellationControl, "tesc"),
    (E::TessellationEvaluation, "tese"),
    (E::Geometry, "geom"),
    (E::Fragment, "frag"),
    (E::GLCompute, "comp"),
    (E::RayGenerationKHR, "rgen"),
    (E::IntersectionKHR, "rint"),
    (E::AnyHitKHR, "rahit"),
    (E::ClosestHitKHR, "rchit"),
    (E::MissKHR, "rmiss"),
    (E::CallableKHR, "rcall"),
    (E::MeshEXT, "mesh"),
    (E::MeshNV, "mesh"),
    (E::TaskEXT, "task"),
    (E::TaskNV, "task"),
];

/// The interface of the module in `words`, as `spirv-cross --reflect` prints it.
///
/// All entry points are listed, but the resources are those of the first.
pub fn spirv_cross_json(words: &[u32]) -> Result<String, Error> {
    let mut module = crate::read::read(words)?;
    let declared = module.globals.clone();
    let open_lengths = types::open_lengths(&module);
    module.fix_specialization(|_, _| true);
    let reporter = Reporter { module: &module, open_lengths };

    let mut report = Object::new();
    put_list(&mut report, "entryPoints", reporter.entry_points());
    let types = reporter.types(&declared)?;
    put(&mut report, "types", (!types.is_empty()).then_some(types));
    reporter.resources(&mut report);
    put_list(
        &mut report,
        "specialization_constants",
        declared.iter().filter_map(|&id| reporter.constant(id)).collect(),
    );
    Ok(serde_json::to_string_pretty(&report).expect("the report is plain data") + "\n")
}

struct Reporter<'a> {
    module: &'a Module,
    open_lengths: types::OpenLengths,
}

/// Adds an entry, unless there is no value.
fn put(object: &mut Object, key: &str, value: Option<impl Into<Value>>) {
    object.extend(value.map(|value| (key.to_owned(), value.into())));
}

fn put_list(object: &mut Object, key: &str, list: Vec<impl Into<Value>>) {
    put(object, key, (!list.is_empty()).then_some(list));
}

impl Reporter<'_> {
    fn name(&self, id: impl Into<Id>) -> Option<String> {
        self.module.name(id).filter(|name| !name.is_empty()).map(Into::into)
    }

    /// What stands for a thing that has no name, and is a structure's key in `types`.
    fn number(&self, id: impl Into<Id>) -> String {
        format!("_{}", self.module.number_as_read(id))
    }

    fn entry_points(&self) -> Vec<Object> {
        let mut all: Vec<_> = self.module.entry_points.iter().zip(self.module.workgroup_sizes()).collect();
        all.sort_by_cached_key(|(it, _)| (it.model.0, it.name()));
        all.into_iter().map(|(it, size)| self.entry_point(it, size)).collect()
    }

    fn entry_point(&self, entry_point: &EntryPoint, size: Option<[Dimension; 3]>) -> Object {
        let mut object = Object::new();
        let mode = MODES.iter().find(|row| row.0 == entry_point.model).map_or("???", |row| row.1);
        put(&mut object, "name", Some(entry_point.name()));
        put(&mut object, "mode", Some(mode));
        let spec_id = |axis| if let Dimension::Constant(id) = axis { self.module.spec_id(id) } else { None };
        // A specialization constant is given by its id, and not by its value.
        let number = |axis| spec_id(axis).or(self.module.dimension_value(axis)).unwrap_or(0);
        put(&mut object, "workgroup_size", size.map(|size| size.map(number)));
        let is_open = size.map(|size| size.map(|axis| spec_id(axis).is_some()));
        put(&mut object, "workgroup_size_is_spec_constant_id", is_open);
        object
    }

    fn constant(&self, id: Id) -> Option<Value> {
        let (spec_id, ty) = (self.module.spec_id(id)?, self.module[id].ty);
        let mut constant = json!({
            "name": self.name(id).unwrap_or_default(),
            "id": spec_id,
            "type": self.type_name(ty),
            "variable_id": self.module.number_as_read(id),
        });
        let bits = self.module.bits(id)? as u32;
        constant["default_value"] = match self.module.scalar(ty)? {
            Scalar::Bool => json!(bits != 0),
            Scalar::I32 => json!(bits as i32),
            Scalar::U32 => json!(bits),
            Scalar::F32 => json!(f64::from(f32::from_bits(bits))),
            _ => return Some(constant),
        };
        Some(constant)
    }
}
