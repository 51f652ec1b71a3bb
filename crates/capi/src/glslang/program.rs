//! `glslang_program_t`: linking, and making each stage's module.

use std::ffi::{CString, c_char, c_int, c_void};
use std::io::Write;
use std::sync::Arc;

use shadewright::glsl::{Client, DebugInfo, Stage};
use shadewright::source::Severity;
use shadewright::{Output, Target, asm, opt, validate};

use super::compilation::{Source, Variant, compile_again, failure};
use super::reflection::Reflected;
use super::settings::{self, Settings, message};
use super::shader::{Shader, Shared, lock};
use crate::boundary::{BUG, c_string, caught, setters, terminated};

/// `glslang_spv_options_t`, as far as we read it.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SpvOptions {
    generate_debug_info: bool,
    strip_debug_info: bool,
    disable_optimizer: bool,
    optimize_size: bool,
    optimize_performance: bool,
    disassemble: bool,
    validate: bool,
    non_semantic_debug_info: bool,
    non_semantic_debug_source: bool,
    compile_only: bool,
    _allows_more_ids: bool,
    _compiler_signature: *const c_char,
    command_line: *const c_char,
}

/// C sees only a pointer to it.
#[derive(Default)]
pub struct Program {
    shaders: Vec<Shared>,
    /// The messages that it was linked with, once it has been.
    link_messages: Option<u32>,
    /// The last compilation of several shaders, with the sum of their revisions then.
    compiled: Option<(u64, Settings, Variant, Arc<Output>)>,
    file_names: Vec<(Stage, String)>,
    words: Vec<u32>,
    pub log: CString,
    spirv_messages: Option<CString>,
    pub reflected: Reflected,
}

impl Program {
    /// The program compiled with the settings of `stage`, or of its first shader. `vary` changes the likely variant.
    pub fn compile(&mut self, stage: Option<Stage>, vary: impl FnOnce(&mut Variant, &Source)) -> Arc<Output> {
        let states: Vec<_> = self.shaders.iter().map(lock).collect();
        let Some(leader) = states.iter().find(|it| stage.is_none() || it.source.stage == stage).map(|it| &it.source)
        else {
            return Arc::new(if stage.is_some() {
                failure("the program has no such stage")
            } else {
                Output::default()
            });
        };
        if states.iter().any(|it| !it.is_parsed) {
            return Arc::new(failure("a shader was not parsed, or has errors"));
        }
        let mut variant = leader.likely_variant();
        variant.link_messages = self.link_messages.map_or(variant.link_messages, |it| it & message::OF_LINKING);
        vary(&mut variant, leader);
        let (settings, revision) = (leader.settings.clone(), states.iter().map(|it| it.revision).sum());
        match (&states[..], &self.compiled) {
            ([only], _) if let Some((_, output)) = only.compiled.as_ref().filter(|it| it.0 == variant) => {
                return output.clone();
            }
            (_, Some(last)) if (last.0, &last.1, &last.2) == (revision, &settings, &variant) => return last.3.clone(),
            _ => {}
        }
        let sources: Vec<&Source> = states.iter().map(|it| &it.source).collect();
        let output = Arc::new(compile_again(&sources, &settings, &variant, Target::Spirv));
        self.compiled.insert((revision, settings, variant, output)).3.clone()
    }

    /// Compiles, and keeps what there is to say. The shaders' logs have their warnings already.
    fn check(&mut self) -> c_int {
        let (output, mut own) = (self.compile(None, |_, _| {}), Output::default());
        own.diagnostics.extend(
            output.diagnostics.iter().filter(|it| it.code == "link" || it.severity == Severity::Error).cloned(),
        );
        self.log = CString::default();
        if !own.diagnostics.is_empty() {
            own.sources = output.sources.clone();
            self.log = self.shaders.first().map(|first| lock(first).source.log(&own)).unwrap_or_default();
        }
        output.succeeded().into()
    }

