//! Tables with a value a line: lists of edges, and of the rewards or weights of states.

use super::cell;
use super::frame::{Column, Frame};
use super::grid::{Row, Separator};
use super::heading::{self, End, Purpose};
use super::margins;
use crate::chain::builder::Warning;
use crate::error::{Error, Result, quoted};
use crate::number::Number;

/// The columns of a list.
#[derive(Clone, Copy)]
pub(in crate::format) struct List<'a> {
    from: Column<'a>,
    to: Option<Column<'a>>,
    value: Option<Column<'a>>,
    /// Another column of numbers, whose heading fits less well.
    passed_over: Option<Column<'a>>,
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
    pub(super) fn of_edges(frame: &Frame<'a>, purpose: Purpose) -> Result<Self> {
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
        Self::with_values(from, Some(to), frame, &columns, purpose)
    }

    /// Finds the states of `state,value` or `from,to,value`, given which names there are.
    pub(in crate::format) fn of_values(
        frame: &Frame<'a>,
        purpose: Purpose,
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
            true => Self::of_edges(frame, purpose)?,
            false => Self::with_values(
                *named.first().unwrap_or(&columns[0]),
                None,
                frame,
                &columns,
                purpose,
            )?,
        };
        list.value.map(|_| list).ok_or_else(|| unclear(frame, "the values", "state and value"))
    }

    /// With the one column of numbers beside the names, or else the one whose heading fits best.
    fn with_values(
        from: Column<'a>,
        to: Option<Column<'a>>,
        frame: &Frame,
        columns: &[Column<'a>],
        purpose: Purpose,
    ) -> Result<Self> {
        let is_name = |place| place == from.place || to.is_some_and(|to| to.place == place);
        let is_index = |column: &Column| column.counts_rows && column.place < from.place;
        let is_numbers = |column: &Column| !column.is_text() && !is_index(column);
        let rank = |column: &Column| {
            let fit = column.heading.map_or(0, |heading| heading::fit(heading, purpose));
            // A column that is headed as the values stays that, however damaged its cells.
            (fit > 0 || is_numbers(column), fit, !column.is_text(), !is_index(column))
        };
        let mut rest: Vec<_> = columns.iter().copied().filter(|c| !is_name(c.place)).collect();
        rest.sort_by_key(rank);
        let (value, second) = (rest.pop(), rest.pop());
        if second.is_some() && second.as_ref().map(rank) == value.as_ref().map(rank) {
            let headings = match (to, purpose) {
                (Some(_), Purpose::Chances) => "from, to and probability",
                (Some(_), Purpose::Rewards) => "from, to and value",
                (None, _) => "state and value",
            };
            return Err(unclear(frame, "the values", headings));
        }
        Ok(Self { from, to, value, passed_over: second.filter(is_numbers) })
    }

    /// Says which column holds the values, if there was a choice.
    pub(in crate::format) fn note(&self) -> Option<Warning> {
        let chosen = quoted(self.value?.heading?);
        let other = quoted(self.passed_over?.heading?);
        Some(Warning::note(format!("the values are those under {chosen}, not those under {other}")))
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
        let mut last_source = None;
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
                let from = match last_source.filter(|_| self.continues_source(*row, frame)) {
                    Some(from) => from,
                    None => cell(self.from, "state")?,
                };
                last_source = Some(from);
                let to = self.to.map(|to| cell(to, "target")).transpose()?;
                let value = self.value.map(|value| spelling.number(cell(value, "value")?));
                take(Item { line: row.line(), from, to, value: value.unwrap_or(Ok(Number::ONE))? })
            };
            item().map_err(|error| error.at_line(row.line()))?;
        }
        Ok(())
    }

    /// In a sheet, pandas and pivot tables name a source once for all its transitions.
    fn continues_source(&self, row: Row, frame: &Frame) -> bool {
        frame.grid.separator == Separator::Sheet
            && self.to.is_some()
            && row.get(self.from.place).is_none()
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

    /// Says that empty cells stand for the source above, if any do.
    pub(super) fn note_of_continuing(&self, frame: &Frame) -> Option<Warning> {
        let line = frame.body.iter().find(|&&row| self.continues_source(row, frame))?.line();
        Some(Warning::note(format!("line {line} names no source, so it continues the one above")))
    }
}

/// Whether this is surely a heading, and not a bad value such as `x` or `no value`.
fn is_value_heading(text: &str) -> bool {
    heading::value_rank(text) > u8::from(text.len() == 1 || text.contains(' '))
        || cell::is_number(text)
}

fn unclear(frame: &Frame, what: &str, headings: &str) -> Error {
    let message = format!("cannot tell which columns hold {what}; head them {headings}");
    Error::invalid(message).at_line(frame.header.unwrap_or(frame.body[0]).line())
}
