// A frame for the charts. A place in it is a share of its width, and one of its height from below.

import { svg } from "./dom";

export type Share = [across: number, up: number];

/** The least room between two labels, in pixels. */
const GAP = 10;

/** In the font that the style sheet gives to charts. */
function widthOf(label: string): number {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  return pen ? Object.assign(pen, { font: "12px system-ui" }).measureText(label).width : 0;
}

export class Chart {
  readonly picture: SVGElement;
  private readonly width: number;
  /** Where the last label along the bottom ends. */
  private taken = -GAP;

  /** `left` is the room for the labels of the levels, in pixels. */
  constructor(
    within: HTMLElement,
    description: string,
    private readonly height: number,
    private readonly left: number,
  ) {
    this.width = Math.max(within.clientWidth, 240);
    this.picture = svg("svg", {
      viewBox: `0 0 ${this.width} ${height}`,
      role: "img",
      "aria-label": description,
    });
  }

  level(up: number, label: string, style = "grid"): void {
    const [[x1, y], [x2]] = [this.at([0, up]), this.at([1, up])];
    this.picture.append(
      svg("line", { x1, x2, y1: y, y2: y, class: style }),
      svg("text", { x: x1 - 6, y: y + 4, "text-anchor": "end" }, label),
    );
  }

  /** From left to right. One whose label would run into the last is left out. */
  tick(across: number, label: string): void {
    const [x, y] = this.at([across, 0]);
    const width = widthOf(label);
    // It keeps to the right of the lowest level's label.
    const start = Math.max(this.left - 3, Math.min(x - width / 2, this.width - width));
    if (start < this.taken + GAP) return;
    this.taken = start + width;
    this.picture.append(
      svg("line", { x1: x, x2: x, y1: y, y2: y + 5, class: "exact" }),
      svg("text", { x: start, y: y + 18 }, label),
    );
  }

  column(from: number, to: number, up: number, title: string): void {
    const [[x, y], [end, floor]] = [this.at([from, up]), this.at([to, 0])];
    this.picture.append(
      svg(
        "rect",
        { x, y, width: end - x + 0.3, height: floor - y, class: "column" },
        svg("title", {}, title),
      ),
    );
  }

  line(points: Share[]): void {
    this.picture.append(svg("polyline", { points: this.listed(points), class: "line" }));
  }

  band(outline: Share[]): void {
    this.picture.append(svg("polygon", { points: this.listed(outline), class: "band" }));
  }

  dot(point: Share): void {
    const [cx, cy] = this.at(point);
    this.picture.append(svg("circle", { cx, cy, r: 6, class: "dot" }));
  }

  private listed(points: Share[]): string {
    return points.map((point) => this.at(point)).join(" ");
  }

  private at([across, up]: Share): [number, number] {
    return [this.left + across * (this.width - this.left - 4), 8 + (1 - up) * (this.height - 32)];
  }
}
