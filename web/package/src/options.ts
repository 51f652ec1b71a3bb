import type { Diagnostic } from "./diagnostics.js";

/** Source text, or a SPIR-V module. */
export type Shader = string | Uint32Array | Uint8Array | ArrayBuffer;

/** How to compile GLSL. The manual says what each means. */
export interface GlslOptions {
  /** What messages call the shader. Its suffix gives the language and the stage. */
  name?: string;
  /** Such as `vert`, `frag` or `comp`. */
  stage?: string;
  entryPoint?: string;
  /** Such as `vulkan1.3` or `opengl4.5`. */
  targetEnv?: string;
  defines?: Record<string, string | number | boolean>;
  /**
   * Gives the text of an included or imported file, or nothing if there is none. `path` starts beside the file that asks,
   * unless the name is in angle brackets; `name` is as it was written.
   */
  include?: (path: string, name: string, includer: string) => string | null | undefined;
  debugInfo?: boolean;
  warnings?: "report" | "ignore" | "as_errors";
  /** Gets the warnings of a call that succeeds. By default `console.warn` prints the report. */
  onWarning?: (report: string, diagnostics: Diagnostic[]) => void;
  /** Overrides `#version`, as in `450` or `310es`. */
  std?: string;
  /** Numbers what has no binding or location. */
  autoMap?: boolean;
}

/** How to compile any language. */
export interface Options extends GlslOptions {
  language?: "glsl" | "wgsl" | "wesl" | "spvasm";
  optimization?: "none" | "performance" | "size";
  /** Values for WGSL's `override` declarations, by name or id. */
  overrides?: Record<string, number | boolean>;
  /** The folder of each package that WESL imports. */
  packages?: Record<string, string>;
  packageRoot?: string;
  disableRobustness?: boolean;
  disableWorkgroupInit?: boolean;
}

/** Names and values as text. Truth is 1 or 0, which `#if` and constants both take. */
export function spelt(values: Record<string, string | number | bigint | boolean> = {}): [string, string][] {
  return Object.entries(values).map(([name, value]) => [name, String(typeof value === "boolean" ? +value : value)]);
}
