//! How many variants of a 100-line shader one core makes, compiles, validates, optimises and runs in a second.

use std::time::Instant;

use shadewright_fuzz::{Code, Corpus, Own, Subject};

const VARIANTS: u64 = 500;
const GOAL: f64 = 200.0;

fn main() {
    let shaders = [
        ("sort.comp", include_str!("../tests/text/data/sort.comp")),
        ("sort.wgsl", include_str!("../tests/text/data/sort.wgsl")),
    ];
    for (name, source) in shaders {
        let subjects = [Subject::new(name, Code::read(name, source.as_bytes(), None).unwrap(), None).unwrap()];
        let (corpus, start) = (Corpus::new(&subjects), Instant::now());
        assert!((0..VARIANTS).all(|seed| corpus.variant(seed).unwrap().attempt(&Own).is_none()));
        let (lines, rate) = (source.lines().count(), VARIANTS as f64 / start.elapsed().as_secs_f64());
        println!("{name}: {lines} lines; {rate:.0} variants a second on one core (goal {GOAL})");
    }
}
