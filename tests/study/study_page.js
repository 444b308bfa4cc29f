// Uses the page that study_page.bats wrote, as a student would. The argument names a test.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { withPage, PHONE } = require("../tools/browser.js");

const LAPTOP = [1280, 720];
const MOST_SHEETS = 16;
const AWKWARD = "Table<img src=x>::find";

/** @typedef {Parameters<Parameters<typeof withPage>[1]>[0]} Page */

/** @type {function(Page, string): Promise<number[]>} */
const widths = (page, selector) =>
  page.evaluate((wanted) => [...document.querySelectorAll(wanted)].map((shape) => shape.getBoundingClientRect().width), selector);

/** @type {function(Page): Promise<number[]>} what the list, the hash table and the tree have touched */
const counts = async (page) => (await page.texts(".count")).map((count) => Number(count.replace(",", "")));

/** @type {function(Page, string): Promise<void>} */
const preferMotion = (page, value) => page.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-reduced-motion", value }] });

/** @param {Page} page @returns {Promise<void>} the page's clock then moves only by `advance(milliseconds)` */
function takeOverTheClock(page) {
  return page.evaluate(() => {
    let [now, due] = [0, null];
    performance.now = () => now;
    const soon = setTimeout; // page.settle() still needs it
    window.setInterval = window.setTimeout = (react, delay) => (delay ? (due = react) : soon(react));
    window.clearInterval = window.clearTimeout = () => (due = null);
    window.advance = (milliseconds) => {
      now += milliseconds;
      due?.();
    };
  });
}

/** @param {Page} page @returns {Promise<void>} */
async function showsTheCostVanish(page) {
  assert.ok(await page.evaluate(() => document.querySelector(".replay").getBoundingClientRect().bottom <= innerHeight));
  assert.deepEqual(await page.texts("h1"), ["How two lookups went from 3.60\u00a0s to 10.0\u00a0ms"]);
  const whole = await widths(page, ".bar");
  const shares = (bars) => bars.map((width) => Math.round((1000 * width) / whole[0]) / 10);
  assert.deepEqual(shares(whole), [100, 1, 2, 50, 100]);
  assert.deepEqual(shares(await widths(page, ".bar > :last-child")).filter((_, at) => at !== 1), [10, 1.5, 37.5, 75]);

  const covered = () => page.evaluate(() => [...document.querySelectorAll(".all .bar")].map((link) => link.style.clipPath.split(" ")[1]));
  await page.click(".replay button");
  await page.evaluate(() => window.advance(40));
  assert.deepEqual(await covered(), ["99%", "0%", "50%"]);
  await page.evaluate(() => window.advance(5000));
  assert.deepEqual(await covered(), ["0%", "0%", "0%"]);
  assert.match((await page.texts(".replay output"))[0], /^4\.0 s.* 100$/);
}

/** @param {Page} page @returns {Promise<void>} */
async function experimentsShowWhatTheySay(page) {
  await preferMotion(page, "reduce");
  const run = async (number) => {
    await page.click(`.experiments button:nth-child(${number})`);
    return [...(await counts(page)), ...(await page.texts("[name=answer]"))];
  };
  assert.deepEqual(await run(1), [12, 6, 7, "First in bytes 206 to 209: K."]);
  assert.deepEqual(await run(2), [24, 5, 8, "4 bytes are cut at 72."]);
  assert.deepEqual((await page.texts(".written")).slice(20), ["block 14 cut", "Σ 4", "Σ 4", "D−56", "F+40", "M240"]);
  await page.evaluate(() => document.querySelector("[name=step]").focus());
  while ((await page.texts(".says"))[2][0] !== "D") await page.press("ArrowLeft");
  assert.match((await page.texts(".says"))[2], /^D stays at 64 while its parent moves, so its offset goes from −60 to −56/);
  assert.deepEqual(await run(3), [12, 7, 7, "First in bytes 202 to 205: K."]);
  assert.deepEqual(await run(4), [1, 5, 5, "W is at 442."]);
  assert.match((await page.texts(".real"))[0], /1,701 reads/);
  const [list, hash, tree] = await run(5);
  assert.ok(list > 10000 && [hash, tree].every((count) => count > 10 && count < 30));
  const next = await run(6);
  assert.ok(3 * next[1] < next[2], `${next}`);
  const wide = await run(7);
  assert.ok(wide[1] > 5 * wide[2], `${wide}`);
}

/** @param {Page} page @returns {Promise<void>} */
async function takesCallsByKeyboard(page) {
  await preferMotion(page, "no-preference");
  await page.click(".experiments button");
  assert.deepEqual((await counts(page))[0], 1);
  await page.evaluate(() => window.advance(1000));
  assert.deepEqual((await counts(page))[0], 2);
  await page.evaluate(() => document.querySelector("[name=step]").focus());
  await page.press("ArrowRight");
  await page.evaluate(() => window.advance(1000)); // the reader has taken over, so nothing moves
  assert.deepEqual((await counts(page))[0], 3);

  await preferMotion(page, "reduce");
  await page.type("[name=from]", "10");
  for (const key of ["Tab", "Tab", "Tab", "Enter"]) await page.press(key);
  await page.type("[name=from]", "22");
  await page.press("Enter");
  assert.deepEqual(await page.texts("[name=answer]"), ["First in bytes 22 to 25: B."]);
  assert.deepEqual(await page.texts(".found"), ["B22", "B26", "B−38"]);
  await page.type("[name=from]", "-5");
  await page.press("Enter");
  assert.deepEqual(await page.texts("[name=answer]"), ["First in bytes 22 to 25: B."]);
}

