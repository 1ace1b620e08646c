// The address holds the whole view, so that it can be shared and the back button works.

export const FILTERS = ["label", "quality", "tier", "source", "repo", "extractor", "env", "history"];

let parsed = { hash: "", parameters: new URLSearchParams() };

/** @param {string} key */
export function get(key) {
  if (parsed.hash !== location.hash)
    parsed = { hash: location.hash, parameters: new URLSearchParams(location.hash.slice(1)) };
  return parsed.parameters.get(key) ?? "";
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
  return `#${new URLSearchParams(Object.entries({ view, ...filters(), ...parameters }).filter(([, value]) => value))}`;
}

/**
 * The filters that found a node would hide its dependents, so only the environment is kept.
 * @param {string} node
 */
export function blastLink(node) {
  return link("blast", { node, ...Object.fromEntries(FILTERS.filter((it) => it !== "env").map((it) => [it, ""])) });
}

/** @param {string} id */
export const inspectLink = (id) => changed({ inspect: id, cluster: "" });
