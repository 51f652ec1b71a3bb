//! What `TProgram::buildReflection` finds.

use std::ffi::{CString, c_char, c_int};

use shadewright::glsl::{Client, DebugInfo};
use shadewright::reflect::{self, GlslangOptions, GlslangReport};

use super::program::Program;
use crate::boundary::{BUG, c_string, caught};

/// A report, with the texts that C is given pointers to.
#[derive(Default)]
pub struct Reflected {
    report: GlslangReport,
    names: [Vec<CString>; 6],
    text: CString,
}

/// `shadewright_glslang_object_t`.
#[repr(C)]
pub struct Object {
    name: *const c_char,
    /// Offset, type, size, index, binding, stages, number of members, stride and outermost stride.
    numbers: [c_int; 9],
}

fn reflect(program: &mut Program, bits: u32) -> Result<GlslangReport, String> {
    let has = |bit: u32| bits >> bit & 1 == 1;
    if bits >> 6 != 0 {
        return Err("reflection lists only what is active".into());
    }
    let options = GlslangOptions {
        strict_array_suffix: has(0),
        basic_array_suffix: has(1),
        intermediate_io: has(2),
        separate_buffers: has(3),
        all_block_variables: has(4),
        unwrap_io_blocks: has(5),
    };
    let output = program.compile(None, |variant, leader| {
        (variant.debug_info, variant.needs_client) = (DebugInfo::Names, leader.settings.client() == Client::None);
    });
    if !output.succeeded() {
        return Err("reflection needs shaders that can become SPIR-V".into());
    }
    let stages: Result<Vec<_>, _> = output.artifacts.iter().map(|module| reflect::reflect(&module.words)).collect();
    stages.and_then(|stages| reflect::glslang_sections(&stages, &options)).map_err(|error| error.to_string())
}

/// Gives the report as text, or null after an error, which the info log then has.
#[unsafe(no_mangle)]
pub extern "C" fn shadewright_glslang_program_reflect(program: Option<&mut Program>, options: u32) -> *const c_char {
    let Some(program) = program else { return std::ptr::null() };
    match caught(|| reflect(program, options)).unwrap_or(Err(BUG.into())) {
        Ok(report) => {
            let names = report.sections.each_ref().map(|lines| lines.iter().map(|line| c_string(&line.name)).collect());
            program.reflected = Reflected { text: c_string(&report.to_string()), names, report };
            program.reflected.text.as_ptr()
        }
        Err(error) => {
            program.log = c_string(&format!("ERROR: {error}\n"));
            std::ptr::null()
        }
    }
}

/// Whether that section of the report has such an object.
#[unsafe(no_mangle)]
pub extern "C" fn shadewright_glslang_program_get_object(
    program: Option<&Program>,
    section: usize,
    index: usize,
    object: Option<&mut Object>,
) -> bool {
    let (Some(Reflected { report, names, .. }), Some(object)) = (program.map(|it| &it.reflected), object) else {
        return false;
    };
    let Some(line) = report.sections.get(section).and_then(|lines| lines.get(index)) else { return false };
    let members = line.members.map_or(-1, |count| count as i64);
    let strides = [line.array_stride, line.top_level_stride].map(i64::from);
    let numbers = [
        line.offset,
        line.gl_type.into(),
        line.size as i64,
        line.index,
        line.binding,
        line.stages.into(),
        members,
        strides[0],
        strides[1],
    ];
    *object = Object { name: names[section][index].as_ptr(), numbers: numbers.map(|number| number as c_int) };
    true
}

#[unsafe(no_mangle)]
pub extern "C" fn shadewright_glslang_program_get_local_size(program: Option<&Program>, axis: usize) -> u32 {
    program.and_then(|it| it.reflected.report.workgroup_size.get(axis)?.value).unwrap_or(0)
}
