// What surrounds every view: navigation, search, the theme and the shared filters. Each is built once, and follows the
// address, so that typing in it is never interrupted.

import { changed, FILTERS, filters, get, getList, go, link } from "#address";
import { boot } from "#data";
import { byId, fill, h } from "#dom";
import { repositories } from "#filters";
import { icon } from "#icons";

const TABS = {
  overview: "Overview",
  search: "Facts",
  review: "Review",
  disputes: "Disputes",
  orphans: "Orphans",
  policies: "Policies",
};
const TYPING_PAUSE = 180;

/** @type {(() => void)[]} */
const followers = [];

export function followAddress() {
  followers.forEach((follow) => follow());
}

export function buildChrome() {
  const brand = h("a.brand", { href: "#" }, icon("radius"), "cr");
  const tabs = h("nav", { "aria-label": "Views" }, Object.entries(TABS).map(tab));
  fill(byId("top"), skipButton(), brand, tabs, searchBox(), themeSwitch());

  const tiers = boot.tiers.map(({ id, shown }, place) => ({
    id,
    shown: place ? `${shown} or better` : `${shown} only`,
  }));
  const clear = h("a", {}, "Clear filters");
  followers.push(() => {
    clear.hidden = Object.keys(filters()).length === 0;
    clear.setAttribute("href", changed(Object.fromEntries([...FILTERS, "only"].map((key) => [key, ""]))));
  });
  fill(
    byId("filters"),
    menu(
      "label",
      "Label",
      "checkbox",
      boot.labels.map((id) => ({ id, shown: id })),
    ),
    menu("quality", "At least", "radio", [{ id: "", shown: "Any" }, ...tiers]),
    menu("tier", "Tier", "checkbox", boot.tiers),
    menu("source", "Source", "checkbox", boot.sources),
    field("repo", "Repository", "repositories"),
    h("datalist", { id: "repositories" }),
    field("extractor", "Extractor"),
    field("env", "Environment"),
    option("history", "checkbox", { id: "1", shown: "History" }),
    clear,
  );
  document.addEventListener("pointerdown", ({ target }) => closeMenus(/** @type {Node} */ (target)));
  document.addEventListener("focusin", ({ target }) => closeMenus(/** @type {Node} */ (target)));
}

export function offerRepositories() {
  fill(
    byId("repositories"),
    [...repositories.values()].map((value) => h("option", { value })),
  );
}

function skipButton() {
  const first = () => /** @type {HTMLElement | null} */ (document.querySelector("main .card[tabindex='0']"));
  return h("button.skip", { type: "button", onclick: () => (first() ?? byId("view")).focus() }, "Skip to the content");
}

/**
 * Returns whether one was open.
 * @param {Node} [except]
 */
export function closeMenus(except) {
  const open = [...byId("filters").querySelectorAll("details")].filter((it) => it.open && !it.contains(except ?? null));
  if (!except) open[0]?.querySelector("summary")?.focus();
  open.forEach((it) => (it.open = false));
  return open.length > 0;
}

/** @param {[string, string]} entry */
function tab([view, title]) {
  const element = h("a", {}, title);
  followers.push(() => {
    element.setAttribute("href", link(view));
    element.setAttribute("aria-current", (get("view") || "overview") === view ? "page" : "false");
  });
  return element;
}

function searchBox() {
  let timer = 0;
  const search = () => {
    const address = link("search", { q: input.value });
    if (get("view") === "search") location.replace(address);
    else location.hash = address;
  };
  const oninput = () => (clearTimeout(timer), (timer = window.setTimeout(search, TYPING_PAUSE)));
  const attributes = { id: "search", type: "search", placeholder: "Search by name", "aria-label": "Search", oninput };
  const input = /** @type {HTMLInputElement} */ (h("input", { ...attributes, autocomplete: "off" }));
  followers.push(() => void (document.activeElement === input || (input.value = get("q"))));
  return h("label.search", {}, icon("search"), input, h("kbd", { "aria-hidden": "true" }, "/"));
}

function themeSwitch() {
  const root = document.documentElement;
  root.dataset.theme = remembered() ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  const onclick = () => {
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    remembered(root.dataset.theme);
  };
  return h("button.square", { type: "button", "aria-label": "Switch between light and dark", onclick }, icon("theme"));
}

/** @param {string} [theme] */
function remembered(theme) {
  try {
    if (theme) localStorage.setItem("cr-theme", theme);
    return localStorage.getItem("cr-theme");
  } catch {
    // A sandboxed frame has no storage.
    return null;
  }
}

/**
 * @param {string} key
 * @param {string} title
 * @param {"checkbox" | "radio"} type
 * @param {{ id: string, shown: string }[]} choices
 */
function menu(key, title, type, choices) {
  const summary = h("summary");
  followers.push(() => {
    const chosen = choices.filter((it) => getList(key).includes(it.id)).map((it) => it.shown);
    fill(
      summary,
      title,
      chosen.length > 0 && h("b", {}, chosen.length > 2 ? `${chosen.length} chosen` : chosen.join(", ")),
    );
  });
  const options = h(
    "div",
    { role: "group", "aria-label": title },
    choices.map((it) => option(key, type, it)),
  );
  return h("details.menu", { "data-filter": key }, summary, options);
}

/**
 * @param {string} key
 * @param {"checkbox" | "radio"} type
 * @param {{ id: string, shown: string }} choice
 */
function option(key, type, { id, shown }) {
  const onchange = () => {
    const others = type === "radio" ? [] : getList(key).filter((it) => it !== id);
    go({ [key]: (input.checked ? [...others, id] : others).join(",") });
  };
  const input = /** @type {HTMLInputElement} */ (h("input", { type, name: key, onchange }));
  followers.push(() => (input.checked = id ? getList(key).includes(id) : !get(key)));
  return h("label.option", {}, input, shown);
}

/**
 * @param {string} key
 * @param {string} title
 * @param {string} [list] The id of its suggestions.
 */
function field(key, title, list) {
  const onchange = () => go({ [key]: input.value.trim(), open: "" });
  const attributes = { type: "text", placeholder: title, "aria-label": title, spellcheck: "false", list, onchange };
  const input = /** @type {HTMLInputElement} */ (h("input", attributes));
  let followed = "";
  // A view that is drawn again must not wipe what is being typed.
  followers.push(() => void (followed === get(key) || (input.value = followed = get(key))));
  return input;
}
