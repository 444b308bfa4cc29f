// Sorts and fits tables, zooms and searches flame graphs, and unfolds the page for printing. The page
// is complete without this script, which only rearranges what is there and never makes markup from a
// name.
"use strict";

const LEAST_FOCUSED_PIXELS = 2;
const MOST_NAMED_MATCHES = 4;

/**
 * @param {Element} element
 * @param {function(): void} react called once the element is shown, and when its width changes
 * @returns {void}
 */
function watchWidth(element, react) {
  let width = 0;
  // An observer may not change the size of what it observes, so the reaction waits for a frame.
  new ResizeObserver(() => {
    if (element.clientWidth !== width) requestAnimationFrame(react);
    width = element.clientWidth;
  }).observe(element);
}

/**
 * A table that would have to scroll sideways is stacked instead; see page.css.
 * @param {HTMLTableElement} table
 * @param {HTMLElement} scroller
 * @returns {void}
 */
function fitTable(table, scroller) {
  table.classList.remove("stacked");
  if (scroller.scrollWidth <= scroller.clientWidth) return;
  table.classList.add("stacked");
  const labels = [...(table.tHead?.rows[0].cells ?? [])].map((heading) => heading.textContent ?? "");
  for (const cell of table.querySelectorAll("td")) cell.dataset.label ??= labels[cell.cellIndex] ?? "";
}

/**
 * @param {HTMLTableCellElement} left
 * @param {HTMLTableCellElement} right
 * @param {number} direction 1 to ascend, -1 to descend; unknown figures go last either way
 * @returns {number}
 */
function compareCells(left, right, direction) {
  if (!left.classList.contains("figure")) {
    const [leftText, rightText] = [left.textContent ?? "", right.textContent ?? ""];
    return direction * (Number(leftText > rightText) - Number(leftText < rightText));
  }
  if (left.dataset.value === undefined || right.dataset.value === undefined)
    return Number(left.dataset.value === undefined) - Number(right.dataset.value === undefined);
  return direction * (Number(left.dataset.value) - Number(right.dataset.value));
}

/**
 * Figures first descend and names first ascend; another click turns the order round.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 * @returns {void}
 */
function sortTable(table, heading) {
  const previous = heading.getAttribute("aria-sort");
  const descends = previous === null ? heading.classList.contains("figure") : previous === "ascending";
  for (const other of table.querySelectorAll("th")) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descends ? "descending" : "ascending");

  const column = heading.cellIndex;
  const rows = [...table.tBodies[0].rows];
  rows.sort((left, right) => compareCells(left.cells[column], right.cells[column], descends ? -1 : 1));
  for (const row of rows) table.tBodies[0].append(row);
  table.closest(".scroller")?.scrollTo({ top: 0 });
  heading.scrollIntoView({ block: "nearest" });
}

/**
 * A box of a flame graph. Its start and width are percentages of the whole run.
 * @typedef {{element: HTMLElement, name: string, start: number, width: number, depth: number, parent: ?Frame}} Frame
 */

/**
 * @param {HTMLElement} graph
 * @returns {Frame[]} depth first, as they stand in the page
 */
function readFrames(graph) {
  /** @type {Frame[]} */
  const stack = [];
  const elements = /** @type {NodeListOf<HTMLElement>} */ (graph.querySelectorAll(".frame"));
  return [...elements].map((element) => {
    const depth = Number(element.style.getPropertyValue("--depth"));
    stack[depth] = {
      element,
      depth,
      name: element.dataset.name ?? "",
      start: parseFloat(element.style.left),
      width: parseFloat(element.style.width),
      parent: depth > 0 ? stack[depth - 1] : null,
    };
    return stack[depth];
  });
}

/**
 * @param {?Frame} frame
 * @param {function(Frame): boolean} test
 * @returns {boolean} whether the frame or one that it was called from passes the test
 */
function isUnder(frame, test) {
  return frame !== null && (test(frame) || isUnder(frame.parent, test));
}

/**
 * @param {Frame[]} frames
 * @param {Frame} target to fill the graph's width
 * @returns {void}
 */
