// Running a shader on the CPU.

import * as glue from "../wasm/all.js";
import { call } from "./call.js";
import { type Data, type Parcel, pack, type Shaped, unpack } from "./data.js";
import { type Options, type Shader, spelt } from "./options.js";

export interface RunOptions<Resources = Record<string, Data>> extends Options {
  /** Each buffer, member, push constant and image, by its name in the shader. None of them is changed. */
  resources?: Resources;
  /** How many workgroups a compute shader runs. */
  groups?: number | [number, number?, number?];
  /** The size of a fragment shader's picture. */
  size?: [width: number, height: number];
  /** That picture has 8 bits a channel, as a canvas does, and not 32. */
  eightBits?: boolean;
  /** Specialization constants or overrides, by name or id. */
  constants?: Record<string, number | bigint | boolean>;
  /** Words such as `nearest,clamp`, by the name of a sampler. */
  samplers?: Record<string, string>;
  mipmaps?: boolean;
  allowRounding?: boolean;
  /** Shadertoy's `iTime`. */
  time?: number;
  /** Shadertoy's `iMouse`. */
  mouse?: [number, number];
  /** Undefined behaviour, such as an index out of bounds, is an error and not a warning. */
  strict?: boolean;
  /** Also looks for data races. */
  races?: boolean;
  subgroupSize?: number;
  maxSteps?: number;
}

/** What a run leaves. */
export interface Results<Resources = Record<string, Data>> {
  /** Each resource that was given, as it is afterwards and in the same form. */
  resources: Resources;
  /** A fragment shader's output. */
  picture: Shaped | null;
  /** What `debugPrintfEXT` printed. */
  printed: string[];
}

interface Product {
  resources: [string, Parcel][];
  picture: Parcel | null;
  printed: string[];
}

/** Runs a compute or fragment shader. */
export function run<Resources extends Record<string, Data>>(
  shader: Shader,
  options: RunOptions<Resources> = {},
): Results<Resources> {
  const { resources, groups, size, eightBits, constants, samplers, mipmaps, allowRounding, ...rest } = options;
  const { time, mouse, strict, races, subgroupSize, maxSteps, ...others } = rest;
  const [x, y = 1, z = 1] = [groups].flat();
  const run = {
    resources: Object.entries(resources ?? {}).map(([name, value]) => [name, pack(value)]),
    groups: x === undefined ? null : [x, y, z],
    size,
    eight_bits: !!eightBits,
    constants: spelt(constants),
    samplers: spelt(samplers),
    mipmaps: !!mipmaps,
    allow_rounding: !!allowRounding,
    time: time ?? 0,
    mouse: mouse ?? [0, 0],
    strict: !!strict,
    races: !!races,
    subgroup_size: subgroupSize,
    max_steps: maxSteps,
  };
  const product = call<Product>(glue, { run }, shader, others);
  const after = product.resources.map(([name, parcel]) => [name, unpack(parcel, resources?.[name])]);
  const picture = product.picture && (unpack(product.picture) as Shaped);
  return { resources: Object.fromEntries(after), picture, printed: product.printed };
}
