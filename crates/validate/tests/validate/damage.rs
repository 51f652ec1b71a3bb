use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;

fn damage() -> impl Strategy<Value = (Index, u32, bool)> {
    (any::<Index>(), prop_oneof![4 => 0..70u32, 1 => 0..6500u32, 1 => any::<u32>()], any::<bool>())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_module_gets_a_verdict(changes in prop::collection::vec(damage(), 1..4)) {
        let mut words = words(SHADER, TargetEnv::VULKAN_1_1);
        for (at, value, keeps_length) in changes {
            let word = at.get_mut(&mut words);
            *word = if keeps_length { *word & 0xffff_0000 | value & 0xffff } else { value };
        }
        match validate(&words, &vulkan()) {
            Ok(()) => prop_assert!(shadewright_asm::disassemble(&words, &Default::default()).is_ok()),
            Err(error) => prop_assert!(!error.message().is_empty()),
        }
    }
}

#[test]
fn the_header_is_not_trusted_for_allocation() {
    let (mut words, mut options) = (words(SHADER, TargetEnv::VULKAN_1_1), vulkan());
    words[3] = u32::MAX;
    assert!(validate(&words, &options).unwrap_err().message().contains("over the limit"));
    options.limits.id_bound = u32::MAX;
    assert_eq!(validate(&words, &options), Ok(()));
}

#[test]
fn every_prefix_of_a_module_is_refused() {
    let words = words(SHADER, TargetEnv::VULKAN_1_1);
    assert!((0..words.len()).all(|length| validate(&words[..length], &vulkan()).is_err()));
}
