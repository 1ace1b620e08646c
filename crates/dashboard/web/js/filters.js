// The shared filters. They are applied here alone, so the served and the offline page agree.

/** @import { Facets } from "./types.js" */
import { FILTERS, filters, get, getList } from "#address";
import { ask, boot } from "#data";
import { groupBy } from "#dom";

/** The filters that cut a path, as opposed to choosing among its ends. */
export const OF_STEPS = ["quality", "source", "extractor", "env"];
const MAX_CHOICES = 8;

/** The full name of each repository, and the shortest that tells it from the others. @type {Map<string, string>} */
export const repositories = new Map();
let chosen = "";

/** The full name of the repository that the filter names. */
export const chosenRepository = () => chosen;

/** For a server, which may then leave out what they hide. */
export const resolvedFilters = () => ({ ...filters(), ...(chosen ? { repo: chosen } : {}) });

/** Call it before a view. A filter that names what there is not would pass for an empty list, so it is an error. */
export async function resolveFilters() {
  const names = (await ask("summary")).repositories;
  repositories.clear();
  for (const [last, alike] of groupBy(names, (name) => name.split("/").at(-1) ?? name)) {
    alike.forEach((name) => repositories.set(name, alike.length > 1 ? name : last));
  }
  const given = get("repo");
  const fitting = names.includes(given) ? [given] : names.filter((name) => name.endsWith(`/${given}`));
  chosen = given && fitting.length === 1 ? (fitting[0] ?? "") : "";
  if (given && !chosen) {
    const near = names.filter((name) => name.toLowerCase().includes(given.toLowerCase().slice(0, 3)));
    const choices = [fitting, near, names].find((it) => it.length > 0) ?? [];
    const listed = choices.slice(0, MAX_CHOICES).map((name) => `\`${name}\``);
    const fault = fitting.length
      ? `Several repositories are named \`${given}\``
      : `There is no such repository: \`${given}\``;
    throw new Error(`${fault}. Choose from ${listed.join(", ")}${choices.length > MAX_CHOICES ? " and others" : ""}.`);
  }
  const ids = (/** @type {{ id: string }[]} */ words) => words.map((it) => it.id);
  const known = { label: boot.labels, quality: ids(boot.tiers), tier: ids(boot.tiers), source: ids(boot.sources) };
  for (const [key, choices] of Object.entries(known)) {
    const wrong = getList(key).find((it) => !choices.includes(it));
    if (wrong) throw new Error(`There is no such ${key}: \`${wrong}\`. Choose from ${choices.join(", ")}.`);
  }
}

/**
 * 0 for the best tier.
 * @param {string} tier
 */
export function rank(tier) {
  return boot.tiers.findIndex((it) => it.id === tier);
}

/** @type {Record<string, (fact: Facets, value: string) => boolean | undefined>} */
const TESTS = {
  label: (fact, value) => value.split(",").some((label) => fact.labels.includes(label)),
  quality: (fact, value) => rank(fact.quality) <= rank(value),
  tier: (fact, value) => value.split(",").includes(fact.quality),
  source: (fact, value) => value.split(",").includes(fact.source),
  repo: (fact) => fact.repos?.includes(chosen),
  extractor: (fact, value) => fact.extractors?.some((id) => id === value || id.startsWith(`${value}@`)),
  env: (fact, value) => fact.envs?.some((env) => env === null || env === value),
};

/**
 * As the command line applies them.
 * @param {Facets} fact
 * @param {string[]} keys The filters to apply.
 */
export function passes(fact, keys = FILTERS) {
  return keys.every((key) => !get(key) || (TESTS[key]?.(fact, get(key)) ?? true));
}
