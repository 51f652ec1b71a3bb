#version 310 es
#pragma shader_stage(vertex)
#extension GL_EXT_shader_io_blocks : enable
layout(location = 0) in highp vec4 position;
layout(location = 1) in mat2 turn;
layout(location = 0) out Varyings { flat lowp int id; vec2 uv[2]; } to;
invariant gl_Position;
const struct Pair { float a, b; } pair = Pair(1.0, sqrt(4.0));

void main() {
    to.id = gl_VertexIndex % 3, to.uv = vec2[](turn * position.xy, vec2(pair.a, -pair.b));
    gl_Position = position;
    gl_PointSize = float(to.uv.length());
}
