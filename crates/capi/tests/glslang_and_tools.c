/* Uses the C interfaces of glslang and SPIRV-Tools as an engine would. It passes with the originals too. */
#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <spirv-tools/libspirv.h>

#include "check.h"

static int open_includes;

static glsl_include_result_t* include(void* context, const char* name, const char* includer, size_t depth) {
    static glsl_include_result_t found = {"lib/scale.glsl", "float scaled(float x) { return x * GAIN; }\n", 43};
    CHECK(context == &open_includes && depth == 1 && !*includer);
    if (strcmp(name, "scale.glsl")) return NULL;
    open_includes++;
    return &found;
}

static int release(void* context, glsl_include_result_t* result) {
    if (result) --*(int*)context;
    return 0;
}

static glslang_input_t input_of(glslang_stage_t stage, const char* code) {
    glslang_input_t input = {
        .language = GLSLANG_SOURCE_GLSL, .stage = stage, .code = code, .default_version = 450, .default_profile = GLSLANG_NO_PROFILE,
        .client = GLSLANG_CLIENT_VULKAN, .client_version = GLSLANG_TARGET_VULKAN_1_2,
        .target_language = GLSLANG_TARGET_SPV, .target_language_version = GLSLANG_TARGET_SPV_1_5,
        .resource = glslang_default_resource(), .callbacks = {include, include, release}, .callbacks_ctx = &open_includes,
    };
    return input;
}

static bool parses(glslang_shader_t* shader, const glslang_input_t* input) {
    return glslang_shader_preprocess(shader, input) && glslang_shader_parse(shader, input);
}

static const char KERNEL[] =
    "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"scale.glsl\"\n"
    "layout(local_size_x = 8) in;\nbuffer Data { float values[]; } data;\nuniform sampler2D map;\n"
    "void main() { data.values[0] = scaled(textureLod(map, vec2(0), 0.0).x); }\n";

static void tools_take(const uint32_t* words, size_t count) {
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_2), old = spvContextCreate(SPV_ENV_VULKAN_1_0);
    spv_diagnostic diagnostic = NULL;
    CHECK(spvValidateBinary(context, words, count, NULL) == SPV_SUCCESS);
    CHECK(spvValidateBinary(old, words, count, &diagnostic) != SPV_SUCCESS && diagnostic && *diagnostic->error);
    spvDiagnosticDestroy(diagnostic);

    spv_text text = NULL;
    spv_binary again = NULL, optimised = NULL;
    CHECK(spvBinaryToText(context, words, count, SPV_BINARY_TO_TEXT_OPTION_NONE, &text, NULL) == SPV_SUCCESS);
    CHECK(spvTextToBinaryWithOptions(context, text->str, text->length, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS, &again, NULL) == SPV_SUCCESS);
    CHECK(again->wordCount == count && !memcmp(again->code + 5, words + 5, 4 * (count - 5)));

    spv_optimizer_t* optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_2);
    spv_optimizer_options options = spvOptimizerOptionsCreate();
    spvOptimizerRegisterPerformancePasses(optimizer);
    CHECK(spvOptimizerRegisterPassFromFlag(optimizer, "--switch-descriptorset=0:3"));
    CHECK(spvOptimizerRun(optimizer, words, count, &optimised, options) == SPV_SUCCESS);
    CHECK(!find(optimised->code, optimised->wordCount, OP_FUNCTION_CALL, 0, NULL));
    CHECK(decoration(optimised->code, optimised->wordCount, "map", DESCRIPTOR_SET) == 3);

    spvOptimizerOptionsDestroy(options);
    spvOptimizerDestroy(optimizer);
    spvBinaryDestroy(optimised);
    spvBinaryDestroy(again);
    spvTextDestroy(text);
    spvContextDestroy(old);
    spvContextDestroy(context);
}

static void a_kernel_goes_through_every_step(void) {
    const glslang_input_t input = input_of(GLSLANG_STAGE_COMPUTE, KERNEL);
    glslang_shader_t* shader = glslang_shader_create(&input);
    glslang_program_t* program = glslang_program_create();
    glslang_shader_set_preamble(shader, "#define GAIN 2.5\n");
    glslang_shader_set_options(shader, GLSLANG_SHADER_AUTO_MAP_BINDINGS);
    glslang_shader_shift_binding(shader, GLSLANG_RESOURCE_TYPE_SSBO, 4);
    CHECK(parses(shader, &input) && open_includes == 0);
    CHECK(strstr(glslang_shader_get_preprocessed_code(shader), "2.5"));
    glslang_program_add_shader(program, shader);
    CHECK(glslang_program_link(program, GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT) && glslang_program_map_io(program));
    glslang_program_SPIRV_generate(program, GLSLANG_STAGE_COMPUTE);
    CHECK(!glslang_program_SPIRV_get_messages(program));

    const uint32_t* words = glslang_program_SPIRV_get_ptr(program);
    const size_t count = glslang_program_SPIRV_get_size(program);
    CHECK(words[1] == 0x10500 && decoration(words, count, "data", BINDING) == 4 && decoration(words, count, "map", BINDING) == 0);
    tools_take(words, count);
    glslang_program_delete(program);
    glslang_shader_delete(shader);
}

