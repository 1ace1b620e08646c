// Draws a node with rings of cards around it.

/** @import { Card, Spoke } from "./types.js" */
/** @import { Seat } from "#rings" */
import { changed, rank } from "#address";
import { at, canvas, face, nodeCard } from "#canvas";
import { card } from "#data";
import { h, svg } from "#dom";
import { openPopover, opensPopover } from "#floating";
import { icon, kindWord } from "#icons";
import { dot, tierWord } from "#parts";
import { point, rings, STEP } from "#rings";

const WORST = "worst in cluster";
const CARD = { width: 172, height: 54 };
const CURVE_POINTS = 24;

/** The members of the clusters that are drawn now, for the drawer. @type {Map<string, Seat>} */
export const clusters = new Map();

/**
 * @param {Card} centre
 * @param {Spoke[]} spokes
 */
export function radial(centre, spokes) {
  const seated = rings(spokes.filter((it, place) => spokes.findIndex((other) => other.node === it.node) === place));
  const seats = seated.flat();
  clusters.clear();
  seats.filter((seat) => seat.title).forEach((seat) => clusters.set(seat.id, seat));

  const guides = seated.map(([first]) => {
    const radius = first?.radius ?? 0;
    return svg("ellipse.ring", { rx: radius * STEP.x, ry: radius * STEP.y });
  });
  const lines = seats.flatMap((seat) => (seat.parents.length ? seat.parents : [null]).map((it) => line(it, seat)));
  const middle = nodeCard(centre, centre.context, kindWord(centre.kind));
  middle.classList.add("centre");
  const cards = seats.map((seat) => [
    edgeMark(seat),
    at(seat.title ? clusterCard(seat) : memberCard(seat), point(seat)),
  ]);

  const radius = seats.at(-1)?.radius ?? 0;
  const half = (/** @type {"x" | "y"} */ axis, /** @type {number} */ size) =>
    Math.max(radius * STEP[axis], size / 2, ...seats.map((seat) => Math.abs(point(seat)[axis]) + size / 2));
  const [width, height] = [2 * half("x", CARD.width), 2 * half("y", CARD.height)];
  const bounds = { left: -width / 2, top: -height / 2, width, height };
  const all = [at(middle, { x: 0, y: 0 }), cards];
  const drawing = canvas(`Around ${centre.name}`, bounds, [...guides.reverse(), ...lines], all);
  drawing.frame.style.height = `clamp(220px, ${height + 120}px, max(100vh - 290px, ${height * 0.72}px))`;
  return drawing;
}

/** @param {Seat} seat */
function memberCard({ id, members }) {
  const [node, service] = [card(id), members[0]?.service];
  return nodeCard(node, kindWord(node.kind), service !== node.name && service);
}

/** @param {Seat} seat */
function clusterCard({ id, title, members }) {
  const worst = worstOf(members.map((it) => card(it.node)));
  const [kind, ...where] = title.split(" · ");
  const onclick = (/** @type {MouseEvent} */ event) => {
    const open = h("a.button.small", { href: changed({ cluster: id, inspect: "" }) }, "Show members");
    openPopover(event, title, worst ? [tierWord(worst.quality), ` · ${WORST}`] : title, open);
  };
  const attributes = { type: "button", "aria-haspopup": "dialog", "data-id": id, "data-tip": title, onclick };
  return h(
    "button.card.cluster",
    attributes,
    face(icon("cluster"), `${members.length} × ${kind}`, where.join(" · ") || "Cluster"),
    worst && dot(worst.quality, WORST),
  );
}

/** @param {Card[]} cards */
function worstOf(cards) {
  return cards.filter((it) => it.showsTier).sort((a, b) => rank(b.quality) - rank(a.quality))[0];
}

/**
 * The dot of the edge that leads to a seat. It lies midway between two rings, where no card can be.
 * @param {Seat} seat
 */
function edgeMark({ members, angle, radius, title }) {
  const edge = worstOf(members.map((it) => card(it.edge)));
  if (!edge) return null;
  const words = title ? WORST : `${card(members[0]?.node ?? "").name} ${members[0]?.relation} ${members[0]?.on}`;
  const mark = h("button.mark", { ...opensPopover(edge), "data-tip": words, "aria-label": words }, dot(edge.quality));
  return at(mark, point({ angle, radius: radius - 0.5 }));
}

/**
 * @param {Seat | null} parent `null` for the centre.
 * @param {Seat} seat
 */
function line(parent, seat) {
  const from = parent ?? { angle: seat.angle, radius: 0 };
  const turn = Math.atan2(Math.sin(seat.angle - from.angle), Math.cos(seat.angle - from.angle));
  const curve = Array.from({ length: CURVE_POINTS + 1 }, (_, place) => {
    const part = place / CURVE_POINTS;
    const outward = 1 - (1 - part) ** 3;
    const radius = from.radius + (seat.radius - 0.5 - from.radius) * outward;
    return point({ angle: from.angle + turn * part ** 2, radius });
  });
  const points = [...curve, point(seat)].map(({ x, y }) => `${x},${y}`).join(" ");
  const isStructural = seat.members.every((it) => !card(it.edge).showsTier);
  const ends = [parent?.id, seat.id, seat.members[0]?.edge].join("\n");
  const element = svg("polyline.line", { points, "data-ends": ends });
  element.classList.toggle("structural", isStructural);
  // A cluster can have many parents, and all their lines at full strength would be a tangle.
  element.classList.toggle("faint", seat.parents.length > 1 && parent !== seat.parents[0]);
  return element;
}
