use shadewright_dx::{DigestStatus, Selection, Syntax, sign, verify};

use crate::*;

fn signed() -> Vec<u8> {
    let mut file = KERNEL.to_vec();
    sign(&mut file).unwrap();
    file
}

#[test]
fn a_copy_is_the_same_file() {
    assert_eq!(names(KERNEL), "SFI0 ISG1 OSG1 PSV0 RTS0 ILDB STAT ILDN HASH DXIL");
    assert_eq!(Container::parse(KERNEL).unwrap().to_bytes().unwrap(), KERNEL);
}

#[test]
fn a_program_gives_its_bitcode_and_any_other_part_all_of_itself() {
    let container = Container::parse(KERNEL).unwrap();
    for program in ["DXIL", "ILDB", "STAT"] {
        let part = container.part(name(program)).unwrap();
        assert_eq!(part.contents().unwrap(), &part.data[24..]);
    }
    assert_eq!(container.part(name("HASH")).unwrap().contents().unwrap().len(), 20);
    assert!(container.part(name("NONE")).unwrap_err().to_string().starts_with("there is no part NONE"));
    let file = build("- { Name: PRIV, Size: 0 }");
    assert_eq!(Container::parse(&file).unwrap().parts[0].contents().unwrap_err().to_string(), "part PRIV is empty");
}

/// The digests come from a separate implementation of the specification's algorithm. The lengths are on both sides of
/// the one at which a second last block is needed.
#[test]
fn the_digest_is_microsofts() {
    for (size, digest) in [(31, "a50e70caea11aae0e5e144123b560bd5"), (32, "efc0191e24b8c92e89b790ea3f8d6a5c")] {
        let mut file = build(&format!("- {{ Name: PRIV, Size: {size}, Data: AB }}"));
        sign(&mut file).unwrap();
        assert_eq!(file[4..20].iter().map(|byte| format!("{byte:02x}")).collect::<String>(), digest);
    }
}

#[test]
fn verifying_tells_signed_from_unsigned_and_changed() {
    let mut file = signed();
    verify(&file).unwrap();
    assert_eq!(file[20..], KERNEL[20..]);
    assert!(verify(KERNEL).unwrap_err().to_string().ends_with("not signed"));
    *file.last_mut().unwrap() ^= 1;
    assert!(verify(&file).unwrap_err().to_string().ends_with("does not match the contents"));
    file.push(0);
    assert!(sign(&mut file).unwrap_err().to_string().contains("gives the size as"));
}

#[test]
fn an_edit_is_signed_only_if_the_original_was() {
    let mut tampered = signed();
    tampered[4] ^= 1;
    for (file, status) in
        [(signed(), DigestStatus::Valid), (KERNEL.to_vec(), DigestStatus::Unsigned), (tampered, DigestStatus::Wrong)]
    {
        let mut container = Container::parse(&file).unwrap();
        container.parts.retain(|part| part.name.category().is_none());
        let edited = container.to_bytes().unwrap();
        assert_eq!(names(&edited), "SFI0 ISG1 OSG1 PSV0 ILDN HASH DXIL");
        assert_eq!(Container::parse(&edited).unwrap().digest_status(), status);
    }
}

#[test]
fn a_part_that_would_break_the_container_is_not_added() {
    let mut container = Container::parse(KERNEL).unwrap();
    assert!(container.add(name("HASH"), vec![0; 20]).unwrap_err().to_string().contains("already"));
    assert!(container.add(name("PSG1"), vec![1]).unwrap_err().to_string().starts_with("part PSG1"));
    assert!(container.replace(name("DXIL"), vec![1]).is_err());
    assert_eq!(container.to_bytes().unwrap(), KERNEL);
}

#[test]
fn parts_need_not_be_aligned() {
    let file =
        build("- { Name: ODD1, Size: 3 }\n- { Name: HASH, Size: 20, Hash: { IncludesSource: true, Digest: [7] } }");
    assert_eq!(Container::parse(&file).unwrap().part(name("HASH")).unwrap().offset, 51);
}

#[test]
fn parts_are_selected_by_name_or_pattern() {
    let chosen = |patterns: &[&str], syntax| {
        let selection = Selection::new(patterns, syntax).unwrap();
        names(KERNEL).split(' ').filter(|it| selection.contains(name(it))).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(chosen(&["HASH", "S*"], Syntax::Exact), "HASH");
    assert_eq!(chosen(&["!ILDN", "I*", "[P-R]??0"], Syntax::Wildcard), "ISG1 PSV0 RTS0 ILDB");
    assert_eq!(chosen(&["SG", ".SG.|DXIL"], Syntax::Regex), "ISG1 OSG1 DXIL");
    assert!(Selection::new(&["("], Syntax::Regex).is_err());
}

/// The digest comes from a separate implementation of the specification's algorithm.
#[test]
fn a_debug_digest_is_renewed_as_one() {
    let mut file = build("- { Name: PRIV, Size: 8, Data: AB }");
    file[4..20].copy_from_slice(&0x445f74d617c1d4544570e26ae96f8928_u128.to_be_bytes());
    let mut container = Container::parse(&file).unwrap();
    assert_eq!(container.digest_status(), DigestStatus::ValidForDebugging);
    container.parts.clear();
    let edited = container.to_bytes().unwrap();
    assert_eq!(Container::parse(&edited).unwrap().digest_status(), DigestStatus::ValidForDebugging);
    insta::assert_snapshot!(verify(&edited).unwrap_err(), @"container header, offset 4: the digest is the debug hash, which only the debug layer accepts");
}

#[test]
fn no_edit_leaves_a_part_unaligned() {
    let mut container = Container::default();
    container.add(name("PRIV"), b"tag=7".as_slice()).unwrap();
    container.add(name("NOTE"), b"four".as_slice()).unwrap();
    assert_eq!(names(&container.to_bytes().unwrap()), "NOTE PRIV");
    insta::assert_snapshot!(container.add(name("MORE"), vec![1]).unwrap_err(), @"part PRIV has 5 bytes, which would leave the next part unaligned; pad it to a multiple of 4");
    insta::assert_snapshot!(container.replace(name("NOTE"), vec![1; 3]).unwrap_err(), @"part NOTE has 3 bytes, which would leave the next part unaligned; pad it to a multiple of 4");
    assert_eq!(container.parts.len(), 2);
}
