//! Operations: those that a row of the table spells, and those that need more.

mod calls;
mod casts;
pub mod cooperative_matrices;
mod cooperative_vectors;
mod dot_products;
mod image_processing;
mod outputs;
pub mod specialization;
mod table;
mod tensors;

pub use outputs::{has_output_argument, statement};
use shadewright_eval::{Scalar, Shape};
use shadewright_ir::Id;
use shadewright_lift::{Form, Language, Precedence, Row};
use shadewright_spirv::{Class, ExtInstSet, GroupOperation, Op, Scope, StorageClass};
pub use table::look_up;

use crate::features::{self, Feature, need};
use crate::language::{Glsl, Printer};
use crate::{built_ins, images, synchronization, types};

pub fn row(printer: &mut Printer, id: Id) -> Option<Row> {
    let (row, feature) = look_up(printer.module, id)?;
    need(printer, feature);
    if printer.language.target.is_legacy() && reads_unsigned(printer.module[id].op) {
        need(printer, features::UNSIGNED);
    }
    if printer.module[id].op.class() == Class::NonUniform {
        need_subgroup_type(printer, id);
    }
    if printer.language.facts.has_cooperative_vectors {
        cooperative_vectors::check_signs(printer, id);
    }
    Some(row)
}

/// The operations of the old versions that would give another result on `int`.
fn reads_unsigned(op: Op) -> bool {
    matches!(
        op,
        Op::UDiv
            | Op::UMod
            | Op::ConvertUToF
            | Op::ConvertFToU
            | Op::ULessThan
            | Op::ULessThanEqual
            | Op::UGreaterThan
            | Op::UGreaterThanEqual
    )
}

/// Subgroup operations on narrow and wide numbers have extensions of their own.
fn need_subgroup_type(printer: &mut Printer, id: Id) {
    let (module, value) = (printer.module, printer.operands(id).first().copied().unwrap_or_default());
    let extension = match module.shape(module[value].ty).map(|shape| shape.scalar) {
        Some(Scalar::I8 | Scalar::U8) => "GL_EXT_shader_subgroup_extended_types_int8",
        Some(Scalar::I16 | Scalar::U16) => "GL_EXT_shader_subgroup_extended_types_int16",
        Some(Scalar::I64 | Scalar::U64) => "GL_EXT_shader_subgroup_extended_types_int64",
        Some(Scalar::F16) => "GL_EXT_shader_subgroup_extended_types_float16",
        _ => return,
    };
    need(printer, Feature::extension(extension));
}

/// Writes `id` if it is an expression that no row spells.
pub fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let (module, first) = (printer.module, printer.module.argument(id, 0));
    let is_address = || module.storage_class(id) == Some(StorageClass::PhysicalStorageBuffer);
    match module[id].op {
        Op::Load => return built_ins::load(printer, id, context),
        Op::FunctionParameter if is_address() => printer.name(id),
        Op::AccessChain | Op::InBoundsAccessChain if is_address() => {
            printer.refuse("the address of a part of a buffer")
        }
        Op::Select => select(printer, id, context),
        Op::Bitcast => casts::bitcast(printer, id, context),
        // Both types are one structure in the text; `prepare` has taken the others apart.
        Op::CopyLogical => printer.value(first, context),
        Op::CompositeConstructReplicateEXT
        | Op::ConstantCompositeReplicateEXT
        | Op::SpecConstantCompositeReplicateEXT
            if !printer.names.has(id) || printer.is_named(id) =>
        {
            replicate(printer, id)
        }
        Op::ArrayLength => printer.giving(id, Scalar::I32, context, |printer, _| {
            let (root, indices) = printer.path(first);
            match printer.language.members.get(&root) {
                Some(names) => printer.text.push_str(&names[module.literal(id, 1) as usize]),
                None => {
                    printer.place_within(root, &indices);
                    printer.member(module.pointee(first), module.literal(id, 1));
                }
            }
            printer.push(".length()");
        }),
        Op::CooperativeMatrixLengthKHR => printer.giving(id, Scalar::I32, context, |printer, _| {
            types::zero(printer, first.as_type());
            printer.push(".length()");
        }),
        Op::TraceRayKHR => {
            call_with_payload(printer, id, "traceRayEXT({0}, {1u}, {2u}, {3u}, {4u}, {5u}, {6}, {7}, {8}, {9}, ")
        }
        Op::ExecuteCallableKHR => call_with_payload(printer, id, "executeCallableEXT({0u}, "),
        Op::ReadClockKHR => clock(printer, id),
        Op::ExtInst if module.extended(id).is_some_and(|it| it.set == ExtInstSet::DebugPrintf) => {
            debug_printf(printer, id)
        }
        Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => dot_products::saturating(printer, id, context),
        op if image_processing::look_up(op).is_some() => return false,
        op => match op.class() {
            Class::Image => return images::expression(printer, id, context),
            Class::Atomic => synchronization::atomic(printer, id, context),
            Class::NonUniform | Class::Group => return reduction(printer, id, context),
            _ => return cooperative_matrices::expression(printer, id),
        },
    }
    true
}

pub fn replicate(printer: &mut Printer, id: Id) {
    let (module, ty) = (printer.module, printer.module[id].ty);
    let count = if module.vector_size(ty).is_some() { 1 } else { module.member_count(ty).unwrap_or(1) };
    Glsl::type_name(printer, ty);
    printer.push("(");
    printer.arguments(&vec![module.argument(id, 0); count as usize]);
    printer.push(")");
}

