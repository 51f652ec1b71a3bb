// Problems, hover and completion in the editor, from the language server's own logic.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { type Diagnostic, linter, lintGutter } from "@codemirror/lint";
import { type Extension, StateEffect, type Text } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import type { Position, Problem, Range } from "shadewright";
import type { Compiler } from "./compiler";

/** Says that the same text is now in another language or stage. */
export const renamed = StateEffect.define<null>();

function positionOf(text: Text, offset: number): Position {
  const line = text.lineAt(offset);
  return { line: line.number - 1, character: offset - line.from };
}

function stretchOf(text: Text, { start, end }: Range): { from: number; to: number } {
  const offset = ({ line, character }: Position): number =>
    Math.min(text.line(Math.min(line + 1, text.lines)).from + character, text.length);
  return { from: offset(start), to: offset(end) };
}

function toDiagnostic(text: Text, { range, severity, message, fixes }: Problem): Diagnostic {
  const actions = fixes.map(({ title, edit }) => ({
    name: title.replaceAll("`", ""),
    // The fix's place is only known in the text that was checked.
    apply: (view: EditorView): void => {
      if (view.state.doc.eq(text))
        view.dispatch({ changes: { ...stretchOf(text, edit.location.range), insert: edit.text } });
    },
  }));
  return { ...stretchOf(text, range), severity, message, actions };
}

/** Fenced code and the prose around it. All of it goes in as text, since it quotes the shader. */
function render(markdown: string): HTMLElement {
  const whole = Object.assign(document.createElement("div"), { className: "hover" });
  for (const [index, part] of markdown.split(/^```+\w*$/m).entries()) {
    whole.append(Object.assign(document.createElement(index % 2 ? "pre" : "div"), { textContent: part.trim() }));
  }
  return whole;
}

/** `name` gives the document's file name, which tells its language and stage. */
export function help(compiler: Compiler, name: () => string): Extension {
  async function problems({ state: { doc } }: EditorView): Promise<Diagnostic[]> {
    return (await compiler.ask("problems", name(), doc.toString())).map((problem) => toDiagnostic(doc, problem));
  }

  async function hover({ state: { doc } }: EditorView, offset: number): Promise<Tooltip | null> {
    const found = await compiler.ask("hover", name(), doc.toString(), positionOf(doc, offset));
    if (!found) return null;
    const { from, to } = stretchOf(doc, found.range);
    return { pos: from, end: to, create: () => ({ dom: render(found.markdown) }) };
  }

  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/\b[A-Za-z_]\w*\.?|[\])]\.|@/)) return null;
    const { doc } = context.state;
    const words = await compiler.ask("completions", name(), doc.toString(), positionOf(doc, context.pos));
    const options = words.map(({ label, kind, detail }) => ({
      label,
      detail,
      type: kind === "member" ? "property" : kind,
    }));
    return { from: context.matchBefore(/\w*/)?.from ?? context.pos, options, validFor: /^\w*$/ };
  }

  return [
    linter(problems, {
      delay: 100,
      needsRefresh: ({ transactions }) => transactions.some(({ effects }) => effects.some((it) => it.is(renamed))),
    }),
    lintGutter(),
    hoverTooltip(hover),
    autocompletion({ override: [complete] }),
  ];
}
