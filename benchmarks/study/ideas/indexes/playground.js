// Puts the reader's calls to the three models of models.js, and draws their work a step at a time.
/* global ListIndex, HashIndex, TreeIndex, nameOf */
"use strict";

const ROW_PIXELS = 33;
const LETTER_PIXELS = 6.2;
const LEAST_CELL_PIXELS = 4; // narrower cells are drawn as one
const STEP_MILLISECONDS = 650;
const SLOW_STEPS = 11; // a longer walk then speeds up
const ITEM_SPACING = 20;
const GAP_BYTES = 3584;

const playground = /** @type {HTMLFormElement} */ (document.querySelector(".playground"));

/** @type {function(string): HTMLInputElement} */
const field = (name) => /** @type {HTMLInputElement} */ (playground.elements.namedItem(name));

/** @type {function(ParentNode, string): HTMLElement} */
const part = (whole, selector) => /** @type {HTMLElement} */ (whole.querySelector(selector));

/** @type {function(?number): string} */
const nameOrNothing = (id) => (id === null ? "nothing" : nameOf(id));

/**
 * The section and its indexes, and what the latest call did: a structure's cells before and after it.
 * @type {{size: number, list: ListIndex, indexes: (ListIndex | HashIndex | TreeIndex)[], window: number[],
 *   runs: {work: Work, before: Cell[], after: Cell[]}[], answer: string, timer: number}}
 */
const trial = { size: 0, list: new ListIndex([]), indexes: [], window: [], runs: [], answer: "", timer: 0 };

/** @returns {void} */
function startAfresh() {
  const count = Number(field("items").value);
  const gap = field("gap").checked ? GAP_BYTES : 0;
  const positions = Array.from({ length: count }, (_, id) => 4 + ITEM_SPACING * id + 2 * (id % 3) + (id < 0.4 * count ? 0 : gap));
  trial.size = ITEM_SPACING * (count + 1) + gap;
  trial.list = new ListIndex(positions);
  trial.indexes = [trial.list, new HashIndex(positions, trial.size), new TreeIndex(positions)];
}

/** @param {string} tag @param {Object<string, string | number>} attributes @param {string} [text] @returns {SVGElement} */
function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.textContent = text;
  return element;
}

/**
 * Draws at the picture's own size, so that text stays legible. Where a row of items is too tight for
 * that, every other one goes a row lower. Text that still does not fit is left out.
 * @param {Element} picture
 * @param {Cell[]} cells
 * @param {function(Cell): string} stateOf a class; of cells that fall together, one with a state is drawn
 * @returns {void}
 */
function drawCells(picture, cells, stateOf) {
  const across = picture.clientWidth;
  const boxes = new Map();
  for (const cell of cells) {
    const spot = Math.round(cell.row * ROW_PIXELS) * across + Math.round((cell.left * across) / LEAST_CELL_PIXELS);
    if (boxes.has(spot) && (stateOf(cell) === "" || /current|found/.test(boxes.get(spot).state))) continue;
    const room = cell.width * across;
    const folds = cell.zigzag !== undefined && room < 4 * LETTER_PIXELS && room > 2 * LETTER_PIXELS;
    const widest = cell.parent !== undefined ? 8 * LETTER_PIXELS : Infinity;
    const margin = cell.zigzag !== undefined && room > 5 * LETTER_PIXELS ? 7 : 3; // shows the links
    const width = Math.max(LEAST_CELL_PIXELS - 1, Math.min((folds ? 2 * room : room) - margin, widest));
    const x = Math.max(1, Math.min(cell.left * across + (room - width) / 2, across - width - 1));
    const y = 1 + (cell.row + (folds && cell.zigzag ? 1.15 : 0)) * ROW_PIXELS;
    boxes.set(spot, { cell, state: stateOf(cell), x, y, width, height: cell.height * ROW_PIXELS - 4 });
  }
  const byKey = new Map([...boxes.values()].map((box) => [box.cell.key, box]));
  const [edges, fronts] = [shape("g", {}), shape("g", {})];
  let bottom = 0;
  for (const { cell, state, x, y, width, height } of boxes.values()) {
    const parent = byKey.get(cell.parent);
    const isOnPath = [state, parent?.state].every((end) => end !== "" && !end?.includes("glanced"));
    if (parent !== undefined && (isOnPath || width > LEAST_CELL_PIXELS))
      edges.append(shape("line", { class: isOnPath ? "path" : "", x1: parent.x + parent.width / 2, y1: parent.y + parent.height / 2, x2: x + width / 2, y2: y + height / 2 }));
    const group = fronts.appendChild(shape("g", { class: `${state} ${cell.isEmpty ? "empty" : ""} ${width > LEAST_CELL_PIXELS ? "" : "sliver"}` }));
    group.append(shape("rect", { x, y, width, height, rx: Math.min(3, width / 4) }));
    const lines = [cell.lines, cell.brief].find((text) => text?.every((/** @type {string} */ line) => line.length * LETTER_PIXELS < width + 2));
    if (lines !== undefined && height > 12 * lines.length)
      group.append(...lines.map((/** @type {string} */ line, /** @type {number} */ at) =>
        shape("text", { x: x + width / 2, y: y + height / 2 + 13 * at + (lines.length > 1 ? -2.5 : 4) }, line)));
    bottom = Math.max(bottom, y + height);
  }
  picture.setAttribute("height", `${bottom + 2}`);
  picture.replaceChildren(edges, fronts);
}

