/* Lists a module. */
#ifndef SHADEWRIGHT_GLSLANG_SPIRV_DISASSEMBLE_H
#define SHADEWRIGHT_GLSLANG_SPIRV_DISASSEMBLE_H

#include <iostream>
#include <vector>

#include "../../spirv-tools/libspirv.hpp"

namespace spv {

// The listing is in the style of spirv-dis. In place of a module that cannot be read, it says why.
inline void Disassemble(std::ostream& out, const std::vector<unsigned int>& words) {
    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { out << message << '\n'; });
    std::string listing;
    tools.Disassemble(words, &listing, SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES);
    out << listing;
}

} // namespace spv

#endif
