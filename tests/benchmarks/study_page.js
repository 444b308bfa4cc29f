// Uses the page that study.bats wrote, as a lecturer would.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { withPage, PHONE, PROJECTOR } = require("../tools/browser.js");

const AWKWARD = "Table<img src=x>::find";
const FIRST_GRAPH = "#flame-graphs ~ details .flame";

/** @typedef {Parameters<Parameters<typeof withPage>[1]>[0]} Page */

/** @param {Page} page @returns {Promise<void>} */
async function zoomsAndSearches(page) {
  const widest = await page.evaluate((graph) => {
    const frames = [...document.querySelector(graph).querySelectorAll('[data-name="FindSymbolAtPos"]')];
    frames.sort((a, b) => b.offsetWidth - a.offsetWidth)[0].id = "widest";
    return frames[0].offsetWidth;
  }, FIRST_GRAPH);
  await page.click("#widest");
  const whole = Math.round((await page.box(`${FIRST_GRAPH} .frames`)).width);
  assert.ok(widest < whole);
  assert.equal(Math.round((await page.box("#widest")).width), whole);
  await page.click(`${FIRST_GRAPH} .flame-reset`);

  await page.type(`${FIRST_GRAPH} input`, "findreloc");
  assert.deepEqual(new Set(await page.texts(".frame.match")), new Set(["FindRelocAtPos"]));
}

/** @param {Page} page @returns {Promise<void>} */
async function sorts(page) {
  await page.click(".grid th");
  assert.deepEqual(await page.texts(".grid td.text"), ["btree", "cursor", "flat", "hash", "naive", "tree"]);
}

/** @param {Page} page @returns {Promise<void>} */
async function tellsTheStory(page) {
  assert.match((await page.texts(".story dd"))[0], /^A linker /);
  const { steps, lostLinks, openFolds } = await page.evaluate(() => ({
    steps: [...document.querySelectorAll(".step:has(h4)")].map((step) => ({
      parts: [...step.querySelectorAll("h4")].map((part) => part.textContent),
      drawings: step.querySelectorAll(".drawing").length,
      text: step.textContent,
    })),
    lostLinks: [...document.querySelectorAll("nav a")].filter((link) => !document.querySelector(link.hash)).length,
    openFolds: document.querySelectorAll("details[open]").length,
  }));
  assert.deepEqual([lostLinks, openFolds], [0, 0]);
  const declared = JSON.parse(fs.readFileSync("out/summary.json", "utf8")).steps.slice(1);
  assert.equal(steps.length, declared.length);
  steps.forEach(({ parts, drawings, text }, i) => {
    assert.deepEqual(parts, ["What the profile showed", "The idea", "The prediction", "The result"]);
    assert.equal(drawings, 1);
    for (const name of declared[i].fixed_functions) assert.ok(text.includes(name), name);
  });
}

/** @param {Page} page @returns {Promise<void>} */
async function keepsNamesAsText(page) {
  for (const selector of ["td.name", ".frame", ".call-graph text"])
    assert.ok((await page.texts(selector)).some((text) => text.trim() === AWKWARD), selector);
  assert.equal(await page.evaluate(() => document.querySelectorAll("img").length), 0);
}

/** @param {Page} page @returns {Promise<void>} */
async function keepsAFunctionsColour(page) {
  const colours = await page.evaluate(() => {
    const name = "FindRelocAtPos";
    /** @type {function(string): Element} */
    const named = (selector) => [...document.querySelectorAll(selector)].find((e) => e.textContent === name);
    return [
      getComputedStyle(named("td.name")).backgroundImage.match(/rgb\(.*?\)/)[0],
      getComputedStyle(named(".frame")).backgroundColor,
      getComputedStyle(named(".call-graph text").parentNode.querySelector("polygon")).fill,
      ...[...document.querySelectorAll(".plot .wide polygon")].map((shape) => getComputedStyle(shape).fill),
    ];
  });
  assert.deepEqual(colours.slice(1, 3), [colours[0], colours[0]]);
  assert.ok(colours.slice(3).includes(colours[0]));
}

/** @param {Page} page @param {number} width @returns {Promise<void>} */
async function plotLabelsAreWholeAndApart(page, width) {
  await page.resize(width);
  const faults = await page.evaluate(() => [...document.querySelectorAll(".plot svg, .drawing")].flatMap((svg) => {
    const frame = svg.getBoundingClientRect();
    const labels = [...svg.querySelectorAll("text")]
      .map((text) => ({ text: text.textContent, box: text.getBoundingClientRect() }))
      .filter(({ box }) => box.width > 0);
    return labels.filter(({ box }, i) =>
      box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom ||
      labels.slice(0, i).some(({ box: other }) =>
        box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom))
      .map(({ text }) => text);
  }));
  assert.deepEqual(faults, [], `at ${width} pixels`);
}

withPage("out/report.html", async (page) => {
  await tellsTheStory(page);
  await page.expectToPrint();
  await page.unfolded(() => zoomsAndSearches(page));
  await page.open("out/report.html");
  await sorts(page);
  await page.unfolded(() => keepsNamesAsText(page));
  await keepsAFunctionsColour(page);
  await plotLabelsAreWholeAndApart(page, PHONE);
  await plotLabelsAreWholeAndApart(page, PROJECTOR);
  await page.expectToFit();
});
