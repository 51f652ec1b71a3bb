//! What `GL_NV_cooperative_matrix2` adds to cooperative matrices: tensor layouts and views, conversions between uses,
//! and operations that call a function of the shader.

use shadewright_ir::{Id, Module};
use shadewright_lift::{Language, Precedence};
use shadewright_spirv::{Decoration, Op};

use super::calls::{call, skip_memory_operands};
use crate::features::{Feature, SECOND_MATRICES, need};
use crate::language::{Glsl, Printer};

/// The functions that `id` calls for its elements. GLSL wants their parameters to be `const in`.
pub fn callbacks(module: &Module, id: Id) -> impl Iterator<Item = Id> {
    let has_some = matches!(
        module[id].op,
        Op::CooperativeMatrixReduceEXT | Op::CooperativeMatrixPerElementOpEXT | Op::CooperativeMatrixLoadTensorNV
    );
    has_some.then(|| module.uses(id)).into_iter().flatten().filter(|&used| module[used].op == Op::Function)
}

pub fn expression(printer: &mut Printer, id: Id) -> bool {
    let module = printer.module;
    let (own, parameters) = (module.arguments_from(id, 0), || module.arguments_from(module[id].ty, 0));
    let (name, manners, values) = match module[id].op {
        Op::CreateTensorLayoutNV => ("createTensorLayoutNV", "u", parameters()),
        Op::CreateTensorViewNV => ("createTensorViewNV", "uvu", parameters()),
        Op::TensorLayoutSetBlockSizeNV => ("setTensorLayoutBlockSizeNV", "vu", own),
        Op::TensorLayoutSetDimensionNV => ("setTensorLayoutDimensionNV", "vu", own),
        Op::TensorLayoutSetStrideNV => ("setTensorLayoutStrideNV", "vu", own),
        Op::TensorLayoutSetClampValueNV => ("setTensorLayoutClampValueNV", "vu", own),
        Op::TensorLayoutSliceNV => ("sliceTensorLayoutNV", "vu", own),
        Op::TensorViewSetDimensionNV => ("setTensorViewDimensionsNV", "vu", own),
        Op::TensorViewSetStrideNV => ("setTensorViewStrideNV", "vu", own),
        Op::TensorViewSetClipNV => ("setTensorViewClipNV", "vu", own),
        Op::CooperativeMatrixConvertUseEXT if !module.has_decoration(id, Decoration::CooperativeMatrixTransposeEXT) => {
            Glsl::type_name(printer, module[id].ty);
            ("", "v", own)
        }
        _ => return false,
    };
    need(printer, SECOND_MATRICES);
    call(printer, name, manners, values);
    true
}

pub fn statement(printer: &mut Printer, id: Id) -> bool {
    let module = printer.module;
    let own = module.arguments_from(id, 0);
    match module[id].op {
        Op::CooperativeMatrixTransposeNV => call(printer, "coopMatTransposeNV", "v", &[id, own[0]]),
        Op::CooperativeMatrixPerElementOpEXT => call(printer, "coopMatPerElementNV", "vvfv", &[&[id], own].concat()),
        Op::CooperativeMatrixReduceEXT => {
            printer.push("coopMatReduceNV(");
            printer.arguments(&[id, own[0]]);
            write!(printer, ", {}, ", module.literal(id, 1));
            printer.name(own[2]);
            printer.push(")");
        }
        Op::CooperativeMatrixLoadTensorNV | Op::CooperativeMatrixStoreTensorNV => tensor_memory(printer, id),
        _ => return false,
    }
    need(printer, SECOND_MATRICES);
    true
}

/// These take an array and an index, where SPIR-V has a pointer to an element.
fn tensor_memory(printer: &mut Printer, id: Id) {
    let (module, is_load) = (printer.module, printer.module[id].op == Op::CooperativeMatrixLoadTensorNV);
    let [pointer, object, layout] = [0, 1, 2].map(|index| module.argument(id, index));
    let (root, indices) = printer.path(pointer);
    let is_array = |path| module.element(module.indexed_type(module.pointee(root), path)).is_some();
    let Some((&element, to_array)) = indices.split_last().filter(|&(_, path)| is_array(path)) else {
        return printer.refuse("a cooperative matrix that is not in an array");
    };
    let addressing = skip_memory_operands(printer, id, 3);
    if is_load {
        // What a view clips away keeps the value that the matrix had.
        printer.name(id);
        printer.push(" = ");
        printer.value(object, Precedence::Argument);
        printer.push(";\n");
        printer.start_line();
    }
    printer.push(if is_load { "coopMatLoadTensorNV(" } else { "coopMatStoreTensorNV(" });
    printer.value(if is_load { id } else { object }, Precedence::Argument);
    printer.push(", ");
    printer.place_within(root, to_array);
    printer.push(", ");
    let index = module.scalar(module[element].ty).filter(|scalar| scalar.width() == 64);
    if index.is_some() {
        return printer.refuse("a cooperative matrix at an index of 64 bits");
    }
    printer.converted(element, shadewright_eval::Scalar::U32, Precedence::Argument);
    // The view and the functions that decode follow their mask in the order that GLSL has them in.
    for &value in [layout].iter().chain(module.arguments_from(id, addressing + 1)) {
        printer.push(", ");
        if module[value].op == Op::Function { printer.name(value) } else { printer.value(value, Precedence::Argument) }
    }
    printer.push(")");
    if callbacks(module, id).count() > 1 {
        need(printer, Feature::vulkan("GL_NV_cooperative_matrix_decode_vector"));
    }
}
