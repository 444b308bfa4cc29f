// Shows all about the function that the page's address selects, in a panel at the foot of the window.
// A click only changes the address, so Back works and a selection can be sent to someone. Names and
// source reach the page as text nodes, never as markup.
"use strict";

/**
 * What explorer.c writes. A function is a number, its place in `functions`. null is unknown.
 * @typedef {number | null} Figure
 * @typedef {[self: Figure, total: Figure, system: Figure, calls: Figure, isRough: number, module: number, line: number]} Figures
 * @typedef {[caller: number, callee: number, time: Figure, calls: Figure]} Call
 * @typedef {[owner: number, source: number, line: number, linesBefore: number, self: Figure, total: Figure, runs: Figure]} SourceLine
 * @typedef {object} Side one profile
 * @property {string} unit
 * @property {Figure} whole the run's time
 * @property {boolean} isEstimated whether times with callees are gprof's
 * @property {(Figures | null)[]} figures by function; null if this side lacks it
 * @property {(string | null)[]} modules
 * @property {Call[]} calls the most time first
 * @property {SourceLine[]} lines
 * @property {[owner: number, source: number, line: number, heat: number][]} hottest of all lines
 * @property {[path: string, textByLine: Record<number, string>][]} sources
 * @typedef {{root: HTMLElement, title: string, functions: [label: string, name?: string][], sides: Side[], isCut: boolean}} Explorer
 */

const MOST_NAMED_MATCHES = 6;
const SHOWN_LINES_AFTER = 2;

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, children) {
  const element = Object.assign(document.createElement(tag), { className });
  for (const child of children) element.append(child);
  return element;
}

/** @type {function(ParentNode, string): HTMLElement[]} */
const findAll = (root, selector) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @type {function(Figure | undefined): string} */
const countText = (count) => count?.toLocaleString("en", { maximumFractionDigits: 2 }) ?? "";

/** @type {function(Figure | undefined, Figure | undefined): string} */
const shareText = (part, whole) => (typeof part === "number" && whole ? `${((100 * part) / whole).toFixed(1)}%` : "");

/**
 * @param {Figure | undefined} time
 * @param {Side} side
 * @returns {string} as from FormatTime in units.c
 */
function timeText(time, { unit }) {
  if (typeof time !== "number") return "";
  if (unit !== "seconds") return `${countText(time)} ${unit}`;
  if (time === 0) return "0 s";
  const units = ["s", "ms", "µs", "ns"];
  for (; time < 0.9995 && units.length > 1; units.shift()) time *= 1000;
  return `${time.toFixed(units[0] === "s" || time < 9.995 ? 2 : time < 99.95 ? 1 : 0)} ${units[0]}`;
}

/** @type {function(Explorer, string): string} */
const addressOf = (explorer, label) => `#${encodeURI(`${explorer.root.dataset.id}/${label}`)}`;

/** @param {Explorer} explorer @param {number} number */
function linkTo(explorer, number) {
  const [label] = explorer.functions[number];
  return Object.assign(make("a", "", [label]), { href: addressOf(explorer, label) });
}

/** @type {function(Explorer): HTMLElement} */
const linkToClose = (explorer) => Object.assign(make("a", "close", ["Close"]), { href: addressOf(explorer, "") });

/**
 * A table whose rows have a name, and then the same figures for each side. Empty columns are left out.
 * @template T
 * @param {Side[]} sides
 * @param {string[]} headings
 * @param {[Node | string, T][]} rows
 * @param {function(T, Side, number): string[]} figuresOf
 */
function makeTable(sides, [title, ...headings], rows, figuresOf) {
  const titles = sides.flatMap((_, at) => headings.map((heading) => (sides.length > 1 ? `${heading} ${at ? "after" : "before"}` : heading)));
  const figures = rows.map(([, row]) => sides.flatMap((side, at) => figuresOf(row, side, at)));
  const columns = [...titles.keys()].filter((column) => figures.some((texts) => texts[column] !== ""));
  /** @type {function(string, Node | string, string[]): HTMLElement} */
  const makeRow = (tag, name, texts) =>
    make("tr", "", [make(tag, "", [name]), ...columns.map((column) => make(tag, "figure", [texts[column]]))]);
  return make("table", "", [
    make("thead", "", [makeRow("th", title, titles)]),
    make("tbody", "", rows.map(([name], at) => makeRow("td", name, figures[at]))),
  ]);
}

