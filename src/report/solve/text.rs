//! What `solve` found, as text.

use std::fmt;
use std::iter::once;

use super::findings::{Findings, Passage};
use super::sampling::StandardErrors;
use super::tables::{Column, Kind, States};
use crate::maze::PATIENCE_IN_WORDS;
use crate::message::{counted, grouped};
use crate::number::Quantity;
use crate::report::json::Named;
use crate::report::page::{Facts, Page, Style, at_most, estimate, percentage};
use crate::report::unit::Unit;

/// The most endings to list. JSON has them all.
const MOST_ENDINGS: usize = 20;

impl Findings {
    pub(in crate::report) fn write(&self, page: &mut Page) -> fmt::Result {
        let no_errors = StandardErrors::default();
        let errors = self.standard_errors.as_ref().unwrap_or(&no_errors);
        let mean = self.passage.as_ref().and_then(|own| own.mean_of_arrivals.1.as_ref());
        if let Some((mean, error)) = mean.zip(errors.of_the_arrivals()) {
            page.style = page.style.beside(mean, error);
        }
        let style = page.style;
        match &self.chosen {
            Some(chosen) if chosen.has_horizon() => return chosen.write(page, true),
            Some(chosen) => {
                chosen.write(page, false).and_then(|()| writeln!(page, "\nUnder that strategy"))?
            }
            None => {}
        }
        match self.passage.as_ref().filter(|_| self.earned.has_horizon()) {
            // The other figures follow the walk to its end, so they stand apart from the reward.
            Some(passage) => {
                let mut facts = Facts::default();
                self.earned.add_to(&mut facts, page, errors);
                facts.add("Start", passage.start());
                page.summary(facts)?;
                self.write_states(page, |kind| kind == Kind::Reward)?;
                writeln!(page, "\nWithout the horizon, until the walk ends")?;
                let mut facts = passage.times(style, errors);
                self.add_within(&mut facts, style);
                self.add_tails(&mut facts, passage, page);
                page.facts(&facts)?;
                self.write_tables(page, errors, |kind| kind != Kind::Reward)
            }
            None => {
                let mut facts =
                    self.passage.as_ref().map(|own| own.times(style, errors)).unwrap_or_default();
                self.earned.add_to(&mut facts, page, errors);
                self.add_within(&mut facts, style);
                if let Some(passage) = &self.passage {
                    self.add_tails(&mut facts, passage, page);
                    facts.add("Start", passage.start());
                }
                page.summary(facts)?;
                self.write_tables(page, errors, |_| true)
            }
        }
    }

    /// All that follows the main facts. The table of states has the columns that are `shown`.
    fn write_tables(
        &self,
        page: &mut Page,
        errors: &StandardErrors,
        shown: fn(Kind) -> bool,
    ) -> fmt::Result {
        let style = page.style;
        self.passage.iter().try_for_each(|passage| passage.write_endings(page, errors))?;
        if let Some(chances) = &self.tails.after {
            let mut facts = Facts::default();
            facts.add(
                format!("{} {}", style.unit.choose("After", "At"), self.tails.after_time),
                "with chance",
            );
            let possible = chances.0.iter().filter(|(_, chance)| !chance.is_zero());
            possible.for_each(|(name, chance)| facts.add(name, style.chance(chance)));
            page.section(&facts)?;
        }
        self.write_states(page, shown)?;
        self.sensitivity.iter().try_for_each(|sensitivity| sensitivity.write(page))?;
        self.by_parameter.iter().try_for_each(|sensitivity| sensitivity.write(page))?;
        if let Some(Named(shares)) = &self.removal {
            let mut shares: Vec<_> = shares.iter().collect();
            shares.sort_by(|a, b| b.1.log10().total_cmp(&a.1.log10()));
            let mut facts = Facts::default();
            facts.add("Without", "this share of the arrivals is lost");
            shares.into_iter().for_each(|(name, share)| facts.add(name, style.chance(share)));
            page.section(&facts)?;
        }
        self.matrix.iter().try_for_each(|matrix| write_matrix(matrix, page))
    }

    fn write_states(&self, page: &mut Page, shown: fn(Kind) -> bool) -> fmt::Result {
        let noun = self.passage.as_ref().map_or("state", Passage::noun);
        let mut tables = self.per_state.iter().filter(|_| self.shows_states);
        tables.try_for_each(|states| write_states(states, noun, shown, page))
    }

