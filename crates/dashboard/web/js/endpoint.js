// The drawer's sections on what starts code: who may call it, its fields, and what it goes on to touch.

/** @import { Child, Detail, Section, TraceStep } from "./types.js" */
import { card } from "#data";
import { count, h } from "#dom";
import * as parts from "#parts";

/** The properties that these sections show. */
export const SHOWN = [
  "auth",
  "middleware",
  "refusedBy",
  "takes",
  "requires",
  "returns",
  "requestTypes",
  "responseTypes",
];

/** @type {Record<string, string>} */
const AUTH = {
  required: "A request without credentials is refused.",
  none: "A request without credentials reaches the handler.",
  unknown: "It is not known whether a request without credentials is refused.",
};

/**
 * @param {Detail} detail
 * @param {string} name
 */
const property = (detail, name) => detail.properties.find(([key]) => key === name)?.[1] ?? [];

/** @type {Section} */
export function access(detail) {
  const [[auth], middleware, refusing] = [
    property(detail, "auth"),
    property(detail, "middleware"),
    property(detail, "refusedBy"),
  ];
  const step = (/** @type {string} */ name) =>
    h("li", {}, h("code", {}, name), refusing.includes(name) && h("span.chip", {}, "refuses"));
  const body = [
    h("p.rule", {}, AUTH[auth ?? ""]),
    middleware.length > 0 && [h("h4", {}, "Middleware, in order"), h("ol.steps", {}, middleware.map(step))],
  ];
  return auth && parts.section("Auth", body, h(auth === "required" ? "span.chip" : "span.chip.warning", {}, auth));
}

/** @type {Section} */
export function shapes(detail, it) {
  /** @type {(title: string, key: string, types: string) => Child} */
  const body = (title, key, types) => {
    const [fields, required] = [property(detail, key), key === "takes" ? property(detail, "requires") : []];
    const typeOf = new Map(property(detail, types).map((text) => /** @type {[string, string]} */ (text.split(" "))));
    const list = h("ul.fields");
    const row = (/** @type {string} */ field) =>
      field.includes("*")
        ? h("li.quiet", {}, `${field.split("*")[0]}… and perhaps more`)
        : h(
            "li",
            {},
            h("code", {}, field),
            h("span.quiet", {}, [typeOf.get(field), required.includes(field) && "required"].filter(Boolean).join(", ")),
          );
    return [
      h("h4", {}, title),
      fields.length ? [list, parts.inPortions(list, fields, row, 12)] : h("p.quiet.rule", {}, "No fields are known."),
    ];
  };
  const isKnown = it.kind === "APIEndpoint" && ["takes", "returns"].some((key) => property(detail, key).length > 0);
  return (
    isKnown &&
    parts.section("Fields", [body("Takes", "takes", "requestTypes"), body("Returns", "returns", "responseTypes")])
  );
}

/** @type {Section} */
export function trace({ trace }) {
  if (!trace) return null;
  const list = h("ul.trace");
  const more = parts.inPortions(list, trace.steps, traceStep, 20);
  const unseen = trace.gaps.first.map((it) =>
    h("p.quiet.unseen-place", {}, parts.prose(it.reason), " ", parts.place(it.place)),
  );
  return parts.section(
    "Goes on to",
    [trace.steps.length ? [list, more] : h("p.quiet", {}, "No table, channel or call was found on its way."), unseen],
    trace.gaps.open > 0 && h("span.chip.warning", {}, count(trace.gaps.open, "unseen place")),
  );
}

/**
 * @param {TraceStep} step
 * @returns {HTMLElement}
 */
function traceStep({ action, id, quality, place, steps }) {
  const line = h(
    "div",
    {},
    h("span", {}, h("span.quiet", {}, `${action} `), parts.factLink(card(id))),
    parts.tierWord(quality),
  );
  return h("li", {}, line, parts.place(place), steps.length > 0 && h("ul.trace", {}, steps.map(traceStep)));
}
