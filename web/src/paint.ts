// Draws a maze with all that lies on it. Here a cell is one unit wide, and the plan starts at 0, 0.

import { hasHedge, middle, oneWays, type Point, way } from "./plan";
import {
  type Advice,
  type Figures,
  type Gate,
  HEDGE,
  OUTSIDE,
  type Plan,
  type Spot,
} from "./protocol";

export type Scene = {
  plan: Plan;
  figures?: Figures | undefined;
  /** The figures are those of the maze before. */
  isStale?: boolean;
  hasHeat?: boolean;
  hasPath?: boolean;
  advice?: [Advice[], Advice[]] | undefined;
  crowd?: { guests: Point[]; lost: Point[] } | undefined;
  cursor?: number | undefined;
  hover?: Spot | undefined;
};
type Pen = CanvasRenderingContext2D;

export const LAWN = "#e7efd9";
export const INK = "#1d2a22";
const [SAND, SHADOW, TRAP] = [
  [248, 241, 220],
  [28, 71, 48],
  [220, 217, 230],
];
const [DARK_LEAF, LEAF, BLUE, AMBER] = [`rgb(${SHADOW})`, "#3d7d50", "#1763b8", "#a85400"];
/** From few visits to many. It darkens all the way, so it needs no sense of hue. */
export const RAMP: [number, number, number][] = [
  [255, 250, 226],
  [253, 220, 140],
  [246, 165, 104],
  [221, 112, 122],
  [160, 84, 160],
];
/** The room around a plan, for its gates. */
export const MARGIN = 1.1;

function shade(share: number): number[] {
  const at = Math.min(share, 0.9999) * (RAMP.length - 1);
  const [low = [], high = []] = RAMP.slice(Math.floor(at));
  return low.map((own, channel) => own + ((high[channel] ?? own) - own) * (at % 1));
}

function stroke(
  pen: Pen,
  path: Path2D,
  colour: string,
  width: number,
  dashes: number[] = [],
): void {
  Object.assign(pen, {
    strokeStyle: colour,
    lineWidth: width,
    lineCap: "round",
    lineJoin: "round",
  });
  pen.setLineDash(dashes);
  pen.stroke(path);
}

function disc(pen: Pen, [x, y]: Point, radius: number, colour: string): void {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  stroke(pen, path, "#fff", radius / 2.5);
  pen.fillStyle = colour;
  pen.fill(path);
}

/** Its letters stand upright however the plan is turned. */
function badge(pen: Pen, at: Point, text: string, radius: number, colour: string): void {
  disc(pen, at, radius, colour);
  const transform = pen.getTransform();
  const { x, y } = transform.transformPoint(new DOMPoint(...at));
  const size = Math.hypot(transform.a, transform.b) * radius * (text.length > 1 ? 0.85 : 1.3);
  pen.resetTransform();
  Object.assign(pen, {
    font: `700 ${size}px system-ui, sans-serif`,
    textAlign: "center",
    fillStyle: "#fff",
  });
  pen.fillText(text, x, y + 0.35 * size);
  pen.setTransform(transform);
}

function addWall(path: Path2D, plan: Plan, { cell, side }: Spot): Path2D {
  const [[x, y], [across, down]] = [middle(plan, cell), way(side)];
  if (plan.is_blocks) {
    path.rect(x - 0.4, y - 0.4, 0.8, 0.8);
  } else {
    path.moveTo(x + (across - down) / 2, y + (down - across) / 2);
    path.lineTo(x + (across + down) / 2, y + (down + across) / 2);
  }
  return path;
}