function zoom(frames, target) {
  for (const frame of frames) {
    const isInside = isUnder(frame, (other) => other === target);
    const isAbove = !isInside && isUnder(target, (other) => other === frame);
    frame.element.hidden = !isInside && !isAbove;
    frame.element.classList.toggle("above", isAbove);
    frame.element.style.left = `${isInside ? (100 * (frame.start - target.start)) / target.width : 0}%`;
    frame.element.style.width = `${isInside ? (100 * frame.width) / target.width : 100}%`;
  }
}

/**
 * @param {Frame[]} frames
 * @param {string} text
 * @returns {string} a sentence on what was found; a match below another adds no time
 */
function search(frames, text) {
  /** @type {function(Frame): boolean} */
  const matches = (frame) => text !== "" && frame.depth > 0 && frame.name.toLowerCase().includes(text.toLowerCase());
  for (const frame of frames) frame.element.classList.toggle("match", matches(frame));
  const names = [...new Set(frames.filter(matches).map((frame) => frame.name))];
  if (names.length === 0) return text === "" ? "" : "No box has that in its name.";
  const outermost = frames.filter((frame) => matches(frame) && !isUnder(frame.parent, matches));
  const share = outermost.reduce((sum, frame) => sum + frame.width, 0).toFixed(1);
  const more = names.length > MOST_NAMED_MATCHES ? ` and ${names.length - MOST_NAMED_MATCHES} more` : "";
  return `${share}% of the run, counting callees, is in boxes whose name contains “${text}”: ` +
    `${names.slice(0, MOST_NAMED_MATCHES).join(", ")}${more}.`;
}

/**
 * @param {Frame[]} frames
 * @returns {void}
 */
function skipSliversOnTab(frames) {
  const widths = frames.map((frame) => frame.element.getBoundingClientRect().width);
  frames.forEach((frame, at) => (frame.element.tabIndex = widths[at] < LEAST_FOCUSED_PIXELS ? -1 : 0));
}

/**
 * @param {HTMLElement} graph
 * @returns {void}
 */
function driveFlameGraph(graph) {
  const frames = readFrames(graph);
  const input = /** @type {HTMLInputElement} */ (graph.querySelector("input"));
  const output = /** @type {HTMLOutputElement} */ (graph.querySelector("output"));
  const detail = /** @type {HTMLElement} */ (graph.querySelector(".flame-detail"));
  const reset = /** @type {HTMLButtonElement} */ (graph.querySelector(".flame-reset"));
  for (const frame of frames) {
    for (const type of ["mouseenter", "focus"])
      frame.element.addEventListener(type, () => {
        detail.textContent = frame.element.title;
      });
    frame.element.addEventListener("click", () => {
      zoom(frames, frame);
      skipSliversOnTab(frames);
      reset.disabled = frame === frames[0];
    });
  }
  const showMatches = () => {
    graph.classList.toggle("searching", input.value !== "");
    output.textContent = search(frames, input.value);
  };
  reset.addEventListener("click", () => {
    frames[0].element.click();
    frames[0].element.focus({ preventScroll: true });
  });
  input.addEventListener("input", showMatches);
  document.addEventListener("keydown", (event) => {
    // With the focus in no graph, Escape resets them all.
    if (event.key !== "Escape" || (document.activeElement?.closest(".flame") ?? graph) !== graph) return;
    frames[0].element.click();
    input.value = "";
    showMatches();
  });
  watchWidth(graph, () => skipSliversOnTab(frames));
}

/** @returns {void} */
function unfoldUntilPrinted() {
  const folded = [...document.querySelectorAll("details")].filter((fold) => !fold.open);
  for (const fold of folded) fold.open = true;
  addEventListener("afterprint", () => folded.forEach((fold) => (fold.open = false)), { once: true });
}

for (const table of /** @type {NodeListOf<HTMLTableElement>} */ (document.querySelectorAll("table.sortable")))
  for (const heading of table.querySelectorAll("th"))
    heading.addEventListener("click", () => sortTable(table, heading));
for (const table of /** @type {NodeListOf<HTMLTableElement>} */ (document.querySelectorAll(".scroller > table"))) {
  const scroller = /** @type {HTMLElement} */ (table.parentElement);
  watchWidth(scroller, () => fitTable(table, scroller));
}
for (const graph of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".flame")))
  driveFlameGraph(graph);
addEventListener("beforeprint", unfoldUntilPrinted);
