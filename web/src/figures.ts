// The answer: under the chosen rule, and beside it under the other.

import type { Board } from "./board";
import { html, input, part, row, select, setBusy } from "./dom";
import type { Editor } from "./editor";
import { Lane } from "./lane";
import { attempt, failure } from "./notice";
import { RAMP } from "./paint";
import { draft, type Figures, type Plan, type Rule } from "./protocol";
import { counted } from "./words";

const LINES: [string, (figures: Figures) => string][] = [
  ["Mean stay", ({ stay }) => stay ?? "for ever"],
  ["Steps", ({ steps }) => steps ?? "endless"],
  ["Will complain", ({ complaining }) => complaining],
  [
    "Shortest path",
    ({ shortest_path }) => (shortest_path === null ? "none" : counted(shortest_path, "step")),
  ],
];

export function ruleName(rule: Rule): string {
  return [...select("rule").options].find((option) => option.value === rule)?.text ?? rule;
}

/** A column of the table. */
class Column {
  readonly heading = html("th", { scope: "col" });
  readonly cells = LINES.map(() => html("td", {}));

  wait(rule: Rule): void {
    this.heading.textContent = ruleName(rule);
    for (const cell of this.cells) setBusy(cell, true);
  }

  fill(figures?: Figures): void {
    this.cells.forEach((cell, at) => {
      cell.textContent = (figures && LINES[at]?.[1](figures)) ?? "–";
      setBusy(cell, false);
    });
  }
}

function headline(stay: string, ...verdict: (Element | string)[]): void {
  part("stay").textContent = stay;
  part("verdict").replaceChildren(...verdict);
  setBusy(part("own"), false);
}

export function showNoAnswer(fault: unknown, retry: () => void): void {
  headline("No answer", ...failure(fault, retry));
}

function verdict({ stay, in_game, arriving, shortest_path }: Figures): string {
  if (stay !== null)
    return `That is ${in_game} in the game. Guests complain after 4.7 to 4.9 minutes.`;
  const who = shortest_path === null ? "No guest gets out." : `Only ${arriving} of guests get out.`;
  return `${who} The crossed cells are where they are trapped.`;
}

function legend(heat: Figures["heat"] | undefined): void {
  const ramp = html("span", { class: "ramp" });
  ramp.style.background = `linear-gradient(to right, ${RAMP.map((colour) => `rgb(${colour})`)})`;
  part("legend").replaceChildren(
    ...(heat ? [`Visits to a cell: ${heat.legend[0]}`, ramp, heat.legend[1]] : []),
  );
  setBusy(part("legend"), false);
}

/** `then` goes on once both rules have their figures, so that it does not hold them up. */
export function setUpFigures(editor: Editor, board: Board, then: () => void): void {
  const [solver, own, other] = [new Lane(), new Column(), new Column()];
  const lines = LINES.map(([label], at) =>
    row(label, ...[own, other].flatMap(({ cells }) => cells[at] ?? [])),
  );
  part("figures").append(html("tr", {}, html("td", {}), own.heading, other.heading), ...lines);

  const layers = () => {
    board.show({ hasHeat: input("has-heat").checked, hasPath: input("has-path").checked });
    part("legend").hidden = !input("has-heat").checked;
  };
  layers();
  for (const id of ["has-heat", "has-path"]) input(id).addEventListener("change", layers);

  const update = (plan: Plan, signal: AbortSignal) => {
    own.wait(plan.rule);
    other.wait(plan.other_rule);
    for (const id of ["own", "legend"]) setBusy(part(id), true);
    board.show({ plan, isStale: true });
    const show = (figures?: Figures) => {
      own.fill(figures);
      legend(figures?.heat);
      board.show({ figures, isStale: false });
    };
    const solve = async () => {
      const figures = await solver.ask("survey", { ...draft(plan), has_heat: true }, { signal });
      headline(figures.stay ?? "For ever", verdict(figures));
      show(figures);
    };
    const compare = async () => {
      other.fill(
        await solver.ask(
          "survey",
          { ...draft(plan), rule: plan.other_rule, has_heat: false },
          { signal },
        ),
      );
    };
    attempt(solve, (fault) => {
      showNoAnswer(fault, () => update(editor.plan, editor.signal));
      show();
    });
    attempt(compare, () => other.fill()).then(() => signal.aborted || then());
  };
  editor.follow(update);
}
