// Draws what the address asks for.

/** @import { Child } from "./types.js" */
import { changed, get } from "#address";
import { blast } from "#blast";
import { buildChrome, closeMenus, followAddress } from "#chrome";
import { byId, fill, h } from "#dom";
import { closeDrawer, drawer } from "#drawer";
import { closePopover, hideTooltip } from "#floating";
import { disputes, orphans, review, search } from "#lists";
import { overview } from "#overview";
import { empty, prose } from "#parts";

/** @type {Map<string, () => Promise<Child>>} */
const VIEWS = new Map(Object.entries({ overview, search, blast, review, disputes, orphans }));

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
    const view = await (VIEWS.get(get("view")) ?? overview)().catch(failure);
    if (mine !== turn) return;
    const hadFocus = main.contains(document.activeElement) || aside.contains(document.activeElement);
    fill(main, view);
    main.scrollTop = 0;
    if (hadFocus) main.focus();
    drawn = address;
    document.title = `${main.querySelector("h1, h2")?.textContent} · cr`;
  }
  const inspected = await drawer();
  if (mine !== turn) return;
  showDrawer(inspected);
  main.setAttribute("aria-busy", "false");
  main.dataset.shows = location.hash;
}

/** @param {Child} content */
function showDrawer(content) {
  const wasOpen = !aside.hidden;
  if (content && !wasOpen) opener = document.activeElement;
  fill(aside, content);
  aside.hidden = !content;
  if (content && !byId("filters").contains(document.activeElement)) aside.focus();
  if (!content && wasOpen && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  aside.scrollTop = 0;
}

/** @param {Error} error */
function failure(error) {
  return empty("This view cannot be shown", h("p", {}, prose(error.message)), h("a.button", { href: "#" }, "Overview"));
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
addEventListener("hashchange", draw);
buildChrome();
await draw();
