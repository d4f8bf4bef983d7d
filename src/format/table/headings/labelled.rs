//! Matrices with names on both sides, whose rows and columns go together by name.

use std::collections::{HashMap, HashSet};

use super::matrix::{self, Matrix};
use super::totals::{Totals, not_the_sums};
use crate::chain::Names;
use crate::chain::builder::Options;
use crate::error::{Error, Result};
use crate::format::table::cells::{Grid, GridRow};
use crate::format::table::outline::header::MOST_TITLES;
use crate::format::table::outline::{frame, margins};
use crate::format::table::spelling;
use crate::format::table::vocabulary::{self, Meaning};
use crate::message::{Message, Warning, and_more, quoted};

/// The number of rows that are held against a header.
const SAMPLE: usize = 40;

/// A header whose names come again down a column.
pub(in crate::format) struct Labelled<'a> {
    grid: &'a Grid,
    header: GridRow<'a>,
    /// The column of the rows' names.
    label: usize,
    /// Each heading with its column, and the same to look up by name.
    headings: Vec<(usize, &'a str)>,
    exact: HashMap<&'a str, usize>,
    loose: HashMap<String, usize>,
}

impl<'a> Labelled<'a> {
    pub(in crate::format) fn find(grid: &'a Grid) -> Option<Self> {
        let rows: Vec<_> = grid.rows().take(MOST_TITLES + SAMPLE).collect();
        let most = grid.known_header().map_or(MOST_TITLES, |header| header.iter().count());
        for (at, &header) in rows.iter().enumerate().take(most) {
            let below = rows[at + 1..].iter().copied().filter(|row| row.has_number());
            let sample: Vec<_> = below.take(SAMPLE).collect();
            let first = *sample.first()?;
            let cells = first.cells().filter(|(place, _)| !grid.filtered.contains(place));
            let texts = cells.clone().filter(|(_, text)| !spelling::is_number(text)).take(2);
            let labels = texts.chain(cells.take(1));
            let mut tried = labels.filter_map(|(label, _)| Self::fit(grid, header, label, &sample));
            if let Some(found) = tried.next() {
                return Some(found);
            }
            // Past the header of an edge list, or the first row of data, there is none to come.
            if vocabulary::name_both_ends(header.texts())
                && header.len() == first.len()
                && header.texts().any(|text| vocabulary::meaning(text).is_number())
            {
                return None;
            }
            let is_comment = at == 0 && grid.starts_with_comment;
            if header.has_number() && rows[at + 1].has_number() && header.len() > 2 && !is_comment {
                return None;
            }
        }
        None
    }

