// Builds elements. Text is only ever added as text, so a name from analysed code cannot become markup.

/** @import { Child } from "./types.js" */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => void)>} Attributes */

/**
 * @param {string} tag With its classes, as `div.card.wide`.
 * @param {Attributes} attributes `onclick` and the like are listeners.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const [name = "div", ...classes] = tag.split(".");
  return dress(document.createElement(name), classes, attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const [name = "g", ...classes] = tag.split(".");
  return dress(document.createElementNS("http://www.w3.org/2000/svg", name), classes, attributes, children);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {string[]} classes
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function dress(element, classes, attributes, children) {
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key.slice(2), /** @type {EventListener} */ (value));
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...flatten(children));
}

/**
 * @param {Child[]} children
 * @returns {(Node | string)[]}
 */
function flatten(children) {
  return children.flatMap((child) => (Array.isArray(child) ? flatten(child) : child ? [child] : []));
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} key
 */
export function groupBy(items, key) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item))?.push(item);
  }
  return groups;
}
