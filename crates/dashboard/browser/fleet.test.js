// The dashboard on a graph of 65 services, against what the terminal says of it. Each visit is made served and offline.
// crates/cli/tests/change/dashboard.rs builds the graph and runs this.

/** @import { Visitor } from "./visitor.js" */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { box, launch, setting, visit } from "./visitor.js";

const browser = await launch();
const folder = setting("CR_TEST_FOLDER");

/** @param {string[]} args */
function cr(...args) {
  const output = execFileSync(setting("CR_TEST_PROGRAM"), [...args, "--db", "graph.db", "--format", "json"], {
    cwd: folder,
    stdio: "pipe",
    maxBuffer: 1 << 26,
  });
  return JSON.parse(output.toString());
}

/** @type {(sql: string) => Record<string, string>[]} */
const rows = (sql) => cr("query", sql).rows;
/** @type {(label: string, name: string) => string} */
const urn = (label, name) =>
  rows(`SELECT urn FROM nodes WHERE label = '${label}' AND name = '${name}'`)[0]?.urn ?? name;
/** @type {Record<string, string>} */
const SHOWN = { exact: "Verified", high: "Strong", medium: "Probable", low: "Weak", speculative: "Guess" };

/** @type {Record<string, (visitor: Visitor) => Promise<void>>} */
const VISITS = {
  async "every link is on the map or counted in a group, and a group opens"(visitor) {
    const { page } = visitor;
    const links = rows("SELECT via FROM dependencies").length;
    for (const group of ["", "service", "team", "repository"]) {
      await visitor.open({ group });
      const numbers = (await page.locator("#map .legend span").first().innerText()).match(/\d+/g) ?? [];
      assert.equal(
        numbers.map(Number).reduce((a, b) => a + b),
        links,
        group,
      );
      assert.deepEqual(await visitor.collisions(), []);
    }
    await visitor.open({ group: "team" });
    await visitor.click(visitor.card("team1"));
    assert.deepEqual(await page.locator("#map .outside .name").allInnerTexts(), ["svc9", "svc20"]);
    assert.equal(await page.locator("#map .card").count(), 12);
    await visitor.follow("All services");
    await visitor.open({ group: "system", open: "=farm" });
    assert.ok(await visitor.card("reports").isVisible());
  },

  async "a link opens the code at each end"(visitor) {
    const behind = visitor.drawer.getByRole("region", { name: "Behind this link" });
    await visitor.open({ repo: "shop" });
    for (const [via, expected] of /** @type {const} */ ([
      [
        "http",
        /GET \/products\/\{id\}\s+Called by storefront[^]*orders\.ts:12[^]*Served by catalogue[^]*index\.php:14[^]*->get\(/,
      ],
      [
        "message",
        /1 use\s+order\.placed\s+Heard by shipping[^]*worker\.py:25[^]*Sent by storefront[^]*orders\.ts:17[^]*announce/,
      ],
      ["data", /orders\s+Read by shipping[^]*worker\.py:16[^]*Written by storefront[^]*orders\.ts:13/],
    ])) {
      await visitor.click(
        visitor.page.locator("#links tr", { hasText: "storefront" }).filter({ hasText: via }).getByRole("link"),
      );
      assert.match(await behind.innerText(), expected);
    }
  },

  async "a blast radius has the terminal's dependents, tiers and verdict, under any filter"(visitor) {
    const subjects = [
      ...["plots", "orders", "ledger", "products", "items_5"].map((it) => urn("DataContainer", it)),
      ...["order.placed", "events.3"].map((it) => urn("MessageChannel", it)),
      urn("Service", "storefront"),
      urn("APIEndpoint", "GET /reports/r1"),
    ];
    /** @type {Record<string, string>[]} */
    const filters = [{}, { quality: "high", depth: "4" }, { label: "APIEndpoint", depth: "2" }];
    for (const [node, filter] of subjects.flatMap((node) => filters.map((it) => /** @type {const} */ ([node, it])))) {
      const flags = Object.entries(filter).flatMap(([key, value]) => [
        key === "quality" ? "--quality-at-least" : `--${key}`,
        value,
      ]);
      const impact = cr("impact", node, ...flags);
      /** @type {{ name: string, quality: string, effect: string, depth: number }[]} */
      const dependents = impact.dependents;
      await visitor.open({ view: "blast", node, ...filter });
      const shown = await visitor.page
        .locator("section", { has: visitor.page.getByRole("heading", { name: "Dependents" }) })
        .locator("tbody tr")
        .evaluateAll((all) =>
          all.map((row) =>
            [".fact", "[data-title=Step]", ".tier", ".chip"]
              .map((it) => row.querySelector(it)?.textContent ?? "breaks")
              .join("|"),
          ),
        );
      const expected = dependents.map(
        (it) => `${it.name}|${it.depth}|${SHOWN[it.quality]} ●|${it.effect.replace("-", " ")}`,
      );
      assert.deepEqual(shown.sort(), expected.sort(), `${node} ${flags}`);
      const verdict = await visitor.page.locator(".verdict strong").innerText();
      assert.equal(verdict.toLowerCase().replace(" ", "-"), impact.verdict);
    }
  },

  async "a card has the tier of its path, and says where it only may break"(visitor) {
    await visitor.open({ view: "blast", node: urn("DataContainer", "plots") });
    const card = visitor.card("GET /yields");
    assert.equal(await card.locator(".dot").getAttribute("data-tier"), "medium");
    assert.match(await card.innerText(), /may break/);
  },

  async "the label that found a node does not hide its dependents"(visitor) {
    await visitor.open({ view: "search", label: "DataContainer", q: "products" });
    await visitor.follow("Blast radius");
    assert.match(await visitor.page.locator(".verdict").innerText(), /Breaks\s+5 dependents/);
  },

  async "a mistyped repository is no empty queue"(visitor) {
    for (const view of ["review", "overview", "search"]) {
      await visitor.open({ view, repo: "shpo" });
      assert.match(await visitor.main.innerText(), /no such repository: shpo/);
    }
  },

  async "a repository's map has its services and their neighbours alone"(visitor) {
    await visitor.open({ repo: "svc7" });
    assert.deepEqual(await visitor.page.locator("#map .card .name").allInnerTexts(), ["svc7", "svc6", "svc8"]);
  },

  async "a search under a filter finds all that match"(visitor) {
    assert.ok(rows("SELECT urn FROM nodes WHERE name LIKE '%e%'").length > 500);
    for (const source of ["llm", "runtime", "ast"]) {
      await visitor.open({ view: "search", q: "e", source });
      const rejected = Number(source === "ast");
      assert.equal(
        await visitor.results(),
        rows(`SELECT urn FROM nodes WHERE name LIKE '%e%' AND source = '${source}'`).length + rejected,
      );
    }
  },

  async "each count of the overview is that of its list"(visitor) {
    const { page } = visitor;
    /** @type {Record<string, string>[]} */
    const filters = [
      {},
      { repo: "shop" },
      { quality: "high" },
      { source: "runtime,heuristic" },
      { extractor: "express-ts" },
    ];
    for (const filter of filters) {
      await visitor.open(filter);
      const counted = async (/** @type {string} */ selector) =>
        page.locator(selector).evaluateAll((all) =>
          all.map((it) => ({
            href: it.getAttribute("href") ?? "",
            count: Number(it.querySelector("strong, b")?.textContent?.replace(",", "")),
          })),
        );
      const counts = [...(await counted(".figure")), ...(await counted("#distribution a"))].filter(
        (it) => !Number.isNaN(it.count),
      );
      for (const { href, count } of counts) {
        await visitor.open(Object.fromEntries(new URLSearchParams(href.slice(1))));
        assert.equal(await visitor.results(), count, href);
      }
    }
    await visitor.open({ view: "review" });
    /** @type {{ items: { concerns: unknown[] }[], accepted: number }} */
    const pending = cr("review", "pending");
    assert.deepEqual(
      [await visitor.results(), pending.accepted],
      [pending.items.flatMap((it) => it.concerns).length, 1],
    );
  },

  async "a rejected fact is shown as that, with both sides"(visitor) {
    await visitor.search("/debug");
    assert.match(await visitor.main.locator("tbody").innerText(), /Rejected/);
    assert.equal(await visitor.main.locator("tbody .dot").count(), 0, await visitor.main.innerText());
    await visitor.follow("GET /debug");
    assert.match((await visitor.quality()).Quality ?? "", /^Rejected/);
    assert.deepEqual(await visitor.drawer.locator(".side h4").allInnerTexts(), ["For", "Against"]);
    assert.equal(await visitor.drawer.getByRole("link", { name: "Blast radius" }).count(), 0);
  },

  async "a tier comes with its rule, and a weak link with its weak step"(visitor) {
    await visitor.inspect("mail.out");
    assert.match(
      (await visitor.quality()).Because ?? "",
      /^read from the source, and one tier lower for env-default$/i,
    );
    assert.equal(await visitor.drawer.locator("[data-tip*=agree], :text('analyses agree')").count(), 0);
    await visitor.open({ repo: "shop", tier: "low" });
    await visitor.follow("mailer → reports");
    assert.match((await visitor.quality()).Because ?? "", /weakest step is Weak, and the host or broker is assumed/);
    assert.match(
      await visitor.drawer.getByRole("region", { name: "Weakest step" }).innerText(),
      /remind → GET \/reports\/r1[^]*Weak/,
    );
  },

  async "review is narrowed and grouped by cause, and has whole reasons, ids and commands"(visitor) {
    const { main } = visitor;
    await visitor.open({ view: "review", by: "cause" });
    assert.ok((await main.locator("h2.group").allInnerTexts()).includes("untagged (1)"));
    await visitor.click(main.getByRole("link", { name: "unparsed-sql" }));
    assert.match(await main.locator("article").innerText(), /CALL a\/b; then c[^]*mail\.php:3 in legacy/);
    await visitor.open({ view: "review", cause: "unmounted-router" });
    const id = await main.locator(".id").innerText();
    const commands = await main.locator(".commands pre").allInnerTexts();
    assert.deepEqual(commands, [`cr review apply ${id} --value VALUE`, `cr review accept ${id} --because "WHY"`]);
  },

  async "namesakes differ, and facts are narrowed to one tier"(visitor) {
    await visitor.open({ view: "search", q: "GET /health", label: "APIEndpoint" });
    assert.equal(new Set(await visitor.main.locator("tbody tr").allInnerTexts()).size, 60);
    await visitor.open({ view: "search", tier: "speculative" });
    assert.deepEqual(await visitor.main.locator("tbody .fact").allInnerTexts(), ["forged"]);
  },

  async "an endpoint shows its auth, middleware, fields and trace"(visitor) {
    const part = (/** @type {string} */ name) => visitor.drawer.getByRole("region", { name }).innerText();
    await visitor.open({ inspect: urn("APIEndpoint", "GET /harvest") });
    assert.match(await part("Auth"), /required[^]*signedIn\s*refuses/);
    assert.match(await part("Fields"), /Returns\s+tons/);
    assert.match(await part("Goes on to"), /reads\s+plots/);
    await visitor.open({ inspect: urn("APIEndpoint", "POST /api/orders") });
    assert.match(await part("Goes on to"), /publishes\s+order\.placed[^]*is heard by\s+ship/);
  },

  async "policies show their violations"(visitor) {
    await visitor.follow("Policies");
    assert.match(
      await visitor.main.innerText(),
      /hands-off[^]*Fails[^]*Use the API\.[^]*shipping reads orders[^]*Verified[^]*fulfilment/,
    );
  },

  async "a narrow page can be read without scrolling sideways"(visitor) {
    const { page } = visitor;
    /** @type {Record<string, string>[]} */
    const views = [
      {},
      { view: "blast", node: urn("DataContainer", "orders") },
      { view: "search" },
      { view: "review" },
      { view: "policies" },
    ];
    for (const width of [700, 420]) {
      await page.setViewportSize({ width, height: 800 });
      for (const view of views) {
        await visitor.open(view);
        const wide = await page
          .locator("html, main, .table")
          .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).length);
        const heights = await page
          .locator(".card")
          .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().height));
        assert.ok(wide === 0 && heights.every((it) => it >= 40), `${width} ${view.view}`);
      }
    }
  },

  async "Back finds the zoom, the opened rows and the scroll"(visitor) {
    const { page, main } = visitor;
    await page.getByRole("button", { name: "Zoom in" }).click();
    const zoomed = await box(visitor.card("team1"));
    await visitor.follow("Facts");
    await main.getByRole("button", { name: "Show more" }).click();
    await main.getByRole("link", { name: "Blast radius" }).nth(150).scrollIntoViewIfNeeded();
    const scroll = await main.evaluate((it) => it.scrollTop);
    await visitor.click(main.getByRole("link", { name: "Blast radius" }).nth(150));
    await page.goBack();
    await visitor.settled();
    assert.ok(scroll > 3000 && scroll === (await main.evaluate((it) => it.scrollTop)));
    await page.goBack();
    await visitor.settled();
    assert.deepEqual(await box(visitor.card("team1")), zoomed);
  },

  async "two keys reach a card, and the arrows go on"({ page }) {
    const focused = () => page.evaluate(() => document.activeElement?.closest(".card, .via")?.getAttribute("data-tip"));
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    const seen = new Set([await focused()]);
    for (const key of ["ArrowRight", "ArrowDown", "ArrowLeft", "n"])
      seen.add(await page.keyboard.press(key).then(focused));
    assert.ok(seen.size > 2 && !seen.has(undefined), [...seen].join());
  },
};

