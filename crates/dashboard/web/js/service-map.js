// The map of the services and their groups. The server has laid it out; a filter dims a link and leaves it in place.

/** @import { Card, Point, ServiceMap } from "./types.js" */
import { changed, get, inspectLink } from "#address";
import { at, canvas, face, nodeCard, roving } from "#canvas";
import { ask, card } from "#data";
import { count, groupBy, h, svg } from "#dom";
import { chosenRepository, OF_STEPS, passes, repositories } from "#filters";
import { opensPopover } from "#floating";
import { icon } from "#icons";
import { choices, clusters, dot, panel, repositoryOf, table, tierWord, worstOf } from "#parts";

const GROUPINGS = { service: "None", system: "System", team: "Team", repository: "Repository" };

export async function serviceMap() {
  const repo = chosenRepository();
  const id = repo ? `repository ${get("open") || `=${repo}`}` : `${get("group")} ${get("open")}`.trim();
  const map = await ask("map", { id });
  if (!map) {
    const note = repo && !get("open") ? "This repository has no service." : "The graph has no such group.";
    return {
      drawing: panel(
        "Services",
        !repo && h("a", { href: changed({ group: "", open: "" }) }, "All services"),
        h("p.note", {}, note),
      ),
    };
  }
  const [placed, loose] = [map.cards.filter((it) => it.at), map.cards.filter((it) => !it.at)];
  const draw = (/** @type {ServiceMap["cards"][number]} */ it) => memberCard(it, map);
  const lines = map.isDrawn ? map.lines : [];
  const labels = lines.map((line) => at(h("div.vias", {}, vias(line)), line.at));
  const { frame, controls } = canvas(
    "Map of the services",
    { left: 0, top: 0, width: map.width, height: map.height },
    lines.map((line) => arrow(line, map.isDownward)),
    [placed.map((it) => at(draw(it), /** @type {Point} */ (it.at))), labels],
    () => [h("h3", {}, "Linked; the list below says how"), h("div", {}, placed.map(draw))],
  );
  const groupings = Object.entries(GROUPINGS).filter(([id]) => map.groupings.includes(id));
  const grouped = groupings.map(([group, text]) => ({
    text,
    isChosen: group === map.grouping,
    changes: { group, open: "" },
  }));
  const looseTitle = map.isDrawn ? "Not linked to another card" : "Too many links to draw; the list below has them all";
  const drawing = panel(
    "Services",
    [!repo && map.cards.length > 1 && choices("Group by", grouped), placed.length > 0 && controls],
    map.trail.length > 0 && trail(map),
    placed.length > 0 && frame,
    loose.length > 0 && h("div.loose", {}, h("h3", {}, looseTitle), roving(h("div", {}, loose.map(draw)))),
    h("footer.legend", {}, tally(map)),
  );
  drawing.id = "map";
  return { drawing, links: links(map) };
}

/** @param {ServiceMap} map */
function trail(map) {
  const repo = chosenRepository();
  const from = repo ? map.trail.findIndex((it) => it.id === `=${repo}`) : -1;
  const steps = from < 0 ? [{ id: "", name: repo || "All services" }, ...map.trail] : map.trail.slice(from);
  const step = (/** @type {{ id: string, name: string }} */ { id, name }, /** @type {number} */ place) =>
    place === steps.length - 1 ? h("b", {}, name) : [h("a", { href: changed({ open: id }) }, name), "›"];
  return h("nav.trail", { "aria-label": "Open group" }, steps.map(step));
}

/** @param {ServiceMap} map */
function tally({ cards, lines }) {
  const inside = cards.reduce((sum, it) => sum + (it.group?.links ?? 0), 0);
  const between = count(lines.flatMap((it) => it.edges).length, "link");
  return [
    h(
      "span",
      {},
      inside ? `${between} between the cards, and ${inside.toLocaleString("en")} inside the groups` : between,
    ),
    h("span.quiet", {}, "An arrow points to what is depended on"),
  ];
}

