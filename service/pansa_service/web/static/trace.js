// Stepping through a recorded run. All that a program chose is only ever set as text.

const MOVES = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last" };

function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

// Scrolls the box alone, and never the page, which would move the buttons from under a finger.
function reveal(line, box) {
  const [inner, outer] = [line.getBoundingClientRect(), box.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 3;
}

function stepThrough(section, trace, phrases) {
  const part = (role) => section.querySelector(`[data-role=${role}]`);
  const say = (name, values) => phrases[name].replace(/\{(\w+)\}/g, (_, key) => values[key]);
  const slider = section.querySelector("[type=range]");
  const { steps, variables } = trace;
  const output = [...trace.output]; // the server counts characters, not UTF-16 units
  const lines = [...document.querySelectorAll("#source .line")].map((line) => element("span", "line", ...line.cloneNode(true).childNodes));
  const depth = (step) => step.stack.length + step.frames_left_out;
  const title = (frame) => (frame.function === "<module>" ? phrases.module : frame.function);

  function frameView(frame, before) {
    const rows = frame.variables.map((place) => {
      const isChanged = before && !before.variables.includes(place);
      const note = isChanged ? element("span", "unseen", ` (${phrases.changed})`) : "";
      return element("div", isChanged ? "changed" : "", element("dt", "", variables[place].name), element("dd", "", variables[place].value, note));
    });
    const leftOut = frame.variables_left_out ? say("variables", { count: frame.variables_left_out }) : rows.length ? "" : phrases.none;
    const heading = element("h3", "", say("frame", { function: title(frame), line: frame.line }));
    return element("section", "", heading, rows.length ? element("dl", "", ...rows) : "", leftOut && element("p", "help", leftOut));
  }

  function show() {
    const number = slider.valueAsNumber;
    const step = steps[number - 1];
    const previous = step.after_gap ? null : steps[number - 2];
    const [{ line }] = step.stack;
    // The same call, one step earlier, is the one that lay as deep in the stack.
    const earlier = (frame, at) => {
      const found = previous?.stack[at + depth(previous) - depth(step)];
      return found?.function === frame.function ? found : null;
    };
    const outer = step.frames_left_out ? element("p", "help", say("frames", { count: step.frames_left_out })) : "";
    part("stack").replaceChildren(...step.stack.map((frame, at) => frameView(frame, earlier(frame, at))), outer);
    const happens = say(step.event, { line, function: title(step.stack[0]), value: step.value });
    part("event").textContent = step.after_gap ? `${phrases.gap} ${happens}` : happens;
    part("position").textContent = slider.ariaValueText = say("position", { step: number, steps: steps.length });
    section.dataset.event = step.event;
    section.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (step.event !== "end" && lines[line - 1]) {
      lines[line - 1].ariaCurrent = "step";
      reveal(lines[line - 1], part("code").querySelector("pre"));
    }
    const printed = part("output").querySelector("code");
    printed.textContent = output.slice(0, step.printed).join("");
    printed.parentElement.scrollTop = printed.parentElement.scrollHeight;
    for (const button of section.querySelectorAll("[data-move]")) button.ariaDisabled = target(button.dataset.move) === number;
  }

  function target(name) {
    const wanted = { first: 1, back: slider.valueAsNumber - 1, forward: slider.valueAsNumber + 1, last: steps.length }[name];
    return Math.max(1, Math.min(wanted, steps.length));
  }

  function move(name) {
    slider.value = target(name);
    show();
  }

  slider.max = steps.length;
  slider.addEventListener("input", show);
  section.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-move]");
    if (button) move(button.dataset.move);
  });
  section.addEventListener("keydown", (event) => {
    const isPlain = !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);
    const scrollsSideways = event.target.scrollWidth > event.target.clientWidth && event.target.matches("pre");
    if (!(event.key in MOVES && isPlain && section.open) || scrollsSideways) return;
    event.preventDefault();
    move(MOVES[event.key]);
  });
  const remarks = [trace.sample && say("sample", { number: trace.sample }), trace.cut && phrases[`cut-${trace.cut}`]].filter(Boolean);
  Object.assign(part("remarks"), { textContent: remarks.join(" "), hidden: !remarks.length });
  part("code").querySelector("code").replaceChildren(...lines);
  part("input").querySelector("code").textContent = trace.input;
  part("waiting").remove();
  part("stepper").hidden = false;
  show();
}

async function load(section) {
  if (section?.id !== "trace" || !section.open || "loading" in section.dataset) return;
  section.dataset.loading = "";
  const phrases = JSON.parse(section.dataset.phrases);
  const answer = await fetch(section.dataset.trace).then((response) => response.json()).catch(() => null);
  if (answer?.trace) return stepThrough(section, answer.trace, phrases);
  section.querySelector("[data-role=waiting]").textContent = phrases.failed;
  delete section.dataset.loading; // opening it again tries again
}

document.addEventListener("toggle", ({ target }) => load(target), { capture: true });
load(document.getElementById("trace"));
