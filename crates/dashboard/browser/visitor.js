// A person at the dashboard, in Chromium. Any console error, dialog or outside request fails the visit.

/** @import { Browser, Locator, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { chromium } from "playwright-core";

/** @param {string} name */
export function setting(name) {
  return process.env[name] || assert.fail(`${name} is not set; run the tests through scripts/test`);
}

export function launch() {
  return chromium.launch({ executablePath: setting("CR_TEST_CHROMIUM"), args: ["--disable-quic", "--disable-gpu"] });
}

/**
 * @param {Browser} browser
 * @param {string} url
 * @param {(visitor: Visitor) => Promise<void>} act
 */
export async function visit(browser, url, act) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, permissions });
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("dialog", (dialog) => (faults.push(`dialog: ${dialog.message()}`), dialog.dismiss()));
  const isOwn = (/** @type {string} */ it) => it.startsWith(url.split("#")[0] ?? url) || it.startsWith("data:");
  page.on("request", (request) => isOwn(request.url()) || faults.push(`request to ${request.url()}`));
  try {
    await page.goto(url);
    const visitor = new Visitor(page);
    await visitor.settled();
    await act(visitor);
  } finally {
    await context.close();
    assert.deepEqual(faults, []);
  }
}

export class Visitor {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.main = page.locator("main");
    this.drawer = page.locator("#drawer");
    this.popover = page.locator("#popover");
  }

  /** Waits until the page shows what its address says. */
  async settled() {
    await this.page.waitForFunction(() => document.querySelector("main")?.dataset.shows === location.hash);
  }

  /** @param {Record<string, string>} parameters */
  async open(parameters) {
    await this.page.evaluate((hash) => (location.hash = hash), String(new URLSearchParams(parameters)));
    await this.settled();
  }

  /** How many rows or items the list says that it has. */
  async results() {
    return Number(
      (await this.main.innerText()).match(/([\d,]+) (results?|items? that|facts? whose)/)?.[1]?.replace(",", "") ?? 0,
    );
  }

  /** @param {Locator} target */
  async click(target) {
    await target.click();
    await this.settled();
  }

  /** @param {string} name */
  follow(name) {
    return this.click(this.page.getByRole("link", { name, exact: true }).first());
  }

  /** @param {string} text */
  async search(text) {
    await this.page.getByRole("searchbox").fill(text);
    await this.page.waitForFunction((it) => new URLSearchParams(location.hash.slice(1)).get("q") === it, text);
    await this.settled();
  }

  /** @param {string} name */
  async inspect(name) {
    await this.search(name);
    await this.follow(name);
  }

  /** @param {string} name */
  async radiusOf(name) {
    await this.search(name);
    await this.follow("Blast radius");
  }

  /** @param {string} name */
  card(name) {
    return this.page.locator(".card").filter({ has: this.page.locator(".name").getByText(name, { exact: true }) });
  }

  /** @param {Locator} target */
  async tooltip(target) {
    await target.hover();
    return this.page.getByRole("tooltip").innerText();
  }

  /** The rows of the drawer's Data quality, by name. */
  async quality() {
    const section = this.drawer.getByRole("region", { name: "Data quality" });
    const [names, values] = [await section.locator("dt").allInnerTexts(), await section.locator("dd").allInnerTexts()];
    return Object.fromEntries(names.map((name, place) => [name, values[place] ?? ""]));
  }

  /** The cards, labels and dots of a drawing that overlap another or leave its frame. */
  collisions() {
    return this.page.evaluate(() => {
      const frame = document.querySelector(".canvas")?.getBoundingClientRect();
      const parts = [...document.querySelectorAll(".canvas :is(.card, .via, .mark .dot)")];
      const boxes = parts.map((part) => ({ name: part.textContent, at: part.getBoundingClientRect() }));
      /** @type {(a: DOMRect, b: DOMRect) => boolean} */
      const meet = (a, b) =>
        a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
      /** @type {(it: DOMRect) => boolean} */
      const isInside = (it) =>
        !!frame && it.left >= frame.left && it.right <= frame.right && it.top >= frame.top && it.bottom <= frame.bottom;
      const faulty = boxes.filter(
        (it) => !isInside(it.at) || boxes.some((other) => other !== it && meet(it.at, other.at)),
      );
      return faulty.map((it) => it.name);
    });
  }
}

/** @param {Locator} target */
export async function box(target) {
  const { x, y, width, height } = (await target.boundingBox()) ?? assert.fail("it is not shown");
  return { left: x, top: y, right: x + width, bottom: y + height, height };
}
