//! From a model's settings to its chain or maze.

use std::path::PathBuf;
use std::sync::Arc;

use super::{FOR_MAZES, Model, Opened, Subject};
use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::format::{self, CHANGES_WITH_TIME, Description, Reader, Template, parameters, strategy};
use crate::language::{Parameters, Setting, Settings};
use crate::maze::Corridor;
use crate::message::{Warning, counted, listed, quoted};
use crate::report::records::embedded;
use crate::report::run::{Run, each, refuse};
use crate::report::unit::Unit;
use crate::report::what_if::Parametric;

impl Model {
    /// With the table's values, but without those that are set.
    pub(in crate::report) fn parameter_table(&self, run: &mut Run) -> Result<Parameters> {
        let table =
            self.parameters.as_ref().map(|file| run.read_values("", file, parameters::parameters));
        let lookups = parameters::lookups(&run.host);
        Ok(Parameters {
            table: table.transpose()?.unwrap_or_default(),
            settings: Vec::new(),
            lookups,
        })
    }

    pub(in crate::report) fn set_values(&self) -> Result<Vec<Setting>> {
        Ok(joined(&self.set).as_deref().map(Setting::parse).transpose()?.unwrap_or_default())
    }

    pub(in crate::report) fn load(&self, run: &mut Run) -> Result<Subject> {
        let opened = self.open(run)?;
        self.instantiate(run, opened)
    }

    /// With the run's parameters.
    pub(in crate::report) fn instantiate(&self, run: &mut Run, opened: Opened) -> Result<Subject> {
        let chain = match opened {
            Opened::Subject(Subject::Chain(chain)) => chain,
            Opened::Subject(maze) => return Ok(maze),
            Opened::Parametric(Parametric::Template(template)) => self.fill_in(run, &template)?,
            Opened::Parametric(Parametric::Rules(rules)) => {
                let parameters = run.what_if.parameters.clone();
                let settings = Settings {
                    parameters,
                    normalizes: self.normalize,
                    skips_rewards: !run.wants_rewards,
                };
                let (chain, warning) = rules.chain(&settings, &run.host)?;
                run.warn(warning);
                if !run.what_if.is_a_point {
                    let transitions = counted(chain.transition_count(), "transition");
                    run.took(format!(
                        "{} and {transitions}",
                        counted(chain.state_count(), "state")
                    ));
                }
                chain
            }
        };
        let chain = self.decided(run, chain)?;
        let chain = self.edited(run, chain)?;
        if self.embed { embedded(run, &chain) } else { Ok(chain) }.map(Subject::Chain)
    }

    /// A process becomes the chain of the strategy to follow. It stays one only for a command that chooses.
    pub(in crate::report) fn decided(&self, run: &mut Run, chain: Chain) -> Result<Chain> {
        match &self.follow {
            Some(_) if chain.choices.is_none() => {
                Err(Error::usage("no state has a choice, so leave out {follow}"))
            }
            Some(file) => {
                let picks = run.read_values("", file, |host, file, part, account| {
                    strategy::read(host, file, part, &chain, account)
                })?;
                let followed = chain.following(&picks);
                run.warn((!followed.undecided.is_empty()).then(|| {
                    let states = counted(followed.undecided.len(), "state");
                    Warning::note(format!(
                        "the strategy has no action for {states}, where a walk would end"
                    ))
                }));
                run.followed = Some((chain, picks));
                Ok(followed)
            }
            None if run.may_choose => Ok(chain),
            None => chain.without_choices().map_err(|error| {
                self.file.iter().fold(error, |error, file| error.in_file(run.host.shown(file)))
            }),
        }
    }

    /// The chain of the first step. The run learns how to get the later ones, if they differ.
    fn fill_in(&self, run: &mut Run, template: &Arc<Template>) -> Result<Chain> {
        let file =
            self.file.iter().map(|file| run.host.shown(file).to_owned()).collect::<PathBuf>();
        let compiled = template.compile(&run.what_if.formulas()?.into())?;
        let mut account = format::Account::default();
        let first = compiled.chain(0, &mut account).map_err(|error| error.in_file(&file))?;
        run.warn(account.warnings);

        let dropped = each(&self.drop, |text| first.select(text))?;
        let edited = move |chain: Chain| {
            if dropped.is_empty() { Ok(chain) } else { Ok(chain.without(dropped.clone())?.0) }
        };
        run.what_if.skeleton = Some(edited(template.skeleton(&first))?);
        if compiled.changes_with_time() {
            if !run.what_if.may_change {
                return Err(Error::invalid(CHANGES_WITH_TIME));
            }
            run.what_if.chain_at = Some(Box::new(move |step| {
                edited(
                    compiled
                        .chain(step, &mut format::Account::default())
                        .map_err(|error| error.in_file(&file))?,
                )
            }));
        }
        Ok(first)
    }

