import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { hedgewalk, inProject } from "./site.js";
import { agrees, PARK, PLOT, site, visiting } from "./suite.js";

const FIRST_RELEASE = "v1.openrct2.eJzTdtV21eaqUVBQqOHS1tVWgLODgZALAFxlBeM";

test("the site is under 1.5 MB gzipped", () => {
  const files = readdirSync(inProject("web/dist"), { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile())
    .map((file) => gzipSync(readFileSync(`${file.parentPath}/${file.name}`)).length);
  assert.ok(files.reduce((sum, size) => sum + size) < 1.5e6);
});

visiting("a link carries the maze, and a reload keeps its history", async (visit, page) => {
  const first = await visit.drawing();
  await visit.press("comb");
  await visit.change(() => page.selectOption("#rule", "openrct2"));
  const [drawing, figures] = [await visit.drawing(), await visit.figures()];
  const friend = await (await site.visit(visit.device)).load(await visit.link());
  assert.deepEqual([await friend.drawing(), await friend.figures()], [drawing, figures]);
  await friend.leave();
  await page.reload();
  await visit.settled();
  assert.deepEqual(await visit.figures(), figures);
  await visit.press("undo");
  await visit.press("undo");
  assert.equal(await visit.drawing(), first);
});

visiting("links of the first release open", async (visit) => {
  for (const [link, id, words] of [
    [FIRST_RELEASE, "stay", "2.24 seconds"],
    ["corridor", "corridor-figures", "489"],
  ]) {
    const friend = await (await site.visit(visit.device)).load(link);
    await friend.says(id, words);
    await friend.leave();
  }
});

visiting("Back leaves the maze as it is, and a new link says what it did", async (visit, page) => {
  const back = () => page.evaluate(() => history.back());
  await visit.push("to-corridor");
  await visit.push("to-maze");
  await visit.press("comb");
  const comb = await visit.link();
  await back();
  await visit.gone("maze");
  await back();
  await visit.gone("corridor");
  await page.waitForFunction((link) => location.hash === `#${link}`, comb);

  await visit.change(() => visit.follow(FIRST_RELEASE));
  await visit.says("notice", "Undo brings back");
  const followed = await visit.link();
  await back();
  await visit.says("notice", "Back and Forward leave the maze");
  assert.equal(await visit.link(), followed);
  await visit.press("undo");
  assert.equal(await visit.link(), comb);
});

visiting("what is bad or too large gets its message, and the maze stays", async (visit) => {
  const link = await visit.link();
  for (const [act, words] of [
    [() => visit.give("a.txt", ""), "a.txt: the file is empty; open a saved park"],
    [
      () => visit.give("a.park", PARK.subarray(0, 500)),
      "a.park: the park is truncated or damaged: its body cannot be unpacked; copy or save it again.",
    ],
    [() => visit.give("a.png", "\x89PNG\r\n\x1a\n\0\0\0\r"), "this is no maze; open a saved park"],
    [() => visit.give("<b>loans.csv", "a,b,1\n"), "<b>loans.csv: this is no maze"],
    [() => visit.resize(2000, 2000), "past a browser's limit"],
    [() => visit.follow(link.slice(0, -9)), "cut short or damaged"],
    [() => visit.follow(link.replace("v1", "v9")), "unknown version"],
  ]) {
    await act();
    await visit.says("notice", words);
    assert.ok(await visit.isInView("notice"), words);
    assert.deepEqual(await visit.overlaps("#notice, button, select, label, #board"), []);
    await visit.push("dismiss");
    await visit.gone("notice");
    assert.equal(await visit.link(), link);
  }
});

visiting("a notice goes when the maze changes", async (visit, page) => {
  await page.evaluate(() => Object.assign(navigator.clipboard, { writeText: async () => {} }));
  await visit.push("copy-link");
  await visit.says("notice", "The link is copied");
  await visit.change(() => visit.follow(FIRST_RELEASE));
  await visit.says("notice", "Undo brings back");
  await visit.change(() => page.keyboard.press("Control+z"));
  assert.equal(await visit.part("notice").isVisible(), false);
});

visiting("a dropped park offers its mazes, which are saved by name", async (visit, page) => {
  await page.evaluate(
    (bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], "mazes.park"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    [...PARK],
  );
  await visit.change(() => visit.pick("Café Maze"));
  const steps = (file, ...words) =>
    hedgewalk(file, "solve", "-", "--rule", "openrct2", ...words).match(/Expected steps +(.*)/)[1];
  const [, [own]] = await visit.figures();
  assert.equal(own, steps(PARK, "--ride", "3"));
  await visit.press("comb");
  assert.equal((await visit.saved("save-drawing"))[0], "maze.txt");
  await visit.press("undo");
  await page.reload();
  await visit.settled();
  const files = [];
  for (const kind of ["td6", "td7", "drawing", "picture"])
    files.push(await visit.saved(`save-${kind}`));
  const [td6, td7, drawing, picture] = files.map(([, bytes]) => bytes);
  assert.deepEqual(
    files.map(([name]) => name),
    ["td6", "td7", "txt", "png"].map((extension) => `Café Maze.${extension}`),
  );
  assert.deepEqual([steps(td6), steps(td7), String(drawing)], [own, own, await visit.drawing()]);
  assert.notDeepEqual(td6, td7);
  assert.equal(String(picture.subarray(1, 4)), "PNG");
});

visiting(
  "a solver that fails to load says so, and then finds the maze intact",
  async (visit, page) => {
    await visit.open("plot.txt", PLOT);
    for (const file of [/\.wasm$/, /worker.*\.js$/]) {
      site.withheld = file;
      await page.reload();
      await visit.says("verdict", "could not be loaded");
      site.withheld = undefined;
      await visit.pick("Try again");
      await visit.says("stay", "seconds");
      await visit.settled();
      assert.equal(await visit.drawing(), PLOT);
    }
    visit.faults = visit.faults.filter((fault) => !/503|worker/.test(fault));
  },
);

visiting("after a crash in any part, the page says so and goes on", async (visit, page) => {
  // A request that is no JSON makes the worker throw, as a panic would.
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (job) {
      const isDoomed = JSON.parse(job.request).ask === window.doomed;
      post.call(this, isDoomed ? { ...job, request: "" } : job);
    };
  });
  const again = () => visit.pick("Try again");
  const [mirror, play] = ["mirror", "play"].map((id) => () => visit.push(id));
  for (const [ask, act, where, retry, id, words] of [
    ["survey", () => visit.give("plot.txt", PLOT), "verdict", again, "stay", "seconds"],
    ["curve", mirror, "curve", again, "curve", "Half are out"],
    ["advise", () => visit.choose("Improve"), "advice", again, "advice", "pick one"],
    ["stroll", () => visit.choose("Watch").then(play), "notice", play, "tally", "have come in"],
    ["change", mirror, "notice", () => visit.press("mirror"), "stay", "seconds"],
    ["growth", () => visit.push("to-corridor"), "growth", again, "growth", "a year"],
  ]) {
    await page.evaluate((doomed) => Object.assign(window, { doomed }) && 0, ask);
    await act();
    await visit.says(where, "The solver broke down");
    await page.evaluate(() => delete window.doomed);
    await retry();
    await visit.says(id, words);
  }
  assert.equal(await visit.drawing(), PLOT);
  await agrees(visit);
});
