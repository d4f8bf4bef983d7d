//! Which chain or maze a request is about.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;

#[cfg(feature = "clap")]
use super::flags;
use super::records::embedded;
use super::run::{Run, each, refuse};
use super::unit::Unit;
use super::what_if::Parametric;
use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::format::{
    self, CHANGES_WITH_TIME, Description, Format, Per, Reader, Records, Template, fits_a_design,
    parameters, strategy,
};
use crate::language::{Parameters, Setting, Settings};
use crate::maze::{Corridor, Guest, Inlets, Maze, Route, Rule};
use crate::message::{Message, Warning, counted, listed, quoted};
use crate::number::Quantity;

pub(super) const FOR_MAZES: &str = "a maze or a corridor, not to a chain";

/// A chain or a maze, and how to read it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Model"))]
#[serde(default)]
#[non_exhaustive]
pub struct Model {
    /// A maze (a drawing, a track design, a saved park), a chain (CSV, .xlsx, Matrix Market,
    /// PRISM, Storm, DRN) or a model in the PRISM language, or - for standard input. Or give
    /// `--corridor`.
    #[cfg_attr(feature = "clap", arg(value_name = "MODEL", help_heading = None::<&str>))]
    #[cfg_attr(feature = "clap", arg(required_unless_present = "corridor"))]
    #[cfg_attr(feature = "clap", arg(conflicts_with = "corridor"))]
    pub file: Option<PathBuf>,
    /// The file's format, where its content does not tell: matrix, edges, mtx, prism, rules, storm,
    /// drn, maze or td6.
    #[cfg_attr(feature = "clap", arg(long))]
    pub format: Option<Format>,
    /// The values of parameters or constants, whether or not a file gives any. It may be repeated.
    #[cfg_attr(
        feature = "clap",
        arg(long, visible_alias = "const", value_name = "NAME=VALUE,...")
    )]
    #[serde(alias = "const", deserialize_with = "super::json::one_or_several")]
    pub set: Vec<String>,
    /// A table name,value of the parameters that formulas use. For a sweep it may have low, high and
    /// distribution too.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub parameters: Option<PathBuf>,
    /// The workbook's sheet, by name or by number from 1.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub sheet: Option<String>,
    /// The maze of a saved park, by its number or its name. `hedgewalk rides` lists them.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NUMBER|NAME"))]
    pub ride: Option<String>,
    /// The character that is hedge in a drawing.
    #[cfg_attr(feature = "clap", arg(long, value_name = "CHARACTER", allow_hyphen_values = true))]
    pub wall: Option<char>,
    /// The characters that each cell of a drawing is wide, not counting a thin wall.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub cell_width: Option<usize>,
    /// Each listed edge runs both ways, as a door does, and each row is divided by its sum.
    #[cfg_attr(feature = "clap", arg(long, conflicts_with = "substochastic"))]
    pub undirected: bool,
    /// The columns sum to 1, not the rows.
    #[cfg_attr(feature = "clap", arg(long))]
    pub transpose: bool,
    /// The entries are counts or weights, so each row is divided by its sum.
    #[cfg_attr(feature = "clap", arg(long, conflicts_with = "substochastic"))]
    pub normalize: bool,
    /// What a row lacks of 1 leads to a state named exit.
    #[cfg_attr(feature = "clap", arg(long))]
    pub substochastic: bool,
    /// The entries are rates, in continuous time. Times are then in the rates' own unit.
    #[cfg_attr(feature = "clap", arg(long, conflicts_with = "normalize"))]
    pub rates: bool,
    /// The file holds observations: a log of id,time,state, a walk on each line, or counts of
    /// moves.
    #[cfg_attr(feature = "clap", arg(long))]
    pub observed: bool,
    /// Remove these states, such as withdrawn ratings, and rescale each row.
    #[cfg_attr(feature = "clap", arg(long, value_name = "S,...", allow_hyphen_values = true))]
    pub drop: Vec<String>,
    /// In a decision process, take the actions of this strategy: a table state,action.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub follow: Option<PathBuf>,
    /// The corridor with N repeats of the inlet pattern.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", allow_negative_numbers = true))]
    #[cfg_attr(feature = "clap", arg(value_parser = flags::length))]
    pub corridor: Option<usize>,
    /// The corridor's inlets, one cell each: a list of left, right, both and none. The default is
    /// left.
    #[cfg_attr(feature = "clap", arg(long, value_name = "PATTERN"))]
    pub inlets: Option<Inlets>,
    /// How guests choose their way: rct2, openrct2, or uniform for a plain random walk. The default
    /// is rct2, but openrct2 in a .park or a .td7.
    #[cfg_attr(feature = "clap", arg(long))]
    pub rule: Option<Rule>,
    /// Each column's role, by its heading or its position from 1. The others are ignored. Edges
    /// have from, to and value, count or mean; a log has id, time and state; a panel has
    /// steps=A:B:C; paths have path and endings=A:B.
    #[cfg_attr(feature = "clap", arg(long, value_name = "ROLE=HEADING,..."))]
    #[cfg_attr(feature = "clap", arg(help_heading = "What a table holds"))]
    #[serde(deserialize_with = "super::json::one_or_several")]
    pub columns: Vec<String>,
    /// Keep only the lines with these values, as for one strategy or segment.
    #[cfg_attr(feature = "clap", arg(long = "where", value_name = "HEADING=VALUE,..."))]
    #[cfg_attr(feature = "clap", arg(help_heading = "What a table holds"))]
    #[serde(rename = "where", deserialize_with = "super::json::one_or_several")]
    pub filter: Vec<String>,
    /// The format of a log's dates in strftime notation, such as %m/%d/%Y.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FORMAT"))]
    #[cfg_attr(feature = "clap", arg(help_heading = "What a table holds"))]
    pub dates: Option<String>,
    /// The words that say that nothing was observed, such as NA, or '' for none.
    #[cfg_attr(feature = "clap", arg(long, value_name = "WORD,...", allow_hyphen_values = true))]
    #[cfg_attr(feature = "clap", arg(help_heading = "What a table holds"))]
    pub missing: Option<String>,
    /// What a log's lines are: steps (an even step, with missed observations), order (each line is a
    /// step, whatever its time), events (each is a change at its time) or visits (changes between them
    /// go unseen). The last two give rates. It implies `--observed`.
    #[cfg_attr(feature = "clap", arg(long, value_name = "KIND"))]
    #[cfg_attr(feature = "clap", arg(help_heading = "What a table holds"))]
    pub records: Option<Records>,
    /// The unit of the rates, where a log's times are dates. The default is year.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "UNIT", help_heading = "Rates from records")
    )]
    pub per: Option<Per>,
    /// For events: each record that has not ended was watched until this time.
    #[cfg_attr(feature = "clap", arg(long, value_name = "TIME", allow_hyphen_values = true))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Rates from records"))]
    pub closed: Option<String>,
    /// These states end the watching, and are no move.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "S,...", help_heading = "Rates from records")
    )]
    #[serde(deserialize_with = "super::json::one_or_several")]
    pub censored: Vec<String>,
    /// For visits: entries into these states, such as death, are exactly dated.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "S,...", help_heading = "Rates from records")
    )]
    #[serde(deserialize_with = "super::json::one_or_several")]
    pub exact_entry: Vec<String>,
    /// For visits: a table from,to of the possible jumps. By default they are the pairs seen in succession.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "FILE", help_heading = "Rates from records")
    )]
    pub allow: Option<PathBuf>,
    /// Take a matrix for one period as a chain of rates, so that any time can be asked for.
    #[cfg_attr(feature = "clap", arg(long, help_heading = "Rates from records"))]
    pub embed: bool,
}

