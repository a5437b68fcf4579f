// Opens reports in headless Chromium, offline. CUBENET is the program, and CHROMIUM the browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const NAME = "<script>window.ran=1</script> & a_b 50% </option><!--";
const EXPERIMENT = `kind = "atape"
name = "${NAME}"
topology = [{ kind = "hhc", m = 2, name = "${NAME}" }, "dual-cube:m=3"]
grouping = ["block", "gcs"]
k = [16, 4]
trace = true
`;
const folder = mkdtempSync(join(tmpdir(), "cubenet-"));
let browser, page, problems;

/** The hops of each clock and the first clock of each round, worked out from the trace alone. */
function replay() {
  const rows = readFileSync(join(folder, "out/traces/point-0000.csv"), "utf8").trim().split("\n").slice(1);
  const [hops, rounds] = [[], new Set()];
  for (const [, , , , start, path] of rows.map((row) => row.split(","))) {
    rounds.add(Number(start));
    const nodes = path.split(" ");
    nodes.slice(1).forEach((to, hop) => (hops[Number(start) + hop] ??= []).push(`${nodes[hop]} → ${to}`));
  }
  const repeated = hops.map((links) => links.filter((link, at) => links.indexOf(link) < at));
  return { hops, repeated, rounds: [...rounds] };
}

const clock = async () => Number(await page.inputValue("#clock"));

before(async () => {
  writeFileSync(join(folder, "e.toml"), EXPERIMENT);
  for (const words of [["run", "e.toml", "--out", "out"], ["report", "out", "--out", "alone/report.html"]]) {
    execFileSync(process.env.CUBENET, words, { cwd: folder, stdio: "pipe" });
  }
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
});

beforeEach(async () => {
  page = await browser.newPage({ offline: true });
  problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => /^data:|report\.html$/.test(request.url()) || problems.push(request.url()));
  await page.goto(pathToFileURL(join(folder, "alone/report.html")).href);
});

afterEach(async () => {
  await page.close();
  assert.deepEqual(problems, []);
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

test("names stay text, and every figure loads", async () => {
  assert.equal(await page.title(), NAME);
  for (const selector of ["h1", "tbody td:nth-child(2)", "option", "pre", "dl"]) {
    assert.ok((await page.locator(selector).first().textContent()).includes(NAME), selector);
  }
  assert.equal(await page.evaluate(() => window.ran), undefined);
  const widths = await page.$$eval("img", (images) => images.map((image) => image.naturalWidth));
  assert.ok(widths.length >= 2 && widths.every((width) => width > 200));
});

test("the table sorts by value from the keyboard, with empty cells last", async () => {
  const place = (await page.locator("th").allTextContents()).indexOf("messages") + 1;
  const cells = () => page.locator(`tbody td:nth-child(${place})`).allTextContents();
  await page.focus(`th:nth-child(${place}) button`);
  await page.keyboard.press("Enter");
  assert.deepEqual(await cells(), ["12", "12", "12", "240", "240", "240", "", ""]);
  await page.keyboard.press("Space");
  assert.deepEqual(await cells(), ["240", "240", "240", "12", "12", "12", "", ""]);
});

test("N visits every collision of the trace, and P goes back", async () => {
  const { hops, repeated } = replay();
  const clocks = repeated.flatMap((links, at) => (links.length > 0 ? [at] : []));
  assert.ok(clocks.length > 2);
  for (const at of clocks) {
    await page.keyboard.press("n");
    assert.equal(await clock(), at);
    const listed = await page.locator("#collisions li").allTextContents();
    assert.deepEqual(listed.map((text) => text.match(/^Link (.*?):/)[1]).sort(), repeated[at].sort());
    assert.equal(await page.locator(".message").count(), hops[at].length);
    assert.ok((await page.locator(".link.colliding").count()) > 0);
  }
  await page.keyboard.press("n");
  assert.match(await page.textContent("#status"), /No later collision/);
  await page.keyboard.press("p");
  assert.equal(await clock(), clocks.at(-2));
});

test("keys step through clocks and rounds", async () => {
  const { rounds } = replay();
  const steps = [["ArrowLeft", 0], ["ArrowRight", 1], ["r", 0], ["]", rounds[1]], ["]", rounds[2]], ["]", rounds[3]], ["[", rounds[2]]];
  for (const [key, expected] of steps) {
    await page.keyboard.press(key);
    assert.equal(await clock(), expected, key);
  }
});

test("playing moves the messages, and pausing stops the clock", async () => {
  const [first, last] = await page.evaluate(async () => {
    document.querySelector("[data-action=next-clock]").click();
    const dot = document.querySelector(".message");
    const place = () => `${dot.getAttribute("cx")} ${dot.getAttribute("cy")}`;
    const first = place();
    await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), 200));
    return [first, place()];
  });
  assert.notEqual(first, last);
  await page.keyboard.press("k");
  await page.waitForFunction(() => document.querySelector("#clock").valueAsNumber >= 3);
  await page.keyboard.press("k");
  assert.equal(await page.getAttribute("#play", "aria-pressed"), "false");
});

test("the menu reaches another point from the keyboard", async () => {
  await page.focus("#point");
  await page.keyboard.press("End");
  assert.match(await page.textContent("#totals"), /12 messages/);
  assert.equal(await page.locator(".node").count(), 128);
});
