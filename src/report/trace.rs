//! `trace`: a table over time.

use std::fmt;
use std::iter::once;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::bounds::clear_the_faint;
use super::json::Named;
use super::model::Model;
use super::moment::{Moment, no_fractions};
use super::page::{Facts, Page, at_most};
use super::rewards::Columns;
use super::run::{Run, Wanted, refuse};
use super::unit::Unit;
use super::walk::{Walk, Walker, share_in};
use crate::analysis::{self, Course, Question};
use crate::error::{Error, Result};
use crate::format::{CHANGES_WITH_TIME, RewardTemplate, is_picture, table_output};
use crate::host::Output;
use crate::maze::Clock;
use crate::message::{counted, listed};
use crate::number::{Fraction, Number, Quantity};

/// Unless told otherwise, a table has a row for each step or unit of time, up to this many.
const MOST_ROWS: f64 = 100_000.0;
/// The most series that the text shows.
const MOST_SHOWN: usize = 20;

/// A table over time: where a cohort is, or each start's chance of having arrived.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(
    feature = "clap",
    command(after_help = "Examples:
  hedgewalk trace cohort.csv --until 75 -o cohort.png
  hedgewalk trace ratings.csv --until 10 --to D --each-start
  hedgewalk trace pumps.csv --rates --until 8760 --every 730 -o months.csv
  hedgewalk trace plant.sm --in down --until 1000")
)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Trace {
    /// The last time: steps, a time in the rates' unit, or for a maze a time such as 10min.
    #[cfg_attr(feature = "clap", arg(long, value_name = "T", allow_hyphen_values = true))]
    #[cfg_attr(feature = "clap", arg(required = true))]
    pub until: Option<String>,
    /// The time from one row to the next. The default is 1, or a power of ten if that suits better.
    #[cfg_attr(feature = "clap", arg(long, value_name = "D", allow_hyphen_values = true))]
    pub every: Option<String>,
    /// Give each start's chance of having reached the target.
    #[cfg_attr(feature = "clap", arg(long))]
    pub each_start: bool,
    /// Give one series: the chance of being in these states.
    #[cfg_attr(
        feature = "clap",
        arg(long = "in", value_name = "S,...", allow_hyphen_values = true)
    )]
    #[serde(rename = "in")]
    pub inside: Vec<String>,
    /// Also the mean reward at each time: the model's rewards, or a file. It may be repeated.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME,...|FILE"))]
    #[serde(deserialize_with = "super::json::one_or_several")]
    pub reward: Vec<String>,
    /// Answer in exact fractions.
    #[cfg_attr(feature = "clap", arg(long))]
    pub exact: bool,
    /// Write the table as .csv, or its chart as .png or .svg.
    #[cfg_attr(feature = "clap", arg(short, long, value_name = "FILE"))]
    pub output: Option<PathBuf>,
    /// Where the walk starts and ends.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub walk: Walk,
    /// The chain or maze.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub model: Model,
}

#[derive(Debug, Serialize)]
pub(super) struct Findings {
    times: Vec<Number>,
    #[serde(serialize_with = "super::bounds::without_zeros")]
    series: Named<Vec<Quantity>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rewards: Option<Named<Vec<Quantity>>>,
    /// What the chances are of.
    #[serde(skip)]
    subject: String,
}

