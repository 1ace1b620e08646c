// The rules of the architecture, as `cr policy` judges them.

/** @import { Policy, Violation } from "./types.js" */
import { inspectLink } from "#address";
import { ask, card } from "#data";
import { count, h } from "#dom";
import { chosenRepository, passes, repositories } from "#filters";
import * as parts from "#parts";

const VERDICTS = {
  fail: ["Fails", "danger"],
  unknown: ["Unknown", "warning"],
  "matches-nothing": ["Matches nothing", "warning"],
  pass: ["Passes", "plain"],
};

export async function policies() {
  const { policies, error } = await ask("policies");
  if (error) return parts.empty("The policies cannot be checked", h("pre", {}, error));
  if (policies.length === 0) {
    const remark = parts.prose(
      "Add some to `coderadius.yaml`. `cr policy --list` describes those that come with `cr`.",
    );
    return parts.empty(
      "There are no policies",
      h("p", {}, remark),
      parts.snippet("policies:\n  - use: one-writer-per-table"),
    );
  }
  const bears = (/** @type {Policy} */ it) =>
    !chosenRepository() ||
    !it.repo ||
    it.repo === chosenRepository() ||
    [...it.violations, ...it.unknown].some(isShown);
  const order = (/** @type {Policy} */ it) => Object.keys(VERDICTS).indexOf(it.verdict);
  const shown = policies.filter(bears).sort((a, b) => order(a) - order(b));
  if (shown.length === 0) return parts.nothing("No policy holds for this repository");
  const list = h("div.queue");
  const more = parts.inPortions(list, shown, policy);
  return [parts.title("Policies", "The rules of the architecture. A verdict is that of the whole graph."), list, more];
}

/** @param {Violation} it */
function isShown({ urn, tier, repo }) {
  const [node, repos] = [card(urn ?? ""), repo ? [repo] : undefined];
  const keys = ["repo", ...(tier ? ["quality", "tier"] : []), ...(tier && node ? ["label"] : [])];
  return passes({ labels: node?.labels ?? [], source: "", quality: tier ?? "exact", repos }, keys);
}

/** @param {Policy} it */
function policy(it) {
  const [word, colour] = it.verdict === "fail" && it.level === "warning" ? ["Warns", "warning"] : VERDICTS[it.verdict];
  const all = [...it.violations, ...it.unknown];
  const rows = all.filter(isShown);
  const counts = [
    count(it.violations.length, "violation"),
    it.unknown.length > 0 && `${it.unknown.length} unknown`,
    it.excepted.length > 0 && `${it.excepted.length} excepted`,
    rows.length < all.length && `${all.length - rows.length} filtered out`,
  ];
  const origin = [it.writtenAt, it.repo && repositories.size > 1 && repositories.get(it.repo)]
    .filter(Boolean)
    .join(" in ");
  const remarks = [it.because, ...it.notes].map((text) => text && h("p", {}, parts.prose(text)));
  const table = parts.table(["Violation", "Tier", "Service", "Team", "Place"], rows, (row) => [
    row.urn && card(row.urn)
      ? h("a.fact", { href: inspectLink(row.urn) }, parts.prose(row.message))
      : parts.prose(row.message),
    row.tier ? parts.tierWord(row.tier) : it.unknown.includes(row) && h("span.chip.warning", {}, "Unknown"),
    row.service,
    row.team,
    parts.place(row.repo ? { ...row, repo: row.repo } : null),
  ]);
  return parts.panel(
    it.id,
    [counts.filter(Boolean).join(" · "), h(`span.chip.${colour}`, {}, word)],
    h("div.inset.remarks", {}, remarks, h("p", {}, h("span.place", {}, origin))),
    rows.length > 0 && table,
  );
}
