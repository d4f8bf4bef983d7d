// What the test files share. `DEVICES=phone,firefox` runs them on only those.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { DEVICES, hedgewalk, inProject, launch } from "./site.js";

export const PLOT = "+-+-+E+E+\n|       |\n+ + + + +\n|       |\n+S+S+-+-+\n";
/** About a fifth of the guests go through a one-way wall into a pocket. */
export const POCKET =
  "+-+-+E+E+\n|       |\n+ + +-+ +\n|   >   |\n+ +v+-+-+\n| |   | |\n+ +-+-+ +\n|       |\n+S+S+-+-+\n";
export const PARK = readFileSync(inProject("web/tests/mazes.park"));

export const site = await launch();
after(site.close);

/** A test on each device, or on some. */
export function visiting(name, work, devices = Object.keys(DEVICES)) {
  for (const device of devices.filter((own) => process.env.DEVICES?.includes(own) ?? true))
    test(`${name} (${device})`, async (context) => {
      site.withheld = undefined;
      const visit = await site.visit(device);
      context.after(() => visit.leave());
      await work(await visit.load(), visit.page);
    });
}

/** Holds the table to the command line. */
export async function agrees(visit, rules = ["rct2", "openrct2"]) {
  const [drawing, lines] = [await visit.drawing(), await visit.figures()];
  const labels = ["Estimated time", "Expected steps", "Will want to get out", "Shortest path"];
  for (const [column, rule] of rules.entries()) {
    const text = hedgewalk(drawing, "solve", "-", "--rule", rule).replace(/ +/g, " ");
    for (const [at, label] of labels.entries()) {
      const [, rest] = text.split(`${label} `);
      assert.equal(rest.split(/,? (?:or|of guests)|\n/)[0], lines[at][column]);
    }
  }
}
