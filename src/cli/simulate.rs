//! `hedgewalk simulate`.

use hedgewalk::Quantity;
use hedgewalk::study::{Estimate, Sampling, Simulation, Verdict};
use serde_json::{Value, json};

use super::console::{self, quantity, with_progress};
use super::model::ModelArgs;
use super::question::QuestionArgs;
use super::{Console, Failure, Outcome, count};

/// A Monte Carlo estimate of the expected steps, held against the solver
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk simulate --corridor 10 --walks 1000000
  hedgewalk simulate --corridor 100

The exit status is 3 if the simulation and the solver disagree.")]
pub struct Args {
    /// The number of walks; for splitting, the walkers in each stage [default: up to 1,000,000, or
    /// what takes a few seconds]
    #[arg(long, value_name = "W", value_parser = count::parse::<u64>)]
    walks: Option<u64>,

    /// The seed of the random numbers
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// How to sample
    #[arg(long, value_enum, default_value_t = Method::Auto)]
    method: Method,

    #[command(flatten)]
    question: QuestionArgs,

    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    /// Direct walks if they can finish, and splitting otherwise
    Auto,
    /// Whole walks, from the start to the target
    Direct,
    /// Multilevel splitting, for times that no walk could reach
    Splitting,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let walker = args.question.walker(&args.model, args.model.load()?)?;
    let question = args.question.question(&walker)?;
    let mut simulation = match args.method {
        Method::Auto => Simulation::new(),
        Method::Direct => Simulation::new().sampling(Sampling::Direct),
        Method::Splitting => Simulation::new().sampling(Sampling::Splitting),
    };
    if let Some(walks) = args.walks {
        simulation = simulation.walks(walks);
    }
    let estimate = with_progress("simulating", |progress| {
        simulation.seed(args.seed).run(&question, progress)
    })?;
    args.question.warn_of_finished_start(&estimate.expected_steps);
    if console.json {
        let mut object = json(&estimate);
        object["seed"] = args.seed.into();
        console.print_json(&object)?;
    } else {
        print(&estimate, args.seed, console)?;
    }
    match estimate.verdict {
        Verdict::Disagrees => {
            Err(Failure::Disagreement("the simulation and the solver disagree".to_owned()))
        }
        _ => Ok(()),
    }
}

pub fn json(estimate: &Estimate) -> Value {
    let (agrees, doubt) = match &estimate.verdict {
        Verdict::Inconclusive(reason) => (None, Some(reason)),
        verdict => (Some(*verdict == Verdict::Agrees), None),
    };
    json!({
        "method": estimate.sampling.to_string(),
        "walks": estimate.walks,
        "steps": estimate.steps,
        "mean": estimate.mean.as_ref().map(quantity),
        "standard_error": estimate.standard_error.as_ref().map(quantity),
        "expected_steps": quantity(&estimate.expected_steps),
        "allowance": estimate.allowance.as_ref().map(quantity),
        "agrees": agrees,
        "inconclusive_because": doubt,
        "false_alarm_rate": estimate.false_alarm_rate,
    })
}

/// A simulated figure to the digit that its standard error reaches, and one more.
pub fn to_its_error(figure: &Quantity, estimate: &Estimate) -> String {
    let error = estimate.standard_error.as_ref().map_or(f64::NEG_INFINITY, Quantity::log10);
    let digits = (figure.log10().floor() - error.floor() + 2.0).clamp(2.0, 12.0) as usize;
    console::to_digits(figure, digits)
}

fn print(estimate: &Estimate, seed: u64, console: &mut Console) -> Outcome {
    let mean = match (&estimate.mean, &estimate.standard_error) {
        (None, _) => "none".to_owned(),
        (Some(mean), None) => mean.to_string(),
        (Some(mean), Some(error)) => {
            format!(
                "{} ± {} (standard error)",
                to_its_error(mean, estimate),
                console::to_digits(error, 2)
            )
        }
    };
    let rate = format!(
        "a right answer fails this test at most once in {:.0} runs",
        1.0 / estimate.false_alarm_rate
    );
    let verdict = match &estimate.verdict {
        Verdict::Agrees => match estimate
            .allowance
            .as_ref()
            .filter(|allowance| allowance.log10() > estimate.expected_steps.log10())
        {
            Some(allowance) => format!(
                "no contradiction, but so few walks could be off by {allowance:.2} steps; use more --walks"
            ),
            None => format!("they agree; {rate}"),
        },
        Verdict::Inconclusive(reason) => format!("inconclusive: {reason}"),
        _ => format!("THEY DISAGREE; {rate}"),
    };
    let Estimate { walks, steps, .. } = estimate;
    let work = match estimate.sampling {
        Sampling::Direct if *walks == 1 => "1 direct walk".to_owned(),
        Sampling::Direct => format!("{walks} direct walks"),
        _ => format!("splitting with {walks} walkers a stage"),
    };
    console.print_facts(&[
        ("Simulated mean", mean),
        ("Expected steps", estimate.expected_steps.to_string()),
        ("Verdict", verdict),
        ("Simulated", format!("{work}, {steps} steps, seed {seed}")),
    ])
}
