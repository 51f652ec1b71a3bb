//! The C interfaces, with any text and any numbers for their enumerations. The text's length seeds those.
#![no_main]

use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

use fastrand::Rng;
use shaderc_shared as _;

type Handle = *mut c_void;

/// `glslang_input_t`.
#[repr(C)]
struct Input {
    language_to_spirv_version: [u32; 6],
    code: *const c_char,
    default_version_to_messages: [u32; 5],
    resource: Handle,
    callbacks: [Handle; 4],
}

/// `glslang_spv_options_t`.
#[repr(C)]
struct SpvOptions([bool; 11], [*const c_char; 2]);

/// `spv_binary_t`.
#[repr(C)]
struct Binary(*const u32, usize);

unsafe extern "C" {
    fn glslang_default_resource() -> Handle;
    fn glslang_shader_create(input: &Input) -> Handle;
    fn glslang_shader_set_options(shader: Handle, bits: u32);
    fn glslang_shader_shift_binding_for_set(shader: Handle, kind: u32, by: u32, set: u32);
    fn glslang_shader_set_glsl_version(shader: Handle, version: u32);
    fn glslang_shader_preprocess(shader: Handle, input: &Input) -> c_int;
    fn glslang_shader_parse(shader: Handle, input: &Input) -> c_int;
    fn glslang_shader_delete(shader: Handle);
    fn glslang_program_create() -> Handle;
    fn glslang_program_add_shader(program: Handle, shader: Handle);
    fn glslang_program_link(program: Handle, messages: u32) -> c_int;
    fn glslang_program_map_io(program: Handle) -> c_int;
    fn glslang_program_SPIRV_generate_with_options(program: Handle, stage: u32, options: &SpvOptions);
    fn glslang_program_SPIRV_get_size(program: Handle) -> usize;
    fn glslang_program_SPIRV_get_ptr(program: Handle) -> *const u32;
    fn shadewright_glslang_program_reflect(program: Handle, options: u32) -> *const c_char;
    fn glslang_program_delete(program: Handle);

    fn shaderc_compile_options_initialize() -> Handle;
    fn shaderc_compile_options_set_optimization_level(options: Handle, level: u32);
    fn shaderc_compile_options_set_forced_version_profile(options: Handle, version: u32, profile: u32);
    fn shaderc_compile_options_set_target_env(options: Handle, target: u32, version: u32);
    fn shaderc_compile_options_set_target_spirv(options: Handle, version: u32);
    fn shaderc_compile_options_set_limit(options: Handle, limit: u32, value: u32);
    fn shaderc_compile_options_set_binding_base(options: Handle, kind: u32, base: u32);
    fn shaderc_compile_options_set_auto_bind_uniforms(options: Handle, is_on: bool);
    fn shaderc_compile_options_release(options: Handle);
    fn shaderc_compile_into_spv_assembly(
        compiler: Handle,
        text: *const c_char,
        length: usize,
        kind: u32,
        name: *const c_char,
        entry_point: *const c_char,
        options: Handle,
    ) -> Handle;
    fn shaderc_result_release(result: Handle);

    fn spvContextCreate(env: u32) -> Handle;
    fn spvContextDestroy(context: Handle);
    fn spvTextToBinary(context: Handle, text: *const c_char, length: usize, out: &mut *mut Binary, _: Handle) -> c_int;
    fn spvValidateBinary(context: Handle, words: *const u32, count: usize, diagnostic: &mut Handle) -> c_int;
    fn spvBinaryToText(context: Handle, words: *const u32, count: usize, _: u32, out: &mut Handle, _: Handle) -> c_int;
    fn spvBinaryDestroy(binary: *mut Binary);
    fn spvTextDestroy(text: Handle);
    fn spvDiagnosticDestroy(diagnostic: Handle);
}

/// Mostly the usual value, so that most inputs are compiled.
fn or_any(random: &mut Rng, usual: u32) -> u32 {
    match random.u8(..24) {
        0 => random.u32(..),
        1 => random.u32(..100),
        2 => u32::MAX,
        _ => usual,
    }
}

const VULKAN_1_2: u32 = 1 << 22 | 2 << 12;
const SPIRV_1_5: u32 = 0x0001_0500;

