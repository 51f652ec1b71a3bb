use crate::*;

fn with_parts(parts: &[(&str, Vec<u8>)]) -> serde_json::Value {
    let mut container = Container::default();
    parts.iter().for_each(|(part, data)| container.add(name(part), data.clone()).unwrap());
    container.info().unwrap().to_json()
}

#[test]
fn a_dxc_shader_is_summarised() {
    let container = Container::parse(KERNEL).unwrap();
    let (info, json) = (container.info().unwrap().to_string(), container.info().unwrap().to_json());
    assert!(info.contains("Stage         Compute\nShaderModel   6.2\nThreads       8, 1, 1\n"), "{info}");
    assert!(
        info.contains("Features      Doubles\n") && info.contains("\n  Name  Offset  Size\n  SFI0  72      8\n"),
        "{info}"
    );
    assert_eq!(json["Resources"][1]["Kind"], "StructuredBuffer");
    assert_eq!(json["RootSignature"]["Parameters"][0]["ParameterType"], "UAV");
}

#[test]
fn an_fxc_shader_is_summarised() {
    let inputs = [words(&[1, 8, 32, 2, 1, 3, 0, 0x030F]), b"POSITION\0".to_vec()].concat();
    let definitions =
        [words(&[0, 0, 1, 28, 0xFFFE_0400, 0, 64]), words(&[60, 2, 5, 4, 0, 7, 1, 0]), b"map\0fxc\0".to_vec()].concat();
    let info = with_parts(&[("ISGN", inputs), ("RDEF", definitions), ("SHDR", words(&[0x1_0041, 2]))]);
    assert_eq!([&info["Stage"], &info["ShaderModel"], &info["Compiler"]], ["Vertex", "4.1", "fxc"]);
    assert_eq!([&info["Inputs"][0]["Name"], &info["Inputs"][0]["SystemValue"]], ["POSITION", "Position"]);
    assert_eq!(
        info["Resources"][0].to_string(),
        r#"{"Name":"map","Type":"Texture","Dimension":"Texture2D","Register":7,"Count":1}"#
    );
}

#[test]
fn a_library_lists_its_functions() {
    let data =
        [words(&[0x10, 2, 16, 32, 1, 8]), b"\0trace\0\0".to_vec(), words(&[4, 36, 1, 28, 1, 1, 0, 0, 11, 16, 0])]
            .concat();
    let function = &with_parts(&[("RDAT", data)])["Functions"][0];
    assert_eq!([&function["Name"], &function["Stage"]], ["trace", "Miss"]);
}
