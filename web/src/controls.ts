// The controls that change the whole maze.

import { button, input, part, select } from "./dom";
import { type Editor, lane, UNNAMED } from "./editor";
import { act, onClick, onSubmit } from "./notice";
import { oneWays } from "./plan";
import { type Plan, type Rule, seed } from "./protocol";
import { sentence } from "./words";

function notes(plan: Plan): string[] {
  const arrows = "an arrow marks a hedge that guests can pass only in its direction";
  return [...plan.notes, ...(oneWays(plan).length ? [arrows] : [])];
}

export function setUpControls(editor: Editor): void {
  const [rows, columns, rule] = [input("rows"), input("columns"), select("rule")];
  const size = () => ({ rows: whole(rows), columns: whole(columns) });
  const showTiles = () => {
    const tiles = Object.values(size()).map((cells) => Math.ceil(cells / 2));
    part("tiles").textContent = editor.plan.is_tiled ? `, or ${tiles.join(" × ")} tiles` : "";
  };
  editor.follow((plan) => {
    [rows.valueAsNumber, columns.valueAsNumber, rule.value] = [plan.rows, plan.columns, plan.rule];
    rows.step = columns.step = plan.is_tiled ? "2" : "1";
    showTiles();
    button("undo").disabled = editor.history.at === 0;
    button("redo").disabled = editor.history.at === editor.history.steps.length - 1;
    part("notes").textContent = notes(plan).map(sentence).join("\n");
  });
  rule.addEventListener("change", async () => {
    await act(part("board"), () => editor.setRule(rule.value as Rule));
    rule.value = editor.plan.rule;
  });
  part("size").addEventListener("input", showTiles);
  onSubmit("size", () => editor.apply({ kind: "resize", ...size() }));
  onClick("mirror", () => editor.apply({ kind: "mirror" }));
  onClick("undo", () => editor.go(-1));
  onClick("redo", () => editor.go(1));
  for (const pattern of ["empty", "comb", "random"] as const) {
    onClick(pattern, async () => {
      const begin = () =>
        lane.ask("begin", { pattern, ...size(), seed: seed(), rule: editor.plan.rule });
      if (!(await editor.replace(begin, {}, UNNAMED))) throw new Error("the maze is just that now");
    });
  }
  addEventListener("keydown", (event) => {
    const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
    const isTyping =
      event.target instanceof HTMLInputElement && ["text", "number"].includes(event.target.type);
    if ((key !== "z" && key !== "y") || isTyping || part("maze").hidden) return;
    event.preventDefault();
    act(part("board"), () => editor.go(key === "y" || event.shiftKey ? 1 : -1));
  });
}

/** Within 32 bits, so that the library's own limit is the one that speaks. */
const whole = (field: HTMLInputElement): number =>
  Math.min(1e9, Math.max(2, Math.round(field.valueAsNumber) || 2));
