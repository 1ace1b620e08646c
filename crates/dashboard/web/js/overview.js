// The first view: how much is known, how surely, and how the services hang together.

/** @import { Overview } from "./types.js" */
import { filters, get, link, passes } from "#address";
import { ask, boot } from "#data";
import { count, groupBy, h } from "#dom";
import { kindIcon, kindWord } from "#icons";
import { dot, empty, panel, prose, snippet, tier } from "#parts";
import { serviceMap } from "#service-map";

/** @typedef {Overview["tally"]} Tally */

export async function overview() {
  const [totals, map] = await Promise.all([
    ask("overview", filters()),
    ask("map", { ...filters(), page: get("page") || "1" }),
  ]);
  if (totals.services === 0 && totals.tally.length === 0 && !Object.keys(filters()).length) return howToFill();
  const tally = totals.tally.filter((it) => passes(it));
  const sure = sum(tally.filter((it) => it.quality === "exact" || it.quality === "high"));
  const share = sum(tally) ? `${Math.floor((100 * sure) / sum(tally))}%` : "–";
  const repositories =
    totals.repositories === 1 ? "in 1 repository" : `in ${totals.repositories.toLocaleString("en")} repositories`;
  return [
    h("h1.unseen", {}, "Overview"),
    h(
      "div.figures",
      {},
      figure("Services", totals.services, repositories, link("search", { label: "Service" })),
      figure("Verified or Strong", share, `of ${count(sum(tally), "node")}`, link("search", { quality: "high" })),
      figure("Needs review", totals.review, "not settled by analysis", link("review")),
      figure("Disputed", totals.disputed, "witnesses disagree", link("disputes")),
    ),
    h("div.split", {}, serviceMap(map), distribution(tally)),
  ];
}

function howToFill() {
  return empty(
    "This graph is empty",
    h("p", {}, prose("Analyse a repository, or a folder of them, and run `cr ui` again.")),
    snippet("cr analyze code ."),
  );
}

/** @param {Tally} tally */
const sum = (tally) => tally.reduce((total, it) => total + it.count, 0);

/**
 * @param {string} title
 * @param {number | string} value
 * @param {string} remark
 * @param {string} href
 */
function figure(title, value, remark, href) {
  const number = h("strong", {}, value.toLocaleString("en"));
  return h("a.figure", { href }, h("span", {}, title), h("div", {}, number, h("span.quiet", {}, remark)));
}

/** @param {Tally} tally */
function distribution(tally) {
  const tiers = boot.tiers.map(({ id, shown, meaning }) => {
    const number = sum(tally.filter((it) => it.quality === id)).toLocaleString("en");
    return h("li", { "data-tip": meaning, tabindex: 0 }, dot(id), h("span", {}, shown), h("b", {}, number));
  });
  const groups = [...groupBy(tally, (it) => it.labels[0] ?? "")].sort(([, a], [, b]) => sum(b) - sum(a));
  const labels = groups.map(([kind, rows]) => {
    const name = h("span", {}, kindIcon({ isNode: true, kind }), kindWord(kind));
    const total = h("b", {}, sum(rows).toLocaleString("en"));
    return h("li", {}, h("a", { href: link("search", { label: kind }) }, name, bar(rows), total));
  });
  const lists = [h("ul.tiers", {}, tiers), h("ul.labels", {}, labels)];
  const element = panel("Trust distribution", count(sum(tally), "node"), h("div.inset", {}, bar(tally), lists));
  element.id = "distribution";
  return element;
}

/** @param {Tally} tally */
function bar(tally) {
  const parts = boot.tiers.map(({ id }) => ({ id, number: sum(tally.filter((it) => it.quality === id)) }));
  const present = parts.filter((it) => it.number > 0);
  const words = present.map((it) => `${it.number} ${tier(it.id).shown}`).join(", ");
  const pieces = present.map((it) => h("span", { "data-tier": it.id, style: `flex-grow: ${it.number}` }));
  return h("div.bar", { role: "img", "aria-label": words || "No facts", "data-tip": words || null }, pieces);
}
