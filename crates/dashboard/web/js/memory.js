// What a view looked like when it was left, so that Back finds it the same: its scroll, its zoom, and its opened rows.

/** @typedef {{ scroll: number, zoom?: { x: number, y: number, scale: number }, rows: number[] }} Memory */

/** @type {Map<string, Memory>} */
const memories = new Map();

/** @type {Memory} */
export let memory = { scroll: 0, rows: [] };
let lists = 0;

/** @param {string} address That of the view that is about to be built. */
export function recall(address) {
  memory = memories.get(address) ?? { scroll: 0, rows: [] };
  memories.set(address, memory);
  lists = 0;
}

/** The place of the view's next list in `rows`. */
export const nextList = () => lists++;
