import assert from "node:assert/strict";
import { agrees, PARK, PLOT, POCKET, visiting } from "./suite.js";

const COMBED = `+-+-+-+-+-+-+E+E+
|               |
+ + + + + + + + +
|   | | | | | | |
+S+S+-+-+-+-+-+-+
`;

visiting("a click and a drag draw, and a drag is undone as one", async (visit) => {
  await visit.open("plot.txt", PLOT);
  await visit.click(2, 0.5);
  const one = PLOT.replace("|       |", "|   |   |");
  assert.equal(await visit.drawing(), one);
  await visit.drag([
    [0.5, 1],
    [3.6, 1],
  ]);
  await visit.says("verdict", "No guest gets out");
  assert.equal(await visit.drawing(), one.replace("+ + + + +", "+-+-+-+-+"));
  await visit.press("undo");
  assert.equal(await visit.drawing(), one);
  await visit.choose("Entrance");
  await visit.click(0, 0.6);
  assert.equal(await visit.drawing(), "+-+-+E+E+\nS   |   |\n+ + + + +\nS       |\n+-+-+-+-+\n");
  await agrees(visit);
});

visiting("the keyboard draws", async (visit, page) => {
  await visit.open("plot.txt", PLOT);
  await page.focus("#board");
  await page.keyboard.press("ArrowRight");
  await visit.change(() => page.keyboard.press("Shift+ArrowDown"));
  assert.equal(await visit.drawing(), PLOT.replace("+ + + + +", "+ +-+ + +"));
  await visit.change(() => page.keyboard.press("Control+z"));
  assert.equal(await visit.drawing(), PLOT);
  const controls = await page.locator("body").ariaSnapshot();
  assert.match(controls, /- button "Mirror"/);
  assert.doesNotMatch(
    controls,
    /- (button|textbox|combobox|spinbutton|radio|checkbox|slider)(?! ")/,
  );
});

visiting("a dragged gate leaves the hedges that it passes", async (visit) => {
  for (const [drawing, y, moved] of [
    [COMBED, 2, COMBED.replace("| | |\n+S+S+-+-+-+-+-+-+", "|   |\n+-+-+-+-+-+-+S+S+")],
    ["########\n#S######\n#.....E#\n########\n", 1.5, "########\n#.####S#\n#.....E#\n########\n"],
  ]) {
    await visit.open("maze.txt", drawing);
    await visit.choose("Entrance");
    const points = [1.5, 2.5, 4.5, 6.5].map((x) => [x, y]);
    let link = await visit.link();
    await visit.drag(points, async () => {
      while (link === (await visit.link())) await visit.frame();
      link = await visit.link();
    });
    assert.equal(await visit.drawing(), moved);
    await visit.press("undo");
    assert.equal(await visit.drawing(), drawing);
  }
});

visiting("the board stays put while a stroke traps the guests", async (visit, page) => {
  await visit.choose("Improve");
  await visit.open("maze.txt", COMBED);
  // Whatever the answer has to say, and however long.
  await page.evaluate(() => {
    const verdict = document.getElementById("verdict");
    const lengthen = () =>
      verdict.textContent.startsWith("No guest") && verdict.after("…".repeat(400));
    new MutationObserver(lengthen).observe(verdict, { childList: true });
  });
  const boxes = [];
  const points = [0.5, 0.95, 1.5, 3.5].map((x) => [x, 1]);
  await visit.drag(points, async (at) => {
    if (at > 0) await visit.says("verdict", "No guest gets out");
    await visit.settled();
    boxes.push(await visit.part("board").boundingBox());
  });
  assert.deepEqual(boxes.slice(1), [boxes[0], boxes[0]]);
  while (!(await visit.drawing()).includes("+-+-+-+-+ + + + +")) await visit.frame();
});

visiting("a click that changes nothing says why", async (visit) => {
  await visit.open("plot.txt", PLOT);
  for (const [act, words] of [
    [() => visit.poke(0.5, 0), "The outer wall stays"],
    [() => visit.poke(1, 1.5), "two cells of a doorway"],
    [() => visit.poke(2.5, 0), "stay open"],
    [() => visit.poke(-0.9, 1), "outside the plot"],
    [() => visit.push("zoom-out"), "in view already"],
    [() => visit.push("empty").then(() => visit.push("empty")), "just that"],
    [() => visit.resize(2, 4), "this size already"],
    [() => visit.choose("Exit").then(() => visit.poke(3, 0)), "The exit is already"],
    [() => visit.choose("Pan").then(() => visit.poke(2, 1)), "choose another"],
  ]) {
    await act();
    await visit.says("notice", words);
    assert.ok(await visit.isInView("notice"), words);
    assert.equal(await visit.drawing(), PLOT);
  }
});

visiting("a one-way wall looks like neither a hedge nor a gap", async (visit) => {
  await visit.open("pocket.txt", POCKET);
  await visit.says("notes", "An arrow marks");
  const isDark = async (x, y) => (await visit.colour(x, y))[0] < 100;
  // Near the end of a hedge, and of the one-way wall; then at its arrow's tip, and behind that.
  const points = [
    [1.07, 2.2],
    [2.07, 1.15],
    [2.18, 1.5],
    [1.78, 1.5],
  ];
  const found = [];
  for (const point of points) found.push(await isDark(...point));
  assert.deepEqual(found, [true, false, true, false]);
  await visit.click(1.9, 1.5);
  assert.equal(await visit.drawing(), POCKET.replace(">", "|"));
});

visiting("a park's maze without huts gets the game's doorways", async (visit) => {
  await visit.give("mazes.park", PARK);
  await visit.change(() => visit.pick("Maze 2"));
  await visit.says("verdict", "no entrance");
  await visit.choose("Entrance");
  await visit.click(0.5, 2);
  await visit.choose("Exit");
  await visit.click(0.5, 0);
  assert.equal(await visit.drawing(), "+E+E+\n|   |\n+-+-+\n|   |\n+S+S+\n");
});

visiting(
  "a swipe scrolls the page, and two fingers zoom and pan",
  async (visit, page) => {
    await visit.press("empty");
    const [link, [x, y]] = [await visit.link(), await visit.at(8, 6)];
    const gesture = async (fingers) => {
      await visit.touch("Start", ...fingers(0));
      for (let by = 10; by <= 60; by += 10) await visit.touch("Move", ...fingers(by));
      await visit.touch("End");
    };
    const scrolled = () => page.evaluate(() => scrollY);
    const top = await scrolled();
    // From 40 to 160 pixels apart, and then by 60 to the right and down.
    await gesture((by) => [
      [x - 20 - by, y],
      [x + 20 + by, y],
    ]);
    await gesture((by) => [
      [x - 40 + by, y + by],
      [x + 40 + by, y + by],
    ]);
    await gesture((by) => [[x + by, y]]);
    assert.deepEqual([await scrolled(), await visit.link()], [top, link]);

    const cell = 4 * ((await visit.at(9, 6))[0] - x);
    await visit.change(() => page.touchscreen.tap(x + 60 - cell, y + 60 - cell / 2));
    assert.equal((await visit.drawing()).split("\n")[11], `|${" ".repeat(13)}|${" ".repeat(17)}|`);

    const tapped = await visit.link();
    await gesture((by) => [[x, y - by]]);
    assert.ok((await scrolled()) > top);
    assert.equal(await visit.link(), tapped);
  },
  ["phone"],
);

visiting(
  "a second finger takes back what the first has drawn",
  async (visit) => {
    await visit.open("plot.txt", PLOT);
    await visit.part("finger-draws").check();
    const [from, to, other] = [
      await visit.at(0.5, 1),
      await visit.at(1.5, 1),
      await visit.at(3, 0),
    ];
    await visit.touch("Start", from);
    await visit.change(() => visit.touch("Move", to));
    await visit.change(() => visit.touch("Start", to, other));
    await visit.touch("End");
    assert.equal(await visit.drawing(), PLOT);
    await visit.press("undo");
    assert.equal(await visit.part("rows").inputValue(), "12");
  },
  ["phone"],
);
