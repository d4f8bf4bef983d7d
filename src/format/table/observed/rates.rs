//! A log of events or of visits, as the history that rates are fitted to.

use super::tally::Tally;
use super::{about_lines, check_counts};
use crate::chain::{Chain, composed};
use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::table::cells::Grid;
use crate::format::table::declared::{Declared, Per, Records};
use crate::format::table::roles::Roles;
use crate::format::table::times::{self, Time};
use crate::message::{Message, Warning, quoted};
use crate::records::{History, Observation, UNSEEN, fit_events, fit_visits};

/// A log's lines, by subject and then by time.
pub(super) struct Dated {
    pub(super) entries: Vec<Observation>,
    pub(super) times: Vec<Time>,
    pub(super) closed: Option<f64>,
}

/// It is a plain number, or a date that is written as in ISO 8601 or as the log's `texts` are.
pub(super) fn closing_time(
    grid: &Grid,
    texts: &[&str],
    format: Option<&str>,
    times: &[Time],
) -> Result<Option<f64>> {
    let Some(closed) = grid.declared.closed.as_deref() else { return Ok(None) };
    let refusal = |advice: &str| {
        Error::invalid(Message::of("{closed} ").and(format!("is {}{advice}", quoted(closed))))
    };
    if !times.iter().any(Time::is_a_date) {
        let number = closed.parse().ok().filter(|number: &f64| number.is_finite());
        return number.map(Some).ok_or_else(|| {
            refusal("; give a number such as 12.5, as the log's times are numbers")
        });
    }
    let read = |texts: &[&str], format| {
        times::read(grid, texts, format, &mut Account::default()).ok()?.pop()
    };
    let alone = (closed.find('-') == Some(4)).then(|| read(&[closed], None)).flatten();
    let time = alone.or_else(|| read(&[texts, &[closed]].concat(), format)).filter(Time::is_a_date);
    let time = time.ok_or_else(|| refusal("; give a date such as 2024-12-31"))?;
    let has_zone =
        time.has_an_offset() || ["Z", "UTC", "+00:00"].iter().any(|zone| closed.ends_with(zone));
    let is_on_that_day = |own: &Time| {
        own.value > time.value && own.value < time.value + f64::from(Per::Day.seconds())
    };
    if !has_zone && times.iter().any(Time::has_an_offset) {
        return Err(refusal(
            ", but the log's times have zones; give its time and zone too, as in 2024-12-31T18:00-08:00",
        ));
    } else if !closed.contains(':') && times.iter().any(is_on_that_day) {
        return Err(refusal(
            ", and the log has lines during that day; give its time too, as in '2024-12-31 23:59'",
        ));
    }
    Ok(Some(time.value))
}

impl Dated {
    /// The chain of the likeliest rates. The account gets how sure they are.
    pub(super) fn fit(
        mut self,
        mut tally: Tally,
        roles: &Roles,
        declared: &Declared,
        account: &mut Account,
    ) -> Result<Chain> {
        let are_events = declared.records == Some(Records::Events);
        self.keep_watched(&tally, declared, account)?;
        for record in self.entries.chunk_by(|one, next| one.subject == next.subject) {
            let mut states: Vec<_> =
                record.iter().map(|entry| Some(entry.state).filter(|&own| own != UNSEEN)).collect();
            if are_events {
                states.dedup();
            }
            tally.walked(states, 1);
        }
        if !tally.has_moves() && (self.closed.is_some() || !declared.censored.is_empty()) {
            return Err(Error::invalid(
                "no move was observed while the records were watched; check {closed} and {censored}",
            ));
        }
        let names: Vec<_> = tally.names().to_vec();
        let pairs = tally.into_chain(roles, account)?;
        check_counts(&pairs, account)?;
        let places: std::collections::HashMap<_, _> =
            (0..pairs.state_count()).map(|at| (pairs.name(at), at as u32)).collect();
        let places: Vec<_> =
            names.iter().map(|&name| places.get(name).copied().unwrap_or(UNSEEN)).collect();
        self.entries.iter_mut().for_each(|entry| {
            entry.state = places.get(entry.state as usize).copied().unwrap_or(UNSEEN)
        });

        let times: Vec<_> = self.times.iter().map(|time| time.value).collect();
        let history = History {
            pairs: &pairs,
            entries: &self.entries,
            times: &times,
            unit: self.unit(declared, account)?,
        };
        let mut estimate = match are_events {
            true => fit_events(&history, self.closed),
            false => {
                let state = |name: &str| {
                    pairs
                        .names
                        .find(&composed(name), pairs.state_count())
                        .ok_or_else(|| pairs.unknown_state(name))
                };
                let jump = |(from, to): &(String, String)| Ok((state(from)?, state(to)?));
                let allowed = declared
                    .allowed
                    .as_ref()
                    .map(|jumps| jumps.iter().map(jump).collect::<Result<_>>());
                let exact = declared
                    .exact_entries
                    .iter()
                    .map(|name| state(name))
                    .collect::<Result<Vec<_>>>()?;
                fit_visits(&history, allowed.transpose()?, &exact)
            }
        }?;
        account.warnings.append(&mut estimate.warnings);
        let chain = pairs.with_rates(&estimate.rates);
        account.estimate = Some(estimate);
        Ok(chain)
    }