impl Trace {
    pub(super) fn find(&self, run: &mut Run) -> Result<Findings> {
        let until =
            self.until.as_ref().ok_or_else(|| Error::usage("give the last time with {until}"))?;
        refuse(
            &[
                ("in", self.each_start && !self.inside.is_empty()),
                ("reward", self.each_start && !self.reward.is_empty()),
            ],
            "a trace without {each_start}",
        )?;
        let is_drawn = self.output.as_deref().is_some_and(is_picture);
        let wanted =
            self.output.as_deref().map(if is_drawn { Wanted::Picture } else { Wanted::Table });
        run.prepare(
            self.walk.inputs(&self.model).chain(self.reward.iter().map(Path::new)),
            wanted,
        )?;
        run.wants_rewards = !self.reward.is_empty();
        run.what_if.may_change = true;
        let subject = self.model.load(run)?;
        #[cfg(feature = "plot")]
        let title = self.model.title(run, &subject);
        let clock = (!subject.is_chain()).then(Clock::default);
        let walker = &self.walk.walker(run, &self.model, subject)?;
        let mut question = self.walk.question(run, walker)?;
        question.is_exact = self.exact;
        run.warn(
            (self.exact && !question.has_exact_times())
                .then(|| no_fractions("the chances at a time")),
        );
        let until = Moment::read(run, "until", until, clock)?.value;
        let every = match &self.every {
            Some(every) => Moment::read(run, "every", every, clock)?.value,
            None => usual_interval(&until, run.unit, is_drawn),
        };

        run.stage("following the walk");
        let mut findings = match self.each_start {
            true if run.what_if.chain_at.is_some() => {
                return Err(Error::invalid(CHANGES_WITH_TIME).advise("leave out {each_start}"));
            }
            true => {
                let (times, series, subject) =
                    self.arrivals(run, walker, &question, [&until, &every])?;
                Findings { times, series, rewards: None, subject }
            }
            false => self.cohort(run, walker, &question, [&until, &every])?,
        };
        run.warn(clear_the_faint(findings.series.0.iter_mut().flat_map(|(_, chances)| chances)));
        let output = self.output.iter().map(|file| match is_drawn {
            #[cfg(feature = "plot")]
            true => findings.picture(&title, run.unit).output(file),
            _ => findings.table(file, run.unit),
        });
        let outputs = output.collect();
        run.write(outputs)?;
        Ok(findings)
    }

    /// Where the walk is, and what it earns there.
    fn cohort(
        &self,
        run: &mut Run,
        walker: &Walker,
        question: &Question,
        [until, every]: [&Number; 2],
    ) -> Result<Findings> {
        let (columns, first) = Columns::read(run, &self.reward, walker.chain(), walker.guest())?;
        run.check_settings()?;
        let chain_at =
            run.what_if.chain_at.as_deref().map(|chain_at| chain_at as &dyn Fn(usize) -> _);
        let course = Course { chain_at, rewards_at: &|step| columns.at(step, &first) };
        let pays_moves = columns.templates(&first).iter().any(RewardTemplate::pays_moves);
        let (analysis::Trace { times, rows }, means) =
            question.trace_along(course, [until, every], pays_moves)?;
        let rows = rows.into_iter().map(|row| walker.summed(row));
        let (series, subject) = match self.inside.is_empty() {
            true => (by_state(walker, rows), "being in each state".to_owned()),
            false => {
                let is_inside = walker.selected(&self.inside)?;
                let chances = rows.map(|row| share_in(&row, &is_inside, true)).collect();
                (
                    Named(vec![("in".to_owned(), chances)]),
                    format!("being in {}", self.inside.join(",")),
                )
            }
        };
        let of_column = |(column, name): (usize, &String)| {
            (name.clone(), means.iter().map(|row| row[column].clone()).collect())
        };
        let rewards =
            (!first.is_empty()).then(|| columns.names.iter().enumerate().map(of_column).collect());
        Ok(Findings { times, series, rewards, subject })
    }

    /// Of the starts that are named, or else of every state outside the target.
    fn arrivals(
        &self,
        run: &mut Run,
        walker: &Walker,
        question: &Question,
        [until, every]: [&Number; 2],
    ) -> Result<(Vec<Number>, Named<Vec<Quantity>>, String)> {
        let analysis::Trace { times, rows } = question.trace_arrivals(until, every)?;
        let (chain, at_once) = (walker.chain(), &rows[0]);
        let listed_states = (0..chain.state_count()).filter(|&state| walker.is_listed(state));
        let (mut starts, targets): (Vec<_>, Vec<_>) =
            listed_states.partition(|&state| at_once[state].is_zero());
        if self.walk.has_default_start() {
            run.name_starts(chain, &starts);
        } else {
            starts = question.starts()?.into_iter().map(|(state, _)| state).collect();
        }
        let targets = listed(targets.into_iter().map(|state| chain.name(state).into_owned()));
        let targets =
            targets.rsplit_once(" and ").map_or(targets.clone(), |(a, b)| format!("{a} or {b}"));
        let rows =
            rows.into_iter().map(|row| starts.iter().map(|&at| (at, row[at].clone())).collect());
        Ok((times, by_state(walker, rows), format!("having reached {targets}, from each start")))
    }
}

