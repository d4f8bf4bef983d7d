//! `check`: properties in the PRISM language.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::figure::{Figure, FigureList};
use super::model::{Model, Opened};
use super::page::{Facts, Page, Style};
use super::rewards::Columns;
use super::run::{Run, refuse};
use super::walk::{Walk, Walker};
use super::what_if::Parametric;
use crate::check::{Checker, Subject, Verdict, stopping_condition};
use crate::error::{Error, Result};
use crate::format::read_properties;
use crate::language::syntax::{self, Expr, Properties, Property};
use crate::language::{Program, Rows, Scope, Source, Space, States};
use crate::message::{grouped, quoted};
use crate::number::{Quantity, rounded_up};

/// Answer properties in the PRISM language, each with its guaranteed bound.
///
/// The model may be of any kind. In a table, each state's name is a label. Without any property, it
/// gives the model's size.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(mut_args(super::flags::for_properties)))]
#[cfg_attr(
    feature = "clap",
    command(after_help = r#"Examples:
  hedgewalk check plant.sm plant.props --set T=8760
  hedgewalk check corridor.pm --set n=200 -p 'R=? [ F "exit" ]'
  hedgewalk check loans.csv -p 'P=? [ !"late" U<=12 "repaid" ]'"#)
)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Check {
    /// A file of properties, which may define constants and labels too.
    #[cfg_attr(feature = "clap", arg(index = 2, value_name = "PROPERTIES"))]
    pub properties: Option<PathBuf>,
    /// Answer only this property: its name, its position from 1, or its text. It may be repeated.
    #[cfg_attr(feature = "clap", arg(short, long, value_name = "P", allow_hyphen_values = true))]
    #[serde(deserialize_with = "super::json::one_or_several")]
    pub property: Vec<String>,
    /// Answer in exact fractions.
    #[cfg_attr(feature = "clap", arg(long))]
    pub exact: bool,
    /// A table of further rewards, which properties name by its headings. It may be repeated.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    #[serde(deserialize_with = "super::json::one_or_several")]
    pub reward: Vec<String>,
    /// The initial states, and a maze's route.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub walk: Walk,
    /// The model, chain or maze.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub model: Model,
}

#[derive(Debug, Serialize)]
pub(super) struct Findings {
    states: usize,
    transitions: usize,
    results: Vec<Outcome>,
}

#[derive(Debug, Serialize)]
struct Outcome {
    name: Option<String>,
    property: String,
    #[serde(flatten)]
    answer: Answer,
    /// In its file.
    #[serde(skip)]
    position: Option<usize>,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
enum Answer {
    Truth { value: bool, error_bound: f64 },
    Figure { value: Quantity, error_bound: f64 },
    Range { value: Option<Quantity>, error_bound: f64, min: Quantity, max: Quantity },
    Failure { error: Error },
}

/// The properties of the file and of the flags, and which of them are to be answered.
struct Agenda {
    all: Properties,
    in_file: usize,
    chosen: Vec<usize>,
}

impl Check {
    pub(super) fn find(&self, run: &mut Run) -> Result<Findings> {
        // A corridor needs no file, so the first is that of the properties.
        if self.model.corridor.is_some() && self.model.file.is_some() && self.properties.is_none() {
            let mut shifted = self.clone();
            shifted.properties = shifted.model.file.take();
            return shifted.find(run);
        }
        let files = self.properties.as_deref().into_iter().chain(self.reward.iter().map(Path::new));
        run.prepare(self.walk.inputs(&self.model).chain(files), [])?;
        self.walk.refuse_starts()?;
        run.may_choose = true;
        let opened = self.model.open(run)?;
        let agenda = self.agenda(run)?;
        let exprs = agenda.all.properties.iter().filter_map(|property| property.expr.as_ref().ok());
        run.what_if
            .mentioned
            .extend(exprs.flat_map(Expr::names).chain(agenda.all.definitions.constant_names()));
        match opened {
            Opened::Parametric(Parametric::Rules(rules)) => {
                let (space, rows) = self.explore(run, &rules, &agenda)?;
                if agenda.chosen.is_empty() {
                    let (states, transitions) = (space.states.count(), rows.weights.entry_count());
                    return Ok(Findings { states, transitions, results: Vec::new() });
                }
                let mut chain = space.chain(rows)?;
                if self.model.follow.is_some() {
                    space.add_rewards(&mut chain, &run.host)?;
                }
                let walker = Walker::Chain(self.model.decided(run, chain)?);
                self.answer(run, &agenda, walker, &space.program.scope, Some(&space))
            }
            opened => {
                let subject = self.model.instantiate(run, opened)?;
                let scope = Scope::new(&[&agenda.all.definitions], &run.what_if.parameters)?;
                let walker = self.walk.walker(run, &self.model, subject)?;
                self.answer(run, &agenda, walker, &scope, None)
            }
        }
    }

