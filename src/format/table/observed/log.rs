//! A log of who was in which state when.

use rayon::prelude::*;

use super::missing::Missing;
use super::step::{Pair, Step};
use super::tally::{Numbering, Tally};
use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::table::cells::Row;
use crate::format::table::declared::{Declared, Records, Role};
use crate::format::table::outline::frame::{Column, Frame, wrong_width};
use crate::format::table::outline::leftovers;
use crate::format::table::roles::Roles;
use crate::format::table::spelling::is_void;
use crate::format::table::times::{self, Interval, Time};
use crate::message::{Message, Warning, and_more, counted, grouped, quoted};

/// An observation, with its texts by their numbers.
#[derive(Clone, Copy)]
struct Entry {
    subject: u32,
    time: u32,
    line: u32,
    /// [`UNSEEN`] holds the place of one that is missing.
    state: u32,
}

const UNSEEN: u32 = u32::MAX;

/// The observations as they were written.
#[derive(Default)]
struct Log<'a, 't> {
    subjects: Numbering<'t>,
    times: Numbering<'t>,
    tally: Tally<'a>,
    entries: Vec<Entry>,
}

/// With several columns of states, each is a subject of its own.
pub(super) fn tally<'a>(
    frame: &Frame<'a>,
    roles: &Roles<'a>,
    declared: &Declared,
    account: &mut Account,
) -> Result<Tally<'a>> {
    let [ids, clock] =
        [Role::Id, Role::Time].map(|role| Key::new(frame, roles.all(role), declared));
    let mut log = Log::default();
    log.read(frame, roles, [&ids, &clock], declared, account)?;
    let Log { subjects, times, mut tally, mut entries } = log;
    let mut step = "for each line".to_owned();
    let is_in_turn = clock.columns.is_empty() || declared.records == Some(Records::Order);
    if !clock.columns.is_empty() {
        let format = declared
            .dates
            .as_deref()
            .filter(|_| !frame.grid.dated.contains(&clock.columns[0].place));
        let times =
            times::read(frame.grid, &times.texts, format, account).map_err(|(at, error)| {
                let first = entries.iter().find(|entry| entry.time as usize == at);
                error.at_line(first.map_or(0, |entry| entry.line as usize))
            })?;
        let times = ranked(times, &mut entries);
        entries.par_sort_unstable_by_key(|entry| (entry.subject, entry.time, entry.line));
        check_ties(&entries, is_in_turn, &subjects, &tally)?;
        if !is_in_turn {
            step = format!(
                "of {}",
                count_steps(&mut entries, &times, declared.records, &mut tally, account)?
            );
        }
    } else {
        entries.par_sort_unstable_by_key(|entry| (entry.subject, entry.line));
    }
    if is_in_turn {
        let breaks = breaks_at_empty_lines(frame, declared.records)?;
        let is_next = |one: &Entry, next: &Entry| {
            one.subject == next.subject && !(breaks && next.line > one.line + 1)
        };
        for record in entries.chunk_by(is_next) {
            tally.walked(
                record.iter().map(|entry| Some(entry.state).filter(|&own| own != UNSEEN)),
                1,
            );
        }
    }
    let whose = if subjects.texts.len() > 1 {
        format!(" of {}", counted(subjects.texts.len(), "id"))
    } else {
        String::new()
    };
    account.is(format!("a log{whose} with a step {step}"));
    Ok(tally)
}

/// The id or the time of each line, which may take several columns or none.
struct Key<'a> {
    columns: Vec<Column<'a>>,
    joined: Vec<Option<String>>,
}

impl<'a> Key<'a> {
    fn new(frame: &Frame<'a>, columns: Vec<Column<'a>>, declared: &Declared) -> Self {
        let has_year =
            columns.first().is_some_and(|own| own.is_headed("year")) && declared.dates.is_none();
        let joint = |part: &Column| match () {
            () if !has_year => " ",
            () if part.is_headed("quarter") => "Q",
            () if part.is_headed("week") => "-W",
            () => "-",
        };
        let join = |row: &Row| {
            columns[1..].iter().try_fold(row.get(columns[0].place)?.to_owned(), |text, part| {
                let mark = joint(part);
                Some(
                    text + mark
                        + row
                            .get(part.place)?
                            .trim_start_matches(|c| has_year && mark.ends_with(c)),
                )
            })
        };
        let joined =
            if columns.len() > 1 { frame.body.iter().map(join).collect() } else { Vec::new() };
        Self { columns, joined }
    }

