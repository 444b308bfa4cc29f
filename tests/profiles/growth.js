// Reads the page that growth.bats wrote.
"use strict";

const assert = require("node:assert/strict");
const { withPage } = require("../tools/browser.js");

const NAME = "<img src=x>{{plot}}";

const html = require("node:fs").readFileSync("growth.html", "utf8");
const colourInTable = html.match(/<td class="name" style="--swatch:(#\w+)/)?.[1];
assert.ok(html.includes(`<g style="color:${colourInTable}">`));

withPage("growth.html", async (page) => {
  assert.deepEqual(await page.texts("img"), []);
  assert.deepEqual(await page.texts("h1 code"), ["./program <img src=y> {n}"]);
  assert.equal((await page.texts("td.name"))[0], NAME);
  assert.ok((await page.texts(".legend li")).some((text) => text.endsWith(NAME)));
  assert.equal((await page.texts(".lead + figure .plot")).length, 1);
  assert.equal((await page.texts(".plot g:first-of-type .point")).length, 3);
  // The noise of one round may look steeper than any power, which gets no prediction.
  assert.ok((await page.box(".band")).height > 0 || html.includes("No time can be predicted"));
  assert.ok((await page.box(".measured")).height > 0);
  await page.expectToFit();
  await page.expectToPrint();
});
