/* Older releases of glslang declare `SpvOptions` here. */
#ifndef SHADEWRIGHT_GLSLANG_SPIRV_SPVTOOLS_H
#define SHADEWRIGHT_GLSLANG_SPIRV_SPVTOOLS_H

#include "GlslangToSpv.h"

#endif