fn spirv_tools(random: &mut Rng, words: &[u32], text: &CString) {
    let (mut diagnostic, mut listing, mut binary) = (null_mut(), null_mut(), null_mut());
    // SAFETY: each pointer is null, or has its length and lives to the end. Each handle is destroyed once.
    unsafe {
        let context = spvContextCreate(random.u32(..32));
        spvValidateBinary(context, words.as_ptr(), words.len(), &mut diagnostic);
        // Bit 1 would print the listing.
        spvBinaryToText(context, words.as_ptr(), words.len(), random.u32(..) & !2, &mut listing, null_mut());
        spvTextToBinary(context, text.as_ptr(), text.count_bytes(), &mut binary, null_mut());
        spvDiagnosticDestroy(diagnostic);
        spvTextDestroy(listing);
        spvBinaryDestroy(binary);
        spvContextDestroy(context);
    }
}

fn glslang(random: &mut Rng, text: &CString) {
    let stages = [("(vertex)", 0), ("(fragment)", 4)];
    let stage = stages.iter().find(|it| text.to_string_lossy().contains(it.0)).map_or(5, |it| it.1);
    let input = Input {
        language_to_spirv_version: [1, stage, 1, VULKAN_1_2, 1, SPIRV_1_5].map(|usual| or_any(random, usual)),
        code: text.as_ptr(),
        default_version_to_messages: [100, 1, 0, 0, 0].map(|usual| or_any(random, usual)),
        // SAFETY: it takes nothing.
        resource: unsafe { glslang_default_resource() },
        callbacks: [null_mut(); 4],
    };
    // SAFETY: each handle is null or live until it is deleted, once; the words are copied before that.
    let words = unsafe {
        let (shader, program) = (glslang_shader_create(&input), glslang_program_create());
        glslang_shader_set_options(shader, random.u32(..16));
        glslang_shader_shift_binding_for_set(shader, random.u32(..9), or_any(random, 4), or_any(random, 0));
        glslang_shader_set_glsl_version(shader, or_any(random, 0));
        glslang_shader_preprocess(shader, &input);
        glslang_shader_parse(shader, &input);
        glslang_program_add_shader(program, shader);
        glslang_program_link(program, or_any(random, 0));
        glslang_program_map_io(program);
        shadewright_glslang_program_reflect(program, random.u32(..));
        let options = SpvOptions([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map(|at| at != 5 && random.bool()), [null(); 2]);
        glslang_program_SPIRV_generate_with_options(program, or_any(random, stage), &options);
        let (first, count) = (glslang_program_SPIRV_get_ptr(program), glslang_program_SPIRV_get_size(program));
        let words = if count == 0 { Vec::new() } else { std::slice::from_raw_parts(first, count).to_vec() };
        glslang_shader_delete(shader);
        glslang_program_delete(program);
        words
    };
    spirv_tools(random, &words, text);
}

fn shaderc(random: &mut Rng, text: &CString) {
    // SAFETY: the strings outlive the calls, and each handle is released once.
    unsafe {
        let options = shaderc_compile_options_initialize();
        shaderc_compile_options_set_optimization_level(options, random.u32(..4));
        shaderc_compile_options_set_target_env(options, or_any(random, 0), or_any(random, VULKAN_1_2));
        shaderc_compile_options_set_target_spirv(options, or_any(random, SPIRV_1_5));
        shaderc_compile_options_set_limit(options, random.u32(..110), or_any(random, 64));
        shaderc_compile_options_set_binding_base(options, random.u32(..7), or_any(random, 8));
        shaderc_compile_options_set_auto_bind_uniforms(options, random.bool());
        if random.u8(..8) == 0 {
            shaderc_compile_options_set_forced_version_profile(options, or_any(random, 450), random.u32(..5));
        }
        let (length, name, kind) = (text.count_bytes(), c"input.comp".as_ptr(), or_any(random, 9));
        let result = shaderc_compile_into_spv_assembly(null_mut(), text.as_ptr(), length, kind, name, name, options);
        shaderc_result_release(result);
        shaderc_compile_options_release(options);
    }
}

shadewright_fuzz_targets::text_target!(|text: &str| {
    let (random, Ok(text)) = (&mut Rng::with_seed(text.len() as u64), CString::new(text)) else { return };
    if random.u8(..3) == 0 { shaderc(random, &text) } else { glslang(random, &text) }
});
