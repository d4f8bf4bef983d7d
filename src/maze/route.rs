//! Where a guest starts, and where its walk ends.

use std::fmt;

use super::{Direction, Door, Gate, Ground, Maze};
use crate::error::{Error, Result};
use crate::message::{Warning, grouped, quoted};

/// Somewhere in a maze.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Place {
    /// A row and a column, counted from 1 at the top left.
    Cell(usize, usize),
    /// Any of the maze's own exits.
    Exit,
}

impl Place {
    /// The places in a list such as `3,4`, `3,4,7,1` or `(3,4) exit`.
    ///
    /// # Errors
    /// If the text is no such list.
    pub fn list(text: &str) -> Result<Vec<Self>> {
        let mut words = text.split([',', ';', ' ', '(', ')']).filter(|word| !word.is_empty());
        let places = std::iter::from_fn(|| {
            let word = words.next()?;
            let mut cell = || Some(Self::Cell(word.parse().ok()?, words.next()?.parse().ok()?));
            Some(if word.eq_ignore_ascii_case("exit") { Some(Self::Exit) } else { cell() })
        });
        places.collect::<Option<Vec<_>>>().filter(|places| !places.is_empty()).ok_or_else(|| {
            let text = quoted(text);
            Error::invalid(format!("{text} is no cell of a maze; write ROW,COL, counted from 1"))
        })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell(row, column) => f.pad(&format!("{row},{column}")),
            Self::Exit => f.pad("exit"),
        }
    }
}

/// Where a guest starts and should get to. The default is from the maze's entrance to its exit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Route {
    from: Vec<Place>,
    is_from_anywhere: bool,
    to: Vec<Place>,
    avoid: Vec<Place>,
}

/// A route as it lies in one maze.
#[derive(Clone, Debug)]
pub(crate) struct Gates {
    pub(crate) starts: Vec<Gate>,
    pub(crate) targets: Vec<Gate>,
    /// Where the walk ends without success: avoided cells, and exits that are not the target.
    pub(crate) failures: Vec<Gate>,
    pub(super) note: Option<Warning>,
}

impl Route {
    /// From the entrance to the exit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts in one of these cells, each equally likely, with no previous cell.
    pub fn from(self, cells: impl IntoIterator<Item = Place>) -> Self {
        Self { from: cells.into_iter().collect(), is_from_anywhere: false, ..self }
    }

    /// Starts in any open cell, each equally likely.
    /// [`Question::from_mix`](crate::Question::from_mix) can then weight them.
    pub fn anywhere(self) -> Self {
        Self { from: Vec::new(), is_from_anywhere: true, ..self }
    }

    /// Makes these places the target. A marked exit still ends the walk, but as a failure.
    pub fn to(self, places: impl IntoIterator<Item = Place>) -> Self {
        Self { to: places.into_iter().collect(), ..self }
    }

    /// Ends the walk as a failure in these places, unless they are in the target.
    pub fn avoid(self, places: impl IntoIterator<Item = Place>) -> Self {
        Self { avoid: places.into_iter().collect(), ..self }
    }

    pub(super) fn gates(&self, maze: &Maze) -> Result<Gates> {
        if self.from.contains(&Place::Exit) {
            return Err(Error::invalid("a guest cannot start in the exit; give {from} ROW,COL"));
        }
        let (entrance, exit) = self.openings_in_use(maze)?;
        let exits = exit.map_or_else(|| maze.exits.clone(), |door| vec![Gate::Door(door)]);
        let gates = |places: &[Place]| {
            let mut gates = Vec::new();
            for &place in places {
                match place {
                    Place::Cell(row, column) => gates.push(Gate::Cell(path_at(maze, row, column)?)),
                    Place::Exit => gates.extend(&exits),
                }
            }
            gates.sort_unstable();
            gates.dedup();
            Ok::<_, Error>(gates)
        };
        let starts = match entrance {
            Some(door) => vec![Gate::Door(door)],
            None if self.is_from_anywhere => maze.paths().map(Gate::Cell).collect(),
            None if self.from.is_empty() => maze.entrances.clone(),
            None => gates(&self.from)?,
        };
        let targets = gates(if self.to.is_empty() { &[Place::Exit] } else { &self.to })?;
        let is_no_target = |gate: &Gate| targets.binary_search(gate).is_err();
        if let Some(place) = self.avoid.first()
            && !gates(&self.avoid)?.iter().any(is_no_target)
        {
            return Err(Error::invalid(format!("{place} is both a target and avoided"))
                .advise("take it out of {to} or {avoid}"));
        }
        let mut failures = gates(&[&self.avoid[..], &[Place::Exit]].concat())?;
        failures.retain(is_no_target);

        let used =
            [("entrance", entrance), ("exit", exit)].into_iter().filter_map(|(role, door)| {
                Some(format!("the opening {} is the {role}", described(maze, door?)))
            });
        let note = used.reduce(|first, second| format!("{first}, and {second}")).map(Warning::note);
        Ok(Gates { starts, targets, failures, note })
    }

    /// The openings that serve as entrance and as exit, where neither a mark nor the route says.
    fn openings_in_use(&self, maze: &Maze) -> Result<(Option<Door>, Option<Door>)> {
        let wants_exit = self.to.is_empty() || self.to.contains(&Place::Exit);
        let lacks_entrance =
            maze.entrances.is_empty() && self.from.is_empty() && !self.is_from_anywhere;
        let lacks_exit = maze.exits.is_empty() && wants_exit;
        let is_unmarked = maze.entrances.is_empty() && maze.exits.is_empty();
        let (first, last) = match maze.openings[..] {
            _ if !lacks_entrance && !lacks_exit => return Ok((None, None)),
            [first, last] if is_unmarked => (first, last),
            [only] if lacks_entrance != lacks_exit => (only, only),
            ref openings => {
                let (lack, remedy) = match (lacks_entrance, lacks_exit) {
                    (true, true) => {
                        ("entrance or exit", "mark them S and E, or give {from} and {to} ROW,COL")
                    }
                    (true, false) => ("entrance", "mark the start with S, or give {from} ROW,COL"),
                    _ => ("exit", "mark one with E, or give {to} ROW,COL"),
                };
                let doubt = match openings.len() {
                    0 => String::new(),
                    1 => ", and only one opening".to_owned(),
                    count => format!(", and {} openings to choose from", grouped(count)),
                };
                return Err(Error::invalid(format!("the maze has no {lack}{doubt}")).advise(remedy));
            }
        };
        Ok((lacks_entrance.then_some(first), lacks_exit.then_some(last)))
    }
}

/// As in "the opening above 1,2".
pub(crate) fn described(maze: &Maze, Door { cell, side }: Door) -> String {
    let side = match side {
        Direction::Up => "above",
        Direction::Right => "right of",
        Direction::Down => "below",
        Direction::Left => "left of",
    };
    format!("{side} {}", maze.place(cell))
}

fn path_at(maze: &Maze, row: usize, column: usize) -> Result<usize> {
    let (rows, columns) = (maze.rows(), maze.columns());
    if !(1..=rows).contains(&row) || !(1..=columns).contains(&column) {
        return Err(Error::invalid(format!(
            "there is no cell {row},{column}; the maze runs from 1,1 to {rows},{columns}"
        )));
    }
    let cell = (row - 1) * columns + column - 1;
    let fault = match maze.ground[cell] {
        Ground::Path(_) => return Ok(cell),
        Ground::Hedge => "hedge",
        Ground::Outside => "outside the maze",
    };
    Err(Error::invalid(format!("the cell {row},{column} is {fault}; choose an open cell")))
}
