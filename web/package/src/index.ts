// `shadewright`: all languages and all functions.

import * as glue from "../wasm/all.js";
import { type ModuleSource, start } from "./call.js";
import { editor } from "./editor.js";
import { compile, disassemble, optimize, reflect, translate, validate } from "./functions.js";
import { run } from "./run.js";

export type { Data, NumberArray, Shaped } from "./data.js";
export * from "./diagnostics.js";
export type { Completion, Hover, Position, Problem, Range } from "./editor.js";
export type { DisassembleOptions, OptimizeOptions, TranslateOptions, Translation } from "./functions.js";
export type { Options, Shader } from "./options.js";
export type * from "./reflection.js";
export type { Results, RunOptions } from "./run.js";
export type { ModuleSource };

const functions = { compile, translate, reflect, validate, optimize, disassemble, run, editor };

export type Shadewright = typeof functions;

/** Starts the WebAssembly module, which by default is the package's own file. */
export async function load(
  source: ModuleSource = new URL("../wasm/all_bg.wasm", import.meta.url),
): Promise<Shadewright> {
  await start(glue, source);
  return functions;
}
