// Uses the pages that pages.bats wrote, as a reader would.
"use strict";

const assert = require("node:assert/strict");
const { withPage, PHONE } = require("../tools/browser.js");

const FIND = "Table<img src=x>::find";

/** @typedef {Parameters<Parameters<typeof withPage>[1]>[0]} Page */

const LAPTOPS = [1280, 1366];
const TOP_ROW = "tr[data-function] .figure";
const PARSE = '.frame[data-name="Parse"]';

/** @param {Page} page @param {string} selector @returns {Promise<string[]>} each row, with | between its cells */
function rowsOf(page, selector) {
  return page.evaluate((wanted) => [...document.querySelectorAll(wanted)]
    .map((row) => [...row.cells].map((cell) => cell.textContent).join("|")), selector);
}

/** @param {Page} page @returns {Promise<string | undefined>} */
async function selected(page) {
  return (await page.texts(".inspector h2"))[0];
}

/** @param {Page} page @param {string} selector @returns {Promise<boolean>} without scrolling */
function isInSight(page, selector) {
  return page.evaluate((wanted) => {
    const { x, y, width, height } = document.querySelector(wanted).getBoundingClientRect();
    return document.querySelector(wanted).contains(document.elementFromPoint(x + width / 2, y + height / 2));
  }, selector);
}

/**
 * @param {Page} page
 * @param {string[]} chain the top row's function, its chief caller, and that one's
 * @param {RegExp} source its hottest line, or why it has none
 * @returns {Promise<void>}
 */
async function goesFromTheTopRowToItsLineAndCallers(page, chain, source) {
  for (const [width, height] of [[PHONE, 700], [LAPTOPS[0], 720]]) {
    await page.resize(width, height);
    await page.click(TOP_ROW);
    assert.equal(await selected(page), chain[0]);
    assert.ok(await isInSight(page, "tr.selected a"), "the panel hides the row");
    const [hottest] = await page.texts(".hottest .code");
    assert.match(hottest ?? (await page.texts(".source"))[0], source);
    if (hottest !== undefined) {
      if (width === PHONE) await page.click(".to-hottest");
      assert.ok(await isInSight(page, ".hottest"));
    }
    for (const caller of chain.slice(1)) {
      await page.click(".callers a");
      assert.equal(await selected(page), caller);
    }
    assert.ok(await page.evaluate(() => [...document.querySelectorAll("html, .panes")].every((part) => part.scrollWidth <= part.clientWidth)));
    await page.back();
    assert.equal(await selected(page), chain[1]);
    await page.click(".close");
    assert.equal(await selected(page), undefined);
  }
}

/** @param {Page} page @returns {Promise<void>} */
async function showsAllAboutAFunction(page) {
  await page.click(TOP_ROW);
  assert.deepEqual(await rowsOf(page, ".own tbody tr"), ["self|5.00 s|50.0%", "total|5.25 s|52.5%", "calls|1,000|"]);
  assert.deepEqual(await rowsOf(page, ".callers tbody tr"), ["Walk|4.00 s|76.2%|100", "Parse|1.25 s|23.8%|900"]);
  assert.deepEqual(await rowsOf(page, ".callees tbody tr"), ["Grow|250 ms|4.8%|4,000"]);
  assert.deepEqual(await rowsOf(page, ".hottest"), ["91,000|3|        while (Next(key))"]);
  assert.deepEqual(await page.texts(".frame.selected"), ["find", "find"]);
}

/** @param {Page} page @returns {Promise<void>} */
async function zoomsAndResets(page) {
  const whole = (await page.box(".frames")).width;
  await page.click(PARSE);
  assert.equal(await selected(page), "Parse");
  assert.equal(Math.round((1000 * (await page.box(PARSE)).width) / whole), 225);
  await page.click(PARSE);
  assert.equal(Math.round((await page.box(PARSE)).width), Math.round(whole));
  assert.deepEqual(await page.texts(".frame"), ["whole run", "main", "Parse", "find", "Grow"]);
  assert.match((await page.texts(".flame-detail"))[0], /^Parse: 2.25 s, 22.5% of the run/);
  await page.click(".flame-reset");
  assert.equal((await page.texts(".frame")).length, 8);
}

/** @param {Page} page @returns {Promise<void>} */
async function zoomsOnTwoClicksAtOneSpot(page) {
  for (const width of [PHONE, LAPTOPS[0]]) {
    await page.resize(width, 420);
    const { x, y } = await page.evaluate((wanted) => {
      const box = document.querySelector(wanted);
      box.scrollIntoView({ block: "end" });
      return box.getBoundingClientRect().toJSON();
    }, PARSE);
    assert.ok(y > (await page.evaluate(() => innerHeight)) / 2);
    await page.clickAt(x + 5, y + 5);
    assert.equal(await selected(page), "Parse");
    await page.clickAt(x + 5, y + 5);
    assert.equal((await page.texts(".frame")).length, 5);
    for (const key of ["Escape", "Escape"]) await page.press(key);
  }
  await page.resize(LAPTOPS[0], 720);
}

