// Draws a node with rings of cards around it.

/** @import { Card, Spoke } from "./types.js" */
/** @import { Seat } from "#rings" */
import { changed } from "#address";
import { at, canvas, face, nodeCard } from "#canvas";
import { card } from "#data";
import { groupBy, h, svg } from "#dom";
import { openPopover, opensPopover } from "#floating";
import { icon, kindWord } from "#icons";
import { clusters, dot, few, homeOf, repositoryOf, tierWord, worstOf } from "#parts";
import { point, rings, STEP } from "#rings";

const WORST = "worst in cluster";
const CARD = { width: 172, height: 54 };
const CURVE_POINTS = 24;

/**
 * @param {Card} centre
 * @param {Spoke[]} spokes The surest path to each node comes first.
 * @param {boolean} arePaths A card then has the tier of its path, and not its own.
 */
export function radial(centre, spokes, arePaths) {
  const seated = rings([...groupBy(spokes, (it) => it.node).values()].flatMap((all) => all.slice(0, 1)));
  const seats = seated.flat();
  const draw = (/** @type {Seat} */ seat) =>
    seat.title ? clusterCard(seat, arePaths) : memberCard(seat, centre, arePaths);

  const guides = seated.map(([first]) => {
    const radius = first?.radius ?? 0;
    return svg("ellipse.ring", { rx: radius * STEP.x, ry: radius * STEP.y });
  });
  const lines = seats.flatMap((seat) => (seat.parents.length ? seat.parents : [null]).map((it) => line(it, seat)));
  const middle = () => {
    const element = nodeCard(centre, [kindWord(centre.kind)]);
    element.classList.add("centre");
    return element;
  };
  const cards = seats.map((seat) => [edgeMark(seat), at(draw(seat), point(seat))]);
  const stacked = () => [
    h("div", {}, middle()),
    seated.map((ring) => [
      h("h3", {}, arePaths ? `Step ${ring[0]?.members[0]?.depth}` : "Connected"),
      h("div", {}, ring.map(draw)),
    ]),
  ];

  const radius = seats.at(-1)?.radius ?? 0;
  const half = (/** @type {"x" | "y"} */ axis, /** @type {number} */ size) =>
    Math.max(radius * STEP[axis], size / 2, ...seats.map((seat) => Math.abs(point(seat)[axis]) + size / 2));
  const [width, height] = [2 * half("x", CARD.width), 2 * half("y", CARD.height)];
  const bounds = { left: -width / 2, top: -height / 2, width, height };
  const all = [at(middle(), { x: 0, y: 0 }), cards];
  return canvas(`Around ${centre.name}`, bounds, [...guides.reverse(), ...lines], all, stacked);
}

/**
 * @param {Seat} seat
 * @param {Card} centre
 * @param {boolean} arePaths
 */
function memberCard({ id, members }, centre, arePaths) {
  const [node, spoke] = [card(id), /** @type {Spoke} */ (members[0])];
  const [service, repository] = [few(homeOf(spoke).services, "service"), repositoryOf(homeOf(spoke))];
  const whose = [
    service !== node.name && service,
    repository !== repositoryOf(centre) && repository !== service && repository,
  ];
  const remarks = [spoke.mayBreak && "may break", ...(whose.some(Boolean) ? whose : [kindWord(node.kind)])];
  return nodeCard(node, remarks, arePaths ? spoke : undefined);
}

/**
 * @param {Seat} seat
 * @param {boolean} arePaths
 */
function clusterCard({ id, title, members }, arePaths) {
  const cards = members.map(({ node, quality, mayBreak }) => ({
    ...card(node),
    ...(arePaths && { quality, mayBreak, showsTier: true }),
  }));
  clusters.set(id, { title, members: cards });
  const [tiered, doubtful] = [cards.filter((it) => it.showsTier), members.filter((it) => it.mayBreak).length];
  const worst = tiered.length > 0 && worstOf(tiered);
  const [kind, ...where] = title.split(" · ");
  const onclick = (/** @type {MouseEvent} */ event) => {
    const open = h("a.button.small", { href: changed({ cluster: id, inspect: "" }) }, "Show members");
    openPopover(event, title, worst ? [tierWord(worst.quality), ` · ${WORST}`] : title, open);
  };
  const attributes = { type: "button", "aria-haspopup": "dialog", "data-id": id, "data-tip": title, onclick };
  return h(
    doubtful === members.length ? "button.card.cluster.doubtful" : "button.card.cluster",
    attributes,
    face(
      icon("cluster"),
      `${members.length} × ${kind}`,
      doubtful ? `${doubtful} may break` : where.join(" · ") || "Cluster",
    ),
    worst && dot(worst.quality, WORST),
  );
}

/**
 * The dot of the edge that leads to a seat. It lies midway between two rings, where no card can be.
 * @param {Seat} seat
 */
function edgeMark({ members, angle, radius, title }) {
  const edges = members.map((it) => card(it.edge)).filter((it) => it.showsTier);
  if (edges.length === 0) return null;
  const edge = worstOf(edges);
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
