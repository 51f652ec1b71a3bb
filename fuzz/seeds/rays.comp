#version 460
#pragma shader_stage(raygen)
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_query : require
#extension GL_EXT_scalar_block_layout : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(shaderRecordEXT, scalar) buffer Record { vec3 origin; mat3x4 turn; };
layout(location = 1) rayPayloadEXT struct Hit { vec4 color; bool missed; } hit;
layout(location = 0) callableDataEXT float given;
bool step(rayQueryEXT query) { return rayQueryProceedEXT(query); }
void main() {
    traceRayEXT(scene, gl_RayFlagsOpaqueEXT, 0xff, 0, 0, 0, origin, 0.0, vec3(gl_LaunchIDEXT), 9.0, 1);
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 1, origin, 0.0, hit.color * turn, 1.0);
    while (step(query)) given += rayQueryGetIntersectionTEXT(query, false);
    executeCallableEXT(0, 0);
}
//--
#version 460
#pragma shader_stage(mesh)
#extension GL_EXT_mesh_shader : require
layout(local_size_x = 2) in;
layout(triangles, max_vertices = 3, max_primitives = 1) out;
taskPayloadSharedEXT uint first;
layout(location = 0) perprimitiveEXT out vec4 tint[];
void main() {
    SetMeshOutputsEXT(3, 1);
    gl_MeshVerticesEXT[first].gl_Position.xy = tint[0].zw += 1.0;
    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
    gl_MeshPrimitivesEXT[0].gl_CullPrimitiveEXT = false;
}
