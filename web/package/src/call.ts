// What all functions share: starting a module, handing it a shader, and throwing what goes wrong.

import { type Diagnostic, ShaderError } from "./diagnostics.js";
import { type Options, type Shader, spelt } from "./options.js";

/** Where a WebAssembly module is, or the module itself. */
export type ModuleSource = URL | string | Response | BufferSource | WebAssembly.Module;

/** What wasm-bindgen writes for either module. */
export interface Glue {
  default(source: { module_or_path: ModuleSource }): Promise<unknown>;
  call(operation: unknown, source: unknown, options: object, include: (...names: string[]) => string): Reply<unknown>;
  __wbg_reset_state(): void;
}

interface Reply<Product> {
  succeeded: boolean;
  product: Product;
  diagnostics: Diagnostic[];
  report: string;
}

export async function start(glue: Glue, source: ModuleSource): Promise<void> {
  // Node's `fetch` reads no files.
  const isFile = source instanceof URL && source.protocol === "file:";
  await glue.default({ module_or_path: isFile ? process.getBuiltinModule("node:fs").readFileSync(source) : source });
}

/** Calls into a module. Running out of memory or stack leaves it in no known state, so it is then started afresh. */
export function guarded<Result>(glue: Glue, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) glue.__wbg_reset_state();
    throw error;
  }
}

export function bytesOf(data: ArrayBufferView | ArrayBuffer): Uint8Array {
  return ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
}

/** The product of an operation. */
export function call<Product>(glue: Glue, operation: unknown, shader: Shader, options: Options = {}): Product {
  const { include, onWarning = (report) => console.warn(report), defines, overrides, packages, ...others } = options;
  const settings = {
    ...others,
    defines: spelt(defines),
    overrides: overrides && Object.entries(overrides).map(([name, value]) => [name, Number(value)]),
    packages: packages && Object.entries(packages),
  };
  if (typeof shader !== "string" && !ArrayBuffer.isView(shader) && !(shader instanceof ArrayBuffer)) {
    throw new TypeError("a shader must be a string, or a module in a typed array");
  }
  const source = typeof shader === "string" ? { text: shader } : { module: bytesOf(shader) };
  const read = (path = "", name = "", includer = ""): string => {
    let text: unknown;
    try {
      text = include?.(path, name, includer);
    } catch (error) {
      throw String(error);
    }
    if (typeof text === "string") return text;
    if (!include) throw "no `include` callback was given";
    throw text == null
      ? "the `include` callback has no such file"
      : "the `include` callback must return a string at once";
  };
  const reply = guarded(glue, () => glue.call(operation, source, settings, read)) as Reply<Product>;
  if (!reply.succeeded) throw new ShaderError(reply.report, reply.diagnostics);
  if (reply.diagnostics.length > 0) onWarning(reply.report, reply.diagnostics);
  return reply.product;
}

/** The same, for an operation that makes SPIR-V. */
export function callForModule(
  glue: Glue,
  operation: unknown,
  shader: Shader,
  options?: Options,
): Uint32Array<ArrayBuffer> {
  return new Uint32Array(call<Uint8Array<ArrayBuffer>>(glue, operation, shader, options).buffer);
}
