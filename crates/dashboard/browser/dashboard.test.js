// Clicks through the dashboard, served and offline. crates/cli/tests/change/dashboard.rs builds the graph and runs this.

/** @import { Visitor } from "./visitor.js" */
import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { box, launch, setting, visit } from "./visitor.js";

const HOSTILE = "</script><img src=x onerror=alert(1)><!--";
const browser = await launch();

/** @type {Record<string, (visitor: Visitor) => Promise<void>>} */
const VISITS = {
  async "the overview has the trust distribution and a map of the services"(visitor) {
    const { page, main } = visitor;
    const tiers = (await page.locator("#distribution .tiers a").allInnerTexts()).map((it) => it.split("\n"));
    assert.deepEqual(
      tiers.map((it) => it[1]),
      ["Verified", "Strong", "Probable", "Weak", "Guess"],
    );
    assert.match(await main.innerText(), new RegExp(`of ${tiers.reduce((sum, it) => sum + Number(it[2]), 0)} nodes`));
    const fills = await page
      .locator(".tiers .dot")
      .evaluateAll((all) => all.map((it) => getComputedStyle(it).getPropertyValue("--full")));
    assert.equal(new Set(fills).size, 5, "each tier has a shape of its own");

    const services = await page.locator("#map .card .name").allInnerTexts();
    assert.deepEqual(services.sort(), ["catalogue", "legacy", "reports", "shipping", "storefront"]);
    assert.equal(await page.locator("#map .card .dot").count(), 0);
    assert.deepEqual(await visitor.collisions(), []);
    const fitted = await box(visitor.card("shipping"));
    await page.getByRole("button", { name: "Zoom out" }).click();
    assert.ok((await box(visitor.card("shipping"))).height < fitted.height);
    await page.getByRole("button", { name: "Fit" }).click();
    assert.deepEqual(await box(visitor.card("shipping")), fitted);

    await page.locator(".via", { hasText: "http" }).click();
    await visitor.follow("Inspect");
    assert.match(await visitor.drawer.innerText(), /storefront → catalogue[^]*orders\.ts:12/);
  },

  async "filters narrow a search, and the address holds the view"(visitor) {
    const { page } = visitor;
    const names = () => page.locator("tbody .fact").allInnerTexts();
    /** @type {(menu: string, option: string) => Promise<void>} */
    const choose = async (menu, option) => {
      await page.locator("summary", { hasText: menu }).click();
      await visitor.click(page.getByLabel(option, { exact: true }));
      await page.keyboard.press("Escape");
    };
    await visitor.search("i");
    await choose("Label", "MessageChannel");
    assert.deepEqual(await names(), [HOSTILE, "invoice.sent", "mail.out", "shipping.orders"]);
    await choose("At least", "Strong or better");
    assert.ok(!(await names()).includes("invoice.sent") && (await names()).includes("mail.out"));
    await choose("At least", "Any");
    await choose("Source", "LLM inference");
    await visitor.follow("invoice.sent");
    await page.reload();
    await visitor.settled();
    assert.deepEqual(await names(), ["invoice.sent"]);
    assert.equal(await visitor.drawer.locator("h2").innerText(), "invoice.sent");

    for (const [field, value, expected] of /** @type {const} */ ([
      ["Repository", "legacy", [HOSTILE, "invoice.sent", "mail.out", "mail.php"]],
      ["Extractor", "reader", [HOSTILE, "invoice.sent", "mail.out", "mail.php"]],
    ])) {
      await visitor.follow("Clear filters");
      await page.getByLabel(field, { exact: true }).and(page.locator("[type=text]")).fill(value);
      await page.keyboard.press("Enter");
      await visitor.settled();
      assert.deepEqual(await names(), expected);
    }
    await visitor.follow("Clear filters");
    await visitor.search("/retired");
    assert.deepEqual(await names(), []);
    await visitor.click(page.getByLabel("History"));
    await visitor.follow("GET /retired");
    assert.match(await visitor.drawer.innerText(), /Retracted/);
  },

  async "the queues have suggestions to copy, and both sides of a dispute"(visitor) {
    const { page, main } = visitor;
    await visitor.follow("Review");
    await main.locator("article", { hasText: "GET /lost" }).getByRole("button", { name: "Copy" }).first().click();
    await main.getByRole("button", { name: "Copied" }).waitFor();
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^mounts:\n {2}- file: "reports\/main.ts"/);

    await visitor.follow("Disputes");
    assert.match(await main.locator("[data-side=For]").innerText(), /app.get\("\/debug"/);
    assert.match(await main.locator("[data-side=Against]").innerText(), /coderadius.yaml/);
    await main.getByRole("button", { name: "Copy" }).click();
    await main.getByRole("button", { name: "Copied" }).waitFor();
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /remove it from coderadius.yaml/);
    await visitor.follow("GET /debug");
    assert.deepEqual(await visitor.drawer.locator(".side h4").allInnerTexts(), ["For", "Against"]);

    await visitor.follow("Orphans");
    assert.match(await main.locator("section", { hasText: "no listener" }).innerText(), /invoice\.sent/);
  },

  async "the radial view has dots on paths, and among connections on nothing structural"(visitor) {
    const { page, main } = visitor;
    await visitor.radiusOf("products");
    assert.match(await page.locator(".verdict").innerText(), /Breaks\s+5 dependents in 2 services/);
    assert.deepEqual(await visitor.collisions(), []);
    const [card, dot] = [
      await box(visitor.card("GET /products")),
      await box(visitor.card("GET /products").locator(".dot")),
    ];
    assert.ok([card.right - dot.right, card.bottom - dot.bottom].every((gap) => gap > 0 && gap < 10));
    assert.equal(await visitor.card("placeOrder").locator(".dot").getAttribute("data-tier"), "high");

    await visitor.follow("1");
    assert.equal(await visitor.card("placeOrder").count(), 0);
    await page.goBack();
    await visitor.card("GET /products").click();
    await visitor.click(visitor.popover.getByRole("link", { name: "Blast radius" }));
    assert.match(await main.innerText(), /None found/);
    await visitor.follow("Connections");
    const counts = [".line", ".line.structural", ".mark"].map((it) => page.locator(`.canvas ${it}`).count());
    assert.deepEqual(await Promise.all(counts), [2, 1, 1]);
  },

  async "a crowded ring folds into a cluster with the worst tier of its members"(visitor) {
    await visitor.radiusOf("ledger");
    const cluster = visitor.page.locator(".cluster");
    assert.equal(await cluster.locator(".dot").getAttribute("data-tier"), "low");
    assert.equal(await visitor.tooltip(cluster.locator(".dot")), "worst in cluster");
    await cluster.click();
    await visitor.follow("Show members");
    const members = await visitor.drawer.locator("li").allInnerTexts();
    assert.deepEqual([members.length, members.filter((it) => it.includes("Verified")).length], [21, 20]);

    await visitor.radiusOf("storefront");
    await visitor.follow("Connections");
    assert.deepEqual(await visitor.collisions(), []);
  },

  async "a click opens one line, and the drawer has the data quality"(visitor) {
    const { page, drawer } = visitor;
    await visitor.radiusOf("invoice.sent");
    await visitor.card("invoice.sent").click();
    assert.equal(await visitor.popover.locator(".line").textContent(), "Probable ● · LLM inference");
    assert.ok((await box(visitor.popover)).height < 45);
    await visitor.follow("Inspect");
    const Because = "A model's answer, tied to the code that it was shown";
    const inferred = {
      Quality: "Probable ●",
      Because,
      Source: "LLM inference",
      Extractors: "reader@v1",
      "LLM calls": "1",
    };
    assert.deepEqual(await visitor.quality(), inferred);
    assert.equal(await visitor.tooltip(drawer.locator(".hint")), "a language model, with no static confirmation");
    assert.equal(await drawer.getByText("Needs review").count(), 0);

    await visitor.inspect("mail.out");
    assert.equal((await visitor.quality()).Sanitizers, "env-default");
    await visitor.inspect("orders");
    assert.match((await visitor.quality())["Welded from"] ?? "", /^cr:table:.*:storefront:/);

    await visitor.inspect("GET /lost");
    const section = drawer.getByRole("region", { name: "Data quality" });
    assert.match(await section.locator("header").innerText(), /^Data quality\s+Needs review$/);
    const [commit, row] = [section.locator(".commit"), section.locator(".row").first()];
    assert.ok(Math.abs((await box(commit)).right - (await box(row)).right) < 1);
    const link = await drawer.locator(".witness a").getAttribute("href");
    const hash = await commit.innerText();
    assert.match(link ?? "", new RegExp(`^https://git.example/acme/shop/blob/${hash}\\w{33}/reports/main.ts#L25$`));
    assert.match(await drawer.locator(".witness pre").innerText(), /lost.get\("\/lost"/);
    assert.doesNotMatch(await page.locator("body").innerText(), /grounding/i);
    const scores = drawer.getByRole("region", { name: "Corroboration" });
    assert.doesNotMatch(await scores.innerText(), /Balance/);
    await visitor.click(scores.getByText("Show scores"));
    assert.match(await scores.innerText(), /little corroboration[^]*Balance\s+0.00, Mixed or insufficient/);
    await visitor.click(drawer.getByRole("button", { name: "Close" }));
    assert.ok(await drawer.isHidden());
  },

  async "the keyboard is enough, in light and in dark"(visitor) {
    const { page } = visitor;
    const focused = () => page.evaluate(() => document.activeElement?.textContent ?? "");
    const press = async (/** @type {string} */ key) => (await page.keyboard.press(key), visitor.settled());
    for (let presses = 0; !(await focused()).startsWith("catalogue"); presses++) {
      assert.ok(presses < 40, "Tab reaches the cards of the map");
      await page.keyboard.press("Tab");
    }
    await press("Enter");
    assert.equal(await focused(), "Inspect");
    await press("Enter");
    assert.match(await focused(), /Data quality/);
    await press("Escape");
    assert.ok((await visitor.drawer.isHidden()) && (await focused()).startsWith("catalogue"));
    await press("/");
    await page.keyboard.type("shipments");
    await page.getByRole("heading", { name: "Results for “shipments”" }).waitFor();

    const brightness = () => page.evaluate(() => parseInt(getComputedStyle(document.body).backgroundColor.slice(4)));
    assert.ok((await brightness()) > 200);
    await press("Tab");
    await press("Enter");
    await page.reload();
    await visitor.settled();
    assert.ok((await brightness()) < 50);
  },

  async "names stay text, and a wrong address is explained"(visitor) {
    const { page, main } = visitor;
    await visitor.radiusOf(HOSTILE);
    await visitor.card(HOSTILE).dblclick();
    await visitor.settled();
    assert.equal(await visitor.drawer.locator("h2").innerText(), HOSTILE);
    assert.equal(await page.locator("img").count(), 0);

    await page.evaluate(() => (location.hash = "view=blast&node=cr:table:gone&inspect=constructor"));
    await visitor.settled();
    assert.match(await main.innerText(), /nothing named `?cr:table:gone/);
    assert.match(await visitor.drawer.innerText(), /nothing named/);
  },
};

describe("the dashboard", () => {
  after(() => browser.close());
  const urls = { served: setting("CR_TEST_URL"), offline: pathToFileURL(setting("CR_TEST_PAGE")).href };
  for (const [mode, url] of Object.entries(urls)) {
    for (const [name, act] of Object.entries(VISITS)) it(`${mode}: ${name}`, () => visit(browser, url, act));
  }
  it("shows how to fill an empty graph", () =>
    visit(browser, setting("CR_TEST_EMPTY_URL"), async ({ main }) => {
      assert.match(await main.innerText(), /This graph is empty[^]*cr analyze code \./);
    }));
});
