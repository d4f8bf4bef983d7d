//! What a model turns out to be.

use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::format::fits_a_design;
use crate::maze::{Corridor, Guest, Maze, Route, Rule};
use crate::message::{Message, Warning};
use crate::number::Quantity;
use crate::report::run::Run;
use crate::report::what_if::Parametric;

#[allow(clippy::large_enum_variant, reason = "a run has only one")]
pub(in crate::report) enum Subject {
    Corridor(Corridor, Rule),
    Maze(Maze, Rule),
    Chain(Chain),
}

/// A subject, before any parameter has a value.
#[allow(clippy::large_enum_variant, reason = "a run has only one")]
pub(in crate::report) enum Opened {
    Subject(Subject),
    Parametric(Parametric),
}

impl Subject {
    pub(in crate::report) fn is_chain(&self) -> bool {
        matches!(self, Self::Chain(_))
    }

    /// The maze, which `purpose` cannot do without.
    pub(in crate::report) fn into_maze(self, purpose: &'static str) -> Result<(Maze, Rule)> {
        match self {
            Self::Corridor(corridor, rule) => Ok((corridor.maze()?, rule)),
            Self::Maze(maze, rule) => Ok((maze, rule)),
            Self::Chain(_) => Err(Error::invalid(Message::of(purpose).then(
                " needs a maze, but this is a chain; give a drawing, a design or {corridor}",
            ))),
        }
    }
}

/// The maze as a design can hold it. If that takes doorways, says what changed.
pub(in crate::report) fn for_the_game(
    run: &mut Run,
    maze: Maze,
    rule: Rule,
    route: &Route,
) -> Result<Maze> {
    if *route == Route::new() && fits_a_design(&maze).is_ok() {
        return Ok(maze);
    }
    let mut fittings = maze.fittings(route)?;
    let refusal = fits_a_design(&fittings[0].maze);
    fittings.retain(|fitted| fits_a_design(&fitted.maze).is_ok());
    if fittings.is_empty() {
        refusal?;
    }
    let steps = |maze: &Maze, route: &Route| {
        let guest = Guest::new(maze, rule, route)?.on(&run.host);
        guest.question().solve().map(|answer| answer.expected_steps)
    };
    let before = steps(&maze, route)?;
    let solved =
        fittings.into_iter().map(|fitted| Ok((steps(&fitted.maze, &Route::new())?, fitted)));
    // The first that is within a tenth of the original's steps, or else the nearest.
    let miss = |after: &Quantity| (after.log10() - before.log10()).abs().max(1.1f64.log10());
    let nearest = solved
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .min_by(|a, b| miss(&a.0).total_cmp(&miss(&b.0)));
    let (after, fitted) = nearest.expect("the first fits if no other does");
    run.warn([Warning::new(format!(
        "{}; under the {rule} rule, its expected steps went from {before:.6} to {after:.6}",
        fitted.changes()
    ))]);
    Ok(fitted.maze)
}
