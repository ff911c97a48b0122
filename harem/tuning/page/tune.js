import { ask, complain, count, percent, signed } from "./shared.js";
import * as screens from "./screens.js";

const part = (id) => document.getElementById(id);
let turn = 0;
let reloads = 0;
let queue = Promise.resolve();

/** The state of the work, and the ways to change it, as the screens see them. */
const app = {
  state: null,
  /** Changes go one at a time, each made to the work that the one before left. */
  change(edit) {
    const seen = reloads;
    return send(() => {
      // An edit names a macro by its place, which may now be another's.
      if (seen !== reloads) throw new Error("The macro file has changed. This page is now up to date, so try again.");
      const work = structuredClone(app.state.work);
      edit(work);
      return ask("work", {}, { work, revision: app.state.revision });
    });
  },
  async draw() {
    const mine = ++turn;
    const name = location.hash.slice(1) in screens ? location.hash.slice(1) : "tags";
    for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    if (part("screen").dataset.name !== name) part("screen").replaceChildren("Working…");
    try {
      const content = await screens[name](app);
      if (mine === turn) replace(name, content);
    } catch (error) {
      complain(error);
    }
  },
};

/** Redrawing keeps the focus, what is being typed, and how far each list was scrolled. */
function replace(name, content) {
  const screen = part("screen");
  const same = screen.dataset.name === name;
  const scrolled = [...screen.querySelectorAll(".scroll")].map((each) => each.scrollTop);
  const { ariaLabel, value, selectionStart, selectionEnd } = document.activeElement;
  screen.replaceChildren(...content);
  screen.dataset.name = name;
  if (!same) return;
  screen.querySelectorAll(".scroll").forEach((each, n) => (each.scrollTop = scrolled[n] ?? 0));
  const focused = ariaLabel && [...screen.querySelectorAll("[aria-label]")].find((each) => each.ariaLabel === ariaLabel);
  if (!focused) return;
  if (typeof selectionStart === "number") Object.assign(focused, { value, selectionStart, selectionEnd });
  focused.focus({ preventScroll: true });
}

const fault = (state) => (state.fault ? new Error(state.fault) : null);

/** The user may be back from editing the macro file. */
function catchUp() {
  queue = queue.then(async () => {
    const state = await ask("state").catch(() => null);
    if (!state || (state.revision === app.state?.revision && state.fault === app.state.fault)) return;
    reloads++;
    show(state);
    complain(fault(state));
  });
}

function send(request) {
  return (queue = queue.then(async () => {
    try {
      show(await request());
      complain(fault(app.state));
    } catch (error) {
      complain(error);
      await ask("state").then(show, () => {});
    }
  }));
}

function show(state) {
  const moved = app.state && state.f !== app.state.f ? `${signed(state.f - app.state.f)} from the last change` : "";
  app.state = state;
  part("files").textContent = `${state.train} · ${state.read} · every change is saved in ${state.file}`;
  part("f").textContent = percent(state.f);
  part("f-detail").textContent = `${state.folds}-fold cross-validation on the training set`;
  part("gain").textContent = signed(state.f - state.baseline);
  part("last").textContent = moved || `${count(state.notes.filter((note) => !note.error).length)} in use`;
  part("undo").disabled = !state.undo;
  part("grammar-f").textContent = "…";
  // The grammar is slow beside the feedback, so it waits until the clicking pauses.
  app.draw().then(() => setTimeout(async () => {
    const grammar = app.state === state && (await ask("grammar").catch(complain));
    if (grammar && app.state === state) part("grammar-f").textContent = percent(grammar.f);
  }, 400));
}

part("undo").onclick = () => send(() => ask("undo", {}, {}));
addEventListener("hashchange", app.draw);
addEventListener("focus", catchUp);
send(() => ask("state"));
