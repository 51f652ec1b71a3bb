// Makes what the chosen tab shows. This runs in a worker.

import type { Data, Options, Reflection, Shadewright, Shaped } from "shadewright";
import { complete, isDeclared, nameOf } from "./resources";
import type { Work } from "./work";

const PICTURE_SIZE: [number, number] = [480, 320];

export interface Output {
  /** The errors or the warnings, as the command prints them. */
  report: string;
  failed: boolean;
  /** Unknown if the shader does not compile. */
  entryPoints?: string[];
  isCompute?: boolean;
  text?: string;
  picture?: ImageData;
  buffers?: string;
  milliseconds?: number;
}

function toImage({ data, shape: [height = 1, width = 1, channels = 1] }: Shaped): ImageData {
  const image = new ImageData(width, height);
  const scale = data instanceof Float32Array ? 255 : 1;
  image.data.forEach((_, index) => {
    const [texel, channel] = [index >> 2, channels === 1 ? 0 : index % 4];
    image.data[index] =
      index % 4 === 3 ? 255 : channel < channels ? Number(data[texel * channels + channel]) * scale : 0;
  });
  return image;
}

function spell(data: Data): string {
  if (typeof data !== "object") return String(data);
  if (Array.isArray(data)) return `[${data.map(spell).join(", ")}]`;
  const members = Object.entries(data).map(([name, member]) => `${name}: ${spell(member)}`);
  return `{ ${members.join(", ")} }`;
}

function readInputs(json: string): Record<string, Data> {
  try {
    return { ...JSON.parse(json.trim() || "{}") };
  } catch (error) {
    throw new Error(`The inputs are not JSON: ${(error as Error).message}`);
  }
}

function run(shadewright: Shadewright, work: Work, facts: Reflection, options: Options): Partial<Output> {
  const entryPoint = facts.entry_points.find(({ name }) => name === options.entryPoint);
  const isCompute = entryPoint?.stage === "GLCompute";
  // Inputs that were for another shader must not stop one that is pasted over it.
  const inputs = Object.entries(readInputs(work.inputs));
  const [used, unused] = [true, false].map((wanted) => inputs.filter(([name]) => isDeclared(facts, name) === wanted));
  const { resources, picture, printed } = shadewright.run(work.text, {
    ...options,
    ...(isCompute ? { groups: work.groups } : { size: PICTURE_SIZE, eightBits: true }),
    resources: complete(facts, entryPoint?.uses ?? [], Object.fromEntries(used ?? [])),
    allowRounding: true,
    mipmaps: true,
  });
  const stored = facts.descriptors.find(({ kind }) => kind === "storage_image");
  const image = picture ?? (stored && (resources[nameOf(stored)] as Shaped | undefined));
  const buffers = Object.entries(resources).filter(([, data]) => isCompute && !ArrayBuffer.isView(Object(data).data));
  const lines = [
    ...printed,
    ...buffers.map(([name, data]) => `${name} = ${spell(data)}`),
    ...(unused ?? []).map(([name]) => `The input ${name} is not used: the shader has nothing of that name.`),
  ];
  return { picture: image && toImage(image), buffers: lines.join("\n") };
}

function show(shadewright: Shadewright, work: Work, facts: Reflection, options: Options): Partial<Output> {
  switch (work.tab) {
    case "run":
      return run(shadewright, work, facts, options);
    case "spirv":
      return { text: shadewright.disassemble(work.text, options) };
    case "reflection":
      return { text: JSON.stringify(shadewright.reflect(work.text, options), null, 2) };
    default:
      return { text: shadewright.translate(work.text, { ...options, to: work.tab }).text };
  }
}

export function output(shadewright: Shadewright, work: Work): Output {
  const made: Output = { report: "", failed: false };
  const onWarning = (report: string): void => {
    made.report = report;
  };
  try {
    const facts = shadewright.reflect(work.text, { name: work.name, onWarning });
    const chosen = facts.entry_points.find(({ name }) => name === work.entryPoint) ?? facts.entry_points[0];
    made.entryPoints = facts.entry_points.map(({ name }) => name);
    made.isCompute = chosen?.stage === "GLCompute";
    const optimization = work.optimized ? "performance" : "none";
    const start = performance.now();
    const shown = show(shadewright, work, facts, {
      name: work.name,
      entryPoint: chosen?.name,
      optimization,
      onWarning,
    });
    return { ...made, ...shown, milliseconds: performance.now() - start };
  } catch (error) {
    return { ...made, report: (error as Error).message, failed: true };
  }
}
