// The distribution of the stay.

import { Chart } from "./chart";
import { html, part, setBusy } from "./dom";
import type { Lane } from "./lane";
import { attempt, failure } from "./notice";
import { type Curve, draft, type Plan } from "./protocol";

/** How long the last chart stands in for the next, in milliseconds. */
const PATIENCE = 2000;

function drawn({ bars, median, ninety_nine, is_logarithmic }: Curve): Element[] {
  const marks = [
    median && `Half are out within ${median}`,
    ninety_nine && `99% within ${ninety_nine}`,
  ];
  const summary = `${marks.filter(Boolean).join(", and ") || "Fewer than half ever get out"}.`;
  const chart = new Chart(part("curve"), summary, 220, 42);
  const most = Math.max(...bars.map((bar) => bar.leaving), Number.MIN_VALUE);
  for (const share of [0, 0.5, 1]) chart.level(share, `${100 * share}%`);
  bars.forEach(({ leaving, out_said, stay }, at) => {
    chart.column(
      at / bars.length,
      (at + 1) / bars.length,
      (0.9 * leaving) / most,
      `${out_said} are out within ${stay}`,
    );
  });
  chart.line(bars.map(({ out }, at) => [(at + 1) / bars.length, out]));
  for (const count of new Set([0.15, 0.5, 1].map((share) => Math.ceil(share * bars.length)))) {
    chart.tick(count / bars.length, bars[count - 1]?.stay ?? "");
  }
  const axis = is_logarithmic
    ? "Steps run along a logarithmic scale."
    : "Steps run evenly, and take longer as guests tire.";
  const key = `The line is the share who are out by then, and the bars are those just leaving. ${axis}`;
  return [chart.picture, html("p", {}, summary), html("p", { class: "quiet" }, key)];
}

export async function showStays(
  lane: Lane,
  plan: Plan,
  signal: AbortSignal,
  again: () => void,
): Promise<void> {
  const show = (...parts: (Element | string)[]) => {
    part("curve").replaceChildren(...parts);
    setBusy(part("curve"), false);
  };
  const waiting = "Working it out. On a large maze with few hedges, that can take minutes.";
  const timer = setTimeout(
    () => signal.aborted || part("curve").replaceChildren(waiting),
    PATIENCE,
  );
  await attempt(
    async () => show(...drawn(await lane.ask("curve", draft(plan), { signal }))),
    (fault) => show(html("p", {}, ...failure(fault, again))),
  );
  clearTimeout(timer);
}
