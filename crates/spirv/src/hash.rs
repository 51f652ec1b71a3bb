//! The hash behind the static table of names. The generator includes this file, so that both agree.

/// The ends and the length tell nearly all names apart, and take no loop.
#[inline]
pub fn name_hash(table: u8, name: &[u8]) -> usize {
    let mix = |hash: u64, chunk: u64| (hash.rotate_left(23) ^ chunk).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let ends = match (name.first_chunk(), name.last_chunk(), name.first_chunk(), name.last_chunk()) {
        (Some(first), Some(last), ..) => mix(mix(0, u64::from_le_bytes(*first)), u64::from_le_bytes(*last)),
        (.., Some(first), Some(last)) => {
            u64::from(u32::from_le_bytes(*first)) << 32 | u64::from(u32::from_le_bytes(*last))
        }
        _ => name.iter().fold(0, |bytes, &byte| bytes << 8 | u64::from(byte)),
    };
    (mix(mix(0, ends), (name.len() as u64) << 8 | u64::from(table)) >> 48) as usize
}
