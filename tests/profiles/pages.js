// Uses the pages that pages.bats wrote, as a reader would.
"use strict";

const assert = require("node:assert/strict");
const { withPage } = require("../tools/browser.js");

const FIND = "Table<img src=x>::find";

/** @typedef {Parameters<Parameters<typeof withPage>[1]>[0]} Page */

/** @param {Page} page @returns {Promise<void>} */
async function zoomsAndResets(page) {
  const parse = '.frame[data-name="Parse"]';
  const whole = (await page.box(".frames")).width;
  assert.equal(Math.round((1000 * (await page.box(parse)).width) / whole), 225);
  await page.click(parse);
  assert.equal(Math.round((await page.box(parse)).width), Math.round(whole));
  assert.deepEqual(await page.texts(".frame"), ["whole run", "main", "Parse", FIND, "Grow"]);
  assert.match((await page.texts(".flame-detail"))[0], /^Parse: 2.25 s, 22.5% of the run/);
  await page.click(".flame-reset");
  assert.equal((await page.texts(".frame")).length, 8);
}

/** @param {Page} page @returns {Promise<void>} */
async function searches(page) {
  await page.type(".flame input", "<IMG");
  assert.deepEqual(await page.texts(".frame.match"), [FIND, FIND]);
  assert.deepEqual(await page.texts(".flame output"), ["Matched 52.5% of the run"]);
  await page.type(".flame input", "a");
  assert.deepEqual(await page.texts(".flame output"), ["Matched 100.0% of the run"]);
}

/** @param {Page} page @returns {Promise<void>} */
async function sorts(page) {
  const calls = "table th:nth-child(6)";
  await page.click(calls);
  assert.deepEqual(await page.texts("td.name"), ["Grow", FIND, "Walk", "=Wait", "Parse", "main"]);
  await page.click(calls);
  assert.deepEqual(await page.texts("td.name"), ["main", "Parse", "=Wait", "Walk", FIND, "Grow"]);
  await page.click("table th");
  assert.deepEqual(await page.texts("td.name"), ["=Wait", "Grow", "Parse", FIND, "Walk", "main"]);
}

/** @param {Page} page @returns {Promise<void>} */
async function keepsNamesAsText(page) {
  assert.ok((await page.texts("td.name")).includes(FIND));
  assert.equal(await page.evaluate(() => document.querySelectorAll("img, b, main script").length), 0);
  await page.expectToFit();
}

/** @param {Page} page @returns {Promise<void>} */
async function marksChangesInTwoIndependentGraphs(page) {
  const [before, after] = [".flame:nth-of-type(1)", ".flame:nth-of-type(2)"];
  const marked = (await page.texts(`${before} .frame`)).filter((text) => /^[▼▲]/.test(text));
  assert.deepEqual(marked.slice(0, 2), [`▼ ${FIND}`, "▲ Parse"]);
  await page.click(`${after} .frame[data-name="=Wait"]`);
  assert.equal((await page.texts(`${after} .frame`)).length, 3);
  assert.equal((await page.texts(`${before} .frame`)).length, 8);
}

withPage("report.html", async (page) => {
  await zoomsAndResets(page);
  await searches(page);
  await sorts(page);
  await keepsNamesAsText(page);
  assert.ok((await page.texts(".call-graph text")).includes(FIND));

  await page.open("awkward.html");
  await keepsNamesAsText(page);

  await page.open("diff.html");
  await marksChangesInTwoIndependentGraphs(page);
  await keepsNamesAsText(page);
});
