//! Which chain or maze a request is about.

use std::path::PathBuf;

use serde::Deserialize;

use super::run::{Run, each, refuse};
use super::unit::Unit;
use crate::analysis::Question;
use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::format::{self, Format, Reader, Records, fits_a_design};
use crate::maze::{Corridor, Guest, Inlets, Maze, Route, Rule};
use crate::message::{Message, Warning, listed, quoted};
use crate::number::Quantity;

pub(super) const FOR_MAZES: &str = "a maze or a corridor, not to a chain";

/// A file and how to read it, or a corridor.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Model {
    /// A maze or a chain, in any [`Format`].
    pub file: Option<PathBuf>,
    /// The file's format, where its content does not tell.
    pub format: Option<Format>,
    /// The workbook's sheet, by name or by number from 1.
    pub sheet: Option<String>,
    /// A maze of a saved park, by its number or its name.
    pub ride: Option<String>,
    /// The character that is hedge in a drawing.
    pub wall: Option<char>,
    /// The characters that each cell of a drawing is wide.
    pub cell_width: Option<usize>,
    /// Each listed edge runs both ways, and each row is divided by its sum.
    pub undirected: bool,
    /// The columns sum to 1, not the rows.
    pub transpose: bool,
    /// The entries are counts or weights.
    pub normalize: bool,
    /// What a row lacks of 1 leads to a state named `exit`.
    pub substochastic: bool,
    /// The entries are rates, in continuous time.
    pub rates: bool,
    /// The file holds observations, to which a chain is fitted: a log, walks or counts.
    pub observed: bool,
    /// What a table's columns hold, as in `from=old,to=new,count=n`.
    pub columns: Option<String>,
    /// The lines to keep, as in `arm=new`, under the key `where`.
    #[serde(rename = "where")]
    pub filter: Option<String>,
    /// The format of a log's dates, such as `%m/%d/%Y`.
    pub dates: Option<String>,
    /// The words that say that nothing was observed, parted by commas.
    pub missing: Option<String>,
    /// What the lines of a log are. The file is then `observed`.
    pub records: Option<Records>,
    /// States to remove. Each row of probabilities is then rescaled.
    pub drop: Vec<String>,
    /// In place of a file, the corridor with this many repeats of its inlets.
    pub corridor: Option<usize>,
    /// The corridor's inlets.
    pub inlets: Option<Inlets>,
    /// How guests choose their way. The default is `rct2`, but `openrct2` in a park of that game.
    pub rule: Option<Rule>,
}

/// What a [`Model`] turns out to be.
#[allow(clippy::large_enum_variant, reason = "a run has only one")]
pub(super) enum Subject {
    Corridor(Corridor, Rule),
    Maze(Maze, Rule),
    Chain(Chain),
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

    pub(super) fn load(&self, run: &mut Run) -> Result<Subject> {
        let rule = self.rule.unwrap_or_default();
        run.filter.text.clone_from(&self.filter);
        let for_chains = [
            ("sheet", self.sheet.is_some()),
            ("transpose", self.transpose),
            ("normalize", self.normalize),
            ("substochastic", self.substochastic),
            ("undirected", self.undirected),
            ("rates", self.rates),
            ("observed", self.observed),
            ("columns", self.columns.is_some()),
            ("dates", self.dates.is_some()),
            ("missing", self.missing.is_some()),
            ("records", self.records.is_some()),
            ("drop", !self.drop.is_empty()),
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
                Ok(Subject::Corridor(corridor, rule))
            }
            (Some(file), None) => {
                refuse(&[("inlets", self.inlets.is_some())], "{corridor}, not to a file")?;
                let read = |host: &_, account: &mut format::Account| {
                    Ok((self.reader().model_in(host, file, account)?, account.rule))
                };
                let (model, own_rule) = run.read("", read)?;
                match model {
                    format::Model::Maze(maze) => {
                        refuse(&for_chains, "a file that holds a chain, not to a maze")?;
                        Ok(Subject::Maze(maze, self.rule.or(own_rule).unwrap_or_default()))
                    }
                    format::Model::Chain(chain) => {
                        self.refuse_rule(FOR_MAZES)?;
                        self.edited(run, chain).map(Subject::Chain)
                    }
                }
            }
            _ => Err(Error::usage("give either a file or {corridor}")),
        }
    }

    fn edited(&self, run: &mut Run, chain: Chain) -> Result<Chain> {
        if chain.has_rates {
            run.unit = Unit::Time;
            run.took("the entries are rates".to_owned());
        }
        if self.drop.is_empty() {
            return Ok(chain);
        }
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
        let reader = self.columns.iter().fold(reader, Reader::columns);
        let reader = self.filter.iter().fold(reader, Reader::filter);
        let reader = self.dates.iter().fold(reader, Reader::dates);
        let reader = self.missing.iter().fold(reader, Reader::missing);
        let reader = self.records.into_iter().fold(reader, Reader::records);
        let reader = self.ride.iter().fold(reader, Reader::ride);
        let reader = self.wall.into_iter().fold(reader, Reader::wall);
        let reader = self.cell_width.into_iter().fold(reader, Reader::cell_width);
        self.sheet.iter().fold(self.format.into_iter().fold(reader, Reader::format), Reader::sheet)
    }

    /// What a picture's title calls it.
    #[cfg(feature = "plot")]
    pub(super) fn title(&self, run: &Run, subject: &Subject) -> String {
        let file = self.file.iter().map(|file| super::run::short_name(&run.host, file)).collect();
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
        Ok(guest)
    }

    pub(super) fn refuse_rule(&self, applies_to: &'static str) -> Result<()> {
        refuse(&[("rule", self.rule.is_some())], applies_to)
    }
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
        Ok::<_, Error>(
            Question::new(Guest::new(maze, rule, route)?.chain())
                .on(&run.host)
                .solve()?
                .expected_steps,
        )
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
