// The popover that a click opens, and the tooltip of whatever has `data-tip`.

/** @import { Card, Child, Spoke } from "./types.js" */
import { blastLink, inspectLink } from "#address";
import { byId, fill, h } from "#dom";
import { kindWord } from "#icons";
import { source, tierWord } from "#parts";

const MARGIN = 8;
const popover = byId("popover");
const tooltip = byId("tooltip");

/** @type {HTMLElement | undefined} */
let opener;

/**
 * The attributes of a button that stands for a fact in a drawing.
 * @param {Card} card
 * @param {Spoke} [path] That by which it depends on the centre.
 */
export function opensPopover(card, path) {
  const inspect = () => inspectLink(card.id);
  return {
    type: "button",
    "aria-haspopup": "dialog",
    "data-id": card.id,
    ondblclick: () => (location.hash = inspect()),
    onclick: (/** @type {MouseEvent} */ event) => {
      const line = path
        ? [path.mayBreak ? "May break · " : "Breaks · ", tierWord(path.quality), " path"]
        : [card.showsTier ? tierWord(card.quality) : kindWord(card.kind), ` · ${source(card.source).shown}`];
      const radius = card.isNode && h("a.button.small", { href: blastLink(card.id) }, "Blast radius");
      openPopover(event, card.name, line, [h("a.button.small", { href: inspect() }, "Inspect"), radius]);
    },
  };
}

/**
 * @param {MouseEvent} event
 * @param {string} name
 * @param {Child} line
 * @param {Child} actions
 */
export function openPopover(event, name, line, actions) {
  opener = /** @type {HTMLElement} */ (event.currentTarget);
  fill(popover, h("span.line", {}, line), actions);
  popover.setAttribute("aria-label", name);
  tooltip.hidden = true;
  float(popover, opener);
  popover.querySelector("a")?.focus({ preventScroll: true });
}

/** Returns whether it was open. */
export function closePopover() {
  if (popover.hidden) return false;
  if (popover.contains(document.activeElement)) opener?.focus({ preventScroll: true });
  popover.hidden = true;
  return true;
}

export function hideTooltip() {
  tooltip.hidden = true;
}

/**
 * Below the anchor, or above it where there is no room.
 * @param {HTMLElement} box
 * @param {Element} anchor
 */
function float(box, anchor) {
  box.hidden = false;
  box.style.left = "0";
  const [at, { width, height }] = [anchor.getBoundingClientRect(), box.getBoundingClientRect()];
  const left = Math.min(at.left + at.width / 2 - width / 2, document.documentElement.clientWidth - width - MARGIN);
  const fitsBelow = at.bottom + height + 2 * MARGIN < innerHeight;
  box.style.left = `${Math.max(MARGIN, left)}px`;
  box.style.top = `${fitsBelow ? at.bottom + MARGIN : at.top - height - MARGIN}px`;
}

/** @param {Event} event */
function showTooltip({ target }) {
  const anchor = target instanceof Element && popover.hidden ? target.closest("[data-tip]") : null;
  tooltip.hidden = true;
  if (anchor) {
    fill(tooltip, anchor.getAttribute("data-tip"));
    float(tooltip, anchor);
  }
}

document.addEventListener("pointerover", showTooltip);
document.addEventListener("focusin", showTooltip);
document.addEventListener(
  "pointerdown",
  ({ target }) => popover.contains(/** @type {Node} */ (target)) || closePopover(),
);
document.addEventListener("wheel", () => (hideTooltip(), closePopover()), { passive: true });
// The popover is last in the document, so Tab would otherwise leave the drawing.
popover.addEventListener("keydown", (event) => {
  const edge = event.shiftKey ? popover.querySelector("a") : popover.lastElementChild;
  if (event.key === "Tab" && event.target === edge) closePopover();
});
