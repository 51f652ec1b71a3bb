import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { load, ShaderError } from "shadewright";
import { load as loadGlsl } from "shadewright/glsl";

const { compile, translate, reflect, validate, optimize, disassemble, run, editor } = await load();
const small = await loadGlsl();

const FRAGMENT = `#version 450
layout(set = 1, binding = 2) uniform Light { vec3 direction; float power; };
layout(location = 0) out vec4 colour;
void main() { colour = vec4(direction * power * GAIN, 1.0); }`;
const OPTIONS = { name: "lit.frag", defines: { GAIN: 2 } };

test("both modules give the same SPIR-V", () => {
  const words = small.compile(FRAGMENT, OPTIONS);
  assert.equal(words[0], 0x07230203);
  assert.deepEqual(words, compile(FRAGMENT, OPTIONS));
});

test("the module for GLSL is under 500 kB gzipped", () => {
  const { length } = gzipSync(readFileSync(new URL(import.meta.resolve("shadewright/glsl.wasm"))), { level: 9 });
  assert(length < 500_000, `it has ${length} bytes`);
});

test("an error shows its line, and has its place as data", () => {
  assert.throws(
    () => compile(FRAGMENT, { name: "lit.frag" }),
    (error) => {
      assert(error instanceof ShaderError);
      assert.match(error.message, /lit\.frag:4:49\n.*\n4 \| void main/);
      assert.equal(error.diagnostics[0].primary.end_column, 53);
      return true;
    },
  );
});

test("warnings go to the callback", () => {
  const reports = [];
  const text = "#version 450\n#extension GL_NOT_one : warn\nvoid main() {}";
  small.compile(text, { stage: "comp", onWarning: (report) => reports.push(report) });
  assert.match(reports.join(), /GL_NOT_one/);
});

test("a misspelt option is refused, and one that is undefined is left out", () => {
  assert.throws(() => compile(FRAGMENT, { ...OPTIONS, targetenv: "vulkan1.2" }), /`targetenv`.*`targetEnv`/);
  assert.throws(() => small.compile(FRAGMENT, { ...OPTIONS, optimization: "size" }), /lacks the `opt` feature/);
  assert.equal(compile(FRAGMENT, { ...OPTIONS, targetEnv: "vulkan1.2", debugInfo: undefined })[1], 0x10500);
});

test("includes are asked for beside the file that names them", () => {
  const files = { "lib/a.glsl": '#include "../b.glsl"', "b.glsl": "void main() {}" };
  const text = '#version 450\n#include "lib/a.glsl"\n';
  assert(small.compile(text, { name: "a.comp", include: (path) => files[path] }).length > 5);
  const refuse = () => assert.fail("no disk");
  assert.throws(() => small.compile(text, { name: "a.comp", include: refuse }), /a\.comp:2.*no disk/);
  assert.throws(() => small.compile(text, { name: "a.comp", include: async () => "" }), /a string at once/);
});

test("WESL imports through the same callback", () => {
  const include = (path) => ({ "sizes.wesl": "const SIDE = 8;" })[path];
  const text = "import package::sizes::SIDE; @compute @workgroup_size(SIDE) fn main() {}";
  assert.equal(reflect(text, { name: "main.wesl", include }).entry_points[0].workgroup_size[0].value, 8);
});

test("the deepest nesting fits the stack, and deeper nesting is an error", () => {
  const nested = (depth) => `${"(1 + ".repeat(depth)}n${")".repeat(depth)}`;
  const shaders = {
    "a.comp": (depth) =>
      `#version 450\nlayout(binding = 0) buffer B { int n; };\nvoid main() { n = ${nested(depth)}; }`,
    "a.wgsl": (depth) => `var<private> n = 1;\n@compute @workgroup_size(1) fn main() { n = ${nested(depth)}; }`,
  };
  for (const [name, shader] of Object.entries(shaders)) {
    const outcomes = new Set();
    for (let depth = 16; depth < 20000; depth = Math.ceil(depth * 1.2)) {
      try {
        outcomes.add(typeof translate(shader(depth), { name, to: "hlsl" }).text);
      } catch (error) {
        outcomes.add(error.name);
      }
    }
    assert.deepEqual([...outcomes], ["string", "ShaderError"]);
  }
});

test("a module is optimised, validated, listed and translated", () => {
  const words = optimize(compile(FRAGMENT, OPTIONS), { stripDebug: true });
  validate(words.buffer, { targetEnv: "vulkan1.0" });
  assert.doesNotMatch(disassemble(words), /OpName/);
  assert.throws(() => validate(words.subarray(0, -1)), ShaderError);
  const moved = [
    [1, 2],
    [0, 5],
  ];
  const { text, bindings } = translate(words, { to: "msl", languageVersion: "2.1", bindings: [moved] });
  assert.match(text, /\[\[buffer\(5\)\]\]/);
  assert.deepEqual(bindings[0].target, { set: 0, binding: 5 });
});

test("a kernel runs on typed arrays and plain values", () => {
  const text = `#version 450
    #extension GL_ARB_gpu_shader_int64 : require
    layout(binding = 0) buffer Data { uint64_t total; float most; vec3 points[]; };
    void main() { points[1] = points[0].zyx; total += 2ul; most *= -1.0; }`;
  const points = Float32Array.of(1, 2, 3, 0, 0, 0);
  const resources = { points, total: 2n ** 60n + 1n, most: Number.POSITIVE_INFINITY };
  assert.deepEqual(run(text, { stage: "comp", resources }).resources, {
    points: Float32Array.of(1, 2, 3, 3, 2, 1),
    total: 2n ** 60n + 3n,
    most: Number.NEGATIVE_INFINITY,
  });
  assert.equal(points[3], 0);
  const wrong = { stage: "comp", resources: { points: new Int32Array(6) } };
  assert.throws(() => run(text, wrong), /`points` holds float32, but the array is of int32/);
});

test("a fragment shader gives a picture", () => {
  const text = "@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f { return floor(at); }";
  const { picture } = run(text, { language: "wgsl", size: [2, 1], eightBits: true });
  assert.deepEqual(picture, { data: Uint8Array.of(0, 0, 0, 255, 255, 0, 0, 255), shape: [1, 2, 4] });
});

test("an editor gets problems, hover and completions", () => {
  const text = "const SIDE = 4 * 2;\nconst AREA = SIDE * SDIE;";
  assert.equal(editor.problems("a.wgsl", text)[0].fixes[0].edit.text, "SIDE");
  assert.match(editor.hover("a.wgsl", text, { line: 1, character: 14 }).markdown, /= 8/);
  assert(editor.completions("a.wgsl", text, { line: 1, character: 21 }).some(({ label }) => label === "SIDE"));
  assert.equal(editor.format("a.wgsl", "const  a=1;"), "const a = 1;\n");
});