/** @param {Cell[]} items the list's, which hold true positions @returns {void} */
function drawBytes(items) {
  const picture = part(playground, ".bytes svg");
  const cells = items.map(({ key, lines: [name, position] }) =>
    ({ key, left: (Number(position) - 8) / trial.size, width: 16 / trial.size, row: 0.15, height: 0.7, lines: [name] }));
  part(playground, ".bytes p").textContent = `${trial.size.toLocaleString("en")} bytes of code`;
  drawCells(picture, cells, () => "");
  const [from, to] = trial.window.map((position) => (picture.clientWidth * position) / trial.size);
  if (to > 0) picture.append(shape("rect", { class: "window", x: from, y: 1, width: Math.max(3, to - from), height: 29 }));
  picture.setAttribute("height", "31");
}

/** @returns {void} draws the three as they are after as many steps as the slider says */
function drawStep() {
  const step = Number(field("step").value);
  const isOver = step === Number(field("step").max);
  playground.querySelectorAll(".index").forEach((panel, at) => {
    const { work, before, after } = trial.runs[at];
    const done = work.touches.slice(0, step);
    const latest = done[done.length - 1];
    const touched = new Set(done.flatMap(({ key, also = [] }) => [key, ...also]).filter((key) => key !== ""));
    const visited = new Set(done.map((touch) => touch.key));
    // A cell shows its new contents from the last time that it is touched.
    const toCome = new Set(work.touches.slice(step).map((touch) => touch.key));
    const cells = before.map((cell, i) => (toCome.has(cell.key) ? cell : after[i]));
    const written = new Set(cells.filter((cell, i) => cell !== before[i] && `${cell.lines}` !== `${before[i].lines}`));
    // Once a lookup is over, only the item that it found stands out.
    const hasAnswered = playground.dataset.operation === "find" && step >= work.touches.length;
    const [marked, mark] = hasAnswered ? [`item${work.answer}`, "found"] : [latest?.key, "current"];
    drawCells(part(panel, "svg"), cells, (cell) =>
      touched.has(cell.key) ? `${cell.key === marked ? mark : visited.has(cell.key) ? "touched" : "touched glanced"} ${written.has(cell) ? "written" : ""}` : "");
    part(panel, ".count").textContent = touched.size.toLocaleString("en");
    part(panel, ".says span").textContent = latest?.note ?? "";
    part(panel, ".says b").textContent = hasAnswered ? `Answer: ${nameOrNothing(work.answer)}.` : "";
  });
  drawBytes(isOver ? trial.runs[0].after : trial.runs[0].before);
  field("answer").value = isOver ? trial.answer : "";
}

