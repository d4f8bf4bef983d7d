import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { hedgewalk, inProject } from "./site.js";
import { agrees, PLOT, POCKET, site, visiting } from "./suite.js";

const number = (text) => Number(text.replaceAll(",", ""));

visiting("every kind of maze has the command line's figures", async (visit, page) => {
  await agrees(visit);
  const quantiles = hedgewalk(await visit.drawing(), "solve", "-", "--quantiles", "0.5,0.99");
  const stays = [...quantiles.matchAll(/arrive within .*\((.*)\)/g)].map((match) => match[1]);
  await visit.says("curve", `Half are out within ${stays[0]}, and 99% within ${stays[1]}`);
  for (const id of ["comb", "mirror", "empty", "random"]) {
    await visit.press(id);
    await agrees(visit);
  }
  await visit.change(() => visit.resize(40, 40));
  await visit.says("size", "cells, or 20 × 20 tiles");
  await visit.press("comb");
  await agrees(visit);
  await visit.open("garden.txt", readFileSync(inProject("examples/garden.txt")));
  await visit.change(() => page.selectOption("#rule", "uniform"));
  await agrees(visit, ["uniform"]);
  await visit.open("short.txt", "####\n#SE#\n####\n");
  assert.deepEqual((await visit.figures())[3], ["1 step", "1 step"]);
});

visiting("an answer is stale until that of the last edit has come", async (visit) => {
  await visit.begin(() => visit.resize(150, 150));
  assert.equal(await visit.part("own").getAttribute("aria-busy"), "true");
  await visit.open("plot.txt", PLOT);
  await agrees(visit);
});

visiting(
  "a maze of more than 65,536 states has its stays",
  async (visit) => {
    await visit.enter("rows", "190");
    await visit.enter("columns", "190");
    await visit.press("comb");
    assert.match(await visit.text("curve"), /Half are out within 5.7e2603 years/);
  },
  ["desktop"],
);

visiting("the watched estimate is near the mean from the first step on", async (visit, page) => {
  const estimate = async () => {
    const pattern = /takes (.*) ± (.*) steps on .* is (.*) steps/;
    return (await visit.text("tally")).match(pattern).slice(1).map(number);
  };
  // The crowd's seed is then always the same.
  await page.evaluate(() => Object.assign(Math, { random: () => 0.5 }));
  await visit.choose("Watch");
  await page.selectOption("#speed", "2");
  await visit.push("play");
  await visit.says("tally", "24 guests have come in, and 0 are out");
  const [early, doubt, exact] = await estimate();
  assert.ok(Math.abs(early - exact) < doubt && doubt < 0.6 * exact, `${early} ± ${doubt}`);
  await page.selectOption("#speed", "500000");
  await visit.says("tally", /\d\d,\d{3} guests/);
  const [late, less] = await estimate();
  assert.ok(Math.abs(late - exact) < 2 * less && less < 0.03 * exact, `${late} ± ${less}`);
});

visiting("trapped guests are counted, and the run outlasts other tabs", async (visit, page) => {
  const entered = async () => number((await visit.text("tally")).split(" ")[0]);
  await visit.open("pocket.txt", POCKET);
  await visit.choose("Watch");
  await page.selectOption("#speed", "3000");
  await visit.push("play");
  await visit.says("tally", /\d,\d{3} are trapped, and will never come out.* 81.1% who get out/);
  await page.selectOption("#speed", "2");
  const before = await entered();
  await visit.choose("Stays");
  await visit.choose("Watch");
  await visit.push("to-corridor");
  await visit.push("to-maze");
  await visit.says("play", "Pause");
  assert.ok((await entered()) >= before);
});

visiting("the corridor has the command line's time and formula", async (visit, page) => {
  await visit.push("to-corridor");
  for (const [field, n, inlets, rule] of [
    ["#length-slider", "60", "left", "rct2"],
    ["#length", "7", "left,right", "openrct2"],
    ["#length", "100000", "both", "uniform"],
  ]) {
    await page.selectOption("#inlets", inlets);
    await page.selectOption("#corridor-rule", rule);
    await (field === "#length" ? visit.enter("length", n) : page.fill(field, n));
    await visit.settled();
    for (const id of ["#length", "#length-slider"]) assert.equal(await page.inputValue(id), n);
    const kind = ["--inlets", inlets, "--rule", rule];
    const [, stay] = hedgewalk("", "solve", "--corridor", n, ...kind).match(/time +(.*), or/);
    assert.equal(await visit.text("corridor-stay"), stay);
    const formula = (await visit.part("formula").innerHTML())
      .replaceAll("·", "*")
      .replaceAll("−", "-")
      .replaceAll(/<sup>(\w+)<\/sup>/g, "^$1");
    assert.ok(hedgewalk("", "formula", ...kind).includes(` ${formula}\n`), formula);
  }
  for (const [n, words] of [
    ["100001", "limit of 100,000"],
    ["2.5", "whole number"],
    ["", "whole number"],
  ]) {
    await visit.enter("length", n);
    await visit.says("result", words);
    assert.equal(await visit.text("corridor-stay"), "No answer");
  }
});

visiting("a link carries a corridor of 200 left inlets", async (visit, page) => {
  await visit.push("to-corridor");
  await visit.enter("length", "200");
  await page.waitForFunction(() => location.hash === "#corridor.200.left.rct2");
  const friend = await (await site.visit(visit.device)).load("corridor.200.left.rct2");
  await friend.says("corridor-figures", "3.40433e30");
  assert.equal(await friend.text("corridor-stay"), "1.73e23 years");
  assert.equal(await friend.text("formula"), "(81/4)·(7/5)n − (7/2)·n − 77/4");
  await friend.follow("corridor.20.lef");
  await friend.says("notice", "damaged");
  await friend.leave();
});

visiting(
  "no label runs into another, and no view is wider than the window",
  async (visit, page) => {
    const check = async (chart) => {
      await visit.settled();
      await page.locator(`#${chart} text`).first().waitFor();
      assert.deepEqual(await visit.overlaps(`#${chart} text`), []);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= screen.width));
      const cut = (cards) =>
        cards.filter((own) => own.scrollWidth > own.clientWidth).map(({ id }) => id);
      assert.deepEqual(await page.$$eval(".card", cut), []);
    };
    await check("curve");
    await visit.press("comb");
    await check("curve");
    await visit.change(() => visit.resize(40, 40));
    await visit.press("comb");
    await check("curve");
    await visit.open("plot.txt", PLOT);
    await visit.choose("Watch");
    await page.selectOption("#speed", "500000");
    await visit.push("play");
    await visit.says("tally", /\d,\d{3},\d{3} guests/);
    await check("closing");
    await visit.follow("corridor.20000.left.rct2");
    await visit.says("corridor-stay", "years");
    await check("growth");
  },
);
