// Drives headless Chromium for the tests of pages, over the DevTools protocol on a pipe.
//
//   const { withPage } = require("../tools/browser.js");
//   withPage("report.html", async (page) => { await page.click("th"); ... });
//
// Run as a program, it saves a screenshot of a whole page:
//
//   node tests/tools/browser.js PAGE.html OUT.png [WIDTH [achromatopsia | deuteranopia]]
"use strict";

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

const PROJECTOR = 1920;
const PHONE = 375;
const TIMEOUT_MILLISECONDS = 120_000;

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

  /** @param {string} file @returns {Promise<void>} */
  async open(file) {
    if (this.sessionId === undefined) {
      const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
      this.sessionId = (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
      for (const domain of ["Page", "Runtime", "Log", "Network"]) await this.send(`${domain}.enable`);
      await this.resize(PROJECTOR);
    }
    this.url = pathToFileURL(fs.realpathSync(file)).href;
    const loaded = new Promise((resolve) => this.waiting.set("Page.loadEventFired", resolve));
    await this.send("Page.navigate", { url: this.url });
    await loaded;
  }

  /** @param {number} width @returns {Promise<object>} */
  resize(width) {
    return this.send("Emulation.setDeviceMetricsOverride", { width, height: 1080, deviceScaleFactor: 1, mobile: false });
  }

  /**
   * @param {Function} code runs in the page, and sees nothing of this program
   * @param {...*} values its arguments
   * @returns {Promise<*>} its result
   */
  async evaluate(code, ...values) {
    const expression = `(${code})(...${JSON.stringify(values)})`;
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", { expression, returnByValue: true });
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
    for (const type of ["mousePressed", "mouseReleased"])
      await this.send("Input.dispatchMouseEvent", { type, x: x + width / 2, y: y + height / 2, button: "left", clickCount: 1 });
  }

  /** @param {string} selector @param {string} text replaces the field's text @returns {Promise<void>} */
  async type(selector, text) {
    await this.click(selector);
    await this.evaluate(() => document.activeElement.select());
    await this.send("Input.insertText", { text });
  }

  /** @returns {Promise<void>} fails if the page scrolls sideways on a phone or a projector */
  async expectToFit() {
    for (const width of [PHONE, PROJECTOR]) {
      await this.resize(width);
      const excess = await this.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
      assert.equal(excess, 0, `the page is too wide at ${width} pixels`);
    }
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
    await page.resize(Number(width));
    await page.send("Emulation.setEmulatedVisionDeficiency", { type: vision });
    await page.screenshot(picture);
  });
}
