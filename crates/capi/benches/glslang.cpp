// Times glslang's C++ interface in one process. Build it against each library, and give it a shader:
//
//     c++ -O2 glslang.cpp -I PREFIX/include -L PREFIX/lib -lglslang -lSPIRV -lglslang-default-resource-limits
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <sstream>

// Milliseconds of CPU time.
static double now() { return 1e3 * double(std::clock()) / CLOCKS_PER_SEC; }

static void compile(const char* text, EShLanguage stage) {
    glslang::TShader shader(stage);
    glslang::TProgram program;
    shader.setStrings(&text, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
    program.addShader(&shader);
    if (!shader.parse(GetDefaultResources(), 450, false, EShMsgDefault) || !program.link(EShMsgDefault)) {
        std::printf("%s%s", shader.getInfoLog(), program.getInfoLog());
        std::exit(1);
    }
    std::vector<unsigned> words;
    glslang::GlslangToSpv(*program.getIntermediate(stage), words);
}

int main(int count, char** arguments) {
    if (count != 2) return std::puts("usage: glslang FILE.vert|FILE.frag|FILE.comp"), 2;
    const std::string name = arguments[1], suffix = name.substr(name.rfind('.') + 1);
    const EShLanguage stage = suffix == "vert" ? EShLangVertex : suffix == "frag" ? EShLangFragment : EShLangCompute;
    std::ostringstream file;
    file << std::ifstream(name).rdbuf();
    const std::string text = file.str();

    double start = now();
    glslang::InitializeProcess();
    compile(text.c_str(), stage);
    const double first = now() - start;
    double least = first;
    for (int round = 0; round < 50; round++) {
        start = now();
        compile(text.c_str(), stage);
        least = std::min(least, now() - start);
    }
    std::printf("first %.3f ms, later %.3f ms\n", first, least);
}
