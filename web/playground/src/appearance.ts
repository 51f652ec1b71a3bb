// How the editor and the output look. Colours come from the style sheet, which follows the system's theme.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const KEYWORDS = `alias break buffer case cbuffer const constant continue continuing default device discard do else enable
  flat fn for fragment highp if in inout kernel layout let loop lowp mediump out override precision readonly register
  return shared static struct switch thread uniform using var vertex while writeonly`;
const TYPE =
  /^(void|array|atomic|ptr|[fiu](16|32)|(bool|u?int|float|half|double)[\dx]*|[biud]?(vec|mat)[\dx]+[fiuh]?)$/;

/** One rough grammar serves all these languages, which are alike in their comments, numbers and brackets. */
const language = StreamLanguage.define(
  clike({
    name: "shader",
    keywords: Object.fromEntries(KEYWORDS.split(/\s+/).map((word) => [word, true])),
    types: ((word: string) => TYPE.test(word) || /^[iu]?(sampler|texture_|image\d)/.test(word)) as never,
    hooks: {
      "#": (stream: { eatWhile(pattern: RegExp): void }) => {
        stream.eatWhile(/\w/);
        return "meta";
      },
    },
  }),
);

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: "var(--keyword)" },
  { tag: tags.typeName, color: "var(--type)" },
  { tag: [tags.number, tags.string], color: "var(--number)" },
  { tag: tags.comment, color: "var(--faint)" },
]);

const bar = { backgroundColor: "var(--bar)", color: "var(--text)", borderColor: "var(--line)" };

const theme = EditorView.theme({
  ".cm-scroller": { font: "var(--mono)" },
  ".cm-gutters": { ...bar, color: "var(--faint)" },
  ".cm-tooltip, .cm-panels": bar,
  ".cm-activeLine, .cm-activeLineGutter": { backgroundColor: "#8881" },
  ".cm-cursor": { borderColor: "var(--text)" },
  ".cm-button": { backgroundImage: "none" },
  ".cm-textfield": { backgroundColor: "var(--page)" },
  ".cm-selectionBackground": { backgroundColor: "var(--selection) !important" },
});

export const appearance: Extension = [language, syntaxHighlighting(colours), theme];
