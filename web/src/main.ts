// Opens the first maze, and joins the parts.

import { firstPlan, setUpViews } from "./address";
import { Board } from "./board";
import { setUpControls } from "./controls";
import { Corridor } from "./corridor";
import { element, part } from "./dom";
import { setUpDrawing } from "./drawing";
import { Editor } from "./editor";
import { setUpFigures, showNoAnswer } from "./figures";
import { setUpFiles } from "./files";
import { keepControls } from "./kept";
import { attempt, hush, onClick, tell } from "./notice";
import { setUpPanels } from "./panels";
import { setUpWork } from "./work";

async function start(): Promise<void> {
  const faults: unknown[] = [];
  const editor = new Editor(await firstPlan((fault) => faults.push(fault)));
  const board = new Board(element("canvas", HTMLCanvasElement), { plan: editor.plan });
  editor.follow(hush);
  const fillPanel = setUpPanels(editor, board);
  setUpFigures(editor, board, fillPanel);
  setUpControls(editor);
  setUpDrawing(editor, board);
  const showMaze = setUpViews(editor, new Corridor(editor, () => showMaze()), fillPanel);
  setUpFiles(editor, board, showMaze);
  for (const waiting of document.querySelectorAll("[inert]")) waiting.removeAttribute("inert");
  if (faults.length) tell(part("board"), ...faults);
}

function tryToStart(): void {
  attempt(start, (fault) => showNoAnswer(fault, tryToStart));
}

keepControls();
setUpWork();
onClick("dismiss", hush);
tryToStart();
