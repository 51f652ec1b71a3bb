// The functions that make one form of a shader from another.

import * as glue from "../wasm/all.js";
import { call, callForModule } from "./call.js";
import type { Options, Shader } from "./options.js";
import type { Reflection } from "./reflection.js";

/** The shader's SPIR-V module. */
export function compile(shader: Shader, options?: Options): Uint32Array<ArrayBuffer> {
  return callForModule(glue, "compile", shader, options);
}

export interface TranslateOptions extends Options {
  to: "glsl" | "essl" | "vulkan-glsl" | "hlsl" | "msl" | "wgsl";
  /** Such as `300`, or `"6.0"`. */
  languageVersion?: string | number;
  /** Moves resources from one set and binding to another. */
  bindings?: [from: [number, number], to: [number, number]][];
  flipY?: boolean;
  fixClipSpace?: boolean;
  pushConstantsAsBlock?: boolean;
}

interface Slot {
  set: number;
  binding: number;
}

/** A shader in another language, and what its host must know. All but `text` is as `translate --json` writes it. */
export interface Translation {
  text: string;
  entry_point: string;
  renames: { from: string; to: string }[];
  bindings: { name: string; kind: string; source: Slot | null; sampler: Slot | null; target: Slot | null }[];
}

/** The shader in another language. */
export function translate(shader: Shader, options: TranslateOptions): Translation {
  const { to, languageVersion, bindings, flipY, fixClipSpace, pushConstantsAsBlock, ...others } = options;
  const translate = {
    to,
    language_version: languageVersion?.toString(),
    bindings: bindings ?? [],
    flip_y: !!flipY,
    fix_clip_space: !!fixClipSpace,
    push_constants_as_block: !!pushConstantsAsBlock,
  };
  const { text, facts } = call<{ text: string; facts: Translation }>(glue, { translate }, shader, others);
  return { ...facts, text };
}

/** The shader's entry points, resources and layouts. */
export function reflect(shader: Shader, options?: Options): Reflection {
  return JSON.parse(call(glue, "reflect", shader, options));
}

/** Throws a `ShaderError` unless the shader is valid. A module is held to Vulkan's rules only with a `targetEnv`. */
export function validate(shader: Shader, options: Options & { scalarBlockLayout?: boolean } = {}): void {
  const { scalarBlockLayout, ...others } = options;
  call(glue, { validate: { scalar_block_layout: !!scalarBlockLayout } }, shader, others);
}

export interface OptimizeOptions extends Options {
  /** Prefer a small module to a fast one. */
  size?: boolean;
  /** These run in order, in place of the usual ones. */
  passes?: string[];
  preserveBindings?: boolean;
  preserveInterface?: boolean;
  stripDebug?: boolean;
}

/** A faster or smaller module. */
export function optimize(shader: Shader, options: OptimizeOptions = {}): Uint32Array<ArrayBuffer> {
  const { size, passes, preserveBindings, preserveInterface, stripDebug, ...others } = options;
  const optimize = {
    size: !!size,
    passes: passes ?? [],
    preserve_bindings: !!preserveBindings,
    preserve_interface: !!preserveInterface,
    strip_debug: !!stripDebug,
  };
  return callForModule(glue, { optimize }, shader, others);
}

export interface DisassembleOptions extends Options {
  noHeader?: boolean;
  rawIds?: boolean;
  nestedIndent?: boolean;
  comments?: boolean;
}

/** The shader's listing, in the style of spirv-dis. */
export function disassemble(shader: Shader, options: DisassembleOptions = {}): string {
  const { noHeader, rawIds, nestedIndent, comments, ...others } = options;
  const disassemble = { no_header: !!noHeader, raw_ids: !!rawIds, nested_indent: !!nestedIndent, comments: !!comments };
  return call(glue, { disassemble }, shader, others);
}
