enable f16, subgroups;
diagnostic(off, derivative_uniformity);
alias Row = array<vec3<f32>, 2>;
struct Item { @align(16) m: mat2x2f, rows: Row, @size(8) h: f16 }
struct Data { count: atomic<u32>, items: array<Item> }
@id(1) override size: u32 = 4;
const table = array(1, -2, 0x3 << 1u);
const_assert table[2] > abs(-1.5);
@group(0) @binding(0) var<storage, read_write> data: Data;
@group(0) @binding(1) var<uniform> one: Item;
@group(0) @binding(2) var image: texture_2d<f32>;
@group(0) @binding(3) var nearest: sampler;
var<workgroup> part: array<i32, size>;
var<private> calls = 0;

fn find(p: ptr<function, vec3f>, item: ptr<storage, Item, read_write>) -> i32 {
    loop {
        for (var i = 0; i < 2; i++) {
            if (*item).rows[i].x > p.z || calls / i == 1 { return i; }
            (*p).y %= frexp(p.x).fract;
        }
        continuing { calls++; break if calls >= 3; }
    }
    return table[calls];
}

@compute @workgroup_size(size)
fn main(@builtin(local_invocation_index) id: u32) {
    var p = vec3(f32(id), 1e-2, .5);
    switch find(&p, &data.items[arrayLength(&data.items) - 1]) {
        case 0, 1: { part[id] = bitcast<i32>(p.x); }
        default { _ = atomicCompareExchangeWeak(&data.count, 1, id).exchanged; }
    }
    let first = workgroupUniformLoad(&part[0]);
    data.items[id] = Item(one.m * transpose(one.m), one.rows, f16(subgroupAdd(select(first, 2, p.y < 0))));
}

@fragment
fn paint(@location(0) @interpolate(linear, centroid) uv: vec2f) -> @location(0) vec4f {
    if uv.x < 0 { discard; }
    return textureSample(image, nearest, uv, vec2(1, -1)) + textureLoad(image, vec2u(dpdx(uv)), 0);
}
