//! The expected steps after each single change to a maze's hedges.
//!
//! A change touches the states of a few cells. So the changes are ordered by where they lie, and
//! solved as variants of one chain.

use serde::Serialize;

use crate::error::{Error, Result};
use crate::host::Host;
use crate::maze::{Direction, Ground, Guest, Maze};
use crate::message::grouped;
use crate::number::Quantity;
use crate::parallel;
use crate::solve::{Row, of_variants};

const MOST_CELLS: usize = 250_000;
/// The changes that lead at each end.
const FEW: usize = 5;

/// The wall on one side of a cell, or in a maze of blocks the cell itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    Right,
    Below,
    Cell,
}

impl Side {
    /// As in "the hedge right of 1,2".
    pub(crate) fn preposition(self) -> &'static str {
        match self {
            Self::Right => "right of",
            Self::Below => "below",
            Self::Cell => "at",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Action {
    Add,
    Remove,
}

impl Action {
    /// As in "add a hedge right of 1,2".
    pub(crate) fn described(self, side: Side, place: impl std::fmt::Display) -> String {
        let verb = if self == Self::Add { "add a" } else { "remove the" };
        format!("{verb} hedge {} {place}", side.preposition())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub(crate) cell: usize,
    pub(crate) side: Side,
    pub(crate) action: Action,
}

impl Change {
    /// The cells that it alters, each with its new ground.
    fn grounds(self, maze: &Maze) -> Vec<(usize, Ground)> {
        let (cell, is_open) = (self.cell, self.action == Action::Remove);
        let with = |cell: usize, way: Direction| {
            let mut open = maze.open(cell);
            open[way as usize] = is_open;
            (cell, Ground::Path(open))
        };
        let facing =
            |way: Direction| maze.path_beside(cell, way).map(|next| with(next, way.opposite()));
        let way = match self.side {
            Side::Right => Direction::Right,
            Side::Below => Direction::Down,
            Side::Cell => {
                let open = Direction::ALL.map(|way| maze.path_beside(cell, way).is_some());
                let own = (cell, if is_open { Ground::Path(open) } else { Ground::Hedge });
                return Direction::ALL.into_iter().filter_map(facing).chain([own]).collect();
            }
        };
        facing(way).into_iter().chain([with(cell, way)]).collect()
    }
}

/// Every change with the expected steps after it, from the fastest to the slowest.
pub(crate) fn single_changes(guest: &Guest, host: &Host) -> Result<Vec<(Change, Quantity)>> {
    let maze = guest.maze();
    if maze.ground.len() > MOST_CELLS {
        let (cells, most) = (grouped(maze.ground.len()), grouped(MOST_CELLS));
        return Err(Error::limit(format!(
            "a maze of {cells} cells is past the limit of {most} for trying each hedge"
        )));
    }
    let mut rows: Vec<_> = (0..maze.ground.len()).flat_map(|cell| guest.rows(cell, &[])).collect();
    let mut changes = candidates(guest);
    arrange(&mut changes, maze);
    let variant = |change: &Change| -> Vec<Row> {
        let grounds = change.grounds(maze);
        grounds.iter().flat_map(|&(cell, _)| guest.rows(cell, &grounds)).collect()
    };
    let variants = parallel::tabulate(changes.len(), 256, |at| variant(&changes[at]));
    // One more state, before the first step, leads to the starts.
    let start = rows
        .iter()
        .chain(variants.iter().flatten())
        .flat_map(Row::states)
        .max()
        .map_or(0, |last| last + 1);
    let odds = guest.first_stances().map(|next| (next, 1)).collect();
    rows.push(Row { state: start, steps: 0, odds });
    let steps = of_variants(&rows, start, &variants, host)?;
    let mut changes: Vec<_> = changes.into_iter().zip(steps).collect();
    let order =
        |(change, steps): &(Change, Quantity)| (steps.log10(), change.cell, change.side as u8);
    changes.sort_by(|one, other| order(one).partial_cmp(&order(other)).expect("no NaN"));
    Ok(changes)
}

/// Which of the sorted `changes` make a maze the fastest, and which the slowest that can be finished.
pub(crate) fn leads(changes: &[(Change, Quantity)], now: &Quantity) -> [Vec<usize>; 2] {
    // A difference within the rounding is none.
    let gain = |&at: &usize| changes[at].1.log10() - now.log10();
    let finite = (0..changes.len()).filter(|&at| !changes[at].1.is_infinite());
    [
        finite.clone().filter(|at| gain(at) < -1e-7).take(FEW).collect(),
        finite.rev().filter(|at| gain(at) > 1e-7).take(FEW).collect(),
    ]
}

/// Halves them again and again across their longer extent, so the depth is logarithmic.
fn arrange(changes: &mut [Change], maze: &Maze) {
    if changes.len() <= 1 {
        return;
    }
    let place = |change: &Change| <[isize; 2]>::from(maze.position(change.cell));
    let extent = |axis: usize| {
        let places = changes.iter().map(|change| place(change)[axis]);
        places.clone().max().zip(places.min()).map(|(high, low)| high - low)
    };
    let (axis, half) = (usize::from(extent(1) > extent(0)), changes.len() / 2);
    changes.select_nth_unstable_by_key(half, |change| {
        (place(change)[axis], place(change)[1 - axis], change.side as u8)
    });
    let (one, other) = changes.split_at_mut(half);
    arrange(one, maze);
    arrange(other, maze);
}

/// The outer wall stays, and so do the gates and the gap between a doorway's two cells.
fn candidates(guest: &Guest) -> Vec<Change> {
    let (maze, gates) = (guest.maze(), &guest.gates);
    let gates = || gates.starts.iter().chain(&gates.targets).chain(&gates.failures);
    let mut changes = Vec::new();
    if maze.is_blocks {
        let fixed: std::collections::HashSet<_> = gates().map(|gate| gate.cell()).collect();
        let is_inner = |cell| {
            Direction::ALL.iter().all(|&way| {
                maze.beside(cell, way).is_some_and(|next| maze.ground[next] != Ground::Outside)
            })
        };
        for cell in (0..maze.ground.len()).filter(|cell| !fixed.contains(cell)) {
            let action = match maze.ground[cell] {
                Ground::Path(_) => Some(Action::Add),
                ground => (ground == Ground::Hedge && is_inner(cell)).then_some(Action::Remove),
            };
            changes.extend(action.map(|action| Change { cell, side: Side::Cell, action }));
        }
        return changes;
    }
    let doors: Vec<_> =
        gates().map(|&gate| maze.doors(gate)).filter(|own| own.len() == 2).collect();
    let is_doorway = |cells: [usize; 2]| {
        doors.iter().any(|own| own.iter().all(|door| cells.contains(&door.cell)))
    };
    for cell in maze.paths() {
        for (side, way) in [(Side::Right, Direction::Right), (Side::Below, Direction::Down)] {
            let Some(next) = maze.path_beside(cell, way).filter(|&next| !is_doorway([cell, next]))
            else {
                continue;
            };
            // A one-way wall can be closed, or opened.
            let open = [maze.open(cell)[way as usize], maze.open(next)[way.opposite() as usize]];
            let actions = [(Action::Add, true), (Action::Remove, false)]
                .into_iter()
                .filter(|(_, now)| open.contains(now));
            changes.extend(actions.map(|(action, _)| Change { cell, side, action }));
        }
    }
    changes
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::Question;
    use crate::maze::{Door, Gate, Place, Route, Rule};

    /// With loops, pockets and one-way walls; with doorways or marked cells; or in blocks.
    fn random_maze(seed: u64, rows: usize, columns: usize) -> Maze {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut chance, last) = (|percent| random.next_u64() % 100 < percent, rows * columns - 1);
        if seed.is_multiple_of(3) {
            let mut cell = |at| {
                if at == 0 {
                    'S'
                } else if at == last {
                    'E'
                } else if chance(20) {
                    '#'
                } else {
                    '.'
                }
            };
            let mut line = |row| {
                (0..columns).map(|x| cell(row * columns + x)).chain(['\n']).collect::<String>()
            };
            return (0..rows).map(&mut line).collect::<String>().parse().unwrap();
        }
        let mut maze = Maze::empty(rows, columns).unwrap();
        maze.ground.fill(Ground::Path([false; 4]));
        for (cell, way) in
            (0..=last).flat_map(|cell| [(cell, Direction::Right), (cell, Direction::Down)])
        {
            match maze.beside(cell, way) {
                Some(_) if chance(3) => maze.cut(cell, way),
                Some(_) if chance(72) => maze.join(cell, way),
                _ => {}
            }
        }
        (maze.entrances, maze.exits) = match seed % 3 {
            1 => (vec![Gate::Cell(0)], vec![Gate::Cell(last)]),
            _ => (
                vec![maze.doorway(Door { cell: 0, side: Direction::Up })],
                vec![maze.doorway(Door { cell: last, side: Direction::Down })],
            ),
        };
        maze
    }

    #[test]
    fn shared_work_gives_what_solving_each_maze_afresh_does() {
        let mut finite = 0;
        for seed in 0..36 {
            let (rows, columns) = [(2, 6), (4, 4), (6, 5), (11, 12)][seed as usize / 9];
            let maze = random_maze(seed, rows, columns);
            let rule = [Rule::Rct2, Rule::OpenRct2, Rule::Uniform][seed as usize / 3 % 3];
            let route =
                Route::new().avoid((seed % 7 == 4 && maze.is_path(1)).then_some(Place::Cell(1, 2)));
            let guest = Guest::new(&maze, rule, &route).unwrap();
            for (change, steps) in single_changes(&guest, &Host::disk()).unwrap() {
                let mut changed = maze.clone();
                change
                    .grounds(&maze)
                    .into_iter()
                    .for_each(|(cell, ground)| changed.ground[cell] = ground);
                let guest = Guest::new(&changed, rule, &route).unwrap();
                let question = Question::new(guest.chain());
                let truth = if rows < 6 { question.exact() } else { question }
                    .solve()
                    .unwrap()
                    .expected_steps;
                assert_eq!(steps.is_infinite(), truth.is_infinite(), "{changed}{change:?}");
                if !truth.is_infinite() {
                    let bound = steps.error_bound() + truth.error_bound() + 3e-16;
                    assert!(
                        (steps.to_f64() / truth.to_f64() - 1.0).abs() <= bound && bound < 1e-9,
                        "{changed}{change:?}"
                    );
                    finite += 1;
                }
            }
        }
        assert!(finite > 1000, "{finite}");
    }
}