    /// Takes out what was not watched, and says so. Among visits, a missed one hides nothing.
    fn keep_watched(
        &mut self,
        tally: &Tally,
        declared: &Declared,
        account: &mut Account,
    ) -> Result<()> {
        if declared.records == Some(Records::Visits) {
            self.entries.retain(|entry| entry.state != UNSEEN);
            self.entries.dedup_by_key(|entry| (entry.subject, entry.time));
        }
        let is_late = |entry: &Observation| {
            self.closed.is_some_and(|closed| self.times[entry.time as usize].value > closed)
        };
        let mut late: Vec<_> = self
            .entries
            .iter()
            .filter(|entry| is_late(entry))
            .map(|entry| entry.line as usize)
            .collect();
        late.sort_unstable();
        account.warnings.extend(about_lines(&late, "is after the closing time, and is left out"));
        self.entries.retain(|entry| !is_late(entry));

        for name in &declared.censored {
            match tally.names().iter().position(|known| *known == composed(name)) {
                Some(state) => self
                    .entries
                    .iter_mut()
                    .filter(|own| own.state == state as u32)
                    .for_each(|own| own.state = UNSEEN),
                None => {
                    return Err(Error::invalid(
                        Message::of("{censored} ")
                            .and(format!("names {}, but no line has that state", quoted(name))),
                    ));
                }
            }
        }
        let is_tie = |two: &&[Observation]| {
            (two[0].subject, two[0].time) == (two[1].subject, two[1].time)
                && two[0].state != two[1].state
        };
        let ties: Vec<_> =
            self.entries.windows(2).filter(is_tie).map(|two| two[1].line as usize).collect();
        account.warnings.extend(about_lines(
            &ties,
            "is a second change at one instant, and is taken in the order of the lines",
        ));
        let is_open = declared.records == Some(Records::Events) && self.closed.is_none();
        account.warnings.extend(is_open.then(|| {
            Warning::note("each record is watched until its last line; if open ones were watched for longer, give that time as {closed}")
        }));
        Ok(())
    }

    /// In the measure of the times.
    fn unit(&self, declared: &Declared, account: &mut Account) -> Result<u32> {
        match (self.times.first().is_some_and(Time::is_a_date), declared.per) {
            (true, per) => {
                account.warnings.extend(per.is_none().then(|| {
                    Warning::note(
                        "times are in years, and rates are per year; {per} gives another unit",
                    )
                }));
                let per = per.unwrap_or(Per::Year);
                account.took(format!("with rates per {}", per.name()));
                Ok(per.seconds())
            }
            (false, None) => Ok(1),
            (false, Some(_)) => Err(Error::usage(
                "the times are numbers, so the rates are in their unit; leave out {per}",
            )),
        }
    }
}