    fn fit(grid: &'a Grid, header: GridRow<'a>, label: usize, sample: &[GridRow]) -> Option<Self> {
        // Without separators the corner may be missing or several words, so align on the right.
        let (add, take) = match grid.is_spaced() {
            true if sample[0].width() > header.width() + 1 => return None,
            true => (sample[0].width(), header.width()),
            false => (usize::from(label == 0 && frame::is_one_short(header, sample)), 0),
        };
        let placed =
            header.cells().filter_map(|(at, text)| Some(((at + add).checked_sub(take)?, text)));
        let placed = placed.filter(|(place, _)| !grid.filtered.contains(place));
        let (corner, headings): (Vec<_>, Vec<_>) = placed.partition(|&(place, _)| place == label);
        let exact = headings.iter().map(|&(place, name)| (name, place)).collect();
        let loose =
            headings.iter().map(|&(place, name)| (vocabulary::loosely(name), place)).collect();
        let this = Self { grid, header, label, headings, exact, loose };

        let matched: HashSet<_> = sample.iter().filter_map(|&row| this.column_of(row)).collect();
        let cells =
            sample.iter().filter(|&&row| this.column_of(row).is_some()).flat_map(|row| row.cells());
        let values = cells.filter(|(place, _)| *place != label && !grid.filtered.contains(place));
        let (numbers, words): (Vec<_>, Vec<_>) =
            values.partition(|(_, text)| spelling::is_number(text));
        let words =
            words.iter().filter(|(_, text)| !spelling::is_rest(text) || header.has_number());
        let is_mostly_numbers = numbers.len() > words.count();
        // A row with numbers may be data, so it needs more to pass for a header than words do.
        let has_corner_number = corner.iter().any(|(_, text)| spelling::is_number(text));
        let is_distinct = this.exact.len() == this.headings.len();
        let is_left = |(place, _): &(usize, &str)| *place < label;
        let is_one_sided = this.headings.iter().all(is_left)
            || !this.headings.iter().any(|heading| {
                is_left(heading) && vocabulary::meaning(heading.1) != Meaning::Index
            });
        let is_sole_row = corner.is_empty() && add == take && sample.len() == 1;
        let is_convincing = !header.has_number()
            || (!has_corner_number
                && is_one_sided
                && (is_distinct || !header.texts().skip(1).all(spelling::is_number))
                && (matched.len() > 1 || is_sole_row));
        let most = if header.has_number() { SAMPLE } else { this.headings.len() + 1 };
        let needed = sample.len().min(most);
        let is_framed =
            grid.is_in_memory() && corner.is_empty() && !matched.is_empty() && !grid.has_counts;
        (is_mostly_numbers && (is_framed || (2 * matched.len() >= needed && is_convincing)))
            .then_some(this)
    }

    /// The column that goes with a row's name.
    fn column(&self, name: &str) -> Option<usize> {
        let loose = |name: &str| self.loose.get(&vocabulary::loosely(name));
        let found = self.exact.get(name).or_else(|| loose(name));
        found.or_else(|| loose(&vocabulary::as_in_r(name))).copied()
    }

    pub(in crate::format) fn matrix(&self, options: Options) -> Result<Matrix<'a>> {
        matrix::check_distinct(self.headings.iter().map(|&(_, name)| (name, self.header.line())))?;
        let mut warnings = Vec::new();
        if options.may_ask && !options.transpose {
            self.check_orientation()?;
        }
        let mut rows = self.rows(&mut warnings)?;
        let extra = self.extra_columns(&mut rows, options, &mut warnings)?;
        let mut columns: HashMap<_, _> =
            extra.into_iter().chain([self.label]).map(|place| (place, None)).collect();