/// 1 where that gives a table of a usual length, and else a power of ten. A chart of rates needs
/// enough points to be smooth.
fn usual_interval(until: &Number, unit: Unit, is_drawn: bool) -> Number {
    let size = until.to_wide().log10();
    let power = match (unit, until.to_f64()) {
        _ if until.is_zero() => 0.0,
        (Unit::Time, _) if is_drawn => size.floor() - 2.0,
        (Unit::Time, ..1.0) => size.floor() - 1.0,
        (_, ..=MOST_ROWS) => 0.0,
        _ => size.floor() - if is_drawn { 2.0 } else { 1.0 },
    };
    Number::from_fraction(Fraction::from(10).pow(power as isize))
}

/// From each time's states with their figures to each state's figures at all times.
fn by_state(
    walker: &Walker,
    rows: impl Iterator<Item = Vec<(usize, Quantity)>>,
) -> Named<Vec<Quantity>> {
    let mut series = Vec::new();
    for row in rows {
        if series.is_empty() {
            series.extend(
                row.iter().map(|&(state, _)| (walker.chain().name(state).into_owned(), Vec::new())),
            );
        }
        series.iter_mut().zip(row).for_each(|((_, own), (_, chance))| own.push(chance));
    }
    Named(series)
}

impl Findings {
    fn table(&self, file: &Path, unit: Unit) -> Output<'_> {
        let series = self.series.0.iter().chain(self.rewards.iter().flat_map(|own| &own.0));
        let header =
            once(unit.choose("step", "time")).chain(series.clone().map(|(name, _)| &**name));
        let rows = self.times.iter().enumerate().map(move |(row, time)| {
            once(time.to_string())
                .chain(series.clone().map(move |(_, own)| format!("{:#}", own[row])))
        });
        table_output(file, header, rows)
    }

    #[cfg(feature = "plot")]
    fn picture(&self, model: &str, unit: Unit) -> crate::plot::Picture {
        let title = format!("The chance of {} in {model}", self.subject);
        crate::plot::trace(&title, &self.times, unit == Unit::Time, &self.series.0)
    }

    pub(super) fn write(&self, page: &mut Page) -> fmt::Result {
        let (style, Named(series), mut facts) = (page.style, &self.series, Facts::default());
        facts.add("Chance of", &self.subject);
        if page.files.is_empty() {
            let possible = series.iter().filter(|(_, own)| !own.iter().all(Quantity::is_zero));
            let shown: Vec<_> = if series.len() > MOST_SHOWN {
                possible.take(MOST_SHOWN).collect()
            } else {
                series.iter().collect()
            };
            let rewards = || self.rewards.iter().flat_map(|own| &own.0);
            let names = shown.iter().copied().chain(rewards()).map(|(name, _)| name.clone());
            let header = once(style.unit.choose("step", "time").to_owned()).chain(names).collect();
            let rows = self.times.iter().enumerate().map(|(row, time)| {
                once(time.shown())
                    .chain(shown.iter().map(|(_, own)| style.brief_chance(&own[row])))
                    .chain(rewards().map(|(_, own)| style.brief(&own[row])))
                    .collect()
            });
            page.table(0, &once(header).chain(rows).collect::<Vec<_>>())?;
            writeln!(page)?;
            let more = Some(series.len() - shown.len()).filter(|&more| more > 0);
            facts.maybe(
                "Not shown",
                more.map(|more| format!("{}, which CSV and JSON have", counted(more, "column"))),
            );
        }
        facts.maybe("Relative error", page.bounds.get("series").map(at_most));
        facts.maybe("Error of the rewards", page.bounds.get("rewards").map(at_most));
        page.summary(facts)
    }
}
