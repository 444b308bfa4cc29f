// Replays the links, and takes the reader's guesses. The page is whole without this script.
"use strict";

/** @type {function(ParentNode, string): HTMLElement[]} */
const allOf = (whole, selector) => /** @type {HTMLElement[]} */ ([...whole.querySelectorAll(selector)]);

/** @returns {void} lets the bars grow in real time, or once a second where motion is unwelcome */
function offerReplay() {
  const [button, clock] = allOf(document, ".replay > *");
  const links = allOf(document, ".bars [data-seconds]").filter((link) => Number(link.dataset.seconds) > 0);
  const times = links.map((link) => Number(link.dataset.seconds));
  const [longest, shortest] = [Math.max(...times), Math.min(...times)];
  const label = button.textContent;
  let timer = 0;
  /** @type {function(number): void} */
  const show = (seconds) => {
    links.forEach((link, at) => (allOf(link, ".bar")[0].style.clipPath = `inset(0 ${100 * Math.max(0, 1 - seconds / times[at])}% 0 0)`));
    clock.textContent = `${seconds.toFixed(1)} s. In that time, links by the fastest: ${Math.floor(seconds / shortest).toLocaleString("en")}`;
    clock.setAttribute("aria-busy", `${seconds < longest}`);
    button.textContent = seconds < longest ? "Skip to the end" : label;
    if (seconds === longest) clearInterval(timer);
  };
  button.hidden = links.length === 0;
  button.addEventListener("click", () => {
    if (button.textContent !== label) return show(longest);
    const start = performance.now();
    const pause = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1000 : 16;
    timer = window.setInterval(() => show(Math.min(longest, (performance.now() - start) / 1000)), pause);
    show(0);
  });
  addEventListener("beforeprint", () => button.textContent !== label && show(longest));
}

/** @param {HTMLFormElement} form covers the result after it until the reader guesses, or opens it @returns {void} */
function offerGuess(form) {
  const result = /** @type {HTMLDetailsElement} */ (form.nextElementSibling);
  const [gains, bar, figure] = allOf(result, ".gains, .guess, .guess b");
  form.hidden = result.open = false;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const guess = /** @type {HTMLInputElement} */ (form.elements[0]).valueAsNumber;
    gains.style.setProperty("--guess", `${guess}`);
    figure.textContent = `${guess}×`;
    bar.hidden = false;
    result.open = true;
  });
  const [skip] = allOf(document, ".no-guessing button");
  skip.hidden = false;
  skip.addEventListener("click", () => (result.open = true));
}

offerReplay();
document.querySelectorAll("form.guessing").forEach((form) => offerGuess(/** @type {HTMLFormElement} */ (form)));
// This runs before page.js opens every fold for printing.
addEventListener("beforeprint", () => {
  for (const fold of allOf(document, ".reference > details")) fold.classList.toggle("unread", !fold.hasAttribute("open"));
});
