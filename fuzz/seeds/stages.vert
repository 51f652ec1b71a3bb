// -R --aml --amb -gVS
#version 460
#pragma shader_stage(vertex)
struct Look { sampler2D image; float gain[2]; };
uniform Look look;
uniform mat4 view = mat4(1);
uniform atomic_uint drawn;
in dvec3 at;
out Varyings { vec2 uv; flat int id; } to;
layout(xfb_buffer = 1, xfb_offset = 16) out vec4 kept;
void main() { kept = gl_Position = view * textureLod(look.image, to.uv = vec2(at), look.gain[1]); to.id = gl_VertexID; }
//--
#version 460
#pragma shader_stage(tesscontrol)
layout(vertices = 3) out;
in Varyings { vec2 uv; flat int id; } from[];
patch out float bend;
void main() { gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position; gl_TessLevelOuter[1] = bend = from[2].uv.x; }
//--
#version 460
#pragma shader_stage(geometry)
layout(triangles, invocations = 2) in;
layout(line_strip, max_vertices = 2) out;
out float gl_ClipDistance[];
out vec3 shade;
void main() { gl_ClipDistance[1] = shade.x = gl_in.length(); EmitVertex(); EndPrimitive(); }
//--
#version 460
#pragma shader_stage(fragment)
uniform atomic_uint drawn;
uniform bool on;
centroid in vec3 shade;
layout(input_attachment_index = 0) uniform subpassInput before;
layout(depth_less) out float gl_FragDepth;
out vec4 color;
void main() { color = on ? subpassLoad(before) : interpolateAtSample(shade, 1).xxyz; gl_FragDepth = atomicCounterIncrement(drawn); }
