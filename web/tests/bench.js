// The time from a click on a maze of 40 × 40 cells until its figures stand on the page.
// An argument names the folder of another build to time.

import { launch } from "./site.js";

const EDITS = 30;
const site = await launch(process.argv[2]);
console.log("| Maze | Median | Slowest |\n|---|---|---|");
for (const pattern of ["random", "comb", "empty"]) {
  const visit = await (await site.visit("desktop")).load();
  await visit.change(() => visit.resize(40, 40));
  await visit.press(pattern);
  await visit.page.evaluate(() => {
    const own = document.getElementById("own");
    let began;
    window.times = [];
    addEventListener(
      "pointerdown",
      (event) => {
        began = event.timeStamp;
      },
      true,
    );
    new MutationObserver(
      () => own.ariaBusy === "false" && times.push(performance.now() - began),
    ).observe(own, { attributes: true });
  });
  // Each hedge is changed, and changed back.
  for (let edit = 0; edit < EDITS; edit++)
    await visit.click(5 + 2 * (edit >> 1), 10.5 + (edit >> 1));
  const times = (await visit.page.evaluate(() => times)).sort((one, other) => one - other);
  console.log(`| ${pattern} | ${times[EDITS / 2].toFixed()} ms | ${times.at(-1).toFixed()} ms |`);
  await visit.leave();
}
await site.close();
