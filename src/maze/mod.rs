//! Hedge mazes, and the rule by which RollerCoaster Tycoon 2's guests walk them.
//!
//! A [`Maze`] comes from a drawing, a design file or a [`Corridor`]. A [`Guest`] makes a chain of
//! it by a [`Rule`], and a [`Clock`] turns the steps into time.

mod clock;
mod corridor;
mod doorways;
#[cfg(feature = "editor")]
mod edit;
mod grid;
mod guest;
mod route;
mod rule;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use clock::PATIENCE_IN_WORDS;
#[cfg(feature = "plot")]
pub(crate) use clock::REAL_UNITS;
pub use clock::{Clock, Stay};
pub use corridor::{Corridor, Inlets};
#[cfg(feature = "editor")]
pub(crate) use edit::Edit;
pub use grid::Maze;
pub(crate) use grid::{Door, Gate, Ground};
pub use guest::Guest;
pub(crate) use route::described;
pub use route::{Place, Route};
pub(crate) use rule::Direction;
pub use rule::Rule;
