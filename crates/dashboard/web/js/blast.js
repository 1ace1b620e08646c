// What depends on one node, or what it is connected to.

/** @import { Blast, Card, Gaps, Spoke } from "./types.js" */
import { get } from "#address";
import { ask, boot, card } from "#data";
import { count, h } from "#dom";
import { passes } from "#filters";
import { kindIcon } from "#icons";
import { choices, dot, factLink, gapTable, homeOf, kindAndContext, panel, place, table, tierWord } from "#parts";
import { radial } from "#radial";
import { walk } from "#walk";

export async function blast() {
  const depth = Math.min(Math.max(Math.trunc(Number(get("depth"))) || boot.defaultDepth, 1), boot.maxDepth);
  const graph = await ask("blast", { id: get("node") });
  const id = Object.hasOwn(graph.aliases, get("node")) ? (graph.aliases[get("node")] ?? "") : get("node");
  const subject = Object.hasOwn(graph.subjects, id) && graph.subjects[id];
  if (!subject) throw new Error(`The graph has nothing named \`${id}\` that stands. It may be rejected, or gone.`);
  const [centre, gaps, isConnections] = [
    card(id),
    /** @type {Gaps} */ (graph.gaps[subject.gaps]),
    get("mode") === "connections",
  ];
  const reach = walk(graph, id, depth);
  const shown = isConnections ? connections(centre, subject.edges) : reach.dependents;
  const { frame, controls } = radial(centre, shown, !isConnections);

  const modes = [
    { text: "Dependents", isChosen: !isConnections, changes: { mode: "" } },
    { text: "Connections", isChosen: isConnections, changes: { mode: "connections" } },
  ];
  const depths = Array.from({ length: boot.maxDepth }, (_, place) => String(place + 1));
  const steps = depths.map((text) => ({ text, isChosen: text === String(depth), changes: { depth: text } }));
  const tools = [choices("Show", modes), !isConnections && choices("Depth", steps), controls];
  const legend = boot.tiers.map((it) => h("span", {}, dot(it.id), it.shown));
  const hint = isConnections
    ? "Structural nodes and edges have no dot"
    : `A card has the tier of its path${reach.goesFurther ? ". More dependents lie further out" : ""}`;
  const title = h("div", {}, h("h1", {}, factLink(centre)), h("p.quiet", {}, kindAndContext(centre)));
  return [
    h("header.title", {}, h("span.emblem", {}, kindIcon(centre)), title, verdict(reach, gaps)),
    panel("Blast radius", tools, frame, h("footer.legend", {}, legend, h("span.quiet", {}, hint))),
    shown.length > 0 &&
      panel(isConnections ? "Connections" : "Dependents", "Nearest first", list(shown, isConnections)),
    gaps.count > 0 && panel("Could also match", "What the analysis could not see", gapTable(gaps)),
  ];
}

/**
 * @param {Card} centre
 * @param {Blast["subjects"][string]["edges"]} edges
 * @returns {Spoke[]}
 */
function connections(centre, edges) {
  const passing = edges.filter(([edge, node]) => passes({ ...card(edge), labels: card(node).labels }));
  return passing.map(([edge, node, isIn]) => {
    const { kind, quality } = card(edge);
    const relation = isIn ? `→ ${kind} →` : `← ${kind} ←`;
    return { node, edge, parent: centre.id, depth: 1, mayBreak: false, relation, on: centre.name, quality, note: null };
  });
}

/**
 * @param {ReturnType<typeof walk>} reach
 * @param {Gaps} gaps
 */
function verdict({ dependents, filteredOut }, gaps) {
  const sure = dependents.filter((it) => !it.mayBreak);
  const services = new Set(sure.map(homeOf).flatMap((it) => it.services.map((name) => `${it.place?.repo} ${name}`)));
  const parts = [
    sure.length > 0 &&
      count(sure.length, "dependent") + (services.size ? ` in ${count(services.size, "service")}` : ""),
    dependents.length > sure.length && `${dependents.length - sure.length} may break`,
    gaps.open > 0 && `${count(gaps.open, "unseen place")} could match`,
    filteredOut > 0 && `${filteredOut} filtered out`,
  ].filter(Boolean);
  const word = sure.length ? "Breaks" : parts.length ? "Unknown" : "None found";
  const text = parts.join(" · ") || "Nothing in the analysed code depends on it";
  return h("div.verdict", { "data-verdict": word }, h("strong", {}, word), h("span", {}, text));
}

/**
 * @param {Spoke[]} spokes
 * @param {boolean} isConnections
 */
function list(spokes, isConnections) {
  return table(
    ["Name", "Step", "Service", "Team", "Place", isConnections ? "Tier" : "Tier of the path"],
    spokes,
    (it) => [
      [
        factLink(card(it.node)),
        h("span.quiet", {}, ` ${it.relation} ${it.on}${it.note ? `; ${it.note}` : ""}`),
        it.mayBreak && h("span.chip.warning", {}, "may break"),
      ],
      !isConnections && String(it.depth),
      homeOf(it).services.join(", "),
      homeOf(it).teams.join(", "),
      place(card(it.edge).place),
      (!isConnections || card(it.edge).showsTier) && tierWord(it.quality),
    ],
  );
}
