//! `convert`: the same model in another format.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[cfg(feature = "clap")]
use super::flags;
use super::model::{FOR_MAZES, Model, Subject, for_the_game};
use super::moment::number;
use super::page::{Facts, Page};
use super::records::stepped;
use super::run::{Run, refuse};
use super::walk::Walk;
use crate::error::{Error, Result};
use crate::format::{Format, maze_output, store_chain};
use crate::host::STANDARD;
use crate::maze::Rule;
use crate::message::{Warning, counted};

/// Write a chain or a maze in another format.
///
/// A chain becomes CSV, Matrix Market, PRISM, DRN or Graphviz DOT. Probabilities and rates are
/// written without loss, and whatever else the format cannot hold gets a warning. A maze or a
/// corridor becomes any of those, a drawing, or one of the game's designs. `--from`, `--to` and
/// `--avoid` apply only to the chain of a maze.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(mut_args(flags::hiding(&["starts"]))))]
#[cfg_attr(
    feature = "clap",
    command(after_help = "Examples:
  hedgewalk convert --corridor 20 -o corridor.mtx
  hedgewalk convert counts.xlsx --normalize -o loans.drn
  hedgewalk convert loans.csv --as dot | dot -Tsvg > loans.svg
  hedgewalk convert maze.td6 -o maze.txt
  hedgewalk convert maze.txt --mirror -o mirrored.td6")
)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Convert {
    /// The file to write: .csv, .mtx, .tra, .pexp, .drn, .dot, .txt, .td6 or .td7, each also with
    /// .gz. The default is -, for standard output.
    #[cfg_attr(feature = "clap", arg(short, long, value_name = "FILE"))]
    pub output: Option<PathBuf>,
    /// The format to write: csv, matrix, edges, mtx, prism, drn, dot, maze, td6 or td7. By default
    /// it follows the extension, and on standard output it is csv, or a maze's drawing.
    #[cfg_attr(feature = "clap", arg(long = "as", value_name = "FORMAT"))]
    #[serde(rename = "as")]
    pub written_as: Option<Format>,
    /// Flip a maze or a corridor left to right. Cells are then those of the flipped one.
    #[cfg_attr(feature = "clap", arg(long))]
    pub mirror: bool,
    /// Write the matrix of a chain of rates for this much time.
    #[cfg_attr(feature = "clap", arg(long, value_name = "T"))]
    pub step: Option<String>,
    /// The route, for the chain of a maze.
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
    format: Format,
    #[serde(flatten)]
    size: Size,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
enum Size {
    Chain { states: usize },
    Maze { rows: usize, columns: usize },
}

impl Convert {
    pub(super) fn find(&self, run: &mut Run) -> Result<Findings> {
        let path = self.output.as_deref().unwrap_or(Path::new(STANDARD));
        let format = self.written_as.or_else(|| Format::of_path(path));
        if format.is_none() && path != Path::new(STANDARD) {
            let fault = "the extension names no format; use .csv, .mtx, .tra, .pexp, .drn or .dot, \
                         for a maze also .txt, .td6 or .td7, or {as}; {!plot} draws pictures";
            return Err(Error::invalid(fault).in_file(path));
        }
        run.wants_rewards = true;
        let subject = self.model.load(run)?;
        refuse(&[("mirror", self.mirror && subject.is_chain())], FOR_MAZES)?;
        let subject = match subject {
            Subject::Corridor(corridor, rule) if self.mirror => {
                Subject::Corridor(corridor.mirrored(), rule)
            }
            Subject::Maze(maze, rule) if self.mirror => Subject::Maze(maze.mirrored(), rule),
            subject => subject,
        };
        let usual =
            if matches!(subject, Subject::Maze(..)) { Format::Drawing } else { Format::Table };
        let format = format.unwrap_or(usual);
        run.stage("writing");
        let size = if format.is_for_mazes() {
            let applies_to = "the chain of a maze, not to its drawing or design";
            self.model.refuse_rule(applies_to)?;
            refuse(&[("step", self.step.is_some())], "a chain of rates")?;
            let (mut maze, rule) = subject.into_maze("a drawing or a design")?;
            if let Format::Td6 | Format::Td7 = format {
                self.walk.refuse_starts()?;
                refuse(&[("avoid", !self.walk.avoid.is_empty())], applies_to)?;
                let rule = if format == Format::Td7 { Rule::OpenRct2 } else { rule };
                maze = for_the_game(run, maze, rule, &self.walk.route()?)?;
            } else {
                self.walk.refuse(applies_to)?;
            }
            let (output, warning) = maze_output(path, &maze, format)?;
            run.write(vec![output])?;
            run.warn(warning);
            Size::Maze { rows: maze.rows(), columns: maze.columns() }
        } else {
            let mut chain = self.walk.chain(run, &self.model, subject)?;
            if let Some(time) = &self.step {
                chain = stepped(run, &chain, &number("step", time)?)?;
            }
            let is_rounded =
                chain.is_rounded || chain.rewards.iter().any(|(_, own)| own.is_rounded);
            run.warn(is_rounded.then(|| {
                Warning::new("some numbers are irrational, and only their first 50 digits are sure")
            }));
            run.warn(store_chain(&run.host, path, &chain, format)?);
            run.files.push(path.display().to_string());
            Size::Chain { states: chain.state_count() }
        };
        Ok(Findings { format, size })
    }
}

impl Findings {
    pub(super) fn write(&self, page: &mut Page) -> fmt::Result {
        let size = match self.size {
            _ if page.files == [STANDARD] => return Ok(()),
            Size::Chain { states } => counted(states, "state"),
            Size::Maze { rows, columns } => format!("a maze of {rows} × {columns} cells"),
        };
        let mut facts = Facts::default();
        facts.add("Wrote", format!("{size} to {}", std::mem::take(&mut page.files).concat()));
        page.summary(facts)
    }
}
