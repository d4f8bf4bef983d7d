//! A verdict as text or JSON, in the same shape for both games.

use std::fmt;

use dashu_int::UBig;
use serde::{Serialize, Serializer};

use crate::game::{Measure, Play, Player, Verdict};
use crate::number::Quantity;
use crate::report::page::Page;

/// A whole number of any size. Past 64 bits it is serialised as a string.
#[derive(Debug)]
pub(super) struct Whole(pub(super) UBig);

impl Serialize for Whole {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match u64::try_from(&self.0) {
            Ok(number) => serializer.serialize_u64(number),
            Err(_) => Quantity::exact(self.0.clone().into()).serialize(serializer),
        }
    }
}

/// A move prints as the words for it.
pub(super) trait Move: fmt::Display {
    /// What the game is a sum of, such as "pile".
    const PART: &str;

    /// The number of the board or pile that it is made on, from 1.
    fn part(&self) -> usize;
}

#[derive(Debug, Serialize)]
pub(super) struct Decision<M> {
    winner: Player,
    winning_moves: Vec<M>,
    pub(super) grundy: Option<Whole>,
    grundy_numbers: Option<Vec<Whole>>,
    #[serde(skip)]
    parts: usize,
}

impl<M: Move> Decision<M> {
    pub(super) fn new(
        winner: Player,
        winning_moves: Vec<M>,
        numbers: Option<Vec<UBig>>,
        parts: usize,
    ) -> Self {
        let grundy = numbers
            .as_ref()
            .map(|numbers| Whole(numbers.iter().fold(UBig::ZERO, |sum, n| sum ^ n)));
        let grundy_numbers = numbers.map(|numbers| numbers.into_iter().map(Whole).collect());
        Self { winner, winning_moves, grundy, grundy_numbers, parts }
    }

    pub(super) fn of<T>(verdict: &Verdict<T>, parts: usize, retell: impl Fn(&T) -> M) -> Self {
        let numbers =
            verdict.grundy_numbers().map(|numbers| numbers.iter().map(|&n| n.into()).collect());
        Self::new(
            verdict.winner(),
            verdict.winning_moves().iter().map(retell).collect(),
            numbers,
            parts,
        )
    }

    pub(super) fn write(&self, page: &mut Page, play: Play) -> fmt::Result {
        let (in_play, of_play) = match play {
            Play::Misere => (" in misère play", " in normal play"),
            Play::Normal => ("", ""),
        };
        match (self.winner, &self.winning_moves[..]) {
            (Player::First, []) => writeln!(page, "A wins{in_play}, by having no move.")?,
            (Player::First, _) => writeln!(page, "A wins{in_play}.")?,
            (Player::Second, _) => writeln!(page, "B wins{in_play}.\nWinning moves: none")?,
        }
        for moves in self.winning_moves.chunk_by(|one, next| one.part() == next.part()) {
            let place = match self.parts {
                1 => String::new(),
                _ => format!(" on {} {}", M::PART, moves[0].part()),
            };
            let moves: Vec<_> = moves.iter().map(M::to_string).collect();
            writeln!(page, "Winning moves{place}: {}", moves.join(", "))?;
        }
        let (Some(sum), Some(numbers)) = (&self.grundy, &self.grundy_numbers) else {
            return Ok(());
        };
        write!(page, "Grundy number{of_play}: {}", sum.0)?;
        if self.parts > 1 {
            let numbers: Vec<_> = numbers.iter().map(|number| number.0.to_string()).collect();
            write!(page, " = {}", numbers.join(" xor "))?;
        }
        writeln!(page)
    }
}

pub(super) fn play(is_misere: bool) -> Play {
    if is_misere { Play::Misere } else { Play::Normal }
}

/// What text calls a table's entries, and in which play they hold if it is not the game's.
pub(super) fn entries(measure: Measure, play: Play) -> (&'static str, &'static str) {
    match (measure, play) {
        (Measure::Outcome, _) => ("Outcomes", ""),
        (_, Play::Normal) => ("Grundy numbers", ""),
        (_, Play::Misere) => ("Grundy numbers", " in normal play"),
    }
}
