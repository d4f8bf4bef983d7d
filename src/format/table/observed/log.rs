//! A log of who was in which state when.

use rayon::prelude::*;

use super::about_lines;
use super::missing::Missing;
use super::rates::{Dated, closing_time};
use super::step::{Pair, Step};
use super::tally::Tally;
use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::table::cells::GridRow;
use crate::format::table::declared::{Declared, Records, Role};
use crate::format::table::numbering::Numbering;
use crate::format::table::outline::frame::{Column, Frame, wrong_width};
use crate::format::table::outline::leftovers;
use crate::format::table::roles::Roles;
use crate::format::table::spelling::is_void;
use crate::format::table::times::{self, Interval, Time};
use crate::message::{Warning, counted, grouped, quoted};
use crate::records::{Observation, UNSEEN};

/// The observations as they were written.
#[derive(Default)]
struct Log<'a, 't> {
    subjects: Numbering<'t>,
    times: Numbering<'t>,
    tally: Tally<'a>,
    entries: Vec<Observation>,
}

/// With several columns of states, each is a subject of its own. Records that give rates are not counted yet.
pub(super) fn tally<'a>(
    frame: &Frame<'a>,
    roles: &Roles<'a>,
    account: &mut Account,
) -> Result<(Tally<'a>, Option<Dated>)> {
    let [ids, clock] = [Role::Id, Role::Time].map(|role| Key::new(frame, roles.all(role)));
    let mut log = Log::default();
    log.read(frame, roles, [&ids, &clock], account)?;
    let Log { subjects, times, mut tally, mut entries } = log;
    let Declared { dates, records, .. } = &frame.grid.declared;
    let mut step = "for each line".to_owned();
    let is_in_turn = clock.columns.is_empty() || *records == Some(Records::Order);
    if let Some(column) = clock.columns.first() {
        let format = dates.as_deref().filter(|_| !frame.grid.dated.contains(&column.place));
        let texts = &times.texts;
        let times = times::read(frame.grid, texts, format, account).map_err(|(at, error)| {
            let first = entries.iter().find(|entry| entry.time as usize == at);
            error.at_line(first.map_or(0, |entry| entry.line as usize))
        })?;
        let times = ranked(times, &mut entries);
        entries.par_sort_unstable_by_key(|entry| (entry.subject, entry.time, entry.line));
        check_ties(&entries, is_in_turn, *records, &subjects, &tally)?;
        if let Some(kind) = records.filter(|kind| kind.give_rates() && !times.is_empty()) {
            if texts.iter().all(|text| matches!(text.find(':'), Some(..=2)))
                && !are_in_order(&entries)
            {
                return Err(Error::invalid(
                    "these times of day go back within a record, as they do past midnight; give each its date",
                ));
            }
            let closed = closing_time(frame.grid, texts, format, &times)?;
            let kind = if kind == Records::Events { "events" } else { "visits" };
            account.is(format!("a log of the {kind} of {}", counted(subjects.texts.len(), "id")));
            return Ok((tally, Some(Dated { entries, times, closed })));
        }
        if !is_in_turn {
            let interval = count_steps(&mut entries, &times, *records, &mut tally, account)?;
            step = format!("of {interval}");
        }
    } else {
        entries.par_sort_unstable_by_key(|entry| (entry.subject, entry.line));
    }
    if is_in_turn {
        let breaks = breaks_at_empty_lines(frame, *records)?;
        let is_next = |one: &Observation, next: &Observation| {
            one.subject == next.subject && !(breaks && next.line > one.line + 1)
        };
        for record in entries.chunk_by(is_next) {
            let states = record.iter().map(|entry| Some(entry.state).filter(|&own| own != UNSEEN));
            tally.walked(states, 1);
        }
    }
    account.is(match subjects.texts.len() {
        ids @ 2.. => format!("a log of {} with a step {step}", counted(ids, "id")),
        _ => format!("a log with a step {step}"),
    });
    Ok((tally, None))
}

/// The id or the time of each line, which may take several columns or none.
struct Key<'a> {
    columns: Vec<Column<'a>>,
    joined: Vec<Option<String>>,
}

impl<'a> Key<'a> {
    fn new(frame: &Frame<'a>, columns: Vec<Column<'a>>) -> Self {
        let has_year = columns.first().is_some_and(|own| own.is_headed("year"))
            && frame.grid.declared.dates.is_none();
        let join = |&row| joined(row, &columns, has_year);
        let joined =
            if columns.len() > 1 { frame.body.iter().map(join).collect() } else { Vec::new() };
        Self { columns, joined }
    }

