// The small pieces that the views share.

/** @import { Card, Child, Concern, Gaps, Place, Sighting, Spoke, Tier, Witness, Word } from "./types.js" */
import { changed, filters, inspectLink } from "#address";
import { boot, card } from "#data";
import { byId, count, fill, h } from "#dom";
import { rank, repositories } from "#filters";
import { kindIcon, kindWord } from "#icons";
import { memory, nextList } from "#memory";

const ROWS_AT_ONCE = 100;

/** @typedef {Card & { mayBreak?: boolean }} Member Its `quality` may be that of its path. */

/** What the drawing has folded into one card or label, for the drawer. @type {Map<string, { title: string, members: Member[] }>} */
export const clusters = new Map();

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
 * Its tier, unless it no longer stands.
 * @param {Card} it
 */
export function standing(it) {
  if (it.state === "standing") return it.showsTier && tierWord(it.quality);
  return it.state === "rejected" ? h("span.chip.danger", {}, "Rejected") : h("span.chip", {}, "Retracted");
}

/**
 * @template {{ quality: Tier }} T
 * @param {T[]} facts At least one.
 */
export function worstOf(facts) {
  return facts.reduce((worst, it) => (rank(it.quality) > rank(worst.quality) ? it : worst));
}

/**
 * A fact's name, which opens the drawer.
 * @param {Card} card
 */
export function factLink(card) {
  return h("a.fact", { href: inspectLink(card.id) }, kindIcon(card), h("span", {}, breakable(card.name)));
}

/**
 * @param {string[]} names
 * @param {string} noun
 * @param {string} [plural]
 */
export function few(names, noun, plural) {
  return names.length > 2 ? count(names.length, noun, plural) : names.join(", ");
}

/**
 * Nothing in a graph of one repository.
 * @param {Card} card
 */
export function repositoryOf({ repos = [] }) {
  // A snapshot or a trace is a witness, and no place where the thing lies.
  const ofCode = repos.filter((it) => !/^(infra|traces):/.test(it));
  const names = (ofCode.length ? ofCode : repos).map((it) => repositories.get(it) ?? it);
  return repositories.size > 1 ? few(names, "repository", "repositories") : "";
}

/** @param {Card} card */
export function kindAndContext(card) {
  const service = card.kind !== "Service" && few(card.services, "service");
  return [...new Set([kindWord(card.kind), service, repositoryOf(card)])].filter(Boolean).join(" · ");
}

/**
 * The card that says whose a dependent is. A channel or table lies in no one service, so it goes by the code that uses it.
 * @param {Spoke} spoke
 */
export function homeOf({ node, edge }) {
  return card(["MessageChannel", "DataContainer"].includes(card(node).kind) ? edge : node);
}

/** @param {Place} place */
function placeText({ repo, file, line }) {
  const name = repositories.get(repo) ?? repo;
  return file ? file + (line ? `:${line}` : "") + (repositories.size > 1 ? ` in ${name}` : "") : name;
}

/** @param {Place | null} at */
export function place(at) {
  return at && h("span.place", {}, breakable(placeText(at)));
}

/**
 * Lets a long name wrap between its words.
 * @param {string} text
 */
export function breakable(text) {
  return text
    .split(/(?<=[/.]|[a-zA-Z]_)|(?<=[a-z]{5})(?=[A-Z][a-z]{3})/)
    .map((piece, position) => [position > 0 && h("wbr"), piece]);
}

/**
 * Shows what stands between backticks as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`]*)`/).map((part, position) => (position % 2 ? h("code", {}, part) : part));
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
  const also = (it.also ?? []).map((other) =>
    h("li", {}, place({ ...other, repo: it.repo }), other.name && ` ${other.name}`),
  );
  const cure = !it.paste?.startsWith("accepted:") && it.paste;
  const value = " --value VALUE".repeat(new Set(it.paste?.match(/<[a-z][^<>]*>/gi)).size);
  return h(
    "div.concern",
    {},
    h("p", {}, prose(it.reason)),
    h("p.quiet.line-of-chips", {}, place(it), h("span.chip", {}, it.code), h("code.id", {}, it.id)),
    also.length > 0 &&
      h(
        "details",
        {},
        h("summary.small", {}, `${count(also.length, "more place")} with this cause`),
        h("ul.quiet", {}, also),
      ),
    h("p.quiet", {}, prose(it.suggestion)),
    cure && snippet(cure),
    h(
      "div.commands",
      {},
      cure && snippet(`cr review apply ${it.id}${value}`),
      snippet(`cr review accept ${it.id} --because "WHY"`),
    ),
  );
}

/** @param {Witness[]} all */
export function witnesses(all) {
  return ["For", "Against"].map((title) => {
    const these = all.filter((it) => it.isFor === (title === "For"));
    return these.length > 0 && h("div.side", { "data-side": title }, h("h4", {}, title), these.map(witness));
  });
}

