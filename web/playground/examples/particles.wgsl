// One step of particles that fall, and bounce off the floor.

struct Particle {
    position: vec2f,
    velocity: vec2f,
}

const GRAVITY = vec2f(0.0, -9.8);

@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(1) var<uniform> seconds: f32;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&particles) {
        return;
    }
    var particle = particles[id.x];
    particle.velocity += seconds * GRAVITY;
    particle.position += seconds * particle.velocity;
    if particle.position.y < 0.0 {
        particle.position.y *= -1.0;
        particle.velocity.y *= -0.8;
    }
    particles[id.x] = particle;
}