/* Whether the text fails at that step, with `expected` in the log. */
static bool fails(const char* code, const glslang_resource_t* limits, bool in_linking, const char* expected) {
    glslang_input_t input = input_of(GLSLANG_STAGE_COMPUTE, code);
    input.resource = limits;
    glslang_shader_t* shader = glslang_shader_create(&input);
    glslang_program_t* program = glslang_program_create();
    glslang_program_add_shader(program, shader);
    const bool is_parsed = parses(shader, &input), is_linked = is_parsed && glslang_program_link(program, 0);
    const char* log = is_parsed ? glslang_program_get_info_log(program) : glslang_shader_get_info_log(shader);
    const bool fits = !is_linked && is_parsed == in_linking && strstr(log, expected);
    glslang_program_delete(program);
    glslang_shader_delete(shader);
    return fits;
}

static void errors_come_from_their_own_steps(void) {
    glslang_resource_t limits = *glslang_default_resource();
    CHECK(limits.max_lights == 32 && limits.maxDualSourceDrawBuffersEXT == 1 && limits.limits.general_constant_matrix_vector_indexing);
    CHECK(fails("#version 450\nvoid main() {\n  missing = 1;\n}", &limits, false, "ERROR: 0:3:"));
    CHECK(fails("#version 450\n#error stop\nvoid main() {}", &limits, false, "stop"));
    CHECK(fails("#version 450\nvoid other();\nvoid main() { other(); }", &limits, true, "other"));
    char text[] = "MaxComputeWorkGroupSizeX 4\n";
    glslang_decode_resource_limits(&limits, text);
    CHECK(fails("#version 450\nlayout(local_size_x = 8) in;\nvoid main() {}", &limits, false, "ERROR: 0:2:"));
}

static void tools_say_what_is_wrong(void) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_0);
    spv_diagnostic diagnostic = NULL;
    spv_binary binary = NULL;
    spv_target_env env;
    const char text[] = "OpCapability Shader\n  OpNonsense\n";
    const uint32_t junk[8] = {1, 2, 3};
    CHECK(spvTextToBinary(context, text, sizeof text, &binary, &diagnostic) < 0);
    CHECK(diagnostic->isTextSource && diagnostic->position.line == 1 && diagnostic->position.column == 2);
    spvDiagnosticDestroy(diagnostic);
    CHECK(spvValidateBinary(context, junk, 8, NULL) == SPV_ERROR_INVALID_BINARY);
    CHECK(spvValidateBinary(context, NULL, 0, NULL) == SPV_ERROR_INVALID_BINARY);
    CHECK(spvTextToBinary(context, text, sizeof text, NULL, NULL) == SPV_ERROR_INVALID_POINTER);
    CHECK(spvParseTargetEnv("vulkan1.1spv1.4", &env) && env == SPV_ENV_VULKAN_1_1_SPIRV_1_4 && !spvParseTargetEnv("metal", &env));
    CHECK(spvParseVulkanEnv(1 << 22 | 2 << 12, 0x10300, &env) && env == SPV_ENV_VULKAN_1_2);
    CHECK(!strcmp(spvOpcodeString(OP_DECORATE), "Decorate"));
    spvContextDestroy(context);
}

/* The originals crash on these. */
static void nulls_get_errors(void) {
#ifdef SHADEWRIGHT_SPIRV_TOOLS_LIBSPIRV_H
    glslang_input_t input = input_of((glslang_stage_t)99, "void main() {}");
    glslang_shader_t* shader = glslang_shader_create(&input);
    glslang_program_t* program = glslang_program_create();
    CHECK(!glslang_shader_create(NULL) && !glslang_shader_parse(NULL, &input) && !glslang_shader_parse(shader, NULL));
    CHECK(!glslang_shader_parse(shader, &input) && strstr(glslang_shader_get_info_log(shader), "no such stage"));
    glslang_program_add_shader(program, NULL);
    glslang_program_add_shader(program, shader);
    glslang_shader_delete(shader);
    CHECK(!glslang_program_link(program, 0) && !glslang_program_link(NULL, 0));
    glslang_program_SPIRV_generate(program, GLSLANG_STAGE_VERTEX);
    CHECK(!glslang_program_SPIRV_get_size(program) && glslang_program_SPIRV_get_messages(program));
    glslang_program_delete(program);
    CHECK(!spvContextCreate(SPV_ENV_MAX) && spvValidate(NULL, NULL, NULL) == SPV_ERROR_INVALID_TABLE);
    CHECK(spvOptimizerRun(NULL, NULL, 0, NULL, NULL) == SPV_ERROR_INTERNAL);
#endif
}

int main(void) {
    CHECK(glslang_initialize_process());
    a_kernel_goes_through_every_step();
    errors_come_from_their_own_steps();
    tools_say_what_is_wrong();
    nulls_get_errors();
    glslang_finalize_process();
    return failures;
}