    #[inline]
    fn of(&self, index: usize, row: Row<'a>) -> Option<&str> {
        match self.columns[..] {
            [] => Some(""),
            [only] => row.get(only.place),
            _ => self.joined[index].as_deref(),
        }
    }
}

impl<'a: 't, 't> Log<'a, 't> {
    fn read(
        &mut self,
        frame: &Frame<'a>,
        roles: &Roles<'a>,
        [ids, clock]: [&'t Key<'a>; 2],
        declared: &Declared,
        account: &mut Account,
    ) -> Result<()> {
        let states = roles.all(Role::State);
        let missing = |columns: &[Column]| {
            let cells = frame
                .body
                .iter()
                .flat_map(|row| columns.iter().filter_map(|own| row.get(own.place)));
            Missing::among(cells, frame.grid, declared)
        };
        let (no_id, no_state) = (missing(&ids.columns)?, missing(&states)?);
        let is_merged = matches!(ids.columns[..], [only] if frame.is_merged(only));
        let is_timed = !clock.columns.is_empty() && declared.records != Some(Records::Order);
        let width = frame.header.unwrap_or(frame.body[0]).width();
        let (mut above, mut incomplete) = (None, Vec::new());
        for (index, &row) in frame.body.iter().enumerate() {
            if frame.grid.is_spaced() && row.width() > frame.body[0].width() {
                return Err(wrong_width(row, width, frame.grid));
            } else if row.width() < width && leftovers::pieces(row).len() == width && row.len() == 1
            {
                return Err(leftovers::other_separator(frame.grid, row));
            }
            above = ids.of(index, row).or(above.filter(|_| is_merged));
            let (who, when) =
                (no_id.seen(above), clock.of(index, row).filter(|text| !is_void(text)));
            let Some((who, when)) = who.zip(when) else {
                // Without times, nothing would show the gap that it leaves.
                if !is_timed && no_state.seen(row.get(states[0].place)).is_some() {
                    return Err(leftovers::incomplete(
                        frame.grid,
                        row,
                        if who.is_none() { "id" } else { "time" },
                    ));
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
                self.entries.push(Entry { subject, time, line: row.line() as u32, state });
            }
        }
        if is_merged && self.subjects.texts.len() < self.entries.len() {
            account.took("with each blank id as the one above");
        }
        account.warnings.extend(incomplete.first().map(|line| {
            let more = and_more(incomplete.len());
            Warning::new(format!(
                "line {line}{more} lacks its id, its time or its state, and leaves a gap"
            ))
        }));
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
        _ if frame.grid.is_held() || records.is_some() => Ok(true),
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
    entries: &[Entry],
    is_in_turn: bool,
    subjects: &Numbering,
    tally: &Tally,
) -> Result<()> {
    for record in entries.chunk_by(|one, next| one.subject == next.subject) {
        let is_tie = |two: &&[Entry]| {
            two[0].time == two[1].time
                && two[0].state != two[1].state
                && two[0].state.max(two[1].state) != UNSEEN
        };
        let Some(tie) = record.windows(2).find(is_tie) else { continue };
        let is_in_order = record.is_sorted_by_key(|entry| entry.line);
        if is_in_turn && is_in_order {
            continue;
        }
        let [one, other] = [tie[0], tie[1]]
            .map(|own| format!("{} on line {}", quoted(tally.name(own.state)), own.line));
        let (who, advice) = match subjects.texts[tie[0].subject as usize] {
            "" => (
                "the log".to_owned(),
                "name the column that says whose they are with {columns}, or correct one",
            ),
            who if is_in_order => (
                quoted(who),
                "add {records=order} if each line is a step, or {columns} with id=A:B if it takes two columns to tell subjects apart",
            ),
            who => (
                quoted(who),
                "nothing says which came first, so correct one, or add {columns} with id=A:B if it takes two columns to tell subjects apart",
            ),
        };
        return Err(Error::invalid(Message::from(format!(
            "{who} has two states at one time: {one} and {other}"
        )))
        .advise(advice));
    }
    Ok(())
}

/// Counts the pairs that are one step apart, warns of the gaps, and returns the step.
fn count_steps(
    entries: &mut Vec<Entry>,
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
fn ranked(times: Vec<Time>, entries: &mut [Entry]) -> Vec<Time> {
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
