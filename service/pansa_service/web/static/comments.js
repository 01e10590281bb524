// Shows each comment at its line of the source, and keeps an unsent comment through a reload.

const form = document.getElementById("commenting");

function placeRemarks() {
  for (const old of document.querySelectorAll(".remark")) old.remove();
  for (const comment of [...document.querySelectorAll("#thread [data-line]")].reverse()) {
    const remark = Object.assign(document.createElement("a"), { className: "remark", href: `#${comment.id}` });
    remark.dataset.author = comment.dataset.author;
    remark.dataset.text = comment.querySelector(".typed").textContent;
    document.querySelector(`#source #L${comment.dataset.line}`)?.after(remark);
  }
}

function chooseLine(event) {
  const line = event.target;
  if (!line.matches("#source .line") || event.offsetX > parseFloat(getComputedStyle(line).paddingLeft)) return;
  form.elements.line.value = line.id.slice(1);
  form.elements.text.focus();
  form.dispatchEvent(new Event("input"));
}

// The draft lasts as long as the tab. The server leads to #sent once it has the comment.
function keepDraft() {
  const { text, line } = form.elements;
  const key = form.dataset.draft;
  if (location.hash === "#sent") {
    sessionStorage.removeItem(key);
    history.replaceState(null, "", "#comments");
  }
  const draft = JSON.parse(sessionStorage.getItem(key));
  if (draft && !text.value) [text.value, line.value] = draft;
  form.addEventListener("input", () => sessionStorage.setItem(key, JSON.stringify([text.value, line.value])));
}

placeRemarks();
document.addEventListener("pansa:replaced", placeRemarks);
if (form) {
  document.addEventListener("click", chooseLine);
  try {
    keepDraft();
  } catch {
    // storage is off
  }
}
