import assert from "node:assert/strict";
import { hedgewalk } from "./site.js";
import { agrees, visiting } from "./suite.js";

const NOTCHED = `+-+-+   +-+-+
|   |   |   |
+ + +   + + +
|   |   |   |
+ + +E+E+ + +
|           |
+ + + + + + +
|           |
+S+S+-+-+-+-+
`;

const steps = async (visit) => Number((await visit.figures())[1][0]);

visiting("advice shows the figure that the headline becomes", async (visit, page) => {
  await visit.choose("Improve");
  await visit.settled();
  const { changes } = JSON.parse(hedgewalk(await visit.drawing(), "hedges", "-", "--json"));
  for (const at of [0, 3]) {
    const advice = page.locator("#advice button").nth(at);
    const promised = await advice.locator("strong").innerText();
    await visit.change(() => advice.press("Enter"));
    assert.equal(await visit.text("stay"), promised);
    assert.equal(await visit.focused(), "advice");
    if (at === 0) assert.ok(Math.abs((await steps(visit)) / changes[0].expected_steps - 1) < 1e-5);
  }
});

visiting("the search meets an aim, and leaves the focus where it was", async (visit, page) => {
  await visit.choose("Improve");
  await page.fill("#aim", "10min");
  await page.press("#take-aim", "Enter");
  await visit.says("outcome", "The aim is met");
  await visit.settled();
  assert.match(await visit.text("stay"), /^(9\.9\d?|10|10\.1) minutes/);
  assert.equal(await visit.focused(), "take-aim");
  await agrees(visit);
});

visiting("the search keeps the doors and the plot, or says that it did not", async (visit) => {
  const outline = (drawing) => drawing.replaceAll(/[-|]/g, " ").replaceAll(/ +\n/g, "\n");
  const search = async () => {
    await visit.begin(() => visit.push("slower"));
    await visit.push("stop");
    await visit.says("outcome", "Stopped");
    await visit.settled();
    return visit.text("outcome");
  };
  await visit.open("notched.txt", NOTCHED);
  await visit.choose("Improve");
  const before = await steps(visit);
  assert.doesNotMatch(await search(), /It has/);
  assert.equal(outline(await visit.drawing()), outline(NOTCHED));
  assert.ok((await steps(visit)) > before);
  await visit.press("undo");
  assert.equal(await visit.drawing(), NOTCHED);
  await visit.choose("May move");
  assert.match(await search(), /It has .*moved the exit and changed the plot/);

  await visit.choose("May move");
  await visit.open("blocks.txt", "#####\n#S.E#\n#####\n");
  await visit.push("slower");
  await visit.says("outcome", "tick “May move the doors and change the plot”");
});

visiting("Stop stays in view wherever the user goes", async (visit, page) => {
  await visit.choose("Improve");
  await visit.push("slower");
  await visit.says("work", "Searching");
  for (const wander of [
    () => page.evaluate(() => scrollTo(0, 1e4)),
    () => visit.choose("Stays"),
    () => visit.push("to-corridor"),
  ]) {
    await wander();
    assert.ok(await visit.isInView("stop"));
  }
  await page.keyboard.press("Escape");
  await visit.gone("work");
  assert.match(await visit.part("outcome").textContent(), /^Stopped/);
});

visiting("a long ranking shows its progress, and can be stopped", async (visit, page) => {
  await visit.choose("Watch");
  await visit.enter("rows", "100");
  await visit.enter("columns", "100");
  await visit.press("empty");
  await visit.choose("Improve");
  await visit.says("work", "Ranking");
  await page.waitForFunction(() => document.getElementById("progress").position >= 0);
  await visit.push("stop");
  await visit.says("advice", "The ranking was stopped");
  await visit.gone("work");
  await visit.pick("Rank the hedges");
  await visit.says("work", "Ranking");
});
