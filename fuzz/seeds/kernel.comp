#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : enable
#extension GL_KHR_shader_subgroup_arithmetic : enable
#extension GL_KHR_shader_subgroup_ballot : enable
#define JOIN(a, b) a##b
#define COUNT (2 + 2)
#if defined(COUNT) && COUNT > 3 || __VERSION__ < 400
#line 20
#elif 1
#error no
#endif
layout(local_size_x = 4, local_size_y_id = 1) in;
layout(constant_id = 0) const int N = 3;
struct Item { mat2x3 m; float w[2]; bvec2 on; };
layout(buffer_reference) buffer Node { int64_t key; };
layout(push_constant) uniform Roots { Node root; float16_t gain; };
layout(std430, binding = 0) buffer Data { layout(row_major) Item one; uint8_t small; dvec2 wide; ivec4 v[]; } data;
layout(binding = 1, r32ui) uniform uimage2D counts;
const int table[COUNT] = {1, -2, 0x3, 04};
shared float part[N * 2];
int calls = 0;

int find(Item item, inout vec3 p, out float rest) {
    rest = modf(p.x, p.y);
    for (int i = 0; i < N; i++) {
        do {
            if (item.w[i & 1] > p.z) return i;
            p.zx *= item.m[1].yy;
        } while (++calls < 2 && item.on.x);
    }
    return -1;
}

void main() {
    uint JOIN(i, d) = gl_LocalInvocationIndex;
    vec3 p = vec3(id, 1e-2, .5);
    float rest, list[4];
    [[unroll]] for (int i = 0; i < 4; i++) list[i] = float(table[i] << 1) * gain;
    switch (find(data.one, p, rest)) {
    case 0: part[id] = list[id];
    case 1: break;
    default: imageAtomicAdd(counts, ivec2(p.xy), subgroupBallot(rest > 0.0).x);
    }
    barrier();
    data.one.m = outerProduct(p, p.xy) * inverse(mat2(2.0));
    data.v[data.v.length() - 1].wx = id > 1u ? ivec2(subgroupAdd(part[0]), root.key) : ivec2(data.small, data.wide.y);
}
