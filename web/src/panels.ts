// The three panels. Only the one in view is worked on.

import { showAdvice } from "./advice";
import type { Board } from "./board";
import { chosen, newest, part, setBusy, whenChosen } from "./dom";
import type { Editor } from "./editor";
import { Lane } from "./lane";
import { setUpSearch } from "./search";
import { showStays } from "./stays";
import { setUpWatching } from "./watch";

/** Gives the function that fills the open panel. */
export function setUpPanels(editor: Editor, board: Board): () => void {
  const [solver, renew, watch] = [new Lane(), newest(), setUpWatching(editor, board)];
  const clear = () => {
    for (const id of ["curve", "advice"]) setBusy(part(id), true);
    board.show({ advice: undefined });
    return renew();
  };
  const fill = () => {
    const [signal, panel] = [clear(), chosen("panel")];
    for (const id of ["stays", "watch", "improve"]) part(id).hidden = id !== panel;
    watch(panel === "watch" && !part("maze").hidden);
    if (part("maze").hidden) return;
    if (panel === "stays") showStays(solver, editor.plan, signal, fill);
    if (panel !== "improve") return;
    if (isSearching()) part("advice").textContent = "The hedges are ranked after the search.";
    else showAdvice(solver, editor, board, signal, fill);
  };
  const isSearching = setUpSearch(editor, fill);
  editor.follow(clear);
  whenChosen("panel", fill);
  return fill;
}
