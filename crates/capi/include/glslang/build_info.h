/* The release of glslang whose language and interfaces these are. */
#ifndef SHADEWRIGHT_GLSLANG_BUILD_INFO_H
#define SHADEWRIGHT_GLSLANG_BUILD_INFO_H

#define GLSLANG_VERSION_MAJOR 16
#define GLSLANG_VERSION_MINOR 6
#define GLSLANG_VERSION_PATCH 0
#define GLSLANG_VERSION_FLAVOR ""

/* Above zero if this release is the later one. */
#define SHADEWRIGHT_GLSLANG_LEAD(major, minor, patch) \
    (GLSLANG_VERSION_MAJOR != (major)   ? GLSLANG_VERSION_MAJOR - (major) \
     : GLSLANG_VERSION_MINOR != (minor) ? GLSLANG_VERSION_MINOR - (minor) \
                                        : GLSLANG_VERSION_PATCH - (patch))
#define GLSLANG_VERSION_GREATER_THAN(major, minor, patch) (SHADEWRIGHT_GLSLANG_LEAD(major, minor, patch) > 0)
#define GLSLANG_VERSION_GREATER_OR_EQUAL_TO(major, minor, patch) (SHADEWRIGHT_GLSLANG_LEAD(major, minor, patch) >= 0)
#define GLSLANG_VERSION_LESS_THAN(major, minor, patch) (SHADEWRIGHT_GLSLANG_LEAD(major, minor, patch) < 0)
#define GLSLANG_VERSION_LESS_OR_EQUAL_TO(major, minor, patch) (SHADEWRIGHT_GLSLANG_LEAD(major, minor, patch) <= 0)

#endif
