use shadewright_dx::yaml::{expand_macros, to_yaml};

use crate::*;

const HULL_SHADER: &str = "--- !dxcontainer
Header:
  Hash:            [ 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 
                     0x0, 0x0, 0x0, 0x0, 0x0, 0xFF ]
  Version:
    Major:           1
    Minor:           0
  FileSize:        264
  PartCount:       2
  PartOffsets:     [ 40, 96 ]
Parts:
  - Name:            PSG1
    Size:            48
    Signature:
      Parameters:
        - Stream:          0
          Name:            'true'
          Index:           1
          SystemValue:     FinalTriEdgeTessfactor
          CompType:        Float32
          Register:        2
          Mask:            8
          ExclusiveMask:   7
          MinPrecision:    Any16
  - Name:            PSV0
    Size:            160
    PSVInfo:
      Version:         3
      ShaderStage:     3
      InputControlPointCount: 3
      OutputControlPointCount: 4
      TessellatorDomain: 2
      TessellatorOutputPrimitive: 3
      MinimumWaveLaneCount: 0
      MaximumWaveLaneCount: 4294967295
      UsesViewID:      0
      SigPatchConstOrPrimVectors: 1
      SigInputVectors: 1
      SigOutputVectors: [ 0, 0, 0, 0 ]
      NumThreadsX:     0
      NumThreadsY:     0
      NumThreadsZ:     0
      EntryName:       main
      ResourceStride:  24
      Resources:
        - Type:            UAVRaw
          Space:           1
          LowerBound:      2
          UpperBound:      3
          Kind:            RawBuffer
          Flags:
            UsedByAtomic64:  true
      SigInputElements:
        - Name:            domain
          Indices:         [ 1, 2 ]
          StartRow:        5
          Cols:            3
          StartCol:        1
          Allocated:       true
          Kind:            Position
          ComponentType:   Float16
          Interpolation:   Linear
          DynamicMask:     0xA
          Stream:          2
      SigOutputElements: []
      SigPatchOrPrimElements: []
      InputOutputMap:
        - [  ]
        - [  ]
        - [  ]
        - [  ]
      InputPatchMap:   [ 0x1, 0x2, 0x4, 0x8 ]
...
";

fn round_trips(file: &[u8]) {
    let text = to_yaml(file, Dialect::Lossless).unwrap().text;
    assert!(from_yaml(&text, 1, Dialect::Lossless).unwrap() == file, "{text}");
}

#[test]
fn llvms_text_comes_back_as_it_was() {
    let file = from_yaml(HULL_SHADER, 1, Dialect::Llvm).unwrap();
    assert_eq!(to_yaml(&file, Dialect::Llvm).unwrap().text, HULL_SHADER);
    assert_eq!(file.windows(4).filter(|window| window == b"main").count(), 1, "`main` shares the end of `domain`");
    round_trips(&file);
}

#[test]
fn a_root_signature_has_each_versions_layout() {
    let signature = |version: u32, flag: &str| {
        let range = format!(
            "RangeType: UAV, NumDescriptors: -1, BaseShaderRegister: 3, RegisterSpace: 4, OffsetInDescriptorsFromTableStart: 5{flag}"
        );
        build(&format!(
            "- Name: RTS0\n  Size: 124\n  RootSignature: {{ Version: {version}, NumRootParameters: 1, NumStaticSamplers: 1, \
             Parameters: [{{ ParameterType: DescriptorTable, ShaderVisibility: Pixel, Table: {{ NumRanges: 1, Ranges: [{{ {range} }}] }} }}], \
             Samplers: [{{ ShaderRegister: 1, RegisterSpace: 2, ShaderVisibility: All, MipLODBias: 0.1 }}] }}"
        ))
    };
    assert_eq!(signature(1, "")[88..108], words(&[1, u32::MAX, 3, 4, 5]));
    assert_eq!(signature(2, ", DATA_STATIC: true")[88..112], words(&[1, u32::MAX, 3, 4, 8, 5]));
    for version in 1..=3 {
        let file = signature(version, "");
        round_trips(&file);
        assert!(to_yaml(&file, Dialect::Llvm).unwrap().text.contains("MaxLOD:          3.40282e+38\n"));
    }
}

