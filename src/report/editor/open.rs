//! Mazes that come from a file or a link, and go to a file.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::plan::{Draft, Plan, with_both_ends};
use super::spell;
use crate::error::{Error, Result};
use crate::format::{
    Account, Format, Ride, extension, maze_in, maze_output, park_or_none, read_link, read_own,
};
use crate::maze::{Route, Rule};
use crate::message::{Warning, counted, printable};
use crate::report::model::for_the_game;
use crate::report::run::Run;

/// The page hands over no more than this, and one byte.
const MOST_BYTES: usize = 64_000_000;

#[derive(Debug, Deserialize)]
pub(super) struct Open {
    file: PathBuf,
    /// For a drawing, which does not say what game it is from.
    rule: Rule,
}

/// At least one has a plan, and the first is the likeliest to be wanted.
#[derive(Debug, Serialize)]
pub(super) struct Opened {
    mazes: Vec<Choice>,
    read_as: Option<String>,
}

#[derive(Debug, Serialize)]
struct Choice {
    name: String,
    detail: String,
    plan: Option<Plan>,
    /// Its warnings, or why it has no plan.
    remarks: Vec<String>,
}

impl Open {
    pub(super) fn find(&self, run: &mut Run) -> Result<Opened> {
        let fault = match run.host.file(&self.file).as_deref() {
            Some(bytes) if bytes.len() > MOST_BYTES => {
                Error::limit("the file is past a browser's limit of 64 MB")
            }
            Some([b'P', b'K', 3, 4, ..]) if extension(&self.file) == "zip" => Error::invalid(
                "this is an archive, not a maze; open a park or a design from inside it",
            ),
            _ => return Ok(Opened { mazes: self.mazes(run)?, read_as: run.read_as.take() }),
        };
        Err(fault.in_file(&self.file))
    }

    fn mazes(&self, run: &mut Run) -> Result<Vec<Choice>> {
        let Some(park) = run.read("", |host, account| park_or_none(host, &self.file, account))?
        else {
            run.read_as = None;
            let (maze, rule) = run.read("", |host, account| {
                Ok((maze_in(host, &self.file, account)?, account.rule.unwrap_or(self.rule)))
            })?;
            let name = printable(&self.file.file_stem().unwrap_or_default().to_string_lossy());
            let plan = Some(Plan::new(&maze, rule).map_err(|error| error.in_file(&self.file))?);
            return Ok(vec![Choice { name, detail: String::new(), plan, remarks: Vec::new() }]);
        };
        let mut rides: Vec<_> =
            park.rides.iter().map(|ride| (choice(ride, park.rule), ride)).collect();
        rides.sort_by_key(|(choice, ride)| (choice.plan.is_none(), ride.entrance().is_none()));
        let fault = match rides.first() {
            Some((choice, _)) if choice.plan.is_some() => {
                return Ok(rides.into_iter().map(|(choice, _)| choice).collect());
            }
            Some((choice, _)) => choice.remarks.concat(),
            None => "the park has no maze; build one, and save it".to_owned(),
        };
        Err(Error::invalid(fault).in_file(&self.file))
    }
}

fn choice(ride: &Ride, rule: Rule) -> Choice {
    let mut warnings = Vec::new();
    let plan = ride.maze(&mut warnings).and_then(|maze| {
        // Only the drawing takes gaps for gates.
        let mut maze = read_own(&maze.to_string(), &mut Account::default())?;
        if maze.close_stand_ins() {
            warnings.push(Warning::new(
                "the gaps in the outer wall were closed, since the game's doorways are wider",
            ));
        }
        Plan::new(&maze, rule)
    });
    let scenery = if ride.entrance().is_some() { "" } else { ", no entrance" };
    Choice {
        name: printable(&ride.name),
        detail: format!("ride {}, {}{scenery}", ride.number, counted(ride.tiles().len(), "tile")),
        remarks: match &plan {
            Ok(_) => warnings.iter().map(|warning: &Warning| warning.spelled(spell)).collect(),
            Err(error) => vec![error.spelled(spell)],
        },
        plan: plan.ok(),
    }
}

#[derive(Debug, Deserialize)]
pub(super) struct Follow {
    link: String,
}

impl Follow {
    pub(super) fn find(&self, _: &mut Run) -> Result<Plan> {
        let (maze, rule) = read_link(&self.link, &mut Account::default())?;
        Plan::new(&maze, rule)
    }
}

/// The bytes of a design.
#[derive(Debug, Deserialize)]
pub(super) struct Save {
    #[serde(flatten)]
    draft: Draft,
    /// `td6` or `td7`.
    format: Format,
}

impl Save {
    pub(super) fn find(&self, run: &mut Run) -> Result<Vec<u8>> {
        let (file, maze) = (Path::new("the design"), with_both_ends(self.draft.maze()?)?);
        let maze = for_the_game(run, maze, self.draft.rule, &Route::new())?;
        let (output, warning) = maze_output(file, &maze, self.format)?;
        run.write(vec![output])?;
        run.warn(warning);
        Ok(run.host.file(file).unwrap_or_default().to_vec())
    }
}
