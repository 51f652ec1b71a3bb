use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::*;

const EXAMPLES: [(&str, &str); 2] = [
    ("a.comp", include_str!("../../../../examples/sum.comp")),
    ("a.frag", include_str!("../../../../examples/lit.frag")),
];

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_shader_with_swapped_words_is_refused_or_valid(example in 0..2usize, swaps in prop::collection::vec(any::<[Index; 2]>(), 1..3)) {
        let (name, text) = EXAMPLES[example];
        let mut words: Vec<_> = text.split_inclusive(|it: char| !it.is_alphanumeric()).collect();
        for [to, from] in swaps {
            let word = *from.get(&words);
            *to.get_mut(&mut words) = word;
        }
        let output = compile(&[(name, &words.concat())], &Options::default());
        prop_assert_eq!(output.modules.is_empty(), !errors_of(&output).is_empty());
    }
}
