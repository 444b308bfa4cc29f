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
  assert.deepEqual(await page.texts(".flame output"), 
    [`52.5% of the run, counting callees, is in boxes whose name contains “<IMG”: ${FIND}.`]);
  await page.type(".flame input", "a");
  assert.match((await page.texts(".flame output"))[0], /^100.0% of the run.*: main, .* and 1 more\.$/);
}

/** @param {Page} page @returns {Promise<void>} */
async function resetsOnEscape(page) {
  await page.click('.frame[data-name="Parse"]');
  await page.press("Escape", 27);
  assert.equal((await page.texts(".frame")).length, 8);
  assert.deepEqual(await page.texts(".frame.match"), []);
}

/** @param {Page} page @returns {Promise<void>} */
async function tabsToVisibleBoxesOnly(page) {
  await page.click(".flame input");
  const stops = [];
  for (let press = 0; press < 4; press++) {
    await page.press("Tab", 9);
    stops.push(await page.evaluate(() => {
      const { outlineStyle, outlineOffset } = getComputedStyle(document.activeElement);
      return document.activeElement.matches(".frame") && [document.activeElement.textContent, outlineStyle, outlineOffset];
    }));
  }
  assert.deepEqual(stops, [...["whole run", "Step0", "Step1"].map((name) => [name, "solid", "-2px"]), false]);
}

/** @param {Page} page @returns {Promise<void>} */
async function sortsFromTheTop(page) {
  const scrolled = () => page.evaluate(() => document.querySelector(".scroller").scrollTop);
  await page.evaluate(() => document.querySelector(".scroller").scrollTo({ top: 500 }));
  assert.equal(await scrolled(), 500);
  await page.evaluate(() => document.querySelector("th").click());
  assert.equal(await scrolled(), 0);
}

/** @param {Page} page @returns {Promise<void>} */
async function repeatsHeadingsInPrint(page) {
  const sheets = (await page.expectToPrint()).filter((sheet) => /Step\d+ .* 1,234,567,8\d\d/.test(sheet));
  assert.ok(sheets.length >= 4);
  for (const sheet of sheets) assert.match(sheet, /function .* calls/);
}

/** @param {Page} page @param {string} name @returns {Promise<string>} */
function colourOf(page, name) {
  return page.evaluate((wanted) => document.querySelector(`.frame[data-name="${wanted}"]`).style.background, name);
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
  assert.match((await page.texts(`${after} figcaption`))[0], /^Blue ▼ boxes/);
}

withPage("report.html", async (page) => {
  await zoomsAndResets(page);
  await searches(page);
  await resetsOnEscape(page);
  await sorts(page);
  await keepsNamesAsText(page);
  assert.ok((await page.texts(".call-graph text")).includes(FIND));
  await page.expectToPrint();
  const colour = await colourOf(page, "Parse");

  await page.open("long.html");
  await tabsToVisibleBoxesOnly(page);
  await sortsFromTheTop(page);
  await page.expectToFit();
  await repeatsHeadingsInPrint(page);

  await page.open("awkward.html");
  assert.equal(await colourOf(page, "Parse"), colour);
  await keepsNamesAsText(page);
  await page.expectToPrint();

  await page.open("diff.html");
  await marksChangesInTwoIndependentGraphs(page);
  await keepsNamesAsText(page);
  await page.expectToPrint();
});
