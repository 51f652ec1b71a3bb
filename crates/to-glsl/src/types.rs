//! Types and literals.

use shadewright_eval::{Scalar, Shape, Value};
use shadewright_ir::{Id, Type, TypeId};
use shadewright_lift::{Language, Precedence, float_digits};
use shadewright_source::limits::translate::{EXPANDED_MEMBERS, TEXT_BYTES};
use shadewright_spirv::{Op, StorageClass};

use crate::features::{self, Feature, need};
use crate::images;
use crate::language::{Glsl, Printer};

/// A scalar's name, the prefix of its vectors, and what it needs.
pub fn scalar_names(scalar: Scalar, is_vulkan: bool) -> Option<(&'static str, &'static str, Feature)> {
    let either = |vulkan, opengl| {
        if is_vulkan { Feature::extension(vulkan) } else { Feature::extension(opengl).or_es(features::NEVER, "") }
    };
    let bytes = || Feature::vulkan("GL_EXT_shader_explicit_arithmetic_types_int8 GL_EXT_shader_8bit_storage");
    let shorts = || {
        either("GL_EXT_shader_explicit_arithmetic_types_int16 GL_EXT_shader_16bit_storage", "GL_AMD_gpu_shader_int16")
    };
    let longs = || either("GL_EXT_shader_explicit_arithmetic_types_int64", "GL_ARB_gpu_shader_int64");
    let halves = || {
        either(
            "GL_EXT_shader_explicit_arithmetic_types_float16 GL_EXT_shader_16bit_storage",
            "GL_AMD_gpu_shader_half_float",
        )
    };
    Some(match scalar {
        Scalar::F32 => ("float", "", features::ALWAYS),
        Scalar::I32 => ("int", "i", features::ALWAYS),
        Scalar::U32 => ("uint", "u", features::UNSIGNED),
        Scalar::Bool => ("bool", "b", features::ALWAYS),
        Scalar::F64 => ("double", "d", features::DOUBLES),
        Scalar::F16 => ("float16_t", "f16", halves()),
        Scalar::I8 => ("int8_t", "i8", bytes()),
        Scalar::U8 => ("uint8_t", "u8", bytes()),
        Scalar::I16 => ("int16_t", "i16", shorts()),
        Scalar::U16 => ("uint16_t", "u16", shorts()),
        Scalar::I64 => ("int64_t", "i64", longs()),
        Scalar::U64 => ("uint64_t", "u64", longs()),
        Scalar::BF16 => ("bfloat16_t", "bf16", Feature::vulkan("GL_EXT_bfloat16")),
        Scalar::E4M3 => ("floate4m3_t", "fe4m3", Feature::vulkan("GL_EXT_float_e4m3")),
        Scalar::E5M2 => ("floate5m2_t", "fe5m2", Feature::vulkan("GL_EXT_float_e5m2")),
        _ => return None,
    })
}

/// ESSL 100 has only `int`. What depends on the sign asks for the feature, and so is refused.
#[inline]
fn as_written(printer: &Printer, scalar: Scalar) -> Scalar {
    if scalar == Scalar::U32 && !printer.language.target.can_have(features::UNSIGNED) { Scalar::I32 } else { scalar }
}

/// The same names, once the scalar has been asked for.
pub fn need_scalar(printer: &mut Printer, scalar: Scalar) -> (&'static str, &'static str) {
    let scalar = as_written(printer, scalar);
    let Some((name, prefix, feature)) = scalar_names(scalar, printer.language.target.is_vulkan) else {
        printer.refuse(format_args!("numbers of the format {scalar:?}"));
        return ("", "");
    };
    need(printer, feature);
    (name, prefix)
}

pub fn shape(printer: &mut Printer, Shape { scalar, rows, columns }: Shape) {
    const DIGITS: [&str; 5] = ["", "", "2", "3", "4"];
    let (name, prefix) = need_scalar(printer, scalar);
    match (DIGITS.get(usize::from(rows)), DIGITS.get(usize::from(columns))) {
        (Some(&""), _) => printer.push(name),
        (Some(rows), Some(&"")) => printer.text.extend([prefix, "vec", rows]),
        (Some(rows), Some(columns)) if rows == columns => printer.text.extend([prefix, "mat", rows]),
        (Some(rows), Some(columns)) => {
            need(printer, Feature::since("matrices that are not square", 120, 300));
            printer.text.extend([prefix, "mat", columns, "x", rows]);
        }
        _ => printer.refuse("a vector of more than four components"),
    }
}

/// A constant where the grammar wants a plain integer: a length, or a parameter of a type.
pub fn count(printer: &mut Printer, constant: Id) {
    match printer.module.bits(constant).filter(|_| !printer.names.has(constant)) {
        Some(count) => write!(printer, "{count}"),
        None => printer.value(constant, Precedence::Argument),
    }
}