/** @param {number} step @param {boolean} playsOn @returns {void} */
function goToStep(step, playsOn) {
  clearTimeout(trial.timer);
  field("step").value = `${step}`;
  drawStep();
  if (!playsOn || step >= Number(field("step").max)) return;
  const stride = Math.min(step, Math.ceil((step / SLOW_STEPS) ** 2));
  trial.timer = window.setTimeout(() => goToStep(step + stride, true), STEP_MILLISECONDS / Math.min(stride, 4));
}

/** @param {string} operation "find", "cut" or "position"; its arguments are in the fields @returns {void} */
function call(operation) {
  const from = Math.min(Number(field("from").value), trial.size - 1);
  const to = Math.min(from + Number(field("width").value), operation === "cut" ? trial.size - Number(from === 0) : Infinity);
  const id = Number(field("item").value);
  trial.runs = trial.indexes.map((index) => {
    const before = index.cells();
    const work = operation === "position" ? index.position(id) : operation === "cut" ? index.cut(from, to) : index.find(from, to);
    return { work, before, after: operation === "cut" ? index.cells() : before };
  });
  const { answer } = trial.runs[0].work;
  trial.window = operation === "position" ? [] : [from, to];
  if (operation === "cut") trial.size -= to - from;
  trial.answer = operation === "cut" ? `${to - from} bytes are cut at ${from}.`
    : operation === "position" ? `${nameOf(id)} is at ${answer}.`
    : `First in bytes ${from} to ${to - 1}: ${nameOrNothing(answer)}.`;
  field("step").max = `${Math.max(...trial.runs.map(({ work }) => work.touches.length))}`;
  playground.dataset.operation = operation;
}

/** @param {boolean} moves whether to go there step by step @returns {void} */
function showCall(moves) {
  const plays = moves && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  goToStep(plays ? 1 : Number(field("step").max), plays);
}

/** @param {HTMLElement} button its calls are like "cut 100 4; position 9", and the last is the one shown @returns {void} */
function setUpExperiment(button) {
  const { items = "24", gap, calls = "", lesson = "" } = button.dataset;
  field("items").value = items;
  field("gap").checked = gap !== undefined;
  startAfresh();
  for (const [operation, first, second] of calls.split("; ").map((words) => words.split(" "))) {
    field(operation === "position" ? "item" : "from").value = first;
    field("width").value = second ?? field("width").value;
    call(operation);
  }
  setLesson(button, lesson);
}

/** @param {?HTMLElement} chosen the experiment's button @param {string} lesson @returns {void} */
function setLesson(chosen, lesson) {
  for (const button of playground.querySelectorAll("[data-calls]")) button.setAttribute("aria-pressed", `${button === chosen}`);
  part(playground, ".lesson").textContent = lesson;
}

/** @param {string} operation @returns {void} */
function callForReader(operation) {
  if (!playground.reportValidity()) return;
  setLesson(null, "Your own call. Cuts stay until you change the items, or choose an experiment.");
  call(operation);
  showCall(true);
}

playground.hidden = false;
field("item").append(...Array.from({ length: 24 }, (_, id) => new Option(nameOf(id), `${id}`)));
playground.addEventListener("submit", (event) => {
  event.preventDefault();
  callForReader(/** @type {HTMLButtonElement} */ (/** @type {SubmitEvent} */ (event).submitter).value);
});
for (const button of /** @type {NodeListOf<HTMLElement>} */ (playground.querySelectorAll("[data-calls]")))
  button.addEventListener("click", () => {
    setUpExperiment(button);
    showCall(true);
  });
for (const name of ["items", "gap"])
  field(name).addEventListener("change", () => {
    startAfresh();
    field("from").value = `${Math.round(0.45 * trial.size)}`;
    callForReader("find");
  });
field("step").addEventListener("input", () => goToStep(Number(field("step").value), false));
field("back").addEventListener("click", () => goToStep(Number(field("step").value) - 1, false));
field("next").addEventListener("click", () => goToStep((Number(field("step").value) % Number(field("step").max)) + 1, false));
matchMedia("print").addEventListener("change", () => showCall(false));
setUpExperiment(part(playground, "[data-calls]"));
showCall(false);
// This also draws anew once the page is laid out, which it need not be while this script runs.
new ResizeObserver(drawStep).observe(part(playground, ".bytes svg"));
