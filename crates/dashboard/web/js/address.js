// The address holds the whole view, so that it can be shared and the back button works.

/** @import { Facets } from "./types.js" */
import { boot } from "#data";

export const FILTERS = ["label", "quality", "source", "repo", "extractor", "env", "history"];

/** @param {string} key */
export function get(key) {
  return new URLSearchParams(location.hash.slice(1)).get(key) ?? "";
}

/** @param {string} key */
export function getList(key) {
  return get(key).split(",").filter(Boolean);
}

/** @param {Record<string, string>} changes An empty value removes its key. */
export function changed(changes) {
  const parameters = new URLSearchParams(location.hash.slice(1));
  for (const [key, value] of Object.entries(changes)) {
    if (value) parameters.set(key, value);
    else parameters.delete(key);
  }
  return `#${parameters}`;
}

/** @param {Record<string, string>} changes */
export function go(changes) {
  location.hash = changed(changes);
}

export function filters() {
  return Object.fromEntries(FILTERS.filter(get).map((key) => [key, get(key)]));
}

/**
 * The address of another view, under the same filters.
 * @param {string} view
 * @param {Record<string, string>} parameters
 */
export function link(view, parameters = {}) {
  return `#${new URLSearchParams({ view, ...parameters, ...filters() })}`;
}

/**
 * 0 for the best tier.
 * @param {string} tier
 */
export function rank(tier) {
  return boot.tiers.findIndex((it) => it.id === tier);
}

/**
 * The shared filters, as the command line applies them.
 * @param {Facets} fact
 * @param {string[]} keys The filters to apply.
 */
export function passes(fact, keys = FILTERS) {
  /** @type {Record<string, (value: string) => boolean | undefined>} */
  const tests = {
    label: (value) => value.split(",").some((label) => fact.labels.includes(label)),
    quality: (value) => rank(fact.quality) <= rank(value),
    source: (value) => value.split(",").includes(fact.source),
    repo: (value) => fact.repos?.some((repo) => repo === value || repo.endsWith(`/${value}`)),
    extractor: (value) => fact.extractors?.some((id) => id === value || id.startsWith(`${value}@`)),
    env: (value) => fact.envs?.some((env) => env === null || env === value),
  };
  return keys.every((key) => !get(key) || (tests[key]?.(get(key)) ?? true));
}
