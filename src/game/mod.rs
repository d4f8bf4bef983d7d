//! Two small impartial games: the rook game and the subtraction games.
//!
//! In both, two players take turns, with the same moves open to each. Several boards or piles
//! are played as a sum: a turn is one move on any one of them.

pub mod rook;
pub mod take;
mod verdict;

#[cfg(test)]
mod tree;

pub use verdict::{Player, Verdict};

/// What becomes of a player who cannot move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Play {
    /// That player loses.
    #[default]
    Normal,
    /// That player wins.
    Misere,
}

/// What a table or a period says of each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Measure {
    /// Whether the player to move wins.
    Outcome,
    /// The Grundy number: the least number that no position one move away has.
    /// It is always that of normal play.
    Grundy,
}