/** @param {Page} page @returns {Promise<void>} */
async function searches(page) {
  await page.type("input", "Grow");
  assert.deepEqual(await page.texts('tr[data-function] a[tabindex="0"]'), ["Grow"]);
  await page.press("Enter");
  assert.equal(await selected(page), "Grow");
  assert.deepEqual(await page.texts(".inspector .owner"), ["in ./fixture"]);
  await page.press("Escape");
  await page.type("input", " <IMG ");
  assert.deepEqual(await page.texts(".frame.match"), ["find", "find"]);
  assert.deepEqual(await page.texts("td.name"), [FIND]);
  assert.deepEqual(await page.texts("output"), [`${FIND}: 52.5% of the run is in their boxes.`]);
  await page.type("input", "a");
  assert.match((await page.texts("output"))[0], /main: 100.0% of the run/);
  await page.type("input", "nothing");
  assert.deepEqual(await page.texts("output"), ["No function has that in its name."]);
}

/** @param {Page} page @returns {Promise<string[]>} the colours, opacity and place of each box */
function looksOfBoxes(page) {
  return page.evaluate(() => [...document.querySelectorAll(".frame")].map((frame) => {
    const { color, backgroundColor, opacity, left, width, display } = getComputedStyle(frame);
    return [color, backgroundColor, opacity, left, width, display].join(" ");
  }));
}

/** @param {Page} page @returns {Promise<void>} */
async function printsAGraphWholeAndResetsOnEscape(page) {
  const printed = async () => {
    await page.send("Emulation.setEmulatedMedia", { media: "print" });
    return looksOfBoxes(page).finally(() => page.send("Emulation.setEmulatedMedia", { media: "" }));
  };
  await page.click(PARSE);
  await page.click(PARSE);
  assert.match((await looksOfBoxes(page))[1], /^rgb\(27, 27, 27\) rgb\(233, 231, 226\) 1 /, "a caller stays readable");
  const zoomed = await printed();
  const state = async () => [await selected(page), (await page.texts("td.name")).length, (await page.texts(".frame")).length];
  for (const expected of [[undefined, 0, 5], [undefined, 6, 5], [undefined, 6, 8]]) {
    await page.press("Escape");
    assert.deepEqual(await state(), expected);
  }
  assert.deepEqual(zoomed, await printed());
}

/** @param {Page} page @returns {Promise<void>} */
async function movesByArrowKeys(page) {
  await page.click("input");
  const stops = [];
  for (const key of ["Tab", "ArrowDown", "ArrowRight", "ArrowUp", "Tab"]) {
    await page.press(key);
    stops.push(...(await page.texts(":focus")));
  }
  assert.deepEqual(stops, ["whole run", "Step0", "Step0", "whole run", "function"]);
  await page.click(TOP_ROW);
  await page.press("ArrowDown");
  await page.press("Enter");
  assert.equal(await selected(page), "Step99");
  await page.press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement.closest("tr[data-function]")), null);
  await page.press("Escape");
}

/** @param {Page} page @returns {Promise<void>} */
async function keepsColumnsOnALaptop(page) {
  for (const width of LAPTOPS) {
    await page.resize(width);
    assert.equal((await page.texts(".tight")).length, 1, `at ${width} pixels`);
    assert.deepEqual(await page.texts(".stacked"), []);
  }
}

/** @param {Page} page @returns {Promise<void>} */
async function findsEachLabel(page) {
  const labels = await page.texts("td.name");
  assert.equal(new Set(labels).size, labels.length);
  for (const label of labels) {
    await page.type("input", `${label} `);
    assert.ok((await page.texts("td.name")).includes(label), label);
  }
  await page.type("input", "Table::Scan");
  assert.equal((await page.texts("td.name")).length, 1);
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
  assert.equal((await page.texts('th[aria-sort="descending"]'))[0], "self");
  const calls = "table th:nth-child(6)";
  await page.click(calls);
  assert.deepEqual(await page.texts("td.name"), ["Grow", FIND, "Walk", "=Wait", "Parse", "main"]);
  await page.click(calls);
  assert.deepEqual(await page.texts("td.name"), ["main", "Parse", "=Wait", "Walk", FIND, "Grow"]);
  await page.click("table th");
  assert.deepEqual(await page.texts("td.name"), ["=Wait", "Grow", "main", "Parse", FIND, "Walk"]);
  await page.evaluate(() => document.querySelector("tbody").lastElementChild.classList.add("group"));
  await page.click("table th");
  assert.deepEqual(await page.texts("td.name"), [FIND, "Parse", "main", "Grow", "=Wait", "Walk"]);
}

