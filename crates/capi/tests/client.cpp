// Uses the C++ interfaces of glslang, SPIRV-Tools and shaderc as an engine would. It passes with the originals too.
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>

#include <shaderc/shaderc.hpp>
#include <spirv-tools/optimizer.hpp>
#include <thread>

#include "check.h"

static_assert(GLSLANG_VERSION_GREATER_OR_EQUAL_TO(11, 7, 0) && GLSLANG_VERSION_LESS_THAN(99, 0, 0), "the version macros compare");

using Words = std::vector<uint32_t>;

static const EShMessages RULES = EShMessages(EShMsgSpvRules | EShMsgVulkanRules);

static int decoration(const Words& words, const char* name, uint32_t which) { return decoration(words.data(), words.size(), name, which); }
static bool has(const Words& words, uint32_t op, size_t word = 0, const char* text = nullptr) {
    return find(words.data(), words.size(), op, word, text) != nullptr;
}

struct Includer : glslang::TShader::Includer {
    int open = 0;

    IncludeResult* includeSystem(const char* name, const char*, size_t) override {
        static const char text[] = "uniform Camera { mat4 view; vec4 tint; } camera;\n";
        if (strcmp(name, "camera.glsl")) return nullptr;
        open++;
        return new IncludeResult(name, text, sizeof text - 1, nullptr);
    }
    void releaseInclude(IncludeResult* result) override {
        open -= result != nullptr;
        delete result;
    }
};

// One text serves both stages, as its preamble says.
static const char* const BOTH[] = {
    "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"camera.glsl\"\n",
    "#ifdef VERTEX\nin vec3 corner;\nout vec2 uv;\nvoid main() { uv = corner.xy; gl_Position = camera.view * vec4(corner, 1); }\n"
    "#else\nuniform sampler2D map;\nin vec2 uv;\nout vec4 colour;\nvec4 look() { return texture(map, uv); }\n"
    "void main() { colour = look() * camera.tint; }\n#endif\n",
};

static bool parse(glslang::TShader& shader, const char* preamble) {
    Includer includer;
    shader.setStrings(BOTH, 2);
    shader.setPreamble(preamble);
    shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);
    return shader.parse(GetDefaultResources(), 100, false, RULES, includer) && includer.open == 0;
}

static Words a_program_of_two_stages() {
    glslang::TShader vertex(EShLangVertex), fragment(EShLangFragment);
    glslang::TProgram program;
    CHECK(parse(vertex, "#define VERTEX\n") && parse(fragment, ""));
    // Numbering may be chosen after parsing.
    fragment.setShiftBinding(glslang::EResCombinedSampler, 5);
    program.addShader(&vertex);
    program.addShader(&fragment);
    CHECK(program.link(RULES) && program.mapIO() && !program.getIntermediate(EShLangCompute));

    Words first, second, debug;
    spv::SpvBuildLogger logger;
    glslang::SpvOptions options;
    glslang::GlslangToSpv(*program.getIntermediate(EShLangVertex), first);
    glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), second, &logger, &options);
    CHECK(first[1] == 0x10300 && logger.getAllMessages().empty() && !has(second, OP_LINE));
    CHECK(decoration(first, "uv", LOCATION) == 0 && decoration(second, "uv", LOCATION) == 0);
    CHECK(decoration(first, "camera", BINDING) == 0 && decoration(second, "camera", BINDING) == 0 && decoration(second, "map", BINDING) == 5);
    options.generateDebugInfo = true;
    glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), debug, &options);
    CHECK(has(debug, OP_LINE));

    CHECK(program.buildReflection() && program.getNumUniformBlocks() == 1 && program.getUniformBlock(0).size == 80);
    const glslang::TObjectReflection& tint = program.getUniform(program.getReflectionIndex("Camera.tint"));
    CHECK(tint.offset == 64 && tint.glDefineType == 0x8b52 && tint.stages == EShLangFragmentMask);
    CHECK(program.getPipeInput(0).name == "corner" && program.getUniformBinding(program.getUniformIndex("map")) == 5);
    return second;
}

