use shadewright_spirv::*;

fn module(instructions: &[&[u32]]) -> Vec<u32> {
    let mut words = vec![MAGIC, Version::V1_3.word(), 0, 20, 0];
    for instruction in instructions {
        words.push(Op(instruction[0] as u16).word(instruction.len()));
        words.extend(&instruction[1..]);
    }
    words
}

#[test]
fn every_name_finds_its_value() {
    assert!(Op::all().all(|op| Op::from_name(op.name()) == Some(op)));
    assert!(Capability::all().all(|it| Capability::from_name(it.name()) == Some(it)));
    assert!(Extension::all().all(|it| Extension::from_name(it.name()) == Some(it)));
    assert_eq!(Decoration::from_name("NonUniformEXT"), Some(Decoration::NonUniform));
    assert_eq!(Decoration::from_name("Shader"), None);
}

#[test]
fn unknown_values_and_masks_print() {
    assert_eq!(Op(0xfff0).to_string(), "65520");
    assert_eq!((MemoryAccess::Volatile | MemoryAccess::Aligned).to_string(), "Volatile|Aligned");
}

#[test]
fn rows_say_what_enables_them() {
    let row = StorageClass::StorageBuffer.row().unwrap();
    assert_eq!((row.first_version(), row.capabilities()), (Some(Version::V1_3), &[Capability::Shader][..]));
    assert!(row.extensions().contains(&Extension::SPV_KHR_storage_buffer_storage_class));
    assert_eq!(Decoration::BufferBlock.row().unwrap().last_version(), Some(Version::V1_3));
}

#[test]
fn target_environments_print_as_they_parse() {
    for name in ["vulkan1.0", "vulkan1.1spv1.4", "vulkan1.4", "spv1.5", "opengl4.5", "opencl2.2embedded"] {
        assert_eq!(name.parse::<TargetEnv>().unwrap().to_string(), name);
    }
    assert_eq!("vulkan1.2".parse::<TargetEnv>().unwrap().spirv_version(), Version::V1_5);
    assert!(["vulkan1.9", "spv2.0", "metal", "vulkan1.é"].iter().all(|name| name.parse::<TargetEnv>().is_err()));
}

#[test]
fn strings_of_every_length_come_back() {
    for length in 0..9 {
        let (text, mut words) = ("x".repeat(length), Vec::new());
        pack_string(&text, &mut words);
        assert_eq!((string_words(&words), unpack_string(&words)), (Some(length / 4 + 1), text.into()));
    }
}

#[test]
fn both_byte_orders_give_the_same_words() {
    let words = module(&[&[Op::Capability.into(), 1]]);
    for order in [u32::to_le_bytes, u32::to_be_bytes] {
        assert_eq!(words_from_bytes(&words.iter().copied().flat_map(order).collect::<Vec<_>>()).unwrap(), words);
    }
    assert_eq!(words_from_bytes(&[0; 7]).unwrap_err().kind, ReadErrorKind::PartialWord(7));
}

#[test]
fn a_cut_instruction_is_refused() {
    let words = module(&[&[Op::TypeInt.into(), 1, 32, 0]]);
    assert_eq!(
        Module::new(&words[..7]).unwrap_err(),
        ReadError { offset: 5, kind: ReadErrorKind::Truncated(Op::TypeInt) }
    );
}

#[test]
fn the_cases_of_a_switch_are_as_wide_as_its_selector() {
    let words =
        module(&[&[Op::TypeInt.into(), 1, 64, 0], &[Op::Undef.into(), 1, 2], &[Op::Switch.into(), 2, 3, 7, 8, 4]]);
    let module = Module::new(&words).unwrap();
    let (mut decoder, mut ids) = (Decoder::new(&module), Vec::new());
    for it in module.instructions() {
        ids.clear();
        decoder.decode(it, |operand| ids.extend(operand.kind.is_id().then(|| it.word(operand.start)))).unwrap();
    }
    assert_eq!(ids, [2, 3, 4]);
}

#[test]
fn an_id_map_takes_ids_beyond_its_module() {
    let mut map = IdMap::with_dense_ids(4);
    map.set(u32::MAX, 7u8);
    assert_eq!((map.get(u32::MAX), map.get(3), map.get(5)), (7, 0, 0));
}

#[test]
fn a_growing_id_map_keeps_ids_on_both_sides_of_its_room() {
    let (mut map, ids) = (IdMap::growing_to(1000), [700, 1, 999, 1000, 5000, 300]);
    ids.into_iter().for_each(|id| map.set(id, id));
    assert_eq!((ids.map(|id| map.get(id)), map.get(998)), (ids, 0));
}
