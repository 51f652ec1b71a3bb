"""Times compiling a small kernel and running it on 1,024 numbers, through the installed package."""

import statistics
import timeit

import numpy

import shadewright

KERNELS = {
    "axpy.comp": """#version 450
        layout(local_size_x = 64) in;
        layout(binding = 0) readonly buffer X { float x[]; };
        layout(binding = 1) buffer Y { float y[]; };
        void main() { y[gl_GlobalInvocationID.x] += 2.0 * x[gl_GlobalInvocationID.x]; }""",
    "axpy.wgsl": """
        @group(0) @binding(0) var<storage> x: array<f32>;
        @group(0) @binding(1) var<storage, read_write> y: array<f32>;
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { y[id.x] += 2.0 * x[id.x]; }""",
}


def median_seconds(name: str) -> float:
    numbers = numpy.arange(1024, dtype=numpy.float32)

    def once() -> None:
        shadewright.run(KERNELS[name], {"x": numbers, "y": numbers}, groups=16, name=name)

    return statistics.median(timeit.repeat(once, number=1, repeat=1000))


for kernel in KERNELS:
    print(f"{kernel}: {median_seconds(kernel) * 1e3:.2f} ms")
