// Zooms flame graphs, and moves the focus among their boxes. A zoom only sets classes and properties
// that page.css heeds on a screen, so a graph always prints whole.
"use strict";

const LEAST_FOCUSED_PIXELS = 2;

/** @typedef {{element: HTMLElement, depth: number, parent?: Frame}} Frame */

/**
 * @param {Element} graph
 * @returns {Frame[]} depth first, as they stand in the page
 */
function readFrames(graph) {
  /** @type {Frame[]} */
  const stack = [];
  return [...graph.querySelectorAll("button")].map((element) => {
    const depth = Number(element.style.getPropertyValue("--depth"));
    stack[depth] = { element, depth, parent: stack[depth - 1] };
    return stack[depth];
  });
}

/** @type {function(Frame | undefined, Frame): boolean} */
const isWithin = (frame, outer) => frame !== undefined && (frame === outer || isWithin(frame.parent, outer));

/**
 * @param {Frame[]} frames
 * @param {Frame} from
 * @param {string} key
 * @returns {Frame | undefined} where an arrow key leads, past boxes that are too narrow to see
 */
function frameBeside(frames, from, key) {
  const seen = frames.filter((frame) => frame === from || frame.element.offsetWidth >= LEAST_FOCUSED_PIXELS);
  const row = seen.filter((frame) => frame.depth === from.depth);
  return {
    ArrowUp: from.parent,
    ArrowDown: seen.find((frame) => frame.parent === from),
    ArrowLeft: row[row.indexOf(from) - 1],
    ArrowRight: row[row.indexOf(from) + 1],
  }[key];
}

/** @param {Element} graph */
function driveFlameGraph(graph) {
  const [area, detail] = /** @type {HTMLElement[]} */ ([".frames", ".flame-detail"].map((part) => graph.querySelector(part)));
  const reset = /** @type {HTMLButtonElement} */ (graph.querySelector(".flame-reset"));
  const frames = readFrames(area);
  let tabStop = frames[0]; // the graph's only one
  let lastClicked = frames[0];

  /** @param {Frame} target to fill the graph's width */
  function zoom(target) {
    area.style.setProperty("--start", target.element.style.getPropertyValue("--left"));
    area.style.setProperty("--span", target.element.style.getPropertyValue("--width"));
    for (const frame of frames) {
      frame.element.classList.toggle("above", isWithin(target.parent, frame));
      frame.element.classList.toggle("outside", !isWithin(target, frame) && !isWithin(frame, target));
    }
    reset.disabled = target === frames[0];
  }

  for (const frame of frames) {
    const { element } = frame;
    element.tabIndex = frame === tabStop ? 0 : -1;
    element.addEventListener("mouseenter", () => (detail.textContent = element.title));
    element.addEventListener("focus", () => {
      detail.textContent = element.title;
      tabStop.element.tabIndex = -1;
      tabStop = frame;
      element.tabIndex = 0;
    });
    element.addEventListener("click", () => {
      if (frame === lastClicked || frame === frames[0] || element.matches(".above")) zoom(frame);
      lastClicked = frame;
      element.focus({ preventScroll: true });
    });
    element.addEventListener("keydown", (event) => {
      if (!event.key.startsWith("Arrow") || event.altKey) return;
      event.preventDefault();
      frameBeside(frames, frame, event.key)?.element.focus();
    });
  }
  reset.addEventListener("click", () => {
    frames[0].element.click();
    frames[0].element.scrollIntoView({ block: "nearest" });
  });
  addEventListener("unzoom", () => zoom(frames[0]));
}

document.querySelectorAll(".flame").forEach(driveFlameGraph);
