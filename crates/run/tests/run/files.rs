//! Pictures and arrays are read exactly, or refused by name.

use insta::assert_snapshot;
use serde_json::json;
use shadewright_glsl::Stage;
use shadewright_run::{Array, FileFormat, Format, Resource, Result};

use crate::images::image;
use crate::{shader, slot};

fn npy(ty: &str, is_fortran: bool, shape: &str, data: &[u8]) -> Result<Array> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{ty}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    FileFormat::Npy
        .read(&[b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat())
}

fn doubles(shape: &str, numbers: &[f64]) -> Array {
    npy("<f8", false, shape, bytemuck::cast_slice(numbers)).unwrap()
}

fn picture(format: &str, bytes: &[u8]) -> Resource {
    let width = bytes.len() / Format::from_name(format).unwrap().size();
    Resource { bytes: bytes.into(), image: Some(image(format, width as u32, 1)) }
}

fn through(file: FileFormat, original: &Resource, format: &str) -> Result<Resource> {
    let array = file.read(&file.write(&file.array_of(original)?)?)?;
    Resource::from_array(&array, Format::from_name(format).unwrap(), false)
}

#[test]
fn an_image_survives_each_format_that_can_hold_it() {
    let (shorts, floats) = ([1000u16, 65535, 0, 257], [-1.5f32, 1e30, 0.1, f32::INFINITY]);
    for (file, format, bytes) in [
        (FileFormat::Png, "R16G16B16A16_UNORM", bytemuck::cast_slice(&shorts)),
        (FileFormat::Png, "R16G16B16A16_UINT", bytemuck::cast_slice(&shorts)),
        (FileFormat::Exr, "R32G32B32A32_SFLOAT", bytemuck::cast_slice(&floats)),
        (FileFormat::Exr, "R32_UINT", bytemuck::cast_slice(&floats)),
        (FileFormat::Npy, "R32G32_SINT", bytemuck::cast_slice(&floats)),
        (FileFormat::Npy, "R16_UNORM", bytemuck::cast_slice(&shorts)),
        (FileFormat::Npy, "R32_SFLOAT", bytemuck::cast_slice(&floats)),
    ] {
        let original = picture(format, bytes);
        assert_eq!(through(file, &original, format).unwrap(), original, "{file} {format}");
    }
}

#[test]
fn a_number_that_would_change_is_refused() {
    let deep = picture("R16_UNORM", bytemuck::cast_slice(&[257u16, 1000]));
    assert_snapshot!(through(FileFormat::Png, &deep, "R8_UNORM").unwrap_err(), @"R8_UNORM cannot hold the 16-bit number 1000 at (1, 0); --allow-rounding stores the nearest");
    assert_snapshot!(through(FileFormat::Exr, &picture("R32_SFLOAT", &0.1f32.to_le_bytes()), "R16_SFLOAT").unwrap_err(), @"R16_SFLOAT cannot hold the 32-bit number 0.1 at (0, 0); --allow-rounding stores the nearest");
    assert_snapshot!(picture("R32_UINT", &70_000u32.to_le_bytes()).to_png().unwrap_err(), @"this kind of file cannot hold the image's 70000; a .npy file can");
    assert_snapshot!(FileFormat::Exr.read(&deep.to_png().unwrap()).unwrap_err(), @"it is not in the format EXR, but PNG");
}

#[test]
fn a_texture_without_a_format_gets_one_that_holds_its_file() {
    let shader = shader("layout(binding = 0) uniform sampler2D t; void main() {}", Stage::Compute);
    let texture = shader.texture(&shader.bindings[0], &doubles("(1, 1)", &[-300.25]), false).unwrap();
    assert_eq!(texture.image.unwrap().format.decode(&texture.bytes), [-300.25, -300.25, -300.25, 1.0]);
    assert_snapshot!(shader.texture(&shader.bindings[0], &doubles("(2, 1, 5)", &[0.0; 10]), false).unwrap_err(), @"image 0:0 (`t`) is flat, but an array of shape [2, 1, 5] has 2 slices");
}