static std::string log_of(std::vector<const char*> strings, const char* const* names, bool is_forward_compatible = false) {
    glslang::TShader shader(EShLangVertex);
    shader.setStringsWithLengthsAndNames(strings.data(), nullptr, names, int(strings.size()));
    return shader.parse(GetDefaultResources(), 110, is_forward_compatible, EShMsgDefault) ? "" : shader.getInfoLog();
}

static void logs_name_the_string_and_its_line() {
    const char* const names[] = {"head.glsl", "body.glsl"};
    CHECK(log_of({"#version 330\n\n", "void main() {\n  missing();\n}"}, nullptr).find("ERROR: 1:2:") == 0);
    CHECK(log_of({"#version 330\n\n", "void main() {\n  missing();\n}"}, names).find("ERROR: body.glsl:2:") == 0);
    const char* old = "#version 330\nattribute vec4 corner;\nvoid main() {}";
    CHECK(log_of({old}, nullptr).empty() && log_of({old}, nullptr, true).find("ERROR: 0:2:") == 0);
}

static void tools_take(Words words) {
    std::string said, listing;
    const auto listener = [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { said += message; };
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_1);
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    tools.SetMessageConsumer(listener);
    optimizer.SetMessageConsumer(listener);
    optimizer.RegisterPass(spvtools::CreateInlineExhaustivePass()).RegisterPass(spvtools::CreateEliminateDeadFunctionsPass());
    CHECK(has(words, OP_FUNCTION_CALL) && optimizer.Run(words.data(), words.size(), &words) && !has(words, OP_FUNCTION_CALL));
    CHECK(tools.Validate(words) && tools.Disassemble(words, &listing) && listing.find("%map = OpVariable") != std::string::npos);
    CHECK(tools.Assemble(listing, &words) && said.empty());
    words.pop_back();
    CHECK(!tools.Validate(words) && !said.empty() && !optimizer.Run(words.data(), words.size(), &words));
    CHECK(!optimizer.RegisterPassFromFlag("--no-such-pass"));
}

struct ShadercIncluder : shaderc::CompileOptions::IncluderInterface {
    shaderc_include_result* GetInclude(const char*, shaderc_include_type, const char*, size_t) override {
        return new shaderc_include_result{"slot.glsl", 9, "#define SLOT (BASE + 1)\n", 24, nullptr};
    }
    void ReleaseInclude(shaderc_include_result* result) override { delete result; }
};

static void shaderc_compiles() {
    const shaderc::Compiler compiler;
    shaderc::CompileOptions options;
    options.AddMacroDefinition("BASE", "6");
    options.SetIncluder(std::unique_ptr<ShadercIncluder>(new ShadercIncluder));
    const std::string text = "#version 450\n#include \"slot.glsl\"\nlayout(binding = SLOT) buffer B { int x; } b;\nvoid main() { b.x = 1; }";
    const shaderc::SpvCompilationResult result = compiler.CompileGlslToSpv(text, shaderc_compute_shader, "a.comp", options);
    CHECK(result.GetCompilationStatus() == shaderc_compilation_status_success && decoration({result.cbegin(), result.cend()}, "b", BINDING) == 7);
    const auto wrong = compiler.CompileGlslToSpv("#version 450\nnonsense", shaderc_compute_shader, "b.comp");
    CHECK(wrong.GetNumErrors() > 0 && wrong.GetErrorMessage().find("b.comp:2:") == 0 && wrong.begin() == wrong.end());
}

int main() {
    CHECK(glslang::InitializeProcess());
    const Words words = a_program_of_two_stages();
    logs_name_the_string_and_its_line();
    tools_take(words);
    shaderc_compiles();
    std::vector<std::thread> threads;
    for (int count = 0; count < 4; count++) threads.emplace_back([&] { CHECK(a_program_of_two_stages() == words); });
    for (std::thread& thread : threads) thread.join();
    glslang::FinalizeProcess();
    return failures;
}
