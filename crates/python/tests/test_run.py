"""Running shaders on NumPy's arrays."""

import math

import numpy
import pytest
from numpy.testing import assert_array_equal

import shadewright

PARTICLES = """#version 450
struct Particle { vec3 position; uint steps; vec3 velocity; };
layout(binding = 0) buffer Particles { uint count; Particle particles[]; };
layout(binding = 1) buffer Trail { vec3 trail[]; };
layout(push_constant) uniform Step { float seconds; };
void main() {
    uint index = gl_GlobalInvocationID.x;
    trail[index] = particles[index].position;
    particles[index].position += seconds * particles[index].velocity;
    particles[index].steps++;
    atomicAdd(count, 1);
}
"""
PARTICLE = numpy.dtype([("position", "f4", 3), ("steps", "u4"), ("velocity", "f4", 3)])


def move(**changes):
    particles = numpy.array([([1, 2, 3], 7, [2, 0, 0]), ([4, 5, 6], 0, [0, 0, -2])], PARTICLE)
    resources = {"particles": particles, "trail": numpy.zeros((2, 3), "f4"), "count": 10, "seconds": 0.5}
    return shadewright.run(PARTICLES, resources | changes, groups=2, name="move.comp")


def test_padding_is_added_and_taken_away_again():
    results = move()
    assert_array_equal(results["trail"], [[1, 2, 3], [4, 5, 6]])
    assert results["particles"].dtype == PARTICLE
    assert_array_equal(results["particles"]["position"], [[2, 2, 3], [4, 5, 5]])
    assert_array_equal(results["particles"]["steps"], [8, 1])
    assert results["count"] == 12


def test_each_resource_comes_back_in_its_own_form_and_none_is_changed():
    positions = numpy.asfortranarray(numpy.arange(6, dtype=">f4").reshape(2, 3))
    results = move(particles={"position": positions, "velocity": numpy.ones(6, "f4")}, trail=[[0, 0, 0], [0, 0, 0]])
    assert results["trail"] == [[0, 1, 2], [3, 4, 5]]
    assert_array_equal(results["particles"]["position"], positions + 0.5)
    assert results["particles"]["velocity"].shape == (6,)
    assert positions[0, 0] == 0
    assert move(particles=[{"position": [math.inf]}, {}])["particles"][0]["position"][0] == math.inf


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"trail": numpy.zeros((2, 3))}, "`trail` holds float32, but the array is of float64"),
        ({"trail": numpy.zeros((3, 4), "f4")}, "`trail` has the shape (N, 3), but the array has (3, 4)"),
        ({"trail": numpy.zeros(6, "c8")}, "`trail`: a shader has no numbers of the type complex64"),
        ({"particles": {"steps": numpy.zeros(2, "i4")}}, "`particles.steps` holds uint32, but the array is of int32"),
        ({"particles": {"mass": numpy.zeros(2)}}, "`particles` has no member `mass`, only position, steps, velocity"),
        ({"count": -1}, "`count`: -1 is not a value of type U32"),
    ],
)
def test_data_that_does_not_fit_is_refused_by_name(changes, message):
    with pytest.raises(shadewright.ShaderError) as caught:
        move(**changes)
    assert caught.value.diagnostics[0].message == message


def test_undefined_behaviour_is_a_warning_at_its_line():
    with pytest.warns(shadewright.ShaderWarning) as caught:
        move(trail=numpy.zeros((1, 3), "f4"))
    assert caught[0].message.diagnostics[0].primary.line == 8


def test_wgsl_gets_its_overrides_and_writes_an_image():
    shader = """
        override level: f32;
        @group(0) @binding(0) var canvas: texture_storage_2d<r32float, write>;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
            textureStore(canvas, id.xy, vec4f(level * f32(id.x + 10 * id.y)));
        }"""
    canvas = numpy.zeros((2, 3), "f4")
    results = shadewright.run(shader, {"canvas": canvas}, groups=(3, 2), constants={"level": 0.5}, language="wgsl")
    assert_array_equal(results["canvas"], [[0, 0.5, 1], [5, 5.5, 6]])


def test_a_fragment_shader_samples_a_picture():
    shader = """#version 450
        layout(binding = 0) uniform sampler2D photo;
        layout(location = 0) in vec2 place;
        layout(location = 0) out vec4 colour;
        void main() { colour = texture(photo, place).bgra; }"""
    photo = numpy.arange(24, dtype="u1").reshape(2, 3, 4)
    settings = {"size": (3, 2), "samplers": {"photo": "nearest"}, "stage": "frag"}
    results = shadewright.run(shader, {"photo": photo}, eight_bits=True, **settings)
    assert_array_equal(results.picture, photo[..., [2, 1, 0, 3]])
    assert shadewright.run(shader, {"photo": photo}, **settings).picture.dtype == numpy.float32


def test_a_shadertoy_shader_counts_rows_from_the_bottom():
    shader = "void mainImage(out vec4 colour, vec2 pixel) { colour = vec4(pixel.y, iTime, iResolution.x, 0); }"
    picture = shadewright.run(shader, size=(1, 2), time=3).picture
    assert picture.tolist() == [[[1.5, 3, 1, 1]], [[0.5, 3, 1, 1]]]