    fn agenda(&self, run: &mut Run) -> Result<Agenda> {
        let mut all = match &self.properties {
            Some(file) => run.read("", |host, account| read_properties(host, file, account))?,
            None => Properties::default(),
        };
        let in_file = all.properties.len();
        let mut chosen: Vec<_> = (0..in_file).filter(|_| self.property.is_empty()).collect();
        for text in self.property.iter().map(|text| text.trim()) {
            let of_file = &all.properties[..in_file];
            if let Some(named) = of_file.iter().position(|property| property.is_called(text)) {
                chosen.push(named);
            } else if let Ok(position) = text.parse::<usize>() {
                if self.properties.is_none() {
                    return Err(Error::usage(
                        "a position applies to a file of properties; name one after the model",
                    ));
                }
                if !(1..=in_file).contains(&position) {
                    let fault = format!(
                        "there is no property {position}; those of the file go from 1 to {in_file}"
                    );
                    return Err(Error::invalid(fault));
                }
                chosen.push(position - 1);
            } else {
                let before = all.properties.len();
                all.read(&Source::of_setting(text))?;
                if all.properties.len() == before {
                    return Err(Error::invalid(format!("{} is no property", quoted(text))));
                }
                chosen.extend(before..all.properties.len());
            }
        }
        Ok(Agenda { all, in_file, chosen })
    }

    fn explore(
        &self,
        run: &mut Run,
        rules: &syntax::Model,
        agenda: &Agenda,
    ) -> Result<(Space, Rows)> {
        refuse(&[("drop", !self.model.drop.is_empty())], "a table here; in a property, use U")?;
        refuse(
            &[("embed", self.model.embed)],
            "a table here; {!convert} saves the rates of rules",
        )?;
        let program = Program::new(rules, &agenda.all.definitions, &run.what_if.parameters)?;
        let chosen =
            agenda.chosen.iter().filter_map(|&at| agenda.all.properties[at].expr.as_ref().ok());
        let may_stop =
            self.walk.from.is_empty() && self.reward.is_empty() && self.model.follow.is_none();
        let stop = may_stop.then(|| stopping_condition(chosen, &program.scope)).flatten();
        let (space, rows) = Space::explore(program, stop, self.model.normalize, &run.host)?;
        run.warn(space.warning(&rows));
        if rows.is_cut_short {
            run.took("explored only as far as the properties look".to_owned());
        }
        Ok((space, rows))
    }

