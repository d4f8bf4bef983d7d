// The hedges that matter most.

import type { Board } from "./board";
import { html, part, setBusy } from "./dom";
import type { Editor } from "./editor";
import type { Lane } from "./lane";
import { act, attempt, failure, offer } from "./notice";
import { type Advice, draft } from "./protocol";
import { counted } from "./words";
import { working } from "./work";

function show(...parts: (Element | string)[]): void {
  const area = part("advice");
  // On a new button, Enter would make a change that nobody has read.
  if (area.contains(document.activeElement)) area.focus({ preventScroll: true });
  area.replaceChildren(...parts);
  setBusy(area, false);
}

function listed(lead: Advice[], first: number, kind: string, apply: (advice: Advice) => void) {
  const item = (advice: Advice, at: number) => {
    const steps = html("span", { class: "quiet" }, counted(advice.steps, "step"));
    const pick = html(
      "button",
      { type: "button" },
      html("span", { class: `badge ${kind}` }, String(first + at)),
      advice.words,
      html("span", { class: "promise" }, html("strong", {}, advice.stay), steps),
    );
    pick.addEventListener("click", () => apply(advice));
    return html("li", {}, pick);
  };
  const stay = kind === "faster" ? "shorter" : "longer";
  const heading = lead.length
    ? `For a ${stay} mean stay, pick one`
    : `No single change makes it ${kind}`;
  return [html("h3", {}, heading), html("ul", {}, ...lead.map(item))];
}

export async function showAdvice(
  lane: Lane,
  editor: Editor,
  board: Board,
  outdated: AbortSignal,
  again: () => void,
): Promise<void> {
  const [area, stopping] = [part("advice"), new AbortController()];
  const signal = AbortSignal.any([outdated, stopping.signal]);
  const apply = ({ edit }: Advice) =>
    act(area, () => {
      if (signal.aborted) throw new Error("that advice is for the maze before; wait for the new");
      return editor.apply(edit);
    });
  const stop = () => {
    stopping.abort();
    show(html("p", {}, "The ranking was stopped. ", offer("Rank the hedges", again)));
  };
  const advise = async (advance: (share: number) => void) => {
    if (!area.querySelector("ul")) area.textContent = "Trying each hedge…";
    const [faster, slower] = await lane.ask("advise", draft(editor.plan), { signal, advance });
    show(
      ...listed(faster, 1, "faster", apply),
      ...listed(slower, 1 + faster.length, "slower", apply),
    );
    board.show({ advice: [faster, slower] });
  };
  await attempt(
    () => working("Ranking hedges", stop, advise),
    (fault) => show(html("p", {}, ...failure(fault, again))),
  );
}
