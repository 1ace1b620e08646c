// The Inspect drawer. It is a list of sections, and Data quality a list of rows: to show more, add one.

/** @import { Child, Section } from "./types.js" */
import { blastLink, get, go } from "#address";
import { ask, card } from "#data";
import { h } from "#dom";
import { access, shapes, SHOWN, trace } from "#endpoint";
import { icon, kindIcon } from "#icons";
import { behind, weakStep } from "#links";
import * as parts from "#parts";

/** @type {Section[]} */
const SECTIONS = [dataQuality, weakStep, review, behind, access, trace, witnesses, shapes, corroboration, details];

/** @type {Section[]} */
const QUALITY_ROWS = [
  (detail, it) => {
    const commit = detail.lastSeenCommit;
    const seen = commit && h("code.commit", { "data-tip": `Last seen in commit ${commit}` }, commit.slice(0, 7));
    return row("Quality", [parts.standing(it) || h("span.quiet", {}, "Structural"), seen]);
  },
  (detail, it) => {
    const why = it.state === "rejected" ? (detail.dispute ?? "") : detail.rule;
    return it.showsTier && row("Because", h("p.sentence", {}, parts.prose(why)));
  },
  (_, it) => row("Source", hint(parts.source(it.source).shown, parts.source(it.source).meaning)),
  ({ evidence }) => codes("Extractors", evidence.extractors),
  ({ evidence }) => codes("Sanitizers", evidence.fallbacksApplied),
  ({ evidence }) => codes("Welded from", evidence.mergedFrom),
  ({ evidence }) => evidence.llmCalls.length > 0 && row("LLM calls", String(evidence.llmCalls.length)),
];

/** What the address asks the drawer to show, if anything. */
export async function drawer() {
  if (!get("inspect")) {
    const cluster = parts.clusters.get(get("cluster"));
    if (!cluster) return null;
    const heading = top(icon("cluster"), cluster.title, `${cluster.members.length} members`);
    return [heading, parts.section("Members", parts.members(cluster.members))];
  }
  try {
    const detail = await ask("fact", { id: get("inspect") });
    if (!detail)
      throw new Error(`The graph has nothing named ${get("inspect")}. It may have gone in a later analysis.`);
    const it = card(detail.id);
    const radius = h("a.button", { href: blastLink(it.id) }, icon("radius"), "Blast radius");
    const actions = it.isNode && it.state === "standing" && h("div.actions", {}, radius);
    return [top(kindIcon(it), it.name, parts.kindAndContext(it)), actions, SECTIONS.map((draw) => draw(detail, it))];
  } catch (error) {
    return top(icon("other"), "Cannot be shown", /** @type {Error} */ (error).message);
  }
}

export function closeDrawer() {
  go({ inspect: "", cluster: "" });
}

/** @type {Section} */
function dataQuality(detail, it) {
  const chips = [
    it.needsReview && it.state === "standing" && h("span.chip.warning", {}, "Needs review"),
    detail.dispute && h("span.chip.danger", { "data-tip": detail.dispute, tabindex: 0 }, "Disputed"),
  ];
  const rows = QUALITY_ROWS.map((draw) => draw(detail, it));
  return parts.section("Data quality", h("dl", {}, rows), chips);
}

/** @type {Section} */
function review({ concerns }, it) {
  return concerns.length > 0 && it.state === "standing" && parts.section("To review", concerns.map(parts.concern));
}

/** @type {Section} */
function witnesses(detail) {
  return parts.section("Witnesses", parts.witnesses(detail.witnesses));
}

/**
 * Closed until it is asked for, so that no figure competes with the tier.
 * @type {Section}
 */
function corroboration({ scores }) {
  const rows = scores.rows.map(([name, value]) => row(name, value));
  const body = [h("p.quiet.rule", {}, scores.note), h("dl", {}, rows)];
  return parts.section("Corroboration", h("details", {}, h("summary", {}, "Show scores"), body));
}

/** @type {Section} */
function details({ properties, ends = [] }, it) {
  const owners = Object.entries({ Service: it.services, Team: it.teams, Repository: it.repos ?? [] });
  const rows = [
    ends.map((id, place) => row(place ? "To" : "From", parts.factLink(card(id)))),
    owners.map(([name, values]) => values.length > 0 && row(name, values.join(", "))),
    properties.filter(([name]) => !SHOWN.includes(name)).map(([name, values]) => codes(name, values)),
  ];
  return parts.section("Details", h("dl", {}, rows, codes(it.isNode ? "URN" : "Edge", it.id.split(" "))));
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
