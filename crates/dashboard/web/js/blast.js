// What depends on one node, or what it is connected to.

/** @import { Blast, Spoke } from "./types.js" */
import { changed, get, passes } from "#address";
import { ask, boot, card } from "#data";
import { count, h } from "#dom";
import { kindIcon } from "#icons";
import { dot, factLink, kindAndContext, panel, place, prose, table, tierWord } from "#parts";
import { radial } from "#radial";

export async function blast() {
  const depth = Math.min(Math.max(Math.trunc(Number(get("depth"))) || boot.defaultDepth, 1), boot.maxDepth);
  const answer = await ask("blast", { id: get("node"), depth: String(depth) });
  const [centre, isConnections] = [card(answer.centre), get("mode") === "connections"];
  const inReach = answer.dependents.filter((it) => it.depth <= depth);
  const dependents = filtered(inReach, centre.id);
  const shown = isConnections ? filtered(answer.connections, centre.id) : dependents;
  const { frame, controls } = radial(centre, shown);

  const depths = Array.from({ length: boot.maxDepth }, (_, place) => String(place + 1));
  const modes = [
    choice("Dependents", !isConnections, { mode: "" }),
    choice("Connections", isConnections, { mode: "connections" }),
  ];
  const steps = depths.map((it) => choice(it, it === String(depth), { depth: it }));
  const tools = [
    h("nav.segments", { "aria-label": "What is shown" }, modes),
    !isConnections && ["Depth", h("nav.segments", { "aria-label": "Depth" }, steps)],
    controls,
  ];
  const goesFurther = answer.goesFurther || inReach.length < answer.dependents.length;
  const legend = boot.tiers.map((it) => h("span", { "data-tip": it.meaning }, dot(it.id), it.shown));
  const hint =
    !isConnections && goesFurther ? "More dependents lie further out" : "Structural nodes and edges have no dot";
  const title = h("div", {}, h("h1", {}, factLink(centre)), h("p.quiet", {}, kindAndContext(centre)));
  return [
    h("header.title", {}, h("span.emblem", {}, kindIcon(centre)), title, verdict(answer, dependents, inReach.length)),
    panel("Blast radius", tools, frame, h("footer.legend", {}, legend, h("span.quiet", {}, hint))),
    shown.length > 0 && panel(isConnections ? "Connections" : "Dependents", "Nearest first", list(shown)),
    answer.gapCount > 0 && gaps(answer),
  ];
}

/**
 * @param {string} text
 * @param {boolean} isChosen
 * @param {Record<string, string>} changes
 */
function choice(text, isChosen, changes) {
  return h("a", { href: changed({ ...changes, cluster: "" }), "aria-current": isChosen && "true" }, text);
}

/**
 * A step that fails a filter takes with it what lies behind it. Label and repository hide only the node itself.
 * @param {Spoke[]} spokes Nearest first.
 * @param {string} centre
 */
function filtered(spokes, centre) {
  /** The nearest node that is shown, on the path to each one that is reached. */
  const anchors = new Map([[centre, centre]]);
  return spokes.flatMap((spoke) => {
    const [parent, edge] = [anchors.get(spoke.parent), card(spoke.edge)];
    if (!parent || !passes({ ...edge, quality: spoke.quality }, ["quality", "source", "extractor", "env"])) return [];
    const isShown = passes({ ...edge, labels: card(spoke.node).labels }, ["label", "repo"]);
    if (!anchors.has(spoke.node)) anchors.set(spoke.node, isShown ? spoke.node : parent);
    return isShown ? [{ ...spoke, parent }] : [];
  });
}

/**
 * @param {Blast} answer
 * @param {Spoke[]} dependents
 * @param {number} unfiltered
 */
function verdict({ gapCount }, dependents, unfiltered) {
  const services = new Set(dependents.flatMap((it) => (it.mayBreak ? [] : (it.service ?? []))));
  const [all, sure] = [dependents.length, dependents.filter((it) => !it.mayBreak).length];
  const parts = [
    sure > 0 && count(sure, "dependent") + (services.size ? ` in ${count(services.size, "service")}` : ""),
    all > sure && `${all - sure} may break`,
    gapCount > 0 && `${count(gapCount, "unseen place")} could match`,
    unfiltered > dependents.length && `${unfiltered - dependents.length} filtered out`,
  ].filter(Boolean);
  const word = sure ? "Breaks" : parts.length ? "Unknown" : "None found";
  const text = parts.join(" · ") || "Nothing in the analysed code depends on it";
  return h("div.verdict", { "data-verdict": word }, h("strong", {}, word), h("span", {}, text));
}

/** @param {Spoke[]} spokes */
function list(spokes) {
  return table(["Step", "Name", "Service", "Team", "Place", "Tier of the path"], spokes, (it) => [
    String(it.depth),
    [
      factLink(card(it.node)),
      h("span.quiet", {}, ` ${it.relation} ${it.on}`),
      it.mayBreak && h("span.chip.warning", {}, "may break"),
    ],
    it.service,
    it.teams.join(", "),
    place(it.place),
    card(it.edge).showsTier || it.quality !== "exact" ? tierWord(it.quality) : null,
  ]);
}

/** @param {Blast} answer */
function gaps({ gaps, gapCount }) {
  const rows = table(["Kind", "Name", "Place", "Why"], gaps, (it) => [
    it.kind,
    it.name,
    place(it.place),
    prose(it.reason),
  ]);
  const remark = gapCount > gaps.length ? `The first ${gaps.length} of ${gapCount}` : "What the analysis could not see";
  return panel("Could also match", remark, rows);
}