describe("the dashboard of a fleet", () => {
  after(() => browser.close());
  const urls = { served: setting("CR_TEST_URL"), offline: pathToFileURL(join(folder, "offline.html")).href };
  for (const [mode, url] of Object.entries(urls)) {
    for (const [name, act] of Object.entries(VISITS)) it(`${mode}: ${name}`, () => visit(browser, url, act));
  }

  it("shows the new queue after an analysis: served on return, and offline once it is written again", async () => {
    const file = join(folder, "shop/reports/stray.ts");
    await visit(browser, urls.offline, (offline) =>
      visit(browser, urls.served, async (served) => {
        await Promise.all([offline, served].map((it) => it.open({ view: "review", repo: "shop" })));
        writeFileSync(
          file,
          `import express from "express"; export const stray = express.Router(); stray.get("/stray", (q, r) => r.end());\n`,
        );
        cr("analyze", "code", "shop");
        await served.page.evaluate(() => dispatchEvent(new Event("focus")));
        await served.main.getByRole("link", { name: "GET /stray" }).waitFor();
        cr("ui", "--out", "offline.html");
        await offline.page.reload();
        await offline.main.getByRole("link", { name: "GET /stray" }).waitFor();

        rmSync(file);
        cr("analyze", "code", "shop");
        await served.follow("Review");
        await served.main.getByRole("link", { name: "GET /stray" }).waitFor({ state: "detached" });
      }),
    );
  });
});
