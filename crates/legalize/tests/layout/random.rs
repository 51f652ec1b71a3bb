//! Seeded blocks with any legal offsets and strides, and copies of random parts out of them and into them.

use std::collections::BTreeSet;

use shadewright_ir::Module;
use shadewright_legalize::layout::{self, Offsets, Packing};

use crate::{STD140, STD430, WGSL_STORAGE, WGSL_UNIFORM, block, member_names, relay, rules, run, variable};

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as u32 % limit
    }
}

#[derive(Clone, Default)]
struct Ty {
    name: String,
    size: u32,
    alignment: u32,
    parts: Vec<Ty>,
    is_struct: bool,
    /// What a member of this type must be decorated with.
    decorations: Vec<String>,
}

struct Writer {
    random: Random,
    annotations: String,
    types: String,
    declared: BTreeSet<String>,
}

const SCALARS: [(&str, &str, u32); 8] = [
    ("%f32", "OpTypeFloat 32", 4),
    ("%f64", "OpTypeFloat 64", 8),
    ("%f16", "OpTypeFloat 16", 2),
    ("%u32", "OpTypeInt 32 0", 4),
    ("%i32", "OpTypeInt 32 1", 4),
    ("%u64", "OpTypeInt 64 0", 8),
    ("%i16", "OpTypeInt 16 1", 2),
    ("%u8", "OpTypeInt 8 0", 1),
];

impl Writer {
    fn declare(&mut self, name: String, definition: &str) -> String {
        if self.declared.insert(name.clone()) {
            self.types += &format!("{name} = {definition}\n");
        }
        name
    }

    fn number(&mut self, value: u32) -> String {
        self.declare("%u32".into(), "OpTypeInt 32 0");
        self.declare(format!("%n{value}"), &format!("OpConstant %u32 {value}"))
    }

    /// A place at or after `bytes`: packed tightly, aligned as GLSL would, or with a gap.
    fn spaced(&mut self, bytes: u32, alignment: u32) -> u32 {
        match self.random.below(8) {
            0..2 => bytes.next_multiple_of(alignment),
            2 => bytes.next_multiple_of(alignment) + alignment * self.random.below(4),
            3 => bytes.next_multiple_of(16) + 16 * self.random.below(4),
            _ => bytes.next_multiple_of(16),
        }
    }

    fn scalar(&mut self, choices: u32) -> Ty {
        let choice = if self.random.below(3) == 0 { self.random.below(choices) } else { 0 };
        let (name, definition, size) = SCALARS[choice as usize];
        Ty { name: self.declare(name.into(), definition), size, alignment: size, ..Ty::default() }
    }

    fn repeated(&mut self, op: &str, part: Ty) -> Ty {
        let count = 2 + self.random.below(3);
        let name = self.declare(format!("{}x{count}", part.name), &format!("{op} {} {count}", part.name));
        Ty { name, size: part.size * count, parts: vec![part.clone(); count as usize], ..part }
    }

    fn any(&mut self, depth: u32) -> Ty {
        match self.random.below(if depth == 0 { 3 } else { 6 }) {
            0 => self.scalar(8),
            1 => {
                let component = self.scalar(8);
                self.repeated("OpTypeVector", component)
            }
            2 => self.matrix(),
            3 | 4 => self.array(depth - 1),
            _ => self.structure(depth - 1),
        }
    }

    fn matrix(&mut self) -> Ty {
        let component = self.scalar(3);
        let column = self.repeated("OpTypeVector", component);
        let matrix = self.repeated("OpTypeMatrix", column);
        let (columns, rows) = (matrix.parts.len() as u32, matrix.parts[0].parts.len() as u32);
        let (order, count, length) =
            if self.random.below(2) == 0 { ("RowMajor", rows, columns) } else { ("ColMajor", columns, rows) };
        let stride = self.spaced(length * matrix.alignment, matrix.alignment);
        Ty { size: stride * count, decorations: vec![order.into(), format!("MatrixStride {stride}")], ..matrix }
    }

    fn array(&mut self, depth: u32) -> Ty {
        let (element, count) = (self.any(depth), 1 + self.random.below(3));
        let (stride, length) = (self.spaced(element.size, element.alignment), self.number(count));
        let name =
            self.declare(format!("%t{}", self.declared.len()), &format!("OpTypeArray {} {length}", element.name));
        self.annotations += &format!("OpDecorate {name} ArrayStride {stride}\n");
        Ty { name, size: stride * count, parts: vec![element.clone(); count as usize], is_struct: false, ..element }
    }

    fn structure(&mut self, depth: u32) -> Ty {
        let parts: Vec<Ty> = (0..=self.random.below(3)).map(|_| self.any(depth)).collect();
        let names: Vec<&str> = parts.iter().map(|part| part.name.as_str()).collect();
        let name = self.declare(format!("%t{}", self.declared.len()), &format!("OpTypeStruct {}", names.join(" ")));
        let (mut end, mut order) = (4 * u32::from(self.random.below(8) == 0), Vec::from_iter(parts.iter().enumerate()));
        if self.random.below(8) == 0 {
            order.reverse();
        }
        for (index, part) in order {
            let offset = self.spaced(end, part.alignment);
            for decoration in part.decorations.iter().chain([&format!("Offset {offset}")]) {
                self.annotations += &format!("OpMemberDecorate {name} {index} {decoration}\n");
            }
            end = offset + part.size;
        }
        let alignment = parts.iter().map(|part| part.alignment).max().unwrap();
        Ty { name, size: end.next_multiple_of(alignment), alignment, parts, is_struct: true, decorations: Vec::new() }
    }

