// The Inspect drawer. It is a list of sections, and Data quality a list of rows: to show more, add one.

/** @import { Card, Child, Detail } from "./types.js" */
import { get, go, link } from "#address";
import { ask, card } from "#data";
import { count, h } from "#dom";
import { icon, kindIcon } from "#icons";
import * as parts from "#parts";
import { clusters } from "#radial";

/** @typedef {(detail: Detail, card: Card) => Child} Part Gives nothing where it has nothing to say. */

/** @type {Part[]} */
const SECTIONS = [dataQuality, review, witnesses, corroboration, details];

/** @type {Part[]} */
const QUALITY_ROWS = [
  (detail, it) => {
    const quality = hint(parts.tierWord(it.quality), parts.tier(it.quality).meaning);
    const commit = detail.lastSeenCommit;
    const seen = commit && h("code.commit", { "data-tip": `Last seen in commit ${commit}` }, commit.slice(0, 7));
    return row("Quality", [it.showsTier ? quality : h("span.quiet", {}, "Structural"), seen]);
  },
  (_, it) => row("Source", hint(parts.source(it.source).shown, parts.source(it.source).meaning)),
  ({ evidence }) => codes("Extractors", evidence.extractors),
  ({ evidence }) => codes("Sanitizers", evidence.fallbacksApplied),
  ({ evidence }) => codes("Welded from", evidence.mergedFrom),
  ({ evidence }) => evidence.llmCalls.length > 0 && row("LLM calls", String(evidence.llmCalls.length)),
];

/** What the address asks the drawer to show, if anything. */
export async function drawer() {
  const cluster = get("view") === "blast" && clusters.get(get("cluster"));
  if (!get("inspect")) {
    if (!cluster) return null;
    const members = cluster.members.map((it) => card(it.node));
    const items = members.map((it) => h("li", {}, parts.factLink(it), it.showsTier && parts.tierWord(it.quality)));
    return [
      top(icon("cluster"), count(members.length, "node"), cluster.title),
      section("Members", h("ul.members", {}, items)),
    ];
  }
  try {
    const detail = await ask("fact", { id: get("inspect") });
    const it = card(detail.id);
    const radius = h("a.button", { href: link("blast", { node: it.id }) }, icon("radius"), "Blast radius");
    const actions = it.isNode && !it.isPast && h("div.actions", {}, radius);
    return [top(kindIcon(it), it.name, parts.kindAndContext(it)), actions, SECTIONS.map((draw) => draw(detail, it))];
  } catch (error) {
    return top(icon("other"), "Cannot be shown", /** @type {Error} */ (error).message);
  }
}

export function closeDrawer() {
  go({ inspect: "", cluster: "" });
}

/** @type {Part} */
function dataQuality(detail, it) {
  const chips = [
    it.needsReview && h("span.chip.warning", {}, "Needs review"),
    detail.dispute && h("span.chip.danger", { "data-tip": detail.dispute, tabindex: 0 }, "Disputed"),
    it.isPast && h("span.chip", {}, "Retracted"),
  ];
  return section(
    "Data quality",
    h(
      "dl",
      {},
      QUALITY_ROWS.map((draw) => draw(detail, it)),
    ),
    chips,
  );
}

/** @type {Part} */
function review({ concerns }) {
  return concerns.length > 0 && section("To review", concerns.map(parts.concern));
}

/** @type {Part} */
function witnesses(detail) {
  return section("Witnesses", [
    h("p.quiet.rule.sentence", {}, parts.prose(detail.rule)),
    parts.witnesses(detail.witnesses),
  ]);
}

/**
 * Closed until it is asked for, so that no figure competes with the tier.
 * @type {Part}
 */
function corroboration({ scores }) {
  const rows = scores.rows.map(([name, value]) => row(name, value));
  const body = [h("p.quiet.rule", {}, scores.note), h("dl", {}, rows)];
  return section("Corroboration", h("details", {}, h("summary", {}, "Show scores"), body));
}

/** @type {Part} */
function details({ service, teams, properties }, it) {
  const owners = [service && row("Service", service), teams.length > 0 && row("Team", teams.join(", "))];
  const own = properties.map(([name, values]) => codes(name, values));
  return section("Details", h("dl", {}, owners, own, codes(it.isNode ? "URN" : "Edge", it.id.split(" "))));
}

/**
 * @param {SVGElement} picture
 * @param {string} name
 * @param {string} remark
 */
function top(picture, name, remark) {
  const close = h("button.square", { type: "button", "aria-label": "Close", onclick: closeDrawer }, icon("close"));
  const words = h("div", {}, h("h2", {}, name), h("p.quiet", {}, remark));
  return h("header.title", {}, h("span.emblem", {}, picture), words, close);
}

/**
 * @param {string} title
 * @param {Child} body
 * @param {Child} [chips]
 */
function section(title, body, chips) {
  return h("section", { "aria-label": title }, h("header", {}, h("h3", {}, title), chips), body);
}

/**
 * @param {string} name
 * @param {Child} value
 */
function row(name, value) {
  return h("div.row", {}, h("dt", {}, name), h("dd", {}, value));
}

/**
 * @param {string} name
 * @param {string[]} values
 */
function codes(name, values) {
  return (
    values.length > 0 &&
    row(
      name,
      values.map((value) => h("code", {}, value)),
    )
  );
}

/**
 * @param {Child} value
 * @param {string} meaning
 */
function hint(value, meaning) {
  return h("span.hint", { "data-tip": meaning, "aria-description": meaning, tabindex: 0 }, value);
}
