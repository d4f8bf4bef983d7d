// The current maze and its history. Every change goes through here, in order.

import { newest } from "./dom";
import { keep, recalled } from "./kept";
import { Lane } from "./lane";
import { draft, type Edit, type Plan, type Rule } from "./protocol";

const MOST_STEPS = 300;
/** Of links in the history, so that it fits the browser's storage. */
const MOST_CHARACTERS = 2_000_000;
/** Of a maze that comes from no file. */
export const UNNAMED = "maze";

type History = { steps: { link: string; name: string }[]; at: number };
/** Changes that share one of these are undone together. */
export type Gesture = {
  before?: Plan;
  hasChanged?: boolean;
  /** Why an edit was not made. */
  refusal?: string | undefined;
  fault?: unknown;
};

export const lane = new Lane();
export const keptHistory = (): History => recalled("steps") ?? { steps: [], at: -1 };

export class Editor {
  private readonly listeners: ((plan: Plan, signal: AbortSignal) => void)[] = [];
  private readonly renew = newest();
  private last: Promise<unknown> = Promise.resolve();
  private gesture: Gesture | undefined;
  private waiting: { edits: Edit[]; gesture: Gesture } | undefined;
  readonly history = keptHistory();
  /** Aborts when the maze changes. */
  signal = this.renew();

  constructor(public plan: Plan) {
    if (plan.link !== this.history.steps[this.history.at]?.link) this.record(plan, UNNAMED, {});
  }

  /** That of the ride or the file which the maze came from. */
  get name(): string {
    return this.history.steps[this.history.at]?.name ?? UNNAMED;
  }

  /** Calls `listener` now and after each change. */
  follow(listener: (plan: Plan, signal: AbortSignal) => void): void {
    this.listeners.push(listener);
    listener(this.plan, this.signal);
  }

  /** Says whether the maze is now another. If `make` fails, it stays as it is. */
  replace(make: () => Plan | Promise<Plan>, gesture: Gesture, name?: string): Promise<boolean> {
    return this.inTurn(async () => {
      gesture.before ??= this.plan;
      const plan = await make();
      const isNew = plan.link !== this.plan.link;
      if (isNew || (name ?? this.name) !== this.name) {
        gesture.hasChanged = true;
        this.record(plan, name ?? this.name, gesture);
        this.show(plan);
      }
      return isNew;
    });
  }

  /** Edits that come faster than they can be made go together. `finish` tells how they went. */
  edit(edit: Edit, gesture: Gesture): void {
    if (this.waiting?.gesture === gesture) {
      this.waiting.edits.push(edit);
      return;
    }
    const batch = { edits: [edit], gesture };
    // A gate clears the hedges where it stands, so only the last place of a drag may count.
    const isGate = edit.kind === "entrance" || edit.kind === "exit";
    const make = () => {
      if (this.waiting === batch) this.waiting = undefined;
      const [from, edits] = isGate
        ? [gesture.before ?? this.plan, batch.edits.slice(-1)]
        : [this.plan, batch.edits];
      const warn = ([refusal]: string[]) => Object.assign(gesture, { refusal });
      return lane.ask("change", { ...draft(from), edits }, { warn });
    };
    this.waiting = batch;
    this.replace(make, gesture).catch((fault) => Object.assign(gesture, { fault }));
  }

  /** Throws why an edit of the gesture failed, or why none changed anything. */
  finish(gesture: Gesture): Promise<void> {
    return this.inTurn(async () => {
      if (gesture.fault) throw gesture.fault;
      if (gesture.refusal && !gesture.hasChanged) throw new Error(gesture.refusal);
    });
  }

  /** Makes one edit, or throws why not. */
  apply(edit: Edit): Promise<void> {
    const gesture = {};
    this.edit(edit, gesture);
    return this.finish(gesture);
  }

  takeBack(gesture: Gesture): Promise<boolean> {
    return this.replace(() => gesture.before ?? this.plan, gesture);
  }

  setRule(rule: Rule): Promise<boolean> {
    return this.replace(() => lane.ask("change", { ...draft(this.plan), rule, edits: [] }), {});
  }

  /** Undoes or redoes. */
  go(steps: -1 | 1): Promise<void> {
    return this.inTurn(async () => {
      const step = this.history.steps[this.history.at + steps];
      if (!step) throw new Error(`there is nothing to ${steps < 0 ? "undo" : "redo"}`);
      const plan = await lane.ask("follow", { link: step.link });
      this.history.at += steps;
      this.gesture = undefined;
      keep("steps", this.history);
      this.show(plan);
    });
  }

  private inTurn<Outcome>(work: () => Promise<Outcome>): Promise<Outcome> {
    const turn = this.last.then(work);
    this.last = turn.catch(() => undefined);
    return turn;
  }

  private record({ link }: Plan, name: string, gesture: Gesture): void {
    const { steps, at } = this.history;
    steps.splice(gesture === this.gesture ? at : at + 1);
    // A gesture that is back at its beginning leaves nothing to undo.
    const isBack = gesture === this.gesture && steps.at(-1)?.link === link;
    if (!isBack) steps.push({ link, name });
    steps.splice(0, steps.length - Math.min(MOST_STEPS, Math.ceil(MOST_CHARACTERS / link.length)));
    this.history.at = steps.length - 1;
    this.gesture = isBack ? undefined : gesture;
    keep("steps", this.history);
  }

  private show(plan: Plan): void {
    this.plan = plan;
    this.signal = this.renew();
    for (const listener of this.listeners) listener(plan, this.signal);
  }
}