/** @param {Explorer} explorer @param {number} number */
function showFigures({ sides }, number) {
  const [TOTAL, CALLS] = [1, 3];
  /** @type {[string, number][]} */
  const rows = [["self", 0], ["total", TOTAL], ["system, part of self", 2], ["calls", CALLS]];
  const known = rows.filter(([, at]) => sides.some((side) => typeof side.figures[number]?.[at] === "number"));
  return make("section", "own", [makeTable(sides, ["", "", "of run"], known, (at, side) => {
    const figures = side.figures[number];
    if (figures === null) return ["not seen", ""];
    if (at === CALLS || figures[at] === null) return [countText(figures[at]), ""];
    const mark = at === TOTAL ? (side.isEstimated ? "≈" : "") : figures[4] ? "~" : "";
    return [mark + timeText(figures[at], side), shareText(figures[at], side.whole)];
  })]);
}

/**
 * @param {Explorer} explorer
 * @param {number} number
 * @param {"callers" | "callees"} kind
 */
function showCalls(explorer, number, kind) {
  const [own, other] = kind === "callers" ? [1, 0] : [0, 1];
  /** @type {Map<number, Call[]>} for each function at the other end, each side's call */
  const ends = new Map();
  explorer.sides.forEach((side, at) => {
    for (const call of side.calls.filter((any) => any[own] === number))
      ends.set(Number(call[other]), Object.assign(ends.get(Number(call[other])) ?? [], { [at]: call }));
  });
  if (ends.size === 0) return make("p", `${kind} note`, [`No ${kind} were recorded.`]);

  /** @type {[Node | string, Call[]][]} */
  const rows = [...ends].map(([end, calls]) => [linkTo(explorer, end), calls]);
  // A gprof listing that was cut short counts calls whose callers it does not name.
  const unnamed = explorer.sides.map((side, at) =>
    [...ends.values()].reduce((left, calls) => left - (calls[at]?.[3] ?? 0), side.figures[number]?.[3] ?? 0));
  if (kind === "callers" && unnamed.some((calls) => calls > 0))
    rows.push(["(not named)", unnamed.map((calls) => [NaN, number, null, calls > 0 ? calls : null])]);
  return make("section", kind, [makeTable(explorer.sides, [kind, "time", "share", "calls"], rows, (calls, side, at) => {
    const [, , time = null, count] = calls[at] ?? [];
    return [(side.isEstimated && time !== null ? "≈" : "") + timeText(time, side), shareText(time, side.figures[number]?.[1]), countText(count)];
  })]);
}

/**
 * @param {Side} side
 * @param {SourceLine[]} lines those of one function in one source
 * @param {function(SourceLine): number} heatOf as a part of the hottest line's
 * @param {string} title
 */
function listSource(side, lines, heatOf, title) {
  const [path, texts] = side.sources[lines[0][1]];
  const hasText = lines.some((line) => line[2] in texts);
  const isTimed = lines[0][6] === null;
  const byNumber = new Map(lines.map((line) => [line[2], line]));
  const shown = new Set(byNumber.keys());
  for (const [, , number, before] of hasText ? lines : [])
    for (let near = number - before; near <= number + SHOWN_LINES_AFTER; near++) shown.add(near);
  const indent = [...shown].reduce((least, number) => Math.min(least, texts[number]?.search(/\S/) ?? least), Infinity);

  const rows = [...shown].sort((left, right) => left - right).map((number) => {
    const line = byNumber.get(number);
    const times = [line?.[4], line?.[5]].map((time) => (time ? timeText(time, side) : ""));
    const figures = [...(isTimed ? times : [countText(line?.[6])]), String(number)];
    const row = make("tr", shown.has(number - 1) ? "" : "after-gap", figures.map((text) => make("td", "figure", [text])));
    row.append(make("td", "code", [texts[number]?.slice(indent) ?? ""]));
    row.style.setProperty("--heat", String(line ? heatOf(line) : 0));
    row.classList.toggle("hottest", line !== undefined && heatOf(line) === 1);
    return row;
  });
  const headings = [...(isTimed ? ["self", "total"] : ["runs"]), "line"].map((text) => make("th", "figure", [text]));
  headings.push(make("th", "", [title, path, hasText ? "" : " (its text is not in this page)"]));
  return make("table", "listing", [make("thead", "", [make("tr", "", headings)]), make("tbody", "", rows)]);
}