    fn answer(
        &self,
        run: &mut Run,
        agenda: &Agenda,
        walker: Walker,
        scope: &Scope,
        space: Option<&Space>,
    ) -> Result<Findings> {
        let ends = [("to", !self.walk.to.is_empty()), ("avoid", !self.walk.avoid.is_empty())];
        if walker.guest().is_none() {
            refuse(&ends, "the cells of a maze here; a property names its own target")?;
        }
        let starts = self.walk.question(run, &walker)?.starts()?;
        let (columns, rewards) = Columns::read(run, &self.reward, walker.chain(), walker.guest())?;
        let mut chain = walker.into_chain();
        chain.rewards.extend(columns.names.into_iter().zip(rewards));

        let unnamed = States::without_variables(chain.state_count());
        let subject = Subject {
            chain: &chain,
            scope,
            states: space.map_or(&unnamed, |space| &space.states),
            space,
            has_its_rewards: self.model.follow.is_some(),
            properties: &agenda.all.properties,
            starts: starts.into_iter().map(|(state, _)| state).collect(),
            host: &run.host,
        };
        let checker = Checker::new(&subject, self.exact);
        let mut results = Vec::new();
        for (number, &place) in (1..).zip(&agenda.chosen) {
            run.stage(&format!("checking property {number} of {}", agenda.chosen.len()));
            let Property { name, span, expr } = &agenda.all.properties[place];
            let verdict =
                expr.as_ref().map_err(Error::duplicate).and_then(|expr| checker.check(expr));
            run.host.check_cancelled()?;
            results.push(Outcome {
                name: name.as_ref().map(|name| name.text().to_owned()),
                property: span.words(),
                answer: Answer::of(verdict.map_err(|error| span.mark(error))),
                position: (place < agenda.in_file).then_some(place + 1),
            });
        }
        Ok(Findings { states: chain.state_count(), transitions: chain.transition_count(), results })
    }
}

impl Answer {
    fn of(verdict: Result<Verdict>) -> Self {
        let loosest = |figures: &[&Quantity]| {
            rounded_up(figures.iter().map(|figure| figure.error_bound()).fold(0.0, f64::max), 3)
        };
        match verdict {
            Ok(Verdict::Truth(value)) => Self::Truth { value, error_bound: 0.0 },
            Ok(Verdict::Figure(value)) => Self::Figure { error_bound: loosest(&[&value]), value },
            Ok(Verdict::Range { value, min, max }) => {
                let error_bound = loosest(&[value.as_ref().unwrap_or(&min), &min, &max]);
                Self::Range { value, error_bound, min, max }
            }
            Err(error) => Self::Failure { error },
        }
    }

    /// Its value and its bound.
    fn cells(&self, style: Style) -> [String; 2] {
        let (value, bound) = match self {
            Self::Failure { .. } => return ["no answer".to_owned(), String::new()],
            Self::Truth { value, .. } => return [value.to_string(), String::new()],
            Self::Figure { value, error_bound }
            | Self::Range { value: Some(value), error_bound, .. } => match *error_bound < 1.0 {
                true => (style.figure(value), error_bound),
                false => (format!("{} (no digit is certain)", style.brief(value)), error_bound),
            },
            Self::Range { min, max, error_bound, .. } => {
                (format!("{} to {}", style.brief(min), style.brief(max)), error_bound)
            }
        };
        [
            value,
            if *bound == 0.0 {
                "none".to_owned()
            } else {
                format!("{:.1e}", rounded_up(*bound, 2))
            },
        ]
    }
}

impl Findings {
    /// A truth value counts as 0 or 1.
    pub(super) fn figures(&self) -> Vec<Figure> {
        let mut list = FigureList::default();
        for Outcome { name, property, answer, .. } in &self.results {
            let value = match answer {
                Answer::Truth { value, .. } => Some(&Quantity::exact(u8::from(*value).into())),
                Answer::Figure { value, .. } | Answer::Range { value: Some(value), .. } => {
                    Some(value)
                }
                _ => None,
            };
            list.add_each(
                "results",
                value.map(|value| (name.as_ref().unwrap_or(property), value)),
                true,
            );
        }
        list.0
    }

    pub(super) fn failures(&self) -> impl Iterator<Item = &Error> {
        self.results.iter().filter_map(|outcome| match &outcome.answer {
            Answer::Failure { error } => Some(error),
            _ => None,
        })
    }

    pub(super) fn write(&self, page: &mut Page) -> fmt::Result {
        let mut rows: Vec<Vec<_>> =
            vec![["", "value", "relative error", "property"].map(String::from).into()];
        for Outcome { name, property, answer, position } in &self.results {
            let name = name.clone().or(position.map(|position| position.to_string()));
            let [value, bound] = answer.cells(page.style);
            rows.push(vec![name.unwrap_or_default(), value, bound, property.clone()]);
        }
        if rows.iter().all(|row| row[0].is_empty()) {
            rows.iter_mut().for_each(|row| _ = row.remove(0));
        }
        if !self.results.is_empty() {
            page.table(rows[0].len(), &rows)?;
            writeln!(page)?;
        }
        let mut facts = Facts::default();
        facts.add("States", grouped(self.states));
        facts.add("Transitions", grouped(self.transitions));
        let has_ranges =
            self.results.iter().any(|own| matches!(own.answer, Answer::Range { value: None, .. }));
        facts.maybe("Ranges", has_ranges.then(|| "over the initial states".to_owned()));
        page.summary(facts)
    }
}
