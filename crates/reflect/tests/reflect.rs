use shadewright_asm::assemble;
use shadewright_reflect::*;

const SHADER: &str = include_str!("shader.spvasm");

fn words(text: &str) -> Vec<u32> {
    assemble(text, &Default::default()).unwrap()
}

fn shader() -> Reflection {
    reflect(&words(SHADER)).unwrap()
}

#[test]
fn the_table_shows_bindings_sizes_and_layouts() {
    let expected = "\
Entry points
  name  stage      workgroup size
  main  GLCompute  16 (constant 7) x 2 x 1

Descriptors
  set  binding  kind            name     type               size  notes
  0    0        storage_image   targets  uimage2DArray[32]        R32ui, write-only, unused
  1    3        storage_buffer  scene    Scene              144   read-only

Specialization constants
  id  name   type  default
  7   width  uint  16

struct Light (64 bytes)
  offset  size  name   type    notes
  0       12    color  vec3
  16      48    basis  mat2x3  matrix stride 16, row-major

struct Scene (144 bytes)
  offset  size  name     type      notes
  0       4     count    uint
  16      128   lights   Light[2]  array stride 64
  144     0     weights  float[]   array stride 4

";
    assert_eq!(shader().to_string(), expected);
}

#[test]
fn json_links_variables_to_their_structures() {
    let json: serde_json::Value = serde_json::from_str(&shader().to_json()).unwrap();
    let scene = &json["descriptors"][0];
    assert_eq!(json["entry_points"][0]["uses"], serde_json::json!([scene["id"]]));
    let members = &json["structs"][scene["struct"].as_str().unwrap()]["members"];
    assert_eq!(
        members[2],
        serde_json::json!({"name": "weights", "type": "float", "array": [{}], "array_stride": 4, "offset": 144, "size": 0})
    );
}

#[test]
fn use_is_followed_through_calls_and_access_chains() {
    let shader = shader();
    assert_eq!(
        shader.entry_points[0].accesses,
        [Access { variable: shader.variables[0].id, indexes: vec![Some(1), Some(1), Some(0)] }]
    );
    assert!(!shader.entry_points[0].uses(&shader.variables[1]));
}

#[test]
fn the_glslang_report_lists_what_is_active() {
    let report = glslang_report(&[shader()], &GlslangOptions::default()).unwrap();
    assert!(report.starts_with("Uniform reflection:\nScene.lights.color: offset 16, type 8b51, size 1, index 0, binding -1, stages 32, topLevelArrayStride 64\n\n"));
    assert!(
        report.contains("Scene: offset -1, type ffffffff, size 148, index 0, binding 3, stages 32, numMembers 6\n")
    );
    assert!(report.ends_with("\nLocal size X: 16\nLocal size Y: 2\n\n"));

    let options = GlslangOptions { all_block_variables: true, separate_buffers: true, ..Default::default() };
    let report = glslang_report(&[shader()], &options).unwrap();
    assert!(report.contains(
        "Buffer variable reflection:\nScene.count: offset 0, type 1405, size 1, index 0, binding -1, stages 0\n"
    ));
}

#[test]
fn a_report_of_billions_of_lines_is_refused() {
    let huge = reflect(&words(&SHADER.replace("%uint 2\n", "%uint 4000000000\n"))).unwrap();
    let options = GlslangOptions { all_block_variables: true, ..Default::default() };
    assert!(matches!(glslang_report(&[huge], &options), Err(Error::Limit(_))));
}

#[test]
fn any_changed_word_gives_facts_or_an_error() {
    let original = words(SHADER);
    let mut reflected = 0;
    for (at, value) in (0..original.len()).flat_map(|at| (0..32).map(move |value| (at, value))) {
        let mut words = original.clone();
        words[at] = words[at] & 0xffff_0000 | value;
        if let Ok(it) = reflect(&words) {
            reflected += usize::from(
                it.to_json().len() > it.to_string().len() && glslang_report(&[it], &GlslangOptions::default()).is_ok(),
            );
        }
    }
    assert!(reflected > original.len());
}

#[test]
fn an_array_without_operands_does_not_contain_itself() {
    let (array, variable) = (1 << 16 | 29, 4 << 16 | 59);
    let module = [0x0723_0203, 0x10000, 0, 3, 0, array, variable, 1, 2, 0];
    assert!(matches!(reflect(&module), Err(Error::Read(_))));
}

#[test]
fn an_index_that_specialization_can_change_is_not_constant() {
    for index in ["%width", "%twice"] {
        let shader = reflect(&words(&SHADER.replace("%one %one %zero", &format!("%one {index} %zero")))).unwrap();
        assert_eq!(shader.entry_points[0].accesses[0].indexes, [Some(1), None, Some(0)]);
    }
}