    fn add_within(&self, facts: &mut Facts, style: Style) {
        let (tails, by) = (&self.tails, style.unit.choose("within", "by"));
        if let Some((within, beyond)) = tails.within.as_ref().zip(tails.beyond.as_ref()) {
            let targets = self.passage.as_ref().map(Passage::default_targets).unwrap_or_default();
            let error = self.standard_errors.as_ref().and_then(|errors| errors.within.as_ref());
            facts.add(
                format!("Chance {targets}{by} {}", tails.within_time),
                style.chance_about(within, error),
            );
            let is_telling =
                style.unit == Unit::Time || (beyond.to_f64() < 0.01 && !beyond.is_zero());
            facts.maybe("Chance of not by then", is_telling.then(|| style.chance(beyond)));
        }
    }

    fn add_tails(&self, facts: &mut Facts, passage: &Passage, page: &Page) {
        let style = page.style;
        let tails = &self.tails;
        for (share, steps) in
            tails.shares.iter().zip(tails.quantiles.iter().flat_map(Named::figures))
        {
            let clock = passage.timing.as_ref().map(|timing| timing.clock);
            facts.add(
                format!("{} arrive within", percentage(share)),
                match steps.is_infinite() && passage.for_text.trap.is_none() {
                    true => "no fixed time, since a walk can be as long as it likes".to_owned(),
                    false => style.quantile(steps, clock),
                },
            );
        }
        let (steps, chance) = (&passage.mean.1, &passage.reach_probability);
        let headline = if steps.is_infinite() { chance } else { steps };
        let in_table = page.bounds.get("per_state").filter(|_| !self.shows_states);
        let is_sampled = self.standard_errors.is_some();
        facts.maybe(
            "±",
            is_sampled.then(|| "one standard error, from the sampling of the data".into()),
        );
        let bounds = [
            (
                if is_sampled { "Error of the arithmetic" } else { "Relative error" },
                Some(headline.error_bound()).filter(|_| !headline.is_zero()),
            ),
            ("Error of the table", in_table),
            (
                style.unit.choose("Error of (I − P)⁻¹", "Error of (−Q)⁻¹"),
                page.bounds.get("fundamental"),
            ),
        ];
        for (label, bound) in bounds {
            facts.maybe(label, bound.filter(|&bound| bound > 0.0).map(at_most));
        }
    }
}

impl Passage {
    fn times(&self, style: Style, errors: &StandardErrors) -> Facts {
        let mut facts = Facts::default();
        let steps = |steps: &Option<Quantity>| steps.as_ref().map(|steps| style.steps(steps));
        if let Some(trap) = self.for_text.trap {
            let place = self.ending(trap);
            facts.add(
                style.unit.mean_label(true),
                format!("inf, since the walk can be trapped in {place}"),
            );
            facts.add(
                "Chance of arriving",
                style.chance_about(&self.reach_probability, errors.reach_probability.as_ref()),
            );
            let given = self.mean_of_arrivals.1.as_ref();
            facts.maybe(
                style.unit.mean_label(false),
                given.map(|steps| style.about(steps, errors.of_the_arrivals())),
            );
        } else {
            facts.add(style.unit.mean_label(true), style.about(&self.mean.1, errors.of_the_mean()));
        }
        if let Some(timing) = &self.timing {
            let label =
                if self.for_text.trap.is_some() { "Time if it arrives" } else { "Estimated time" };
            facts.maybe(label, timing.stay.as_ref().map(|stay| estimate(timing.clock, stay)));
            let share = timing.complaints(style);
            facts.add(
                "Will want to get out",
                format!("{share} of guests, who are still inside after {PATIENCE_IN_WORDS}"),
            );
            let guests = timing.guests_per_hour.as_ref().zip(timing.capacity);
            facts.maybe(
                "Guests an hour",
                guests.map(|(guests, most)| {
                    format!("{}, with {most} inside at once", guests.to_digits(3))
                }),
            );
        }
        facts.maybe("Standard deviation", steps(&self.standard_deviation));
        let variance = self.variance.as_ref().filter(|_| self.for_text.shows_variance);
        facts.maybe(
            style.unit.choose("Variance, in steps²", "Variance"),
            variance.map(|variance| style.figure(variance)),
        );
        if let Some(other) = &self.comparison {
            let label = format!("Under {} instead", other.other_rule);
            facts.maybe(label, steps(&other.other_rule_expected_steps));
            facts.add(
                "Shortest path",
                other.shortest_path.map_or("none".into(), |n| counted(n, "step")),
            );
        }
        facts
    }

