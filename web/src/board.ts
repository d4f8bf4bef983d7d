// A canvas that shows a scene, fitted to its size, zoomed and panned.

import { MARGIN, paint, type Scene } from "./paint";
import type { Point } from "./plan";

/** In pixels. */
const LARGEST_CELL = 90;

/** A place in the window, in pixels. */
type Place = { clientX: number; clientY: number };

export class Board {
  private zoom = 1;
  /** The point in the middle of the canvas, from the middle of the plan. */
  private centre: Point = [0, 0];
  private isDue = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    readonly scene: Scene,
    /** By a quarter, so that a tall plan lies in a wide canvas. */
    private readonly isTurned = false,
  ) {
    new ResizeObserver(() => this.show({})).observe(canvas);
  }

  show(change: Partial<Scene>): void {
    const { rows, columns } = this.scene.plan;
    if (change.plan && (change.plan.rows !== rows || change.plan.columns !== columns)) {
      [this.zoom, this.centre] = [1, [0, 0]];
      Object.assign(this.scene, { figures: undefined, hover: undefined, cursor: undefined });
    }
    Object.assign(this.scene, change);
    if (!this.isDue) requestAnimationFrame(() => this.draw());
    this.isDue = true;
  }

  /** What lies under `about` stays there. Says whether there was room to zoom. */
  zoomBy(factor: number, about?: Place): boolean {
    const [before, [x, y]] = [this.zoom, about ? this.under(about) : [0, 0]];
    this.zoom = Math.max(1, Math.min(this.zoom * factor, (this.zoom * LARGEST_CELL) / this.cell()));
    const [nowX, nowY] = about ? this.under(about) : [0, 0];
    this.panBy((nowX - x) * this.cell(), (nowY - y) * this.cell());
    return Math.abs(this.zoom / before - 1) > 1e-9;
  }

  /** In pixels. The plan stays in view. */
  panBy(across: number, down: number): void {
    const [cell, { rows, columns }] = [this.cell(), this.scene.plan];
    const within = (place: number, cells: number, pixels: number) => {
      const most = Math.max(0, cells / 2 + MARGIN - pixels / cell / 2);
      return Math.max(-most, Math.min(most, place));
    };
    this.centre = [
      within(this.centre[0] - across / cell, columns, this.canvas.clientWidth),
      within(this.centre[1] - down / cell, rows, this.canvas.clientHeight),
    ];
    this.show({});
  }

  centreOn([x, y]: Point): void {
    this.centre = [x - this.scene.plan.columns / 2, y - this.scene.plan.rows / 2];
    this.panBy(0, 0);
  }

  /** The point of the plan that an event is over. */
  under({ clientX, clientY }: Place): Point {
    const { left, top } = this.canvas.getBoundingClientRect();
    const { x, y } = this.placing()
      .inverse()
      .transformPoint(new DOMPoint(clientX - left, clientY - top));
    return [x, y];
  }

  private cell(): number {
    const [{ rows, columns }, { clientWidth, clientHeight }] = [this.scene.plan, this.canvas];
    const [across, down] = this.isTurned ? [rows, columns] : [columns, rows];
    const fit = Math.min(clientWidth / (across + 2 * MARGIN), clientHeight / (down + 2 * MARGIN));
    return Math.min(fit, LARGEST_CELL) * this.zoom;
  }

  private placing(): DOMMatrix {
    const [{ rows, columns }, [x, y]] = [this.scene.plan, this.centre];
    const middle = new DOMMatrix().translate(
      this.canvas.clientWidth / 2,
      this.canvas.clientHeight / 2,
    );
    return middle
      .rotate(this.isTurned ? 90 : 0)
      .scale(this.cell())
      .translate(-columns / 2 - x, -rows / 2 - y);
  }

  private draw(): void {
    const { canvas } = this;
    this.isDue = false;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvas.width > 0 ? canvas.getContext("2d") : null;
    pen?.setTransform(new DOMMatrix().scale(devicePixelRatio).multiply(this.placing()));
    if (pen) paint(pen, this.scene, 1 / this.cell());
  }
}
