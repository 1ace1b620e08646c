// The views that are lists: search results, the two queues, and orphans.

/** @import { Card, Child } from "./types.js" */
import { filters, get, link, passes } from "#address";
import { ask, card } from "#data";
import { count, groupBy, h } from "#dom";
import { kindWord } from "#icons";
import * as parts from "#parts";

export async function search() {
  const query = get("q").trim();
  const { found, isCut } = await ask("search", { ...filters(), q: query });
  const isWanted = (/** @type {Card} */ it) => query || get("label") || it.showsTier || it.kind === "Service";
  const cards = found.map(card).filter((it) => passes(it) && isWanted(it) && (!it.isPast || get("history")));
  const order = (/** @type {Card} */ it) =>
    2 * Number(it.name.toLowerCase() !== query.toLowerCase()) + Number(!it.showsTier && it.kind !== "Service");
  cards.sort((a, b) => order(a) - order(b) || a.kind.localeCompare(b.kind) || a.name.localeCompare(b.name));
  if (cards.length === 0) {
    return parts.empty("Nothing found", h("p", {}, "Try a part of a name, or clear the filters."));
  }
  const rows = parts.table(["Name", "Kind", "In", "Tier", "Source", "Impact"], cards, (it) => [
    [parts.factLink(it), chips(it)],
    kindWord(it.kind),
    it.context,
    it.showsTier && parts.tierWord(it.quality),
    parts.source(it.source).shown,
    !it.isPast && radiusLink(it),
  ]);
  const remark = isCut ? `The first ${cards.length}; narrow the search to see others` : count(cards.length, "result");
  return [title(query ? `Results for “${query}”` : "Facts"), parts.panel("Nodes", remark, rows)];
}

export async function review() {
  const items = (await ask("review", filters())).items.filter((it) => passes(card(it.id)));
  if (items.length === 0) return nothing("Nothing needs review");
  const remark =
    "What the analysis saw and could not settle. Paste a suggestion into coderadius.yaml and analyse again.";
  return [title("Review queue", remark), queue(items, (it) => it.concerns.map(parts.concern))];
}

export async function disputes() {
  const items = (await ask("disputes", filters())).items.filter((it) => passes(card(it.id)));
  if (items.length === 0) return nothing("Nothing is disputed");
  return [
    title("Dispute queue", "Facts whose witnesses disagree. Both sides are kept."),
    queue(items, (it) => [
      h("p.sentence", {}, parts.prose(it.reason)),
      h("div.sides", {}, parts.witnesses(it.witnesses)),
      parts.snippet(it.suggestion),
    ]),
  ];
}

export async function orphans() {
  const items = (await ask("orphans", filters())).items.filter((it) => passes(card(it.id)));
  if (items.length === 0) return nothing("No orphans found");
  const groups = [...groupBy(items, (it) => it.heading)].map(([heading, group]) => {
    const rows = parts.table(["Name", "Service", "Team", "Place", "Tier", "Remark"], group, (it) => [
      parts.factLink(card(it.id)),
      it.service,
      it.teams.join(", "),
      parts.place(it.place),
      parts.tierWord(card(it.id).quality),
      it.writers.length
        ? `written by ${it.writers.join(", ")}`
        : it.gaps > 0 && `${count(it.gaps, "unseen place")} could match`,
    ]);
    return parts.panel(heading, String(group.length), rows);
  });
  return [title("Orphans", "Loose ends in the analysed code. The other end may lie outside it."), groups];
}

/**
 * @template {{ id: string }} T
 * @param {T[]} items
 * @param {(item: T) => Child} body
 */
function queue(items, body) {
  const list = h("div.queue");
  const more = parts.inPortions(list, items, (item) => {
    const it = card(item.id);
    const name = h("div", {}, h("h2", {}, parts.factLink(it)), h("p.quiet", {}, parts.kindAndContext(it)));
    const standing = h("p", {}, parts.tierWord(it.quality), h("span.quiet", {}, ` · ${parts.source(it.source).shown}`));
    return h("article.panel.item", {}, h("div.about", {}, name, standing), h("div.case", {}, body(item)));
  });
  return [list, more];
}

/** @param {Card} it */
function chips(it) {
  return [it.needsReview && h("span.chip.warning", {}, "Needs review"), it.isPast && h("span.chip", {}, "Retracted")];
}

/** @param {Card} it */
function radiusLink(it) {
  return h("a.nowrap", { href: link("blast", { node: it.id }) }, "Blast radius");
}

/** @param {string} text */
function title(text, remark = "") {
  return h("header.title", {}, h("div", {}, h("h1", {}, text), remark && h("p.quiet", {}, remark)));
}

/** @param {string} text */
function nothing(text) {
  return parts.empty(text, Object.keys(filters()).length > 0 && h("p", {}, "The filters may hide some."));
}
