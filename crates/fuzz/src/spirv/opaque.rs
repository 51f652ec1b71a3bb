//! A condition that is true for every invocation, but that a compiler can hardly know to be. It needs no resource.

use shadewright_eval::Scalar;
use shadewright_ir::{Cursor, Id, Module, TypeId};
use shadewright_spirv::{BuiltIn, Decoration, ExecutionModel, Op, StorageClass};

/// Far above the ids that applications use.
const SPEC_ID: u32 = 0x7fff_f022;

/// Whether every entry point is of this stage, and there is one.
pub fn has_only(module: &Module, stage: ExecutionModel) -> bool {
    !module.entry_points.is_empty() && module.entry_points.iter().all(|entry_point| entry_point.model == stage)
}

/// From a built-in input if the stage has a suitable one and `choice` is odd, else from a specialization constant.
pub fn truth(code: &mut Cursor, choice: u32) -> Id {
    let boolean = code.scalar_type(Scalar::Bool);
    if choice % 2 == 1 && has_only(code, ExecutionModel::GLCompute) {
        let [three, two] = [3, 2].map(|value| code.word(value));
        // No square leaves two when divided by three, and this one is too small to wrap.
        let word = code[three].ty;
        let index = built_in(code, BuiltIn::LocalInvocationIndex, word);
        let square = code.binary(Op::IMul, index, index);
        let remainder = code.binary(Op::UMod, square, three);
        return code.compare(Op::INotEqual, remainder, two);
    }
    if choice % 2 == 1 && has_only(code, ExecutionModel::Fragment) {
        let (float, vector) = (code.scalar_type(Scalar::F32), code.vector_type(Scalar::F32, 4));
        let (limit, position) = (code.splat(float, -8.0), built_in(code, BuiltIn::FragCoord, vector));
        let x = code.extract(position, &[0]);
        return code.compare(Op::FOrdGreaterThan, x, limit);
    }
    decorated(code, Decoration::SpecId, SPEC_ID, |module| module.add(Op::SpecConstantTrue, boolean, ()))
}

/// The global with this decoration, which `make` makes if there is none.
fn decorated(module: &mut Module, decoration: Decoration, value: u32, make: impl FnOnce(&mut Module) -> Id) -> Id {
    let listed = module.entry_points.iter().flat_map(|entry_point| &entry_point.interface);
    let found =
        listed.chain(&module.globals).copied().find(|&id| module.decoration_value(id, decoration) == Some(value));
    found.unwrap_or_else(|| {
        let id = make(module);
        module.decorate(id, decoration, value);
        module.globals.push(id);
        id
    })
}

fn built_in(code: &mut Cursor, built_in: BuiltIn, ty: TypeId) -> Id {
    let variable = decorated(code, Decoration::BuiltIn, built_in.into(), |module| {
        let pointer = module.pointer_type(StorageClass::Input, ty);
        module.add(Op::Variable, pointer, StorageClass::Input)
    });
    let lacking = code.entry_points.iter_mut().filter(|entry_point| !entry_point.interface.contains(&variable));
    lacking.for_each(|entry_point| entry_point.interface.push(variable));
    code.load(variable)
}