    /// As in `of default or withdrawn `, where the target is several endings that nobody named.
    fn default_targets(&self) -> String {
        const MOST: usize = 4;
        let endings = &self.for_text.default_targets;
        let mut names: Vec<_> =
            endings.iter().take(MOST).map(|&at| self.absorption.0[at].0.clone()).collect();
        if endings.len() > MOST {
            names[MOST - 1] = format!("{} other endings", grouped(endings.len() + 1 - MOST));
        }
        match &names[..] {
            [others @ .., last] if !others.is_empty() => {
                format!("of {} or {last} ", others.join(", "))
            }
            _ => String::new(),
        }
    }

    /// What the walk moves between.
    fn noun(&self) -> &'static str {
        if self.comparison.is_some() { "cell" } else { "state" }
    }

    fn start(&self) -> String {
        let weights = if self.for_text.has_even_starts { "equally" } else { "as given" };
        match self.starts {
            1 => self.for_text.first_start.clone(),
            _ => format!("{}, weighted {weights}", counted(self.starts, self.noun())),
        }
    }

    fn ending(&self, index: usize) -> String {
        match (&self.absorption.0[index].0, self.for_text.sizes[index]) {
            (name, 1) => name.clone(),
            (name, _) if self.comparison.is_some() => format!("the pocket at {name}"),
            (name, size) => format!("{name} (a closed class of {size} states)"),
        }
    }

    /// The likeliest endings, if there is more than one.
    fn write_endings(&self, page: &mut Page, errors: &StandardErrors) -> fmt::Result {
        let endings = self.absorption.figures().enumerate();
        let mut endings: Vec<_> = endings.filter(|(_, chance)| !chance.is_zero()).collect();
        if endings.len() < 2 {
            return Ok(());
        }
        endings.sort_by(|a, b| b.1.log10().total_cmp(&a.1.log10()));
        let mut facts = Facts::default();
        facts.add("Ends in", "with chance");
        for &(index, chance) in endings.iter().take(MOST_ENDINGS) {
            let error = errors.absorption.as_ref().map(|Named(all)| &all[index].1);
            facts.add(self.ending(index), page.style.chance_about(chance, error));
        }
        page.section(&facts)?;
        page.more(endings.len().saturating_sub(MOST_ENDINGS), "less likely ending")
    }
}

fn write_states(
    states: &States,
    noun: &str,
    shown: fn(Kind) -> bool,
    page: &mut Page,
) -> fmt::Result {
    let (style, rows) = (page.style, 0..states.names.len());
    let is_infinite =
        |means: &Column| rows.clone().any(|row| means.cell(row).is_some_and(Quantity::is_infinite));
    let can_miss = states.distinct().any(|column| column.kind == Kind::Mean && is_infinite(column));
    let columns = states.distinct().filter(|column| can_miss || column.kind != Kind::Arrival);
    let columns = columns.filter(|column| shown(column.kind));
    let heading = |column: &Column| match (column.kind, &column.name) {
        (Kind::Arrival, _) => "arrives".to_owned(),
        (_, Some(_)) => column.heading(),
        (_, None) => column.heading().replace('_', " "),
    };
    let header = once(noun.to_owned()).chain(columns.clone().map(heading));
    // An absorbing state that earns has a row for its reward alone.
    let is_filled =
        |row| columns.clone().any(|own| own.kind == Kind::Reward || own.cell(row).is_some());
    let filled = states.names.iter().enumerate().filter(|&(row, _)| is_filled(row));
    let lines = filled.map(|(row, name)| {
        let cell = |column: &Column| match (column.cell(row), column.kind) {
            (Some(chance), Kind::Arrival | Kind::Ending) => style.brief_chance(chance),
            (Some(figure), _) => style.brief(figure),
            (None, Kind::Reward) => "undefined".to_owned(),
            (None, _) => String::new(),
        };
        once(name.clone()).chain(columns.clone().map(cell)).collect()
    });
    writeln!(page)?;
    page.table(1, &once(header.collect()).chain(lines).collect::<Vec<_>>())
}

/// Columns go by number, so that long names do not spread them.
fn write_matrix(Named(rows): &Named<Named>, page: &mut Page) -> fmt::Result {
    let (style, width) = (page.style, rows.len().to_string().len());
    let header = once("from \\ to".to_owned()).chain((1..=rows.len()).map(|n| n.to_string()));
    let lines = rows.iter().zip(1..).map(|((from, row), number)| {
        let cells = rows.iter().map(|(to, _)| match row.0.iter().find(|(name, _)| name == to) {
            Some((_, chance)) if chance.to_string().len() > 7 => style.decimal(chance),
            Some((_, chance)) => chance.to_string(),
            None => ".".to_owned(),
        });
        once(format!("{number:>width$} {from}")).chain(cells).collect()
    });
    writeln!(page)?;
    page.table(1, &once(header.collect()).chain(lines).collect::<Vec<_>>())
}