        // Exact names go first, so that `a` never takes the column of `A`.
        let mut names: Vec<_> = rows.iter().map(|&row| self.name(row)).collect();
        let mut strangers = Vec::new();
        let (exact, inexact): (Vec<_>, _) =
            (0..rows.len()).partition(|&at| self.exact.contains_key(names[at]));
        for state in exact.iter().chain(&inexact).copied() {
            match self.column(names[state]).filter(|place| !columns.contains_key(place)) {
                Some(place) => drop(columns.insert(place, Some(state))),
                None => strangers.push((rows[state], names[state])),
            }
        }
        let lone: Vec<_> =
            self.headings.iter().filter(|(place, _)| !columns.contains_key(place)).collect();
        match (strangers.first(), lone.first()) {
            (Some((row, name)), Some(_)) if options.may_ask && !self.has_numbers_for_labels() => {
                let distance = |other: &str| strsim::osa_distance(&quoted(name), &quoted(other));
                let nearest =
                    lone.iter().map(|(_, other)| *other).min_by_key(|other| distance(other));
                return Err(matrix::mismatch(name, nearest.unwrap_or("")).at_line(row.line()));
            }
            (Some((_, name)), None) => warnings.push(Warning::new(format!(
                "{}{} has a row but no column, so its column is taken to be all zero",
                quoted(name),
                and_more(strangers.len())
            ))),
            (_, Some((_, name))) => warnings.push(Warning::new(format!(
                "{}{} has a column but no row, so its row is taken to be all zero",
                quoted(name),
                and_more(lone.len())
            ))),
            (None, None) => {}
        }
        for &(place, name) in lone {
            columns.insert(place, Some(names.len()));
            names.push(name);
        }
        if exact.is_empty() && names.iter().all(|&name| vocabulary::without_direction(name) != name)
        {
            names.iter_mut().for_each(|name| *name = vocabulary::without_direction(name));
        }
        Ok(Matrix {
            grid: self.grid,
            header: Some(self.header),
            headings: self.headings.clone(),
            label: Some(self.label),
            rows,
            columns,
            count: names.len(),
            names: Names::Listed(names.into_iter().map(str::to_owned).collect()),
            warnings,
        })
    }

    /// The rows' own heading is the corner, or as pandas writes it, a line below that.
    fn check_orientation(&self) -> Result<()> {
        let below = self.grid.rows().find(|row| row.line() > self.header.line());
        let below = below.filter(|row| row.len() == 1).and_then(|row| row.get(self.label));
        let is_corner = |text: &&str| self.column(text).is_none();
        let corner = below.filter(is_corner).or(self.header.get(self.label).filter(is_corner));
        let Some(corner) = corner.filter(|text| vocabulary::says_rows_are_targets(text)) else {
            return Ok(());
        };
        let doubt = format!("this is ambiguous: the rows are headed {}", quoted(corner));
        let advice =
            "add {transpose} if the columns are the sources, or {format=matrix} if the rows are";
        Err(Error::invalid(doubt).advise(advice).at_line(self.header.line()))
    }

    /// A program's own numbers cannot be misspelt.
    fn has_numbers_for_labels(&self) -> bool {
        self.grid.is_in_memory() && self.headings.iter().all(|(_, name)| spelling::is_number(name))
    }

    /// The rows of states, without the notes and totals among and below them.
    fn rows(&self, warnings: &mut Vec<Warning>) -> Result<Vec<GridRow<'a>>> {
        let below: Vec<_> =
            self.grid.rows().skip_while(|row| row.line() <= self.header.line()).collect();
        let has_column = |row: &GridRow| self.column_of(*row).is_some();
        let last = below.iter().rposition(|row| has_column(row) && row.has_number()).unwrap_or(0);
        let (mut rows, mut seen, mut skipped) = (Vec::new(), HashSet::new(), None);
        // Each try at a row of totals is a pass over the table, so there are only so many.
        let mut tries = 0..SAMPLE;
        for (at, &row) in below.iter().enumerate() {
            let name = row.get(self.label);
            let is_new = name.is_some_and(|name| !seen.contains(name));
            let is_prose = || {
                row.cells().any(|(place, text)| place != self.label && !spelling::is_number(text))
            };
            let is_aside = || row.line() > below[last].line() + (at - last) && row.len() <= 2;
            if has_column(&row) && is_new {
                // a state, whatever its cells hold
            } else if (!row.has_number() && (at > last || row.len() == 1 || rows.is_empty()))
                || row.texts().eq(self.header.texts())
                || (name.map_or(at > last, |name| is_new && vocabulary::is_total(name))
                    && tries.next().is_some()
                    && self.totals(&rows).sums_columns(row, self.name(row)))
            {
                continue;
            } else if let Some(name) = name.filter(|name| at > last && vocabulary::is_total(name)) {
                // No column leads to it and no walk starts in it, so as a state it would change
                // nothing.
                warnings.push(not_the_sums("row", name));
                continue;
            } else if at > last && (is_prose() || is_aside()) {
                skipped.get_or_insert(row);
                continue;
            }
            let name = name.ok_or_else(|| matrix::unnamed(row))?;
            if !seen.insert(name) {
                return Err(matrix::duplicate(name).at_line(row.line()));
            }
            rows.push(row);
        }
        warnings.extend(skipped.map(margins::skipped));
        Ok(rows)
    }

    fn name(&self, row: GridRow<'a>) -> &'a str {
        row.get(self.label).unwrap_or("")
    }

    fn column_of(&self, row: GridRow) -> Option<usize> {
        self.column(row.get(self.label)?)
    }

    fn totals<'b>(&self, rows: &'b [GridRow<'a>]) -> Totals<'a, 'b> {
        Totals::new(self.grid, rows, Some(self.label))
    }

    fn is_remarks_or_index(&self, rows: &[GridRow], place: usize, heading: &str) -> bool {
        let cells = || rows.iter().filter_map(|row| row.get(place));
        let is_remarks = (place < self.label || place >= self.header.last_column())
            && place != self.label + 1
            && cells().next().is_some()
            && !cells().any(|text| spelling::is_number(text) || spelling::is_rest(text));
        let is_index = place == 0
            && place < self.label
            && (vocabulary::meaning(heading) == Meaning::Index
                || vocabulary::are_counting(cells()));
        is_remarks || is_index
    }

    /// The columns of totals, counts, row numbers and remarks. A row of totals goes with its
    /// column.
    fn extra_columns(
        &self,
        rows: &mut Vec<GridRow<'a>>,
        options: Options,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<usize>> {
        let mut extra = self.grid.filtered.clone();
        let mut lone = Vec::new();
        let mut doubtful = Vec::new();
        let own_rows: HashMap<_, _> =
            rows.iter().filter_map(|&row| Some((self.column_of(row)?, row))).collect();
        let mut tries = 0..SAMPLE;
        let (first, last) = (self.headings[0].0, self.headings[self.headings.len() - 1].0);
        for &(place, name) in &self.headings {
            let own = own_rows.get(&place);
            let is_count = own.is_none() && vocabulary::meaning(name) == Meaning::Count;
            let is_total = (is_count || vocabulary::is_total(name)) && tries.next().is_some();
            let sums = |totals: Totals<'a, '_>| {
                totals.sums_rows(place, name)
                    && own.is_none_or(|&own| totals.sums_columns(own, name))
            };
            if is_total && sums(self.totals(rows)) {
                rows.retain(|row| own.is_none_or(|own| own.line() != row.line()));
                extra.push(place);
            } else if own.is_none() && self.is_remarks_or_index(rows, place, name) {
                extra.push(place);
            } else {
                lone.extend(own.is_none().then_some((place, name)));
                let is_plain = own.is_none() || vocabulary::is_plainly_total(name);
                let is_last = place == last && rows.len() > 1;
                let holds_sums =
                    !is_total && is_last && self.headings.len() > 2 && sums(self.totals(rows));
                doubtful.extend(((is_total && is_plain) || holds_sums).then_some((place, name)));
            }
        }
        extra.extend((0..self.label.min(first)).rev().take(2));
        let past = last.max(self.label) + 1;
        let totals = self.totals(rows);
        extra.extend((rows.len() > 1 && totals.sums_rows(past, "")).then_some(past));

        let beside = totals.beside_shares(&lone, &extra, options.takes_any_sum());
        for &(_, name) in lone.iter().filter(|(place, _)| beside.contains(place)) {
            let said = format!(
                "column {} was skipped, since the others sum to 100% without it",
                quoted(name)
            );
            warnings.push(if vocabulary::meaning(name) == Meaning::Count {
                Warning::note(said)
            } else {
                Warning::new(said)
            });
        }
        // Among counts, no row sum would show that totals were taken for a state.
        doubtful.retain(|(place, _)| {
            options.takes_any_sum() && options.may_ask && !beside.contains(place)
        });
        let Some((_, name)) = doubtful.first() else { return Ok([extra, beside].concat()) };
        let doubt = format!("this is ambiguous: {} may be a state, or a total; add ", quoted(name));
        let advice = Message::from(doubt).then("{format=matrix} if it is a state, and also ");
        Err(Error::invalid(advice.setting("drop", name).and(" if it is not"))
            .at_line(self.header.line()))
    }
}
