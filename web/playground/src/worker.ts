// The worker's side of `Compiler`: it answers one question at a time.

import { load, type Shadewright } from "shadewright";
import { output } from "./outputs";
import type { Work } from "./work";

function answersOf(shadewright: Shadewright) {
  return { ...shadewright.editor, output: (work: Work) => output(shadewright, work) };
}

export type Answers = ReturnType<typeof answersOf>;

export interface Question {
  module: WebAssembly.Module;
  name: keyof Answers;
  args: unknown[];
}

self.onmessage = async ({ data: { module, name, args } }: MessageEvent<Question>): Promise<void> => {
  try {
    postMessage({ answer: Reflect.apply(answersOf(await load(module))[name], undefined, args) });
  } catch (error) {
    postMessage({ error: (error as Error).message });
  }
};
