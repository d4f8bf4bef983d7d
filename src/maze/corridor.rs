//! The corridor with inlets, and the chain that the guest rule makes of it.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::{Clock, Direction, Gate, Maze, Rule, Stay};
use crate::analysis::Question;
use crate::chain::{Chain, Names, Sparse};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::message::{grouped, quoted};
use crate::number::{Number, Quantity};

/// The most corridor cells, counting every repeat of the pattern.
const MOST_CELLS: usize = 10_000_000;

const INLET_NAMES: [(&str, &[Direction]); 4] = [
    ("left", &[Direction::Left]),
    ("right", &[Direction::Right]),
    ("both", &[Direction::Left, Direction::Right]),
    ("none", &[]),
];

/// The sides on which successive corridor cells have a one-cell inlet, facing the exit.
///
/// It is parsed from a list such as `left,both,none`. The default is `left`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Inlets(pub(crate) Vec<&'static [Direction]>);

impl Default for Inlets {
    fn default() -> Self {
        Self(vec![&[Direction::Left]])
    }
}

impl Inlets {
    /// As in `20 left inlets` or `n repeats of the inlets left,both`.
    pub(crate) fn described(&self, count: &str) -> String {
        let plural = if count == "1" { "" } else { "s" };
        match self.repeat_noun() {
            "inlet" => format!("{count} {self} inlet{plural}"),
            _ => format!("{count} repeat{plural} of the inlets {self}"),
        }
    }

    /// What a corridor's length counts.
    pub(crate) fn repeat_noun(&self) -> &'static str {
        if matches!(self.0[..], [[_]]) { "inlet" } else { "repeat" }
    }

    /// The same pattern, with each lone inlet on the right.
    pub(crate) fn on_the_right(&self) -> Self {
        Self(
            self.0
                .iter()
                .map(|&sides| if sides.len() == 1 { &[Direction::Right] } else { sides })
                .collect(),
        )
    }
}

impl FromStr for Inlets {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let sides = |word: &str| {
            let known = INLET_NAMES.iter().find(|(name, _)| word.trim().eq_ignore_ascii_case(name));
            known.map(|(_, sides)| *sides).ok_or_else(|| {
                Error::invalid(format!(
                    "{} is no inlet; list left, right, both or none, with commas between",
                    quoted(word)
                ))
            })
        };
        text.split(',').map(sides).collect::<Result<_>>().map(Self)
    }
}

impl fmt::Display for Inlets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name =
            |sides| INLET_NAMES.iter().find(|(_, known)| known == sides).map(|(name, _)| *name);
        f.pad(&self.0.iter().filter_map(name).collect::<Vec<_>>().join(","))
    }
}

/// A dead-end start cell, then a pattern of cells with inlets repeated n times, then the exit.
///
/// ```
/// use hedgewalk::Question;
/// use hedgewalk::maze::{Corridor, Rule};
///
/// let chain = Corridor::with_inlets(3, "right".parse()?)?.chain(Rule::Rct2);
/// let answer = Question::new(&chain).exact().solve()?;
/// assert_eq!(answer.expected_steps().to_string(), "2691/343");
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Corridor {
    repeats: usize,
    inlets: Inlets,
    /// The guest's states in one repeat, in order: the cell of the pattern and where in it.
    stances: Vec<(usize, Stance)>,
    /// Where each cell's states begin in `stances`.
    firsts: Vec<usize>,
}

/// Where a guest is within a corridor cell and its inlets. The corridor runs upwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stance {
    /// In the corridor cell, having stepped in with this heading.
    Path(Direction),
    /// In the inlet on this side.
    Inlet(Direction),
}

impl Corridor {
    /// The classic corridor: `n` cells, each with an inlet on the left.
    ///
    /// # Errors
    /// As [`Corridor::with_inlets`].
    pub fn new(n: usize) -> Result<Self> {
        Self::with_inlets(n, Inlets::default())
    }