    #[inline]
    fn of(&self, index: usize, row: GridRow<'a>) -> Option<&str> {
        match self.columns[..] {
            [] => Some(""),
            [only] => row.get(only.place),
            _ => self.joined[index].as_deref(),
        }
    }
}

/// A line's cells in these columns as one text. After a year, its parts are joined as in a date.
fn joined(row: GridRow, columns: &[Column], has_year: bool) -> Option<String> {
    let mut text = row.get(columns[0].place)?.to_owned();
    for part in &columns[1..] {
        let mark = match () {
            () if !has_year => " ",
            () if part.is_headed("quarter") => "Q",
            () if part.is_headed("week") => "-W",
            () => "-",
        };
        text += mark;
        text += row.get(part.place)?.trim_start_matches(|c| has_year && mark.ends_with(c));
    }
    Some(text)
}

impl<'a: 't, 't> Log<'a, 't> {
    fn read(
        &mut self,
        frame: &Frame<'a>,
        roles: &Roles<'a>,
        [ids, clock]: [&'t Key<'a>; 2],
        account: &mut Account,
    ) -> Result<()> {
        let states = roles.all(Role::State);
        let missing = |columns: &[Column]| {
            let rows = frame.body.iter();
            let cells = rows.flat_map(|row| columns.iter().filter_map(|own| row.get(own.place)));
            Missing::among(cells, frame.grid)
        };
        let (no_id, no_state) = (missing(&ids.columns)?, missing(&states)?);
        let is_merged = matches!(ids.columns[..], [only] if frame.is_merged(only));
        let shows_gaps = !clock.columns.is_empty()
            && !matches!(frame.grid.declared.records, Some(Records::Order | Records::Events));
        let width = frame.header.unwrap_or(frame.body[0]).width();
        let mut above = None;
        let mut incomplete = Vec::new();
        for (index, &row) in frame.body.iter().enumerate() {
            if frame.grid.is_spaced() && row.width() > frame.body[0].width() {
                return Err(wrong_width(row, width, frame.grid));
            } else if row.width() < width && leftovers::pieces(row).len() == width && row.len() == 1
            {
                return Err(leftovers::other_separator(frame.grid, row));
            }
            above = ids.of(index, row).or(above.filter(|_| is_merged));
            let who = no_id.seen(above);
            let when = clock.of(index, row).filter(|text| !is_void(text));
            let Some((who, when)) = who.zip(when) else {
                // Without times, or among events, nothing would show the gap that it leaves.
                if !shows_gaps && no_state.seen(row.get(states[0].place)).is_some() {
                    let what = if who.is_none() { "id" } else { "time" };
                    return Err(leftovers::incomplete(frame.grid, row, what));
                }
                incomplete.push(row.line());
                continue;
            };
            let time = self.times.of(when);
            for column in &states {
                let subject = self.subjects.of(if states.len() > 1 { column.name() } else { who });
                let state = no_state.seen(row.get(column.place));
                incomplete.extend((state.is_none() && states.len() == 1).then(|| row.line()));
                let state = state.map_or(UNSEEN, |text| self.tally.state(text));
                self.entries.push(Observation { subject, time, line: row.line() as u32, state });
            }
        }
        if is_merged && self.subjects.texts.len() < self.entries.len() {
            account.took("with each blank id as the one above");
        }
        let gap = "lacks its id, its time or its state, and leaves a gap";
        account.warnings.extend(about_lines(&incomplete, gap));
        Ok(())
    }
}

/// In a lone column of states, an empty line may be a missed observation, or nothing at all.
fn breaks_at_empty_lines(frame: &Frame, records: Option<Records>) -> Result<bool> {
    let pairs = || frame.body.windows(2);
    let apart = pairs().filter(|two| two[1].is_apart_from(two[0]));
    let first =
        apart.clone().next().filter(|_| frame.columns.len() == 1 && frame.grid.filtered.is_empty());
    match (first, records) {
        (None, _) | (_, Some(Records::Order)) => Ok(false),
        _ if frame.grid.is_in_memory() || records.is_some() => Ok(true),
        _ if apart.count() == pairs().count() => Ok(false),
        (Some(two), _) => Err(Error::invalid(
            "this is ambiguous: the line is empty; add {records=steps} if an observation is missing \
             there or another walk begins, or {records=order} if the walk goes on",
        )
        .at_line(two[0].line() + 1)),
    }
}

