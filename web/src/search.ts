// The search for a slower maze, or for one with a given stay.

import { input, newest, part } from "./dom";
import type { Editor } from "./editor";
import { Lane } from "./lane";
import { attempt, onClick, onSubmit } from "./notice";
import { draft, OUTSIDE, type Plan, seed } from "./protocol";
import { sentence } from "./words";
import { working } from "./work";

/** The search's rounds, in milliseconds. Stopping it loses only the current one. */
const ROUNDS = [500, 1000, 1500, 2000, 3000, 4000, 8000];
const ALL_ROUNDS = ROUNDS.reduce((sum, round) => sum + round);

/** What a search may change besides the hedges. */
const ASPECTS: Record<string, (plan: Plan) => unknown> = {
  "moved the entrance": ({ entrances }) => entrances,
  "moved the exit": ({ exits }) => exits,
  "changed the plot": ({ columns, cells }) => [columns, cells.map((cell) => cell === OUTSIDE)],
};

function sideEffects(before: Plan, after: Plan): string {
  const changes = Object.entries(ASPECTS).flatMap(([words, of]) =>
    JSON.stringify(of(before)) === JSON.stringify(of(after)) ? [] : words,
  );
  return changes.length ? ` It has ${new Intl.ListFormat("en-GB").format(changes)}.` : "";
}

/** Gives the function that tells whether it runs. `onToggle` is called as it starts and ends. */
export function setUpSearch(editor: Editor, onToggle: () => void): () => boolean {
  const [lane, renew, outcome] = [new Lane(), newest(), part("outcome")];
  /** The link of the maze that the search has come to. Any other change of the maze ends it. */
  let reached: string | undefined;
  let running: AbortSignal | undefined;

  async function search(aim: string | null): Promise<void> {
    const [signal, gesture, start, is_free] = [renew(), {}, editor.plan, input("is-free").checked];
    const say = (text: string) => outcome.replaceChildren(text + sideEffects(start, editor.plan));
    const stop = () => {
      renew();
      say("Stopped. The maze is the best that it had found.");
    };
    const rounds = async (advance: (share: number) => void) => {
      let done = 0;
      for (const milliseconds of ROUNDS) {
        const { plan, stay, has_met_aim } = await lane.ask(
          "search",
          { ...draft(editor.plan), aim, is_free, milliseconds, seed: seed() },
          { signal, advance: (share) => advance((done + share * milliseconds) / ALL_ROUNDS) },
        );
        [reached, done] = [plan.link, done + milliseconds];
        await editor.replace(() => (signal.aborted ? editor.plan : plan), gesture);
        signal.throwIfAborted();
        if (has_met_aim) return say(`The aim is met, with ${stay}.`);
        const when = done < ALL_ROUNDS ? "so far" : "that it found";
        say(`The ${aim ? "nearest" : "slowest"} ${when} is ${stay}.`);
      }
    };
    running = signal;
    onToggle();
    say("Searching…");
    await attempt(
      () => working("Searching", stop, rounds),
      (fault) => say(sentence(fault)),
    );
    if (running !== signal) return;
    running = undefined;
    onToggle();
  }

  // The buttons stay enabled, so that the focus stays on them. A new search replaces the last.
  onClick("slower", () => search(null));
  onSubmit("search", () => search(input("aim").value));
  editor.follow(({ link }) => {
    if (link === reached) return;
    renew();
    outcome.textContent = running ? "The search stopped, since you changed the maze." : "";
  });
  return () => running !== undefined;
}