    /// `n` repeats of a pattern of inlets.
    ///
    /// # Errors
    /// If `n` is 0, or the corridor would have more than 10,000,000 cells. A cell with both
    /// inlets counts as two.
    pub fn with_inlets(n: usize, inlets: Inlets) -> Result<Self> {
        if n == 0 {
            return Err(Error::invalid("a corridor of length 0 has no cells; use n of at least 1"));
        }
        let most = MOST_CELLS / inlets.0.iter().map(|sides| sides.len().max(1)).sum::<usize>();
        if n > most {
            let (n, most) = (grouped(n), grouped(most));
            return Err(Error::limit(format!(
                "n = {n} is past the limit of {most} for this corridor"
            )));
        }
        let (mut stances, mut firsts) = (Vec::new(), Vec::new());
        for (cell, sides) in inlets.0.iter().enumerate() {
            firsts.push(stances.len());
            stances.extend([Direction::Up, Direction::Down].map(|way| (cell, Stance::Path(way))));
            for &side in *sides {
                stances
                    .extend([(cell, Stance::Inlet(side)), (cell, Stance::Path(side.opposite()))]);
            }
        }
        Ok(Self { repeats: n, inlets, stances, firsts })
    }

    /// The chain of a guest who walks this corridor by `rule`.
    ///
    /// Its states are `start`; for each cell k, `forward(k)`, `backward(k)`, `inlet(k)` and
    /// `leaving-inlet(k)`; and `exit`. Where a cell has two inlets, the names say which.
    pub fn chain(&self, rule: Rule) -> Chain {
        let moves: Vec<_> =
            (0..self.stances.len()).map(|stance| self.moves(stance, rule)).collect();
        let exit = 1 + self.repeats * self.stances.len();
        let transitions = 1 + self.repeats * moves.iter().map(Vec::len).sum::<usize>();
        let mut weights = Sparse::with_capacity(exit + 1, transitions);
        weights.push(1, Number::ONE); // the start is a dead end
        weights.end_row();
        for repeat in 0..self.repeats {
            let first = 1 + repeat * self.stances.len();
            for moves in &moves {
                for &(offset, chance) in moves {
                    // Stepping back out of the first cell leads to the start, state 0.
                    weights.push(
                        first.saturating_add_signed(offset),
                        Number::ratio(chance, Rule::PARTS),
                    );
                }
                weights.end_row();
            }
        }
        weights.end_row();
        let corridor = self.clone();
        let mut chain = Chain::new(weights, Names::Derived(Arc::new(move |s| corridor.name(s))));
        chain.initial.push((0, Number::ONE));
        chain.exits.push(exit);
        chain
    }

    /// The expected steps, and a new guest's mean stay.
    pub(crate) fn steps_and_stay(
        &self,
        rule: Rule,
        is_exact: bool,
        host: &Host,
    ) -> Result<(Quantity, Stay)> {
        let chain = self.chain(rule);
        let mut question = Question::new(&chain).on(host);
        question.is_exact = is_exact;
        Clock::default().steps_and_stay(&question)
    }

    pub(crate) fn described(&self) -> String {
        format!("corridor with {}", self.inlets.described(&grouped(self.repeats)))
    }

