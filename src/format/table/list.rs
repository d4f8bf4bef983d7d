//! Tables with a value a line: lists of edges, and of the rewards or weights of states.

use std::collections::HashMap;

use super::Reading;
use super::cell;
use super::frame::{Column, Frame};
use super::grid::Row;
use super::heading::{self, End};
use super::margins;
use crate::chain::Names;
use crate::chain::builder::Warning;
use crate::error::{Error, Result, quoted};
use crate::format::listing::Listing;
use crate::number::Number;

/// The columns of a list.
#[derive(Clone, Copy)]
pub(in crate::format) struct List<'a> {
    from: Column<'a>,
    to: Option<Column<'a>>,
    value: Option<Column<'a>>,
}

/// One line of a list.
pub(in crate::format) struct Item<'a> {
    pub(in crate::format) line: usize,
    pub(in crate::format) from: &'a str,
    pub(in crate::format) to: Option<&'a str>,
    pub(in crate::format) value: Number,
}

impl<'a> List<'a> {
    /// Finds the two ends by their headings, else as the columns of text, else as the first two.
    pub(super) fn of_edges(frame: &Frame<'a>) -> Result<Self> {
        let columns = frame.columns_past_index(3);
        let is_amount = |column: &Column| column.heading.map_or(0, heading::value_rank) > 0;
        let is_end = |column: &Column| column.heading.and_then(heading::end).is_some();
        let has_amounts = columns.iter().any(is_amount);
        let may_be_names =
            |column: &Column| column.may_be_names() || (has_amounts && is_end(column));
        let names: Vec<_> = columns.iter().copied().filter(may_be_names).collect();
        let headed = |end| {
            names.iter().copied().find(|column| column.heading.and_then(heading::end) == Some(end))
        };
        let mut others: Vec<_> = names.iter().copied().filter(|column| !is_end(column)).collect();
        others.sort_by_key(|column| (!column.is_text(), is_amount(column)));
        let is_state =
            |column: &Column| column.heading.is_some_and(|h| h.to_lowercase().contains("state"));
        if others.iter().filter(|column| column.is_text()).count() > 2 {
            others.retain(is_state);
        }
        let (from, to) = match (headed(End::From), headed(End::To), &others[..]) {
            (Some(from), Some(to), _) => (from, to),
            (Some(from), None, others @ [first, ..]) => {
                (from, others.iter().copied().find(is_state).unwrap_or(*first))
            }
            (None, Some(to), others @ [first, ..]) => {
                (others.iter().copied().find(is_state).unwrap_or(*first), to)
            }
            (None, None, &[one, other, ..]) if one.place < other.place => (one, other),
            (None, None, &[one, other, ..]) => (other, one),
            _ => return Err(unclear(frame, "the states", "from, to and probability")),
        };
        let list = Self { from, to: Some(to), value: None };
        Ok(Self { value: list.value_among(frame, &columns)?, ..list })
    }

    /// Finds the states of `state,value` or `from,to,value`, given which names there are.
    pub(in crate::format) fn of_values(
        frame: &Frame<'a>,
        is_state: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        let columns = frame.columns_past_index(2);
        let has_states = |column: &&Column| {
            let is_amount = !column.is_text() && column.heading.map_or(0, heading::value_rank) > 0;
            let mut cells = frame.body.iter().take(100).filter_map(|row| row.get(column.place));
            !is_amount && cells.any(&is_state)
        };
        let mut named: Vec<_> = columns.iter().filter(has_states).copied().collect();
        if named.iter().any(Column::is_text) {
            named.retain(Column::has_text);
        } else if named.len() == columns.len() {
            named.pop();
        }
        let ends = columns.iter().filter_map(|column| heading::end(column.heading?)).count();
        let is_bare_name = |column: &Column| column.is_text() && column.heading.is_none();
        let has_two_ends = named.len() > 1 || ends == 2 || columns.iter().take(2).all(is_bare_name);
        let list = match columns.len() > 2 && has_two_ends {
            true => Self::of_edges(frame)?,
            false => {
                let list =
                    Self { from: *named.first().unwrap_or(&columns[0]), to: None, value: None };
                Self { value: list.value_among(frame, &columns)?, ..list }
            }
        };
        list.value.map(|_| list).ok_or_else(|| unclear(frame, "the values", "state and value"))
    }

