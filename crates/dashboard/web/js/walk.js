// Finds a node's dependents in the steps that the server has worked out. Which steps there are, and their tiers, is
// decided in `cr-impact`. This takes them in the order of its `walk.rs`, and a browser test compares the two.

/** @import { Blast, Spoke, Step, Tier } from "./types.js" */
import { card } from "#data";
import { OF_STEPS, passes, rank } from "#filters";

/** @typedef {{ step: Step, depth: number, parent: string, quality: Tier, mayBreak: boolean, note: string | null }} Path */

/**
 * Nearest first, and among equally near paths the surest.
 * @param {Blast} graph
 * @param {string} subject
 * @param {number} depth
 */
export function walk(graph, subject, depth) {
  const listed = (/** @type {number | null | undefined} */ list) =>
    (graph.lists[list ?? -1] ?? []).map((at) => /** @type {Step} */ (graph.steps[at]));
  const queue = new Queue();
  for (const step of listed(graph.subjects[subject]?.first)) {
    queue.push({ step, depth: 1, parent: subject, quality: step[4], mayBreak: step[5], note: step[6] });
  }
  /** The nearest node that is shown, on the path to each one that is reached. */
  const reached = new Map([[subject, subject]]);
  const [expanded, leftOut] = [new Set(), new Set()];
  /** @type {Spoke[]} */
  const dependents = [];
  let goesFurther = false;
  for (let path = queue.pop(); path; path = queue.pop()) {
    const { step, ...along } = path;
    const [node, edge, on, relation, , , , visit, next] = step;
    const isListed = relation !== null && (path.depth === 1 || !reached.has(node));
    if (node === subject || (relation !== null && !isListed && expanded.has(visit))) continue;
    if (path.depth > depth) {
      goesFurther ||= isListed;
      continue;
    }
    if (!passes({ ...card(edge), quality: path.quality }, OF_STEPS)) {
      leftOut.add(node);
      continue;
    }
    if (isListed) {
      const parent = reached.get(path.parent) ?? subject;
      const isShown = passes({ ...card(edge), labels: card(node).labels, quality: path.quality }, [
        "label",
        "repo",
        "tier",
      ]);
      if (isShown || !reached.has(node)) reached.set(node, isShown ? node : parent);
      if (isShown) dependents.push({ ...along, parent, node, edge, on: card(on).name, relation });
      else leftOut.add(node);
    }
    if (expanded.has(visit)) continue;
    expanded.add(visit);
    for (const after of listed(next)) queue.push(extended(path, after));
  }
  dependents.forEach((it) => leftOut.delete(it.node));
  return { dependents, filteredOut: leftOut.size, goesFurther };
}

/**
 * @param {Path} path
 * @param {Step} step
 * @returns {Path}
 */
function extended(path, step) {
  const [[last, , , lastRelation], [, , , relation, quality, mayBreak, note]] = [path.step, step];
  return {
    step,
    depth: path.depth + Number(relation !== null),
    parent: lastRelation === null ? path.parent : last,
    quality: rank(quality) > rank(path.quality) ? quality : path.quality,
    mayBreak: path.mayBreak || mayBreak,
    note: note ?? (lastRelation === null ? path.note : null),
  };
}

/** A path never comes before the one that it extends, so one pass over the buckets is enough. */
class Queue {
  /** @type {Path[][]} */
  buckets = [];
  bucket = 0;
  taken = 0;

  /** @param {Path} path */
  push(path) {
    (this.buckets[10 * path.depth + 5 * Number(path.mayBreak) + rank(path.quality)] ??= []).push(path);
  }

  pop() {
    for (; this.bucket < this.buckets.length; this.bucket++, this.taken = 0) {
      const path = this.buckets[this.bucket]?.[this.taken];
      if (path) return (this.taken++, path);
    }
    return undefined;
  }
}
