// A Julia set: how soon each point escapes when it is squared and moved, again and again.

const SEED = vec2f(-0.79, 0.15);
const MOST_STEPS = 100;

fn escape_time(start: vec2f) -> f32 {
    var z = start;
    for (var count = 0; count < MOST_STEPS; count++) {
        if dot(z, z) > 64.0 {
            return f32(count) - log2(log2(dot(z, z))) + 3.0;
        }
        z = vec2f(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + SEED;
    }
    return f32(MOST_STEPS);
}

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let time = escape_time((uv - 0.5) * vec2f(3.3, 2.2)) / MOST_STEPS;
    return vec4f(0.5 - 0.5 * cos(time * vec3f(4.0, 6.0, 10.0)), 1.0);
}