/**
 * @param {Side} side
 * @param {number} number
 * @param {string} title
 */
function showSource(side, number, title) {
  const lines = side.lines.filter((line) => line[0] === number);
  const [self, total, , , , module = -1, start] = side.figures[number] ?? [];
  const place = side.modules[module] ? `${side.modules[module]}${start ? `:${start}` : ""}. ` : "";
  const why = side.lines.length > 0 ? "No line of this function was recorded." :
    "This profile has no lines. For each line's time, build with -g and no hooks, and run 'atpos-prof record'.";
  if (lines.length === 0) return make("p", "source note", [title + (module < 0 ? "the function was not seen." : place + why)]);

  // A function that mostly calls others is hottest where it calls them.
  const column = lines[0][6] !== null ? 6 : 2 * (self ?? 0) >= (total ?? 0) ? 4 : 5;
  const most = lines.reduce((largest, line) => Math.max(largest, line[column] ?? 0), 0) || 1;
  const listings = [...new Set(lines.map((line) => line[1]))].map((source) =>
    listSource(side, lines.filter((line) => line[1] === source), (line) => (line[column] ?? 0) / most, title));
  return make("div", "source", listings);
}

/** @param {Explorer} explorer @param {Side} side @param {string} title */
function listHottest(explorer, side, title) {
  const isTimed = side.lines[0]?.[6] === null;
  const rows = side.hottest.map(([owner, source, line, heat]) => {
    const [path, texts] = side.sources[source];
    return make("tr", "", [
      make("td", "figure", [isTimed ? timeText(heat, side) : countText(heat), isTimed ? ` (${shareText(heat, side.whole)})` : ""]),
      make("td", "", [linkTo(explorer, owner), ` ${path.replace(/.*\//, "")}:${line} `, make("code", "", [texts[line]?.trim() ?? ""])]),
    ]);
  });
  return rows.length > 0 ? [make("h3", "", [title]), make("table", "hottest-lines", [make("tbody", "", rows)])] : [];
}

/**
 * @param {HTMLElement} panel
 * @param {Explorer} explorer
 * @param {number} number
 */
function inspect(panel, explorer, number) {
  const { sides } = explorer;
  const [label, name = label] = explorer.functions[number];
  const notes = [
    "Shares of callers and callees are of this function's total.",
    sides.some((side) => side.isEstimated) ? "≈ is gprof's estimate: it divides a function's time among its callers by call count." : "",
    explorer.isCut ? "The profile is so large that the calls, lines and whole names with the least time are left out." : "",
  ];
  const sources = make("div", "", sides.map((side, at) => showSource(side, number, sides.length > 1 ? ["Before: ", "After: "][at] : "")));
  const jumps = findAll(sources, ".source").flatMap((source, at) => {
    const jump = make("button", "to-hottest", [`Hottest ${sides.length > 1 ? ["before", "after"][at] : "line"}`]);
    jump.addEventListener("click", () => source.querySelector(".hottest")?.scrollIntoView({ block: "center" }));
    return source.querySelector(".hottest") ? [jump] : [];
  });
  panel.replaceChildren(
    make("header", "", [make("h2", "", [label]), make("span", "owner", [`in ${explorer.title}`]), ...jumps, linkToClose(explorer)]),
    make("div", "panes", [
      make("div", "", [
        make("p", "whole-name", [name === label ? "" : name]), showFigures(explorer, number),
        showCalls(explorer, number, "callers"), showCalls(explorer, number, "callees"), make("p", "note", [notes.join(" ")]),
      ]),
      sources,
    ]));
  // Where the source has a pane of its own, that opens at the hottest line.
  if (sources.scrollHeight > sources.clientHeight) jumps[0]?.click();
}

