/* Uses the interface as an engine would. It passes with shaderc's own header and library too. */
#include <shaderc/shaderc.h>
#include <stdio.h>
#include <string.h>

static int failures;
#define CHECK(condition) ((condition) ? (void)0 : (void)(failures++, printf("line %d: %s\n", __LINE__, #condition)))

static shaderc_compiler_t compiler;
static int open_includes;

static shaderc_include_result* resolve(void* data, const char* name, int type, const char* includer, size_t depth) {
    static shaderc_include_result found = {"lib/width.glsl", 14, "#define WIDTH (4 * SCALE)\n", 26, NULL};
    static shaderc_include_result missing = {"", 0, "no such asset", 13, NULL};
    CHECK(data == &open_includes && depth == 1 && !strcmp(includer, "a.glsl"));
    open_includes++;
    return type != shaderc_include_type_standard || strcmp(name, "width.glsl") ? &missing : &found;
}

static void release(void* data, shaderc_include_result* result) {
    (void)result;
    --*(int*)data;
}

/* Whether the listing, or else the error message, has `expected`. */
static bool gives(const char* source, shaderc_shader_kind kind, shaderc_compile_options_t options,
                  shaderc_compilation_status status, const char* expected) {
    shaderc_compilation_result_t result =
        shaderc_compile_into_spv_assembly(compiler, source, strlen(source), kind, "a.glsl", "main", options);
    const char* text = status ? shaderc_result_get_error_message(result) : shaderc_result_get_bytes(result);
    bool fits = shaderc_result_get_compilation_status(result) == status && strstr(text, expected);
    if (!fits) printf("status %d: %s\n", shaderc_result_get_compilation_status(result), shaderc_result_get_error_message(result));
    shaderc_result_release(result);
    return fits;
}

static const shaderc_compilation_status OK = shaderc_compilation_status_success;
static const shaderc_compilation_status BAD = shaderc_compilation_status_compilation_error;
static const char EMPTY[] = "#version 450\nvoid main() {}";

static void modules_and_stages(void) {
    const char* pragma = "#version 450\n#pragma shader_stage(compute)\nvoid main() {}";
    shaderc_compilation_result_t result =
        shaderc_compile_into_spv(compiler, EMPTY, strlen(EMPTY), shaderc_vertex_shader, "a.glsl", "main", NULL);
    const uint32_t* words = (const uint32_t*)shaderc_result_get_bytes(result);
    CHECK(shaderc_result_get_length(result) > 20 && words[0] == 0x07230203 && words[1] == 0x10000);
    shaderc_result_release(result);
    CHECK(gives(pragma, shaderc_glsl_default_vertex_shader, NULL, OK, "OpEntryPoint GLCompute"));
    CHECK(gives(EMPTY, shaderc_glsl_default_fragment_shader, NULL, OK, "OpEntryPoint Fragment"));
    CHECK(gives(EMPTY, shaderc_glsl_infer_from_source, NULL, shaderc_compilation_status_invalid_stage, ""));
    CHECK(gives("#version 450\nvoid main() { x; }", shaderc_vertex_shader, NULL, BAD, "a.glsl:2: error: "));
}

static void macros_and_includes(shaderc_compile_options_t options) {
    const char* source = "#version 450\n#include \"width.glsl\"\nlayout(local_size_x = WIDTH) in;\nvoid main() {}";
    shaderc_compilation_result_t text;
    shaderc_compile_options_add_macro_definition(options, "SCALE", 5, "1", 1);
    shaderc_compile_options_add_macro_definition(options, "SCALE", 5, "\\\n8", 3);
    shaderc_compile_options_set_include_callbacks(options, resolve, release, &open_includes);
    CHECK(gives(source, shaderc_compute_shader, options, OK, "LocalSize 32 1 1"));
    CHECK(gives("#version 450\n#include <gone.glsl>\n", shaderc_compute_shader, options, BAD, "no such asset"));
    text = shaderc_compile_into_preprocessed_text(compiler, source, strlen(source), shaderc_compute_shader, "a.glsl", "main", options);
    CHECK(strstr(shaderc_result_get_bytes(text), "4 * 8") && open_includes == 0);
    shaderc_result_release(text);
}

static void targets_limits_and_bindings(shaderc_compile_options_t options) {
    const char* warned = "#version 450\n#extension GL_NOBODY_has_this : warn\nvoid main() {}";
    const char* sized = "#version 450\nlayout(local_size_y = gl_MaxSamples) in;\nvoid main() {}";
    const char* loose = "#version 450\nbuffer B { int b; };\nvoid main() { b = 1; }";
    shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    shaderc_compile_options_set_limit(options, shaderc_limit_max_samples, 11);
    shaderc_compile_options_set_auto_bind_uniforms(options, true);
    shaderc_compile_options_set_binding_base(options, shaderc_uniform_kind_storage_buffer, 40);
    shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_performance);
    CHECK(gives(sized, shaderc_compute_shader, options, OK, "LocalSize 1 11 1"));
    CHECK(gives(loose, shaderc_compute_shader, options, OK, "Binding 40"));
    CHECK(gives(warned, shaderc_vertex_shader, options, OK, "; Version: 1.5"));
    shaderc_compile_options_set_forced_version_profile(options, 999, shaderc_profile_none);
    shaderc_compile_options_set_forced_version_profile(options, 450, shaderc_profile_none);
    shaderc_compile_options_set_target_env(options, shaderc_target_env_opengl, 460);
    CHECK(gives(EMPTY, shaderc_fragment_shader, options, OK, "OriginLowerLeft"));
    shaderc_compile_options_set_warnings_as_errors(options);
    CHECK(gives(warned, shaderc_vertex_shader, options, BAD, "GL_NOBODY_has_this"));
}

static void assembly_and_versions(void) {
    shaderc_compilation_result_t good = shaderc_assemble_into_spv(compiler, "OpNop junk", 5, NULL);
    shaderc_compilation_result_t bad = shaderc_assemble_into_spv(compiler, "OpNop junk", 10, NULL);
    shaderc_compilation_result_t terminated = shaderc_assemble_into_spv(compiler, "OpNop\n", sizeof "OpNop\n", NULL);
    int version = 0;
    shaderc_profile profile = shaderc_profile_none;
    CHECK(shaderc_result_get_length(good) == 24);
    CHECK(shaderc_result_get_compilation_status(bad) == shaderc_compilation_status_invalid_assembly);
    CHECK(shaderc_result_get_length(terminated) == 24);
    shaderc_result_release(terminated);
    shaderc_result_release(good);
    shaderc_result_release(bad);
    CHECK(shaderc_parse_version_profile("310es", &version, &profile) && version == 310 && profile == shaderc_profile_es);
    CHECK(shaderc_parse_version_profile("450 core", &version, &profile) && profile == shaderc_profile_core);
    CHECK(!shaderc_parse_version_profile("450fast", &version, &profile));
}

int main(void) {
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    shaderc_compile_options_t copy = shaderc_compile_options_clone(options);
    compiler = shaderc_compiler_initialize();
    modules_and_stages();
    macros_and_includes(options);
    targets_limits_and_bindings(copy);
    assembly_and_versions();
    shaderc_compile_options_release(options);
    shaderc_compile_options_release(copy);
    shaderc_compiler_release(compiler);
    return failures;
}
