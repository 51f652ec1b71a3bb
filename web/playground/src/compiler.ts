// Shadewright in a worker, which can be stopped, so that no shader freezes the page.

import moduleUrl from "shadewright/all.wasm?url";
import type { Answers, Question } from "./worker";

const MOST_SECONDS = 15;

/** Compiled once, for every worker. */
const compiled = fetch(moduleUrl).then(async (response) => WebAssembly.compile(await response.arrayBuffer()));

export class Compiler {
  #worker?: Worker;
  /** Ends the question that the worker has now. */
  #giveUp?: (reason: string) => void;
  #queue: Promise<unknown> = Promise.resolve();

  /** Questions are answered in order. */
  ask<Name extends keyof Answers>(name: Name, ...args: Parameters<Answers[Name]>): Promise<ReturnType<Answers[Name]>> {
    const answer = this.#queue.then(async () => this.#send({ module: await compiled, name, args }));
    this.#queue = answer.catch(() => {});
    return answer as Promise<ReturnType<Answers[Name]>>;
  }

  /** Stops work on the present question, if there is one. */
  interrupt(): void {
    this.#giveUp?.("It was interrupted.");
  }

  #send(question: Question): Promise<unknown> {
    const worker = this.#worker ?? new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    this.#worker = worker;
    const limit = setTimeout(
      () => this.#giveUp?.(`It was stopped after ${MOST_SECONDS} seconds.`),
      MOST_SECONDS * 1000,
    );
    return new Promise((resolve, reject) => {
      this.#giveUp = (reason) => {
        worker.terminate();
        this.#worker = undefined;
        reject(new Error(reason));
      };
      worker.onerror = () => this.#giveUp?.("The compiler could not be started.");
      worker.onmessage = ({ data }) => ("error" in data ? reject(new Error(data.error)) : resolve(data.answer));
      worker.postMessage(question);
    }).finally(() => {
      clearTimeout(limit);
      this.#giveUp = undefined;
    });
  }
}
