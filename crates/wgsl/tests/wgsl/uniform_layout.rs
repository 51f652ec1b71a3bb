//! Uniform buffers that are packed more tightly than Vulkan allows.

use proptest::prelude::*;
use shadewright_run::{Cpu, Device, Job, Resource, Shader, Slot};

use crate::*;

/// The members of the structures in the module for `var<uniform> u: U`.
fn declared(types: &str) -> String {
    let text = listing(&kernel(&format!("{types} @group(0) @binding(1) var<uniform> u: U;"), "_ = &u;"));
    lines_with(&text, &["OpMemberName", "%U = ", "%mat", "%Light = ", "OpMemberDecorate %U "])
}

#[test]
fn a_small_matrix_becomes_its_columns_and_nothing_else_changes() {
    insta::assert_snapshot!(declared("struct U { rotation: mat2x2f, zoom: f32, view: mat4x4f }"), @r#"
    OpMemberName %U 0 "rotation_0"
    OpMemberName %U 1 "rotation_1"
    OpMemberName %U 2 "zoom"
    OpMemberName %U 3 "view"
    OpMemberDecorate %U 0 Offset 0
    OpMemberDecorate %U 1 Offset 8
    OpMemberDecorate %U 2 Offset 16
    OpMemberDecorate %U 3 Offset 32
    OpMemberDecorate %U 3 ColMajor
    OpMemberDecorate %U 3 MatrixStride 16
    %mat4v4float = OpTypeMatrix %v4float 4
    %U = OpTypeStruct %v2float %v2float %float %mat4v4float
    "#);
}

#[test]
fn a_misplaced_structure_gives_its_members_to_the_enclosing_one() {
    let types = "struct Pair { a: i32, b: i32 } struct Light { color: vec4f, turn: mat2x2f }
        struct U { n: i32, pair: Pair, lights: array<Light, 2> }";
    insta::assert_snapshot!(declared(types), @r#"
    OpMemberName %Light 0 "color"
    OpMemberName %Light 1 "turn_0"
    OpMemberName %Light 2 "turn_1"
    OpMemberName %U 0 "n"
    OpMemberName %U 1 "pair_a"
    OpMemberName %U 2 "pair_b"
    OpMemberName %U 3 "lights"
    OpMemberDecorate %U 0 Offset 0
    OpMemberDecorate %U 1 Offset 4
    OpMemberDecorate %U 2 Offset 8
    OpMemberDecorate %U 3 Offset 16
    %Light = OpTypeStruct %v4float %v2float %v2float
    %U = OpTypeStruct %int %int %int %_arr_Light_uint_2
    "#);
}

#[test]
fn a_packed_array_is_words_with_the_neighbours_that_share_them() {
    insta::assert_snapshot!(declared("struct U { first: vec4f, n: u32, list: array<f32, 9>, m: u32, last: vec2f }"), @r#"
    OpMemberName %U 0 "first"
    OpMemberName %U 1 "list"
    OpMemberName %U 2 "last"
    OpMemberDecorate %U 0 Offset 0
    OpMemberDecorate %U 1 Offset 16
    OpMemberDecorate %U 2 Offset 64
    %U = OpTypeStruct %v4float %_arr_v4uint_uint_3 %v2float
    "#);
}

#[test]
fn nesting_cannot_multiply_the_members() {
    let levels: String = (1..24).map(|n| format!("struct S{n} {{ a: S{0}, b: S{0} }}", n - 1)).collect();
    let types = format!("struct S0 {{ a: f32 }} {levels} struct U {{ first: f32, rest: S23 }}");
    assert_eq!(declared(&types).matches("OpMemberName").count(), 1);
    let many: String = (0..9000).map(|n| format!("m{n}: mat2x2f,")).collect();
    assert_eq!(declared(&format!("struct U {{ {many} }}")).matches("OpMemberName").count(), 1);
}

#[derive(Clone, Debug)]
enum Shape {
    /// A scalar, a vector or a matrix: its columns, its rows, and whether it holds `f16`.
    Basic(u32, u32, bool),
    Array(Box<Shape>, u32),
    Structure(Vec<Shape>),
}

fn shapes() -> impl Strategy<Value = Shape> {
    let basic = (prop_oneof![3 => Just(1), 1 => 2..5u32], 1..5u32, prop::bool::weighted(0.2))
        .prop_map(|(columns, rows, is_half)| Shape::Basic(if rows == 1 { 1 } else { columns }, rows, is_half));
    let narrow = prop_oneof![Just(Shape::Basic(1, 1, false)), Just(Shape::Basic(2, 2, false)), basic];
    narrow.prop_recursive(3, 8, 3, |inner| {
        prop_oneof![
            1 => (inner.clone(), 1..6u32).prop_map(|(element, count)| Shape::Array(element.into(), count)),
            2 => prop::collection::vec(inner, 1..4).prop_map(Shape::Structure),
        ]
    })
}

/// A shader that reads a variable in every way, and appends each scalar that it finds to `v`.
#[derive(Default)]
struct Reader {
    declarations: String,
    count: u32,
}

impl Reader {
    /// Declares the type, a function that reads a value of it, and one that reads through a pointer to it.
    /// Returns the type's spelling and the functions' number.
    fn declare(&mut self, shape: &Shape) -> (String, u32) {
        let each = |count: u32, part: u32| {
            let by_value = format!("for (var i = 0; i < {count}; i++) {{ value{part}(x[i]); }}");
            let last = count - 1;
            (
                by_value,
                format!("for (var i = 0; i < {count}; i++) {{ pointer{part}(&p[i]); }} pointer{part}(&p[{last}]);"),
            )
        };
        let (ty, (by_value, by_pointer)) = match *shape {
            Shape::Basic(columns, rows, is_half) => {
                let scalar = if is_half { "f16" } else { "f32" };
                match (columns, rows) {
                    (1, 1) => (scalar.to_owned(), ("put(f32(x));".to_owned(), String::new())),
                    (1, _) => {
                        let all = |of| format!("for (var i = 0; i < {rows}; i++) {{ put(f32({of}[i])); }}");
                        (format!("vec{rows}<{scalar}>"), (all("x"), all("p") + "put(f32(p.yx.x));"))
                    }
                    _ => {
                        let (_, column) = self.declare(&Shape::Basic(1, rows, is_half));
                        (format!("mat{columns}x{rows}<{scalar}>"), each(columns, column))
                    }
                }
            }
            Shape::Array(ref element, count) => {
                let (element, part) = self.declare(element);
                (format!("array<{element}, {count}>"), each(count, part))
            }
            Shape::Structure(ref members) => {
                let parts: Vec<_> = members.iter().map(|member| self.declare(member)).collect();
                let list: String = parts.iter().map(|(ty, part)| format!("m{part}: {ty},")).collect();
                self.declarations += &format!("struct S{} {{ {list} }}\n", self.count);
                let by_value = parts.iter().map(|(_, part)| format!("value{part}(x.m{part});")).collect();
                let by_pointer = parts.iter().map(|(_, part)| format!("pointer{part}(&p.m{part});")).collect();
                (format!("S{}", self.count), (by_value, by_pointer))
            }
        };
        self.count += 1;
        let number = self.count;
        self.declarations += &format!(
            "fn value{number}(x: {ty}) {{ {by_value} }}
            fn pointer{number}(p: ptr<SPACE, {ty}>) {{ value{number}(*p); {by_pointer} }}\n"
        );
        (ty, number)
    }
}

/// What a shader reads from a buffer in which no two halves of a word are alike.
fn everything_read(shape: &Shape, space: &str, options: &Options) -> Vec<u8> {
    let mut reader = Reader::default();
    let (ty, root) = reader.declare(shape);
    let text = format!(
        "enable f16; {} @group(0) @binding(1) var<SPACE> u: {ty};
        @group(0) @binding(0) var<storage, read_write> v: array<f32>; var<private> next: u32;
        fn put(x: f32) {{ v[next] = x; next++; }} @compute @workgroup_size(1) fn main() {{ pointer{root}(&u); }}",
        reader.declarations
    );
    let outcome = attempt(&text.replace("SPACE", space), options);
    let words = outcome.words.as_ref().unwrap_or_else(|| panic!("{}\n{text}", outcome.short()));
    let mut job = Job::default();
    let output = job.bind(Slot { set: 0, binding: 0 }, Resource::buffer(vec![0; 1 << 16]), None);
    let input: Vec<_> = (0x3000..0x5000_u16).flat_map(u16::to_ne_bytes).collect();
    job.bind(Slot { set: 0, binding: 1 }, Resource::buffer(input), None);
    let reports = Cpu::default().dispatch(&Shader::new(words, None, &[]).unwrap(), [1; 3], &mut job).unwrap();
    assert!(reports.is_empty(), "{reports:?}");
    job.resources.swap_remove(output).bytes
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_type_reads_from_a_uniform_buffer_as_from_a_storage_buffer(shape in shapes()) {
        let expected = everything_read(&shape, "storage", &Options::default());
        prop_assert!(expected[..4] != [0; 4]);
        for for_back_end in [false, true] {
            let read = everything_read(&shape, "uniform", &Options { for_back_end, ..Options::default() });
            prop_assert!(read == expected);
        }
    }
}
