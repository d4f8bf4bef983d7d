//! Hedge mazes, and the rule by which RollerCoaster Tycoon 2's guests walk them.

mod corridor;
mod rule;

pub use corridor::{Corridor, Inlets};
pub(crate) use rule::Direction;
pub use rule::Rule;