/** @type {function(string): string} without template arguments and parameters */
function withoutTypes(name) {
  const shorter = name.replace(/<[^<>]*>|\([^()]*\)/g, "");
  return shorter === name ? name : withoutTypes(shorter);
}

/**
 * Whatever a table prints for a function finds it, here or on a terminal. The types that a label
 * hides are searched only if nothing else holds the text, and after that its words one by one.
 * @param {Explorer} explorer
 * @param {string} text in lower case
 * @returns {number[]}
 */
function findFunctions({ functions }, text) {
  const names = functions.map((forms) => forms.join("\n").toLowerCase());
  /** @type {function(string[]): number[]} */
  const holding = (words) => [...names.keys()].filter((number) => words.every((word) => names[number].includes(word)));
  const found = holding([text]);
  const plainly = found.filter((number) => {
    const [label, name = ""] = names[number].split("\n");
    return label.includes(text) || withoutTypes(name).includes(text);
  });
  if (found.length > 0) return plainly.length > 0 ? plainly : found;
  return holding(text.replace(/ #\d+$/, "").match(/[\p{L}\d_]+/gu) ?? [text]);
}

/**
 * Like a flame graph, the table is one tab stop, in which arrow keys move.
 * @param {HTMLElement} root
 */
function placeTabStop(root) {
  const links = findAll(root, "tr[data-function] a");
  const first = root.querySelector("tr.match a") ?? links[0];
  for (const link of links) link.tabIndex = link === first ? 0 : -1;
}

/**
 * @param {Element} graph
 * @returns {string} the share of the run in its matching boxes; one below another adds nothing
 */
function shareOfMatches(graph) {
  let [share, end] = [0, 0];
  for (const { style } of findAll(graph, ".match")) {
    const [left, width] = ["--left", "--width"].map((property) => Number(style.getPropertyValue(property)));
    share += Math.max(0, left + width - Math.max(left, end));
    end = Math.max(end, left + width);
  }
  return shareText(share, 100);
}

/** @param {Explorer} explorer @param {string} text */
function search(explorer, text) {
  const found = text === "" ? [] : findFunctions(explorer, text.toLowerCase());
  const isFound = new Set(found);
  explorer.root.classList.toggle("searching", text !== "");
  for (const part of findAll(explorer.root, "[data-function]")) part.classList.toggle("match", isFound.has(Number(part.dataset.function)));
  placeTabStop(explorer.root);

  const links = found.slice(0, MOST_NAMED_MATCHES).flatMap((number) => [", ", linkTo(explorer, number)]).slice(1);
  const more = found.length > MOST_NAMED_MATCHES ? ` and ${countText(found.length - MOST_NAMED_MATCHES)} more` : "";
  const shares = findAll(explorer.root, ".flame").map(shareOfMatches).join(" → ");
  const words = found.length === 0 ? ["No function has that in its name."] :
    [...links, more, shares === "" ? "." : `: ${shares} of the run is in their boxes.`];
  findAll(explorer.root, "output")[0].replaceChildren(...(text === "" ? [] : words));
}

/**
 * @param {HTMLElement} root
 * @returns {Explorer}
 */
function startExplorer(root) {
  /** @type {Explorer} */
  const explorer = { root, ...JSON.parse(findAll(root, "script")[0].textContent ?? "") };
  for (const row of findAll(root, "tr[data-function]")) row.querySelector(".name")?.replaceChildren(linkTo(explorer, Number(row.dataset.function)));
  placeTabStop(root);
  root.append(...explorer.sides.flatMap((side, at) =>
    listHottest(explorer, side, `The hottest lines${explorer.sides.length > 1 ? [" before", " after"][at] : ""}`)));
  root.querySelector("tbody")?.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    const links = findAll(root, "tr[data-function] a").filter((link) => link.offsetWidth > 0);
    links[links.findIndex((link) => link === event.target) + (event.key === "ArrowUp" ? -1 : 1)]?.focus();
  });
  root.addEventListener("click", ({ target, ctrlKey, metaKey }) => {
    const part = /** @type {HTMLElement} */ (target).closest("[data-function]:not([data-function='-1'])");
    if (!(part instanceof HTMLElement) || ctrlKey || metaKey) return;
    part.querySelector("a")?.focus({ preventScroll: true });
    location.hash = addressOf(explorer, explorer.functions[Number(part.dataset.function)][0]);
  });
  const input = /** @type {HTMLInputElement} */ (root.querySelector("input"));
  input.addEventListener("input", () => {
    dispatchEvent(new Event("unzoom")); // or a match could lie out of sight
    search(explorer, input.value.trim());
  });
  input.addEventListener("keydown", (event) => event.key === "Enter" && findAll(root, "output a")[0]?.click());
  return explorer;
}

