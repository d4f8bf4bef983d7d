//! The flags of the commands about mazes alone: `sweep`, `formula`, `design`, `rides` and `hedges`.

use std::path::PathBuf;

use hedgewalk::maze::Rule;
use hedgewalk::report;
use hedgewalk::study::Unit;

use super::model::{ModelArgs, RouteArgs};
use super::{Outcome, count};

#[derive(clap::Args)]
struct CorridorArgs {
    /// The corridor's inlets, one cell each: a list of left, right, both, none
    #[arg(long, value_name = "PATTERN", default_value = "left")]
    inlets: String,

    /// How guests choose their way: rct2, openrct2 or uniform
    #[arg(long, default_value_t)]
    rule: Rule,
}

/// A corridor's expected steps and time against its length: a table, a Monte Carlo check and charts
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk sweep
  hedgewalk sweep --unit time --max 40
  hedgewalk sweep --inlets both --min 3 --max 12 --exact --no-simulation
  hedgewalk sweep --max 1000 --out charts")]
pub struct Sweep {
    /// The shortest corridor [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    min: Option<String>,

    /// The longest corridor. Of up to 60 lengths each is solved, and of more a spread [default: 59
    /// more than the shortest]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    max: Option<String>,

    #[command(flatten)]
    corridor: CorridorArgs,

    /// Answer in exact fractions
    #[arg(long)]
    exact: bool,

    /// Only solve, without the Monte Carlo check
    #[arg(long)]
    no_simulation: bool,

    /// What the chart's axis measures
    #[arg(long, value_enum, default_value_t = Axis::Steps)]
    unit: Axis,

    /// The folder for expected-steps.csv, .png and .svg
    #[arg(long, value_name = "DIR", default_value = "output")]
    out: PathBuf,

    /// The seed of the random numbers
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Axis {
    /// The expected steps, with a second scale of real time
    Steps,
    /// A new guest's mean stay, in real time
    Time,
    /// The same stay in the game's years
    GameTime,
}

impl Sweep {
    pub fn request(self) -> Outcome<report::Sweep> {
        let unit = match self.unit {
            Axis::Steps => Unit::Steps,
            Axis::Time => Unit::Time,
            Axis::GameTime => Unit::GameTime,
        };
        Ok(request!(Sweep from self: exact, no_simulation, seed;
            min = count::length("--min", self.min)?, max = count::length("--max", self.max)?,
            inlets = self.corridor.inlets.parse()?, rule = self.corridor.rule,
            unit = unit, out = Some(self.out)))
    }
}

/// A corridor's expected steps as a closed form in n, with its proof
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk formula
  hedgewalk formula --inlets left,both --rule openrct2")]
pub struct Formula {
    #[command(flatten)]
    corridor: CorridorArgs,
}

impl Formula {
    pub fn request(self) -> Outcome<report::Formula> {
        Ok(request!(Formula from self.corridor: rule; inlets = self.corridor.inlets.parse()?))
    }
}

/// Search for the slowest maze that guests can still finish, on a plot of tiles
///
/// A tile holds 2 x 2 cells. All walls are two-way, and the entrance and the exit stand outside
/// the plot.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk design --tiles 4x4 --seconds 30 -o slow.td6
  hedgewalk design --start maze.td6 --aim 3min -o better.td6
  hedgewalk design --tiles 10x1 --iterations 100000 --seed 1 -o slow.txt -o slow.png")]
pub struct Design {
    /// The plot's rows and columns of tiles, such as 4x4
    #[arg(long, value_name = "RxC", allow_hyphen_values = true)]
    #[arg(required_unless_present = "start", conflicts_with = "start")]
    tiles: Option<String>,

    /// Begin from this maze instead, on the rectangle round it
    #[arg(long, value_name = "MAZE")]
    start: Option<PathBuf>,

    /// Which maze, if --start is a saved park
    #[arg(long, value_name = "NUMBER|NAME")]
    ride: Option<String>,

    /// Seek this mean stay instead of the longest, such as 3min
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    aim: Option<String>,

    /// Search for this long [default: 10]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seconds: Option<f64>,

    /// Try this many changes instead. The same seed then gives the same maze, on any number of
    /// cores
    #[arg(long, value_name = "N", conflicts_with = "seconds", value_parser = count::parse::<u64>)]
    iterations: Option<u64>,

    /// The seed of the random numbers
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// How guests choose their way: rct2, openrct2 or uniform [default: rct2, but openrct2 for a
    /// .park or a .td7]
    #[arg(long)]
    rule: Option<Rule>,

    /// Write the maze as a design (.td6, .td7), a drawing (.txt) or a heat map (.png, .svg). May
    /// be repeated [default: print the drawing]
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
}

impl Design {
    pub fn request(self) -> report::Design {
        request!(Design from self: tiles, start, ride, aim, seconds, iterations, seed, rule, output;)
    }
}

/// Every maze of a saved park, with its size, its stay and its complaints
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk rides my.park")]
pub struct Rides {
    /// The park: .park, .sv6, .sc6, .sea, .sv4 or .sc4
    #[arg(value_name = "PARK")]
    file: PathBuf,

    /// How guests choose their way: rct2, openrct2 or uniform [default: openrct2 in a .park, else
    /// rct2]
    #[arg(long)]
    rule: Option<Rule>,
}

impl Rides {
    pub fn request(self) -> report::Rides {
        request!(Rides from self: file, rule;)
    }
}

/// Which hedge to move: the expected steps after each single change to a maze
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk hedges maze.txt -o hedges.png
  hedgewalk hedges my.park --ride 3 --json")]
pub struct Hedges {
    /// Mark the changes that matter most on the plan, as .png or .svg
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten, next_help_heading = "Walk")]
    walk: RouteArgs,

    #[command(flatten)]
    model: ModelArgs,
}

impl Hedges {
    pub fn request(self) -> Outcome<report::Hedges> {
        Ok(
            request!(Hedges from self: output; model = self.model.request()?, walk = self.walk.request()),
        )
    }
}
