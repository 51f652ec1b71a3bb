// The source of kernel.dxo: dxc -T cs_6_2 -Zi -Qembed_debug
struct Body { float mass; int contacts[3]; };

RWStructuredBuffer<Body> bodies : register(u0);
cbuffer Settings { uint steps; double scale; }
groupshared uint counts[64];
static const float weights[4] = { 1.5, 0.1, -3, 1e30 };

[RootSignature("UAV(u0), CBV(b0), StaticSampler(s0, mipLODBias = 0.1)")]
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    uint seen;
    float sum = 0;
    InterlockedAdd(counts[id.x], 1, seen);
    InterlockedCompareExchange(counts[1], 2, seen, seen);
    [loop] for (uint i = 0; i < steps; i++) {
        switch (i) {
        case 1: sum += weights[seen & 3]; break;
        case 5: continue;
        default: sum *= scale;
        }
    }
    bodies[id.x].mass = sum;
}
