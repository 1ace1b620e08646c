// What scripts/bench-dashboard runs. Each time is the median of several runs.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "./visitor.js";

const LIMITS = { firstView: 3, tenfold: 12 };
const [cr = "", ...repositories] = process.argv.slice(2);
const [folder, browser] = [mkdtempSync(join(tmpdir(), "cr-dashboard-")), await launch()];

/**
 * @param {number} runs
 * @param {() => Promise<number>} measure
 */
async function median(runs, measure) {
  const all = [];
  for (let run = 0; run < runs; run++) all.push(await measure());
  return all.sort((a, b) => a - b)[runs >> 1] ?? 0;
}

/**
 * From the start of loading until the frame after the overview is in the page.
 * @param {string} file
 */
async function firstView(file) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(pathToFileURL(file).href, { waitUntil: "commit" });
  const time = await page.waitForFunction(
    () => document.querySelector("main[data-shows] .figures") && performance.now(),
  );
  return Number(await time.jsonValue().finally(() => page.close()));
}

/** @param {string} path */
async function measured(path) {
  const [store, page] = [join(folder, `${basename(path)}.db`), join(folder, `${basename(path)}.html`)];
  const run = (/** @type {string[]} */ ...args) =>
    execFileSync(cr, [...args, "--db", store], { stdio: "ignore", cwd: folder });
  run("analyze", "code", path, "--no-cache");
  const writing = await median(3, async () => {
    const start = performance.now();
    run("ui", "--out", page);
    return performance.now() - start;
  });
  const it = { megabytes: statSync(page).size / 1e6, writing, firstView: await median(7, () => firstView(page)) };
  console.log(
    `| ${basename(path)} | ${it.megabytes.toFixed(2)} | ${writing.toFixed(0)} | ${it.firstView.toFixed(0)} |`,
  );
  return it;
}

/** @param {number} size */
function fleet(size) {
  execFileSync("scripts/generate-fleet", [join(folder, `fleet-${size}`), "--repositories", String(size)]);
  return measured(join(folder, `fleet-${size}`));
}

/**
 * @param {string} what
 * @param {number} ratio
 * @param {number} limit
 */
function judge(what, ratio, limit) {
  console.log(`${what}: ${ratio.toFixed(2)}, and the limit is ${limit}`);
  if (ratio > limit) process.exitCode = 1;
}

try {
  console.log("| Graph | MB | Writing, ms | First view, ms |\n| --- | ---: | ---: | ---: |");
  const example = await measured(join(process.cwd(), "examples/shop"));
  const others = [];
  for (const path of repositories) others.push({ name: basename(path), ...(await measured(path)) });
  const [small, large] = [await fleet(100), await fleet(1000)];
  others.forEach((it) => judge(`First view of ${it.name}`, it.firstView / example.firstView, LIMITS.firstView));
  judge("Size of ten times the fleet", large.megabytes / small.megabytes, LIMITS.tenfold);
  judge("Writing ten times the fleet", large.writing / small.writing, LIMITS.tenfold);
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
