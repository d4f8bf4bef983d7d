//! Who wins a sum of piles, given their Grundy numbers.
//!
//! In normal play the mover loses when their XOR is 0. Subtraction games are tame (Gurvich and
//! Ho, arXiv:1508.06343): misère play is the same, except that when no number is above 1 the
//! mover loses when their XOR is 1.

use dashu_int::UBig;

use super::Pile;
use crate::error::{Error, Result};
use crate::game::{Play, Verdict};
use crate::message::grouped;

/// A wide range of moves can have more winning ones than any memory holds.
const MOST_WINNING_MOVES: usize = 1_000_000;

/// Taking some objects from one pile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Subtraction {
    pub(super) pile: usize,
    pub(super) take: u64,
}

impl Subtraction {
    /// The index of the pile, from 0.
    pub fn pile(self) -> usize {
        self.pile
    }

    /// How many objects are taken.
    pub fn take(self) -> u64 {
        self.take
    }
}

/// Whether the mover wins, and a function from a pile's number to its target: the one number for
/// that pile which, beside the others, makes the position lose.
fn targets(numbers: &[UBig], play: Play) -> (bool, impl Fn(&UBig) -> UBig) {
    let sum = numbers.iter().fold(UBig::ZERO, |sum, number| sum ^ number);
    let above_one = numbers.iter().filter(|&number| *number > UBig::ONE).count();
    let losing_sum = move |above_one| UBig::from(play == Play::Misere && above_one == 0);
    let mover_wins = sum != losing_sum(above_one);
    (mover_wins, move |own| &sum ^ own ^ losing_sum(above_one - usize::from(*own > UBig::ONE)))
}

/// Nim, in which a pile's Grundy number is its size (Bouton). A move is the index of a pile and
/// the amount to take from it.
pub(crate) fn nim(piles: &[Pile], play: Play) -> Verdict<(usize, UBig)> {
    let sizes: Vec<_> = piles.iter().map(|pile| pile.0.clone()).collect();
    let (mover_wins, target) = targets(&sizes, play);
    let moves = sizes.iter().enumerate().filter_map(|(pile, size)| {
        Some(target(size)).filter(|left| left < size).map(|left| (pile, size - left))
    });
    Verdict::new(mover_wins, moves.collect())
}

/// The verdict on piles with these Grundy numbers. `takes(pile, target)` lists the amounts that
/// leave that pile with the number `target`. It is asked in the order of `piles`.
pub(super) fn verdict<T: IntoIterator<Item = u64>>(
    numbers: Vec<u64>,
    play: Play,
    piles: impl IntoIterator<Item = usize>,
    mut takes: impl FnMut(usize, u64) -> T,
) -> Result<Verdict<Subtraction>> {
    let wide: Vec<_> = numbers.iter().map(|&number| number.into()).collect();
    let (mover_wins, target) = targets(&wide, play);
    let moves = piles.into_iter().flat_map(|pile| {
        let target = target(&wide[pile]).try_into().expect("a XOR of words");
        takes(pile, target).into_iter().map(move |take| Subtraction { pile, take })
    });
    let moves: Vec<_> = moves.take(MOST_WINNING_MOVES + 1).collect();
    if moves.len() > MOST_WINNING_MOVES {
        return Err(Error::limit(format!(
            "A wins, but by more moves than the limit of {} for a list; use a narrower range",
            grouped(MOST_WINNING_MOVES)
        )));
    }
    let mut verdict = Verdict::new(mover_wins, moves);
    verdict.grundy_numbers = Some(numbers);
    Ok(verdict)
}
