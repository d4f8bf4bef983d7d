//! `hedgewalk solve`.

mod json;
mod maze;
mod table;
mod tails;
mod text;

use std::path::{Path, PathBuf};

use hedgewalk::maze::Clock;
use hedgewalk::{Answer, Chain, ErrorKind, Question, Reward};

use self::maze::Comparison;
use self::tails::{TailArgs, Tails};
use super::console::with_progress;
use super::model::{Model, ModelArgs, only_for_mazes, read_beside, refuse};
use super::question::{QuestionArgs, Walker};
use super::{Console, Failure, Outcome, output};

/// A file's chain of up to this many states shows them all unasked.
const SMALL: usize = 12;

/// How long a walk takes, how likely it is to arrive, and where it ends
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk solve --corridor 200
  hedgewalk solve maze.td6 --within 10min
  hedgewalk solve loans.csv --to Paid --exact
  hedgewalk solve --corridor 20 --within 1000 --quantiles 0.5,0.99")]
pub struct Args {
    /// Answer in exact fractions
    #[arg(long)]
    exact: bool,

    /// How to solve in floating point
    #[arg(long, value_enum, default_value_t = Method::Elimination)]
    method: Method,

    /// Also the expected reward until the target: a reward's name in the model, or a file (of a
    /// workbook: FILE#SHEET)
    #[arg(long, value_name = "NAME|FILE")]
    reward: Option<String>,

    /// Also each state's expected steps, visits and chance of each ending
    #[arg(long)]
    all_states: bool,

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
    question: QuestionArgs,

    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    /// Sparse elimination without subtraction, accurate at any magnitude
    Elimination,
    /// The textbook's dense inverse, which refuses what it cannot vouch for
    Inverse,
}

/// Everything that `solve` found out, for printing as text or JSON.
struct Report<'a> {
    chain: &'a Chain,
    answer: Answer,
    tails: Tails<'a>,
    /// For a maze or a corridor.
    clock: Option<Clock>,
    /// For a maze.
    comparison: Option<Comparison>,
    has_reward: bool,
    shows_states: bool,
    files: Vec<String>,
}

impl Args {
    /// The walk, and the arithmetic to solve it in.
    fn question<'a>(&self, walker: &'a Walker) -> Outcome<Question<'a>> {
        let mut question = self.question.question(walker)?;
        if let Method::Inverse = self.method {
            question = question.method(hedgewalk::Method::Inverse);
        }
        Ok(if self.exact { question.exact() } else { question })
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        self.output.iter().chain(&self.fundamental).map(PathBuf::as_path)
    }

    fn check(&self) -> Outcome {
        let is_inverse = matches!(self.method, Method::Inverse);
        refuse(
            &[("--method inverse", self.exact && is_inverse)],
            "floating point, not to --exact",
        )?;
        if self.output.is_some() && self.output == self.fundamental {
            return Err(Failure::Usage("-o and --fundamental need a file each".to_owned()));
        }
        self.files().try_for_each(output::check_table)
    }

    fn asks_for_states(&self) -> bool {
        self.all_states || self.output.is_some()
    }

    /// Whether only `--after` is asked, which needs no target.
    fn is_only_after(&self) -> bool {
        let asks_more =
            self.asks_for_states() || self.reward.is_some() || self.fundamental.is_some();
        self.tails.is_only_after() && !asks_more
    }

    fn write_files(&self, question: &Question, chain: &Chain, answer: &Answer) -> Outcome {
        if let Some(file) = &self.fundamental {
            let matrix = with_progress("inverting", |_| question.fundamental_matrix())?;
            table::write_fundamental(file, chain, &matrix)?;
        }
        self.output.iter().try_for_each(|file| table::write_states(file, chain, answer))
    }

    fn clock(&self, model: &Model) -> Outcome<Option<Clock>> {
        let Some(energy) = &self.energy else {
            return Ok((!matches!(model, Model::Chain(_))).then(Clock::default));
        };
        match (model, energy.parse()) {
            (Model::Chain(_), _) => Err(only_for_mazes("--energy")),
            (_, Ok(energy)) => Ok(Some(Clock::with_energy(energy)?)),
            _ => Err(Failure::Input(format!("no guest has energy {energy}; use 32 to 128"))),
        }
    }
}

fn reward(name: &str, walker: &Walker) -> Outcome<Reward> {
    let reward = match walker.chain().reward(name) {
        Err(_) if Path::new(name).exists() || name.contains(['.', '/']) => {
            read_beside(name.as_ref(), |reader, file| reader.read_reward(file, walker.chain()))?
        }
        named => named?.clone(),
    };
    Ok(walker.guest().map(|guest| guest.any_heading(&reward)).unwrap_or(reward))
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    args.check()?;
    let model = args.model.load()?;
    let is_small = matches!(&model, Model::Chain(chain) if chain.state_count() <= SMALL);
    let clock = args.clock(&model)?;
    let walker = &args.question.walker(&args.model, model)?;
    let (chain, mut question) = (walker.chain(), args.question(walker)?);
    if let Some(name) = &args.reward {
        question = question.reward(reward(name, walker)?);
    }
    let solve = |with_states: bool| {
        let question = if with_states { question.clone().all_states() } else { question.clone() };
        with_progress("solving", |_| question.solve()).map(|answer| walker.retold(answer))
    };
    let mut answer = match solve(args.asks_for_states()) {
        Err(error) if error.kind() == ErrorKind::NoTarget && args.is_only_after() => {
            let tails = args.tails.answer(&question, walker, clock)?;
            return match console.json {
                true => console.print_json(&json::tails_alone(chain, &tails)),
                false => text::print_after(chain, &tails, console),
            };
        }
        answer => answer?,
    };
    let tails = args.tails.answer(&question, walker, clock)?;
    let is_finished = args.question.warn_of_finished_start(answer.expected_steps());
    if !args.asks_for_states() && (is_small || is_finished) {
        // A table that nobody asked for must not cost them the answer.
        answer = solve(true).unwrap_or(answer);
    }
    args.write_files(&question, chain, &answer)?;
    let report = Report {
        chain,
        comparison: walker
            .guest()
            .map(|guest| Comparison::new(&args, guest, &answer))
            .transpose()?,
        answer,
        tails,
        clock,
        has_reward: args.reward.is_some(),
        shows_states: args.output.is_none(),
        files: output::names(args.files()),
    };
    if console.json {
        console.print_json(&json::object(&report))
    } else {
        text::print(&report, console)
    }
}
