//! `design`: the search for the slowest maze.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[cfg(feature = "clap")]
use super::flags;
use super::json::Times;
use super::model::{Model, for_the_game};
use super::page::{Facts, Page, estimate};
use super::run::{Run, Wanted, refuse};
use crate::error::{Error, Result};
use crate::format::{Format, is_picture, maze_output};
use crate::maze::{Clock, Route, Rule, Stay};
use crate::message::{Message, Warning, grouped};
use crate::number::Quantity;
use crate::study::Search;

/// Search for the slowest maze that guests can still finish, on a plot of tiles.
///
/// A tile holds 2 x 2 cells. All walls are two-way, and the entrance and the exit stand outside the
/// plot.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(
    feature = "clap",
    command(after_help = "Examples:
  hedgewalk design --tiles 4x4 --seconds 30 -o slow.td6
  hedgewalk design --start maze.td6 --aim 3min -o better.td6
  hedgewalk design --tiles 10x1 --iterations 100000 --seed 1 -o slow.txt -o slow.png")
)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Design {
    /// The plot's rows and columns of tiles, such as 4x4.
    #[cfg_attr(feature = "clap", arg(long, value_name = "RxC", allow_hyphen_values = true))]
    #[cfg_attr(feature = "clap", arg(required_unless_present = "start", conflicts_with = "start"))]
    pub tiles: Option<String>,
    /// Begin from this maze instead, on the rectangle round it.
    #[cfg_attr(feature = "clap", arg(long, value_name = "MAZE"))]
    pub start: Option<PathBuf>,
    /// Which maze, if `--start` is a saved park.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NUMBER|NAME"))]
    pub ride: Option<String>,
    /// Seek this mean stay instead of the longest, such as 3min.
    #[cfg_attr(feature = "clap", arg(long, value_name = "TIME", allow_hyphen_values = true))]
    pub aim: Option<String>,
    /// Search for this long. The default is 10.
    #[cfg_attr(feature = "clap", arg(long, value_name = "S", allow_negative_numbers = true))]
    pub seconds: Option<f64>,
    /// Try this many changes instead. The same seed then gives the same maze, on any number of
    /// cores.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = flags::count))]
    #[cfg_attr(feature = "clap", arg(conflicts_with = "seconds"))]
    pub iterations: Option<u64>,
    /// The seed of the random numbers.
    #[cfg_attr(feature = "clap", arg(long, default_value_t = 0))]
    pub seed: u64,
    /// How guests choose their way: rct2, openrct2 or uniform. The default is rct2, but openrct2
    /// for a .park or a .td7.
    #[cfg_attr(feature = "clap", arg(long))]
    pub rule: Option<Rule>,
    /// Write the maze as a design (.td6, .td7), a drawing (.txt) or a heat map (.png, .svg). It may
    /// be repeated. By default the drawing is printed.
    #[cfg_attr(feature = "clap", arg(short, long, value_name = "FILE"))]
    pub output: Vec<PathBuf>,
}

#[derive(Debug, Serialize)]
pub(super) struct Findings {
    expected_steps: Quantity,
    #[serde(flatten)]
    times: Times,
    rule: Rule,
    other_rule: Rule,
    other_rule_expected_steps: Quantity,
    other_rule_estimated_seconds: Quantity,
    seed: u64,
    iterations: u64,
    drawing: String,
    #[serde(skip)]
    stays: [Stay; 2],
}

impl Design {
    pub(super) fn find(&self, run: &mut Run) -> Result<Findings> {
        let aim = self.aim.as_deref().map(seconds).transpose()?;
        let formats = self.output.iter().map(|file| format_of(file)).collect::<Result<Vec<_>>>()?;
        let own_rule = formats.contains(&Some(Format::Td7)).then_some(Rule::OpenRct2);
        let files = self.output.iter().zip(formats);
        let wanted = files.clone().map(|(file, format)| match format {
            Some(_) => Wanted::Maze(file),
            None => Wanted::Picture(file),
        });
        run.prepare(self.start.as_deref(), wanted)?;
        let (search, rule) = self.plot(run, self.rule.or(own_rule))?;
        let mut search = self.with_budget(search.rule(rule).seed(self.seed).on(&run.host))?;
        search.aim = aim;
        run.stage("searching");
        let design = search.run(|_| ())?;
        let (_, stay) = design.maze.steps_and_stay(rule, &run.host)?;
        let (other_steps, other_stay) = design.maze.steps_and_stay(rule.other(), &run.host)?;
        if aim.is_some_and(|aim| (stay.seconds().to_f64() / aim - 1.0).abs() > 0.02) {
            let miss = Warning::new(format!("the nearest stay that the search found is {stay}"));
            run.warn([miss.advise("try more {seconds}, or a plot of another size")]);
        }

        let mut outputs = Vec::new();
        for (file, format) in files {
            if let Some(format) = format {
                outputs.push(maze_output(file, &design.maze, format)?.0);
            } else {
                #[cfg(feature = "plot")]
                outputs.push(heatmap(&design.maze, rule, run)?.output(file));
            }
        }
        run.write(outputs)?;
        Ok(Findings {
            expected_steps: design.expected_steps,
            times: Times::from(&stay),
            rule,
            other_rule: rule.other(),
            other_rule_expected_steps: other_steps,
            other_rule_estimated_seconds: other_stay.seconds(),
            seed: self.seed,
            iterations: design.iterations,
            drawing: design.maze.to_string(),
            stays: [stay, other_stay],
        })
    }

