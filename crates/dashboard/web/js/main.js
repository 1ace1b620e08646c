// Draws what the address asks for.

/** @import { Child } from "./types.js" */
import { changed, FILTERS, get } from "#address";
import { blast } from "#blast";
import { fitDrawing } from "#canvas";
import { buildChrome, closeMenus, followAddress, offerRepositories } from "#chrome";
import { forgetReplies, hasChanged } from "#data";
import { byId, fill, h } from "#dom";
import { closeDrawer, drawer } from "#drawer";
import { resolveFilters } from "#filters";
import { closePopover, hideTooltip } from "#floating";
import { orphans, search } from "#lists";
import { memory, recall } from "#memory";
import { overview } from "#overview";
import { clusters, empty, prose } from "#parts";
import { policies } from "#policies";
import { disputes, review } from "#queues";

/** @type {Map<string, () => Promise<Child>>} */
const VIEWS = new Map(Object.entries({ overview, search, blast, review, disputes, orphans, policies }));

const [main, aside] = [byId("view"), byId("drawer")];

/** The address of the view that is drawn, without what is only for the drawer. */
let drawn = "";
let turn = 0;

/** Where the focus goes back to when the drawer closes. @type {Element | null} */
let opener = null;

async function draw() {
  const mine = ++turn;
  closePopover();
  hideTooltip();
  followAddress();
  main.setAttribute("aria-busy", "true");
  const address = changed({ inspect: "", cluster: "" });
  if (address !== drawn) {
    if (drawn) memory.scroll = main.scrollTop;
    drawn = "";
    forgetReplies();
    const view = await built(address).catch(failure);
    if (mine !== turn) return;
    const hadFocus = main.contains(document.activeElement) || aside.contains(document.activeElement);
    fill(main, view);
    fitDrawing();
    main.scrollTop = memory.scroll;
    if (hadFocus) main.focus({ preventScroll: true });
    drawn = address;
    document.title = `${main.querySelector("h1, h2")?.textContent} · cr`;
  }
  const inspected = await drawer();
  if (mine !== turn) return;
  showDrawer(inspected);
  main.setAttribute("aria-busy", "false");
  main.dataset.shows = location.hash;
}

/** @param {string} address */
async function built(address) {
  recall(address);
  clusters.clear();
  await resolveFilters().finally(offerRepositories);
  return (VIEWS.get(get("view")) ?? overview)();
}

/** Draws the view again if an analysis has changed it. */
async function refresh() {
  if (!drawn || document.hidden || !(await hasChanged())) return;
  [memory.scroll, drawn] = [main.scrollTop, ""];
  await draw();
}

/** @param {Child} content */
function showDrawer(content) {
  const wasOpen = !aside.hidden;
  if (content && !wasOpen) opener = document.activeElement;
  fill(aside, content);
  aside.hidden = !content;
  fitDrawing();
  if (content && !byId("filters").contains(document.activeElement)) aside.focus();
  if (!content && wasOpen && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  aside.scrollTop = 0;
}

/** @param {Error} error */
function failure(error) {
  const unfiltered = changed(Object.fromEntries(FILTERS.map((key) => [key, ""])));
  const way = FILTERS.some(get)
    ? h("a.button", { href: unfiltered }, "Clear filters")
    : h("a.button", { href: "#" }, "Overview");
  return empty("This view cannot be shown", h("p", {}, prose(error.message)), way);
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    hideTooltip();
    if (!closePopover() && !closeMenus() && !aside.hidden) closeDrawer();
  } else if (event.key === "/" && !(event.target instanceof HTMLInputElement)) {
    event.preventDefault();
    byId("search").focus();
  }
});
// A link to the view that is shown changes no address.
document.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")?.hash === location.hash) void refresh();
});
document.addEventListener("visibilitychange", refresh);
addEventListener("focus", refresh);
addEventListener("hashchange", draw);
buildChrome();
await draw();