/// Writes the name of `ty` without the arrays around it.
pub fn element_name(printer: &mut Printer, ty: TypeId) {
    let (module, ty) = (printer.module, printer.module.innermost_element(ty));
    match module.ty(ty) {
        _ if let Some(known) = module.shape(ty) => shape(printer, known),
        Type::Void => printer.push("void"),
        Type::Struct { .. } => printer.name(ty),
        Type::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } if printer.names.has(ty) => printer.name(ty),
        Type::Image(_) | Type::SampledImage { .. } => images::type_name(printer, ty, None),
        Type::Sampler => printer.push("sampler"),
        Type::Other(Op::TypeAccelerationStructureKHR) => {
            let has_queries = module.has_capability(shadewright_spirv::Capability::RayQueryKHR);
            need(printer, if has_queries { features::RAY_QUERIES } else { features::RAY_TRACING });
            printer.push("accelerationStructureEXT");
        }
        Type::Other(Op::TypeRayQueryKHR) => {
            need(printer, features::RAY_QUERIES);
            printer.push("rayQueryEXT");
        }
        Type::Other(Op::TypeCooperativeMatrixKHR) => {
            need(printer, Feature::vulkan("GL_KHR_cooperative_matrix GL_KHR_memory_scope_semantics"));
            // With this, an ordinary conversion may also change a matrix's use.
            if module.has_capability(shadewright_spirv::Capability::CooperativeMatrixConversionsNV) {
                need(printer, features::SECOND_MATRICES);
            }
            generic(printer, "coopmat", ty);
        }
        Type::Other(op @ (Op::TypeTensorLayoutNV | Op::TypeTensorViewNV)) => {
            need(printer, features::SECOND_MATRICES);
            generic(printer, if op == Op::TypeTensorViewNV { "tensorViewNV" } else { "tensorLayoutNV" }, ty);
        }
        Type::Other(Op::TypeVectorIdEXT) if printer.language.facts.has_cooperative_vectors => {
            need(printer, Feature::vulkan("GL_NV_cooperative_vector"));
            generic(printer, "coopvecNV", ty);
        }
        // GLSL's tensors have a rank, and no shape.
        Type::Other(Op::TypeTensorARM) if module[ty].operand_count() == 2 => {
            need(printer, Feature::vulkan("GL_ARM_tensors"));
            match module.scalar(module.member_type(ty, 0)) {
                Some(Scalar::BF16) => need(printer, Feature::vulkan("GL_ARM_tensors_bfloat16")),
                Some(Scalar::E4M3) => need(printer, Feature::vulkan("GL_ARM_tensors_float_e4m3")),
                Some(Scalar::E5M2) => need(printer, Feature::vulkan("GL_ARM_tensors_float_e5m2")),
                _ => {}
            }
            generic(printer, "tensorARM", ty);
        }
        Type::Pointer { class, .. } => printer.refuse(format_args!("a pointer to {class} as a value")),
        _ => printer.refuse(module[ty].op),
    }
}

/// Writes `name<float, 16>` for a type whose operands are the parameters that GLSL gives it.
fn generic(printer: &mut Printer, name: &str, ty: TypeId) {
    let module = printer.module;
    printer.text.extend([name, "<"]);
    printer.list(module.arguments_from(ty, 0), |printer, &parameter| match module.scalar(module[parameter].ty) {
        None => element_name(printer, parameter.as_type()),
        Some(Scalar::Bool) => printer.value(parameter, Precedence::Argument),
        Some(_) => count(printer, parameter),
    });
    printer.push(">");
}

/// Writes `[4][2]` for the arrays of `ty`.
pub fn dimensions(printer: &mut Printer, mut ty: TypeId) {
    let module = printer.module;
    while let Some(element) = module.element(ty) {
        if module.element(element).is_some() {
            need(printer, features::NESTED_ARRAYS);
        }
        printer.push("[");
        if let Type::Array { length, .. } = module.ty(ty) {
            count(printer, length);
        }
        printer.push("]");
        ty = element;
    }
}

/// Writes a precision, if the type has one and it is not the default that the header sets.
pub fn precision(printer: &mut Printer, ty: TypeId, is_relaxed: bool) {
    let (module, target) = (printer.module, printer.language.target);
    if !(target.is_es || target.is_vulkan && is_relaxed) {
        return;
    }
    let element = module.innermost_element(ty);
    let is_opaque = module.image_type(element).is_some() || module[element].op == Op::TypeSampler;
    let is_number = module.shape(element).is_some_and(|shape| shape.scalar.width() == 32);
    printer.push(match is_relaxed {
        true if is_opaque || is_number => "mediump ",
        false if is_opaque => "highp ",
        _ => "",
    });
}

