/* Makes the module of one stage of a linked program. */
#ifndef SHADEWRIGHT_GLSLANG_SPIRV_GLSLANGTOSPV_H
#define SHADEWRIGHT_GLSLANG_SPIRV_GLSLANGTOSPV_H

#include <cstdio>
#include <string>
#include <vector>

#include "../Public/ShaderLang.h"
#include "Logger.h"

namespace glslang {

struct SpvOptions {
    bool generateDebugInfo = false, stripDebugInfo = false;
    bool disableOptimizer = true, optimizeSize = false, optimizePerformance = false;
    bool disassemble = false, validate = false;
    bool emitNonSemanticShaderDebugInfo = false, emitNonSemanticShaderDebugSource = false;
    bool compileOnly = false, optimizerAllowExpandedIDBound = false;
    const char *compilerSignature = nullptr, *commandLineArguments = nullptr, *currentWorkingDirectory = nullptr;
};

inline void GetSpirvVersion(std::string& version) { version = "0x00010600, Revision 1"; }
inline int GetSpirvGeneratorVersion() { return 11; }

// Appends the module to `words`. After an error there is none, and the logger says why.
inline void GlslangToSpv(const TIntermediate& stage, std::vector<unsigned int>& words, spv::SpvBuildLogger* logger, SpvOptions* options = nullptr) {
    const SpvOptions it = options ? *options : SpvOptions();
    glslang_spv_options_t given = {
        it.generateDebugInfo, it.stripDebugInfo, it.disableOptimizer, it.optimizeSize, it.optimizePerformance, it.disassemble, it.validate,
        it.emitNonSemanticShaderDebugInfo, it.emitNonSemanticShaderDebugSource, it.compileOnly, it.optimizerAllowExpandedIDBound,
        it.compilerSignature, it.commandLineArguments, it.currentWorkingDirectory,
    };
    glslang_program_SPIRV_generate_with_options(stage.program, stage.stage, &given);
    const unsigned int* first = glslang_program_SPIRV_get_ptr(stage.program);
    words.insert(words.end(), first, first + glslang_program_SPIRV_get_size(stage.program));
    const char* messages = glslang_program_SPIRV_get_messages(stage.program);
    if (messages && logger) logger->add(messages);
}

inline void GlslangToSpv(const TIntermediate& stage, std::vector<unsigned int>& words, SpvOptions* options = nullptr) {
    GlslangToSpv(stage, words, nullptr, options);
}

inline bool OutputSpvBin(const std::vector<unsigned int>& words, const char* path) {
    std::FILE* file = path ? std::fopen(path, "wb") : nullptr;
    const bool isWritten = file && std::fwrite(words.data(), sizeof words[0], words.size(), file) == words.size();
    return file && std::fclose(file) == 0 && isWritten;
}

} // namespace glslang

#endif
