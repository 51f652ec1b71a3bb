//! `glslang_shader_t`.

use std::ffi::{CString, c_char, c_int, c_uint};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use shadewright::glsl::{BlockBacking, IncludeRequest};
use shadewright::{Output, Target};

use super::compilation::{Source, UNNAMED, Variant, compile, compile_again};
use super::settings::{self, Input, option};
use crate::boundary::{c_string, counted, items, setters, terminated};

/// What a shader shares with the programs that it was added to, which may outlive it.
#[derive(Default)]
pub struct State {
    pub source: Source,
    /// The last compilation of this shader alone. Every change to the source forgets it.
    pub compiled: Option<(Variant, Arc<Output>)>,
    /// Counts the changes, so that a program knows when to compile again.
    pub revision: u64,
    pub is_parsed: bool,
}

pub type Shared = Arc<Mutex<State>>;

pub fn lock(state: &Shared) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// C sees only a pointer to it.
#[derive(Default)]
pub struct Shader {
    pub state: Shared,
    /// Whether the text was set by `preprocess` or by a setter, so that `parse` need not take its input's.
    has_text: bool,
    preprocessed: Option<CString>,
    log: CString,
}

impl Shader {
    fn edit(&mut self, edit: impl FnOnce(&mut Source)) {
        let mut state = lock(&self.state);
        edit(&mut state.source);
        (state.compiled, state.revision) = (None, state.revision + 1);
    }

    fn set_option(&mut self, bits: u32, is_on: bool) {
        self.edit(|it| {
            it.settings.options = if is_on { it.settings.options | bits } else { it.settings.options & !bits }
        });
    }

    /// Takes what `input` says of reading, and its text unless the shader has one.
    ///
    /// # Safety
    ///
    /// The input's code must be null or terminated.
    unsafe fn take(&mut self, input: &Input) {
        let (reading, limits) = (input.reading, input.limits.copied());
        let mut state = lock(&self.state);
        let State { source, compiled, revision, .. } = &mut *state;
        if !self.has_text || (source.settings.reading, source.settings.limits) != (reading, limits) {
            (source.settings.reading, source.settings.limits, *compiled) = (reading, limits, None);
            *revision += 1;
        }
        if !self.has_text {
            // SAFETY: our caller promises it.
            source.text = unsafe { terminated(input.code) }.into();
        }
    }

    /// Runs the compiler, and keeps what the callbacks give.
    ///
    /// # Safety
    ///
    /// The input's callbacks must be as [`Answers::ask`](super::includes::Answers::ask) needs them.
    unsafe fn run(&self, input: &Input, variant: &Variant, target: Target) -> Output {
        // The lock is not held while callbacks run, since they may call us.
        let source = lock(&self.state).source.clone();
        let (mut answers, is_unnamed) = (source.includes.clone(), source.name() == UNNAMED);
        let output = compile(&[&source], &source.settings, variant, target, &mut |request: IncludeRequest| {
            let includer = if is_unnamed && request.includer == UNNAMED { "" } else { request.includer };
            // SAFETY: our caller vouches for the callbacks.
            answers.repeat(request).map_or_else(|| unsafe { answers.ask(&input.callbacks, request, includer) }, Ok)
        });
        lock(&self.state).source.includes = answers;
        output
    }