/// Writes `mediump vec2 name[4]`.
pub fn declarator(printer: &mut Printer, ty: TypeId, is_relaxed: bool, name: impl FnOnce(&mut Printer)) {
    precision(printer, ty, is_relaxed);
    element_name(printer, ty);
    printer.push(" ");
    name(printer);
    dimensions(printer, ty);
}

pub fn literal(printer: &mut Printer, scalar: Scalar, bits: u64, context: Precedence) {
    let ((name, _), scalar) = (need_scalar(printer, scalar), as_written(printer, scalar));
    let own =
        if scalar != Scalar::Bool && bits & scalar.sign_bit() != 0 { Precedence::Prefix } else { Precedence::Postfix };
    let number = scalar.to_f64(bits);
    match scalar {
        Scalar::Bool => printer.push(if bits == 0 { "false" } else { "true" }),
        Scalar::U32 | Scalar::U64 => {
            let suffix = if scalar == Scalar::U32 { "u" } else { "ul" };
            // Large numbers are mostly masks and hashes, which are written in hexadecimal.
            if bits < 0xffff { printer.number(bits, suffix) } else { printer.hexadecimal(bits, suffix) }
        }
        Scalar::I32 | Scalar::I64 => {
            let (value, suffix) = (scalar.to_i64(bits), if scalar == Scalar::I32 { "" } else { "l" });
            // A literal has no sign of its own, and the least number has no opposite.
            match bits == scalar.sign_bit() {
                true => write!(printer, "({}{suffix} - 1{suffix})", value + 1),
                false => printer.bracketed(own, context, |printer| printer.number(value, suffix)),
            }
        }
        _ if scalar.is_integer() => write!(printer, "{name}({})", scalar.to_i64(bits)),
        _ if !number.is_finite() => {
            let (start, end) = if scalar == Scalar::F32 { ("", "") } else { (name, ")") };
            printer.text.extend([start, if start.is_empty() { "" } else { "(" }]);
            match printer.language.target.has(features::BIT_CASTS) {
                true => write!(
                    printer,
                    "uintBitsToFloat({:#x}u){end}",
                    if scalar == Scalar::F32 { bits as u32 } else { (number as f32).to_bits() }
                ),
                false => write!(printer, "({:?} / 0.0){end}", if number.is_nan() { 0.0 } else { number.signum() }),
            }
        }
        Scalar::F32 | Scalar::F64 => printer.bracketed(own, context, |printer| {
            printer.text.extend([float_digits(scalar, bits).as_str(), if scalar == Scalar::F64 { "lf" } else { "" }])
        }),
        _ => write!(printer, "{name}({})", float_digits(scalar, bits)),
    }
}

/// Whether [`zero`] can write a value of `ty`.
pub fn has_zero(printer: &Printer, ty: TypeId) -> bool {
    let (module, element) = (printer.module, printer.module.innermost_element(ty));
    let has_arrays =
        ty == element || printer.language.target.has(features::ARRAY_VALUES) && module.element_count(ty).is_some();
    has_arrays && (module.shape(element).is_some() || module[element].op == Op::TypeStruct)
}

pub fn zero(printer: &mut Printer, ty: TypeId) {
    let module = printer.module;
    if let Some(shape) = module.shape(ty) {
        return match shape.columns {
            1 => printer.constant_value(&Value::splat(shape, 0), Precedence::Postfix),
            _ => printer.construct(shape, |printer| literal(printer, shape.scalar, 0, Precedence::Argument)),
        };
    }
    Glsl::type_name(printer, ty);
    printer.push("(");
    match (module.ty(ty), module.member_count(ty)) {
        (_, Some(count)) if count as usize > EXPANDED_MEMBERS.most || printer.text.len() > TEXT_BYTES.most => {
            printer.refuse("so large a zero")
        }
        (_, Some(0)) => printer.push("0"),
        (_, Some(count)) => printer.list((0..count).map(|index| module.member_type(ty, index)), |printer, member| {
            if printer.refusal.is_none() {
                zero(printer, member)
            }
        }),
        (Type::Pointer { .. }, _) => {
            need(printer, Feature::vulkan("GL_EXT_buffer_reference_uvec2"));
            printer.push("uvec2(0u)");
        }
        (Type::Other(Op::TypeCooperativeMatrixKHR | Op::TypeVectorIdEXT), _) => {
            zero(printer, module.member_type(ty, 0))
        }
        _ => printer.refuse(format_args!("a zero of {}", module[ty].op)),
    }
    printer.push(")");
}
