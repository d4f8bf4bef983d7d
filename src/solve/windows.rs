//! A large system of small blocks, solved a window of blocks at a time.
//!
//! Each window's factors are made, used and dropped. For a few solves that is quicker than keeping
//! them, since they stay in the cache, and it takes next to no memory.

use std::ops::Range;

use super::elimination::{Elimination, Factorisation};
use super::gth::pass;
use super::limits::{
    LARGEST_BLOCK_IN_A_WINDOW, LEAST_STATES_FOR_WINDOWS, MOST_SOLVES_IN_WINDOWS, WINDOW,
};
use super::matrix::Matrix;
use super::solver::{Side, Solution, Solver};
use super::structure::Structure;
use super::system::System;
use crate::chain::Sparse;
use crate::error::Result;
use crate::number::{Wide, compounded, relative_bound};
use crate::parallel;

struct Window {
    places: Range<usize>,
    structure: Structure,
    matrix: Matrix<Wide>,
    factored: Factorisation,
    /// Its moves to earlier windows.
    crossings: Sparse<Wide>,
}

impl System<'_> {
    pub(super) fn suits_windows(&self, solves: usize) -> bool {
        solves <= MOST_SOLVES_IN_WINDOWS
            && self.size() >= LEAST_STATES_FOR_WINDOWS
            && self.blocks().all(|block| block.len() <= LARGEST_BLOCK_IN_A_WINDOW)
    }

    /// The blocks of each window, by their numbers.
    fn windows(&self) -> Vec<Range<usize>> {
        let mut windows = Vec::new();
        let (mut first, mut first_place) = (0, 0);
        for (block, &end) in self.block_ends.iter().enumerate() {
            if end >= first_place + WINDOW || end == self.size() {
                windows.push(first..block + 1);
                (first, first_place) = (block + 1, end);
            }
        }
        windows
    }

    fn window(&self, blocks: Range<usize>) -> Result<Window> {
        let first = blocks.start.checked_sub(1).map_or(0, |before| self.block_ends[before]);
        let places = first..self.block_ends[blocks.end - 1];
        let mut crossings = Sparse::default();
        let mut matrix = Matrix { moves: Sparse::default(), exits: Vec::new() };
        let mut transitions = 0;
        for place in places.clone() {
            let mut exit = Wide::ZERO;
            for (to, chance) in self.chain.probabilities::<Wide>(self.states[place] as usize) {
                match self.place(to) {
                    Some(to) if to == place => {}
                    Some(to) if to >= first => matrix.moves.push(to - first, chance),
                    earlier => {
                        earlier.into_iter().for_each(|to| crossings.push(to, chance));
                        exit += chance;
                    }
                }
                transitions += 1;
            }
            matrix.exits.push(exit);
            matrix.moves.end_row();
            crossings.end_row();
        }
        let block_ends = self.block_ends[blocks].iter().map(|end| end - first).collect();
        let structure = Structure { block_ends, transitions, ..Structure::clone(self) };
        let factored = Factorisation::new(&structure, &matrix, f64::INFINITY)?;
        Ok(Window { places, structure, matrix, factored, crossings })
    }
}

impl Window {
    /// Turns its part of `x` into the solution, and gives the relative error that this adds.
    fn solve(&self, side: Side, x: &mut [Wide]) -> Result<f64> {
        let Self { places, structure: system, matrix, factored, crossings } = self;
        let crossing_moves =
            || crossings.entries().map(|(row, to, p)| ((places.start + row) as u32, to as u32, p));
        if side == Side::Backward {
            crossing_moves().for_each(|(from, to, p)| pass(x, to, p, from));
        }
        let own =
            Elimination { system, matrix, factored }.solve(side, x[places.clone()].to_vec())?;
        x[places.clone()].copy_from_slice(&own.values);
        // Forwards, all crossings may lead to one state.
        let mut terms = system.widest_row;
        if side == Side::Forward {
            crossing_moves().for_each(|(from, to, p)| pass(x, from, p, to));
            terms = crossings.entry_count();
        }
        Ok(compounded(own.bound, relative_bound(system.entry_roundings() + 1.0 + terms as f64)))
    }
}

impl Solver<Wide> for System<'_> {
    fn solve(&self, side: Side, mut x: Vec<Wide>) -> Result<Solution<Wide>> {
        let mut windows = self.windows();
        if side == Side::Forward {
            windows.reverse();
        }
        let mut bound = 0.0;
        let mut ready: Vec<Result<Window>> = Vec::new();
        for next in windows.chunks(2 * rayon::current_num_threads()).chain([&[][..]]) {
            let (solved, factored) = rayon::join(
                || {
                    ready.drain(..).try_fold(bound, |bound, window| {
                        Ok(compounded(bound, window?.solve(side, &mut x)?))
                    })
                },
                || parallel::map(next, |blocks| self.window(blocks.clone())),
            );
            (bound, ready) = (solved?, factored);
        }
        Ok(Solution { values: x, bound })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::Host;
    use crate::solve::floating;
    use crate::testing::Dice;

    #[test]
    fn windows_agree_with_the_factors_of_the_whole() {
        let (dice, states) = (&mut Dice::new(1), 3 * WINDOW + 17);
        let mut edges = Vec::new();
        for from in 0..states {
            let ahead = [from + 1, from + 1 + dice.below(2 * WINDOW)].map(|to| to.min(states));
            let back = from - dice.below(1 + from % 9);
            edges.extend(ahead.into_iter().chain([back]).map(|to| (from, to, dice.weight(30))));
        }
        let chain = dice.shuffled(states + 1, edges);
        let system = System::among(&chain, |state| state != chain.exits[0], &Host::disk());
        let whole = floating::solver(&system, 1).unwrap();
        assert!(system.windows().len() > 2);
        for (side, spacing) in [(Side::Backward, 1), (Side::Backward, 5000), (Side::Forward, 700)] {
            let b: Vec<_> =
                (0..states).map(|at| Wide::from(f64::from(at % spacing == 0))).collect();
            let [own, plain] =
                [&system, &*whole].map(|solver| solver.solve(side, b.clone()).unwrap());
            let most = 1.01 * (own.bound + plain.bound);
            assert!(most < 1e-8);
            assert!(
                own.values
                    .iter()
                    .zip(plain.values)
                    .all(|(&a, b)| (a - b).abs() <= b * most.min(1e-12))
            );
        }
    }
}
