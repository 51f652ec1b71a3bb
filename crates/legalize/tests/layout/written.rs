//! Blocks as people write them.

use shadewright_glsl::{Input, Options, Stage};
use shadewright_ir::{Module, Qualifiers};
use shadewright_legalize::layout::{self, Offsets, Packing};

use crate::{STD140, STD430, WGSL_STORAGE, WGSL_UNIFORM, block, member_names, relay, rules, run, variable};

fn compile(text: &str) -> Vec<u32> {
    let text = format!(
        "#version 450\n#extension GL_EXT_scalar_block_layout : require\n#extension GL_EXT_shader_atomic_float : require\n{text}"
    );
    let input = Input { name: "test.comp".into(), text: text.into(), stage: Some(Stage::Compute) };
    shadewright_glsl::compile(&[input], &Options::default(), &mut |_| Err(String::new())).modules.remove(0).words
}

fn read(text: &str) -> Module {
    Module::read(&compile(text)).unwrap()
}

/// Checks that the shader does the same to the buffers of `bindings` after `change`, and gives the changed module.
#[track_caller]
fn changed(text: &str, bindings: &[u32], change: impl Fn(&mut Module)) -> Module {
    let mut module = read(text);
    change(&mut module);
    let words = module.write().unwrap();
    assert_eq!(run(&words, bindings, 400).unwrap(), run(&compile(text), bindings, 400).unwrap());
    Module::read(&words).unwrap()
}

#[test]
fn a_block_fits_the_packing_that_it_was_compiled_with_and_no_other() {
    let packings = [("std140", Packing::Std140), ("std430", Packing::Std430), ("scalar", Packing::Scalar)];
    for (name, own) in packings {
        let module = read(&format!(
            "struct S {{ double d; vec3 v; mat2x3 m; float f; }};
            layout(binding = 0, {name}) buffer B {{
                float a; vec3 b; float c[3]; mat2 d; layout(row_major) S e[2]; int f; vec3 g[2][2]; vec2 rest[];
            }};
            void main() {{ a = 1.0; }}"
        ));
        let block = block(&module, 0);
        for (_, packing) in packings {
            assert_eq!(layout::fits(&module, block, rules(packing, Offsets::None, true)), packing == own, "{name}");
        }
        assert!(!layout::fits(&module, block, rules(own, Offsets::None, false)));
        let offsets: Vec<u32> = module.members(block).iter().map(|it| it.decorations.offset.unwrap()).collect();
        assert_eq!(layout::natural_offsets(&module, block, own), offsets);
    }
}

#[test]
fn a_gap_is_stated_where_it_can_be_and_filled_where_not() {
    let text = "layout(binding = 0) readonly buffer B { float a; layout(offset = 40) float b; float c; };
        layout(binding = 1) buffer O { float o; };
        void main() { o = a + b - c; }";
    let module = read(text);
    assert_eq!(layout::natural_offsets(&module, block(&module, 0), Packing::Std430), [0, 4, 44]);
    assert!(layout::fits(&module, block(&module, 0), rules(Packing::Std430, Offsets::TopLevel, true)));
    assert!(layout::fits(&module, block(&module, 0), WGSL_STORAGE));

    let module = changed(text, &[0, 1], |module| relay(module, 0, STD430));
    assert_eq!(member_names(&module, block(&module, 0)), ["a", "_pad0", "b", "c"]);
    assert_eq!(module.name(block(&module, 0)).unwrap(), "B");
    assert!(module.members(block(&module, 0)).iter().all(|it| it.decorations.has(Qualifiers::NON_WRITABLE)));
}

#[test]
fn std140_keeps_its_members_in_wgsl() {
    let text = "struct S { float f; };
        layout(binding = 0) uniform U { float a[3]; mat2 m; layout(row_major) mat3x2 r; S s[2]; vec2 v[2]; };
        layout(binding = 1) buffer O { vec2 o; };
        void main() { uint i = gl_NumWorkGroups.x; o = m * v[i] + r[i] * a[i] + s[i].f + r * vec3(1, 2, 3); }";
    let module = changed(text, &[0, 1], |module| relay(module, 0, WGSL_UNIFORM));
    assert_eq!(member_names(&module, block(&module, 0)), ["a", "m", "r", "s", "v"]);
}

#[test]
fn tight_vectors_and_matrices_are_split_unless_an_index_is_computed() {
    for (index, names) in [("1", &["m_0", "m_1", "a", "v_0", "v_1"][..]), ("gl_NumWorkGroups.x", &["words"])] {
        let text = format!(
            "layout(binding = 0, scalar) uniform U {{ mat2 m; float a; vec2 v; }};
            layout(binding = 1) buffer O {{ vec2 o; }};
            void main() {{ o = m * v + m[{index}] * a; }}"
        );
        let module = changed(&text, &[0, 1], |module| relay(module, 0, STD140));
        assert_eq!(member_names(&module, block(&module, 0)), names);
    }
}

#[test]
fn atomics_and_lengths_work_in_arrays_of_blocks() {
    for (packing, last_name) in [("std140", "rest"), ("scalar", "words")] {
        let text = format!(
            "layout(binding = 0, {packing}) buffer B {{ int n[2]; uint u; float f; vec3 rest[]; }} b[2];
            void main() {{
                uint i = gl_NumWorkGroups.x;
                b[0].n[0] = atomicMin(b[i].n[i], -5) + atomicCompSwap(b[0].n[1], b[0].n[1], 7);
                b[0].u = atomicAdd(b[1].u, b[i].rest.length());
                b[0].rest[b[0].rest.length() - 1].y = atomicExchange(b[1].f, 2.5);
            }}"
        );
        let module = changed(&text, &[0, 0], |module| relay(module, 0, STD430));
        assert_eq!(member_names(&module, block(&module, 0)).last().unwrap(), last_name);
    }
}

#[test]
fn a_flattened_block_is_vectors_of_its_one_scalar_type() {
    let text = "layout(binding = 0) uniform U { mat4 m; vec3 v; float f; vec2 a[2]; };
        layout(binding = 1) buffer O { vec4 o; };
        void main() { o = m * vec4(v, f) + a[gl_NumWorkGroups.x].xyxy; }";
    let module = changed(text, &[0, 1], |module| layout::flatten_to_vectors(module, variable(module, 0)).unwrap());
    let array = module.member_type(block(&module, 0), 0);
    let vector = module.shape(module.member_type(array, 0)).unwrap();
    assert_eq!((module.member_count(array), vector.rows, vector.scalar.is_float()), (Some(7), 4, true));
}

#[test]
fn what_words_cannot_do_is_refused_by_name() {
    let mut module = read(
        "layout(binding = 0, scalar) buffer B { float f; vec3 rest[]; } data;
        void main() { atomicAdd(data.f, 1.0); }",
    );
    let data = variable(&module, 0);
    let refusal = layout::relay(&mut module, data, STD430).unwrap_err();
    assert_eq!(refusal.what, "this OpAtomicFAddEXT in the layout of the buffer `data`");
}
