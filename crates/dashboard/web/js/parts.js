// The small pieces that the views share.

/** @import { Card, Child, Concern, Place, Witness, Word } from "./types.js" */
import { changed } from "#address";
import { boot } from "#data";
import { byId, fill, h } from "#dom";
import { kindIcon, kindWord } from "#icons";

const ROWS_AT_ONCE = 100;

/** @param {string} id */
export const tier = (id) => /** @type {Word} */ (boot.tiers.find((it) => it.id === id));

/** @param {string} id */
export const source = (id) => /** @type {Word} */ (boot.sources.find((it) => it.id === id));

/**
 * The better the tier, the fuller the disc, so that colour is never the only sign.
 * @param {string} quality
 * @param {string} [tip]
 */
export function dot(quality, tip) {
  const name = [tier(quality).shown, tip].filter(Boolean).join(", ");
  return h("span.dot", { "data-tier": quality, "data-tip": tip, role: "img", "aria-label": name }, "●");
}

/** @param {string} quality */
export function tierWord(quality) {
  const mark = h("span.dot", { "data-tier": quality, "aria-hidden": "true" }, "●");
  return h("span.tier", {}, `${tier(quality).shown} `, mark);
}

/**
 * A fact's name, which opens the drawer.
 * @param {Card} card
 */
export function factLink(card) {
  const inspect = changed({ inspect: card.id, cluster: "" });
  return h("a.fact", { href: inspect }, kindIcon(card), h("span", {}, card.name));
}

/** @param {Card} card */
export function kindAndContext(card) {
  return [kindWord(card.kind), card.context].filter(Boolean).join(" · ");
}

/** @param {Place | null} place */
export function placeText(place) {
  return place ? (place.file ?? place.repo) + (place.line ? `:${place.line}` : "") : "";
}

/** @param {Place | null} at */
export function place(at) {
  return h("span.place", { "data-tip": at?.repo }, placeText(at));
}

/**
 * Shows what stands between backticks as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split("`").map((part, position) => (position % 2 ? h("code", {}, part) : part));
}

/** @param {string} text */
export function snippet(text) {
  const code = h("pre", {}, text);
  const button = h("button.small", { type: "button", onclick: copy }, "Copy");
  async function copy() {
    try {
      await navigator.clipboard.writeText(`${text}\n`);
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(code);
      button.textContent = "Press Ctrl+C";
    }
    byId("status").textContent = button.textContent;
    setTimeout(() => (button.textContent = "Copy"), 2000);
  }
  return h("div.snippet", {}, code, button);
}

/** @param {Concern} it */
export function concern(it) {
  return h(
    "div.concern",
    {},
    h("p", {}, prose(it.reason)),
    h("p.quiet", {}, place(it), h("span.chip", {}, it.code)),
    h("p.quiet", {}, prose(it.suggestion)),
    it.paste && snippet(it.paste),
  );
}

/** @param {Witness[]} all */
export function witnesses(all) {
  return ["For", "Against"].map((title) => {
    const these = all.filter((it) => it.isFor === (title === "For"));
    return these.length > 0 && h("div.side", { "data-side": title }, h("h4", {}, title), these.map(witness));
  });
}

/** @param {Witness} witness */
function witness({ says, code, by }) {
  const missing = { changed: "The file has changed since it was analysed.", gone: "The file is not on this machine." };
  const link = { href: by?.url, target: "_blank", rel: "noreferrer", "data-tip": by?.repo };
  return h(
    "div.witness",
    {},
    by && (by.url ? h("a.place", link, placeText(by), " ↗") : place(by)),
    code && (code.state === "current" ? h("pre", {}, code.text) : h("p.quiet", {}, missing[code.state])),
    h("p.sentence", {}, prose(says)),
    by && h("p.quiet", {}, tierWord(by.quality), ` · ${source(by.source).shown} · ${by.extractor}`),
  );
}

/**
 * @param {string} title
 * @param {Child} remark
 * @param {Child[]} children
 */
export function panel(title, remark, ...children) {
  return h("section.panel", {}, h("header", {}, h("h2", {}, title), h("div.quiet", {}, remark)), children);
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function empty(title, ...children) {
  return h("div.empty", {}, h("h2", {}, title), children);
}

/**
 * @template T
 * @param {string[]} titles
 * @param {T[]} items
 * @param {(item: T) => Child[]} cells
 */
export function table(titles, items, cells) {
  const body = h("tbody");
  const more = inPortions(body, items, (item) =>
    h(
      "tr",
      {},
      cells(item).map((cell) => h("td", {}, cell)),
    ),
  );
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      titles.map((title) => h("th", { scope: "col" }, title)),
    ),
  );
  return h("div.table", {}, h("table", {}, head, body), more);
}

/**
 * Fills `parent` with the first items, and returns the button that adds more.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} draw
 */
export function inPortions(parent, items, draw) {
  const button = h("button.more", { type: "button", onclick: add });
  function add() {
    parent.append(...items.slice(parent.childElementCount, parent.childElementCount + ROWS_AT_ONCE).map(draw));
    fill(button, `Show more (${items.length - parent.childElementCount} left)`);
    button.hidden = parent.childElementCount === items.length;
  }
  add();
  return button;
}
