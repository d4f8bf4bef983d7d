//! `game take`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::verdict::{self, Decision, Whole, WinningMove};
use crate::error::{Error, Result};
use crate::game::rook::Entry;
use crate::game::take::{self, Moves, Period, Pile};
use crate::game::{Measure, Play};
use crate::host::Host;
use crate::message::listed;
use crate::report::page::Page;
use crate::report::run::{Run, refuse};

/// Take objects from a pile; whoever cannot move loses (the 01 game, Nim, any subtraction game).
///
/// A and B, A first, take turns to remove one of the allowed amounts from one pile.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(
    feature = "clap",
    command(after_help = "Examples:
  hedgewalk game take 10 --table outcome
  hedgewalk game take 3 4 5 --moves any
  hedgewalk game take 7 11 1e100 --moves 2,5,7 --misere
  hedgewalk game take --moves 4,6,11,14 --period grundy")
)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Take {
    /// The number of objects, in digits or as 1e100. Several piles are played as a sum.
    #[cfg_attr(feature = "clap", arg(value_name = "PILE", allow_negative_numbers = true))]
    #[cfg_attr(feature = "clap", arg(required_unless_present = "period"))]
    pub piles: Vec<String>,
    /// What may be taken: numbers and ranges, as in 1..3,7, or squares, or any for Nim. The default
    /// is 1,2.
    #[cfg_attr(feature = "clap", arg(long, value_name = "SET", allow_hyphen_values = true))]
    pub moves: Option<String>,
    /// Misère play, in which a player who cannot move wins.
    #[cfg_attr(feature = "clap", arg(long))]
    pub misere: bool,
    /// Find the least period and preperiod of one pile's outcomes or Grundy numbers.
    #[cfg_attr(feature = "clap", arg(long, value_name = "KIND"))]
    pub period: Option<Measure>,
    /// Also the outcome or Grundy number of each pile from 0 to the largest.
    #[cfg_attr(feature = "clap", arg(long, value_name = "KIND"))]
    pub table: Option<Measure>,
}

#[derive(Debug, Serialize)]
pub(in crate::report) struct Findings {
    #[serde(flatten)]
    decision: Option<Decision>,
    period: Option<Period>,
    period_of: Option<Measure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<Vec<Entry>>,
    /// The one that was asked for, and the one that the verdict rests on.
    #[serde(skip)]
    periods: Vec<Period>,
    #[serde(skip)]
    losers: Option<String>,
    #[serde(skip)]
    play: Play,
}

impl Take {
    pub(in crate::report) fn find(&self, run: &mut Run) -> Result<Findings> {
        let moves: Moves = self.moves.as_deref().map(str::parse).transpose()?.unwrap_or_default();
        let piles = self.piles.iter().map(|pile| pile.parse()).collect::<Result<Vec<Pile>>>()?;
        let play = verdict::play(self.misere);
        if piles.is_empty() && self.period.is_none() {
            return Err(Error::usage("give a pile, or ask for the {period}"));
        }
        refuse(&[("table", self.table.is_some() && piles.is_empty())], "a pile; give one")?;
        run.stage("solving");
        let table = self
            .table
            .zip(piles.iter().max())
            .map(|(measure, pile)| entries(pile, &moves, measure, play, &run.host));
        let table = table.transpose()?;
        let mut periods = Vec::from_iter(
            self.period.map(|measure| take::period(&moves, measure, play)).transpose()?,
        );
        let decision = if piles.is_empty() {
            None
        } else if moves.is_any() {
            let verdict = take::nim(&piles, play);
            let decision = Decision::new(&verdict, piles.len(), |(pile, take)| WinningMove::Take {
                pile: pile + 1,
                take: Whole(take.clone()),
            });
            Some(decision.with_numbers(piles.iter().map(|pile| pile.0.clone())))
        } else if moves.is_squares() {
            let verdict = take::squares::solve(&piles, play, &run.host)?;
            Some(Decision::new(&verdict, piles.len(), retold))
        } else {
            let solution = take::solve(&piles, &moves, play)?;
            periods.extend(solution.period());
            Some(Decision::new(solution.verdict(), piles.len(), retold))
        };
        periods.dedup();
        let period = periods.first().copied();
        let losers = period.and_then(|period| losers(&moves, period, play, &run.host));
        Ok(Findings {
            decision,
            period,
            period_of: period.map(Period::measure),
            table,
            periods,
            losers,
            play,
        })
    }
}

