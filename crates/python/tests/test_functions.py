"""Compiling, translating and the other functions on one shader."""

import pickle
import shutil
import subprocess
import sysconfig
import threading

import pytest

import shadewright

FRAGMENT = """#version 450
layout(set = 1, binding = 2) uniform Light { vec3 direction; float power; };
layout(location = 0) out vec4 colour;
void main() { colour = vec4(direction * power * GAIN, 1.0); }
"""
OPTIONS = {"name": "lit.frag", "defines": {"GAIN": 2.0}}


def test_the_command_is_installed_and_gives_the_same_module(tmp_path):
    (tmp_path / "lit.frag").write_text(FRAGMENT)
    command = shutil.which("shadewright", path=sysconfig.get_path("scripts"))
    subprocess.run([command, "compile", "lit.frag", "-DGAIN=2.0", "-o", "lit.spv"], cwd=tmp_path, check=True)
    assert (tmp_path / "lit.spv").read_bytes() == shadewright.compile(FRAGMENT, **OPTIONS)


def test_an_error_prints_as_the_commands_does_and_has_its_place(tmp_path):
    (tmp_path / "lit.frag").write_text(FRAGMENT)
    command = shutil.which("shadewright", path=sysconfig.get_path("scripts"))
    printed = subprocess.run([command, "compile", "lit.frag"], cwd=tmp_path, capture_output=True, check=False).stderr
    with pytest.raises(shadewright.ShaderError) as caught:
        shadewright.compile(FRAGMENT, name="lit.frag")
    error = pickle.loads(pickle.dumps(caught.value))
    assert str(error) == printed.decode().strip()
    place = error.diagnostics[0].primary
    assert (place.file, place.line, place.column, place.end_column) == ("lit.frag", 4, 49, 53)


def test_a_warning_is_issued_at_the_callers_line():
    text = "#version 450\n#extension GL_NOT_one : warn\nvoid main() {}"
    with pytest.warns(shadewright.ShaderWarning, match="GL_NOT_one") as caught:
        shadewright.compile(text, stage="comp")
    assert caught[0].filename == __file__
    with pytest.raises(shadewright.ShaderError, match="GL_NOT_one"):
        shadewright.compile(text, stage="comp", warnings="as_errors")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"optimise": True}, "unknown field `optimise`"),
        ({"stage": 3}, "stage"),
        ({"language": "c"}, "glsl"),
    ],
)
def test_a_wrong_option_is_a_type_error(options, words):
    with pytest.raises(TypeError, match=words):
        shadewright.compile(FRAGMENT, **OPTIONS, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_finds_its_includes(tmp_path, encoding):
    (tmp_path / "gain.glsl").write_text("#define GAIN 2.0\n", encoding)
    (tmp_path / "lit.frag").write_text(FRAGMENT.replace("450\n", '450\n#include "gain.glsl"\n'), encoding)
    assert "OpConstant %float 2" in shadewright.disassemble(tmp_path / "lit.frag")


def test_text_reads_no_file_unless_it_is_given_folders(tmp_path):
    (tmp_path / "main.glsl").write_text("void main() {}")
    text = f'#version 450\n#include "{(tmp_path / "main.glsl").as_posix()}"\n'
    with pytest.raises(shadewright.ShaderError, match="include_folders"):
        shadewright.compile(text, stage="comp")
    assert shadewright.compile("#version 450\n#include <main.glsl>\n", stage="comp", include_folders=[tmp_path])


def test_wesl_imports_from_its_folder(tmp_path):
    (tmp_path / "sizes.wesl").write_text("@if(WIDE) const SIDE = 64; @if(!WIDE) const SIDE = 8;")
    (tmp_path / "main.wesl").write_text("import package::sizes::SIDE; @compute @workgroup_size(SIDE) fn main() {}")
    facts = shadewright.reflect(tmp_path / "main.wesl", defines={"WIDE": True})
    assert facts["entry_points"][0]["workgroup_size"][0] == {"value": 64}


@pytest.mark.parametrize(
    ("language", "words"),
    [("essl", "#version 310 es"), ("hlsl", "register(b5"), ("msl", "[[buffer(5)]]"), ("wgsl", "@binding(5)")],
)
def test_a_module_is_translated_with_the_bindings_asked_for(language, words):
    module = shadewright.compile(FRAGMENT, **OPTIONS)
    translation = shadewright.translate(module, language, bindings={(1, 2): (0, 5)})
    assert words in translation.text
    assert translation.bindings[0]["target"] == {"set": 0, "binding": 5}


def test_a_module_is_optimised_listed_and_assembled_again():
    module = shadewright.compile(FRAGMENT, **OPTIONS)
    small = shadewright.optimize(module, strip_debug=True)
    assert len(small) < len(module)
    shadewright.validate(small, target_env="vulkan1.0")
    listing = shadewright.disassemble(small, no_header=True, raw_ids=True)
    assert len(shadewright.compile(listing, language="spvasm")) == len(small)


@pytest.mark.parametrize("function", [shadewright.validate, shadewright.optimize, shadewright.reflect, shadewright.run])
def test_a_broken_module_is_an_error(function):
    with pytest.raises(shadewright.ShaderError):
        function(shadewright.compile(FRAGMENT, **OPTIONS)[:-6])


def test_other_threads_run_while_a_shader_does():
    endless = "#version 450\nlayout(binding = 0) buffer B { uint n; };\nvoid main() { for (;;) n++; }"
    has_begun, errors, turns = threading.Event(), [], 0

    def work():
        has_begun.set()
        with pytest.raises(shadewright.ShaderError) as caught:
            shadewright.run(endless, {"n": 0}, stage="comp", max_steps=50_000_000)
        errors.append(caught.value)

    shadewright.run("#version 450\nvoid main() {}", stage="comp")
    worker = threading.Thread(target=work)
    worker.start()
    has_begun.wait()
    while worker.is_alive():
        worker.join(0.001)
        turns += 1
    assert "still running" in str(errors[0])
    assert turns > 10
