//! The chain of a maze against a guest who walks one decision at a time, and against symmetry.

use std::collections::HashMap;

use proptest::prelude::*;

use super::*;
use crate::analysis::{Answer, Question};
use crate::number::Quantity;
use crate::testing::{Dice, seeded};

/// A rectangle of tiles as the game could hold it, with loops, one-way walls between tiles, gaps in
/// the outer wall, and doorways anywhere.
pub(crate) fn any_design(dice: &mut Dice) -> Maze {
    let (rows, columns) = (2 + 2 * dice.below(3), 2 + 2 * dice.below(3));
    let mut maze = Maze::empty(rows, columns).unwrap();
    maze.ground.fill(Ground::Path([false; 4]));
    let mut doors = Vec::new();
    for (cell, side) in (0..rows * columns).flat_map(|cell| Direction::ALL.map(|side| (cell, side)))
    {
        let tile = |cell: usize| (cell / columns / 2, cell % columns / 2);
        match maze.beside(cell, side) {
            Some(_) if dice.below(5) < 2 => maze.join(cell, side),
            Some(next) if tile(next) == tile(cell) => {}
            None if maze.beside(cell, side.turned(1)).map(tile) == Some(tile(cell)) => {
                doors.push(Door { cell, side })
            }
            _ if dice.below(6) == 0 => maze.cut(cell, side),
            _ => {}
        }
    }
    let [entrance, exit] =
        [(); 2].map(|()| doors.swap_remove(dice.below(doors.len()))).map(|door| maze.doorway(door));
    (maze.entrances, maze.exits) = (vec![entrance], vec![exit]);
    maze
}

pub(crate) fn solved(maze: &Maze, rule: Rule, route: &Route) -> Answer {
    let guest = Guest::new(maze, rule, route).unwrap();
    guest.by_cell(Question::new(guest.chain()).exact().all_states().solve().unwrap())
}

/// The exact figures that tell two walks apart.
pub(crate) fn figures(answer: &Answer) -> [Option<Quantity>; 3] {
    [Some(answer.reach_probability()), answer.steps_given_reached(), answer.variance()]
        .map(|figure| figure.cloned())
}

/// After a quarter turn clockwise.
fn rotated(maze: &Maze) -> Maze {
    let mut turned = Maze::empty(maze.columns(), maze.rows()).unwrap();
    let cell =
        |cell: usize| cell % maze.columns() * maze.rows() + maze.rows() - 1 - cell / maze.columns();
    for at in 0..maze.ground.len() {
        let [up, right, down, left] = maze.open(at);
        turned.ground[cell(at)] = Ground::Path([left, up, right, down]);
    }
    let gate = |gate: &Gate| {
        let door = maze.doors(*gate)[0];
        Gate::Doorway(Door { cell: cell(door.cell), side: door.side.turned(1) })
    };
    (turned.entrances, turned.exits) =
        (maze.entrances.iter().map(gate).collect(), maze.exits.iter().map(gate).collect());
    turned
}

/// The chance of leaving with each of the first steps, found by following the game's decisions
/// one by one, turns on the spot and all.
fn plain_departures(maze: &Maze, rule: Rule, steps: usize) -> Vec<f64> {
    let (entrance, exit) = (maze.doors(maze.entrances[0]), maze.doors(maze.exits[0]));
    let side = entrance[0].side;
    let mut guests = HashMap::from([
        ((entrance[0].cell, side.turned(3)), 0.5),
        ((entrance[1].cell, side.turned(1)), 0.5),
    ]);
    let step = |_| {
        let (mut deciding, mut gone): (Vec<_>, _) =
            (std::mem::take(&mut guests).into_iter().collect(), 0.0);
        for _turn in 0..200 {
            let mut turned = HashMap::new();
            for ((cell, heading), share) in deciding {
                for (way, twelfths) in
                    Direction::ALL.into_iter().zip(rule.chances(maze.open(cell), Some(heading)))
                {
                    let share = share * f64::from(twelfths) / 12.0;
                    match maze.beside(cell, way) {
                        _ if twelfths == 0 => {}
                        Some(next) => *guests.entry((next, way)).or_default() += share,
                        None if exit.contains(&Door { cell, side: way }) => gone += share,
                        None => *turned.entry((cell, heading.turned(1))).or_default() += share,
                    }
                }
            }
            deciding = turned.into_iter().collect();
        }
        gone
    };
    (0..steps).map(step).collect()
}

fn any_rule() -> impl Strategy<Value = Rule> {
    prop::sample::select(&[Rule::Rct2, Rule::OpenRct2])
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_transition_is_one_step_of_a_plain_guest(seed: u64, rule in any_rule()) {
        let maze = any_design(&mut Dice::new(seed));
        let chain = Guest::new(&maze, rule, &Route::new()).unwrap().into_chain();
        let mut shares = vec![0.0; chain.state_count()];
        chain.initial.iter().for_each(|(state, _)| shares[*state] += 0.5);
        for plain in plain_departures(&maze, rule, 25) {
            let mut next = vec![0.0; shares.len()];
            chain.weights.entries().for_each(|(from, to, chance)| next[to] += shares[from] * chance.to_f64());
            prop_assert!((next[chain.exits[0]] - plain).abs() <= 1e-12 * plain);
            shares = next;
        }
    }

    #[test]
    fn turning_a_maze_or_mirroring_it_twice_changes_nothing(seed: u64, rule in any_rule()) {
        let maze = any_design(&mut Dice::new(seed));
        let [before, after] = [&maze, &rotated(&maze)].map(|maze| solved(maze, rule, &Route::new()));
        prop_assert_eq!(figures(&before), figures(&after));
        prop_assert_eq!(maze.mirrored().mirrored(), maze);
    }

    #[test]
    fn a_cells_figures_are_those_of_a_start_there_and_visits_add_up(seed: u64, rule in any_rule()) {
        let dice = &mut Dice::new(seed);
        let maze = any_design(dice);
        let (answer, cell) = (solved(&maze, rule, &Route::new()), dice.below(maze.ground.len()));
        let (cells, from_cell) = (answer.per_state().unwrap(), solved(&maze, rule, &Route::new().from([maze.place(cell)])));
        prop_assert_eq!(&cells.expected_steps[cell], from_cell.expected_steps());
        prop_assert_eq!(&cells.reach_probability[cell], from_cell.reach_probability());
        let visits = cells.visits.iter().cloned().reduce(|sum, visits| sum.plus(&visits));
        prop_assert_eq!(visits.as_ref(), Some(answer.expected_steps()));
    }
}

#[test]
fn a_corridor_is_as_slow_laid_out_as_a_maze() {
    for pattern in ["left", "right", "none", "left,none,both,right"] {
        let corridor = Corridor::with_inlets(3, pattern.parse().unwrap()).unwrap();
        let maze = corridor.maze().unwrap();
        assert_eq!(corridor.mirrored().maze().unwrap(), maze.mirrored());
        let direct = Question::new(&corridor.chain(Rule::Rct2)).exact().solve().unwrap();
        assert_eq!(figures(&solved(&maze, Rule::Rct2, &Route::new())), figures(&direct));
    }
}
