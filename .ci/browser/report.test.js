// Opens reports in headless browsers. CUBENET is the program, and CHROMIUM and FIREFOX are the browsers.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const NAME = "<script>window.ran=1</script> & a_b 50% </option><!--";
const EXPERIMENTS = {
  out: `kind = "atape"
name = "${NAME}"
topology = [{ kind = "hhc", m = 2, name = "${NAME}" }, "dual-cube:m=3"]
grouping = ["block", "gcs"]
k = [16, 4]
trace = true`,
  plans: `kind = "atape"
topology = "hhc:m=2"
grouping = "random"
k = 8
schedule = ["matched", "optimized"]
replications = 2
trace = true`,
  collective: `kind = "collective"
topology = "hc:n=3"
collective = "all-gather"
algorithm = ["synthesized", "ring"]
parts = 1
trace = true`,
  sums: `kind = "collective"
topology = "fat-tree:k=2,n=2"
collective = "all-reduce"
algorithm = "recursive-doubling"
trace = true`,
  slow: `kind = "collective"
topology = "hhc:m=1"
collective = "all-gather"
external_bandwidth = "5 GB/s"
bytes = "1 MB"
parts = 1
trace = true`,
  jobs: `kind = "jobs"
topology = "hc:n=4"
allocator = "buddy"
workload = { kind = "poisson", jobs = 20000, load = [0.1, 0.3, 0.15, 0.2] }
replications = 3`,
};
const BROWSERS = {
  chrome: { executablePath: process.env.CHROMIUM, args: ["--no-sandbox", "--disable-quic"] },
  firefox: { executablePath: process.env.FIREFOX },
};
const folder = mkdtempSync(join(tmpdir(), "cubenet-"));
let page, problems;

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

const open = (name) => page.goto(pathToFileURL(join(folder, `${name}.html`)).href);
const texts = (selector) => page.$$eval(selector, (all) => all.map((element) => element.textContent));
const text = async (selector) => (await texts(selector))[0];
const count = async (selector) => (await texts(selector)).length;
const clock = () => page.$eval("#clock", (slider) => slider.valueAsNumber);
const press = (key) => page.keyboard.press(key);
const column = async (name) => (await texts("th")).findIndex((heading) => heading.startsWith(name)) + 1;

/** Chooses as a user would, so that the browser remembers it. */
async function choose(downward) {
  await page.focus("#point");
  for (let step = 0; step < downward; step++) await press("ArrowDown");
}

before(() => {
  for (const [name, experiment] of Object.entries(EXPERIMENTS)) {
    writeFileSync(join(folder, `${name}.toml`), experiment);
    for (const words of [["run", `${name}.toml`, "--out", name], ["report", name, "--out", `${name}.html`]]) {
      execFileSync(process.env.CUBENET, words, { cwd: folder, stdio: "pipe" });
    }
  }
});

after(() => rmSync(folder, { recursive: true }));

for (const [name, options] of Object.entries(BROWSERS)) {
  describe(name, () => {
    let browser;
    before(async () => (browser = await puppeteer.launch({ browser: name, ...options })));
    after(() => browser?.close());

    beforeEach(async () => {
      page = await browser.newPage();
      problems = [];
      page.on("pageerror", (error) => problems.push(error.message));
      page.on("console", (message) => problems.push(message.text()));
      page.on("request", (request) => /^data:|^file:.*\.html$/.test(request.url()) || problems.push(request.url()));
      await page.setViewport({ width: 1200, height: 800 });
      await open("out");
    });

    afterEach(async () => {
      await page.close();
      assert.deepEqual(problems, []);
    });

    testPage();
    testTable(name);
    testPlayer();
  });
}