fn retold(step: &take::Subtraction) -> WinningMove {
    WinningMove::Take { pile: step.pile() + 1, take: Whole(step.take().into()) }
}

fn entries(
    largest: &Pile,
    moves: &Moves,
    measure: Measure,
    play: Play,
    host: &Host,
) -> Result<Vec<Entry>> {
    // One pile loses in misère play where its number is 1, since these games are tame.
    let entry = |number: u32| match measure {
        Measure::Grundy => Entry::Grundy(number),
        Measure::Outcome if number == u32::from(play == Play::Misere) => Entry::Losing,
        Measure::Outcome => Entry::Winning,
    };
    Ok(take::grundy_numbers(largest, moves, host)?.into_iter().map(entry).collect())
}

/// Which single piles lose, in words, if those are few. The outcomes repeat where `known` does.
fn losers(moves: &Moves, known: Period, play: Play, host: &Host) -> Option<String> {
    const LONGEST: u64 = 10_000;
    const MOST_LISTED: usize = 12;
    let is_short = known.preperiod().saturating_add(known.length()) <= LONGEST;
    let period = is_short.then(|| take::period(moves, Measure::Outcome, play).ok())??;
    let (first, length) = (period.preperiod(), period.length());
    let outcomes =
        entries(&(first + length - 1).into(), moves, Measure::Outcome, play, host).ok()?;
    let losing = (0..).zip(outcomes).filter(|&(_, entry)| entry == Entry::Losing);
    let (early, mut late): (Vec<u64>, Vec<u64>) =
        losing.map(|(pile, _)| pile).partition(|&pile| pile < first);
    late.iter_mut().for_each(|pile| *pile %= length);
    late.sort_unstable();
    let list = |piles: &[u64]| listed(piles.iter().map(u64::to_string));
    let rule = match late[..] {
        _ if late.len().max(early.len()) > MOST_LISTED => return None,
        [0] if length == 2 => "the even piles lose".to_owned(),
        [1] if length == 2 => "the odd piles lose".to_owned(),
        [0] => format!("the multiples of {length} lose"),
        _ => format!(
            "piles that leave {} when divided by {length} lose",
            list(&late).replace(" and ", " or ")
        ),
    };
    Some(match early[..] {
        _ if first == 0 => rule,
        [] => format!("from {first} on, {rule}"),
        _ => format!("from {first} on, {rule}; below that, only {}", list(&early)),
    })
}

impl Findings {
    pub(in crate::report) fn write(&self, page: &mut Page) -> fmt::Result {
        if let Some(decision) = &self.decision {
            decision.write(page, self.play)?;
            if decision.grundy.is_none() {
                writeln!(page, "Grundy number: 2 or more; they show no period within the limit")?;
            }
        }
        self.losers
            .iter()
            .try_for_each(|rule| writeln!(page, "For the player to move on one pile, {rule}."))?;
        for period in &self.periods {
            let (kind, in_play) = verdict::entries(period.measure(), self.play);
            let (kind, length, preperiod) =
                (kind.replace("Out", "out"), period.length(), period.preperiod());
            writeln!(
                page,
                "Proved period of the {kind}{in_play}: {length}, with preperiod {preperiod}"
            )?;
        }
        self.table.iter().try_for_each(|table| write_table(table, self.play, page))
    }
}

/// Ten piles to a line, each line after its first pile.
fn write_table(table: &[Entry], play: Play, page: &mut Page) -> fmt::Result {
    let largest = table
        .iter()
        .map(|&entry| if let Entry::Grundy(number) = entry { Some(number) } else { None })
        .max();
    let (measure, widest) =
        largest.flatten().map_or((Measure::Outcome, 0), |number| (Measure::Grundy, number));
    let (kind, in_play) = verdict::entries(measure, play);
    let key =
        if measure == Measure::Outcome { " for the player to move (W wins, L loses)" } else { "" };
    let (margin, width) = (table.len().to_string().len().max(4), widest.to_string().len().max(2));
    write!(page, "\n{kind}{in_play}{key}:\n{:>margin$}", "pile")?;
    (0..table.len().min(10))
        .try_for_each(|last| write!(page, " {:>width$}", format!("+{last}")))?;
    for (first, entries) in (0..).step_by(10).zip(table.chunks(10)) {
        write!(page, "\n{first:>margin$}")?;
        entries.iter().try_for_each(|entry| write!(page, " {entry:>width$}"))?;
    }
    writeln!(page)
}
