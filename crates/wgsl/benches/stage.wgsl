// One stage of a particle solver. The large shader is many copies, with a number after each `_N`.
struct Contact_N {
    normal: vec3f,
    depth: f32,
    other: u32,
}

fn hash_N(cell: vec3i) -> u32 {
    var h = (u32(cell.x) * 73856093u) ^ (u32(cell.y) * 19349663u) ^ (u32(cell.z) * 83492791u);
    h = (h ^ (h >> 16u)) * 0x45d9f3bu;
    return h % arrayLength(&cells);
}

fn collide_N(a: Particle, b: Particle, index: u32) -> Contact_N {
    let between = a.position - b.position;
    let gap = length(between) - (a.radius + b.radius);
    if gap >= 0.0 || dot(between, between) < 1e-12 {
        return Contact_N(vec3f(), 0.0, index);
    }
    return Contact_N(normalize(between), -gap, index);
}

fn stage_N(index: u32, impulse: ptr<function, vec3f>) {
    let own = particles[index];
    let home = vec3i(floor(own.position / settings.cell_size));
    var contacts: array<Contact_N, 8>;
    var count = 0u;
    for (var corner = 0; corner < 27; corner++) {
        let range = cells[hash_N(home + vec3(corner % 3, corner / 3 % 3, corner / 9) - 1)];
        var at = range.x;
        while at < range.y && count < 8u {
            let contact = collide_N(own, particles[at], at);
            if contact.depth > 0.0 && at != index {
                contacts[count] = contact;
                count += 1u;
            }
            at++;
        }
    }
    for (var i = 0u; i < count; i++) {
        let closing = dot(own.velocity - particles[contacts[i].other].velocity, contacts[i].normal);
        switch settings.model {
            case 0u: { *impulse += contacts[i].normal * contacts[i].depth * settings.stiffness; }
            case 1u, 2u: { *impulse -= contacts[i].normal * min(closing, 0.0) * mix(1.0, 2.0, settings.bounce); }
            default: { *impulse *= clamp(1.0 - contacts[i].depth, 0.5, 1.0); }
        }
    }
}
