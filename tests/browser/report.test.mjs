// Opens reports in headless Chromium. MUSTER names the program, and CHROMIUM the browser.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const { MUSTER = "muster", CHROMIUM } = process.env;
const folder = mkdtempSync(join(tmpdir(), "muster-"));
// Playwright itself turns off the browser's background requests.
const browser = await chromium.launch({
  executablePath: CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--disable-sync"],
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Writes a report and has `drive` use it. Fails on any complaint of the browser, on any request,
 * and on a chart that is blank.
 * @param {string[]} command
 * @param {(page: Page) => Promise<void>} drive
 */
async function withReport(command, drive) {
  const out = mkdtempSync(join(folder, "out-"));
  const cwd = fileURLToPath(new URL("scenarios", import.meta.url));
  const reply = spawnSync(MUSTER, [...command, "--out", out], { cwd, encoding: "utf8" });
  assert.ok(reply.status === 0 || reply.status === 1, reply.stderr);

  const address = pathToFileURL(join(out, "report.html")).href;
  const page = await browser.newPage({ viewport: { width: 1100, height: 900 }, offline: true });
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => faults.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(`error: ${error.stack}`));
  page.on("request", (request) => request.url() === address || faults.push(request.url()));
  await page.goto(address);
  assert.deepEqual(faults, []);
  assert.deepEqual(await blankFigures(page), []);
  assert.equal(await page.locator("h2").last().innerText(), "What this rests on");
  await drive(page);
  await page.setViewportSize({ width: 400, height: 800 });
  await page.pdf();
  assert.deepEqual(faults, []);
  await page.close();
}

/** @param {Page} page */
function blankFigures(page) {
  return page.locator("figure").evaluateAll((figures) =>
    figures
      .filter((figure) => {
        const canvas = figure.querySelector("canvas");
        const image = canvas?.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
        return !image?.data.some((byte) => byte > 0);
      })
      .map((figure) => figure.querySelector("figcaption")?.textContent),
  );
}

/**
 * What Chart.js was given to draw in the figure with that caption.
 * @param {Page} page
 * @param {string} caption
 * @returns {Promise<{axes: string[], sets: Record<string, any[]>}>}
 */
function plotted(page, caption) {
  const canvas = page.locator("figure", { hasText: caption }).first().locator("canvas");
  return canvas.evaluate((element) => {
    const chart = /** @type {any} */ (Chart.getChart(/** @type {HTMLCanvasElement} */ (element)));
    return {
      axes: ["x", "y"].map((axis) => chart.options.scales[axis].title.text),
      sets: Object.fromEntries(
        chart.data.datasets.map((/** @type {any} */ set) => [set.label ?? "", set.data]),
      ),
    };
  });
}

/**
 * The point of the timeline at a share of its time, halfway down.
 * @param {Page} page
 * @param {number} share
 * @returns {Promise<[number, number]>}
 */
async function onTimeline(page, share) {
  const canvas = page.locator(".timeline canvas");
  await canvas.scrollIntoViewIfNeeded();
  const box = await canvas.boundingBox();
  assert.ok(box);
  return [box.x + 96 + share * (box.width - 112), box.y + (box.height - 40) / 2];
}

test("run: the answer, the charts and users' names", () =>
  withReport(["run", "rivals.yaml"], async (page) => {
    assert.equal(await page.locator("h1").innerText(), "<img src=x onerror=alert(1)>");
    assert.match(
      await page.locator(".answer").innerText(),
      /^Every job succeeds.* 3\.00 over 1h30m/,
    );
    const victims = page.locator("section", { hasText: "Who preempted whom" }).locator("td");
    assert.deepEqual(await victims.allInnerTexts(), ["urgent", "</script><!--", "1", "10m"]);

    const cores = await plotted(page, "Pool one");
    assert.deepEqual(cores.axes, ["Time (minutes)", "CPU (cores)"]);
    assert.deepEqual(cores.sets.Allocated.at(-1), { x: 90, y: 4 });
    await page.getByRole("button", { name: "Memory 25%" }).click();
    const memory = await plotted(page, "Pool one");
    assert.equal(memory.axes[1], "Memory (GiB)");
    assert.deepEqual([memory.sets.Allocated[0].y, memory.sets.Available[0].y], [4, 16]);

    const backlog = (await plotted(page, "Jobs that wait")).sets["</script><!--"];
    const waiting = backlog.filter(({ y }) => y === 1).map(({ x }) => x);
    assert.deepEqual([waiting[0], waiting.at(-1)], [10, 29.75]);
    assert.equal(await page.locator("pre").innerText(), "muster run rivals.yaml --runs 1 --seed 1");
  }));

test("run: the timeline names what is pointed at, and zooms", () =>
  withReport(["run", "rivals.yaml"], async (page) => {
    const [status, range] = [page.locator(".status"), page.locator("output")];
    await page.mouse.move(...(await onTimeline(page, 5 / 90)));
    assert.match(await status.innerText(), /^<\/script>.* on one-1, 0s to 10m, preempted$/);
    assert.match(await page.locator(".legend").innerText(), /Pod preempted/);

    await page.mouse.move(...(await onTimeline(page, 12 / 90)));
    await page.mouse.down();
    await page.mouse.move(...(await onTimeline(page, 28 / 90)));
    await page.mouse.up();
    assert.match(await range.innerText(), /^1[12]m.* to 2[78]m/);
    await page.mouse.move(...(await onTimeline(page, 0.02)));
    assert.equal(await status.innerText(), "urgent-1-worker-0 on one-1, 10m to 30m, succeeded");

    await page.getByRole("button", { name: "Whole run" }).click();
    await page.getByRole("button", { name: "Zoom in" }).click();
    assert.equal(await range.innerText(), "22m30s to 1h7m30s");
    await page.locator(".timeline canvas").press("ArrowRight");
    assert.equal(await range.innerText(), "33m45s to 1h18m45s");
  }));

test("run: many placements are aggregated, and it says so", () =>
  withReport(["run", "crowd.yaml"], async (page) => {
    assert.equal(await page.getByText("Aggregated: 41,000 placements").count(), 1);
    await page.mouse.move(...(await onTimeline(page, 20.25 / 41)));
    assert.match(await page.locator(".status").innerText(), /100% full$/);
    await page.mouse.move(...(await onTimeline(page, 20.75 / 41)));
    assert.match(await page.locator(".status").innerText(), / 0% full$/);
  }));

test("run: a trace is set against its recorded waits", () =>
  withReport(["run", "replay.yaml"], async (page) => {
    const longest = page.locator("tr", { hasText: "Wait, max" }).locator("td");
    assert.deepEqual(await longest.allInnerTexts(), ["Wait, max", "4m10s", "3m20s", "-20.0%"]);
    const { sets } = await plotted(page, "Wait of each job");
    assert.deepEqual(sets.Job[1], { x: 50 / 60, y: 100 / 60 });
  }));

test("compare: the differences and the break-even", () =>
  withReport(
    ["compare", "queue.yaml", "--runs", "3", "--break-even", "nodePools.nodes.pricePerHour=1..3"],
    async (page) => {
      const answer = await page.locator(".answer").innerText();
      assert.match(answer, /^“half” is the best.* raises the longest wait .* the cost by 50%/);
      assert.deepEqual((await plotted(page, "Cost")).sets[""], [-10]);
      const { sets } = await plotted(page, "Cost in half");
      assert.deepEqual(sets.Difference.at(-1), { x: 3, y: -30 });
    },
  ));

test("plan: the frontier and the chosen point", () =>
  withReport(["plan", "queue.yaml"], async (page) => {
    const answer = await page.locator(".answer").innerText();
    assert.match(answer, /has 2 nodes in “nodes”, and costs 1,460 a month, 50% less than today/);
    const { sets } = await plotted(page, "The frontier");
    assert.deepEqual([sets["The plan"][0].x, sets.Today[0].x], [1460, 2920]);
    assert.ok(sets.Frontier.some(({ x }) => x === 1460));
  }));

test("plan: none will do", () =>
  withReport(["plan", "queue.yaml", "--vary", "nodePools.nodes.count=0..1"], async (page) => {
    assert.match(await page.locator(".answer").innerText(), /^No cluster .* is 3h and should be/);
  }));
