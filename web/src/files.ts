// Mazes in from files, and out to files.

import type { Board } from "./board";
import { copyLink } from "./clipboard";
import { button, element, html, input, part } from "./dom";
import { type Editor, lane, UNNAMED } from "./editor";
import { ruleName } from "./figures";
import { act, onClick, tell } from "./notice";
import { INK, LAWN, MARGIN, paint } from "./paint";
import { draft, type Ride } from "./protocol";
import { counted, sentence } from "./words";

/** One more than the library takes, so that it can refuse a larger file unread. */
const MOST_BYTES = 64_000_001;

function download({ name }: Editor, extension: string, contents: Blob): void {
  // A ride's name may hold what a file's cannot.
  const stem = name.replace(/[\\/:*?"<>|]/g, "-").replace(/^[. ]+|[. ]+$/g, "") || UNNAMED;
  const href = URL.createObjectURL(contents);
  html("a", { href, download: `${stem}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function picture({
  scene: { plan, figures, isStale, hasHeat, hasPath },
}: Board): Promise<Blob> {
  const [across, down, foot] = [plan.columns + 2 * MARGIN, plan.rows + 2 * MARGIN, 70];
  const cell = Math.min(100, Math.max(4, 1600 / Math.max(across, down)));
  const canvas = html("canvas", {
    width: Math.ceil(Math.max(900, across * cell)),
    height: Math.ceil(down * cell + foot),
  });
  const [pen, current] = [canvas.getContext("2d"), isStale ? undefined : figures];
  if (pen) {
    pen.fillStyle = LAWN;
    pen.fillRect(0, 0, canvas.width, canvas.height);
    const stay = current?.steps
      ? `mean stay ${current.stay}, ${counted(current.steps, "step")}`
      : "guests are trapped";
    Object.assign(pen, {
      font: "600 28px system-ui, sans-serif",
      textAlign: "center",
      fillStyle: INK,
    });
    if (current)
      pen.fillText(`${ruleName(plan.rule)}: ${stay}`, canvas.width / 2, canvas.height - foot / 2);
    pen.setTransform(cell, 0, 0, cell, (canvas.width - plan.columns * cell) / 2, MARGIN * cell);
    paint(
      pen,
      { plan, figures: current, hasHeat: hasHeat ?? false, hasPath: hasPath ?? false },
      1 / cell,
    );
  }
  const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!blob) throw new Error("the browser could not make so large a picture");
  return blob;
}

function setUpOpening(editor: Editor, showMaze: () => void): void {
  const [dialog, chooser] = [element("rides", HTMLDialogElement), input("file")];
  const card = part("files");
  const take = async ({ name, plan, remarks }: Ride, ...said: string[]) => {
    dialog.close();
    if (plan) await editor.replace(() => plan, {}, name);
    tell(card, ...said, ...remarks);
  };
  const offer = (ride: Ride) => {
    const pick = html(
      "button",
      { type: "button" },
      html("strong", {}, ride.name),
      html("span", { class: "quiet" }, ride.detail),
    );
    pick.disabled = !ride.plan;
    pick.addEventListener("click", () => act(card, () => take(ride)));
    return html("li", {}, pick, ...(ride.plan ? [] : ride.remarks.map(sentence)));
  };
  const open = async (file?: File) => {
    if (!file) return;
    showMaze();
    const [name, bytes] = [
      file.name,
      new Uint8Array(await file.slice(0, MOST_BYTES).arrayBuffer()),
    ];
    const said: string[] = [];
    const warn = (warnings: string[]) => said.push(...warnings);
    const { mazes, read_as } = await lane.ask(
      "open",
      { file: name, rule: editor.plan.rule },
      { name, bytes, warn },
    );
    part("ride-list").replaceChildren(...mazes.map(offer));
    button("choose").hidden = mazes.length < 2;
    if (mazes.length === 1 && mazes[0])
      return take(mazes[0], ...(read_as ? [`read as ${read_as}`] : []), ...said);
    tell(card, ...said);
    dialog.showModal();
  };
  onClick("open", () => chooser.click());
  onClick("choose", () => dialog.showModal());
  chooser.addEventListener("change", async () => {
    await act(card, () => open(chooser.files?.[0]));
    chooser.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    act(card, () => open(event.dataTransfer?.files[0]));
  });
}

export function setUpFiles(editor: Editor, board: Board, showMaze: () => void): void {
  setUpOpening(editor, showMaze);
  for (const format of ["td6", "td7"] as const) {
    onClick(`save-${format}`, async () => {
      const warn = (warnings: string[]) => tell(part("files"), ...warnings);
      const bytes = await lane.ask("save", { ...draft(editor.plan), format }, { warn });
      download(editor, format, new Blob([new Uint8Array(bytes)]));
    });
  }
  onClick("save-drawing", () =>
    download(editor, "txt", new Blob([editor.plan.drawing], { type: "text/plain" })),
  );
  onClick("save-picture", async () => download(editor, "png", await picture(board)));
  onClick("copy-link", () => copyLink(part("files"), editor.plan.link));
}