fn select(printer: &mut Printer, id: Id, context: Precedence) {
    let module = printer.module;
    let [condition, chosen, other] = [0, 1, 2].map(|index| module.argument(id, index));
    let is_all = |value: Id, wanted: fn(Scalar) -> u64| {
        module.value(value).is_some_and(|it| it.components().iter().all(|&bits| bits == wanted(it.shape.scalar)))
            && !printer.names.has(value)
    };
    let (is_by_component, shape) = (module.vector_size(module[condition].ty).is_some(), module.shape(module[id].ty));
    match shape {
        Some(shape @ Shape { columns: 1, .. }) if is_all(chosen, Scalar::one) && is_all(other, |_| 0) => {
            printer.construct(shape, |printer| printer.value(condition, Precedence::Argument))
        }
        _ if is_by_component => printer.by_row(id, Form::Template("mix({2}, {1}, {0})").row(), context),
        _ => printer.bracketed(Precedence::Conditional, context, |printer| {
            for (before, value) in [("", condition), (" ? ", chosen), (" : ", other)] {
                printer.push(before);
                printer.value(value, Precedence::Logical);
            }
        }),
    }
}

/// A call whose last argument is the location of the variable that the instruction names last.
fn call_with_payload(printer: &mut Printer, id: Id, start: &'static str) {
    need(printer, features::RAY_TRACING);
    printer.by_row(id, Form::Template(start).row(), Precedence::Statement);
    match printer.operands(id).last().and_then(|payload| printer.language.payloads.get(payload)).copied() {
        Some(location) => write!(printer, "{location})"),
        None => printer.refuse("a payload that is not a variable"),
    }
}

fn clock(printer: &mut Printer, id: Id) {
    let module = printer.module;
    let is_pair = module.vector_size(module[id].ty).is_some();
    let (extension, names) = match module.bits(module.argument(id, 0)) == Some(u32::from(Scope::Subgroup).into()) {
        true => ("GL_ARB_shader_clock", ["clockARB()", "clock2x32ARB()"]),
        false => ("GL_EXT_shader_realtime_clock", ["clockRealtimeEXT()", "clockRealtime2x32EXT()"]),
    };
    need(printer, Feature::extension(extension));
    printer.push(names[usize::from(is_pair)]);
}

fn debug_printf(printer: &mut Printer, id: Id) {
    need(printer, Feature::vulkan("GL_EXT_debug_printf"));
    let Some((&format, values)) = printer.operands(id).split_first() else { return };
    printer.push("debugPrintfEXT(\"");
    for byte in printer.module.string(format, 0).bytes() {
        match byte {
            b'"' | b'\\' => write!(printer, "\\{}", char::from(byte)),
            b'\n' => printer.push("\\n"),
            b' '..=b'~' => printer.text.push(byte.into()),
            _ => write!(printer, "\\{byte:03o}"),
        }
    }
    printer.push(if values.is_empty() { "\"" } else { "\", " });
    printer.arguments(values);
    printer.push(")");
}

/// A reduction or a scan, whose name is made of its kind and its operation.
fn reduction(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let (op, Some(operation)) = (printer.module[id].op, printer.module.group_instruction(id).operation) else {
        return false;
    };
    let combination = match op {
        Op::GroupNonUniformIAdd | Op::GroupNonUniformFAdd => "Add",
        Op::GroupNonUniformIMul | Op::GroupNonUniformFMul => "Mul",
        Op::GroupNonUniformSMin | Op::GroupNonUniformUMin | Op::GroupNonUniformFMin => "Min",
        Op::GroupNonUniformSMax | Op::GroupNonUniformUMax | Op::GroupNonUniformFMax => "Max",
        Op::GroupNonUniformBitwiseAnd | Op::GroupNonUniformLogicalAnd => "And",
        Op::GroupNonUniformBitwiseOr | Op::GroupNonUniformLogicalOr => "Or",
        Op::GroupNonUniformBitwiseXor | Op::GroupNonUniformLogicalXor => "Xor",
        Op::GroupNonUniformBallotBitCount => "BitCount",
        _ => return false,
    };
    let (arithmetic, partitioned) = ("GL_KHR_shader_subgroup_arithmetic", "GL_NV_shader_subgroup_partitioned");
    let (kind, extension, arguments) = match operation {
        GroupOperation::Reduce => ("", arithmetic, "({0})"),
        GroupOperation::InclusiveScan => ("Inclusive", arithmetic, "({0})"),
        GroupOperation::ExclusiveScan => ("Exclusive", arithmetic, "({0})"),
        GroupOperation::ClusteredReduce => ("Clustered", "GL_KHR_shader_subgroup_clustered", "({0}, {1u})"),
        GroupOperation::PartitionedReduceEXT => ("Partitioned", partitioned, "NV({0}, {1u})"),
        GroupOperation::PartitionedInclusiveScanEXT => ("PartitionedInclusive", partitioned, "NV({0}, {1u})"),
        _ => ("PartitionedExclusive", partitioned, "NV({0}, {1u})"),
    };
    let is_ballot = op == Op::GroupNonUniformBallotBitCount;
    need(printer, if is_ballot { features::BALLOTS } else { Feature::extension(extension) });
    need_subgroup_type(printer, id);
    let name = ["subgroup", if is_ballot { "Ballot" } else { "" }, kind, combination];
    printer.by_named_row(id, &name, Form::Template(arguments).row(), context);
    true
}
