//! Tables with a value a line: lists of edges, and of the rewards or weights of states.

use std::collections::HashSet;

use crate::chain::builder::Amounts;
use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::table::cells::{Row, Separator};
use crate::format::table::outline::frame::{Column, Frame};
use crate::format::table::outline::{leftovers, margins};
use crate::format::table::spelling::{self, Spelling};
use crate::format::table::vocabulary::{self, End, Purpose, Role};
use crate::message::{Warning, listed, quoted};

/// The columns of a list.
#[derive(Clone, Copy)]
pub(in crate::format) struct List<'a> {
    from: Column<'a>,
    to: Option<Column<'a>>,
    value: Option<Column<'a>>,
    /// Another column of numbers, whose heading fits less well.
    passed_over: Option<Column<'a>>,
    /// Whether it fits just as well. Only rewards may come in several columns.
    is_tied: bool,
    /// Whether it is one of several, among which a cell may be blank.
    is_one_of_several: bool,
}

/// One line of a list.
#[derive(Clone, Copy)]
pub(in crate::format) struct Line<'a> {
    pub(in crate::format) row: Row<'a>,
    pub(in crate::format) from: &'a str,
    pub(in crate::format) to: Option<&'a str>,
    /// The column of its value, unless it has none or that is blank.
    pub(in crate::format) value: Option<usize>,
}

