/* The usual resource limits, for glslang's C interface. */
#ifndef SHADEWRIGHT_GLSLANG_PUBLIC_RESOURCE_LIMITS_C_H
#define SHADEWRIGHT_GLSLANG_PUBLIC_RESOURCE_LIMITS_C_H

#include "../Include/glslang_c_interface.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Limits for the caller to fill. They start at zero. */
glslang_resource_t* glslang_resource(void);
const glslang_resource_t* glslang_default_resource(void);
/* The defaults, as the text of a `.conf` file. */
const char* glslang_default_resource_string(void);
/* Applies such a text. */
void glslang_decode_resource_limits(glslang_resource_t* resources, char* text);

#ifdef __cplusplus
}
#endif

#endif