/** @param {Witness} it */
function witness(it) {
  const how = it.by && [source(it.by.source).shown, it.by.extractor, it.by.env].filter(Boolean).join(" · ");
  return h(
    "div.witness",
    {},
    sighting(it),
    h("p.sentence", {}, prose(it.says)),
    it.by && h("p.quiet", {}, tierWord(it.by.quality), ` · ${how}`),
  );
}

/**
 * A place, with its line of code.
 * @param {Sighting} sighting
 */
export function sighting({ code, by }) {
  const missing = { changed: "The file has changed since it was analysed.", gone: "The file is not on this machine." };
  return [
    by &&
      (by.url
        ? h("a.place", { href: by.url, target: "_blank", rel: "noreferrer" }, breakable(placeText(by)), " ↗")
        : place(by)),
    code && (code.state === "current" ? h("pre", {}, code.text) : h("p.quiet", {}, missing[code.state])),
  ];
}

/** @param {Member[]} all */
export function members(all) {
  const list = h("ul.members");
  const row = (/** @type {Member} */ it) =>
    h(
      "li",
      {},
      h(
        "div",
        {},
        factLink(it),
        it.mayBreak && h("span.chip.warning", {}, "may break"),
        h("p.quiet", {}, kindAndContext(it)),
      ),
      standing(it),
    );
  return [list, inPortions(list, all, row, ROWS_AT_ONCE)];
}

/** @param {Gaps} gaps */
export function gapTable({ first, count }) {
  const rows = table(["Name", "Kind", "Place", "Why"], first, (it) => [
    it.name,
    it.kind,
    place(it.place),
    prose(it.reason),
  ]);
  return [
    rows,
    count > first.length &&
      h("p.note.quiet", {}, prose(`And ${count - first.length} more, which \`cr impact --format json\` lists.`)),
  ];
}

/**
 * A row of links of which one is chosen.
 * @param {string} name
 * @param {{ text: string, isChosen: boolean, changes: Record<string, string> }[]} all
 */
export function choices(name, all) {
  const links = all.map((it) =>
    h("a", { href: changed({ ...it.changes, cluster: "" }), "aria-current": it.isChosen && "true" }, it.text),
  );
  return h("div.choices", {}, name, h("nav.segments", { "aria-label": name }, links));
}

/** @param {string} text */
export function title(text, remark = "") {
  return h("header.title", {}, h("div", {}, h("h1", {}, text), remark && h("p.quiet", {}, remark)));
}

/**
 * @param {string} text
 * @param {Child} [remark]
 */
export function nothing(text, remark) {
  return Object.keys(filters()).length > 0 ? empty(`${text} under these filters`, remark) : empty(text, remark);
}

/**
 * Of the drawer.
 * @param {string} title
 * @param {Child} body
 * @param {Child} [chips]
 */
export function section(title, body, chips) {
  return h("section", { "aria-label": title }, h("header", {}, h("h3", {}, title), chips), body);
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
 * A column with nothing in its first rows is hidden until a later one has something. On a narrow page each row is a block.
 * @template T
 * @param {string[]} titles
 * @param {T[]} items
 * @param {(item: T) => Child[]} cells
 */
export function table(titles, items, cells) {
  const [body, heads] = [h("tbody"), titles.map((title) => h("th", { scope: "col", hidden: true }, title))];
  const row = (/** @type {T} */ item) => {
    const own = cells(item).map((cell, column) => h("td", { "data-title": titles[column] }, cell));
    own.forEach((cell, column) => cell.hasChildNodes() && heads[column]?.removeAttribute("hidden"));
    return h("tr", {}, own);
  };
  const more = inPortions(body, items, row);
  const hideEmpty = () =>
    body.querySelectorAll("td").forEach((cell) => (cell.hidden = !!heads[cell.cellIndex]?.hidden));
  hideEmpty();
  more.addEventListener("click", hideEmpty);
  return h("div.table", {}, h("table", {}, h("thead", {}, h("tr", {}, heads)), body), more);
}

/**
 * Fills `parent` with the first items, and returns the button that adds more.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} draw
 * @param {number} [first] For a list in the drawer. One of the view starts as it was left.
 */
export function inPortions(parent, items, draw, first) {
  const [rows, list] = first ? [[first], 0] : [memory.rows, nextList()];
  const button = h("button.more", { type: "button", onclick: () => show(parent.childElementCount + ROWS_AT_ONCE) });
  /** @param {number} number */
  function show(number) {
    rows[list] = number;
    parent.append(...items.slice(parent.childElementCount, number).map(draw));
    fill(button, `Show more (${items.length - parent.childElementCount} left)`);
    button.hidden = parent.childElementCount === items.length;
  }
  show(rows[list] ?? ROWS_AT_ONCE);
  return button;
}
