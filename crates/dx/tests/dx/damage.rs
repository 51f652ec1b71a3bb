use shadewright_dx::yaml::to_yaml;
use shadewright_dx::{ListingOptions, disassemble};

use crate::*;

fn refusal(file: &[u8]) -> String {
    Container::parse(file).unwrap_err().to_string()
}

#[test]
fn a_fault_names_the_part_and_the_offset() {
    let changed = |at: usize, number: u32| [&KERNEL[..at], &number.to_le_bytes(), &KERNEL[at + 4..]].concat();
    assert!(refusal(b"\x7fELF").ends_with("this is an ELF file"));
    assert!(refusal(&KERNEL[..KERNEL.len() - 1]).starts_with("part DXIL, offset "));
    assert!(refusal(&changed(28, u32::MAX)).starts_with("container header, offset 32: the table of parts"));
    assert!(refusal(&changed(36, 8)).starts_with("container header, offset 36: part 1 starts at 8"));
    assert!(refusal(&changed(96, 1)).starts_with("part ISG1, offset 104: the list of elements (32 bytes) runs past"));
    assert!(refusal(&build("- { Name: HASH, Size: 20 }\n- { Name: HASH, Size: 20 }")).contains("only one such part"));
}

#[test]
fn every_cut_is_refused() {
    assert!((0..KERNEL.len()).step_by(7).all(|length| Container::parse(&KERNEL[..length]).is_err()));
    let container = Container::parse(KERNEL).unwrap();
    let bitcode = container.part(name("DXIL")).unwrap().contents().unwrap();
    assert!(
        (0..bitcode.len() - 4)
            .step_by(13)
            .all(|length| disassemble(&bitcode[..length], ListingOptions::default()).is_err())
    );
}

/// A seeded generator of numbers below a bound.
fn random() -> impl FnMut(usize) -> usize {
    let mut state = 1u64;
    move |bound| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    }
}

#[test]
fn a_changed_container_is_refused_or_comes_back_from_yaml() {
    let (mut container, mut below) = (Container::parse(KERNEL).unwrap(), random());
    container.parts.retain(|part| part.data.len() < 1000);
    let small = container.to_bytes().unwrap();
    for _ in 0..500 {
        let mut file = small.clone();
        file[below(small.len())] = [0, 1, 0xFF, below(256) as u8][below(4)];
        let Ok(container) = Container::parse(&file) else { continue };
        let _ = container.info().map(|info| info.to_string());
        assert!(from_yaml(&to_yaml(&file, Dialect::Lossless).unwrap().text, 1, Dialect::Lossless).unwrap() == file);
    }
}

#[test]
fn changed_bitcode_is_refused_or_listed() {
    let (container, mut below) = (Container::parse(KERNEL).unwrap(), random());
    let original = container.part(name("ILDB")).unwrap().contents().unwrap();
    for _ in 0..500 {
        let mut bitcode = original.to_vec();
        bitcode[4 + below(original.len() - 4)] ^= 1 << below(8);
        match disassemble(&bitcode, ListingOptions::default()) {
            Ok(listing) => assert!(listing.starts_with("; ModuleID")),
            Err(error) => assert!(!error.to_string().is_empty()),
        }
    }
}
