// The drawer's sections on an edge: what lies behind a link between services, and which step gave a derived tier.

/** @import { Crossing, Section } from "./types.js" */
import { card } from "#data";
import { count, h } from "#dom";
import { rank } from "#filters";
import * as parts from "#parts";

/** @type {Record<string, string>} */
const VERBS = {
  CALLS: "Called by",
  LISTENS_TO: "Heard by",
  PUBLISHES_TO: "Sent by",
  READS: "Read by",
  WRITES: "Written by",
  APIEndpoint: "Served by",
};

/** @type {Section} */
export function behind({ crossings }) {
  if (!crossings) return null;
  const list = h("div.crossings");
  const more = parts.inPortions(list, crossings, crossing, 10);
  const none = h(
    "p.quiet",
    {},
    "No endpoint, channel or table of the other service is known for it. Its witnesses are below.",
  );
  return parts.section(
    "Behind this link",
    crossings.length ? [list, more] : none,
    crossings.length > 0 && h("span.quiet", {}, count(crossings.length, "use")),
  );
}

/** @param {Crossing} it */
function crossing({ thing, using, providing }) {
  const end = (/** @type {Crossing["using"]} */ it) => {
    const { kind, services, quality } = card(it.id);
    return h(
      "div.witness",
      {},
      h("p", {}, `${VERBS[kind]} ${services.join(", ")} · `, parts.tierWord(quality)),
      parts.sighting(it),
    );
  };
  return h("div.crossing", {}, parts.factLink(card(thing)), end(using), providing.map(end));
}

/**
 * The store keeps the tier of a derived edge's weakest step, and not the step. So it is looked for among the facts on the way.
 * @type {Section}
 */
export function weakStep({ isDerived, crossings = [], ends = [] }, it) {
  if (!isDerived || rank(it.quality) <= rank("high")) return null;
  const onTheWay = [
    ...ends,
    ...crossings.flatMap((it) => [it.thing, it.using.id, ...it.providing.map((end) => end.id)]),
  ];
  const weak = [...new Set(onTheWay)].map(card).filter((step) => step.quality === it.quality);
  const matched =
    it.kind === "CALLS"
      ? "Nothing says which host is called, so the call was matched to this endpoint by its path."
      : "The two ends are sure, and that they meet is assumed.";
  return parts.section("Weakest step", weak.length ? parts.members(weak) : h("p", {}, matched));
}