    /// The corridor with left and right swapped.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        let swapped = self.inlets.0.iter().map(|&sides| match sides {
            [Direction::Left] => &[Direction::Right],
            [Direction::Right] => &[Direction::Left],
            _ => sides,
        });
        Self::with_inlets(self.repeats, Inlets(swapped.collect())).expect("it is no longer")
    }

    /// The corridor laid out as a maze, running upwards.
    ///
    /// # Errors
    /// If it is past the limit of 9,000,000 cells for the box around a maze.
    pub fn maze(&self) -> Result<Maze> {
        let has = |side| usize::from(self.inlets.0.iter().any(|sides| sides.contains(&side)));
        let length = self.repeats * self.inlets.0.len();
        let mut maze = Maze::empty(length + 2, has(Direction::Left) + 1 + has(Direction::Right))?;
        let columns = maze.columns();
        let cell = |k: usize| (length + 1 - k) * columns + has(Direction::Left);
        (0..=length).for_each(|k| maze.join(cell(k), Direction::Up));
        for (k, sides) in (1..=length).zip(self.inlets.0.iter().cycle()) {
            sides.iter().for_each(|&side| maze.join(cell(k), side));
        }
        maze.entrances.push(Gate::Cell(cell(0)));
        maze.exits.push(Gate::Cell(cell(length + 1)));
        Ok(maze)
    }

    /// The steps from one state of a repeat: the next state, counted from the repeat's first, and
    /// its chance in twelfths.
    fn moves(&self, stance: usize, rule: Rule) -> Vec<(isize, u32)> {
        let (cell, stance) = self.stances[stance];
        let (open, heading) = match stance {
            Stance::Inlet(side) => (Direction::ALL.map(|way| way == side.opposite()), side),
            Stance::Path(heading) => {
                let is_open = |way| {
                    matches!(way, Direction::Up | Direction::Down)
                        || self.inlets.0[cell].contains(&way)
                };
                (Direction::ALL.map(is_open), heading)
            }
        };
        let chances = Direction::ALL.into_iter().zip(rule.chances(open, Some(heading)));
        let mut moves: Vec<_> = chances
            .filter(|&(_, chance)| chance > 0)
            .map(|(way, chance)| {
                let next = match (stance, way) {
                    (Stance::Inlet(_), _) => self.offset(cell as isize, Stance::Path(way)),
                    (_, Direction::Up) => self.offset(cell as isize + 1, Stance::Path(way)),
                    (_, Direction::Down) => self.offset(cell as isize - 1, Stance::Path(way)),
                    (_, side) => self.offset(cell as isize, Stance::Inlet(side)),
                };
                (next, chance)
            })
            .collect();
        moves.sort_unstable();
        moves
    }

    /// A state's number relative to a repeat's first state. `cell` may lie in a neighbouring
    /// repeat.
    fn offset(&self, cell: isize, stance: Stance) -> isize {
        let cells = self.firsts.len() as isize;
        let first = self.firsts[cell.rem_euclid(cells) as usize];
        let within =
            self.stances[first..].iter().take_while(|&&(_, other)| other != stance).count();
        cell.div_euclid(cells) * self.stances.len() as isize + (first + within) as isize
    }

    fn name(&self, state: usize) -> String {
        let Some(index) = state.checked_sub(1) else { return "start".to_owned() };
        let repeat = index / self.stances.len();
        if repeat == self.repeats {
            return "exit".to_owned();
        }
        let (cell, stance) = self.stances[index % self.stances.len()];
        let k = repeat * self.firsts.len() + cell + 1;
        let inlet = |side| match (self.inlets.0[cell].len(), side) {
            (1, _) => "inlet",
            (_, Direction::Left) => "left-inlet",
            _ => "right-inlet",
        };
        match stance {
            Stance::Path(Direction::Up) => format!("forward({k})"),
            Stance::Path(Direction::Down) => format!("backward({k})"),
            Stance::Path(heading) => format!("leaving-{}({k})", inlet(heading.opposite())),
            Stance::Inlet(side) => format!("{}({k})", inlet(side)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::number::Fraction;

    #[test]
    fn left_inlets_give_the_published_matrix() {
        for n in 1..=6 {
            let forward = |k| if k > n { "exit".to_owned() } else { format!("forward({k})") };
            let backward = |k| if k == 0 { "start".to_owned() } else { format!("backward({k})") };
            let mut expected = BTreeSet::from([format!("start {} 1", forward(1))]);
            for k in 1..=n {
                expected.extend([
                    format!("forward({k}) {} 1/4", forward(k + 1)),
                    format!("forward({k}) inlet({k}) 3/4"),
                    format!("backward({k}) {} 3/4", backward(k - 1)),
                    format!("backward({k}) inlet({k}) 1/4"),
                    format!("inlet({k}) leaving-inlet({k}) 1"),
                    format!("leaving-inlet({k}) {} 1/2", forward(k + 1)),
                    format!("leaving-inlet({k}) {} 1/2", backward(k - 1)),
                ]);
            }
            let chain = &Corridor::new(n).unwrap().chain(Rule::Rct2);
            let built = (0..chain.state_count()).flat_map(|from| {
                let row = chain.probabilities::<Fraction>(from);
                row.map(move |(to, p)| format!("{} {} {p}", chain.name(from), chain.name(to)))
            });
            assert_eq!(chain.state_count() - 1, 4 * n + 1);
            assert_eq!(built.collect::<BTreeSet<_>>(), expected);
        }
    }
}
