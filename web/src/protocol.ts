// What the library is asked and what it finds. `src/report/editor/` defines and explains each key.

export type Rule = "rct2" | "openrct2" | "uniform";
export type Pattern = "empty" | "comb" | "random";

/** A cell counts from 0 in reading order, and a side in quarter turns from the top. */
export type Spot = { cell: number; side: number };
export type Edit =
  | (Spot & { kind: "hedge"; is_there: boolean })
  | (Spot & { kind: "entrance" | "exit" })
  | { kind: "resize"; rows: number; columns: number }
  | { kind: "mirror" };

export type Draft = { drawing: string; rule: Rule };
export type Gate = { cells: number[]; side: number | null };
export type Plan = Draft & {
  other_rule: Rule;
  link: string;
  rows: number;
  columns: number;
  is_blocks: boolean;
  is_tiled: boolean;
  cells: number[];
  entrances: Gate[];
  exits: Gate[];
  notes: string[];
};
export const HEDGE = -1;
export const OUTSIDE = -2;

export type Figures = {
  stay: string | null;
  in_game: string | null;
  steps: string | null;
  error: string | null;
  complaining: string;
  arriving: string;
  mean_steps: string | null;
  mean_steps_said: string | null;
  shortest_path: number | null;
  path: number[];
  trapped: number[];
  heat: { shades: (number | null)[]; legend: [string, string] } | null;
};

export type Curve = {
  bars: { stay: string; out: number; out_said: string; leaving: number }[];
  is_logarithmic: boolean;
  median: string | null;
  ninety_nine: string | null;
};

type Walker = {
  number: number;
  cell: number | null;
  seen: { steps: number };
  ahead: { steps: number };
};
export type Estimate = { walks: number; mean: number; doubt: number; said: string };
export type Crowd = {
  guests: Walker[];
  lost: Walker[];
  entered: number;
  out: number;
  trapped: number;
  estimate: Estimate | null;
};

export type Advice = {
  edit: Edit & { kind: "hedge" };
  words: string;
  steps: string;
  stay: string;
};
export type Ride = { name: string; detail: string; plan: Plan | null; remarks: string[] };

export type Layout = { n: number; inlets: string; rule: Rule };
export type Passage = {
  height: number;
  steps: string;
  stay: string;
  years: string;
  in_game: string;
  formula: string;
};
export type Growth = { points: [n: number, height: number][]; marks: [number, string][] };

/** Each request, and what it finds. */
export type Asks = {
  begin: [{ pattern: Pattern; rows: number; columns: number; seed: number; rule: Rule }, Plan];
  change: [Draft & { edits: Edit[] }, Plan];
  open: [{ file: string; rule: Rule }, { mazes: Ride[]; read_as: string | null }];
  follow: [{ link: string }, Plan];
  save: [Draft & { format: "td6" | "td7" }, number[]];
  survey: [Draft & { has_heat: boolean }, Figures];
  curve: [Draft, Curve];
  stroll: [Draft & { crowd: Crowd | null; steps: number; seed: number }, Crowd];
  advise: [Draft, [faster: Advice[], slower: Advice[]]];
  search: [
    Draft & { aim: string | null; is_free: boolean; milliseconds: number; seed: number },
    { plan: Plan; stay: string; has_met_aim: boolean },
  ];
  corridor: [Layout, Plan];
  passage: [Layout, Passage];
  growth: [Layout, Growth];
};

export type Reply<Found> = { found: Found | null; fault: string | null; warnings: string[] };

/** What a worker is sent. */
export type Job = { module: WebAssembly.Module; request: string; name: string; bytes: Uint8Array };

export const draft = ({ drawing, rule }: Draft): Draft => ({ drawing, rule });
export const seed = (): number => Math.floor(Math.random() * 2 ** 32);
