// Folds crowded rings into clusters, and gives each card its place.
//
// Places are polar, in units of STEP. A card with its margin is shorter than one unit along its diagonal, so cards that
// are a unit apart cannot overlap: rings are, and so are neighbours on a ring.

/** @import { Spoke } from "./types.js" */
import { card } from "#data";
import { groupBy } from "#dom";
import { kindWord } from "#icons";
import { homeOf } from "#parts";

export const STEP = { x: 228, y: 118 };
const CAPACITY = [8, 12, 14, 16];
const TURN = 2 * Math.PI;

/**
 * @typedef {object} Seat
 * @property {string} id A node's, or a cluster's own.
 * @property {string} title A cluster's.
 * @property {Spoke[]} members One, unless it is a cluster.
 * @property {Seat[]} parents Empty on the first ring.
 * @property {number} angle
 * @property {number} radius
 */

/**
 * @param {Spoke[]} spokes One for each node.
 * @returns {Seat[][]} Nearest first.
 */
export function rings(spokes) {
  /** @type {Map<string, Seat>} */
  const seatOf = new Map();
  const byDepth = [...groupBy(spokes, (it) => String(it.depth)).values()];
  let radius = byDepth.length === 1 ? 0.5 : 0.1;
  return byDepth.map((members, ring) => {
    const seats = fold(members, CAPACITY[ring] ?? 16, ring);
    radius = Math.max(radius + 1, seats.length > 1 ? 0.5 / Math.sin(Math.PI / seats.length) : 0);
    for (const seat of seats) {
      seat.radius = radius;
      seat.parents = [...new Set(seat.members.flatMap((it) => seatOf.get(it.parent) ?? []))];
    }
    spread(seats, 2 * Math.asin(0.5 / radius));
    for (const seat of seats) seat.members.forEach((it) => seatOf.set(it.node, seat));
    return seats;
  });
}

/** @param {{ angle: number, radius: number }} place */
export function point({ angle, radius }) {
  return { x: STEP.x * radius * Math.cos(angle), y: STEP.y * radius * Math.sin(angle) };
}

/**
 * Folds the largest groups first, and groups more coarsely until the ring has room.
 * @param {Spoke[]} spokes
 * @param {number} capacity
 * @param {number} ring
 * @returns {Seat[]}
 */
function fold(spokes, capacity, ring) {
  const kind = (/** @type {Spoke} */ it) => kindWord(card(it.node).kind);
  const service = (/** @type {Spoke} */ it) => homeOf(it).services[0];
  /** @type {((spoke: Spoke) => string)[]} */
  const groupings = [
    (it) =>
      [kind(it), card(it.edge).place?.file?.split("/").slice(-3, -1).join("/") || service(it)]
        .filter(Boolean)
        .join(" · "),
    (it) => [kind(it), service(it)].filter(Boolean).join(" · "),
    kind,
    () => "Node",
  ];
  const groups = groupings.map((key) => [...groupBy(spokes, key)]).find((it) => it.length <= capacity) ?? [];
  const folded = new Set();
  let size = spokes.length;
  for (const [title, members] of [...groups].sort(([, a], [, b]) => b.length - a.length)) {
    if (size <= capacity) break;
    folded.add(title);
    size -= members.length - 1;
  }
  /** @type {(id: string, title: string, members: Spoke[]) => Seat} */
  const seat = (id, title, members) => ({ id, title, members, parents: [], angle: 0, radius: 0 });
  return groups.flatMap(([title, members]) =>
    folded.has(title) ? [seat(`${ring + 1} ${title}`, title, members)] : members.map((it) => seat(it.node, "", [it])),
  );
}

/**
 * Seats each card as near to its parent as the gap between neighbours allows.
 * @param {Seat[]} seats
 * @param {number} gap
 */
function spread(seats, gap) {
  const wish = (/** @type {Seat} */ seat) => seat.parents[0]?.angle ?? 0;
  seats.sort((a, b) => wish(a) - wish(b));

  // Neighbours that would collide join a run, which is centred on what its members wish for.
  /** @type {{ start: number, size: number }[]} */
  const runs = [];
  for (const seat of seats) {
    let run = { start: wish(seat), size: 1 };
    for (let last = runs.at(-1); last && last.start + last.size * gap > run.start; last = runs.at(-1)) {
      const size = last.size + run.size;
      run = { start: (last.start * last.size + (run.start - last.size * gap) * run.size) / size, size };
      runs.pop();
    }
    runs.push(run);
  }
  const angles = runs.flatMap(({ start, size }) => Array.from({ length: size }, (_, place) => start + place * gap));
  const [first, last] = [angles[0] ?? 0, angles.at(-1) ?? 0];
  const isInnermost = seats.every((seat) => seat.parents.length === 0);
  const even = TURN / seats.length;
  const start = isInnermost ? -TURN / 8 : (first + last - TURN + even) / 2;
  const isEven = isInnermost || last - first > TURN - gap;
  seats.forEach((seat, place) => (seat.angle = isEven ? start + place * even : (angles[place] ?? 0)));
}
