// What every page gains from JavaScript. Each works without it.

const MOST_PAUSE_MS = 15000;
const MOST_IDLE_PAUSE_S = 3;
const PATIENCE_MS = 30000; // for an answer, over a connection that may have died silently
const DOUBLE_CLICK_MS = 2000;
const CSRF_TOKEN = /name="csrf_token" value="[^"]*"/g; // differs in each answer
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function announce(text) {
  const announcer = document.getElementById("announcer");
  if (announcer.textContent !== text) announcer.textContent = text;
}

const dateFormat = new Intl.DateTimeFormat(document.documentElement.lang, {
  dateStyle: "medium",
  timeStyle: "short",
});

function localiseTimes(root) {
  for (const time of root.querySelectorAll("time[datetime]")) {
    const moment = new Date(time.dateTime);
    if (!time.dataset.zone) time.textContent = dateFormat.format(moment); // a course's times keep its zone
    time.title = moment.toString();
  }
}

function revealDifferences(root) {
  for (const mark of root.querySelectorAll("pre mark")) {
    const box = mark.closest("pre");
    const [outer, inner] = [box.getBoundingClientRect(), mark.getBoundingClientRect()];
    if (inner.bottom > outer.bottom) box.scrollTop = inner.top - outer.top - outer.height / 2;
    if (inner.right > outer.right) box.scrollLeft = inner.left - outer.left - outer.width / 2;
  }
}

// Plain HTTP has no clipboard API, but copying a selection still works there.
async function copy(button) {
  const text = button.closest(".text-box").querySelector("code").textContent;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    const holder = Object.assign(document.createElement("textarea"), { value: text, className: "unseen" });
    button.after(holder);
    holder.select();
    const copied = document.execCommand("copy");
    holder.remove();
    button.focus();
    if (!copied) return;
  }
  const label = button.firstChild;
  button.dataset.label ??= label.textContent;
  label.textContent = button.dataset.done;
  announce(button.dataset.done);
  await sleep(1500);
  label.textContent = button.dataset.label;
}

// Swaps a part of the page, keeping what the viewer had opened and focused.
function replace(old, fresh) {
  const focusable = (root) => [...root.querySelectorAll("a, button, summary, [tabindex]")];
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  for (const details of old.querySelectorAll("details[id][open]")) {
    fresh.querySelector(`#${details.id}`)?.setAttribute("open", "");
  }
  localiseTimes(fresh);
  old.replaceWith(fresh);
  revealDifferences(fresh);
  const aim = (it) => it.href ?? it.getAttribute("formaction") ?? it.form?.getAttribute("action") ?? it.parentElement.id;
  const same = (other) => aim(other) === aim(focused) && other.textContent === focused.textContent;
  if (focused) focusable(fresh).find(same)?.focus({ preventScroll: true });
  if (fresh.dataset.announce) announce(fresh.dataset.announce);
  fresh.dispatchEvent(new Event("pansa:replaced", { bubbles: true }));
}

// The notice of a lost connection shows while the last request of any live part has failed.
const unanswered = new Set();

function noteConnection(part, isLost) {
  if (isLost) unanswered.add(part);
  else unanswered.delete(part);
  document.getElementById("offline").hidden = !unanswered.size;
}

// Ends early when the browser is back on a network.
function pause(ms) {
  return new Promise((resolve) => {
    addEventListener("online", resolve, { signal: AbortSignal.timeout(ms) });
    setTimeout(resolve, ms);
  });
}

const untilVisible = () =>
  document.hidden &&
  new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));

// A solution and a comment keep drafts of their own. A reload would lose any other text.
const hasUnsavedText = () =>
  [...document.querySelectorAll("form:not(#solution, [data-draft]) textarea")].some((box) => box.value !== box.defaultValue);

// An element with an id and `data-live="ADDRESS"` is replaced by its namesake from that address,
// with any `data-part` that comes along, until one arrives without `data-live`. Between requests
// pass `data-pause` seconds; at least one unless the server held the last; more while nothing changes.
async function follow(element) {
  let pauseMs = 1000 * (element.dataset.pause ?? 0);
  let [shown, repeats] = [null, 0];
  while (element.dataset.live) {
    await pause(pauseMs);
    await untilVisible();
    const began = performance.now();
    const response = await fetch(element.dataset.live, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
    const html = await response?.text().catch(() => null);
    // Signed out meanwhile, or what was awaited is gone: the whole page will say which.
    const isRefused = response?.redirected || !response?.ok;
    const isLost = html == null || response.status >= 500 || response.status === 429 || (isRefused && hasUnsavedText());
    noteConnection(element, isLost && element.isConnected);
    if (!element.isConnected) return;
    if (isLost) {
      pauseMs = Math.min(2 * pauseMs + 1000, MOST_PAUSE_MS);
      continue;
    }
    if (isRefused) return location.reload();
    const content = html.replace(CSRF_TOKEN, "");
    repeats = content === shown ? repeats + 1 : 0;
    if (!repeats) {
      const answer = new DOMParser().parseFromString(html, "text/html");
      const fresh = answer.getElementById(element.id);
      if (!fresh) return;
      for (const part of answer.querySelectorAll("[data-part]")) {
        const old = document.getElementById(part.id);
        if (!old) continue;
        replace(old, part);
        follow(part);
      }
      replace(element, fresh);
      [element, shown] = [fresh, content];
    }
    const held = performance.now() - began > 900;
    const idleS = Math.min(Math.floor(repeats / 3), MOST_IDLE_PAUSE_S);
    pauseMs = 1000 * Math.max(element.dataset.pause ?? 0, held ? 0 : 1, idleS);
  }
}

// A source or note that another tab, or Back, still shows from before an exam is put away when it begins.
function watchForExam() {
  const own = document.querySelector(".exam-bar > *")?.id ?? "";
  const leaveIfBegun = () => {
    const begun = localStorage.getItem("pansa:exam");
    const isShut = Boolean(begun) && begun !== own;
    // Hidden rather than reloaded, so that what was being typed comes back.
    for (const part of document.querySelectorAll("[data-not-in-exam]")) part.hidden = isShut;
    if (isShut && document.getElementById("source")) location.replace(location.pathname + location.search);
  };
  try {
    if (own) localStorage.setItem("pansa:exam", own);
    // A visitor's page and an error's have no exam bar even while the exam goes on.
    else if (document.querySelector(".personal .user") && !document.querySelector(".failure")) localStorage.removeItem("pansa:exam");
  } catch {
    return; // storage is off or full
  }
  addEventListener("storage", (event) => event.key === "pansa:exam" && leaveIfBegun());
  addEventListener("pageshow", (event) => event.persisted && leaveIfBegun());
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (button) copy(button);
});
document.addEventListener("submit", (event) => {
  const { dataset } = event.target;
  if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
  const isSecondClick = Date.now() - dataset.sentAt < DOUBLE_CLICK_MS;
  if (isSecondClick || (dataset.confirm && !confirm(dataset.confirm))) event.preventDefault();
  else dataset.sentAt = Date.now();
});
document.addEventListener("pansa:follow", (event) => follow(event.target));

watchForExam();
localiseTimes(document);
revealDifferences(document);
document.querySelectorAll("[data-live]").forEach(follow);
