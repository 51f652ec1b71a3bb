// Joins the editor and the controls to the visitor's work.

import { indentWithTab } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { EditorView, keymap } from "@codemirror/view";
import { basicSetup } from "codemirror";
import { appearance } from "./appearance";
import { Compiler } from "./compiler";
import { element } from "./elements";
import { EXAMPLES, FIRST } from "./examples";
import { help, renamed } from "./help";
import { refresh } from "./panel";
import { addTabs, markTab } from "./tabs";
import { fromFragment, NAMES, save, saved, toFragment, type Work } from "./work";

const EARLIER = "Your earlier work";

const examples = element<HTMLSelectElement>("examples");
const name = element<HTMLSelectElement>("name");
const entryPoint = element<HTMLSelectElement>("entry-point");
const optimized = element<HTMLInputElement>("optimized");
const groups = element<HTMLInputElement>("groups");
const inputs = element<HTMLTextAreaElement>("inputs");

let work = saved("current") ?? FIRST;

/** Apart from the one that makes the output, so that help goes on while a shader runs. */
const helper = new Compiler();
const editor = new EditorView({
  parent: element("editor"),
  doc: work.text,
  extensions: [
    basicSetup,
    keymap.of([indentWithTab]),
    indentUnit.of("    "),
    appearance,
    help(helper, () => work.name),
    EditorView.contentAttributes.of({ "aria-label": "Shader source" }),
    EditorView.updateListener.of(({ docChanged, state }) => docChanged && change({ text: state.doc.toString() })),
  ],
});

function notify(message: string): void {
  element("notice").textContent = message;
}

function change(changes: Partial<Work>): void {
  work = { ...work, ...changes };
  notify(save("current", work) ? "" : "This browser does not keep the work over a reload.");
  markTab(work.tab);
  refresh(work);
}

function setText(text: string): void {
  editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: text }, effects: renamed.of(null) });
}

function showControls(): void {
  const starts = [...(saved("earlier") ? [EARLIER] : []), ...Object.keys(EXAMPLES)];
  examples.replaceChildren(new Option("Choose…", ""), ...starts.map((start) => new Option(start)));
  name.value = work.name;
  optimized.checked = work.optimized;
  groups.valueAsNumber = work.groups;
  inputs.value = work.inputs;
}

/** Puts other work on the page. Text of the visitor's own is kept, and can be chosen again. */
function open(other: Work): void {
  if (![other, ...Object.values(EXAMPLES)].some(({ text }) => text === work.text)) save("earlier", work);
  change(other);
  setText(other.text);
  showControls();
}

async function openLink(): Promise<void> {
  const fragment = location.hash.slice(1);
  if (!fragment) return;
  // From now on a reload shows the work as it is edited, and not the link's.
  history.replaceState(null, "", location.pathname + location.search);
  await fromFragment(fragment).then(open, () => notify("That link is damaged, or holds too much."));
}

async function share(): Promise<void> {
  const link = new URL(`#${await toFragment(work)}`, location.href).href;
  try {
    await navigator.clipboard.writeText(link);
    notify("The link is copied.");
  } catch {
    prompt("Copy this link:", link);
  }
}

async function format(): Promise<void> {
  const { text } = work;
  const formatted = await helper.ask("format", work.name, text).catch(({ message }) => notify(message));
  if (formatted && work.text === text) setText(formatted);
}

name.append(...Object.entries(NAMES).map(([file, label]) => new Option(label, file)));
addTabs((tab) => change({ tab }));
examples.onchange = () => open(EXAMPLES[examples.value] ?? saved("earlier") ?? work);
name.onchange = () => {
  change({ name: name.value });
  editor.dispatch({ effects: renamed.of(null) });
};
entryPoint.onchange = () => change({ entryPoint: entryPoint.value });
optimized.onchange = () => change({ optimized: optimized.checked });
groups.oninput = () => change({ groups: Math.max(Math.trunc(groups.valueAsNumber) || 1, 1) });
inputs.oninput = () => change({ inputs: inputs.value });
element("format").onclick = format;
element("share").onclick = share;
addEventListener("hashchange", openLink);

showControls();
change({});
openLink();
