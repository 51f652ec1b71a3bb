// -g
#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_null_initializer : require
#extension GL_EXT_debug_printf : require
#extension GL_EXT_buffer_reference2 : require
#pragma use_vulkan_memory_model
layout(constant_id = 1) const uint SIDE = 16;
layout(constant_id = 2) const bool WIDE = false;
const uvec2 SHAPE = uvec2(SIDE / 2u, WIDE ? 4 : 8).yx;
layout(buffer_reference, buffer_reference_align = 8) buffer Link { Link next; i16vec2 pair; };
layout(binding = 0) coherent buffer Data { Link head; layout(offset = 32) float16_t halves[]; } data[2];
shared Tile { uint words[SHAPE.y]; } tile = {};

void main() {
    coopmat<float16_t, gl_ScopeSubgroup, SIDE, 16, gl_MatrixUseA> a;
    coopMatLoad(a, data[1].halves, 0, SIDE, gl_CooperativeMatrixLayoutRowMajor);
    for (int i = 0; i < a.length(); ++i) a[i] *= float16_t(abs((data[0].head + i).next.pair.x));
    coopMatStore(-a, data[0].halves, atomicLoad(tile.words[0], gl_ScopeWorkgroup, 0, 0), 8, 0);
    debugPrintfEXT("%u\n", SHAPE.x);
}
