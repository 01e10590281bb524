// The form beside a statement: an editor, a draft that lasts, and runs that stay on the page.

import { Drafts, recall, remember } from "./drafts.js";

const INDENT = "    ";
const form = document.getElementById("solution");
const { source, stdin, language, file, key, scope } = form.elements;
const address = form.getAttribute("action"); // form.action is the buttons of that name
const left = document.getElementById("left");
const option = () => language.selectedOptions[0].dataset;
const shelves = new Map();
let shown, drafts; // the option whose text is in the editor, and the drafts of its language

// Python's drafts have the scope's own name, under which browsers already hold them.
function draftsIn(writtenIn, within = scope.value) {
  const name = within && (writtenIn === "python3" ? within : `${within}@${writtenIn}`);
  const key = `${writtenIn} ${name}`;
  if (!shelves.has(key)) shelves.set(key, new Drafts(name, offerReplaced));
  return shelves.get(key);
}

// What a visitor wrote follows them through signing in, but no further: others use this browser.
function takeVisitorsDrafts() {
  const justSignedIn = /\/(sign-in|sign-up|account\/password)/.test(document.referrer);
  if (!justSignedIn || scope.value === form.dataset.visitorScope) return;
  for (const { dataset } of language.options) {
    const own = draftsIn(dataset.writtenIn);
    const text = own.takeOver(draftsIn(dataset.writtenIn, form.dataset.visitorScope));
    if (!text) continue;
    own.replace(text);
    remember(`language:${scope.value}`, dataset.writtenIn);
  }
}

// The language last used on this problem, or else one that has a draft, or else the last of all.
function lastLanguage() {
  const all = [...language.options].sort((a, b) => (b.value === recall("language")) - (a.value === recall("language")));
  const here = all.find(({ dataset }) => dataset.writtenIn === recall(`language:${scope.value}`));
  const drafted = all.find(({ dataset }) => draftsIn(dataset.writtenIn).current);
  const last = all.find(({ value }) => value === recall("language"));
  const preset = language.selectedOptions[0];
  const found = here ?? drafted ?? last ?? preset;
  // A problem that asks for PyPy starts with it, whichever interpreter was used elsewhere.
  const yields = found !== last || preset.value !== preset.dataset.writtenIn;
  return (yields && found.dataset.writtenIn === preset.dataset.writtenIn ? preset : found).value;
}

function takeUpLanguage() {
  shown = option();
  drafts = draftsIn(shown.writtenIn);
  source.placeholder = shown.prompt;
  offerReplaced();
}

// Each language has its own draft. Text that was put in before the language was chosen can follow.
function switchLanguage() {
  remember("language", language.value);
  remember(`language:${scope.value}`, option().writtenIn);
  if (option().writtenIn === shown.writtenIn) return;
  const text = source.value === shown.starter ? "" : source.value;
  takeUpLanguage();
  source.value = drafts.reopen() || shown.starter;
  editor.open(source.value, shown);
  file.value = "";
  left.hidden = !text.trim();
  left.querySelector("button").onclick = () => replaceSource(text);
}

function restore() {
  if (stdin && !("filledInput" in form.dataset)) stdin.value = draftsIn("python3").input ?? stdin.value;
  if ("filled" in form.dataset) {
    history.replaceState(null, "", address); // or a reload would undo later edits
  } else {
    if (source.value === option().starter) source.value = ""; // starter code is nobody's draft
    takeVisitorsDrafts();
    if (!source.value) language.value = lastLanguage();
    source.value ||= draftsIn(option().writtenIn).current;
  }
  takeUpLanguage();
  drafts.replace(source.value);
  source.value ||= shown.starter;
}

function edited(text) {
  if (source.value !== text) source.value = text;
  file.value = "";
  left.hidden = true;
  drafts.save(text);
  remember(`language:${scope.value}`, shown.writtenIn);
}

function replaceSource(text) {
  drafts.replace(text);
  editor.setText(text);
}

function offerReplaced() {
  const section = document.getElementById("replaced");
  const moments = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "short", timeStyle: "short" });
  const rows = (drafts?.replaced ?? []).map(({ text, at }) => {
    const row = section.querySelector("template").content.cloneNode(true);
    const [start, forget] = [row.querySelector("code"), row.querySelector("[data-forget]")];
    row.querySelector("time").textContent = moments.format(at);
    start.textContent = start.title = text.trim().slice(0, 600);
    row.querySelector("[data-restore]").addEventListener("click", (event) => event.detail < 2 && replaceSource(text));
    forget.addEventListener("click", () => confirm(forget.dataset.confirm) && drafts.forget(text));
    return row;
  });
  section.querySelector("ul").replaceChildren(...rows);
  section.hidden = !rows.length;
}

