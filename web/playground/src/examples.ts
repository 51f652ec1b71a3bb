// Shaders to start from.

import lit from "../../../examples/lit.frag?raw";
import sum from "../../../examples/sum.comp?raw";
import julia from "../examples/julia.wgsl?raw";
import particles from "../examples/particles.wgsl?raw";
import planet from "../examples/planet.frag?raw";
import { BLANK, type Work } from "./work";

export const FIRST: Work = { ...BLANK, name: "shader.frag", text: planet, inputs: '{ "sunAngle": 0.9 }' };

const twoParticles = [
  { position: [0, 1], velocity: [1, 0] },
  { position: [0, 0.1], velocity: [0, -2] },
];

export const EXAMPLES: Record<string, Work> = {
  "A planet (GLSL)": FIRST,
  "A Julia set (WGSL)": { ...BLANK, name: "shader.wgsl", text: julia },
  "A parallel sum (GLSL)": { ...BLANK, name: "shader.comp", text: sum, inputs: '{ "values": [1, 2, 3, 4] }' },
  "Particles (WGSL)": {
    ...BLANK,
    name: "shader.wgsl",
    text: particles,
    inputs: JSON.stringify({ seconds: 0.1, particles: twoParticles }),
  },
  "Point lights (GLSL)": { ...BLANK, name: "shader.frag", text: lit, tab: "hlsl" },
};