/** @param {Page} page @returns {Promise<void>} */
async function keepsNamesAsText(page) {
  assert.ok((await page.texts("td.name")).includes(FIND));
  assert.equal(await page.evaluate(() => document.querySelectorAll("img, b, main script:not([type$=json])").length), 0);
  await page.type("input", "Long".repeat(100));
  await page.expectToFit();
  await page.press("Escape");
}

/** @param {Page} page @returns {Promise<void>} */
async function marksChangesInTwoIndependentGraphs(page) {
  const [before, after] = [".flame:nth-of-type(1)", ".flame:nth-of-type(2)"];
  const marked = (await page.texts(`${before} .frame`)).filter((text) => /^[▼▲]/.test(text));
  assert.deepEqual(marked.slice(0, 2), ["▼ find", "▲ Parse"]);
  for (let click = 0; click < 2; click++) await page.click(`${after} .frame[data-name="=Wait"]`);
  assert.equal((await page.texts(`${after} .frame`)).length, 3);
  assert.equal((await page.texts(`${before} .frame`)).length, 8);
  assert.match((await page.texts(`${after} figcaption`))[0], /^Blue ▼ boxes/);
}

/** @param {Page} page @returns {Promise<void>} */
async function showsBothSides(page) {
  await page.click(TOP_ROW);
  assert.equal((await rowsOf(page, ".own tbody tr"))[0], "self|5.00 s|50.0%|1.10 s|15.5%");
  assert.deepEqual(await rowsOf(page, ".callers tbody tr"),
    ["Walk|4.00 s|76.2%|100|100 ms|7.4%|100", "Parse|1.25 s|23.8%|900|1.25 s|92.6%|900"]);
  assert.deepEqual(await page.texts(".listing th:last-child"), ["Before: lib/table.c", "After: lib/table.c"]);
  assert.deepEqual((await page.texts(".hottest .code")).map((text) => text.trim()), ["while (Next(key))", "</script><!--<script><img src=s>"]);

  assert.equal((await page.texts("th[aria-sort]"))[0], "change");
  await page.click("th[aria-sort]");
  assert.deepEqual((await page.texts("td.name")).filter((_, at, all) => at === 0 || at >= all.length - 2), [FIND, "Parse", "all functions"]);
}

/** @param {Page} page @returns {Promise<void>} */
async function answersInALargeProfile(page) {
  await page.type("input", "Function19999(");
  await page.click("output a");
  assert.match((await page.texts(".whole-name"))[0], /^app::Table<std::pair<.*>::Function19999\(int\)$/);
  assert.match((await page.texts(".callers a"))[0], /Function4999\(int\)$/);
}

const PARTS = {
  async report(page) {
    await goesFromTheTopRowToItsLineAndCallers(page, [FIND, "Walk", "main"], /while \(Next/);
    await showsAllAboutAFunction(page);
    const address = await page.evaluate(() => location.hash);
    assert.match((await rowsOf(page, ".hottest-lines tr"))[0], /^91,000\|.*find table.c:3 while \(Next/);
    await zoomsAndResets(page);
    await page.press("Escape");
    await zoomsOnTwoClicksAtOneSpot(page);
    await searches(page);
    await printsAGraphWholeAndResetsOnEscape(page);
    await sorts(page);
    await keepsNamesAsText(page);
    const colour = await colourOf(page, "Parse");

    await page.open("long.html", "#function/%");
    await movesByArrowKeys(page);
    await sortsFromTheTop(page);
    await keepsColumnsOnALaptop(page);
    await page.expectToFit();
    await repeatsHeadingsInPrint(page);

    await page.open("report.html", "#function/Nowhere");
    assert.match(await selected(page), /has no function Nowhere$/);
    await page.open("awkward.html", address);
    assert.equal(await selected(page), FIND);
    assert.equal(await colourOf(page, "Parse"), colour);
    await keepsNamesAsText(page);
    await page.expectToPrint();

    await page.open("diff.html");
    await showsBothSides(page);
    await marksChangesInTwoIndependentGraphs(page);
    await keepsNamesAsText(page);
    await page.expectToPrint();
  },

  async recordings(page) {
    const chain = ["geo::Table<…>::Scan(long)", "geo::Count(long)", "main"];
    await goesFromTheTopRowToItsLineAndCallers(page, chain, /the hot line/);
    await findsEachLabel(page);
    await page.open("trace.html");
    await goesFromTheTopRowToItsLineAndCallers(page, chain, /program.cc:\d+\. This profile has no lines/);
    await page.open("2008.html");
    await goesFromTheTopRowToItsLineAndCallers(page, ["FindRelocAtPos", "IsBinaryDataRange", "M68kFixReloc"], /has no lines/);
  },

  large: answersInALargeProfile,
};

withPage("report.html", PARTS[process.argv[2]]);
