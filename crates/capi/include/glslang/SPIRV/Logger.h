/* Collects what `GlslangToSpv` has to say. */
#ifndef SHADEWRIGHT_GLSLANG_SPIRV_LOGGER_H
#define SHADEWRIGHT_GLSLANG_SPIRV_LOGGER_H

#include <string>

namespace spv {

class SpvBuildLogger {
public:
    void warning(const std::string& message) { add("warning: " + message + "\n"); }
    void error(const std::string& message) { add("error: " + message + "\n"); }
    void add(const std::string& lines) { messages += lines; }
    std::string getAllMessages() const { return messages; }

private:
    std::string messages;
};

} // namespace spv

#endif