/// What a [`Model`] turns out to be.
#[allow(clippy::large_enum_variant, reason = "a run has only one")]
pub(super) enum Subject {
    Corridor(Corridor, Rule),
    Maze(Maze, Rule),
    Chain(Chain),
}

/// The same, before any parameter has a value.
#[allow(clippy::large_enum_variant, reason = "a run has only one")]
pub(super) enum Opened {
    Subject(Subject),
    Parametric(Parametric),
}

impl Model {
    /// The model in this file.
    pub fn file(name: impl Into<PathBuf>) -> Self {
        Self { file: Some(name.into()), ..Self::default() }
    }

    /// The corridor with `n` inlets on the left.
    pub fn corridor(n: usize) -> Self {
        Self { corridor: Some(n), ..Self::default() }
    }

    pub(super) fn is_observed(&self) -> bool {
        self.observed || self.records.is_some()
    }

    /// With the table's values, but without those that are set.
    pub(super) fn parameter_table(&self, run: &mut Run) -> Result<Parameters> {
        let table =
            self.parameters.as_ref().map(|file| run.read_values("", file, parameters::parameters));
        let lookups = parameters::lookups(&run.host);
        Ok(Parameters {
            table: table.transpose()?.unwrap_or_default(),
            settings: Vec::new(),
            lookups,
        })
    }