/** @param {Page} page @returns {Promise<void>} */
async function saysWhenNothingIsFound(page) {
  await page.click(".experiments button");
  await page.type("[name=from]", "250");
  await page.press("Enter");
  assert.deepEqual(await page.texts(".found, .current"), []);
  for (const caption of await page.texts(".says")) assert.match(caption, /window ends before 254\. Answer: nothing\.$/);
}

/** @param {Page} page @returns {Promise<void>} */
async function backKeepsFieldsAndPicturesInStep(page) {
  await page.click("nav [href='#try']");
  await page.click(".experiments button:nth-child(7)");
  await page.back();
  await page.settle();
  assert.equal(await page.evaluate(() => document.querySelector("[name=width]").value), "3610");
}

/** @param {Page} page @returns {Promise<void>} */
async function takesAGuess(page) {
  assert.deepEqual(await page.texts(".result[open]"), []);
  await page.type(".guessing input", "20");
  await page.press("Enter");
  assert.match((await page.texts(".result[open] .gains")).join(), /^your guess 20×ceiling 10\.\d× \(.*\)measured 5\.00×/);
  const bars = await page.evaluate(() => [".guess", ".measured"].map((bar) => parseFloat(getComputedStyle(document.querySelector(bar), "::after").width)));
  assert.equal(Math.round(bars[0] / bars[1]), 4);
  await page.click(".step th:nth-child(3) button");
  await page.click(".step th:first-child button");
  assert.match((await page.texts(".step tr:last-child td.name"))[0], /^\d+ others$/);
  await page.click(".no-guessing button");
  assert.equal((await page.texts(".result[open]")).length, 6);
}

/** @param {Page} page @returns {Promise<void>} */
async function linksLeadSomewhere(page) {
  assert.deepEqual(await page.evaluate(() => [...document.querySelectorAll("nav a:not([hidden])")].filter((link) => !document.querySelector(link.hash))), []);
  await page.click("#callers ~ p a");
  assert.match((await page.texts(".inspector .callers a")).join(), /MergeSections.*FixCode/);
  await page.press("Escape");
  await page.unfolded(async () => {
    assert.ok((await page.texts("td.name")).some((text) => text.trim() === AWKWARD));
    assert.deepEqual(await page.evaluate(() => [...document.querySelectorAll("img, .stacked")].map((element) => element.outerHTML)), []);
  });
}

/** @param {Page} page @returns {Promise<void>} */
async function labelsAreWholeAndApart(page) {
  const faults = await page.evaluate(() => [...document.querySelectorAll(".bars, .drawing, .index svg")].flatMap((svg) => {
    const frame = svg.getBoundingClientRect();
    const labels = [...svg.querySelectorAll("text")].map((text) => ({ text: text.textContent, box: text.getBoundingClientRect() }));
    return labels.filter(({ box }, i) =>
      box.left < frame.left - 1 || box.right > frame.right || box.top < frame.top - 1 || box.bottom > frame.bottom ||
      labels.slice(0, i).some(({ box: other }) =>
        box.left < other.right && other.left < box.right && box.top + 1 < other.bottom && other.top + 1 < box.bottom))
      .map(({ text }) => text);
  }));
  assert.deepEqual(faults, []);
}

/** @param {Page} page @returns {Promise<string>} the printed text */
async function printsBriefly(page) {
  const text = execFileSync("pdftotext", ["-layout", "-", "-"], { input: await page.print("A4"), encoding: "utf8" });
  assert.ok(text.split("\f").length - 1 <= MOST_SHEETS);
  assert.equal(text.match(/^ *ceiling \d/gm).length, 6);
  assert.match(text, /after a cut of 4 at 60/);
  return text;
}

/** @type {Object<string, function(Page): Promise<void>>} */
const tests = {
  async story(page) {
    await takeOverTheClock(page);
    await showsTheCostVanish(page);
    await takesAGuess(page);
    await linksLeadSomewhere(page);
  },
  async playground(page) {
    await takeOverTheClock(page);
    await experimentsShowWhatTheySay(page);
    await takesCallsByKeyboard(page);
    await saysWhenNothingIsFound(page);
    await backKeepsFieldsAndPicturesInStep(page);
  },
  async fit(page) {
    const [strip, items] = await widths(page, ".bytes svg, .bytes svg > g:nth-child(2)");
    assert.ok(items > 0.9 * strip);
    await labelsAreWholeAndApart(page);
    await page.resize(PHONE);
    await labelsAreWholeAndApart(page);
    assert.ok((await page.texts(".index text")).includes("+120"));
    await page.resize(360);
    assert.equal((await page.texts(".index text")).filter((text) => text === "0 cut").length, 8);
    await page.expectToFit();
  },
  async print(page) {
    assert.match(await printsBriefly(page), /12 touched/);
    await page.send("Emulation.setScriptExecutionDisabled", { value: true });
    const loaded = new Promise((resolve) => page.waiting.set("Page.loadEventFired", resolve));
    await page.send("Page.reload");
    await loaded;
    assert.doesNotMatch(await printsBriefly(page), /touched|Your guess/);
  },
};

withPage("report.html", async (page) => {
  await page.resize(...LAPTOP);
  await tests[process.argv[2]](page);
});
