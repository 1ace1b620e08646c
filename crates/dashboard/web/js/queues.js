// The two queues: what needs review, and what is disputed.

/** @import { Card, Child } from "./types.js" */
import { changed, get } from "#address";
import { ask, card } from "#data";
import { count, groupBy, h } from "#dom";
import { passes, repositories } from "#filters";
import { kindWord } from "#icons";
import * as parts from "#parts";

/** @typedef {Awaited<ReturnType<typeof reviewItems>>["items"][number]} Item */

/** @type {Record<string, [text: string, key: (item: Item) => string]>} */
const GROUPINGS = {
  "": ["None", () => ""],
  cause: ["Cause", (it) => it.concern.code],
  label: ["Label", (it) => kindWord(card(it.id).kind)],
  team: ["Team", (it) => it.concern.teams?.join(", ") || "No owner"],
  repository: ["Repository", (it) => repositories.get(it.concern.repo) ?? it.concern.repo],
};

/** Those that pass the filters, the weightiest first. */
export async function reviewItems() {
  const { items, accepted } = await ask("review");
  const passing = items.filter((it) => passes({ ...card(it.id), repos: [it.concern.repo] }));
  return { items: passing.sort((a, b) => (b.concern.weight ?? 0) - (a.concern.weight ?? 0)), accepted };
}

/** A repository or an extractor takes part in a dispute on either side. */
export async function disputedItems() {
  return (await ask("disputes")).filter(({ id, witnesses }) => {
    const all = witnesses.flatMap((it) => it.by ?? []);
    return passes({ ...card(id), repos: all.map((it) => it.repo), extractors: all.map((it) => it.extractor) });
  });
}

export async function review() {
  const { items: all, accepted } = await reviewItems();
  const ofAccepted =
    accepted > 0 && h("p.quiet", {}, `${count(accepted, "item")} of the graph accepted in coderadius.yaml.`);
  if (all.length === 0) return parts.nothing("Nothing needs review", ofAccepted);
  const [cause, by] = [get("cause"), Object.hasOwn(GROUPINGS, get("by")) ? get("by") : ""];
  const causes = [...groupBy(all, (it) => it.concern.code)].sort(([, a], [, b]) => b.length - a.length);
  const chip = (/** @type {string} */ code, /** @type {number} */ number) =>
    h(
      "a.button.small",
      { href: changed({ cause: code }), "aria-current": code === cause && "true" },
      code || "All",
      h("b", {}, String(number)),
    );
  const groupings = Object.entries(GROUPINGS).map(([id, [text]]) => ({
    text,
    isChosen: id === by,
    changes: { by: id },
  }));
  const items = all.filter((it) => !cause || it.concern.code === cause);
  const groups = [...groupBy(items, GROUPINGS[by]?.[1] ?? (() => ""))].map(([name, group]) => [
    name && h("h2.group", {}, `${name} (${group.length})`),
    queue(group, (it) => parts.concern(it.concern)),
  ]);
  return [
    parts.title(
      "Review queue",
      `${count(all.length, "item")} that the analysis saw and could not settle. Those whose answer adds most come first.`,
    ),
    h(
      "div.tools",
      {},
      h(
        "nav",
        { "aria-label": "Cause" },
        chip("", all.length),
        causes.map(([code, group]) => chip(code, group.length)),
      ),
      parts.choices("Group by", groupings),
    ),
    items.length ? groups : h("p.note", {}, `No pending item has the cause ${cause}.`),
    ofAccepted,
  ];
}

export async function disputes() {
  const items = await disputedItems();
  if (items.length === 0) return parts.nothing("Nothing is disputed");
  return [
    parts.title("Dispute queue", `${count(items.length, "fact")} whose witnesses disagree. Both sides are kept.`),
    queue(items, (it) => [
      h("p.sentence", {}, parts.prose(it.reason)),
      h("div.sides", {}, parts.witnesses(it.witnesses)),
      parts.snippet(it.suggestion),
    ]),
  ];
}

/**
 * @template {{ id: string }} T
 * @param {T[]} items
 * @param {(item: T) => Child} body
 */
function queue(items, body) {
  const list = h("div.queue");
  const more = parts.inPortions(list, items, (it) =>
    h("article.panel.item", {}, about(card(it.id)), h("div.case", {}, body(it))),
  );
  return [list, more];
}

/** @param {Card} it */
function about(it) {
  const name = h("div", {}, h("h2", {}, parts.factLink(it)), h("p.quiet", {}, parts.kindAndContext(it)));
  // The tier of a file says nothing of what could not be read in it.
  const standing =
    it.kind !== "SourceFile" &&
    h("p", {}, parts.standing(it), h("span.quiet", {}, ` · ${parts.source(it.source).shown}`));
  return h("div.about", {}, name, standing);
}
