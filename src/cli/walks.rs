//! The flags of the commands about any model: `solve`, `trace`, `simulate`, `stationary` and `convert`.

use std::path::PathBuf;

use hedgewalk::format::Format;
use hedgewalk::study::Sampling;
use hedgewalk::{Counting, Method, report};

use super::model::{ModelArgs, RouteArgs, WalkArgs};
use super::{Failure, Outcome, console, count};

/// How long a walk takes, how likely it is to arrive, and where it ends
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk solve --corridor 200
  hedgewalk solve maze.td6 --within 10min
  hedgewalk solve --corridor 2 --matrix
  hedgewalk solve loans.csv --to Paid --exact
  hedgewalk solve --corridor 20 --within 1000 --quantiles 0.5,0.99
  hedgewalk solve customers.csv --observed --sensitivity
  hedgewalk solve disks.csv --rates --to lost --within 8760
  hedgewalk solve cohort.csv --reward costs.csv --horizon 20 --discount 3%")]
pub struct Solve {
    /// Answer in exact fractions
    #[arg(long)]
    exact: bool,

    /// How to solve in floating point
    #[arg(long, value_enum, default_value_t = Solver::Elimination)]
    method: Solver,

    /// Also each state's expected steps, visits, chance of each ending and reward
    #[arg(long)]
    all_states: bool,

    /// Also the variance of the steps
    #[arg(long)]
    variance: bool,

    /// Also rank the transitions by how much each changes the reward, or else a chance of arriving
    /// that is below 1, or else the time
    #[arg(long)]
    sensitivity: bool,

    /// Also the transition matrix, for up to 250 states
    #[arg(long)]
    matrix: bool,

    /// Write the table of all states to this CSV file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write the fundamental matrix, the inverse of I - P, to this CSV file
    #[arg(long, value_name = "FILE")]
    fundamental: Option<PathBuf>,

    /// The guest's energy, from 32 to 128, for a maze's times [default: a new guest's, which falls
    /// from 96 to 32]
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    energy: Option<String>,

    #[command(flatten)]
    tails: TailArgs,

    #[command(flatten)]
    rewards: RewardArgs,

    #[command(flatten)]
    walk: WalkArgs,

    #[command(flatten)]
    model: ModelArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Distribution")]
struct TailArgs {
    /// Also the chance of arriving within T steps (with rates, by the time T), or for a maze within a
    /// real time (90s, 10min, 1h, 2d, 3y) or a game time (10game-days, 2game-months, 3game-years)
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    within: Option<String>,

    /// Also the steps by which these shares of all walks have arrived, such as 0.5,0.99
    #[arg(long, value_name = "Q,...", value_delimiter = ',', allow_hyphen_values = true)]
    quantiles: Vec<String>,

    /// Also the chance of being in each state after T steps, or at the time T
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    after: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Rewards")]
struct RewardArgs {
    /// Also the expected reward until the target: names or numbers of the model's rewards, or a file
    /// with one or more columns (of a workbook: FILE#SHEET). May be repeated, and columns with one
    /// heading add up
    #[arg(long, value_name = "NAME,...|FILE")]
    reward: Vec<String>,

    /// Count it over only N steps, or with rates until the time N. Every state then earns, unless
    /// --to stops the walk there
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    horizon: Option<String>,

    /// Discount it by this much a step or a unit of time: 3%, 0.03, or cost=6%,life=0
    #[arg(long, value_name = "D", allow_hyphen_values = true)]
    discount: Option<String>,