/// Refuses two states of one subject at one time, unless its lines are in order as they stand.
fn check_ties(
    entries: &[Observation],
    is_in_turn: bool,
    records: Option<Records>,
    subjects: &Numbering,
    tally: &Tally,
) -> Result<()> {
    // One record's lines may seem in order only since they all have one time.
    let are_events_in_order = records == Some(Records::Events) && are_in_order(entries);
    for record in entries.chunk_by(|one, next| one.subject == next.subject) {
        let is_tie = |two: &&[Observation]| {
            two[0].time == two[1].time
                && two[0].state != two[1].state
                && two[0].state.max(two[1].state) != UNSEEN
        };
        let Some(tie) = record.windows(2).find(is_tie) else { continue };
        let is_in_order = record.is_sorted_by_key(|entry| entry.line);
        if (is_in_turn && is_in_order) || are_events_in_order {
            continue;
        }
        let [one, other] = [tie[0], tie[1]]
            .map(|own| format!("{} on line {}", quoted(tally.name(own.state)), own.line));
        let who = subjects.texts[tie[0].subject as usize];
        let advice = match who {
            "" => "name the column that says whose they are with {columns}, or correct one",
            _ if is_in_order && !records.is_some_and(Records::give_rates) => {
                "add {records=order} if each line is a step, or {columns} with id=A:B if it takes \
                 two columns to tell subjects apart"
            }
            _ => {
                "nothing says which came first, so correct one, or add {columns} with id=A:B if it \
                 takes two columns to tell subjects apart"
            }
        };
        let who = if who.is_empty() { "the log".to_owned() } else { quoted(who) };
        let fault = format!("{who} has two states at one time: {one} and {other}");
        return Err(Error::invalid(fault).advise(advice));
    }
    Ok(())
}

/// Whether each record's lines are in the order of its times.
fn are_in_order(entries: &[Observation]) -> bool {
    entries.is_sorted_by_key(|entry| (entry.subject, entry.line))
}

/// Counts the pairs that are one step apart, warns of the gaps, and returns the step.
fn count_steps(
    entries: &mut Vec<Observation>,
    times: &[Time],
    records: Option<Records>,
    tally: &mut Tally,
    account: &mut Account,
) -> Result<Interval> {
    // A line without a state shows that the log kept its step there.
    entries.dedup_by(|next, one| {
        let is_same = (one.subject, one.time) == (next.subject, next.time);
        one.state = if is_same { one.state.min(next.state) } else { one.state };
        is_same
    });
    let pairs = entries.windows(2).filter(|two| two[0].subject == two[1].subject).map(|two| Pair {
        times: [0, 1].map(|at| &times[two[at].time as usize]),
        lines: [two[0].line, two[1].line],
        states: Some([two[0].state, two[1].state]),
    });
    let step = Step::of(pairs.clone(), records)?;
    for record in entries.chunk_by(|one, next| one.subject == next.subject) {
        let seen = record.iter().filter(|entry| entry.state != UNSEEN);
        seen.zip(0..).for_each(|(entry, place)| tally.seen(entry.state, place, 1));
    }
    let mut gaps = Vec::new();
    for pair in pairs.clone() {
        match pair.states {
            _ if !step.parts(&pair) => gaps.push(pair),
            Some([from, to]) if from.max(to) != UNSEEN => tally.moved(from, to, 1),
            _ => {}
        }
    }
    account.warnings.extend(gaps.iter().min_by_key(|pair| pair.lines).map(|first| {
        Warning::new(format!(
            "a gap in the step of {}, as {}, leaves out {} of {} of observations",
            step.interval,
            first.place(),
            grouped(gaps.len()),
            counted(pairs.count(), "pair"),
        ))
    }));
    Ok(step.interval)
}

/// The distinct times in order, by which the entries then go.
fn ranked(times: Vec<Time>, entries: &mut [Observation]) -> Vec<Time> {
    let mut order: Vec<_> = (0..times.len()).collect();
    order.par_sort_by(|&a, &b| times[a].value.total_cmp(&times[b].value));
    let (mut ranks, mut distinct) = (vec![0; times.len()], Vec::<Time>::new());
    for at in order {
        if distinct.last().is_none_or(|last| last.value != times[at].value) {
            distinct.push(times[at]);
        }
        ranks[at] = distinct.len() as u32 - 1;
    }
    entries.iter_mut().for_each(|entry| entry.time = ranks[entry.time as usize]);
    distinct
}