    /// Reads the parameters and the model, unless the run has them.
    pub(in crate::report) fn open(&self, run: &mut Run) -> Result<Opened> {
        run.filter.text = joined(&self.filter);
        if !run.what_if.are_given {
            let settings = Setting::single(self.set_values()?)?;
            run.what_if.parameters = self.parameter_table(run)?.with(settings);
        }
        let opened = run
            .what_if
            .model
            .clone()
            .map_or_else(|| self.read(run), |model| Ok(Opened::Parametric(model)))?;
        if let Opened::Parametric(model) = &opened {
            run.what_if.mentioned = match model {
                Parametric::Rules(rules) => rules.definitions.constant_names(),
                Parametric::Template(template) => template.names(),
            };
            run.what_if.model = Some(model.clone());
        }
        Ok(opened)
    }

    fn read(&self, run: &mut Run) -> Result<Opened> {
        self.check_records()?;
        let rule = self.rule.unwrap_or_default();
        let for_chains = [
            ("sheet", self.sheet.is_some()),
            ("transpose", self.transpose),
            ("normalize", self.normalize),
            ("substochastic", self.substochastic),
            ("undirected", self.undirected),
            ("rates", self.rates),
            ("observed", self.observed),
            ("columns", !self.columns.is_empty()),
            ("dates", self.dates.is_some()),
            ("missing", self.missing.is_some()),
            ("records", self.records.is_some()),
            ("drop", !self.drop.is_empty()),
            ("follow", self.follow.is_some()),
            ("embed", self.embed),
        ];
        match (&self.file, self.corridor) {
            (None, Some(n)) => {
                let for_files = [
                    ("format", self.format.is_some()),
                    ("ride", self.ride.is_some()),
                    ("wall", self.wall.is_some()),
                    ("cell_width", self.cell_width.is_some()),
                ];
                refuse(&for_files, "a file, not to a corridor")?;
                refuse(&for_chains, "a file that holds a chain, not to a corridor")?;
                let corridor = Corridor::with_inlets(n, self.inlets.clone().unwrap_or_default())?;
                run.took(format!("a {}", corridor.described()));
                Ok(Opened::Subject(Subject::Corridor(corridor, rule)))
            }
            (Some(file), None) => {
                refuse(&[("inlets", self.inlets.is_some())], "{corridor}, not to a file")?;
                let reader = self
                    .for_rates(run, self.reader())?
                    .knowing(run.what_if.names(), Some(run.host.shown(file)));
                let read = |host: &_, account: &mut format::Account| {
                    Ok((reader.description_in(host, file, account)?, account.rule))
                };
                let (model, own_rule) = run.read("", read)?;
                match model {
                    Description::Maze(maze) => {
                        refuse(&for_chains, "a file that holds a chain, not to a maze")?;
                        Ok(Opened::Subject(Subject::Maze(
                            maze,
                            self.rule.or(own_rule).unwrap_or_default(),
                        )))
                    }
                    Description::Chain(chain) => {
                        self.refuse_rule(FOR_MAZES)?;
                        Ok(Opened::Subject(Subject::Chain(chain)))
                    }
                    Description::Rules(rules) => self
                        .refuse_rule(FOR_MAZES)
                        .map(|()| Opened::Parametric(Parametric::Rules(rules))),
                    Description::Template(template) => self
                        .refuse_rule(FOR_MAZES)
                        .map(|()| Opened::Parametric(Parametric::Template(template))),
                }
            }
            _ => Err(Error::usage("give either a file or {corridor}")),
        }
    }

    fn edited(&self, run: &mut Run, chain: Chain) -> Result<Chain> {
        if chain.has_rates {
            run.unit = Unit::Time;
        }
        if chain.has_rates && chain.conditions.is_none() {
            run.took("the entries are rates".to_owned());
        }
        if self.drop.is_empty() {
            return Ok(chain);
        }
        refuse(
            &[("drop", chain.choices.is_some() || self.follow.is_some())],
            "a chain, not to a decision process",
        )?;
        let states = each(&self.drop, |text| chain.select(text))?;
        let names = listed(states.iter().map(|&state| quoted(&chain.name(state))));
        let rest = if chain.has_rates { "" } else { ", and rescaled the rows" };
        run.took(format!("dropped {names}{rest}"));
        let (chain, warnings) = chain.without(states)?;
        run.warn(warnings);
        Ok(chain)
    }

    fn reader(&self) -> Reader {
        let reader = Reader::new()
            .transpose(self.transpose)
            .normalize(self.normalize)
            .substochastic(self.substochastic)
            .rates(self.rates)
            .observed(self.observed)
            .undirected(self.undirected);
        let reader = joined(&self.columns).into_iter().fold(reader, Reader::columns);
        let reader = joined(&self.filter).into_iter().fold(reader, Reader::filter);
        let reader = self.dates.iter().fold(reader, Reader::dates);
        let reader = self.missing.iter().fold(reader, Reader::missing);
        let reader = self.records.into_iter().fold(reader, Reader::records);
        let reader = self.ride.iter().fold(reader, Reader::ride);
        let reader = self.wall.into_iter().fold(reader, Reader::wall);
        let reader = self.cell_width.into_iter().fold(reader, Reader::cell_width);
        self.sheet.iter().fold(self.format.into_iter().fold(reader, Reader::format), Reader::sheet)
    }
}

/// A setting that may be repeated, as one list.
fn joined(texts: &[String]) -> Option<String> {
    (!texts.is_empty()).then(|| texts.join(","))
}