/**
 * @param {ServiceMap["cards"][number]} member
 * @param {ServiceMap} map
 */
function memberCard({ id, group, isOutside }, map) {
  const element = group ? groupCard(id, group, map.grouping) : serviceCard(card(id));
  element.classList.toggle("outside", isOutside);
  return element;
}

/** @param {Card} it */
function serviceCard(it) {
  const team = it.teams.join(", ");
  const element = nodeCard(it, [
    it.remark && "not read",
    (repositoryOf(it) !== it.name && repositoryOf(it)) || team || "Service",
  ]);
  element.classList.toggle("unread", !!it.remark);
  return element;
}

/**
 * @param {string} id
 * @param {{ name: string, services: number, links: number }} group
 * @param {string} grouping
 */
function groupCard(id, { name, services, links }, grouping) {
  const caption = [count(services, "service"), links > 0 && count(links, "link")].filter(Boolean).join(" · ");
  const attributes = {
    type: "button",
    "data-id": id,
    "data-tip": `Open ${name}\n${caption}`,
    onclick: () => (location.hash = changed({ group: grouping, open: id })),
  };
  return h("button.card.cluster", attributes, face(icon("cluster"), repositories.get(name) ?? name, caption));
}

/** @param {Card} link */
const isShown = (link) => passes(link, [...OF_STEPS, "tier"]);

/** @param {ServiceMap["lines"][number]} line */
function vias({ from, to, edges }) {
  return [...groupBy(edges.map(card), (it) => it.remark ?? "uses")].map(([via, links]) => {
    const [first, tag] = [/** @type {Card} */ (links[0]), links.some(isShown) ? "button.via" : "button.via.dimmed"];
    if (links.length === 1) return h(tag, { ...opensPopover(first), "data-tip": first.name }, via, dot(first.quality));
    const id = `${from} ${to} ${via}`;
    clusters.set(id, { title: `Links by ${via}`, members: links });
    const attributes = {
      type: "button",
      "data-id": first.id,
      "data-tip": `${links.length} links by ${via}; the dot is the worst`,
      onclick: () => (location.hash = changed({ cluster: id, inspect: "" })),
    };
    return h(tag, attributes, `${links.length} ${via}`, dot(worstOf(links).quality));
  });
}

/** @param {ServiceMap} map */
function links(map) {
  const all = map.lines.flatMap((it) => it.edges).map(card);
  const rows = table(["Link", "Via", "Repository", "Tier"], all.filter(isShown), (it) => [
    h("a.fact", { href: inspectLink(it.id) }, it.name),
    it.remark,
    repositoryOf(it),
    tierWord(it.quality),
  ]);
  const shown = all.filter(isShown).length;
  const element = panel(
    "Links",
    shown < all.length ? `${shown} of ${all.length} pass the filters` : "Each opens the code behind it",
    rows,
  );
  element.id = "links";
  return all.length > 0 && element;
}

/**
 * @param {ServiceMap["lines"][number]} line
 * @param {boolean} isDownward
 */
function arrow({ from, to, points, edges }, isDownward) {
  const attributes = {
    d: smooth(points, isDownward),
    "marker-end": "url(#arrow)",
    "data-ends": [from, to, ...edges].join("\n"),
  };
  return svg(edges.map(card).some(isShown) ? "path.line" : "path.line.dimmed", attributes);
}

/**
 * Passes through every point, along the direction of the map.
 * @param {Point[]} points
 * @param {boolean} isDownward
 */
function smooth(points, isDownward) {
  const piece = (/** @type {Point} */ to, /** @type {number} */ position) => {
    const from = points[position - 1];
    if (!from) return `M${to.x} ${to.y}`;
    const [x, y] = [(from.x + to.x) / 2, (from.y + to.y) / 2];
    return `C${isDownward ? [from.x, y, to.x, y] : [x, from.y, x, to.y]} ${to.x} ${to.y}`;
  };
  return points.map(piece).join("");
}
