//! `convert`: the same model in another format.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::model::{FOR_MAZES, Model, Subject, for_the_game};
use super::page::{Facts, Page};
use super::run::{Run, refuse};
use super::walk::Walk;
use crate::error::{Error, Result};
use crate::format::{Format, maze_output, store_chain};
use crate::host::STANDARD;
use crate::maze::Rule;
use crate::message::counted;

/// Writes a chain or a maze in another format.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Convert {
    /// The chain or maze.
    #[serde(flatten)]
    pub model: Model,
    /// The route, for the chain of a maze.
    #[serde(flatten)]
    pub walk: Walk,
    /// The file to write. By default it is `-`, and the report then has no text.
    pub output: Option<PathBuf>,
    /// The format to write, under the key `as`. By default it follows the file's extension; for
    /// `-` it is CSV, or a maze's drawing.
    #[serde(rename = "as")]
    pub written_as: Option<Format>,
    /// Flip a maze or a corridor left to right.
    pub mirror: bool,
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
            let chain = self.walk.chain(run, &self.model, subject)?;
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
