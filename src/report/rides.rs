//! `rides`: every maze of a saved park.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::json::Named;
use super::page::{Facts, Page};
use super::run::Run;
use super::timing::Timing;
use crate::error::{Error, Result};
use crate::format::{Ride, park_or_none};
use crate::maze::{Clock, Guest, PATIENCE_IN_WORDS, Route, Rule};
use crate::message::{Message, Warning};
use crate::number::Quantity;

/// Every maze of a saved park, with its size, its stay and its complaints.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(
    feature = "clap",
    command(after_help = "Examples:
  hedgewalk rides my.park")
)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rides {
    /// The park: .park, .sv6, .sc6, .sea, .sv4 or .sc4.
    #[cfg_attr(feature = "clap", arg(value_name = "PARK"))]
    pub file: PathBuf,
    /// How guests choose their way: rct2, openrct2 or uniform. By default it is as in the game that
    /// saved the park.
    #[cfg_attr(feature = "clap", arg(long))]
    pub rule: Option<Rule>,
}

#[derive(Debug, Serialize)]
pub(super) struct Findings {
    rule: Rule,
    #[serde(serialize_with = "super::bounds::by_inner_keys")]
    rides: Vec<RideSummary>,
}

#[derive(Debug, Serialize)]
struct RideSummary {
    ride: usize,
    name: String,
    tiles: usize,
    capacity: Option<u32>,
    /// `None` without an entrance.
    expected_steps: Option<Quantity>,
    #[serde(flatten)]
    timing: Option<Timing>,
    /// The keys of the times, as nulls, where there are none.
    #[serde(flatten)]
    blanks: Named<()>,
    #[serde(skip)]
    has_entrance: bool,
}

impl Rides {
    pub(super) fn find(&self, run: &mut Run) -> Result<Findings> {
        let park = run.read("", |host, account| park_or_none(host, &self.file, account))?;
        let park = park.ok_or_else(|| {
            let fault = Error::invalid("this is no saved park").in_file(run.host.shown(&self.file));
            fault.advise("{!solve} takes a design or a drawing")
        })?;
        let (rule, mut rides) = (self.rule.unwrap_or(park.rule), Vec::new());
        run.stage("solving");
        for ride in &park.rides {
            let (has_entrance, mut warnings) = (ride.entrance().is_some(), Vec::new());
            let solved = has_entrance.then(|| solve(ride, rule, run, &mut warnings)).transpose();
            run.host.check_cancelled()?;
            run.warn(warnings.into_iter().map(|warning: Warning| warning.about(&ride.called())));
            // One odd ride must not cost the others their answers.
            let no_answer = |error: &Error| {
                Warning::new(
                    Message::from(format!("no answer for ride {}: ", ride.number))
                        .joined(&error.message()),
                )
            };
            run.warn(solved.as_ref().err().map(no_answer));
            let (expected_steps, timing) = solved.ok().flatten().unzip();
            let keys = [
                "estimated_seconds",
                "estimated_game_years",
                "complaining",
                "complaining_at_most",
                "guests_per_hour",
            ];
            let blanks =
                keys.iter().filter(|_| timing.is_none()).map(|&key| (key.to_owned(), ())).collect();
            rides.push(RideSummary {
                blanks,
                ride: ride.number,
                name: ride.name.clone(),
                tiles: ride.tiles().len(),
                capacity: ride.capacity,
                expected_steps,
                timing,
                has_entrance,
            });
        }
        Ok(Findings { rule, rides })
    }
}

fn solve(
    ride: &Ride,
    rule: Rule,
    run: &Run,
    warnings: &mut Vec<Warning>,
) -> Result<(Quantity, Timing)> {
    let maze = ride.maze(warnings)?;
    if maze.exits.is_empty() {
        warnings.push(Warning::new("it has no exit that a guest can step into"));
        return Ok((Quantity::INFINITE, Timing::endless(ride.capacity)));
    }
    let guest = Guest::new(&maze, rule, &Route::new())?.on(&run.host);
    let (problem, answer) = guest.question().solved(&[])?;
    let timing = Timing::new(Clock::default(), ride.capacity, &problem, &answer)?;
    Ok((answer.expected_steps, timing))
}

impl Findings {
    pub(super) fn write(&self, page: &mut Page) -> fmt::Result {
        let header =
            ["ride", "name", "tiles", "expected steps", "mean stay", "want out", "guests an hour"];
        let (mut rows, style) = (vec![header.map(String::from).into()], page.style);
        for RideSummary { ride, name, tiles, expected_steps, timing, has_entrance, .. } in
            &self.rides
        {
            let mut row = vec![ride.to_string(), name.clone(), tiles.to_string()];
            match expected_steps.as_ref().zip(timing.as_ref()) {
                Some((steps, timing)) => row.extend([
                    style.decimal(steps),
                    timing
                        .stay
                        .as_ref()
                        .filter(|_| !steps.is_infinite())
                        .map_or("for ever".into(), ToString::to_string),
                    timing.complaints(style),
                    timing
                        .guests_per_hour
                        .as_ref()
                        .map(|guests| guests.to_digits(3))
                        .unwrap_or_default(),
                ]),
                None => {
                    row.push(if *has_entrance { "no answer" } else { "no entrance" }.to_owned())
                }
            }
            rows.push(row);
        }
        let mut facts = Facts::default();
        if !self.rides.is_empty() {
            page.table(2, &rows)?;
            writeln!(page)?;
            facts.add("Rule", self.rule.to_string());
            facts.add(
                "Want out",
                format!("the share of new guests who are still inside after {PATIENCE_IN_WORDS}"),
            );
        }
        page.summary(facts)
    }
}
