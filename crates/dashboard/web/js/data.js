// Asks the server, or looks in the answers that an offline page carries.

/** @import { Answers, Boot, Card } from "./types.js" */
import { byId } from "#dom";

/** @type {[string[], unknown]} */
const [strings, packed] = JSON.parse(byId("boot").textContent ?? "");

export const boot = /** @type {Boot} */ (unpack(packed));

/**
 * Undoes `packed` in page.rs.
 * @param {unknown} value
 * @returns {unknown}
 */
function unpack(value) {
  if (typeof value === "string") return value.startsWith("~") ? strings[Number(value.slice(1))] : value;
  if (Array.isArray(value)) return value.map(unpack);
  if (!value || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map((entry) => entry.map(unpack)));
}

const cards = new Map(Object.entries(boot.cards));

/**
 * The card of a fact that an answer has named.
 * @param {string} id
 */
export function card(id) {
  return /** @type {Card} */ (cards.get(id));
}

/**
 * An answer has at least what passes the filters among `parameters`. Callers filter the rest out.
 * @template {keyof Answers} Question
 * @param {Question} question
 * @param {Record<string, string>} parameters
 * @returns {Promise<Answers[Question]>}
 */
export async function ask(question, parameters = {}) {
  if (boot.answers) return /** @type {Answers[Question]} */ (carried(boot.answers, question, parameters));
  const response = await fetch(`api/${question}?${new URLSearchParams(parameters)}`).catch(() => {
    throw new Error("The server does not answer. Start it again with `cr ui`.");
  });
  const body = await response.json();
  if (body.error) throw new Error(body.error);
  for (const [id, it] of Object.entries(body.cards)) cards.set(id, it);
  return body.answer;
}

/**
 * @param {Record<string, unknown>} answers
 * @param {string} question
 * @param {Record<string, string>} parameters
 */
function carried(answers, question, { id, page, q = "" }) {
  if (question === "search") {
    const found = [...cards.values()].filter((it) => it.isNode && it.name.toLowerCase().includes(q.toLowerCase()));
    return { found: found.map((it) => it.id), isCut: false };
  }
  const answer = answers[[question, id ?? page].filter(Boolean).join(" ")] ?? (page && answers["map 1"]);
  if (!answer) throw new Error(`This page has nothing named ${id}.`);
  return answer;
}
