//! Passes that are asked for by name give a valid module, or a refusal. The generator word picks three.
#![no_main]

use shadewright::opt::{Options, PASSES, Pass, optimize};
use shadewright_fuzz_targets::valid_module;

/// One of these suits each pass that takes a value.
const VALUES: [&str; 5] = ["", "=0:1", "=add", "=Block:scalar", "=2"];

shadewright_fuzz_targets::module_target!(|bytes: &[u8]| {
    let Some(words) = valid_module(bytes) else { return };
    let mut random = fastrand::Rng::with_seed(u64::from(words[2]) + words.len() as u64);
    let mut choose = || {
        let name = PASSES[random.usize(..PASSES.len())].name;
        VALUES.iter().find_map(|value| format!("{name}{value}").parse::<Pass>().ok()).unwrap()
    };
    let sequence = vec![choose(), choose(), choose()];
    if let Ok(result) = optimize(&words, &Options { sequence: sequence.clone(), ..Options::default() }) {
        // With no pass, the optimiser only validates.
        optimize(&result, &Options::default()).unwrap_or_else(|error| panic!("{error}\n{sequence:?}"));
    }
});