/** @returns {string[]} the id and the label in the address */
function readAddress() {
  try {
    return decodeURIComponent(location.hash).match(/^#([^/]*)\/(.*)$/)?.slice(1) ?? [];
  } catch {
    return [];
  }
}

/**
 * @param {Explorer[]} explorers
 * @param {HTMLElement} panel
 * @param {boolean} mayScroll
 */
function followAddress(explorers, panel, mayScroll) {
  const [id, label] = readAddress();
  const explorer = explorers.find(({ root }) => root.dataset.id === id);
  const number = explorer?.functions.findIndex((forms) => forms.includes(label)) ?? -1;
  const hadFocus = panel.contains(document.activeElement);
  if (hadFocus && number < 0) findAll(document, ".selected a, .frame.selected").pop()?.focus({ preventScroll: true });
  for (const part of findAll(document, ".explorer .selected")) part.classList.remove("selected");
  panel.hidden = explorer === undefined || label === "";
  if (explorer === undefined || panel.hidden) return;

  // The panel follows its explorer in the order of tab stops, but not into a fold, which would hide it.
  (explorer.root.closest("details") ?? explorer.root).after(panel);
  for (let fold = explorer.root.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
  for (const part of findAll(explorer.root, `[data-function="${number}"]`)) part.classList.add("selected");
  if (number >= 0) inspect(panel, explorer, number);
  else panel.replaceChildren(make("header", "", [make("h2", "", [`${explorer.title} has no function ${label}`]), linkToClose(explorer)]));
  panel.classList.toggle("brief", number < 0);
  if (hadFocus) panel.focus({ preventScroll: true });
  else if (mayScroll && explorer.root.contains(document.activeElement)) document.activeElement?.scrollIntoView({ block: "nearest" });
}

/**
 * Each Escape undoes one thing: the panel, then the search, then the zoom.
 * @param {Explorer[]} explorers
 * @param {HTMLElement} panel
 */
function stepBack(explorers, panel) {
  const searching = explorers.filter(({ root }) => root.matches(".searching"));
  if (!panel.hidden) return findAll(panel, ".close")[0].click();
  if (searching.length === 0) dispatchEvent(new Event("unzoom"));
  for (const explorer of searching) search(explorer, (/** @type {HTMLInputElement} */ (explorer.root.querySelector("input")).value = ""));
}

function startExplorers() {
  const explorers = findAll(document, ".explorer").map(startExplorer);
  const panel = Object.assign(make("aside", "inspector", []), { tabIndex: -1, ariaLabel: "The selected function" });

  // A box must stay under the pointer for a second click. So nothing scrolls, and the panel opens in
  // the other half of the window, until the reader scrolls.
  let isOnBox = false;
  addEventListener("click", ({ target, detail, clientY }) => {
    isOnBox = detail > 0 && /** @type {Element} */ (target).closest(".frame") !== null;
    if (panel.hidden) panel.classList.toggle("at-top", isOnBox && clientY > innerHeight / 2);
  }, { capture: true });
  for (const type of ["wheel", "touchmove"])
    addEventListener(type, ({ target }) => panel.contains(/** @type {Node} */ (target)) || panel.classList.remove("at-top"), { passive: true });
  addEventListener("hashchange", () => followAddress(explorers, panel, !isOnBox));
  addEventListener("keydown", (event) => {
    if (!panel.contains(document.activeElement)) panel.classList.remove("at-top");
    if (event.key !== "Escape") return;
    event.preventDefault(); // which would empty a search field
    stepBack(explorers, panel);
  });
  followAddress(explorers, panel, true);
  document.querySelector(".explorer .selected")?.scrollIntoView({ block: "nearest" });
}

startExplorers();
