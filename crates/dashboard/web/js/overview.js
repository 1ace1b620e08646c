// The first view: how much is known, how surely, and how the services hang together.

/** @import { Summary } from "./types.js" */
import { filters, get, getList, link } from "#address";
import { ask, boot } from "#data";
import { count, groupBy, h } from "#dom";
import { chosenRepository, passes, rank, repositories, resolvedFilters } from "#filters";
import { kindIcon, kindWord } from "#icons";
import { dot, empty, panel, prose, snippet, tier } from "#parts";
import { disputedItems, reviewItems } from "#queues";
import { serviceMap } from "#service-map";

/** @typedef {Summary["tally"]} Tally */

/** Each figure counts the rows of the list that it leads to. */
export async function overview() {
  const [summary, map, { items }, disputed] = await Promise.all([
    ask("summary", resolvedFilters()),
    serviceMap(),
    reviewItems(),
    disputedItems(),
  ]);
  if (summary.tally.length === 0 && !Object.keys(filters()).length) return howToFill();
  const passing = summary.tally.filter((it) => passes(it));
  const [services, tally] = [true, false].map((is) => passing.filter((it) => it.labels.includes("Service") === is));
  const all = sum(tally ?? []);
  const sure = sum((tally ?? []).filter((it) => rank(it.quality) <= rank("high")));
  const where = chosenRepository()
    ? `in ${repositories.get(chosenRepository())}`
    : `in ${count(repositories.size, "repository", "repositories")}`;
  const isServiceWanted = !get("label") || getList("label").includes("Service");
  return [
    h("h1.unseen", {}, "Overview"),
    h(
      "div.figures",
      {},
      figure("Services", sum(services ?? []), where, isServiceWanted ? link("search", { label: "Service" }) : null),
      figure(
        "Verified or Strong",
        all ? `${Math.floor((100 * sure) / all)}%` : "–",
        `of ${count(all, "node")}`,
        inferred({ quality: get("quality") === "exact" ? "exact" : "high" }),
      ),
      figure("Needs review", items.length, "not settled by analysis", link("review")),
      figure("Disputed", disputed.length, "witnesses disagree", link("disputes")),
    ),
    h("div.split", {}, map.drawing, distribution(tally ?? [])),
    map.links,
  ];
}

/** @param {Record<string, string>} parameters */
const inferred = (parameters) => link("search", { only: "inferred", history: "", ...parameters });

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
 * @param {string | null} href
 */
function figure(title, value, remark, href) {
  const number = h("strong", {}, value.toLocaleString("en"));
  return h("a.figure", { href }, h("span", {}, title), h("div", {}, number, h("span.quiet", {}, remark)));
}

/** @param {Tally} tally */
function distribution(tally) {
  const tiers = boot.tiers.map(({ id, shown, meaning }) => {
    const number = sum(tally.filter((it) => it.quality === id)).toLocaleString("en");
    return h(
      "li",
      {},
      h("a", { href: inferred({ tier: id }), "data-tip": meaning }, dot(id), h("span", {}, shown), h("b", {}, number)),
    );
  });
  const groups = [...groupBy(tally, (it) => it.labels[0] ?? "")];
  groups.sort(([a, ofA], [b, ofB]) => sum(ofB) - sum(ofA) || a.localeCompare(b));
  const labels = groups.map(([kind, rows]) => {
    const name = h("span", {}, kindIcon({ isNode: true, kind }), kindWord(kind));
    const total = h("b", {}, sum(rows).toLocaleString("en"));
    return h("li", {}, h("a", { href: inferred({ label: kind }) }, name, bar(rows), total));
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
