// Times compiling GLSL beside @webgpu/glslang, warm, on the given files that both take.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { extname } from "node:path";
import { load } from "shadewright/glsl";

/** @type {Record<string, string | undefined>} */
const STAGES = { ".vert": "vertex", ".frag": "fragment", ".comp": "compute" };

/** The median milliseconds of a call, once it has been made as often. @type {(work: () => unknown) => number} */
function time(work) {
  const times = Array.from({ length: 42 }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return times.slice(21).sort((left, right) => left - right)[10] ?? Number.NaN;
}

const { compile } = await load();
const glslang = createRequire(import.meta.url)("@webgpu/glslang")();
let [count, ours, theirs] = [0, 0, 0];
for (const name of process.argv.slice(2)) {
  const text = readFileSync(name, "utf8");
  try {
    const peer = time(() => glslang.compileGLSL(text, STAGES[extname(name)], false));
    ours += time(() => compile(text, { name, warnings: "ignore" }));
    theirs += peer;
    count++;
  } catch {
    console.error(`${name} is left out`);
  }
}
const mean = (/** @type {number} */ total) => `${(total / count).toFixed(3)} ms`;
console.log(`${count} shaders: @webgpu/glslang ${mean(theirs)}, ours ${mean(ours)}, ${(theirs / ours).toFixed(1)}x`);