// Where CodeMirror was not built, the text area indents by itself.
function plainEditor() {
  let escaped = false;
  const type = (text) => document.execCommand("insertText", false, text); // keeps undo working
  source.addEventListener("keydown", (event) => {
    const leaving = escaped;
    if (event.key !== "Shift") escaped = event.key === "Escape";
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const { value, selectionStart: from, selectionEnd: to } = source;
    const start = from && value.lastIndexOf("\n", from - 1) + 1;
    if (event.key === "Enter") {
      const line = value.slice(start, from);
      type(`\n${line.match(/^[ \t]*/)[0]}${/[:{]\s*$/.test(line) ? INDENT : ""}`);
    } else if (event.key !== "Tab" || leaving) {
      return;
    } else if (from === to && !event.shiftKey) {
      type(INDENT);
    } else {
      const lines = value.slice(start, to);
      const moved = event.shiftKey ? lines.replace(/^( {1,4}|\t)/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
      source.setSelectionRange(start, to);
      type(moved);
      if (from !== to) source.setSelectionRange(start, start + moved.length);
    }
    event.preventDefault();
  });
  source.addEventListener("input", () => edited(source.value));
  return { setText: edited, open() {}, markError() {} };
}

function markError({ errorLine, errorColumn, error = "" } = {}) {
  const first = error.match(/\berror: .*/)?.[0] ?? error; // a compiler goes on to quote the source
  editor.markError(Number(errorLine), Number(errorColumn), first);
}

function notice(text) {
  return Object.assign(document.createElement("p"), { id: "run", className: "notice bad", role: "alert", textContent: text });
}

function showRun(part) {
  document.getElementById("run").replaceWith(part);
  part.scrollIntoView({ block: "nearest" });
  part.dispatchEvent(new Event("pansa:follow", { bubbles: true }));
}

function showAnswer(html) {
  showRun(new DOMParser().parseFromString(html, "text/html").getElementById("run") ?? notice(form.dataset.failed));
}

async function post(to, body) {
  form.ariaBusy = "true";
  try {
    const response = await fetch(to, { method: "POST", body });
    return { ok: response.ok && !response.redirected, text: await response.text() };
  } catch {
    return { ok: false, text: "" };
  } finally {
    form.ariaBusy = "false";
  }
}

// The server decodes the file for the editor, and gets the same bytes again unless it is edited.
async function openFile() {
  const [chosen] = file.files;
  if (!chosen) return;
  // A copy, as a browser refuses to send a file that was saved again after it was chosen.
  const copy = new File([await chosen.slice(0, 2 ** 20).arrayBuffer()], chosen.name);
  const body = new FormData();
  body.set("csrf_token", form.elements.csrf_token.value);
  body.set("file", copy);
  const { ok, text } = await post("/source-text", body);
  file.value = "";
  if (!ok) return showAnswer(text);
  const opened = JSON.parse(text);
  if (opened.language && opened.language !== shown.writtenIn) {
    const fitting = [...language.options].find(({ dataset }) => dataset.writtenIn === opened.language);
    if (!fitting) return showRun(notice(form.dataset.notOffered));
    language.value = fitting.value;
    switchLanguage();
  }
  replaceSource(opened.text);
  showAnswer(opened.note);
  const kept = new DataTransfer();
  kept.items.add(copy);
  file.files = kept.files;
}

restore();
let editor = plainEditor();
let lastRun = source.value; // a compile error's line means something only in this text

form.addEventListener("submit", async (event) => {
  if (event.submitter?.name !== "action") return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  const body = new FormData(form, event.submitter);
  body.set("fragment", "");
  lastRun = source.value;
  markError();
  showAnswer((await post(address, body)).text);
});
document.addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.repeat) return;
    if (event.target.closest("a")) return;
    event.preventDefault();
    event.stopPropagation();
    form.querySelector(event.target === stdin ? "[value=input]" : "#submit-source").click();
  },
  { capture: true },
);
file.addEventListener("click", () => (file.value = "")); // so that the same file can be opened again
file.addEventListener("change", openFile);
language.addEventListener("change", switchLanguage);
stdin?.addEventListener("input", () => (draftsIn("python3").input = stdin.value));
// A finished run is taller than the line that said it was waiting.
document.addEventListener("pansa:replaced", ({ target }) => {
  if (target.id !== "run" || target.dataset.live) return;
  target.scrollIntoView({ block: "nearest" });
  if (source.value === lastRun) markError(target.querySelector("[data-error]")?.dataset);
});
// Coming back to the page and submitting the same source again is meant, unlike a double click.
addEventListener("pageshow", (event) => event.persisted && (key.value += "+"));

if (form.dataset.editor) {
  const { replaceTextArea } = await import(form.dataset.editor);
  editor = replaceTextArea(source, { language: shown, phrases: JSON.parse(form.dataset.phrases), nonce: form.dataset.nonce, onChange: edited });
  if (source.value === lastRun) markError(document.querySelector("[data-error]")?.dataset);
}
