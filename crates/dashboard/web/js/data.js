// Asks the server, or unpacks the part of an offline page that has the answer. Both give the same form.

/** @import { Answers, Boot, Card, Part } from "./types.js" */
import { byId } from "#dom";

/** @type {Boot} */
export const boot = JSON.parse(byId("boot").textContent ?? "");

/** @type {Map<string, Card>} */
const cards = new Map();

/** @type {Map<number, Promise<Part>>} */
const unpacked = new Map();

/** What the server has said for the view that is shown, by address. @type {Map<string, string>} */
const replies = new Map();

/**
 * The card of a fact that an answer has named.
 * @param {string} id
 */
export const card = (id) => /** @type {Card} */ (cards.get(id));

/**
 * An answer has at least what passes the filters among `parameters`. Callers filter the rest out.
 * @template {keyof Answers} Question
 * @param {Question} question
 * @param {Record<string, string>} parameters
 * @returns {Promise<Answers[Question]>}
 */
export async function ask(question, parameters = {}) {
  const key = question === "map" || question === "fact" ? `${question} ${parameters.id ?? ""}`.trim() : question;
  const part = await (boot.parts
    ? carried(boot.parts, key)
    : served(`api/${question}?${new URLSearchParams(parameters)}`));
  return /** @type {Answers[Question]} */ (part.answers[boot.parts ? key : "asked"] ?? null);
}

export function forgetReplies() {
  replies.clear();
}

/** Whether the server would now answer one of the view's questions differently. */
export async function hasChanged() {
  for (const [url, text] of [...replies]) if ((await fetched(url).catch(() => text)) !== text) return true;
  return false;
}

/** @param {string} url */
async function served(url) {
  const text = await fetched(url).catch(() => {
    throw new Error("The server does not answer. Start it again with `cr ui`.");
  });
  replies.set(url, text);
  const body = JSON.parse(text);
  if (body.error) throw new Error(body.error);
  return withCards(body);
}

/** @param {string} url */
const fetched = async (url) => (await fetch(url)).text();

/**
 * @param {string[]} firstKeys
 * @param {string} key
 */
function carried(firstKeys, key) {
  const found = firstKeys.findLastIndex((first) => first <= key);
  const [number, part] = [Math.max(found, 0), unpacked.get(Math.max(found, 0))];
  return part ?? /** @type {Promise<Part>} */ (unpacked.set(number, decompressed(number)).get(number));
}

/**
 * Undoes `add` in offline.rs.
 * @param {number} number
 */
async function decompressed(number) {
  const binary = atob(byId(`part-${number}`).textContent ?? "");
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  /** @type {[string[], unknown]} */
  const [strings, value] = await new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).json();
  /** @type {(value: unknown) => unknown} */
  const unpack = (value) => {
    if (typeof value === "string") return value.startsWith("~") ? strings[Number(value.slice(1))] : value;
    if (Array.isArray(value)) return value.map(unpack);
    if (!value || typeof value !== "object") return value;
    return Object.fromEntries(Object.entries(value).map((entry) => entry.map(unpack)));
  };
  return withCards(/** @type {Part} */ (unpack(value)));
}

/** @param {Part} part */
function withCards(part) {
  for (const [id, it] of Object.entries(part.cards)) cards.set(id, { ...it, id });
  return part;
}
