//! `hedgewalk solve`.

mod json;
mod table;
mod tails;
mod text;

use std::path::{Path, PathBuf};

use hedgewalk::{Answer, Chain, ErrorKind, format};

use self::tails::{TailArgs, Tails};
use super::console::with_progress;
use super::model::{Model, ModelArgs};
use super::question::QuestionArgs;
use super::{Console, Outcome};

/// A file's chain of up to this many states shows them all unasked.
const SMALL: usize = 12;

/// How long a walk takes, how likely it is to arrive, and where it ends
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk solve --corridor 200
  hedgewalk solve loans.csv --to Paid --exact
  hedgewalk solve --corridor 20 --within 1000 --quantiles 0.5,0.99")]
pub struct Args {
    /// Answer in exact fractions
    #[arg(long)]
    exact: bool,

    /// How to solve in floating point
    #[arg(long, value_enum, default_value_t = Method::Elimination)]
    method: Method,

    /// Also the expected reward until the target: a reward's name in the model, or a file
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
    has_reward: bool,
    shows_states: bool,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let model = args.model.load()?;
    let is_small = matches!(&model, Model::Chain(chain) if chain.state_count() <= SMALL);
    let chain = &model.into_chain();
    let mut question = args.question.question(chain)?;
    if let Method::Inverse = args.method {
        question = question.method(hedgewalk::Method::Inverse);
    }
    if args.exact {
        question = question.exact();
    }
    if let Some(reward) = &args.reward {
        question = question.reward(match chain.reward(reward) {
            Err(_) if Path::new(reward).exists() || reward.contains(['.', '/']) => {
                format::read_reward(reward, chain)?
            }
            named => named?.clone(),
        });
    }
    let solve = |with_states: bool| {
        let question = if with_states { question.clone().all_states() } else { question.clone() };
        with_progress("solving", |_| question.solve())
    };
    let is_asked = args.all_states || args.output.is_some();
    let mut answer = match solve(is_asked) {
        Err(error)
            if error.kind() == ErrorKind::NoTarget && args.tails.is_only_after() && !is_asked =>
        {
            let tails = args.tails.answer(&question)?;
            return match console.json {
                true => console.print_json(&json::tails_alone(chain, &tails)),
                false => text::print_after(chain, &tails, console),
            };
        }
        answer => answer?,
    };
    let tails = args.tails.answer(&question)?;
    let is_finished = args.question.warn_of_finished_start(answer.expected_steps());
    if !is_asked && (is_small || is_finished) {
        // A table that nobody asked for must not cost them the answer.
        answer = solve(true).unwrap_or(answer);
    }

    let fundamental = args
        .fundamental
        .as_ref()
        .map(|_| with_progress("inverting", |_| question.fundamental_matrix()));
    if let Some((file, matrix)) = args.fundamental.as_ref().zip(fundamental.transpose()?) {
        table::write_fundamental(file, chain, &matrix)?;
    }
    if let Some(file) = &args.output {
        table::write_states(file, chain, &answer)?;
    }
    let report = Report {
        chain,
        answer,
        tails,
        has_reward: args.reward.is_some(),
        shows_states: args.output.is_none(),
    };
    if console.json {
        console.print_json(&json::object(&report))
    } else {
        text::print(&report, console)
    }
}
