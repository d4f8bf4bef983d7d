//! What a file describes: a chain or a maze.

use std::sync::Arc;

use super::Template;
use crate::chain::Chain;
use crate::error::Result;
use crate::language::syntax;
use crate::maze::{Guest, Maze, Route, Rule};

/// What a file holds, before any parameter has a value.
#[allow(clippy::large_enum_variant, reason = "a run has only one")]
pub(crate) enum Description {
    Chain(Chain),
    Maze(Maze),
    Rules(Arc<syntax::Model>),
    /// A table with formulas.
    Template(Arc<Template>),
}

/// What a file describes.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a run has only one")]
pub enum Model {
    /// A Markov chain, with whatever labels, initial states and rewards came with it.
    Chain(Chain),
    /// A maze, from a drawing, a design or a saved park.
    Maze(Maze),
}

impl Model {
    /// The Markov chain that the model stands for. A maze's is that of a [`Guest`] who follows
    /// the original rule from the entrance to the exit.
    ///
    /// # Errors
    /// If a maze has no entrance or no exit.
    pub fn into_chain(self) -> Result<Chain> {
        match self {
            Self::Chain(chain) => Ok(chain),
            Self::Maze(maze) => {
                Guest::new(&maze, Rule::default(), &Route::new()).map(Guest::into_chain)
            }
        }
    }
}
