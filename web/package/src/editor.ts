// The language server's answers about one document, for an editor in a page.

import * as glue from "../wasm/all.js";
import { guarded } from "./call.js";

/** Both count from 0, and `character` in UTF-16 code units, as strings do. */
export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Problem {
  range: Range;
  severity: "error" | "warning" | "info";
  code: string;
  message: string;
  /** Changes, any one of which may put it right. */
  fixes: { title: string; edit: { location: { range: Range }; text: string } }[];
}

export interface Hover {
  range: Range;
  markdown: string;
}

export interface Completion {
  label: string;
  kind: string;
  detail: string;
}

/** The suffix of each document's `name` gives its language and stage. */
export const editor = {
  /** Errors and lints. */
  problems: (name: string, text: string): Problem[] => guarded(glue, () => glue.problems(name, text)),
  /** A description of the name at a place. */
  hover: (name: string, text: string, at: Position): Hover | null =>
    guarded(glue, () => glue.hover(name, text, at.line, at.character)),
  /** What could be the word at a place, the likeliest first. */
  completions: (name: string, text: string, at: Position): Completion[] =>
    guarded(glue, () => glue.completions(name, text, at.line, at.character)),
  /** The text as `shadewright format` leaves it. */
  format: (name: string, text: string): string => guarded(glue, () => glue.format(name, text)),
};