    /// The shader compiled as a program of its own.
    ///
    /// # Safety
    ///
    /// As for [`Self::run`].
    unsafe fn compiled(&self, input: &Input) -> Arc<Output> {
        let (known, variant) = {
            let state = lock(&self.state);
            (state.compiled.clone(), state.source.likely_variant())
        };
        // SAFETY: our caller promises what that needs.
        let output = known.map_or_else(|| Arc::new(unsafe { self.run(input, &variant, Target::Spirv) }), |(_, it)| it);
        lock(&self.state).compiled.get_or_insert((variant, output.clone()));
        output
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_create(input: Option<&Input>) -> Option<Box<Shader>> {
    let (input, mut shader) = (input.filter(|input| !input.code.is_null())?, Box::<Shader>::default());
    shadewright_glslang_shader_set_environment(Some(&mut shader), Some(input));
    Some(shader)
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_delete(_: Option<Box<Shader>>) {}

/// Takes the language, the stage, the client and the target from `input`.
#[unsafe(no_mangle)]
pub extern "C" fn shadewright_glslang_shader_set_environment(shader: Option<&mut Shader>, input: Option<&Input>) {
    let (Some(shader), Some(input)) = (shader, input) else { return };
    shader.edit(|it| {
        (it.settings.is_hlsl, it.settings.environment) = (input.language == 2, input.environment);
        it.stage = settings::stage(input.stage);
    });
}

/// # Safety
///
/// As for [`terminated`].
unsafe fn text(pointer: *const c_char) -> Option<String> {
    // SAFETY: our caller promises it.
    (!pointer.is_null()).then(|| unsafe { terminated(pointer) }.into_owned())
}

setters! { shader: Shader;
    glslang_shader_set_preamble(preamble: *const c_char) {
        // SAFETY: here and below, the header asks for strings that are null or terminated; each is copied at once.
        shader.edit(|it| it.preamble = unsafe { text(preamble) }.unwrap_or_default())
    }
    glslang_shader_set_entry_point(name: *const c_char) {
        // SAFETY: as above.
        shader.edit(|it| it.settings.entry_point = unsafe { text(name) })
    }
    glslang_shader_set_source_entry_point(name: *const c_char) {
        // SAFETY: as above.
        shader.edit(|it| it.settings.source_entry_point = unsafe { text(name) })
    }
    glslang_shader_set_default_uniform_block_name(name: *const c_char) {
        // SAFETY: as above.
        shader.edit(|it| it.settings.uniforms.name = unsafe { text(name) })
    }
    glslang_shader_set_resource_set_binding(words: *const *const c_char, count: c_uint) {
        // SAFETY: as above, for an array of `count` strings.
        let words = unsafe { items(words, count as usize).iter().map(|&word| terminated(word).into_owned()) };
        shader.edit(|it| it.numbering.sets_and_bindings = words.collect())
    }
    glslang_shader_set_preprocessed_code(code: *const c_char) {
        // SAFETY: as above.
        let code = unsafe { terminated(code) };
        (shader.has_text, shader.preprocessed) = (true, Some(c_string(&code)));
        shader.edit(|it| (it.text, it.names) = (code.into(), Vec::new()))
    }
    glslang_shader_set_invert_y(is_on: bool) { shader.set_option(option::INVERT_Y, is_on) }
    glslang_shader_set_options(bits: u32) { shader.set_option(bits & 0xf, true) }
    glslang_shader_set_glsl_version(version: c_int) { shader.edit(|it| it.settings.forced_version = version) }
    glslang_shader_shift_binding(kind: c_int, by: u32) { shader.edit(|it| it.numbering.shifts.push((kind, None, by))) }
    glslang_shader_shift_binding_for_set(kind: c_int, by: u32, set: u32) {
        // glslang takes a shift of zero for one that was not given.
        shader.edit(|it| it.numbering.shifts.extend((by != 0).then_some((kind, Some(set), by))))
    }
    glslang_shader_set_default_uniform_block_set_and_binding(set: u32, binding: u32) {
        shader.edit(|it| (it.settings.uniforms.set, it.settings.uniforms.binding) = (Some(set), Some(binding)))
    }

    shadewright_glslang_shader_set_option(bits: u32, is_on: bool) { shader.set_option(bits, is_on) }
    shadewright_glslang_shader_set_uniform_base(base: u32) { shader.edit(|it| it.settings.uniform_base = base) }
    shadewright_glslang_shader_set_uniform_location(name: *const c_char, location: u32) {
        // SAFETY: as above.
        shader.edit(|it| it.settings.uniform_locations.extend(unsafe { text(name) }.map(|name| (name, location))))
    }
    shadewright_glslang_shader_set_block_storage(name: *const c_char, storage: usize) {
        let backing = [BlockBacking::Uniform, BlockBacking::Buffer, BlockBacking::PushConstant].get(storage).copied();
        // SAFETY: as above.
        shader.edit(|it| it.settings.backings.extend(unsafe { text(name) }.zip(backing)))
    }
    shadewright_glslang_shader_set_default_block(is_for_counters: bool, name: *const c_char, set: c_int, binding: c_int) {
        shader.edit(|it| {
            let block = if is_for_counters { &mut it.settings.counters } else { &mut it.settings.uniforms };
            // SAFETY: as above.
            block.name = unsafe { text(name) }.or(block.name.take());
            (block.set, block.binding) = (set.try_into().ok().or(block.set), binding.try_into().ok().or(block.binding));
        })
    }
    shadewright_glslang_shader_set_strings(strings: *const *const c_char, lengths: *const c_int, names: *const *const c_char, count: usize) {
        // SAFETY: the header asks for arrays of `count` items, of which the last two may be null.
        let (strings, lengths, names) = unsafe { (items(strings, count), items(lengths, count), items(names, count)) };
        let mut joined = String::new();
        for (index, &string) in strings.iter().enumerate() {
            // Each string counts its own lines, where a directive can say so.
            if joined.ends_with('\n') && !joined.ends_with("\\\n") && joined.contains("#version") {
                joined += &format!("#line 1 {index}\n");
            }
            joined += &match lengths.get(index).and_then(|&length| usize::try_from(length).ok()) {
                // SAFETY: a string with a length is valid for it.
                Some(length) => unsafe { counted(string, length) },
                // SAFETY: any other is terminated.
                None => unsafe { terminated(string) },
            };
        }
        // SAFETY: so is each name.
        let names = names.iter().map(|&name| unsafe { text(name) }).collect();
        (shader.has_text, shader.preprocessed) = (true, None);
        shader.edit(|it| (it.text, it.names, it.includes) = (joined.trim_end_matches('\0').into(), names, Default::default()))
    }
}

/// A caller of the C interface must preprocess before it parses, and seldom looks at the text. So this compiles, for
/// `parse` to use, and makes the text only on demand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_preprocess(shader: Option<&mut Shader>, input: Option<&Input>) -> c_int {
    let (Some(shader), Some(input)) = (shader, input) else { return 0 };
    // The C++ interface has set the text, and passes none.
    let is_cpp = input.code.is_null();
    (shader.has_text, shader.preprocessed) = (is_cpp, None);
    // SAFETY: the header asks for terminated code, and for callbacks that can be called until this returns.
    let output = unsafe {
        shader.take(input);
        shader.has_text = true;
        if !is_cpp && shader.compiled(input).succeeded() {
            return 1;
        }
        shader.run(input, &Variant::default(), Target::Preprocessed)
    };
    (shader.preprocessed, shader.log) = (Some(c_string(output.text())), lock(&shader.state).source.log(&output));
    output.succeeded().into()
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_get_preprocessed_code(shader: Option<&mut Shader>) -> *const c_char {
    let Some(shader) = shader.filter(|shader| shader.has_text) else { return c"".as_ptr() };
    let preprocess = || {
        let source = &lock(&shader.state).source;
        c_string(compile_again(&[source], &source.settings, &Variant::default(), Target::Preprocessed).text())
    };
    shader.preprocessed.get_or_insert_with(preprocess).as_ptr()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_parse(shader: Option<&mut Shader>, input: Option<&Input>) -> c_int {
    let (Some(shader), Some(input)) = (shader, input) else { return 0 };
    // SAFETY: the header asks for terminated code, and for callbacks that can be called until this returns.
    let output = unsafe {
        shader.take(input);
        shader.compiled(input)
    };
    let (mut state, mut own) = (lock(&shader.state), Output::default());
    own.diagnostics.extend(output.diagnostics.iter().filter(|it| it.code != "link").cloned());
    if !own.diagnostics.is_empty() {
        own.sources = output.sources.clone();
    }
    (shader.log, state.is_parsed) = (state.source.log(&own), own.succeeded());
    state.is_parsed.into()
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_get_info_log(shader: Option<&Shader>) -> *const c_char {
    shader.map_or(c"", |shader| &shader.log).as_ptr()
}

/// glslang prints its syntax tree there.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_get_info_debug_log(_: Option<&Shader>) -> *const c_char {
    c"".as_ptr()
}
