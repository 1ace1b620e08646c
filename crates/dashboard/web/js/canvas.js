// A drawing that fits its frame, and can be dragged and zoomed. Cards are buttons, so the keyboard reaches them.

/** @import { Card, Child, Point } from "./types.js" */
import { h, svg } from "#dom";
import { opensPopover } from "#floating";
import { icon, kindIcon } from "#icons";
import { dot } from "#parts";

/** How many characters of a name fit on a card without wrapping. */
const ONE_LINE = 19;
const CAPTION = 21;
const PADDING = 20;
const ZOOM = { least: 0.15, most: 2.5, fitted: 1.15, step: 1.25 };

/**
 * @param {string} label
 * @param {{ left: number, top: number, width: number, height: number }} bounds
 * @param {SVGElement[]} lines
 * @param {Child[]} cards
 */
export function canvas(label, bounds, lines, cards) {
  const arrow = { id: "arrow", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 9, markerHeight: 9, orient: "auto" };
  const marker = svg("marker", { ...arrow, markerUnits: "userSpaceOnUse" }, svg("path", { d: "M0 .5L8 4 0 7.5z" }));
  const sheet = h("div.sheet", {}, svg("svg.lines", { "aria-hidden": "true" }, marker, lines), cards);
  const view = { x: 0, y: 0, scale: 1 };
  const draw = () => (sheet.style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.scale})`);

  function fit() {
    const [width, height] = [frame.clientWidth, frame.clientHeight];
    const scale = Math.min((width - 2 * PADDING) / bounds.width, (height - 2 * PADDING) / bounds.height, ZOOM.fitted);
    view.scale = Math.max(scale, ZOOM.least);
    view.x = width / 2 - (bounds.left + bounds.width / 2) * view.scale;
    view.y = height / 2 - (bounds.top + bounds.height / 2) * view.scale;
    draw();
  }

  /** @param {number} factor */
  function zoom(factor, x = frame.clientWidth / 2, y = frame.clientHeight / 2) {
    const by = Math.min(ZOOM.most, Math.max(ZOOM.least, view.scale * factor)) / view.scale;
    Object.assign(view, { x: x - (x - view.x) * by, y: y - (y - view.y) * by, scale: view.scale * by });
    draw();
  }

  /** @type {(x: number, y: number) => void} */
  const pan = (x, y) => void (Object.assign(view, { x: view.x + x, y: view.y + y }), draw());

  const listeners = {
    onpointerdown: (/** @type {PointerEvent} */ event) => {
      if (!(/** @type {Element} */ (event.target).closest("button"))) frame.setPointerCapture(event.pointerId);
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
  new ResizeObserver(fit).observe(frame);

  /** @type {(name: string, title: string, onclick: () => void) => HTMLElement} */
  const control = (name, title, onclick) =>
    h("button.square", { type: "button", "aria-label": title, "data-tip": title, onclick }, icon(name));
  const controls = [
    control("minus", "Zoom out", () => zoom(1 / ZOOM.step)),
    control("plus", "Zoom in", () => zoom(ZOOM.step)),
    control("fit", "Fit", fit),
  ];
  return { frame, controls: h("div.controls", {}, controls) };
}

/**
 * @param {Card} card
 * @param {(string | false | null | undefined)[]} remarks If they do not fit together, the last that fits is shown.
 */
export function nodeCard(card, ...remarks) {
  const all = remarks.filter(Boolean).join(" · ");
  const caption = (all.length > CAPTION && remarks.findLast((it) => it && it.length <= CAPTION)) || all;
  const attributes = { ...opensPopover(card), "data-tip": `${card.name}\n${all}`, "data-kind": card.kind };
  return h("button.card", attributes, face(kindIcon(card), card.name, caption), card.showsTier && dot(card.quality));
}

/**
 * @param {SVGElement} picture
 * @param {string} name
 * @param {string} caption
 */
export function face(picture, name, caption) {
  const pieces = name.split(/(?<=[/.:_])/).map((piece) => [piece, h("wbr")]);
  return [
    h(name.length > ONE_LINE ? "span.name.long" : "span.name", {}, name.length > ONE_LINE ? pieces : name),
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