    /// When in each step it counts [default: start]
    #[arg(long, value_enum, value_name = "WHEN")]
    count: Option<Count>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Count {
    /// The states at the times 0 to N-1
    Start,
    /// The states at the times 1 to N
    End,
    /// The mean of those two: the half-cycle correction
    Half,
    /// The mean of each step's two ends, discounted from its start
    LifeTable,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Solver {
    /// Sparse elimination without subtraction, accurate at any magnitude
    Elimination,
    /// The textbook's dense inverse, which refuses what it cannot vouch for
    Inverse,
}

impl Solve {
    pub fn request(self) -> Outcome<report::Solve> {
        let method = match self.method {
            Solver::Elimination => Method::Elimination,
            Solver::Inverse => Method::Inverse,
        };
        let count = self.rewards.count.map(|count| match count {
            Count::Start => Counting::Start,
            Count::End => Counting::End,
            Count::Half => Counting::Half,
            Count::LifeTable => Counting::LifeTable,
        });
        let no_energy = |text: String| {
            Failure::Input(format!("no guest has energy {}; use 32 to 128", text.escape_debug()))
        };
        let energy = self
            .energy
            .clone()
            .map(|text| text.parse().map_err(|_| no_energy(text)))
            .transpose()?;
        Ok(
            request!(Solve from self: exact, all_states, variance, sensitivity, matrix, output, fundamental;
            model = self.model.request()?, walk = self.walk.request(), method = method, energy = energy,
            within = self.tails.within, quantiles = self.tails.quantiles, after = self.tails.after,
            reward = self.rewards.reward, horizon = self.rewards.horizon,
            discount = self.rewards.discount, count = count),
        )
    }
}

/// A table over time: where a cohort is, or each start's chance of having arrived
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk trace cohort.csv --until 75 -o cohort.png
  hedgewalk trace ratings.csv --until 10 --to D --each-start
  hedgewalk trace pumps.csv --rates --until 8760 --every 730 -o months.csv")]
pub struct Trace {
    /// The last time: steps, a time in the rates' unit, or for a maze a time such as 10min
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    until: String,

    /// The time from one row to the next [default: 1, or a power of ten if that suits better]
    #[arg(long, value_name = "D", allow_hyphen_values = true)]
    every: Option<String>,

    /// Give each start's chance of having reached the target
    #[arg(long)]
    each_start: bool,

    /// Answer in exact fractions
    #[arg(long)]
    exact: bool,

    /// Write the table as .csv, or its chart as .png or .svg
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    walk: WalkArgs,

    #[command(flatten)]
    model: ModelArgs,
}

impl Trace {
    pub fn request(self) -> Outcome<report::Trace> {
        Ok(request!(Trace from self: every, each_start, exact, output;
            model = self.model.request()?, walk = self.walk.request(), until = Some(self.until)))
    }
}

/// A Monte Carlo estimate of the expected steps or time, held against the solver
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk simulate --corridor 10 --walks 1000000
  hedgewalk simulate --corridor 100

The exit status is 3 if the simulation and the solver disagree.")]
pub struct Simulate {
    /// The number of walks; for splitting, the walkers in each stage [default: up to 1,000,000, or
    /// what takes a few seconds]
    #[arg(long, value_name = "W", value_parser = count::parse::<u64>)]
    walks: Option<u64>,

    /// The seed of the random numbers
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// How to sample
    #[arg(long, value_enum, default_value_t = Sampler::Auto)]
    method: Sampler,

    #[command(flatten)]
    walk: WalkArgs,

    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Sampler {
    /// Direct walks if they can finish, and splitting otherwise
    Auto,
    /// Whole walks, from the start to the target
    Direct,
    /// Multilevel splitting, for times that no walk could reach
    Splitting,
}

impl Simulate {
    pub fn request(self) -> Outcome<report::Simulate> {
        let method = match self.method {
            Sampler::Auto => None,
            Sampler::Direct => Some(Sampling::Direct),
            Sampler::Splitting => Some(Sampling::Splitting),
        };
        Ok(request!(Simulate from self: walks, seed;
            model = self.model.request()?, walk = self.walk.request(), method = method))
    }
}

/// The long run: each closed class's period, distribution and mean return times
///
/// With --from or --starts, also the long run of a walk from there. --to and --avoid apply only to
/// the chain of a maze.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk stationary weather.csv
  hedgewalk stationary weather.csv --exact --json
  hedgewalk stationary weather.csv --passage-times -o times.csv
  hedgewalk stationary pumps.csv --rates --in both,one
  hedgewalk stationary weather.csv --reward takings.csv")]
pub struct Stationary {
    /// Answer in exact fractions
    #[arg(long)]
    exact: bool,

    /// Also the share of time in these states, and outside them
    #[arg(long = "in", value_name = "S,...", allow_hyphen_values = true)]
    inside: Vec<String>,

    /// Also the mean reward a step or a unit of time: the model's rewards, or a file. May be repeated,
    /// and columns with one heading add up
    #[arg(long, value_name = "NAME,...|FILE")]
    reward: Vec<String>,

    /// Also the mean time from every state to every other, for up to 1,500 states
    #[arg(long)]
    passage_times: bool,

    /// Write the passage times to this CSV file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    walk: WalkArgs,

    #[command(flatten)]
    model: ModelArgs,
}

impl Stationary {
    pub fn request(self) -> Outcome<report::Stationary> {
        Ok(request!(Stationary from self: exact, inside, reward, passage_times, output;
            model = self.model.request()?, walk = self.walk.request()))
    }
}

/// Write a chain or a maze in another format
///
/// A chain becomes CSV, Matrix Market, PRISM, DRN or Graphviz DOT. Probabilities and rates are
/// written without loss, and whatever else the format cannot hold gets a warning. A maze or a corridor
/// becomes any of those, a drawing, or one of the game's designs.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk convert --corridor 20 -o corridor.mtx
  hedgewalk convert counts.xlsx --normalize -o loans.drn
  hedgewalk convert loans.csv --as dot | dot -Tsvg > loans.svg
  hedgewalk convert maze.td6 -o maze.txt
  hedgewalk convert maze.txt --mirror -o mirrored.td6")]
pub struct Convert {
    /// The file to write: .csv, .mtx, .tra, .pexp, .drn, .dot, .txt, .td6 or .td7, each also with
    /// .gz [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The format to write: csv, matrix, edges, mtx, prism, drn, dot, maze, td6 or td7 [default: by
    /// the extension; on standard output csv, or a maze's drawing]
    #[arg(long = "as", value_name = "FORMAT")]
    written_as: Option<Format>,

    /// Flip a maze or a corridor left to right; cells are then those of the flipped one
    #[arg(long)]
    mirror: bool,

    #[command(flatten, next_help_heading = "Walk, for the chain of a maze")]
    walk: RouteArgs,

    #[command(flatten)]
    model: ModelArgs,
}

impl Convert {
    pub fn request(self, is_json: bool) -> Outcome<report::Convert> {
        if self.output.as_deref().is_none_or(console::is_standard) {
            if is_json {
                return Err(Failure::Usage("--json needs standard output; add -o FILE".to_owned()));
            }
            console::hide_progress();
        }
        Ok(request!(Convert from self: output, written_as, mirror;
            model = self.model.request()?, walk = self.walk.request()))
    }
}
