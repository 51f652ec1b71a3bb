//! Validating, and its options.

use std::borrow::Cow;
use std::ffi::c_int;

use shadewright::spirv::{self, TargetEnv};
use shadewright::validate::{self, DescriptorLayout, Options};

use super::environment::Context;
use super::results::{Diagnostic, Failure, Out, Position, Status, context, given, report};
use crate::boundary::{items, setters};

/// `spv_const_binary_t`.
#[repr(C)]
pub struct Words {
    first: *const u32,
    count: usize,
}

/// A module in either order of bytes, whose header and lengths of instructions are sound.
///
/// # Safety
///
/// As for [`items`].
pub unsafe fn module<'a>(first: *const u32, count: usize) -> Result<Cow<'a, [u32]>, Failure> {
    // SAFETY: our caller promises it.
    let words = match unsafe { items(first, count) } {
        words @ [magic, ..] if magic.swap_bytes() == spirv::MAGIC => words.iter().map(|it| it.swap_bytes()).collect(),
        words => Cow::Borrowed(words),
    };
    spirv::Module::new(&words).map_err(|error| Failure::new(Status::InvalidBinary, error))?;
    Ok(words)
}

pub fn check(words: &[u32], target_env: TargetEnv, options: &Options) -> Result<(), Failure> {
    validate::validate(words, &Options { target_env, ..options.clone() }).map_err(|error| Failure {
        position: Position { index: error.instruction_number().unwrap_or(0), ..Position::default() },
        ..Failure::new(Status::InvalidData, error)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvValidateWithOptions(
    given_context: Option<&Context>,
    options: Option<&Options>,
    binary: Option<&Words>,
    diagnostic: Out<Diagnostic>,
) -> Status {
    report(diagnostic, || {
        let (target_env, binary) = (context(given_context)?.0, given(binary)?);
        // SAFETY: the header asks for as many words as the count says, which outlive this call.
        check(&unsafe { module(binary.first, binary.count) }?, target_env, given(options)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvValidate(
    context: Option<&Context>,
    binary: Option<&Words>,
    diagnostic: Out<Diagnostic>,
) -> Status {
    // SAFETY: the header asks the same of both functions.
    unsafe { spvValidateWithOptions(context, Some(&Options::default()), binary, diagnostic) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvValidateBinary(
    context: Option<&Context>,
    first: *const u32,
    count: usize,
    diagnostic: Out<Diagnostic>,
) -> Status {
    // SAFETY: the header asks the same of both functions.
    unsafe { spvValidate(context, Some(&Words { first, count }), diagnostic) }
}

#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsCreate() -> Box<Options> {
    Box::default()
}

#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsDestroy(_: Option<Box<Options>>) {}

setters! { it: Options;
    spvValidatorOptionsSetRelaxStoreStruct(on: bool) { it.relax_struct_store = on }
    spvValidatorOptionsSetRelaxLogicalPointer(on: bool) { it.relax_logical_pointer = on }
    spvValidatorOptionsSetBeforeHlslLegalization(on: bool) { it.before_hlsl_legalization = on }
    spvValidatorOptionsSetRelaxBlockLayout(on: bool) { it.relax_block_layout = on }
    spvValidatorOptionsSetUniformBufferStandardLayout(on: bool) { it.uniform_buffer_standard_layout = on }
    spvValidatorOptionsSetScalarBlockLayout(on: bool) { it.scalar_block_layout = on }
    spvValidatorOptionsSetWorkgroupScalarBlockLayout(on: bool) { it.workgroup_scalar_block_layout = on }
    spvValidatorOptionsSetSkipBlockLayout(on: bool) { it.skip_block_layout = on }
    spvValidatorOptionsSetAllowLocalSizeId(on: bool) { it.allow_local_size_id = on }
    spvValidatorOptionsSetAllowOffsetTextureOperand(on: bool) { it.allow_offset_texture_operand = on }
    spvValidatorOptionsSetAllowVulkan32BitBitwise(on: bool) { it.allow_non_32_bit_bitwise = on }
    spvValidatorOptionsSetBufferDescriptorLayout(size: u32, alignment: u32) { it.buffer_descriptor = Some(DescriptorLayout { size, alignment }) }
    spvValidatorOptionsSetImageDescriptorLayout(size: u32, alignment: u32) { it.image_descriptor = Some(DescriptorLayout { size, alignment }) }
    spvValidatorOptionsSetSamplerDescriptorLayout(size: u32, alignment: u32) { it.sampler_descriptor = Some(DescriptorLayout { size, alignment }) }
    spvValidatorOptionsSetTensorDescriptorLayout(size: u32, alignment: u32) { it.tensor_descriptor = Some(DescriptorLayout { size, alignment }) }
    spvValidatorOptionsSetUniversalLimit(which: c_int, most: u32) {
        let limits = &mut it.limits;
        let by_number = [
            &mut limits.struct_members, &mut limits.struct_depth, &mut limits.local_variables, &mut limits.global_variables,
            &mut limits.switch_branches, &mut limits.function_arguments, &mut limits.control_flow_depth,
            &mut limits.access_chain_indexes, &mut limits.id_bound,
        ];
        by_number.into_iter().nth(which as usize).into_iter().for_each(|limit| *limit = most)
    }
}

// It chooses only how a message spells an id, and our messages are our own.
setters! { _it: Options; spvValidatorOptionsSetFriendlyNames(_: bool) {} }
