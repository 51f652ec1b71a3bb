//! The hash behind the static table of names. The generator includes this file, so that both agree.

pub fn name_hash(table: u8, name: &[u8]) -> usize {
    let mix = |hash: u64, chunk: u64| (hash.rotate_left(23) ^ chunk).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let (chunks, rest) = name.as_chunks::<8>();
    let hash = chunks.iter().fold(u64::from(table), |hash, chunk| mix(hash, u64::from_le_bytes(*chunk)));
    let tail = rest.iter().fold(0, |tail, &byte| tail << 8 | u64::from(byte));
    (mix(hash, tail) >> 48) as usize
}