    /// Copies one part from the buffer 0 to 1, and from 2 to 3.
    fn copy(&mut self, mut ty: &Ty, step: u32) -> String {
        let (mut code, mut indices) = (String::new(), String::new());
        while !ty.parts.is_empty() && self.random.below(6) > 0 {
            let part = self.random.below(ty.parts.len() as u32);
            let mut index = self.number(part);
            if !ty.is_struct && self.random.below(3) == 0 {
                let computed = format!("%i{step}_{}", indices.len());
                code += &format!("{computed} = OpIAdd %u32 {index} {}\n", self.number(0));
                index = computed;
            }
            indices += &format!(" {index}");
            ty = &ty.parts[part as usize];
        }
        for binding in 0..4 {
            let (class, name) = (class(binding), &ty.name);
            let pointer = self.declare(format!("{name}{class}"), &format!("OpTypePointer {class} {name}"));
            code += &format!("%p{step}_{binding} = OpAccessChain {pointer} %b{binding}{indices}\n");
        }
        for (from, to) in [(0, 1), (2, 3)] {
            code += &format!("%v{step}_{from} = OpLoad {} %p{step}_{from}\n", ty.name);
            code += &format!("OpStore %p{step}_{to} %v{step}_{from}\n");
        }
        code
    }
}

fn class(binding: u32) -> &'static str {
    if binding == 0 { "Uniform" } else { "StorageBuffer" }
}

/// A shader in assembly, and the bytes of its block.
fn shader(seed: u64) -> (String, u32) {
    let (annotations, types, declared) = Default::default();
    let mut writer = Writer { random: Random(seed), annotations, types, declared };
    let block = writer.structure(2);
    let code: String = (0..4).map(|step| writer.copy(&block, step)).collect();
    for binding in 0..4 {
        let (class, name) = (class(binding), &block.name);
        let pointer = writer.declare(format!("{name}{class}"), &format!("OpTypePointer {class} {name}"));
        writer.declare(format!("%b{binding}"), &format!("OpVariable {pointer} {class}"));
        writer.annotations +=
            &format!("OpDecorate %b{binding} DescriptorSet 0\nOpDecorate %b{binding} Binding {binding}\n");
    }
    let capabilities =
        "Shader Float64 Float16 Int64 Int16 Int8 UniformAndStorageBuffer16BitAccess UniformAndStorageBuffer8BitAccess";
    let capabilities: String = capabilities.split(' ').map(|name| format!("OpCapability {name}\n")).collect();
    let Writer { annotations, types, .. } = writer;
    let text = format!(
        "{capabilities} OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main \"main\" %b0 %b1 %b2 %b3
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate {} Block
        {annotations} {types} %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %main = OpFunction %void None %signature
        %entry = OpLabel
        {code} OpReturn
        OpFunctionEnd",
        block.name
    );
    (text, block.size)
}

#[test]
fn any_layout_keeps_its_bytes_under_any_rules() {
    let all_rules = [
        (STD140, STD430),
        (WGSL_UNIFORM, WGSL_STORAGE),
        (rules(Packing::Std140, Offsets::TopLevel, true), rules(Packing::Std430, Offsets::TopLevel, true)),
        (rules(Packing::Scalar, Offsets::None, false), STD140),
    ];
    let target_env = Some(shadewright_spirv::TargetEnv::VULKAN_1_2);
    let options = shadewright_asm::AssembleOptions { target_env, ..Default::default() };
    let (mut padded, mut as_words) = (0, 0);
    for seed in 0..400 {
        let (text, size) = shader(seed);
        let words = shadewright_asm::assemble(&text, &options).unwrap();
        let outcome = |words: &[u32]| {
            run(words, &[0, 1, 2, 3], size.next_multiple_of(16) as usize + 64)
                .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"))
        };
        let mut module = Module::read(&words).unwrap();
        let (old_block, (for_uniform, for_storage)) = (block(&module, 0), all_rules[seed as usize % 4]);
        if seed % 5 == 0 {
            let uniform = variable(&module, 0);
            layout::flatten_to_vectors(&mut module, uniform).unwrap();
        }
        relay(&mut module, 0, for_uniform);
        relay(&mut module, 3, for_storage);
        match block(&module, 3) {
            new if member_names(&module, new) == ["words"] => as_words += 1,
            new => padded += u32::from(new != old_block),
        }
        assert!(outcome(&module.write().unwrap()) == outcome(&words), "seed {seed}\n{text}");
    }
    assert!(padded > 30 && as_words > 30, "{padded} padded, {as_words} as words");
}
