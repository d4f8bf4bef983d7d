// The two views, and the address that names what they show.

import { CORRIDOR, type Corridor } from "./corridor";
import { part } from "./dom";
import { type Editor, keptHistory, lane, UNNAMED } from "./editor";
import { Breakdown } from "./lane";
import { act, hush, tell } from "./notice";
import type { Plan } from "./protocol";

/** The state of the browser's entries that this page wrote. They may hold an older maze. */
const OWN = "hedgewalk";

const linked = (): string => location.hash.slice(1);
const isCorridor = (link: string): boolean => link.startsWith(CORRIDOR);

/** That of a new link, or else the tab's last, or else one to begin with. */
export async function firstPlan(warn: (fault: unknown) => void): Promise<Plan> {
  const { steps, at } = keptHistory();
  const [given, last] = [!isCorridor(linked()) && linked(), steps[at]?.link];
  for (const link of history.state === OWN ? [last, given] : [given, last]) {
    try {
      if (link) return await lane.ask("follow", { link });
    } catch (fault) {
      if (fault instanceof Breakdown) throw fault;
      warn(fault);
    }
  }
  return lane.ask("begin", { pattern: "random", rows: 12, columns: 16, seed: 1, rule: "rct2" });
}

/** Gives the function that turns to the maze. `onTurn` is called when the view has changed. */
export function setUpViews(editor: Editor, corridor: Corridor, onTurn: () => void): () => void {
  let timer: number | undefined;
  const write = () => {
    clearTimeout(timer);
    history.replaceState(OWN, "", `#${part("maze").hidden ? corridor.link : editor.plan.link}`);
  };
  const keepUp = () => {
    part("to-maze").setAttribute("href", `#${editor.plan.link}`);
    part("to-corridor").setAttribute("href", `#${corridor.link}`);
    // Browsers limit how often the address may change.
    clearTimeout(timer);
    timer = setTimeout(write, 300);
  };
  const turnTo = (view: string) => {
    const isTurn = part(view).hidden;
    for (const id of ["maze", CORRIDOR]) {
      part(id).hidden = id !== view;
      part(`to-${id}`).setAttribute("aria-current", id === view ? "page" : "false");
    }
    if (view === CORRIDOR) corridor.update();
    if (isTurn) {
      hush();
      onTurn();
    }
    write();
  };
  const followMaze = async (link: string) => {
    if (await editor.replace(() => lane.ask("follow", { link }), {}, UNNAMED))
      tell(part("board"), "this is the link's maze; Undo brings back the one before");
  };
  const follow = (link: string, isNew: boolean) => {
    const [view, wasMaze] = [isCorridor(link) ? CORRIDOR : "maze", !part("maze").hidden];
    const isOther = link !== "" && link !== editor.plan.link;
    turnTo(view);
    if (view === CORRIDOR) act(part("lane"), () => isNew && corridor.follow(link));
    else if (isOther && isNew) act(part("board"), () => followMaze(link));
    else if (isOther && wasMaze)
      tell(part("board"), "Back and Forward leave the maze as it is; use Undo and Redo for that");
  };

  editor.follow(keepUp);
  corridor.onChange = keepUp;
  follow(isCorridor(linked()) ? linked() : "", true);
  addEventListener("popstate", ({ state }) => follow(linked(), state !== OWN));
  return () => turnTo("maze");
}