#[test]
fn sizes_and_offsets_are_optional() {
    let program = "- { Name: ILDB, Size: 28, Program: { MajorVersion: 6, MinorVersion: 5, ShaderKind: 13, \
        DXILMajorVersion: 1, DXILMinorVersion: 7, DXIL: [1, 2, 3, 4] } }";
    let dxil = u32::from_le_bytes(*b"DXIL");
    assert_eq!(build(program)[24..36], words(&[72, 1, 36]));
    assert_eq!(build(program)[44..], words(&[0xD_0065, 7, dxil, 0x107, 16, 4, 0x0403_0201]));
}

#[test]
fn the_lossless_form_loses_nothing() {
    round_trips(KERNEL);
    assert_eq!(to_yaml(KERNEL, Dialect::Llvm).unwrap().lost, ["ILDB", "STAT", "ILDN"].map(name));
    let odd = build(
        "- { Name: \"a\\x00'\\xFF\", Size: 3, Gap: 00 01, Data: 0102 }\n- { Name: SFI0, Size: 9, Data: 01000000000000FF 07 }\nTrailer: '0011'",
    );
    assert!(odd.ends_with(&[0xFF, 7, 0, 0x11]));
    round_trips(&odd);
}

#[test]
fn faulty_documents_are_refused_with_their_line() {
    let refusal = |text: &str| from_yaml(text, 1, Dialect::Llvm).unwrap_err().to_string();
    for (from, to, message) in [
        ("Mask:            8", "Mask: 256", "line 22, column 17: expected a number from 0 to 255, found '256'"),
        ("Cols:            3", "Cols: 16", "from 0 to 15"),
        ("Any16", "Any17", "unknown value 'Any17'; did you mean 'Any16'?"),
        ("FileSize", "FileSise", "unknown key 'FileSise'; did you mean 'FileSize'?"),
        ("      NumThreadsY:     0\n", "", "the key 'NumThreadsY' is missing"),
        ("Minor:           0", "Minor: 0\n    Minor: 1", "given twice"),
        ("264", "263", "the parts need 264 bytes"),
        ("[ 40, 96 ]", "[ 40, 95 ]", "what comes before it ends at 96"),
        ("[ 40, 96 ]", "[ 40 ]", "1 offsets for 2 parts"),
        ("Size:            160", "Size: 20", "part PSV0 needs"),
        ("Size:            160", "Size: 4294967295", "the limit of"),
        ("PSG1", "HASH", "cannot have 'Signature'"),
        ("!dxcontainer", "!ELF", "only '!dxcontainer'"),
    ] {
        let found = refusal(&HULL_SHADER.replacen(from, to, 1));
        assert!(found.contains(message), "{found}");
    }
    let doubling: String = (0..60).map(|n| format!("a{}: &a{} [*a{n}, *a{n}]\n", n + 1, n + 1)).collect();
    assert!(refusal(&format!("a0: &a0 [1]\n{doubling}")).contains("the limit of"));
    assert!(refusal("").contains("no YAML document"));
}

#[test]
fn aliases_macros_and_later_documents_work() {
    assert_eq!(names(&build("- &part { Name: PRIV, Size: 4 }\n- *part")), "PRIV PRIV");
    let text = document("- { Name: [[NAME]], Size: [[SIZE=4]], Data: [[DATA=<none>]] }");
    let text = expand_macros(&format!("--- !ELF\nA: [[1], [2]]\n{text}"), &[("NAME".to_owned(), "MINE".to_owned())]);
    assert!(text.contains("A: [[1], [2]]"));
    assert_eq!(names(&from_yaml(&text, 2, Dialect::Llvm).unwrap()), "MINE");
}

#[test]
fn long_rows_of_bitcode_read_as_any_other_sequence() {
    let text = to_yaml(KERNEL, Dialect::Lossless).unwrap().text;
    let row = "DXIL: [ 0x1,\n 0x2 ]";
    for changed in [
        text.replace('\n', "\r\n"),
        text.replace("[ 0x42,", "[ 66, # B\n                         "),
        format!("# {}\n{text}", row.replace('\n', "\n#")),
        format!("{text}--- !other\n{row}\n"),
    ] {
        assert_eq!(from_yaml(&changed, 1, Dialect::Lossless).unwrap(), KERNEL);
    }
    let error = from_yaml(&text.replace("...", "Extra: 1"), 1, Dialect::Lossless).unwrap_err().to_string();
    assert_eq!(error, format!("line {}, column 1: unknown key 'Extra'", text.lines().count()));
}
