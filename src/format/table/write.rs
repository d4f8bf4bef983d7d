//! Writing CSV: any table, and a chain as a matrix or as edges.

use std::io::{self, Write};
use std::iter::once;
use std::path::Path;

use super::cells::needs_guard;
use super::spelling::is_number;
use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::format::{file, losses, probabilities};
use crate::host::{Host, Output};
use crate::message::{Warning, grouped};
use crate::number::Number;
use crate::parallel;

/// The most states that are written as a matrix unasked.
pub(in crate::format) const LEGIBLE: usize = 200;
/// The most states that are written as a matrix at all.
const MOST_IN_MATRIX: usize = 9000;

pub(in crate::format) fn check_matrix(chain: &Chain) -> Result<()> {
    if chain.state_count() <= MOST_IN_MATRIX {
        return Ok(());
    }
    let (count, most) = (grouped(chain.state_count()), grouped(MOST_IN_MATRIX));
    Err(Error::limit(format!(
        "{count} states are past the limit of {most} for a matrix; write edges"
    )))
}

pub(in crate::format) fn write_matrix(
    out: &mut dyn Write,
    chain: &Chain,
    warnings: &mut Vec<Warning>,
) -> io::Result<()> {
    let states = states(chain, warnings);
    write_row(out, once("".into()).chain(states.clone().map(|state| chain.name(state))))?;
    for from in states.clone() {
        let mut cells = vec![None; chain.state_count()];
        probabilities::in_matrix(chain, from, probabilities::plain(chain, from))
            .into_iter()
            .for_each(|(to, p)| cells[to] = Some(p.to_string()));
        let cells = states.clone().map(|to| cells[to].as_deref().unwrap_or("0"));
        write_row(out, once(&*chain.name(from)).chain(cells))?;
    }
    Ok(())
}

pub(in crate::format) fn write_edges(
    out: &mut dyn Write,
    chain: &Chain,
    warnings: &mut Vec<Warning>,
) -> io::Result<()> {
    losses::rates(chain, "a list of edges", warnings);
    write_row(out, ["from", "to", if chain.has_rates { "rate" } else { "probability" }])?;
    for from in states(chain, warnings) {
        let name = chain.name(from);
        let is_idle = chain.has_rates && chain.weights.span(from).is_empty();
        let row =
            if is_idle { vec![(from, Number::ZERO)] } else { probabilities::plain(chain, from) };
        for (to, p) in row {
            write_row(out, [&*name, &chain.name(to), &p.to_string()])?;
        }
    }
    Ok(())
}

/// The states with the start first, and the warnings that go with any table.
fn states(
    chain: &Chain,
    warnings: &mut Vec<Warning>,
) -> impl Iterator<Item = usize> + Clone + use<> {
    let start = losses::start(chain, "CSV", warnings);
    losses::target(chain, |exit| chain.name(exit).into(), warnings);
    losses::labels(chain, "CSV", warnings);
    losses::rewards(chain, "CSV", warnings);
    once(start).chain((0..chain.state_count()).filter(move |&state| state != start))
}

/// Writes a CSV file, whole or not at all, and gzipped if its name ends in `.gz`.
///
/// Text that a spreadsheet would run as a formula gets an apostrophe in front, which this crate's
/// readers take off again. Negative numbers stay as they are.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("gains.csv");
/// hedgewalk::format::write_table(&path, ["state", "gain"], [["=A1", "-2.5"]])?;
/// assert_eq!(std::fs::read_to_string(&path)?, "state,gain\n'=A1,-2.5\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be written.
pub fn write_table(
    path: impl AsRef<Path>,
    header: impl IntoIterator<Item: AsRef<str>>,
    rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>,
) -> Result<()> {
    Host::disk().write(vec![table_output(path.as_ref(), header, rows)])
}

pub(crate) fn table_output<'a>(
    path: &Path,
    header: impl IntoIterator<Item: AsRef<str>> + 'a,
    rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>> + 'a,
) -> Output<'a> {
    file::output(path, |out| {
        write_row(out, header)?;
        rows.into_iter().try_for_each(|row| write_row(out, row))
    })
}

/// The same with a row for each of very many items, written on all cores. `fill` gets any item before,
/// whose cells are still there, and its own.
pub(crate) fn long_table_output<'a, T: Sync>(
    path: &Path,
    header: Vec<String>,
    items: &'a [T],
    fill: impl Fn(Option<&T>, &T, &mut [String]) + Sync + 'a,
) -> Output<'a> {
    file::output(path, move |out| {
        write_row(out, &header)?;
        let lines = |part: &[T]| {
            let (mut cells, mut text) = (vec![String::new(); header.len()], String::new());
            for (before, item) in once(None).chain(part.iter().map(Some)).zip(part) {
                fill(before, item, &mut cells);
                push_row(&mut text, &cells);
            }
            text
        };
        let mut parts =
            items.chunks(1 << 16).flat_map(|block| parallel::map(block.chunks(1 << 10), lines));
        parts.try_for_each(|text| out.write_all(text.as_bytes()))
    })
}

fn write_row(out: &mut dyn Write, cells: impl IntoIterator<Item: AsRef<str>>) -> io::Result<()> {
    let mut line = String::new();
    push_row(&mut line, cells);
    out.write_all(line.as_bytes())
}

/// The `csv` crate quotes by what its own reader needs, or everything; this quotes by what ours
/// does.
fn push_row(line: &mut String, cells: impl IntoIterator<Item: AsRef<str>>) {
    for (column, cell) in cells.into_iter().enumerate() {
        let cell = cell.as_ref();
        line.push_str(if column > 0 { "," } else { "" });
        if cell
            .bytes()
            .fold(true, |all, byte| all & (byte.is_ascii_alphanumeric() | (byte == b'.')))
        {
            line.push_str(cell);
            continue;
        }
        let guard = if needs_guard(cell) { "'" } else { "" };
        // Quotes also keep other separators, comments, brackets and fences from being seen in a
        // name.
        if cell.contains([',', ';', '\t', '|', '"', '\n', '\r'])
            || cell.starts_with(['#', '[', '`'])
            || cell
                .split_once(' ')
                .is_some_and(|(word, rest)| is_number(word) || rest.contains(' '))
        {
            line.extend(["\"", guard, &cell.replace('"', "\"\""), "\""]);
        } else {
            line.extend([guard, cell]);
        }
    }
    line.push('\n');
}
