// The half of the page that shows what a shader becomes.

import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { appearance } from "./appearance";
import { Compiler } from "./compiler";
import { element } from "./elements";
import type { Output } from "./outputs";
import type { Work } from "./work";

/** The pause in typing after which the output is made. */
const PAUSE_MILLISECONDS = 150;
/** More than this takes a browser seconds to lay out. */
const MOST_CHARACTERS = 100_000;

const compiler = new Compiler();
const viewer = new EditorView({
  parent: element("text"),
  extensions: [
    appearance,
    EditorState.readOnly.of(true),
    EditorView.contentAttributes.of({ "aria-label": "Output text" }),
  ],
});
let pause: ReturnType<typeof setTimeout> | undefined;
let latest = 0;

function showText(id: "report" | "buffers", text = ""): void {
  element(id).hidden = !text;
  element(id).textContent = text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;
}

function show(work: Work, output: Output): void {
  const { report, failed, entryPoints, isCompute, text, picture, buffers, milliseconds } = output;
  showText("report", report);
  element("report").classList.toggle("failed", failed);
  showText("buffers", buffers);
  element("text").hidden = text === undefined;
  viewer.dispatch({ changes: { from: 0, to: viewer.state.doc.length, insert: text } });

  const canvas = element<HTMLCanvasElement>("picture");
  canvas.hidden = !picture;
  if (picture) {
    Object.assign(canvas, { width: picture.width, height: picture.height });
    canvas.getContext("2d")?.putImageData(picture, 0, 0);
  }
  if (entryPoints) {
    const options = entryPoints.map((name) => new Option(name, name, false, name === work.entryPoint));
    element("entry-point").replaceChildren(...options);
    element("entry-point-label").hidden = entryPoints.length < 2;
  }
  element("groups-label").hidden = work.tab !== "run" || !isCompute;
  element("inputs-label").hidden = work.tab !== "run";
  element("time").textContent = milliseconds === undefined ? "" : `${milliseconds.toFixed(1)} ms`;
  element("panel").ariaBusy = "false";
}

/** Shows the output of `work` soon, unless newer work comes first. */
export function refresh(work: Work): void {
  const turn = ++latest;
  element("panel").ariaBusy = "true";
  clearTimeout(pause);
  pause = setTimeout(async () => {
    compiler.interrupt();
    const output = await compiler.ask("output", work).catch(({ message }) => ({ report: message, failed: true }));
    if (turn === latest) show(work, output);
  }, PAUSE_MILLISECONDS);
}
