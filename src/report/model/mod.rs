//! Which chain or maze a request is about.

mod load;
mod subject;

use std::path::PathBuf;

use serde::Deserialize;

pub(super) use self::subject::{Opened, Subject, for_the_game};
#[cfg(feature = "clap")]
use super::flags;
use super::run::{Run, refuse};
use crate::error::Result;
use crate::format::{Format, Per, Records};
use crate::maze::{Guest, Inlets, Maze, Route, Rule};

pub(super) const FOR_MAZES: &str = "a maze or a corridor, not to a chain";

/// A chain or a maze, and how to read it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Reading a model"))]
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
    #[cfg_attr(feature = "clap", arg(help_heading = None::<&str>))]
    pub set: Vec<String>,
    /// A table name,value of the parameters that formulas use. For a sweep it may have low, high and
    /// distribution too.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    #[cfg_attr(feature = "clap", arg(help_heading = None::<&str>))]
    pub parameters: Option<PathBuf>,
    /// The workbook's sheet, by name or by number from 1.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub sheet: Option<String>,
    /// The maze of a saved park, by its number or its name. `hedgewalk rides` lists them.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NUMBER|NAME"))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Mazes"))]
    pub ride: Option<String>,
    /// The character that is hedge in a drawing.
    #[cfg_attr(feature = "clap", arg(long, value_name = "CHARACTER", allow_hyphen_values = true))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Mazes"))]
    pub wall: Option<char>,
    /// The characters that each cell of a drawing is wide, not counting a thin wall.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Mazes"))]
    pub cell_width: Option<usize>,
    /// Each listed edge runs both ways, as a door does, and each row is divided by its sum.
    #[cfg_attr(feature = "clap", arg(long, conflicts_with = "substochastic"))]
    pub undirected: bool,
    /// The columns sum to 1, not the rows.
    #[cfg_attr(feature = "clap", arg(long))]
    pub transpose: bool,
    /// The entries are counts or weights, so each row is divided by its sum.
    #[cfg_attr(feature = "clap", arg(long, conflicts_with = "substochastic"))]
    #[cfg_attr(feature = "clap", arg(help_heading = None::<&str>))]
    pub normalize: bool,
    /// What a row lacks of 1 leads to a state named exit.
    #[cfg_attr(feature = "clap", arg(long))]
    pub substochastic: bool,
    /// The entries are rates, in continuous time. Times are then in the rates' own unit.
    #[cfg_attr(feature = "clap", arg(long, conflicts_with = "normalize"))]
    #[cfg_attr(feature = "clap", arg(help_heading = None::<&str>))]
    pub rates: bool,
    /// The file holds observations: a log of id,time,state, a walk on each line, or counts of
    /// moves.
    #[cfg_attr(feature = "clap", arg(long))]
    #[cfg_attr(feature = "clap", arg(help_heading = None::<&str>))]
    pub observed: bool,
    /// Remove these states, such as withdrawn ratings, and rescale each row.
    #[cfg_attr(feature = "clap", arg(long, value_name = "S,...", allow_hyphen_values = true))]
    pub drop: Vec<String>,
    /// In a decision process, take the actions of this strategy: a table state,action.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Decisions"))]
    pub follow: Option<PathBuf>,
    /// The corridor with N repeats of the inlet pattern.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", allow_negative_numbers = true))]
    #[cfg_attr(feature = "clap", arg(value_parser = flags::length))]
    #[cfg_attr(feature = "clap", arg(help_heading = None::<&str>))]
    pub corridor: Option<usize>,
    /// The corridor's inlets, one cell each: a list of left, right, both and none. The default is
    /// left.
    #[cfg_attr(feature = "clap", arg(long, value_name = "PATTERN"))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Mazes"))]
    pub inlets: Option<Inlets>,
    /// How guests choose their way: rct2, openrct2, or uniform for a plain random walk. The default
    /// is rct2, but openrct2 in a .park or a .td7.
    #[cfg_attr(feature = "clap", arg(long))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Mazes"))]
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
