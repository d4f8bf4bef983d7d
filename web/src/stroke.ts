// One use of a tool, from a press to its release.

import { chosen, part } from "./dom";
import type { Editor, Gesture } from "./editor";
import { attempt, hush, tell } from "./notice";
import { hasHedge, type Point, spotAt } from "./plan";
import type { Spot } from "./protocol";

/** The answer above the board may grow, and the page shrink. Either would move the plan. */
function holdLayout(shallHold: boolean): void {
  const height = (own: HTMLElement) => (shallHold ? `${own.getBoundingClientRect().height}px` : "");
  document.body.style.minHeight = height(document.body);
  part("answer").style.height = height(part("answer"));
}

export class Stroke {
  private readonly tool = chosen("tool");
  private readonly gesture: Gesture = {};
  /** Whether it plants hedges or takes them away. Its first place decides. */
  private isPlanting: boolean | undefined;
  private used: Spot | undefined;
  private last: Point | undefined;

  constructor(private readonly editor: Editor) {
    holdLayout(true);
    hush();
  }

  use({ cell, side }: Spot): this {
    const { editor, tool, gesture } = this;
    if (this.used?.cell === cell && this.used.side === side) return this;
    this.used = { cell, side };
    this.isPlanting ??= !hasHedge(editor.plan, this.used);
    if (tool === "pan") gesture.refusal = "the Pan tool changes nothing; choose another to draw";
    else if (tool === "entrance" || tool === "exit")
      editor.edit({ kind: tool, cell, side }, gesture);
    else editor.edit({ kind: "hedge", cell, side, is_there: this.isPlanting }, gesture);
    return this;
  }

  /** A quick hand skips cells between two events, so the line from the last point counts. */
  moveTo([x, y]: Point): this {
    const [[lastX, lastY], isHedge] = [this.last ?? [x, y], this.tool === "hedge"];
    const samples = isHedge ? Math.ceil(8 * Math.hypot(x - lastX, y - lastY)) || 1 : 1;
    for (let at = 1; at <= samples; at++) {
      const share = at / samples;
      const point: Point = [lastX + (x - lastX) * share, lastY + (y - lastY) * share];
      const spot = spotAt(this.editor.plan, point);
      if (spot.isHit || !isHedge) this.use(spot);
    }
    this.last = [x, y];
    return this;
  }

  /** One that has hit nothing is a click, which need not be aimed so well. */
  end(): void {
    const spot = this.last && !this.used ? spotAt(this.editor.plan, this.last) : undefined;
    if (spot?.isNear) this.use(spot);
    else if (spot) this.gesture.refusal = "that is outside the plot; Resize makes room there";
    this.close(() => this.editor.finish(this.gesture));
  }

  takeBack(): void {
    this.close(() => this.editor.takeBack(this.gesture));
  }

  private close(work: () => unknown): void {
    holdLayout(false);
    attempt(work, (fault) => tell(part("board"), fault));
  }
}