/** As a picture with a pixel for each cell, which is far quicker than a square for each. */
function ground(pen: Pen, { plan, figures, isStale, hasHeat }: Scene): void {
  const pixels = new ImageData(plan.columns, plan.rows);
  const fill = (cell: number, colour: number[]) => pixels.data.set([...colour, 255], 4 * cell);
  plan.cells.forEach((own, cell) => {
    const share = hasHeat ? figures?.heat?.shades[cell] : null;
    const heat = typeof share === "number" ? shade(isStale ? share / 2 : share) : SAND;
    if (own !== OUTSIDE) fill(cell, own === HEDGE ? SHADOW : heat);
  });
  const hatching = new Path2D();
  for (const cell of isStale ? [] : (figures?.trapped ?? [])) {
    const [x, y] = middle(plan, cell);
    fill(cell, TRAP);
    hatching.addPath(new Path2D(`M${x - 0.17} ${y - 0.17}l.34 .34m0 -.34l-.34 .34`));
  }
  const picture = new OffscreenCanvas(plan.columns, plan.rows);
  picture.getContext("2d")?.putImageData(pixels, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(picture, 0, 0);
  stroke(pen, hatching, "#4a3f73", 0.08);
}

/** Each straight run of hedge, as its left, top, width and height. */
function runs(plan: Plan): [number, number, number, number][] {
  const { rows, columns } = plan;
  const has = (x: number, y: number, side: number) =>
    x < columns && y < rows && hasHedge(plan, { cell: y * columns + x, side });
  const found: [number, number, number, number][] = [];
  for (let y = 0; y <= rows; y++)
    for (let [x, from] = [0, 0]; x <= columns; x++) {
      if (y < rows ? has(x, y, 0) : has(x, y - 1, 2)) continue;
      if (from < x) found.push([from, y, x - from, 0]);
      from = x + 1;
    }
  for (let x = 0; x <= columns; x++)
    for (let [y, from] = [0, 0]; y <= rows; y++) {
      if (x < columns ? has(x, y, 3) : has(x - 1, y, 1)) continue;
      if (from < y) found.push([x, from, 0, y - from]);
      from = y + 1;
    }
  return found;
}

function hedges(pen: Pen, plan: Plan, pixel: number): void {
  if (plan.is_blocks) return;
  const all = runs(plan);
  const layer = (colour: string, half: number) => {
    pen.fillStyle = colour;
    for (const [x, y, across, down] of all)
      pen.fillRect(x - half, y - half, across + 2 * half, down + 2 * half);
  };
  pen.fillStyle = "#1d2a2255";
  plan.cells.forEach((own, cell) => {
    const [x, y] = middle(plan, cell);
    if (own !== OUTSIDE && pixel < 0.1) pen.fillRect(x + 0.47, y + 0.47, 0.06, 0.06);
  });
  layer(DARK_LEAF, 0.12);
  if (pixel < 0.1) layer(LEAF, 0.055);
  oneWayHedges(pen, plan);
}

/** Each is a thin line, with an arrow that points the way through it. */
function oneWayHedges(pen: Pen, plan: Plan): void {
  const [lines, arrows] = [new Path2D(), new Path2D()];
  for (const spot of oneWays(plan)) {
    const place = new DOMMatrix().translate(...middle(plan, spot.cell)).rotate(90 * spot.side);
    arrows.addPath(new Path2D("M0 -.78l.22 .42h-.44z"), place);
    addWall(lines, plan, spot);
  }
  stroke(pen, lines, DARK_LEAF, 0.05);
  stroke(pen, arrows, "#fff", 0.1);
  pen.fillStyle = INK;
  pen.fill(arrows);
}

function gates(pen: Pen, plan: Plan, radius: number): void {
  const mark = ({ cells, side }: Gate, text: string, colour: string) => {
    const [across, down] = side === null ? [0, 0] : way(side);
    const mean = (axis: 0 | 1) =>
      cells.reduce((sum, cell) => sum + middle(plan, cell)[axis], 0) / cells.length;
    badge(pen, [mean(0) + across, mean(1) + down], text, radius, colour);
  };
  for (const gate of plan.entrances) mark(gate, "in", BLUE);
  for (const gate of plan.exits) mark(gate, "out", INK);
}

/** `pixel` is the size of one pixel of the screen. */
export function paint(pen: Pen, scene: Scene, pixel: number): void {
  const { plan, figures, hover, cursor } = scene;
  ground(pen, scene);
  if (scene.hasPath && !scene.isStale && figures?.path.length) {
    const path = new Path2D(`M${figures.path.map((cell) => middle(plan, cell)).join("L")}`);
    stroke(pen, path, "#fff", 0.24);
    stroke(pen, path, BLUE, Math.max(0.13, 1.5 * pixel));
  }
  hedges(pen, plan, pixel);
  if (hover)
    stroke(pen, addWall(new Path2D(), plan, hover), `${BLUE}99`, plan.is_blocks ? 0.12 : 0.3);
  gates(pen, plan, Math.max(0.42, 10 * pixel));
  scene.advice
    ?.flatMap((lead, end) => lead.map(({ edit }) => ({ edit, colour: end ? AMBER : BLUE })))
    .forEach(({ edit, colour }, at) => {
      const [[x, y], [across, down]] = [
        middle(plan, edit.cell),
        plan.is_blocks ? ([0, 0] as Point) : way(edit.side),
      ];
      stroke(pen, addWall(new Path2D(), plan, edit), colour, 0.16);
      badge(pen, [x + across / 2, y + down / 2], String(at + 1), Math.max(0.26, 8 * pixel), colour);
    });
  const radius = Math.max(0.13, 3 * pixel);
  for (const guest of scene.crowd?.lost ?? []) disc(pen, guest, radius, AMBER);
  for (const guest of scene.crowd?.guests ?? []) disc(pen, guest, radius, BLUE);
  if (cursor !== undefined) {
    const [x, y] = middle(plan, cursor);
    const frame = new Path2D(`M${x - 0.3} ${y - 0.3}h.6v.6h-.6z`);
    stroke(pen, frame, "#fff", 6 * pixel);
    stroke(pen, frame, BLUE, 3 * pixel);
  }
}