#[test]
fn a_jpeg_file_is_read_unless_it_is_cut_short() {
    let segment =
        |marker: u8, body: &[u8]| [&[0xff, marker], &(body.len() as u16 + 2).to_be_bytes()[..], body].concat();
    // Each Huffman table has one code, the bit 0: for the mean, 4 more bits follow; for the rest, the block ends.
    let table = |class: u8, symbol: u8| segment(0xc4, &[&[class << 4, 1][..], &[0; 15], &[symbol]].concat());
    let file = [
        vec![0xff, 0xd8],
        segment(0xdb, &[&[0][..], &[8; 64]].concat()),
        segment(0xc0, &[8, 0, 8, 0, 8, 1, 1, 0x11, 0]),
        table(0, 4),
        table(1, 0),
        segment(0xda, &[1, 1, 0, 0, 63, 0]),
        vec![0b0110_0011, 0xff, 0xd9],
    ]
    .concat();
    let grey =
        Resource::from_array(&FileFormat::Jpeg.read(&file).unwrap(), Format::from_name("R8_UNORM").unwrap(), false);
    assert_eq!(grey.unwrap().bytes, [128 + 12; 64]);
    assert!(FileFormat::Jpeg.read(&file[..file.len() - 8]).is_err());
}

#[test]
fn an_array_fills_a_block_around_its_padding() {
    let source = "layout(binding = 0) buffer A { vec3 points[]; }; layout(binding = 1) buffer B { uint n; float f[]; };
        void main() {}";
    let shader = shader(source, Stage::Compute);
    let as_json = |at, array: &Array| {
        let bytes = shader.bytes_from_array(Some(slot(at)), array)?;
        shader.bytes_to_json(Some(slot(at)), &bytes)
    };
    let (expected, by_rows) =
        (json!({"points": [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]}), doubles("(2, 3)", &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
    assert_eq!(as_json(0, &by_rows).unwrap(), expected);
    assert_eq!(
        as_json(0, &npy(">i2", true, "(2, 3)", &[0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 6]).unwrap()).unwrap(),
        expected
    );
    let bytes = shader.bytes_from_array(Some(slot(0)), &by_rows).unwrap();
    assert_eq!(shader.bytes_to_array(Some(slot(0)), &bytes).unwrap().shape(), [2, 3]);
    assert_snapshot!(as_json(0, &doubles("(4,)", &[0.0; 4])).unwrap_err(), @"the array has 4 numbers, but the block has 0 and then 3 for each element");
    assert_snapshot!(as_json(1, &doubles("(2,)", &[0.5; 2])).unwrap_err(), @"number 0 of the array, 0.5, is not a value of type U32");
    assert_snapshot!(shader.bytes_to_array(Some(slot(1)), &[0; 8]).unwrap_err(), @"an array has one type, but the block has both U32 and F32; JSON can hold it");
    assert_snapshot!(npy("<f4", false, "(99999999999,)", &[]).unwrap_err(), @"not a readable NumPy file: its shape [99999999999] needs 399999999996 bytes, but it has 0");
}

#[test]
fn json_gives_the_nearest_double_or_an_error() {
    let source = "layout(binding = 0) buffer A { double d; float f; }; void main() {}";
    let (shader, read) = (shader(source, Stage::Compute), |text| serde_json::from_str(text).unwrap());
    let bytes = shader.bytes_from_json(Some(slot(0)), &read("[0.9452706955539223]")).unwrap();
    assert_eq!(bytes[..8], 0.9452706955539223f64.to_le_bytes());
    assert!(shader.bytes_from_json(Some(slot(0)), &read(r#"[0, "1e99"]"#)).is_err());
}

#[test]
fn each_mipmap_level_is_the_mean_of_the_one_before() {
    let mut row = picture("R8_UNORM", &[0, 50, 100, 150, 250]);
    row.add_mipmaps().unwrap();
    assert_eq!((row.image.unwrap().levels, &row.bytes[5..]), (3, &[40, 180, 110][..]));
}

#[test]
fn a_slot_is_found_by_any_of_its_names() {
    let source =
        "layout(binding = 3) buffer Block { int size, own; } instance; layout(binding = 4) buffer Other { int size; };
        void main() {}";
    let shader = shader(source, Stage::Compute);
    assert_eq!(["instance", "Block", "own", "0:3"].map(|name| shader.slot_named(name).unwrap()), [slot(3); 4]);
    assert_snapshot!(shader.slot_named("size").unwrap_err(), @"`size` could be buffer 0:3 (`instance`) or buffer 0:4 (`Other`)");
    assert_snapshot!(shader.slot_named("none").unwrap_err(), @"the shader has nothing called `none`; it has buffer 0:3 (`instance`), buffer 0:4 (`Other`)");
}
