//! A strategy as a table `state,action`. One that depends on the time has the steps of each line too.

use std::path::Path;

use super::Account;
use super::table::{Grid, GridRow, table_output};
use super::values::{Index, Part, with_grid};
use crate::chain::{Chain, UNDECIDED};
use crate::decision::Strategy;
use crate::error::{Error, Result};
use crate::host::{Host, Output};
use crate::message::{counted, quoted};

const OF_TIME: [&str; 2] = ["first_step", "last_step"];

/// Each state's choice. A state that has only one need not be listed.
pub(crate) fn read(
    host: &Host,
    path: &Path,
    part: &Part,
    process: &Chain,
    account: &mut Account,
) -> Result<Vec<u32>> {
    with_grid(host, path, part, account, |grid, account| picks(&grid, process, account))
        .map_err(|error| error.in_file(host.shown(path)))
}

fn picks(grid: &Grid, process: &Chain, account: &mut Account) -> Result<Vec<u32>> {
    let (header, [states, actions]) = grid.header(["state", "action"])?;
    if grid.header(OF_TIME).is_ok() {
        return Err(Error::invalid(
            "this strategy depends on the time, so it makes no chain; find one with a {discount} instead of a {horizon}",
        ));
    }
    let choices = process.choices.as_deref().expect("it is a process");
    let (index, mut picks) = (Index::of(process), vec![UNDECIDED; process.state_count()]);
    let mut add = |row: GridRow| {
        let (name, action) = (row.get(states).unwrap_or(""), row.get(actions).unwrap_or(""));
        let named = index
            .find(name)
            .map_or_else(|| process.select(name), |found| Ok(found.into_owned()))?;
        named.into_iter().try_for_each(|state| {
            let choice = process.choice(state, action)? as u32;
            match std::mem::replace(&mut picks[state], choice) {
                earlier if earlier == UNDECIDED || earlier == choice => Ok(()),
                _ => Err(Error::invalid(format!(
                    "the state {} has two actions; keep one",
                    quoted(&process.name(state))
                ))),
            }
        })
    };
    let rows: Vec<_> = grid.rows().filter(|row| row.line() > header.line()).collect();
    rows.iter().try_for_each(|&row| add(row).map_err(|error| error.at_line(row.line())))?;
    account.is(format!("a strategy of {}", counted(rows.len(), "line")));
    for state in (0..picks.len()).filter(|&state| choices.of(state).len() == 1) {
        picks[state] = choices.of(state).start as u32;
    }
    Ok(picks)
}

pub(crate) fn output<'a>(path: &Path, strategy: &'a Strategy) -> Output<'a> {
    let name = |state: usize| strategy.process.name(state).into_owned();
    match strategy.plan.as_ref().zip(strategy.process.choices.as_deref()) {
        Some((plan, choices)) => {
            let rows = plan.iter().filter(|own| strategy.open[own.state]).map(move |own| {
                let [first, last] = own.steps.map(|step| step.to_string());
                [name(own.state), first, last, choices.name(own.state, own.choice)]
            });
            table_output(path, ["state", OF_TIME[0], OF_TIME[1], "action"], rows)
        }
        None => {
            let rows = (0..strategy.picks.len())
                .filter_map(move |state| Some([name(state), strategy.action(state)?]));
            table_output(path, ["state", "action"], rows)
        }
    }
}
