//! Passes that change how a module computes, or what it needs of a device, but not its interface.

mod amd;
mod capabilities;
mod control;
mod hlsl;
mod memory_model;
mod precision;
mod robust;
mod stages;

pub use amd::replace_amd_extensions;
pub use capabilities::trim_capabilities;
pub use control::{allow_inlining, break_from_unreachable, merge_returns, set_maximal_reconvergence, wrap_kills};
pub use hlsl::{
    fix_forward_references, fix_storage_classes, interpolate_pointers, legalize_hlsl, pass_whole_variables,
};
pub use memory_model::upgrade_memory_model;
pub use precision::{relax_floats, relaxed_to_half};
pub use robust::clamp_indices;
use shadewright_eval::Scalar;
use shadewright_ir::{Cursor, Id};
use shadewright_spirv::Op;
pub use stages::{replace_invalid_opcodes, spread_volatile};

/// The integer `value` with as many bits as `to` has, taken as unsigned. One that has them already stays as it is.
pub fn resize(cursor: &mut Cursor, value: Id, to: Scalar) -> Id {
    let is_as_wide = cursor.width(cursor.value_type(value)) == Some(to.width());
    if is_as_wide { value } else { cursor.convert(Op::UConvert, value, to.with_sign(false)) }
}
