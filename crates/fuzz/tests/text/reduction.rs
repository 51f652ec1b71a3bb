use shadewright_fuzz::{Corpus, ReduceOptions, reduce, undo};
use shadewright_run::Cpu;

use crate::*;

fn keeping(code: &Code, word: &str, preserve_semantics: bool) -> Code {
    let mut judge = |candidates: &[Code]| {
        candidates.iter().for_each(|candidate| candidate.check().unwrap());
        candidates.iter().position(|candidate| candidate.listing().contains(word))
    };
    reduce(code, &ReduceOptions { preserve_semantics, batch: 2 }, &mut judge).unwrap()
}

#[test]
fn little_is_left_but_what_the_test_needs() {
    for (shader, word) in SHADERS.into_iter().zip(["0.125", "& 255", ".yzx", "dpdx"]) {
        let reduced = keeping(&subject(shader, None).unwrap().code, word, false).listing();
        assert!(reduced.contains(word) && reduced.lines().count() <= 8, "{reduced}");
    }
}

#[test]
fn edits_are_undone_down_to_those_that_matter() {
    let subjects = [subject(SHADERS[1], None).unwrap()];
    let has_switch = |code: &Code| code.listing().contains("switch (");
    let variant =
        (0..).map(|seed| Corpus::new(&subjects).variant(seed).unwrap()).find(|it| has_switch(&it.code)).unwrap();
    let log = undo(&variant.log, 3, &mut |candidates| candidates.iter().position(has_switch));
    assert_eq!(log.names()[..2], ["injection-switch", "one-trip-switch"]);
    assert_eq!(log.names().len(), 3);
}

#[test]
fn semantics_can_be_preserved() {
    let subjects = [subject(SHADERS[0], None).unwrap()];
    let run = |code: &Code| {
        let Code::Text(text) = code else { unreachable!() };
        subjects[0].setup.run(&mut Cpu::default(), &text.compile().unwrap()).unwrap()
    };
    let mut variants = (0..).map(|seed| Corpus::new(&subjects).variant(seed).unwrap());
    let variant = variants.find(|it| it.log.names().contains(&"dead-code")).unwrap();
    let reduced = keeping(&variant.code, "", true);
    assert!(reduced.to_bytes().len() + 50 < variant.code.to_bytes().len());
    assert!(run(&reduced) == run(&variant.code));
}
