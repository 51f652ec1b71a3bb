/* The usual resource limits, for glslang's C++ interface. */
#ifndef SHADEWRIGHT_GLSLANG_PUBLIC_RESOURCELIMITS_H
#define SHADEWRIGHT_GLSLANG_PUBLIC_RESOURCELIMITS_H

#include <string>

#include "../Include/ResourceLimits.h"
#include "resource_limits_c.h"

static_assert(sizeof(TBuiltInResource) == sizeof(glslang_resource_t), "both interfaces have the same limits");

inline TBuiltInResource* GetResources() { return reinterpret_cast<TBuiltInResource*>(glslang_resource()); }
inline const TBuiltInResource* GetDefaultResources() { return reinterpret_cast<const TBuiltInResource*>(glslang_default_resource()); }
inline std::string GetDefaultTBuiltInResourceString() { return glslang_default_resource_string(); }
inline void DecodeResourceLimits(TBuiltInResource* resources, char* text) {
    glslang_decode_resource_limits(reinterpret_cast<glslang_resource_t*>(resources), text);
}

#endif
