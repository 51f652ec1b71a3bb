// Data for whatever a shader declares and the visitor has not given.

import type { Data, Reflection, Shaped, Typed, Variable } from "shadewright";

const ELEMENTS = 64;
const SIDE = 64;
const CUBE_FACES = 6;

/** What is left out of a list or an object is zero. */
function zero(facts: Reflection, value: Typed, depth = 0): Data {
  const length = value.array?.[depth];
  if (length) return length.value ? [] : Array(ELEMENTS).fill(zero(facts, value, depth + 1));
  if (/vec|mat/.test(value.type) && !value.struct) return [];
  const members = facts.structs[value.type.endsWith("*") ? "" : (value.struct ?? "")]?.members;
  return members ? Object.fromEntries(members.map((it, index) => [it.name || index, zero(facts, it)])) : 0;
}

function image({ type, kind }: Variable): Shaped {
  const height = type.includes("Cube") ? SIDE * CUBE_FACES : SIDE;
  const data = new Uint8Array(SIDE * height * 4);
  if (kind !== "storage_image") {
    for (let texel = 0; texel < SIDE * height; texel++) {
      const shade = (texel >> 3) % 2 === Math.floor(texel / SIDE / 8) % 2 ? 230 : 90;
      data.set([shade, shade, shade, 255], texel * 4);
    }
  }
  return { data, shape: [height, SIDE, 4] };
}

/** The name by which a resource is given. */
export function nameOf(variable: Variable): string {
  return variable.name || variable.type;
}

/** Whether the shader has a resource, or a member of one, that an input of this name could be for. */
export function isDeclared(facts: Reflection, input: string): boolean {
  return [...facts.descriptors, ...facts.push_constants].some(({ name, type, set, binding, struct }) => {
    const members = facts.structs[struct ?? ""]?.members.map((member) => member.name) ?? [];
    return [name, type, `${set}:${binding}`, ...members].includes(input.replace(/\[\d+\]$/, ""));
  });
}

/** `given`, and zeros or a pattern for each other block, member and image that the entry point uses. */
export function complete(facts: Reflection, uses: number[], given: Record<string, Data>): Record<string, Data> {
  const usual: [string, Data][] = [];
  for (const variable of [...facts.descriptors, ...facts.push_constants]) {
    const name = nameOf(variable);
    if (!uses.includes(variable.id) || variable.kind === "sampler" || Object.hasOwn(given, name)) continue;
    const data = variable.struct ? zero(facts, variable, variable.array?.length) : image(variable);
    const members = Object.entries(variable.struct ? data : {});
    if (variable.array) {
      for (let index = 0; index < (variable.array[0]?.value ?? 1); index++) usual.push([`${name}[${index}]`, data]);
    } else if (members.some(([member]) => Object.hasOwn(given, member))) {
      usual.push(...members);
    } else {
      usual.push([name, data]);
    }
  }
  return { ...Object.fromEntries(usual), ...given };
}