function testPage() {
  test("names stay text, and every figure loads", async () => {
    assert.equal(await page.title(), NAME);
    for (const selector of ["h1", "tbody td:nth-child(2)", "option", "pre", "#experiment dl"]) {
      assert.ok((await text(selector)).includes(NAME), selector);
    }
    assert.equal(await page.evaluate(() => window.ran), undefined);
    const widths = await page.$$eval("img", (images) => images.map((image) => image.naturalWidth));
    assert.ok(widths.length >= 2 && widths.every((width) => width > 200));
  });

  test("the chosen point stays through a reload and Back", async () => {
    const isThird = () => document.querySelector("#point").selectedIndex === 2 && / 0 collisions/.test(document.querySelector("#totals").textContent);
    await choose(2);
    await page.reload();
    await page.waitForFunction(isThird);
    await open("jobs");
    // Firefox tells its driver of no load when it takes a page from its cache.
    await page.evaluate(() => history.back());
    await page.waitForSelector("#totals");
    await page.waitForFunction(isThird);
  });

  test("a key brings the picture into view", async () => {
    await page.setViewport({ width: 1200, height: 500 });
    await press("n");
    const { top, bottom } = await page.$eval("#stage", (stage) => stage.getBoundingClientRect().toJSON());
    assert.ok(Math.min(bottom, 500) - Math.max(top, 0) > 300);
  });

  test("a narrow window shows the picture and the list of collisions together", async () => {
    await page.setViewport({ width: 500, height: 700 });
    await press("n");
    const box = (selector) => page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());
    assert.ok((await box("#collisions")).bottom - (await box("#stage")).top < 700);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });
}