    /// The one column of numbers beside the names, or else the one that is headed like values.
    fn value_among(&self, frame: &Frame, columns: &[Column<'a>]) -> Result<Option<Column<'a>>> {
        let is_name =
            |place| place == self.from.place || self.to.is_some_and(|to| to.place == place);
        let mut rest: Vec<_> = columns.iter().copied().filter(|c| !is_name(c.place)).collect();
        let rank = |column: &Column| {
            (
                column.heading.map_or(0, heading::value_rank),
                !column.is_text(),
                !(column.counts_rows && column.place < self.from.place),
            )
        };
        let best = rest.iter().map(rank).max();
        rest.retain(|column| Some(rank(column)) == best);
        match rest[..] {
            [] | [_] => Ok(rest.pop()),
            _ if self.to.is_some() => Err(unclear(frame, "the values", "from, to and probability")),
            _ => Err(unclear(frame, "the values", "state and value")),
        }
    }

    /// Whether the table could be nothing else, even if it is square.
    pub(super) fn is_certain(&self) -> bool {
        let is_headed = |column: Column| column.heading.and_then(heading::end).is_some();
        let value_is_headed = self.value.and_then(|c| c.heading).map_or(0, heading::value_rank) > 0;
        self.to.is_some_and(|to| {
            (self.from.is_text() && to.is_text()) || (is_headed(to) && value_is_headed)
        })
    }

    /// Whether a table of this many columns is likely to be a list at all.
    pub(super) fn is_plausible(&self, frame: &Frame) -> bool {
        let is_headed = self.to.and_then(|to| heading::end(to.heading?)).is_some();
        let is_usual = self.value.is_some_and(|value| {
            value.heading.map_or(0, heading::value_rank) > 0
                || frame.columns_past_index(3).len() == 3
        });
        self.is_certain() || is_headed || is_usual
    }

    pub(in crate::format) fn for_each(
        &self,
        frame: &Frame<'a>,
        mut take: impl FnMut(Item<'a>) -> Result<()>,
    ) -> Result<()> {
        frame.check_rows(self.value.map_or(0, |value| value.place))?;
        let values = frame.body.iter().filter_map(|row| row.get(self.value?.place));
        let spelling = frame.grid.spelling(values);
        let header = frame.header.filter(|&header| self.is_damaged_row(header, frame));
        let is_header_again = |row: &Row| frame.header.is_some_and(|h| h.texts().eq(row.texts()));
        for row in header.iter().chain(frame.body.iter().filter(|row| !is_header_again(row))) {
            let cell = |column: Column, what: &str| {
                row.get(column.place).ok_or_else(|| {
                    Error::invalid(format!(
                        "the row that starts with {} has no {what}; it may be truncated",
                        quoted(row.first().1)
                    ))
                })
            };
            let mut item = || {
                let from = cell(self.from, "state")?;
                let to = self.to.map(|to| cell(to, "target")).transpose()?;
                let value = self.value.map(|value| spelling.number(cell(value, "value")?));
                take(Item { line: row.line(), from, to, value: value.unwrap_or(Ok(Number::ONE))? })
            };
            item().map_err(|error| error.at_line(row.line()))?;
        }
        Ok(())
    }

    /// Takes the rows that may be about a state back from the titles and notes. Among rewards, no
    /// row sum would show that one was lost.
    pub(in crate::format) fn restore(
        &self,
        frame: &mut Frame<'a>,
        is_state: impl Fn(&str) -> bool,
    ) {
        let lines = frame.body[0].line()..=frame.body[frame.body.len() - 1].line();
        let is_headed = self.value.and_then(|value| value.heading).is_some_and(is_value_heading);
        let header = frame.header.filter(|_| is_headed).map(Row::line);
        let belongs = |row: &Row| {
            let is_attached = row.line() == lines.end() + 1 && !margins::is_remark(*row);
            let has_state = || row.get(self.from.place).is_some_and(&is_state);
            lines.contains(&row.line())
                || is_attached
                || (Some(row.line()) != header && has_state())
        };
        let rows = frame.grid.rows().skip(usize::from(frame.grid.starts_with_comment));
        frame.body = rows.filter(belongs).collect();
        frame.header.take_if(|header| header.line() >= frame.body[0].line());
    }

    /// Whether what passes for the header is a first row with a bad value: it names a state.
    fn is_damaged_row(&self, header: Row, frame: &Frame) -> bool {
        let places = || [self.from].into_iter().chain(self.to).map(|column| column.place);
        let is_state = |name| {
            frame
                .body
                .iter()
                .any(|row| row.has_number() && places().any(|at| row.get(at) == Some(name)))
        };
        let mut names = places().filter_map(|place| header.get(place));
        let value = self.value.and_then(|value| value.heading);
        !value.is_some_and(is_value_heading)
            && self.value.is_some()
            && self.from.heading.is_some()
            && names.any(is_state)
    }

    /// The edges, with their states numbered as they first appear.
    pub(super) fn edges(&self, frame: &Frame<'a>, transposed: bool) -> Result<Reading> {
        let (mut listing, mut names) = (Listing::default(), Vec::new());
        let mut states = HashMap::<&str, usize>::new();
        self.for_each(frame, |Item { line, from, to, value }| {
            let mut state = |name: &'a str| {
                *states.entry(name).or_insert_with(|| {
                    names.push(name.to_owned());
                    names.len() - 1
                })
            };
            let to = to.unwrap_or(from);
            if transposed {
                state(to); // the walk starts at the first source
            }
            listing.push(line, state(from), state(to), value);
            Ok(())
        })?;
        // A program that holds a table as floats writes state 3 as `3.0`, maybe in one column only.
        let wholes: Option<Vec<_>> = names.iter().map(|name| cell::whole_number(name)).collect();
        if let Some(wholes) = wholes.filter(|_| names.iter().any(|name| name.contains('.'))) {
            let mut merged = HashMap::new();
            names.clear();
            let mut state = |whole: u64| {
                *merged.entry(whole).or_insert_with(|| {
                    names.push(whole.to_string());
                    names.len() - 1
                })
            };
            listing.renumber(&wholes.into_iter().map(&mut state).collect::<Vec<_>>());
        }
        let mut warnings = frame.warnings.clone();
        warnings.extend(likely_typo(&names, &listing.has_way_out(names.len(), transposed)));
        Ok(Reading { listing, count: names.len(), names: Names::Listed(names), warnings })
    }
}

/// Whether this is surely a heading, and not a bad value such as `x` or `no value`.
fn is_value_heading(text: &str) -> bool {
    heading::value_rank(text) > u8::from(text.len() == 1 || text.contains(' '))
        || cell::is_number(text)
}

/// A misspelt target would become an absorbing state, and no row sum would show it.
fn likely_typo(names: &[String], has_way_out: &[bool]) -> Option<Warning> {
    let states = |wanted| names.iter().zip(has_way_out).filter(move |(_, has)| **has == wanted);
    let ends: HashMap<_, _> =
        states(false).map(|(name, _)| (heading::skeleton(name), name)).collect();
    if ends.is_empty() {
        return None;
    }
    let (name, end) =
        states(true).find_map(|(name, _)| Some((name, ends.get(&heading::skeleton(name))?)))?;
    let (name, end) = (quoted(name), quoted(end));
    Some(Warning::new(format!(
        "{end} has no way out, so it is absorbing; is it a misspelling of {name}?"
    )))
}

fn unclear(frame: &Frame, what: &str, headings: &str) -> Error {
    let message = format!("cannot tell which columns hold {what}; head them {headings}");
    Error::invalid(message).at_line(frame.header.unwrap_or(frame.body[0]).line())
}
