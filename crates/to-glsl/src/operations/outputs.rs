//! Instructions whose results GLSL gives through output arguments. The result has been declared, and a statement fills it.

use shadewright_ir::{Id, Module};
use shadewright_lift::Precedence;
use shadewright_spirv::{GlslStd450, Op};

use super::{cooperative_matrices, cooperative_vectors, tensors};
use crate::features::{self, Feature, need};
use crate::language::Printer;

pub fn has_output_argument(module: &Module, id: Id) -> bool {
    match module[id].op {
        Op::IAddCarry
        | Op::ISubBorrow
        | Op::UMulExtended
        | Op::SMulExtended
        | Op::CooperativeMatrixLoadKHR
        | Op::CooperativeMatrixLoadTensorNV
        | Op::CooperativeMatrixPerElementOpEXT
        | Op::CooperativeMatrixReduceEXT
        | Op::CooperativeMatrixTransposeNV
        | Op::CooperativeVectorLoadNV
        | Op::CooperativeVectorMatrixMulNV
        | Op::CooperativeVectorMatrixMulAddNV
        | Op::TensorReadARM
        | Op::RayQueryGetIntersectionTriangleVertexPositionsKHR => true,
        _ if module[module[id].ty].op != Op::TypeStruct => false,
        Op::ExtInst => {
            matches!(module.glsl_instruction(id), Some((GlslStd450::ModfStruct | GlslStd450::FrexpStruct, _)))
        }
        _ => module.image_access(id).is_some(),
    }
}

/// Writes a member of the result of `id`.
fn part(printer: &mut Printer, id: Id, index: u32) {
    printer.name(id);
    printer.member(printer.module[id].ty, index);
}

pub fn statement(printer: &mut Printer, id: Id) -> bool {
    let module = printer.module;
    let (function, outputs): (&str, &[u32]) = match (module[id].op, module.glsl_instruction(id)) {
        (op @ (Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended), _)
            if module.shape(module.member_type(module[id].ty, 0)).is_some_and(|it| it.scalar.width() != 32) =>
        {
            printer.refuse(format_args!("{op} on integers that are not of 32 bits"));
            return true;
        }
        (Op::IAddCarry, _) => ("uaddCarry(", &[1]),
        (Op::ISubBorrow, _) => ("usubBorrow(", &[1]),
        (Op::UMulExtended, _) => ("umulExtended(", &[1, 0]),
        (Op::SMulExtended, _)
            if !module.shape(module.member_type(module[id].ty, 0)).is_some_and(|it| it.scalar.is_signed()) =>
        {
            printer.refuse("OpSMulExtended on unsigned types");
            return true;
        }
        (Op::SMulExtended, _) => ("imulExtended(", &[1, 0]),
        (_, Some((GlslStd450::ModfStruct, _))) => ("modf(", &[1]),
        (_, Some((GlslStd450::FrexpStruct, _))) => ("frexp(", &[1]),
        (Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR, _) => return matrix_memory(printer, id),
        (Op::RayQueryGetIntersectionTriangleVertexPositionsKHR, _) => {
            need(printer, Feature::rays("GL_EXT_ray_tracing_position_fetch"));
            let call =
                shadewright_lift::Form::Template("rayQueryGetIntersectionTriangleVertexPositionsEXT({0}, {1b}, ");
            printer.by_row(id, call.row(), Precedence::Statement);
            printer.name(id);
            printer.push(")");
            return true;
        }
        (Op::TensorReadARM | Op::TensorWriteARM, _) => {
            tensors::access(printer, id);
            return true;
        }
        _ => return cooperative_vectors::statement(printer, id) || cooperative_matrices::statement(printer, id),
    };
    need(printer, if function == "modf(" { Feature::since("`modf`", 130, 300) } else { features::BIT_FIELDS });
    if outputs.len() == 1 {
        part(printer, id, 0);
        printer.push(" = ");
    }
    printer.push(function);
    printer.arguments(printer.operands(id));
    for &output in outputs {
        printer.push(", ");
        part(printer, id, output);
    }
    printer.push(")");
    true
}

/// `coopMatLoad` and `coopMatStore` take an array and an index, where SPIR-V has a pointer to an element.
fn matrix_memory(printer: &mut Printer, id: Id) -> bool {
    let (module, is_load) = (printer.module, printer.module[id].op == Op::CooperativeMatrixLoadKHR);
    let (root, indices) = printer.path(module.argument(id, 0));
    let [layout, stride] = [1, 2].map(|position| module.argument(id, position + usize::from(!is_load)));
    let (Some((&element, to_array)), true) = (indices.split_last(), stride.is_some()) else {
        printer.refuse("a cooperative matrix that is not in an array");
        return true;
    };
    printer.push(if is_load { "coopMatLoad(" } else { "coopMatStore(" });
    printer.value(if is_load { id } else { module.argument(id, 1) }, Precedence::Argument);
    printer.push(", ");
    printer.place_within(root, to_array);
    for (value, scalar) in [
        (element, shadewright_eval::Scalar::U32),
        (stride, shadewright_eval::Scalar::U32),
        (layout, shadewright_eval::Scalar::I32),
    ] {
        printer.push(", ");
        printer.converted(value, scalar, Precedence::Argument);
    }
    printer.push(")");
    true
}
