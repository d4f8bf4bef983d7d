//! The tables of `solve`: every state's figures, and the transition matrix.

use std::iter::once;
use std::path::Path;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::analysis::{Accrued, Answer, Figures};
use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::format::{probabilities, table_output};
use crate::host::Output;
use crate::message::grouped;
use crate::number::{Number, Quantity};
use crate::report::json::Named;
use crate::report::rewards::Columns;
use crate::report::unit::Unit;
use crate::report::walk::Walker;

/// The most states of a transition matrix that is shown.
const MOST_SHOWN: usize = 250;

/// The figures of every state outside the target, and then of any in it that earn a reward.
#[derive(Debug)]
pub(super) struct States {
    pub(super) names: Vec<String>,
    pub(super) columns: Vec<Column>,
}

#[derive(Debug)]
pub(super) struct Column {
    pub(super) kind: Kind,
    /// Its key in JSON, and its name within that if the key has several.
    key: &'static str,
    pub(super) name: Option<String>,
    /// It may end before the table does. `None` is an undefined reward.
    cells: Vec<Option<Quantity>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Mean,
    Arrival,
    Visits,
    Ending,
    Reward,
}

impl Column {
    pub(super) fn cell(&self, row: usize) -> Option<&Quantity> {
        self.cells.get(row)?.as_ref()
    }

    pub(super) fn heading(&self) -> String {
        match (&self.name, self.kind) {
            (Some(name), Kind::Ending) => format!("ends in {name}"),
            (Some(name), _) => format!("expected {name}"),
            (None, _) => self.key.to_owned(),
        }
    }
}

impl States {
    /// `None` unless the answer or the rewards have the figures of all states.
    pub(super) fn new(
        walker: &Walker,
        answer: Option<&mut Answer>,
        rewards: Option<(&Columns, &[Accrued])>,
    ) -> Option<Self> {
        let (chain, mut states, mut columns) = (walker.chain(), Vec::new(), Vec::new());
        let (name, unit) =
            (|state: usize| chain.name(state).into_owned(), Unit::of(chain.has_rates));
        let has_target = answer.is_some();
        if let Some(answer) = answer {
            let table = answer.per_state.take()?;
            let mut add = |kind, key, name, figures: Figures| {
                columns.push(Column {
                    kind,
                    key,
                    name,
                    cells: figures.into_iter().map(Some).collect(),
                })
            };
            add(Kind::Mean, unit.mean(()).0, None, table.expected_steps);
            add(Kind::Arrival, "reach_probability", None, table.reach_probability);
            add(Kind::Visits, unit.choose("visits", "time_spent"), None, table.visits);
            let chances = table.endings.filter(|endings| endings.len() > 1).unwrap_or_default();
            for (ending, chances) in answer.endings().iter().zip(chances) {
                add(Kind::Ending, "absorption", Some(name(ending.state)), chances);
            }
            states = table.states;
        }
        if let Some((named, accrued)) =
            rewards.filter(|(_, accrued)| !accrued[0].per_state.is_empty())
        {
            let earns = |state: usize| {
                accrued
                    .iter()
                    .any(|own| !own.per_state[state].as_ref().is_some_and(Quantity::is_zero))
            };
            let others = (0..chain.state_count()).filter(|&state| {
                walker.is_listed(state)
                    && states.binary_search(&state).is_err()
                    && (!has_target || earns(state))
            });
            states.extend(others.collect::<Vec<_>>());
            let cells =
                |own: &Accrued| states.iter().map(|&at| own.per_state[at].clone()).collect();
            let (best, all) = named.split(accrued.iter().map(cells).collect());
            let best = best.map(|cells| ("expected_reward", None, cells));
            let all = all.into_iter().flat_map(|all| all.0);
            let all = all.map(|(name, cells)| ("expected_rewards", Some(name), cells));
            let column = |(key, name, cells)| Column { kind: Kind::Reward, key, name, cells };
            columns.extend(best.into_iter().chain(all).map(column));
        }
        (!columns.is_empty())
            .then(|| Self { names: states.into_iter().map(name).collect(), columns })
    }

    /// Where rewards have names, the best of them need not come twice.
    pub(super) fn distinct(&self) -> impl Iterator<Item = &Column> + Clone {
        let has_named = self.columns.iter().any(|column| column.key == "expected_rewards");
        self.columns.iter().filter(move |column| !has_named || column.key != "expected_reward")
    }

    pub(super) fn output<'a>(&'a self, file: &Path) -> Output<'a> {
        let header = once("state".to_owned()).chain(self.distinct().map(Column::heading));
        let rows = self.names.iter().enumerate().map(|(row, name)| {
            let cell =
                move |column: &Column| column.cell(row).map_or(String::new(), |x| format!("{x:#}"));
            once(name.clone()).chain(self.distinct().map(cell))
        });
        table_output(file, header, rows)
    }
}

/// As a list of rows, made one at a time, since they can number millions.
impl Serialize for States {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.names.len()).map(|row| Row(self, row)))
    }
}

struct Row<'a>(&'a States, usize);

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (&Self(States { names, columns }, row), mut map) =
            (self, serializer.serialize_map(None)?);
        map.serialize_entry("state", &names[row])?;
        for group in columns.chunk_by(|one, next| one.key == next.key) {
            let cells =
                group.iter().filter_map(|column| Some((column.name.clone()?, column.cell(row))));
            match group[0].name {
                Some(_) => map.serialize_entry(group[0].key, &cells.collect::<Named<_>>())?,
                None => map.serialize_entry(group[0].key, &group[0].cell(row))?,
            }
        }
        map.end()
    }
}

/// Each state's transitions, exactly. With rates it is the generator.
pub(super) fn matrix(chain: &Chain) -> Result<Named<Named>> {
    if chain.state_count() > MOST_SHOWN {
        let count = grouped(chain.state_count());
        let fault =
            format!("{count} states are past the limit of {MOST_SHOWN} for a matrix to read");
        return Err(Error::limit(fault).advise("{!convert} writes it to a file"));
    }
    crate::chain::builder::check_bulk(chain.weights.entries().map(|(.., weight)| weight))?;
    let name = |state: usize| chain.name(state).into_owned();
    let entry = |(to, weight): (usize, Number)| (name(to), Quantity::exact(weight.to_fraction()));
    let row = |from: usize| {
        let row = probabilities::in_matrix(chain, from, probabilities::exact(chain, from));
        row.into_iter().filter(|(_, weight)| !weight.is_zero()).map(entry).collect()
    };
    Ok((0..chain.state_count()).map(|from| (name(from), row(from))).collect())
}
