// What the visitor has written and chosen, and how it is kept: over a reload, and in a link.

/** A file name for each language and stage that can be chosen. */
export const NAMES: Record<string, string> = {
  "shader.wgsl": "WGSL",
  "shader.frag": "GLSL fragment",
  "shader.vert": "GLSL vertex",
  "shader.comp": "GLSL compute",
  "shader.geom": "GLSL geometry",
  "shader.tesc": "GLSL tessellation control",
  "shader.tese": "GLSL tessellation evaluation",
  "shader.mesh": "GLSL mesh",
  "shader.task": "GLSL task",
  "shader.rgen": "GLSL ray generation",
};

export const TABS = {
  run: "Run",
  spirv: "SPIR-V",
  glsl: "GLSL",
  hlsl: "HLSL",
  msl: "MSL",
  wgsl: "WGSL",
  reflection: "Reflection",
};

export type Tab = keyof typeof TABS;

export interface Work {
  name: string;
  text: string;
  /** JSON, with data for the shader's resources by name. */
  inputs: string;
  groups: number;
  entryPoint: string;
  optimized: boolean;
  tab: Tab;
}

export const BLANK: Work = {
  name: "shader.frag",
  text: "",
  inputs: "",
  groups: 1,
  entryPoint: "",
  optimized: false,
  tab: "run",
};

/** A short link could otherwise unpack to more than the page has memory for. */
const MOST_LINK_BYTES = 4 << 20;

/** Takes from JSON only the fields of a `Work` that have the right type. */
function parse(json: string): Work {
  const stored = JSON.parse(json);
  const fields = Object.entries(BLANK).filter(([key, usual]) => typeof stored[key] === typeof usual);
  const work = { ...BLANK, ...Object.fromEntries(fields.map(([key]) => [key, stored[key]])) };
  if (!Object.hasOwn(NAMES, work.name) || !Object.hasOwn(TABS, work.tab)) throw new Error("it is not a shader");
  return work;
}

/** `current` is what is on the page; `earlier` is the visitor's own text that an example or a link has replaced. */
type Shelf = "current" | "earlier";

/** Says whether the browser had room for it. */
export function save(shelf: Shelf, work: Work): boolean {
  try {
    localStorage.setItem(`shadewright.${shelf}`, JSON.stringify(work));
    return true;
  } catch {
    return false;
  }
}

export function saved(shelf: Shelf): Work | undefined {
  try {
    return parse(localStorage.getItem(`shadewright.${shelf}`) ?? "");
  } catch {
    return undefined;
  }
}

/** The part of a link after `#`, which a browser sends to no server. */
export async function toFragment(work: Work): Promise<string> {
  const packed = new Blob([JSON.stringify(work)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function fromFragment(fragment: string): Promise<Work> {
  const bytes = Uint8Array.from(atob(fragment.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > MOST_LINK_BYTES) throw new Error("it is too long");
      stream.enqueue(chunk);
    },
  });
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
  return parse(await new Response(unpacked).text());
}
