/* What glslang's C++ interface needs beyond its C interface. A program has no need to call these. */
#ifndef SHADEWRIGHT_GLSLANG_INCLUDE_SHADEWRIGHT_H
#define SHADEWRIGHT_GLSLANG_INCLUDE_SHADEWRIGHT_H

#include "glslang_c_interface.h"

#ifdef __cplusplus
extern "C" {
#endif

/* These go on from `glslang_shader_options_t`. */
typedef enum {
    SHADEWRIGHT_GLSLANG_INVERT_Y = 1 << 8,
    SHADEWRIGHT_GLSLANG_NO_STORAGE_FORMAT = 1 << 9,
    SHADEWRIGHT_GLSLANG_NAN_CLAMP = 1 << 10,
    SHADEWRIGHT_GLSLANG_DISCARD_IS_TERMINATE = 1 << 11,
    SHADEWRIGHT_GLSLANG_COMBINE_SAMPLERS = 1 << 12,
    SHADEWRIGHT_GLSLANG_COMPILE_ONLY = 1 << 13,
    SHADEWRIGHT_GLSLANG_DEBUG_INFO = 1 << 14
} shadewright_glslang_option_t;

/* A variable or a block that reflection has found. */
typedef struct {
    const char* name;
    int offset, gl_type, size, index, binding, stages, members, array_stride, top_level_array_stride;
} shadewright_glslang_object_t;

/* Takes the language, the stage, the client and the target from `input`. */
void shadewright_glslang_shader_set_environment(glslang_shader_t* shader, const glslang_input_t* input);
/* The text for inputs whose code is null. `lengths` and `names` may be null; a negative length is up to a zero. */
void shadewright_glslang_shader_set_strings(glslang_shader_t* shader, const char* const* strings, const int* lengths,
                                            const char* const* names, size_t count);
void shadewright_glslang_shader_set_option(glslang_shader_t* shader, unsigned int bits, bool is_on);
void shadewright_glslang_shader_set_uniform_base(glslang_shader_t* shader, unsigned int base);
void shadewright_glslang_shader_set_uniform_location(glslang_shader_t* shader, const char* name, unsigned int location);
void shadewright_glslang_shader_set_block_storage(glslang_shader_t* shader, const char* name, size_t storage);
/* A null name and a negative number change nothing. */
void shadewright_glslang_shader_set_default_block(glslang_shader_t* shader, bool is_for_counters, const char* name, int set, int binding);

/* Gives the report as text, or null after an error. */
const char* shadewright_glslang_program_reflect(glslang_program_t* program, unsigned int options);
/* The sections are uniforms, uniform blocks, buffer variables, buffer blocks, inputs and outputs. */
bool shadewright_glslang_program_get_object(glslang_program_t* program, size_t section, size_t index, shadewright_glslang_object_t* object);
unsigned int shadewright_glslang_program_get_local_size(glslang_program_t* program, size_t axis);

#ifdef __cplusplus
}
#endif

#endif
