// Drafts in the browser's storage. No draft is overwritten by anything but its own later edits:
// one that gives way to other text, or to another tab, joins a list from which it can be taken back.

const MOST_REPLACED = 10;
const unstored = new Map(); // what storage refused, being full or off, lasts as long as the page

export function recall(name) {
  if (unstored.has(name)) return unstored.get(name);
  try {
    return localStorage.getItem(`pansa:${name}`);
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    if (value) localStorage.setItem(`pansa:${name}`, value);
    else localStorage.removeItem(`pansa:${name}`);
    unstored.delete(name);
  } catch {
    unstored.set(name, value || null);
  }
}

// The drafts of one scope, which the server names: a user, a problem, and any exam being sat.
export class Drafts {
  #name;
  #own; // the text that this tab last read or saved
  #onChange;

  // With no scope, nothing is stored. `onChange` hears when the replaced drafts change.
  constructor(scope, onChange = () => {}) {
    this.#name = scope ? `draft:${scope}` : null;
    this.#onChange = onChange;
    this.#own = this.current;
    addEventListener("storage", (event) => event.key === `pansa:${this.#name}:replaced` && onChange());
  }

  #read(part = "") {
    return this.#name && recall(this.#name + part);
  }

  #write(value, part = "") {
    if (this.#name) remember(this.#name + part, value);
  }

  get current() {
    return this.#read() ?? "";
  }

  // Reads the draft again for this tab, which comes back to it from another language.
  reopen() {
    return (this.#own = this.#name ? this.current : this.#own);
  }

  get input() {
    return this.#read(":input");
  }

  set input(text) {
    this.#write(text, ":input");
  }

  // Newest first, each with its `text` and the time `at` which it was replaced.
  get replaced() {
    try {
      return JSON.parse(this.#read(":replaced")) ?? [];
    } catch {
      return [];
    }
  }

  #setReplaced(drafts) {
    this.#write(drafts.length ? JSON.stringify(drafts.slice(0, MOST_REPLACED)) : null, ":replaced");
    this.#onChange();
  }

  #keep(text) {
    if (text.trim()) this.#setReplaced([{ text, at: Date.now() }, ...this.#without(text)]);
  }

  #without(text) {
    return this.replaced.filter((draft) => draft.text !== text);
  }

  forget(text) {
    this.#setReplaced(this.#without(text));
  }

  // Empties another scope. Its replaced drafts join ours, and its current text is returned.
  takeOver(other) {
    const text = other.current;
    const all = [...other.replaced, ...this.replaced].sort((a, b) => b.at - a.at);
    if (other.replaced.length) this.#setReplaced(all);
    other.#setReplaced([]);
    other.save("");
    return text;
  }

  // Saves an edit of this tab's text.
  save(text) {
    const stored = this.current;
    if (stored !== this.#own) {
      // Another tab has written since. Its text steps aside, as ours did for it.
      this.forget(this.#own);
      if (stored !== text) this.#keep(stored);
    }
    this.#write(text);
    this.#own = text;
  }

  // Saves text that takes the place of this tab's.
  replace(text) {
    const previous = this.#own;
    this.forget(text);
    this.save(text);
    if (previous !== text) this.#keep(previous);
  }
}
