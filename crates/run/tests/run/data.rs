//! Buffers as JSON, texel formats, and PNG files.

use serde_json::json;
use shadewright_glsl::Stage;
use shadewright_run::{Cpu, Device, Format, Job, Resource};

use crate::images::image;
use crate::{shader, slot};

#[test]
fn json_is_typed_by_the_shader() {
    let source = "struct Item { ivec2 at; float weight; };
        layout(binding = 0) buffer A { layout(row_major) mat2 m; Item items[]; }; layout(binding = 1) buffer B { float only[]; };
        void main() { only[0] = m[0].x; }";
    let shader = shader(source, Stage::Compute);
    let given = json!({"m": [[1.0, 2.0], [3.0, 4.0]], "items": [{"at": [-1, 2], "weight": 0.1}, {"at": [0, 0], "weight": "inf"}]});
    let bytes = shader.bytes_from_json(Some(slot(0)), &given).unwrap();
    assert_eq!((bytes.len(), &bytes[4..8]), (48, &3f32.to_le_bytes()[..]));
    assert_eq!(shader.bytes_to_json(Some(slot(0)), &bytes).unwrap(), given);
    assert_eq!(shader.bytes_from_json(Some(slot(1)), &json!([1, 2])).unwrap().len(), 8);
    assert_eq!(shader.bytes_from_json(Some(slot(0)), &json!({"items": [{"at": [7.0]}]})).unwrap()[16], 7);
    let error = |value| shader.bytes_from_json(Some(slot(0)), &value).unwrap_err().to_string();
    assert_eq!(error(json!({"n": 1})), "there is no member `n`, only m, items");
    assert_eq!(error(json!({"items": [{"at": [0.5]}]})), "0.5 is not a value of type I32");
}

#[test]
fn a_formats_name_gives_its_layout() {
    let decoded = |name, bytes: &[u8]| Format::from_name(name).unwrap().decode(bytes);
    assert_eq!(decoded("B8G8R8A8_UINT", &[1, 2, 3, 4]), [3.0, 2.0, 1.0, 4.0]);
    assert_eq!(decoded("R5G6B5_UNORM_PACK16", &0xf800u16.to_le_bytes()), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(decoded("A2B10G10R10_SINT_PACK32", &0x4000_07ffu32.to_le_bytes()), [-1.0, 1.0, 0.0, 1.0]);
    assert_eq!(decoded("B10G11R11_UFLOAT_PACK32", &0x3c0u32.to_le_bytes()), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(decoded("D32_SFLOAT_S8_UINT", &[0, 0, 0, 0x3f, 7]), [0.5, 7.0, 0.0, 1.0]);
    assert_eq!(Format::from_name("R8_SFLOAT"), None);
}

#[test]
fn a_picture_survives_png() {
    let picture =
        Resource { bytes: (0..24).map(|byte| byte * 11).collect(), image: Some(image("B8G8R8A8_UNORM", 3, 2)) };
    let file = picture.to_png().unwrap();
    assert_eq!(Resource::from_png(&file, picture.image.unwrap().format).unwrap(), picture);
    assert!(Resource::from_png(&file[..40], picture.image.unwrap().format).is_err());
}

#[test]
fn a_structure_is_measured_once_however_often_others_hold_it() {
    let nested: String = (1..=29).map(|level| format!("struct S{level} {{ S{} a, b; }};", level - 1)).collect();
    let source =
        format!("struct S0 {{ uint n; }}; {nested} shared S29 all; void main() {{ all{}.n = 1; }}", ".b".repeat(29));
    let error = Cpu::default().dispatch(&shader(&source, Stage::Compute), [1; 3], &mut Job::default()).unwrap_err();
    assert!(error.to_string().contains("bytes of variables in a workgroup"), "{error}");
}
