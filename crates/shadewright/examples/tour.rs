//! Compiles a shader with an include, then validates, reflects, lists and runs it.

use shadewright::glsl::Included;
use shadewright::run::{Cpu, Device, Job, Resource, Shader, Slot};
use shadewright::{CompileOptions, Language, Optimization, asm, reflect, validate};

const SOURCE: &str = r#"#version 450
#include "scale.glsl"
layout(local_size_x = 4) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };
void main() { numbers[gl_GlobalInvocationID.x] = scale(gl_GlobalInvocationID.x); }
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut options = CompileOptions { optimization: Optimization::Performance, ..CompileOptions::default() };
    options.glsl.define("FACTOR", "3u");
    let result = shadewright::compile_with_includes(Language::Glsl, "fill.comp", SOURCE, &options, &mut |request| {
        Ok(Included { name: request.name.to_owned(), text: "uint scale(uint x) { return x * FACTOR; }".into() })
    });
    for diagnostic in &result.diagnostics {
        eprintln!("{}", diagnostic.short(&result.sources));
    }
    let words = result.words.ok_or("the shader has errors")?;

    validate::validate(&words, &validate::Options::new(options.target(Language::Glsl)))?;
    println!("{}", reflect::reflect(&words)?);
    println!("{}", asm::disassemble(&words, &asm::DisassembleOptions::default())?);

    let mut job = Job::default();
    let numbers = job.bind(Slot { set: 0, binding: 0 }, Resource::buffer([0; 16]), None);
    Cpu::default().dispatch(&Shader::new(&words, None, &[])?, [1, 1, 1], &mut job)?;
    assert_eq!(job.resources[numbers].bytes, [0_u32, 3, 6, 9].map(u32::to_le_bytes).concat());
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