    /// The search on the plot or from the maze that is named, and its rule.
    fn plot(&self, run: &mut Run, rule: Option<Rule>) -> Result<(Search, Rule)> {
        let tiles = match (&self.tiles, &self.start) {
            (Some(tiles), None) => tiles,
            (None, Some(file)) => {
                let model = Model { ride: self.ride.clone(), rule, ..Model::file(file) };
                let (maze, rule) = model.load(run)?.into_maze("{start}")?;
                return Ok((
                    Search::starting_from(&for_the_game(run, maze, rule, &Route::new())?)?,
                    rule,
                ));
            }
            _ => return Err(Error::usage("give either {tiles} or {start}")),
        };
        refuse(&[("ride", self.ride.is_some())], "a park after {start}")?;
        let side = |text: &str| {
            let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
            is_number.then(|| text.parse().unwrap_or(usize::MAX))
        };
        let sides = tiles.split_once(['x', 'X', '×']);
        let Some((rows, columns)) =
            sides.and_then(|(rows, columns)| side(rows.trim()).zip(side(columns.trim())))
        else {
            let fault = format!(" {tiles} is no plot; write rows x columns, as in 4x4");
            return Err(Error::invalid(Message::of("{tiles}").and(fault)));
        };
        Ok((Search::new(rows, columns)?, rule.unwrap_or_default()))
    }

    fn with_budget(&self, search: Search) -> Result<Search> {
        match (self.iterations, self.seconds) {
            (Some(iterations), seconds) => {
                refuse(&[("seconds", seconds.is_some())], "a search without {iterations}")?;
                Ok(search.iterations(iterations))
            }
            (None, Some(seconds)) => {
                Ok(search.duration(Duration::try_from_secs_f64(seconds).map_err(|_| {
                    let fault =
                        format!(" {seconds:?} is no time to search for; use a number such as 30");
                    Error::invalid(Message::of("{seconds}").and(fault))
                })?))
            }
            (None, None) => Ok(search),
        }
    }
}

#[cfg(feature = "plot")]
fn heatmap(maze: &crate::maze::Maze, rule: Rule, run: &Run) -> Result<crate::plot::Picture> {
    let mut guest = crate::maze::Guest::new(maze, rule, &Route::new())?.on(&run.host);
    guest.maze_name = format!("the maze found on {}x{} tiles", maze.rows() / 2, maze.columns() / 2);
    Ok(crate::plot::heatmap(&guest, Default::default())?.0)
}

pub(super) fn seconds(time: &str) -> Result<f64> {
    let seconds = Stay::parse(time)?.map(|stay| stay.seconds().to_f64());
    seconds.filter(|seconds| (1e-3..1e300).contains(seconds)).ok_or_else(|| {
        Error::invalid(
            Message::of("{aim}").and(format!(
                " {time} is no stay to seek; write it like 90s, 3min or 2game-months"
            )),
        )
    })
}

/// A file's format, or `None` for a picture.
fn format_of(file: &Path) -> Result<Option<Format>> {
    match Format::of_path(file) {
        format @ Some(Format::Drawing | Format::Td6 | Format::Td7) => Ok(format),
        _ if is_picture(file) || file == Path::new(crate::host::STANDARD) => Ok(None),
        _ => {
            let fault =
                "the extension names no format for a maze; use .td6, .td7, .txt, .png or .svg";
            Err(Error::invalid(fault).in_file(file))
        }
    }
}

impl Findings {
    pub(super) fn write(&self, page: &mut Page) -> fmt::Result {
        let (iterations, Self { seed, rule, .. }) = (grouped(self.iterations), self);
        let mut facts = Facts::default();
        facts.add("Expected steps", page.style.figure(&self.expected_steps));
        facts.add("Estimated time", estimate(Clock::default(), &self.stays[0]));
        let other =
            format!("{}, or {}", page.style.steps(&self.other_rule_expected_steps), self.stays[1]);
        facts.add(format!("Under {} instead", self.other_rule), other);
        facts.add("Searched", format!("{iterations} iterations, seed {seed}, {rule} rule"));
        page.summary(facts)?;
        if page.files.is_empty() { write!(page, "\n{}", self.drawing) } else { Ok(()) }
    }
}
