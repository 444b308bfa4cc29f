// Reads the page that growth.bats wrote.
"use strict";

const assert = require("node:assert/strict");
const { withPage } = require("../tools/browser.js");

const NAME = "<img src=x>{{plot}}";

withPage("growth.html", async (page) => {
  assert.deepEqual(await page.texts("img"), []);
  assert.deepEqual(await page.texts("h1 code"), ["./program <img src=y> {n}"]);
  assert.equal((await page.texts("td.name"))[0], NAME);
  assert.ok((await page.texts(".legend li")).some((text) => text.endsWith(NAME)));
  assert.equal((await page.texts(".lead + figure .plot")).length, 1);
  assert.equal((await page.texts(".plot .point.line-0")).length, 3);
  assert.ok((await page.box(".band.line-0")).height > 0);
  assert.ok((await page.box(".fitted.line-0")).height > 0);
  await page.expectToFit();
  await page.expectToPrint();
});
