// The mouse draws as it drags. A finger draws with a tap, scrolls with a swipe, and two zoom and pan.

import type { Board } from "./board";
import { chosen, input } from "./dom";
import type { Editor } from "./editor";
import { spotAt } from "./plan";
import { Stroke } from "./stroke";

/** How far a tap may slip, in pixels. */
const SLIP = 10;

const distance = (one: PointerEvent, other: PointerEvent): number =>
  Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);

function pinch(board: Board, before: PointerEvent, now: PointerEvent, other: PointerEvent): void {
  board.panBy((now.clientX - before.clientX) / 2, (now.clientY - before.clientY) / 2);
  board.zoomBy(Math.max(1, distance(now, other)) / Math.max(1, distance(before, other)), {
    clientX: (now.clientX + other.clientX) / 2,
    clientY: (now.clientY + other.clientY) / 2,
  });
}

function hover(editor: Editor, board: Board, event: PointerEvent): void {
  const spot = spotAt(editor.plan, board.under(event));
  const hover = chosen("tool") === "hedge" && spot.isNear && !event.buttons ? spot : undefined;
  if (hover?.cell !== board.scene.hover?.cell || hover?.side !== board.scene.hover?.side)
    board.show({ hover });
}

export function setUpPointer(editor: Editor, board: Board, area: HTMLElement): void {
  /** The last event of each pointer that is down on the board. */
  const down = new Map<number, PointerEvent>();
  /** A press that will be a tap, unless it moves or another joins it. */
  let tap: PointerEvent | undefined;
  let stroke: Stroke | undefined;
  const begin = (press: PointerEvent) => new Stroke(editor).moveTo(board.under(press));

  // The second finger of a pinch may land beside the board.
  addEventListener("pointerdown", ({ isPrimary }) => {
    if (isPrimary) return;
    stroke?.takeBack();
    tap = stroke = undefined;
  });
  area.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    area.setPointerCapture(event.pointerId);
    down.set(event.pointerId, event);
    board.show({ cursor: undefined });
    if (event.pointerType === "mouse" && chosen("tool") !== "pan") stroke = begin(event);
    else tap = event;
  });
  area.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse") hover(editor, board, event);
    const [before, isPanning] = [down.get(event.pointerId), chosen("tool") === "pan"];
    if (!before) return;
    down.set(event.pointerId, event);
    if (tap && distance(tap, event) > SLIP) {
      if (input("finger-draws").checked && !isPanning) stroke = begin(tap);
      tap = undefined;
    }
    const other = [...down.values()].find(({ pointerId }) => pointerId !== event.pointerId);
    if (other) pinch(board, before, event, other);
    else if (isPanning) board.panBy(event.clientX - before.clientX, event.clientY - before.clientY);
    else stroke?.moveTo(board.under(event));
  });
  for (const type of ["pointerup", "pointercancel"] as const)
    area.addEventListener(type, ({ pointerId }) => {
      down.delete(pointerId);
      (tap && type === "pointerup" ? begin(tap) : stroke)?.end();
      tap = stroke = undefined;
    });
  area.addEventListener("pointerleave", () => board.show({ hover: undefined }));
  // Some browsers would scroll with two fingers as with one.
  area.addEventListener("touchmove", (event) => {
    if (down.size > 1 && event.cancelable) event.preventDefault();
  });
  area.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    board.zoomBy(Math.exp(-event.deltaY / 300), event);
  });
}
