// One tab with the page, used as its device would: by mouse or by touch.

import assert from "node:assert/strict";
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { inflateSync } from "node:zlib";

export class Visit {
  faults = [];

  constructor(site, device, page) {
    Object.assign(this, { site, device, page, hasTouch: device === "phone" });
    const isOwn = (request) => request.url().includes(new URL(site.address).origin);
    page.on("pageerror", (error) => this.faults.push(error));
    page.on("console", (line) => line.type() === "error" && this.faults.push(line.text()));
    page.on("request", (request) => isOwn(request) || this.faults.push(request.url()));
  }

  async load(link = "") {
    await this.page.goto(`${this.site.address}#${link}`);
    await this.settled();
    return this;
  }

  async leave() {
    await this.page.close();
    assert.deepEqual(this.faults, []);
  }

  part = (id) => this.page.locator(`#${id}`);
  text = (id) => this.part(id).innerText();
  says = (id, words) => this.page.locator(`#${id}`, { hasText: words }).waitFor();
  gone = (id) => this.part(id).waitFor({ state: "hidden" });
  link = () => this.page.evaluate(() => document.getElementById("to-maze").hash.slice(1));
  follow = (link) => this.page.evaluate((link) => location.assign(`#${link}`), link);
  focused = () => this.page.evaluate(() => document.activeElement.id);
  frame = () => this.page.evaluate(() => new Promise(requestAnimationFrame));

  hit = (target) => (this.hasTouch ? target.tap() : target.click());
  push = (id) => this.hit(this.part(id));
  pick = (name) => this.hit(this.page.getByRole("button", { name }).first());
  choose = (name) => this.hit(this.page.locator("label", { hasText: new RegExp(`^${name}`) }));

  /** Until nothing in view waits for an answer. */
  settled() {
    return this.page.waitForFunction(
      () =>
        ![...document.querySelectorAll("[aria-busy=true]")].some((part) => part.checkVisibility()),
    );
  }

  /** Does something, and waits until that has changed the maze. */
  async begin(act) {
    const before = await this.link();
    await act();
    await this.page.waitForFunction(
      (link) => document.getElementById("to-maze").hash.slice(1) !== link,
      before,
    );
  }

  /** The same, and waits for the answer. */
  async change(act) {
    await this.begin(act);
    await this.settled();
  }

  press = (id) => this.change(() => this.push(id));
  open = (name, contents) => this.change(() => this.give(name, contents));
  give = (name, contents) =>
    this.page.setInputFiles("#file", { name, mimeType: "", buffer: Buffer.from(contents) });

  /** In Firefox, the driver's own way of filling in a number leaves the old digits. */
  async enter(id, text) {
    await this.part(id).press("Control+a");
    await (text === ""
      ? this.page.keyboard.press("Delete")
      : this.page.keyboard.type(String(text)));
  }

  async resize(rows, columns) {
    await this.enter("rows", rows);
    await this.enter("columns", columns);
    await this.page.press("#columns", "Enter");
  }

  /** The name and the bytes of the file that a button downloads. */
  async saved(id) {
    if (this.device === "firefox") return this.push(id).then(() => this.arrived());
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.push(id)]);
    return [download.suggestedFilename(), await readFile(await download.path())];
  }

  /** Firefox tells its driver of no download that a script starts. */
  async arrived() {
    for (let tries = 0; tries < 600; tries++) {
      const names = (await readdir(this.site.downloads)).filter((name) => name.includes("."));
      const path = names.length === 1 && join(this.site.downloads, names[0]);
      const bytes = path && !path.endsWith(".part") ? await readFile(path) : "";
      if (bytes.length) return rm(path).then(() => [names[0], bytes]);
      await pause(50);
    }
    assert.fail("nothing was downloaded");
  }

  async drawing() {
    return String(inflateSync(Buffer.from((await this.link()).split(".")[2], "base64url")));
  }

  /** Each line of the table, under the chosen rule and the other. */
  figures() {
    return this.page.$$eval("#figures tr:has([scope=row])", (rows) =>
      rows.map((row) => [...row.cells].slice(1).map((cell) => cell.textContent)),
    );
  }

  /** The place on the screen of a point of the plan, in cells from its top left. */
  async at(x, y) {
    await this.part("canvas").evaluate((canvas) => canvas.scrollIntoView({ block: "nearest" }));
    const box = await this.part("canvas").boundingBox();
    const [rows, columns] = await Promise.all(
      ["#rows", "#columns"].map((id) => this.page.inputValue(id).then(Number)),
    );
    const cell = Math.min(90, box.width / (columns + 2.2), box.height / (rows + 2.2));
    return [
      box.x + box.width / 2 + (x - columns / 2) * cell,
      box.y + box.height / 2 + (y - rows / 2) * cell,
    ];
  }

  /** The red, green and blue at a point of the plan. */
  async colour(x, y) {
    await this.frame();
    return this.part("canvas").evaluate(
      (canvas, [x, y]) => {
        const { left, top } = canvas.getBoundingClientRect();
        return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data].slice(0, 3);
      },
      await this.at(x, y),
    );
  }

  async poke(x, y) {
    const place = await this.at(x, y);
    await (this.hasTouch ? this.page.touchscreen.tap(...place) : this.page.mouse.click(...place));
  }

  click = (x, y) => this.change(() => this.poke(x, y));

  /** Puts fingers down, or moves them, or with no places lifts them. */
  async touch(type, ...places) {
    this.session ??= await this.page.context().newCDPSession(this.page);
    const touchPoints = places.map(([x, y], id) => ({ x, y, id }));
    await this.session.send("Input.dispatchTouchEvent", { type: `touch${type}`, touchPoints });
    await this.frame();
  }

  /** Draws through some points of the plan. `pausing` is awaited at each but the first. */
  async drag(points, pausing = () => this.frame()) {
    const { mouse } = this.page;
    if (this.hasTouch) await this.part("finger-draws").check();
    const places = [];
    for (const point of points) places.push(await this.at(...point));
    const [first, ...rest] = places;
    await (this.hasTouch
      ? this.touch("Start", first)
      : mouse.move(...first).then(() => mouse.down()));
    for (const [at, place] of rest.entries()) {
      await (this.hasTouch ? this.touch("Move", place) : mouse.move(...place));
      await pausing(at);
    }
    // A finger that is lifted while it moves begins a fling, and the next tap only stops that.
    await (this.hasTouch ? pause(200).then(() => this.touch("End")) : mouse.up());
  }

  /** Whether all of a part is in the window, with nothing over its middle. */
  isInView(id) {
    return this.part(id).evaluate((part) => {
      const { top, bottom, left, right } = part.getBoundingClientRect();
      const over = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
      return top >= 0 && bottom <= innerHeight && right <= innerWidth && part.contains(over);
    });
  }

  /** The texts of the pairs among these elements that overlap. */
  overlaps(selector) {
    return this.page.$$eval(selector, (all) => {
      // Neighbours may touch, within the rounding.
      const meet = (one, other) =>
        Math.min(one.right, other.right) - Math.max(one.left, other.left) > 0.1 &&
        Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 0.1;
      return all.flatMap((one, at) =>
        all
          .slice(0, at)
          .filter((other) => !other.contains(one))
          .filter((other) => meet(one.getBoundingClientRect(), other.getBoundingClientRect()))
          .map((other) => [one.textContent, other.textContent]),
      );
    });
  }
}
