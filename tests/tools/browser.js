// Drives headless Chromium for the tests of pages, over the DevTools protocol on a pipe.
//
//   const { withPage } = require("../tools/browser.js");
//   withPage("report.html", async (page) => { await page.click("th"); ... });
//
// Run as a program, it saves a screenshot of a whole page, or prints it:
//
//   node tests/tools/browser.js PAGE.html OUT.png [WIDTH [achromatopsia | deuteranopia]]
//   node tests/tools/browser.js PAGE.html OUT.pdf
"use strict";

const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

const PROJECTOR = 1920;
const PHONE = 390;
const PAPER_INCHES = { A4: [8.27, 11.69], Letter: [8.5, 11] };
const FIGURE = /\d+(?:[.,]\d+)*/g;
const WORD_WITH_A_LETTER = /\S*\p{L}\S*/gu;
const KEY_CODES = { Tab: 9, Enter: 13, Escape: 27, " ": 32, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };
const TIMEOUT_MILLISECONDS = 600_000; // only to end a hang: a crowded machine can need minutes

const FLAGS = [
  "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
  "--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND", "--hide-scrollbars",
  // Chromium will not start as root with its sandbox; everyone else keeps it.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** One tab, and what went wrong in it. */
class Page {
  /** @param {import("node:child_process").ChildProcess} chromium */
  constructor(chromium) {
    /** @type {string[]} console errors, exceptions, dialogs and requests for anything but the page */
    this.problems = [];
    this.pipe = chromium.stdio[3];
    this.lastId = 0;
    /** @type {Map<number | string, function(object): void>} by a request's id or an event's name */
    this.waiting = new Map();
    let unread = "";
    chromium.stdio[4].setEncoding("utf8").on("data", (chunk) => {
      const messages = (unread + chunk).split("\0");
      unread = messages.pop();
      for (const message of messages) this.receive(JSON.parse(message));
    });
  }

  /** @param {{id?: number, method?: string, params?: object}} message @returns {void} */
  receive(message) {
    const { id, method, params } = message;
    this.waiting.get(id ?? method)?.(message);
    const url = method === "Network.requestWillBeSent" ? params.request.url : this.url;
    if (url !== this.url && !url.startsWith("data:")) this.problems.push(`request for ${url}`);
    if (method === "Runtime.exceptionThrown" || method === "Page.javascriptDialogOpening" ||
        (method === "Runtime.consoleAPICalled" && params.type === "error") ||
        (method === "Log.entryAdded" && params.entry.level === "error"))
      this.problems.push(JSON.stringify(params));
  }

  /** @param {string} method @param {object} [params] @returns {Promise<object>} */
  async send(method, params = {}) {
    const id = ++this.lastId;
    const answered = new Promise((resolve) => this.waiting.set(id, resolve));
    this.pipe.write(`${JSON.stringify({ id, method, params, sessionId: this.sessionId })}\0`);
    const { result, error } = await answered;
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  /** @param {string} file @param {string} [hash] such as "#part", of a file that is not yet open @returns {Promise<void>} */
  async open(file, hash = "") {
    if (this.sessionId === undefined) {
      const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
      this.sessionId = (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
      for (const domain of ["Page", "Runtime", "Log", "Network"]) await this.send(`${domain}.enable`);
      await this.resize(PROJECTOR);
    }
    this.url = pathToFileURL(fs.realpathSync(file)).href;
    const loaded = new Promise((resolve) => this.waiting.set("Page.loadEventFired", resolve));
    await this.send("Page.navigate", { url: this.url + hash });
    await loaded;
    await this.settle();
  }

  /** @param {number} [frames] @returns {Promise<void>} once the page's script has seen the latest layout, and answered it */
  async settle(frames = 3) {
    await this.evaluate(async (count) => {
      for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve));
    }, frames);
  }

  /** @param {number} width @param {number} [height] @returns {Promise<void>} */
  async resize(width, height = 1080) {
    await this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
    await this.settle();
  }

  /**
   * @param {Function} code runs in the page, and sees nothing of this program
   * @param {...*} values its arguments
   * @returns {Promise<*>} its result
   */
  async evaluate(code, ...values) {
    const expression = `(${code})(...${JSON.stringify(values)})`;
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  /** @param {string} selector @returns {Promise<string[]>} the text of each match that is not hidden */
  texts(selector) {
    return this.evaluate((wanted) => [...document.querySelectorAll(wanted)]
      .filter((element) => element.getClientRects().length > 0).map((element) => element.textContent), selector);
  }

  /** @param {string} selector @returns {Promise<DOMRect>} of the first match, scrolled into view */
  box(selector) {
    return this.evaluate((wanted) => {
      document.querySelector(wanted).scrollIntoView({ block: "center", inline: "nearest" });
      return document.querySelector(wanted).getBoundingClientRect().toJSON();
    }, selector);
  }

  /** @param {string} selector clicked with the mouse, which misses what is covered @returns {Promise<void>} */
  async click(selector) {
    const { x, y, width, height } = await this.box(selector);
    await this.clickAt(x + width / 2, y + height / 2);
  }

  /** @param {number} x @param {number} y in the window @returns {Promise<void>} */
  async clickAt(x, y) {
    for (const type of ["mousePressed", "mouseReleased"])
      await this.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
    await this.settle(1);
  }

  /** @returns {Promise<void>} as the browser's Back does, within the page */
  async back() {
    await this.evaluate(() => new Promise((resolve) => {
      addEventListener("hashchange", () => resolve(), { once: true });
      history.back();
    }));
  }

  /** @param {string} selector @param {string} text replaces the field's text @returns {Promise<void>} */
  async type(selector, text) {
    await this.click(selector);
    await this.evaluate(() => document.activeElement.select());
    await this.send("Input.insertText", { text });
  }

  /** @param {string} key such as "Tab" @param {number} [code] its virtual key code @returns {Promise<void>} */
  async press(key, code = KEY_CODES[key]) {
    const text = { Enter: "\r", " ": " " }[key];
    for (const type of ["keyDown", "keyUp"])
      await this.send("Input.dispatchKeyEvent", { type, key, text, windowsVirtualKeyCode: code });
    await this.settle(1);
  }

  /** @param {function(): Promise<*>} look called with every fold open @returns {Promise<*>} its result */
  async unfolded(look) {
    await this.evaluate(() => {
      window.folds = [...document.querySelectorAll("details:not([open])")];
      for (const fold of window.folds) fold.open = true;
    });
    await this.settle();
    const result = await look();
    await this.evaluate(() => window.folds.forEach((fold) => (fold.open = false)));
    return result;
  }

  /** @returns {Promise<void>} fails if a phone or a projector cuts a cell, or has to scroll sideways */
  expectToFit() {
    return this.unfolded(async () => {
      for (const width of [PHONE, PROJECTOR]) {
        await this.resize(width);
        const cut = await this.evaluate(() => [...document.querySelectorAll("html, .scroller, th, td, dd")]
          .filter((element) => element.scrollWidth > element.clientWidth + 1)
          .map((element) => element.outerHTML.slice(0, 200)));
        assert.deepEqual(cut, [], `too wide at ${width} pixels`);
      }
    });
  }

  /** @param {string} paper a key of PAPER_INCHES @returns {Promise<Buffer>} a PDF */
  async print(paper) {
    const [paperWidth, paperHeight] = PAPER_INCHES[paper];
    return Buffer.from((await this.send("Page.printToPDF", { paperWidth, paperHeight })).data, "base64");
  }

  /**
   * Fails unless each figure of the page, folded or not, is whole in print as often as it is in the
   * page. The digits of a name such as open64.c are no figure, since a name may wrap anywhere. A flame
   * graph's boxes are left out, since they cut their names short on purpose.
   * @returns {Promise<string[]>} the text of each printed sheet, for all kinds of paper
   */
  async expectToPrint() {
    await this.send("Emulation.setEmulatedMedia", { media: "print" });
    const text = await this.unfolded(() => this.evaluate(() => {
      const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
      const texts = [];
      while (walker.nextNode()) {
        const element = walker.currentNode.parentElement;
        if (!element.closest(".frames, svg, .name") && element.checkVisibility()) texts.push(walker.currentNode.data);
      }
      return texts.join(" ");
    }));
    await this.send("Emulation.setEmulatedMedia", { media: "" });
    const figures = text.replace(WORD_WITH_A_LETTER, "").match(FIGURE);
    assert.ok(figures, "the page has no figures");

    const sheets = [];
    for (const paper of Object.keys(PAPER_INCHES)) {
      const printed = execFileSync("pdftotext", ["-layout", "-", "-"], { input: await this.print(paper), encoding: "utf8" });
      const left = new Map();
      for (const figure of printed.match(FIGURE) ?? []) left.set(figure, (left.get(figure) ?? 0) + 1);
      const lost = figures.filter((figure) => left.set(figure, (left.get(figure) ?? 0) - 1).get(figure) < 0);
      assert.deepEqual(lost, [], `figures are cut or missing on ${paper}`);
      sheets.push(...printed.split("\f"));
    }
    return sheets;
  }

  /** @param {string} file @returns {Promise<void>} */
  async screenshot(file) {
    const { width, height } = (await this.send("Page.getLayoutMetrics")).cssContentSize;
    const clip = { x: 0, y: 0, width, height, scale: 1 };
    const { data } = await this.send("Page.captureScreenshot", { clip, captureBeyondViewport: true });
    fs.writeFileSync(file, data, "base64");
  }
}

/**
 * Opens a file and runs a test on it. The process fails if the test does, or if the page logged an
 * error or made a request.
 * @param {string} file
 * @param {function(Page): Promise<void>} test
 * @returns {Promise<void>}
 */
async function withPage(file, test) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "atpos-browser-"));
  const chromium = spawn(process.env.CHROMIUM ?? "chromium", [...FLAGS, `--user-data-dir=${folder}`], {
    stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
    timeout: TIMEOUT_MILLISECONDS,
  });
  let log = "";
  chromium.stderr.on("data", (chunk) => (log += chunk));
  const closed = once(chromium, "close");
  const page = new Page(chromium);
  try {
    await Promise.race([
      page.open(file).then(() => test(page)),
      closed.then(() => assert.fail(`Chromium ended early:\n${log}`)),
    ]);
    assert.deepEqual(page.problems, []);
  } finally {
    chromium.kill();
    await closed;
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

module.exports = { withPage, PHONE, PROJECTOR };

if (require.main === module) {
  const [file, picture, width = PROJECTOR, vision = "none"] = process.argv.slice(2);
  withPage(file, async (page) => {
    if (picture.endsWith(".pdf")) return fs.writeFileSync(picture, await page.print("A4"));
    await page.resize(Number(width));
    await page.send("Emulation.setEmulatedVisionDeficiency", { type: vision });
    await page.screenshot(picture);
  });
}