impl<'a> List<'a> {
    /// Finds the two ends by their headings, else as the columns of text, else as the first two.
    pub(in crate::format) fn of_edges(frame: &Frame<'a>, purpose: Purpose) -> Result<Self> {
        let columns = frame.columns_past_index(3);
        let has_amounts = columns.iter().any(is_amount);
        let may_be_names =
            |column: &Column| column.may_be_names() || (has_amounts && is_end(column));
        let names: Vec<_> = columns.iter().copied().filter(may_be_names).collect();
        let headed = |end| {
            names
                .iter()
                .copied()
                .find(|column| column.heading.and_then(vocabulary::end) == Some(end))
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
            let mut cells = frame.body.iter().take(100).filter_map(|row| row.get(column.place));
            (column.is_text() || !is_amount(column)) && cells.any(&is_state)
        };
        let mut named: Vec<_> = columns.iter().filter(has_states).copied().collect();
        if named.iter().any(Column::is_text) {
            named.retain(Column::has_text);
        } else if named.len() == columns.len() {
            named.pop();
        }
        let ends = columns.iter().filter(|column| is_end(column)).count();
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
            let fit = column.heading.map_or(0, |heading| vocabulary::fit(heading, purpose));
            // A column that is headed as the values stays that, however damaged its cells.
            (fit > 0 || is_numbers(column), fit, !column.is_text(), !is_index(column))
        };
        // The number of a line or of a customer is never a weight.
        let is_key = |column: &Column| {
            let is_subject = column.heading.and_then(vocabulary::role) == Some(Role::Subject);
            let is_row_number =
                is_index(column) && column.heading.is_some_and(vocabulary::is_index);
            purpose != Purpose::Rewards && to.is_some() && (is_subject || is_row_number)
        };
        let mut rest: Vec<_> =
            columns.iter().copied().filter(|c| !is_name(c.place) && !is_key(c)).collect();
        rest.sort_by_key(rank);
        let (value, second) = (rest.pop(), rest.pop());
        let is_tied = second.is_some() && second.as_ref().map(rank) == value.as_ref().map(rank);
        let list = Self {
            from,
            to,
            value,
            passed_over: second.filter(is_numbers),
            is_tied,
            is_one_of_several: false,
        };
        if purpose == Purpose::Rewards { Ok(list) } else { list.only(frame, purpose) }
    }

    /// The same list, if one column stands out as its values.
    pub(in crate::format) fn only(self, frame: &Frame, purpose: Purpose) -> Result<Self> {
        let headings = match (self.to, purpose) {
            _ if !self.is_tied => return Ok(self),
            (Some(_), Purpose::Chances) => "from, to and probability",
            (Some(_), Purpose::Counts) => "from, to and count",
            (Some(_), Purpose::Rates) => "from, to and rate",
            (Some(_), Purpose::Rewards) => "from, to and value",
            (None, _) => "state and value",
        };
        Err(unclear(frame, "the values", headings))
    }

    /// A list for each column of rewards, with its heading and whether that fits best. There are
    /// none unless there are several, each with a heading of its own.
    pub(in crate::format) fn columns(&self, frame: &Frame<'a>) -> Vec<(&'a str, bool, Self)> {
        let is_value = |column: &Column| self.value.is_some_and(|own| own.place == column.place);
        let is_name =
            |place| place == self.from.place || self.to.is_some_and(|to| to.place == place);
        let is_index = |column: &Column| column.counts_rows && column.place < self.from.place;
        let is_weight = |column: &Column| {
            let fit =
                column.heading.map_or(0, |heading| vocabulary::fit(heading, Purpose::Rewards));
            self.to.is_some() && fit < 0 && !is_value(column)
        };
        let numbers = frame.columns().into_iter().filter(|column| {
            is_value(column) || !(is_name(column.place) || column.is_text() || is_index(column))
        });
        let (weights, values): (Vec<_>, Vec<_>) = numbers.partition(is_weight);
        let own = |value: &Column<'a>| {
            let list = Self {
                value: Some(*value),
                passed_over: weights.first().copied(),
                is_one_of_several: true,
                ..*self
            };
            Some((value.heading?, is_value(value) && !self.is_tied, list))
        };
        let columns: Vec<_> = values.iter().filter_map(own).collect();
        let headings: HashSet<_> = columns.iter().map(|(heading, ..)| heading).collect();
        let has_own = self.value.is_some_and(|value| value.heading.is_some());
        if has_own && columns.len() > 1 && headings.len() == columns.len() {
            columns
        } else {
            Vec::new()
        }
    }

    pub(in crate::format) fn heading(&self) -> Option<&'a str> {
        self.value?.heading
    }

    /// What its heading says that the values are.
    pub(in crate::format) fn amounts(&self) -> Amounts {
        self.value.map_or(Amounts::Missing, |value| {
            value.heading.map_or(Amounts::Unsaid, vocabulary::amounts)
        })
    }

    /// A column beside the values that holds each line's probability or weight.
    pub(in crate::format) fn weights(&self) -> Option<usize> {
        let fits = |column: &Column| {
            column.heading.is_some_and(|h| vocabulary::fit(h, Purpose::Chances) > 0)
        };
        self.passed_over.filter(fits).map(|column| column.place)
    }

    pub(in crate::format) fn spelling(&self, frame: &Frame) -> Spelling {
        frame.grid.spelling(frame.body.iter().filter_map(|row| row.get(self.value?.place)))
    }

    /// Says which columns were taken, and what was guessed or left out to get these `lines`. The
    /// values of some `others` were taken too.
    pub(in crate::format) fn account_for(
        &self,
        frame: &Frame<'a>,
        (lines, others): (&[Line<'a>], &[Self]),
        account: &mut Account,
    ) {
        let values = others.iter().map(|other| other.value);
        let taken = [Some(self.from), self.to, self.value].into_iter().chain(values).flatten();
        let name = |column: Column| {
            column.heading.map_or_else(|| frame.grid.column_name(column.place), quoted)
        };
        account.is(format!("from the columns {}", listed(taken.clone().map(name))));
        if let Some((chosen, other)) =
            self.value.zip(self.passed_over).filter(|(a, b)| a.heading.and(b.heading).is_some())
            && others.is_empty()
        {
            let (chosen, other) = (name(chosen), name(other));
            account.warn(Warning::note(format!(
                "the values are those under {chosen}, not those under {other}"
            )));
        }
        if let Some(line) = lines.iter().find(|line| self.continues_source(line.row, frame)) {
            let line = line.row.line();
            account.warn(Warning::note(format!(
                "line {line} names no source, so it continues the one above"
            )));
        }
        let (rows, headings): (Vec<_>, _) =
            (lines.iter().map(|line| line.row).collect(), frame.headings());
        let is_taken = |place| taken.clone().any(|column| column.place == place);
        let heading = |place| headings.iter().find(|&&(at, _)| at == place).map(|&(_, name)| name);
        leftovers::record(frame.grid, (frame.header, &rows), is_taken, heading, account);
    }

    /// Whether the table could be nothing else, even if it is square.
    pub(in crate::format) fn is_certain(&self) -> bool {
        let has_amounts = self.value.as_ref().is_some_and(is_amount);
        self.to
            .is_some_and(|to| (self.from.is_text() && to.is_text()) || (is_end(&to) && has_amounts))
    }

    /// Whether a table of this many columns is likely to be a list at all.
    pub(in crate::format) fn is_plausible(&self, frame: &Frame) -> bool {
        let is_usual = |value| is_amount(&value) || frame.columns_past_index(3).len() == 3;
        self.is_certain()
            || self.to.as_ref().is_some_and(is_end)
            || self.value.is_some_and(is_usual)
    }

    pub(in crate::format) fn repeats_a_pair(&self, frame: &Frame<'a>) -> bool {
        let mut seen = HashSet::new();
        self.lines(frame).iter().flatten().any(|line| !seen.insert((line.from, line.to)))
    }

    pub(in crate::format) fn lines(&self, frame: &Frame<'a>) -> Result<Vec<Line<'a>>> {
        frame.check_rows(self.value.map_or(0, |value| value.place))?;
        let header = frame.header.filter(|&header| self.is_damaged_row(header, frame));
        let is_header_again = |row: &&Row| frame.header.is_some_and(|h| h.texts().eq(row.texts()));
        let mut lines: Vec<Line> = Vec::with_capacity(frame.body.len());
        for &row in header.iter().chain(frame.body.iter().filter(|row| !is_header_again(row))) {
            let cell = |column: Column, what: &str| {
                row.get(column.place).ok_or_else(|| {
                    let start = quoted(row.first().1);
                    Error::invalid(format!(
                        "the row that starts with {start} has no {what}; it may be truncated"
                    ))
                    .at_line(row.line())
                })
            };
            let from = match lines.last().filter(|_| self.continues_source(row, frame)) {
                Some(above) => above.from,
                None => cell(self.from, "state")?,
            };
            let to = self.to.map(|to| cell(to, "target")).transpose()?;
            let value =
                self.value.filter(|own| !self.is_one_of_several || row.get(own.place).is_some());
            let value = value.map(|value| cell(value, "value").map(|_| value.place)).transpose()?;
            lines.push(Line { row, from, to, value });
        }
        Ok(lines)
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
}

fn is_end(column: &Column) -> bool {
    column.heading.and_then(vocabulary::end).is_some()
}

fn is_amount(column: &Column) -> bool {
    column.heading.map_or(0, vocabulary::value_rank) > 0
}

/// Whether this is surely a heading, and not a bad value such as `x` or `no value`.
fn is_value_heading(text: &str) -> bool {
    vocabulary::value_rank(text) > u8::from(text.len() == 1 || text.contains(' '))
        || spelling::is_number(text)
}

fn unclear(frame: &Frame, what: &str, headings: &str) -> Error {
    let message = format!("cannot tell which columns hold {what}; head them {headings}");
    Error::invalid(message).at_line(frame.header.unwrap_or(frame.body[0]).line())
}
