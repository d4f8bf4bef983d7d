//! A verdict as text or JSON, in the same shape for both games.

use std::fmt;

use dashu_int::UBig;
use serde::{Serialize, Serializer};

use crate::game::{Measure, Play, Player, Verdict, rook};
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

/// Boards and piles count from 1.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(super) enum WinningMove {
    Rook { board: usize, row: usize, column: usize },
    Take { pile: usize, take: Whole },
}

impl WinningMove {
    /// The board or pile that it is made on.
    fn part(&self) -> (&str, usize) {
        match *self {
            Self::Rook { board, .. } => ("board", board),
            Self::Take { pile, .. } => ("pile", pile),
        }
    }

    fn words(&self) -> String {
        match self {
            Self::Rook { row, column, .. } => format!("to {}", rook::Cell::new(*row, *column)),
            Self::Take { take, .. } => format!("take {}", take.0),
        }
    }
}

#[derive(Debug, Serialize)]
pub(super) struct Decision {
    winner: Player,
    winning_moves: Vec<WinningMove>,
    pub(super) grundy: Option<Whole>,
    grundy_numbers: Option<Vec<Whole>>,
    #[serde(skip)]
    parts: usize,
}

impl Decision {
    pub(super) fn new<M>(
        verdict: &Verdict<M>,
        parts: usize,
        retell: fn(&M) -> WinningMove,
    ) -> Self {
        let winner = verdict.winner();
        let winning_moves = verdict.winning_moves().iter().map(retell).collect();
        let decision = Self { winner, winning_moves, grundy: None, grundy_numbers: None, parts };
        match verdict.grundy_numbers() {
            Some(numbers) => decision.with_numbers(numbers.iter().map(|&number| number.into())),
            None => decision,
        }
    }

    pub(super) fn with_numbers(self, numbers: impl Iterator<Item = UBig>) -> Self {
        let numbers: Vec<_> = numbers.map(Whole).collect();
        let sum = numbers.iter().fold(UBig::ZERO, |sum, number| sum ^ &number.0);
        Self { grundy: Some(Whole(sum)), grundy_numbers: Some(numbers), ..self }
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
            let (part, number) = moves[0].part();
            let place =
                if self.parts == 1 { String::new() } else { format!(" on {part} {number}") };
            let moves: Vec<_> = moves.iter().map(WinningMove::words).collect();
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
