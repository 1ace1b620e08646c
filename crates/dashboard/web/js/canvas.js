// A drawing that fits its frame, and can be dragged and zoomed. Where it would be too small to read, its cards are stacked.

/** @import { Card, Child, Point, Spoke } from "./types.js" */
import { fill, h, svg } from "#dom";
import { opensPopover } from "#floating";
import { icon, kindIcon } from "#icons";
import { memory } from "#memory";
import { breakable, dot, kindAndContext } from "#parts";

/** How many characters of a name fit on a card without wrapping. */
const ONE_LINE = 17;
const PADDING = 20;
const ZOOM = { least: 0.15, readable: 0.75, most: 2.5, fitted: 1.1, step: 1.25 };
/** A wider window has room to zoom and drag in. */
const NARROW = 900;

/** Of the drawing that is shown. Call it when its frame has come into the page, or has changed its width. */
export let fitDrawing = () => {};
addEventListener("resize", () => fitDrawing());

/**
 * @param {string} label
 * @param {{ left: number, top: number, width: number, height: number }} bounds
 * @param {SVGElement[]} lines
 * @param {Child[]} cards
 * @param {() => Child} stacked The same cards, in rows under headings.
 */
export function canvas(label, bounds, lines, cards, stacked) {
  const arrow = { id: "arrow", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 9, markerHeight: 9, orient: "auto" };
  const marker = svg("marker", { ...arrow, markerUnits: "userSpaceOnUse" }, svg("path", { d: "M0 .5L8 4 0 7.5z" }));
  const sheet = roving(h("div.sheet", {}, svg("svg.lines", { "aria-hidden": "true" }, marker, lines), cards));
  const [view, own] = [{ x: 0, y: 0, scale: 1 }, memory];
  const draw = () => (sheet.style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.scale})`);

  function fit() {
    const width = frame.clientWidth;
    const scale = Math.max(Math.min((width - 2 * PADDING) / bounds.width, ZOOM.fitted), ZOOM.least);
    const [isStacked, height] = [innerWidth < NARROW && scale < ZOOM.readable, bounds.height * scale + 2 * PADDING];
    if (isStacked !== frame.classList.contains("stacked"))
      fill(frame, isStacked ? roving(h("div.loose", {}, stacked())) : sheet);
    frame.classList.toggle("stacked", (controls.hidden = isStacked));
    frame.style.minHeight = isStacked ? "" : `${height}px`;
    const x = width / 2 - (bounds.left + bounds.width / 2) * scale;
    Object.assign(view, own.zoom ?? { x, y: frame.clientHeight / 2 - (bounds.top + bounds.height / 2) * scale, scale });
    draw();
  }

  /** @param {number} factor */
  function zoom(factor, x = frame.clientWidth / 2, y = frame.clientHeight / 2) {
    const by = Math.min(ZOOM.most, Math.max(ZOOM.least, view.scale * factor)) / view.scale;
    own.zoom = {
      ...Object.assign(view, { x: x - (x - view.x) * by, y: y - (y - view.y) * by, scale: view.scale * by }),
    };
    draw();
  }

  /** @type {(x: number, y: number) => void} */
  const pan = (x, y) => {
    own.zoom = { ...Object.assign(view, { x: view.x + x, y: view.y + y }) };
    draw();
  };

  const listeners = {
    onpointerdown: (/** @type {PointerEvent} */ event) => {
      if (!(/** @type {Element} */ (event.target).closest("button, .stacked")))
        frame.setPointerCapture(event.pointerId);
    },
    onpointermove: (/** @type {PointerEvent} */ event) => {
      if (frame.hasPointerCapture(event.pointerId)) pan(event.movementX, event.movementY);
    },
    onwheel: (/** @type {WheelEvent} */ event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const { left, top } = frame.getBoundingClientRect();
      zoom(Math.exp(-event.deltaY / 300), event.clientX - left, event.clientY - top);
    },
    // A card that takes the focus outside the frame is brought to its middle.
    onfocusin: (/** @type {FocusEvent} */ { target }) => {
      const [it, box] = [/** @type {Element} */ (target).getBoundingClientRect(), frame.getBoundingClientRect()];
      if (it.right > box.left && it.left < box.right && it.bottom > box.top && it.top < box.bottom) return;
      pan(box.left + box.width / 2 - it.left, box.top + box.height / 2 - it.top);
    },
    onpointerover: (/** @type {PointerEvent} */ { target }) => {
      const id = /** @type {Element} */ (target).closest("[data-id]")?.getAttribute("data-id");
      for (const line of lines) line.classList.toggle("lit", !!id && !!line.dataset.ends?.split("\n").includes(id));
    },
  };
  const frame = h("div.canvas", { role: "group", "aria-label": label, ...listeners }, sheet);
  fitDrawing = () => void (frame.isConnected && fit());

  /** @type {(name: string, title: string, onclick: () => void) => HTMLElement} */
  const control = (name, title, onclick) =>
    h("button.square", { type: "button", "aria-label": title, "data-tip": title, onclick }, icon(name));
  const controls = h(
    "div.controls",
    {},
    control("minus", "Zoom out", () => zoom(1 / ZOOM.step)),
    control("plus", "Zoom in", () => zoom(ZOOM.step)),
    control("fit", "Fit", () => ((own.zoom = undefined), fit())),
  );
  return { frame, controls };
}

/** @type {Record<string, [x: number, y: number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Makes its buttons one stop of the Tab key. An arrow key goes to the nearest in its direction, and `n` and `p` through all.
 * @param {HTMLElement} container
 */
export function roving(container) {
  const buttons = [...container.querySelectorAll("button")];
  const choose = (/** @type {EventTarget | null | undefined} */ chosen) =>
    buttons.forEach((it) => (it.tabIndex = it === chosen ? 0 : -1));
  choose(buttons[0]);
  container.addEventListener("focusin", ({ target }) => choose(target));
  container.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const [from, arrow] = [/** @type {HTMLButtonElement} */ (event.target), ARROWS[event.key]];
    const turn = { n: 1, p: -1 }[event.key];
    const next = arrow
      ? nearest(from, buttons, arrow)
      : turn && buttons.at((buttons.indexOf(from) + turn) % buttons.length);
    if (arrow || turn) event.preventDefault();
    if (next) next.focus();
  });
  return container;
}

/**
 * @param {HTMLElement} from
 * @param {HTMLElement[]} all
 * @param {[x: number, y: number]} direction
 */
function nearest(from, all, [x, y]) {
  const centre = (/** @type {HTMLElement} */ it) => {
    const box = it.getBoundingClientRect();
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  };
  const start = centre(from);
  const ahead = all.map((element) => {
    const [across, down] = [centre(element).x - start.x, centre(element).y - start.y];
    return { element, along: across * x + down * y, aside: Math.abs(across * y + down * x) };
  });
  return ahead.filter((it) => it.along > 1).sort((a, b) => a.along + 2 * a.aside - (b.along + 2 * b.aside))[0]?.element;
}

/**
 * @param {Card} card
 * @param {(string | false | null | undefined)[]} remarks The most important first.
 * @param {Spoke} [path] The card then has its tier.
 */
export function nodeCard(card, remarks, path) {
  const attributes = {
    ...opensPopover(card, path),
    "data-tip": `${card.name}\n${kindAndContext(card)}`,
    "data-kind": card.kind,
  };
  const mark = path ? dot(path.quality) : card.showsTier && dot(card.quality);
  // A file is told by the end of its path.
  const name = card.kind === "SourceFile" ? (card.name.split("/").at(-1) ?? "") : card.name;
  return h(
    path?.mayBreak ? "button.card.doubtful" : "button.card",
    attributes,
    face(kindIcon(card), name, remarks.filter(Boolean).join(" · ")),
    mark,
  );
}

/**
 * @param {SVGElement} picture
 * @param {string} name
 * @param {string} caption
 */
export function face(picture, name, caption) {
  return [
    h(name.length > ONE_LINE ? "span.name.long" : "span.name", {}, name.length > ONE_LINE ? breakable(name) : name),
    h("span.caption", {}, picture, h("span", {}, caption)),
  ];
}

/**
 * Centres an element on a point of the sheet.
 * @param {HTMLElement} element
 * @param {Point} point
 */
export function at(element, { x, y }) {
  element.classList.add("placed");
  Object.assign(element.style, { left: `${x}px`, top: `${y}px` });
  return element;
}
