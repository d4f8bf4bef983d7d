// Guests who walk the maze, and the estimate that they give beside the exact mean.

import type { Board } from "./board";
import { Chart, type Share } from "./chart";
import { newest, part, select } from "./dom";
import type { Editor } from "./editor";
import { Lane } from "./lane";
import { attempt, onClick, tell } from "./notice";
import { middle, type Point } from "./plan";
import { type Crowd, draft, type Estimate, type Figures, type Plan, seed } from "./protocol";
import { counted, grouped } from "./words";

/** The most requests a second. */
const TURNS = 25;

const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);

/** A share of the way from one crowd to the next. Each guest keeps its own spot within a cell. */
function places(plan: Plan, before: Crowd | null, after: Crowd, share: number) {
  const earlier = [...(before?.guests ?? []), ...(before?.lost ?? [])];
  const placed = (walkers: Crowd["guests"]) =>
    walkers.flatMap(({ number, cell, seen }): Point[] => {
      if (cell === null) return [];
      const last = earlier.find(
        (own) => own.number === number && own.seen.steps === seen.steps - 1,
      );
      const [[x, y], [lastX, lastY]] = [middle(plan, cell), middle(plan, last?.cell ?? cell)];
      const [across, down] = [0.2 * Math.cos(2.4 * number), 0.2 * Math.sin(2.4 * number)];
      return [[lastX + (x - lastX) * share + across, lastY + (y - lastY) * share + down]];
    });
  return { guests: placed(after.guests), lost: placed(after.lost) };
}

function told({ entered, out, trapped, estimate, guests }: Crowd): string[] {
  const are = (count: number) => `${grouped(count)} ${count === 1 ? "is" : "are"}`;
  const longest = Math.max(0, ...guests.map(({ ahead }) => ahead.steps));
  const lines = [`${counted(entered, "guest")} have come in, and ${are(out)} out.`];
  if (trapped) lines.push(`${are(trapped)} trapped, and will never come out.`);
  if (estimate)
    lines.push(`A walk to the exit takes ${counted(estimate.said, "step")} on average.`);
  else if (guests.length)
    lines.push(`There is no estimate yet. One walk has ${counted(longest, "step")} or more.`);
  return lines;
}

function drawn(estimates: Estimate[], exact: number): SVGElement {
  const chart = new Chart(part("closing"), "The estimate beside the exact mean", 180, 52);
  const decades = Math.max(3, Math.ceil(Math.log10(estimates.at(-1)?.walks ?? 1)));
  const across = (walks: number) => Math.max(0, (Math.log10(walks) - 1) / (decades - 1));
  const curve = (side: number) =>
    estimates.map(({ walks, mean, doubt }): Share => {
      const up = (mean + side * doubt) / (2 * exact);
      return [across(walks), Math.max(0, Math.min(1, up))];
    });
  const [low, means, high] = exact > 0 ? [curve(-1), curve(0), curve(1)] : [[], [], []];
  chart.band([...low, ...high.reverse()]);
  chart.level(0, "0");
  chart.level(0.5, "exact", "exact");
  chart.level(1, "twice");
  for (let power = 1; power <= decades; power++)
    chart.tick(across(10 ** power), power > 1 ? grouped(10 ** power) : "10 walks");
  chart.line(means);
  for (const last of means.slice(-1)) chart.dot(last);
  return chart.picture;
}

function tally(crowd: Crowd | null, estimates: Estimate[], figures?: Figures): void {
  const lines = crowd ? told(crowd) : ["No guest has come in yet."];
  if (figures?.mean_steps_said)
    lines.push(`The exact mean is ${counted(figures.mean_steps_said, "step")}.`);
  if (figures?.mean_steps_said && figures.stay === null)
    lines.push(`That is for the ${figures.arriving} who get out.`);
  part("tally").textContent = lines.join(" ");
  part("closing").replaceChildren(drawn(estimates, Number(figures?.mean_steps ?? 0)));
}

/** Gives the function to call with whether the panel is in view. Out of view, the guests wait. */
export function setUpWatching(editor: Editor, board: Board): (isInView: boolean) => void {
  const [lane, renew] = [new Lane(), newest()];
  let [crowd, estimates]: [Crowd | null, Estimate[]] = [null, []];
  let [isPlaying, isShown] = [false, false];
  const report = () =>
    tally(crowd, estimates, board.scene.isStale ? undefined : board.scene.figures);

  function note(estimate: Estimate | null): void {
    // The chart keeps a point for each 2% more walks, and the latest.
    const [beforeLast, last] = [estimates.at(-2), estimates.at(-1)];
    if (!estimate) return;
    if (beforeLast && last && last.walks < 1.02 * beforeLast.walks) estimates.pop();
    estimates.push(estimate);
  }

  async function walk(plan: Plan, signal: AbortSignal): Promise<void> {
    for (;;) {
      const [speed, began, before] = [Number(select("speed").value), performance.now(), crowd];
      const steps = Math.ceil(speed / TURNS);
      const request = { ...draft(plan), crowd, steps, seed: seed() };
      const after = await lane.ask("stroll", request, { signal });
      crowd = after;
      note(after.estimate);
      report();
      for (let share = 0; share < 1; ) {
        share = Math.min(1, (((await nextFrame()) - began) * speed) / steps / 1000);
        signal.throwIfAborted();
        board.show({ crowd: places(plan, before, after, Math.max(0, share)) });
      }
    }
  }

  function play(shall: boolean): void {
    const signal = renew();
    isPlaying = shall;
    part("play").textContent = shall ? "Pause" : crowd ? "Go on" : "Let guests in";
    board.show({ crowd: isShown && crowd ? places(editor.plan, null, crowd, 1) : undefined });
    if (!isShown) return;
    report();
    const halt = (fault: unknown) => {
      play(false);
      tell(part("play"), fault);
    };
    if (shall) attempt(() => walk(editor.plan, signal), halt);
  }

  onClick("play", () => play(!isPlaying));
  editor.follow(() => {
    [crowd, estimates] = [null, []];
    play(isPlaying);
  });
  return (isInView) => {
    isShown = isInView;
    play(isPlaying);
  };
}
