/* The word after the number in `#version`. */
#ifndef SHADEWRIGHT_GLSLANG_MACHINEINDEPENDENT_VERSIONS_H
#define SHADEWRIGHT_GLSLANG_MACHINEINDEPENDENT_VERSIONS_H

typedef enum : unsigned {
    EBadProfile = 0, ENoProfile = 1 << 0, ECoreProfile = 1 << 1, ECompatibilityProfile = 1 << 2,
    EEsProfile = 1 << 3, EProfileCount,
} EProfile;

#endif
