// The map of the services. The server has laid it out; filters dim it and leave it in place.

/** @import { Point, ServiceMap } from "./types.js" */
import { changed, passes } from "#address";
import { at, canvas, nodeCard } from "#canvas";
import { card } from "#data";
import { h, svg } from "#dom";
import { opensPopover } from "#floating";
import { dot, panel } from "#parts";

/** @param {ServiceMap} map */
export function serviceMap(map) {
  const linked = map.services.filter((it) => it.at);
  const loose = map.services.filter((it) => !it.at);
  const cards = linked.map((it) => at(serviceCard(it), /** @type {Point} */ (it.at)));
  const labels = map.lines.map((line) => at(h("div.vias", {}, line.edges.map(via)), line.at));
  const bounds = { left: 0, top: 0, width: map.width, height: map.height };
  const { frame, controls } = canvas(
    "Map of the services",
    bounds,
    map.lines.map((line) => arrow(line, map.isDownward)),
    [cards, labels],
  );
  frame.style.height = `${Math.max(240, map.height * Math.min(0.9, 1100 / map.width) + 40)}px`;

  const looseTitle = map.pages > 1 ? "Not linked to a service on this page" : "Not linked to another service";
  const drawing = panel(
    "Services",
    [linked.length > 0 && "An arrow points to what is depended on", pager(map), linked.length > 0 && controls],
    linked.length > 0 && frame,
    loose.length > 0 && h("div.loose", {}, h("h3", {}, looseTitle), h("div", {}, loose.map(serviceCard))),
    map.services.length === 0 && h("p.note", {}, "No service passes the filters."),
  );
  drawing.id = "map";
  return drawing;
}

/** @param {ServiceMap["services"][number]} service */
function serviceCard({ id, teams, unread, elsewhere }) {
  const owner = unread ? "not read" : teams.join(", ") || card(id).context;
  const element = nodeCard(
    card(id),
    "Service",
    [owner, elsewhere > 0 && `${elsewhere} off page`].filter(Boolean).join(" · "),
  );
  element.classList.toggle("unread", unread);
  element.classList.toggle("dimmed", !passes(card(id), ["repo"]));
  return element;
}

/** @param {string} id */
const isShown = (id) => passes(card(id), ["quality", "source", "extractor", "env"]);

/** @param {{ id: string, via: string }} edge */
function via({ id, via }) {
  const attributes = { ...opensPopover(card(id)), "data-tip": card(id).name };
  return h(isShown(id) ? "button.via" : "button.via.dimmed", attributes, via, dot(card(id).quality));
}

/**
 * @param {ServiceMap["lines"][number]} line
 * @param {boolean} isDownward
 */
function arrow({ from, to, points, edges }, isDownward) {
  const ids = edges.map((edge) => edge.id);
  const attributes = {
    d: smooth(points, isDownward),
    "marker-end": "url(#arrow)",
    "data-ends": [from, to, ...ids].join("\n"),
  };
  return svg(ids.some(isShown) ? "path.line" : "path.line.dimmed", attributes);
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

/** @param {ServiceMap} map */
function pager({ page, pages }) {
  const step = (/** @type {number} */ to, /** @type {string} */ text) =>
    to >= 1 && to <= pages && h("a.button.small", { href: changed({ page: String(to) }) }, text);
  const steps = [step(page - 1, "Previous"), `Page ${page} of ${pages}`, step(page + 1, "Next")];
  return pages > 1 && h("nav.controls", { "aria-label": "Pages of the map" }, steps);
}
