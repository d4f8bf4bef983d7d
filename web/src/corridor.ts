// The second view: the corridor, and how its stay grows.

import { Board } from "./board";
import { Chart } from "./chart";
import { copyLink } from "./clipboard";
import { element, html, input, newest, part, row, select, setBusy } from "./dom";
import { type Editor, lane } from "./editor";
import { Lane } from "./lane";
import { attempt, failure, hush, onClick } from "./notice";
import type { Growth, Layout, Passage, Rule } from "./protocol";
import { grouped } from "./words";

/** The view's name, and the beginning of its links: `corridor.LENGTH.INLETS.RULE`. */
export const CORRIDOR = "corridor";
/** In pixels. The plan shows no more of the length than has this room. */
const LEAST_ROOM = 10;
/** The slider goes at least this far. */
const SLIDER = 250;
const MENUS = ["inlets", "corridor-rule"];

/** The round length at which a chart with this one in it ends. */
function span(n: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(n, 100)));
  return power * ([1, 2.5, 5].find((digits) => digits * power >= n) ?? 10);
}

function drawn({ points, marks }: Growth, n: number, height: number): SVGElement {
  const heights = points.map(([, height]) => height);
  const [least, most, longest] = [Math.min(...heights), Math.max(...heights), span(n)];
  const up = (height: number) => (height - least) / (most - least);
  const description = "The mean stay against the length, on a logarithmic scale";
  const chart = new Chart(part("growth"), description, 340, 104);
  let last = -1;
  for (const [height, label] of marks) {
    if (up(height) < Math.max(0, last + 0.06) || up(height) > 1) continue;
    last = up(height);
    chart.level(last, label);
  }
  for (let fifth = 0; fifth <= 5; fifth++) chart.tick(fifth / 5, grouped((fifth * longest) / 5));
  chart.line(points.map(([length, height]) => [length / longest, up(height)]));
  chart.dot([n / longest, up(height)]);
  return chart.picture;
}

function typeset(formula: string): (Element | string)[] {
  const parts = formula
    .replaceAll("*", "·")
    .replaceAll("-", "−")
    .split(/\^(\w+)/);
  return parts.map((text, at) => (at % 2 ? html("sup", {}, text) : text));
}

function show(found?: Passage, ...remark: (Element | string)[]): void {
  const lines = { "Real years": found?.years, "In the game": found?.in_game, Steps: found?.steps };
  part("corridor-stay").textContent = found?.stay ?? "No answer";
  part("corridor-remark").replaceChildren(...remark);
  part("corridor-figures").replaceChildren(
    ...Object.entries(lines).map(([label, text]) => row(label, html("td", {}, text ?? "–"))),
  );
  part("formula").replaceChildren(...typeset(found?.formula ?? "–"));
  setBusy(part("result"), false);
}

function showGrowth(...parts: (Element | string)[]): void {
  part("growth").replaceChildren(...parts);
  setBusy(part("growth"), false);
}

function layout(): Layout {
  const n = input("length").valueAsNumber;
  if (!Number.isInteger(n) || n < 1) throw new Error("the length is a whole number, from 1 on");
  return {
    // Within 32 bits, so that the library's own limit is the one that speaks.
    n: Math.min(n, 1e9),
    inlets: select("inlets").value,
    rule: select("corridor-rule").value as Rule,
  };
}

export class Corridor {
  onChange = () => {};
  private readonly solver = new Lane();
  private readonly renew = newest();
  private readonly charts = new Map<string, Growth>();
  private board: Board | undefined;

  constructor(editor: Editor, showMaze: () => void) {
    part("lane").addEventListener("input", ({ target }) => {
      if (target === input("length-slider")) input("length").value = input("length-slider").value;
      hush();
      this.update(target === input("length-slider"));
    });
    onClick("copy-corridor", () => copyLink(part("result"), this.link));
    onClick("edit-corridor", async () => {
      const own = layout();
      await editor.replace(() => lane.ask("corridor", own), {}, `corridor ${own.n}`);
      showMaze();
    });
  }

  get link(): string {
    const length = input("length").valueAsNumber;
    const values = [length, ...MENUS.map((id) => select(id).value)];
    return [CORRIDOR, ...(Number.isSafeInteger(length) && length > 0 ? values : [])].join(".");
  }

  /** The bare name leaves the controls as they are. */
  follow(link: string): void {
    if (link === CORRIDOR) return;
    const [, length = "", ...choices] = link.replaceAll(/%2C/gi, ",").split(".");
    const isOffered = (id: string, at: number) =>
      [...select(id).options].some(({ value }) => value === choices[at]);
    if (!/^\d+$/.test(length) || !MENUS.every(isOffered))
      throw new Error("the link is cut short or damaged; copy the whole of it again");
    input("length").value = length;
    for (const [at, id] of MENUS.entries()) select(id).value = choices[at] ?? "";
    this.update();
  }

  update(isSliding = false): void {
    const signal = this.renew();
    const instead = (fault: unknown) => failure(fault, () => this.update());
    const answer = async () => {
      const own = layout();
      await this.draw(own, signal);
      const found = await this.solver.ask("passage", own, { signal });
      show(found);
      if (!isSliding) {
        const [max, value] = [Math.max(SLIDER, span(own.n)), own.n];
        Object.assign(input("length-slider"), { max, value });
      }
      await attempt(
        async () => showGrowth(drawn(await this.growth(own, signal), own.n, found.height)),
        (fault) => showGrowth(...instead(fault)),
      );
    };
    for (const id of ["result", "growth"]) setBusy(part(id), true);
    this.onChange();
    attempt(answer, (fault) => {
      show(undefined, ...instead(fault));
      showGrowth();
    });
  }

  private async draw(own: Layout, signal: AbortSignal): Promise<void> {
    const n = Math.min(own.n, Math.ceil(part("strip").clientWidth / LEAST_ROOM));
    const plan = await lane.ask("corridor", { ...own, n }, { signal });
    this.board ??= new Board(element("corridor-canvas", HTMLCanvasElement), { plan }, true);
    this.board.show({ plan });
    part("shortened").textContent = n < own.n ? `The plan is cut to a length of ${n}.` : "";
  }

  private async growth(own: Layout, signal: AbortSignal): Promise<Growth> {
    const longest = { ...own, n: span(own.n) };
    const key = JSON.stringify(longest);
    const chart = this.charts.get(key) ?? (await this.solver.ask("growth", longest, { signal }));
    this.charts.set(key, chart);
    return chart;
  }
}
