// The tools, and drawing with the keys.

import type { Board } from "./board";
import { chosen, part, whenChosen } from "./dom";
import type { Editor } from "./editor";
import { hush, onClick } from "./notice";
import { hasHedge, leadsOut, middle, nearestCell, way } from "./plan";
import { setUpPointer } from "./pointer";
import type { Plan } from "./protocol";
import { Stroke } from "./stroke";

const [CLICK, DRAG] = matchMedia("(pointer: coarse)").matches
  ? ["Tap", "Two fingers zoom and pan."]
  : ["Click", "Drag for several."];
const HINTS: Record<string, string> = {
  hedge: `${CLICK} to plant a hedge, or to take one away. ${DRAG}`,
  entrance: `${CLICK} where guests should come in.`,
  exit: `${CLICK} where guests should get out.`,
  pan: "Zoom in, and drag to look around.",
};
const ARROWS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];
const SIDES = ["top", "right", "bottom", "left"];

function described(plan: Plan, cell: number): string {
  const [x, y] = middle(plan, cell);
  const hedges = SIDES.filter((_, side) => !leadsOut(plan, { cell, side }));
  const block = hasHedge(plan, { cell, side: 0 }) ? "hedge" : "path";
  const around = plan.is_blocks ? block : `hedges: ${hedges.join(", ") || "none"}`;
  return `Row ${y + 0.5}, column ${x + 0.5}, ${around}`;
}

function setUpKeyboard(editor: Editor, board: Board, area: HTMLElement): void {
  const announce = () => {
    const cell = board.scene.cursor;
    if (cell !== undefined) part("cursor").textContent = described(editor.plan, cell);
  };
  editor.follow(announce);
  area.addEventListener(
    "focus",
    () => area.matches(":focus-visible") && board.show({ cursor: board.scene.cursor ?? 0 }),
  );
  area.addEventListener("keydown", (event) => {
    const [{ plan }, cell, side] = [editor, board.scene.cursor ?? 0, ARROWS.indexOf(event.key)];
    const isPress = event.key === " " || event.key === "Enter";
    if ((side < 0 && !isPress) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const [[x, y], [across, down]] = [middle(plan, cell), way(side)];
    const next = nearestCell(plan, [x + across, y + down]);
    if (isPress) new Stroke(editor).use({ cell, side: 1 }).end();
    else if (event.shiftKey)
      new Stroke(editor).use({ cell: plan.is_blocks ? next : cell, side }).end();
    const cursor = event.shiftKey ? cell : next;
    board.show({ cursor });
    board.centreOn(middle(plan, cursor));
    announce();
  });
}

export function setUpDrawing(editor: Editor, board: Board): void {
  const area = part("board");
  const explain = () => {
    area.dataset.tool = chosen("tool");
    part("hint").textContent = HINTS[chosen("tool")] ?? "";
    hush();
  };
  const zoom = (factor: number, limit: string) => {
    if (!board.zoomBy(factor)) throw new Error(limit);
  };
  explain();
  whenChosen("tool", explain);
  setUpPointer(editor, board, area);
  setUpKeyboard(editor, board, area);
  onClick("zoom-in", () => zoom(1.5, "the cells are as large as they get"));
  onClick("zoom-out", () => zoom(1 / 1.5, "the whole maze is in view already"));
}
