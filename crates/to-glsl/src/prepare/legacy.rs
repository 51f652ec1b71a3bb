//! Before GLSL 130 and ESSL 300 an attribute is a float, which the host converts its integers to.
//! Unsigned ones need an extension anyway, and that has attributes of their type.

use rustc_hash::FxHashSet;
use shadewright_eval::Scalar;
use shadewright_ir::{Kind, Module};
use shadewright_spirv::{Op, StorageClass};

/// Declares each signed input of a vertex shader as floats, and converts what is loaded from it.
pub fn make_floats(module: &mut Module) {
    let mut changed = FxHashSet::default();
    for variable in module.global_variables() {
        let is_integer = module.shape(variable.ty).is_some_and(|shape| shape.scalar == Scalar::I32);
        if variable.kind == Kind::Input && variable.decorations.built_in.is_none() && is_integer {
            let floats = module.with_scalar(variable.ty, Scalar::F32);
            module[variable.id].ty = module.pointer_type(StorageClass::Input, floats);
            changed.insert(variable.id);
        }
    }
    module.rewrite_code(|cursor, id| {
        let is_load = cursor[id].op == Op::Load;
        if (is_load || cursor.chain(id).is_some()) && changed.contains(&cursor.root(cursor.argument(id, 0))) {
            if is_load {
                let value = cursor.load(cursor.argument(id, 0));
                return cursor.keep_as(id, Op::ConvertFToS, value);
            }
            let integers = cursor.pointee(id);
            let floats = cursor.with_scalar(integers, Scalar::F32);
            cursor[id].ty = cursor.pointer_type(StorageClass::Input, floats);
        }
        cursor.keep(id);
    });
}
