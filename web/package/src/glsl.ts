// `shadewright/glsl`: GLSL to SPIR-V and nothing else, in a small module.

import * as glue from "../wasm/glsl.js";
import { callForModule, type ModuleSource, start } from "./call.js";
import type { GlslOptions } from "./options.js";

export * from "./diagnostics.js";
export type { GlslOptions, ModuleSource };

const functions = {
  /** The shader's SPIR-V module. */
  compile: (text: string, options?: GlslOptions): Uint32Array<ArrayBuffer> =>
    callForModule(glue, "compile", text, options),
};

export type GlslCompiler = typeof functions;

/** Starts the WebAssembly module, which by default is the package's own file. */
export async function load(
  source: ModuleSource = new URL("../wasm/glsl_bg.wasm", import.meta.url),
): Promise<GlslCompiler> {
  await start(glue, source);
  return functions;
}