function testTable(browser) {
  test("the table sorts by value from the keyboard, with empty cells last, and N still works", async () => {
    const place = await column("messages");
    const cells = () => texts(`tbody td:nth-child(${place})`);
    await page.focus(`th:nth-child(${place}) button`);
    await press("Enter");
    assert.deepEqual(await cells(), ["12", "12", "12", "240", "240", "240", "", ""]);
    await press(" ");
    assert.deepEqual(await cells(), ["240", "240", "240", "12", "12", "12", "", ""]);
    await press("n");
    assert.ok((await count("#collisions li")) > 0);
  });

  test("numbers within names sort by value", async () => {
    await open("jobs");
    await page.click(`th:nth-child(${await column("workload")}) button`);
    const loads = (await texts("tbody td:nth-child(2)")).map((cell) => cell.split("load=")[1]);
    assert.deepEqual(loads, ["0.1", "0.15", "0.2", "0.3"]);
  });

  test("means line up, margins are short, and headings have units and help", async () => {
    await open("jobs");
    const place = await column("mean_wait (time units)");
    assert.match(await page.$eval(`th:nth-child(${place})`, (heading) => heading.title), /submission to start/);
    const cells = await page.$$eval(`tbody td:nth-child(${place})`, (all) =>
      all.map((cell) => [cell.querySelector("small").getBoundingClientRect().left, ...cell.textContent.split(" ")]),
    );
    assert.equal(new Set(cells.map(([left, mean]) => `${Math.round(left)} ${mean.split(".")[1].length}`)).size, 1);
    assert.ok(cells.every((cell) => cell.slice(2).every((word) => word.replace(/^[(0.]*|\D/g, "").length <= 4)));
    assert.equal(await column("migrations"), 0);
    assert.match(await text("#results p"), /left out:.* migrations/);
  });

  test("each heading ends where its means end, and a phone shows both together", async () => {
    await page.setViewport({ width: 390, height: 700 });
    await open("jobs");
    const columns = await page.$$eval("th.number:not(.key)", (headings) =>
      headings.map((heading) => {
        const cell = document.querySelector("tbody tr").cells[heading.cellIndex];
        const mean = document.createRange();
        mean.selectNodeContents(cell.firstChild ?? cell);
        const pinned = [...document.querySelectorAll("th.pinned")].reduce((sum, key) => sum + key.offsetWidth, 0);
        const gap = mean.getBoundingClientRect().right - heading.firstChild.getBoundingClientRect().right;
        return { gap: cell.textContent ? gap : 0, room: heading.closest(".scroll").clientWidth - pinned - heading.offsetWidth };
      }),
    );
    assert.ok(columns.length > 3 && columns.every(({ gap, room }) => Math.abs(gap) < 2 && room > -2), JSON.stringify(columns));
  });

  test("the columns that name a row stay in view", async () => {
    await open("jobs");
    const left = () => page.$eval("tbody td:nth-child(2)", (cell) => Math.round(cell.getBoundingClientRect().left));
    const before = await left();
    assert.ok((await page.$eval(".scroll", (box) => (box.scrollBy(400, 0), box.scrollLeft))) > 100);
    assert.equal(await left(), before);
  });

  test("printing cuts no cell", { skip: browser !== "chrome" && "it cannot be told to lay out for print" }, async () => {
    await page.setViewport({ width: 700, height: 800 });
    await page.emulateMediaType("print");
    const fit = (all) => all.every((cell) => cell.getBoundingClientRect().right <= 700 && cell.scrollWidth <= cell.offsetWidth + 1);
    assert.ok(await page.$$eval("td", fit));
    await press("n");
    assert.equal(await page.$eval("#collisions", (list) => getComputedStyle(list).overflowY), "visible");
  });
}

function testPlayer() {
  test("N visits every collision of the trace, and P goes back", async () => {
    const { hops, repeated } = replay();
    const clocks = repeated.flatMap((links, at) => (links.length > 0 ? [at] : []));
    assert.ok(clocks.length > 2);
    for (const at of clocks) {
      await press("n");
      assert.equal(await clock(), at);
      const listed = await texts("#collisions li");
      assert.deepEqual(listed.map((line) => line.match(/^Link (.*?):/)[1]).sort(), repeated[at].sort());
      assert.equal(await count(".message"), hops[at].length);
      assert.ok((await count(".link.colliding")) > 0);
    }
    await press("n");
    assert.match(await text("#status"), /No later collision/);
    await press("p");
    assert.equal(await clock(), clocks.at(-2));
  });

  test("keys step through clocks and rounds", async () => {
    const { rounds } = replay();
    const steps = [["ArrowLeft", 0], ["ArrowRight", 1], ["r", 0], ["]", rounds[1]], ["]", rounds[2]], ["]", rounds[3]], ["[", rounds[2]]];
    for (const [key, expected] of steps) {
      await press(key);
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
    await press("k");
    await page.waitForFunction(() => document.querySelector("#clock").valueAsNumber >= 3);
    await press("k");
    assert.equal(await page.$eval("#play", (button) => button.getAttribute("aria-pressed")), "false");
  });

  test("the menu reaches another point from the keyboard, and leaves left and right to the clock", async () => {
    await choose(1);
    await press("ArrowRight");
    assert.deepEqual([await clock(), await page.$eval("#point", (menu) => menu.selectedIndex)], [1, 1]);
    await press("End");
    assert.match(await text("#totals"), /12 messages/);
    assert.equal(await count(".node"), 128);
  });

  test("every replication of matched and optimized plays", async () => {
    await open("plans");
    const names = ["point 0, schedule = matched", "point 1, schedule = optimized"];
    assert.deepEqual(await texts("#point option"), names.flatMap((name) => [0, 1].map((at) => `${name}, replication ${at}`)));
    for (let option = 0; option < 4; option++) {
      assert.match(await text("#totals"), /56 messages.* 0 collisions/);
      await choose(1);
    }
  });

  test("a chunk can be followed under any algorithm, and so can a sum", async () => {
    const holders = async (steps) => {
      const counts = [];
      for (let step = 0; step < steps; step++) {
        counts.push(await count(".holder"));
        await press("ArrowRight");
      }
      return counts;
    };
    await open("collective");
    assert.match(await text("#totals"), /56 messages, 3 steps/);
    assert.equal((await holders(3)).at(-1), 8);
    await choose(1);
    assert.deepEqual(await holders(7), [2, 3, 4, 5, 6, 7, 8]);
    await open("sums");
    assert.deepEqual([await holders(4), await count(".switch rect")], [[0, 1, 2, 4], 4]);
  });

  test("a slow hop stays in view for all its steps", async () => {
    await open("slow");
    await page.select("#piece", "all chunks");
    const { messages } = JSON.parse(await text("script.trace")).traffic;
    assert.ok(messages.some(([, , , [span]]) => span > 1));
    for (let step = 0; step < 6; step++) {
      assert.equal(await count(".message"), messages.filter(([, start, , [span]]) => start <= step && step < start + span).length);
      await press("ArrowRight");
    }
  });
}
