struct Camera {
    view_projection: mat4x4f,
    eye: vec3f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(1) @binding(0) var albedo: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;

const SUN = vec3(0.36, 0.8, 0.48);

@vertex
fn vertex(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) uv: vec2f) -> Surface {
    return Surface(camera.view_projection * vec4(position, 1.0), position, normal, uv);
}

// Blinn-Phong, with one directional light.
fn shade(colour: vec3f, normal: vec3f, towards_eye: vec3f) -> vec3f {
    let diffuse = max(dot(normal, SUN), 0.0);
    let specular = pow(max(dot(normal, normalize(SUN + towards_eye)), 0.0), 32.0);
    return colour * (0.1 + diffuse) + specular;
}

@fragment
fn fragment(surface: Surface) -> @location(0) vec4f {
    let texel = textureSample(albedo, bilinear, surface.uv);
    return vec4(shade(texel.rgb, normalize(surface.normal), normalize(camera.eye - surface.world)), texel.a);
}
