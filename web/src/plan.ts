// Places on a plan. A cell is one unit wide, and the plan starts at 0, 0.

import { HEDGE, OUTSIDE, type Plan, type Spot } from "./protocol";

export type Point = [x: number, y: number];

export const way = (side: number): Point => [[0, 1, 0, -1][side] ?? 0, [-1, 0, 1, 0][side] ?? 0];
export const middle = (plan: Plan, cell: number): Point => [
  (cell % plan.columns) + 0.5,
  Math.floor(cell / plan.columns) + 0.5,
];

export function nearestCell({ rows, columns }: Plan, [x, y]: Point): number {
  const clamp = (place: number, cells: number) =>
    Math.max(0, Math.min(cells - 1, Math.floor(place)));
  return clamp(y, rows) * columns + clamp(x, columns);
}

/** The nearest side of the nearest cell. A drag takes only those whose middle it passes. */
export function spotAt(plan: Plan, [x, y]: Point): Spot & { isHit: boolean; isNear: boolean } {
  const cell = nearestCell(plan, [x, y]);
  const [across, down] = [x - middle(plan, cell)[0], y - middle(plan, cell)[1]];
  const [out, along] = [
    Math.max(Math.abs(across), Math.abs(down)),
    Math.min(Math.abs(across), Math.abs(down)),
  ];
  const side = Math.abs(across) > Math.abs(down) ? (across > 0 ? 1 : 3) : down > 0 ? 2 : 0;
  const isNear = out < (plan.is_blocks ? 0.5 : 0.8);
  return { cell, side, isNear, isHit: isNear && (plan.is_blocks || (out > 0.25 && along < 0.22)) };
}

/** The ground of a cell, and that beyond one of its sides. */
function grounds({ cells, columns }: Plan, { cell, side }: Spot): [number, number] {
  const across = (cell % columns) + (side === 1 ? 1 : side === 3 ? -1 : 0);
  const beyond = cell + (side % 2 ? 2 - side : (side - 1) * columns);
  return [
    cells[cell] ?? OUTSIDE,
    (across >= 0 && across < columns ? cells[beyond] : null) ?? OUTSIDE,
  ];
}

const isOpen = (ground: number, side: number): boolean =>
  ground >= 0 && (ground & (1 << side)) !== 0;

/** Whether hedge stops guests there from both sides. In blocks, whether the cell is hedge. */
export function hasHedge(plan: Plan, spot: Spot): boolean {
  const [own, beyond] = grounds(plan, spot);
  if (plan.is_blocks) return own === HEDGE;
  const isPlot = own !== OUTSIDE || beyond !== OUTSIDE;
  return isPlot && !isOpen(own, spot.side) && !isOpen(beyond, spot.side ^ 2);
}

/** Whether guests can leave a cell by this side. */
export const leadsOut = (plan: Plan, { cell, side }: Spot): boolean =>
  isOpen(plan.cells[cell] ?? OUTSIDE, side);

/** The sides by which guests can leave a cell for the next, but not come back. */
export function oneWays(plan: Plan): Spot[] {
  const found: Spot[] = [];
  for (let cell = 0; cell < plan.cells.length; cell++)
    for (let side = 0; side < 4; side++) {
      const [own, beyond] = grounds(plan, { cell, side });
      if (isOpen(own, side) && beyond >= 0 && !isOpen(beyond, side ^ 2)) found.push({ cell, side });
    }
  return found;
}
