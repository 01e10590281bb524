// CodeMirror for the languages of pansa_problems/languages.py. Its colours are in the site's code.css.

import { acceptCompletion, autocompletion, closeCompletion, moveCompletionSelection, startCompletion } from "@codemirror/autocomplete";
import { indentWithTab } from "@codemirror/commands";
import { cpp } from "@codemirror/lang-cpp";
import { java } from "@codemirror/lang-java";
import { python } from "@codemirror/lang-python";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, Prec } from "@codemirror/state";
import { keymap, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { EditorView, basicSetup } from "codemirror";

// By a language's `syntax`. One that is not here is edited as plain text.
const modes = { python, c: cpp, cpp, java };

const classes = HighlightStyle.define([
  { tag: tags.comment, class: "comment" },
  { tag: [tags.keyword, tags.bool, tags.null, tags.processingInstruction, tags.standard(tags.typeName)], class: "keyword" },
  { tag: [tags.string, tags.character, tags.escape], class: "string" },
  { tag: tags.number, class: "literal" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)], class: "definition" },
]);

// Tab takes a completion. Enter never does, or a line that ends in `n` would end in `next`.
const completionKeys = [
  { key: "Tab", run: acceptCompletion },
  { key: "Ctrl-Space", run: startCompletion },
  { key: "Escape", run: closeCompletion },
  { key: "ArrowDown", run: moveCompletionSelection(true) },
  { key: "ArrowUp", run: moveCompletionSelection(false) },
];

// Left to type over a selection, Chromium keeps its colours in a style attribute, against our policy.
function typeOverSelection(event, view) {
  const { from, to, empty } = view.state.selection.main;
  if (empty || event.inputType !== "insertText" || event.isComposing || !event.data) return false;
  const insert = () => view.state.update(view.state.replaceSelection(event.data), { userEvent: "input.type", scrollIntoView: true });
  const handled = view.state.facet(EditorView.inputHandler).some((handler) => handler(view, from, to, event.data, insert));
  if (!handled) view.dispatch(insert());
  return true;
}

// From the column, or the line's first word, to the line's end. A line of 0 clears the mark.
function markError(view, number, column, message) {
  const { doc } = view.state;
  if (!number) return view.dispatch(setDiagnostics(view.state, []));
  let line = doc.line(Math.min(number, doc.lines));
  while (!line.text.trim() && line.number > 1) line = doc.line(line.number - 1); // an empty line can show no mark
  const indent = Math.max(line.text.search(/\S/), 0);
  const from = line.from + (line.number === number && column > indent && column <= line.length ? column - 1 : indent);
  view.dispatch(setDiagnostics(view.state, [{ from, to: line.to, severity: "error", message }]), { effects: EditorView.scrollIntoView(from) });
}

// `language` has a `syntax` and a `prompt`. `phrases` translates the editor's own words.
export function replaceTextArea(area, { language, phrases, nonce, onChange }) {
  const focused = document.activeElement === area;
  const stateOf = (doc) =>
    EditorState.create({
      doc,
      extensions: [
        basicSetup,
        modes[language.syntax]?.() ?? [],
        indentUnit.of("    "),
        autocompletion({ defaultKeymap: false }),
        Prec.high(keymap.of(completionKeys)),
        keymap.of([indentWithTab]),
        syntaxHighlighting(classes),
        placeholder(language.prompt),
        EditorState.phrases.of(phrases),
        EditorView.cspNonce.of(nonce),
        EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
        EditorView.contentAttributes.of({
          "aria-label": area.getAttribute("aria-label"),
          "aria-describedby": area.getAttribute("aria-describedby"),
          tabindex: "0",
        }),
        EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString())),
      ],
    });
  const view = new EditorView({ state: stateOf(area.value) });
  area.hidden = true;
  area.after(view.dom);
  if (focused) {
    view.dispatch({ selection: { anchor: Math.min(area.selectionEnd, view.state.doc.length) } });
    view.focus();
  }
  return {
    setText: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    // This is no edit, and starts a new history: undoing must not bring another language's text.
    open(text, next) {
      language = next;
      view.setState(stateOf(text));
    },
    markError: (...error) => markError(view, ...error),
  };
}
