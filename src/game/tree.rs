//! A plain search of the game tree, which the tests hold every fast path against.

use std::collections::HashMap;
use std::hash::Hash;

use proptest::prelude::*;

use super::Play;

pub(super) fn any_play() -> impl Strategy<Value = Play> {
    prop_oneof![Just(Play::Normal), Just(Play::Misere)]
}

/// The least number that is not among `numbers`.
pub(super) fn mex(numbers: &[u64]) -> u64 {
    (0..).find(|candidate| !numbers.contains(candidate)).unwrap()
}

/// A sum of games. `options(index, part)` lists where the part at that index can move.
pub(super) struct Tree<P, F> {
    options: F,
    play: Play,
    known: HashMap<Vec<P>, bool>,
}

impl<P: Copy + Eq + Hash, F: Fn(usize, P) -> Vec<P>> Tree<P, F> {
    pub(super) fn new(play: Play, options: F) -> Self {
        Self { options, play, known: HashMap::new() }
    }

    pub(super) fn mover_wins(&mut self, position: &[P]) -> bool {
        if let Some(&wins) = self.known.get(position) {
            return wins;
        }
        let moves = self.moves(position);
        let wins = (moves.is_empty() && self.play == Play::Misere)
            || moves.into_iter().any(|step| self.wins_by(position, step));
        self.known.insert(position.to_vec(), wins);
        wins
    }

    /// Each as the index of a part, and what that part becomes.
    pub(super) fn winning_moves(&mut self, position: &[P]) -> Vec<(usize, P)> {
        self.moves(position).into_iter().filter(|&step| self.wins_by(position, step)).collect()
    }

    fn moves(&self, position: &[P]) -> Vec<(usize, P)> {
        let of_part =
            |(index, &part)| (self.options)(index, part).into_iter().map(move |to| (index, to));
        position.iter().enumerate().flat_map(of_part).collect()
    }

    fn wins_by(&mut self, position: &[P], (index, part): (usize, P)) -> bool {
        let mut next = position.to_vec();
        next[index] = part;
        !self.mover_wins(&next)
    }
}
