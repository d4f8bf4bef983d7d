//! The tables of `solve`: every state's figures, and the fundamental matrix.

use std::path::Path;

use hedgewalk::{Answer, Chain, Figures, Fundamental, Quantity, format};

use crate::cli::Outcome;

/// The columns of the table of all states, with their headings. There are none if it is not there.
pub fn columns<'a>(chain: &Chain, answer: &'a Answer) -> Vec<(String, &'a Figures)> {
    let Some(table) = answer.per_state() else { return Vec::new() };
    let mut columns = vec![
        ("expected_steps".to_owned(), &table.expected_steps),
        ("reach_probability".to_owned(), &table.reach_probability),
        ("visits".to_owned(), &table.visits),
    ];
    let endings =
        answer.endings().iter().map(|ending| format!("ends in {}", chain.name(ending.state)));
    columns
        .extend(endings.zip(table.endings.iter().flatten()).filter(|_| answer.endings().len() > 1));
    columns
}

/// Its rows: the state's name, then its figures as `show` spells them.
pub fn rows<'a>(
    chain: &'a Chain,
    answer: &'a Answer,
    columns: &'a [(String, &Figures)],
    show: impl Fn(&Quantity) -> String + 'a,
) -> impl Iterator<Item = Vec<String>> + 'a {
    let states = answer.per_state().into_iter().flat_map(|table| table.states.iter().enumerate());
    states.map(move |(row, &state)| {
        let figures = columns.iter().map(|(_, column)| show(&column[row]));
        std::iter::once(chain.name(state).into_owned()).chain(figures).collect()
    })
}

pub fn write_states(file: &Path, chain: &Chain, answer: &Answer) -> Outcome {
    let columns = columns(chain, answer);
    let header =
        std::iter::once("state").chain(columns.iter().map(|(heading, _)| heading.as_str()));
    Ok(format::write_table(
        file,
        header,
        rows(chain, answer, &columns, |figure| format!("{figure:#}")),
    )?)
}

pub fn write_fundamental(file: &Path, chain: &Chain, matrix: &Fundamental) -> Outcome {
    let names = || matrix.states().iter().map(|&state| chain.name(state).into_owned());
    let rows = names().zip(matrix.rows()).map(|(name, row)| {
        std::iter::once(name).chain(row.iter().map(|figure| format!("{figure:#}")))
    });
    Ok(format::write_table(file, std::iter::once(String::new()).chain(names()), rows)?)
}
