// The views that are tables of nodes: search results and orphans.

/** @import { Card } from "./types.js" */
import { blastLink, get } from "#address";
import { ask, boot, card } from "#data";
import { count, groupBy, h } from "#dom";
import { passes, resolvedFilters } from "#filters";
import { kindWord } from "#icons";
import * as parts from "#parts";

/** @type {Record<string, string>} */
const AUTH = { none: "no auth", unknown: "auth unknown" };

export async function search() {
  const query = get("q").trim();
  const text = query.toLowerCase();
  const isUsual = (/** @type {Card} */ it) =>
    !boot.structural.includes(it.kind) || (it.kind === "Service" && !get("only"));
  const isAskedFor = !get("only") && (query || get("label") || get("extractor"));
  // A rejected fact is found by its name, and counted nowhere.
  const isInState = { standing: true, rejected: !!query, retracted: !!get("history") };
  const found = (await ask("search", { ...resolvedFilters(), q: query })).map(card);
  const cards = found.filter(
    (it) => it.name.toLowerCase().includes(text) && (isAskedFor || isUsual(it)) && isInState[it.state] && passes(it),
  );
  const order = (/** @type {Card} */ it) => 2 * Number(it.name.toLowerCase() !== text) + Number(!isUsual(it));
  const { compare } = new Intl.Collator("en", { numeric: true });
  cards.sort(
    (a, b) => order(a) - order(b) || compare(a.kind, b.kind) || compare(a.name, b.name) || compare(a.id, b.id),
  );
  if (cards.length === 0) {
    return parts.empty("Nothing found", h("p", {}, "Try a part of a name, or clear the filters."));
  }
  const rows = parts.table(["Name", "Kind", "Service", "Repository", "Tier", "Source", "Impact"], cards, (it) => [
    [parts.factLink(it), chips(it)],
    kindWord(it.kind),
    it.kind !== "Service" && parts.few(it.services, "service"),
    parts.repositoryOf(it),
    parts.standing(it),
    parts.source(it.source).shown,
    it.state === "standing" && h("a.nowrap", { href: blastLink(it.id) }, "Blast radius"),
  ]);
  return [
    parts.title(query ? `Results for “${query}”` : "Facts"),
    parts.panel("Nodes", count(cards.length, "result"), rows),
  ];
}

export async function orphans() {
  const items = (await ask("orphans", resolvedFilters())).filter((it) => passes(card(it.id)));
  if (items.length === 0) return parts.nothing("No orphans found");
  const groups = [...groupBy(items, (it) => it.heading)].map(([heading, group]) => {
    const rows = parts.table(["Name", "Service", "Team", "Place", "Tier", "Remark"], group, ({ id, writers, gaps }) => [
      parts.factLink(card(id)),
      parts.few(card(id).services, "service"),
      card(id).teams.join(", "),
      parts.place(card(id).place),
      parts.tierWord(card(id).quality),
      writers.length ? `written by ${writers.join(", ")}` : gaps > 0 && `${count(gaps, "unseen place")} could match`,
    ]);
    return parts.panel(heading, String(group.length), rows);
  });
  return [parts.title("Orphans", "Loose ends in the analysed code. The other end may lie outside it."), groups];
}

/** @param {Card} it */
function chips(it) {
  const auth = it.kind === "APIEndpoint" && AUTH[it.remark ?? ""];
  return [
    it.needsReview && it.state === "standing" && h("span.chip.warning", {}, "Needs review"),
    auth && h("span.chip", {}, auth),
  ];
}