    pub(super) fn set_values(&self) -> Result<Vec<Setting>> {
        Ok(joined(&self.set).as_deref().map(Setting::parse).transpose()?.unwrap_or_default())
    }

    pub(super) fn load(&self, run: &mut Run) -> Result<Subject> {
        let opened = self.open(run)?;
        self.instantiate(run, opened)
    }

    /// With the run's parameters.
    pub(super) fn instantiate(&self, run: &mut Run, opened: Opened) -> Result<Subject> {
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
    pub(super) fn decided(&self, run: &mut Run, chain: Chain) -> Result<Chain> {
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
    pub(super) fn open(&self, run: &mut Run) -> Result<Opened> {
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

    pub(super) fn file_name(&self, run: &Run) -> String {
        self.file.iter().map(|file| super::run::short_name(&run.host, file)).collect()
    }

    /// What a picture's title calls it.
    pub(super) fn title(&self, run: &Run, subject: &Subject) -> String {
        let file = self.file_name(run);
        match (subject, &self.ride) {
            (Subject::Corridor(corridor, _), _) => format!("a {}", corridor.described()),
            (_, Some(ride)) => format!("ride {ride} of {file}"),
            (_, None) => file,
        }
    }

    /// The guest of this model's maze. Says which openings it uses.
    pub(super) fn guest(
        &self,
        run: &mut Run,
        maze: &Maze,
        rule: Rule,
        route: &Route,
    ) -> Result<Guest> {
        let guest = Guest::new(maze, rule, route).map_err(|error| match &self.file {
            Some(file) => error.in_file(run.host.shown(file)),
            None => error,
        })?;
        run.warn(guest.note().cloned());
        Ok(guest.on(&run.host))
    }

    pub(super) fn refuse_rule(&self, applies_to: &'static str) -> Result<()> {
        refuse(&[("rule", self.rule.is_some())], applies_to)
    }
}

/// A setting that may be repeated, as one list.
fn joined(texts: &[String]) -> Option<String> {
    (!texts.is_empty()).then(|| texts.join(","))
}

impl Subject {
    pub(super) fn is_chain(&self) -> bool {
        matches!(self, Self::Chain(_))
    }

    /// The maze, which `purpose` cannot do without.
    pub(super) fn into_maze(self, purpose: &'static str) -> Result<(Maze, Rule)> {
        match self {
            Self::Corridor(corridor, rule) => Ok((corridor.maze()?, rule)),
            Self::Maze(maze, rule) => Ok((maze, rule)),
            Self::Chain(_) => Err(Error::invalid(Message::of(purpose).then(
                " needs a maze, but this is a chain; give a drawing, a design or {corridor}",
            ))),
        }
    }
}

/// The maze as a design can hold it. If that takes doorways, says what changed.
pub(super) fn for_the_game(run: &mut Run, maze: Maze, rule: Rule, route: &Route) -> Result<Maze> {
    if *route == Route::new() && fits_a_design(&maze).is_ok() {
        return Ok(maze);
    }
    let mut fittings = maze.fittings(route)?;
    let refusal = fits_a_design(&fittings[0].maze);
    fittings.retain(|fitted| fits_a_design(&fitted.maze).is_ok());
    if fittings.is_empty() {
        refusal?;
    }
    let steps = |maze: &Maze, route: &Route| {
        let guest = Guest::new(maze, rule, route)?.on(&run.host);
        guest.question().solve().map(|answer| answer.expected_steps)
    };
    let before = steps(&maze, route)?;
    let solved =
        fittings.into_iter().map(|fitted| Ok((steps(&fitted.maze, &Route::new())?, fitted)));
    // The first that is within a tenth of the original's steps, or else the nearest.
    let miss = |after: &Quantity| (after.log10() - before.log10()).abs().max(1.1f64.log10());
    let nearest = solved
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .min_by(|a, b| miss(&a.0).total_cmp(&miss(&b.0)));
    let (after, fitted) = nearest.expect("the first fits if no other does");
    run.warn([Warning::new(format!(
        "{}; under the {rule} rule, its expected steps went from {before:.6} to {after:.6}",
        fitted.changes()
    ))]);
    Ok(fitted.maze)
}
