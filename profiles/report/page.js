// Sorts and fits tables, and unfolds the page for printing. The page is complete without this script,
// which only rearranges what is there.
"use strict";

const NAME_ORDER = new Intl.Collator("en", { numeric: true });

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
 * A table that would have to scroll sideways is set tighter or, failing that, stacked; see page.css.
 * @param {HTMLTableElement} table
 * @param {HTMLElement} scroller
 * @returns {void}
 */
function fitTable(table, scroller) {
  table.classList.remove("tight", "stacked");
  if (scroller.scrollWidth <= scroller.clientWidth) return;
  table.classList.add("tight");
  if (scroller.scrollWidth <= scroller.clientWidth) return;
  table.classList.replace("tight", "stacked");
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
  if (!left.classList.contains("figure"))
    return direction * NAME_ORDER.compare(left.textContent ?? "", right.textContent ?? "");
  if (left.dataset.value === undefined || right.dataset.value === undefined)
    return Number(left.dataset.value === undefined) - Number(right.dataset.value === undefined);
  return direction * (Number(left.dataset.value) - Number(right.dataset.value));
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 * @returns {HTMLTableCellElement[]} the cells below it, without those of rows that sum up others
 */
function cellsBelow(table, heading) {
  return [...table.tBodies[0].rows].filter((row) => !row.matches(".group")).map((row) => row.cells[heading.cellIndex]);
}

/** @type {function(HTMLTableCellElement[]): boolean} whether they are changes, of which some are savings */
const hasSavings = (cells) => cells.some((cell) => Number(cell.dataset.value) < 0);

/**
 * Marks the column that the rows already go by, if there is one. Changes come by their size alone.
 * @param {HTMLTableElement} table
 * @returns {void}
 */
function markOrder(table) {
  const headings = [...table.querySelectorAll("th")];
  for (const heading of [...headings.filter((any) => any.matches(".figure")), headings[0]]) {
    const cells = cellsBelow(table, heading);
    const sizes = cells.map((cell) => Math.abs(Number(cell.dataset.value)) || 0);
    const isFigure = heading.matches(".figure");
    const steps = cells.slice(1).map((cell, at) => (isFigure ? sizes[at] - sizes[at + 1] : compareCells(cell, cells[at], 1)));
    if (steps.some((step) => step > 0) && steps.every((step) => step >= 0))
      return heading.setAttribute("aria-sort", hasSavings(cells) ? "other" : isFigure ? "descending" : "ascending");
  }
}

/**
 * Figures first descend, but names and changes first ascend, which puts savings on top. Another click
 * turns the order round.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 * @returns {void}
 */
function sortTable(table, heading) {
  const cells = cellsBelow(table, heading);
  const previous = heading.getAttribute("aria-sort");
  const descends = previous === null ? heading.matches(".figure") && !hasSavings(cells) : previous === "ascending";
  for (const other of table.querySelectorAll("th")) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descends ? "descending" : "ascending");

  cells.sort((left, right) => compareCells(left, right, descends ? -1 : 1));
  for (const cell of cells.reverse()) table.tBodies[0].prepend(cell.parentElement ?? "");
  table.closest(".scroller")?.scrollTo({ top: 0 });
  heading.scrollIntoView({ block: "nearest" });
}

/** @returns {void} */
function unfoldUntilPrinted() {
  const folded = [...document.querySelectorAll("details")].filter((fold) => !fold.open);
  for (const fold of folded) fold.open = true;
  addEventListener("afterprint", () => folded.forEach((fold) => (fold.open = false)), { once: true });
}

for (const table of /** @type {NodeListOf<HTMLTableElement>} */ (document.querySelectorAll("table.sortable"))) {
  markOrder(table);
  for (const heading of table.querySelectorAll("th"))
    heading.addEventListener("click", () => sortTable(table, heading));
}
for (const table of /** @type {NodeListOf<HTMLTableElement>} */ (document.querySelectorAll(".scroller > table"))) {
  const scroller = /** @type {HTMLElement} */ (table.parentElement);
  watchWidth(scroller, () => fitTable(table, scroller));
}
addEventListener("beforeprint", unfoldUntilPrinted);
