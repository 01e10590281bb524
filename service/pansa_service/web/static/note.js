// Keeps what was typed in this tab, so that a reload or a new sign-in loses none of it.

const { text, version, writer } = document.getElementById("note-form").elements;
// A save raises the version, and so puts the kept text out of use.
const key = `pansa:note:${writer.value}:${version.value}:${location.pathname}`;

try {
  const unsaved = sessionStorage.getItem(key);
  if (unsaved !== null && unsaved !== text.value && !document.querySelector(".notice.bad")) {
    text.value = unsaved;
    document.getElementById("unsaved").hidden = false;
  }
  text.addEventListener("input", () => sessionStorage.setItem(key, text.value));
} catch {
  // Storage is off, and the form works without it.
}