    fn generate(&mut self, stage: c_int, options: &SpvOptions, command_line: &str) -> Result<(), String> {
        let stage = settings::stage(stage).ok_or("there is no such stage")?;
        let file_name = self.file_names.iter().rfind(|&&(of, _)| of == stage).cloned();
        let mut target = Err("the program has no such stage");
        let output = self.compile(Some(stage), |variant, leader| {
            variant.debug_info = match (options.non_semantic_debug_info, options.non_semantic_debug_source) {
                _ if options.strip_debug_info => DebugInfo::Stripped,
                (true, true) => DebugInfo::NonSemanticWithSource,
                (true, false) => DebugInfo::NonSemantic,
                _ if options.generate_debug_info => DebugInfo::Lines,
                _ => DebugInfo::Names,
            };
            variant.file_name = file_name.filter(|_| variant.debug_info > DebugInfo::Names);
            variant.command_line = if options.non_semantic_debug_info { command_line.into() } else { String::new() };
            (variant.is_unlinked, variant.needs_client) =
                (options.compile_only, leader.settings.client() == Client::None);
            target = leader.settings.target();
        });
        let Some(module) = output.artifacts.iter().find(|it| it.stage == Some(stage)) else {
            return Err(shadewright::messages::glslang(&output, false, str::to_owned));
        };
        self.words = match (options.disable_optimizer, options.optimize_size, options.optimize_performance) {
            (true, ..) | (_, false, false) => module.words.clone(),
            (_, prefer_size, _) => {
                let options = opt::Options { prefer_size, ..opt::Options::performance() };
                opt::optimize(&module.words, &options).map_err(|error| error.to_string())?
            }
        };
        if options.disassemble {
            let listing = asm::disassemble(&self.words, &Default::default()).map_err(|error| error.to_string())?;
            _ = std::io::stdout().write_all(listing.as_bytes());
        }
        // As in glslang, a module that is not valid is kept, with a message.
        let mut rules = validate::Options::new(target?);
        (rules.scalar_block_layout, rules.workgroup_scalar_block_layout) = (true, true);
        if options.validate {
            validate::validate(&self.words, &rules).map_err(|error| error.to_string())
        } else {
            Ok(())
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_create() -> Box<Program> {
    Box::default()
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_delete(_: Option<Box<Program>>) {}

setters! { program: Program;
    glslang_program_add_shader(shader: Option<&Shader>) {
        let is_new = |shader: &&Shader| !program.shaders.iter().any(|it| Arc::ptr_eq(it, &shader.state));
        let state = shader.filter(is_new).map(|shader| shader.state.clone());
        program.shaders.extend(state);
        program.compiled = None;
    }
    glslang_program_set_source_file(stage: c_int, name: *const c_char) {
        // SAFETY: the header asks for a terminated string, which is copied at once.
        program.file_names.extend(settings::stage(stage).map(|stage| (stage, unsafe { terminated(name) }.into_owned())))
    }
    glslang_program_SPIRV_generate_with_options(stage: c_int, options: Option<&SpvOptions>) {
        let options = options.copied().unwrap_or(SpvOptions { disable_optimizer: true, validate: true, ..SpvOptions::default() });
        // SAFETY: the header asks for a string that is null or terminated.
        let command_line = unsafe { terminated(if options.non_semantic_debug_info { options.command_line } else { std::ptr::null() }) };
        program.words.clear();
        let result = caught(|| program.generate(stage, &options, &command_line)).unwrap_or(Err(BUG.into()));
        program.spirv_messages = result.err().map(|error| c_string(&format!("error: {}\n", error.trim_end())));
    }
    glslang_program_SPIRV_generate(stage: c_int) {
        // SAFETY: there are no options to vouch for.
        unsafe { glslang_program_SPIRV_generate_with_options(Some(program), stage, None) }
    }
    glslang_program_SPIRV_get(words: *mut u32) {
        if !words.is_null() {
            // SAFETY: the header asks for room for as many words as `glslang_program_SPIRV_get_size` gives.
            unsafe { words.copy_from_nonoverlapping(program.words.as_ptr(), program.words.len()) }
        }
    }
}

// Debug information always has the text that was compiled.
setters! { _program: Program; glslang_program_add_source_text(_: c_int, _: *const c_char, _: usize) {} }

/// A program is linked once.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_link(program: Option<&mut Program>, messages: u32) -> c_int {
    let Some(program) = program.filter(|it| it.link_messages.is_none()) else { return 0 };
    program.link_messages = Some(messages);
    program.check()
}

/// Linking has numbered everything, unless a shader's settings have changed since.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_map_io(program: Option<&mut Program>) -> c_int {
    program.filter(|it| it.link_messages.is_some()).map_or(0, Program::check)
}

/// We always number across stages, which is what glslang's mapper and resolver for GLSL add. So these hold nothing.
pub struct Mapper(#[expect(dead_code, reason = "it gives each handle an address of its own")] u8);

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_map_io_with_resolver_and_mapper(
    program: Option<&mut Program>,
    _: *mut c_void,
    _: *mut c_void,
) -> c_int {
    glslang_program_map_io(program)
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_glsl_mapper_create() -> Box<Mapper> {
    Box::new(Mapper(0))
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_glsl_mapper_delete(_: Option<Box<Mapper>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_glsl_resolver_create(_: Option<&Program>, _: c_int) -> Box<Mapper> {
    Box::new(Mapper(0))
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_glsl_resolver_delete(_: Option<Box<Mapper>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_SPIRV_get_size(program: Option<&Program>) -> usize {
    program.map_or(0, |it| it.words.len())
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_SPIRV_get_ptr(program: Option<&mut Program>) -> *mut u32 {
    program.filter(|it| !it.words.is_empty()).map_or(std::ptr::null_mut(), |it| it.words.as_mut_ptr())
}

/// Null if there are none.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_SPIRV_get_messages(program: Option<&Program>) -> *const c_char {
    program.and_then(|it| it.spirv_messages.as_ref()).map_or(std::ptr::null(), |text| text.as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_get_info_log(program: Option<&Program>) -> *const c_char {
    program.map_or(c"", |it| &it.log).as_ptr()
}

/// glslang prints its syntax tree there.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_get_info_debug_log(_: Option<&Program>) -> *const c_char {
    c"".as_ptr()
}
